"""Finds a sheet's headers, and gives the rows under each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.records.sheets.delimited import MAX_COLUMNS, CellSplitter, lines_of, split_line
from housesim.records.sheets.headers import Header, HeaderFinder, rank_of
from housesim.records.text import TextBlock, UnreadableError

ABOVE_THE_HEADER = "this row stands above the header; move the header to the top"
DAMAGED_RECORD = "this record"
"""Opens the fault of a row that is surely a record, however little of it could be read."""

_MAX_LINES_ABOVE_A_HEADER = 200
_HAS_FIGURES = re.compile(r"[0-9]{3}|[0-9][-/:.][0-9]")
_MAX_FIELDS_OF_A_SUMMARY = 5
_MIN_HEADINGS = 3
_POKER_SUMMARY = "hand,variant,players,button,"
NOT_CALCULATED = "#formula with no saved value; open the workbook and save it"
DAMAGED_CELL = "#damaged cell; open the workbook and save it"
UNKNOWN_TYPE = "#value of an unknown type; export it as text"
UNKNOWN_ZONE = "#time in an unknown zone; export it in UTC"
_OWN_ERRORS = "|".join((NOT_CALCULATED, DAMAGED_CELL, UNKNOWN_TYPE, UNKNOWN_ZONE))
_ERROR = rf"^(#N/A|#GETTING_DATA|#[A-Z][A-Z0-9/_]+[!?]|{_OWN_ERRORS})$"
# An amount, a time or a seat is refused when it is read. These would take an error for a name, or for a blank.
_TEXT_FIELDS = (
    "hand",
    "table",
    "game",
    "shift",
    "dealer",
    "player",
    "player_cards",
    "dealer_cards",
    "banker_cards",
    "shoe",
    "board",
    "action",
)


class NoHeaderError(UnreadableError):
    """A sheet has no header that can be used. A short one with no cards may be a workbook's cover or summary.

    `opening` has the cells of its first rows, from which to guess at its columns.
    """

    def __init__(
        self, reason: str, line: int | None, may_be_a_cover: bool, opening: Sequence[Sequence[str]] = ()
    ) -> None:
        super().__init__(reason, line)
        self.may_be_a_cover, self.opening = may_be_a_cover, opening


@dataclass(frozen=True)
class Rows:
    """A block of rows under one header, and the lines on which that header appears.

    `cells` has `line`, `fault` (why the row is malformed, or null) and a text column per heading, named by its index.
    """

    header: Header
    cells: pl.DataFrame
    header_lines: tuple[int, ...] = ()
    offsets: Sequence[int] = (0,)
    """What was added to the lines of each sheet, where the rows of several small files are read together."""
    unjoined: pl.DataFrame | None = None
    """The rows as they were written, if several were joined into each of `cells`."""
    may_have_errors: bool = True
    """False where it is known that no cell has the # with which an error such as #N/A starts."""

    def sheet_of(self, lines: pl.Series) -> NDArray[np.intp]:
        """The index into `offsets` of the sheet that each line is in."""
        return np.searchsorted(self.offsets, lines.to_numpy()) - 1


class FirstHeader(NamedTuple):
    """A sheet's first header: its index among the lines that are not empty, and its one or two lines."""

    place: int
    texts: tuple[str, ...]
    splitter: CellSplitter


