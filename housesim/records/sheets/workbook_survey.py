"""Looks through a workbook's zip archive before its cells are read, and makes it fit for fastexcel to read."""

import io
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from housesim.records.sheets.sheet_survey import SheetSurvey
from housesim.records.sheets.sheet_xml import pieces_of, rewritten
from housesim.records.text import UnreadableError

LARGEST_WORKBOOK_BYTES = 1 << 30
MOST_CELLS_IN_A_SHEET = 40_000_000

_LARGEST_INDEX_BYTES = 8 << 20
_INDEX = "xl/workbook.xml"
_TRUE = ("1", "true")


@dataclass(frozen=True)
class WorkbookSurvey:
    content: bytes
    """The file, or a copy of it in which the unusual cells are rewritten."""
    sheets: dict[str, SheetSurvey]
    hidden_sheets: set[str]
    dates_from_1904: bool


def survey_workbook(path: Path) -> WorkbookSurvey:
    try:
        with zipfile.ZipFile(path) as archive:
            if not any(name.startswith("xl/workbook") for name in archive.namelist()):
                raise UnreadableError("is a zip archive, but no Excel workbook; unpack it, or save it as xlsx")
            if _INDEX not in archive.namelist():
                raise UnreadableError("is a binary workbook; save it as xlsx")
            if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK_BYTES:
                limit = f"unpacks to more than the limit of {LARGEST_WORKBOOK_BYTES >> 30} GB"
                raise UnreadableError(f"{limit}; export it as CSV, or split it")
            return _survey_archive(archive, path)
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


def _survey_archive(archive: zipfile.ZipFile, path: Path) -> WorkbookSurvey:
    members = dict(_sheet_members(archive))
    surveys = {name: _survey_member(archive, name, name in members.values()) for name in archive.namelist()}
    # A program that cannot calculate, such as XlsxWriter, saves 0 for every formula and asks Excel to calculate them.
    zeros_are_unsaved = _is_set(archive, "calcPr", "fullCalcOnLoad") and not any(
        each.has_results for each in surveys.values()
    )
    unfit = {
        name for name, each in surveys.items() if each.has_unusual_cells or (each.has_formulas and zeros_are_unsaved)
    }
    return WorkbookSurvey(
        _rewritten_copy(archive, unfit, zeros_are_unsaved) if unfit else path.read_bytes(),
        {sheet: surveys[member] for sheet, member in members.items()},
        {each["name"] for each in _elements(archive, _INDEX, "sheet") if each.get("state", "visible") != "visible"},
        _is_set(archive, "workbookPr", "date1904"),
    )


def _elements(archive: zipfile.ZipFile, member: str, tag: str) -> list[dict[str, str]]:
    with archive.open(member) as file:
        found = ElementTree.fromstring(file.read(_LARGEST_INDEX_BYTES)).iterfind(f".//{{*}}{tag}")
    return [{key.rpartition("}")[2]: value for key, value in each.attrib.items()} for each in found]


def _is_set(archive: zipfile.ZipFile, tag: str, setting: str) -> bool:
    return any(each.get(setting) in _TRUE for each in _elements(archive, _INDEX, tag))


def _sheet_members(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    targets = {link["Id"]: link["Target"] for link in _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")}
    members = {name.lower(): name for name in archive.namelist()}
    for sheet in _elements(archive, _INDEX, "sheet"):
        target = targets[sheet["id"]].lower().removeprefix("/").removeprefix("xl/")
        yield sheet["name"], members[f"xl/{target}"]


def _survey_member(archive: zipfile.ZipFile, member: str, is_sheet: bool) -> SheetSurvey:
    """Reads every member to its end, which also proves that it is whole and no larger than it says."""
    survey = SheetSurvey()
    with archive.open(member) as file:
        for pieces in pieces_of(file) if is_sheet else ():
            survey.take_in(pieces)
            # A sheet is held whole, as a rectangle, so a small file could ask for more memory than there is.
            if survey.rows * survey.columns > MOST_CELLS_IN_A_SHEET:
                limit = f"has a sheet that spans more than the limit of {MOST_CELLS_IN_A_SHEET:,} cells"
                raise UnreadableError(f"{limit}; clear what lies far from the table, or export it as CSV")
        while file.read(8 << 20):
            pass
    return survey


def _rewritten_copy(archive: zipfile.ZipFile, unfit: set[str], zeros_are_unsaved: bool) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for member in dict.fromkeys(archive.namelist()):
            with archive.open(member) as source, copy.open(member, "w", force_zip64=True) as target:
                if member in unfit:
                    target.writelines(rewritten(pieces, zeros_are_unsaved) for pieces in pieces_of(source))
                else:
                    shutil.copyfileobj(source, target)
    return content.getvalue()
