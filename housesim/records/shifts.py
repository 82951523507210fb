"""The names that casinos give their shifts."""

import re

from housesim.core.words import squash

USUAL_DAYS = (
    ("day", "swing", "grave"),
    ("day", "swing", "night"),
    ("day", "evening", "night"),
    ("morning", "afternoon", "evening", "night"),
    ("early", "late", "night"),
    ("first", "second", "third"),
    ("am", "pm"),
)


def shift_key(name: str) -> str:
    key = re.sub(r"^shift|shift$", "", squash(name)).replace("graveyard", "grave")
    return key.removesuffix("s") if key in ("days", "nights", "graves") else key


def is_usual_shift(key: str) -> bool:
    """One letter, a number or a time, or a word such as swing. A name such as 24h is for the whole day."""
    return any(key in day for day in USUAL_DAYS) or bool(re.fullmatch(r"\w|(?!24)[0-9]\w*", key))
