"""The names that casinos give their shifts."""

import re
from functools import lru_cache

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


@lru_cache(maxsize=256)
def shift_key(name: str) -> str:
    """A shift's name normalized for comparison, so that `Graveyard Shift` and `graves` both give `grave`."""
    key = re.sub(r"^shift|shift$", "", squash(name)).replace("graveyard", "grave")
    return key.removesuffix("s") if key in ("days", "nights", "graves") else key


def is_whole_day(key: str) -> bool:
    """Whether a normalized shift name, such as `24h`, `allday` or a blank, stands for the whole gaming day."""
    return bool(re.fullmatch(r"|24(h|hrs?|hours?)?|all|daily|(all|full|whole|gaming)day", key))
