"""A table's rules and seats: a game's definition, with the paytables, limits and variants that a config sets."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Self

from housesim.banked.bets import Bet, Line, Pay
from housesim.banked.conditions import Result
from housesim.banked.definition import Action, DecisionPath, Definition, Example
from housesim.banked.drawing import DrawingRules
from housesim.banked.wagers import Spot, Stakes, Wager
from housesim.cards.rankings import Hand
from housesim.core.money import Currency, Rounding
from housesim.core.words import listed, with_article


class NamedStrategy(StrEnum):
    """The ways of playing that a config can give a seat by name."""

    OPTIMAL = "optimal"
    OPTIMAL_BET_LESS = "optimal-bet-less"
    """Optimal, but of choices with equal value it takes the one that leaves less money on the table."""
    IGNORE_UP_CARD = "ignore-up-card"
    MIMIC_DEALER = "mimic-dealer"
    ALWAYS_PLAY = "always-play"
    HOLE_CARD = "hole-card"


@dataclass(frozen=True)
class Seat:
    """What one seat bets before the deal, and how it plays."""

    placed: tuple[tuple[str, int], ...]
    strategy: NamedStrategy | Hand = NamedStrategy.OPTIMAL
    """A hand is the weakest that the seat plays."""
    mistaken_folds: Fraction = Fraction(0)
    """How often it folds a hand that it means to play."""
    playing: Hashable = None
    """In a shoe game, how the seat plays, in that game's own terms. None is optimal play."""
    card_seen: Fraction = Fraction(1)
    """How often a hole-carder sees the dealer's card. In the other deals it plays optimally without it."""

    @cached_property
    def bets(self) -> Stakes:
        """The amounts placed before the deal, by the name of the bet."""
        return dict(self.placed)


@dataclass(frozen=True)
class Meter:
    """One meter of a progressive. Where there is only one, it needs no name."""

    name: str = ""
    seed: int = 0
    contribution: Fraction = Fraction(0)
    reserve: Fraction = Fraction(0)
    """The share of each bet that is set aside, and added to the meter when it starts again."""
    reading: int | None = None

    @property
    def in_words(self) -> str:
        """Such as `the meter` or `the major meter`."""
        return f"the {self.name} meter" if self.name else "the meter"

    @property
    def key(self) -> str:
        """The dotted key of its settings in a config."""
        return "rules.progressive" + f".meters.{self.name}" * bool(self.name)


@dataclass(frozen=True)
class MeterRules:
    """The fixed bet of a progressive, its meters, and its envy prizes by the keys of their lines."""

    bet: int = 0
    meters: tuple[Meter, ...] = ()
    envy: Mapping[str, int] = field(default_factory=dict)
    tables: int = 1
    """How many tables like this one feed the meters."""

    def meter_of(self, pay: Pay) -> Meter:
        """The meter that a pay is a share of. A worked example needs none to be set up."""
        return next((each for each in self.meters if each.name == pay.meter), Meter(pay.meter))

    def added_per_bet(self, meter: Meter) -> Fraction:
        """What each bet adds to a meter and its reserve, in the smallest unit of money."""
        return self.bet * (meter.contribution + meter.reserve)


class BrokenRule(NamedTuple):
    """A bet that the table should have refused, with the nearest amount that is allowed if there is one."""

    bet: str
    reason: str
    allowed: int | None


