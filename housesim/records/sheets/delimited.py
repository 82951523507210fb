"""Lines of delimited text, as frames of `line` and `text`. A quoted cell that spans lines is joined into one."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import polars as pl

from housesim.records.sheets.headers import Header
from housesim.records.text import text_blocks

DELIMITERS = ",;\t|"

_MAX_LINES_IN_A_CELL = 30
_OPENS_A_CELL = re.compile(f'(^|[{DELIMITERS}])"[^"]*$')
_CLOSES_A_CELL = re.compile(f'[^"]*"([{DELIMITERS}]|$)')
MAX_COLUMNS = 1_000
_LINES_SAMPLED = 25
# Polars takes text that starts with "x^" for a compressed file, so it is given a line to skip first.
_LEAD = b"-\n"


class Lines(NamedTuple):
    """A frame of `line` and `text`."""

    frame: pl.DataFrame
    content: bytes | None = None
    """The same lines as one text, where a file had them so. It saves joining them again."""


def text_lines(path: Path, advance: Callable[[int], None]) -> Iterator[Lines]:
    """Yield a file's lines in frames of `line` and `text`, joining those that a quoted cell spans.

    `advance` is called with each count of bytes read.
    """
    held = pl.DataFrame()
    for first_line, content in text_blocks(path, advance):
        content = _LEAD + content
        lines = pl.read_lines(content, name="text")[1:].with_row_index("line", first_line)
        if held.height or b'"' in content:
            lines, held = _join_quoted_lines(pl.concat([held, lines]) if held.height else lines)
            yield Lines(lines)
        else:
            yield Lines(lines, content)
    if held.height:
        yield Lines(held)


def _join_quoted_lines(lines: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The lines that are whole, and those of a cell that the next block may close."""
    texts = lines["text"]
    uneven = (texts.str.count_matches('"', literal=True) % 2).cast(pl.Boolean).arg_true().to_list()
    if not uneven:
        return lines, lines.clear()
    widths = texts.str.count_matches(f"[{DELIMITERS}]")
    usual_width = widths.quantile(0.5, "higher")
    joined: dict[int, str] = {}
    inside: list[int] = []
    for first, last in pairwise(uneven):
        if (inside and first <= inside[-1]) or last - first > _MAX_LINES_IN_A_CELL:
            continue
        # Two whole rows, each with a stray quote, must not swallow the rows between them.
        are_whole = min(widths[first], widths[last]) >= usual_width
        if _opens_a_cell(texts[first]) and _CLOSES_A_CELL.match(texts[last].replace('""', "")) and not are_whole:
            joined[first] = " ".join(texts[first : last + 1])
            inside += range(first + 1, last + 1)
    is_open = uneven[-1] not in inside[-1:] and len(texts) - uneven[-1] <= _MAX_LINES_IN_A_CELL
    end = uneven[-1] if is_open and _opens_a_cell(texts[uneven[-1]]) else len(texts)
    whole = lines.with_columns(texts.clone().scatter(list(joined), list(joined.values())) if joined else texts)[:end]
    return whole.filter(~pl.int_range(pl.len()).is_in(inside)), lines[end:]


def _opens_a_cell(text: str) -> bool:
    return bool(_OPENS_A_CELL.search(text.replace('""', "")))


@dataclass(frozen=True)
class CellSplitter:
    """Splits the lines under one header into cells, and flags rows that have the wrong number of them."""

    header: Header
    delimiter: str
    width: int
    """The number of cells in the header, counting any blank ones at its end."""
    quoting: bool

    def cells(self, lines: pl.DataFrame, width: int | None = None, content: bytes | None = None) -> pl.DataFrame:
        """Split a frame of `line` and `text` into `line`, `fault` and a column per heading, named "0", "1" and so on.

        `fault` says why a row is malformed, and is null otherwise. `width` is the usual one, if it is known,
        and `content` is that of `Lines`.
        """
        names = [str(place) for place in range(len(self.header.headings))]
        schema = pl.Schema({"line": pl.UInt32(), "fault": pl.String(), **dict.fromkeys(names, pl.String())})
        width, content = width or self.usual_width(lines["text"]), content or _joined(lines["text"])
        cut = []
        if not self._are_all_plain(content, lines.height, width):
            is_usual = self._is_of_width(lines["text"], width)
            cut = [self._split_in_python(line, text, width) for line, text in lines.filter(~is_usual).rows()]
            lines = lines.filter(is_usual)
            content = _joined(lines["text"]) if cut else content
        frames = [pl.DataFrame(cut, schema, orient="row")]
        if lines.height:
            frames.append(self._split_in_polars(content, width).hstack([lines["line"].rechunk()])[schema.names()])
        return pl.concat(frames).sort("line") if cut else frames[-1]

    def usual_width(self, texts: pl.Series | Sequence[str]) -> int:
        """How many cells a row has. Some programs end each row with a delimiter, or only the header."""
        sample = [self._split(texts[place]) for place in range(0, len(texts), len(texts) // _LINES_SAMPLED + 1)]
        named = len(self.header.headings)
        widths = [len(cells) for cells in sample if len(cells) >= named and not "".join(cells[named:]).strip()]
        usual = max(dict.fromkeys([self.width, *widths]), key=widths.count)
        return usual if widths.count(usual) * 2 > len(sample) else self.width

    def _are_all_plain(self, content: bytes, lines: int, width: int) -> bool:
        """Whether nothing is quoted and each line has `width` cells, told from the whole block at once."""
        edge = self.delimiter.encode()
        others = bytes(set(range(256)) - set(edge + b'\n"'))
        return width <= MAX_COLUMNS and content.translate(None, others) == b"\n" + (edge * (width - 1) + b"\n") * lines

    def _is_of_width(self, texts: pl.Series, width: int) -> pl.Series:
        if width > MAX_COLUMNS:
            return texts.is_null()
        if self.quoting and texts.str.contains('"', literal=True).any():
            cell, edge = f'("([^"]|"")*"|[^"{self.delimiter}]*)', re.escape(self.delimiter)
            return texts.str.contains(f"^{cell}({edge}{cell}){{{width - 1}}}$")
        return texts.str.count_matches(self.delimiter, literal=True) == width - 1

    def _split_in_polars(self, content: bytes, width: int) -> pl.DataFrame:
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
            fault=pl.when(pl.any_horizontal(False, *beyond)).then(pl.lit(_wrong_width(width, self.width)))
        )

    def _split_in_python(self, line: int, text: str, width: int) -> list[object]:
        cells, named = self._split(text), len(self.header.headings)
        fault = None if self.header.read_width <= len(cells) <= width else _wrong_width(len(cells), named)
        return [line, fault, *cells[:named], *[""] * (named - len(cells))]

    def _split(self, text: str) -> list[str]:
        return split_line(text, self.delimiter, self.quoting)


def split_line(text: str, delimiter: str, quoting: bool) -> list[str]:
    """Split one line into cells, honoring CSV quotes if `quoting` is set and they can be parsed."""
    if quoting and '"' in text:
        try:
            return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            pass
    return text.split(delimiter)


def _joined(texts: pl.Series) -> bytes:
    ended = pl.concat([texts, pl.Series("text", [""])])
    return _LEAD + bytes(ended.str.join("\n").cast(pl.Binary).item())


def _wrong_width(cells: int, headings: int) -> str:
    advice = "it may be cut short" if cells < headings else "put quotes around a cell that holds the delimiter"
    return f"this row has {cells} cells, and the header has {headings}; {advice}"
