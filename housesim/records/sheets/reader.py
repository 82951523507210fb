"""What the readers of table logs and count sheets share."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.core.money import USD, Currency
from housesim.records.sheets.amounts import AmountReader
from housesim.records.sheets.coded import Faults, GrowingArray
from housesim.records.sheets.headers import Header, spellings_of
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.row_classifier import RowClassifier
from housesim.records.sheets.rows import Rows
from housesim.records.sheets.totals import SummedRows, TotalAmount, TotalMatcher
from housesim.records.sheets.unread_columns import UnreadColumns

TITLE = "the title"

_LONGEST_QUOTE = 60
_NO_REJECTS = pl.DataFrame(schema={"line": pl.UInt32, "message": pl.String})


class Taken(NamedTuple):
    """The first value that a sheet's rows were given for a field that has no column, and where it stood."""

    value: str
    source: str

    @property
    def is_from_a_name(self) -> bool:
        """Whether it stood in the name of the sheet or the file, which is less sure than a title."""
        return self.source != TITLE


@dataclass
class SheetSummary:
    """How one sheet was read: its counts of records, rejected rows, totals and titles, and its unread columns."""

    file: str
    sheet: str | None
    kind: str
    currency: Currency = USD
    read: int = 0
    rejected: pl.DataFrame = field(default_factory=lambda: _NO_REJECTS)
    """`line` and `message`; in a table log also the `hand` and its `number`, if the row has them."""
    skipped_lines: int = 0
    """The number of titles, footers and running totals."""
    totals: int = 0
    matched_totals: dict[int, list[TotalAmount]] = field(default_factory=dict)
    """By line: the amounts of each total row whose own rows could be found and added up."""
    unread_columns: Sequence[str] = ()
    unread_money: Sequence[str] = ()
    unread_voids: Sequence[str] = ()
    ignored_columns: Sequence[str] = ()
    headers: Sequence[Header] = ()
    summed_lines: Sequence[int] = ()
    """The lines of the total rows that are not labeled as totals."""
    stated_rows: int = 0
    """The most records that a title or a footer says there are."""
    unchecked_claims: Sequence[str] = ()
    """Titles, footers and running totals that say something of the records which cannot be checked."""
    has_only_dates: bool = False
    taken: Mapping[str, Taken] = field(default_factory=dict)
    """The table, date and shift that were taken from a title or a name."""
    joined_rows: int = 0
    """In a sheet with a row for each wager or transaction, the rows that were joined to an earlier one."""
    wager_lines: pl.DataFrame | None = None
    """In a log with a row for each wager: its `own_line`, its `wager`, and the first `line` of its seat."""

    @property
    def unchecked_totals(self) -> int:
        """The number of total rows that could not be checked against the rows that they add up."""
        return self.totals - len(self.matched_totals)

    @property
    def title(self) -> str:
        """The sheet's name in reports: the file name without folders, and the worksheet's name if it has one."""
        # A Windows path is split at both kinds of slash, so a report is worded the same on any system.
        name = PureWindowsPath(self.file).name
        return f"{name} (sheet {self.sheet})" if self.sheet else name

    @property
    def prefix(self) -> str:
        """What a finding's message starts with, to say which worksheet its line is in."""
        return f"sheet {self.sheet}: " if self.sheet else ""

    def cite(self, line: int, from_sheet: "SheetSummary") -> str:
        """One of this sheet's lines in words, for a finding about `from_sheet`, which may be the same one."""
        return f"line {line}" if from_sheet is self else f"line {line} of {self.title}"


