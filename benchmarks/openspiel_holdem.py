"""The peer for poker: OpenSpiel playing six-seat no-limit hold'em at random, with no rake and no ledger.

Its last line of output is hands per CPU second.
"""

import random
import time

import pyspiel

HANDS = 15_000
GAME = (
    "universal_poker(betting=nolimit,bettingAbstraction=fullgame,numPlayers=6,numRounds=4,numRanks=13,numSuits=4,"
    "numHoleCards=2,numBoardCards=0 3 1 1,blind=1 2 0 0 0 0,firstPlayer=3 1 1 1,stack=200 200 200 200 200 200)"
)


def main() -> None:
    game, generator, deck = pyspiel.load_game(GAME), random.Random(1), list(range(52))
    decisions = 0
    started = time.process_time()
    for _ in range(HANDS):
        stub, state = generator.sample(deck, 17), game.new_initial_state()
        while (player := state.current_player()) != pyspiel.PlayerId.TERMINAL:
            if player == pyspiel.PlayerId.CHANCE:
                state.apply_action(stub.pop())
                continue
            # The actions are fold, if there is a bet to face, then call, then each raise from the least.
            legal, roll = state.legal_actions(), generator.random()
            call = legal.index(1)
            state.apply_action(legal[0] if roll < 0.4 else legal[min(call + (roll > 0.85), len(legal) - 1)])
            decisions += 1
        state.returns()
    elapsed = time.process_time() - started
    print(f"{decisions / HANDS:.1f} decisions a hand")
    print(round(HANDS / elapsed))


if __name__ == "__main__":
    main()
