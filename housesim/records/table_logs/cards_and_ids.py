"""The card columns and the hand id column of a table log."""

import re
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.cards.deck import CARD_NAMES, DECK_SIZE, cards_in_words, parse_cards
from housesim.cards.packed import NO_CARDS, pack, packed_type
from housesim.core.words import quoted
from housesim.records.sheets.coded import CodedColumn, Faults, GrowingArray, narrowed

STARTS_AS_CARDS = r"(?i)^\W{0,3}([2-9tjqka]|10) ?[cdhs♣♦♥♠♧♢♡♤]\W{0,4}([2-9tjqka]|10)"

_NOT_SHOWN = re.compile(r"[\W_x]*|(n/?a|none|null|nan|unknown|muck(ed)?|fold(ed)?|not shown|void|\W)+", re.IGNORECASE)
_USUAL = np.dtype([("first", "<u2"), ("gap", "u1"), ("second", "<u2"), ("other_gap", "u1"), ("third", "<u2")])
NO_NUMBER = -1
_MAX_DIGITS = 18
_IN_EXPONENT_FORM = r"^\d[.,]\d+[eE]\+?\d{1,2}$|^\d[eE]\+\d{1,2}$"


class CardColumn:
    """A column of cards, each cell holding a number of cards in `sizes`.

    Hands written as `4s 5h 6c` are decoded from their eight bytes, since they are too varied to look up quickly.
    """

    def __init__(self, field: str, sizes: range) -> None:
        self._field, self._sizes = field, sizes
        self._usual = GrowingArray(np.uint32)
        self._others = CodedColumn()

    def add(self, texts: pl.Series) -> None:
        """Append a block of cells."""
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
        """Each row's cards packed into an integer (NO_CARDS if not shown or unreadable), and the unreadable rows."""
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


def split_ids(texts: pl.Series) -> pl.DataFrame:
    """Split hand ids such as `T1-0042` into a prefix (`series`), a trailing `number` and its count of `digits`.

    An id with no trailing number is all prefix, and has zero digits.
    """
    numbers = texts.cast(pl.UInt64, strict=False).cast(pl.Int64, strict=False)
    lengths = texts.str.len_bytes()
    if not numbers.null_count() and (lengths <= _MAX_DIGITS).all():
        return pl.DataFrame({"number": numbers, "digits": lengths.cast(pl.UInt8)}).with_columns(series=pl.lit(""))
    # A spreadsheet shows 1204 as 1,204, and pandas writes it as 1204.0.
    text = (
        pl.col("text")
        .str.strip_chars()
        .str.strip_chars_start("'=")
        .str.strip_chars('"')
        .str.replace(r"^(\d+)\.0+$", "${1}")
    )
    text = pl.when(text.str.contains(r"^\d{1,3}(,\d{3})+$")).then(text.str.replace_all(",", "")).otherwise(text)
    tidied, text = texts.alias("text").to_frame().select(text), pl.col("text")
    digits = (text.str.len_chars() - text.str.strip_chars_end("0123456789").str.len_chars()).clip(0, _MAX_DIGITS)
    digits = pl.when(text.str.contains(_IN_EXPONENT_FORM)).then(0).otherwise(digits).cast(pl.Int64)
    return tidied.select(
        number=text.str.tail(digits).cast(pl.Int64, strict=False).fill_null(NO_NUMBER),
        digits=digits.cast(pl.UInt8),
        series=text.str.head(text.str.len_chars() - digits),
    )


def joined_ids(series: pl.Series, numbers: NDArray[Any], digits: NDArray[Any]) -> pl.Series:
    """Rebuild hand ids from their prefixes, numbers and digit counts. Null for a row with no id."""
    parts = pl.DataFrame({"series": series, "number": numbers, "digits": digits})
    number = pl.when(pl.col("digits") > 0).then(pl.col("number").cast(pl.String).str.zfill(pl.col("digits")))
    return parts.select((pl.col("series") + number.fill_null("")).replace("", None)).to_series()


class HandIdColumn:
    """A column of hand ids, each stored as a prefix (`series`), a trailing number and its count of digits."""

    def __init__(self) -> None:
        self.series = CodedColumn()
        self._numbers, self._digits = GrowingArray(), GrowingArray()

    def add(self, texts: pl.Series) -> None:
        """Append a block of hand ids."""
        parts = split_ids(texts)
        self.series.add(parts["series"])
        self._numbers.add(narrowed(parts["number"].to_numpy()))
        self._digits.add(parts["digits"].to_numpy())

    def read(self) -> tuple[NDArray[Any], NDArray[Any], Faults]:
        """Each id's number and digit count, and a fault for each id that Excel has rounded to exponent form."""
        texts = self.series.texts
        rows = np.flatnonzero(texts.str.contains(_IN_EXPONENT_FORM).to_numpy()[self.series.codes])
        advice = (
            "' is an id that Excel has rounded, so its last digits are lost; export the column as text, "
            "or write 'hand: none' in a --columns file to check the payouts without it"
        )
        faults = Faults(rows, "hand: '" + texts.gather(self.series.codes[rows]) + advice)
        return self._numbers.values, self._digits.values, faults
