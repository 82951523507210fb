"""A tournament's cashier: takes entries and re-entries, ranks those who bust, and pays them."""

import numpy as np
from numpy.typing import NDArray

from housesim.core.jit import inline_jit, lean_jit
from housesim.core.numbers import RATE_PARTS
from housesim.core.streams import below
from housesim.games.poker.kernel.event_seating import queue_for_a_seat
from housesim.games.poker.kernel.event_state import Event, Room
from housesim.games.poker.kernel.rake import share_of


@lean_jit
def fill_ladder(pool: int, shares: NDArray[np.int64], unit: int, prizes: NDArray[np.int64]) -> None:
    """Each prize is rounded down to `unit`, and first place gets what that leaves."""
    prizes[0] = pool
    for place in range(1, len(shares)):
        prizes[place] = share_of(pool, shares[place], RATE_PARTS) // unit * unit
        prizes[0] -= prizes[place]


@inline_jit
def enter(event: Event, room: Room, number: int) -> None:
    plan, outcome, entrant = event.plan, event.outcome, room.entrants[number]
    outcome.cashier += plan.entry - plan.fee
    outcome.fee_box += plan.fee
    outcome.entries[entrant.style] += 1
    entrant.stack = plan.starting_chips
    queue_for_a_seat(event, room, number, False)


@lean_jit
def take_re_entries(event: Event, room: Room) -> None:
    """Re-entry closes early if a prize falls due, since the prizes must then be known."""
    plan = event.plan
    if event.round_number >= plan.re_entry_rounds or event.prizes_are_set:
        return
    busted, event.busted = event.busted, 0
    for number in room.busted[:busted]:
        entrant = room.entrants[number]
        if entrant.re_entries < plan.most_re_entries and below(event.draws, RATE_PARTS) < plan.re_entry_chance:
            entrant.re_entries += 1
            event.outcome.re_entries += 1
            enter(event, room, number)
            if event.felt.is_recording:
                room.standings[entrant.record_row].re_entries[entrant.record_player] = 1
        else:
            room.busted[event.busted] = number
            event.busted += 1


@lean_jit
def place_the_busted(event: Event, room: Room) -> None:
    """They rank by their stacks at the start of the hand. Equal stacks share their places and their prizes."""
    if not event.prizes_are_set and event.left - event.busted < len(room.shares):
        _set_prizes(event, room)
    _sort_worst_first(event, room)
    start = 0
    while start < event.busted:
        stop, stack = start + 1, room.entrants[room.busted[start]].starting_stack
        while stop < event.busted and room.entrants[room.busted[stop]].starting_stack == stack:
            stop += 1
        _pay_alike(event, room, start, stop)
        start = stop
    event.busted = 0


@inline_jit
def _set_prizes(event: Event, room: Room) -> None:
    outcome = event.outcome
    outcome.overlay_drawn = max(0, event.plan.guarantee - outcome.cashier)
    outcome.cashier += outcome.overlay_drawn
    fill_ladder(outcome.cashier, room.shares, event.plan.prize_unit, room.prizes)
    event.prizes_are_set = True


@inline_jit
def _sort_worst_first(event: Event, room: Room) -> None:
    """Shell's sort, since NumPy's would allocate. Among equal stacks, the first to have entered comes last."""
    busted, gap = room.busted, event.busted
    while gap > 1:
        gap = gap // 3 + 1 if gap > 2 else 1
        for end in range(gap, event.busted):
            number, index = busted[end], end
            while index >= gap and _rank(room, busted[index - gap]) > _rank(room, number):
                busted[index], index = busted[index - gap], index - gap
            busted[index] = number


@inline_jit
def _rank(room: Room, number: int) -> tuple[int, int]:
    return room.entrants[number].starting_stack, -number


@lean_jit
def _pay_alike(event: Event, room: Room, start: int, stop: int) -> None:
    """Each in turn takes an equal share of what is left, rounded down, so the odd cents go to the first entered."""
    outcome, worst, best = event.outcome, event.left, event.left - (stop - start) + 1
    owed = 0
    for place in range(best, min(worst, len(room.prizes)) + 1):
        owed += room.prizes[place - 1]
    for index in range(start, stop):
        entrant, prize = room.entrants[room.busted[index]], owed // (stop - index)
        owed -= prize
        outcome.cashier -= prize
        outcome.won[entrant.style] += prize
        outcome.cashes[entrant.style] += best <= len(room.prizes)
        outcome.wins[entrant.style] += best == 1
        outcome.finishes[entrant.style] += 1
        outcome.doubled_places[entrant.style] += best + worst
        if event.felt.is_recording:
            standing = room.standings[entrant.record_row]
            standing.places[entrant.record_player], standing.prizes[entrant.record_player] = best, prize
    event.left = best - 1
