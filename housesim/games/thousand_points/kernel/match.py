"""A match: the shuffle, the score sheet, and the money that changes hands at its end."""

from housesim.core.bits import count, lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import below, spawn
from housesim.games.thousand_points.kernel.state import EVERYONE, NOBODY, Line, Match, Outcome
from housesim.games.thousand_points.terms import MOST_DEALS, PLAYERS


@inline_jit
def seat_after(seat: int, steps: int) -> int:
    return (seat + steps) % PLAYERS


@inline_jit
def partner_of(seat: int) -> int:
    return seat_after(seat, 2)


@inline_jit
def pair_of(seat: int) -> int:
    return 1 << seat | 1 << partner_of(seat)


@lean_jit
def begin_deal(match: Match, outcome: Outcome, line: Line, cards: int) -> None:
    """Each match has streams of its own, so its deals are the same under any rules and players."""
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
def count_role(outcome: Outcome, line: Line, seat: int, role: int, is_first: bool) -> None:
    gain = PLAYERS * line.scores[seat]
    for each in range(PLAYERS):
        gain -= line.scores[each]
    outcome.role_deals[role] += 1
    outcome.role_wins[role] += gain > 0
    outcome.role_gains[role] += gain
    outcome.role_firsts[role] += is_first


@lean_jit
def end_deal(match: Match, outcome: Outcome, line: Line) -> None:
    outcome.deals += 1
    for seat in range(PLAYERS):
        outcome.taken[seat] += line.taken[seat]
        outcome.scores[seat] += line.scores[seat]
        line.totals[seat] = outcome.scores[seat]
    best = max(line.totals[0], line.totals[1], line.totals[2], line.totals[3])
    line.ends_match = best >= match.match_points or outcome.deals == MOST_DEALS
    if line.ends_match:
        outcome.is_cut_short = best < match.match_points
        _open_purses(match, outcome, best)
        match.number += 1


@lean_jit
def _open_purses(match: Match, outcome: Outcome, best: int) -> None:
    """Money is handed across the table here, apart from the ledger that is held against it."""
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
