"""How long a run must be for `--precision`, and how long that will take."""

import time
from fractions import Fraction

from housesim.config.settings import MAX_EVENTS, MAX_HANDS
from housesim.core.errors import InputError
from housesim.core.numbers import parse_rate, percent_text
from housesim.core.words import counted, quoted
from housesim.engine.runner import Executor, RunningTotals, simulate
from housesim.engine.statistics import MIN_EVENTS, MarginOfError
from housesim.game_interface import Game

_PILOT_HANDS = 200_000
_PILOT_EVENTS = 200
_SECONDS_TO_TIME = 0.3
_UNITS = (("year", 365 * 86_400), ("day", 86_400), ("hour", 3_600), ("minute", 60))


def parse_precision(text: str) -> Fraction:
    """Read `--precision`, a rate above zero."""
    if not (rate := parse_rate(text)):
        raise ValueError(f"{quoted(text)} would never be reached; write a rate such as 0.01%")
    return rate


class PrecisionTarget:
    """Chooses a run's length so that the 95% interval of its main figure is within plus or minus `wanted`."""

    def __init__(self, game: Game, wanted: Fraction, seed: int, executor: Executor) -> None:
        self._game, self._wanted, self._seed, self._executor = game, wanted, seed, executor
        self._unit = game.settings.run_unit

    def first_count(self) -> tuple[int, str]:
        """The length to try first, with a sentence for the user. A pilot run of the same seed decides it."""
        events = self._game.settings.usual_events
        pilot = min(_PILOT_EVENTS, max(MIN_EVENTS, events)) if events else _PILOT_HANDS
        margin = self._game.margin_of_error(self._played(pilot))
        count = self._count_for(margin)
        return count, (
            f"Putting {margin.figure} within ±{percent_text(self._wanted)} at 95% takes {count:,} {self._unit}: "
            f"about {_time_in_words(self._seconds_for(count, pilot))} of dealing."
        )

    def longer_count(self, totals: RunningTotals) -> int | None:
        """The length to try next, or None if the finished run is precise enough."""
        margin = self._game.margin_of_error(totals)
        return self._count_for(margin) if margin.half_width > self._wanted else None

    def _count_for(self, margin: MarginOfError) -> int:
        count, maximum = margin.count_for(float(self._wanted)), MAX_HANDS if self._unit == "hands" else MAX_EVENTS
        if count > maximum:
            raise InputError(f"precision: needs {count:,} {self._unit}, and the limit is {maximum:,}; ask for less")
        return count

    def _played(self, count: int) -> RunningTotals:
        return simulate(self._game.simulator(), count, RunningTotals(self._seed), self._executor)

    def _seconds_for(self, count: int, sample: int) -> float:
        """Estimate the time to deal `count`. The pilot run is no guide, since it may have had to compile."""
        sample = max(1, sample // 8)
        while True:
            started = time.perf_counter()
            self._played(sample)
            if (seconds := time.perf_counter() - started) >= _SECONDS_TO_TIME or 8 * sample >= count:
                return seconds * count / sample
            sample *= 4


def _time_in_words(seconds: float) -> str:
    unit, size = next(((unit, size) for unit, size in _UNITS if seconds >= 2 * size), ("second", 1))
    return counted(max(1, round(seconds / size)), unit)
