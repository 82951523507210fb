"""Finds where a stored report's file differs from the recomputed one.

JSON, tables and configs are compared as values, so that layout and wording are free to change. Pages and workbooks are
compared by the text that they show.
"""

import csv
import io
import json
import math
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from html.parser import HTMLParser
from itertools import islice, zip_longest
from pathlib import PurePosixPath
from typing import Any

import fastexcel
import yaml
from xlsxwriter.utility import xl_rowcol_to_cell

MAX_PER_FILE = 10

_UNREADABLE_PAGE = (ValueError, RecursionError, fastexcel.FastExcelError, AssertionError)
_FLOAT = re.compile(r"-?\d+\.\d{7,}(e[-+]?\d+)?|-?\d(\.\d+)?e[-+]?\d+")
_HASH = re.compile("[0-9a-f]{64}")

Values = Iterable[tuple[str, str]]
"""Each value of a file, after the words for where it is."""


@dataclass(frozen=True)
class Mismatch:
    """One value that differs, and where it is. None stands for a value that a file lacks."""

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
    """Whether two pages are the same. A workbook is compared unzipped, since builds of zlib pack differently."""
    if stored == recomputed or not name.endswith(".xlsx"):
        return stored == recomputed
    try:
        with zipfile.ZipFile(io.BytesIO(stored)) as one, zipfile.ZipFile(io.BytesIO(recomputed)) as other:
            sizes = [[(part.filename, part.file_size) for part in each.infolist()] for each in (one, other)]
            return sizes[0] == sizes[1] and all(one.read(part) == other.read(part) for part in other.namelist())
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError):
        return False


def page_mismatches(name: str, stored: bytes, recomputed: bytes) -> list[Mismatch]:
    """The first few differences between two pages or workbooks, with slight ones last. None are named in a PDF."""
    suffix = PurePosixPath(name).suffix
    if not (read := _READERS.get(suffix)):
        return []
    try:
        found = list(islice(_in_step(read(stored), read(recomputed)), 1000 * MAX_PER_FILE))
    except _UNREADABLE_PAGE:
        return [Mismatch("its form", "a file that cannot be read", f"a {suffix} file")]
    weighty = [each for each in found if not each.is_slight] or found
    # A hash only follows from a figure that changed.
    return sorted(weighty, key=lambda each: bool(_HASH.fullmatch(each.stored or "")))[:MAX_PER_FILE]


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


# Text under any other key or column is a value, such as a name or a hand, and must stay as it is.
_SENTENCE_KEYS = {
    *("message", "reason", "notes", "diagnosis", "warnings", "summary", "evidence", "words", "schedule"),
    *("says", "remedy", "citation", "expected", "actual", "check", "source"),
}
_NUMBER = re.compile(r"-?[$€£¥]?\d+(?:[.,]\d+)*")
_UNREADABLE_DATA = (ValueError, RecursionError, csv.Error, yaml.YAMLError)


class Change(Enum):
    """How much a difference between a stored value and the recomputed one matters."""

    CHANGED = auto()
    SLIGHT = auto()
    """In the last digits of a statistic."""
    REWORDED = auto()
    """A sentence, with every number of it still there."""
    UNMATCHED = auto()
    """A sentence whose numbers cannot be matched, or a value that only the stored file has."""
    ADDED = auto()
    """A value that only the recomputed file has."""


Changes = Iterator[tuple[Change, Mismatch]]


def holds_figures(name: str) -> bool:
    """Whether the file called `name` is data (JSON, CSV or YAML) and not a page."""
    return PurePosixPath(name).suffix in _COMPARERS


def file_changes(name: str, stored: bytes, recomputed: bytes) -> Changes:
    """Each difference between a stored JSON, CSV or YAML file and the recomputed one."""
    suffix = PurePosixPath(name).suffix
    try:
        yield from _COMPARERS[suffix](stored, recomputed)
    except _UNREADABLE_DATA:
        yield Change.CHANGED, Mismatch("its form", "a file that cannot be read", f"a {suffix} file")


