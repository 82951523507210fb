"""A document and its parts, and the result of a command that carries one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from housesim.core.errors import Problem
from housesim.document.charts import Chart
from housesim.document.tables import Cell, Table, Tone

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Verdict:
    """The conclusion at the top of a report."""

    tone: Tone
    headline: str
    details: Sequence[str] = ()


@dataclass(frozen=True)
class Figure:
    """A headline figure."""

    label: str
    value: str
    note: str = ""


@dataclass(frozen=True)
class Facts:
    """A titled list of labels, each with its text."""

    title: str
    entries: Mapping[str, str]


Block = str | Facts | Table | Chart
"""A string is a paragraph of plain text."""


@dataclass(frozen=True)
class Section:
    """A titled part of a document. One that is not `in_terminal` appears only in the report's files."""

    title: str
    blocks: Sequence[Block]
    in_terminal: bool = True


@dataclass(frozen=True)
class Document:
    """A whole report, ready to be rendered as terminal text, HTML, PDF or a workbook."""

    kind: str
    title: str
    subtitle: str
    sections: Sequence[Section]
    verdict: Verdict | None = None
    figures: Sequence[Figure] = ()

    def records(self) -> dict[str, list[dict[str, Cell]]]:
        """The rows of every table, by the table's name."""
        records: dict[str, list[dict[str, Cell]]] = {}
        for section in self.sections:
            for block in section.blocks:
                if isinstance(block, Table) and block.name:
                    records.setdefault(block.name, []).extend(block.records())
        return records


@dataclass(frozen=True)
class CommandResult:
    """What a command gives: its JSON data, its document, and whether it passed.

    `data` has the keys of `--json`, with Decimal for money and Fraction for exact values.
    """

    data: dict[str, Any]
    document: Document
    ok: bool = True
    warnings: Sequence[Problem] = ()
    frames: "Mapping[str, pl.DataFrame]" = field(default_factory=dict)
    """More tables by name, too long to be part of the document."""

    def warned(self, warnings: Iterable[Problem]) -> "CommandResult":
        """The same result with `warnings` put before its own, each once."""
        return replace(self, warnings=list(dict.fromkeys([*warnings, *self.warnings])))
