"""Exact math: each outcome's settlement, weighed by the number of deals that end in it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.banked.bets import Bet, Line
from housesim.banked.cap_effect import CapEffect
from housesim.banked.definition import Action
from housesim.banked.distribution import Distribution, totals_by
from housesim.banked.progressive import HouseCost
from housesim.banked.solvers.solver import SIDE_BET_SAMPLE
from housesim.banked.table import HouseTable
from housesim.banked.wagers import Wager, net_of

SAMPLED_DEALS = 1_000_000


@dataclass(frozen=True)
class SheetRow:
    """One row of a wager's table of outcomes. `payout` is the player's net per unit of the wager's first bet."""

    label: str
    combinations: Fraction
    probability: Fraction
    payout: Fraction
    is_sampled: bool = False

    @property
    def contribution(self) -> Fraction:
        """The row's part of the player's return: its probability times its payout."""
        return self.probability * self.payout


def error_of_chance(chance: Fraction) -> float:
    """The standard error of a chance that is measured on the sample for bets that cannot be counted."""
    # What the sample never met is no better known than what it met once.
    return math.sqrt(max(chance, Fraction(bool(chance), SIDE_BET_SAMPLE)) * (1 - chance) / SIDE_BET_SAMPLE)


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
            parts[0].is_sampled,
        )


def _with_house_costs(nets: Sequence[int], house_costs: Sequence[HouseCost]) -> list[Any]:
    """They are integers, unless a contribution has a fraction of the smallest unit of money."""
    costs: list[Any] = list(nets)
    for cost in house_costs:
        for outcome in cost.outcomes:
            costs[outcome] += cost.units
    return costs


class WagerMath:
    """The exact figures of one wager at one seat.

    By outcome, `nets` are the seat's own results, and `costs` add what the house pays for it to the meter and in envy.
    """

    def __init__(self, table: HouseTable, seat: int, wager: Wager, counts: Sequence[Fraction]) -> None:
        self.is_sampled = wager in table.sampled_wagers(seat)
        """Whether its figures are measured on a sample, because it cannot be counted."""
        self.is_computed = wager in table.computed_wagers
        """Whether its edge is in floating point, and its deviation partly from a sample."""
        self.depends_on_seat_order = bool(
            wager.spots[0].keeps_stake and table.progressive and table.progressive.contested_meters
        )
        """Whether its edge is a mean over the seats, since several may win a meter in one deal."""
        payouts = [wager.own_payouts(settlement) for settlement in table.settlements[seat]]
        self.wager = wager
        self.first_bet = wager.first_bet(table.seat_bets[seat])
        self.nets = [net_of(each) for each in payouts]
        self.results = Distribution(self.nets, counts)
        self.stakes = Distribution((sum(payout.staked for payout in each) for each in payouts), counts)
        is_sampled = [self.is_sampled or (self.is_computed and table.is_sampled_outcome(x)) for x in table.outcomes]
        self.deviation_error = (
            self.results.deviation_error(compress(zip(self.nets, counts, strict=True), is_sampled), SIDE_BET_SAMPLE)
            / self.first_bet
        )
        """The standard error of `standard_deviation`."""
        sampled_hits = sum(
            count for net, count, is_so in zip(self.nets, counts, is_sampled, strict=True) if is_so and net > 0
        )
        self.hit_frequency_error = error_of_chance(Fraction(sampled_hits) / table.deals)
        order = sorted(range(len(counts)), key=lambda each: table.names.place(wager.name, table.outcomes[each]))
        kinds = (
            (table.names.sheet_row(wager, table.outcomes[each]), self.nets[each], is_sampled[each]) for each in order
        )
        rows = (
            SheetRow(label, count, count / table.deals, Fraction(net, self.first_bet), sampled)
            for (label, net, sampled), count in totals_by(kinds, (counts[each] for each in order)).items()
        )
        self.rows = sorted(_one_for_each_outcome(rows), key=lambda row: -row.payout)
        self.extra_rows = [
            SheetRow(prize.label, prize.combinations, prize.combinations / table.deals, prize.units / self.first_bet)
            for prize in table.extra_prizes(seat)
            if prize.spot in wager.spots and prize.combinations and prize.units
        ]
        self.costs = _with_house_costs(
            self.nets, [each for each in table.house_costs(seat) if each.spot in wager.spots]
        )
        self.cost_spread = self.results if self.costs == self.nets else Distribution(self.costs, counts)

    @property
    def has_fractions(self) -> bool:
        """Whether its figures are exact fractions."""
        return not (self.is_sampled or self.is_computed)

    @property
    def is_edge_exact(self) -> bool:
        """Whether its house edge is an exact fraction for this very seat."""
        return self.has_fractions and not self.depends_on_seat_order

    @property
    def house_win(self) -> Fraction:
        """The house's mean win per hand, in the smallest unit of money."""
        return -self.results.mean - sum(row.contribution for row in self.extra_rows) * self.first_bet

    @property
    def house_edge(self) -> Fraction:
        """The house's mean win per unit of the wager's first bet."""
        return self.house_win / self.first_bet

    @property
    def element_of_risk(self) -> Fraction:
        """The house's mean win per unit of all that is staked on the wager, raises included."""
        return self.house_win / self.stakes.mean

    @property
    def mean_bet(self) -> Fraction:
        """All that is staked on the wager in a hand, on average, per unit of its first bet."""
        return self.stakes.mean / self.first_bet

    @property
    def variance(self) -> Fraction:
        """The square of `standard_deviation`, which unlike it is a fraction."""
        return self.results.variance / self.first_bet**2

    @property
    def standard_deviation(self) -> float:
        """The standard deviation of the player's net, per unit of the wager's first bet."""
        return self.results.deviation / self.first_bet

    @property
    def sampling_error(self) -> float:
        """The standard error of the house edge: zero, unless it is sampled."""
        return self.standard_deviation / math.sqrt(SIDE_BET_SAMPLE) * self.is_sampled


