"""Settles a log. Rows with the same bets, result, rules and situation are one case, which is settled once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from housesim.auditing.arrays import Numbers, distinct, exact_sums
from housesim.auditing.logs.docket import Docket
from housesim.auditing.logs.mistakes import Mistake
from housesim.auditing.logs.payments import Amounts, Payment
from housesim.auditing.logs.referee import PackedCards, Referee
from housesim.auditing.logs.versions import Versions
from housesim.banked.rules import Rules
from housesim.banked.settlement import CannotSettleError, Situation
from housesim.banked.wagers import Payout, Spot
from housesim.core.words import Labeled

NO_MISTAKE = Mistake("", "")

_NO_RESULT = (
    "the row does not say what was paid; if a blank means nothing, write 'blank_result: zero' in a --columns file"
)


@dataclass(frozen=True, slots=True)
class Difference:
    wager: Labeled | None
    """The spot or the wager, as far as the log's columns tell."""
    lines: Sequence[Payout]
    paid: int

    @property
    def due(self) -> int:
        return sum(line.paid for line in self.lines)

    @property
    def excess(self) -> int:
        return self.paid - self.due


@dataclass(frozen=True, slots=True)
class Case:
    payment: Payment
    version: int
    situation: Situation
    lines: Sequence[Payout] = ()
    differences: Sequence[Difference] = ()
    obstacle: str | None = None
    """Why it cannot be checked."""

    @property
    def due(self) -> int:
        return sum(line.paid for line in self.lines)

    @property
    def overpaid(self) -> int:
        return sum(max(each.excess, 0) for each in self.differences)

    @property
    def underpaid(self) -> int:
        return sum(max(-each.excess, 0) for each in self.differences)


@dataclass(frozen=True)
class Cases:
    rows: Numbers
    of_row: Numbers
    """For each of `rows`, its place in `each`."""
    each: Sequence[Case]

    def values(self, trait: Callable[[Case], object], dtype: type = np.bool_) -> Numbers:
        return np.array([trait(case) for case in self.each], dtype)[self.of_row]

    def counts(self) -> list[int]:
        return list(np.bincount(self.of_row, minlength=len(self.each)).tolist())

    def sums(self, groups: Numbers, size: int, amount: Callable[[Case], int]) -> list[int]:
        return exact_sums(groups, size, [amount(case) for case in self.each], self.of_row)

    def only(self, chosen: Numbers) -> "Cases":
        return Cases(self.rows[chosen], self.of_row[chosen], self.each)


def settle_rows(docket: Docket, versions: Versions, rows: Numbers, mistake: Mistake = NO_MISTAKE) -> Cases:
    """Under `mistake`, what is due is what a table that makes it would pay."""
    referees = [Referee(mistake.changed(referee.rules)) for referee in versions.referees]
    columns, version_of_row = docket.rows, versions.of_row[rows]
    situations, by_version = situations_under(referees, version_of_row, docket.cards_at(rows))
    shape = (len(docket.payments), len(referees), max(map(len, by_version)), len(docket.contexts))
    keys = columns.terms[rows].astype(np.int64)
    for size, values in zip(shape[1:3], (version_of_row, situations), strict=True):
        keys *= size
        keys += values
    if docket.context_of_row is not None:
        keys *= shape[3]
        keys += docket.context_of_row[rows]
    met, of_row = distinct(keys)

    @cache
    def due(version: int, situation: int, bets: Amounts, decision: str, around: int) -> Sequence[Payout]:
        return mistake.repaid(
            referees[version].settle(by_version[version][situation], dict(bets), decision, docket.contexts[around])
        )

    def case(code: int, version: int, number: int, around: int) -> Case:
        payment, rules, situation = docket.payments[code], referees[version].rules, by_version[version][number]
        try:
            lines = (
                _stakes_back(payment, referees[version].spots)
                if payment.is_void
                else due(version, number, payment.bets, payment.decision, around)
            )
        except CannotSettleError as error:
            return Case(payment, version, situation, obstacle=str(error))
        if payment.total is None:
            return Case(payment, version, situation, lines, obstacle=_NO_RESULT)
        return Case(payment, version, situation, lines, differences(payment, lines, rules))

    places = (
        (each.tolist() for each in np.unravel_index(met.astype(np.int64), shape)) if len(met) else ((),) * len(shape)
    )
    return Cases(rows, of_row, list(map(case, *places)))


def situations_under(
    referees: Sequence[Referee], version_of_row: Numbers, cards: PackedCards
) -> tuple[Numbers, list[list[Situation]]]:
    """Each row's place among the situations of its version of the rules, and those lists."""
    if len(referees) == 1:
        places, situations = referees[0].situations(cards)
        return places, [situations]
    places, by_version = np.zeros(len(version_of_row), np.uint32), []
    for version, referee in enumerate(referees):
        under = version_of_row == version
        places[under], situations = referee.situations({group: each[under] for group, each in cards.items()})
        by_version.append(situations)
    return places, by_version


def differences(payment: Payment, lines: Sequence[Payout], rules: Rules) -> list[Difference]:
    if not payment.by_spot and payment.total is not None:
        is_right = payment.total == sum(line.paid for line in lines)
        return [] if is_right else [Difference(_name_of(set(rules.spots), lines, rules), lines, payment.total)]
    found = (
        Difference(_name_of(spots, lines, rules), [line for line in lines if line.spot in spots], paid)
        for spots, paid in _paid_by_group(payment, lines, rules)
    )
    return [difference for difference in found if difference.excess]


def _stakes_back(payment: Payment, spots: Sequence[Spot]) -> list[Payout]:
    bets = dict(payment.bets)
    return [Payout(spot, "returned: the hand is void", bet, bet) for spot in spots if (bet := bets.get(spot.name))]


def _paid_by_group(payment: Payment, lines: Sequence[Payout], rules: Rules) -> Iterator[tuple[set[Spot], int]]:
    """Each spot that has a column, and then all the others with what is left of the total."""
    assert payment.total is not None
    by_spot = dict(payment.by_spot)
    others = {spot for spot in rules.spots if spot.name not in by_spot}
    for wager in rules.wagers:
        # A prize with no column of its own may have been written under any spot of its wager.
        if any(line.spot in others and not line.spot.takes_stake for line in wager.own_payouts(lines)):
            others.update(wager.spots)
    own = [(spot, by_spot[spot.name]) for spot in rules.spots if spot not in others]
    yield from (({spot}, paid) for spot, paid in own)
    yield others, payment.total - sum(paid for _, paid in own)


def _name_of(spots: set[Spot], lines: Sequence[Payout], rules: Rules) -> Labeled | None:
    if len(spots) == 1:
        return next(iter(spots))
    in_play = spots & {line.spot for line in lines}
    return next((wager for wager in rules.wagers if in_play and in_play <= set(wager.spots)), None)
