"""Settles a log. Rows with the same bets, result, rules and situation are one case, which is settled once."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from housesim.auditing.arrays import Flags, Numbers, changes, distinct, exact_sums, run_numbers
from housesim.auditing.logs.mistakes import Mistake
from housesim.auditing.logs.settler import PackedCards, RowSettler, SharedClaim
from housesim.auditing.logs.shoe_settler import settler_for
from housesim.auditing.logs.state import Amounts, LogAuditState, Payment, RowStatus
from housesim.auditing.logs.versions import RuleVersions
from housesim.banked.cap import apportion
from housesim.banked.rules import Rules
from housesim.banked.settlement import SINGLE_SEAT, CannotSettleError, SettlementContext, Situation
from housesim.banked.wagers import Payout, Spot
from housesim.core.words import Labeled, listed
from housesim.records.table_logs.layout import PAID

NO_MISTAKE = Mistake("", "")

_NO_RESULT = (
    "the row does not say what was paid; if a blank means nothing, write 'blank_result: zero' in a --columns file"
)
_DOUBT = "turns on every seat of the hand, and the log does not tell them all: an id, a row or some cards are lacking"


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


@dataclass(frozen=True)
class SettledRows:
    """Some rows of a log, by index, and their settlements. Rows that settle alike share one case in `each`."""

    rows: Numbers
    of_row: Numbers
    """For each of `rows`, the index of its case in `each`."""
    each: Sequence[SettlementCase]

    def values(self, trait: Callable[[SettlementCase], object], dtype: type = np.bool_) -> Numbers:
        """An array with `trait` of each row's case."""
        return np.array([trait(case) for case in self.each], dtype)[self.of_row]

    def counts(self) -> list[int]:
        """How many rows each case has."""
        return list(np.bincount(self.of_row, minlength=len(self.each)).tolist())

    def sums(self, groups: Numbers, size: int, amount: Callable[[SettlementCase], int]) -> list[int]:
        """The sum of `amount` over the rows of each of `size` groups. `groups` has each row's group number."""
        return exact_sums(groups, size, [amount(case) for case in self.each], self.of_row)

    def only(self, chosen: Numbers) -> "SettledRows":
        """The rows that a mask or an array of positions selects, with the same list of cases."""
        return SettledRows(self.rows[chosen], self.of_row[chosen], self.each)


def settle_rows(
    state: LogAuditState, versions: RuleVersions, rows: Numbers, mistake: Mistake = NO_MISTAKE
) -> SettledRows:
    """Work out what some rows were due, and compare that with what they were paid.

    Given a `mistake`, what is due is what a table that makes that mistake would pay.
    """
    settlers = [settler_for(mistake.changed(settler.rules)) for settler in versions.settlers]
    columns, version_of_row = state.rows, versions.of_row[rows]
    situations, by_version = situations_under(settlers, version_of_row, state.cards_at(rows))
    shape = (len(state.payments), len(settlers), max(map(len, by_version)), len(state.contexts))
    keys = columns.row_amounts[rows].astype(np.int64)
    for size, values in zip(shape[1:3], (version_of_row, situations), strict=True):
        keys *= size
        keys += values
    if state.context_of_row is not None:
        keys *= shape[3]
        keys += state.context_of_row[rows]
    met, of_row = distinct(keys)

    @cache
    def due(version: int, situation: int, bets: Amounts, decision: str, around: int) -> Sequence[Payout]:
        return mistake.repaid(
            settlers[version].settle(by_version[version][situation], dict(bets), decision, state.contexts[around])
        )

    def case(code: int, version: int, number: int, around: int) -> SettlementCase:
        payment, rules, situation = state.payments[code], settlers[version].rules, by_version[version][number]
        try:
            lines = (
                _stakes_back(payment, settlers[version].spots)
                if payment.is_void
                else due(version, number, payment.bets, payment.decision, around)
            )
        except CannotSettleError as error:
            return SettlementCase(payment, version, situation, unchecked=str(error))
        if payment.total is None:
            return SettlementCase(payment, version, situation, lines, unchecked=_why_no_result(payment))
        return SettlementCase(payment, version, situation, lines, differences(payment, lines, rules))

    places = (
        (each.tolist() for each in np.unravel_index(met.astype(np.int64), shape)) if len(met) else ((),) * len(shape)
    )
    return SettledRows(rows, of_row, list(map(case, *places)))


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