def value_changes(stored: object, recomputed: object, where: str = "", key: str = "") -> Changes:
    """Each difference between two JSON values, which lie at the path `where`, under `key`."""
    if isinstance(stored, dict) and isinstance(recomputed, dict):
        for name in recomputed | stored:
            inner = f"{where}.{name}" if where else str(name)
            if name not in stored:
                yield Change.ADDED, Mismatch(inner, None, _text(recomputed[name]))
            elif name not in recomputed:
                yield Change.UNMATCHED, Mismatch(inner, _text(stored[name]), None)
            else:
                yield from value_changes(stored[name], recomputed[name], inner, name)
    elif key in _SENTENCE_KEYS and _are_sentences(stored) and _are_sentences(recomputed):
        yield from _sentence_changes(_as_list(stored), _as_list(recomputed), where)
    elif isinstance(stored, list) and isinstance(recomputed, list):
        for number, (one, other) in enumerate(zip_longest(stored, recomputed, fillvalue=...)):
            yield from value_changes(one, other, f"{where}[{number}]", key)
    elif (type(stored), stored) != (type(recomputed), recomputed):
        found = Mismatch(where, _text(stored), _text(recomputed))
        yield Change.SLIGHT if found.is_slight else Change.CHANGED, found


def _text(value: object) -> str | None:
    return None if value is ... else value if isinstance(value, str) else json.dumps(value, default=str)


def _are_sentences(value: object) -> bool:
    """Whether a value is prose, or a list of it. The amount that a finding has under `expected` is not."""
    return all(isinstance(each, str) and " " in each for each in _as_list(value))


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _sentence_changes(stored: Sequence[str], recomputed: Sequence[str], where: str) -> Changes:
    """The order of sentences is free. One that is worded as before must have the same numbers."""
    gone, new = Counter(stored) - Counter(recomputed), Counter(recomputed) - Counter(stored)
    by_wording = {_NUMBER.sub("#", each): each for each in new}
    for sentence in gone:
        if same_words := by_wording.get(_NUMBER.sub("#", sentence)):
            yield Change.CHANGED, Mismatch(where, sentence, same_words)
        else:
            is_kept = any(_keeps_the_numbers(sentence, each) for each in new or [""])
            yield Change.REWORDED if is_kept else Change.UNMATCHED, Mismatch(where, sentence, next(iter(new), None))
    if new and not gone:
        yield Change.REWORDED, Mismatch(where, None, next(iter(new)))


def _keeps_the_numbers(old: str, new: str) -> bool:
    """Whether `new` has every number of `old` in order, so that paid and due cannot change places."""
    later = iter(_NUMBER.findall(new))
    return all(number in later for number in _NUMBER.findall(old))


def _json_changes(stored: bytes, recomputed: bytes) -> Changes:
    return value_changes(json.loads(stored, object_pairs_hook=_each_key_once), json.loads(recomputed))


def _yaml_changes(stored: bytes, recomputed: bytes) -> Changes:
    # With aliases, a short file can stand for more values than memory holds.
    aliases = [sum(isinstance(each, yaml.AliasToken) for each in yaml.scan(text)) for text in (stored, recomputed)]
    if aliases[0] > aliases[1]:
        raise ValueError
    return value_changes(yaml.load(stored, _EachKeyOnceLoader), yaml.safe_load(recomputed))


class _EachKeyOnceLoader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        _each_key_once([(str(key.value), value) for key, value in node.value])
        return super().construct_mapping(node, deep)


def _csv_changes(stored: bytes, recomputed: bytes) -> Changes:
    texts = (io.TextIOWrapper(io.BytesIO(each), "utf-8-sig", newline="") for each in (stored, recomputed))
    then, now = map(csv.reader, texts)
    old_headings, headings = next(then, []), next(now)
    yield from value_changes(_each_key_once([(each, "") for each in old_headings]), dict.fromkeys(headings, ""))
    shared = [(each, old_headings.index(each), at) for at, each in enumerate(headings) if each in old_headings]
    for one, other in zip_longest(then, now):
        line = f"line {max(then.line_num, now.line_num)}"
        if one is None or other is None or len(one) != len(old_headings):
            yield Change.CHANGED, Mismatch(line, ",".join(one or ()) or None, ",".join(other or ()) or None)
            continue
        for heading, old_place, place in shared:
            if one[old_place] != other[place]:
                yield from value_changes(one[old_place], other[place], f"{line}, {heading}", heading)


def _each_key_once(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    """Of two values under one key, a person might read one and a program the other."""
    if len(entries := dict(pairs)) < len(pairs):
        raise ValueError
    return entries


_COMPARERS: dict[str, Callable[[bytes, bytes], Changes]] = {
    ".json": _json_changes,
    ".csv": _csv_changes,
    ".yaml": _yaml_changes,
}
