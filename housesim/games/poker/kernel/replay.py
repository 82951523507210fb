"""Plays a hand history's events on the state machine, and settles the hand, for an audit.

A script is an array of integers: the number of players, the last blind and whether antes are dead; then a row each of
the players' stacks, antes, blinds and dead posts; then the events. Settling takes two steps, so that the same pots can
be distributed under more than one rake.

For speed, Python passes each record in an array of one, which Numba recognizes ten times as fast as a bare record.
Results come back in arrays, which Python reads far faster than a record's fields.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from housesim.cards.compiled_rankings import as_set, low_strength_of, strength_of
from housesim.core.bits import count, lowest
from housesim.core.hand_events import (
    CARD_BITS,
    CARD_MASK,
    CARD_OFFSET,
    FIELD_MASK,
    PLAYER_SHIFT,
    VALUE_SHIFT,
    Event,
)
from housesim.core.jit import lean_jit
from housesim.core.structs import Struct
from housesim.games.poker.kernel.betting import act, all_in_total, make_move, max_callable, to_call
from housesim.games.poker.kernel.cards import card_fault, deal_to_board, deal_to_player, discard, muck, show
from housesim.games.poker.kernel.pots import (
    allocate_deductions,
    award,
    deduct,
    form_pots,
    rake_on,
    read_hands,
    return_uncalled_bet,
)
from housesim.games.poker.kernel.state import MAX_PLAYERS, UNKNOWN_CARD, Fault, Hand, Move, Phase, Rake
from housesim.games.poker.kernel.streets import begin_hand

MAX_BOARDS = 4
SCRIPT_HEADER = 3
SCRIPT_ROWS = 4

Script = NDArray[np.int64]
RecordArray = NDArray[Any]
"""An array that holds exactly one record."""
PerBoardAndPot = Annotated[list[list[int]], MAX_BOARDS, MAX_PLAYERS]

TOTALS_COUNT = 6
OUTCOME_HEADER = 5
_IS_DECIDED = 5
PRESET_DEDUCTIONS = -1
"""Passed in place of a deduction, to take from each pot what the hand's `pot_deductions` already says."""

IntArray = NDArray[np.int64]


class Replay(Struct):
    """A recorded hand being replayed, with any extra boards from running it more than once."""

    hand: Hand
    position: int
    """The index of the latest event, which after a Fault is the illegal one."""
    card: int
    """The card that made the event illegal, or UNKNOWN_CARD."""
    tabled: int
    """The players who have shown their whole hand."""
    other_boards: int
    board_sets: Annotated[list[int], MAX_BOARDS]
    high_winners: PerBoardAndPot
    low_winners: PerBoardAndPot


@lean_jit
def begin_replay(replays: RecordArray, rules: RecordArray, script: Script) -> None:
    """Start replaying a script: seat its players, and post their antes, blinds and dead posts."""
    replay = replays[0]
    hand, players = replay.hand, script[0]
    hand.rules, hand.players, hand.last_blind, hand.antes_are_dead = rules[0], players, script[1], script[2] != 0
    replay.tabled = replay.other_boards = 0
    for player in range(players):
        own = script[SCRIPT_HEADER + player :: players]
        hand.stack[player], hand.antes[player], hand.blinds[player] = own[0] - own[3], own[1], own[2]
    begin_hand(hand)
    for player in range(players):
        dead_post = script[SCRIPT_HEADER + 3 * players + player]
        hand.dead[player] += dead_post
        hand.pot += dead_post
        hand.all_in |= (hand.stack[player] == 0) << player


@lean_jit
def play_events(replays: RecordArray, script: Script, start: int, stop: int) -> int:
    """Play a script's events from `start` up to `stop`. It returns the Fault of the first illegal one, or 0."""
    replay, first = replays[0], SCRIPT_HEADER + SCRIPT_ROWS * script[0]
    for position in range(start, stop):
        event = script[first + position]
        kind, player, value = event & FIELD_MASK, event >> PLAYER_SHIFT & FIELD_MASK, event >> VALUE_SHIFT
        replay.position, replay.card = position, UNKNOWN_CARD
        if kind <= Event.BRING_IN:
            fault = _bet(replay.hand, kind, player, value)
        elif kind == Event.MUCK:
            # A hand that has been turned up speaks for itself.
            is_moot = (replay.tabled | ~replay.hand.live) >> player & 1
            fault = Fault.NONE if is_moot else muck(replay.hand, player)
        elif kind == Event.DEAL_UNSEEN:
            fault = _deal_unseen(replay.hand, value)
        else:
            fault = _use_cards(replay, kind, player, value)
        if fault != Fault.NONE:
            return fault.value
    return Fault.NONE.value


@lean_jit
def raise_as_placed(hand: Hand, player: int, total: int) -> bool:
    """Let an illegal raise stand as it was made. It returns False if it is no raise or the player lacks the chips."""
    if not hand.price < total <= all_in_total(hand, player):
        return False
    hand.actor = player
    make_move(hand, Move.RAISE.value, total)
    return True


