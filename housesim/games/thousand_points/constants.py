"""The numbers and enumerations of Thousand Points that its settings, kernel and views share."""

from enum import IntEnum

from housesim.core.words import Labeled

PLAYERS = 4
POINT_STEP = 5
MAX_POINTS = 100
"""The card points in one deck when a king counts 10."""
MAX_DEALS = 2_000
"""The limit on deals in a match. A match that nobody has won by then is settled as it stands."""


class Role(IntEnum):
    """The roles that results are reported by. The first four count from the seat that opens the bidding or leads."""

    FIRST = 0
    SECOND = 1
    THIRD = 2
    FOURTH = 3
    DECLARER = 4
    LONE_DECLARER = 5
    PARTNER = 6
    DEFENDER = 7


class Sides(IntEnum):
    """How the trump game's sides are formed: fixed partners, the declarer alone, or with a called friend."""

    FIXED = 0
    ALONE = 1
    CALLED = 2


class Doubling(IntEnum):
    """Whether a contract is doubled or redoubled. The score is multiplied by 2 to this power."""

    NONE = 0
    DOUBLE = 1
    REDOUBLE = 2


class TrumpResult(IntEnum):
    """How the points of the declarer's side compare with its bid. PASSED means that they exceed it."""

    EVERY_POINT = 0
    PASSED = 1
    EXACT = 2
    MISSED = 3
    NOTHING = 4


class HubeiResult(IntEnum):
    """How a Hubei deal ends: the place of the partner of the first player out, or a sweep of one side."""

    SECOND = 0
    THIRD = 1
    FOURTH = 2
    BIG_SWEEP = 3
    SMALL_SWEEP = 4


class Play(IntEnum):
    """The kinds of play in the Hubei form. A single, a pair and three of a kind are numbered by their size."""

    PASS = 0
    SINGLE = 1
    PAIR = 2
    TRIPLE = 3
    FIVE_TEN_KING = 4
    BOMB = 5


_RESULTS = {
    "EVERY_POINT": ("every_point", "The declarer's side takes every point"),
    "PASSED": ("passed", "The bid is exceeded"),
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
    """A deal's result as its key in JSON and logs, with its label for a reader."""
    # The two kinds share their numbers, so they are told apart by name.
    return Labeled(*_RESULTS[result.name])
