"""What a cap on payouts is worth to the house: counted for one seat, and dealt for several."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from housesim.banked.cap import claim_of
from housesim.banked.changes import Change
from housesim.banked.table import AnyTable
from housesim.banked.wagers import Wager, net_of
from housesim.engine.crews import Threads
from housesim.engine.runner import Trace, batch_ends, simulate
from housesim.engine.statistics import batch_standard_error

CAP_SAMPLE = 3_000_000


@dataclass(frozen=True)
class CapEffect:
    gains: Mapping[tuple[int, Wager], Fraction]
    """To the house, per hand, by seat and wager."""
    share_of_deals: Fraction
    sampled_deals: int | None = None
    standard_error: float | None = None
    """Of the whole gain, where it is sampled and there is a spread to measure."""

    def gain(self, wager: Wager | None = None) -> Fraction:
        return sum((units for (_, each), units in self.gains.items() if wager in (None, each)), Fraction())

    @classmethod
    def of(cls, table: AnyTable) -> Self:
        if not table.shares_a_cap:
            return cls._counted(table) if len(table.seats) == 1 else cls({}, Fraction())
        from housesim.banked.chips import ChipTable

        return cls.as_dealt(table, simulate(ChipTable(table), CAP_SAMPLE, Trace(seed=0), Threads(1)))

    @classmethod
    def as_dealt(cls, table: AnyTable, trace: Trace) -> Self:
        withheld = -trace.final[Change.WITHHELD]
        gains = {
            (seat, wager): Fraction(sum(withheld[seat, table.spots.index(spot)] for spot in wager.spots), trace.count)
            for seat in table.seats
            for wager in table.placed_wagers
        }
        totals = {hands: -trace.totals[hands][Change.WITHHELD].sum() for hands in batch_ends(trace.count)}
        share = Fraction(trace.final["capped_deals"].sum(), trace.count)
        return cls(gains, share, trace.count, batch_standard_error(totals) or None)

    @classmethod
    def _counted(cls, table: AnyTable) -> Self:
        """Against the table with no cap, where an optimal seat may also play otherwise."""
        free = table.without_cap()

        def mean(each: AnyTable, wager: Wager) -> Fraction:
            settled = zip(each.settlements[0], each.combinations(0), strict=True)
            return sum((net_of(wager.own_lines(lines)) * deals for lines, deals in settled), Fraction()) / each.deals

        settled = zip(free.settlements[0], table.combinations(0), strict=True)
        over = sum((deals for lines, deals in settled if claim_of(lines) > (table.payout_cap or 0)), Fraction())
        gains = {(0, wager): mean(free, wager) - mean(table, wager) for wager in table.placed_wagers}
        return cls(gains, over / table.deals)
