"""A peer: PokerKit playing one variant at random, with no rake and no ledger. Prints hands per CPU second."""

import random
import sys
import time

import pokerkit

# The cards are dealt, burned and shown, and the chips moved, by PokerKit itself.
_AUTOMATIC = tuple(pokerkit.Automation)

GAMES = {
    "omaha": (pokerkit.PotLimitOmahaHoldem, (0, (1, 2), 2)),
    "omaha-8": (pokerkit.FixedLimitOmahaHoldemHighLowSplitEightOrBetter, (0, (1, 2), 2, 4)),
    "stud": (pokerkit.FixedLimitSevenCardStud, (1, 1, 2, 4)),
    "razz": (pokerkit.FixedLimitRazz, (1, 1, 2, 4)),
    "triple-draw-27": (pokerkit.FixedLimitDeuceToSevenLowballTripleDraw, (0, (1, 2), 2, 4)),
}


def move(state: pokerkit.State, dice: random.Random) -> None:
    roll = dice.random()
    if state.stand_patter_or_discarder_index is not None:
        state.stand_pat_or_discard(state.hole_cards[state.stand_patter_or_discarder_index][: int(3 * roll)])
    elif state.can_post_bring_in():
        state.post_bring_in()
    elif roll < 0.15 and state.can_complete_bet_or_raise_to():
        state.complete_bet_or_raise_to()
    elif roll < 0.6 and state.checking_or_calling_amount:
        state.fold()
    else:
        state.check_or_call()


def hands_per_second(name: str, players: int, hands: int) -> float:
    kind, stakes = GAMES[name]
    game, dice = kind(_AUTOMATIC, True, *stakes), random.Random(1)
    started = time.process_time()
    for _ in range(hands):
        state = game(200, players)
        while state.status:
            move(state, dice)
    return hands / (time.process_time() - started)


if __name__ == "__main__":
    print(round(hands_per_second(sys.argv[1], int(sys.argv[2]), 300), 1))
