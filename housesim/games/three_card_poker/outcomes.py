"""All that matters about a seat's hand, once the cards are put away."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.banked.changes import ALONE, Surroundings
from housesim.games.three_card_poker.hands import SPADE_ROYAL, Category, all_hands
from housesim.games.three_card_poker.six_cards import Colors, SixCardHand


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
    """`showdown` is None for a hand that never meets the dealer's. The rest count only where a bet turns on them."""

    category: Category
    action: Action
    showdown: Showdown | None = None
    six_cards: SixCardHand | None = None
    colors: Colors | None = None
    is_spade_royal: bool = False
    surroundings: Surroundings = ALONE


def showdown_of(player: Any, dealer: Any, qualifier: Any) -> Any:
    """A Showdown's value from the strengths of two hands.

    It is arithmetic so that one rule serves single hands, arrays and the kernel.
    """
    return (dealer >= qualifier) * (1 + (player <= dealer) + (player < dealer))


# Each category has a run of outcomes: one for each showdown, then the fold.
FOLDED = len(Showdown)
OUTCOMES_PER_RUN = FOLDED + 1


@dataclass(frozen=True)
class Scheme:
    """What a table's outcomes tell apart, so that it pays nothing for the side bets that it lacks.

    They are listed by side result, then by run, strongest first. A-K-Q of spades may have a run of its own.
    """

    six_cards: bool = False
    colors: bool = False
    spade_royal: bool = False

    @property
    def is_plain(self) -> bool:
        return not (self.six_cards or self.colors or self.spade_royal)

    @property
    def runs(self) -> int:
        return len(Category) + self.spade_royal

    @property
    def side_results(self) -> int:
        return (len(SixCardHand) if self.six_cards else 1) * (len(Colors) if self.colors else 1)

    def side_result(self, six_cards: Any, colors: Any) -> Any:
        """The place of a side result, from values or arrays of them. What is not told apart must be zero."""
        return self.side_results - 1 - (six_cards * len(Colors) ** self.colors + colors)

    @cached_property
    def outcomes(self) -> tuple[Outcome, ...]:
        runs = [(Category.MINI_ROYAL, True)] * self.spade_royal + [(each, False) for each in reversed(Category)]
        return tuple(
            Outcome(category, Action.FOLD if showdown is None else Action.PLAY, showdown, six, colors, is_spade_royal)
            for six in (reversed(SixCardHand) if self.six_cards else [None])
            for colors in (reversed(Colors) if self.colors else [None])
            for category, is_spade_royal in runs
            for showdown in (*Showdown, None)
        )

    @cached_property
    def run_of_hand(self) -> NDArray[np.intp]:
        runs = self.runs - 1 - all_hands().category.astype(np.intp)
        runs[SPADE_ROYAL] = 0
        return runs

    def by_run(self, by_outcome: NDArray[Any]) -> NDArray[Any]:
        """A view as `[run, side result, showdown or fold]`."""
        return by_outcome.reshape(self.side_results, self.runs, OUTCOMES_PER_RUN).swapaxes(0, 1)
