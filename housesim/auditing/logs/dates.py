"""The dates of a log: those that may be mistyped, and the days that it lacks."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

import numpy as np

from housesim.auditing.arrays import Numbers, distinct
from housesim.auditing.coverage import first_few, not_compared, out_of_scope
from housesim.auditing.logs.docket import Docket
from housesim.auditing.periods import days_of, periods_and_strays, runs_of_days, span_in_words, stray_in_words
from housesim.records.sheets.times import DAY, NO_TIME, day_of


def check_dates(docket: Docket) -> None:
    """A row's date picks its rules and its shift of the count, so one with a stray date is set aside."""
    times = docket.rows.time
    is_dated = times != NO_TIME
    if not is_dated.any() or times.max() - times.min(where=is_dated, initial=times.max()) <= DAY:
        return
    numbers, day_of_row = distinct((times[is_dated] // DAY).astype(np.int32))
    days = [day_of(number) for number in numbers.tolist()]
    periods, strays = periods_and_strays(dict(zip(days, np.bincount(day_of_row).tolist(), strict=True)))
    if strays:
        is_stray = np.array([day in strays for day in days])[day_of_row]
        docket.set_aside(np.flatnonzero(is_dated)[is_stray & docket.is_open[is_dated]], stray_in_words(periods))
        dates = first_few([str(day) for day in sorted(strays)])
        docket.coverage.append(
            not_compared("queried_rows", f"Queried in the log, as far from its other dates: {dates}.")
        )
    if absent := {day for period in periods for day in days_of(*period)} - set(days):
        spans = first_few([span_in_words(*run) for run in runs_of_days(absent)])
        docket.coverage.append(
            out_of_scope("days_without_hands", f"Play on {spans}: the log has no hand then.", leads=True)
        )
    if len(docket.log.tables.written) > 2:
        _name_idle_tables(docket, days, docket.rows.table[is_dated].astype(np.int64) * len(days) + day_of_row)


def _name_idle_tables(docket: Docket, days: Sequence[date], slots: Numbers) -> None:
    """A slot is a table's code times the number of days, plus the place of a day."""
    played = defaultdict(set)
    for slot in distinct(slots)[0].tolist():
        played[docket.log.tables.written[slot // len(days)]].add(days[slot % len(days)])
    idle = [
        f"{table} on {first_few([span_in_words(*run) for run in runs_of_days(set(days) - own)])}"
        for table, own in played.items()
        if table and len(own) < len(days)
    ]
    if idle:
        message = f"Play at {first_few(idle)}: the log has hands then only at other tables."
        docket.coverage.append(out_of_scope("idle_tables", message))
