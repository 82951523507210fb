"""The conditions of a paytable's line, and whether they hold for one deal."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from housesim.cards.deck import ACE, NOT_DRAWN, RANKS, RED_SUITS, SUITS
from housesim.cards.rankings import Category, Hand, Ranking

PLAYER, DEALER, BANKER, BOARD, EXTRA = "player", "dealer", "banker", "board", "extra"

Deal = Mapping[str, tuple[int, ...]]
"""The cards that one seat's bets turn on, by group and in the order dealt. A group that is not known is left out."""
Position = tuple[str, int]
"""One card of a deal: its group, and its index there from 0."""
Ranges = tuple[tuple[int, int], ...]
"""Ranges of whole numbers, each with both its ends."""

_BLACKJACK = 21
_RESULT_COUNT = np.uint8(3)


class DrawnHand(NamedTuple):
    """One of a seat's hands in a shoe game, with what the player did."""

    cards: tuple[int, ...]
    action: str = ""


class Result(StrEnum):
    """How the player's hand compares with the dealer's."""

    WIN = "win"
    TIE = "tie"
    LOSE = "lose"


class Ties(StrEnum):
    """What becomes of the game's own bets when the hands are equal."""

    PUSH = "push"
    PLAYER = "player"

    @property
    def result(self) -> Result:
        """What a tie counts as."""
        return Result.WIN if self is Ties.PLAYER else Result.TIE


RESULT_WORDS = {Result.WIN: "beats the dealer", Result.TIE: "ties the dealer", Result.LOSE: "loses to the dealer"}


class Showdown(NamedTuple):
    """How a hand ends against the dealer."""

    dealer_qualifies: bool
    result: Result
    detail: Hashable = None
    """In a shoe game, whatever else its own rules say of the ending."""


SHOWDOWNS = tuple(Showdown(qualifies, result) for qualifies in (False, True) for result in Result)
ANY_SHOWDOWN = frozenset(SHOWDOWNS)


def showdown_number(player: Any, dealer: Any, qualifier: Any) -> Any:
    """The index in SHOWDOWNS of the showdown between hands of these strengths.

    It uses only arithmetic, so that it serves single hands, arrays and kernels alike.
    """
    return (dealer >= qualifier) * _RESULT_COUNT + (player <= dealer) + (player < dealer)


@dataclass(frozen=True)
class Values:
    """The points of each rank, and how they are added up: plainly, as in `blackjack`, or as in `baccarat`."""

    points: tuple[int, ...]
    method: str = "sum"

    def total(self, points: Any, has_ace: Any) -> Any:
        """The total of cards whose points add up to `points`, for one hand or for arrays."""
        if self.method == "blackjack":
            return points + 10 * (has_ace & (points + 10 <= _BLACKJACK))
        return points % 10 if self.method == "baccarat" else points


NAMED_VALUES = {
    "blackjack": Values((*range(2, 11), 10, 10, 10, 1), "blackjack"),
    "baccarat": Values((*range(2, 10), 0, 0, 0, 0, 1), "baccarat"),
}


def hand_positions(groups: Mapping[str, int], side: str) -> tuple[Position, ...]:
    """The cards from which the player or the dealer makes a hand, given how many cards each group has."""
    return tuple((group, index) for group in (side, BOARD) if side in groups for index in range(groups.get(group, 0)))


def is_within(number: Any, ranges: Ranges) -> Any:
    """Whether a number, or each of an array, lies in one of the ranges."""
    return sum((low <= number) & (number <= high) for low, high in ranges) > 0


