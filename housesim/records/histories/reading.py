"""Streams the hands of a history. A hand that cannot be read never stops the rest."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

from housesim.core.errors import Problem
from housesim.records.formats import HistoryFormat
from housesim.records.histories import ohh, phh_hands, stars
from housesim.records.histories.hand import BadHandError, HandRecord, UnreadHand, UnsupportedHandError
from housesim.records.histories.splitting import LONGEST_HAND_CHARACTERS, HandText, split_hands
from housesim.records.text import UnreadableError, text_blocks

_BLOCK_BYTES = 1 << 20
_HANDS_AT_ONCE = 64
"""Reading some and then judging them keeps each step's code in the processor's cache."""


class Reader(Protocol):
    """What the module for each format has."""

    def starts_in(self, text: str) -> Iterator[int]: ...

    def read_hand(self, source: HandText) -> HandRecord | None:
        """None for a piece that is no hand, such as a file's heading. Raises BadHandError."""

    def hand_id(self, text: str) -> str | None:
        """What can be made out in a piece that cannot be read."""


_READERS: dict[HistoryFormat, Reader] = {
    HistoryFormat.PHH: phh_hands,
    HistoryFormat.STARS: stars,
    HistoryFormat.OHH: ohh,
}


def read_hands(
    path: Path, label: str, history_format: HistoryFormat, advance: Callable[[int], None] = lambda _: None
) -> Iterator[HandRecord | UnreadHand]:
    """Raises UnreadableError where the rest of the file cannot be read."""
    reader = _READERS[history_format]
    hands: list[HandRecord | UnreadHand] = []
    try:
        for source in split_hands(text_blocks(path, advance, _BLOCK_BYTES), reader.starts_in):
            if hand := _read(reader, source, label):
                hands.append(hand)
            if len(hands) == _HANDS_AT_ONCE:
                yield from hands
                hands = []
    except UnreadableError:
        yield from hands
        raise
    yield from hands


def _read(reader: Reader, source: HandText, label: str) -> HandRecord | UnreadHand | None:
    try:
        if len(source.text) > LONGEST_HAND_CHARACTERS:
            raise BadHandError(f"this hand is over the limit of {LONGEST_HAND_CHARACTERS:,} characters")
        if record := reader.read_hand(source):
            record.file = label
        return record
    except BadHandError as error:
        problem = Problem(str(error), label, error.line or source.line)
        is_unsupported = isinstance(error, UnsupportedHandError)
        return UnreadHand(source.line, reader.hand_id(source.text), problem, is_unsupported, hash(source.text.strip()))
