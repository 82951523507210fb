"""Dates and times in their many spellings, as seconds since 1970 on the casino's clock."""

import re
from contextlib import suppress
from copy import copy
from datetime import date, datetime, timedelta
from functools import lru_cache, partial
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.core.words import quoted
from housesim.records.sheets.coded import CodedColumn, Faults, runs_of
from housesim.records.sheets.options import DateOrder, ReadingOptions
from housesim.records.text import UnreadableError

NO_TIME = -(1 << 40)
DAY = 86_400
EPOCH = date(1970, 1, 1)

_EXCEL_EPOCH = (date(1899, 12, 30) - EPOCH).days
_DAYS_TO_1904 = (date(1904, 1, 1) - date(1899, 12, 30)).days
_YEARS = range(1970, 2200)
_NO_OFFSET = 1 << 20
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b|(?<=\d)(st|nd|rd|th)\b|\bat$|(?<=\d)t$")
_ISO_FORM, _ISO_HOUR = "^[0-9]{4}-[0-9]{2}-[0-9]{2}[ T][0-9]{2}:[0-9]{2}:[0-9]{2}$", len("2026-03-01 ")
# Oracle's and DB2's points, SAS's colon after the date, and C's year at the end.
_DATABASE_FORMS = (
    (r"([0-9])[ -]([0-9]{1,2})\.([0-9]{2})\.([0-9]{2})", "${1} ${2}:${3}:${4}"),
    (r"([A-Za-z]{3}[0-9]{2,4}):", "${1} "),
    (r" ([0-9]{1,2}:[0-9:]+(?: [A-Z]{3})?) ([0-9]{4})$", " ${2} ${1}"),
)
_ANY_DATABASE_FORM = "|".join(pattern for pattern, _ in _DATABASE_FORMS)
_CLOCK = re.compile(
    r"t?(\d{1,2}):(\d\d)(?::(\d\d))? ?(?:([ap])\.?m?\.?)? ?(?:(z|utc|gmt)?(?:([-+]\d\d?):?(\d\d)?)?|[a-z]{1,3}t)",
    re.ASCII,
)


