"""How many deals end in each outcome, for one seat and for two at once."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from housesim.banked.table import JointWeights
from housesim.games.three_card_poker.census import census_of
from housesim.games.three_card_poker.counting import TWO_SEAT_DEALS, Counts, two_seat_counts
from housesim.games.three_card_poker.hands import HAND_SIZE, all_hands
from housesim.games.three_card_poker.outcomes import FOLDED, OUTCOMES_PER_RUN, Scheme, Showdown
from housesim.games.three_card_poker.strategy import Player

_PLAIN = Scheme()


def combinations_of(player: Player, qualifier: int, scheme: Scheme) -> list[Fraction]:
    census = census_of(qualifier, scheme, player.sees_a_card)
    examples, sizes = census.classes.examples, census.classes.sizes
    plays, runs = player.plays[examples].reshape(len(examples), -1), scheme.run_of_hand[examples]
    mistakes, scale = player.mistaken_folds.as_integer_ratio()
    weights = np.zeros(len(scheme.outcomes), object)
    for run, of_run in enumerate(scheme.by_run(weights)):
        counts, size = census.counts[runs == run], sizes[runs == run]
        dealt, played = (
            (size @ each.sum(axis=1, dtype=np.int64)).reshape(-1, len(Showdown)).astype(object)
            for each in (counts, counts * plays[runs == run, :, None])
        )
        of_run[:, :FOLDED] = played * (scale - mistakes)
        of_run[:, FOLDED] = (dealt * scale - of_run[:, :FOLDED]).sum(axis=1)
    # Any of the dealer's three cards is as likely to be the one that is seen.
    return [Fraction(weight, scale * HAND_SIZE**player.sees_a_card) for weight in weights]


class TwoSeatWeights:
    """For plain outcomes, and seats that see no card of the dealer's.

    Hands are grouped by category and by which seats play them. A cell is a group and a showdown.
    """

    def __init__(self, players: Sequence[Player], qualifier: int) -> None:
        self._players = players
        self._qualifier = qualifier
        traits = all_hands().category.astype(np.intp)
        for player in players:
            traits = traits * 2 + player.plays
        _, self._example_hands, self._groups = np.unique(traits, return_index=True, return_inverse=True)
        self._shares = [self._shares_of(player) for player in players]

    def joint(self, seat: int, other_seat: int) -> JointWeights:
        cells = _remembered_two_seat_counts(self._groups.tobytes(), self._qualifier).astype(object)
        total = TWO_SEAT_DEALS * self._scale(seat) * self._scale(other_seat)
        return JointWeights(self._shares[seat].T @ cells @ self._shares[other_seat], total)

    def _scale(self, seat: int) -> int:
        return self._players[seat].mistaken_folds.denominator

    def _shares_of(self, player: Player) -> NDArray[np.object_]:
        """`[cell, outcome]`: the chance that the cell ends in the outcome, times the seat's scale."""
        mistakes, scale = player.mistaken_folds.as_integer_ratio()
        shares = np.zeros((len(self._example_hands), len(Showdown), len(_PLAIN.outcomes)), object)
        for group, hand in enumerate(self._example_hands):
            first = _PLAIN.run_of_hand[hand] * OUTCOMES_PER_RUN
            played = scale - mistakes if player.plays[hand] else 0
            for showdown in Showdown:
                shares[group, showdown, first + showdown] = played
                shares[group, showdown, first + FOLDED] = scale - played
        return shares.reshape(-1, len(_PLAIN.outcomes))


@lru_cache(maxsize=16)
def _remembered_two_seat_counts(groups: bytes, qualifier: int) -> Counts:
    return two_seat_counts(np.frombuffer(groups, np.intp), qualifier)
