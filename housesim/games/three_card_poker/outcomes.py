"""All that matters about a seat's hand, once the cards are put away."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Any

from housesim.games.three_card_poker.hands import Category


class Action(StrEnum):
    PLAY = "play"
    FOLD = "fold"
    ABANDON = "abandon"


class Showdown(IntEnum):
    NOT_QUALIFIED = 0
    WIN = 1
    TIE = 2
    LOSE = 3


@dataclass(frozen=True)
class Outcome:
    """`showdown` is None for a hand that never meets the dealer's."""

    category: Category
    action: Action
    showdown: Showdown | None = None


def showdown_of(player: Any, dealer: Any, qualifier: Any) -> Any:
    """A Showdown's value from the strengths of two hands.

    It is arithmetic so that one rule serves single hands, arrays and the kernel.
    """
    return (dealer >= qualifier) * (1 + (player <= dealer) + (player < dealer))


# Each category has a run of outcomes: one for each showdown, then the fold.
FOLDED = len(Showdown)
OUTCOMES_PER_CATEGORY = FOLDED + 1

OUTCOMES = tuple(
    outcome
    for category in reversed(Category)
    for outcome in (*(Outcome(category, Action.PLAY, each) for each in Showdown), Outcome(category, Action.FOLD))
)


def first_outcome_of(category: Any) -> Any:
    """Where a category's run of outcomes starts; for one category or an array of them."""
    return (len(Category) - 1 - category) * OUTCOMES_PER_CATEGORY
