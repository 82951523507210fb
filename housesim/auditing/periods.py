"""The days that some records are about, and the dates that lie so far from them that they may be mistyped."""

import re
from collections.abc import Iterable, Mapping
from datetime import date, time, timedelta

from housesim.config.audit_settings import AuditSettings
from housesim.records.shifts import USUAL_DAYS, shift_key

_LONGEST_PAUSE = timedelta(days=366)
_MIN_ROWS_PER_OUTLIER = 3


def periods_and_outliers(rows_by_day: Mapping[date, int]) -> tuple[list[tuple[date, date]], set[date]]:
    """The first and last day of each period, and the days that are in none.

    A pause of over a year ends a period. One with at most a third as many rows as the largest is taken for strays.
    """
    runs = runs_of_days(rows_by_day, _LONGEST_PAUSE)
    sizes = [sum(rows for day, rows in rows_by_day.items() if first <= day <= last) for first, last in runs]
    periods = [run for run, size in zip(runs, sizes, strict=True) if size * _MIN_ROWS_PER_OUTLIER > max(sizes)]
    return periods, {day for day in rows_by_day if not any(first <= day <= last for first, last in periods)}


def runs_of_days(days: Iterable[date], longest_step: timedelta = timedelta(1)) -> list[tuple[date, date]]:
    runs: list[tuple[date, date]] = []
    for day in sorted(days):
        if runs and day - runs[-1][1] <= longest_step:
            runs[-1] = runs[-1][0], day
        else:
            runs.append((day, day))
    return runs


def days_of(first: date, last: date) -> list[date]:
    return [first + timedelta(step) for step in range((last - first).days + 1)]


def span_in_words(first: date, last: date) -> str:
    return str(first) if first == last else f"{first} to {last}"


def outlier_in_words(periods: Iterable[tuple[date, date]]) -> str:
    others = " and ".join(span_in_words(*period) for period in periods)
    return f"this date is over a year from the others, which are of {others}; see whether it is mistyped"


def seconds_into_gaming_day(moment: time, settings: AuditSettings) -> int:
    def seconds(clock: time) -> int:
        return clock.hour * 3600 + clock.minute * 60 + clock.second

    return (seconds(moment) - seconds(settings.gaming_day_starts)) % 86_400


def shift_starts(settings: AuditSettings) -> dict[str, int]:
    """By key, earliest first, in seconds into the gaming day."""
    starts = {shift_key(name): seconds_into_gaming_day(start, settings) for name, start in settings.shifts.items()}
    return dict(sorted(starts.items(), key=lambda shift: shift[1]))


def shift_order(days: Iterable[list[str]], settings: AuditSettings) -> list[str]:
    """From the settings if they name every shift; else by number; else as the sheet lists them, day after day.

    `days` has each table's shifts of each day, as written. A sheet sorted by name says nothing of their order.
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
