"""The results of a run of tournaments: their length, prizes and fees, and the ledger with the checks on it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from housesim.core.words import Labeled
from housesim.engine.chunks import Tally
from housesim.engine.statistics import Moments, Spread, ratio_error
from housesim.game_interface import SimulatedRun
from housesim.games.poker.settings import Settings
from housesim.games.poker.tournament.schedule import ScheduledLevel
from housesim.games.poker.tournament.simulator import TournamentSimulator
from housesim.ledger import HOUSE, Books, Check, Ledger, Reconciliation, Transfer

_STYLE_COUNTS = (
    *("won", "won_squared", "entries", "entries_squared", "won_by_entries"),
    *("finishes", "cashes", "wins", "doubled_places"),
)

LogTotals = Counter[str]
"""The totals of a tournament's hand log: `hands`, `re_entries`, `finishers` and `prizes`."""

ENTRIES, RE_ENTRIES, PRIZES = "players:entries", "players:re_entries", "players:prizes"
FEES, OVERLAY, POOL = f"{HOUSE}:fees", f"{HOUSE}:overlay", "cashier:prize_pool"

_ACCOUNTS = {
    ENTRIES: "Entries",
    RE_ENTRIES: "Re-entries",
    OVERLAY: "Overlay on the guarantee",
    POOL: "Prize pool",
    FEES: "Fees",
    PRIZES: "Prizes",
}
_LOG = "hand log"


@dataclass(frozen=True)
class LevelReached:
    """The players left and the average stack at the start of one level, over the events that reached it."""

    number: int
    level: ScheduledLevel
    players_left: Moments
    stack: Moments
    big_blind: int


@dataclass(frozen=True)
class StyleResult:
    """How one style of player, or one Python function, fared over a run of tournaments."""

    name: str
    entrants: int
    entries: Fraction
    """The mean number of entries in one event. `won` is the mean prize money in one event."""
    won: Fraction
    return_on_entry: Fraction | None
    standard_error: float | None
    cash_rate: Fraction
    win_rate: Fraction
    mean_place: Fraction


