"""What the other seats of a deal mean for each row's payout: its share of the cap, its envy prizes and the meter."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from housesim.auditing.arrays import Flags, Numbers, changes, run_numbers
from housesim.auditing.batches import values_of
from housesim.auditing.logs.settled_rows import SettledRows, SettlementCase, settle_rows
from housesim.auditing.logs.settler import SharedClaim
from housesim.auditing.logs.state import LogAuditState, RowStatus
from housesim.auditing.logs.versions import RuleVersions
from housesim.banked.cap import apportion
from housesim.banked.settlement import SINGLE_SEAT, SettlementContext

_DOUBT = "turns on every seat of the hand, and the log does not tell them all: an id, a row or some cards are lacking"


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

    def claim(case: SettlementCase) -> SharedClaim:
        return versions.settlers[case.version].claim(case.situation, dict(case.payment.bets), case.payment.decision)

    claims: list[SharedClaim] = []
    claim_of, winnings = np.zeros(len(cases.each), np.uint32), np.zeros(len(cases.each), np.int64)
    for part, each in cases.results(claim):
        claim_of[part], winnings[part] = len(claims), -1 if each.winnings is None else values_of(each.winnings)
        claims.append(each)
    claim_of = claim_of[cases.of_row]
    is_partial = _partial_deals(state)
    shares = dict(_cap_shares(state, versions, cases, winnings[cases.of_row], is_partial))
    envied, meters = dict(_envy(state, rows, claims, claim_of, is_partial)), {}
    for row in rows[np.array([each.wins_meter for each in claims])[claim_of]].tolist():
        # An export may give the meter on only one row of the deal. Where there are several, that may be another's.
        rules = versions.settlers[versions.of_row[row]].rules.meter
        has_one = rules is not None and len(rules.meters) == 1
        meter = state.rows.meter[row] or state.rows.meter[_rows_of_deal(state, row)].max() * has_one
        meters[row] = int(meter) or None
    found = {
        row: SettlementContext(shares.get(row), meters.get(row), envied.get(row, ()))
        for row in (*shares, *envied, *meters)
    }
    codes = {SINGLE_SEAT: 0}
    state.context_of_row = np.zeros(len(state.rows), np.uint32)
    state.context_of_row[list(found)] = [codes.setdefault(each, len(codes)) for each in found.values()]
    state.contexts = list(codes)


def _partial_deals(state: LogAuditState) -> Flags:
    """For each deal, whether it may have a seat that is not among the pending rows."""
    rejected = state.log.rejected["number"].drop_nulls().to_numpy()
    is_lost = (state.status == RowStatus.UNCHECKED) & ~state.flags(lambda payment: payment.is_correction)
    is_lost |= ~state.has_id | np.isin(state.rows.number, rejected)
    return np.bincount(state.deal, is_lost) > 0


def _in_incomplete_deal(state: LogAuditState, rows: Numbers, is_unknown: Flags, is_partial: Flags) -> Flags:
    doubtful = is_partial.copy()
    doubtful[state.deal[rows[is_unknown]]] = True
    return np.asarray(doubtful[state.deal[rows]])


def _cap_shares(
    state: LogAuditState, versions: RuleVersions, cases: SettledRows, winnings: Numbers, is_partial: Flags
) -> Iterator[tuple[int, int]]:
    """The share of each winner in a deal that is over its cap. A row's `winnings` are -1 if they are not known."""
    caps = np.array([settler.rules.payout_cap or 0 for settler in versions.settlers])[versions.of_row[cases.rows]]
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
    state: LogAuditState, rows: Numbers, claims: list[SharedClaim], claim_of: Numbers, is_partial: Flags
) -> Iterator[tuple[int, tuple[str, ...]]]:
    is_unknown, is_envied, can_envy = np.array(
        [(each.envied is None, bool(each.envied), each.can_envy) for each in claims]
    )[claim_of].T
    state.mark_unchecked(rows[can_envy & _in_incomplete_deal(state, rows, is_unknown, is_partial)], f"envy {_DOUBT}")
    hands: defaultdict[int, list[str]] = defaultdict(list)
    for row, claim in zip(rows[is_envied].tolist(), claim_of[is_envied].tolist(), strict=True):
        for other in _rows_of_deal(state, row):
            if other != row:
                hands[other].append(claims[claim].envied or "")
    return ((row, tuple(sorted(envied))) for row, envied in hands.items())


def _rows_of_deal(state: LogAuditState, row: int) -> range:
    deal = state.deal[row]
    return range(state.deal.searchsorted(deal), state.deal.searchsorted(deal, "right"))
