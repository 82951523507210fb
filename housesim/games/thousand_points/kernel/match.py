"""What both forms of the game share: the state of a match, the shuffle, the score sheet and the final payments."""

from typing import Annotated

from housesim.core.bits import count, lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import Generator, below, spawn
from housesim.core.structs import Struct
from housesim.games.thousand_points.constants import MAX_DEALS, MAX_POINTS, PLAYERS, POINT_STEP, Doubling, Play, Role

EVERYONE = (1 << PLAYERS) - 1
NOBODY = -1
MAX_CARDS = 108

_RESULTS = 5
_BIDS = MAX_POINTS // POINT_STEP + 1

BySeat = Annotated[list[int], PLAYERS]
ByRole = Annotated[list[int], len(Role)]
ByBid = Annotated[list[int], _BIDS]
ByDoubling = Annotated[list[int], len(Doubling)]


class Style(Struct):
    """How a simulated player decides: at random, or by estimates shifted by its boldness."""

    is_random: int
    boldness: float
    """How readily the player bids, doubles and spends a bomb, from -1 to 1."""


class ScoreLine(Struct):
    """One deal's line on the score sheet: each seat's card points taken, score and match total."""

    match: int
    number: int
    first: int
    """The seat that opened the bidding, or had the first lead."""
    taken: BySeat
    scores: BySeat
    totals: BySeat
    ends_match: int


class Outcome(Struct):
    """The totals of one match, from which the tally is made."""

    deals: int
    thrown_in: int
    """The deals in which all four players passed."""
    is_cut_short: int
    cards_counted: int
    """The cards that were played or left over exactly once. It checks that none was lost or repeated."""
    points_left: int
    scores: BySeat
    taken: BySeat
    purses: BySeat
    """Each player's net money, after the seat fee."""
    fee_box: int
    results: Annotated[list[int], _RESULTS]
    role_deals: ByRole
    role_wins: ByRole
    role_gains: ByRole
    """Four times what the role scored over the mean of the table."""
    role_firsts: ByRole
    """How often the role won the bidding, or went out first."""
    bids: ByBid
    bids_made: ByBid
    bid_points: ByBid
    doubles: ByDoubling
    doubles_made: ByDoubling
    plays: Annotated[list[int], len(Play)]


class Match(Struct):
    """The match in progress, with the rules, stakes and players that every match of the run shares."""

    king: int
    match_points: int
    leaders_share: int
    stake: int
    seat_fee: int
    styles: Annotated[list[Style], PLAYERS]
    source: Generator
    cards: Generator
    choices: Generator
    deck: Annotated[list[int], MAX_CARDS]
    number: int
    first_out: int
    """The seat that went out first in the last Hubei deal."""


@inline_jit
def seat_after(seat: int, steps: int) -> int:
    """The seat that is `steps` after a seat, in the order of play."""
    return (seat + steps) % PLAYERS


@inline_jit
def partner_of(seat: int) -> int:
    """The seat opposite a seat, which is its partner where partners are fixed."""
    return seat_after(seat, 2)


@inline_jit
def pair_of(seat: int) -> int:
    """A seat and the seat opposite, as a set with one bit for each."""
    return 1 << seat | 1 << partner_of(seat)


@lean_jit
def begin_deal(match: Match, outcome: Outcome, line: ScoreLine, cards: int) -> None:
    """Clear a deal's score line, and shuffle so many `cards` into the match's deck.

    Each match has random streams of its own, so its deals are the same under any rules and players.
    """
    if not outcome.deals:
        spawn(match.source, match.cards)
        spawn(match.source, match.choices)
        match.first_out = NOBODY
    line.match, line.number = match.number, outcome.deals
    for seat in range(PLAYERS):
        line.taken[seat] = line.scores[seat] = 0
    for card in range(cards):
        place = below(match.cards, card + 1)
        match.deck[card] = match.deck[place]
        match.deck[place] = card


@lean_jit
def count_role(outcome: Outcome, line: ScoreLine, seat: int, role: int, is_first: bool) -> None:
    """Add a seat's result in one deal to the match's totals for a Role."""
    gain = PLAYERS * line.scores[seat]
    for each in range(PLAYERS):
        gain -= line.scores[each]
    outcome.role_deals[role] += 1
    outcome.role_wins[role] += gain > 0
    outcome.role_gains[role] += gain
    outcome.role_firsts[role] += is_first


@lean_jit
def end_deal(match: Match, outcome: Outcome, line: ScoreLine) -> None:
    """Add a deal to the score sheet and, if it ends the match, make the payments."""
    outcome.deals += 1
    for seat in range(PLAYERS):
        outcome.taken[seat] += line.taken[seat]
        outcome.scores[seat] += line.scores[seat]
        line.totals[seat] = outcome.scores[seat]
    best = max(line.totals[0], line.totals[1], line.totals[2], line.totals[3])
    line.ends_match = best >= match.match_points or outcome.deals == MAX_DEALS
    if line.ends_match:
        outcome.is_cut_short = best < match.match_points
        _pay_players(match, outcome, best)
        match.number += 1


@lean_jit
def _pay_players(match: Match, outcome: Outcome, best: int) -> None:
    """Move a finished match's money between the players. The ledger is worked out apart, and checked against this."""
    leaders, pile = EVERYONE, 0
    for seat in range(PLAYERS):
        outcome.purses[seat] -= match.seat_fee
        outcome.fee_box += match.seat_fee
        if outcome.scores[seat] < best:
            leaders ^= 1 << seat
    for seat in range(PLAYERS):
        owed = (best - outcome.scores[seat]) * match.stake * (1 if match.leaders_share else count(leaders))
        outcome.purses[seat] -= owed
        pile += owed
    while leaders:
        handed = -(-pile // count(leaders))
        outcome.purses[lowest(leaders)] += handed
        pile -= handed
        leaders &= leaders - 1
