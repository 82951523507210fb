"""Solves a game of two separate hands, of up to five and six cards, in which the player decides once.

The pairs of hands are far too many to go through. Instead the dealer's hands are swept from the weakest up, keeping a
count of how many so far hold each set of a few cards. By inclusion and exclusion, those that share no card with the
player's hand are all of them, less those that hold one of its cards, plus those that hold two, and so on.
"""

from functools import cached_property, partial
from itertools import product
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from housesim.banked.conditions import DEALER, PLAYER, Result, hand_positions
from housesim.banked.solvers import kernel
from housesim.banked.solvers.nodes import Nodes
from housesim.banked.solvers.saved import SavedSolutions
from housesim.banked.solvers.shapes import Side
from housesim.banked.solvers.solver import CountSpec
from housesim.banked.solvers.staged import MAX_BYTES, TOO_LARGE, Solution, StagedSolver
from housesim.banked.strategy import Policy
from housesim.cards.deck import DECK_SIZE
from housesim.cards.set_classes import SWAP_BITS, SWAP_MASK, SuitSwaps, find_set_classes, set_number, swapped
from housesim.cards.sets import SET_OF_CARD, CardSets, Numbers, ways_to_deal
from housesim.core import bits
from housesim.core.errors import InputError
from housesim.core.jit import inline_jit, jit

_NODES_AT_ONCE = 200_000
_BITS_IN_A_SET = 64


class _Subsets(NamedTuple):
    """The suit classes of all sets of up to `largest` cards, numbered together."""

    largest: int
    starts: NDArray[np.int64]
    """By the size of a set, where its `set_number` starts in `by_number`."""
    by_number: NDArray[np.int32]
    """As in SetClasses."""
    symmetries: NDArray[np.int64]
    """By class, how many swaps leave its sets alone."""
    with_card: NDArray[np.int32]
    """`[class, bit]`: the class of its representative with the card of that bit added."""
    swapped_bits: NDArray[np.uint8]
    """`[swap, bit]`: the bit that a card's bit becomes."""


