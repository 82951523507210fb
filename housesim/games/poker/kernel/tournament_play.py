"""Plays tournaments a round at a time: the hands, the entries and prizes, and the balancing and breaking of tables."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.core.bits import count, lowest, next_after
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.numbers import RATE_PARTS
from housesim.core.streams import any_of, below, spawn
from housesim.games.poker.kernel.copying import copy_record
from housesim.games.poker.kernel.pots import settle, share_of
from housesim.games.poker.kernel.simulated_hand import (
    NO_MOVE,
    Moves,
    StopReason,
    button_after,
    keep_record,
    play_hand,
    set_forced_bets,
)
from housesim.games.poker.kernel.tournament_bounties import pay_knockout, pay_own_bounty
from housesim.games.poker.kernel.tournament_state import TournamentArrays, TournamentState, TournamentTable


@lean_jit
def play_rounds(
    event: TournamentState,
    arrays: TournamentArrays,
    last_hand: int,
    equity_tables: NDArray[Any],
    moves: Moves,
    move: int,
    value: int,
) -> int:
    """Play rounds until every event in `arrays.outcomes` is over, or `last_hand` hands have been played.

    It then returns StopReason.DONE. It returns earlier if `play_hand` does. Call it again, with any `move` and `value`
    that were asked for, to go on.
    """
    while event.is_mid_round or (event.number < len(arrays.outcomes) and event.hands_played < last_hand):
        if not event.is_mid_round:
            _open_round(event, arrays)
        while event.table < event.open_tables:
            table = arrays.tables[event.table]
            # At tables for two, the odd player waits.
            if count(table.occupied) > 1:
                if not event.simulated.is_mid_hand:
                    _deal_in(event, arrays, table)
                stop = play_hand(event.simulated, equity_tables, moves, move, value)
                if stop != StopReason.DONE:
                    return stop
                _finish_hand(event, arrays, table)
                move = NO_MOVE
            event.table += 1
        _close_round(event, arrays)
    return StopReason.DONE.value


@lean_jit
def _open_event(event: TournamentState, arrays: TournamentArrays) -> None:
    spawn(event.source, event.simulated.shuffles)
    spawn(event.source, event.simulated.choices)
    spawn(event.source, event.draws)
    # This event's row is still all zeros, so copying it clears the totals.
    event.outcome = arrays.outcomes[event.number]
    event.is_running, event.prizes_are_set = True, False
    event.round_number, event.level, event.open_tables, event.left = 0, -1, 0, len(arrays.entrants)
    for number in range(event.left):
        arrays.entrants[number].re_entries = arrays.entrants[number].stack = 0
        # This draws exactly the number of late entrants, and each entrant is as likely as any other to be one.
        undrawn = event.structure.late_entrants - event.unregistered
        if undrawn and below(event.draws, event.left - number) < undrawn:
            arrays.unregistered[event.unregistered] = number
            event.unregistered += 1
        else:
            enter(event, arrays, number)
    reseat(event, arrays)


@inline_jit
def _open_round(event: TournamentState, arrays: TournamentArrays) -> None:
    if not event.is_running:
        _open_event(event, arrays)
    structure, simulated = event.structure, event.simulated
    while event.level < 0 or event.round_number >= arrays.levels[event.level].ends_before_round:
        event.level += 1
        arrays.left_at_level[event.number, event.level] = event.left - event.unregistered
        for number in range(len(arrays.entrants)):
            arrays.chips_at_level[event.number, event.level] += arrays.entrants[number].stack
    simulated.variant = event.round_number // structure.hands_per_variant % structure.variant_count
    copy_record(arrays.levels[event.level].rules[simulated.variant], simulated.hand.rules)
    event.table, event.is_mid_round = 0, True


@inline_jit
def _deal_in(event: TournamentState, arrays: TournamentArrays, table: TournamentTable) -> None:
    simulated, level = event.simulated, arrays.levels[event.level]
    hand, forced = simulated.hand, level.forced_bets[simulated.variant]
    hand.players, simulated.python_seats = count(table.occupied), 0
    seat, big_blind_seat = button_after(table.occupied, table.big_blind_seat)
    set_forced_bets(hand, forced)
    if forced.big_blind and hand.players > 2 and not table.occupied >> table.big_blind_seat & 1:
        # The last big blind has gone, and nobody posts the small one twice.
        seat = next_after(table.occupied, seat)
        hand.last_blind, hand.blinds[0], hand.blinds[1] = 0, forced.big_blind, 0
    if not hand.rules.is_stud:
        table.big_blind_seat = big_blind_seat
    for player in range(hand.players):
        seat = next_after(table.occupied, seat)
        entrant = arrays.entrants[table.entrants[seat]]
        simulated.record.seats[player], simulated.style_of[player] = seat, entrant.style
        simulated.record.starting_stacks[player] = hand.stack[player] = entrant.starting_stack = entrant.stack
        simulated.python_seats |= entrant.is_python << seat
    # One who cannot cover both posts the big blind first.
    ante, payer = level.big_blind_antes[simulated.variant], hand.last_blind
    hand.antes[payer] += max(0, min(ante, hand.stack[payer] - hand.blinds[payer]))
    hand.antes_are_dead = ante > 0


@inline_jit
def _finish_hand(event: TournamentState, arrays: TournamentArrays, table: TournamentTable) -> None:
    simulated, hand = event.simulated, event.simulated.hand
    settle(hand, event.structure.no_rake)
    if simulated.is_recording:
        _record_context(event, arrays, table)
        keep_record(simulated, arrays.records)
    for player in range(hand.players):
        seat = simulated.record.seats[player]
        entrant = arrays.entrants[table.entrants[seat]]
        entrant.stack, entrant.has_just_registered, entrant.has_just_added_on = hand.stack[player], False, False
        if hand.stack[player] == 0:
            table.occupied ^= 1 << seat
            arrays.busted[event.busted] = table.entrants[seat]
            event.busted += 1
            if entrant.bounty:
                pay_knockout(event, arrays, table, player)
    event.hands_played += 1
    event.outcome.hands += 1


@lean_jit
def _record_context(event: TournamentState, arrays: TournamentArrays, table: TournamentTable) -> None:
    """Record where in the tournament a hand was played. Places and re-entries are added when the round closes."""
    simulated = event.simulated
    context = arrays.contexts[simulated.hands_recorded]
    context.event, context.round_number = event.number, event.round_number
    context.level, context.table = event.level, event.table
    for player in range(simulated.hand.players):
        context.entrants[player] = table.entrants[simulated.record.seats[player]]
        entrant = arrays.entrants[context.entrants[player]]
        entrant.record_row, entrant.record_player = simulated.hands_recorded, player
        context.late_entries[player], context.add_ons[player] = entrant.has_just_registered, entrant.has_just_added_on
        context.bounties[player] = entrant.bounty


@inline_jit
def _close_round(event: TournamentState, arrays: TournamentArrays) -> None:
    if event.busted or _is_late_entrant_due(event):
        _update_field(event, arrays)
    event.round_number += 1
    if event.round_number == event.structure.add_on.round_number and not event.prizes_are_set:
        _sell_add_ons(event, arrays)
    event.is_mid_round = False


@lean_jit
def _update_field(event: TournamentState, arrays: TournamentArrays) -> None:
    """After a round, take the re-entries and late entries, give the busted their places, and seat those who play on."""
    outcome, left_before, rounds = event.outcome, event.left, event.round_number + 1
    take_re_entries(event, arrays)
    _take_late_entries(event, arrays)
    place_the_busted(event, arrays)
    if left_before > len(arrays.prizes) >= event.left:
        outcome.rounds_to_money = rounds
    if left_before > event.structure.table_size >= event.left:
        outcome.rounds_to_final_table = rounds
    reseat(event, arrays)
    if event.left == 1:
        outcome.rounds = rounds
        _finish_event(event, arrays)


@inline_jit
def _finish_event(event: TournamentState, arrays: TournamentArrays) -> None:
    table = arrays.tables[0]
    winner = table.entrants[lowest(table.occupied)]
    event.outcome.winning_stack, table.occupied = arrays.entrants[winner].stack, 0
    pay_own_bounty(event, arrays, arrays.entrants[winner])
    arrays.busted[0], event.busted = winner, 1
    place_the_busted(event, arrays)
    arrays.outcomes[event.number] = event.outcome
    event.number += 1
    event.is_running = False


@lean_jit
def fill_prizes(pool: int, shares: NDArray[np.int64], unit: int, prizes: NDArray[np.int64]) -> None:
    """Fill `prizes` with each place's share of the pool, rounded down to `unit`. First place gets the remainder."""
    prizes[0] = pool
    for place in range(1, len(shares)):
        prizes[place] = share_of(pool, shares[place], RATE_PARTS) // unit * unit
        prizes[0] -= prizes[place]


