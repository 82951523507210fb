"""How many deals end in each outcome, for one seat and for two at once."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from housesim.banked.table import JointWeights
from housesim.games.three_card_poker.counting import TWO_SEAT_DEALS, Counts, showdown_counts, two_seat_counts
from housesim.games.three_card_poker.hands import all_hands
from housesim.games.three_card_poker.outcomes import FOLDED, OUTCOMES, Showdown, first_outcome_of
from housesim.games.three_card_poker.strategy import Player


class Weights:
    """Hands are grouped by category and by which seats play them. A cell is a group and a showdown."""

    def __init__(self, players: Sequence[Player], qualifier: int) -> None:
        self._players = players
        self._qualifier = qualifier
        traits = all_hands().category.astype(np.intp)
        for player in players:
            traits = traits * 2 + player.plays
        _, self._example_hands, self._groups = np.unique(traits, return_index=True, return_inverse=True)
        self._shares = [self._shares_of(player) for player in players]

    def combinations(self, seat: int) -> list[Fraction]:
        cells = np.zeros((len(self._example_hands), len(Showdown)), np.int64)
        np.add.at(cells, self._groups, showdown_counts(self._qualifier))
        return [Fraction(weight, self._scale(seat)) for weight in cells.ravel().astype(object) @ self._shares[seat]]

    def joint(self, seat: int, other_seat: int) -> JointWeights:
        cells = _remembered_two_seat_counts(self._groups.tobytes(), self._qualifier).astype(object)
        total = TWO_SEAT_DEALS * self._scale(seat) * self._scale(other_seat)
        return JointWeights(self._shares[seat].T @ cells @ self._shares[other_seat], total)

    def _scale(self, seat: int) -> int:
        return self._players[seat].mistaken_folds.denominator

    def _shares_of(self, player: Player) -> NDArray[np.object_]:
        """`[cell, outcome]`: the chance that the cell ends in the outcome, times the seat's scale."""
        mistakes, scale = player.mistaken_folds.as_integer_ratio()
        shares = np.zeros((len(self._example_hands), len(Showdown), len(OUTCOMES)), object)
        for group, hand in enumerate(self._example_hands):
            first = first_outcome_of(int(all_hands().category[hand]))
            played = scale - mistakes if player.plays[hand] else 0
            for showdown in Showdown:
                shares[group, showdown, first + showdown] = played
                shares[group, showdown, first + FOLDED] = scale - played
        return shares.reshape(-1, len(OUTCOMES))


@lru_cache(maxsize=16)
def _remembered_two_seat_counts(groups: bytes, qualifier: int) -> Counts:
    return two_seat_counts(np.frombuffer(groups, np.intp), qualifier)