class RowFinder:
    """Finds the header rows among a sheet's lines, and splits the lines under each into cells."""

    def __init__(self, finder: HeaderFinder, delimiters: str, quoting: bool) -> None:
        self._finder = finder
        self._delimiters = delimiters
        self._quoting = quoting
        self._headings: dict[str, CellSplitter] = {}
        self._heading_of = lru_cache(maxsize=4096)(self._read_heading)
        self._heading_of_two = lru_cache(maxsize=4096)(self._read_two_rows)
        edge = f"[{delimiters}]"
        no_letter = rf"[^\p{{L}}{delimiters}]*"
        self._has_a_number = f"(^|{edge})([A-Z]{{3}} )?{no_letter}[0-9]{no_letter}( [A-Z]{{3}})?({edge}|$)"

    def rows(self, blocks: Iterable[TextBlock | pl.DataFrame]) -> Iterator[Rows]:
        """Yield the rows under each header, from blocks of text or frames of `line` and `text`.

        Raises UnreadableError if there is no header, or at one that cannot be used.
        """
        heading = None
        above: list[pl.DataFrame] = []
        for given in blocks:
            if heading and isinstance(given, TextBlock) and (plain := self._plain_rows(given, heading)):
                yield plain
                continue
            block = lines_of(given) if isinstance(given, TextBlock) else given
            if heading is None:
                above.append(block.filter(pl.col("text").str.contains(r"[\p{L}\p{N}]")))
                block = pl.concat(above)
                if (first := self.first_header(block["text"][: _MAX_LINES_ABOVE_A_HEADER + 1].to_list())) is None:
                    if block.height > _MAX_LINES_ABOVE_A_HEADER:
                        break
                    continue
                heading = first.splitter
                self._headings |= dict.fromkeys(first.texts, heading)
                cells = heading.cells(block[: first.place])
                yield Rows(heading.header, cells.with_columns(fault=pl.lit(ABOVE_THE_HEADER)))
                block = block[first.place :]
            for heading, lines, header_lines in self._parts(block, heading):  # noqa: B020
                yield Rows(heading.header, heading.cells(lines), header_lines)
        if heading is None:
            self._refuse(pl.concat(above) if above else pl.DataFrame(schema=["line", "text"]))

    def first_header(self, texts: Sequence[str]) -> FirstHeader | None:
        """The first header among a sheet's opening lines, or else the first that lacks only what a title may give."""
        if texts and texts[0].startswith(_POKER_SUMMARY):
            return None
        lacking = None
        for found in self._headers_among(texts):
            if not found.splitter.header.fault:
                return found
            lacking = lacking or (found if found.splitter.header.lacks else None)
        return lacking

    def other_headers(self, lines: pl.DataFrame) -> list[int]:
        """The `line` of each `text` that may be a header."""
        return [line for _, line, text in self._candidates(lines).iter_rows() if self._heading_of(text)]

    def _plain_rows(self, block: TextBlock, heading: CellSplitter) -> Rows | None:
        """The rows of a block that has no header and no malformed line. Most of a long log need not be cut in lines."""
        if any(text.encode() in block.content for text in self._headings):
            return None
        if (cells := heading.plain_cells(block)) is None:
            return None
        # A header has no numbers. So if one column is all whole numbers, the slower search for a header is spared.
        numbers = (each for each in cells.drop("line", "fault").iter_columns() if each[0].isdigit())
        has_column_of_numbers = any(not each.cast(pl.UInt64, strict=False).has_nulls() for each in numbers)
        if not has_column_of_numbers and self.other_headers(lines_of(block)):
            return None
        return Rows(heading.header, cells, may_have_errors=b"#" in block.content)

    def _headers_among(self, texts: Sequence[str]) -> Iterator[FirstHeader]:
        for place, (text, below) in enumerate(zip_longest(texts[:_MAX_LINES_ABOVE_A_HEADER], texts[1:], fillvalue="")):
            alone = self._heading_of(text)
            is_data = any(
                _HAS_FIGURES.search(each) or re.search(self._finder.hand_pattern, each) for each in (below, text)
            )
            if not is_data and (both := self._heading_of_two(text, below)):
                rivals = filter(None, (alone, self._heading_of(below)))
                if all(rank_of(both.header) > rank_of(each.header) for each in rivals):
                    yield FirstHeader(place, (text, below), both)
            if alone:
                yield FirstHeader(place, (text,), alone)

    def _refuse(self, lines: pl.DataFrame) -> None:
        opening = lines[:_MAX_LINES_ABOVE_A_HEADER].select("line", "text").rows()
        texts = [text for _, text in opening]
        near = [(each.splitter.header, opening[each.place][0]) for each in self._headers_among(texts)]
        delimiter = max(
            self._delimiters, key=lambda each: sorted(text.count(each) for text in texts or [""])[len(texts) // 2]
        )
        cells = [split_line(text, delimiter, self._quoting)[:MAX_COLUMNS] for text in texts]
        is_slight = lines.height <= _MAX_LINES_ABOVE_A_HEADER and not any(
            re.search(self._finder.hand_pattern, text) for _, text in opening
        )
        if opening and opening[0][1].startswith(_POKER_SUMMARY):
            raise UnreadableError("is a poker run's summary, which cannot be replayed; log the run as .phhs", 1)
        if near:
            header, line = max(near, key=lambda each: len(each[0].places))
            raise header_error(header, line, is_slight, cells)
        raise NoHeaderError(
            "is no table log, count sheet or hand history that housesim knows: no row near the top has headings such "
            "as player_cards or opener; if its headings are others, name them in a --columns file",
            opening[0][0] if opening else None,
            is_slight,
            cells,
        )

    def _parts(
        self, block: pl.DataFrame, heading: CellSplitter
    ) -> Iterator[tuple[CellSplitter, pl.DataFrame, tuple[int, ...]]]:
        """The runs of lines that stand under one header, with the lines on which it is repeated."""
        start = 0
        repeats: list[int] = []
        for place, line, candidate in self._candidates(block).iter_rows():
            if (found := self._headings.get(candidate) or self._heading_of(candidate)) is None:
                continue
            if found is not heading:
                # A title may hold a few words that are also headings.
                if found.header.fault and len(found.header.places) * 2 < len(heading.header.places):
                    continue
                yield heading, block[start:place].filter(~pl.col("line").is_in(repeats)), tuple(repeats)
                if found.header.fault and not (found.header.lacks and heading.header.lacks):
                    raise UnreadableError(f"{found.header.fault}; the file is not read past it", line)
                heading, start, repeats = self._headings.setdefault(candidate, found), place, []
            repeats.append(line)
        yield heading, block[start:].filter(~pl.col("line").is_in(repeats)), tuple(repeats)

    def _candidates(self, block: pl.DataFrame) -> pl.DataFrame:
        """The `place`, `line` and `text` of the lines that may be headers."""
        text = pl.col("text")
        candidates = block.with_row_index("place").filter(
            text.is_in(list(self._headings)) | ~text.str.contains(self._has_a_number)
        )
        has_cards = text.str.contains(self._finder.hand_pattern)
        has_cells = text.str.count_matches(f"[^{self._delimiters}]+") >= _MIN_HEADINGS
        return candidates.filter(text.is_in(list(self._headings)) | (has_cells & ~has_cards))

    def _read_two_rows(self, upper: str, lower: str) -> CellSplitter | None:
        """Two rows as one header. A heading in the upper one spans the blank cells after it, as a merged cell does."""
        cut = []
        for delimiter in (each for each in self._delimiters if each in upper and each in lower):
            rows = (split_line(text, delimiter, self._quoting)[:MAX_COLUMNS] for text in (upper, lower))
            group, cells = "", []
            for above, own in (map(str.strip, pair) for pair in zip_longest(*rows, fillvalue="")):
                cells.append(self._finder.joined_heading(above or (group if own else ""), own))
                group = (above or group) if own and own != above else ""
            cut.append((delimiter, cells))
        return self._best_of(cut)

    def _read_heading(self, text: str) -> CellSplitter | None:
        cut = [
            (delimiter, split_line(text, delimiter, self._quoting))
            for delimiter in self._delimiters
            if delimiter in text
        ]
        return self._best_of(cut)

    def _best_of(self, cut: Sequence[tuple[str, Sequence[str]]]) -> CellSplitter | None:
        found = [
            CellSplitter(header, delimiter, len(cells), self._quoting)
            for delimiter, cells in cut
            if (header := self._finder.header_of(cells[:MAX_COLUMNS]))
        ]
        return max(found, key=lambda each: rank_of(each.header), default=None)


def header_error(
    header: Header, line: int | None, is_slight: bool, opening: Sequence[Sequence[str]] = (), more: str = ""
) -> NoHeaderError:
    """The error for a header that has a fault. `is_slight` says that the sheet is short, and has no cards."""
    may_be_a_cover = is_slight and len(header.places) <= _MAX_FIELDS_OF_A_SUMMARY
    return NoHeaderError(f"{header.fault}{more}", line, may_be_a_cover, opening)


def is_short(rows: int) -> bool:
    """Whether a sheet has so few rows that it may be a workbook's cover or summary."""
    return rows <= _MAX_LINES_ABOVE_A_HEADER


def opening_of(rows: Rows) -> list[Sequence[str]]:
    """The headings and the cells of the first rows, as a NoHeaderError holds them."""
    places = [str(place) for place in range(len(rows.header.headings))]
    return [rows.header.headings, *rows.cells.head(_MAX_LINES_ABOVE_A_HEADER).select(places).rows()]


def with_errors_rejected(rows: Rows) -> Rows:
    """`rows`, with a `fault` on each row that has an error such as #N/A in a text column that is read."""
    faults = [
        pl.when(cell.str.contains(_ERROR)).then(pl.format(f"{field}: '{{}}' cannot be read; correct the cell", cell))
        for field in _TEXT_FIELDS
        for place in rows.header.places.get(field, ())
        if rows.may_have_errors and rows.cells[str(place)].str.starts_with("#").any()
        for cell in [pl.col(str(place))]
    ]
    return replace(rows, cells=rows.cells.with_columns(fault=pl.coalesce("fault", *faults))) if faults else rows