@inline_jit
def enter(event: TournamentState, arrays: TournamentArrays, number: int) -> None:
    """Take one entrant's entry or re-entry, give them starting chips, and queue them for a seat."""
    structure, outcome, entrant = event.structure, event.outcome, arrays.entrants[number]
    outcome.cashier += structure.entry - structure.fee - structure.staff_fee - structure.bounty.amount
    outcome.fee_box += structure.fee
    outcome.staff_box += structure.staff_fee
    outcome.bounty_box += structure.bounty.amount
    outcome.entries[entrant.style] += 1
    entrant.stack, entrant.bounty = structure.starting_chips, structure.bounty.amount
    queue_for_a_seat(event, arrays, number, False)


@lean_jit
def take_re_entries(event: TournamentState, arrays: TournamentArrays) -> None:
    """Re-enter the busted players who may and choose to. Re-entry closes early once a prize has fallen due."""
    structure = event.structure
    if event.round_number >= structure.re_entry_rounds or event.prizes_are_set:
        return
    busted, event.busted = event.busted, 0
    for number in arrays.busted[:busted]:
        entrant = arrays.entrants[number]
        if entrant.re_entries < structure.max_re_entries and below(event.draws, RATE_PARTS) < structure.re_entry_chance:
            entrant.re_entries += 1
            event.outcome.re_entries += 1
            enter(event, arrays, number)
            if event.simulated.is_recording:
                arrays.contexts[entrant.record_row].re_entries[entrant.record_player] = 1
        else:
            arrays.busted[event.busted] = number
            event.busted += 1


