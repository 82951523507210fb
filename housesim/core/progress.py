"""What a `progress` function is told while a command works, and how it stops the command."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """A figure of a simulation so far, such as one wager's house edge."""

    name: str
    value: float
    standard_error: float | None = None
    exact: float | None = None
    """The value on which it should close, where that is known."""
    is_rate: bool = False


@dataclass(frozen=True)
class Progress:
    """How far one stage of a command has come. A `total` of 0 means that the stage's length is not known."""

    label: str
    done: int
    total: int
    unit: str | None = None
    """`hands` or `events`. None for the bytes of an audit and the steps of a solver, where only the share matters."""
    estimates: tuple[Estimate, ...] = ()


class Cancelled(Exception):  # noqa: N818 (to stop is no error)
    """Raised by a `progress` function to stop the command. It comes out of the command, and no report is written."""


ProgressOption = bool | Callable[[Progress], object]
"""The `progress` argument: whether to show bars, or a function to call in their place."""
