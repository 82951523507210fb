"""Settles a replayed hand in two steps, so that its pots can be shared out under more than one rake.

Figures come back in arrays, which Python reads far faster than a record's fields.
"""

import numpy as np
from numpy.typing import NDArray

from housesim.core.bits import count, lowest
from housesim.core.jit import lean_jit
from housesim.games.poker.kernel.best_hands import low_strength_of, strength_of
from housesim.games.poker.kernel.pots import award, form_pots, read_hands, return_uncalled_bet
from housesim.games.poker.kernel.rake import deduct, rake_on, spread
from housesim.games.poker.kernel.recorded_play import Alone
from housesim.games.poker.kernel.state import Hand, Phase, Rake

CLOSING_FIGURES = 6
AS_SET = -1
"""In place of a deduction: take from each pot what `pot_deductions` says."""

Figures = NDArray[np.int64]


@lean_jit
def close_replay(replays: Alone, rakes: Alone, figures: Figures) -> bool:
    """Form the pots, or give False if the play is not over.

    The figures are those named below, then what each player put in, then each one's uncalled bet.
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
    figures[0], figures[1], figures[2] = hand.final_pot, hand.rake, hand.jackpot_drop
    figures[3], figures[4], figures[5] = hand.street, hand.pot_count, is_decided
    for player in range(hand.players):
        figures[CLOSING_FIGURES + player] = hand.put_in[player] + hand.dead[player]
        figures[CLOSING_FIGURES + hand.players + player] = hand.uncalled[player]
    return True


@lean_jit
def share_out(replays: Alone, deduction: int, from_each_pot: bool, chip: int, won: Figures) -> int:
    """Work out what each player wins, and give those who mucked a winner. The first board takes an odd chip."""
    replay = replays[0]
    hand, boards, mucked_winners = replay.hand, replay.other_boards + 1, 0
    hand.rules.chip = chip
    if deduction != AS_SET:
        spread(hand, min(deduction, hand.final_pot), from_each_pot)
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
def rakes_on(pots: Figures, players: int, rake: Rake, rakes: Figures) -> None:
    for index in range(len(pots)):
        rakes[index] = rake_on(pots[index], players, rake)
