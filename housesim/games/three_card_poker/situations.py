"""All that the cards of a recorded hand decide, as one small number. Cards come packed, and may be unknown."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from housesim.banked.changes import ALONE, Surroundings
from housesim.banked.referee import Numbers
from housesim.core.packed_cards import card_masks, unpacked
from housesim.games.three_card_poker.hands import HAND_SIZE, SPADE_ROYAL, Category, all_hands, number_of_sorted
from housesim.games.three_card_poker.outcomes import Action, Outcome, Scheme, Showdown, showdown_of
from housesim.games.three_card_poker.six_cards import Colors, SixCardHand, colors_of, six_card_hand_of, six_card_tables

NO_CATEGORY, NO_SHOWDOWN = len(Category), len(Showdown)
_NO_STRENGTH = -1
_ROWS_AT_ONCE = 1 << 18
# The side results are kept as one more than their value, so that zero is "not known" under any rules.
_SHAPE = (2, len(Colors) + 1, len(SixCardHand) + 1, NO_CATEGORY + 1, NO_SHOWDOWN + 1)
_PLAIN_COUNT = _SHAPE[-2] * _SHAPE[-1]


@dataclass(frozen=True)
class Situation:
    """None is not known."""

    category: Category | None
    showdown: Showdown | None
    six_cards: SixCardHand | None
    colors: Colors | None
    is_spade_royal: bool

    @classmethod
    def numbered(cls, number: int) -> Self:
        is_spade_royal, colors, six, category, showdown = map(int, np.unravel_index(number, _SHAPE))
        return cls(
            None if category == NO_CATEGORY else Category(category),
            None if showdown == NO_SHOWDOWN else Showdown(showdown),
            SixCardHand(six - 1) if six else None,
            Colors(colors - 1) if colors else None,
            bool(is_spade_royal),
        )

    def outcomes(self, action: Action, scheme: Scheme, surroundings: Surroundings = ALONE) -> list[Outcome]:
        """Every outcome that fits what is known."""
        return [
            Outcome(category, action, showdown, six, colors, self.is_spade_royal, surroundings)
            for category in (Category if self.category is None else [self.category])
            for showdown in (Showdown if self.showdown is None else [self.showdown])
            for six in (SixCardHand if self.six_cards is None and scheme.six_cards else [self.six_cards])
            for colors in (Colors if self.colors is None and scheme.colors else [self.colors])
        ]


def situation_count(scheme: Scheme) -> int:
    return _PLAIN_COUNT if scheme.is_plain else int(np.prod(_SHAPE))


def situations_of(own: Numbers, dealers: Numbers, qualifier: int, scheme: Scheme) -> Numbers:
    strength, against = strengths()[own], strengths()[dealers]
    # Small integers throughout, since a log may have tens of millions of rows.
    showdown = showdown_of(strength, against, qualifier).astype(np.uint8)
    showdown[(strength == _NO_STRENGTH) | (against == _NO_STRENGTH)] = NO_SHOWDOWN
    plain = np.asarray(categories()[own] * np.uint8(NO_SHOWDOWN + 1) + showdown)
    if scheme.is_plain:
        return plain
    numbers = plain.astype(np.uint16)
    for rows in (slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(own), _ROWS_AT_ONCE)):
        numbers[rows] += (_side_results(own[rows], dealers[rows], scheme) * _PLAIN_COUNT).astype(np.uint16)
    return numbers


def _side_results(own: Numbers, dealers: Numbers, scheme: Scheme) -> Numbers:
    tables, hand, against = six_card_tables(), hand_numbers()[own], hand_numbers()[dealers]
    has_own, has_dealers = _is_a_hand()[own], _is_a_hand()[dealers]
    six = (six_card_hand_of(hand, against, tables) + 1) * (has_own & has_dealers & scheme.six_cards)
    colors = colors_of(hand, against, tables)
    colors = (colors + 1) * (has_own & (has_dealers | (colors == Colors.MIXED)) & scheme.colors)
    is_spade_royal = (hand == SPADE_ROYAL) & scheme.spade_royal
    return np.asarray(np.ravel_multi_index((is_spade_royal, colors, six), _SHAPE[:3]))


@cache
def _is_a_hand() -> Numbers:
    return np.asarray(np.bitwise_count(card_masks()) == HAND_SIZE)


@cache
def hand_numbers() -> Numbers:
    """By packed cards; 0 for those that are no hand."""
    return np.where(_is_a_hand(), number_of_sorted(*np.sort(unpacked().astype(np.intp), axis=1).T), 0)


@cache
def strengths() -> Numbers:
    return np.where(_is_a_hand(), all_hands().strength.astype(np.int16)[hand_numbers()], _NO_STRENGTH)


@cache
def categories() -> Numbers:
    return np.where(_is_a_hand(), all_hands().category[hand_numbers()], NO_CATEGORY)