class TournamentRun(SimulatedRun):
    """The results of a run of tournaments."""

    settings: Settings

    def __init__(
        self, simulator: TournamentSimulator, events: int, seed: int, tally: Tally, log: LogTotals | None
    ) -> None:
        self.simulator, self.events, self.seed, self._tally = simulator, events, seed, tally
        self.settings, self.event, self.hands = simulator.settings, simulator.event, int(tally["hands"].sum())
        self.count, self.python_seats, event = events, sorted(simulator.players), simulator.event
        self._entries = Spread.of_histogram(tally["re_entries"]).mapped(lambda more: event.field_size + more)
        self._events_by_entries = {int(entries): times for entries, times in self._entries.times.items()}
        self.books = books_of(simulator, tally, events, self._events_by_entries, log)
        self.entries = self._entries.mean
        self.prize_pool = self._entries.mapped(event.prize_pool)
        self.overlay = self._entries.mapped(event.overlay)
        self.fees = self.entries * event.fee_per_entry
        self.take = self._entries.mapped(lambda entries: entries * event.fee_per_entry - event.overlay(entries))
        self.table_hours = Fraction(self.hands, events * event.hands_per_hour)
        self.take_per_table_hour = self.take.mean / self.table_hours

    def hours_until(self, milestone: str) -> Spread:
        """The distribution of the hours to `rounds` (the finish), `rounds_to_money` or `rounds_to_final_table`."""
        return Spread.of_histogram(self._tally[milestone]).mapped(
            lambda each: self.simulator.schedule.minutes_after(each) / 60
        )

    def level_at(self, milestone: str) -> Spread:
        """The distribution of the level in which a milestone was reached. Milestones are as for `hours_until`."""
        return Spread.of_histogram(self._tally[milestone]).mapped(self.simulator.schedule.level_after)

    @cached_property
    def prizes(self) -> list[int]:
        """The mean prize for each place, rounded down. First place gets what that leaves of the mean pool."""
        totals = 0 * self.simulator.ladder.prizes(self.event.field_size)
        for entries, times in self._events_by_entries.items():
            totals += self.simulator.ladder.prizes(entries) * times
        _, *rest = (total // self.events for total in totals)
        return [round(self.prize_pool.mean) - sum(rest), *rest]

    @cached_property
    def levels(self) -> list[LevelReached]:
        """Each level that any event reached."""
        tally, reached = self._tally, []
        for index, (running, level) in enumerate(zip(tally["running"], self.simulator.schedule.levels, strict=False)):
            left, stack = (
                Moments(running, tally[name][index], tally[f"{name}_squared"][index]) for name in ("left", "stack")
            )
            reached.append(LevelReached(index + 1, level, left, stack, self.settings.at_level(level.stakes).big_blind))
        return reached

    @cached_property
    def styles(self) -> list[StyleResult]:
        """The results of each group of entrants."""
        return [self._style_result(index, group.name) for index, group in enumerate(self.simulator.groups)]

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


def books_of(
    simulator: TournamentSimulator,
    tally: Tally,
    events: int,
    events_by_entries: Mapping[int, int],
    log: LogTotals | None,
) -> Books:
    """The ledger of a run of tournaments, checked against the simulated cashier and any hand log.

    It is posted from the config and the number of entries alone.
    """
    event, ledger = simulator.event, Ledger(_ACCOUNTS)
    for entries, times in events_by_entries.items():
        for payer, count in ((ENTRIES, event.field_size), (RE_ENTRIES, entries - event.field_size)):
            ledger.post(Transfer(payer, FEES, event.fee_per_entry, "fee"), count * times)
            ledger.post(Transfer(payer, POOL, (event.entry or 0) - event.fee_per_entry, "entry"), count * times)
        ledger.post(Transfer(OVERLAY, POOL, event.overlay(entries), "overlay"), times)
        ledger.post(Transfer(POOL, PRIZES, sum(simulator.ladder.prizes(entries)), "prizes"), times)
    totals = Counter({name: int(counters.sum()) for name, counters in tally.items()})
    entries = sum(entries * times for entries, times in events_by_entries.items())
    checks = [*_checks_of_money(ledger, totals), *_checks_of_play(simulator, totals, events, entries)]
    if log is not None:
        checks += [
            Check("Hands played", _LOG, totals["hands"], log["hands"], is_money=False),
            Check("Places given", _LOG, events * event.field_size, log["finishers"], is_money=False),
            Check("Re-entries", _LOG, entries - events * event.field_size, log["re_entries"], is_money=False),
            Check("Prizes", _LOG, ledger.balance(PRIZES), log["prizes"]),
        ]
    accounts = [Labeled(name, label) for name, label in _ACCOUNTS.items()]
    return Books(simulator.settings.currency, accounts, ledger, Reconciliation(tuple(checks)))


def _checks_of_money(ledger: Ledger, totals: Counter[str]) -> Iterator[Check]:
    paid_in = sum(ledger.debits[account] for account in (ENTRIES, RE_ENTRIES, OVERLAY))
    yield Check("Entries + overlay", "fees + prizes handed out", paid_in, totals["fee_box"] + totals["won"])
    yield Check("Fees", "fee box", ledger.balance(FEES), totals["fee_box"])
    yield Check("Overlay", "what the cashier drew", ledger.debits[OVERLAY], totals["overlay_drawn"])
    yield Check("Prizes", "handed to finishers", ledger.balance(PRIZES), totals["won"])
    yield Check("Left in the prize pool", "cashier's drawer", ledger.balance(POOL), totals["cashier"])


def _checks_of_play(simulator: TournamentSimulator, totals: Counter[str], events: int, entries: int) -> Iterator[Check]:
    size = simulator.event.field_size
    figures = (
        (
            "Tournament chips issued",
            "winners' stacks",
            entries * int(simulator.structure.starting_chips),
            "winning_stack",
        ),
        ("Events", "winners who held every chip", events, "whole_stacks"),
        ("Entrants", "players given a place", events * size, "finishes"),
        ("Twice the sum of the places", "places given", events * size * (size + 1), "doubled_places"),
    )
    for subject, source, due, counted in figures:
        yield Check(subject, source, due, totals[counted], is_money=False)
