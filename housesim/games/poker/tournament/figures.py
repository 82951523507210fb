"""How long a run's events lasted, what they paid, and what the house kept."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from housesim.engine.chunks import Tally
from housesim.engine.statistics import Moments, Spread, ratio_error
from housesim.game_interface import SimulatedRun
from housesim.games.poker.settings import Settings
from housesim.games.poker.tournament.accounts import LogTotals, books_of
from housesim.games.poker.tournament.hall import Hall
from housesim.games.poker.tournament.schedule import ScheduledLevel


@dataclass(frozen=True)
class LevelReached:
    """At the start of a level, over the events that got so far."""

    number: int
    level: ScheduledLevel
    players_left: Moments
    stack: Moments
    big_blind: int


@dataclass(frozen=True)
class StyleResult:
    name: str
    entrants: int
    entries: Fraction
    """In one event; as is `won`."""
    won: Fraction
    return_on_entry: Fraction | None
    standard_error: float | None
    cash_rate: Fraction
    win_rate: Fraction
    mean_place: Fraction


class TournamentRun(SimulatedRun):
    """The results of a run of tournaments."""

    settings: Settings

    def __init__(self, hall: Hall, events: int, seed: int, tally: Tally, log: LogTotals | None) -> None:
        self.hall, self.events, self.seed, self._tally = hall, events, seed, tally
        self.settings, self.event, self.hands = hall.settings, hall.event, int(tally["hands"].sum())
        self.count, self.python_seats, event = events, sorted(hall.players), hall.event
        self._entries = Spread.of_histogram(tally["re_entries"]).mapped(lambda more: event.field_size + more)
        self._events_by_entries = {int(entries): times for entries, times in self._entries.times.items()}
        self.books = books_of(hall, tally, events, self._events_by_entries, log)
        self.entries = self._entries.mean
        self.prize_pool = self._entries.mapped(event.prize_pool)
        self.overlay = self._entries.mapped(event.overlay)
        self.fees = self.entries * event.fee_per_entry
        self.take = self._entries.mapped(lambda entries: entries * event.fee_per_entry - event.overlay(entries))
        self.table_hours = Fraction(self.hands, events * event.hands_per_hour)
        self.take_per_table_hour = self.take.mean / self.table_hours

    def hours_until(self, milestone: str) -> Spread:
        """`milestone` names a histogram of rounds."""
        return Spread.of_histogram(self._tally[milestone]).mapped(
            lambda each: self.hall.schedule.minutes_after(each) / 60
        )

    def level_at(self, milestone: str) -> Spread:
        return Spread.of_histogram(self._tally[milestone]).mapped(self.hall.schedule.level_after)

    @cached_property
    def prizes(self) -> list[int]:
        """The mean for each place, rounded down. First place gets what that leaves of the mean pool."""
        totals = 0 * self.hall.ladder.prizes(self.event.field_size)
        for entries, times in self._events_by_entries.items():
            totals += self.hall.ladder.prizes(entries) * times
        _, *rest = (total // self.events for total in totals)
        return [round(self.prize_pool.mean) - sum(rest), *rest]

    @cached_property
    def levels(self) -> list[LevelReached]:
        tally, reached = self._tally, []
        for index, (running, level) in enumerate(zip(tally["running"], self.hall.schedule.levels, strict=False)):
            left, stack = (
                Moments(running, tally[name][index], tally[f"{name}_squared"][index]) for name in ("left", "stack")
            )
            reached.append(LevelReached(index + 1, level, left, stack, self.settings.at_level(level.stakes).big_blind))
        return reached

    @cached_property
    def styles(self) -> list[StyleResult]:
        return [self._style_result(index, group.name) for index, group in enumerate(self.hall.groups)]

    def _style_result(self, index: int, name: str) -> StyleResult:
        counts = {key: counters[index] for key, counters in self._tally.items() if key in _STYLE_COUNTS}
        won, entries = (Moments(self.events, counts[key], counts[f"{key}_squared"]) for key in ("won", "entries"))
        entry, finishes = self.event.entry, counts["finishes"]
        error = ratio_error(won, entries, counts["won_by_entries"])
        return StyleResult(
            name,
            finishes // self.events,
            entries.mean,
            won.mean,
            won.mean / (entries.mean * entry) - 1 if entry else None,
            error / entry if entry and error is not None else None,
            Fraction(counts["cashes"], finishes),
            Fraction(counts["wins"], self.events),
            Fraction(counts["doubled_places"], 2 * finishes),
        )


_STYLE_COUNTS = (
    *("won", "won_squared", "entries", "entries_squared", "won_by_entries"),
    *("finishes", "cashes", "wins", "doubled_places"),
)
