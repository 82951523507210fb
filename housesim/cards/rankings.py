"""How poker hands of three, four and five cards rank, written plainly for one hand at a time."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from housesim.cards.deck import ACE, RANK_NAMES, RANKS, SUITS, format_ranks, parse_ranks
from housesim.core.words import listed, quoted, squash

_LOW_ACE = -1


class Category(StrEnum):
    """A kind of poker hand. Their order depends on the ranking."""

    HIGH_CARD = "high_card"
    PAIR = "pair"
    TWO_PAIR = "two_pair"
    THREE_OF_A_KIND = "three_of_a_kind"
    STRAIGHT = "straight"
    FLUSH = "flush"
    FULL_HOUSE = "full_house"
    FOUR_OF_A_KIND = "four_of_a_kind"
    STRAIGHT_FLUSH = "straight_flush"
    MINI_ROYAL = "mini_royal"
    ROYAL_FLUSH = "royal_flush"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()

    @property
    def is_royal(self) -> bool:
        """Whether this is the ace-high straight flush, which counts as a straight flush too."""
        return self in (Category.MINI_ROYAL, Category.ROYAL_FLUSH)


_BY_REPEATS = {
    (4,): Category.FOUR_OF_A_KIND,
    (3, 2): Category.FULL_HOUSE,
    (3,): Category.THREE_OF_A_KIND,
    (2, 2): Category.TWO_PAIR,
    (2,): Category.PAIR,
    (): Category.HIGH_CARD,
}
_NICKNAMES = {"trips": Category.THREE_OF_A_KIND, "quads": Category.FOUR_OF_A_KIND}


class Hand(NamedTuple):
    """A ranked hand. Of two hands under one ranking, the greater wins."""

    place: int
    """The index of its category, from the weakest."""
    ranks: tuple[int, ...]
    """In the order in which they break a tie."""
    category: Category

    @property
    def is_suited(self) -> bool:
        return self.category in (Category.FLUSH, Category.STRAIGHT_FLUSH) or self.category.is_royal

    def __str__(self) -> str:
        return format_ranks(self.ranks) + " suited" * self.is_suited


@dataclass(frozen=True)
class Ranking:
    """The order of hands of `size` cards. With fewer cards than that, there is no straight and no flush."""

    name: str
    size: int
    categories: tuple[Category, ...]
    """Weakest first."""

    def rank(self, ranks: Sequence[int], is_suited: bool = False) -> Hand:
        """The hand that these ranks make. There are at most `size` of them."""
        repeats = Counter(ranks)
        ordered = tuple(sorted(ranks, key=lambda rank: (repeats[rank], rank), reverse=True))
        category = _BY_REPEATS[tuple(sorted((count for count in repeats.values() if count > 1), reverse=True))]
        if len(repeats) == self.size:
            if ordered[:2] == (ACE, self.size - 2):
                ordered = (*ordered[1:], _LOW_ACE)
            if ordered[0] - ordered[-1] == self.size - 1:
                category = Category.STRAIGHT_FLUSH if is_suited else Category.STRAIGHT
            elif is_suited:
                category = Category.FLUSH
            if category is Category.STRAIGHT_FLUSH and ordered[0] == ACE and self.categories[-1].is_royal:
                category = self.categories[-1]
        # Only a shoe can deal a flush that has a pair in it.
        elif (
            is_suited
            and len(ranks) == self.size
            and self.categories.index(category) < self.categories.index(Category.FLUSH)
        ):
            category, ordered = Category.FLUSH, tuple(sorted(ranks, reverse=True))
        return Hand(self.categories.index(category), ordered, category)

    def best(self, cards: Sequence[int]) -> Hand:
        """The best hand among any number of cards."""
        return max(
            self.rank([card // len(SUITS) for card in chosen], len({card % len(SUITS) for card in chosen}) == 1)
            for chosen in combinations(cards, min(self.size, len(cards)))
        )

    @cached_property
    def hands(self) -> Sequence[Hand]:
        """Every different hand of up to `size` cards, weakest first."""
        ranks = range(len(RANKS))
        unsuited = (
            self.rank(each)
            for size in range(1, self.size + 1)
            for each in combinations_with_replacement(ranks, size)
            if each.count(each[0]) <= len(SUITS)
        )
        return sorted([*unsuited, *(self.rank(each, True) for each in combinations(ranks, self.size))])

    def strength(self, hand: Hand) -> int:
        """The hand as one number: its index in `hands`, or that of the weakest one that is no worse."""
        return bisect_left(self.hands, hand)

    def weakest_from(self, bound: Hand, cards: int) -> Hand | None:
        """The weakest hand that this many cards can make and that is no worse than `bound`, if there is one."""
        size = min(cards, self.size)
        return next((each for each in self.hands[self.strength(bound) :] if len(each.ranks) == size), None)

    def weakest(self, category: Category) -> Hand:
        """A bound that every hand of this category reaches, and no weaker hand does."""
        return Hand(self.categories.index(category), (), category)

    def parse_category(self, text: str) -> Category:
        """Read the name of a category that this ranking has."""
        names = {squash(each): each for each in Category} | _NICKNAMES
        if (category := names.get(squash(text))) and category in self.categories:
            return category
        choices = listed(reversed(self.categories), "or")
        raise ValueError(f"{quoted(text)} is no {self.name} hand; use {choices}")

    def parse_bound(self, text: str) -> Hand:
        """Read the least that a hand must be: a category, or ranks such as `Q`, `queen high`, `J-J` or `Q-6-4`."""
        word = squash(text).removesuffix("orbetter")
        high = word.removesuffix("high")
        try:
            ranks = (RANK_NAMES.index(high),) if high in RANK_NAMES else parse_ranks(high)
        except ValueError:
            try:
                return self.weakest(self.parse_category(word))
            except ValueError:
                ranks = ()
        if not 0 < len(ranks) <= self.size or max(Counter(ranks).values()) > len(SUITS):
            raise ValueError(f"{quoted(text)} is no {self.name} hand; write one such as pair, or ranks as in Q or J-J")
        return self.rank(ranks)


def _ranking(name: str, size: int, weakest_first: str) -> Ranking:
    return Ranking(name, size, tuple(map(Category, f"high_card pair {weakest_first}".split())))


RANKINGS = {
    each.name: each
    for each in (
        _ranking("three-card", 3, "flush straight three_of_a_kind straight_flush mini_royal"),
        _ranking("four-card", 4, "two_pair straight flush three_of_a_kind straight_flush four_of_a_kind"),
        _ranking(
            "five-card",
            5,
            "two_pair three_of_a_kind straight flush full_house four_of_a_kind straight_flush royal_flush",
        ),
    )
}
