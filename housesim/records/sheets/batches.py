"""Reads many small text files as one block of rows, since each call to Polars costs as much as hundreds of rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
import polars as pl

from housesim.records.sheets.delimited import DELIMITERS, CellSplitter
from housesim.records.sheets.headers import HeaderFinder
from housesim.records.sheets.rows import ABOVE_THE_HEADER, RowFinder, Rows, with_errors_rejected
from housesim.records.text import UnreadableError, text_blocks

LARGEST_SMALL_FILE_BYTES = 512 << 10
LARGEST_BATCH_BYTES = 16 << 20

_HAS_CONTENT = re.compile(r"[^\W_]")
_Line = tuple[int, str]


@dataclass(frozen=True, eq=False)
class SmallFile:
    """The numbered lines of a text file that has one header, without the empty ones."""

    splitter: CellSplitter
    width: int
    above: Sequence[_Line]
    header_lines: Sequence[int]
    body: Sequence[_Line]
    length: int

    @property
    def form(self) -> tuple[object, ...]:
        """Files of one form can be split into cells together."""
        return self.splitter.header, self.splitter.delimiter, self.splitter.width, self.width


class SmallFiles:
    """Opens small text files, and joins their rows."""

    def __init__(self, finder: HeaderFinder) -> None:
        self._rows = RowFinder(finder, DELIMITERS, quoting=True)

    def opened(self, path: Path) -> SmallFile | None:
        """A file's lines, or None if it needs a reading of its own: it has no header, or a cell that spans lines."""
        try:
            text = b"".join(block.content for block in text_blocks(path, block_bytes=LARGEST_SMALL_FILE_BYTES)).decode()
        except UnreadableError:
            return None
        texts = text.split("\n")
        if '"' in text and any(each.count('"') % 2 for each in texts):
            return None
        lines = [each for each in enumerate(texts, 1) if _HAS_CONTENT.search(each[1])]
        if (first := self._rows.first_header([each for _, each in lines])) is None:
            return None
        below = lines[first.place :]
        body = [each for each in below if each[1] not in first.texts]
        header_lines = [line for line, each in below if each in first.texts]
        width = first.splitter.usual_width([each for _, each in body])
        return SmallFile(first.splitter, width, lines[: first.place], header_lines, body, len(texts)) if body else None

    def with_one_header(self, files: Sequence[SmallFile]) -> list[SmallFile]:
        """Those of `files` in which no other header follows the first."""
        offsets = _offsets(files)
        lines = self._rows.other_headers(_joined([each.body for each in files], offsets))
        others = set((np.searchsorted(offsets, lines) - 1).tolist())
        return [each for place, each in enumerate(files) if place not in others]


def rows_of(files: Sequence[SmallFile]) -> tuple[Rows, Rows]:
    """The rows above and below the header in some files of one form, each file's lines following the last one's."""
    splitter, offsets = files[0].splitter, _offsets(files)
    above = splitter.cells(_joined([each.above for each in files], offsets), splitter.width)
    body = splitter.cells(_joined([each.body for each in files], offsets), files[0].width)
    header_lines = tuple(
        offset + line for offset, each in zip(offsets, files, strict=True) for line in each.header_lines
    )
    return (
        Rows(splitter.header, above.with_columns(fault=pl.lit(ABOVE_THE_HEADER)), (), offsets),
        with_errors_rejected(Rows(splitter.header, body, header_lines, offsets)),
    )


def _offsets(files: Sequence[SmallFile]) -> list[int]:
    return list(accumulate((each.length for each in files[:-1]), initial=0))


def _joined(files: Sequence[Sequence[_Line]], offsets: Sequence[int]) -> pl.DataFrame:
    lines = [offset + line for offset, each in zip(offsets, files, strict=True) for line, _ in each]
    texts = [text for each in files for _, text in each]
    return pl.DataFrame({"line": lines, "text": texts}, {"line": pl.UInt32, "text": pl.String})