class SeatMath:
    """The exact figures of one seat over all its bets.

    Its distributions, `results` and `cost_spread`, are from a sample unless `is_joint_exact`.
    """

    def __init__(self, table: HouseTable, seat: int) -> None:
        self.counts = table.deals_by_outcome(seat)
        self.nets = [net_of(payouts) for payouts in table.settlements[seat]]
        self.is_joint_exact, joint = table.is_joint_exact(seat), table.joint_deals_by_outcome(seat)
        self.results = Distribution(self.nets, joint)
        self.costs = _with_house_costs(self.nets, table.house_costs(seat))
        self.cost_spread = self.results if self.costs == self.nets else Distribution(self.costs, joint)
        self.wagers = {
            wager.name: WagerMath(table, seat, wager, self.counts)
            for wager in table.wagers
            if wager.first_bet(table.seat_bets[seat])
        }
        self.endings: dict[str, Fraction] = {}
        if table.wagers[0].name in self.wagers or table.seats_share_outcomes:
            ended = sorted(
                zip(table.outcomes, self.counts, strict=True), key=lambda each: table.names.ending_place(each[0])
            )
            self.endings = totals_by(
                (table.names.ending(each).capitalize() for each, _ in ended), (count for _, count in ended)
            )
        folds = (
            count for each, count in zip(table.outcomes, self.counts, strict=True) if each.path.action is Action.FOLD
        )
        self.play_rate = (1 - sum(folds, Fraction()) / table.deals) * bool(self.endings)
        """How often the seat plays on to the showdown."""
        by_path = totals_by((each.path for each in table.outcomes), self.counts)
        self.choices = [
            {
                choice: sum(
                    (count for path, count in by_path.items() if path.choices[number:][:1] == (choice,)), Fraction()
                )
                for choice in decision.choices
            }
            for number, decision in enumerate(table.definition.decisions if table.decides(seat) else ())
        ]
        """For each decision, in how many deals the seat takes each choice."""

    @property
    def house_win(self) -> Fraction:
        """The house's mean win per hand from this seat, in the smallest unit of money."""
        return sum((wager.house_win for wager in self.wagers.values()), Fraction())

    @property
    def is_sampled(self) -> bool:
        """Whether the seat has a bet that cannot be counted."""
        return any(wager.is_sampled for wager in self.wagers.values())

    @property
    def has_fractions(self) -> bool:
        """Whether the mean result of each of its bets is an exact fraction."""
        return all(wager.has_fractions for wager in self.wagers.values())

    @property
    def deviation_error(self) -> float:
        """The standard error of the deviation of `results`, in the smallest unit of money."""
        if len(self.wagers) == 1:
            return next(wager.deviation_error * wager.first_bet for wager in self.wagers.values())
        sampled = () if self.is_joint_exact else self.results.combinations.items()
        return self.results.deviation_error(sampled, SIDE_BET_SAMPLE)

    @property
    def sampling_error(self) -> float:
        """A bound on the standard error of `house_win`."""
        return sum(wager.sampling_error * wager.first_bet for wager in self.wagers.values())


