"""The public function for a house table's risk. It imports what it needs when it is called."""

from fractions import Fraction
from functools import partial

from housesim.api.commands import Config, Number
from housesim.api.result import Result
from housesim.core.errors import InputError, Problems
from housesim.core.numbers import parse_count, parse_rate


def risk(
    config: Config,
    *,
    hands_per_hour: Number = 50,
    hours_per_shift: Number = 8,
    hours_per_day: Number = 24,
    days_per_month: Number = 30,
    ruin: Number = "1%",
) -> Result:
    """The house's win and its range per shift, day and month, and the bankroll for a chance of `ruin`."""
    from housesim.banked.game import HouseGame
    from housesim.banked.pages.risk import Pace, risk_answer
    from housesim.games import load_config

    problems = Problems()
    loaded = problems.attempt(partial(load_config, config))
    given = {
        "hands-per-hour": (hands_per_hour, 10_000),
        "hours-per-shift": (hours_per_shift, 24),
        "hours-per-day": (hours_per_day, 24),
        "days-per-month": (days_per_month, 31),
    }
    pace = [
        problems.parse(name, partial(parse_count, least=1, most=most), each) or 1
        for name, (each, most) in given.items()
    ]
    chance = problems.parse("ruin", _parse_ruin, ruin)
    problems.raise_any()
    assert loaded is not None
    assert chance is not None
    if not isinstance(loaded.game, HouseGame):
        raise InputError("the house stakes nothing in this game; 'housesim run' gives its rake")
    return Result(risk_answer(loaded.game.table, Pace(*pace), chance).warned(loaded.warnings))


def _parse_ruin(text: str) -> Fraction:
    if not 0 < (chance := parse_rate(text)) < 1:
        raise ValueError("must be above 0% and below 100%; write a chance such as 1%")
    return chance
