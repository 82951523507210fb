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
    """Headings by field: one, one for each card, several whose amounts add up, or none if it is not to be read."""
    types: Mapping[str, str] = field(default_factory=dict)
    """In a sheet with a row for each wager or transaction: the field that each of the user's own words stands for."""
    ignored: tuple[str, ...] = ()
    """Headings of columns that hold money, and that the user knows to be no part of the audit."""
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    blank_result_is_zero: bool = False
    corrections_restate: bool = False
    """A correction's result replaces what was paid. Otherwise it is added to it."""
    paid_is_winnings: bool = False
    """What a log says was paid leaves out the stakes that were handed back."""
    net_is_the_houses: bool = False
    """A log's net result is positive when the house wins."""
    currency: Currency | None = None
    time_zone: str | None = None
    gaming_day_starts: time = time(6)

    @property
    def day_start(self) -> int:
        """When the gaming day starts, in seconds after midnight."""
        start = self.gaming_day_starts
        return start.hour * 3600 + start.minute * 60 + start.second
