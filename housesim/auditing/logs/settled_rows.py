"""Settles a log. Rows with the same bets, result, rules and situation are one case, which is settled once.

Cases that differ only in their amounts are settled together, as `auditing.batches` explains.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import prod
from typing import TypeVar

import numpy as np

from housesim.auditing.arrays import Numbers, at_rows, counts_of, distinct, exact_sums, rows_by_key
from housesim.auditing.batches import as_amount, in_batches, values_of
from housesim.auditing.logs.mistakes import Mistake
from housesim.auditing.logs.payments import Payment
from housesim.auditing.logs.settler import PackedCards, RowSettler, pair_codes
from housesim.auditing.logs.shoe_settler import settler_for
from housesim.auditing.logs.state import LogAuditState
from housesim.auditing.logs.versions import RuleVersions
from housesim.banked.cap import apportion, winnings_under_cap
from housesim.banked.rules import Rules
from housesim.banked.settlement import CannotSettleError, Situation
from housesim.banked.wagers import Payout, Spot
from housesim.core.words import Labeled, listed
from housesim.records.sheets.coded import take
from housesim.records.table_logs.layout import PAID

NO_MISTAKE = Mistake("", "")

T = TypeVar("T")

_NO_RESULT = (
    "the row does not say what was paid; if a blank means nothing, write 'blank_result: zero' in a --columns file"
)


@dataclass(frozen=True, slots=True)
class WagerPayment:
    """What a row paid on one wager, or on several taken together, beside the payouts (`lines`) that were due."""

    wager: Labeled | None
    """The spot or the wager, as far as the log's columns tell."""
    lines: Sequence[Payout]
    paid: int

    @property
    def due(self) -> int:
        """The amount that should have been handed back, stakes included."""
        return sum(line.paid for line in self.lines)

    @property
    def excess(self) -> int:
        """The amount overpaid, which is negative for an underpayment."""
        return self.paid - self.due


@dataclass(frozen=True, slots=True)
class SettlementCase:
    """The settlement shared by all the rows with the same payment, rule version, card situation and context.

    `lines` are the payouts that were due, and `differences` the wagers that were paid wrongly.
    """

    payment: Payment
    version: int
    situation: Situation
    lines: Sequence[Payout] = ()
    differences: Sequence[WagerPayment] = ()
    unchecked: str | None = None
    """Why it cannot be checked."""

    @property
    def due(self) -> int:
        """The total that should have been handed back to one such row, stakes included."""
        return sum(line.paid for line in self.lines)

    @property
    def overpaid(self) -> int:
        """The sum of one such row's overpayments, not netted against its underpayments."""
        return sum(max(each.excess, 0) for each in self.differences)

    @property
    def underpaid(self) -> int:
        """The sum of one such row's underpayments, as a positive amount."""
        return sum(max(-each.excess, 0) for each in self.differences)


