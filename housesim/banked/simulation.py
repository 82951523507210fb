"""A simulated run of a house table, with its ledger and its estimates."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import floor

from housesim.banked.accounts import (
    LogTotals,
    chart_of_accounts,
    checks_against_chips,
    checks_against_log,
    contributions,
    post_outcomes,
)
from housesim.banked.cap_effect import CapEffect
from housesim.banked.exact import CombinedMath, TableMath
from housesim.banked.self_check import check_run
from housesim.banked.table import HouseTable
from housesim.banked.wagers import Adjustment, Wager
from housesim.engine.chunks import Tally
from housesim.engine.runner import RunningTotals
from housesim.engine.statistics import Agreement, hands_needed, judge
from housesim.game_interface import SimulatedRun
from housesim.ledger import Books, Reconciliation


@dataclass(frozen=True)
class EdgeEstimate:
    """A house edge as simulated, beside the exact one. Both leave out a cap whose effect is simulated."""

    exact: CombinedMath
    house_win: Fraction | int
    hands: int
    has_cut_card: bool = False
    """If so the exact edge, which is that of a fresh shoe, is not the one to expect."""

    @property
    def house_edge(self) -> Fraction:
        return Fraction(self.house_win, self.exact.first_bets * self.hands)

    @property
    def error(self) -> float:
        """The simulated edge less the exact one."""
        return float(self.house_edge - self.exact.house_edge)

    @property
    def standard_error(self) -> float:
        return self.exact.standard_error(self.hands)

    @property
    def z_score(self) -> float | None:
        """The error in standard errors. None if the result never varies."""
        return self.error / self.standard_error if self.standard_error else None

    @property
    def hands_needed(self) -> int:
        """The fewest hands at which the z-score can be trusted, given how skewed the prizes are."""
        return hands_needed(self.exact.skewness)

    @property
    def agreement(self) -> Agreement:
        """Whether the simulated edge agrees with the exact one."""
        verdict = judge(self.error, self.standard_error, self.hands, self.hands_needed)
        return Agreement.CUT_CARD if self.has_cut_card else verdict


def edge_estimate(math: TableMath, wager: Wager, tally: Tally, hands: int) -> EdgeEstimate:
    """The estimate of a wager's edge from the tally of so many hands."""
    house_cost = sum(
        counts @ seat.wagers[wager.name].costs
        for seat, counts in zip(math.seats, tally["outcomes"], strict=True)
        if wager.name in seat.wagers
    )
    drawing = math.table.rules.drawing
    return EdgeEstimate(math.wagers[wager], -house_cost, hands, bool(drawing and drawing.cut))


class Run(SimulatedRun):
    """The hands that a table was dealt, with their ledger, their checks and the exact figures to compare them with."""

    def __init__(self, table: HouseTable, totals: RunningTotals, log: LogTotals | None = None) -> None:
        self.table, self.settings = table, table.settings
        self.seed = totals.seed
        self.totals = totals
        self.count = self.hands = totals.count
        self.math = TableMath(table)
        self.counts: list[list[int]] = totals.final["outcomes"].tolist()
        self.ledger = post_outcomes(table, totals.final)
        checks = [*checks_against_chips(table, self.ledger, totals.final, self.hands)]
        if log is not None:
            checks += checks_against_log(table, self.ledger, totals.final, log)
        self.books = Books(table.currency, chart_of_accounts(table), self.ledger, Reconciliation(tuple(checks)))
        self.house_win = self.books.house_win
        self.self_check = check_run(table, totals)

    @property
    def is_sound(self) -> bool:
        """Whether the ledger reconciles, and every hand that was settled a second way came out the same."""
        return self.books.reconciled and self.self_check.agrees

    @cached_property
    def cap(self) -> CapEffect | None:
        """The effect of the payout cap, if the table has one: as dealt, where it cannot be counted."""
        return CapEffect.as_dealt(self.table, self.totals) if self.table.is_cap_simulated else self.math.cap

    def shared_cap_gain(self, wager: Wager | None = None) -> Fraction:
        """What a simulated cap added to the house's win per hand in this run."""
        return self.cap.gain(wager) if self.table.is_cap_simulated and self.cap else Fraction()

    @property
    def estimates(self) -> dict[Wager, EdgeEstimate]:
        """The estimate of each wager's edge over the whole run."""
        return {wager: self.estimate(wager, self.hands) for wager in self.table.placed_wagers}

    def estimate(self, wager: Wager, hands: int) -> EdgeEstimate:
        """The estimate after the first `hands` hands, a count at which the run kept its totals (`at_marks`)."""
        return edge_estimate(self.math, wager, self.totals.at_marks[hands], hands)

    def house_win_after(self, hands: int) -> int:
        """The house's win after the first `hands` hands, a count at which the run kept its totals (`at_marks`)."""
        tally = self.totals.at_marks[hands]
        nets = sum(counts @ seat.nets for seat, counts in zip(self.math.seats, tally["outcomes"], strict=True))
        # The fund repays the house for a meter above its seed, so the house's own cost is its contributions.
        more = sum(tally[name].sum() for name in (Adjustment.WITHHELD, Adjustment.ENVY) if name in tally)
        return -int(nets + more) - sum(floor(each) for each in contributions(self.table, hands).values())
