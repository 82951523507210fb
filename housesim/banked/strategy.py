"""How a seat plays each hand: by a simple rule, or as well as its bets allow.

Hands that differ only by a swap of suits are played alike. They form a *suit class*, and one hand represents it.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from housesim.banked.definition import Action, Definition
from housesim.banked.solvers.two_hands import TwoHandSolver
from housesim.cards.deck import DECK_SIZE
from housesim.cards.sets import Numbers


@dataclass(frozen=True)
class Strategy:
    """The decision path that a seat means to take with each hand, and how often it folds by mistake."""

    by_info_set: Numbers
    """An index into the definition's `paths` for each information set, which is all that the seat knows."""
    sees_a_card: bool = False
    mistaken_folds: Fraction = Fraction(0)

    def by_hand(self, solver: TwoHandSolver) -> Numbers:
        """`[hand, dealer's card]`: the path that is taken. There is one column if the seat sees no card."""
        hands = np.arange(len(solver.player))[:, None]
        return np.asarray(
            self.by_info_set[solver.info_sets_of(hands, np.arange(DECK_SIZE) if self.sees_a_card else None)]
        )


def same_path(solver: TwoHandSolver, path: int) -> Strategy:
    """Play every hand in one way."""
    return Strategy(np.full(len(solver.suit_classes.representatives), path, np.uint8))


def play_from(solver: TwoHandSolver, definition: Definition, weakest: int, sees_a_card: bool) -> Strategy:
    """Make the smallest allowed bet with a hand of the strength `weakest` or more, and otherwise bet nothing."""
    paths, opening = definition.paths, len(definition.opening_bets)
    info_sets = np.unique(solver.counts(sees_a_card).info_sets)
    weak = sorted(paths, key=lambda path: (-path.total, path.action is Action.PLAY))
    strong = sorted(
        paths, key=lambda path: (path.action is Action.PLAY, path.total > opening, -abs(path.total - opening))
    )
    preferences = np.array([[order.index(path) for path in paths] for order in (weak, strong)])
    is_strong = solver.strengths[solver.hands_of(info_sets, sees_a_card)] >= weakest
    return _best(solver, info_sets, preferences[is_strong.astype(np.intp)], sees_a_card)


def optimal(solver: TwoHandSolver, nets: Numbers, sees_a_card: bool) -> Strategy:
    """Take the path that returns most over all the dealer's hands. `nets[situation, path]` are Python integers."""
    counts = solver.counts(sees_a_card)
    gains = nets - nets.min(axis=1, keepdims=True)
    if int(gains.max()) * solver.deals < 2**63:
        gains = gains.astype(np.int64)
    info_sets, starts = np.unique(counts.info_sets, return_index=True)
    values = [np.add.reduceat(gain[counts.situations] * counts.deals, starts) for gain in gains.T]
    return _best(solver, info_sets, np.stack(values, axis=1), sees_a_card)


def _best(solver: TwoHandSolver, info_sets: Numbers, values: Numbers, sees_a_card: bool) -> Strategy:
    """Take the allowed path of highest value. Values are not negative; of equals the first leaves more on the table."""
    by_info_set = np.zeros(len(solver.suit_classes.representatives) * (DECK_SIZE if sees_a_card else 1), np.uint8)
    by_info_set[info_sets] = np.where(solver.allowed_paths(info_sets, sees_a_card), values, -1).argmax(axis=1)
    return Strategy(by_info_set, sees_a_card)
