"""A deal of the trump game, with what all can see kept apart from what they cannot."""

from typing import Annotated

from housesim.core.structs import Struct
from housesim.games.thousand_points.kernel.state import BySeat, Line
from housesim.games.thousand_points.terms import PLAYERS

TRICKS = 12
KITTY = 4
NO_CARD = -1
_MOST_CALLS = 96


class TrumpRules(Struct):
    sides: int
    least_bid: int
    most_bid: int
    bid_step: int
    pass_is_final: int
    lowest_diamond_opens: int
    first_player_moves: int
    opener_must_bid: int
    most_doubling: int


class Shown(Struct):
    """All that a player is told, besides their own cards."""

    king: int
    sides: int
    declarer: int
    bid: int
    trumps: int
    called: int
    doubling: int
    doubler: int
    known_partners: int
    """The seats known to be on the declarer's side, the declarer included."""
    known_defenders: int
    played: int
    voids: BySeat
    """The cards of each suit that a seat has failed to follow."""
    in_trick: int
    led: int
    best: int
    winner: int
    at_stake: int


class TrumpDeal(Struct):
    line: Line
    shown: Shown
    dealt: BySeat
    hands: BySeat
    kitty: int
    put_down: int
    side: int
    """The declarer's."""
    calls: int
    callers: Annotated[list[int], _MOST_CALLS]
    bids: Annotated[list[int], _MOST_CALLS]
    """0 is a pass."""
    cards: Annotated[list[list[int]], TRICKS, PLAYERS]
    winners: Annotated[list[int], TRICKS]
    trick_points: Annotated[list[int], TRICKS]
    points: int
    result: int
