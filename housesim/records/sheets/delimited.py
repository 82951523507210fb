"""Lines of delimited text, as frames of `line` and `text`. A quoted cell that spans lines is joined into one."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import polars as pl

from housesim.records.sheets.headers import Header
from housesim.records.text import TextBlock, text_blocks

DELIMITERS = ",;\t|"

_MAX_LINES_IN_A_CELL = 30
_OPENS_A_CELL = re.compile(f'(^|[{DELIMITERS}])"[^"]*$')
_CLOSES_A_CELL = re.compile(f'[^"]*"([{DELIMITERS}]|$)')
MAX_COLUMNS = 1_000
_LINES_SAMPLED = 25


def text_lines(path: Path, advance: Callable[[int], None]) -> Iterator[TextBlock | pl.DataFrame]:
    """Yield a file's blocks: as they are if nothing is quoted, and otherwise as frames of `line` and `text`.

    `advance` is called with each count of bytes read.
    """
    held = pl.DataFrame()
    for block in text_blocks(path, advance):
        if held.height or b'"' in block.content:
            lines, held = _join_quoted_lines(pl.concat([held, lines_of(block)]) if held.height else lines_of(block))
            yield lines
        else:
            yield block
    if held.height:
        yield held


def lines_of(block: TextBlock) -> pl.DataFrame:
    """A block as a frame of `line` and `text`."""
    content, skipped = _for_polars(block.content)
    return pl.read_lines(content, name="text")[skipped:].with_row_index("line", block.first_line)


def _for_polars(content: bytes) -> tuple[bytes, int]:
    """Some text, and how many lines were put before it. Polars takes text that starts with "x^" for compressed."""
    return (b"-\n" + content, 1) if content.startswith(b"x") else (content, 0)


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

    def cells(self, lines: pl.DataFrame, width: int | None = None) -> pl.DataFrame:
        """Split a frame of `line` and `text` into `line`, `fault` and a column per heading, named "0", "1" and so on.

        `fault` says why a row is malformed, and is null otherwise. `width` is the usual one, if it is known.
        """
        width, content = width or self.usual_width(lines["text"]), _joined(lines["text"])
        cut = []
        if not self._are_all_plain(content, width):
            is_usual = self._is_of_width(lines["text"], width)
            cut = [self._split_in_python(line, text, width) for line, text in lines.filter(~is_usual).rows()]
            lines = lines.filter(is_usual)
            content = _joined(lines["text"]) if cut else content
        frames = [pl.DataFrame(cut, self._schema, orient="row")]
        if lines.height:
            frames.append(self._split_in_polars(content, width).hstack([lines["line"]])[self._schema.names()])
        return pl.concat(frames).sort("line") if cut else frames[-1]

    def plain_cells(self, block: TextBlock) -> pl.DataFrame | None:
        """What `cells` gives for a block's lines, or None unless each is as wide as the header, with nothing quoted."""
        if not self._are_all_plain(block.content, self.width):
            return None
        cells = self._split_in_polars(block.content, self.width).with_row_index("line", block.first_line)
        return cells[self._schema.names()]

    @property
    def _schema(self) -> pl.Schema:
        names = map(str, range(len(self.header.headings)))
        return pl.Schema({"line": pl.UInt32(), "fault": pl.String(), **dict.fromkeys(names, pl.String())})

    def usual_width(self, texts: pl.Series | Sequence[str]) -> int:
        """How many cells a row has. Some programs end each row with a delimiter, or only the header."""
        sample = [self._split(texts[place]) for place in range(0, len(texts), len(texts) // _LINES_SAMPLED + 1)]
        named = len(self.header.headings)
        widths = [len(cells) for cells in sample if len(cells) >= named and not "".join(cells[named:]).strip()]
        usual = max(dict.fromkeys([self.width, *widths]), key=widths.count)
        return usual if widths.count(usual) * 2 > len(sample) else self.width

    def _are_all_plain(self, content: bytes, width: int) -> bool:
        """Whether nothing is quoted and each line has `width` cells, told from the whole block at once."""
        edge = self.delimiter.encode()
        others = bytes(set(range(256)) - set(edge + b'\n"'))
        edges = content.translate(None, others)
        return width <= MAX_COLUMNS and edges == (edge * (width - 1) + b"\n") * (len(edges) // width)

    def _is_of_width(self, texts: pl.Series, width: int) -> pl.Series:
        if width > MAX_COLUMNS:
            return texts.is_null()
        if self.quoting and texts.str.contains('"', literal=True).any():
            cell, edge = f'("([^"]|"")*"|[^"{self.delimiter}]*)', re.escape(self.delimiter)
            return texts.str.contains(f"^{cell}({edge}{cell}){{{width - 1}}}$")
        return texts.str.count_matches(self.delimiter, literal=True) == width - 1

    def _split_in_polars(self, content: bytes, width: int) -> pl.DataFrame:
        content, skipped = _for_polars(content)
        cells = pl.read_csv(
            content,
            has_header=False,
            skip_lines=skipped,
            empty_string_is_null=False,
            separator=self.delimiter,
            quote_char='"' if self.quoting and b'"' in content else None,
            schema={str(place): pl.String for place in range(width)},
        )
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
    return bytes(ended.str.join("\n").cast(pl.Binary).item())


def _wrong_width(cells: int, headings: int) -> str:
    advice = "it may be cut short" if cells < headings else "put quotes around a cell that holds the delimiter"
    return f"this row has {cells} cells, and the header has {headings}; {advice}"
