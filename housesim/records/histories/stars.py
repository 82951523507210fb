"""Reads PokerStars text, which GGPoker and many converters write too."""

import re
from collections.abc import Iterator

from housesim.core.money import Currency
from housesim.core.words import quoted
from housesim.records.histories.hand import BadHandError, HandRecord, UnsupportedHandError
from housesim.records.histories.headings import LONGEST_HEADING, Heading, Table, game_in, time_in, without_odd_rules
from housesim.records.histories.posting import Stakes
from housesim.records.histories.sites import site_writing_as_pokerstars, sites_not_read
from housesim.records.histories.splitting import HandText
from housesim.records.histories.text_hand import TextHand, lines_of
from housesim.records.histories.values import CHIPS, Memo, amounts_in, currency_beside, currency_named

HAND_MARK = re.compile(r"(?:Hand|Game|HAND|GAME) #([\w-]{1,60}):")

_SUMMARY_LINE = "\n*** SUMMARY ***"
_NUMBER_MARK = re.compile(r" #[\w-]{1,60}:")
_STAKES_AHEAD = re.compile(r".{0,300}?(?:\d[€$£]?/|[Ll]imit|\([^\s\d]?\d)")
_LONGEST_PREFIX = 400
_SITE = re.compile(r"[ \t]*[\w .'&!-]{0,60}")
_SITE_AFTER_SEAT = re.compile(r"(PokerStars[\w ]*|[A-Z]?[a-z]*Poker\w* |\w* ?)$")
_SEATS_AGAIN = re.compile(r"\n(?:Table .*\s+)?Seat \d+: .* in chips(?:, [^()]*)?\)(?: is sitting out)? *\n")
_AMOUNT = r"([^\s\d(/]{0,3}\d(?:[\d,.]{0,30}\d)?[€$£]?)"
_STAKES = re.compile(rf"[( ]{_AMOUNT} ?/ ?{_AMOUNT}(?:/{_AMOUNT})?[^/]*$")
_ONE_STAKE = re.compile(rf"Button Blind {_AMOUNT}|\({_AMOUNT}(?: [A-Z]{{3}})?\)[^(]*$")
_CAP = re.compile(rf"{_AMOUNT} Cap")
_ANTE = re.compile(rf"\d\({_AMOUNT}\)\)")
_CODE = re.compile(r" ([A-Z]{3}) ?\)")


class _StarsHand(TextHand):
    TABLE = re.compile(r"Table (?:ID )?'?(.*?)(?:'(?!.*')| \d+-[Mm]ax| Seat #|$)")
    SEPARATOR = ": "


def starts_in(text: str) -> Iterator[int]:
    """The offsets where hands start: each hand's first line, or its list of seats if that line is missing."""
    starts = sorted({*_first_lines(text)})
    for start, end in zip([0, *starts], [*starts, len(text)], strict=True):
        summary = text.find(_SUMMARY_LINE, start, end)
        while summary >= 0 and text.find(" in chips", summary, end) >= 0:
            if not (seats := _SEATS_AGAIN.search(text, summary, end)):
                break
            yield seats.start() + 1
            summary = text.find(_SUMMARY_LINE, seats.start() + 1, end)
        if end < len(text):
            yield end


def _first_lines(text: str) -> Iterator[int]:
    for number in _NUMBER_MARK.finditer(text):
        mark = number.start() - len("Hand")
        if not HAND_MARK.match(text, max(mark, 0)):
            continue
        start = text.rfind("\n", max(0, mark - _LONGEST_PREFIX - 1), mark) + 1
        if mark - start > _LONGEST_PREFIX or not _STAKES_AHEAD.match(text, number.end()):
            continue
        if _SITE.fullmatch(text, start, mark):
            yield start
        elif text.startswith(("Seat ", "Total pot", "Board"), start) and ' said, "' not in text[start:mark]:
            # Joined files may run one's last line into the next one's first.
            site = _SITE_AFTER_SEAT.search(text[start:mark])
            yield start + (site.start() if site else 0)


def hand_id(text: str) -> str | None:
    """The hand number in the first line of a hand's text, or None."""
    mark = HAND_MARK.search(text.lstrip().partition("\n")[0])
    return mark[1] if mark else None


def read_hand(source: HandText) -> HandRecord | None:
    """Parse one hand of PokerStars text, or return None for text that is not a hand. Raises BadHandError."""
    first, *lines = lines_of(source)
    mark = HAND_MARK.search(first)
    has_heading = mark and mark.end() < len(first) <= LONGEST_HEADING
    if not (has_heading or " in chips" in source.text or _SUMMARY_LINE in source.text):
        return None
    try:
        if not (mark and has_heading):
            raise BadHandError('this hand has no first line such as "PokerStars Hand #1: Hold\'em No Limit ($1/$2)"')
        end, time, zone = time_in(first)
        description = first[mark.end() : end] if time else first[mark.end() :].partition(") - ")[0] + ")"
        site = site_writing_as_pokerstars(first[: mark.start()])
        table = _TABLES[description, source.house_currency, site.names_tournaments]
        heading = Heading(site, mark[1], table, time, zone)
        return _StarsHand(heading, source.line).read(lines, source.line + 1)
    except BadHandError:
        for _, name in sites_not_read(first):
            raise UnsupportedHandError(f"it is from {name}, whose format is not read") from None
        raise


def _table(key: tuple[str, Currency | None, bool]) -> Table:
    words, house_currency = " ".join(key[0].split()), key[1]
    is_tournament = "tournament #" in words.lower()
    variant, betting = game_in(without_odd_rules(words) if is_tournament and key[2] else words)
    if "Button Blind" not in words and (stakes := _STAKES.search(words)):
        written = [stakes[1], stakes[2]]
    elif stakes := _ONE_STAKE.search(words):
        written = ["0", stakes[1] or stakes[2]]
    else:
        raise BadHandError(f"{quoted(words)} has no stakes, such as ($1/$2)")
    code, ante = _CODE.search(words, stakes.start()), _ANTE.search(words, stakes.start())
    if is_tournament:
        currency = CHIPS
    else:
        currency = currency_named(code[1]) if code else currency_beside(written[1], house_currency) or CHIPS
    amounts, cap = amounts_in(currency), None if is_tournament else _CAP.search(words)
    small, big = map(amounts.__getitem__, written)
    if not big or (betting == "limit" and not small):
        raise BadHandError(f"the stakes in {quoted(words)} are zero")
    stated = Stakes(small, big, *(amounts[each[1]] if each else 0 for each in (ante, cap)))
    return Table(variant, betting, stated, currency, is_tournament)


_TABLES = Memo(_table)
