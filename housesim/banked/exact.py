"""Exact math: each outcome's settlement, weighed by the number of deals that end in it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.banked.cap_effect import CapEffect
from housesim.banked.distribution import Distribution, totals_by
from housesim.banked.table import AnyTable
from housesim.banked.wagers import Outlay, Wager, net_of

SAMPLED_DEALS = 1_000_000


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


def _one_for_each_outcome(rows: Iterable[SheetRow]) -> Iterator[SheetRow]:
    """A cap pays one hand many amounts, by what the seat's other bets win. Its true odds are of them all together."""
    alike: dict[tuple[str, bool], list[SheetRow]] = {}
    for row in rows:
        alike.setdefault((row.label, row.payout > 0), []).append(row)
    for (label, _), parts in alike.items():
        chance = sum((part.probability for part in parts), Fraction())
        yield SheetRow(
            label + " (mean under the cap)" * (len(parts) > 1),
            sum((part.combinations for part in parts), Fraction()),
            chance,
            sum(part.contribution for part in parts) / chance,
        )


def _with_outlays(nets: Sequence[int], outlays: Sequence[Outlay]) -> list[int]:
    costs = list(nets)
    for outlay in outlays:
        for outcome in outlay.outcomes:
            costs[outcome] += outlay.units
    return costs


class WagerMath:
    """One wager at one seat. By outcome, `nets` are the seat's own results, and `costs` all that the house loses."""

    def __init__(self, table: AnyTable, seat: int, wager: Wager, counts: Sequence[Fraction]) -> None:
        lines = [wager.own_lines(settlement) for settlement in table.settlements[seat]]
        self.wager = wager
        self.first_bet = wager.first_bet(table.seat_bets[seat])
        self.nets = [net_of(each) for each in lines]
        self.results = Distribution(self.nets, counts)
        self.stakes = Distribution((sum(line.staked for line in each) for each in lines), counts)
        labels = (table.sheet_row(wager, outcome) for outcome in table.outcomes)
        rows = (
            SheetRow(label, count, count / table.deals, Fraction(net, self.first_bet))
            for (label, net), count in totals_by(zip(labels, self.nets, strict=True), counts).items()
        )
        self.rows = sorted(_one_for_each_outcome(rows), key=lambda row: -row.payout)
        self.extra_rows = [
            SheetRow(prize.label, prize.combinations, prize.combinations / table.deals, prize.units / self.first_bet)
            for prize in table.extra_prizes(seat)
            if prize.spot in wager.spots and prize.combinations and prize.units
        ]
        self.costs = _with_outlays(self.nets, [each for each in table.outlays(seat) if each.spot in wager.spots])
        self.cost_spread = self.results if self.costs == self.nets else Distribution(self.costs, counts)

    @property
    def house_win(self) -> Fraction:
        return -self.results.mean - sum(row.contribution for row in self.extra_rows) * self.first_bet

    @property
    def house_edge(self) -> Fraction:
        return self.house_win / self.first_bet

    @property
    def element_of_risk(self) -> Fraction:
        return self.house_win / self.stakes.mean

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
        self.costs = _with_outlays(self.nets, table.outlays(seat))
        self.cost_spread = self.results if self.costs == self.nets else Distribution(self.costs, self.counts)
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
        return sum((wager.house_win for wager in self.wagers.values()), Fraction())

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
    def cap(self) -> CapEffect | None:
        return None if self.table.payout_cap is None else CapEffect.of(self.table)

    def shared_cap_gain(self, wager: Wager | None = None) -> Fraction:
        """What the exact figures leave out of the house's win per hand. It is sampled."""
        return self.cap.gain(wager) if self.table.shares_a_cap and self.cap else Fraction()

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
        separate = sum((part.cost_spread.variance for part in parts.values()), Fraction())
        shared = self._covariance(parts)
        house_win = -sum((part.cost_spread.mean for part in parts.values()), Fraction())
        skewness = max(abs(part.cost_spread.skewness) for part in parts.values())
        return Pooled(first_bets, house_win, separate + 2 * shared, separate, skewness)

    @property
    def is_deviation_exact(self) -> bool:
        """That of the whole table. A seat's always is."""
        return len(self.seats) == 1 or self.table.has_joint_weights

    @cached_property
    def _sample(self) -> NDArray[Any]:
        blocks = self.table.deal_in_blocks(self.table.open_dealer(0, 0), SAMPLED_DEALS)
        return np.concatenate([dealt.outcomes for dealt in blocks], axis=1)

    def _covariance(self, parts: Mapping[int, SeatMath | WagerMath]) -> Fraction:
        """Over every two seats. They meet one dealer's hand and draw on one deck, so their results move together."""
        if len(parts) > 1 and not self.table.has_joint_weights:
            earlier, products = np.zeros(SAMPLED_DEALS), 0.0
            for seat, part in parts.items():
                departures = (np.array(part.costs, np.float64) - float(part.cost_spread.mean))[self._sample[seat]]
                products += float((earlier * departures).sum())
                earlier += departures
            return Fraction(products) / SAMPLED_DEALS
        shared = Fraction()
        for (seat, part), (other_seat, other) in combinations(parts.items(), 2):
            joint = self.table.joint_weights(seat, other_seat)
            product = np.array(part.costs, object) @ joint.weights @ np.array(other.costs, object)
            shared += Fraction(int(product), joint.total) - part.cost_spread.mean * other.cost_spread.mean
        return shared
