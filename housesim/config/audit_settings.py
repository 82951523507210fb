"""The keys that only an audit reads: how the casino divides its day, and how far a count may be off."""

import re
from datetime import time
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BeforeValidator, Field, model_validator

from housesim.config.fields import Amount, from_text, written_as
from housesim.config.section import Section
from housesim.core.words import closest, quoted, squash


def parse_time_of_day(text: str) -> time:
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


TimeOfDay = Annotated[time, from_text(parse_time_of_day), written_as(time.isoformat)]


class AuditSettings(Section):
    gaming_day_starts: TimeOfDay = time(6)
    shifts: Annotated[dict[str, TimeOfDay], BeforeValidator(lambda value: value or {})] = Field(default_factory=dict)
    """When each starts."""
    time_zone: Annotated[str, from_text(_parse_time_zone)] | None = None
    opener_threshold: Amount | None = None
    win_threshold: Amount = 0

    @model_validator(mode="after")
    def _shifts_divide_the_day(self) -> "AuditSettings":
        if len(set(self.shifts.values())) < len(self.shifts):
            raise ValueError("two shifts start at the same time; correct one")
        if self.shifts and self.gaming_day_starts not in self.shifts.values():
            start = f"{self.gaming_day_starts:%H:%M}"
            raise ValueError(f"no shift starts with the gaming day, at {start}; set gaming_day_starts to match one")
        return self
