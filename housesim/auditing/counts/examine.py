"""The audit of count sheets, from their rows to their part of the report."""

from collections import Counter
from collections.abc import Sequence

from housesim.auditing.counts.against_log import compare_with_log
from housesim.auditing.counts.checks import check_counts
from housesim.auditing.examination import Examination, RecordCounts
from housesim.auditing.findings import frame_of
from housesim.auditing.logs.docket import Docket
from housesim.auditing.pages.counts import count_parts
from housesim.config.audit_settings import AuditSettings
from housesim.records.count_sheet import CountRow
from housesim.records.sheets.reader import SheetAccount


def examine_counts(
    rows: Sequence[CountRow], accounts: Sequence[SheetAccount], settings: AuditSettings, docket: Docket | None
) -> Examination:
    check = check_counts(rows, settings, any(account.rejected.height for account in accounts))
    comparisons = compare_with_log(check, docket) if docket and check.rows else []
    checked, unchecked, duplicate = (
        Counter(row.account.file for row in each) for each in (check.rows, check.in_conflict, check.duplicates)
    )
    uncompared = Counter(row.account.file for row in check.uncompared)
    checked, unchecked = checked - uncompared, unchecked + uncompared
    counts = {
        file: RecordCounts(0, checked[file], unchecked[file], 0, duplicate[file])
        for file in {*(each.file for each in accounts)}
    }
    for account in accounts:
        counts[account.file] += RecordCounts(read=account.read, rejected=account.rejected.height)
    figures, sections, data = count_parts(check, comparisons)
    rake = {account.currency.code: 0 for account in accounts}
    return Examination(frame_of(check.findings), counts, rake, check.notes, (), figures, sections, {"count": data})
