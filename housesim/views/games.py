"""Picks the views for a kind of game. Each is imported on demand, since some bring in compiled kernels."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from housesim.document.model import CommandResult
from housesim.game_interface import Game, GameKind
from housesim.views.compare import CompareView
from housesim.views.run import RunView


class GameViews(NamedTuple):
    """The views of `run`, `compare` and `replay` for one kind of game."""

    run: type[RunView[Any]]
    compare: type[CompareView[Any]]
    replay: Callable[[Any], CommandResult]
    """Shows one replayed hand, given the result of the game's `deal_again`."""


def views_of(game: Game) -> GameViews:
    """The views that can show this game's results."""
    match game.kind:
        case GameKind.HOUSE:
            from housesim.views.house.compare import HouseCompareView
            from housesim.views.house.run import HouseRunView
            from housesim.views.house.settle import replay_view

            return GameViews(HouseRunView, HouseCompareView, replay_view)
        case GameKind.CASH_TABLE:
            from housesim.views.poker.compare import PokerCompareView
            from housesim.views.poker.replay import cash_hand_view
            from housesim.views.poker.run import PokerRunView

            return GameViews(PokerRunView, PokerCompareView, cash_hand_view)
        case GameKind.TOURNAMENT:
            from housesim.views.tournament.compare import TournamentCompareView
            from housesim.views.tournament.replay import tournament_hand_view
            from housesim.views.tournament.run import TournamentRunView

            return GameViews(TournamentRunView, TournamentCompareView, tournament_hand_view)
        case GameKind.MATCH:
            from housesim.views.thousand_points.compare import MatchCompareView
            from housesim.views.thousand_points.replay import deal_view
            from housesim.views.thousand_points.run import MatchRunView

            return GameViews(MatchRunView, MatchCompareView, deal_view)


def charged_table_in_words(game: Game) -> Mapping[str, str]:
    """The rules that `check` shows for a game that the house does not bank, such as its rake or fees, by label."""
    settings: Any = game.settings
    if game.kind is GameKind.MATCH:
        from housesim.views.thousand_points.rules import rules_in_words

        return rules_in_words(settings)
    from housesim.games.poker.charges import jackpot_in_words, rake_in_words
    from housesim.views.tournament.rules import structure_in_words

    if game.kind is GameKind.TOURNAMENT:
        return structure_in_words(settings, settings.tournament)
    return {"Rake": rake_in_words(settings), "Jackpot": jackpot_in_words(settings)}
