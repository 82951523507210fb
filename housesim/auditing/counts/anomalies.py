"""Finds a count sheet's missing shifts and suspicious rows. A drop box that is never counted leaves no other trace."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date

from housesim.auditing.counts.checks import CountCheck, shift_in_words
from housesim.auditing.findings import Finding, FindingKind, compared, first_few, not_compared
from housesim.auditing.periods import closures_of, days_of, outlier_in_words, runs_of_days, shift_starts, span_in_words
from housesim.config.audit_settings import AuditSettings, Closure
from housesim.core.words import listed
from housesim.records.count_sheet import COUNTED, MARKERS, CountRow
from housesim.records.shifts import shift_key

_ADVICE = "If a table was closed, say so under audit.closed."
_USUAL_MULTIPLE = 20
_MIN_OTHERS = 2


def find_missing_shifts(check: CountCheck, periods: Sequence[tuple[date, date]]) -> None:
    """List as unchecked each shift for which a table has no row, from the sheets' first shift to their last."""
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
        table: words
        for table, own in tables.items()
        if (words := list(_missing_shifts_in_words(check, own, days, before | after)))
    }
    for table, words in lacks.items():
        file = tables[table][0].summary.file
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


def _missing_shifts_in_words(
    check: CountCheck, rows: Sequence[CountRow], days: Sequence[date], outside: Collection[tuple[date, str]]
) -> Iterator[str]:
    """The days and shifts for which one table has no row, other than its closures and those `outside` the sheets.

    A table is open in the shifts that the rules name or, failing that, in those that it has on some day.
    """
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


def _is_closed_by_the_rules(row: CountRow, settings: AuditSettings) -> bool:
    return any(_covers(each, row.day, shift_key(row.shift)) for each in _closures_of([row], settings))


def _closures_of(rows: Sequence[CountRow], settings: AuditSettings) -> list[Closure]:
    """The entries of `audit.closed` that apply to the one table that `rows` are from."""
    return (
        closures_of((rows[0].table, rows[0].number, *{row.game for row in rows}), settings) if settings.closed else []
    )


def _covers(closure: Closure, day: date, shift: str) -> bool:
    return closure.covers_day(day) and (not closure.shifts or shift in map(shift_key, closure.shifts))


def query_rows(check: CountCheck, periods: Sequence[tuple[date, date]], outliers: Collection[date]) -> None:
    """List suspicious rows as unchecked. They still count in the win.

    They are those with a stray date, no shift, an unusual amount or money at a closed table, and those that look like a
    total.
    """
    named_shifts = Counter((row.table, row.day) for row in check.rows if row.shift)
    queries = [(row, outlier_in_words(periods), "the date") for row in check.rows if row.day in outliers]
    for row in check.rows:
        if row.may_be_a_total:
            advice = "if it is a total, write Total in its table's cell"
            queries.append(
                (row, f"this row looks like a total, and is counted as a table; {advice}", "a possible total")
            )
        elif not row.shift and named_shifts[row.table, row.day]:
            reason = "this row has no shift, and the table's other rows of this day do; it may count them again"
            queries.append((row, reason, "a row with no shift"))
        elif row.front_money + row.coupons - row.beside_the_drop > row.drop:
            advice = (
                "if the drop leaves them out, set audit.drop_includes_front_money or drop_includes_coupons to false"
            )
            queries.append((row, f"the front money and coupons are more than the drop; {advice}", "a small drop"))
        elif (row.drop or row.win) and _is_closed_by_the_rules(row, check.settings):
            queries.append((row, "audit.closed says that the table was closed, and it took money", "a closed table"))
    queries += _unusual_amounts(check)
    for row, reason, _ in queries:
        check.query(row, reason)
    if queries:
        names = [f"{words} ({row.table}, {shift_in_words(row)})" for row, _, words in queries]
        check.coverage.append(not_compared("queried_rows", f"Queried in the count: {first_few(names)}."))


def _unusual_amounts(check: CountCheck) -> Iterator[tuple[CountRow, str, str]]:
    """Each amount that is many times the table's usual high and over its smallest opener: row, reason and label."""
    multiple = _USUAL_MULTIPLE if check.settings.unusual_multiple is None else check.settings.unusual_multiple
    tables, currencies = defaultdict(list), defaultdict(list)
    for row in check.rows if multiple else ():
        tables[row.currency, row.table].append(row)
        currencies[row.currency].append(row)
    for name in (*COUNTED, *MARKERS):
        pit_highs = {currency: _usual_high(rows, name) for currency, rows in currencies.items()}
        for (currency, _), rows in tables.items():
            high, inventory = _usual_high(rows, name) or pit_highs[currency], _smallest_opener(rows)
            for row in rows:
                if high and (amount := getattr(row, name)) >= multiple * high and amount > inventory:
                    words = f"the {name.replace('_', ' ')} of {currency.format(amount)}"
                    reason = f"{words} is {amount // high:,} times the usual high of {currency.format(high)}"
                    yield row, f"{reason}; if it is right, raise audit.unusual_multiple", words


def _smallest_opener(rows: Sequence[CountRow]) -> int:
    return min((row.opener for row in rows if not row.is_closed), default=0)


def _usual_high(rows: Sequence[CountRow], name: str) -> int | None:
    """The largest amount once the top tenth are left out, so that one typo cannot hide another."""
    amounts = [amount for row in rows if (amount := getattr(row, name))]
    return heapq.nlargest(len(amounts) // 10 + 2, amounts)[-1] if len(amounts) > _MIN_OTHERS else None
