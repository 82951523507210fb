"""What a user can say about a sheet that the sheet does not say itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import time
from enum import StrEnum

from housesim.core.money import Currency


class DateOrder(StrEnum):
    """Whether a date such as 03/01/2026 starts with the day or the month."""

    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class DecimalMark(StrEnum):
    """Whether amounts use a decimal point (1,250.50) or a decimal comma (1.250,50)."""

    POINT = "point"
    COMMA = "comma"


@dataclass(frozen=True)
class ReadingOptions:
    """The user's settings for reading table logs and count sheets: headings, date and number formats, and time zone."""

    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Headings by field: one, three for cards in three columns, or none for a field that is not to be read."""
    ignored: tuple[str, ...] = ()
    """Headings of columns that hold money, and that the user knows to be no part of the audit."""
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    blank_result_is_zero: bool = False
    corrections_restate: bool = False
    """A correction's result replaces what was paid. Otherwise it is added to it."""
    currency: Currency | None = None
    time_zone: str | None = None
    gaming_day_starts: time = time(6)