class TimeColumn:
    """A column of dates and times, stored as separate dates and times of day since each has few distinct texts."""

    def __init__(self, field: str, is_required: bool = False) -> None:
        self._field = field
        self._or_none = "" if is_required else f", or '{field}: none' in a --columns file"
        self._days, self._clocks = CodedColumn(), CodedColumn()

    def add(self, texts: pl.Series) -> None:
        """Append a block of cells, splitting each into its date and its time of day."""
        texts, lengths = runs_of(texts)
        days, clocks = self._split(texts) if texts.str.len_bytes().max() else (texts, texts)
        self._days.add_runs(days, lengths)
        self._clocks.add_runs(clocks, lengths)

    def add_blanks(self, count: int) -> None:
        """Append `count` blank rows."""
        self._days.add_blanks(count)
        self._clocks.add_blanks(count)

    def part(self, rows: slice) -> "TimeColumn":
        """The rows of one sheet, from a column that was filled with those of several."""
        part = copy(self)
        part._days, part._clocks = self._days.part(rows), self._clocks.part(rows)
        return part

    @staticmethod
    def _split(texts: pl.Series) -> pl.DataFrame:
        text = pl.col("text")
        cells = texts.alias("text").to_frame()
        if texts.str.contains(_ISO_FORM).all():
            return cells.select(day=text.str.head(_ISO_HOUR), clock=text.str.slice(_ISO_HOUR))
        for pattern, usual in _DATABASE_FORMS if texts.str.contains(_ANY_DATABASE_FORM).any() else ():
            cells = cells.select(text.str.replace(pattern, usual))
        if not cells["text"].str.contains(":", literal=True).all():
            spelled_out = cells.unique().with_columns(spelled_out=_numbers_as_dates(text))
            cells = cells.join(spelled_out, on="text", maintain_order="left").select(text="spelled_out")
        if cells["text"].str.contains(r":\d\d[.,]\d").any():
            cells = cells.select(text.str.replace(r"(:\d\d:\d\d)[.,]\d+", "${1}"))
        if not cells["text"].str.len_bytes().eq(cells["text"].str.len_chars()).all():
            cells = cells.select(text.str.replace_all(r"[^\x00-\x7f]", " "))
        hour = (text.str.find(":", literal=True).cast(pl.Int64) - 2).clip(0).fill_null(text.str.len_bytes())
        return cells.with_columns(hour=hour).select(day=text.str.head("hour"), clock=text.str.slice("hour"))

    @property
    def is_blank(self) -> bool:
        """Whether every cell added so far is blank."""
        return not (np.count_nonzero(self._days.codes) or np.count_nonzero(self._clocks.codes))

    def read(
        self, options: ReadingOptions, lines: NDArray[Any]
    ) -> tuple[NDArray[np.int64], NDArray[np.int64], list[Faults]]:
        """Parse the column into days since 1970, seconds into the day, and faults. A missing part is NO_TIME.

        Raises UnreadableError if the order of day and month is ambiguous. `lines` has each row's line number, for that
        error.
        """
        order = options.date_order or self._evident_order(lines)
        days, bad_days = self._days.read(partial(self._day, order=order), np.int64, NO_TIME, order)
        clocks, bad_clocks = self._clocks.read(lambda text: self._clock(text)[0], np.int64, NO_TIME)
        days, clocks = days.astype(np.int64, copy=False), clocks.astype(np.int64, copy=False)
        if options.time_zone:
            offsets, _ = self._clocks.read(lambda text: self._clock(text)[1], np.int64, _NO_OFFSET, "offset")
            rows = np.flatnonzero((offsets != _NO_OFFSET) & (days != NO_TIME))
            if len(rows):
                utc = days[rows] * DAY + clocks[rows] - offsets[rows]
                days[rows], clocks[rows] = np.divmod(_in_zone(utc, options.time_zone), DAY)
        return days, clocks, [bad_days, bad_clocks]

    def _evident_order(self, lines: NDArray[Any]) -> DateOrder | None:
        """The order of day and month that the dates show, or None if it makes no difference. Raises if ambiguous."""
        readings = {code: date_readings(text) for code, text in self._days.own_texts().items()}
        clues = {next(iter(each)) for each in readings.values() if len(each) == 1}
        unclear_codes = [code for code, each in readings.items() if len(set(each.values())) > 1]
        if unclear_codes and len(clues) != 1:
            row = int(np.argmax(np.isin(self._days.codes, unclear_codes)))
            unclear = self._days.texts[int(self._days.codes[row])]
            first, second = (f"{day.day} {day:%B %Y}" for day in date_readings(unclear).values())
            raise UnreadableError(
                f"{self._field}: {quoted(unclear.strip())} may be {first} or {second}, and the other dates do not "
                "settle it; add --date-order day-first, or month-first",
                int(lines[row]),
            )
        return clues.pop() if len(clues) == 1 else None

    def _day(self, text: str, order: DateOrder | None) -> int:
        # Excel keeps a time of day alone as a time on its day zero.
        if text.strip(" T") in ("", "-", "1899-12-30", "1899-12-31"):
            return NO_TIME
        readings = date_readings(text)
        if day := readings.get(order) if order else next(iter(readings.values()), None):
            return (day - EPOCH).days
        if readings:
            raise ValueError(f"{self._field}: {quoted(text.strip(' T'))} is not {order}, as --date-order says")
        raise ValueError(
            f"{self._field}: {quoted(text.strip(' T'))} is no date; write one such as 2026-03-01{self._or_none}"
        )

    def _clock(self, text: str) -> tuple[int, int]:
        """Seconds into the day, and seconds ahead of UTC."""
        if not text:
            return NO_TIME, _NO_OFFSET
        if match := _CLOCK.fullmatch(text.strip().lower()):
            hour, minute, second = (int(part or 0) for part in match.groups()[:3])
            half, zone, hours_ahead, minutes_ahead = match.groups()[3:]
            if max(minute, second) < 60 and hour <= (12 if half else 23):
                hour = hour % 12 + 12 * (half == "p") if half else hour
                offset = 0 if zone else _NO_OFFSET
                if hours_ahead:
                    offset = int(hours_ahead) * 3600 + int(hours_ahead[0] + (minutes_ahead or "0")) * 60
                return hour * 3600 + minute * 60 + second, offset
        raise ValueError(
            f"{self._field}: {quoted(text.strip())} is no time of day; write one such as 20:15:00{self._or_none}"
        )


