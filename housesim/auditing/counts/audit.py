"""The audit of count sheets, from their rows to their part of the report."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from housesim.auditing.counts.against_hands import Comparison, compare_with_hands
from housesim.auditing.counts.anomalies import find_missing_shifts, query_rows
from housesim.auditing.counts.checks import CountCheck, check_counts, shift_in_words
from housesim.auditing.findings import (
    AuditPart,
    Coverage,
    RecordCounts,
    compared,
    first_few,
    frame_of,
    out_of_scope,
)
from housesim.auditing.periods import periods_and_outliers
from housesim.auditing.win_by_shift import WinByShift
from housesim.config.audit_settings import AuditSettings
from housesim.config.changes import table_key
from housesim.core.words import counted, squash
from housesim.records.count_sheet import CountRow
from housesim.records.sheets.reader import SheetSummary
from housesim.records.shifts import shift_key


@dataclass(frozen=True, kw_only=True)
class CountAudit(AuditPart):
    """What an audit learned of its count sheets: their rows, and each shift's win beside that of its hands."""

    check: CountCheck
    comparisons: Sequence[Comparison]


def audit_counts(
    rows: Sequence[CountRow], summaries: Sequence[SheetSummary], settings: AuditSettings, wins: WinByShift
) -> CountAudit:
    """Check count sheets against themselves, and against the win of the recorded hands if `wins` has any."""
    if settings.drop_includes_markers:
        rows = [replace(row, drop_includes_markers=True) for row in rows]
    check = check_counts(_with_distinct_tables(rows), settings, any(summary.rejected.height for summary in summaries))
    comparisons = compare_with_hands(check, wins) if wins.names and check.rows else []
    if check.rows:
        periods, outliers = periods_and_outliers(Counter(row.day for row in (*check.rows, *check.in_conflict)))
        find_missing_shifts(check, periods)
        query_rows(check, periods, outliers)
    in_doubt = {id(row): row for row in (*check.uncompared, *check.queried)}.values()
    checked, doubted, in_conflict, duplicate = (
        Counter(row.summary.file for row in each)
        for each in (check.rows, in_doubt, check.in_conflict, check.duplicates)
    )
    counts = {
        file: RecordCounts(0, checked[file] - doubted[file], in_conflict[file] + doubted[file], 0, duplicate[file])
        for file in {*(each.file for each in summaries)}
    }
    for summary in summaries:
        counts[summary.file] += RecordCounts(read=summary.read, rejected=summary.rejected.height)
    rake = {summary.currency.code: 0 for summary in summaries}
    coverage = [*check.coverage, *_coverage(check, wins)]
    return CountAudit(
        frame_of(check.findings), counts, rake, check.notes, (), coverage, check=check, comparisons=comparisons
    )


def _coverage(check: CountCheck, wins: WinByShift) -> Iterator[Coverage]:
    if rows := sum(row.written_win is not None for row in check.rows):
        yield compared("written_win", f"The win that {counted(rows, 'row')} of the count give, with their own figures.")
    if rows := sum(bool(row.markers_issued or row.markers_paid) for row in check.rows):
        how = "are taken to be in the drop" if check.settings.drop_includes_markers else "count in the win as written"
        yield out_of_scope("markers", f"The markers in {counted(rows, 'row')} {how}. No marker slips were given.")
    if names := list(dict.fromkeys(row.table for row in check.rows if row.table != row.number)):
        yield out_of_scope("shared_numbers", f"Tables that share a number are kept apart: {first_few(names)}.")
    if closed := [f"{row.table} on {shift_in_words(row)}" for row in check.rows if row.is_closed]:
        yield out_of_scope(
            "closed_shifts", f"Taken for closed, with no amounts: {first_few(closed)}.", is_in_verdict=True
        )
    if not wins.names:
        yield out_of_scope(
            "count_without_hands", "The count's win: no log or hand history was given.", is_in_verdict=True
        )
    yield out_of_scope("slips", "Fills, credits, and each table's first opener and last closer: no slips were given.")


def _with_distinct_tables(rows: Sequence[CountRow]) -> list[CountRow]:
    """The rows, with the game or pit added to the name of each table that shares its name with another."""
    by_game = _renamed(rows, lambda row: row.game, lambda game, table: f"{game} {table}")
    return _renamed(by_game, lambda row: row.pit, lambda pit, table: f"{table} ({_pit_in_words(pit)})")


def _renamed(
    rows: Sequence[CountRow], group_of: Callable[[CountRow], str], name: Callable[[str, str], str]
) -> list[CountRow]:
    """The rows, with `name(group, table)` for each table name that two games or pits use in the same shift.

    A name that they use only in different shifts is one table that changed its game or its pit.
    """
    slots: dict[tuple[str, date, str], tuple[str, CountRow]] = {}
    written: dict[str, str] = {}
    shared = set()
    for row in rows:
        if group := group_of(row) and squash(group_of(row)):
            written[group] = min(written.get(group, group_of(row)), group_of(row))
            other_group, other = slots.setdefault((table_key(row.table), row.day, shift_key(row.shift)), (group, row))
            if other_group != group and not _is_duplicate(row, other):
                shared.add(table_key(row.table))
    return [
        replace(row, table=name(written[squash(group_of(row))], row.table))
        if shared and squash(group_of(row)) and table_key(row.table) in shared
        else row
        for row in rows
    ]


def _is_duplicate(row: CountRow, other: CountRow) -> bool:
    """Whether two rows are one count with its game spelled two ways, such as BJ and Blackjack."""
    is_named_alike = row.game != other.game and row.game[:1].casefold() == other.game[:1].casefold()
    return is_named_alike and row.drop > 0 and row.amounts == other.amounts


def _pit_in_words(pit: str) -> str:
    return pit if "pit" in pit.casefold() else f"pit {pit}"
