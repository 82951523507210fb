"""A deal of the Hubei form, with what all can see kept apart from what they cannot."""

from typing import Annotated

from housesim.core.structs import Struct
from housesim.games.thousand_points.kernel.state import MOST_CARDS, BySeat, Line
from housesim.games.thousand_points.terms import PLAYERS

ORDER = "3456789TJQKA2"
BLACK_JOKER, RED_JOKER = len(ORDER), len(ORDER) + 1
RANK_COUNT = len(ORDER) + 2
LARGEST_BOMB = 8

FIRST_OUT_LEADS, RANDOM_LEAD, LEAD_IN_TURN = range(3)
TO_THE_OTHER_SIDE, TO_THEIR_OWN_SIDE, TO_THE_FIRST_OUT = range(3)

# Each play may be followed by three passes.
_MOST_TURNS = PLAYERS * MOST_CARDS
_MOST_OPTIONS = 64


class Cards(Struct):
    """A bit for each card of each deck: four times its rank, from the three up, plus its suit."""

    one: int
    two: int


class HubeiRules(Struct):
    first_lead: int
    jokers_are_equal: int
    five_ten_king_beats_sets: int
    bomb_beats_five_ten_king: int
    pass_is_final: int
    partner_inherits_lead: int
    ends_when_a_side_is_out: int
    points_left: int
    losses: Annotated[list[int], 3]
    """By where the partner of the first player out came."""
    big_sweep: int
    small_sweep: int
    small_sweep_under: int
    losses_are_paid: int


class Seen(Struct):
    """All that a player is told, besides their own cards."""

    king: int
    cards_left: BySeat
    unplayed: Annotated[list[int], RANK_COUNT]
    last: int
    """The play to beat; 0 for a lead."""
    winner: int
    at_stake: int


class Options(Struct):
    number: int
    plays: Annotated[list[int], _MOST_OPTIONS]


class Turn(Struct):
    trick: int
    seat: int
    play: int
    cards: Cards


class HubeiDeal(Struct):
    line: Line
    seen: Seen
    options: Options
    dealt: Annotated[list[Cards], PLAYERS]
    hands: Annotated[list[Cards], PLAYERS]
    turn_count: int
    turns: Annotated[list[Turn], _MOST_TURNS]
    tricks: int
    winners: Annotated[list[int], MOST_CARDS]
    trick_points: Annotated[list[int], MOST_CARDS]
    gone_out: int
    order: BySeat
    """The seats as they went out."""
    result: int
    points_left: Annotated[list[int], 2]
    """What each side got from the cards left in hand. The side of seats 0 and 2 is first, as in the next three."""
    points: Annotated[list[int], 2]
    sweeps: Annotated[list[int], 2]
    scores: Annotated[list[int], 2]
