import math
from functools import reduce
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest

from housesim.banked.simulation import Run
from housesim.engine.checkpoints import Checkpoint, FilePrefix
from housesim.engine.chunks import CHUNK_HANDS, add_tallies
from housesim.engine.runner import RunningTotals, ThreadExecutor, batch_ends, simulate
from housesim.engine.statistics import Agreement, batch_standard_error, hands_needed, judge
from housesim.games import load_config
from tests.support import massachusetts, seat


class CountingGame:
    """Scores each hand by its place in the run, so that a hand missed or played twice shows."""

    counts_events = False

    def __init__(self, chunk_size=CHUNK_HANDS, next_hand=0):
        self.chunk_size, self.step_size, self.next_hand = chunk_size, chunk_size // 2, next_hand

    def open_chunk(self, seed, chunk):
        return CountingGame(self.chunk_size, chunk * self.chunk_size)

    def play(self, hands):
        first, self.next_hand = self.next_hand, self.next_hand + hands
        return {"places": np.array([(2 * first + hands + 1) * hands // 2], object), "wins": np.array([hands * 9**10])}

    skip = play


class SideBySideGame(CountingGame):
    chunks_at_once = 4

    def __init__(self):
        super().__init__()
        self.step_size, self.opened = self.chunk_size, []

    def open_chunks(self, seed, chunks):
        self.opened += chunks
        runners = [self.open_chunk(seed, chunk) for chunk in chunks]
        return SimpleNamespace(play=lambda hands: [runner.play(hands) for runner in runners])


def assert_exact(totals, hands):
    assert totals.count == hands
    assert set(batch_ends(hands)) <= set(totals.at_marks)
    for mark, tally in totals.at_marks.items():
        assert (tally["places"][0], tally["wins"][0]) == (mark * (mark + 1) // 2, mark * 9**10)


@pytest.mark.parametrize("hands", [1, 99, CHUNK_HANDS, CHUNK_HANDS + 1, 37 * CHUNK_HANDS + 5])
@pytest.mark.parametrize("workers", [1, 3])
def test_every_hand_is_played_once_and_in_order(hands, workers):
    steps = []
    assert_exact(simulate(CountingGame(), hands, RunningTotals(seed=1), ThreadExecutor(workers), steps.append), hands)
    assert all(before.count < after.count for before, after in pairwise(steps))
    for start in steps[:: len(steps) // 5 + 1]:
        assert_exact(simulate(CountingGame(), hands, start, ThreadExecutor(workers)), hands)


@pytest.mark.parametrize("workers", [1, 3])
def test_chunks_that_are_played_together_count_every_hand_once_and_in_order(workers):
    game, hands, steps = SideBySideGame(), 37 * CHUNK_HANDS + 5, []
    assert_exact(simulate(game, hands, RunningTotals(seed=1), ThreadExecutor(workers), steps.append), hands)
    assert sorted(game.opened) == list(range(36))
    assert all(before.count < after.count for before, after in pairwise(steps))
    for start in steps[::7]:
        assert_exact(simulate(game, hands, start, ThreadExecutor(workers)), hands)


@pytest.mark.parametrize("seats", [[seat(ante=5, pair_plus=1)], [seat(ante=5), seat(pair_plus=1)]])
def test_a_table_counts_the_same_side_by_side_as_one_chunk_at_a_time(seats):
    game = load_config(massachusetts(seats=seats)).game
    together, alone = game.simulator(), game.simulator()
    alone.chunks_at_once = 1
    assert together.chunks_at_once > 1
    hands = (together.chunks_at_once + 1) * CHUNK_HANDS + 7
    one, other = (simulate(each, hands, RunningTotals(seed=4), ThreadExecutor(1)) for each in (together, alone))
    np.testing.assert_equal(one.at_marks, other.at_marks)


def test_a_trillion_hands_merge_exactly_through_a_checkpoint(work_folder):
    game, steps = CountingGame(10**9), []
    assert_exact(simulate(game, 10**12, RunningTotals(seed=1), ThreadExecutor(2), steps.append), 10**12)
    Checkpoint(work_folder / "ledger").save(steps[-9], FilePrefix())
    saved, _ = Checkpoint(work_folder / "ledger").load(seed=1)
    assert saved.final["wins"][0] > 2**63
    assert_exact(simulate(game, 10**12, saved, ThreadExecutor(2)), 10**12)


def test_the_ledger_of_a_trillion_hands_is_exact_to_the_cent():
    """Each million hands is the same million, at stakes whose total passes 64 bits."""
    game = load_config(massachusetts(seats=[seat(ante="1,000,000.01", pair_plus=7)])).game
    million = game.simulator().open_chunk(1, 0).play(10**6)
    total = million
    for _ in range(6):
        total = reduce(add_tallies, [total] * 10, {})
    small, large = (
        Run(game.table, RunningTotals(1, count, tally))
        for count, tally in ((10**6, add_tallies({}, million)), (10**12, total))
    )
    assert large.books.reconciled
    assert large.ledger.debits["player:seat_1"] > 2**63
    assert large.ledger.balances() == {name: 10**6 * units for name, units in small.ledger.balances().items()}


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
