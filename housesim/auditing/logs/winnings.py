"""Adds the stakes to a log that records only winnings, so that the rest of the audit sees all that was handed back."""

from dataclasses import replace

import numpy as np

from housesim.auditing.logs.deals import Correction
from housesim.auditing.logs.settled_rows import SettlementCase, settle_rows
from housesim.auditing.logs.state import LogAuditState, Payment
from housesim.auditing.logs.versions import RuleVersions


def add_stakes(state: LogAuditState, versions: RuleVersions, corrections: list[Correction]) -> None:
    """Add to each row's winnings the stakes that the rules hand back, also in `corrections`.

    What a row that cannot be settled was paid becomes unknown.
    """
    is_pending, codes = state.is_pending, state.rows.row_amounts
    others = np.flatnonzero(~is_pending & ~state.flags(lambda payment: payment.is_correction))
    cases = settle_rows(state, versions, np.flatnonzero(is_pending))
    with_stakes = [state.code_of(_with_stakes(case.payment, case)) for case in cases.each]
    codes[cases.rows] = np.array(with_stakes, np.uint32)[cases.of_row]
    codes[others] = [state.code_of(replace(state.payments[code], total=None, by_spot=())) for code in codes[others]]
    for place, each in enumerate(corrections):
        if is_pending[each.target]:
            case = cases.each[cases.of_row[np.searchsorted(cases.rows, each.target)]]
            corrections[place] = replace(
                each, before=_with_stakes(each.before, case), after=_with_stakes(each.after, case)
            )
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
