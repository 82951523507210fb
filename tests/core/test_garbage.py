"""The garbage collector is left as it was found, and memory does not wait for it."""

import gc
from contextlib import ExitStack

import pytest

import housesim
from housesim.banked.solvers.solver import DealtCards
from housesim.core.garbage import OBJECTS_BETWEEN_COLLECTIONS, collecting_rarely, not_collecting


def test_blocks_that_overlap_as_on_two_threads():
    before, first, second = gc.get_threshold(), ExitStack(), ExitStack()
    gc.set_threshold(700)
    first.enter_context(collecting_rarely())
    second.enter_context(collecting_rarely())
    first.close()
    during = gc.get_threshold()[0]
    second.close()
    after = gc.get_threshold()[0]
    gc.set_threshold(*before)
    assert (during, after) == (OBJECTS_BETWEEN_COLLECTIONS, 700)


@pytest.mark.slow
@pytest.mark.parametrize("config", ["side-bets", "three-meters", "let-it-ride"])
def test_a_run_leaves_no_dealt_cards_for_the_collector(config):
    gc.collect()
    with not_collecting():
        housesim.run(config, hands=1000, report=False)
        assert not [each for each in gc.get_objects() if type(each) is DealtCards]