class TwoHandSolver(StagedSolver):
    """Counts, for each of the player's hands and each card that may be seen, how the dealer's hands compare."""

    def __init__(self, spec: CountSpec, saved: SavedSolutions) -> None:
        super().__init__(spec, saved)
        self._piles = (self.hand, (spec.seen,)) if spec.seen else (self.hand,)
        self.decision_piles = [self._piles] * len(spec.decisions)
        sizes = [*map(len, self._piles), self.cards[DEALER] - bool(spec.seen)]
        self.deals = ways_to_deal(sizes, spec.deck_size)
        self._batches = self.deck.batches(self._piles, _NODES_AT_ONCE)

    def _line_classes(self, nodes: Nodes) -> tuple[Numbers, Numbers]:
        """The line class of each node, and the strength of its hand."""
        strengths = nodes.spread(self.strengths_seen(nodes.up_to(1)))
        return self.sides[Side.PLAYER].numbers(nodes.sets_of, strengths), strengths

    def _meet_every_node(self) -> None:
        for classes in self._batches:
            self._line_classes(self.deck.nodes(self._piles, classes))
        if not self.sides[Side.DEALER].is_known_by_strength:
            self._dealers(find_set_classes(self.cards[DEALER], self.deck.cards, *self.deck.symmetry).sets)

    def _dealers(self, sets: CardSets) -> tuple[Numbers, Numbers]:
        """The line class and the strength of each of these hands of the dealer's."""
        strengths = self.strengths(lambda _: sets, hand_positions(self.cards, DEALER))
        return self.sides[Side.DEALER].numbers(lambda _: sets, strengths), strengths

    @cached_property
    def counts(self) -> Numbers:
        """`[node, ending]`: how many of the dealer's hands give each ending. It serves every paytable."""
        kinds, players = len(self.sides[Side.DEALER].traits), self.deck.classes(self.cards[PLAYER]).sets
        per_hand = self.deck.ways_after_first(self._piles)
        if (size := len(players) * per_hand * kinds * len(Result) * np.int32().itemsize) > MAX_BYTES:
            raise InputError(TOO_LARGE)
        dealers = find_set_classes(self.cards[DEALER], self.deck.cards, *self.deck.symmetry)
        subsets, (kind_of, strengths) = self._subsets(dealers.by_number, dealers.sets), self._dealers(dealers.sets)
        own = self.strengths(lambda _: players, self.hand).astype(np.int64)
        counts = np.zeros((len(players), per_hand, kinds, len(Result)), np.int32)

        def sweep(job: tuple[int, int]) -> None:
            """Count the hands of one kind that the player beats; or beats or ties; or all of them."""
            kind, result = job
            order = np.flatnonzero(kind_of == kind)
            order = order[np.argsort(strengths[order], kind="stable")]
            limits = np.searchsorted(strengths[order], (own, own + 1, own + len(self.spec.ranking.hands))[result])
            seen = self.deck.cards * bool(self.spec.seen)
            into = counts[:, :, kind, result]
            _sweep(dealers.sets[order], dealers.sizes[order], players, limits, np.argsort(limits), seen, subsets, into)

        list(self.in_parallel("Counting", sweep, list(product(range(kinds), range(len(Result)))), size // kinds // 8))
        counts[..., 2] -= counts[..., 1]
        counts[..., 1] -= counts[..., 0]
        return counts.reshape(len(players) * per_hand, -1)

    def _subsets(self, dealers_by_number: Numbers, dealers: CardSets) -> _Subsets:
        largest = min(self.cards[DEALER], sum(map(len, self._piles)))
        by_size = [self.deck.classes(size) for size in range(min(largest + 1, self.cards[DEALER]))]
        tables = [(each.by_number, each.sets) for each in by_size]
        tables += [(dealers_by_number, dealers)] * (largest == self.cards[DEALER])
        starts = np.cumsum([0, *(comb(DECK_SIZE, size) for size in range(largest + 1))])
        by_number, first_class = np.empty(starts[-1], np.int32), 0
        for size, (numbers, sets) in enumerate(tables):
            np.add(numbers, first_class << SWAP_BITS, out=by_number[starts[size] : starts[size + 1]])
            first_class += len(sets)
        sets, swaps = np.concatenate([sets for _, sets in tables]), by_size[0].swaps
        extended = first_class - len(tables[-1][1]) if self.spec.seen else 0
        subsets = _Subsets(
            largest,
            starts,
            by_number,
            np.zeros(len(sets), np.int64),
            np.zeros((extended, _BITS_IN_A_SET), np.int32),
            np.zeros((len(swaps), _BITS_IN_A_SET), np.uint8),
        )
        _fill_subsets(sets, swaps, SET_OF_CARD[: self.deck.size], subsets)
        return subsets

    def _solve(self, nets: Numbers, policy: Policy) -> Solution:
        work = partial(self._solve_batch, self.counts, nets[0], policy)
        parts = list(self.in_parallel("Solving", work, self._batches, _NODES_AT_ONCE * (nets.shape[2] * 8 + 100)))
        deals = np.sum([part.deals for part in parts], axis=0)
        if not self.stages:
            return Solution(deals, [], [])
        choices = self.packed(0, np.concatenate([part.choices[0] for part in parts]))
        return Solution(
            deals,
            [choices],
            [np.sum([part.by_hand_group[0] for part in parts], axis=0)],
            [each for part in parts for each in part.close_calls],
        )

    def _solve_batch(self, all_counts: Numbers, nets: Numbers, policy: Policy, hands: slice) -> Solution:
        """The solution for some classes of the player's hand. Its choices are not yet packed."""
        nodes, per_hand = self.deck.nodes(self._piles, hands), self.deck.ways_after_first(self._piles)
        counts, (classes, strengths) = (
            all_counts[hands.start * per_hand : hands.stop * per_hand],
            self._line_classes(nodes),
        )
        paths, rows, tallies, calls = np.zeros(len(nodes), np.int16), [], [], []
        if self.stages:
            values, allowed = kernel.path_values(counts, classes, nets), self.allowed(0, nodes)
            if not policy.sees_a_card:
                values = nodes.spread(values.reshape(-1, per_hand, values.shape[1]).sum(axis=1))
                allowed = nodes.spread(np.bitwise_and.reduce(allowed.reshape(-1, per_hand), axis=1))
            calls = [self.closest_nodes(nodes, values, allowed, 1 if policy.sees_a_card else per_hand)]
            calls[0].cards[:, 1] *= policy.sees_a_card
            choices, _ = self.decide(0, values, allowed, policy.preferences(strengths))
            paths, tally = self.follow(0, choices, paths, nodes, strengths, nodes.weights)
            rows, tallies = [self.choice_rows(nodes, choices, hands)], [tally]
        ended = np.zeros_like(nets)
        kernel.add_deals(counts, classes, paths, nodes.weights, ended)
        return Solution(ended[None], rows, tallies, calls)


@inline_jit
def _entry(cards: int, subsets: _Subsets) -> int:
    return int(subsets.by_number[subsets.starts[bits.count(cards)] + set_number(cards)])


@jit
def _fill_subsets(sets: CardSets, swaps: SuitSwaps, cards: CardSets, subsets: _Subsets) -> None:
    for swap in range(len(swaps)):
        for card in cards:
            subsets.swapped_bits[swap, bits.lowest(card)] = bits.lowest(swapped(card, swaps, swap))
        for number in range(len(sets)):
            subsets.symmetries[number] += swapped(sets[number], swaps, swap) == sets[number]
    for number in range(len(subsets.with_card)):
        for card in cards:
            subsets.with_card[number, bits.lowest(card)] = _entry(sets[number] | card, subsets) >> SWAP_BITS


@jit
def _sweep(
    dealers: CardSets,
    sizes: NDArray[np.int64],
    players: CardSets,
    limits: NDArray[np.intp],
    order: NDArray[np.intp],
    seen: int,
    subsets: _Subsets,
    counts: NDArray[np.int32],
) -> None:
    """Fill `counts[player, card]` with how many of the first `limits[player]` dealers' classes share no card with it.

    Only the hands that hold the card are counted, which is each of the set `seen` that the player lacks. With none
    seen there is one column. `order` sorts the limits.
    """
    # By class: how many hands so far hold any one of its sets, times the number of swaps.
    holding, added = np.zeros(len(subsets.symmetries), np.int64), 0
    totals, places = np.empty(counts.shape[1], np.int64), np.empty(counts.shape[1], np.uint8)
    for player in order:
        while added < limits[player]:
            _add_hand(dealers[added], sizes[added], subsets, holding)
            added += 1
        if added:
            _count_apart(players[player], seen & ~players[player], subsets, holding, places, totals)
            for column in range(len(totals)):
                counts[player, column] = totals[column] // len(subsets.swapped_bits)


@inline_jit
def _add_hand(hand: int, size: int, subsets: _Subsets, holding: NDArray[np.int64]) -> None:
    """Add all `size` hands of a class. Each subset of theirs is in the class of one of the representative's."""
    subset = hand
    while True:
        if bits.count(subset) <= subsets.largest:
            number = _entry(subset, subsets) >> SWAP_BITS
            holding[number] += size * subsets.symmetries[number]
        if not subset:
            return
        subset = (subset - 1) & hand


@inline_jit
def _count_apart(
    hand: int,
    seen: int,
    subsets: _Subsets,
    holding: NDArray[np.int64],
    places: NDArray[np.uint8],
    totals: NDArray[np.int64],
) -> None:
    """Fill `totals` by inclusion and exclusion over the subsets of `hand`, each with a card of `seen`."""
    left, subset, largest = seen, hand, subsets.largest - (seen != 0)
    for column in range(len(totals)):
        totals[column], places[column], left = 0, bits.lowest(left), left & (left - 1)
    while True:
        if bits.count(subset) <= largest:
            entry, sign = _entry(subset, subsets), 1 - 2 * (bits.count(subset) & 1)
            number, swap = entry >> SWAP_BITS, entry & SWAP_MASK
            if seen:
                for column in range(len(totals)):
                    with_card = subsets.with_card[number, subsets.swapped_bits[swap, places[column]]]
                    totals[column] += sign * holding[with_card]
            else:
                totals[0] += sign * holding[number]
        if not subset:
            return
        subset = (subset - 1) & hand
