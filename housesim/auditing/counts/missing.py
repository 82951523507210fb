"""The shifts that a count sheet lacks. A box that never reaches the count leaves no other trace."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date

from housesim.auditing.counts.checks import CountCheck
from housesim.auditing.counts.shifts import shift_starts
from housesim.auditing.coverage import compared, first_few, not_compared
from housesim.auditing.findings import Finding, FindingKind
from housesim.auditing.periods import days_of, runs_of_days, span_in_words
from housesim.config.audit_settings import AuditSettings, Closure
from housesim.config.changes import table_key
from housesim.core.words import listed
from housesim.records.count_sheet import CountRow
from housesim.records.shifts import shift_key

_ADVICE = "If a table was closed, say so under audit.closed."


def find_missing_shifts(check: CountCheck, periods: Sequence[tuple[date, date]]) -> None:
    """Every table should have a row for each shift, from the first shift of the sheets to their last."""
    rows = [*check.rows, *check.in_conflict]
    tables = defaultdict(list)
    for row in rows:
        tables[row.table].append(row)
    places = {shift: place for place, shift in enumerate(check.shifts)}
    slots = {(row.day, places[shift_key(row.shift)]) for row in rows if row.shift}
    ends = [[slot for slot in slots if first <= slot[0] <= last] for first, last in periods]
    before = {(day, shift) for some in filter(None, ends) for day, at in [min(some)] for shift in check.shifts[:at]}
    after = {(day, shift) for some in filter(None, ends) for day, at in [max(some)] for shift in check.shifts[at + 1 :]}
    days = [day for period in periods for day in days_of(*period)]
    lacks = {
        table: words for table, own in tables.items() if (words := list(_lacking(check, own, days, before | after)))
    }
    for table, words in lacks.items():
        file = tables[table][0].account.file
        check.findings += [
            Finding(FindingKind.UNCHECKED, file, None, f"the count has no row for {each}", table=table)
            for each in words
        ]
    if lacks:
        names = [f"{table} on {first_few(words)}" for table, words in lacks.items()]
        shown = "; ".join([*names[:3], *([f"and {len(names) - 3:,} more tables"] if len(names) > 4 else names[3:])])
        check.coverage.append(not_compared("missing_shifts", f"The count has no row for {shown}. {_ADVICE}"))
    elif len({(row.day, row.shift) for row in rows}) > 1:
        spans = listed(span_in_words(*period) for period in periods)
        check.coverage.append(
            compared("missing_shifts", f"Each table's rows in the count, with the shifts of {spans}.")
        )


def _lacking(
    check: CountCheck, rows: Sequence[CountRow], days: Sequence[date], outside: Collection[tuple[date, str]]
) -> Iterator[str]:
    """A table is open in the shifts that the rules name or, failing that, in those that it has on some day."""
    present = {(row.day, shift_key(row.shift)) for row in rows}
    own, named = {shift for _, shift in present} - {""}, shift_starts(check.settings)
    shifts = [shift for shift in check.shifts if shift in (named if own and own <= named.keys() else own)] or [""]
    closures = _closures_of(rows, check.settings)
    whole_days, found = [], []
    for day in (day for day in days if (day, "") not in present):
        absent = [shift for shift in shifts if (day, shift) not in present and not (shift and (day, shift) in outside)]
        absent = [shift for shift in absent if not any(_covers(each, day, shift) for each in closures)]
        if len(absent) == len(shifts):
            whole_days.append(day)
        elif absent:
            found.append((day, f"{day} ({listed(absent)} shift{'s' * (len(absent) > 1)})"))
    found += [(first, f"{span_in_words(first, last)} (every shift)") for first, last in runs_of_days(whole_days)]
    return (words for _, words in sorted(found))


def is_closed_by_the_rules(row: CountRow, settings: AuditSettings) -> bool:
    return any(_covers(each, row.day, shift_key(row.shift)) for each in _closures_of([row], settings))


def _closures_of(rows: Sequence[CountRow], settings: AuditSettings) -> list[Closure]:
    """`rows` are of one table."""
    if not settings.closed:
        return []
    names = {table_key(name) for name in (rows[0].table, rows[0].number, *{row.game for row in rows})}
    return [each for each in settings.closed if not each.tables or names & set(map(table_key, each.tables))]


def _covers(closure: Closure, day: date, shift: str) -> bool:
    return closure.covers_day(day) and (not closure.shifts or shift in map(shift_key, closure.shifts))
