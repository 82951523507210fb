"""Reads the game, the stakes and the time of a hand, however a site words them."""

import re
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from housesim.core.money import Currency
from housesim.core.words import quoted
from housesim.records.histories.hand import BadHandError, UnsupportedHandError
from housesim.records.histories.posting import Stakes
from housesim.records.histories.sites import Site

LONGEST_HEADING = 500

_HOLDEM = r"(?:texas )?hold ?'?em"
_SPLIT = r"[ -]?(?:hi(?:gh)?[ /-]?low?|h/?l|/?8(?: or better)?)\b"
_OMAHAS = {
    f"{cards}-card-": rf"(?:(?:{cards}|{word})[ -]cards? omaha|omaha[ -]?{cards}\b(?![.,/])|plo-?{cards}c?(?![\d.,/]))"
    for cards, word in ((5, "five"), (6, "six"))
} | {"": r"(?:omaha|[pfn]lo(?![a-z]))"}
_STUD = r"(?:(?:7|seven)[ -]?(?:card )?)?stud"
_VARIANTS = {
    # The first that matches at a place is taken, so a longer name comes before one that is part of it.
    "": r"courchevel|(?:5|five)[ -]card stud|2-7 razz|\w*drawmaha|bad[ae]u?cey|pineapple|chinese|a-5 single draw"
    rf"|single draw a-5|(?:double|super|irish|swap|fusion) (?:{_HOLDEM}|omaha)",
    "short-deck": rf"(?:6\+|six plus) ?{_HOLDEM}|(?:{_HOLDEM} )?short ?deck(?: {_HOLDEM})?|{_HOLDEM} 6\+",
    "holdem": rf"{_HOLDEM}|(?:nl|pl|fl|l)he?\b",
    **{
        f"{size}omaha{low}": name + words
        for size, name in _OMAHAS.items()
        for low, words in (("-8", _SPLIT), ("", "(?: hi(?:gh)?)?"))
    },
    "stud-8": _STUD + _SPLIT,
    "stud": rf"{_STUD}(?: hi(?:gh)?)?\b",
    "razz": r"razz\b",
    "badugi": r"badugi",
    "triple-draw-27": r"triple draw 2-7(?: lowball)?|2-7 triple draw(?: lowball)?",
    "single-draw-27": r"single draw 2-7(?: lowball)?|2-7 single draw(?: lowball)?",
    "triple-draw-a5": r"triple draw a-5(?: lowball)?|a-5 triple draw(?: lowball)?",
    "draw": r"(?:5|five)[ -]card draw",
}
_VARIANT = re.compile(rf"(?<!\w)(?:{'|'.join(f'({pattern})' for pattern in _VARIANTS.values())})")
# iPoker also abbreviates in Spanish, Italian and Russian.
_BETTINGS = {
    "no-limit": r"no[ -]?limit|nl(?:he?|o\d?)?|sl|бл",
    "pot-limit": r"pot[ -]?limit|pl(?:he?|o\d?c?)?|lp",
    "limit": r"(?:fix(?:ed)?[ -]?)?limit|fl(?:he?|o\d?)?|l|lz|lhe?",
}
_BETTING = re.compile(rf"\b(?:{'|'.join(f'({pattern})' for pattern in _BETTINGS.values())})\b")
_ODD_RULES = re.compile(r"\b(swap|unfold|deep water|tempest|fusion)\b|(limit|\bnl|\bpl) (pre|post)")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?(?: (?P<half>[AP]M)\b)?"
_ZONE = r"(?: \(?(?P<zone>[A-Z]{2,5}(?:[+-]\d\d?(?::?\d\d)?)?))?"
_TIMES = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?P<year>\d{{4}})[/.-](?P<month>\d\d?)[/.-](?P<day>\d\d?)[ T-]+{_CLOCK}{_ZONE}",
        rf"\b(?P<day>\d\d?)[/. -](?P<month>\d\d?|[A-Za-z]{{3}})[/. -](?P<year>\d{{4}})[ -]+{_CLOCK}{_ZONE}",
        rf"\b(?P<month>[A-Z][a-z]{{2,8}}) +(?P<day>\d\d?),? {_CLOCK}{_ZONE} (?P<year>\d{{4}})",
    )
]


class Table(NamedTuple):
    """The game, stakes and currency that a hand's heading gives."""

    variant: str
    betting: str
    stakes: Stakes
    currency: Currency
    is_tournament: bool


class Heading(NamedTuple):
    """What opens a hand: its site, number, game and stakes, time and time zone."""

    site: Site
    hand: str | None
    table: Table
    time: datetime | None
    zone: str | None


def game_in(description: str, usual_variant: str = "", usual_betting: str = "") -> tuple[str, str]:
    """The variant and the betting structure that a heading names. Raises UnsupportedHandError if either is unknown.

    The last game named counts, since the name of a tournament or of a mixed game comes first.
    """
    words = " ".join(description.replace("\u2019", "'").lower().split())
    *_, game = None, *_VARIANT.finditer(words)
    variant = list(_VARIANTS)[(game.lastindex or 1) - 1] if game else usual_variant
    start, end = game.span() if game else (0, 0)
    betting = min(
        _BETTING.finditer(words),
        key=lambda each: (max(each.start() - end, start - each.end(), 0), -each.start()),
        default=None,
    )
    structure = list(_BETTINGS)[(betting.lastindex or 1) - 1] if betting else usual_betting
    structure = structure or ("limit" if is_stud(variant) else "")
    if not (variant and structure) or _ODD_RULES.search(words):
        raise UnsupportedHandError(f"the game in {quoted(description.strip())} is not known")
    return variant, structure


def without_odd_rules(description: str) -> str:
    """A heading without the words that at PokerStars name games of their own, and elsewhere only tournaments."""
    return re.sub(r"(?i)\b(double|super|irish|swap|fusion|unfold|deep water|tempest)\b", "", description)


def is_stud(variant: str) -> bool:
    """Whether a variant has a bring-in and up cards."""
    return variant.startswith(("stud", "razz"))


def time_in(text: str) -> tuple[int, datetime | None, str | None]:
    """The offset of the first date and time in `text`, the time, and its zone. Raises BadHandError for no real date.

    With no time, the offset is the text's length. A date in figures that does not start with its year starts with its
    day, if it can.
    """
    when = next(filter(None, (pattern.search(text) for pattern in _TIMES)), None)
    if when is None:
        return len(text), None, None
    year, month, day, hour, half = when.group("year", "month", "day", "hour", "half")
    with suppress(ValueError):
        number = int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1
        in_year = (int(day), number) if number > 12 and when.start("day") < when.start("month") else (number, int(day))
        hours = int(hour) % 12 + 12 * (half == "PM") if half else int(hour)
        time = datetime(int(year), *in_year, hours, int(when["minute"]), int(when["second"] or 0))
        return when.start(), time, when["zone"]
    raise BadHandError(f"{quoted(when[0])} is no date")
