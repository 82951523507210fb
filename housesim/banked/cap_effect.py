"""What a cap on payouts is worth to the house: counted for one seat, and dealt for several."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Self

from housesim.banked.cap import winnings_under_cap
from housesim.banked.table import HouseTable
from housesim.banked.wagers import Adjustment, Wager, net_of
from housesim.engine.runner import RunningTotals, ThreadExecutor, batch_ends, simulate
from housesim.engine.statistics import batch_standard_error

CAP_SAMPLE = 3_000_000


@dataclass(frozen=True)
class CapEffect:
    """What a payout cap gains the house, and the share of deals whose winnings it cuts."""

    gains: Mapping[tuple[int, Wager], Fraction]
    """To the house, per hand, by seat and wager."""
    share_of_deals: Fraction
    sampled_deals: int | None = None
    by_batch: Mapping[int, Mapping[tuple[int, Wager], int]] = field(default_factory=dict)
    """Where it is sampled, the gains in all after each batch of deals."""

    def gain(self, wager: Wager | None = None, seats: Collection[int] = ()) -> Fraction:
        """The house's gain per hand on one wager or on all, from some seats or from all."""
        return Fraction(_total(self.gains, wager, seats))

    def error(self, wager: Wager | None = None, seats: Collection[int] = ()) -> float | None:
        """The standard error of `gain`, where it is sampled and there is a spread to measure."""
        totals = {hands: int(_total(gains, wager, seats)) for hands, gains in self.by_batch.items()}
        return (batch_standard_error(totals) or None) if totals else None

    @classmethod
    def of(cls, table: HouseTable) -> Self:
        """The effect of a table's cap: counted where that can be done, and otherwise measured on CAP_SAMPLE deals."""
        if not table.is_cap_simulated:
            return cls._counted(table) if len(table.seats) == 1 and table.is_joint_exact(0) else cls({}, Fraction())
        from housesim.banked.dealer import SimulatedTable

        return cls.as_dealt(
            table, simulate(SimulatedTable(table), CAP_SAMPLE, RunningTotals(seed=0), ThreadExecutor(1))
        )

    @classmethod
    def as_dealt(cls, table: HouseTable, totals: RunningTotals) -> Self:
        """The effect that the cap had in a simulated run."""

        def gains_after(hands: int) -> dict[tuple[int, Wager], int]:
            withheld = -totals.at_marks[hands][Adjustment.WITHHELD]
            return {
                (seat, wager): sum(withheld[seat, table.spots.index(spot)] for spot in wager.spots)
                for seat in table.seats
                for wager in table.placed_wagers
            }

        gains = {key: Fraction(units, totals.count) for key, units in gains_after(totals.count).items()}
        share = Fraction(totals.final["capped_deals"].sum(), totals.count)
        return cls(gains, share, totals.count, {hands: gains_after(hands) for hands in batch_ends(totals.count)})

    @classmethod
    def _counted(cls, table: HouseTable) -> Self:
        """Against the table with no cap, where an optimal seat may also play otherwise."""
        free = table.with_rules(replace(table.rules, payout_cap=None))

        def mean(each: HouseTable, wager: Wager) -> Fraction:
            settled = zip(each.settlements[0], each.deals_by_outcome(0), strict=True)
            return (
                sum((net_of(wager.own_payouts(payouts)) * deals for payouts, deals in settled), Fraction()) / each.deals
            )

        settled = zip(free.settlements[0], table.deals_by_outcome(0), strict=True)
        over = sum(
            (deals for payouts, deals in settled if winnings_under_cap(payouts) > (table.payout_cap or 0)), Fraction()
        )
        gains = {(0, wager): mean(free, wager) - mean(table, wager) for wager in table.placed_wagers}
        return cls(gains, over / table.deals)


def _total(
    gains: Mapping[tuple[int, Wager], Fraction | int], wager: Wager | None, seats: Collection[int]
) -> Fraction | int:
    return sum(units for (seat, each), units in gains.items() if wager in (None, each) and (not seats or seat in seats))
