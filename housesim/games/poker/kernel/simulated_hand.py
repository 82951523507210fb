"""Plays one simulated hand, at a cash table or in a tournament. It can stop at any move and go on from there."""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from housesim.cards.deck import DECK_SIZE
from housesim.core.bits import count, last_before, next_after
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import Generator, spawn
from housesim.core.structs import Struct
from housesim.games.poker.kernel.betting import make_move, move_fault, to_call
from housesim.games.poker.kernel.cards import discard
from housesim.games.poker.kernel.copying import copy_record
from housesim.games.poker.kernel.dealer import Deck, deal_street, reset_deck
from housesim.games.poker.kernel.players import Style, choose_bet, choose_discards
from housesim.games.poker.kernel.state import MAX_STYLES, Fault, Hand, Move, PerPlayer, Phase
from housesim.games.poker.kernel.streets import all_players, begin_hand

NO_MOVE = -1
"""Passed in place of a move: stop and ask if a Python function plays the seat."""
BY_STYLE = -2
"""Passed in place of a move: let the seat's style choose, even if a Python function plays it."""

Moves = NDArray[np.int64]
"""The moves recorded so far. Each row is a Move, its player, and its card, set of cards or amount."""


class StopReason(IntEnum):
    """Why a kernel that plays hands returned. A smaller number than these is the Fault of an illegal move."""

    DONE = 100
    PYTHON_TO_ACT = 101
    MOVES_FULL = 102


class ForcedBets(Struct):
    """The antes, blinds and straddle of one variant at one level of stakes."""

    ante: int
    small_blind: int
    big_blind: int
    straddle: int
    button_blind: int


class HandRecord(Struct):
    """What a log or a replay needs of one finished hand. Lists are by player, from the button's left."""

    variant: int
    players: int
    seats: PerPlayer
    antes: PerPlayer
    blinds: PerPlayer
    last_blind: int
    antes_are_dead: bool
    fees: PerPlayer
    starting_stacks: PerPlayer
    finishing_stacks: PerPlayer
    winnings: PerPlayer
    jackpot_won: PerPlayer
    pot: int
    rake: int
    jackpot_drop: int
    moves_end: int
    """The row of the recorded Moves at which this hand's moves end."""


class SimulatedHand(Struct):
    """The hand in play, with the deck, random streams and player styles that simulate it."""

    hand: Hand
    deck: Deck
    shuffles: Generator
    choices: Generator
    rng: Generator
    """The players' choices in this hand. It and the deck's stream restart each hand, so play never shifts the next."""

    styles: Annotated[list[Style], MAX_STYLES]
    style_of: PerPlayer
    python_seats: int
    """The seats that Python functions play, one bit each."""
    variant: int

    is_mid_hand: bool
    voluntary_players: int
    """The players who put chips in by choice in the first round. `raisers` are those who raised in it."""
    raisers: int
    saw_second_round: int

    record: HandRecord
    is_recording: bool
    moves_recorded: int
    hands_recorded: int


@inline_jit
def set_forced_bets(hand: Hand, forced: ForcedBets) -> None:
    """Set the ante and the blind that each player will post when the hand begins."""
    for player in all_players(hand):
        hand.antes[player], hand.blinds[player] = forced.ante, 0
    if forced.button_blind:
        hand.last_blind = hand.players - 1
        hand.blinds[hand.last_blind] = forced.button_blind
        return
    # Heads-up the button, who is the last player, posts the small blind.
    hand.last_blind = 0 if hand.players == 2 else 1
    hand.blinds[1 - hand.last_blind], hand.blinds[hand.last_blind] = forced.small_blind, forced.big_blind
    if forced.straddle and hand.players > 2:
        hand.last_blind, hand.blinds[2] = 2, forced.straddle


@inline_jit
def play_hand(simulated: SimulatedHand, equity_tables: NDArray[Any], moves: Moves, move: int, value: int) -> int:
    """Start or continue a hand until it is ready to settle, and return a StopReason or a Fault.

    After a stop for a Python function, `move` and `value` are that function's answer.
    """
    hand = simulated.hand
    if not simulated.is_mid_hand:
        start_hand(simulated)
    while hand.phase != Phase.READY_TO_SETTLE:
        if simulated.is_recording and simulated.moves_recorded + DECK_SIZE > len(moves):
            return StopReason.MOVES_FULL.value
        simulated.saw_second_round |= hand.live if hand.street else 0
        if hand.phase == Phase.DEALING:
            _deal_street(simulated, moves)
        else:
            if move == NO_MOVE and simulated.python_seats >> simulated.record.seats[hand.actor] & 1:
                return StopReason.PYTHON_TO_ACT.value
            fault = _take_turn(simulated, equity_tables, moves, move, value)
            if fault != Fault.NONE:
                return fault.value
            move = NO_MOVE
    simulated.is_mid_hand = False
    return StopReason.DONE.value