@dataclass(frozen=True)
class Rules:
    """All that decides what a hand is paid at one table."""

    definition: Definition
    currency: Currency
    bets: tuple[Bet, ...]
    """The definition's, in its order, with this table's pays, limits and fold rules."""
    qualifier: Hand
    rounding: Rounding = Rounding.DOWN
    rounded_to: int = 1
    payout_cap: int | None = None
    """On the winnings of one deal, over all its seats."""
    meter: MeterRules | None = None
    examples: tuple[Example, ...] = ()
    """The config's own worked hands, besides the definition's."""
    drawing: DrawingRules | None = None

    @classmethod
    def as_defined(cls, definition: Definition, currency: Currency) -> Self:
        """The rules that a definition has before any config changes them."""
        rules = cls(definition, currency, definition.bets, definition.qualifier, drawing=definition.drawing)
        return rules.with_ties(definition.ties.result)

    @cached_property
    def without_cap(self) -> Self:
        """The same rules with no cap on payouts."""
        return replace(self, payout_cap=None)

    def with_drawing(self, drawing: DrawingRules) -> Self:
        """The same rules, with other drawing rules and the pays that follow from them."""
        own = (replace(self.bet(bet.name), lines=bet.lines) for bet in drawing.own_bets())
        return replace(self.with_bets(*own), drawing=drawing)

    @cached_property
    def bet_indexes(self) -> dict[str, int]:
        """The index of each bet in `bets`, by its name."""
        return {bet.name: index for index, bet in enumerate(self.bets)}

    @property
    def side_bets(self) -> list[Bet]:
        """Every side bet of the game, whether or not this table offers it."""
        return [bet for bet in self.bets if bet.is_side_bet]

    @property
    def bonuses(self) -> list[Bet]:
        """The prizes that have no stake of their own, such as the Ante Bonus."""
        return [bet for bet in self.bets if bet.figured_on]

    @property
    def main_bets(self) -> list[Bet]:
        """The game's own bets, without its bonuses."""
        return [bet for bet in self.bets if not bet.is_side_bet and not bet.figured_on]

    @cached_property
    def progressive(self) -> Bet | None:
        """The side bet that is offered with a meter, if there is one."""
        return next((bet for bet in self.bets if bet.is_progressive and bet.is_offered), None)

    @cached_property
    def wagers(self) -> tuple[Wager, ...]:
        """The wagers that reports list: the game's own, and each side bet that is offered or is `standard`."""
        main, *sides = self.definition.wagers
        return (
            main,
            *(each for each in sides if self.bet(each.name).is_offered or self.bet(each.name).is_always_listed),
        )

    @cached_property
    def spots(self) -> tuple[Spot, ...]:
        """Every betting spot of the wagers that reports list."""
        return tuple(spot for wager in self.wagers for spot in wager.spots)

    @cached_property
    def base_bet(self) -> Bet:
        """The first opening bet, such as the Ante. The other stakes and the house edge are measured in it."""
        return self.bet(self.definition.base_bet)

    def bet(self, name: str) -> Bet:
        """The bet that has this name."""
        return self.bets[self.bet_indexes[name]]

    def meter_won_by(self, line: Line | None) -> Meter | None:
        """The meter that a line pays a share of, if it does."""
        return self.meter.meter_of(line.pays) if self.meter and line and line.pays and line.meter_share else None

    def sharing_paytable(self, bet: Bet) -> list[Bet]:
        """The bets that take their odds from the same paytable as this one, itself among them."""
        return [each for each in self.bets if each.paytable == bet.paytable] if bet.paytable else [bet]

    def paytable_label(self, bet: Bet) -> str:
        """What reports call the bet, together with any that share its paytable."""
        sharing = self.sharing_paytable(bet)
        return (
            self.wagers[0].label
            if sharing[1:] and sharing == self.main_bets
            else listed(each.label for each in sharing)
        )

    def with_bets(self, *changed: Bet) -> Self:
        """The same rules, with these bets in place of those that have their names."""
        by_name = {bet.name: bet for bet in changed}
        return replace(self, bets=tuple(by_name.get(bet.name, bet) for bet in self.bets))

    def with_ties(self, result: Result) -> Self:
        """The same rules, with a tie counted as `result` on the game's own bets."""
        return self.with_bets(*(replace(bet, tie_counts_as=result) for bet in self.main_bets))

    def broken_limits(self, bets: Stakes) -> Iterator[BrokenRule]:
        """Each bet placed before the deal that the table should have refused."""
        money = self.currency.format
        for bet in (each for each in self.bets if bets.get(each.name)):
            units, (least, most) = bets[bet.name], bet.limit
            if least is not None and units < least:
                yield BrokenRule(bet.name, f"{money(units)} is under the table's minimum of {money(least)}", least)
            if most is not None and units > most:
                yield BrokenRule(bet.name, f"{money(units)} is over the table's maximum of {money(most)}", most)
            if bet.is_progressive and self.meter and (fixed := self.meter.bet) not in (0, units):
                yield BrokenRule(bet.name, f"{money(units)} is not the fixed bet of {money(fixed)}", fixed)
        for bet in self.side_bets:
            if bet.may_be_alone is False and bet.name in bets and self.base_bet.name not in bets:
                needs = f"needs {with_article(self.base_bet.label)} at this table ({bet.name}_alone is false)"
                yield BrokenRule(bet.name, needs, None)

    def paths_with(self, action: Action) -> list[DecisionPath]:
        """The ways through the decisions that end in this action. A hand may be abandoned before any decision."""
        if action is Action.ABANDON:
            paths = self.definition.paths
            return list(dict.fromkeys(path.after(each) for path in paths for each in range(len(path.choices) or 1)))
        return [path for path in self.definition.paths if path.action is action]

    def with_stakes(self, bets: Stakes, action: Action) -> Stakes:
        """`bets`, with what the action puts on each of the game's own bets that they leave out."""
        path = self._nearest(self.paths_with(action), bets)
        stakes = path.bets(bets.get(self.base_bet.name, 0)) if path else {}
        return {**{bet.name: stakes.get(bet.name, 0) for bet in self.main_bets if bet is not self.base_bet}, **bets}

    def path_of(self, bets: Stakes, action: Action) -> DecisionPath | None:
        """The way of playing that leaves just these stakes, if only one does."""
        own = {bet.name: bets[bet.name] for bet in self.main_bets if bets.get(bet.name)}
        fitting = [path for path in self.paths_with(action) if own == path.bets(own.get(self.base_bet.name, 0))]
        return fitting[0] if own and len(fitting) == 1 else None

    def broken_stakes(
        self, bets: Stakes, action: Action, disallowed_paths: Collection[DecisionPath] = ()
    ) -> Iterator[BrokenRule]:
        """Each of the game's own bets that is not as a way of playing the hand would leave it."""
        if self.drawing:
            yield from (BrokenRule(*each) for each in self.drawing.broken_stakes(bets, self.currency))
            return
        money, opening, paths = self.currency.format, bets.get(self.base_bet.name, 0), self.paths_with(action)
        whole = {bet.name: bets.get(bet.name, 0) for bet in self.main_bets}
        path = self._nearest([each for each in paths if each not in disallowed_paths] or paths, whole)
        is_disallowed = path in disallowed_paths or self._nearest(paths, whole) in disallowed_paths
        for name, units in whole.items():
            due = path.bets(opening).get(name, 0) if path else units
            if (
                is_disallowed
                and opening
                and (units != due or (path in disallowed_paths and name in self.definition.bets_set_by_decisions))
            ):
                yield BrokenRule(name, f"{money(units)} is not allowed with these cards", None if units == due else due)
            elif units != due:
                yield BrokenRule(name, self._why_not_staked(name, units, opening), due)

    def _why_not_staked(self, name: str, units: int, opening: int) -> str:
        money, sizes = self.currency.format, self._multiples(name)
        if opening and units in (times * opening for times in sizes):
            return f"{money(units)} does not go with the hand's other bets and its action"
        size = "the same as" if sizes == [1] else f"{listed(sizes, 'or')} times"
        return f"{money(units)} is not {size} the {self.base_bet.label} of {money(opening)}"

    def stake_in_words(self, bet: Bet) -> str:
        """How much is staked on one of the game's own bets, such as `the Play always equals the Ante`."""
        if self.drawing:
            return f"the {bet.label} follows from the {self.base_bet.label}"
        sizes = self._multiples(bet.name)
        size = "always equals" if sizes == [1] else f"is {listed(sizes, 'or')} times"
        is_withdrawable = any((bet.name, 0) in path.stakes for path in self.definition.paths)
        return f"the {bet.label} {size} the {self.base_bet.label}" + " unless it is withdrawn" * is_withdrawable

    def why_not_placed(self, bet: Bet) -> str:
        """Why a seat's `bets` cannot have a bonus, or one of the game's own bets besides the first."""
        if bet.figured_on:
            return f"the {bet.label} is a prize on the {self.bet(bet.figured_on).label}, not a bet, so remove it"
        return f"{self.stake_in_words(bet)} and is placed by the strategy, so remove it"

    def _multiples(self, name: str) -> list[int]:
        return sorted(
            {times for path in self.definition.paths for each, times in path.stakes if each == name and times}
        )

    def _nearest(self, paths: Sequence[DecisionPath], bets: Stakes) -> DecisionPath | None:
        """The path whose stakes are closest to `bets`. Among equals, a bet that they leave out was not placed."""

        def distance(path: DecisionPath) -> tuple[int, int]:
            stakes = path.bets(bets.get(self.base_bet.name, 0))
            gap = sum(abs(stakes.get(bet.name, 0) - bets[bet.name]) for bet in self.main_bets if bet.name in bets)
            return gap, sum(units for name, units in stakes.items() if name not in bets)

        return min(paths, key=distance, default=None)
