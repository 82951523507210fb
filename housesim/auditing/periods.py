"""Gaming days and shifts: the periods that records cover, the dates that look mistyped, and the order of shifts."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, time, timedelta

from housesim.config.audit_settings import AuditSettings, Closure
from housesim.config.changes import table_key
from housesim.records.shifts import USUAL_DAYS, shift_key

_LONGEST_PAUSE = timedelta(days=366)
_MIN_ROWS_PER_OUTLIER = 3


def periods_and_outliers(rows_by_day: Mapping[date, int]) -> tuple[list[tuple[date, date]], set[date]]:
    """The first and last day of each period, and the days that are in none.

    A pause of over a year ends a period. A period with at most a third as many rows as the largest is dropped, and its
    days are the outliers.
    """
    runs = runs_of_days(rows_by_day, _LONGEST_PAUSE)
    sizes = [sum(rows for day, rows in rows_by_day.items() if first <= day <= last) for first, last in runs]
    periods = [run for run, size in zip(runs, sizes, strict=True) if size * _MIN_ROWS_PER_OUTLIER > max(sizes)]
    return periods, {day for day in rows_by_day if not any(first <= day <= last for first, last in periods)}


def runs_of_days(days: Iterable[date], longest_step: timedelta = timedelta(1)) -> list[tuple[date, date]]:
    """The first and last day of each run of days, in order. A step of over `longest_step` starts a new run."""
    runs: list[tuple[date, date]] = []
    for day in sorted(days):
        if runs and day - runs[-1][1] <= longest_step:
            runs[-1] = runs[-1][0], day
        else:
            runs.append((day, day))
    return runs


def days_of(first: date, last: date) -> list[date]:
    """Every day from `first` to `last`, inclusive."""
    return [first + timedelta(step) for step in range((last - first).days + 1)]


def span_in_words(first: date, last: date) -> str:
    """A span of days as "first to last", or the date alone for a single day."""
    return str(first) if first == last else f"{first} to {last}"


def outlier_in_words(periods: Iterable[tuple[date, date]]) -> str:
    """The message for a row whose date is far from the `periods` that the other rows cover."""
    others = " and ".join(span_in_words(*period) for period in periods)
    return f"this date is over a year from the others, which are of {others}; see whether it is mistyped"


def closures_of(names: Iterable[str], settings: AuditSettings) -> list[Closure]:
    """The entries of `audit.closed` that apply to a table that has these names, or is of one of these games."""
    keys = set(map(table_key, names))
    return [each for each in settings.closed or () if not each.tables or keys & set(map(table_key, each.tables))]


def seconds_into_gaming_day(moment: time, settings: AuditSettings) -> int:
    """The seconds from the start of the gaming day to a time on the clock."""

    def seconds(clock: time) -> int:
        return clock.hour * 3600 + clock.minute * 60 + clock.second

    return (seconds(moment) - seconds(settings.gaming_day_starts)) % 86_400


def shift_starts(settings: AuditSettings) -> dict[str, int]:
    """When each shift starts, in seconds into the gaming day, by shift key and earliest first."""
    starts = {shift_key(name): seconds_into_gaming_day(start, settings) for name, start in settings.shifts.items()}
    return dict(sorted(starts.items(), key=lambda shift: shift[1]))


def shift_order(days: Iterable[list[str]], settings: AuditSettings) -> list[str]:
    """The keys of a count sheet's shifts, in their order within a gaming day.

    The order comes from the settings if they name every shift; else from the shifts' numbers; else from the usual order
    of such names; else from the sheet. `days` has each table's shifts of each day, as written. A sheet sorted by name
    says nothing of their order.
    """
    listings = list(days)
    keys = list(dict.fromkeys(key for day in sorted(listings, key=len, reverse=True) for key in day))
    if set(keys) <= (starts := shift_starts(settings)).keys():
        return list(starts)
    if all(re.match(r"[0-9]", key) for key in keys):
        return sorted(keys, key=lambda key: (len(re.split(r"\D", key)[0]), key))
    usual = next((day for day in USUAL_DAYS if set(keys) <= set(day)), None)
    if usual is None:
        return keys
    cycle = [key for key in usual if key in keys]
    # Houses differ on which shift opens the day, so a sheet that follows the cycle from any shift is believed.
    is_rotation = any(keys == cycle[start:] + cycle[:start] for start in range(len(cycle)))
    return (
        keys
        if is_rotation and all(day == keys for day in listings if len(day) == len(keys)) and len(keys) > 2
        else cycle
    )
