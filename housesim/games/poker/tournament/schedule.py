"""A tournament's clock: its levels, those that follow the listed ones, and its breaks."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from housesim.games.poker.tournament.settings import LevelSettings, TournamentSettings


@dataclass(frozen=True)
class ScheduledLevel:
    """One blind level, with its place on the tournament's clock."""

    stakes: LevelSettings
    first_round: int
    """The first round of hands in the level. A hand belongs to the level in which it starts."""
    play_minutes_before: int
    break_minutes_before: int

    @property
    def starts_after_minutes(self) -> int:
        """The minutes from the first hand to the start of the level, breaks included."""
        return self.play_minutes_before + self.break_minutes_before


class Schedule:
    """All of a tournament's levels: those listed, then ever higher ones.

    The last level never ends: each of its forced bets is all the chips that there can be.
    """

    def __init__(self, event: TournamentSettings) -> None:
        self._minutes_per_round = Fraction(60, event.hands_per_hour)
        self.levels: list[ScheduledLevel] = []
        played = rested = 0
        for number, stakes in enumerate([*event.levels, *_later_levels(event)], 1):
            self.levels.append(ScheduledLevel(stakes, math.ceil(played / self._minutes_per_round), played, rested))
            played += stakes.minutes or event.level_minutes or event.levels[-1].minutes or 0
            usual = event.breaks.minutes if event.breaks and number % event.breaks.every == 0 else 0
            rested += usual if stakes.break_minutes is None else stakes.break_minutes
        self._first_rounds = [level.first_round for level in self.levels]

    def rounds_through(self, level: int | None) -> int:
        """The number of rounds that have been played when a level ends, or zero for no level."""
        return self._first_rounds[level or 0]

    def level_after(self, rounds: int) -> int:
        """The number, from 1, of the level in which the last of so many rounds was played."""
        return max(1, bisect_right(self._first_rounds, rounds - 1))

    def minutes_after(self, rounds: int) -> Fraction:
        """The minutes that so many rounds of hands take, breaks included."""
        return rounds * self._minutes_per_round + self.levels[self.level_after(rounds) - 1].break_minutes_before


def _later_levels(event: TournamentSettings) -> Iterator[LevelSettings]:
    """The levels after those listed. Each keeps the last listed level's proportions, in round figures."""
    last = event.levels[-1].amounts
    most_entries = 1 + (event.re_entry.most if event.re_entry else 0)
    max_chips = event.field_size * ((event.starting_chips or 0) * most_entries + event.add_on_chips)
    unit = first_unit = math.gcd(*last.values())
    wanted = Fraction(unit)
    while True:
        wanted *= 1 + event.growth
        unit = max(unit + event.chip, _round_figure(wanted, event.chip))
        amounts = {name: max(chips, min(max_chips, chips // first_unit * unit)) for name, chips in last.items()}
        yield LevelSettings().model_copy(update=amounts)
        if min(amounts.values()) >= max_chips:
            return


def _round_figure(wanted: Fraction, chip: int) -> int:
    """An amount rounded to two significant digits, as nearly as the chip allows."""
    step = math.lcm(chip, 10 ** max(0, len(str(int(wanted))) - 2))
    step = step if 10 * step <= wanted else chip
    return math.floor(wanted / step + Fraction(1, 2)) * step