@dataclass(frozen=True)
class CombinedMath:
    """The mean and the variance of the house's win per hand over several seats, in the smallest unit of money."""

    first_bets: int
    house_win: Fraction
    variance: Fraction
    variance_if_independent: Fraction
    skewness: float
    """That of the most skewed seat, which stands in for the table's."""
    sampling_error: float
    """The standard error of `house_edge`, where a bet could not be counted. Otherwise zero."""
    is_sampled: bool
    has_fractions: bool
    variance_error: float = 0
    """The standard error of `variance`, where some of it is measured on a sample."""

    @property
    def house_edge(self) -> Fraction:
        """The house's mean win per unit of the seats' first bets."""
        return self.house_win / self.first_bets

    @property
    def deviation(self) -> float:
        return math.sqrt(self.variance)

    @property
    def deviation_error(self) -> float:
        """The standard error of `deviation`."""
        return self.variance_error / (2 * self.deviation) if self.variance else 0.0

    @property
    def deviation_if_independent(self) -> float:
        """What the standard deviation would be if the seats did not share a dealer and a deck."""
        return math.sqrt(self.variance_if_independent)

    def standard_error(self, hands: int) -> float:
        """The standard error of the gap between `house_edge` and an edge measured over `hands` hands."""
        return math.hypot(self.deviation / self.first_bets / math.sqrt(hands), self.sampling_error)


