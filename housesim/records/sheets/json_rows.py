"""Reads JSON and JSON Lines as rows: an object is a row, and its keys are the headings."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from housesim.core.text import decoder_for
from housesim.core.words import quoted
from housesim.records.sheets.delimited import MAX_COLUMNS
from housesim.records.sheets.headers import HeaderFinder
from housesim.records.sheets.rows import ABOVE_THE_HEADER, DAMAGED_RECORD, NoHeaderError, Rows, header_error, is_short
from housesim.records.sheets.workbook import MAX_CELLS_IN_A_SHEET
from housesim.records.text import UnreadableError

LARGEST_JSON_BYTES = 128 << 20

_NEXT_BRACE = re.compile(r'(?:[^"{}]++|"(?:[^"\\]++|\\.)*+")*+([{}])')
_NOT_A_SPACE = re.compile(r"\S")
_UNFIT = re.compile("[\0-\x1f\ud800-\udfff]")
_DEEPEST_NESTING = 8
_ROWS_TO_GUESS_FROM = 200


class _Object(dict[str, Any]):
    """A JSON object, with the line on which it opens. Its numbers are kept as they were written."""

    __slots__ = ("fault", "line")
    line: int
    fault: str | None


class _Row(NamedTuple):
    line: int
    cells: dict[str, str]
    fault: str | None


@dataclass
class JsonTable:
    """One array of records. `titles` are the plain values that stand beside it, each as `key: value`."""

    name: str | None
    objects: Sequence[_Object]
    titles: Sequence[str] = ()
    notes: list[str] = field(default_factory=list)

    def rows(self, finder: HeaderFinder) -> Iterator[Rows]:
        """Yield the titles, and then the records under a header made of all their keys."""
        rows = [row for each in self.objects for row in _rows_of(each, finder, {}, 0)]
        headings = list({key: None for row in rows for key in row.cells})
        if len(headings) > MAX_COLUMNS or len(headings) * len(rows) > MAX_CELLS_IN_A_SHEET:
            limits = f"{MAX_COLUMNS:,} different keys or {MAX_CELLS_IN_A_SHEET:,} cells"
            raise UnreadableError(f"has more than the limit of {limits}; export it as CSV")
        lines, header = [row.line for row in rows], finder.header_of(list(map(_cell, headings)))
        if header is None or (header.fault and not header.lacks):
            opening = [headings, *([row.cells.get(key, "") for key in headings] for row in rows[:_ROWS_TO_GUESS_FROM])]
            is_slight = is_short(len(rows)) and not re.search(finder.hand_pattern, str(opening))
            if header:
                raise header_error(header, lines[0], is_slight, opening)
            unknown = "has no keys such as player_cards or opener; name its own in a --columns file"
            raise NoHeaderError(unknown, lines[0], is_slight, opening)
        if len(set(lines)) < len(lines):
            lines = list(range(1, len(rows) + 1))
            self.notes.append("several records share a line, so a finding gives the number of its record as its line")
        schema = {"line": pl.UInt32, "fault": pl.String} | {str(place): pl.String for place in range(len(headings))}
        blanks = [""] * (len(headings) - 1)
        yield Rows(header, pl.DataFrame([(1, ABOVE_THE_HEADER, x, *blanks) for x in self.titles], schema, orient="row"))
        columns = ([row.cells.get(key, "") for row in rows] for key in headings)
        yield Rows(header, pl.DataFrame([lines, [row.fault for row in rows], *columns], schema, orient="col"))


def json_tables(path: Path) -> list[JsonTable]:
    """The arrays of records in a JSON or JSON Lines file. Raises UnreadableError if it is damaged or has none."""
    values = _values(_text_of(path))
    if len(values) == 1 and isinstance(values[0], _Object) and (arrays := dict(_arrays_in(values[0], 0))):
        titles = [f"{key}: {_cell(value)}" for key, value in _plain_values(values[0], 0)]
        return [JsonTable(name if len(arrays) > 1 else None, each, titles) for name, each in arrays.items()]
    objects = [each for value in values for each in (value if isinstance(value, list) else [value])]
    if not objects:
        raise UnreadableError("has no rows; check the export")
    if not _are_objects(objects):
        raise UnreadableError("is JSON, but not a list of objects; export an object for each row, with its headings")
    return [JsonTable(None, objects)]


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > LARGEST_JSON_BYTES:
            raise UnreadableError(f"is over the limit of {LARGEST_JSON_BYTES >> 20} MB for JSON; split it, or use CSV")
        content = path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror or error}") from None
    text = decoder_for(content[:4]).decode(content, final=True)
    return text.replace("\ufeff", "").replace("\x1a", "").replace("\r\n", "\n").replace("\r", "\n")


def _values(text: str) -> list[Any]:
    lines = text.lstrip().split("\n", 2)[:2]
    try:
        if text.lstrip().startswith("{") and len(lines) > 1 and any(map(_is_whole_object, lines)):
            return [_value_of_line(each, line) for line, each in enumerate(text.split("\n"), 1) if each.strip()]
        return _decoded(text, 1)
    except json.JSONDecodeError as error:
        raise UnreadableError(f"is not valid JSON: {_cause(error)}; export it again", error.lineno) from None
    except RecursionError:
        raise UnreadableError("is nested too deeply to be a list of records; check that it is the right file") from None


def _is_whole_object(line: str) -> bool:
    """Whether a line is one of JSON Lines. In an array that is spread over lines, it would be indented."""
    return line.startswith("{") and line.rstrip().endswith("}") and line.count("{") == line.count("}")


def _value_of_line(text: str, line: int) -> Any:
    try:
        values = _decoded(text, line)
        return values[0] if len(values) == 1 else values
    except json.JSONDecodeError as error:
        damaged = _Object()
        damaged.line, damaged.fault = line, f"{DAMAGED_RECORD} is not valid JSON: {_cause(error)}"
        return damaged


def _cause(error: json.JSONDecodeError) -> str:
    return f"{error.msg[0].lower()}{error.msg[1:].removesuffix(' at')} at column {error.colno:,}"


def _decoded(text: str, first_line: int) -> list[Any]:
    """Each JSON value in a text."""
    objects: list[_Object] = []

    def kept(pairs: list[tuple[str, Any]]) -> _Object:
        each = _Object(pairs)
        each.line, each.fault = first_line, None
        if len(each) < len(pairs):
            each.fault = f"{DAMAGED_RECORD} has a key twice; remove one"
        objects.append(each)
        return each

    decoder = json.JSONDecoder(object_pairs_hook=kept, parse_float=str, parse_int=str, parse_constant=str, strict=False)
    values, place = [], 0
    while start := _NOT_A_SPACE.search(text, place):
        value, place = decoder.raw_decode(text, start.start())
        values.append(value)
    if "\n" in text:
        for each, line in zip(objects, _opening_lines(text, first_line), strict=True):
            each.line = line
    return values


def _opening_lines(text: str, line: int) -> Iterator[int]:
    """The line on which each object opens, in the order in which they close. The parser gives no positions."""
    open_lines, place = [], 0
    while brace := _NEXT_BRACE.match(text, place):
        line, place = line + text.count("\n", place, brace.end()), brace.end()
        if brace[1] == "{":
            open_lines.append(line)
        else:
            yield open_lines.pop()


def _are_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, _Object) for each in value)


def _arrays_in(holder: _Object, depth: int) -> Iterator[tuple[str, list[_Object]]]:
    for key, value in holder.items():
        if _are_objects(value):
            yield _cell(key), value
        elif isinstance(value, list) and any(isinstance(each, _Object) for each in value):
            raise UnreadableError(f"the list {quoted(key)} holds more than objects; export it again", holder.line)
        elif isinstance(value, _Object) and depth < _DEEPEST_NESTING:
            yield from ((f"{_cell(key)}.{name}", each) for name, each in _arrays_in(value, depth + 1))


def _plain_values(holder: _Object, depth: int) -> Iterator[tuple[str, str]]:
    for key, value in holder.items():
        if isinstance(value, str):
            yield re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", _cell(key)), value
        elif isinstance(value, _Object) and depth < _DEEPEST_NESTING:
            yield from _plain_values(value, depth + 1)


def _rows_of(record: _Object, finder: HeaderFinder, shared: dict[str, str], depth: int) -> Iterator[_Row]:
    """An object's row; or if it holds a list of objects, as a deal holds its seats, a row for each of those."""
    cells, lists, faults = dict(shared), list[list[_Object]](), [record.fault]
    pending = [("", record, depth)]
    for group, holder, level in pending:
        for key, value in holder.items():
            heading = finder.joined_heading(group, key) if group else key
            if type(value) is str and heading not in cells:
                cells[heading] = value if value.isprintable() else _cell(value)
            elif isinstance(value, _Object) and level < _DEEPEST_NESTING:
                pending.append((heading, value, level + 1))
                faults.append(value.fault)
            elif _are_objects(value) and level < _DEEPEST_NESTING:
                lists.append(value)
            elif value != [] and cells.setdefault(heading, text := _cell(value)) != text:
                faults.append(f"{DAMAGED_RECORD} has two values for {quoted(heading)}; rename one")
    if len(lists) > 1:
        faults.append(f"{DAMAGED_RECORD} holds more than one list of objects; export one row for each")
    if (fault := next(filter(None, faults), None)) or not lists:
        yield _Row(record.line, cells, fault)
    else:
        for each in lists[0]:
            yield from _rows_of(each, finder, cells, depth + 1)


def _cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        value = " ".join(value)
    return "" if value is None else _UNFIT.sub(" ", value if isinstance(value, str) else json.dumps(value))
