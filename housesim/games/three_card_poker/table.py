"""A table with hands of three cards: a quicker way to play them, and the exact covariance of its seats."""

from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np

from housesim.banked.conditions import DEALER, PLAYER, SHOWDOWNS, showdown_number
from housesim.banked.definition import Definition
from housesim.banked.solvers.small_hands import SmallHandSolver
from housesim.banked.table import HouseTable, JointWeights
from housesim.cards.deck import DECK_SIZE
from housesim.cards.sets import Numbers, all_combinations, ways_to_deal

HAND_SIZE = 3

# Beyond this many classes of hands, counting two seats takes longer than anyone would wait.
_MAX_CLASSES = 40


def is_three_against_three(definition: Definition) -> bool:
    """Whether a game can be played at a ThreeCardTable."""
    return definition.cards == {PLAYER: HAND_SIZE, DEALER: HAND_SIZE}


class ThreeCardTable(HouseTable):
    """A HouseTable with two shortcuts, which apply when a seat's outcome follows from its hand and the showdown."""

    solver: SmallHandSolver

    @cached_property
    def _outcomes_by_showdown(self) -> Numbers | None:
        """The outcome of `[seat, hand, showdown]`, with the seat's decision made, before any mistaken fold.

        None if more can matter: a bet on other cards, a dealer's card that is seen, or a bet that singles out one of
        the player's cards, which splits the hand into piles.
        """
        solver = self.solver
        if solver.bets_on_other_cards or solver.spec.seen or len(solver.player.piles) > 1:
            return None
        situations = np.searchsorted(solver.all_keys, solver.keys_by_showdown).clip(max=len(solver.all_keys) - 1)
        return np.array(
            [self.outcome_by_path[situations, solver.paths_by_hand(self.strategy(seat))] for seat in self.seats]
        )

    @cached_property
    def fast_play(self) -> Callable[[Numbers], Numbers] | None:
        if self._outcomes_by_showdown is None:
            return None
        from housesim.games.three_card_poker.kernel import FastPlay

        return FastPlay(self._outcomes_by_showdown, self.solver.strengths, self.solver.qualifier)

    @cached_property
    def _hand_classes(self) -> tuple[Numbers, Numbers] | None:
        """An example of each class of hands that end alike at every seat, and each hand's class."""
        outcomes, solver = self._outcomes_by_showdown, self.solver
        if outcomes is None or any(solver.symmetry):
            return None
        traits = np.concatenate([*outcomes, solver.keys_by_showdown], axis=1)[solver.suit_classes.representatives]
        _, representatives, of_class = np.unique(traits, axis=0, return_index=True, return_inverse=True)
        is_quick = len(representatives) <= _MAX_CLASSES
        return (
            (solver.suit_classes.representatives[representatives], of_class[solver.suit_classes.of_hand])
            if is_quick
            else None
        )

    def joint_weights(self, seat: int, other_seat: int, /) -> JointWeights | None:
        if self._hand_classes is None:
            return None
        cells = _two_seat_counts(self.solver, self._hand_classes[1].tobytes()).astype(object)
        (one, scale), (other, other_scale) = self._outcome_chances(seat), self._outcome_chances(other_seat)
        return JointWeights(one.T @ cells @ other, ways_to_deal([HAND_SIZE] * 3) * scale * other_scale)

    def _outcome_chances(self, seat: int) -> tuple[Numbers, int]:
        """`[cell, outcome]`: the chance of each outcome, times a scale; and that scale.

        A cell is a class of hands and a showdown.
        """
        assert self._hand_classes is not None
        assert self._outcomes_by_showdown is not None
        meant = self._outcomes_by_showdown[seat, self._hand_classes[0]].ravel()
        mistakes, scale = self.strategy(seat).mistaken_folds.as_integer_ratio()
        chances, cells = np.zeros((len(meant), len(self.outcomes)), object), np.arange(len(meant))
        chances[cells, meant] += scale - mistakes
        chances[cells, self.outcome_if_folded[meant]] += mistakes
        return chances, scale


@lru_cache(maxsize=16)
def _two_seat_counts(solver: SmallHandSolver, classes_as_bytes: bytes) -> Numbers:
    """Over all deals to a dealer and two seats, how often the seats fall in each pair of cells.

    A cell is a class of hands and a showdown. Pairs of hands that share no card are counted by inclusion and exclusion.
    """
    classes, cards = np.frombuffer(classes_as_bytes, np.intp), solver.player.hands.cards
    cells, pairs = (int(classes.max()) + 1) * len(SHOWDOWNS), all_combinations(2)
    # Floats, for the speed of their matrix product. Every value is a whole number under 2**53, so none is rounded.
    card_in_pair = (pairs[:, None, :] == np.arange(DECK_SIZE)[:, None]).any(axis=0).astype(np.float64)
    hand_has_card = (cards[:, None, :] == np.arange(DECK_SIZE)[:, None]).any(axis=0)
    pair_rows, first_cells = solver.player.subsets(2) * (cells + 1), classes * len(SHOWDOWNS)
    joint = np.zeros((cells, cells))
    for dealer, alike in zip(solver.suit_classes.representatives, solver.suit_classes.sizes, strict=True):
        cell = first_cells + showdown_number(solver.strengths, solver.strengths[dealer], solver.qualifier)
        # Hands that hold one of the dealer's cards go to a spare cell, which is dropped.
        cell[hand_has_card[cards[:, dealer]].any(axis=0)] = cells
        by_pair = np.bincount((pair_rows + cell).ravel(), minlength=pairs.shape[1] * (cells + 1))
        with_pair = by_pair.reshape(-1, cells + 1)[:, :cells].astype(np.float64)
        with_card = card_in_pair @ with_pair / 2
        in_cell = with_card.sum(axis=0) / HAND_SIZE
        joint += alike * (
            np.outer(in_cell, in_cell) - with_card.T @ with_card + with_pair.T @ with_pair - np.diag(in_cell)
        )
    return joint.astype(np.int64)
