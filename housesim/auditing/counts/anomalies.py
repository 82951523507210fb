"""Finds a count sheet's missing shifts and suspicious rows. A drop box that is never counted leaves no other trace."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from datetime import date
from itertools import combinations

from housesim.auditing.counts.checks import CountCheck, shift_in_words
from housesim.auditing.findings import Finding, FindingKind, compared, first_few, not_compared
from housesim.auditing.periods import closures_of, days_of, outlier_in_words, runs_of_days, shift_starts, span_in_words
from housesim.config.audit_settings import AuditSettings, Closure
from housesim.config.changes import table_key
from housesim.core.money import Currency
from housesim.core.words import listed
from housesim.records.count_sheet import COUNTED, MARKERS, CountRow
from housesim.records.shifts import shift_key

CLOSED_ADVICE = "If a table was closed, say so under audit.closed."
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
        check.coverage.append(not_compared("missing_shifts", f"The count has no row for {shown}. {CLOSED_ADVICE}"))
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
        absent = [shift for shift in absent if not is_closed(closures, day, shift)]
        if len(absent) == len(shifts):
            whole_days.append(day)
        elif absent:
            found.append((day, f"{day} ({listed(absent)} shift{'s' * (len(absent) > 1)})"))
    found += [(first, f"{span_in_words(first, last)} (every shift)") for first, last in runs_of_days(whole_days)]
    return (words for _, words in sorted(found))


def _is_closed_by_the_rules(row: CountRow, settings: AuditSettings) -> bool:
    return is_closed(_closures_of([row], settings), row.day, shift_key(row.shift))


def _closures_of(rows: Sequence[CountRow], settings: AuditSettings) -> list[Closure]:
    """The entries of `audit.closed` that apply to the one table that `rows` are from."""
    return (
        closures_of((rows[0].table, rows[0].number, *{row.game for row in rows}), settings) if settings.closed else []
    )


def is_closed(closures: Sequence[Closure], day: date, shift: str) -> bool:
    """Whether one of a table's closures covers the shift with this key or, for an empty key, the whole day."""
    return any(x.covers_day(day) and (not x.shifts or shift in map(shift_key, x.shifts)) for x in closures)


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
    opened = [row for row in check.rows if row.drop]
    described = [(row.table, row.summary.file, (row.day, shift_key(row.shift)), row.amounts) for row in opened]
    queries += [(opened[place], reason, "a table given twice") for place, reason in twins(described)]
    for row, reason, _ in queries:
        check.query(row, reason)
    if queries:
        names = [f"{words} ({row.table}, {shift_in_words(row)})" for row, _, words in queries]
        check.coverage.append(not_compared("queried_rows", f"Queried in the count: {first_few(names)}."))


def _unusual_amounts(check: CountCheck) -> Iterator[tuple[CountRow, str, str]]:
    """Each amount that is many times the table's usual high and over its smallest opener: row, reason and label."""
    tables, currencies = defaultdict(list), defaultdict(list)
    for row in check.rows:
        tables[row.currency, row.table].append(row)
        currencies[row.currency].append(row)
    for name in (*COUNTED, *MARKERS):
        pit_highs = {key: _usual_high([getattr(row, name) for row in rows]) for key, rows in currencies.items()}
        for (currency, _), rows in tables.items():
            amounts = [getattr(row, name) for row in rows]
            for place, words, reason in unusual_amounts(amounts, name, currency, check.settings, pit_highs[currency]):
                if amounts[place] > _smallest_opener(rows):
                    yield rows[place], reason, words


def unusual_amounts(
    amounts: Sequence[int], name: str, currency: Currency, settings: AuditSettings, high_elsewhere: int | None = None
) -> Iterator[tuple[int, str, str]]:
    """Each of one table's amounts in the column `name` that is many times its usual high: place, label and reason."""
    multiple = _USUAL_MULTIPLE if settings.unusual_multiple is None else settings.unusual_multiple
    high = _usual_high(amounts) or high_elsewhere
    for place, amount in enumerate(amounts):
        if multiple and high and amount >= multiple * high:
            words = f"the {name.replace('_', ' ')} of {currency.format(amount)}"
            reason = f"{words} is {amount // high:,} times the usual high of {currency.format(high)}"
            yield place, words, f"{reason}; if it is right, raise audit.unusual_multiple"


def twins(rows: Sequence[tuple[str, str, Hashable, Hashable]]) -> Iterator[tuple[int, str]]:
    """The place of each row of a table that another file spells otherwise, as BJ1 and BJ-01, with the reason.

    A row is its table, file, period and amounts. Twins have one number, and the same amounts whenever both have any.
    """
    by_number: defaultdict[tuple[int, ...], defaultdict[str, dict[Hashable, int]]]
    by_number = defaultdict(lambda: defaultdict(dict))
    numbers = {table: tuple(map(int, re.findall(r"[0-9]{1,9}", table))) for table in {row[0] for row in rows}}
    for place, (table, _, period, _) in enumerate(rows):
        by_number[numbers[table]][table_key(table)][period] = place
    for tables in (tables for number, tables in by_number.items() if number):
        for first, second in combinations(tables.values(), 2):
            pairs = [(rows[first[period]], rows[place], place) for period, place in second.items() if period in first]
            if len(pairs) > 1 and all(a[1] != b[1] and a[3] == b[3] for a, b, _ in pairs):
                same = f"table {pairs[0][0][0]} has the same amounts in another file, and both are counted"
                yield from ((place, f"{same}; if they are one table, spell it one way") for _, _, place in pairs)


def _smallest_opener(rows: Sequence[CountRow]) -> int:
    return min((row.opener for row in rows if not row.is_closed), default=0)


def _usual_high(amounts: Sequence[int]) -> int | None:
    """The largest amount once the top tenth are left out, so that one typo cannot hide another."""
    amounts = list(filter(None, amounts))
    return heapq.nlargest(len(amounts) // 10 + 2, amounts)[-1] if len(amounts) > _MIN_OTHERS else None
