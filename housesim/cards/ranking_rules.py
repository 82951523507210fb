"""How poker variants rank hands, as data. It is kept out of `compiled_rankings` so that configs need no Numba."""

from enum import IntEnum

from housesim.core.structs import Struct


class RankingSystem(IntEnum):
    """The order of hands that decides a poker variant's pot, or the high half of a split pot."""

    HIGH = 0
    SHORT_DECK = 1
    SHORT_DECK_TRIPS_OVER_STRAIGHT = 2
    ACE_TO_FIVE = 3
    DEUCE_TO_SEVEN = 4
    BADUGI = 5


class RankingRules(Struct):
    """All that must be known of a poker variant to rank its hands."""

    ranking: int
    """A RankingSystem."""
    lowest_rank: int
    """The lowest rank in the deck: 0 for the two, or 4 for the six of a short deck."""
    splits_with_low: bool
    """Whether an eight-or-better low hand takes half the pot."""
    plays_exactly_two: bool
    """Whether a hand is exactly two hole cards and three from the board, as in Omaha."""
