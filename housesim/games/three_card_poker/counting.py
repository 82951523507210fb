"""Counts every deal exactly, without dealing it.

Hands that share no card with a given hand are counted by inclusion and exclusion: all hands, less those that hold
one of its cards, plus those that hold two, less the hand itself.
"""

from functools import cache, lru_cache
from itertools import combinations, permutations
from math import comb

import numpy as np
from numpy.typing import NDArray

from housesim.core.cards import DECK_SIZE
from housesim.games.three_card_poker.hands import DEALER_HANDS, HAND_COUNT, HAND_SIZE, all_hands, number_of_sorted
from housesim.games.three_card_poker.outcomes import Showdown, showdown_of

Counts = NDArray[np.int64]

DEALS = HAND_COUNT * DEALER_HANDS
TWO_SEAT_DEALS = DEALS * comb(DECK_SIZE - 2 * HAND_SIZE, HAND_SIZE)

_PAIR_COUNT = comb(DECK_SIZE, 2)


@lru_cache(maxsize=8)
def showdown_counts(qualifier: int) -> Counts:
    """`[hand, showdown]`: how many of the 18,424 dealer's hands that a hand can meet give each showdown."""
    hands = all_hands()
    strengths = np.arange(len(hands.rankings))
    showdowns = showdown_of(strengths[:, None], strengths, qualifier)
    own = hands.strength.astype(np.intp)
    no_cards = np.zeros((HAND_COUNT, 1), np.intp)
    counts: Counts = -np.eye(len(Showdown), dtype=np.int64)[showdowns[own, own]]
    for sign, subsets in ((1, no_cards), (-1, hands.cards), (1, _pairs_in_hands())):
        holding = np.zeros((subsets.max() + 1, len(strengths) + 1), np.int64)
        np.add.at(holding, (subsets, own[:, None] + 1), 1)
        weaker_than = holding.cumsum(axis=1)
        for showdown in Showdown:
            # The dealer's hands that give one showdown are an unbroken range of strengths.
            start = (showdowns < showdown).sum(axis=1)[own, None]
            stop = (showdowns <= showdown).sum(axis=1)[own, None]
            counts[:, showdown] += sign * (weaker_than[subsets, stop] - weaker_than[subsets, start]).sum(axis=1)
    return counts


def two_seat_counts(groups: NDArray[np.intp], qualifier: int) -> Counts:
    """Over all deals to a dealer and two seats, how often the seats fall in each pair of cells.

    `groups` sorts the hands into numbered groups, and must not tell one suit from another.
    A hand's cell is four times its group plus its showdown.
    """
    hands = all_hands()
    cells = (int(groups.max()) + 1) * len(Showdown)
    pair_cards = np.array([(low, high) for high in range(DECK_SIZE) for low in range(high)])
    # Floats, for the speed of their matrix product. Every value is a whole number under 2**53, so none is rounded.
    card_in_pair = (pair_cards[:, :, None] == np.arange(DECK_SIZE)).any(axis=1).T.astype(np.float64)
    hand_has_card = (hands.cards[:, :, None] == np.arange(DECK_SIZE)).any(axis=1).T.copy()
    pair_rows = (_pairs_in_hands() * (cells + 1)).T.copy()
    first_cells = groups * len(Showdown)
    joint = np.zeros((cells, cells))
    for dealer, alike in zip(*_dealer_hands_apart_from_suits(), strict=True):
        cell = first_cells + showdown_of(hands.strength, hands.strength[dealer], qualifier)
        # Hands that hold one of the dealer's cards go to a spare cell, which is dropped.
        cell[hand_has_card[hands.cards[dealer]].any(axis=0)] = cells
        by_pair = np.bincount((pair_rows + cell).ravel(), minlength=_PAIR_COUNT * (cells + 1))
        with_pair = by_pair.reshape(_PAIR_COUNT, cells + 1)[:, :cells].astype(np.float64)
        with_card = card_in_pair @ with_pair / 2
        in_cell = with_card.sum(axis=0) / HAND_SIZE
        joint += alike * (
            np.outer(in_cell, in_cell) - with_card.T @ with_card + with_pair.T @ with_pair - np.diag(in_cell)
        )
    return joint.astype(np.int64)


@cache
def _pairs_in_hands() -> NDArray[np.intp]:
    """`[hand, 3]`: the numbers of the three pairs of cards in each hand."""
    return np.stack([low + high * (high - 1) // 2 for low, high in combinations(all_hands().cards.T, 2)], axis=1)


@cache
def _dealer_hands_apart_from_suits() -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """One of each of the 1,755 hands that differ by more than the names of suits, and how many it stands for."""
    ranks, suits = np.divmod(all_hands().cards, 4)
    renamed = [np.sort(ranks * 4 + np.array(names)[suits]) for names in permutations(range(4))]
    return np.unique(np.min([number_of_sorted(*cards.T) for cards in renamed], axis=0), return_counts=True)