@lean_jit
def _bet(hand: Hand, kind: int, player: int, chips: int) -> Fault:
    is_call = kind == Event.CALL or kind == Event.CALL_FOR
    is_last_with_chips = hand.live & ~hand.all_in == 1 << player and count(hand.live) > 1
    if hand.phase != Phase.BETTING and is_call and chips == 0 and is_last_with_chips:
        # Some rooms ask for a check from a player who has nobody left to bet against.
        return Fault.NONE
    if kind == Event.RAISE_BY and 0 < chips == min(hand.price - hand.bet[player], hand.stack[player]):
        # Some records write any chips put in as a raise.
        kind, is_call = Event.CALL_FOR.value, True
    has_turn = player == hand.actor or (hand.opener_unknown and hand.to_act >> player & 1 == 1)
    if kind == Event.CALL_FOR and hand.phase == Phase.BETTING and has_turn and not hand.bring_in_due:
        hand.actor = player
        if chips != to_call(hand):
            if not max_callable(hand) <= hand.bet[player] + chips < hand.price:
                return Fault.WRONG_CALL
            # Against a short blind alone, a call may stop at what that player has.
            hand.price = hand.bet[player] + chips
    move = Move.CALL if is_call else Move.FOLD if kind == Event.FOLD else Move.RAISE
    total = chips + hand.bet[player] if kind == Event.RAISE_BY else chips
    return act(hand, player, Move.BRING_IN.value if kind == Event.BRING_IN else move.value, total)


@lean_jit
def _deal_unseen(hand: Hand, street: int) -> Fault:
    while hand.phase == Phase.DEALING and hand.awaiting_cards and hand.street == street:
        deal_to_player(hand, lowest(hand.awaiting_cards), UNKNOWN_CARD)
    return Fault.NONE


@lean_jit
def _use_cards(replay: Replay, kind: int, player: int, cards: int) -> Fault:
    hand, known, unknown = replay.hand, 0, 0
    while cards:
        card = replay.card = (cards & CARD_MASK) - CARD_OFFSET
        cards >>= CARD_BITS
        if card != UNKNOWN_CARD and known & as_set(card):
            return Fault.CARD_ALREADY_DEALT
        fault = _use_card(hand, kind, player, card)
        if fault != Fault.NONE:
            return Fault.NO_CARD_DUE if fault == Fault.WRONG_PHASE and (known or unknown) else fault
        known |= 0 if card == UNKNOWN_CARD else as_set(card)
        unknown += card == UNKNOWN_CARD
    replay.card = UNKNOWN_CARD
    if kind == Event.DISCARD:
        return discard(hand, player, known, unknown)
    if kind == Event.OTHER_BOARD:
        return _add_board(replay, known, count(known) + unknown)
    if kind == Event.SHOW and not hand.mucked[player] and count(hand.held[player]) == hand.card_count[player]:
        replay.tabled |= (unknown == 0) << player
    return Fault.NONE


@lean_jit
def _use_card(hand: Hand, kind: int, player: int, card: int) -> Fault:
    if kind == Event.DEAL:
        return deal_to_player(hand, player, card)
    if kind == Event.BOARD:
        return deal_to_board(hand, card)
    if kind == Event.OTHER_BOARD:
        return card_fault(hand, card, 0)
    if kind == Event.DISCARD or card == UNKNOWN_CARD or (hand.rules.is_stud and hand.board_set & as_set(card)):
        return Fault.NONE
    if kind == Event.HOLDS and not hand.held[player] & as_set(card):
        return Fault.CARD_NOT_HELD
    return show(hand, player, card)


@lean_jit
def _add_board(replay: Replay, cards: int, size: int) -> Fault:
    hand = replay.hand
    if size > hand.board_count or replay.other_boards + 1 == MAX_BOARDS:
        return Fault.NO_CARD_DUE
    hand.seen |= cards
    for place in range(hand.board_count - size):
        cards |= 0 if hand.board[place] == UNKNOWN_CARD else as_set(hand.board[place])
    replay.other_boards += 1
    replay.board_sets[replay.other_boards] = cards
    return Fault.NONE


@lean_jit
def close_replay(replays: RecordArray, rakes: RecordArray, totals: IntArray) -> bool:
    """Form a replayed hand's pots and work out its rake, or return False if the play is not over.

    It fills `totals` with the pot, rake, jackpot drop, last street, number of pots and whether the winner is known;
    then what each player put in; then each player's uncalled bet.
    """
    replay = replays[0]
    hand = replay.hand
    if hand.phase != Phase.READY_TO_SETTLE:
        return False
    replay.board_sets[0] = hand.board_set
    return_uncalled_bet(hand)
    form_pots(hand)
    deduct(hand, rakes[0])
    is_decided = True
    for board in range(replay.other_boards + 1 if count(hand.live) > 1 else 0):
        hand.board_set = replay.board_sets[board]
        is_decided &= read_hands(hand)
    totals[0], totals[1], totals[2] = hand.final_pot, hand.rake, hand.jackpot_drop
    totals[3], totals[4], totals[_IS_DECIDED] = hand.street, hand.pot_count, is_decided
    for player in range(hand.players):
        totals[TOTALS_COUNT + player] = hand.put_in[player] + hand.dead[player]
        totals[TOTALS_COUNT + hand.players + player] = hand.uncalled[player]
    return True


