"""Tells a file's format from its content. Its name counts for nothing."""

from enum import StrEnum
from pathlib import Path

from housesim.records.histories.detection import HistoryFormat, history_format
from housesim.records.text import UnreadableError, opening_text


class SheetFormat(StrEnum):
    """Rows and columns, which may be a table log or a count sheet."""

    TEXT = "delimited text"
    WORKBOOK = "workbook"
    PARQUET = "Parquet"


Format = SheetFormat | HistoryFormat

_SIGNATURES = {b"PK\x03\x04": SheetFormat.WORKBOOK, b"PAR1": SheetFormat.PARQUET}
_REFUSED = {
    b"\xd0\xcf\x11\xe0": "is an old or password-protected workbook; save it as xlsx, with no password",
    b"%PDF": "is a PDF; export the records as CSV or xlsx",
    b"\x1f\x8b": "is compressed; unpack it first",
}


def detect_format(path: Path) -> Format:
    try:
        with path.open("rb") as file:
            start = file.read(4)
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror or error}") from None
    if start in _SIGNATURES:
        return _SIGNATURES[start]
    if refusal := next((words for signature, words in _REFUSED.items() if start.startswith(signature)), None):
        raise UnreadableError(refusal)
    opening = opening_text(path)
    if not opening.strip():
        raise UnreadableError("is empty; check the export")
    return history_format(opening) or SheetFormat.TEXT
