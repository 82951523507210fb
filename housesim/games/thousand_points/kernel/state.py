"""What both forms keep track of, from a deal's line on the score sheet up to a whole match."""

from typing import Annotated

from housesim.core.streams import Generator
from housesim.core.structs import Struct
from housesim.games.thousand_points.terms import MOST_POINTS, PLAYERS, POINT_STEP, Doubling, Play, Role

EVERYONE = (1 << PLAYERS) - 1
NOBODY = -1
MOST_CARDS = 108

_RESULTS = 5
_BIDS = MOST_POINTS // POINT_STEP + 1

BySeat = Annotated[list[int], PLAYERS]
ByRole = Annotated[list[int], len(Role)]
ByBid = Annotated[list[int], _BIDS]
ByDoubling = Annotated[list[int], len(Doubling)]


class Style(Struct):
    is_random: int
    daring: float
    """From -1 to 1: how readily it bids, doubles and spends a bomb."""


class Line(Struct):
    """One deal on the score sheet."""

    match: int
    number: int
    first: int
    """The seat that opened the bidding, or had the first lead."""
    taken: BySeat
    scores: BySeat
    totals: BySeat
    ends_match: int


class Outcome(Struct):
    """One match, counted."""

    deals: int
    thrown_in: int
    is_cut_short: int
    cards_counted: int
    """Those that were played or left over once, and no more."""
    points_left: int
    scores: BySeat
    taken: BySeat
    purses: BySeat
    fee_box: int
    results: Annotated[list[int], _RESULTS]
    role_deals: ByRole
    role_wins: ByRole
    role_gains: ByRole
    """Four times what the role scored over the mean of the table."""
    role_firsts: ByRole
    """How often it won the bidding, or went out first."""
    bids: ByBid
    bids_made: ByBid
    bid_points: ByBid
    doubles: ByDoubling
    doubles_made: ByDoubling
    plays: Annotated[list[int], len(Play)]


class Match(Struct):
    """The match in progress, and the terms on which each is played."""

    king: int
    match_points: int
    leaders_share: int
    stake: int
    seat_fee: int
    styles: Annotated[list[Style], PLAYERS]
    source: Generator
    cards: Generator
    choices: Generator
    deck: Annotated[list[int], MOST_CARDS]
    number: int
    first_out: int
    """In the last deal."""
