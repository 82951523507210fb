"""What a row is due beyond its own cards: its share of a cap, envy of other seats' hands, and the meter."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from housesim.auditing.arrays import Flags, Numbers, changes, run_numbers
from housesim.auditing.logs.cases import Cases, settle_rows
from housesim.auditing.logs.docket import Docket, State
from housesim.auditing.logs.payments import Amounts
from housesim.auditing.logs.referee import SharedClaim
from housesim.auditing.logs.versions import Versions
from housesim.banked.cap import apportion
from housesim.banked.settlement import ALONE, SettlementContext, Situation

_DOUBT = "turns on every seat of the hand, and the log does not tell them all: an id, a row or some cards are lacking"


def find_contexts(docket: Docket, versions: Versions) -> None:
    """Sets aside the rows whose due turns on a seat that the log does not tell."""
    if not any(referee.joins_seats for referee in versions.referees):
        return
    rows = np.flatnonzero(docket.is_open & ~docket.flags(lambda payment: payment.is_void))
    if not len(rows):
        return
    cases = settle_rows(docket, versions, rows)

    @cache
    def claim(version: int, situation: Situation, bets: Amounts, decision: str) -> SharedClaim:
        return versions.referees[version].claim(situation, dict(bets), decision)

    claims = [claim(case.version, case.situation, case.payment.bets, case.payment.decision) for case in cases.each]
    is_partial = _partial_deals(docket)
    found: defaultdict[int, SettlementContext] = defaultdict(SettlementContext)
    for row, allowance in _allowances(docket, versions, cases, claims, is_partial):
        found[row] = replace(found[row], cap_share=allowance)
    for row, envied in _envy(docket, cases, claims, is_partial):
        found[row] = replace(found[row], envied=envied)
    for row in rows[np.array([each.wins_meter for each in claims])[cases.of_row]].tolist():
        # An export may give the meter on only one row of the deal.
        meter = docket.rows.meter[row] or docket.rows.meter[_rows_of_deal(docket, row)].max()
        found[row] = replace(found[row], meter=int(meter) or None)
    codes = {ALONE: 0}
    docket.context_of_row = np.zeros(len(docket.rows), np.uint32)
    docket.context_of_row[list(found)] = [codes.setdefault(each, len(codes)) for each in found.values()]
    docket.contexts = list(codes)


def _partial_deals(docket: Docket) -> Flags:
    """By deal: whether it may have a seat that is not among the rows still open."""
    rejected = [sheet.rejected["number"].drop_nulls().to_numpy() for sheet in docket.log.sheets]
    is_lost = (docket.state == State.UNCHECKED) & ~docket.flags(lambda payment: payment.is_correction)
    is_lost |= ~docket.has_id | np.isin(docket.rows.number, np.concatenate(rejected))
    return np.bincount(docket.deal, is_lost) > 0


def _in_doubt(docket: Docket, rows: Numbers, is_unknown: Flags, is_partial: Flags) -> Flags:
    doubtful = is_partial.copy()
    doubtful[docket.deal[rows[is_unknown]]] = True
    return np.asarray(doubtful[docket.deal[rows]])


def _allowances(
    docket: Docket, versions: Versions, cases: Cases, claims: list[SharedClaim], is_partial: Flags
) -> Iterator[tuple[int, int]]:
    """The share of each winner in a deal that is over its cap."""
    caps = np.array([referee.rules.payout_cap or 0 for referee in versions.referees])[versions.of_row[cases.rows]]
    winnings = np.array([-1 if each.winnings is None else each.winnings for each in claims])[cases.of_row]
    is_doubtful = _in_doubt(docket, cases.rows, winnings < 0, is_partial)
    docket.set_aside(cases.rows[is_doubtful & (winnings != 0) & (caps > 0)], f"the payout cap {_DOUBT}")
    winners = np.flatnonzero(~is_doubtful & (winnings > 0) & (caps > 0))
    totals = np.zeros(len(is_partial), np.int64)
    np.add.at(totals, docket.deal[cases.rows[winners]], winnings[winners])
    winners = winners[totals[docket.deal[cases.rows[winners]]] > caps[winners]]
    if len(winners):
        winners = winners[np.lexsort([docket.rows.seat[cases.rows[winners]], docket.deal[cases.rows[winners]]])]
        is_first = changes(docket.deal[cases.rows[winners]])
        deal = run_numbers(is_first)
        place = np.arange(len(winners)) - np.flatnonzero(is_first)[deal]
        by_deal = np.zeros((deal[-1] + 1, place.max() + 1), np.int64)
        by_deal[deal, place] = winnings[winners]
        shares = apportion(by_deal, caps[winners[is_first]])[deal, place]
        yield from zip(cases.rows[winners].tolist(), shares.tolist(), strict=True)


def _envy(
    docket: Docket, cases: Cases, claims: list[SharedClaim], is_partial: Flags
) -> Iterator[tuple[int, tuple[str, ...]]]:
    is_unknown, is_envied, can_envy = np.array(
        [(each.envied is None, bool(each.envied), each.can_envy) for each in claims]
    )[cases.of_row].T
    docket.set_aside(cases.rows[can_envy & _in_doubt(docket, cases.rows, is_unknown, is_partial)], f"envy {_DOUBT}")
    hands: defaultdict[int, list[str]] = defaultdict(list)
    for row, case in zip(cases.rows[is_envied].tolist(), cases.of_row[is_envied].tolist(), strict=True):
        for other in _rows_of_deal(docket, row):
            if other != row:
                hands[other].append(claims[case].envied or "")
    return ((row, tuple(sorted(envied))) for row, envied in hands.items())


def _rows_of_deal(docket: Docket, row: int) -> range:
    deal = docket.deal[row]
    return range(docket.deal.searchsorted(deal), docket.deal.searchsorted(deal, "right"))
