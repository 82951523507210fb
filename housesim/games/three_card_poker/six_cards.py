"""What a seat's three cards make with the dealer's three: a poker hand, and a run of one color."""

from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from housesim.core.cards import RANKS, SUITS
from housesim.games.three_card_poker.hands import ACE, all_hands

_FIVE = 5
_RED_SUITS = (SUITS.index("d"), SUITS.index("h"))


class SixCardHand(IntEnum):
    """The best five of six cards. Two pair and less are nothing."""

    NOTHING = 0
    THREE_OF_A_KIND = 1
    STRAIGHT = 2
    FLUSH = 3
    FULL_HOUSE = 4
    FOUR_OF_A_KIND = 5
    STRAIGHT_FLUSH = 6
    ROYAL_FLUSH = 7

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()


class Colors(IntEnum):
    MIXED = 0
    THREE_SAME_COLOR = 1
    SIX_SAME_COLOR = 2

    @property
    def label(self) -> str:
        return ("Mixed colors", "Three of one color", "Six of one color")[self]


class SixCardTables(NamedTuple):
    """A hand is its number. A set of ranks has a bit for each."""

    rank_group: NDArray[np.intp]
    by_rank_groups: NDArray[np.uint8]
    longest_suit: NDArray[np.uint8]
    ranks_in_suit: NDArray[np.intp]
    """`[suit, hand]`."""
    by_suited_ranks: NDArray[np.uint8]
    color: NDArray[np.uint8]
    """1 for a black hand, 2 for a red one, and 0 for a mixed one."""


def six_card_hand_of(own: Any, dealers: Any, tables: SixCardTables) -> Any:
    """A SixCardHand's value, for single hands, arrays and the kernel. A flush takes two or more of the seat's cards."""
    suit = tables.longest_suit[own]
    suited = tables.by_suited_ranks[tables.ranks_in_suit[suit, own] | tables.ranks_in_suit[suit, dealers]]
    return np.maximum(suited, tables.by_rank_groups[tables.rank_group[own], tables.rank_group[dealers]])


def colors_of(own: Any, dealers: Any, tables: SixCardTables) -> Any:
    """A Colors' value, likewise."""
    return (tables.color[own] != 0) * (np.uint8(1) + (tables.color[own] == tables.color[dealers]))


@cache
def six_card_tables() -> SixCardTables:
    ranks, suits = np.divmod(all_hands().cards, len(SUITS))
    _, examples, rank_group = np.unique(ranks @ len(RANKS) ** np.arange(3), return_index=True, return_inverse=True)
    in_suit = np.stack([((suits == suit) << ranks).sum(axis=1) for suit in range(len(SUITS))])
    is_red = np.isin(suits, _RED_SUITS)
    return SixCardTables(
        rank_group,
        _by_rank_groups(ranks[examples]),
        np.bitwise_count(in_suit).argmax(axis=0).astype(np.uint8),
        in_suit,
        _by_suited_ranks(),
        np.asarray((~is_red).all(axis=1) + 2 * is_red.all(axis=1), np.uint8),
    )


def _by_rank_groups(groups: NDArray[np.intp]) -> NDArray[np.uint8]:
    held = (groups[:, :, None] == np.arange(len(RANKS))).sum(axis=1, dtype=np.uint8).T
    together = held[:, :, None] + held[:, None, :]
    most, matched = together.max(axis=0), (together >= 2).sum(axis=0)
    present = np.bitwise_or.reduce(1 << groups, axis=1)
    hands = {
        SixCardHand.FOUR_OF_A_KIND: most >= 4,
        SixCardHand.FULL_HOUSE: (most == 3) & (matched >= 2),
        SixCardHand.STRAIGHT: _holds_a_straight()[present[:, None] | present],
        SixCardHand.THREE_OF_A_KIND: most == 3,
    }
    return np.select(list(hands.values()), list(hands)).astype(np.uint8)


def _by_suited_ranks() -> NDArray[np.uint8]:
    sets = np.arange(1 << len(RANKS))
    hands = {
        SixCardHand.ROYAL_FLUSH: sets >> (len(RANKS) - _FIVE) == 0b11111,
        SixCardHand.STRAIGHT_FLUSH: _holds_a_straight(),
        SixCardHand.FLUSH: np.bitwise_count(sets) >= _FIVE,
    }
    return np.select(list(hands.values()), list(hands)).astype(np.uint8)


def _holds_a_straight() -> NDArray[np.bool_]:
    runs = np.array([1 << ACE | 0b1111, *(0b11111 << low for low in range(len(RANKS) - _FIVE + 1))])
    return np.asarray((np.arange(1 << len(RANKS))[:, None] & runs == runs).any(axis=1))
