"""How a game of small hands is best played with each of many sets of bets, and what that play can expect."""

from itertools import permutations
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from housesim.auditing.arrays import Flags, Numbers, Reals

# A margin for rounding, as a share of the stakes, since of paths that do equally well the first is taken.
_MARGIN = 1e-9
_OPEN = -1
_CELLS_AT_ONCE = 1 << 19


class InfoSets(NamedTuple):
    """What can follow each information set, which is all that a player knows when deciding."""

    chances: csr_array
    """`[info_set, situation]`"""
    outcome_chances: Reals
    """`[info_set, outcome]`, for the outcomes of each wager."""
    shares: Reals
    """The chance of each information set."""
    is_allowed: Flags
    """`[path, info_set]`"""


class BestPlay:
    """The `mean` and `third_moment` of best play with each set of bets, and the `variance_of_hands`' own means.

    `nets[path, bets, outcome]` is each wager's result, and `is_in[outcome, situation]` says when it comes. Most hands
    are best played the same way whatever the bets, so they are added up once for all. The others, such as those for
    which a fold forfeits a side bet, are worked out for each set of bets.
    """

    def __init__(self, info_sets: InfoSets, is_in: Reals, nets: Reals, opening: Numbers, staked: Reals) -> None:
        self._info_sets, self._nets, self._margins = info_sets, nets, _MARGIN * staked
        self._path = self._paths_for_all(opening)
        paths, size, _ = nets.shape
        # The chance of taking each path and meeting each situation, by `[path, bets, situation]`.
        weights, squares = np.zeros((paths, size, is_in.shape[1])), np.zeros(size)
        for path, own in enumerate(nets):
            shares, chances = info_sets.shares * (self._path == path), info_sets.outcome_chances
            weights[path] = shares @ info_sets.chances
            squares += (own @ ((chances.T * shares) @ chances) * own).sum(axis=1)
        others, at_once = np.flatnonzero(self._path == _OPEN), _CELLS_AT_ONCE // size + 1
        for block in (others[start : start + at_once] for start in range(0, len(others), at_once)):
            means = nets @ info_sets.outcome_chances[block].T
            best = _first_best(means, info_sets.is_allowed[:, None, block], self._margins[:, None])
            for path in range(paths):
                taken = (best == path) * info_sets.shares[block]
                weights[path] += taken @ info_sets.chances[block].toarray()
                squares += (taken * means[path] ** 2).sum(axis=1)
        results = nets @ is_in
        self.mean: Reals = (weights * results).sum(axis=(0, 2))
        self.variance_of_hands: Reals = np.maximum(squares - self.mean**2, 0)
        results -= self.mean[:, None]
        self.third_moment: Reals = (weights * results * results * results).sum(axis=(0, 2))

    def _paths_for_all(self, opening: Numbers) -> Numbers:
        """For each information set, the path that is surely best with all these bets, or else _OPEN."""
        chances, is_allowed = self._info_sets.outcome_chances, self._info_sets.is_allowed
        nets, margins = self._nets / opening[:, None], self._margins / opening
        may_be, must_be = is_allowed.copy(), is_allowed.copy()
        for path, other in permutations(range(len(nets)), 2):
            # No chance is negative, so the least and the most gain on each outcome bound the gain on the hand.
            gains = nets[path] - nets[other]
            may_be[path] &= (chances @ gains.max(axis=0) >= -margins.max()) | ~is_allowed[other]
            must_be[path] &= (chances @ gains.min(axis=0) >= -margins.min()) | ~is_allowed[other]
        first = may_be.argmax(axis=0)
        return np.where(must_be[first, np.arange(len(first))], first, _OPEN)

    def with_hands(self, bets: Numbers, info_sets: Numbers) -> tuple[Numbers, Reals]:
        """The best path for each of some hands, and its mean. `bets` has each hand's index among the sets of bets."""
        means = np.einsum("pij,ij->pi", self._nets[:, bets], self._info_sets.outcome_chances[info_sets])
        best = _first_best(means, self._info_sets.is_allowed[:, info_sets], self._margins[bets])
        return best, means[best, np.arange(len(best))]


def _first_best(means: Reals, is_allowed: Flags, margins: Reals) -> Numbers:
    """Along the first axis, the first allowed path that does as well as any."""
    allowed = np.where(is_allowed, means, -np.inf)
    return np.asarray((allowed >= allowed.max(axis=0) - margins).argmax(axis=0))
