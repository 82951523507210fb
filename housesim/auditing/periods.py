"""The days that some records are about, and the dates that lie so far from them that they may be mistyped."""

from collections.abc import Iterable, Mapping
from datetime import date, timedelta

_LONGEST_PAUSE = timedelta(days=366)
_FEWEST_ROWS_TO_ONE_STRAY = 3


def periods_and_strays(rows_by_day: Mapping[date, int]) -> tuple[list[tuple[date, date]], set[date]]:
    """The first and last day of each period, and the days that are in none.

    A pause of over a year ends a period. One with at most a third as many rows as the largest is taken for strays.
    """
    runs = runs_of_days(rows_by_day, _LONGEST_PAUSE)
    sizes = [sum(rows for day, rows in rows_by_day.items() if first <= day <= last) for first, last in runs]
    periods = [run for run, size in zip(runs, sizes, strict=True) if size * _FEWEST_ROWS_TO_ONE_STRAY > max(sizes)]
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


def stray_in_words(periods: Iterable[tuple[date, date]]) -> str:
    others = " and ".join(span_in_words(*period) for period in periods)
    return f"this date is over a year from the others, which are of {others}; see whether it is mistyped"
