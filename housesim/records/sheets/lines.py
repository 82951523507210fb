"""Lines of delimited text, as frames of `line` and `text`. A quoted cell that spans lines is joined into one."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import polars as pl

from housesim.records.text import text_blocks

DELIMITERS = ",;\t|"

_MOST_LINES_IN_A_CELL = 30
_OPENS_A_CELL = re.compile(f'(^|[{DELIMITERS}])"[^"]*$')
_CLOSES_A_CELL = re.compile(f'[^"]*"([{DELIMITERS}]|$)')


def text_lines(path: Path, advance: Callable[[int], None]) -> Iterator[pl.DataFrame]:
    held = pl.DataFrame()
    for first_line, content in text_blocks(path, advance):
        # Led by an empty line, since Polars takes text that starts with "x^" for a compressed file.
        lines = pl.read_lines(b"\n" + content, name="text")[1:].with_row_index("line", first_line)
        if held.height or b'"' in content:
            lines, held = _joined(pl.concat([held, lines]) if held.height else lines)
        yield lines
    if held.height:
        yield held


def _joined(lines: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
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
        if (inside and first <= inside[-1]) or last - first > _MOST_LINES_IN_A_CELL:
            continue
        # Two whole rows, each with a stray quote, must not swallow the rows between them.
        are_whole = min(widths[first], widths[last]) >= usual_width
        if _opens_a_cell(texts[first]) and _CLOSES_A_CELL.match(texts[last].replace('""', "")) and not are_whole:
            joined[first] = " ".join(texts[first : last + 1])
            inside += range(first + 1, last + 1)
    is_open = uneven[-1] not in inside[-1:] and len(texts) - uneven[-1] <= _MOST_LINES_IN_A_CELL
    end = uneven[-1] if is_open and _opens_a_cell(texts[uneven[-1]]) else len(texts)
    whole = lines.with_columns(texts.clone().scatter(list(joined), list(joined.values())) if joined else texts)[:end]
    return whole.filter(~pl.int_range(pl.len()).is_in(inside)), lines[end:]


def _opens_a_cell(text: str) -> bool:
    return bool(_OPENS_A_CELL.search(text.replace('""', "")))
