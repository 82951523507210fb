"""Plays tournament after tournament, a round at a time."""

from typing import Any

from numpy.typing import NDArray

from housesim.core.bits import count, lowest, next_after
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import spawn
from housesim.games.poker.kernel.event_prizes import enter, place_the_busted, take_re_entries
from housesim.games.poker.kernel.event_seating import reseat
from housesim.games.poker.kernel.event_state import Event, EventTable, Room
from housesim.games.poker.kernel.felt import ASK, Moves, Stop, keep_record, play_hand, set_forced_bets
from housesim.games.poker.kernel.pots import settle
from housesim.games.poker.kernel.seating import button_after


@lean_jit
def play_rounds(
    event: Event, room: Room, last_hand: int, worths: NDArray[Any], moves: Moves, move: int, value: int
) -> int:
    """Play until the room's outcomes are full, or to the end of the round that has `last_hand`.

    It stops, and goes on, as `play_hand` does.
    """
    while event.is_mid_round or (event.number < len(room.outcomes) and event.hands_played < last_hand):
        if not event.is_mid_round:
            _open_round(event, room)
        while event.table < event.open_tables:
            table = room.tables[event.table]
            # At tables for two, the odd player waits.
            if count(table.occupied) > 1:
                if not event.felt.is_mid_hand:
                    _deal_in(event, room, table)
                stop = play_hand(event.felt, worths, moves, move, value)
                if stop != Stop.DONE:
                    return stop
                _finish_hand(event, room, table)
                move = ASK
            event.table += 1
        _close_round(event, room)
    return Stop.DONE.value


@lean_jit
def _open_event(event: Event, room: Room) -> None:
    spawn(event.source, event.felt.shuffles)
    spawn(event.source, event.felt.choices)
    spawn(event.source, event.draws)
    # The row is still blank.
    event.outcome = room.outcomes[event.number]
    event.is_running, event.prizes_are_set = True, False
    event.round_number, event.level, event.open_tables, event.left = 0, -1, 0, len(room.entrants)
    for number in range(event.left):
        room.entrants[number].re_entries = 0
        enter(event, room, number)
    reseat(event, room)


@inline_jit
def _open_round(event: Event, room: Room) -> None:
    if not event.is_running:
        _open_event(event, room)
    plan, felt = event.plan, event.felt
    while event.level < 0 or event.round_number >= room.levels[event.level].ends_before_round:
        event.level += 1
        room.left_at_level[event.number, event.level] = event.left
        for number in range(len(room.entrants)):
            room.chips_at_level[event.number, event.level] += room.entrants[number].stack
    felt.variant = event.round_number // plan.hands_per_variant % plan.variant_count
    felt.hand.rules = room.levels[event.level].rules[felt.variant]
    event.table, event.is_mid_round = 0, True


@inline_jit
def _deal_in(event: Event, room: Room, table: EventTable) -> None:
    felt, level = event.felt, room.levels[event.level]
    hand, forced = felt.hand, level.forced_bets[felt.variant]
    hand.players, felt.python_seats = count(table.occupied), 0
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
        entrant = room.entrants[table.entrants[seat]]
        felt.record.seats[player], felt.style_of[player] = seat, entrant.style
        felt.record.starting_stacks[player] = hand.stack[player] = entrant.starting_stack = entrant.stack
        felt.python_seats |= entrant.is_python << seat
    # One who cannot cover both posts the big blind first.
    ante, payer = level.big_blind_antes[felt.variant], hand.last_blind
    hand.antes[payer] += max(0, min(ante, hand.stack[payer] - hand.blinds[payer]))
    hand.antes_are_dead = ante > 0


@inline_jit
def _finish_hand(event: Event, room: Room, table: EventTable) -> None:
    felt, hand = event.felt, event.felt.hand
    settle(hand, event.plan.no_rake)
    for player in range(hand.players):
        seat = felt.record.seats[player]
        room.entrants[table.entrants[seat]].stack = hand.stack[player]
        if hand.stack[player] == 0:
            table.occupied ^= 1 << seat
            room.busted[event.busted] = table.entrants[seat]
            event.busted += 1
    if felt.is_recording:
        _keep_standing(event, room, table)
        keep_record(felt, room.records)
    event.hands_played += 1
    event.outcome.hands += 1


@lean_jit
def _keep_standing(event: Event, room: Room, table: EventTable) -> None:
    """Places and re-entries are added when the round closes."""
    felt = event.felt
    standing = room.standings[felt.hands_recorded]
    standing.event, standing.round_number = event.number, event.round_number
    standing.level, standing.table = event.level, event.table
    for player in range(felt.hand.players):
        standing.entrants[player] = table.entrants[felt.record.seats[player]]
        entrant = room.entrants[standing.entrants[player]]
        entrant.record_row, entrant.record_player = felt.hands_recorded, player


@inline_jit
def _close_round(event: Event, room: Room) -> None:
    if event.busted:
        _see_to_the_busted(event, room)
    event.round_number += 1
    event.is_mid_round = False


@lean_jit
def _see_to_the_busted(event: Event, room: Room) -> None:
    outcome, left_before, rounds = event.outcome, event.left, event.round_number + 1
    take_re_entries(event, room)
    place_the_busted(event, room)
    if left_before > len(room.prizes) >= event.left:
        outcome.rounds_to_money = rounds
    if left_before > event.plan.table_size >= event.left:
        outcome.rounds_to_final_table = rounds
    reseat(event, room)
    if event.left == 1:
        outcome.rounds = rounds
        _crown_the_winner(event, room)


@inline_jit
def _crown_the_winner(event: Event, room: Room) -> None:
    table = room.tables[0]
    winner = table.entrants[lowest(table.occupied)]
    event.outcome.winning_stack, table.occupied = room.entrants[winner].stack, 0
    room.busted[0], event.busted = winner, 1
    place_the_busted(event, room)
    room.outcomes[event.number] = event.outcome
    event.number += 1
    event.is_running = False
