"""Turns a simulated hand's recorded moves into the steps that a log or a replay shows.

Cards that go to one player, or to the board, at one time are a single step, and hands are shown where a showdown calls
for it. A step is packed as an event is in `core.hand_events`, with a Move for its kind.
"""

import numpy as np
from numpy.typing import NDArray

from housesim.cards.compiled_rankings import as_set
from housesim.cards.deck import DECK_SIZE
from housesim.core.hand_events import CARD_BITS, CARD_MASK, CARD_OFFSET, FIELD_MASK, PLAYER_SHIFT, VALUE_SHIFT
from housesim.core.jit import lean_jit
from housesim.games.poker.kernel.simulated_hand import Moves
from housesim.games.poker.kernel.state import Move

Steps = NDArray[np.int64]
_FLOP_CARDS = 3


@lean_jit
def write_steps(moves: Moves, players: int, is_stud: bool, has_draws: bool, steps: Steps) -> int:
    """Fill `steps`, which has room for the moves and for two shows by each player, and return how many there are."""
    count = board_cards = folds = 0
    for row in range(len(moves)):
        move, value = moves[row, 0], moves[row, 2]
        step = move | moves[row, 1] << PLAYER_SHIFT
        board_cards, folds = board_cards + (move == Move.DEAL_BOARD), folds + (move == Move.FOLD)
        if _is_deal(step):
            goes_on = count > 0 and steps[count - 1] & (1 << VALUE_SHIFT) - 1 == step
            if goes_on and (move == Move.DEAL or board_cards <= _FLOP_CARDS):
                count -= 1
                step = steps[count]
            step = _with_card(step, value)
        elif move == Move.DISCARD:
            for card in range(DECK_SIZE - 1, -1, -1):
                step = _with_card(step, card) if value & as_set(card) else step
        else:
            step |= value << VALUE_SHIFT
        steps[count], count = step, count + 1
    return count if players - folds < 2 else _add_shows(steps, count, players, players - folds, is_stud, has_draws)


@lean_jit
def _add_shows(steps: Steps, count: int, players: int, live: int, is_stud: bool, has_draws: bool) -> int:
    # When nobody can bet any more, the cards are turned up before the rest are dealt.
    closed = count
    while not has_draws and closed > players and _is_deal(steps[closed - 1]):
        closed -= 1
    for place in range(count - 1, closed - 1, -1):
        steps[place + live] = steps[place]
    _show_hands(steps, closed, players)
    if not (is_stud and closed < count):
        return count + live
    _show_hands(steps, count + live, players)
    return count + 2 * live


@lean_jit
def _show_hands(steps: Steps, count: int, players: int) -> None:
    """After the first `count` steps, show the cards of each player who has not folded, in the order of their deal."""
    end = count
    for player in range(players):
        shown, has_folded = Move.SHOW.value | player << PLAYER_SHIFT, False
        for step in steps[:count]:
            move, cards = step & FIELD_MASK, step >> VALUE_SHIFT
            if step >> PLAYER_SHIFT & FIELD_MASK == player:
                has_folded |= move == Move.FOLD
                while cards and (move == Move.DEAL or move == Move.DISCARD):
                    card, cards = (cards & CARD_MASK) - CARD_OFFSET, cards >> CARD_BITS
                    shown = _with_card(shown, card) if move == Move.DEAL else _without_card(shown, card)
        if not has_folded:
            steps[end], end = shown, end + 1


@lean_jit
def _is_deal(step: int) -> bool:
    return step & FIELD_MASK == Move.DEAL or step & FIELD_MASK == Move.DEAL_BOARD


@lean_jit
def _with_card(step: int, card: int) -> int:
    shift = VALUE_SHIFT
    while step >> shift:
        shift += CARD_BITS
    return step | card + CARD_OFFSET << shift


@lean_jit
def _without_card(step: int, card: int) -> int:
    shift = VALUE_SHIFT
    while step >> shift and step >> shift & CARD_MASK != card + CARD_OFFSET:
        shift += CARD_BITS
    return step & (1 << shift) - 1 | step >> shift + CARD_BITS << shift
