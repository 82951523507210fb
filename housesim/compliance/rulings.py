"""What one rule says of one table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class Standing(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    NOT_CHECKED = "not_checked"


@dataclass(frozen=True)
class Ruling:
    standing: Standing
    expected: str | None
    actual: str
    remedy: str | None = None
    """The smallest change that would pass or, where nothing could be checked, what is missing."""
    remedy_keys: Mapping[str, Any] = field(default_factory=dict)
    """That change as values by dotted key, where there is one that can be written down."""
