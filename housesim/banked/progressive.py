"""A progressive across a table: what its meters and its envy prizes are worth to each seat.

The house pays the seed, the fixed prizes and the envy. The fund holds only what bets have added to the meters.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from math import lcm
from typing import NamedTuple

import numpy as np

from housesim.banked.bets import ENVY, Line, Pay
from housesim.banked.distribution import totals_by
from housesim.banked.rules import Meter, Rules
from housesim.banked.settlement import Outcome, meter_prize, progressive_match
from housesim.banked.shared_wins import chance_of_a_rival, is_won_as_one, may_be_won_by_all, may_be_won_together
from housesim.banked.wagers import Spot, Stakes
from housesim.cards.sets import Numbers
from housesim.core.errors import InputError


@dataclass(frozen=True)
class HouseCost:
    """What some of a seat's outcomes cost the house besides its own payouts: an envy prize, or a contribution."""

    spot: Spot
    units: Fraction | int
    outcomes: Sequence[int]
    to_seat: int | None


@dataclass(frozen=True)
class ExtraPrize:
    """What a seat receives in the long run on top of its own outcomes: the meter's growth, or an envy prize."""

    spot: Spot
    label: str
    combinations: Fraction
    units: Fraction


class MeterEdges(NamedTuple):
    """One seat's house edge on a progressive at several readings, and the reading of one meter at which it has none."""

    long_run: Fraction
    at_seed: Fraction
    at_reading: Fraction | None
    """None if the config gives no meter's reading."""
    break_even: Fraction | None


class JackpotCycle(NamedTuple):
    """How many of a table's deals there are for each in which a meter is won, and its mean reading in that deal."""

    deals: Fraction
    mean_meter: Fraction


