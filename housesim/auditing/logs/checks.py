"""Takes a table log through each check in turn."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from housesim.auditing.findings import FindingKind
from housesim.auditing.logs.cards import check_cards
from housesim.auditing.logs.deals import Correction, apply_corrections, find_repeats, gather_deals
from housesim.auditing.logs.gaps import STARTS_AGAIN, check_dates, find_gaps
from housesim.auditing.logs.settled_rows import SettledRows, SettlementCase, WagerPayment, find_contexts, settle_rows
from housesim.auditing.logs.state import Amounts, LogAuditState, RowStatus
from housesim.auditing.logs.versions import RuleVersions, settler_of, versions_of
from housesim.auditing.rule_book import RuleBook
from housesim.banked.definition import Play
from housesim.core.money import Currency
from housesim.core.words import counted
from housesim.records.sheets.options import ReadingOptions
from housesim.records.table_logs.log import TableLog

CHECK_STEPS = 4
_Remark = tuple[str, str | None, int | None, int | None]
"""A finding's message, wager, expected and actual."""
_REMARK = {"case": pl.UInt32, "message": pl.String, "wager": pl.String, "expected": pl.Int64, "actual": pl.Int64}


@dataclass(frozen=True)
class LogCheckResult:
    state: LogAuditState
    versions: RuleVersions
    checked: SettledRows
    corrections: list[Correction]


def check_log(
    log: TableLog, rules: RuleBook, options: ReadingOptions, step: Callable[[], None] = lambda: None
) -> LogCheckResult:
    """`step` is called STEPS times."""
    settler = settler_of(rules)
    assert settler is not None
    state = LogAuditState(log, settler)
    restarts = gather_deals(state)
    if restarts:
        state.notes.append(STARTS_AGAIN)
    if nameless := np.count_nonzero(~state.has_id):
        state.notes.append(
            f"With no hand id, the cards of {counted(int(nameless), 'row')} were not held against the other seats'."
        )
    step()
    find_repeats(state)
    corrections = apply_corrections(state, options.corrections_restate)
    find_gaps(state, restarts)
    step()
    check_cards(state)
    check_dates(state)
    find_contradictions(state)
    step()
    versions = versions_of(state, rules)
    find_contexts(state, versions)
    checked = check_payouts(state, versions)
    unapplied = [each.row for each in corrections if state.status[each.target] != RowStatus.CHECKED]
    state.mark_unchecked(np.array(unapplied, np.intp), "the row that this corrects could not be checked")
    step()
    return LogCheckResult(
        state, versions, checked, [each for each in corrections if state.status[each.row] == RowStatus.CHECKED]
    )


def find_contradictions(state: LogAuditState) -> None:
    rows = np.flatnonzero(state.is_pending & state.flags(lambda payment: payment.contradiction is not None))
    reasons = pl.Series([payment.contradiction for payment in state.payments], dtype=pl.String)
    state.report(FindingKind.CONFLICTING_RECORD, rows, reasons.gather(state.rows.row_amounts[rows]))
    state.mark_unchecked(rows, "the row disagrees with itself")


def check_payouts(state: LogAuditState, versions: RuleVersions) -> SettledRows:
    """Gives the rows that could be checked."""
    cases = settle_rows(state, versions, np.flatnonzero(state.is_pending).astype(np.uint32))

    @cache
    def broken(version: int, barred: tuple[Play, ...], bets: Amounts, decision: str) -> list[_Remark]:
        settler, placed = versions.settlers[version], dict(bets)
        labels = {spot.name: spot.label for spot in settler.spots}
        return [
            (f"{labels[spot]}: {reason}; it is settled as placed", spot, allowed, placed.get(spot, 0))
            for spot, reason, allowed in settler.broken_rules(placed, decision, barred)
        ]

    def illegal(case: SettlementCase) -> list[_Remark]:
        return (
            []
            if case.payment.is_void
            else broken(case.version, case.situation.barred, case.payment.bets, case.payment.decision)
        )

    def wrongly_paid(sign: int) -> Callable[[SettlementCase], Iterator[_Remark]]:
        return lambda case: (
            (_payout_in_words(each, state.currency), each.wager.name if each.wager else None, each.due, each.paid)
            for each in case.differences
            if each.excess * sign > 0
        )

    _report_cases(state, FindingKind.ILLEGAL_WAGER, cases, illegal)
    _report_cases(state, FindingKind.OVERPAID, cases, wrongly_paid(1))
    _report_cases(state, FindingKind.UNDERPAID, cases, wrongly_paid(-1))
    is_blocked = cases.values(lambda case: case.unchecked is not None)
    if not is_blocked.any():
        return cases
    reasons = pl.Series([case.unchecked for case in cases.each], dtype=pl.String)
    state.mark_unchecked(cases.rows[is_blocked], reasons.gather(cases.of_row[is_blocked]))
    return cases.only(~is_blocked)


def _payout_in_words(difference: WagerPayment, currency: Currency) -> str:
    """Spots that ended for one reason share it."""
    by_cause: dict[str, list[str]] = {}
    for line in difference.lines:
        result, _, cause = line.reason.partition(": ")
        by_cause.setdefault(cause and f": {cause}", []).append(f"{line.spot.label} {result}")
    reasons = "; ".join(", ".join(results) + cause for cause, results in by_cause.items()) or "nothing on that wager"
    return f"paid {currency.format(difference.paid)}, due {currency.format(difference.due)} ({reasons})"


def _report_cases(
    state: LogAuditState,
    kind: FindingKind,
    cases: SettledRows,
    remarks_on: Callable[[SettlementCase], Iterable[_Remark]],
) -> None:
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
    state.report(kind, found["row"].to_numpy(), found["message"], currency=state.currency.code, **more)