class TableMath:
    """The exact figures of a whole table."""

    def __init__(self, table: HouseTable) -> None:
        self.table = table
        self.seats = [SeatMath(table, seat) for seat in table.seats]

    @property
    def house_win(self) -> Fraction:
        """The house's mean win per hand from all seats, in the smallest unit of money."""
        return sum((seat.house_win for seat in self.seats), Fraction())

    @cached_property
    def cap(self) -> CapEffect | None:
        """The effect of the payout cap, if the table has one."""
        return None if self.table.payout_cap is None else CapEffect.of(self.table)

    def shared_cap_gain(self, wager: Wager | None = None) -> Fraction:
        """What a simulated cap adds to the house's win per hand. It is sampled, so the exact figures omit it."""
        return self.cap.gain(wager) if self.table.is_cap_simulated and self.cap else Fraction()

    def unpaid_lines(self) -> list[tuple[Bet, Line]]:
        """The lines of the bets that were counted that have a pay, and that no deal is paid on."""
        table, found = self.table, []
        for index, bet in enumerate(table.rules.bets):
            if table.rules.drawing and not bet.paytable:
                continue
            paid = {match.paid for each in table.possible_outcomes if (match := each.situation.matches[index])}
            found += [(bet, line) for number, line in bet.lines_in_force if paid and number not in paid]
        return found

    @cached_property
    def optimal(self) -> "TableMath":
        """The figures of the same table if every seat played optimally."""
        return TableMath(self.table.played_optimally())

    @cached_property
    def total(self) -> CombinedMath:
        """The figures of all seats and all wagers together."""
        first_bets = sum(sum(bets.values()) for bets in self.table.seat_bets)
        return self._combine(dict(enumerate(self.seats)), first_bets)

    @cached_property
    def wagers(self) -> dict[Wager, CombinedMath]:
        """Each wager over all the seats that place it."""
        combined = {}
        for wager in self.table.placed_wagers:
            parts = {
                number: seat.wagers[wager.name] for number, seat in enumerate(self.seats) if wager.name in seat.wagers
            }
            combined[wager] = self._combine(parts, sum(part.first_bet for part in parts.values()))
        return combined

    def _combine(self, parts: Mapping[int, SeatMath | WagerMath], first_bets: int) -> CombinedMath:
        separate = sum((part.cost_spread.variance for part in parts.values()), Fraction())
        shared, shared_error = self._covariance(parts)
        own_errors = (
            each.cost_spread.deviation * each.deviation_error * (each.first_bet if isinstance(each, WagerMath) else 1)
            for each in parts.values()
        )
        costs = (
            cost * count
            for seat, part in parts.items()
            for cost, count in zip(part.costs, self.seats[seat].counts, strict=True)
        )
        house_win = -sum(costs, Fraction()) / self.table.deals
        error = sum(
            each.sampling_error * (each.first_bet if isinstance(each, WagerMath) else 1) for each in parts.values()
        )
        is_sampled = any(part.is_sampled for part in parts.values())
        skewness = max(abs(part.cost_spread.skewness) for part in parts.values())
        return CombinedMath(
            first_bets,
            house_win,
            separate + 2 * shared,
            separate,
            skewness,
            error / first_bets,
            is_sampled,
            all(part.has_fractions for part in parts.values()),
            2 * math.hypot(shared_error, sum(own_errors)),
        )

    @property
    def is_deviation_exact(self) -> bool:
        """Whether the whole table's standard deviation is counted, and not measured on a sample."""
        if self.table.seats_share_outcomes:
            return True
        return self.seats[0].is_joint_exact if len(self.seats) == 1 else self.table.joint_weights(0, 1) is not None

    @property
    def is_sampled(self) -> bool:
        """Whether some seat has a bet that cannot be counted."""
        return any(seat.is_sampled for seat in self.seats)

    @property
    def has_fractions(self) -> bool:
        """Whether the house's win is an exact fraction."""
        return all(seat.has_fractions for seat in self.seats)

    @cached_property
    def _sample(self) -> NDArray[Any]:
        from housesim.banked.dealer import SimulatedTable

        blocks = SimulatedTable(self.table).open_chunk(0, 0).deal_in_blocks(SAMPLED_DEALS)
        return np.concatenate([dealt.outcomes for dealt in blocks], axis=1)

    def _covariance(self, parts: Mapping[int, SeatMath | WagerMath]) -> tuple[Fraction, float]:
        """The sum of the covariances of every two seats, which share a dealer and a deck; and its standard error."""
        if len(parts) > 1 and not self.is_deviation_exact:
            (earlier, products), total = np.zeros((2, SAMPLED_DEALS)), 0.0
            for seat, part in parts.items():
                departures = (np.array(part.costs, np.float64) - float(part.cost_spread.mean))[self._sample[seat]]
                total += float((earlier * departures).sum())
                products += earlier * departures
                earlier += departures
            return Fraction(total) / SAMPLED_DEALS, float(products.std()) / math.sqrt(SAMPLED_DEALS)
        shared = Fraction()
        for (seat, part), (other_seat, other) in combinations(parts.items(), 2):
            if self.table.seats_share_outcomes:
                terms = (x * y * n for x, y, n in zip(part.costs, other.costs, self.seats[0].counts, strict=True))
                shared += sum(terms, Fraction()) / self.table.deals - part.cost_spread.mean * other.cost_spread.mean
                continue
            joint = self.table.joint_weights(seat, other_seat)
            assert joint is not None
            product = np.array(part.costs, object) @ joint.weights @ np.array(other.costs, object)
            shared += Fraction(product) / joint.total - part.cost_spread.mean * other.cost_spread.mean
        return shared, 0.0
