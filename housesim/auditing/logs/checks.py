"""Takes a table log through each check in turn."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from housesim.auditing.arrays import rows_where
from housesim.auditing.findings import Finding, FindingKind, frame_of
from housesim.auditing.logs.cards import check_cards
from housesim.auditing.logs.contexts import find_contexts
from housesim.auditing.logs.deals import Correction, apply_corrections, find_duplicates, group_into_deals
from housesim.auditing.logs.gaps import STARTS_AGAIN, check_dates, find_gaps
from housesim.auditing.logs.settled_rows import SettledRows, SettlementCase, WagerPayment, settle_rows
from housesim.auditing.logs.shoes import check_play, check_shoes, find_splits, rows_in_doubt, tell_hands_by_shoe
from housesim.auditing.logs.state import LogAuditState, RowStatus
from housesim.auditing.logs.versions import RuleVersions, settler_of, versions_of
from housesim.auditing.logs.winnings import add_stakes
from housesim.auditing.rule_book import RuleBook
from housesim.core.money import Currency
from housesim.core.words import counted
from housesim.records.sheets.coded import take
from housesim.records.sheets.options import ReadingOptions
from housesim.records.table_logs.log import TableLog

CHECK_STEPS = 4


@dataclass(frozen=True)
class LogCheckResult:
    """A checked table log: its state and findings, its rule versions, the settled rows and the corrections applied."""

    state: LogAuditState
    versions: RuleVersions
    checked: SettledRows
    corrections: list[Correction]


def check_log(
    log: TableLog,
    rules: RuleBook,
    options: ReadingOptions,
    step: Callable[[], None] = lambda: None,
    other_games: Sequence[TableLog] = (),
) -> LogCheckResult:
    """Check a table log for duplicates, missing hands, impossible cards, illegal bets and wrong payouts.

    `step` reports progress, and is called CHECK_STEPS times.
    """
    tell_hands_by_shoe(log)
    state = LogAuditState(log, settler_of(rules))
    restarts = group_into_deals(state)
    if restarts:
        state.notes.append(STARTS_AGAIN)
    if nameless := np.count_nonzero(~state.has_id):
        state.notes.append(
            f"With no hand id, the cards of {counted(int(nameless), 'row')} were not checked against the other seats'."
        )
    step()
    find_duplicates(state)
    corrections = apply_corrections(state, options.corrections_restate)
    find_gaps(state, restarts, other_games)
    step()
    check_cards(state)
    check_dates(state)
    _find_contradictions(state)
    step()
    versions = versions_of(state, rules)
    if state.definition.drawing:
        check_shoes(state, versions)
        find_splits(state)
    find_contexts(state, versions)
    if options.paid_is_winnings:
        add_stakes(state, versions, corrections)
    checked = _check_payouts(state, versions)
    unapplied = [each.row for each in corrections if state.status[each.target] != RowStatus.CHECKED]
    state.mark_unchecked(np.array(unapplied, np.intp), "the row that this corrects could not be checked")
    step()
    return LogCheckResult(
        state, versions, checked, [each for each in corrections if state.status[each.row] == RowStatus.CHECKED]
    )


def _find_contradictions(state: LogAuditState) -> None:
    rows = np.flatnonzero(state.is_pending & state.flags(lambda payment: payment.contradiction is not None))
    reasons = pl.Series([payment.contradiction for payment in state.payments.forms], dtype=pl.String)
    messages = reasons.gather(state.payments.form[state.rows.row_amounts[rows]])
    state.report(FindingKind.CONFLICTING_RECORD, "amounts", rows, messages)
    state.mark_unchecked(rows, "the row disagrees with itself")


def _check_payouts(state: LogAuditState, versions: RuleVersions) -> SettledRows:
    """Settle the pending rows, report illegal bets and wrong payouts, and return the rows that could be checked."""
    cases = settle_rows(state, versions, rows_where(state.is_pending))
    if state.definition.drawing:
        check_play(state, cases)
        for is_in_doubt, reason in rows_in_doubt(state, cases):
            state.mark_unchecked(cases.rows[is_in_doubt], reason)
        cases = cases.only(state.status[cases.rows] == RowStatus.CHECKED)

    def finding(kind: FindingKind, message: str, wager: str | None, expected: int | None, actual: int) -> Finding:
        # A finding holds real numbers, and `int` has a batch taken one case at a time.
        return Finding(kind, None, None, message, wager=wager, expected=expected, actual=int(actual))

    def illegal(case: SettlementCase) -> list[Finding]:
        if case.payment.is_void:
            return []
        settler, placed = versions.settlers[case.version], dict(case.payment.bets)
        labels = {spot.name: spot.label for spot in settler.spots}
        return [
            finding(
                FindingKind.ILLEGAL_WAGER,
                f"{labels[spot]}: {reason}; it is settled as placed",
                spot,
                allowed,
                placed.get(spot, 0),
            )
            for spot, reason, allowed in settler.broken_rules(
                placed, case.payment.decision, case.situation.disallowed_paths
            )
        ]

    def wrongly_paid(kind: FindingKind, sign: int) -> Callable[[SettlementCase], Iterator[Finding]]:
        return lambda case: (
            finding(
                kind,
                _payout_in_words(each, state.currency),
                each.wager.name if each.wager else None,
                each.due,
                each.paid,
            )
            for each in case.differences
            if each.excess * sign > 0
        )

    _report_cases(state, cases, "bet", illegal)
    _report_cases(state, cases, "payout", wrongly_paid(FindingKind.OVERPAID, 1))
    _report_cases(state, cases, "payout", wrongly_paid(FindingKind.UNDERPAID, -1))
    is_blocked = cases.values(lambda case: case.unchecked is not None)
    if not is_blocked.any():
        return cases
    blocked = cases.only(is_blocked)
    reasons = blocked.values(lambda case: case.unchecked, object).tolist()
    state.mark_unchecked(blocked.rows, pl.Series(reasons, dtype=pl.String))
    return cases.only(~is_blocked)


def _payout_in_words(difference: WagerPayment, currency: Currency) -> str:
    """The message for a wrong payout: paid, due and why. A reason that several spots share is given once."""
    by_cause: dict[str, list[str]] = {}
    for line in difference.lines:
        result, _, cause = line.reason.partition(": ")
        by_cause.setdefault(cause and f": {cause}", []).append(f"{line.spot.label} {result}")
    reasons = "; ".join(", ".join(results) + cause for cause, results in by_cause.items()) or "nothing on that wager"
    return f"paid {currency.format(difference.paid)}, due {currency.format(difference.due)} ({reasons})"


def _report_cases(
    state: LogAuditState, cases: SettledRows, check: str, findings_of: Callable[[SettlementCase], Iterable[Finding]]
) -> None:
    """Report each case's findings at every row of that case. They must be of one kind, with no file or line yet."""
    results = cases.results(lambda case: list(findings_of(case)))
    listed = [(code, finding) for part, findings in results for finding in findings for code in part.tolist()]
    if not listed:
        return
    codes, findings = zip(*listed, strict=True)
    details = ("wager", "expected", "actual")
    by_case = frame_of(findings).select("message", *details, case=pl.Series(codes, dtype=pl.UInt32))
    has_finding = np.zeros(len(cases.each), np.bool_)
    has_finding[list(codes)] = True
    chosen = cases.only(take(has_finding, cases.of_row))
    rows = pl.DataFrame({"row": chosen.rows, "case": chosen.of_row.astype(np.uint32)})
    found = rows.join(by_case, on="case", maintain_order="left_right")
    more = {"currency": state.currency.code, **{name: found[name] for name in details}}
    state.report(findings[0].kind, check, found["row"].to_numpy(), found["message"], **more)