def has_time(clocks: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which rows have a time of day. A bare date is often stored as midnight, which counts only among other times."""
    return clocks >= (0 if 2 * np.count_nonzero(clocks > 0) >= len(clocks) else 1)


def day_of(days: int) -> date:
    """The date that is `days` days after January 1, 1970."""
    return EPOCH + timedelta(days)


def from_1904(text: pl.Expr) -> pl.Expr:
    """Convert a date or time cell from Excel's 1904 date system to the usual 1900 system."""
    serial = _number(text) + _DAYS_TO_1904
    shifted = pl.when(_is_serial(serial)).then(serial.cast(pl.String))
    return pl.coalesce(shifted, text.str.replace("^1904-01-01 ", "1899-12-31 "))


def _in_zone(utc: NDArray[np.int64], zone: str) -> NDArray[np.int64]:
    """Seconds since 1970 in UTC, as the clocks of a time zone showed them."""
    first, last = int(utc.min()), int(utc.max())
    # One shift's file seldom spans a change of the clocks, and is not worth a call to Polars.
    if last - first <= DAY and first > 0:
        ahead = {datetime.fromtimestamp(each, ZoneInfo(zone)).utcoffset() or timedelta() for each in (first, last)}
        if len(ahead) == 1:
            return utc + ahead.pop() // timedelta(seconds=1)
    times = pl.from_epoch(pl.Series(utc), "s").dt.replace_time_zone("UTC")
    return times.dt.convert_time_zone(zone).dt.replace_time_zone(None).dt.epoch("s").to_numpy()


@lru_cache(maxsize=4096)
def date_readings(text: str) -> dict[DateOrder, date]:
    """The date under each order by which it can be read."""
    words = re.findall(r"[0-9]{1,9}|[a-z]+", _WEEKDAY.sub("", text.strip().lower()))
    if len(words) == 1 and len(words[0]) == 8:
        words = [words[0][:4], words[0][4:6], words[0][6:]]
    if len(words) != 3:
        return {}
    first, second, third = words
    if len(first) == 4 and first.isdigit():
        orders = dict.fromkeys(DateOrder, (first, second, third))
    elif first.isalpha():
        orders = dict.fromkeys(DateOrder, (third, first, second))
    elif second.isalpha():
        orders = dict.fromkeys(DateOrder, (third, second, first))
    else:
        orders = {DateOrder.DAY_FIRST: (third, second, first), DateOrder.MONTH_FIRST: (third, first, second)}
    found = {}
    for order, (year, month, day) in orders.items():
        with suppress(ValueError):
            read = date(int(year) + 2000 * (len(year) == 2), _MONTHS.get(month) or int(month), int(day))
            if read.year in _YEARS:
                found[order] = read
    # No country writes 03.01.2026 for the first of March.
    if "." in text and len(found) == 2:
        return dict.fromkeys(DateOrder, found[DateOrder.DAY_FIRST])
    return found


def _numbers_as_dates(text: pl.Expr) -> pl.Expr:
    """Excel's serial dates, its fractions of a day and Unix times, as they would be written."""
    number = _number(text)
    is_serial = _is_serial(number)
    days = pl.when(is_serial | number.is_between(0, 1, "left")).then(number) + _EXCEL_EPOCH
    serial = pl.from_epoch((days * DAY).round().cast(pl.Int64), "s")
    unix = pl.when(number.is_between(1e9, 4e9)).then(number).when(number.is_between(1e12, 4e12)).then(number / 1000)
    return pl.coalesce(
        pl.when(is_serial & (number == number.floor())).then(serial.dt.strftime("%Y-%m-%d")),
        serial.dt.strftime("%Y-%m-%d %H:%M:%S"),
        pl.from_epoch(unix.cast(pl.Int64), "s").dt.strftime("%Y-%m-%d %H:%M:%SZ"),
        text.str.replace(r"^(\d{8})[T ]?(\d\d)(\d\d)(\d\d)(Z?)$", "${1} ${2}:${3}:${4}${5}"),
    )


def _number(text: pl.Expr) -> pl.Expr:
    return text.str.strip_chars().str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)


def _is_serial(number: pl.Expr) -> pl.Expr:
    return number.is_between(-_EXCEL_EPOCH, len(_YEARS) * 365 - _EXCEL_EPOCH)
