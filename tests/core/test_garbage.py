"""The garbage collector is left as it was found."""

import gc
from contextlib import ExitStack

from housesim.core.garbage import OBJECTS_BETWEEN_COLLECTIONS, collecting_rarely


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
