"""The dates of a log: those that may be mistyped, and the days that it lacks."""

import numpy as np

from housesim.auditing.arrays import distinct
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
