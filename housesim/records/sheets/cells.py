"""Cuts the lines under one header into cells. Polars cuts those of the usual shape, and Python the few others."""

import csv
import re
from dataclasses import dataclass

import polars as pl

from housesim.records.sheets.headers import Header

MOST_COLUMNS = 1_000

_LINES_SAMPLED = 25


@dataclass(frozen=True)
class CellCutter:
    header: Header
    delimiter: str
    width: int
    """The header's cells, with any blank ones at its end."""
    quoting: bool

    def cells(self, lines: pl.DataFrame) -> pl.DataFrame:
        """From `line` and `text`: `line`, `fault` (null for most), and a column named by each place in the header."""
        names = [str(place) for place in range(len(self.header.headings))]
        schema = pl.Schema({"line": pl.UInt32(), "fault": pl.String(), **dict.fromkeys(names, pl.String())})
        width, content = self._usual_width(lines["text"]), _joined(lines["text"])
        cut = []
        if not self._are_all_plain(content, lines.height, width):
            is_usual = self._is_of_width(lines["text"], width)
            cut = [self._cut_slowly(line, text, width) for line, text in lines.filter(~is_usual).rows()]
            lines = lines.filter(is_usual)
            content = _joined(lines["text"]) if cut else content
        frames = [pl.DataFrame(cut, schema, orient="row")]
        if lines.height:
            frames.append(self._cut_quickly(content, width).hstack([lines["line"].rechunk()])[schema.names()])
        return pl.concat(frames).sort("line") if cut else frames[-1]

    def _usual_width(self, texts: pl.Series) -> int:
        """Some programs end each row, but not the header, with a delimiter; or the header, but no row."""
        sample = [self._split(texts[place]) for place in range(0, len(texts), len(texts) // _LINES_SAMPLED + 1)]
        named = len(self.header.headings)
        widths = [len(cells) for cells in sample if len(cells) >= named and not "".join(cells[named:]).strip()]
        usual = max([self.width, *widths], key=widths.count)
        return usual if widths.count(usual) * 2 > len(sample) else self.width

    def _are_all_plain(self, content: bytes, lines: int, width: int) -> bool:
        """Whether nothing is quoted and each line has `width` cells, told from the whole block at once."""
        edge = self.delimiter.encode()
        others = bytes(set(range(256)) - set(edge + b'\n"'))
        return width <= MOST_COLUMNS and content.translate(None, others) == (b"\n" + edge * (width - 1)) * lines

    def _is_of_width(self, texts: pl.Series, width: int) -> pl.Series:
        if width > MOST_COLUMNS:
            return texts.is_null()
        if self.quoting and texts.str.contains('"', literal=True).any():
            cell, edge = f'("([^"]|"")*"|[^"{self.delimiter}]*)', re.escape(self.delimiter)
            return texts.str.contains(f"^{cell}({edge}{cell}){{{width - 1}}}$")
        return texts.str.count_matches(self.delimiter, literal=True) == width - 1

    def _cut_quickly(self, content: bytes, width: int) -> pl.DataFrame:
        cells = pl.read_csv(
            content,
            has_header=False,
            skip_lines=1,
            empty_string_is_null=False,
            separator=self.delimiter,
            quote_char='"' if self.quoting and b'"' in content else None,
            schema={str(place): pl.String for place in range(width)},
        ).rechunk()
        # Cells under a blank heading are a user's own remarks. Only those past the header's end are out of place.
        beyond = [pl.col(str(place)).str.strip_chars() != "" for place in range(self.width, width)]
        return cells.with_columns(
            fault=pl.when(pl.any_horizontal(False, *beyond)).then(pl.lit(_misfit(width, self.width)))
        )

    def _cut_slowly(self, line: int, text: str, width: int) -> list[object]:
        cells, named = self._split(text), len(self.header.headings)
        fault = None if self.header.read_width <= len(cells) <= width else _misfit(len(cells), named)
        return [line, fault, *cells[:named], *[""] * (named - len(cells))]

    def _split(self, text: str) -> list[str]:
        return split_line(text, self.delimiter, self.quoting)


def split_line(text: str, delimiter: str, quoting: bool) -> list[str]:
    if quoting and '"' in text:
        try:
            return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            pass
    return text.split(delimiter)


def _joined(texts: pl.Series) -> bytes:
    """Led by a line to skip, since Polars takes text that starts with "x^" for a compressed file."""
    return bytes(pl.concat([pl.Series("text", ["-"]), texts]).str.join("\n").cast(pl.Binary).item())


def _misfit(cells: int, headings: int) -> str:
    advice = "it may be cut short" if cells < headings else "put quotes around a cell that holds the delimiter"
    return f"this row has {cells} cells, and the header has {headings}; {advice}"
