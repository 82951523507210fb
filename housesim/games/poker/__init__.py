"""The poker room: players against one another, with the house taking a rake."""

from housesim.config.tree import ConfigTree
from housesim.config.validation import validate
from housesim.games.poker.config_checks import check_settings
from housesim.games.poker.game import PokerGame
from housesim.games.poker.settings import GAME, Settings


def open_game(tree: ConfigTree) -> PokerGame:
    settings = validate(tree, Settings)
    check_settings(settings, tree)
    tree.problems.raise_any()
    return PokerGame(settings.named(GAME, tree.name))
