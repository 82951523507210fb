"""A simulated run of a house table, with its ledger and its estimates."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from housesim.banked.accounts import HOUSE, LogTotals, checks_against_chips, checks_against_log, post_outcomes
from housesim.banked.chips import ChipTable
from housesim.banked.exact import Pooled, TableMath
from housesim.banked.table import AnyTable, Wager
from housesim.engine.chunks import chunks_of
from housesim.engine.runner import Trace, simulate
from housesim.engine.statistics import Agreement, hands_needed, judge
from housesim.ledger.reconciliation import Reconciliation

if TYPE_CHECKING:
    import polars as pl

_LOG_ROWS_AT_ONCE = 140_000


@dataclass(frozen=True)
class Estimate:
    """A house edge as simulated, beside the exact one."""

    exact: Pooled
    house_win: int
    hands: int

    @property
    def house_edge(self) -> Fraction:
        return Fraction(self.house_win, self.exact.first_bets * self.hands)

    @property
    def error(self) -> float:
        return float(self.house_edge - self.exact.house_edge)

    @property
    def standard_error(self) -> float:
        return self.exact.standard_error(self.hands)

    @property
    def z_score(self) -> float | None:
        return self.error / self.standard_error if self.standard_error else None

    @property
    def hands_needed(self) -> int:
        return hands_needed(self.exact.skewness)

    @property
    def agreement(self) -> Agreement:
        return judge(self.error, self.standard_error, self.hands, self.hands_needed)


class Run:
    def __init__(self, table: AnyTable, seed: int, trace: Trace, log: LogTotals | None = None) -> None:
        self.table = table
        self.seed = seed
        self.trace = trace
        self.hands = trace.hands
        self.math = TableMath(table)
        self.counts: list[list[int]] = trace.final["outcomes"].tolist()
        self.ledger = post_outcomes(table, self.counts)
        checks = [*checks_against_chips(table, self.ledger, trace.final, self.hands)]
        if log is not None:
            checks += checks_against_log(table, self.ledger, trace.final, log)
        self.reconciliation = Reconciliation(tuple(checks))

    @property
    def house_win(self) -> int:
        return self.ledger.total(HOUSE)

    @property
    def estimates(self) -> dict[Wager, Estimate]:
        return {wager: self.estimate(wager, self.hands) for wager in self.table.placed_wagers}

    def estimate(self, wager: Wager, hands: int) -> Estimate:
        """The estimate after the first `hands` hands, which must be one of the trace's marks."""
        net = sum(
            counts @ seat.wagers[wager.name].nets
            for seat, counts in zip(self.math.seats, self.trace.totals[hands]["outcomes"], strict=True)
            if wager.name in seat.wagers
        )
        return Estimate(self.math.wagers[wager], -net, hands)

    def house_win_after(self, hands: int) -> int:
        return int(self.trace.totals[hands]["tray"].sum())


def play_table(table: AnyTable, hands: int, seed: int, workers: int, advance: Callable[[int], None]) -> Trace:
    return simulate(ChipTable(table), hands, seed, workers, advance)


def log_frames(table: AnyTable, hands: int, seed: int, advance: Callable[[int], None]) -> "Iterator[pl.DataFrame]":
    """Deals a run's hands again, in order. Dealing costs little beside writing, and the workers need no buffers."""
    at_once = _LOG_ROWS_AT_ONCE // len(table.seats)
    for chunk in chunks_of(hands):
        dealer = table.open_dealer(seed, chunk.index)
        for start in range(chunk.start, chunk.stop, at_once):
            size = min(at_once, chunk.stop - start)
            yield table.log_rows(dealer.deal(size), start + 1)
            advance(size)
