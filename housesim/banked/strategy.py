"""How a seat plays each hand: by a simple rule, or as well as its bets allow."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from housesim.banked.definition import Action, Definition
from housesim.banked.solvers.two_hands import TwoHands
from housesim.cards.deck import DECK_SIZE
from housesim.cards.sets import Numbers


@dataclass(frozen=True)
class Strategy:
    """What a seat means to do, as places in the definition's `plays`, and how often it folds by mistake."""

    by_view: Numbers
    """By the solver's views, which stand for all that the seat knows."""
    sees_a_card: bool = False
    mistaken_folds: Fraction = Fraction(0)

    def by_hand(self, solver: TwoHands) -> Numbers:
        """`[hand, dealer's card]`, with one column if the seat sees no card."""
        hands = np.arange(len(solver.player))[:, None]
        return np.asarray(self.by_view[solver.views_of(hands, np.arange(DECK_SIZE) if self.sees_a_card else None)])


def same_play(solver: TwoHands, play: int) -> Strategy:
    """Play every hand in one way."""
    return Strategy(np.full(len(solver.classes.examples), play, np.uint8))


def play_from(solver: TwoHands, definition: Definition, weakest: int, sees_a_card: bool) -> Strategy:
    """Make the smallest allowed bet with a hand of the strength `weakest` or more, and otherwise bet nothing."""
    plays, opening = definition.plays, len(definition.opening_bets)
    views = np.unique(solver.counts(sees_a_card).views)
    weak = sorted(plays, key=lambda play: (-play.total, play.action is Action.PLAY))
    strong = sorted(
        plays, key=lambda play: (play.action is Action.PLAY, play.total > opening, -abs(play.total - opening))
    )
    likings = np.array([[liked_last.index(play) for play in plays] for liked_last in (weak, strong)])
    is_strong = solver.strengths[solver.hands_of(views, sees_a_card)] >= weakest
    return _best(solver, views, likings[is_strong.astype(np.intp)], sees_a_card)


def optimal(solver: TwoHands, nets: Numbers, sees_a_card: bool) -> Strategy:
    """Take the play that returns most over all the dealer's hands. `nets[situation, play]` are Python integers."""
    counts = solver.counts(sees_a_card)
    gains = nets - nets.min(axis=1, keepdims=True)
    if int(gains.max()) * solver.deals < 2**63:
        gains = gains.astype(np.int64)
    views, starts = np.unique(counts.views, return_index=True)
    values = [np.add.reduceat(gain[counts.situations] * counts.deals, starts) for gain in gains.T]
    return _best(solver, views, np.stack(values, axis=1), sees_a_card)


def _best(solver: TwoHands, views: Numbers, values: Numbers, sees_a_card: bool) -> Strategy:
    """No value is negative. Of equal plays the first is taken, which is the one that leaves more on the table."""
    by_view = np.zeros(len(solver.classes.examples) * (DECK_SIZE if sees_a_card else 1), np.uint8)
    by_view[views] = np.where(solver.allowed_plays(views, sees_a_card), values, -1).argmax(axis=1)
    return Strategy(by_view, sees_a_card)