@lean_jit
def distribute_pots(replays: RecordArray, deduction: int, from_each_pot: bool, chip: int, won: IntArray) -> int:
    """Fill `won` with what each player wins after a deduction, and return the players who mucked a winner.

    The first board takes an odd chip.
    """
    replay = replays[0]
    hand, boards, mucked_winners = replay.hand, replay.other_boards + 1, 0
    hand.rules.chip = chip
    if deduction != PRESET_DEDUCTIONS:
        allocate_deductions(hand, min(deduction, hand.final_pot), from_each_pot)
    for player in range(hand.players):
        won[player] = 0
    for board in range(boards):
        if boards > 1 and count(hand.live) > 1:
            hand.board_set = replay.board_sets[board]
            read_hands(hand)
        for pot in range(hand.pot_count):
            award(hand, pot, _part_for_board(hand.pot_amounts[pot] - hand.pot_deductions[pot], board, boards, chip), 0)
            replay.high_winners[board][pot] = hand.high_winners[pot]
            replay.low_winners[board][pot] = hand.low_winners[pot]
            mucked_winners |= _mucked_winners(hand, pot)
            for player in range(hand.players):
                won[player] += hand.awards[pot][player]
    return mucked_winners


@lean_jit
def settle_plain_hands(
    replays: RecordArray, rules: NDArray[Any], rakes: NDArray[Any], scripts: Script, outcomes: IntArray
) -> None:
    """Replay many hands, and fill a row of `outcomes` for each that is legal and has one pot, board and winner.

    Before each script stand its length, its index into `rules` and `rakes`, and the deduction from its pot. A row has
    the number of players, which stays zero for any other hand; the pot, rake, jackpot drop and last street; and then
    what each player put in, won, got back and finished with.
    """
    replay, start = replays[0], 0
    for index in range(len(outcomes)):
        length, which, deduction = scripts[start], scripts[start + 1], scripts[start + 2]
        script, row, hand = scripts[start + 3 :], outcomes[index], replay.hand
        players, start = script[0], start + 3 + length
        begin_replay(replays, rules[which:], script)
        fault = play_events(replays, script, 0, length - SCRIPT_HEADER - SCRIPT_ROWS * players)
        totals, won = row[1:], row[OUTCOME_HEADER + players :]
        if fault or not close_replay(replays, rakes[which:], totals):
            continue
        if hand.pot_count != 1 or replay.other_boards or not totals[_IS_DECIDED]:
            continue
        mucked_winners = distribute_pots(replays, deduction, False, 1, won)
        if mucked_winners or count(hand.high_winners[0] | hand.low_winners[0]) > 1:
            continue
        row[0] = players
        for player in range(players):
            put_in, got_back = hand.put_in[player] + hand.dead[player], won[player] + hand.uncalled[player]
            finishing_stack = script[SCRIPT_HEADER + player] - put_in + got_back
            own = row[OUTCOME_HEADER + player :: players]
            own[0], own[2], own[3] = put_in, got_back, finishing_stack


@lean_jit
def _part_for_board(amount: int, board: int, boards: int, chip: int) -> int:
    part = 0
    for left in range(boards, boards - board - 1, -1):
        amount -= part
        part = min(amount, -(-amount // (left * chip)) * chip)
    return part


@lean_jit
def _mucked_winners(hand: Hand, pot: int) -> int:
    found, high = 0, hand.strength[lowest(hand.high_winners[pot])]
    low = hand.low_strength[lowest(hand.low_winners[pot])] if hand.low_winners[pot] else 0
    for player in range(hand.players if count(hand.pot_eligible[pot]) > 1 and high > 0 else 0):
        held, board = hand.held[player], hand.board_set
        if hand.mucked[player] and hand.pot_eligible[pot] >> player & 1 and count(held) == hand.card_count[player]:
            is_best = strength_of(held, board, hand.rules) >= high or low_strength_of(held, board, hand.rules) > low
            found |= is_best << player
    return found


@lean_jit
def rakes_on(pots: IntArray, players: int, rake: Rake, rakes: IntArray) -> None:
    """Fill `rakes` with the rake due on each of `pots`, when `players` were dealt in."""
    for index in range(len(pots)):
        rakes[index] = rake_on(pots[index], players, rake)


@lean_jit
def rakes_under_each(pots: IntArray, schedules: NDArray[Any], rakes: IntArray) -> None:
    """Fill a row of `rakes` for each of some uncapped `schedules`, with the rake that it takes from each of `pots`."""
    for index in range(len(schedules)):
        rakes_on(pots, 0, schedules[index], rakes[index])
