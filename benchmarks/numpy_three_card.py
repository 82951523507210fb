"""The peer for Three Card Poker: one seat with Ante and Pair Plus, in vectorized NumPy, with no ledger.

Its last line of output is hands per CPU second.
"""

import time
from itertools import combinations

import numpy as np

HANDS = 30_000_000
AT_ONCE = 1 << 16

# By category: high card, pair, flush, straight, three of a kind, straight flush.
ANTE_BONUS = (0, 0, 0, 1, 4, 5)
PAIR_PLUS = (-1, 1, 3, 5, 25, 35)


def score(ranks: list[int], is_flush: bool) -> tuple[int, ...]:
    ranks = [3, 2, 1] if sorted(ranks) == [2, 3, 14] else sorted(ranks, key=lambda r: (ranks.count(r), r), reverse=True)
    kinds = len(set(ranks))
    is_straight = kinds == 3 and ranks[0] - ranks[2] == 2
    return {1: 4, 2: 1}.get(kinds, 3 * is_straight + 2 * is_flush), *ranks


def main() -> None:
    hands = list(combinations(range(52), 3))
    scores = [score([card % 13 + 2 for card in hand], len({card // 13 for card in hand}) == 1) for hand in hands]
    order = {each: place for place, each in enumerate(sorted(set(scores)))}
    strength = np.array([order[each] for each in scores], np.int16)
    bonus, pair_plus = (np.array([pays[each[0]] for each in scores], np.int8) for pays in (ANTE_BONUS, PAIR_PLUS))
    held = np.array([sum(1 << card for card in hand) for hand in hands])
    qualifier, threshold = order[0, 12, 3, 2], order[0, 12, 6, 4]

    generator = np.random.Generator(np.random.SFC64(1))
    played = ante_total = pair_plus_total = 0
    started = time.process_time()
    while played < HANDS:
        # Two hands drawn independently are a fair deal if they share no card.
        player, dealer = generator.integers(len(hands), size=(2, AT_ONCE))
        fair = held.take(player) & held.take(dealer) == 0
        own, theirs = strength.take(player), strength.take(dealer)
        showdown = np.where(theirs >= qualifier, 2 * np.sign(own - theirs), 1)
        ante_total += int((np.where(own >= threshold, showdown + bonus.take(player), -1) * fair).sum())
        pair_plus_total += int((pair_plus.take(player) * fair).sum())
        played += int(np.count_nonzero(fair))
    elapsed = time.process_time() - started
    print(f"House edge: Ante and Play {-ante_total / played:.2%}, Pair Plus {-pair_plus_total / played:.2%}")
    print(round(played / elapsed))


if __name__ == "__main__":
    main()
