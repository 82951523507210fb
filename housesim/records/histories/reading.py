"""Streams the hands of a history. A hand that cannot be read never stops the rest."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Protocol

from housesim.core.errors import Problem
from housesim.core.money import Currency
from housesim.records.formats import HistoryFormat
from housesim.records.histories import ipoker, ohh, party, phh_batches, phh_hands, stars, winamax
from housesim.records.histories.hand import BadHandError, HandRecord, UnreadHand, UnsupportedHandError
from housesim.records.histories.splitting import LONGEST_HAND_CHARACTERS, HandText, split_hands
from housesim.records.text import UnreadableError, text_blocks

_BLOCK_BYTES = 1 << 20
HANDS_AT_ONCE = 128
"""Reading a batch of hands and then auditing it keeps each step's code in the processor's cache."""
FEWEST_IN_BATCH = 64
"""Fewer hands are taken one by one, so that a small file never waits for the kernels of a batch to be compiled."""


class Reader(Protocol):
    """The functions that the module for each hand history format provides."""

    def starts_in(self, text: str) -> Iterator[int]:
        """The offsets in `text` at which hands start, in ascending order."""

    def read_hand(self, source: HandText) -> HandRecord | None:
        """Parse one hand, or return None for text that is not a hand, such as a file header. Raises BadHandError."""

    def hand_id(self, text: str) -> str | None:
        """The hand's id, if it can be found in text that failed to parse."""


_READERS: dict[HistoryFormat, Reader] = {
    HistoryFormat.PHH: phh_hands,
    HistoryFormat.STARS: stars,
    HistoryFormat.OHH: ohh,
    HistoryFormat.PARTYPOKER: party,
    HistoryFormat.POKER_888: party,
    HistoryFormat.WINAMAX: winamax,
    HistoryFormat.IPOKER: ipoker,
}
_WITH_CONTEXT: dict[HistoryFormat, Callable[[Iterator[HandText]], Iterator[HandText]]] = {
    HistoryFormat.PHH: phh_hands.with_context,
    HistoryFormat.IPOKER: ipoker.with_context,
}
"""The formats in which a hand depends on the rest of its file."""


def read_hands(
    path: Path,
    label: str,
    history_format: HistoryFormat,
    advance: Callable[[int], None] = lambda _: None,
    house_currency: Currency | None = None,
) -> Iterator[HandRecord | UnreadHand]:
    """Yield each hand of a history file, as an UnreadHand if it cannot be read.

    `label` names the file in messages, and `advance` is called with each count of bytes read. Raises UnreadableError
    where the rest of the file cannot be read.
    """
    for texts in hand_texts(path, history_format, advance, house_currency):
        yield from filter(None, read_batch(history_format, texts, label))


def hand_texts(
    path: Path, history_format: HistoryFormat, advance: Callable[[int], None], house_currency: Currency | None
) -> Iterator[list[HandText]]:
    """Yield the texts of a history file's hands, in batches. Raises UnreadableError where the rest cannot be read."""
    pieces = split_hands(text_blocks(path, advance, _BLOCK_BYTES), _READERS[history_format].starts_in, house_currency)
    texts: list[HandText] = []
    try:
        for text in _WITH_CONTEXT.get(history_format, iter)(pieces):
            texts.append(text)
            if len(texts) == HANDS_AT_ONCE:
                yield texts
                texts = []
    except UnreadableError:
        yield texts
        raise
    yield texts


def read_batch(
    history_format: HistoryFormat, texts: list[HandText], label: str
) -> list[HandRecord | UnreadHand | None]:
    """What `read_hand` gives for each of a batch of `hand_texts`."""
    if history_format is not HistoryFormat.PHH or len(texts) < FEWEST_IN_BATCH:
        return [read_hand(history_format, text, label) for text in texts]
    records = list(phh_batches.read_usual_hands(texts))
    for record in filter(None, records):
        record.file = label
    return [record or read_hand(history_format, text, label) for record, text in zip(records, texts, strict=True)]


def read_hand(history_format: HistoryFormat, source: HandText, label: str) -> HandRecord | UnreadHand | None:
    """Read one of the `hand_texts` of the file called `label`. None if it is no hand."""
    reader = _READERS[history_format]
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
