"""Three Card Poker."""

from housesim.banked.game import HouseGame
from housesim.config.tree import ConfigTree
from housesim.config.validation import validate
from housesim.games.three_card_poker.config_checks import check_settings
from housesim.games.three_card_poker.settings import GAME, Settings
from housesim.games.three_card_poker.table import ThreeCardTable


def open_game(tree: ConfigTree) -> HouseGame:
    settings = validate(tree, Settings)
    check_settings(settings, tree)
    tree.problems.raise_any()
    return HouseGame(ThreeCardTable(settings.named(GAME, tree.name)))
