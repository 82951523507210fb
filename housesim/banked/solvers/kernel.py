"""The compiled loops that the solvers of larger games share. Each does one step for many nodes.

At the last decision, `counts[node, ending]` are the ways in which the unseen cards can fall, and
`nets[line class, path, ending]` say what each is worth. The value of a path is the sum of their products.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.banked.conditions import Result
from housesim.banked.strategy import Stage
from housesim.cards.set_classes import SWAP_MASK, SuitSwaps, set_number, swapped
from housesim.cards.sets import CardSets
from housesim.cards.strengths import RankIndex, StrengthTables, rank_number, strength_of
from housesim.core.jit import inline_jit, jit

Integers = NDArray[np.int64]
Indexes = NDArray[np.int32]
Bytes = NDArray[np.uint8]

_RESULTS = len(Result)
_rank_number, _strength_of = inline_jit(rank_number), inline_jit(strength_of)


@jit
def sets_apart(dealt: CardSets, candidates: CardSets, count: int) -> CardSets:
    """For each of `dealt` in turn, the `count` candidates that share no card with it."""
    sets, filled = np.empty(len(dealt) * count + 1, np.int64), 0
    for earlier in dealt:
        for candidate in candidates:
            sets[filled] = candidate
            filled += candidate & earlier == 0
    return sets[:filled]


@jit
def strengths_of(sets: CardSets, index: RankIndex, tables: StrengthTables) -> NDArray[np.int16]:
    """The strength of the best hand in each set."""
    strengths = np.empty(len(sets), np.int16)
    for node in range(len(sets)):
        strengths[node] = _strength_of(sets[node], _rank_number(sets[node], index), tables)
    return strengths


@jit
def set_numbers(sets: CardSets) -> Indexes:
    """The `set_number` of each set."""
    numbers = np.empty(len(sets), np.int32)
    for node in range(len(sets)):
        numbers[node] = set_number(sets[node])
    return numbers


@jit
def add_pile(numbers: Integers, radix: int, sets: CardSets, entries: Indexes, swaps: SuitSwaps) -> None:
    """Append to each number, as a digit, that of one more set under the swap in its entry."""
    for node in range(len(numbers)):
        numbers[node] = numbers[node] * radix + set_number(swapped(sets[node], swaps, entries[node] & SWAP_MASK))


@jit
def path_values(counts: Indexes, classes: Indexes, nets: Integers) -> Integers:
    """`[node, path]`: the sum of the nets over all the dealer's hands. The last path's nets are all zero."""
    values = np.zeros((len(counts), nets.shape[1]), np.int64)
    for path in range(nets.shape[1] - 1):
        for start in range(0, counts.shape[1], _RESULTS):
            for node in range(len(counts)):
                value = 0
                for ending in range(start, start + _RESULTS):
                    value += counts[node, ending] * nets[classes[node], path, ending]
                values[node, path] += value
    return values


def choose(
    values: NDArray[Any], allowed: Integers, preferences: Bytes, stage: Stage, choices: Bytes, best: NDArray[Any]
) -> None:
    """Make one decision. Fill `choices[node, open state]`, and the value `best[node, state]` that each state then has.

    `values[node, state]` are those of the states after the decision. `allowed` has a bit for each choice. This is plain
    Python too, for values that 64 bits cannot hold.
    """
    for state in range(stage.open_states):
        for node in range(len(values)):
            # Going from the least preferred up, a choice of equal value replaces the one before.
            chosen, most = -1, values[node, 0]
            for place in range(stage.orders.shape[2] - 1, -1, -1):
                choice = stage.orders[preferences[node], state, place]
                value = values[node, stage.next_state[state, choice]]
                is_better = (allowed[node] >> choice & 1 > 0) & ((chosen < 0) | (value >= most))
                chosen, most = choice if is_better else chosen, value if is_better else most
            choices[node, state], best[node, state] = chosen, most
    for state in range(stage.open_states, len(stage.next_state)):
        for node in range(len(values)):
            best[node, state] = values[node, stage.next_state[state, 0]]


compiled_choose = jit(choose)


@jit
def add_deals(counts: Indexes, classes: Indexes, paths: NDArray[np.int16], weights: Integers, deals: Integers) -> None:
    """Add each node's `counts`, times its weight, to `deals[line class, path, ending]`."""
    for node in range(len(counts)):
        if weights[node]:
            for ending in range(counts.shape[1]):
                deals[classes[node], paths[node], ending] += weights[node] * counts[node, ending]


@jit
def stored_choices(table: Bytes, info_sets: Integers, width: int, columns: NDArray[np.int16], used: int) -> Bytes:
    """The choice in one column of each information set's row of `table[bit, byte]`. A column from `used` on has 0."""
    choices = np.zeros(len(info_sets), np.uint8)
    for bit in range(len(table)):
        for node in range(len(info_sets)):
            index = (info_sets[node] * width + columns[node]) * (columns[node] < used)
            choices[node] |= (table[bit, index >> 3] >> (index & 7) & (columns[node] < used)) << bit
    return choices
