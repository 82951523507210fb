"""For each hand, how many of the dealer's hands bring each result that a table's bets turn on."""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.core.cards import DECK_SIZE, SUITS
from housesim.games.three_card_poker.counting import showdown_counts
from housesim.games.three_card_poker.hands import HAND_COUNT, SPADE_ROYAL, all_hands, number_of_sorted
from housesim.games.three_card_poker.outcomes import Scheme, Showdown, showdown_of
from housesim.games.three_card_poker.six_cards import colors_of, six_card_hand_of, six_card_tables

Numbers = NDArray[Any]

_BLACK = {SUITS.index("c"), SUITS.index("s")}


@dataclass(frozen=True)
class Classes:
    """Hands that differ only in the names of their suits. One example stands for each class."""

    of_hand: Numbers
    examples: Numbers
    sizes: Numbers
    card_in_example: Numbers
    """`[hand, card]`: the card that is to the example what this card is to the hand."""


@dataclass(frozen=True)
class Census:
    classes: Classes
    counts: Numbers
    """`[class, view, cell]`. The views are one, or the 52 cards that the dealer may show.

    A cell is four times the side result plus the showdown. With 52 views, a dealer's hand counts under each card.
    """


@lru_cache(maxsize=8)
def census_of(qualifier: int, scheme: Scheme, sees_a_card: bool = False) -> Census:
    if scheme.side_results == 1 and not sees_a_card:
        return Census(_each_hand_alone(), showdown_counts(qualifier)[:, None, :])
    hands, tables, classes = all_hands(), six_card_tables(), _suit_classes(scheme.colors)
    cells, everyone = scheme.side_results * len(Showdown), slice(None)
    strengths = np.arange(len(hands.rankings))
    showdowns = showdown_of(strengths[:, None], strengths, qualifier).astype(np.uint8)
    dealer_strengths = hands.strength.astype(np.intp)
    holding = np.argsort(hands.cards.ravel(), kind="stable").reshape(DECK_SIZE, -1) // hands.cards.shape[1]
    first_bins = hands.cards.T * (cells + 1)
    counts = np.zeros((len(classes.examples), DECK_SIZE if sees_a_card else 1, cells), np.int16)
    for number, own in enumerate(classes.examples.tolist()):
        six = six_card_hand_of(own, everyone, tables) if scheme.six_cards else 0
        colors = colors_of(own, everyone, tables) if scheme.colors and tables.color[own] else 0
        cell = scheme.side_result(six, colors) * len(Showdown) + showdowns[hands.strength[own]][dealer_strengths]
        # Hands that hold one of the seat's cards go to a spare cell, which is dropped.
        cell[holding[hands.cards[own]]] = cells
        bins = (first_bins + cell).ravel() if sees_a_card else cell
        counts[number] = np.bincount(bins, minlength=counts.shape[1] * (cells + 1)).reshape(-1, cells + 1)[:, :cells]
    return Census(classes, counts)


@cache
def _each_hand_alone() -> Classes:
    numbers = np.arange(HAND_COUNT)
    cards = np.broadcast_to(np.arange(DECK_SIZE), (HAND_COUNT, DECK_SIZE))
    return Classes(numbers, numbers, np.ones(HAND_COUNT, np.int64), cards)


@cache
def _suit_classes(keeps_colors: bool) -> Classes:
    namings = [
        names
        for names in permutations(range(len(SUITS)))
        if not keeps_colors or len({names[suit] in _BLACK for suit in _BLACK}) == 1
    ]
    ranks, suits = np.divmod(np.arange(DECK_SIZE), len(SUITS))
    renamed = ranks * len(SUITS) + np.array(namings)[:, suits]
    numbers = np.array([number_of_sorted(*np.sort(cards[all_hands().cards]).T) for cards in renamed])
    # The one hand whose suit matters is a class by itself.
    numbers[:, SPADE_ROYAL] = SPADE_ROYAL
    examples, of_hand, sizes = np.unique(numbers.min(axis=0), return_inverse=True, return_counts=True)
    return Classes(of_hand, examples, sizes, renamed.astype(np.uint8)[numbers.argmin(axis=0)])
