"""The compiled loops of the solver for a shared board. Each takes `[board, node of it]`: some boards, each with every
pair of hole cards. A *hole* is such a pair's `set_number`."""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from housesim.banked.conditions import Result
from housesim.banked.solvers.kernel import Bytes, Indexes, Integers
from housesim.cards.deck import DECK_SIZE
from housesim.cards.set_classes import SWAP_BITS, SWAP_MASK, card_index
from housesim.cards.sets import CardSets
from housesim.core import bits
from housesim.core.jit import inline_jit, jit

HOLES = comb(DECK_SIZE, 2)

_RESULTS = len(Result)
_ANY_CARD, _ROW = DECK_SIZE, DECK_SIZE + 1
# Several small counts are kept in one word, so that one addition serves them all.
_KIND_BITS, _KINDS_IN_A_WORD = 16, 4
_ARRIVAL_BITS, _ARRIVALS_IN_A_WORD = 4, 16


class Showdowns(NamedTuple):
    """How each pair of hole cards does against all those that the dealer can hold."""

    holes: Indexes
    """`[board, node of it]`."""
    counts: Indexes
    """`[node, ending]`."""


@jit
def count_showdowns(sets: CardSets, strengths: NDArray[np.int16], kinds: Indexes, hands: int, into: Showdowns) -> None:
    """Take each pair of hole cards as the player's, against all as the dealer's. `kinds` are their dealer's classes.

    The pairs that share no card with the player's are all of them, less those that hold its first card, less those that
    hold its second. That takes away the player's own pair twice, so it is added back.
    """
    size, kind_count = sets.shape[1], into.counts.shape[1] // _RESULTS
    levels, firsts, seconds = np.empty(size, np.int32), np.empty(size, np.uint8), np.empty(size, np.uint8)
    ones, weaker = np.empty(size, np.int64), np.empty((size + 1) * _ROW, np.int64)
    for board in range(len(sets)):
        top = _rank_levels(strengths[board], hands, levels)
        for node in range(size):
            first, second = card_index(bits.lowest(sets[board, node])), card_index(bits.highest(sets[board, node]))
            firsts[node], seconds[node], into.holes[board, node] = first, second, first + (second * (second - 1) >> 1)
        for start in range(0, kind_count, _KINDS_IN_A_WORD):
            for node in range(size):
                place = kinds[board, node] - start
                ones[node] = (0 <= place < _KINDS_IN_A_WORD) << (place * _KIND_BITS & 63)
            _count_weaker(levels, firsts, seconds, ones, weaker[: (top + 1) * _ROW])
            for node in range(size):
                beaten = _apart(weaker, levels[node], firsts[node], seconds[node])
                not_better = _apart(weaker, levels[node] + 1, firsts[node], seconds[node]) + ones[node]
                tied, better = (
                    not_better - beaten,
                    _apart(weaker, top, firsts[node], seconds[node]) + ones[node] - not_better,
                )
                for place in range(_KINDS_IN_A_WORD):
                    if start + place < kind_count:
                        row, ending, shift = board * size + node, (start + place) * _RESULTS, place * _KIND_BITS
                        into.counts[row, ending] = np.uint16(beaten >> shift)
                        into.counts[row, ending + 1] = np.uint16(tied >> shift)
                        into.counts[row, ending + 2] = np.uint16(better >> shift)


@jit
def _rank_levels(strengths: NDArray[np.int16], hands: int, levels: Indexes) -> int:
    """Number the different strengths from 0, weakest first, without sorting. Gives how many there are."""
    level_of = np.zeros(hands + 8, np.int16)
    for strength in strengths:
        level_of[strength] = 1
    count, by_fours = 0, level_of[: hands + 4 & ~3].view(np.int64)
    for word in range(len(by_fours)):
        if by_fours[word]:
            for strength in range(4 * word, 4 * word + 4):
                level_of[strength], count = count, count + level_of[strength]
    for node in range(len(strengths)):
        levels[node] = level_of[strengths[node]]
    return count


@jit
def _count_weaker(levels: Indexes, firsts: Bytes, seconds: Bytes, ones: Integers, weaker: Integers) -> None:
    """Fill `weaker[level * _ROW + card]` with the sum of `ones` over the pairs of lower levels that hold the card."""
    weaker[:] = 0
    for node in range(len(levels)):
        row = (levels[node] + 1) * _ROW
        weaker[row + _ANY_CARD] += ones[node]
        weaker[row + firsts[node]] += ones[node]
        weaker[row + seconds[node]] += ones[node]
    for index in range(len(weaker) - _ROW):
        weaker[index + _ROW] += weaker[index]