@inline_jit
def _is_late_entrant_due(event: TournamentState) -> bool:
    """Whether a late entrant arrives for the next round. They come at even intervals."""
    late, last_round = event.structure.late_entrants, event.structure.last_late_round
    return event.unregistered > 0 and (late - event.unregistered + 1) * last_round <= late * (event.round_number + 1)


@lean_jit
def _take_late_entries(event: TournamentState, arrays: TournamentArrays) -> None:
    """Enter the late entrants who are due. They come early if the pool must be counted, or a player has no opponent."""
    left = event.left - event.busted
    while event.unregistered and (
        _is_late_entrant_due(event) or left < len(arrays.shares) or left - event.unregistered < 2
    ):
        drawn = below(event.draws, event.unregistered)
        number = arrays.unregistered[drawn]
        event.unregistered -= 1
        arrays.unregistered[drawn] = arrays.unregistered[event.unregistered]
        arrays.entrants[number].has_just_registered = True
        event.outcome.late_entries += 1
        enter(event, arrays, number)


@lean_jit
def _sell_add_ons(event: TournamentState, arrays: TournamentArrays) -> None:
    add_on, outcome = event.structure.add_on, event.outcome
    for number in range(len(arrays.entrants)):
        entrant = arrays.entrants[number]
        if 0 < entrant.stack <= add_on.max_stack and below(event.draws, RATE_PARTS) < add_on.chance:
            outcome.cashier += add_on.cost - add_on.fee
            outcome.add_on_fee_box += add_on.fee
            outcome.add_ons[entrant.style] += 1
            entrant.stack += add_on.chips
            entrant.has_just_added_on = True


@lean_jit
def place_the_busted(event: TournamentState, arrays: TournamentArrays) -> None:
    """Give the busted players their places and prizes, ranked by their stacks at the start of the hand.

    Players with equal stacks share their places and their prizes.
    """
    if not event.prizes_are_set and event.left - event.busted < len(arrays.shares):
        _set_prizes(event, arrays)
    _sort_worst_first(event, arrays)
    start = 0
    while start < event.busted:
        stop, stack = start + 1, arrays.entrants[arrays.busted[start]].starting_stack
        while stop < event.busted and arrays.entrants[arrays.busted[stop]].starting_stack == stack:
            stop += 1
        _pay_tied_players(event, arrays, start, stop)
        start = stop
    event.busted = 0


@inline_jit
def _set_prizes(event: TournamentState, arrays: TournamentArrays) -> None:
    structure, outcome = event.structure, event.outcome
    withheld = share_of(outcome.cashier, structure.staff_share, RATE_PARTS)
    outcome.cashier -= withheld
    outcome.staff_box += withheld
    bounties = (len(arrays.entrants) + outcome.re_entries) * structure.bounty.amount
    counted = outcome.cashier + (bounties if structure.bounty.counts_toward_guarantee else 0)
    outcome.overlay_drawn = max(0, structure.guarantee - counted)
    outcome.cashier += outcome.overlay_drawn
    fill_prizes(outcome.cashier, arrays.shares, structure.prize_unit, arrays.prizes)
    event.prizes_are_set = True


@inline_jit
def _sort_worst_first(event: TournamentState, arrays: TournamentArrays) -> None:
    """Sort the busted players by Shell's sort, since NumPy's would allocate. Of equals, the first entered is last."""
    busted, gap = arrays.busted, event.busted
    while gap > 1:
        gap = gap // 3 + 1 if gap > 2 else 1
        for end in range(gap, event.busted):
            number, index = busted[end], end
            while index >= gap and _rank(arrays, busted[index - gap]) > _rank(arrays, number):
                busted[index], index = busted[index - gap], index - gap
            busted[index] = number


