"""Puts a recorded hand's time on the casino's clock."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from housesim.auditing.rule_book import RulesUnknownError
from housesim.core.words import quoted
from housesim.records.histories.hand import HandRecord

# Names that poker sites print all year, summer time or not.
_ZONES = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
    "AT": "America/Halifax",
    "AKT": "America/Anchorage",
    "BRT": "America/Sao_Paulo",
    "WET": "Europe/Lisbon",
    "CET": "Europe/Paris",
    "EET": "Europe/Helsinki",
    "MSK": "Europe/Moscow",
    "AET": "Australia/Sydney",
    "NZT": "Pacific/Auckland",
}
# CST, IST and AST each name several zones, and are known only as the casino's own.
_HOURS_AHEAD = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8}
_HOURS_AHEAD |= {"HST": -10, "ADT": -3, "ART": -3, "BST": 1, "WEST": 1, "CEST": 2, "EEST": 3, "MSD": 4, "MSKS": 4}
_HOURS_AHEAD |= {"SAST": 2, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AWST": 8, "AEST": 10, "AEDT": 11, "Z": 0}
_HOURS_AHEAD |= {"NZST": 12, "NZDT": 13}
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(\d\d?)(?::?(\d\d))?")


def house_time(record: HandRecord, house_zone: ZoneInfo | None) -> datetime | None:
    """A hand's time on the casino's clock, or as recorded if either time zone is not given.

    Raises RulesUnknownError if the record names a time zone that is not known.
    """
    if not (house_zone and record.time and record.zone):
        return record.time
    try:
        zone = _zone(record.zone.strip(), record.time, house_zone)
        return record.time.replace(tzinfo=zone).astimezone(house_zone).replace(tzinfo=None)
    except (KeyError, ValueError, OSError, OverflowError):
        raise RulesUnknownError(f"its time zone, {quoted(record.zone)}, is not known") from None


def _zone(name: str, time: datetime, house_zone: ZoneInfo) -> tzinfo:
    letters = name.upper()
    if letters in _ZONES:
        return ZoneInfo(_ZONES[letters])
    for season in (time, time.replace(month=1, day=1), time.replace(month=7, day=1)):
        if house_zone.tzname(season) == letters:
            return timezone(house_zone.utcoffset(season) or timedelta())
    if letters in _HOURS_AHEAD:
        return timezone(timedelta(hours=_HOURS_AHEAD[letters]))
    if offset := _OFFSET.fullmatch(letters):
        return timezone(int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    return ZoneInfo(name)