@dataclass(frozen=True)
class CardTest:
    """What must be true of some of a deal's cards. A field that is None or empty asks nothing."""

    cards: tuple[Position, ...]
    ranking: Ranking
    values: Values | None = None
    categories: frozenset[Category] = frozenset()
    at_least: Hand | None = None
    ranks: tuple[int, ...] = ()
    only_ranks: frozenset[int] = frozenset()
    suit: int | None = None
    suited: bool | None = None
    same_color: bool | None = None
    same_rank: bool | None = None
    total: Ranges = ()
    count: Ranges = ()
    only_if_result: Result | None = None
    """A test of the winner's or the loser's cards is a test of each side, which counts only after this result."""

    def holds(self, cards: Sequence[int]) -> bool:
        """Whether these cards pass the test. Where none of them was drawn, only a count of zero does."""
        if NOT_DRAWN in cards and not (cards := [card for card in cards if card != NOT_DRAWN]):
            return bool(is_within(0, self.count))
        ranks = [card // len(SUITS) for card in cards]
        return self._ranks_hold(ranks) and self._suits_hold(cards) and self._hand_holds(cards)

    @property
    def tells_suits(self) -> bool:
        """Whether the suits of the cards can decide the test."""
        may_be_flush = bool(self.categories or self.at_least) and len(self.cards) >= self.ranking.size
        return may_be_flush or (self.suit, self.suited, self.same_color) != (None, None, None)

    def covers(self, other: "CardTest") -> bool:
        """Whether this test holds whenever `other` does, as far as their wording shows."""
        if (self.cards, self.only_if_result) != (other.cards, other.only_if_result):
            return False
        if self.categories or self.at_least:
            floors = [other.at_least, min(map(other.ranking.weakest, other.categories), default=None)]
            floor = max(filter(None, floors), default=other.ranking.weakest(Category.HIGH_CARD))
            reached = set(other.categories or other.ranking.categories[floor.place :])
            is_weaker = self.at_least is None or self.at_least <= floor
            if self.ranking != other.ranking or not is_weaker or not reached <= (self.categories or reached):
                return False
        mine, theirs = (
            replace(each, ranking=self.ranking, categories=frozenset(), at_least=None) for each in (self, other)
        )
        return mine in (theirs, CardTest(self.cards, self.ranking, only_if_result=self.only_if_result))

    def _ranks_hold(self, ranks: Sequence[int]) -> bool:
        total = self.values.total(sum(self.values.points[rank] for rank in ranks), ACE in ranks) if self.values else 0
        return (
            Counter(self.ranks) <= Counter(ranks)
            and set(ranks) <= (self.only_ranks or set(range(len(RANKS))))
            and self.same_rank in (None, len(set(self.ranks or ranks)) == 1)
            and (not self.total or is_within(total, self.total))
            and (not self.count or is_within(len(ranks), self.count))
        )

    def _suits_hold(self, cards: Sequence[int]) -> bool:
        def are_among(*suits: int) -> bool:
            held = [card // len(SUITS) for card in cards if card % len(SUITS) in suits]
            return Counter(self.ranks) <= Counter(held) if self.ranks else len(held) == len(cards)

        black_suits = set(range(len(SUITS))) - set(RED_SUITS)
        return (
            (self.suit is None or are_among(self.suit))
            and (self.suited is None or self.suited == any(map(are_among, range(len(SUITS)))))
            and (self.same_color is None or self.same_color == (are_among(*RED_SUITS) or are_among(*black_suits)))
        )

    def _hand_holds(self, cards: Sequence[int]) -> bool:
        if not (self.categories or self.at_least):
            return True
        hand = self.ranking.best(cards)
        is_of_category = not self.categories or hand.category in self.categories
        return is_of_category and (self.at_least is None or hand >= self.at_least)


@dataclass(frozen=True)
class Conditions:
    """All that must be true for a line to be paid, or for a choice to be allowed."""

    tests: tuple[CardTest, ...] = ()
    """The conditions on the cards themselves, such as a pair or one color."""
    showdowns: frozenset[Showdown] = ANY_SHOWDOWN

    @cached_property
    def needs_showdown(self) -> bool:
        """Whether the conditions ask who won, or whether the dealer qualified."""
        return self.showdowns != ANY_SHOWDOWN

    @property
    def positions(self) -> set[Position]:
        """The cards that the tests look at."""
        return {position for test in self.tests for position in test.cards}

    def cover(self, other: "Conditions") -> bool:
        """Whether these conditions hold whenever `other` do, as far as their wording shows."""
        is_wider = not self.needs_showdown or self.showdowns >= other.showdowns
        return is_wider and all(any(map(test.covers, other.tests)) for test in self.tests)

    def hold(self, deal: Deal, showdown: Showdown | None) -> bool | None:
        """Whether the conditions hold for a deal. None if that depends on cards that are not known."""
        if not self.showdowns or (showdown and self.needs_showdown and showdown not in self.showdowns):
            return False
        is_known = showdown is not None or not self.needs_showdown
        for test in self.tests:
            if test.only_if_result and (showdown is None or showdown.result is not test.only_if_result):
                continue
            if any(index >= len(deal.get(group, ())) for group, index in test.cards):
                is_known = False
            elif not test.holds([deal[group][index] for group, index in test.cards]):
                return False
        return is_known or None


def card_column(group: str) -> str:
    """The column of a table log that holds a group's cards."""
    return group if group == BOARD else f"{group}_cards"


def bet_column(name: str) -> str:
    """The column of a table log that holds a bet. A column called `player` has the patron."""
    return f"{name}_bet" if name == PLAYER else name


def cards_of(group: str) -> str:
    """A group in a sentence, such as `the dealer's cards`."""
    return f"the {group}'s cards" if group in (PLAYER, DEALER, BANKER) else f"the {group} cards"
