"""A column of cards."""

import re
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.cards.deck import CARD_NAMES, DECK_SIZE, cards_in_words, parse_cards
from housesim.cards.packed import NO_CARDS, pack, packed_type
from housesim.core.words import quoted
from housesim.records.sheets.coded import CodedColumn, Faults
from housesim.records.sheets.growing import GrowingArray

STARTS_AS_CARDS = r"(?i)^\W{0,3}([2-9tjqka]|10) ?[cdhs♣♦♥♠♧♢♡♤]\W{0,4}([2-9tjqka]|10)"

_NOT_SHOWN = re.compile(r"[\W_x]*|(n/?a|none|null|nan|unknown|muck(ed)?|fold(ed)?|not shown|void|\W)+", re.IGNORECASE)
_USUAL = np.dtype([("first", "<u2"), ("gap", "u1"), ("second", "<u2"), ("other_gap", "u1"), ("third", "<u2")])


class CardColumn:
    """Hands written as `4s 5h 6c` are read from their eight bytes, since they are too varied to look up quickly."""

    def __init__(self, field: str, sizes: range) -> None:
        self._field, self._sizes = field, sizes
        self._usual = GrowingArray(np.uint32)
        self._others = CodedColumn()

    def add(self, texts: pl.Series) -> None:
        words = texts.cast(pl.Binary).bin.reinterpret(dtype=pl.UInt64, endianness="little").fill_null(0)
        parts = words.to_numpy().astype("<u8", copy=False).view(_USUAL)
        cards = [_cards_by_bytes().take(parts[place]) for place in ("first", "second", "third")]
        is_usual = (
            (np.maximum.reduce(cards) < DECK_SIZE) & (parts["gap"] == ord(" ")) & (parts["other_gap"] == ord(" "))
        )
        is_usual &= len(cards) in self._sizes
        self._usual.add(np.where(is_usual, pack(cards), np.uint32(NO_CARDS)))
        if is_usual.all():
            self._others.add_blanks(len(texts))
        else:
            self._others.add(pl.select(pl.when(pl.Series(is_usual)).then(pl.lit("")).otherwise(texts)).to_series())

    def read(self) -> tuple[NDArray[Any], Faults]:
        others, faults = self._others.read(partial(_packed, self._sizes), packed_type(self._sizes[-1]), NO_CARDS)
        usual = self._usual.values.astype(packed_type(self._sizes[-1]), copy=False)
        return np.maximum(usual, others, out=usual), Faults(faults.rows, f"{self._field}: " + faults.reasons)


@cache
def _cards_by_bytes() -> NDArray[np.uint32]:
    cards = np.full(1 << 16, DECK_SIZE, np.uint32)
    for card, name in enumerate(CARD_NAMES):
        for spelling in (name, name.upper(), name.lower()):
            cards[int.from_bytes(spelling.encode(), "little")] = card
    return cards


@lru_cache(maxsize=1 << 18)
def _packed(sizes: range, text: str) -> int:
    if len(text) < 40 and _NOT_SHOWN.fullmatch(text):
        return NO_CARDS
    cards = parse_cards(re.sub(r"""[\[\](){}'"/|.]""", " ", text).strip())
    if len(cards) not in sizes:
        raise ValueError(f"{quoted(text.strip())} is not {'up to ' * (len(sizes) > 1)}{cards_in_words(sizes[-1])}")
    return int(pack(cards))
