"""A document and its parts, and the result of a command that carries one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal

from housesim.core.errors import Problem
from housesim.document.charts import Chart
from housesim.document.tables import Cell, Kind, Table, Tone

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


@dataclass(frozen=True)
class SignOff:
    """Lines for a name, a signature and a date. Each role, such as `Prepared by`, has a name or is left blank."""

    names: Mapping[str, str]


Block = str | Facts | Table | Chart | SignOff
"""A string is a paragraph of plain text."""


@dataclass(frozen=True)
class Section:
    """A titled part of a document. One that is not `in_terminal` appears only in the report's files."""

    title: str
    blocks: Sequence[Block]
    in_terminal: bool = True
    on_pages: bool = True
    """If not, its tables are still kept as CSV files, frames and worksheets."""


def tables_only(tables: Iterable[Table], title: str = "") -> Section:
    """A section for tables that are too detailed for any page."""
    return Section(title, list(tables), in_terminal=False, on_pages=False)


@dataclass(frozen=True)
class Formula:
    """A workbook's live cell, with the value that it has until something is changed. Its text is never a user's."""

    text: str
    value: float | Fraction


@dataclass(frozen=True)
class WorksheetRow:
    """One row of a Worksheet: each cell with its kind."""

    cells: Sequence[tuple[Cell | Formula, Kind]] = ()
    style: Literal["plain", "title", "note", "heading", "total"] = "plain"
    inputs: Sequence[int] = ()
    """The places of the cells that a reader is meant to change."""


@dataclass(frozen=True)
class Worksheet:
    """A sheet that only a workbook has, laid out cell by cell so that its formulas can refer to each other."""

    name: str
    about: str
    rows: Sequence[WorksheetRow]


@dataclass(frozen=True)
class Document:
    """A whole report, ready to be rendered as terminal text, HTML, PDF or a workbook."""

    kind: str
    title: str
    subtitle: str
    sections: Sequence[Section]
    verdict: Verdict | None = None
    figures: Sequence[Figure] = ()
    is_compact: bool = False
    """Whether it is set tightly and with no list of contents, to be printed and signed."""
    worksheets: Sequence[Worksheet] = ()
    summary_sections: int = 0
    """How many of the first sections are a summary, which a PDF sets on pages of its own before its contents."""

    @property
    def shown_sections(self) -> list[Section]:
        """The sections that the page and the PDF have."""
        return [section for section in self.sections if section.on_pages]

    def records(self) -> dict[str, list[dict[str, Cell]]]:
        """The rows of every table, by the table's name."""
        records: dict[str, list[dict[str, Cell]]] = {}
        for section in self.sections:
            for block in section.blocks:
                if isinstance(block, Table) and block.name:
                    records.setdefault(block.name, []).extend(block.records())
        return records


@dataclass(frozen=True)
class FormColumns:
    """The columns of a worksheet that a reader is to fill in, each with its choices if it has any."""

    about: str
    choices: Mapping[str, Sequence[str]]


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
    forms: Mapping[str, FormColumns] = field(default_factory=dict)
    """What is to be filled in, in some of `frames`."""

    def warned(self, warnings: Iterable[Problem]) -> "CommandResult":
        """The same result with `warnings` put before its own, each once."""
        return replace(self, warnings=list(dict.fromkeys([*warnings, *self.warnings])))
