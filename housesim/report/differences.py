"""Names the figures in which a page or a workbook differs from the same one made afresh."""

import io
import math
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from itertools import islice, zip_longest
from pathlib import PurePosixPath

import fastexcel
from xlsxwriter.utility import xl_rowcol_to_cell

MOST_IN_A_FILE = 10

_NOT_A_FILE_OF_ITS_KIND = (ValueError, RecursionError, fastexcel.FastExcelError, AssertionError)
_FLOAT = re.compile(r"-?\d+\.\d{7,}(e[-+]?\d+)?|-?\d(\.\d+)?e[-+]?\d+")
_HASH = re.compile("[0-9a-f]{64}")

Values = Iterable[tuple[str, str]]
"""Each value of a file, after the words for where it is."""


@dataclass(frozen=True)
class Mismatch:
    where: str
    stored: str | None
    recomputed: str | None

    @property
    def is_slight(self) -> bool:
        """Whether it is only the last digits of a statistic. Money never is, and a cent is never slight."""
        stored, recomputed = self.stored or "", self.recomputed or ""
        if not (_FLOAT.fullmatch(stored) or _FLOAT.fullmatch(recomputed)):
            return False
        try:
            one, other = float(stored), float(recomputed)
        except ValueError:
            return False
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-13) and abs(one - other) < 1e-5


def have_same_content(name: str, stored: bytes, recomputed: bytes) -> bool:
    """A workbook is a zip file, and two builds of zlib may pack the same parts differently."""
    if stored == recomputed or not name.endswith(".xlsx"):
        return stored == recomputed
    try:
        with zipfile.ZipFile(io.BytesIO(stored)) as one, zipfile.ZipFile(io.BytesIO(recomputed)) as other:
            sizes = [[(part.filename, part.file_size) for part in each.infolist()] for each in (one, other)]
            return sizes[0] == sizes[1] and all(one.read(part) == other.read(part) for part in other.namelist())
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError):
        return False


def page_mismatches(name: str, stored: bytes, recomputed: bytes) -> list[Mismatch]:
    """The first few that matter, or else the first few slight ones. None are named in a PDF."""
    suffix = PurePosixPath(name).suffix
    if not (read := _READERS.get(suffix)):
        return []
    try:
        found = list(islice(_in_step(read(stored), read(recomputed)), 1000 * MOST_IN_A_FILE))
    except _NOT_A_FILE_OF_ITS_KIND:
        return [Mismatch("its form", "a file that cannot be read", f"a {suffix} file")]
    weighty = [each for each in found if not each.is_slight] or found
    # A hash only follows from a figure that changed.
    return sorted(weighty, key=lambda each: bool(_HASH.fullmatch(each.stored or "")))[:MOST_IN_A_FILE]


def _in_step(stored: Values, recomputed: Values) -> Iterator[Mismatch]:
    for (stored_at, one), (where, other) in zip_longest(stored, recomputed, fillvalue=("", None)):
        if one != other:
            yield Mismatch(where or stored_at, one, other)


def _workbook_cells(content: bytes) -> Values:
    book = fastexcel.read_excel(content)
    for name in book.sheet_names:
        frame = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
        for row, cells in enumerate(frame.iter_rows()):
            yield from ((f"{name}!{xl_rowcol_to_cell(row, at)}", cell or "") for at, cell in enumerate(cells))


class _PageText(HTMLParser):
    """The words of a page outside its charts, each with its section, its row and its column."""

    def __init__(self, content: bytes) -> None:
        super().__init__()
        self.values: list[tuple[str, str]] = []
        self._section = self._row = self._column = ""
        self._role = ""
        self._skipping = False
        self.feed(content.decode())

    def handle_starttag(self, tag: str, attributes: list[tuple[str, str | None]]) -> None:
        given = dict(attributes)
        self._skipping |= tag in ("svg", "style")
        self._role = "row" if tag in ("th", "dt") or given.get("class") == "label" else tag
        if tag in ("h2", "h3", "p", "tr", "div"):
            self._row = self._column = ""
        self._column = given.get("data-label") or self._column

    def handle_endtag(self, tag: str) -> None:
        self._skipping &= tag not in ("svg", "style")

    def handle_data(self, data: str) -> None:
        if self._skipping or not (text := data.strip()):
            return
        where = ", ".join(filter(None, (self._section, self._row, self._column)))
        self.values.append((where or "the opening", text))
        if self._role == "h2":
            self._section = text
        elif self._role == "row":
            self._row = text


_READERS: dict[str, Callable[[bytes], Values]] = {
    ".html": lambda content: _PageText(content).values,
    ".xlsx": _workbook_cells,
}
