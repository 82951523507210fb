"""The bets and the numbers of seats at which a wager's house edge is lowest and highest, within a table's limits.

A config's own seats play no part. An edge moves with a bet in only four ways: a payout is rounded, a prize is a fixed
amount, a cap is reached, or a fold forfeits a side bet. It moves with the seats through a cap, an envy prize, or
a meter that several can win in one deal.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

from housesim.banked.bets import PayKind
from housesim.banked.definition import Action
from housesim.banked.exact import SeatMath, WagerMath
from housesim.banked.limits import (
    bets_of,
    cap_at_limits,
    limit_of,
    open_wagers,
    unrounded_step,
    usual_bet,
    with_opening_bet,
)
from housesim.banked.shared_wins import may_be_won_together
from housesim.banked.table import HouseTable
from housesim.banked.wagers import Stakes, Wager
from housesim.core.errors import InputError
from housesim.core.money import Rounding
from housesim.core.words import counted, listed

_MAX_ROUNDED_BETS = 100
_ROUNDING = "Rounding moves the edge of a small bet"
# Where a limit is missing, one bet is tried at this many times another, to see whether their sizes matter at all.
_FAR_APART = 10_000


@dataclass(frozen=True)
class Case:
    """A wager at a table of like seats that play optimally."""

    table: HouseTable
    figures: WagerMath

    @property
    def edge_at_seed(self) -> Fraction:
        """The house edge with any meter at its seed."""
        edge, progressive = self.figures.house_edge, self.table.progressive
        return progressive.edge_at_seed(0, edge) if progressive and self.figures.wager.spots[0].keeps_stake else edge

    @property
    def bounds_by_seat_order(self) -> list[Fraction]:
        """Bounds on the house edge at any one seat. There are none unless seat order can matter to a meter."""
        edge, progressive = self.figures.house_edge, self.table.progressive
        if not (progressive and self.figures.depends_on_seat_order):
            return []
        gain, loss = progressive.worth_of_seat_order
        return [edge - gain, edge + loss]

    @property
    def is_cut_by_the_cap(self) -> bool:
        """Whether a payout cap makes the edge higher than it would be."""
        uncapped = self.table.with_rules(self.table.rules.without_cap)
        return SeatMath(uncapped, 0).wagers[self.figures.wager.name].house_edge < self.figures.house_edge

    def in_words(self) -> str:
        """Such as `1 seat betting Pair Plus $500.00`."""
        rules = self.table.rules
        bets = (
            f"{rules.bet(name).label} {rules.currency.format(units)}" for name, units in self.table.seat_bets[0].items()
        )
        return f"{counted(len(self.table.seats), 'seat')} betting {listed(bets)}"


class WorstCases:
    """The `cases` among which a wager's lowest and highest edge lie, unless it `may_be_lower` or `may_be_higher`.

    Each of those two is a list of the reasons.
    """

    def __init__(self, table: HouseTable, wager: Wager) -> None:
        self._wager, self._name, self._limit = wager, wager.spots[0].name, limit_of(table.rules, wager)
        self.may_be_lower: list[str] = []
        self.may_be_higher: list[str] = []
        self.sizes_in_words = ""
        """Which sizes of bet were tried for rounding, as the end of a sentence that names a case."""
        is_capped = table.payout_cap is not None and wager.spots[0].is_capped
        self._reaches_the_cap = is_capped and cap_at_limits(table).binds is not False
        self._uncapped = table.with_rules(table.rules.without_cap)
        self._table, self._rules = (table if self._reaches_the_cap else self._uncapped), table.rules
        self.cases = [self._case(self._table, self._alone(bet), count) for bet in self._bets() for count in self._seats]
        if self._reaches_the_cap:
            self._doubt_the_cap()
        self._add_forfeited_bets()

    def _case(self, table: HouseTable, bets: Stakes, count: int = 1) -> Case:
        seated = table.seated(bets, count)
        return Case(seated, SeatMath(seated, 0).wagers[self._wager.name])

    def _alone(self, bet: int) -> Stakes:
        """The wager with no other that could move its edge, if the table allows."""
        bets, own = {self._name: bet}, self._rules.bet(self._name)
        is_tied = self._reaches_the_cap or own.is_forfeited
        return bets if is_tied and own.may_be_alone is not False else with_opening_bet(self._rules, bets)

    @cached_property
    def _seats(self) -> list[int]:
        """Each other seat adds as much envy, or as much of a rival for a meter, so the extremes are the ends."""
        rules = self._rules
        if not (self._wager.spots[0].keeps_stake and rules.meter):
            return [1]
        has_rivals = any(may_be_won_together(rules, meter) for meter in rules.meter.meters)
        return sorted({1, rules.definition.max_seats if has_rivals or any(rules.meter.envy.values()) else 1})

    def _bets(self) -> list[int]:
        """The sizes to try. What rounding gains shrinks as a bet grows, so the first of each remainder is enough."""
        rules, (least, most) = self._rules, self._limit
        step, chip, bets = unrounded_step(rules, self._wager), rules.rounded_to, {usual_bet(rules, self._wager)}
        pays = (line.pays for bet in bets_of(rules, self._wager) for _, line in bet.lines_in_force)
        has_prize = not self._wager.spots[0].keeps_stake and any(x and x.kind is PayKind.PRIZE for x in pays)
        if has_prize:
            self.may_be_lower += [self._missing("min", "A fixed prize is worth more to a smaller bet")] * (not least)
            self.may_be_higher += [self._missing("max", "A fixed prize is worth less to a larger bet")] * (not most)
        ends = (
            [x for x in (least, most) if x]
            if has_prize or self._reaches_the_cap
            else [least] * bool(least and step > 1)
        )
        bets.update(filter(None, ends))
        if step == 1 or self._wager.spots[0].keeps_stake:
            return sorted(bets)
        if not least:
            self._doubt_the_rounding(self._missing("min", _ROUNDING))
            return sorted(bets)
        unit = 10**rules.currency.places
        sizes = [size for size, other in ((unit, chip), (chip, unit)) if size == other or size % other]
        steps = listed(dict.fromkeys(map(rules.currency.format, sizes)), "or")
        self.sizes_in_words = f", of the bets in steps of {steps}"
        for size in sizes:
            count = lcm(step, size) // size
            allowed = range(-(-least // size) * size, (most or least + size * count) + 1, size)
            if len(allowed[:count]) > _MAX_ROUNDED_BETS:
                self._doubt_the_rounding(f"{_ROUNDING}, and the odds leave too many sizes to try.")
                count = _MAX_ROUNDED_BETS
            bets.update(allowed[:count], allowed[-count:] if has_prize and most else ())
        return sorted(bet for bet in bets if least <= bet <= (most or bet))

    def _doubt_the_rounding(self, doubt: str) -> None:
        self.may_be_lower += [doubt] * (self._rules.rounding is not Rounding.DOWN)
        self.may_be_higher += [doubt] * (self._rules.rounding is not Rounding.UP)

    def _missing(self, end: str, cause: str, name: str | None = None) -> str:
        return f"{cause}, and the table has no rules.limits.{name or self._name}.{end}. Set it."

    def _doubt_the_cap(self) -> None:
        """One bet's share of a cap depends on every other win in the deal, which cannot be counted."""
        if unlimited := cap_at_limits(self._table).unlimited:
            name = (self._wager if self._wager in unlimited else unlimited[0]).spots[0].name
            self.may_be_higher.append(self._missing("max", "The payout cap cuts a large bet's prizes", name))
        elif self._rules.definition.max_seats > 1 or len(open_wagers(self._rules)) > 1 or self.is_before_the_cap:
            self.may_be_higher.append(
                "Several winning bets can share the payout cap, which raises the edge by more than can be counted. "
                "Raise the cap until it cannot bind, or simulate a full table with 'housesim edge'."
            )
        smallest = self.cases[0]
        uncapped = self._case(self._uncapped, smallest.table.seat_bets[0])
        if not self._limit.min and uncapped.figures.house_edge < smallest.figures.house_edge:
            self.may_be_lower.append(self._missing("min", "The payout cap cuts less from a small bet"))

    @property
    def is_before_the_cap(self) -> bool:
        """Whether the cases leave out a cap that cuts them, since it cannot be counted even for one seat."""
        return any(case.table.is_cap_simulated for case in self.cases)

    def _add_forfeited_bets(self) -> None:
        """A seat plays on with worse hands to save a side bet, the more so the larger that bet is."""
        rules, main = self._rules, self._rules.wagers[0]
        sides = [each for each in open_wagers(rules)[1:] if rules.bet(each.name).is_forfeited]
        if not (sides and rules.paths_with(Action.FOLD)) or self._wager not in (main, *sides):
            return
        limits = {each: limit_of(rules, each) for each in (main, *sides)}
        smallest = {each: limit.min or usual_bet(rules, each) for each, limit in limits.items()}
        largest = {each: limit.max or _FAR_APART * max(smallest.values()) for each, limit in limits.items()}
        corners = [largest | {main: smallest[main]}]
        corners += [{main: largest[main], self._wager: smallest[self._wager]}] * (self._wager != main)
        lacking = list(self._lacking_limits(sides))
        try:
            table = self._uncapped if lacking else self._table
            cases = [self._case(table, {each.spots[0].name: bet for each, bet in x.items()}) for x in corners]
        except InputError:
            self.may_be_higher.append(
                "The bets that a fold forfeits are too many, or too far apart, to be solved together."
            )
            return
        if not lacking:
            self.cases += cases
            return
        plain = self._case(self._uncapped, self._alone(smallest[self._wager]))
        if any(each.figures.house_edge != plain.figures.house_edge for each in cases):
            name, end = lacking[0]
            doubt = self._missing(end, "A fold forfeits a side bet, so the sizes of the bets change the play", name)
            self.may_be_higher.append(doubt)
            self.may_be_lower += [doubt] * (rules.bet(self._name).may_be_alone is False)

    def _lacking_limits(self, sides: list[Wager]) -> Iterator[tuple[str, str]]:
        main = self._rules.wagers[0]
        needed = [(main, "min"), *((each, "max") for each in sides)]
        needed += [(main, "max"), (self._wager, "min")] * (self._wager != main)
        return ((each.spots[0].name, end) for each, end in needed if not getattr(limit_of(self._rules, each), end))
