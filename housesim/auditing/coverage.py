"""What an audit compared with what, and what it did not. A verdict claims no more than this."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from housesim.core.words import listed

_MOST_NAMES = 6


class Reach(StrEnum):
    NOT_COMPARED = "not_compared"
    """It was given, or should have been, and was not understood or not compared. The audit cannot pass."""
    COMPARED = "compared"
    OUT_OF_SCOPE = "out_of_scope"
    """Nothing was given that could show it to be right or wrong."""


@dataclass(frozen=True)
class Coverage:
    check: str
    """The name by which scripts know it."""
    status: Reach
    message: str
    leads: bool = False
    """Whether the verdict itself says it, as it does all that was not compared."""


def compared(check: str, message: str, leads: bool = False) -> Coverage:
    return Coverage(check, Reach.COMPARED, message, leads)


def not_compared(check: str, message: str) -> Coverage:
    return Coverage(check, Reach.NOT_COMPARED, message, leads=True)


def out_of_scope(check: str, message: str, leads: bool = False) -> Coverage:
    return Coverage(check, Reach.OUT_OF_SCOPE, message, leads)


def first_few(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES
    return listed([*names[:_MOST_NAMES], f"{more:,} more"] if more > 1 else names)
