"""Finds a sheet's headers, and gives the rows under each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import polars as pl

from housesim.records.sheets.delimited import MAX_COLUMNS, CellSplitter, split_line
from housesim.records.sheets.headers import Header, HeaderFinder
from housesim.records.text import UnreadableError

ABOVE_THE_HEADER = "this row stands above the header; move the header to the top"

_MAX_LINES_ABOVE_A_HEADER = 200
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
    """A sheet has no header that can be used. A short one with no cards may be a workbook's cover or summary."""

    def __init__(self, reason: str, line: int | None, may_be_a_cover: bool) -> None:
        super().__init__(reason, line)
        self.may_be_a_cover = may_be_a_cover


@dataclass(frozen=True)
class Rows:
    """A block of rows under one header, and the lines on which that header appears.

    `cells` has `line`, `fault` (why the row is malformed, or null) and a text column per heading, named by its index.
    """

    header: Header
    cells: pl.DataFrame
    header_lines: tuple[int, ...] = ()


class RowFinder:
    """Finds the header rows among a sheet's lines, and splits the lines under each into cells."""

    def __init__(self, finder: HeaderFinder, delimiters: str, quoting: bool) -> None:
        self._finder = finder
        self._delimiters = delimiters
        self._quoting = quoting
        self._headings: dict[str, CellSplitter] = {}
        self._heading_of = lru_cache(maxsize=4096)(self._read_heading)
        edge = f"[{delimiters}]"
        no_letter = rf"[^\p{{L}}{delimiters}]*"
        self._has_a_number = f"(^|{edge})([A-Z]{{3}} )?{no_letter}[0-9]{no_letter}( [A-Z]{{3}})?({edge}|$)"

    def rows(self, blocks: Iterable[pl.DataFrame]) -> Iterator[Rows]:
        """Yield the rows under each header, from frames of `line` and `text`.

        Raises UnreadableError if there is no header, or at one that cannot be used.
        """
        heading = None
        above: list[pl.DataFrame] = []
        for block in blocks:
            if heading is None:
                above.append(block.filter(pl.col("text").str.contains(r"[\p{L}\p{N}]")))
                block = pl.concat(above)
                if (first := self._first_header(block)) is None:
                    if block.height > _MAX_LINES_ABOVE_A_HEADER:
                        break
                    continue
                heading = self._headings[block["text"][first]]
                cells = heading.cells(block[:first])
                yield Rows(heading.header, cells.with_columns(fault=pl.lit(ABOVE_THE_HEADER)))
                block = block[first:]
            for heading, lines, header_lines in self._parts(block, heading):  # noqa: B020
                yield Rows(heading.header, heading.cells(lines), header_lines)
        if heading is None:
            self._refuse(pl.concat(above) if above else pl.DataFrame(schema=["line", "text"]))

    def _first_header(self, block: pl.DataFrame) -> int | None:
        for place, text in enumerate(block["text"][:_MAX_LINES_ABOVE_A_HEADER]):
            if (heading := self._heading_of(text)) and not heading.header.fault:
                self._headings[text] = heading
                return place
        return None

    def _refuse(self, lines: pl.DataFrame) -> None:
        opening = lines[:_MAX_LINES_ABOVE_A_HEADER].select("line", "text").rows()
        near = [(heading.header, line) for line, text in opening if (heading := self._heading_of(text))]
        is_slight = lines.height <= _MAX_LINES_ABOVE_A_HEADER and not any(
            re.search(self._finder.hand_pattern, text) for _, text in opening
        )
        if opening and opening[0][1].startswith(_POKER_SUMMARY):
            raise UnreadableError("is a poker run's summary, which cannot be replayed; log the run as .phhs", 1)
        if near:
            header, line = max(near, key=lambda each: len(each[0].places))
            raise NoHeaderError(str(header.fault), line, is_slight and len(header.places) <= _MAX_FIELDS_OF_A_SUMMARY)
        raise NoHeaderError(
            "is no table log, count sheet or hand history that housesim knows: no row near the top has headings such "
            "as player_cards or opener; if its headings are others, name them in a --columns file",
            opening[0][0] if opening else None,
            is_slight,
        )

    def _parts(
        self, block: pl.DataFrame, heading: CellSplitter
    ) -> Iterator[tuple[CellSplitter, pl.DataFrame, tuple[int, ...]]]:
        """The runs of lines that stand under one header, with the lines on which it is repeated."""
        text = pl.col("text")
        candidates = block.with_row_index("place").filter(
            text.is_in(list(self._headings)) | ~text.str.contains(self._has_a_number)
        )
        has_cards = text.str.contains(self._finder.hand_pattern)
        has_cells = text.str.count_matches(f"[^{self._delimiters}]+") >= _MIN_HEADINGS
        candidates = candidates.filter(text.is_in(list(self._headings)) | (has_cells & ~has_cards))
        start = 0
        repeats: list[int] = []
        for place, line, candidate in candidates.iter_rows():
            if (found := self._headings.get(candidate) or self._heading_of(candidate)) is None:
                continue
            if found is not heading:
                # A title may hold a few words that are also headings.
                if found.header.fault and len(found.header.places) * 2 < len(heading.header.places):
                    continue
                yield heading, block[start:place].filter(~pl.col("line").is_in(repeats)), tuple(repeats)
                if found.header.fault:
                    raise UnreadableError(f"{found.header.fault}; the file is not read past it", line)
                heading, start, repeats = self._headings.setdefault(candidate, found), place, []
            repeats.append(line)
        yield heading, block[start:].filter(~pl.col("line").is_in(repeats)), tuple(repeats)

    def _read_heading(self, text: str) -> CellSplitter | None:
        cut = [
            (delimiter, split_line(text, delimiter, self._quoting))
            for delimiter in self._delimiters
            if delimiter in text
        ]
        found = [
            CellSplitter(header, delimiter, len(cells), self._quoting)
            for delimiter, cells in cut
            if (header := self._finder.header_of(cells[:MAX_COLUMNS]))
        ]
        return max(found, key=lambda each: (not each.header.fault, len(each.header.places)), default=None)


def with_errors_rejected(rows: Rows) -> Rows:
    """`rows`, with a `fault` on each row that has an error such as #N/A in a text column that is read."""
    faults = [
        pl.when(cell.str.contains(_ERROR)).then(pl.format(f"{field}: '{{}}' cannot be read; correct the cell", cell))
        for field in _TEXT_FIELDS
        for place in rows.header.places.get(field, ())
        if rows.cells[str(place)].str.starts_with("#").any()
        for cell in [pl.col(str(place))]
    ]
    return replace(rows, cells=rows.cells.with_columns(fault=pl.coalesce("fault", *faults))) if faults else rows
