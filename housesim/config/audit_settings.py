"""The keys that only an audit reads: how the casino divides its day, and how far a count may be off."""

import re
from datetime import date, time
from functools import partial
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AliasChoices, BeforeValidator, ConfigDict, Field, model_validator

from housesim.config.fields import Amount, Flag, PlainPercent, Section, Text, from_text, whole_number, written_as
from housesim.core.words import choose, closest, quoted, squash

_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAYS = {name[:letters]: name for letters in (None, 3) for name in _DAY_NAMES}


def parse_time_of_day(text: str) -> time:
    """Read a time such as `06:00` or `6 pm`."""
    match = re.fullmatch(r"(\d{1,2})(?::(\d\d)(?::(\d\d))?)? ?(?:([ap])\.?m\.?)?", text.strip().lower(), re.ASCII)
    if match and (match[2] or match[4]):
        hour, minute, second = (int(part or 0) for part in match.groups()[:3])
        if hour <= (12 if match[4] else 23) and max(minute, second) < 60:
            return time(hour % 12 + 12 * (match[4] == "p") if match[4] else hour, minute, second)
    raise ValueError(f"{quoted(text)} is no time of day; write one such as 06:00")


def _parse_time_zone(text: str) -> str:
    names = sorted(available_timezones())
    if name := next((name for name in names if squash(name) == squash(text)), None):
        return ZoneInfo(name).key
    raise ValueError(f"{quoted(text)} is no time zone; write one such as {closest(text, names) or 'America/New_York'}")


def _parse_day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise ValueError(f"{quoted(text)} is no date; write one such as 2026-03-15") from None


def _as_list(value: object) -> object:
    if isinstance(value, str):
        return [each.strip() for each in value.split(",") if each.strip()]
    return [value] if isinstance(value, dict) else value


TimeOfDay = Annotated[time, from_text(parse_time_of_day), written_as(time.isoformat)]


Names = Annotated[tuple[Text, ...], BeforeValidator(_as_list)]
Day = Annotated[date, from_text(_parse_day), written_as(date.isoformat)]
Weekday = Annotated[str, from_text(partial(choose, choices=_WEEKDAYS))]


class Closure(Section):
    """When some tables were closed. A key that is left out means all: every table, every shift or every day."""

    model_config = ConfigDict(serialize_by_alias=True)

    tables: Names | None = Field(None, validation_alias=AliasChoices("tables", "table"))
    shifts: Names | None = Field(None, validation_alias=AliasChoices("shifts", "shift"))
    weekdays: Annotated[tuple[Weekday, ...], BeforeValidator(_as_list)] | None = None
    dates: Annotated[tuple[Day, ...], BeforeValidator(_as_list)] | None = Field(
        None, validation_alias=AliasChoices("dates", "date")
    )
    start: Day | None = Field(None, alias="from")
    until: Day | None = None

    @model_validator(mode="after")
    def _says_when(self) -> "Closure":
        if not (self.shifts or self.weekdays or self.dates or self.start or self.until):
            raise ValueError("this does not say when; add dates, from, until, weekdays or shifts")
        if self.start and self.until and self.start > self.until:
            raise ValueError("until is before from; correct one")
        return self

    def covers_day(self, day: date) -> bool:
        """Whether the closure's dates and weekdays include `day`."""
        is_within = (self.start or date.min) <= day <= (self.until or date.max) and day in (self.dates or [day])
        return is_within and (not self.weekdays or _DAY_NAMES[day.weekday()] in self.weekdays)


class AuditSettings(Section):
    """The keys under `audit:` in a config."""

    gaming_day_starts: TimeOfDay = time(6)
    shifts: Annotated[dict[str, TimeOfDay], BeforeValidator(lambda value: value or {})] = Field(default_factory=dict)
    """When each shift starts, by its name."""
    time_zone: Annotated[str, from_text(_parse_time_zone)] | None = None
    opener_threshold: Amount | None = None
    win_threshold: Amount = 0
    closed: Annotated[tuple[Closure, ...], BeforeValidator(_as_list)] | None = None
    tables_without_hands: Names | None = None
    """Tables or games whose hands are not recorded, so that their count cannot be checked against them."""
    drop_includes_markers: Flag | None = None
    drop_includes_front_money: Flag | None = None
    drop_includes_coupons: Flag | None = None
    """Both are in the drop box, so the drop is taken to hold them unless this says otherwise."""
    house_edges: dict[str, PlainPercent] | None = None
    """What the house expects of each unit bet, by game or table, for a count sheet that gives the bets."""
    unusual_multiple: Annotated[int, whole_number(0, 10**9)] | None = None
    """How many times a table's usual high an amount may be before it is queried. Zero queries none."""

    @model_validator(mode="after")
    def _shifts_divide_the_day(self) -> "AuditSettings":
        if len(set(self.shifts.values())) < len(self.shifts):
            raise ValueError("two shifts start at the same time; correct one")
        if self.shifts and self.gaming_day_starts not in self.shifts.values():
            start = f"{self.gaming_day_starts:%H:%M}"
            raise ValueError(f"no shift starts with the gaming day, at {start}; set gaming_day_starts to match one")
        return self