def find_contexts(state: LogAuditState, versions: RuleVersions) -> None:
    """Store each row's share of the payout cap, envy prizes and meter reading in `state`, if the rules have any.

    A row whose payout depends on a seat that the log lacks is marked unchecked.
    """
    if not any(settler.depends_on_other_seats for settler in versions.settlers):
        return
    rows = np.flatnonzero(state.is_pending & ~state.flags(lambda payment: payment.is_void))
    if not len(rows):
        return
    cases = settle_rows(state, versions, rows)

    @cache
    def claim(version: int, situation: Situation, bets: Amounts, decision: str) -> SharedClaim:
        return versions.settlers[version].claim(situation, dict(bets), decision)

    claims = [claim(case.version, case.situation, case.payment.bets, case.payment.decision) for case in cases.each]
    is_partial = _partial_deals(state)
    found: defaultdict[int, SettlementContext] = defaultdict(SettlementContext)
    for row, cap_share in _cap_shares(state, versions, cases, claims, is_partial):
        found[row] = replace(found[row], cap_share=cap_share)
    for row, envied in _envy(state, cases, claims, is_partial):
        found[row] = replace(found[row], envied=envied)
    for row in rows[np.array([each.wins_meter for each in claims])[cases.of_row]].tolist():
        # An export may give the meter on only one row of the deal. Where there are several, that may be another's.
        rules = versions.settlers[versions.of_row[row]].rules.meter
        has_one = rules is not None and len(rules.meters) == 1
        meter = state.rows.meter[row] or state.rows.meter[_rows_of_deal(state, row)].max() * has_one
        found[row] = replace(found[row], meter=int(meter) or None)
    codes = {SINGLE_SEAT: 0}
    state.context_of_row = np.zeros(len(state.rows), np.uint32)
    state.context_of_row[list(found)] = [codes.setdefault(each, len(codes)) for each in found.values()]
    state.contexts = list(codes)


def _partial_deals(state: LogAuditState) -> Flags:
    """For each deal, whether it may have a seat that is not among the pending rows."""
    rejected = [sheet.rejected["number"].drop_nulls().to_numpy() for sheet in state.log.sheets]
    is_lost = (state.status == RowStatus.UNCHECKED) & ~state.flags(lambda payment: payment.is_correction)
    is_lost |= ~state.has_id | np.isin(state.rows.number, np.concatenate(rejected))
    return np.bincount(state.deal, is_lost) > 0


def _in_incomplete_deal(state: LogAuditState, rows: Numbers, is_unknown: Flags, is_partial: Flags) -> Flags:
    doubtful = is_partial.copy()
    doubtful[state.deal[rows[is_unknown]]] = True
    return np.asarray(doubtful[state.deal[rows]])


def _cap_shares(
    state: LogAuditState, versions: RuleVersions, cases: SettledRows, claims: list[SharedClaim], is_partial: Flags
) -> Iterator[tuple[int, int]]:
    """The share of each winner in a deal that is over its cap."""
    caps = np.array([settler.rules.payout_cap or 0 for settler in versions.settlers])[versions.of_row[cases.rows]]
    winnings = np.array([-1 if each.winnings is None else each.winnings for each in claims])[cases.of_row]
    is_doubtful = _in_incomplete_deal(state, cases.rows, winnings < 0, is_partial)
    state.mark_unchecked(cases.rows[is_doubtful & (winnings != 0) & (caps > 0)], f"the payout cap {_DOUBT}")
    winners = np.flatnonzero(~is_doubtful & (winnings > 0) & (caps > 0))
    totals = np.zeros(len(is_partial), np.int64)
    np.add.at(totals, state.deal[cases.rows[winners]], winnings[winners])
    winners = winners[totals[state.deal[cases.rows[winners]]] > caps[winners]]
    if len(winners):
        winners = winners[np.lexsort([state.rows.seat[cases.rows[winners]], state.deal[cases.rows[winners]]])]
        is_first = changes(state.deal[cases.rows[winners]])
        deal = run_numbers(is_first)
        place = np.arange(len(winners)) - np.flatnonzero(is_first)[deal]
        by_deal = np.zeros((deal[-1] + 1, place.max() + 1), np.int64)
        by_deal[deal, place] = winnings[winners]
        shares = apportion(by_deal, caps[winners[is_first]])[deal, place]
        yield from zip(cases.rows[winners].tolist(), shares.tolist(), strict=True)


def _envy(
    state: LogAuditState, cases: SettledRows, claims: list[SharedClaim], is_partial: Flags
) -> Iterator[tuple[int, tuple[str, ...]]]:
    is_unknown, is_envied, can_envy = np.array(
        [(each.envied is None, bool(each.envied), each.can_envy) for each in claims]
    )[cases.of_row].T
    state.mark_unchecked(
        cases.rows[can_envy & _in_incomplete_deal(state, cases.rows, is_unknown, is_partial)], f"envy {_DOUBT}"
    )
    hands: defaultdict[int, list[str]] = defaultdict(list)
    for row, case in zip(cases.rows[is_envied].tolist(), cases.of_row[is_envied].tolist(), strict=True):
        for other in _rows_of_deal(state, row):
            if other != row:
                hands[other].append(claims[case].envied or "")
    return ((row, tuple(sorted(envied))) for row, envied in hands.items())


def _rows_of_deal(state: LogAuditState, row: int) -> range:
    deal = state.deal[row]
    return range(state.deal.searchsorted(deal), state.deal.searchsorted(deal, "right"))
