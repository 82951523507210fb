"""The ways in which poker variants rank hands. It is apart from `compiled_rankings` so that configs need no Numba."""

from enum import IntEnum

from housesim.core.structs import Struct


class RankingSystem(IntEnum):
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
