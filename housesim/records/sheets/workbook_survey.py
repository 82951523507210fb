"""Looks through a workbook's XML for what the reader of its cells does not tell: their span, errors and merges."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

import polars as pl

from housesim.records.text import UnreadableError

LARGEST_WORKBOOK_BYTES = 1 << 30
MOST_CELLS_IN_A_SHEET = 40_000_000

_LARGEST_INDEX_BYTES = 8 << 20
_LONGEST_CELL_BYTES = 1 << 16
_NOT_CALCULATED = "#formula with no saved value; open the workbook and save it"
_PLACE = r'\br="([A-Z]{1,7})([0-9]{1,12})"'
_CELL = rf"c [^<>]*{_PLACE}[^<>/]*>"
_FORMULA = r"<(?:\w+:)?f\b[^<>]*(?:/>|>[^<]*</(?:\w+:)?f>)\s*"
_ERROR = rf'c [^<>]*\bt="e"[^<>/]*>\s*(?:{_FORMULA})?<(?:\w+:)?v>#[^<]*<'
_WITHOUT_VALUE = rf"{_CELL}\s*{_FORMULA}(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></(?:\w+:)?v>)?\s*</(?:\w+:)?c>"
_MERGE = re.compile(r'mergeCell ref="([A-Z]{1,3})([0-9]{1,7}):[A-Z]{1,3}([0-9]{1,7})"')


@dataclass
class SheetSurvey:
    """Columns and rows count from 0."""

    rows: int = 0
    columns: int = 0
    faults: dict[int, dict[int, str]] = field(default_factory=dict)
    """By column and row: words for each cell that would be read as blank, and is not."""
    merges: dict[int, dict[int, int]] = field(default_factory=dict)
    """By column: the last row of each cell that is merged downwards, by its first."""

    def take_in(self, xml: str) -> None:
        text = pl.Series([xml])
        found = _matches(text, _CELL).str.extract_groups(_PLACE).struct.unnest()
        self.rows = max(self.rows, int(found["2"].cast(pl.Int64).to_numpy().max(initial=0)))
        self.columns = max([self.columns, *(_column_number(letters) + 1 for letters in found["1"].unique())])
        faults = [(cell, cell[cell.rindex(">") + 1 : -1]) for cell in _matches(text, _ERROR)]
        # A formula that gave an empty text is a true blank.
        faults += [(cell, _NOT_CALCULATED) for cell in _matches(text, _WITHOUT_VALUE) if 't="str"' not in cell]
        for cell, words in faults:
            if (place := re.search(_PLACE, cell)) and int(place[2]):
                self.faults.setdefault(_column_number(place[1]), {})[int(place[2]) - 1] = words
        for letters, first, last in _MERGE.findall(xml):
            if 0 < int(first) < int(last):
                self.merges.setdefault(_column_number(letters), {})[int(first) - 1] = int(last) - 1


def survey_workbook(path: Path) -> dict[str, SheetSurvey]:
    """By sheet. A sheet is held whole, as a rectangle, so a small file could ask for more memory than there is."""
    try:
        with zipfile.ZipFile(path) as archive:
            if not any(name.startswith("xl/workbook") for name in archive.namelist()):
                raise UnreadableError("is a zip archive, but no Excel workbook; unpack it, or save it as xlsx")
            if "xl/workbook.xml" not in archive.namelist():
                raise UnreadableError("is a binary workbook; save it as xlsx")
            if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK_BYTES:
                limit = f"unpacks to more than the limit of {LARGEST_WORKBOOK_BYTES >> 30} GB"
                raise UnreadableError(f"{limit}; export it as CSV, or split it")
            members = dict(_sheet_members(archive))
            surveys = {name: _survey(archive, name, name in members.values()) for name in archive.namelist()}
            return {sheet: surveys[member] for sheet, member in members.items()}
    except UnreadableError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        EOFError,
        OSError,
        LookupError,
        RuntimeError,
        ValueError,
    ):
        raise UnreadableError("is a damaged workbook; save it again as xlsx") from None


def _sheet_members(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    def elements(member: str, tag: str) -> list[dict[str, str]]:
        with archive.open(member) as file:
            found = ElementTree.fromstring(file.read(_LARGEST_INDEX_BYTES)).iterfind(f".//{{*}}{tag}")
        return [{key.rpartition("}")[2]: value for key, value in each.attrib.items()} for each in found]

    targets = {link["Id"]: link["Target"] for link in elements("xl/_rels/workbook.xml.rels", "Relationship")}
    members = {name.lower(): name for name in archive.namelist()}
    for sheet in elements("xl/workbook.xml", "sheet"):
        target = targets[sheet["id"]].lower().removeprefix("/").removeprefix("xl/")
        yield sheet["name"], members[f"xl/{target}"]


def _survey(archive: zipfile.ZipFile, member: str, is_sheet: bool) -> SheetSurvey:
    """Reads every member to its end, which also proves that it is whole and no larger than it says."""
    survey, rest = SheetSurvey(), b""
    with archive.open(member) as file:
        while piece := file.read(8 << 20):
            if is_sheet:
                survey.take_in((rest + piece).decode("latin-1"))
                rest = piece[-_LONGEST_CELL_BYTES:]
            if survey.rows * survey.columns > MOST_CELLS_IN_A_SHEET:
                limit = f"has a sheet that spans more than the limit of {MOST_CELLS_IN_A_SHEET:,} cells"
                raise UnreadableError(f"{limit}; clear what lies far from the table, or export it as CSV")
    return survey


def _matches(text: pl.Series, pattern: str) -> pl.Series:
    return text.str.extract_all(pattern.replace(r"\b", r"(?-u:\b)")).explode(empty_as_null=False)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1
