"""Wrong payouts and bets that should have been refused."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

import numpy as np
import polars as pl

from housesim.auditing.findings import FindingKind
from housesim.auditing.logs.cases import Case, Cases, Difference, settle_rows
from housesim.auditing.logs.docket import Docket
from housesim.auditing.logs.payments import Amounts
from housesim.auditing.logs.versions import Versions
from housesim.banked.definition import Play
from housesim.core.money import Currency

_Remark = tuple[str, str | None, int | None, int | None]
"""A finding's message, wager, expected and actual."""

_REMARK = {"case": pl.UInt32, "message": pl.String, "wager": pl.String, "expected": pl.Int64, "actual": pl.Int64}


def find_contradictions(docket: Docket) -> None:
    rows = np.flatnonzero(docket.is_open & docket.flags(lambda payment: payment.contradiction is not None))
    reasons = pl.Series([payment.contradiction for payment in docket.payments], dtype=pl.String)
    docket.report(FindingKind.CONFLICTING_RECORD, rows, reasons.gather(docket.rows.terms[rows]))
    docket.set_aside(rows, "the row disagrees with itself")


def check_payouts(docket: Docket, versions: Versions) -> Cases:
    """Gives the rows that could be checked."""
    cases = settle_rows(docket, versions, np.flatnonzero(docket.is_open).astype(np.uint32))

    @cache
    def broken(version: int, barred: tuple[Play, ...], bets: Amounts, decision: str) -> list[_Remark]:
        referee, placed = versions.referees[version], dict(bets)
        labels = {spot.name: spot.label for spot in referee.spots}
        return [
            (f"{labels[spot]}: {reason}; it is settled as placed", spot, allowed, placed.get(spot, 0))
            for spot, reason, allowed in referee.broken_rules(placed, decision, barred)
        ]

    def illegal(case: Case) -> list[_Remark]:
        return (
            []
            if case.payment.is_void
            else broken(case.version, case.situation.barred, case.payment.bets, case.payment.decision)
        )

    def wrongly_paid(sign: int) -> Callable[[Case], Iterator[_Remark]]:
        return lambda case: (
            (_in_words(each, docket.currency), each.wager.name if each.wager else None, each.due, each.paid)
            for each in case.differences
            if each.excess * sign > 0
        )

    _report(docket, FindingKind.ILLEGAL_WAGER, cases, illegal)
    _report(docket, FindingKind.OVERPAID, cases, wrongly_paid(1))
    _report(docket, FindingKind.UNDERPAID, cases, wrongly_paid(-1))
    is_blocked = cases.values(lambda case: case.obstacle is not None)
    if not is_blocked.any():
        return cases
    obstacles = pl.Series([case.obstacle for case in cases.each], dtype=pl.String)
    docket.set_aside(cases.rows[is_blocked], obstacles.gather(cases.of_row[is_blocked]))
    return cases.only(~is_blocked)


def _in_words(difference: Difference, currency: Currency) -> str:
    """Spots that ended for one reason share it."""
    by_cause: dict[str, list[str]] = {}
    for line in difference.lines:
        result, _, cause = line.reason.partition(": ")
        by_cause.setdefault(cause and f": {cause}", []).append(f"{line.spot.label} {result}")
    reasons = "; ".join(", ".join(results) + cause for cause, results in by_cause.items()) or "nothing on that wager"
    return f"paid {currency.format(difference.paid)}, due {currency.format(difference.due)} ({reasons})"


def _report(docket: Docket, kind: FindingKind, cases: Cases, remarks_on: Callable[[Case], Iterable[_Remark]]) -> None:
    listed = [(code, *remark) for code, case in enumerate(cases.each) for remark in remarks_on(case)]
    if not listed:
        return
    remarks = pl.DataFrame(listed, _REMARK, orient="row")
    has_remark = np.zeros(len(cases.each), np.bool_)
    has_remark[remarks["case"].to_numpy()] = True
    chosen = cases.only(has_remark[cases.of_row])
    rows = pl.DataFrame({"row": chosen.rows, "case": chosen.of_row.astype(np.uint32)})
    found = rows.join(remarks, on="case", maintain_order="left_right")
    more = {name: found[name] for name in ("wager", "expected", "actual")}
    docket.report(kind, found["row"].to_numpy(), found["message"], currency=docket.currency.code, **more)
