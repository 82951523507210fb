"""The card columns and the hand id column of a table log."""

import re
from copy import copy
from functools import cache, cached_property, lru_cache, partial, reduce
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.cards.deck import CARD_NAMES, DECK_SIZE, cards_in_words, parse_cards
from housesim.cards.packed import NO_CARDS, pack, packed_type
from housesim.core.words import quoted
from housesim.records.sheets.coded import NO_FAULTS, CodedColumn, Faults, GrowingArray, narrowed, take

_RANK, _SUIT = "(?:[2-9tjqka]|10)", "[cdhs♣♦♥♠♧♢♡♤]"
STARTS_AS_CARDS = rf"(?i)^\W{{0,3}}(?:{_RANK} ?{_SUIT}\W{{0,4}}{_RANK}|{_SUIT}{_RANK}\W{{0,4}}{_SUIT}{_RANK})"
_USUAL_HAND = re.compile(r"[2-9TJQKA][cdhs]( [2-9TJQKA][cdhs])*")

_NOT_SHOWN = re.compile(r"[\W_x]*|(n/?a|none|null|nan|unknown|muck(ed)?|fold(ed)?|not shown|void|\W)+", re.IGNORECASE)
_FACE_DOWN = re.compile(r"([\s,;]+(xx|\?\?|n/?a))+\s*$", re.IGNORECASE)
_LONGEST_HAND = 80
_WORD_BYTES = 8
NO_NUMBER = -1
_MAX_DIGITS = 18
_IN_EXPONENT_FORM = r"^\d[.,]\d+[eE]\+?\d{1,2}$|^\d[eE]\+\d{1,2}$"


class CardColumn:
    """A column of cards, each cell holding a number of cards in `sizes`.

    Whole hands written as `4s 5h 6c` are decoded from their bytes, since they are too varied to look up quickly.
    """

    def __init__(self, field: str, sizes: tuple[int, ...]) -> None:
        self._field, self._sizes, self._type = field, sizes, packed_type(sizes[-1])
        self._usual = GrowingArray(self._type)
        self._others = CodedColumn()

    def add(self, texts: pl.Series) -> None:
        """Append a block of cells."""
        size, width = self._sizes[-1], 3 * self._sizes[-1] - 1
        if width == _WORD_BYTES:
            words = texts.cast(pl.Binary).bin.reinterpret(dtype=pl.UInt64, endianness="little").fill_null(0)
            written = words.to_numpy().astype("<u8", copy=False).view(np.uint8).reshape(-1, width)
        else:
            of_width = pl.select(pl.when(texts.str.len_bytes() == width).then(texts).otherwise(pl.lit(" " * width)))
            written = of_width.to_series().cast(pl.Binary).bin.reinterpret(dtype=pl.Array(pl.UInt8, width)).to_numpy()
        names = (written[:, start : start + 2].view("<u2")[:, 0] for start in range(0, width, 3))
        cards = [_cards_by_bytes().take(each).astype(self._type, copy=False) for each in names]
        is_usual = reduce(np.maximum, cards) < DECK_SIZE
        for gap in range(size - 1):
            is_usual &= written[:, 3 * gap + 2] == ord(" ")
        packed = pack(cards)
        packed[~is_usual] = NO_CARDS
        self._usual.add(packed)
        if is_usual.all():
            self._others.add_blanks(len(texts))
        else:
            self._others.add(pl.select(pl.when(pl.Series(is_usual)).then(pl.lit("")).otherwise(texts)).to_series())

    def part(self, rows: slice) -> "CardColumn":
        """The rows of one sheet, from a column that was filled with those of several."""
        part = copy(self)
        part._usual, part._others = self._usual.part(rows), self._others.part(rows)
        return part

    def read(self) -> tuple[NDArray[Any], Faults]:
        """Each row's cards packed into an integer (NO_CARDS if not shown or unreadable), and the unreadable rows."""
        others, faults = self._others.read(partial(_packed, self._sizes), self._type, NO_CARDS)
        usual = self._usual.values.astype(self._type, copy=False)
        named = Faults(faults.rows, f"{self._field}: " + faults.reasons) if len(faults.rows) else faults
        return np.maximum(usual, others, out=usual), named


@cache
def _cards_by_bytes() -> NDArray[np.uint32]:
    cards = np.full(1 << 16, DECK_SIZE, np.uint32)
    for card, name in enumerate(CARD_NAMES):
        for spelling in (name, name.upper(), name.lower()):
            # Read from the other end, the suit comes first.
            cards[[int.from_bytes(spelling.encode(), "little"), int.from_bytes(spelling.encode(), "big")]] = card
    return cards


def cards_written(text: str) -> int:
    """How many cards a cell holds. Zero if it cannot be read as cards."""
    if _USUAL_HAND.fullmatch(text):
        return len(text) // 3 + 1
    try:
        return len(cards_in(text))
    except ValueError:
        return 0


def cards_in(text: str) -> tuple[int, ...]:
    """The cards that a cell shows. Raises ValueError if it holds anything else."""
    is_blank = len(text) < 40 and _NOT_SHOWN.fullmatch(text)
    shown = _FACE_DOWN.sub("", text) if len(text) < _LONGEST_HAND else text
    return () if is_blank else parse_cards(re.sub(r"""[\[\](){}'"/|.]""", " ", shown).strip())


@lru_cache(maxsize=1 << 18)
def _packed(sizes: tuple[int, ...], text: str) -> int:
    if (cards := cards_in(text)) and len(cards) not in sizes:
        up_to = "up to " * (len(sizes) == sizes[-1] > 1)
        is_a_range = sizes[0] > 1 and sizes[1:2] == (sizes[0] + 1,)
        wanted = f"{sizes[0]} to {sizes[-1]} cards" if is_a_range else up_to + cards_in_words(sizes[-1])
        raise ValueError(f"{quoted(text.strip())} is not {wanted}")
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

    def part(self, rows: slice) -> "HandIdColumn":
        """The rows of one sheet, from a column that was filled with those of several."""
        part = copy(self)
        part.series, part._is_rounded = self.series.part(rows), self._is_rounded
        part._numbers, part._digits = self._numbers.part(rows), self._digits.part(rows)
        return part

    @cached_property
    def _is_rounded(self) -> NDArray[np.bool_]:
        return self.series.texts.str.contains(_IN_EXPONENT_FORM).to_numpy()

    def read(self) -> tuple[NDArray[Any], NDArray[Any], Faults]:
        """Each id's number and digit count, and a fault for each id that Excel has rounded to exponent form."""
        rows = np.flatnonzero(take(self._is_rounded, self.series.codes))
        if not len(rows):
            return self._numbers.values, self._digits.values, NO_FAULTS
        advice = (
            "' is an id that Excel has rounded, so its last digits are lost; export the column as text, "
            "or write 'hand: none' in a --columns file to check the payouts without it"
        )
        faults = Faults(rows, "hand: '" + self.series.texts.gather(self.series.codes[rows]) + advice)
        return self._numbers.values, self._digits.values, faults