class SheetReader(ABC):
    """Base class for reading one sheet: call `add` with each block of rows, then `finish`, which fills in `summary`."""

    money: Sequence[str]
    """The fields that hold amounts."""
    identity: Sequence[str]
    """The fields that identify a record, and that an unlabeled total leaves blank."""
    is_mostly_money: ClassVar[bool] = False
    """Whether an unknown column of numbers is presumed to be money."""

    def __init__(self, summary: SheetSummary, options: ReadingOptions, is_typed: bool) -> None:
        self.summary = summary
        self._options = options
        self._is_typed = is_typed
        self._classifier = RowClassifier(self.money, self.identity)
        self._lines = GrowingArray(np.uint32)
        self._malformed: list[tuple[int, str]] = []
        self._headers: list[Header] = []
        self._unread = UnreadColumns(self.is_mostly_money)

    def add(self, rows: Rows) -> None:
        """Take in a block of rows, keeping its records and setting aside titles, totals and malformed rows."""
        if rows.header not in self._headers:
            self._headers.append(rows.header)
        cells = self._classifier.records(rows, self._is_surely_a_record(rows.header))
        if cells["fault"].null_count() < cells.height:
            self._malformed += cells.select("line", "fault").drop_nulls().rows()
            cells = cells.filter(pl.col("fault").is_null())
        if cells.height:
            self._lines.add(cells["line"].to_numpy())
            self._add_records(rows.header, cells)
            tallied = cells if rows.unjoined is None else rows.unjoined
            self._unread.add(rows.header, tallied, rows.sheet_of(tallied["line"]) if len(rows.offsets) > 1 else None)

    def parts(self, offsets: Sequence[int], summaries: Sequence[SheetSummary]) -> Iterator[Self]:
        """A reader for each of several sheets whose rows were added together, as if it had been given its own alone.

        `offsets` are those of the rows. Each part is still to be finished, and infers its formats from its own rows.
        """
        edges = np.searchsorted(self._line_numbers, [*offsets, np.iinfo(np.uint32).max], "right").tolist()
        malformed: dict[int, list[tuple[int, str]]] = {}
        for line, fault in self._malformed:
            sheet = bisect_left(offsets, line) - 1
            malformed.setdefault(sheet, []).append((line - offsets[sheet], fault))
        for sheet, classifier in enumerate(self._classifier.parts(offsets)):
            part, rows = copy(self), slice(edges[sheet], edges[sheet + 1])
            part.summary, part._classifier, part._unread = summaries[sheet], classifier, self._unread.part(sheet)
            part._malformed, part._lines = malformed.get(sheet, []), GrowingArray(np.uint32)
            part._lines.add(self._line_numbers[rows] - offsets[sheet])
            part._keep(rows)
            yield part

    @abstractmethod
    def finish(self) -> None:
        """Parse the collected cells, now that the date and number formats can be inferred from the whole sheet.

        Raises UnreadableError if the order of day and month stays ambiguous.
        """

    @abstractmethod
    def _is_surely_a_record(self, header: Header) -> pl.Expr: ...

    @abstractmethod
    def _add_records(self, header: Header, cells: pl.DataFrame) -> None: ...

    @abstractmethod
    def _keep(self, rows: slice) -> None:
        """In a shallow copy, replace each thing that `_add_records` collected with its part for these rows."""

    @property
    def _line_numbers(self) -> NDArray[Any]:
        return self._lines.values

    def _amount_reader(self, texts: Sequence[str]) -> AmountReader:
        in_totals = [text for total in self._classifier.totals for text in total.amounts.values()]
        reader = AmountReader([*texts, *in_totals], self._options.decimal_mark, self._options.currency, self._is_typed)
        self.summary.currency = reader.currency
        return reader

    def _accepted(self, faults: Sequence[Faults]) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        """The line of each row that was added, and whether it is free of faults. Puts the rejects in `summary`."""
        lines = self._line_numbers
        is_valid = np.ones(len(lines), np.bool_)
        unrecognized, self.summary.skipped_lines = self._classifier.unrecognized()
        neither = f"is neither a row of a {self.summary.kind}, nor a title or a total"
        unread = [*self._malformed, *((row.line, f"'{row.text[:_LONGEST_QUOTE]}' {neither}") for row in unrecognized)]
        rejected = [pl.DataFrame(unread, _NO_REJECTS.schema, orient="row")] if unread else []
        for each in (each for each in faults if len(each.rows)):
            is_valid[each.rows] = False
            rejected.append(pl.DataFrame({"line": lines[each.rows], "message": each.reasons}))
        if rejected:
            messages = pl.col("message").str.join("; ")
            self.summary.rejected = pl.concat(rejected).group_by("line").agg(messages).sort("line")
        self.summary.read = len(lines) + len(unread)
        self.summary.stated_rows, self.summary.unchecked_claims = (
            self._classifier.stated_rows(),
            [*self.summary.unchecked_claims, *self._classifier.claims()],
        )
        self._summarize_columns()
        return lines, is_valid

    def _summarize_columns(self) -> None:
        """A column is ignored if the columns file says so, or says `none` of the field that it would be read as."""
        summary, options = self.summary, self._options
        unwanted = {key for heading in options.ignored for key in spellings_of(heading)}
        for header in self._headers:
            switched_off = (field for field, headings in options.columns.items() if not headings)
            unwanted.update(key for field in switched_off for key in header.layout.spellings.get(field, ()))
        summary.headers = self._headers
        summary.unread_columns = list(dict.fromkeys(name for header in self._headers for name in header.unread))
        names = dict.fromkeys(name for header in self._headers for name in header.unread_places.values())
        summary.ignored_columns = [name for name in names if spellings_of(name) & unwanted]
        summary.unread_money = [name for name in self._unread.with_money() if name not in summary.ignored_columns]
        summary.unread_voids = [name for name in self._unread.with_voids() if name not in summary.ignored_columns]

    def _match_totals(self, rows: SummedRows, reader: AmountReader) -> None:
        classifier, summary = self._classifier, self.summary
        matcher = TotalMatcher(classifier.totals, classifier.header_lines, rows, summary.rejected["line"].to_list())
        summary.matched_totals = matcher.matched(reader)
        summary.totals = len(classifier.totals) - len(matcher.running)
        summary.unchecked_claims = [*summary.unchecked_claims, *(each.label for each in matcher.running)]
        summary.skipped_lines += len(matcher.running)
