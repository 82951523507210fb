"""What the check of one kind of record hands to the report."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from enum import Enum
from pathlib import Path, PureWindowsPath

import polars as pl

from housesim.auditing.coverage import Coverage
from housesim.records.formats import Format

Advance = Callable[[int], None]
"""Reports progress, in bytes of input."""


class RecordKind(Enum):
    """The kinds of record that an audit reads. Each value is the kind's name in a sentence."""

    TABLE_LOG = "table log"
    COUNT_SHEET = "count sheet"
    HAND_HISTORY = "hand history"


@dataclass
class RecordCounts:
    """Each record that is read is counted as exactly one of the other four. The report fails if it is not."""

    read: int = 0
    checked: int = 0
    unchecked: int = 0
    rejected: int = 0
    duplicate: int = 0

    def __add__(self, other: "RecordCounts") -> "RecordCounts":
        return RecordCounts(*map(operator.add, astuple(self), astuple(other)))

    @property
    def adds_up(self) -> bool:
        return self.read == self.checked + self.unchecked + self.rejected + self.duplicate


@dataclass(frozen=True)
class InputFile:
    """`label` is the file as the user named it, which is how findings name it."""

    path: Path
    label: str
    format: Format

    @property
    def name(self) -> str:
        """A Windows path is split at both kinds of slash, so a report is worded the same on any system."""
        return PureWindowsPath(self.label).name


@dataclass(frozen=True)
class Examination:
    findings: pl.DataFrame
    """As `findings.frame_of` makes it, with a row too for each record that is rejected or unchecked."""
    counts: Mapping[str, RecordCounts]
    """By the file's label."""
    rake: Mapping[str, int] = field(default_factory=dict)
    """As recorded, by currency. Every currency that was met has an entry."""
    notes: Sequence[str] = ()
    diagnosis: Sequence[str] = ()
    coverage: Sequence[Coverage] = ()
    results: object = None
    """The LogResults, CountResults or HistoryResults behind the report's sections on this kind of record."""
    record_kind: RecordKind | None = None
