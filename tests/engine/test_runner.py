import math

import numpy as np
import pytest

from housesim.engine.chunks import CHUNK_HANDS, add_tallies
from housesim.engine.runner import batch_ends, simulate
from housesim.engine.statistics import Agreement, batch_standard_error, hands_needed, judge


class CountingGame:
    """Scores each hand by its place in the run, so that a hand missed or played twice shows."""

    chunk_size = CHUNK_HANDS

    def __init__(self, next_hand=0):
        self.next_hand = next_hand

    def open_sitting(self, seed, chunk):
        return CountingGame(chunk * CHUNK_HANDS)

    def play(self, hands):
        first, self.next_hand = self.next_hand, self.next_hand + hands
        return {"places": np.array([(2 * first + hands + 1) * hands // 2])}


@pytest.mark.parametrize("hands", [1, 99, CHUNK_HANDS, CHUNK_HANDS + 1, 37 * CHUNK_HANDS + 5])
@pytest.mark.parametrize("workers", [1, 3])
def test_every_hand_is_played_once_and_in_order(hands, workers):
    advances = []
    trace = simulate(CountingGame(), hands, 1, workers, advances.append)
    assert sum(advances) == hands
    assert set(batch_ends(hands)) <= set(trace.totals)
    assert all(tally["places"][0] == mark * (mark + 1) // 2 for mark, tally in trace.totals.items())


def test_merged_totals_do_not_wrap():
    chunk, total = {"chips": np.array([2**63 - 1])}, {}
    for _ in range(4):
        total = add_tallies(total, chunk)
    assert total["chips"].tolist() == [4 * (2**63 - 1)]


@pytest.mark.parametrize(
    ("error", "hands", "verdict"),
    [
        (3.28, 1000, Agreement.AGREES),
        (3.30, 1000, Agreement.DISAGREES),
        (-3.30, 1000, Agreement.DISAGREES),
        (0, 999, Agreement.TOO_FEW_HANDS),
    ],
)
def test_verdicts(error, hands, verdict):
    assert judge(error, 1.0, hands, hands_needed(0)) is verdict


def test_a_rare_large_prize_needs_more_hands():
    assert hands_needed(30) == 90_000


def test_the_batch_standard_error_is_that_of_the_batch_means():
    # Four batches of 250 hands have means of 1, 2, 3 and 6, whose sample variance is 14/3.
    assert batch_standard_error({250: 250, 500: 750, 750: 1500, 1000: 3000}) == pytest.approx(math.sqrt(14 / 3 / 4))
    assert batch_standard_error({5: 1, 10: 2}) is None
