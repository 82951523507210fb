"""Tells a hand history's format from its first lines."""

import re
from enum import StrEnum

from housesim.records.histories.pieces import plain_text


class HistoryFormat(StrEnum):
    PHH = "Poker Hand History"
    STARS = "PokerStars text"
    OHH = "Open Hand History"


_SIGNS = {
    HistoryFormat.OHH: re.compile(r'^[ \t\[]*\{\s*"ohh"\s*:', re.MULTILINE),
    HistoryFormat.PHH: re.compile(r"^[ \t]*(starting_stacks|actions)[ \t]*=", re.MULTILINE),
    HistoryFormat.STARS: re.compile(r"^[ \t]*(Seat \d+: .* in chips|\*\*\* SUMMARY \*\*\*)", re.MULTILINE),
}


def history_format(opening: str) -> HistoryFormat | None:
    """The first sign counts, since chat may hold anything."""
    found = [(match.start(), each) for each, sign in _SIGNS.items() if (match := sign.search(plain_text(opening)))]
    return min(found)[1] if found else None
