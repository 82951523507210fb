"""The numbers and names that the settings, the kernel and the pages share."""

from enum import IntEnum

from housesim.core.words import Labeled

PLAYERS = 4
POINT_STEP = 5
MAX_POINTS = 100
"""In one deck, when a king counts 10."""
MAX_DEALS = 2_000
"""A match that nobody has won by then is settled as it stands."""


class Role(IntEnum):
    """The first four are places in turn, from the seat that opens the bidding or has the first lead."""

    FIRST = 0
    SECOND = 1
    THIRD = 2
    FOURTH = 3
    DECLARER = 4
    LONE_DECLARER = 5
    PARTNER = 6
    DEFENDER = 7


class Sides(IntEnum):
    FIXED = 0
    ALONE = 1
    CALLED = 2


class Doubling(IntEnum):
    NONE = 0
    DOUBLE = 1
    REDOUBLE = 2


class TrumpResult(IntEnum):
    EVERY_POINT = 0
    PASSED = 1
    EXACT = 2
    MISSED = 3
    NOTHING = 4


class HubeiResult(IntEnum):
    """The first three say where the partner of the first player out came."""

    SECOND = 0
    THIRD = 1
    FOURTH = 2
    BIG_SWEEP = 3
    SMALL_SWEEP = 4


class Play(IntEnum):
    """A single, a pair and three of a kind are numbered by their size."""

    PASS = 0
    SINGLE = 1
    PAIR = 2
    TRIPLE = 3
    FIVE_TEN_KING = 4
    BOMB = 5


_RESULTS = {
    "EVERY_POINT": ("every_point", "The declarer's side takes every point"),
    "PASSED": ("passed", "The bid is passed"),
    "EXACT": ("exact", "The bid is made exactly"),
    "MISSED": ("missed", "The bid is missed"),
    "NOTHING": ("nothing", "The declarer's side takes nothing"),
    "SECOND": ("first_and_second", "Partners go out first and second"),
    "THIRD": ("first_and_third", "Partners go out first and third"),
    "FOURTH": ("first_and_fourth", "Partners go out first and fourth"),
    "BIG_SWEEP": ("big_sweep", "A side suffers a big sweep"),
    "SMALL_SWEEP": ("small_sweep", "A side suffers a small sweep"),
}


def labeled_result(result: TrumpResult | HubeiResult) -> Labeled:
    # The two kinds share their numbers, so they are told apart by name.
    return Labeled(*_RESULTS[result.name])
