"""Gathers the hands that a player can hold at a decision into the groups that a strategy card lists.

A group is one of the 169 starting hands, where two cards have been seen. Otherwise it is what the cards make so far,
such as a pair of nines, and what they are drawing to.
"""

from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import cache, cached_property

import numpy as np

from housesim.banked.conditions import BOARD, DEALER
from housesim.cards.deck import ACE, RANK_NAMES, RANKS, SUITS
from housesim.cards.rankings import Category, Hand, Ranking
from housesim.cards.sets import ALL_RANKS, SUIT_BITS, Numbers
from housesim.cards.strengths import RANKS_IN_MASK, category_indexes

_HIGHEST_RANK = (RANKS_IN_MASK * np.arange(len(RANKS))).max(axis=1).astype(np.int16)
_LOWEST_RANK = RANKS_IN_MASK.argmax(axis=1).astype(np.int16)
_RANK_COUNT = RANKS_IN_MASK.sum(axis=1)


class Draw(IntEnum):
    """What a hand that is not yet complete may become, from the least promising.

    A whole hand draws to nothing. Where the dealer shows a card, the last member marks a hand that holds its rank.
    """

    NONE = 0
    INSIDE_STRAIGHT = 1
    STRAIGHT = 2
    FLUSH = 3
    STRAIGHT_FLUSH = 4
    ROYAL_FLUSH = 5
    MATCHES_UP_CARD = 6

    @property
    def label(self) -> str:
        """What a strategy card calls the draw."""
        return self.name.capitalize().replace("_", " ") if self else "Nothing"


def rank_in_plural(rank: int) -> str:
    """Such as `sixes`."""
    return RANK_NAMES[rank] + ("es" if RANK_NAMES[rank].endswith("x") else "s")


class HandGroups:
    """The hand groups of a game that has this ranking and these groups of cards."""

    def __init__(self, ranking: Ranking, cards: Mapping[str, int]) -> None:
        self._ranking, self.shares_a_board = ranking, DEALER in cards and BOARD in cards
        """Whether the dealer plays the board too, so that what the board makes alone is of little worth."""

    @cached_property
    def made_hands(self) -> list[str]:
        """What the cards can make so far, in words and weakest first. A group's number over len(Draw) is an index.

        The first thirteen are no more than a shared board makes, by the highest of the player's own cards.
        """
        return [*RANK_NAMES, *dict.fromkeys(map(_made_hand, self._ranking.hands))]

    @property
    def starting_hands(self) -> list[str]:
        """The name of each cell of the grid of starting hands, such as `AKs`."""
        ranks = list(enumerate(RANKS[::-1]))
        return [
            a + b + "s" * (row < column) if row <= column else f"{b}{a}o" for row, a in ranks for column, b in ranks
        ]

    @staticmethod
    def is_the_boards(made: int) -> bool:
        """Whether one of the `made_hands` is no more than a shared board makes."""
        return made < len(RANKS)

    def span(self, weakest: int, strongest: int, are_the_best: bool) -> str:
        """Some neighbors among the `made_hands`, in words."""
        if are_the_best and weakest < strongest and not self.is_the_boards(weakest):
            return f"{self.made_hands[weakest]} or better"
        words = " to ".join(dict.fromkeys(self.made_hands[each] for each in (weakest, strongest)))
        return f"no more than the board has, holding {words} high" if self.is_the_boards(strongest) else words

    @property
    def count(self) -> int:
        """How many groups there are."""
        return len(self.made_hands) * len(Draw)

    @cached_property
    def _made_by_strength(self) -> Numbers:
        index = {words: number for number, words in enumerate(self.made_hands)}
        return np.array([index[_made_hand(hand)] for hand in self._ranking.hands], np.int16)

    @staticmethod
    def with_up_card(groups: Numbers, size: int, sets: Numbers, up_cards: Numbers) -> Numbers:
        """The groups of some whole hands of `size` cards, each with the rank of the dealer's card as one more digit."""
        ranks = _ranks_in(up_cards)
        marks = (_ranks_in(sets) & ranks > 0) * (Draw.MATCHES_UP_CARD.value if size != 2 else 0)
        return np.asarray((groups + marks) * len(RANKS) + _HIGHEST_RANK.take(ranks))

    @staticmethod
    def highest_ranks(sets: Numbers) -> Numbers:
        """The highest rank in each set of cards."""
        return np.asarray(_HIGHEST_RANK.take(_ranks_in(sets)))

    def numbers(
        self,
        sets: Callable[[], Numbers],
        size: int,
        to_come: int,
        strengths: Numbers,
        boards: Numbers | None,
        own: Numbers | None,
    ) -> Numbers:
        """The group of each hand of `size` cards. `boards` is the strength of a shared board, and `own` the rest.

        A starting hand's number is its cell in the usual grid, which has aces first and suited hands above the pairs.
        """
        if size == 2:
            high, low = (ACE - table.take(_ranks_in(sets())) for table in (_HIGHEST_RANK, _LOWEST_RANK))
            is_suited = np.max([_RANK_COUNT.take(each) for each in _suits_of(sets())], axis=0) == size
            return np.asarray(np.where(is_suited, high * len(RANKS) + low, low * len(RANKS) + high), np.intp)
        made, categories = self._made_by_strength.take(strengths), category_indexes(self._ranking)
        if boards is not None and own is not None:
            made = np.where(categories.take(strengths) == categories.take(boards), self.highest_ranks(own), made)
        groups = made.astype(np.intp) * len(Draw)
        held = min(size, self._ranking.size - 1)
        if to_come and held > 1 and held + to_come >= self._ranking.size:
            in_any_suit, in_one_suit = _draws(self._ranking, held)
            draws = np.max([in_any_suit[_ranks_in(sets())], *(in_one_suit[each] for each in _suits_of(sets()))], axis=0)
            groups += draws * (categories.take(strengths) <= self._ranking.categories.index(Category.PAIR))
        return groups


