"""Plays hand after hand at a cash table."""

from typing import Any

from numpy.typing import NDArray

from housesim.core.bits import count
from housesim.core.jit import inline_jit, lean_jit
from housesim.games.poker.kernel.bad_beat import pay_bad_beat
from housesim.games.poker.kernel.counting import count_hand
from housesim.games.poker.kernel.felt import ASK, Moves, Stop, keep_record, play_hand
from housesim.games.poker.kernel.pots import settle
from housesim.games.poker.kernel.seating import prepare_seats
from housesim.games.poker.kernel.streets import everybody
from housesim.games.poker.kernel.table_state import Table


@lean_jit
def play_until(
    table: Table, last_hand: int, worths: NDArray[Any], records: NDArray[Any], moves: Moves, move: int, value: int
) -> int:
    """Play until `last_hand` hands are done. It stops, and goes on, as `play_hand` does."""
    while table.hands_played < last_hand:
        if not table.felt.is_mid_hand:
            prepare_seats(table)
        stop = play_hand(table.felt, worths, moves, move, value)
        if stop != Stop.DONE:
            return stop
        _finish_hand(table, records)
        move = ASK
    return Stop.DONE.value


@inline_jit
def _finish_hand(table: Table, records: NDArray[Any]) -> None:
    hand, record = table.felt.hand, table.felt.record
    settle(hand, table.house.rake)
    # The rake box gets whatever is really left in the middle, so a chip that went astray fails the reconciliation.
    table.jackpot_box += hand.jackpot_drop
    table.rake_box += hand.pot - hand.jackpot_drop
    for player in everybody(hand):
        table.stacks[record.seats[player]], record.jackpot_won[player] = hand.stack[player], 0
    if count(hand.live) > 1:
        pay_bad_beat(table)
    count_hand(table)
    if table.felt.is_recording:
        keep_record(table.felt, records)
    table.hands_played += 1
