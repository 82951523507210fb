"""The order of a day's shifts."""

import re
from collections.abc import Iterable
from datetime import time

from housesim.config.audit_settings import AuditSettings
from housesim.records.shifts import USUAL_DAYS, shift_key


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