class Progressive:
    """The progressive bet at one table. `chances(seat)` gives the chance of each of `outcomes`."""

    def __init__(
        self,
        rules: Rules,
        outcomes: Sequence[Outcome],
        seat_bets: Sequence[Stakes],
        chances: Callable[[int], Sequence[Fraction]],
    ) -> None:
        assert rules.meter is not None
        assert rules.progressive is not None
        self.meter, self.bet, self.spots, self._chances = rules.meter, rules.progressive, rules.spots, chances
        self._rules = rules
        self.seats = [seat for seat, bets in enumerate(seat_bets) if self.bet.name in bets]
        shares = (share for meter in self.meter.meters for share in (meter.contribution, meter.reserve))
        self.scale = lcm(*((self.meter.bet * share).denominator for share in shares))
        """Into how many parts the smallest unit of money is divided, so that each contribution is a whole number."""
        self._pays: dict[int, list[Pay | None]] = {}
        self._envied: dict[int, list[Line | None]] = {}
        for seat in self.seats:
            matches = [progressive_match(rules, each.situation, each.path.action, seat_bets[seat]) for each in outcomes]
            paid = (self.bet.line_at(each.paid) if each else None for each in matches)
            first = (self.bet.line_at(each.first) if each else None for each in matches)
            self._pays[seat] = [line.pays if line and line.meter_share else None for line in paid]
            self._envied[seat] = [line if line and line.earns_envy else None for line in first]
        self._wins = cache(self._wins_of)

    def meter_pay(self, seat: int, outcome: int) -> Pay:
        """The share of a meter that one of a seat's winning outcomes is paid."""
        pay = self._pays[seat][outcome]
        assert pay is not None
        return pay

    def _wins_of(self, seat: int) -> dict[Pay, Fraction]:
        """The chance that the seat wins each share of a meter in one deal."""
        return {pay: chance for pay, chance in totals_by(self._pays[seat], self._chances(seat)).items() if pay}

    def chance_of_meter(self, seat: int, meter: Meter) -> Fraction:
        """The chance that the seat wins any share of a meter in one deal."""
        return sum((chance for pay, chance in self._wins(seat).items() if pay.meter == meter.name), Fraction())

    def mean_share(self, seat: int, meter: Meter) -> Fraction:
        """The share of a meter that the seat wins in a deal, on average."""
        wins = self._wins(seat).items()
        return sum((chance * pay.value for pay, chance in wins if pay.meter == meter.name), Fraction())

    def deals_per_winner(self, meter: Meter) -> Fraction | None:
        """This table's deals for each winner of a meter at any linked table, on average. None if none can win."""
        chance = sum(self.chance_of_meter(seat, meter) for seat in self.seats) * self.meter.tables
        return 1 / Fraction(chance) if chance else None

    def cycle(self, meter: Meter) -> JackpotCycle | None:
        """A meter's cycle. None if it is never won, or if the deals that have several winners cannot be counted."""
        if (deals := self.deals_per_winner(meter)) is None:
            return None
        if meter not in self.contested_meters:
            return JackpotCycle(deals, meter.seed + self.mean_growth(meter))
        if not is_won_as_one(self._rules):
            return None
        seats = len(self.seats)
        wins = [(pay.value, chance) for pay, chance in self._wins(self.seats[0]).items() if pay.meter == meter.name]
        # Each winner in turn takes a share of the growth, and moves that share of the reserve to the meter.
        taken = sum(chance * (1 - (1 - share) ** seats) for share, chance in wins)
        left_on_it = sum(chance * seats * share * (1 - share) ** (seats - 1) for share, chance in wins)
        # In the long run, what a deal adds to the reserve and to the meter is what it takes from each.
        reserve = seats * self.meter.bet * meter.reserve / taken
        growth = (seats * self.meter.bet * meter.contribution + left_on_it * reserve) / taken
        return JackpotCycle(deals * seats, meter.seed + growth)

    def mean_growth(self, meter: Meter) -> Fraction:
        """How far a meter is above its seed, on average over its winners. In time all that is added is paid."""
        share = sum(self.mean_share(seat, meter) for seat in self.seats)
        return self.meter.added_per_bet(meter) * len(self.seats) / share if share else Fraction()

    @cached_property
    def contested_meters(self) -> list[Meter]:
        """The meters that several seats may win in one deal. What each seat gets of them is then only a mean."""
        meters = (each for each in self.meter.meters if self.seats[1:] and self.deals_per_winner(each))
        return [each for each in meters if may_be_won_together(self._rules, each)]

    @cached_property
    def worth_of_seat_order(self) -> tuple[Fraction, Fraction]:
        """Bounds on what a seat gains by being paid first, and loses by being paid last, per unit of the bet."""
        gain = loss = Fraction()
        for meter in self.contested_meters:
            share, rivals = meter.contribution + meter.reserve, Fraction(len(self.seats) - 1)
            chance = max(self.chance_of_meter(seat, meter) for seat in self.seats)
            clash = rivals * chance_of_a_rival(self._rules, chance)
            # Order matters only in a deal with two winners: once to the meter's growth, and once to its reserve.
            # At the very most, one seat takes all that the seats add, or none of it.
            at_stake = 2 * clash / (1 - clash) if clash < 1 else rivals
            gain, loss = gain + share * min(at_stake, rivals), loss + share * min(at_stake, Fraction(1))
        return gain, loss

    def edge_at_seed(self, seat: int, long_run: Fraction) -> Fraction:
        """A seat's house edge with every meter at its seed, from its edge in the long run."""
        return long_run + sum(self._slope(seat, each) * self.mean_growth(each) for each in self.meter.meters)

    def edges(self, seat: int, meter: Meter, long_run: Fraction) -> MeterEdges:
        """A seat's edges, from that of the long run. For the break-even point the other meters stay as they read."""
        at_seed, slope = self.edge_at_seed(seat, long_run), self._slope(seat, meter)
        given = [each for each in self.meter.meters if each.reading is not None]
        gains = {each: self._slope(seat, each) * ((each.reading or 0) - each.seed) for each in given}
        at_reading = at_seed - sum(gains.values())
        break_even = meter.seed + (at_reading + gains.get(meter, 0)) / slope if slope else None
        return MeterEdges(long_run, at_seed, at_reading if given else None, break_even)

    def _slope(self, seat: int, meter: Meter) -> Fraction:
        """What each unit on a meter takes off a seat's house edge."""
        return self.mean_share(seat, meter) / self.meter.bet

    def fixed_return(self, seat: int, mean_net: Fraction) -> Fraction:
        """The share of the bet that the lines with no meter pay back, from the seat's mean net at the seeds."""
        wins = self._wins(seat).items()
        seeds = sum(chance * meter_prize(pay.value, self.meter.meter_of(pay).seed) for pay, chance in wins)
        return 1 + (mean_net - seeds) / self.meter.bet

    @cached_property
    def linked_wins(self) -> dict[Pay, Fraction]:
        """How often each share of a meter is won at the other tables together, for each deal at this one."""
        if self.meter.tables > 1 and any(may_be_won_by_all(self._rules, each) for each in self.contested_meters):
            raise InputError(
                "tables: the shared cards can win a meter for a whole table at once, which a run cannot follow at "
                "the linked tables; set it to 1, or simulate one seat"
            )
        wins = [each for seat in self.seats for each in self._wins(seat).items()]
        rates = totals_by((pay for pay, _ in wins), (chance * (self.meter.tables - 1) for _, chance in wins))
        if sum(rates.values()) > 1:
            raise InputError(
                "tables: so many would win a meter more than once in a deal, which no run can follow; lower it"
            )
        return rates

    def envied(self, seat: int, outcome: int) -> str | None:
        """The key of the line with which this seat earns the others an envy prize."""
        line = self._envied[seat][outcome] if seat in self.seats else None
        return line.key if line else None

    def house_costs(self, seat: int) -> Iterator[HouseCost]:
        """What a seat's bet costs the house besides its own payouts: the contribution, and other seats' envy prizes."""
        if seat in self.seats:
            added = sum(map(self.meter.added_per_bet, self.meter.meters), Fraction())
            units = added if added.denominator > 1 else added.numerator
            yield HouseCost(self.bet.spot, units, range(len(self._envied[seat])), None)
            for key, prize in self.meter.envy.items():
                outcomes = self._envied_outcomes(key, seat)
                yield from (HouseCost(ENVY, prize, outcomes, other) for other in self.seats if other != seat)

    def extra_prizes(self, seat: int, deals: int) -> Iterator[ExtraPrize]:
        """What a seat receives in the long run besides its own payouts: the meter's growth, and envy prizes."""
        if seat not in self.seats:
            return
        for meter in self.meter.meters:
            if chance := self.chance_of_meter(seat, meter):
                growth = self.mean_growth(meter) * self.mean_share(seat, meter) / chance
                label = f"Plus {meter.in_words} above its seed, on average"
                yield ExtraPrize(self.bet.spot, label, chance * deals, growth)
        for line in (each for each in self.bet.lines if each.earns_envy):
            others = (other for other in self.seats if other != seat)
            chances = (
                self._chances(other)[each] for other in others for each in self._envied_outcomes(line.key, other)
            )
            label, prize = (
                f"Plus envy of another seat's {line.label_in_sentence}",
                Fraction(self.meter.envy.get(line.key, 0)),
            )
            yield ExtraPrize(ENVY, label, sum(chances, Fraction()) * deals, prize)

    def _envied_outcomes(self, key: str, seat: int) -> list[int]:
        return [outcome for outcome, line in enumerate(self._envied[seat]) if line and line.key == key]

    @cached_property
    def by_outcome(self) -> tuple[Numbers, Numbers, Numbers]:
        """`[betting seat, outcome]`: the envy prize that each other seat gets, whether the meter is won, either."""
        prizes = np.array(
            [[self.meter.envy.get(line.key, 0) if line else 0 for line in each] for each in self._envied.values()]
        )
        wins = np.array([[pay is not None for pay in each] for each in self._pays.values()])
        return prizes, wins, wins | (prizes > 0)
