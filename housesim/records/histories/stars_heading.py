"""The first line of a hand in PokerStars text."""

import re
from datetime import datetime
from typing import NamedTuple

from housesim.core.money import CURRENCIES, Currency
from housesim.core.words import quoted
from housesim.records.histories.hand import BadHandError, UnsupportedHandError
from housesim.records.histories.posting import Stakes
from housesim.records.histories.values import CHIPS, CODES_OF_SIGNS, Memo, amounts_in, currency_named

HAND_MARK = re.compile(r"(?:Hand|Game|HAND|GAME) #([\w-]{1,60}):")

_VARIANTS = {
    "hold'em": "holdem",
    "holdem": "holdem",
    "6+ hold'em": "short-deck",
    "short deck": "short-deck",
    "shortdeck": "short-deck",
    "omaha": "omaha",
    "omaha hi/lo": "omaha-8",
    "5 card omaha": "5-card-omaha",
    "6 card omaha": "6-card-omaha",
    "5 card omaha hi/lo": "5-card-omaha-8",
    "6 card omaha hi/lo": "6-card-omaha-8",
    "7 card stud": "stud",
    "7 card stud hi/lo": "stud-8",
    "razz": "razz",
    "5 card draw": "draw",
    "badugi": "badugi",
    "triple draw 2-7 lowball": "triple-draw-27",
    "single draw 2-7 lowball": "single-draw-27",
    "triple draw a-5 lowball": "triple-draw-a5",
}
_GAME = re.compile(rf"({'|'.join(map(re.escape, _VARIANTS))}) \(?(no |pot |fixed |)limit(?! pre)")
_PLO = re.compile(r"\bPLO(?:-?([56]))? \(")
_OTHER_GAMES = re.compile(r"\b(swap|unfold|deep water|tempest|fusion)\b")
_BETTINGS = {"no ": "no-limit", "pot ": "pot-limit"}
_AMOUNT = r"([^\s\d(/]?\d[\d,.]{0,30})"
_STAKES = re.compile(rf"[( ]{_AMOUNT}/{_AMOUNT}[^/]*$")
_BUTTON_BLIND = re.compile(rf"Button Blind {_AMOUNT}")
_CAP = re.compile(rf"{_AMOUNT} Cap")
_CODE = re.compile(r" ([A-Z]{3}) ?\)")
_TIME = re.compile(r" (\d{4})[/-](\d\d?)[/-](\d\d?)[ -]+(\d\d?):(\d\d)(?::(\d\d))?(?: \(?([A-Z]{2,5}))?")
_LONGEST_HEADING = 500


class Table(NamedTuple):
    """The game, stakes and currency given in a hand's first line.

    `bets` are the small and the big bet or, in no-limit and pot-limit, the big blind twice.
    """

    variant: str
    betting: str
    bets: tuple[int, int]
    stakes: Stakes
    currency: Currency
    is_tournament: bool


class Heading(NamedTuple):
    """What a hand's first line gives: the site, hand number, game and stakes, time and time zone."""

    site: str
    hand: str
    table: Table
    time: datetime | None
    zone: str | None


def read_heading(line: str) -> Heading:
    """Parse the first line of a hand. Raises BadHandError, or UnsupportedHandError for an unknown game or currency."""
    mark = HAND_MARK.search(line)
    if mark is None or len(line) > _LONGEST_HEADING:
        raise BadHandError('this hand has no first line such as "PokerStars Hand #1: Hold\'em No Limit ($1/$2)"')
    site = line[: mark.start()].lower().partition(" ")[0]
    when = _TIME.search(line, mark.end())
    if when is None:
        return Heading(site, mark[1], _TABLES[line[mark.end() :].partition(") - ")[0] + ")"], None, None)
    year, month, day, hour, minute, second, zone = when.groups()
    try:
        time = datetime(int(year), int(month), int(day), int(hour), int(minute), int(second or 0))
    except ValueError:
        raise BadHandError(f"{quoted(when[0].strip())} is no date") from None
    return Heading(site, mark[1], _TABLES[line[mark.end() : when.start()]], time, zone)


def _table(description: str) -> Table:
    words = " ".join(description.replace("\u2019", "'").split())
    words = _PLO.sub(lambda short: f"{f'{short[1]} Card ' if short[1] else ''}Omaha Pot Limit (", words)
    game = _GAME.search(words.lower())
    if game is None or _OTHER_GAMES.search(words.lower()):
        raise UnsupportedHandError(f"the game in {quoted(words)} is not known")
    rest = words[game.end() :]
    stakes = _BUTTON_BLIND.search(rest) or _STAKES.search(rest)
    if stakes is None:
        raise BadHandError(f"{quoted(words)} has no stakes, such as ($1/$2)")
    is_tournament = "tournament #" in words.lower()
    currency = CHIPS if is_tournament else _currency(stakes[1], rest)
    amounts, cap = amounts_in(currency), _CAP.search(rest)
    *smaller, larger = (amounts[each] for each in stakes.groups())
    small, most = smaller[0] if smaller else 0, amounts[cap[1]] if cap else 0
    betting = _BETTINGS.get(game[2], "limit")
    bets, blinds = ((small, larger), (0, small)) if betting == "limit" else ((larger, larger), (small, larger))
    if not all(bets):
        raise BadHandError(f"the stakes in {quoted(words)} are zero")
    return Table(_VARIANTS[game[1]], betting, bets, Stakes(*blinds, most), currency, is_tournament)


def _currency(amount: str, words: str) -> Currency:
    if code := _CODE.search(words):
        return currency_named(code[1])
    return CURRENCIES[CODES_OF_SIGNS[amount[0]]] if amount[0] in CODES_OF_SIGNS else CHIPS


_TABLES = Memo(_table)
