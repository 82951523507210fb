"""Cuts lines into cells, under whichever header stands above them."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from housesim.records.sheets.headers import Header, HeaderFinder
from housesim.records.text import UnreadableError

ABOVE_THE_HEADER = "this row stands above the header; move the header to the top"
MOST_COLUMNS = 1_000
THREE_CARDS = r"\b(([2-9TJQKA]|10)[cdhsCDHS♣♦♥♠]\W{0,3}){3}"

_MOST_LINES_ABOVE_A_HEADER = 200
_MOST_FIELDS_OF_A_SUMMARY = 5
_POKER_SUMMARY = "hand,variant,players,button,"


class NoHeaderError(UnreadableError):
    """A sheet has no header that can be used. A short one with no cards may be a workbook's cover or summary."""

    def __init__(self, reason: str, line: int | None, may_be_a_cover: bool) -> None:
        super().__init__(reason, line)
        self.may_be_a_cover = may_be_a_cover


@dataclass(frozen=True)
class Rows:
    """`cells` has `line`, `fault` (null for most), and a column of text named by each place in the header."""

    header: Header
    cells: pl.DataFrame
    header_lines: tuple[int, ...] = ()


@dataclass(frozen=True)
class _Heading:
    header: Header
    delimiter: str
    width: int


class RowCutter:
    def __init__(self, finder: HeaderFinder, delimiters: str, quoting: bool) -> None:
        self._finder = finder
        self._delimiters = delimiters
        self._quoting = quoting
        self._headings: dict[str, _Heading] = {}
        self._heading_of = lru_cache(maxsize=4096)(self._read_heading)
        edge = f"[{delimiters}]"
        no_letter = rf"[^\p{{L}}{delimiters}]*"
        self._has_a_number = f"(^|{edge})([A-Z]{{3}} )?{no_letter}[0-9]{no_letter}( [A-Z]{{3}})?({edge}|$)"

    def rows(self, blocks: Iterable[pl.DataFrame]) -> Iterator[Rows]:
        """`blocks` have `line` and `text`. Raises UnreadableError at a header that cannot be used."""
        heading = None
        above: list[pl.DataFrame] = []
        for block in blocks:
            if heading is None:
                above.append(block.filter(pl.col("text").str.contains(r"[\p{L}\p{N}]")))
                block = pl.concat(above)
                if (first := self._first_header(block)) is None:
                    if block.height > _MOST_LINES_ABOVE_A_HEADER:
                        break
                    continue
                heading = self._headings[block["text"][first]]
                cells = self._cells(block[:first], heading)
                yield Rows(heading.header, cells.with_columns(fault=pl.lit(ABOVE_THE_HEADER)))
                block = block[first:]
            for heading, lines, header_lines in self._parts(block, heading):  # noqa: B020
                yield Rows(heading.header, self._cells(lines, heading), header_lines)
        if heading is None:
            self._refuse(pl.concat(above) if above else pl.DataFrame(schema=["line", "text"]))

    def _first_header(self, block: pl.DataFrame) -> int | None:
        for place, text in enumerate(block["text"][:_MOST_LINES_ABOVE_A_HEADER]):
            if (heading := self._heading_of(text)) and not heading.header.fault:
                self._headings[text] = heading
                return place
        return None

    def _refuse(self, lines: pl.DataFrame) -> None:
        opening = lines[:_MOST_LINES_ABOVE_A_HEADER].select("line", "text").rows()
        near = [(heading.header, line) for line, text in opening if (heading := self._heading_of(text))]
        is_slight = lines.height <= _MOST_LINES_ABOVE_A_HEADER and not any(
            re.search(THREE_CARDS, text) for _, text in opening
        )
        if opening and opening[0][1].startswith(_POKER_SUMMARY):
            raise UnreadableError("is a poker run's summary, which cannot be replayed; log the run as .phhs", 1)
        if near:
            header, line = max(near, key=lambda each: len(each[0].places))
            raise NoHeaderError(str(header.fault), line, is_slight and len(header.places) <= _MOST_FIELDS_OF_A_SUMMARY)
        raise NoHeaderError(
            "is no table log, count sheet or hand history that housesim knows: no row near the top has headings such "
            "as player_cards or opener; if its headings are others, name them in a --columns file",
            opening[0][0] if opening else None,
            is_slight,
        )

    def _parts(
        self, block: pl.DataFrame, heading: _Heading
    ) -> Iterator[tuple[_Heading, pl.DataFrame, tuple[int, ...]]]:
        """The runs of lines that stand under one header, with the lines on which it is repeated."""
        text = pl.col("text")
        candidates = block.with_row_index("place").filter(
            text.is_in(list(self._headings)) | (~text.str.contains(self._has_a_number) & (text.str.len_bytes() > 8))
        )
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

    def _read_heading(self, text: str) -> _Heading | None:
        cut = [(delimiter, self._split(text, delimiter)) for delimiter in self._delimiters if delimiter in text]
        found = [
            _Heading(header, delimiter, len(cells))
            for delimiter, cells in cut
            if (header := self._finder.header_of(cells[:MOST_COLUMNS]))
        ]
        return max(found, key=lambda each: (not each.header.fault, len(each.header.places)), default=None)

    def _split(self, text: str, delimiter: str) -> list[str]:
        if self._quoting and '"' in text:
            try:
                return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
            except csv.Error:
                pass
        return text.split(delimiter)

    def _cells(self, lines: pl.DataFrame, heading: _Heading) -> pl.DataFrame:
        """Polars cuts the lines of the usual shape, and Python the few others."""
        width = self._usual_width(lines["text"], heading)
        is_usual = self._is_of_width(lines["text"], heading.delimiter, width)
        usual, others = (lines, lines.clear()) if is_usual.all() else (lines.filter(is_usual), lines.filter(~is_usual))
        names = [str(place) for place in range(len(heading.header.headings))]
        schema = pl.Schema({"line": pl.UInt32(), "fault": pl.String(), **dict.fromkeys(names, pl.String())})
        cut = [self._cut_slowly(line, text, heading.header, heading.delimiter, width) for line, text in others.rows()]
        frames = [pl.DataFrame(cut, schema, orient="row")]
        if usual.height:
            frames.append(self._cut_quickly(usual, heading, width).select(schema.names()))
        return pl.concat(frames).sort("line") if cut else frames[-1]

    def _usual_width(self, texts: pl.Series, heading: _Heading) -> int:
        """Some programs end each row, but not the header, with a delimiter; or the header, but no row."""
        sample = [self._split(text, heading.delimiter) for text in texts.gather_every(len(texts) // 25 + 1)]
        named = len(heading.header.headings)
        widths = [len(cells) for cells in sample if len(cells) >= named and not "".join(cells[named:]).strip()]
        usual = max([heading.width, *widths], key=widths.count)
        return usual if widths.count(usual) * 2 > len(sample) else heading.width

    def _is_of_width(self, texts: pl.Series, delimiter: str, width: int) -> pl.Series:
        if width > MOST_COLUMNS:
            return texts.is_null()
        if self._quoting and texts.str.contains('"', literal=True).any():
            cell, edge = f'("([^"]|"")*"|[^"{delimiter}]*)', re.escape(delimiter)
            is_sound = texts.str.contains(f"^{cell}({edge}{cell})*$")
            unquoted = texts.str.replace_all('"[^"]*"', "")
            return is_sound & (unquoted.str.count_matches(delimiter, literal=True) == width - 1)
        return texts.str.count_matches(delimiter, literal=True) == width - 1

    def _cut_quickly(self, lines: pl.DataFrame, heading: _Heading, width: int) -> pl.DataFrame:
        cells = pl.read_csv(
            pl.concat([pl.Series("text", ["-"]), lines["text"]]).str.join("\n").cast(pl.Binary).item(),
            has_header=False,
            skip_lines=1,
            empty_string_is_null=False,
            separator=heading.delimiter,
            quote_char='"' if self._quoting else None,
            schema={str(place): pl.String for place in range(width)},
        )
        beyond = [pl.col(str(place)).str.strip_chars() != "" for place in range(len(heading.header.headings), width)]
        # Cells under a blank heading are a user's own remarks. Only those past the header's end are out of place.
        is_too_long = pl.any_horizontal(False, *beyond[max(heading.width - len(heading.header.headings), 0) :])
        return cells.with_columns(lines["line"], fault=pl.when(is_too_long).then(pl.lit(_misfit(width, heading.width))))

    def _cut_slowly(self, line: int, text: str, header: Header, delimiter: str, width: int) -> list[object]:
        cells, named = self._split(text, delimiter), len(header.headings)
        fault = None if header.read_width <= len(cells) <= width else _misfit(len(cells), named)
        return [line, fault, *cells[:named], *[""] * (named - len(cells))]


def _misfit(cells: int, headings: int) -> str:
    advice = "it may be cut short" if cells < headings else "put quotes around a cell that holds the delimiter"
    return f"this row has {cells} cells, and the header has {headings}; {advice}"