@inline_jit
def _apart(weaker: Integers, level: int, first: int, second: int) -> int:
    return int(weaker[level * _ROW + _ANY_CARD] - weaker[level * _ROW + first] - weaker[level * _ROW + second])


@jit
def add_to_flops(
    values: Integers,
    weights: Integers,
    holes: Indexes,
    flops: Indexes,
    swapped_holes: Indexes,
    mask: Bytes,
    table: Integers,
) -> None:
    """Add `values[node]`, times its board's weight, to `table[flop's class, hole]` under each of its board's flops.

    `flops[board]` are their entries in a SetClasses. Unless `mask` is empty, only the cells that it marks are added to.
    """
    size, by_swap = holes.shape[1], np.empty((len(swapped_holes), HOLES), np.int64)
    for board in range(len(holes)):
        swaps_met = 0
        for entry in flops[board]:
            flop, swap = entry >> SWAP_BITS, entry & SWAP_MASK
            swapped, row = by_swap[swap], table[flop]
            if not swaps_met >> swap & 1:
                swaps_met |= 1 << swap
                swapped[:] = 0
                for node in range(size):
                    swapped[swapped_holes[swap, holes[board, node]]] = values[board * size + node] * weights[board]
            if len(mask):
                for hole in range(HOLES):
                    row[hole] += swapped[hole] * mask[flop, hole]
            else:
                for hole in range(HOLES):
                    row[hole] += swapped[hole]


class Arrivals(NamedTuple):
    """The ways in which a hand can come from the flop: in a state, and with a line class and group of the flop."""

    by_flop: NDArray[np.uint16]
    """`[set_number of the flop, hole]`."""
    flop_classes: Integers
    columns: Integers
    """The arrival's column among the river's choices, or -1 if it has no choice to make there."""
    paths: NDArray[np.int16]
    """`[arrival, choice on the river]`."""


class RiverChoices(NamedTuple):
    """The river's choices at some nodes, and the tally of them that is to be added to."""

    choices: Bytes
    """`[column, node]`."""
    cells: NDArray[np.intp]
    tally: Integers


@jit
def add_deals(
    showdowns: Showdowns,
    classes: Indexes,
    weights: Integers,
    flops: Indexes,
    arrivals: Arrivals,
    river: RiverChoices,
    deals: Integers,
) -> None:
    """Add each node's counts to `deals[flop class, player's class, path, ending]`, once for each of `flops[board]`."""
    (holes, counts), times = showdowns, np.empty(HOLES, np.int64)
    for board in range(len(holes)):
        for start in range(0, len(arrivals.paths), _ARRIVALS_IN_A_WORD):
            _count_arrivals(flops[board], arrivals.by_flop, start, times)
            for place in range(holes.shape[1]):
                node, left = board * holes.shape[1] + place, times[holes[board, place]]
                while left:
                    shift = bits.lowest(left) & -_ARRIVAL_BITS
                    arrival, count = start + shift // _ARRIVAL_BITS, left >> shift & (1 << _ARRIVAL_BITS) - 1
                    left, weight, choice = left ^ count << shift, count * weights[board], 0
                    if arrivals.columns[arrival] >= 0:
                        choice = river.choices[arrivals.columns[arrival], node]
                        river.tally[river.cells[node] + choice] += weight
                    flop_class, path = arrivals.flop_classes[arrival], arrivals.paths[arrival, choice]
                    for kind in range(counts.shape[1] // _RESULTS):
                        for ending in range(kind * _RESULTS, kind * _RESULTS + _RESULTS):
                            deals[flop_class, classes[node], path, ending] += weight * counts[node, ending]


@jit
def _count_arrivals(flops: Indexes, by_flop: NDArray[np.uint16], start: int, times: Integers) -> None:
    """Fill `times[hole]` with how many of a board's flops lead to each of a word's arrivals, from `start` on."""
    times[:] = 0
    for flop in flops:
        row = by_flop[flop]
        for hole in range(HOLES):
            place = np.int64(row[hole]) - start
            times[hole] += np.int64((place >= 0) & (place < _ARRIVALS_IN_A_WORD)) << (place * _ARRIVAL_BITS & 63)