@inline_jit
def _rank(arrays: TournamentArrays, number: int) -> tuple[int, int]:
    return arrays.entrants[number].starting_stack, -number


@lean_jit
def _pay_tied_players(event: TournamentState, arrays: TournamentArrays, start: int, stop: int) -> None:
    """Split the prizes of tied places. Shares are rounded down in turn, so odd cents go to the first entered."""
    outcome, worst, best = event.outcome, event.left, event.left - (stop - start) + 1
    owed = 0
    for place in range(best, min(worst, len(arrays.prizes)) + 1):
        owed += arrays.prizes[place - 1]
    for index in range(start, stop):
        entrant, prize = arrays.entrants[arrays.busted[index]], owed // (stop - index)
        owed -= prize
        outcome.cashier -= prize
        outcome.won[entrant.style] += prize
        outcome.cashes[entrant.style] += best <= len(arrays.prizes)
        outcome.wins[entrant.style] += best == 1
        outcome.finishes[entrant.style] += 1
        outcome.doubled_places[entrant.style] += best + worst
        if event.simulated.is_recording:
            context = arrays.contexts[entrant.record_row]
            context.places[entrant.record_player], context.prizes[entrant.record_player] = best, prize
    event.left = best - 1


@inline_jit
def queue_for_a_seat(event: TournamentState, arrays: TournamentArrays, entrant: int, moves_to_balance: bool) -> None:
    """Add an entrant to those who are waiting for a seat."""
    arrays.entrants[entrant].moves_to_balance = moves_to_balance
    arrays.waiting[event.waiting] = entrant
    event.waiting += 1


@lean_jit
def reseat(event: TournamentState, arrays: TournamentArrays) -> None:
    """Seat all waiting players, on as few tables as will hold the field, with no two more than one player apart."""
    playing = event.left - event.unregistered
    needed = -(-playing // event.structure.table_size)
    # The last tables break first, and the final table is drawn afresh.
    is_redraw = event.left <= event.structure.table_size and event.open_tables > 1
    kept = 0 if is_redraw else min(needed, event.open_tables)
    for number in range(kept, event.open_tables):
        while arrays.tables[number].occupied:
            _unseat(event, arrays, arrays.tables[number], lowest(arrays.tables[number].occupied), False)
    for number in range(kept, needed):
        # Where a moved player sits must not depend on an earlier event at this table.
        arrays.tables[number].big_blind_seat = 0
    event.open_tables = needed
    fewest, first = playing // needed, below(event.draws, needed)
    _unseat_surplus(event, arrays, fewest, first)
    for size in range(fewest, fewest + 2):
        for step in range(needed):
            table = arrays.tables[(first + step) % needed]
            while event.waiting and count(table.occupied) < size:
                _seat_one(event, arrays, table)
    for number in range(kept, needed):
        arrays.tables[number].big_blind_seat = any_of(event.draws, arrays.tables[number].occupied)


@lean_jit
def _unseat_surplus(event: TournamentState, arrays: TournamentArrays, fewest: int, first: int) -> None:
    """Take as few players as possible from overfull tables. From each it is the one whose big blind is next."""
    larger_tables = event.left - event.unregistered - fewest * event.open_tables
    for step in range(event.open_tables):
        table, size = arrays.tables[(first + step) % event.open_tables], fewest
        if larger_tables and count(table.occupied) > fewest:
            larger_tables, size = larger_tables - 1, fewest + 1
        while count(table.occupied) > size:
            _unseat(event, arrays, table, next_after(table.occupied, table.big_blind_seat), True)


@inline_jit
def _unseat(
    event: TournamentState, arrays: TournamentArrays, table: TournamentTable, seat: int, moves_to_balance: bool
) -> None:
    table.occupied ^= 1 << seat
    queue_for_a_seat(event, arrays, table.entrants[seat], moves_to_balance)


@lean_jit
def _seat_one(event: TournamentState, arrays: TournamentArrays, table: TournamentTable) -> None:
    """Seat a waiting player. One moved to balance takes the seat that the big blind reaches first; others draw."""
    drawn = below(event.draws, event.waiting)
    entrant = arrays.waiting[drawn]
    event.waiting -= 1
    arrays.waiting[drawn] = arrays.waiting[event.waiting]
    empty = (1 << event.structure.table_size) - 1 ^ table.occupied
    is_balancing = arrays.entrants[entrant].moves_to_balance
    seat = next_after(empty, table.big_blind_seat) if is_balancing else any_of(event.draws, empty)
    table.occupied |= 1 << seat
    table.entrants[seat] = entrant