def _made_hand(hand: Hand) -> str:
    if hand.category is Category.PAIR:
        return f"a pair of {rank_in_plural(hand.ranks[0])}"
    if hand.category is not Category.HIGH_CARD:
        return hand.category.label.lower()
    return "-".join(RANK_NAMES[rank] for rank in hand.ranks[: 2 if hand.ranks[0] == ACE else 1]) + " high"


def _suits_of(sets: Numbers) -> list[Numbers]:
    return [sets >> suit * SUIT_BITS & ALL_RANKS for suit in range(len(SUITS))]


def _ranks_in(sets: Numbers) -> Numbers:
    folded = sets | sets >> 2 * SUIT_BITS
    return np.asarray((folded | folded >> SUIT_BITS) & ALL_RANKS)


@cache
def _draws(ranking: Ranking, held: int) -> tuple[Numbers, Numbers]:
    """The draw of `held` cards that some ranks have: in any suits, and in one suit. Both are indexed by 13 bits."""
    ranks, size = [ACE, *range(len(RANKS))], ranking.size
    runs = np.array([sum(1 << rank for rank in ranks[low : low + size]) for low in range(len(ranks) - size + 1)])
    masks = np.arange(ALL_RANKS + 1)[:, None]
    is_drawn_to = _RANK_COUNT[masks & runs] >= held
    wanted = _RANK_COUNT[np.bitwise_or.reduce((runs & ~masks) * is_drawn_to, axis=1)]
    in_any_suit = np.select([wanted > 1, wanted == 1], [Draw.STRAIGHT, Draw.INSIDE_STRAIGHT])
    suited = [is_drawn_to[:, -1] & ranking.categories[-1].is_royal, is_drawn_to.any(axis=1), held <= _RANK_COUNT]
    in_one_suit = np.select(suited, [Draw.ROYAL_FLUSH, Draw.STRAIGHT_FLUSH, Draw.FLUSH])
    return in_any_suit.astype(np.uint8), in_one_suit.astype(np.uint8)
