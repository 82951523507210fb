"""Adds the stakes to a log that records only winnings, so that the rest of the audit sees all that was handed back."""

from dataclasses import replace

import numpy as np

from housesim.auditing.logs.deals import Correction
from housesim.auditing.logs.payments import Payment
from housesim.auditing.logs.settled_rows import SettlementCase, settle_rows
from housesim.auditing.logs.state import LogAuditState
from housesim.auditing.logs.versions import RuleVersions


def add_stakes(state: LogAuditState, versions: RuleVersions, corrections: list[Correction]) -> None:
    """Add to each row's winnings the stakes that the rules hand back, also in `corrections`.

    What a row that cannot be settled was paid becomes unknown.
    """
    # Wide enough for the codes of the payments that are added here.
    codes = state.rows.row_amounts = state.rows.row_amounts.astype(np.uint32)
    is_pending = state.is_pending
    others = np.flatnonzero(~is_pending & ~state.flags(lambda payment: payment.is_correction))
    cases = settle_rows(state, versions, np.flatnonzero(is_pending))
    of_case = np.zeros(len(cases.each), np.uint32)
    for alike, payment in list(cases.results(lambda case: _with_stakes(case.payment, case))):
        of_case[alike] = state.payments.add(payment, len(alike)) + np.arange(len(alike))
    unsettled, of_row = np.unique(codes[others], return_inverse=True)
    unknown = [state.payments.add(replace(state.payments[code], total=None, by_spot=())) for code in unsettled]
    for place, each in enumerate(corrections):
        if is_pending[each.target]:
            case = cases.each[cases.of_row[np.searchsorted(cases.rows, each.target)]]
            corrections[place] = replace(
                each, before=_with_stakes(each.before, case), after=_with_stakes(each.after, case)
            )
    codes[cases.rows], codes[others] = of_case[cases.of_row], np.array(unknown, np.uint32)[of_row]
    state.notes.append(
        "The log gives winnings alone, so the stakes that were due back are taken to have been returned."
    )


def _with_stakes(payment: Payment, case: SettlementCase) -> Payment:
    if payment.total is None:
        return payment
    if case.unchecked:
        return replace(payment, total=None, by_spot=())
    returned = {line.spot.name: line.stake_returned for line in case.lines}
    by_spot = tuple((spot, units + returned.get(spot, 0)) for spot, units in payment.by_spot)
    return replace(payment, total=payment.total + sum(line.stake_returned for line in case.lines), by_spot=by_spot)