class Cases:
    """The different cases among some rows, by their codes. `of_row` has each row's.

    Given a `mistake`, what is due is what a table that makes that mistake would pay.
    """

    def __init__(self, state: LogAuditState, versions: RuleVersions, rows: Numbers, mistake: Mistake) -> None:
        self._payments, self._contexts, self._mistake = state.payments, state.contexts, mistake
        self._settlers = [settler_for(mistake.changed(settler.rules)) for settler in versions.settlers]
        self._uncapped = [settler_for(settler.rules.without_cap) for settler in self._settlers]
        version_of_row = at_rows(versions.of_row, rows)
        situations, self._situations = situations_under(self._settlers, version_of_row, state.cards_at(rows))
        shape = (len(state.payments), len(self._settlers), max(map(len, self._situations)), len(state.contexts))
        keys: Numbers = at_rows(state.rows.row_amounts, rows).astype(np.uint32 if prod(shape) < 1 << 32 else np.int64)
        for size, values in zip(shape[1:3], (version_of_row, situations), strict=True):
            keys *= size
            np.add(keys, values, out=keys, casting="unsafe")
        if state.context_of_row is not None:
            keys *= shape[3]
            keys += state.context_of_row[rows]
        met, self.of_row = distinct(keys)
        self._payment, self._version, self._situation, self._context = (
            np.unravel_index(met.astype(np.int64), shape) if len(met) else np.zeros((len(shape), 0), np.intp)
        )
        self._alone: dict[int, SettlementCase] = {}

    def __len__(self) -> int:
        return len(self._payment)

    def __getitem__(self, code: int) -> SettlementCase:
        return self.settled(np.array([code]))

    @cached_property
    def batches(self) -> list[tuple[Numbers, SettlementCase]]:
        """The codes of the cases that are settled alike, each with one case whose amounts stand for them all."""
        surroundings: dict[object, int] = {}
        but_for_cap = [surroundings.setdefault((each.meter, each.envied), len(surroundings)) for each in self._contexts]
        alike = self._payments.form[self._payment]
        for codes in (self._version, self._situation, np.array(but_for_cap)[self._context]):
            alike = pair_codes(alike, codes)
        return [batch for _, codes in rows_by_key(alike) for batch in in_batches(codes, self.settled)]

    def settled(self, codes: Numbers) -> SettlementCase:
        """One case, or as one some cases of the same batch."""
        if len(codes) > 1:
            return self._settle(codes)
        if (code := int(codes[0])) not in self._alone:
            self._alone[code] = self._settle(codes)
        return self._alone[code]

    def _settle(self, codes: Numbers) -> SettlementCase:
        payment, version = self._payments.at(self._payment[codes]), int(self._version[codes[0]])
        settler, situation = self._settlers[version], self._situations[version][self._situation[codes[0]]]
        try:
            lines = _stakes_back(payment, settler.spots) if payment.is_void else self._due(codes, payment, situation)
        except CannotSettleError as error:
            return SettlementCase(payment, version, situation, unchecked=str(error))
        if payment.total is None:
            return SettlementCase(payment, version, situation, lines, unchecked=_why_no_result(payment))
        return SettlementCase(payment, version, situation, lines, differences(payment, lines, settler.rules))

    def _due(self, codes: Numbers, payment: Payment, situation: Situation) -> Sequence[Payout]:
        version, context = self._version[codes[0]], self._contexts[self._context[codes[0]]]
        cap = self._settlers[version].rules.payout_cap
        # The cap's reason names an amount, which a batch cannot. So a batch is cut here, with no reason given.
        settler = (self._settlers if len(codes) == 1 else self._uncapped)[version]
        lines = settler.settle(situation, dict(payment.bets), payment.decision, context)
        if cap is not None and len(codes) > 1:
            shares = self._cap_shares[self._context[codes]]
            lines = _cut(lines, np.where(shares < 0, cap, shares))
        return self._mistake.repaid(lines)

    @cached_property
    def _cap_shares(self) -> Numbers:
        return np.array([-1 if each.cap_share is None else each.cap_share for each in self._contexts], np.int64)


def _cut(lines: Sequence[Payout], allowances: Numbers) -> Sequence[Payout]:
    """A batch's payouts, with no more in winnings than each hand's allowance."""
    if winnings_under_cap(lines) <= as_amount(allowances):
        return lines
    claims = [np.broadcast_to(values_of(winnings_under_cap([line])), len(allowances)) for line in lines]
    shares = apportion(np.column_stack(claims), allowances).T
    return [
        replace(line, winnings=as_amount(share)) if line.spot.is_capped else line
        for line, share in zip(lines, shares, strict=True)
    ]


