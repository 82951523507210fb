"""How a seat plays: what it is trying to do, its decisions as arrays, and the strategy that a solver finds.

A hand in play is in one *state* at each decision, which is the choices made so far. A hand that has folded, or has
taken a last choice, keeps its finished path as its state. After the last decision the states are the game's paths.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from housesim.banked.definition import Action, Decision, DecisionPath
from housesim.cards.sets import Numbers

_CLOSE_CALLS = 3


class Preference(IntEnum):
    """Which to take among choices of equal value."""

    MOST_MONEY = 0
    LEAST_MONEY = 1
    SMALLEST_BET = 2


class Policy(NamedTuple):
    """What a seat is trying to do. A simple rule gives every path the same net, so that its preferences decide."""

    nets: Numbers
    """`[situation, path]`: the seat's result, in Python integers, for each of the solver's `joint_keys`."""
    preference: Preference
    sees_a_card: bool
    """Whether the seat takes account of a dealer's card."""
    weakest_bet: int | None = None
    """The strength from which the seat prefers the smallest bet, whatever its `preference`."""

    def preferences(self, strengths: Numbers) -> NDArray[np.uint8]:
        """The seat's preference with each of these hands."""
        usual = np.full(len(strengths), self.preference, np.uint8)
        if self.weakest_bet is not None:
            usual[strengths >= self.weakest_bet] = Preference.SMALLEST_BET
        return usual


class CloseCalls(NamedTuple):
    """The hands with which a game's first decision is closest, and the value of each choice with them."""

    cards: Numbers
    """`[hand, part]`, as sets: the cards of the player's hand so far, and a dealer's card that is seen."""
    values: Numbers
    """`[hand, choice]`: the mean result less that of the last path, in units of money. NaN if not allowed."""


def closest(values: Numbers, count: int = _CLOSE_CALLS) -> Numbers:
    """The rows of `values[hand, choice]` in which one choice beats another by the least, for each two in that order."""
    known = np.nan_to_num(values, nan=-np.inf)
    best, rows = known.argmax(axis=1), np.arange(len(values))
    others = np.where(np.arange(values.shape[1]) == best[:, None], -np.inf, known)
    second = others.argmax(axis=1)
    margins, pairs = known[rows, best] - others[rows, second], best * values.shape[1] + second
    found = [rows[:0]]
    for pair in np.unique(pairs):
        own = np.flatnonzero((pairs == pair) & np.isfinite(margins))
        # Hands with the very same margin differ only in what does not matter, so one stands for them all.
        found.append(own[np.unique(margins[own], return_index=True)[1][:count]])
    return np.concatenate(found)


@dataclass(frozen=True, eq=False)
class Strategy:
    """A seat's choice with every hand, and how the deals end when it plays that way."""

    choices: Sequence[Numbers]
    """In the form that its solver looks them up."""
    deals: Numbers
    """`[situation, path]`, for each of the solver's `joint_keys` and before any mistake."""
    sees_a_card: bool = False
    by_hand_group: Sequence[Numbers] = ()
    """For each decision, `[hand group, rank of the dealer's card, choice]`: in proportion to the deals. See
    `hand_groups.py`. There is one rank where no card is seen."""
    mistaken_folds: Fraction = Fraction(0)
    card_seen: Fraction = Fraction(1)
    when_unseen: "Strategy | None" = None
    """How a seat that sees a dealer's card only sometimes plays the other deals. `deals` are then those of the mix."""
    close_calls: "CloseCalls | None" = None


NO_DECISIONS = Strategy((), np.zeros((0, 0), object))
"""For reading dealt cards into situations, without playing them."""


class Stage(NamedTuple):
    """One decision, in a form that kernels take. The states that still have a choice come first."""

    open_states: int
    next_state: NDArray[np.int16]
    """`[state, choice]`. A finished path leads to itself, whatever the choice."""
    orders: NDArray[np.uint8]
    """`[preference, open state, place]`: the choices, most preferred first."""


def states_before(paths: Sequence[DecisionPath], number: int) -> list[DecisionPath]:
    """The states in which a hand can come to the decision of this index: first the open ones, then finished paths."""
    opened = dict.fromkeys(path.after(number) for path in paths if len(path.choices) > number)
    return [*opened, *(path for path in paths if len(path.choices) <= number)]


@lru_cache(maxsize=32)
def stages_of(decisions: tuple[Decision, ...], paths: tuple[DecisionPath, ...]) -> list[Stage]:
    """Each of a game's decisions as arrays."""
    stages = []
    for number, decision in enumerate(decisions):
        before, after = states_before(paths, number), states_before(paths, number + 1)
        opened, index = [each for each in before if each not in paths], {each: n for n, each in enumerate(after)}
        next_states = [
            [index[state.then(choice) if state in opened else state] for choice in decision.choices] for state in before
        ]
        orders = [[_preferred(state, decision, each) for state in opened] for each in Preference]
        stages.append(Stage(len(opened), np.array(next_states, np.int16), np.array(orders, np.uint8)))
    return stages


def _preferred(state: DecisionPath, decision: Decision, preference: Preference) -> list[int]:
    def place(index: int) -> tuple[int, ...]:
        path = state.then(decision.choices[index])
        folds, added = path.action is Action.FOLD, path.total - state.total
        if preference is Preference.MOST_MONEY:
            return folds, -added
        return (added, folds) if preference is Preference.LEAST_MONEY else (folds, added <= 0, abs(added))

    return sorted(range(len(decision.choices)), key=place)
