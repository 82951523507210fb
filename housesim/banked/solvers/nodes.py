"""The ways to deal some piles of cards one after another, as arrays of sets. Each way is a *node*."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import comb, prod

import numpy as np

from housesim.banked.conditions import Position
from housesim.banked.solvers import kernel
from housesim.banked.solvers.hand_pairs import Piles, Symmetry
from housesim.cards.deck import DECK_SIZE
from housesim.cards.set_classes import SWAP_BITS, SetClasses, all_sets, set_classes
from housesim.cards.sets import SET_OF_CARD, Numbers, ways_to_deal


@dataclass(frozen=True)
class Nodes:
    """Some representatives of the first pile's suit classes, each with every way to deal the later piles."""

    piles: Piles
    sets: Sequence[Numbers]
    """For each pile, its set in each way to deal the piles up to it."""
    class_sizes: Numbers

    def __len__(self) -> int:
        return len(self.sets[-1])

    @property
    def weights(self) -> Numbers:
        """How many ways of dealing each node stands for."""
        return self.spread(self.class_sizes)

    def spread(self, values: Numbers) -> Numbers:
        """For each node, the value that an array over fewer of the piles has for the way that those were dealt."""
        return values if len(values) == len(self) else np.repeat(values, len(self) // len(values), axis=0)

    def up_to(self, piles: int) -> "Nodes":
        """The nodes of the first so many piles."""
        return Nodes(self.piles[:piles], self.sets[:piles], self.class_sizes)

    def sets_of(self, positions: Collection[Position]) -> Numbers:
        """For each node, the set of its cards at `positions`, which are whole piles."""
        sets = np.zeros(1, np.int64)
        for pile, own in zip(self.piles, self.sets, strict=True):
            if pile[0] in positions:
                sets = (sets[:, None] | own.reshape(len(sets), -1)).ravel()
        return self.spread(sets)


@dataclass(frozen=True)
class Deck:
    """The lowest `size` cards of a deck, and what the bets can tell of their suits."""

    size: int
    symmetry: Symmetry

    @property
    def cards(self) -> int:
        """All its cards, as a set."""
        return int(SET_OF_CARD[: self.size].sum())

    def classes(self, size: int) -> SetClasses:
        """The suit classes of its sets of so many cards."""
        return set_classes(size, self.cards, *self.symmetry)

    def nodes(self, piles: Piles, classes: slice = slice(None)) -> Nodes:
        """The nodes of these piles, for some of the first pile's classes."""
        first = self.classes(len(piles[0]))
        sets, dealt, left = [first.sets[classes]], first.sets[classes], self.size - len(piles[0])
        for number, pile in enumerate(piles[1:], 2):
            candidates = all_sets(len(pile))
            sets.append(kernel.sets_apart(dealt, candidates[candidates & ~self.cards == 0], comb(left, len(pile))))
            if number < len(piles):
                dealt, left = np.repeat(dealt, comb(left, len(pile))) | sets[-1], left - len(pile)
        return Nodes(piles, sets, first.sizes[classes])

    def batches(self, piles: Piles, nodes_at_once: int, multiple: int = 1) -> list[slice]:
        """The first pile's classes, in runs of about so many nodes. Each run's length is a multiple of `multiple`."""
        step = max(nodes_at_once // self.ways_after_first(piles) // multiple, 1) * multiple
        count = len(self.classes(len(piles[0])).sets)
        return [slice(start, min(start + step, count)) for start in range(0, count, step)]

    def ways_after_first(self, piles: Piles) -> int:
        """How many nodes each class of the first pile has."""
        return ways_to_deal(map(len, piles[1:]), self.size - len(piles[0]))

    def info_sets(self, piles: Piles, sets: Sequence[Numbers]) -> Numbers:
        """A number for all that a player knows who has seen these piles, given each one's set in some deals.

        Deals that a swap of suits turns into each other may get different numbers, but one strategy plays them alike.
        """
        first = self.classes(len(piles[0]))
        entries = first.by_number.take(kernel.set_numbers(sets[0]))
        numbers = (entries >> SWAP_BITS).astype(np.int64)
        for pile, own in zip(piles[1:], sets[1:], strict=True):
            kernel.add_pile(numbers, comb(DECK_SIZE, len(pile)), own, entries, first.swaps)
        return numbers

    def info_sets_of(self, nodes: Nodes) -> Numbers:
        """The `info_sets` of some nodes."""
        return self.info_sets(nodes.piles, [nodes.spread(each) for each in nodes.sets])


def info_sets_per_class(piles: Piles) -> int:
    """How many of the numbers of `Deck.info_sets` each class of the first pile takes up."""
    return prod(comb(DECK_SIZE, len(pile)) for pile in piles[1:])
