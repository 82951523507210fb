"""Detects the format of a record file from its first bytes or lines."""

import re
from enum import StrEnum
from pathlib import Path

from housesim.core.text import decoder_for
from housesim.records.histories.sites import sites_not_read
from housesim.records.histories.splitting import plain_text
from housesim.records.text import UnreadableError, opening_text

OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
"""The first bytes of an xls file, and of any workbook that has a password."""

_OPENING_BYTES = 64 << 10
_IS_JSON = re.compile(r'\s*(\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\[\s*(\{\s*"|\[\s*"|\]\s*$))')
_REFUSED = {
    b"%PDF": "is a PDF; export the records as CSV or xlsx",
    b"\x1f\x8b": "is compressed; unpack it first",
}


class HistoryFormat(StrEnum):
    """The poker hand history formats that can be read."""

    PHH = "Poker Hand History"
    STARS = "PokerStars text"
    OHH = "Open Hand History"
    PARTYPOKER = "partypoker text"
    POKER_888 = "888 text"
    WINAMAX = "Winamax text"
    IPOKER = "iPoker XML"


_SIGNS = {
    history: re.compile(sign)
    for history, sign in {
        HistoryFormat.OHH: r'\n[ \t\[]*(\{.{0,2000}?)?"ohh"\s*:',
        HistoryFormat.PHH: r"""[\n{,.][ \t]*["']?(starting_stacks|actions)["']?[ \t]*=[ \t]*\[""",
        HistoryFormat.STARS: r"\n[ \t]*(Seat \d+: .* in chips|\*\*\* SUMMARY \*\*\*)",
        HistoryFormat.POKER_888: r"\n[ \t]*\*{4,5} .{0,130}Hand History [Ff]or Game .*\s+.{0,80} Blinds ",
        HistoryFormat.PARTYPOKER: r"\n[ \t]*\*{4,5} .{0,130}Hand History [Ff]or Game ",
        HistoryFormat.WINAMAX: r"\n[ \t]*Winamax Poker - ",
        HistoryFormat.IPOKER: r"<session\s+sessioncode|<game\s+gamecode",
    }.items()
}
_FIRST_LOOK = 2500
"""A file that shows a format within this many characters is searched only twice as far, which saves time."""


def history_format(opening: str) -> HistoryFormat | None:
    """The hand history format of a file's opening text, or None. The earliest match wins: chat may hold anything.

    Raises UnreadableError for a site whose format is not read.
    """
    # A search for a line break is many times faster than one for the start of a line.
    lines = f"\n{plain_text(opening)}"
    if len(lines) > 2 * _FIRST_LOOK and any(sign.search(lines, 0, _FIRST_LOOK) for sign in _SIGNS.values()):
        lines = lines[: 2 * _FIRST_LOOK]
    starts, text = {each: match.start() for each, sign in _SIGNS.items() if (match := sign.search(lines))}, lines[1:]
    start, site = min(sites_not_read(text), default=(len(text), ""))
    if site and start <= min(starts.values(), default=start):
        raise UnreadableError(
            f"is a hand history from {site}, whose format is not read; convert it to Open Hand History",
            text.count("\n", 0, start) + 1,
        )
    return min(starts, key=starts.__getitem__, default=None)


class SheetFormat(StrEnum):
    """The file formats in which a table log or a count sheet can be read."""

    TEXT = "delimited text"
    WORKBOOK = "workbook"
    PARQUET = "Parquet"
    JSON = "JSON"


Format = SheetFormat | HistoryFormat

_SIGNATURES = {b"PK\x03\x04": SheetFormat.WORKBOOK, OLD_WORKBOOK: SheetFormat.WORKBOOK, b"PAR1": SheetFormat.PARQUET}


def detect_format(path: Path) -> Format:
    """A file's format, judged by its content. Raises UnreadableError if it is empty, unsupported or unreadable."""
    try:
        with path.open("rb") as file:
            start = file.read(_OPENING_BYTES)
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror or error}") from None
    if start[:4] in _SIGNATURES:
        return _SIGNATURES[start[:4]]
    if refusal := next((words for signature, words in _REFUSED.items() if start.startswith(signature)), None):
        raise UnreadableError(refusal)
    # JSON may be all on one line, of any length.
    text = decoder_for(start[:4]).decode(start)
    if _IS_JSON.match(text) and '"ohh"' not in text:
        return SheetFormat.JSON
    opening = opening_text(path)
    if not opening.strip():
        raise UnreadableError("is empty; check the export")
    return history_format(opening) or SheetFormat.TEXT
