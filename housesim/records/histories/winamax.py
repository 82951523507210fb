"""Reads Winamax text."""

import re
from collections.abc import Iterator

from housesim.core.words import quoted
from housesim.records.histories.hand import BadHandError, HandRecord
from housesim.records.histories.headings import LONGEST_HEADING, Heading, Table, game_in, time_in
from housesim.records.histories.posting import Stakes
from housesim.records.histories.sites import WINAMAX
from housesim.records.histories.splitting import HandText
from housesim.records.histories.text_hand import SEAT, TextHand, lines_of
from housesim.records.histories.values import CHIPS, amounts_in, currency_beside

FIRST_LINE = re.compile(r"Winamax Poker - (.{0,300}) - HandId: #([\w-]{1,60}) - ")

_STAKES = re.compile(r"\(((?:[^()/]+/){1,2}[^()/]+)\)[^()]*$")


class _WinamaxHand(TextHand):
    TABLE = re.compile(r"Table:? '(.*)'")


def starts_in(text: str) -> Iterator[int]:
    """The offsets of the first lines of the hands."""
    return (match.start() for match in FIRST_LINE.finditer(text))


def hand_id(text: str) -> str | None:
    """The id in the first line of a hand's text, or None."""
    first = FIRST_LINE.match(text)
    return first[2] if first else None


def read_hand(source: HandText) -> HandRecord | None:
    """Parse one Winamax hand, or return None for text that is not a hand. Raises BadHandError."""
    line, *lines = lines_of(source)
    first = FIRST_LINE.match(line)
    if not first:
        if any(map(SEAT.match, lines)):
            raise BadHandError('this hand has no first line such as "Winamax Poker - CashGame - HandId: #1-2-3 - ..."')
        return None
    description = line[first.end() :][:LONGEST_HEADING]
    end, time, zone = time_in(description)
    variant, betting = game_in(description[:end])
    if not (stakes := _STAKES.search(description[:end])):
        raise BadHandError(f"{quoted(description)} has no stakes, such as (1€/2€)")
    *ante, small, big = stakes[1].split("/")
    is_tournament = first[1].startswith("Tournament")
    is_money = not is_tournament and "(play money)" not in "".join(lines[:1])
    currency = (currency_beside(big, source.house_currency) if is_money else None) or CHIPS
    stated = Stakes(*map(amounts_in(currency, True).__getitem__, (small, big, *ante)))
    heading = Heading(WINAMAX, first[2], Table(variant, betting, stated, currency, is_tournament), time, zone)
    return _WinamaxHand(heading, source.line).read(lines, source.line + 1)
