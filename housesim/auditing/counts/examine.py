"""The audit of count sheets, from their rows to their part of the report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from housesim.auditing.counts.against_hands import Comparison, compare_with_hands
from housesim.auditing.counts.checks import CountCheck, check_counts, shift_in_words
from housesim.auditing.counts.missing import find_missing_shifts
from housesim.auditing.counts.queries import query_rows
from housesim.auditing.counts.tables import with_distinct_tables
from housesim.auditing.coverage import Coverage, compared, first_few, out_of_scope
from housesim.auditing.examination import Examination, RecordCounts, RecordKind
from housesim.auditing.findings import frame_of
from housesim.auditing.hand_takings import HandTakings
from housesim.auditing.periods import periods_and_strays
from housesim.config.audit_settings import AuditSettings
from housesim.core.words import counted
from housesim.records.count_sheet import CountRow
from housesim.records.sheets.reader import SheetAccount


@dataclass(frozen=True)
class CountResults:
    """What an audit learned of its count sheets: their rows, and each shift's win beside that of its hands."""

    check: CountCheck
    comparisons: Sequence[Comparison]


def examine_counts(
    rows: Sequence[CountRow], accounts: Sequence[SheetAccount], settings: AuditSettings, takings: HandTakings
) -> Examination:
    if settings.drop_includes_markers:
        rows = [replace(row, drop_includes_markers=True) for row in rows]
    check = check_counts(with_distinct_tables(rows), settings, any(account.rejected.height for account in accounts))
    comparisons = compare_with_hands(check, takings) if takings.names and check.rows else []
    if check.rows:
        periods, strays = periods_and_strays(Counter(row.day for row in (*check.rows, *check.in_conflict)))
        find_missing_shifts(check, periods)
        query_rows(check, periods, strays)
    in_doubt = {id(row): row for row in (*check.uncompared, *check.queried)}.values()
    checked, doubted, in_conflict, duplicate = (
        Counter(row.account.file for row in each)
        for each in (check.rows, in_doubt, check.in_conflict, check.duplicates)
    )
    counts = {
        file: RecordCounts(0, checked[file] - doubted[file], in_conflict[file] + doubted[file], 0, duplicate[file])
        for file in {*(each.file for each in accounts)}
    }
    for account in accounts:
        counts[account.file] += RecordCounts(read=account.read, rejected=account.rejected.height)
    results = CountResults(check, comparisons)
    rake = {account.currency.code: 0 for account in accounts}
    coverage = [*check.coverage, *_coverage(check, takings)]
    return Examination(
        frame_of(check.findings), counts, rake, check.notes, (), coverage, results, RecordKind.COUNT_SHEET
    )


def _coverage(check: CountCheck, takings: HandTakings) -> Iterator[Coverage]:
    if rows := sum(row.written_win is not None for row in check.rows):
        yield compared("written_win", f"The win that {counted(rows, 'row')} of the count give, with their own figures.")
    if rows := sum(bool(row.markers_issued or row.markers_paid) for row in check.rows):
        how = "are taken to be in the drop" if check.settings.drop_includes_markers else "count in the win as written"
        yield out_of_scope("markers", f"The markers in {counted(rows, 'row')} {how}. No marker slips were given.")
    if names := list(dict.fromkeys(row.table for row in check.rows if row.table != row.number)):
        yield out_of_scope("shared_numbers", f"Tables that share a number are kept apart: {first_few(names)}.")
    if closed := [f"{row.table} on {shift_in_words(row)}" for row in check.rows if row.is_closed]:
        yield out_of_scope("closed_shifts", f"Taken for closed, with no amounts: {first_few(closed)}.", leads=True)
    if not takings.names:
        yield out_of_scope("count_without_hands", "The count's win: no log or hand history was given.", leads=True)
    yield out_of_scope("slips", "Fills, credits, and each table's first opener and last closer: no slips were given.")
