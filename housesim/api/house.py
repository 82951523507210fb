"""The commands that only a house game has: `edge`, `settle` and `risk`."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial

from housesim.api.arguments import Config, Number
from housesim.api.result import Result
from housesim.banked.exact import TableMath
from housesim.banked.game import HouseGame
from housesim.banked.given_hand import settle_given_hand
from housesim.core.errors import InputError, Problems
from housesim.core.numbers import parse_count, parse_rate
from housesim.game_interface import NonBankedGame
from housesim.games import load_config
from housesim.views.house.edge import edge_view
from housesim.views.house.settle import settle_view

_PACE_LIMITS = {"hands-per-hour": 10_000, "hours-per-shift": 24, "hours-per-day": 24, "days-per-month": 31}


def exact_math(config: Config) -> Result:
    """Compute a house game's exact figures, for `edge`."""
    loaded = load_config(config)
    if isinstance(loaded.game, NonBankedGame):
        raise InputError(loaded.game.why_no_house_edge)
    assert isinstance(loaded.game, HouseGame)
    return Result(edge_view(TableMath(loaded.game.table)).warned(loaded.warnings))


def settle_hand(config: Config, cards: Mapping[str, str | None], bets: Mapping[str, Number], action: str) -> Result:
    """Settle one given hand, for `settle`. `cards` has None for each group that was not given."""
    loaded = load_config(config)
    if not isinstance(bets, Mapping):
        raise InputError("bets: takes a mapping; write it as {'ante': 100}")
    if not isinstance(loaded.game, HouseGame):
        raise InputError("settle is for games against the house; to see a hand, use 'housesim run', then 'replay'")
    table, amounts = loaded.game.table, {str(name): str(amount) for name, amount in bets.items()}
    given = {group: str(each) for group, each in cards.items() if each is not None or group == "player"}
    return Result(settle_view(table, settle_given_hand(table.rules, given, amounts, action)).warned(loaded.warnings))


def house_risk(config: Config, pace: tuple[Number, Number, Number, Number], ruin: Number) -> Result:
    """Compute the range of the house's win and its bankroll, for `risk`.

    `pace` is the hands per hour, the hours per shift and per day, and the days per month.
    """
    # SciPy is slow to import, and the other commands here need none of it.
    from housesim.banked.risk import Pace, Risk
    from housesim.views.house.risk import risk_view

    problems = Problems()
    loaded = problems.attempt(partial(load_config, config))
    counts = [
        problems.parse(name, partial(parse_count, minimum=1, maximum=most), given) or 1
        for (name, most), given in zip(_PACE_LIMITS.items(), pace, strict=True)
    ]
    chance = problems.parse("ruin", _parse_ruin, ruin)
    problems.raise_any()
    assert loaded is not None
    assert chance is not None
    if not isinstance(loaded.game, HouseGame):
        raise InputError("the house stakes nothing in this game; 'housesim run' gives its rake")
    return Result(risk_view(Risk(TableMath(loaded.game.table), Pace(*counts), chance)).warned(loaded.warnings))


def _parse_ruin(text: str) -> Fraction:
    if not 0 < (chance := parse_rate(text)) < 1:
        raise ValueError("must be above 0% and below 100%; write a chance such as 1%")
    return chance
