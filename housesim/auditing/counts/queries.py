"""Rows of a count that agree with everything else, and yet may be wrong: a mistyped date or amount, or a total."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date

from housesim.auditing.counts.checks import CountCheck, shift_in_words
from housesim.auditing.counts.missing import is_closed_by_the_rules
from housesim.auditing.coverage import first_few, not_compared
from housesim.auditing.periods import stray_in_words
from housesim.records.count_sheet import COUNTED, MARKERS, CountRow

_USUAL_MULTIPLE = 20
_FEWEST_OTHERS = 2


def query_rows(check: CountCheck, periods: Sequence[tuple[date, date]], strays: Collection[date]) -> None:
    """A queried row still counts in the win, but it is unchecked."""
    named_shifts = Counter((row.table, row.day) for row in check.rows if row.shift)
    queries = [(row, stray_in_words(periods), "the date") for row in check.rows if row.day in strays]
    for row in check.rows:
        if row.may_be_a_total:
            advice = "if it is a total, write Total in its table's cell"
            queries.append(
                (row, f"this row looks like a total, and is counted as a table; {advice}", "a possible total")
            )
        elif not row.shift and named_shifts[row.table, row.day]:
            reason = "this row has no shift, and the table's other rows of this day do; it may count them again"
            queries.append((row, reason, "a row with no shift"))
        elif (row.drop or row.win) and is_closed_by_the_rules(row, check.settings):
            queries.append((row, "audit.closed says that the table was closed, and it took money", "a closed table"))
    queries += _unusual_amounts(check)
    for row, reason, _ in queries:
        check.query(row, reason)
    if queries:
        names = [f"{words} ({row.table}, {shift_in_words(row)})" for row, _, words in queries]
        check.coverage.append(not_compared("queried_rows", f"Queried in the count: {first_few(names)}."))


def _unusual_amounts(check: CountCheck) -> Iterator[tuple[CountRow, str, str]]:
    """Those many times the table's usual high, and more than its whole inventory usually is."""
    multiple = _USUAL_MULTIPLE if check.settings.unusual_multiple is None else check.settings.unusual_multiple
    tables, currencies = defaultdict(list), defaultdict(list)
    for row in check.rows if multiple else ():
        tables[row.currency, row.table].append(row)
        currencies[row.currency].append(row)
    for name in (*COUNTED, *MARKERS):
        pit_highs = {currency: _usual_high(rows, name) for currency, rows in currencies.items()}
        for (currency, _), rows in tables.items():
            high, inventory = _usual_high(rows, name) or pit_highs[currency], _least_opener(rows)
            for row in rows:
                if high and (amount := getattr(row, name)) >= multiple * high and amount > inventory:
                    words = f"the {name.replace('_', ' ')} of {currency.format(amount)}"
                    reason = f"{words} is {amount // high:,} times the usual high of {currency.format(high)}"
                    yield row, f"{reason}; if it is right, raise audit.unusual_multiple", words


def _least_opener(rows: Sequence[CountRow]) -> int:
    return min((row.opener for row in rows if not row.is_closed), default=0)


def _usual_high(rows: Sequence[CountRow], name: str) -> int | None:
    """The largest amount once the top tenth are left out, so that one slip cannot hide another."""
    amounts = [amount for row in rows if (amount := getattr(row, name))]
    return heapq.nlargest(len(amounts) // 10 + 2, amounts)[-1] if len(amounts) > _FEWEST_OTHERS else None
