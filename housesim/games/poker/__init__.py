"""The poker room: players against one another, with the house taking a rake or a tournament's fee."""

from housesim.config.tree import ConfigTree
from housesim.config.validation import validate
from housesim.games.poker.config_checks import check_settings
from housesim.games.poker.game import PokerGame
from housesim.games.poker.settings import GAME, Settings
from housesim.games.poker.tournament.config_checks import check_tournament
from housesim.games.poker.tournament.game import TournamentGame


def open_game(tree: ConfigTree) -> PokerGame:
    """Validate a poker config, and return its cash table or its tournament."""
    settings = validate(tree, Settings)
    if settings.tournament:
        check_tournament(settings, settings.tournament, tree)
    elif tree.is_valid("tournament") or tree.root.child("stakes"):
        check_settings(settings, tree)
    tree.problems.raise_any()
    settings = settings.named(GAME, tree.name)
    return TournamentGame.of(settings) if settings.tournament else PokerGame(settings)