@inline_jit
def start_hand(simulated: SimulatedHand) -> None:
    """Begin a simulated hand: give it fresh random streams and a full deck, and post the forced bets."""
    spawn(simulated.shuffles, simulated.deck.generator)
    spawn(simulated.choices, simulated.rng)
    reset_deck(simulated.deck, simulated.hand)
    begin_hand(simulated.hand)
    simulated.voluntary_players = simulated.raisers = simulated.saw_second_round = 0
    simulated.is_mid_hand = True


@inline_jit
def _deal_street(simulated: SimulatedHand, moves: Moves) -> None:
    hand, row = simulated.hand, simulated.moves_recorded
    if simulated.is_recording:
        _record_cards_due(simulated, moves)
    deal_street(simulated.deck, hand)
    # Each new row holds its card's position in the hand or on the board. Replace that with the card.
    for each in range(row, simulated.moves_recorded):
        player, place = moves[each, 1], moves[each, 2]
        moves[each, 2] = hand.cards[player][place] if moves[each, 0] == Move.DEAL else hand.board[place]


@lean_jit
def _record_cards_due(simulated: SimulatedHand, moves: Moves) -> None:
    hand = simulated.hand
    for player in all_players(hand):
        for card in range(hand.cards_due[player] * (hand.awaiting_cards >> player & 1)):
            _record_move(simulated, moves, Move.DEAL.value, player, hand.card_count[player] + card)
    for card in range(hand.board_due):
        _record_move(simulated, moves, Move.DEAL_BOARD.value, 0, hand.board_count + card)


@inline_jit
def _take_turn(simulated: SimulatedHand, equity_tables: NDArray[Any], moves: Moves, move: int, value: int) -> Fault:
    hand = simulated.hand
    player, street = hand.actor, hand.street
    style = simulated.styles[simulated.style_of[player]]
    if hand.phase == Phase.DRAWING:
        if move < 0:
            move, value = Move.DISCARD.value, choose_discards(hand, style, simulated.rng)
        fault = discard(hand, player, value, 0)
    else:
        # Every style but the random one has already checked that its move is legal.
        is_checked = move < 0 and not style.is_random
        if move < 0:
            move, value = choose_bet(hand, style, equity_tables[simulated.variant], simulated.rng)
        if street == 0:
            simulated.raisers |= (move == Move.RAISE) << player
            simulated.voluntary_players |= (move == Move.RAISE or (move == Move.CALL and to_call(hand) > 0)) << player
        fault = Fault.NONE if is_checked else move_fault(hand, move, value)
        if fault == Fault.NONE:
            make_move(hand, move, value)
    _record_move(simulated, moves, move, player, value)
    return fault


@inline_jit
def _record_move(simulated: SimulatedHand, moves: Moves, move: int, player: int, value: int) -> None:
    if simulated.is_recording:
        row = simulated.moves_recorded
        moves[row, 0], moves[row, 1], moves[row, 2] = move, player, value
        simulated.moves_recorded += 1


@inline_jit
def winnings_of(hand: Hand, player: int) -> int:
    """What a player won from all the pots of a settled hand."""
    # Most hands have one pot, and so need no loop.
    winnings = hand.awards[0][player] if hand.pot_count else 0
    for pot in range(1, hand.pot_count):
        winnings += hand.awards[pot][player]
    return winnings


@lean_jit
def keep_record(simulated: SimulatedHand, records: NDArray[Any]) -> None:
    """Complete the HandRecord of a settled hand, and append it to `records`."""
    hand, record = simulated.hand, simulated.record
    record.variant, record.players, record.last_blind = simulated.variant, hand.players, hand.last_blind
    record.pot, record.rake, record.jackpot_drop = hand.final_pot, hand.rake, hand.jackpot_drop
    record.moves_end, record.antes_are_dead = simulated.moves_recorded, hand.antes_are_dead
    for player in all_players(hand):
        record.antes[player], record.blinds[player] = hand.antes[player], hand.blinds[player]
        record.finishing_stacks[player], record.winnings[player] = hand.stack[player], winnings_of(hand, player)
    copy_record(record, records[simulated.hands_recorded])
    simulated.hands_recorded += 1


@inline_jit
def button_after(occupied: int, big_blind_seat: int) -> tuple[int, int]:
    """The next hand's button and big blind. The big blind always moves on, so nobody posts it twice running."""
    big_blind = next_after(occupied, big_blind_seat)
    small_blind = last_before(occupied, big_blind)
    return (small_blind if count(occupied) == 2 else last_before(occupied, small_blind)), big_blind
