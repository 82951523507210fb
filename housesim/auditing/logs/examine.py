"""The audit of table logs, from their rows to their part of the report."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from housesim.auditing.coverage import Coverage, compared, out_of_scope
from housesim.auditing.examination import Examination, RecordCounts, RecordKind
from housesim.auditing.findings import frame_of
from housesim.auditing.logs.books import LogBooks, books_of
from housesim.auditing.logs.diagnosis import explain_payouts
from housesim.auditing.logs.docket import Docket, State
from housesim.auditing.logs.inquiry import Inquiry
from housesim.auditing.logs.patterns import concentrations, faults_of_the_export
from housesim.auditing.logs.voids import examine_voids
from housesim.auditing.statistics.study import Study, study
from housesim.core.words import counted

STEPS = 3


@dataclass(frozen=True)
class LogResults:
    """What an audit learned of its table logs: each row's settlement, the statistics, the voids and the ledger."""

    checks: Inquiry
    statistics: Study
    voids: pl.DataFrame
    books: LogBooks


def examine_log(inquiry: Inquiry, step: Callable[[], None]) -> Examination:
    """`step` is called STEPS times."""
    docket, versions, checked = inquiry.docket, inquiry.versions, inquiry.checked
    explanations = explain_payouts(docket, versions, checked)
    diagnosis = [
        *(explanation.words for explanation in explanations),
        *concentrations(docket, checked, [explanation.rows for explanation in explanations]),
        *faults_of_the_export(docket, checked, inquiry.corrections),
    ]
    step()
    statistics = study(docket, versions, checked)
    step()
    results = LogResults(inquiry, statistics, examine_voids(docket, versions), books_of(checked, versions.referees[0]))
    _note_corrections(inquiry)
    step()
    return Examination(
        pl.concat([frame_of([]), *docket.found]),
        _counts(docket),
        {docket.currency.code: 0},
        docket.notes,
        diagnosis,
        [*_coverage(inquiry, len(statistics.verdicts.trials)), *docket.coverage],
        results,
        RecordKind.TABLE_LOG,
    )


def _note_corrections(inquiry: Inquiry) -> None:
    checked, targets = inquiry.checked, sorted({each.target for each in inquiry.corrections})
    if targets:
        cases = (checked.each[code] for code in checked.of_row[np.searchsorted(checked.rows, targets)])
        right = sum(not case.differences for case in cases)
        inquiry.docket.notes.append(
            f"The log corrects {counted(len(targets), 'payout')}, and so puts {right:,} right. "
            "An error that was put right is listed under Corrections, and is no finding."
        )


def _coverage(inquiry: Inquiry, tests: int) -> Iterator[Coverage]:
    docket, rows = inquiry.docket, inquiry.checked.rows
    if len(rows):
        due = "with what the rules make due on its cards; and its bets, with the rules and any limits that they set"
        yield compared("payouts", f"What was paid in {counted(len(rows), 'row')} of the log, each {due}.")
    if with_id := int(np.count_nonzero(docket.has_id[rows])):
        yield compared("cards", f"The cards of {counted(with_id, 'row')}, with those of the deal's other seats.")
    if len(rows) > with_id:
        nameless = counted(len(rows) - with_id, "row")
        yield out_of_scope("cards", f"The cards of {nameless} against the other seats': there is no hand id.")
    if tests:
        yield compared("statistics", f"The win and the deal, with chance, in {counted(tests, 'test')}.")
    else:
        yield out_of_scope("statistics", "Whether the win and the deal are as chance would give: too few hands.")


def _counts(docket: Docket) -> dict[str, RecordCounts]:
    sheets = docket.log.sheets
    by_state = {state: np.bincount(docket.rows.sheet[docket.state == state], minlength=len(sheets)) for state in State}
    counts: dict[str, RecordCounts] = {}
    for number, sheet in enumerate(sheets):
        checked, unchecked, duplicate = (int(by_state[state][number]) for state in State)
        of_sheet = RecordCounts(sheet.read, checked, unchecked, sheet.rejected.height, duplicate)
        counts[sheet.file] = counts.get(sheet.file, RecordCounts()) + of_sheet
    return counts
