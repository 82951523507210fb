"""Exact math: each outcome's settlement, weighed by the number of deals that end in it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np

from housesim.banked.distribution import Distribution, totals_by
from housesim.banked.table import AnyTable, Wager, net_of


@dataclass(frozen=True)
class SheetRow:
    """`payout` is the player's net per unit of the first bet, and `contribution` its share of the return."""

    label: str
    combinations: Fraction
    probability: Fraction
    payout: Fraction

    @property
    def contribution(self) -> Fraction:
        return self.probability * self.payout


class WagerMath:
    """One wager at one seat."""

    def __init__(self, table: AnyTable, seat: int, wager: Wager, counts: Sequence[Fraction]) -> None:
        lines = [wager.own_lines(settlement) for settlement in table.settlements[seat]]
        self.wager = wager
        self.first_bet = wager.first_bet(table.seat_bets[seat])
        self.nets = [net_of(each) for each in lines]
        self.results = Distribution(self.nets, counts)
        self.stakes = Distribution((sum(line.staked for line in each) for each in lines), counts)
        labels = (table.sheet_row(wager, outcome) for outcome in table.outcomes)
        self.rows = [
            SheetRow(label, count, count / table.deals, Fraction(net, self.first_bet))
            for (label, net), count in totals_by(zip(labels, self.nets, strict=True), counts).items()
        ]
        self.rows.sort(key=lambda row: -row.payout)

    @property
    def house_edge(self) -> Fraction:
        return -self.results.mean / self.first_bet

    @property
    def element_of_risk(self) -> Fraction:
        return -self.results.mean / self.stakes.mean

    @property
    def standard_deviation(self) -> float:
        return self.results.deviation / self.first_bet

    @property
    def raise_rate(self) -> Fraction:
        """How often more than the first bet is staked."""
        return 1 - self.stakes.chances.get(self.first_bet, Fraction())


class SeatMath:
    def __init__(self, table: AnyTable, seat: int) -> None:
        self.counts = table.combinations(seat)
        self.nets = [net_of(lines) for lines in table.settlements[seat]]
        self.results = Distribution(self.nets, self.counts)
        self.wagers = {
            wager.name: WagerMath(table, seat, wager, self.counts)
            for wager in table.wagers
            if wager.first_bet(table.seat_bets[seat])
        }
        self.endings: dict[str, Fraction] = {}
        if table.wagers[0].name in self.wagers:
            self.endings = totals_by(map(table.ending, table.outcomes), self.counts)

    @property
    def house_win(self) -> Fraction:
        return -self.results.mean

    @property
    def play_rate(self) -> Fraction:
        return max(wager.raise_rate for wager in self.wagers.values())


@dataclass(frozen=True)
class Pooled:
    """The house's win per hand over several seats, in the smallest unit of money."""

    first_bets: int
    house_win: Fraction
    variance: Fraction
    variance_if_independent: Fraction
    skewness: float
    """That of the most skewed seat, which stands in for the table's."""

    @property
    def house_edge(self) -> Fraction:
        return self.house_win / self.first_bets

    @property
    def deviation(self) -> float:
        return math.sqrt(self.variance)

    @property
    def deviation_if_independent(self) -> float:
        return math.sqrt(self.variance_if_independent)

    def standard_error(self, hands: int) -> float:
        """Of the house edge, as measured over `hands` hands."""
        return self.deviation / self.first_bets / math.sqrt(hands)


class TableMath:
    def __init__(self, table: AnyTable) -> None:
        self.table = table
        self.seats = [SeatMath(table, seat) for seat in table.seats]

    @property
    def house_win(self) -> Fraction:
        return sum((seat.house_win for seat in self.seats), Fraction())

    @cached_property
    def optimal(self) -> "TableMath":
        return TableMath(self.table.played_optimally())

    @cached_property
    def total(self) -> Pooled:
        first_bets = sum(sum(bets.values()) for bets in self.table.seat_bets)
        return self._pool(dict(enumerate(self.seats)), first_bets)

    @cached_property
    def wagers(self) -> dict[Wager, Pooled]:
        """Each wager over all the seats that place it."""
        pooled = {}
        for wager in self.table.placed_wagers:
            parts = {
                number: seat.wagers[wager.name] for number, seat in enumerate(self.seats) if wager.name in seat.wagers
            }
            pooled[wager] = self._pool(parts, sum(part.first_bet for part in parts.values()))
        return pooled

    def _pool(self, parts: Mapping[int, SeatMath | WagerMath], first_bets: int) -> Pooled:
        separate = sum((part.results.variance for part in parts.values()), Fraction())
        # Seats meet the same dealer's hand and draw on the same deck, so their results move together.
        shared = Fraction()
        for (seat, part), (other_seat, other) in combinations(parts.items(), 2):
            joint = self.table.joint_weights(seat, other_seat)
            product = np.array(part.nets, object) @ joint.weights @ np.array(other.nets, object)
            shared += Fraction(int(product), joint.total) - part.results.mean * other.results.mean
        house_win = -sum((part.results.mean for part in parts.values()), Fraction())
        skewness = max(abs(part.results.skewness) for part in parts.values())
        return Pooled(first_bets, house_win, separate + 2 * shared, separate, skewness)