@dataclass(frozen=True)
class SettledRows:
    """Some rows of a log, by index, and their settlements. Rows that settle alike share one case in `each`.

    The functions that its methods take are given a batch of cases at a time, as one case.
    """

    rows: Numbers
    of_row: Numbers
    """For each of `rows`, the code of its case in `each`."""
    each: Cases

    @cached_property
    def counts(self) -> Numbers:
        """How many rows each case has."""
        return counts_of(self.of_row, len(self.each))

    @cached_property
    def _batches(self) -> list[tuple[Numbers, SettlementCase]]:
        """Those of `each`, without the cases that none of these rows has."""
        batches: list[tuple[Numbers, SettlementCase]] = []
        for codes, case in self.each.batches:
            met = codes[self.counts[codes] > 0]
            batches += [(codes, case)] if len(met) == len(codes) else in_batches(met, self.each.settled)
        return batches

    def results(self, work: Callable[[SettlementCase], T]) -> Iterator[tuple[Numbers, T]]:
        """The codes of these rows' cases, some at a time, each with what `work` gives for them."""
        for codes, case in self._batches:
            if len(codes) == 1:
                yield codes, work(case)
            else:
                yield from in_batches(codes, partial(self._apply, work, codes, case))

    def _apply(self, work: Callable[[SettlementCase], T], codes: Numbers, case: SettlementCase, part: Numbers) -> T:
        return work(case if part is codes else self.each.settled(part))

    def values(self, trait: Callable[[SettlementCase], object], dtype: type = np.bool_) -> Numbers:
        """An array with `trait` of each row's case."""
        return take(self.by_case(trait, dtype), self.of_row)

    def by_case(self, trait: Callable[[SettlementCase], object], dtype: type) -> Numbers:
        """An array with `trait` of each case, by its code. It is zero for a case that none of these rows has."""
        values: Numbers = np.zeros(len(self.each), dtype)
        for codes, value in self.results(trait):
            values[codes] = values_of(value)
        return values

    def sums(self, groups: Numbers, size: int, amount: Callable[[SettlementCase], int]) -> list[int]:
        """The sum of `amount` over the rows of each of `size` groups. `groups` has each row's group number."""
        return exact_sums(groups, size, self.by_case(amount, object), self.of_row)

    def only(self, chosen: Numbers) -> "SettledRows":
        """The rows that a mask or an array of positions selects, with the same cases."""
        return SettledRows(self.rows[chosen], self.of_row[chosen], self.each)


def settle_rows(
    state: LogAuditState, versions: RuleVersions, rows: Numbers, mistake: Mistake = NO_MISTAKE
) -> SettledRows:
    """Work out what some rows were due, or under a `mistake` would be, and compare that with what they were paid."""
    cases = Cases(state, versions, rows, mistake)
    return SettledRows(rows, cases.of_row, cases)


def _why_no_result(payment: Payment) -> str:
    lacking = [name + PAID for name, units in payment.bets if units and name not in dict(payment.by_spot)]
    if payment.by_spot and lacking:
        return f"the log does not say what was paid on every bet; it needs {listed(lacking)}, or a total under paid"
    return _NO_RESULT


def situations_under(
    settlers: Sequence[RowSettler], version_of_row: Numbers, cards: PackedCards
) -> tuple[Numbers, list[list[Situation]]]:
    """Each row's index into the card situations of its rule version, and each version's list of situations."""
    if len(settlers) == 1:
        places, situations = settlers[0].situations(cards)
        return places, [situations]
    places, by_version = np.zeros(len(version_of_row), np.uint32), []
    for version, settler in enumerate(settlers):
        under = version_of_row == version
        places[under], situations = settler.situations({group: each[under] for group, each in cards.items()})
        by_version.append(situations)
    return places, by_version


def differences(payment: Payment, lines: Sequence[Payout], rules: Rules) -> list[WagerPayment]:
    """The wagers on which a row's payment differs from the payouts due, in as much detail as its columns give."""
    if not payment.by_spot and payment.total is not None:
        is_right = payment.total == sum(line.paid for line in lines)
        return [] if is_right else [WagerPayment(_name_of(set(rules.spots), lines, rules), lines, payment.total)]
    found = (
        WagerPayment(_name_of(spots, lines, rules), [line for line in lines if line.spot in spots], paid)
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
