"""Plays hand after hand at a cash table. It can stop at any move and go on from there."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.core.bits import count
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import spawn
from housesim.games.poker.kernel.bad_beat import pay_bad_beat
from housesim.games.poker.kernel.betting import act, to_call
from housesim.games.poker.kernel.cards import discard
from housesim.games.poker.kernel.counting import count_hand
from housesim.games.poker.kernel.dealer import deal_next, gather
from housesim.games.poker.kernel.players import choose_bet, choose_discards
from housesim.games.poker.kernel.pots import settle
from housesim.games.poker.kernel.seating import prepare_seats
from housesim.games.poker.kernel.state import Fault, Move, Phase
from housesim.games.poker.kernel.streets import begin_hand
from housesim.games.poker.kernel.table_state import Table

ASK = -1
"""In place of a move: stop and ask if the seat is Python's."""
BY_STYLE = -2
"""In place of a move: let the seat's style choose, even if the seat is Python's."""

Moves = NDArray[np.int64]
"""Rows of a move, its player, and its card, set of cards or amount."""


class Stop(IntEnum):
    """Below these, `play_until` gives the Fault of an illegal move."""

    DONE = 100
    PYTHON_TO_ACT = 101
    MOVES_FULL = 102


@lean_jit
def play_until(
    table: Table, last_hand: int, worths: NDArray[Any], records: NDArray[Any], moves: Moves, move: int, value: int
) -> int:
    """Play until `last_hand` hands are done. `move` and `value` answer a stop for a Python seat."""
    hand = table.hand
    while table.hands_played < last_hand:
        if table.is_recording and table.moves_recorded + 2 > len(moves):
            return Stop.MOVES_FULL.value
        if not table.is_mid_hand:
            _start_hand(table)
        elif hand.phase == Phase.DEALING:
            dealt, player, card = deal_next(table.deck, hand)
            _note(table, moves, dealt, player, card)
        elif hand.phase == Phase.READY_TO_SETTLE:
            _finish_hand(table, records)
        else:
            if move == ASK and table.house.python_seats >> table.record.seats[hand.actor] & 1:
                return Stop.PYTHON_TO_ACT.value
            fault = _take_turn(table, worths, moves, move, value)
            if fault != Fault.NONE:
                return fault.value
            move = ASK
    return Stop.DONE.value


@inline_jit
def _start_hand(table: Table) -> None:
    prepare_seats(table)
    spawn(table.shuffles, table.deck.generator)
    spawn(table.choices, table.dice)
    gather(table.deck, table.hand)
    begin_hand(table.hand)
    table.volunteers = table.raisers = table.saw_second_round = 0
    table.is_mid_hand = True


@inline_jit
def _take_turn(table: Table, worths: NDArray[Any], moves: Moves, move: int, value: int) -> Fault:
    hand = table.hand
    player, street = hand.actor, hand.street
    style = table.house.styles[table.record.seats[player]]
    if hand.phase == Phase.DRAWING:
        if move < 0:
            move, value = Move.DISCARD.value, choose_discards(hand, style, table.dice)
        fault = discard(hand, player, value, 0)
    else:
        if move < 0:
            move, value = choose_bet(hand, style, worths[table.variant], table.dice)
        if street == 0:
            table.raisers |= (move == Move.RAISE) << player
            table.volunteers |= (move == Move.RAISE or (move == Move.CALL and to_call(hand) > 0)) << player
        fault = act(hand, player, move, value)
    _note(table, moves, move, player, value)
    return fault


@inline_jit
def _note(table: Table, moves: Moves, move: int, player: int, value: int) -> None:
    if table.hand.street > 0:
        table.saw_second_round |= table.hand.live
    if table.is_recording:
        row = table.moves_recorded
        moves[row, 0], moves[row, 1], moves[row, 2] = move, player, value
        table.moves_recorded += 1


@inline_jit
def _finish_hand(table: Table, records: NDArray[Any]) -> None:
    hand, record = table.hand, table.record
    settle(hand, table.house.rake)
    # The rake box gets whatever is really left in the middle, so a chip that went astray fails the reconciliation.
    table.jackpot_box += hand.jackpot_drop
    table.rake_box += hand.pot - hand.jackpot_drop
    for player in range(hand.players):
        record.finishing_stacks[player] = table.stacks[record.seats[player]] = hand.stack[player]
        record.winnings[player] = record.jackpot_won[player] = 0
        for pot in range(hand.pot_count):
            record.winnings[player] += hand.awards[pot][player]
    if count(hand.live) > 1:
        pay_bad_beat(table)
    count_hand(table)
    if table.is_recording:
        _keep_record(table, records)
    table.hands_played += 1
    table.is_mid_hand = False


@lean_jit
def _keep_record(table: Table, records: NDArray[Any]) -> None:
    hand, record = table.hand, table.record
    record.variant, record.players, record.last_blind = table.variant, hand.players, hand.last_blind
    record.pot, record.rake, record.jackpot_drop = hand.final_pot, hand.rake, hand.jackpot_drop
    record.moves_end = table.moves_recorded
    for player in range(hand.players):
        record.antes[player], record.blinds[player] = hand.antes[player], hand.blinds[player]
    records[table.hands_recorded] = record
    table.hands_recorded += 1
