"""Plays one simulated hand, at a cash table or in a tournament. It can stop at any move and go on from there."""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from housesim.cards.deck import DECK_SIZE
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import Generator, spawn
from housesim.core.structs import Struct
from housesim.games.poker.kernel.betting import make_move, move_fault, to_call
from housesim.games.poker.kernel.cards import discard
from housesim.games.poker.kernel.dealer import Deck, deal_street, gather
from housesim.games.poker.kernel.players import Style, choose_bet, choose_discards
from housesim.games.poker.kernel.state import MOST_STYLES, Fault, Hand, Move, PerPlayer, Phase
from housesim.games.poker.kernel.streets import begin_hand, everybody

ASK = -1
"""In place of a move: stop and ask if the player is Python's."""
BY_STYLE = -2
"""In place of a move: let the player's style choose, even if the player is Python's."""

Moves = NDArray[np.int64]
"""Rows of a move, its player, and its card, set of cards or amount."""


class Stop(IntEnum):
    """Below these, a kernel that plays gives the Fault of an illegal move."""

    DONE = 100
    PYTHON_TO_ACT = 101
    MOVES_FULL = 102


class ForcedBets(Struct):
    ante: int
    small_blind: int
    big_blind: int
    straddle: int
    button_blind: int


class HandRecord(Struct):
    """One hand for a log or a replay. Lists are by player, from the button's left."""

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


class Felt(Struct):
    """The hand in play, with its dealer and its players."""

    hand: Hand
    deck: Deck
    shuffles: Generator
    choices: Generator
    dice: Generator
    """This hand's choices. Each hand starts it and the deck afresh, so that one hand's play never shifts the next."""

    styles: Annotated[list[Style], MOST_STYLES]
    style_of: PerPlayer
    python_seats: int
    variant: int

    is_mid_hand: bool
    volunteers: int
    raisers: int
    saw_second_round: int

    record: HandRecord
    is_recording: bool
    moves_recorded: int
    hands_recorded: int


@inline_jit
def set_forced_bets(hand: Hand, forced: ForcedBets) -> None:
    for player in everybody(hand):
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


@lean_jit
def play_hand(felt: Felt, worths: NDArray[Any], moves: Moves, move: int, value: int) -> int:
    """Start a hand or go on with it, until it is ready to settle. `move` and `value` answer a stop for Python."""
    hand = felt.hand
    if not felt.is_mid_hand:
        start_hand(felt)
    while hand.phase != Phase.READY_TO_SETTLE:
        if felt.is_recording and felt.moves_recorded + DECK_SIZE > len(moves):
            return Stop.MOVES_FULL.value
        felt.saw_second_round |= hand.live if hand.street else 0
        if hand.phase == Phase.DEALING:
            _deal_street(felt, moves)
        else:
            if move == ASK and felt.python_seats >> felt.record.seats[hand.actor] & 1:
                return Stop.PYTHON_TO_ACT.value
            fault = _take_turn(felt, worths, moves, move, value)
            if fault != Fault.NONE:
                return fault.value
            move = ASK
    felt.is_mid_hand = False
    return Stop.DONE.value


@inline_jit
def start_hand(felt: Felt) -> None:
    spawn(felt.shuffles, felt.deck.generator)
    spawn(felt.choices, felt.dice)
    gather(felt.deck, felt.hand)
    begin_hand(felt.hand)
    felt.volunteers = felt.raisers = felt.saw_second_round = 0
    felt.is_mid_hand = True


@inline_jit
def _deal_street(felt: Felt, moves: Moves) -> None:
    hand, row = felt.hand, felt.moves_recorded
    if felt.is_recording:
        _note_cards_due(felt, moves)
    deal_street(felt.deck, hand)
    # Each of those rows holds the place that its card was to take.
    for each in range(row, felt.moves_recorded):
        player, place = moves[each, 1], moves[each, 2]
        moves[each, 2] = hand.cards[player][place] if moves[each, 0] == Move.DEAL else hand.board[place]


@lean_jit
def _note_cards_due(felt: Felt, moves: Moves) -> None:
    hand = felt.hand
    for player in everybody(hand):
        for card in range(hand.cards_due[player] * (hand.awaiting_cards >> player & 1)):
            _note(felt, moves, Move.DEAL.value, player, hand.card_count[player] + card)
    for card in range(hand.board_due):
        _note(felt, moves, Move.DEAL_BOARD.value, 0, hand.board_count + card)


@inline_jit
def _take_turn(felt: Felt, worths: NDArray[Any], moves: Moves, move: int, value: int) -> Fault:
    hand = felt.hand
    player, street = hand.actor, hand.street
    style = felt.styles[felt.style_of[player]]
    if hand.phase == Phase.DRAWING:
        if move < 0:
            move, value = Move.DISCARD.value, choose_discards(hand, style, felt.dice)
        fault = discard(hand, player, value, 0)
    else:
        # A style that thinks has asked already what it may do.
        is_vetted = move < 0 and not style.is_random
        if move < 0:
            move, value = choose_bet(hand, style, worths[felt.variant], felt.dice)
        if street == 0:
            felt.raisers |= (move == Move.RAISE) << player
            felt.volunteers |= (move == Move.RAISE or (move == Move.CALL and to_call(hand) > 0)) << player
        fault = Fault.NONE if is_vetted else move_fault(hand, move, value)
        if fault == Fault.NONE:
            make_move(hand, move, value)
    _note(felt, moves, move, player, value)
    return fault


@inline_jit
def _note(felt: Felt, moves: Moves, move: int, player: int, value: int) -> None:
    if felt.is_recording:
        row = felt.moves_recorded
        moves[row, 0], moves[row, 1], moves[row, 2] = move, player, value
        felt.moves_recorded += 1


@inline_jit
def winnings_of(hand: Hand, player: int) -> int:
    winnings = 0
    for pot in range(hand.pot_count):
        winnings += hand.awards[pot][player]
    return winnings


@lean_jit
def keep_record(felt: Felt, records: NDArray[Any]) -> None:
    hand, record = felt.hand, felt.record
    record.variant, record.players, record.last_blind = felt.variant, hand.players, hand.last_blind
    record.pot, record.rake, record.jackpot_drop = hand.final_pot, hand.rake, hand.jackpot_drop
    record.moves_end, record.antes_are_dead = felt.moves_recorded, hand.antes_are_dead
    for player in everybody(hand):
        record.antes[player], record.blinds[player] = hand.antes[player], hand.blinds[player]
        record.finishing_stacks[player], record.winnings[player] = hand.stack[player], winnings_of(hand, player)
    records[felt.hands_recorded] = record
    felt.hands_recorded += 1
