"""Lookup tables that rank many hands at once. They are built from the plain rankings.

The two lookup functions use only arithmetic and indexing, so they serve NumPy arrays and compiled kernels alike.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from housesim.cards.deck import RANKS, SUITS
from housesim.cards.rankings import Ranking
from housesim.cards.sets import ALL_RANKS, SUIT_BITS, Numbers, as_sets

_LOW_RANKS = 7
_LOW_BITS = 17
_BASE = len(SUITS) + 1
_KEY_OF_RANK = np.array(
    [*(_BASE**rank for rank in range(_LOW_RANKS)), *(_BASE**rank << _LOW_BITS for rank in range(6))], np.int32
)
RANKS_IN_MASK = np.arange(ALL_RANKS + 1)[:, None] >> np.arange(len(RANKS)) & 1
"""`[mask, rank]`: 1 where the 13 bits of one suit hold that rank."""


class RankIndex(NamedTuple):
    """Numbers the combinations of ranks that some number of cards can have, whatever their suits.

    The cards' key counts the seven low ranks and the six high ones in base 5. Each half gives a part of the number.
    """

    key_of_mask: NDArray[np.int32]
    by_low_ranks: NDArray[np.int32]
    by_high_ranks: NDArray[np.int32]


class StrengthTables(NamedTuple):
    """The strength of the best hand that ignores suits, by rank number; and of the best flush, by one suit's ranks."""

    by_ranks: NDArray[np.int16]
    by_suit: NDArray[np.int16]


def rank_number(cards: Any, index: RankIndex) -> Any:
    """The number of the combination of ranks in each set of cards."""
    key = index.key_of_mask[cards & ALL_RANKS]
    for suit in range(1, 4):
        key = key + index.key_of_mask[cards >> (suit * SUIT_BITS) & ALL_RANKS]
    return index.by_low_ranks[key & ((1 << _LOW_BITS) - 1)] + index.by_high_ranks[key >> _LOW_BITS]


def strength_of(cards: Any, number: Any, tables: StrengthTables) -> Any:
    """The strength of the best hand in each set of cards, whose `rank_number` is `number`."""
    best = tables.by_ranks[number]
    for suit in range(4):
        best = np.maximum(best, tables.by_suit[cards >> (suit * SUIT_BITS) & ALL_RANKS])
    return best


def strengths(ranking: Ranking, cards: Numbers) -> NDArray[np.int16]:
    """The strength of the best hand in each column of `cards[position, hand]`."""
    sets, size = as_sets(cards), len(cards)
    return np.asarray(strength_of(sets, rank_number(sets, rank_index(size)), strength_tables(ranking, size)))


def possible_strengths(ranking: Ranking, size: int) -> NDArray[np.int16]:
    """In order, each strength that the best hand among `size` cards can have, and maybe a few that it cannot."""
    tables = strength_tables(ranking, size)
    return np.union1d(tables.by_ranks, tables.by_suit[(tables.by_suit > 0) & (size >= ranking.size)])


@cache
def category_indexes(ranking: Ranking) -> NDArray[np.uint8]:
    """By strength, the index of the hand's category in the ranking."""
    return np.array([hand.place for hand in ranking.hands], np.uint8)


def rank_index(size: int) -> RankIndex:
    """The index for sets of `size` cards."""
    return _index_and_counts(size)[0]


def rank_counts(size: int) -> NDArray[np.int8]:
    """`[rank number, rank]`: how many of `size` cards have each rank."""
    return _index_and_counts(size)[1]


@cache
def _halves() -> tuple[Numbers, Numbers]:
    """`[key, rank]` for the low ranks and for the high: every count of each."""
    low, high = (np.indices((_BASE,) * ranks, np.int8).reshape(ranks, -1)[::-1].T for ranks in (_LOW_RANKS, 6))
    return low, high


@cache
def _index_and_counts(size: int) -> tuple[RankIndex, NDArray[np.int8]]:
    """The combinations are listed by their high ranks. Each of those goes with all low ranks that fill the hand."""
    low, high = _halves()
    low_sizes, left = low.sum(axis=1, dtype=np.int8), size - high.sum(axis=1)
    by_low, by_high = np.zeros(len(low), np.int32), np.zeros(len(high), np.int32)
    counts, start = [], 0
    for low_size in range(size + 1):
        lows, highs = np.flatnonzero(low_sizes == low_size), np.flatnonzero(left == low_size)
        by_low[lows], by_high[highs] = np.arange(len(lows)), start + np.arange(len(highs)) * len(lows)
        counts.append(np.hstack([np.tile(low[lows], (len(highs), 1)), np.repeat(high[highs], len(lows), axis=0)]))
        start += len(lows) * len(highs)
    return RankIndex((RANKS_IN_MASK @ _KEY_OF_RANK).astype(np.int32), by_low, by_high), np.concatenate(counts)


@cache
def strength_tables(ranking: Ranking, size: int) -> StrengthTables:
    """The tables for sets of `size` cards. The best hand in many cards is the best with any one of them left out."""
    counts = rank_counts(size)
    if size <= ranking.size:
        return StrengthTables(_plain_strengths(ranking, counts, False), _flush_strengths(ranking))
    fewer, index, keys = strength_tables(ranking, size - 1), rank_index(size - 1), counts @ _KEY_OF_RANK
    best = np.zeros(len(counts), np.int16)
    for rank, key in enumerate(_KEY_OF_RANK):
        held = counts[:, rank] > 0
        high, low = np.divmod(keys[held] - key, 1 << _LOW_BITS)
        best[held] = np.maximum(best[held], fewer.by_ranks[index.by_low_ranks[low] + index.by_high_ranks[high]])
    return StrengthTables(best, fewer.by_suit)


@cache
def _flush_strengths(ranking: Ranking) -> NDArray[np.int16]:
    best, is_exact = np.zeros(ALL_RANKS + 1, np.int16), RANKS_IN_MASK.sum(axis=1) == ranking.size
    best[is_exact] = _plain_strengths(ranking, RANKS_IN_MASK[is_exact], True)
    masks = np.arange(ALL_RANKS + 1)
    for rank in range(len(RANKS)):
        best = np.maximum(best, best[masks & ~(1 << rank)])
    return best


def _plain_strengths(ranking: Ranking, counts: Numbers, is_suited: bool) -> NDArray[np.int16]:
    ranks: Iterable[list[int]] = (
        np.repeat(np.indices(counts.shape)[1], counts.ravel()).reshape(len(counts), -1).tolist()
    )
    return np.array([ranking.strength(ranking.rank(each, is_suited)) for each in ranks], np.int16)
