"""Holds back Python's garbage collector during work that makes millions of objects and few reference cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_BETWEEN_COLLECTIONS = 20_000


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Collect less often until the block ends, so that short-lived objects are freed before they are looked at."""
    before = gc.get_threshold()
    gc.set_threshold(before[0] and max(before[0], OBJECTS_BETWEEN_COLLECTIONS))
    try:
        yield
    finally:
        gc.set_threshold(*before)


@contextmanager
def not_collecting() -> Iterator[None]:
    """Collect nothing until the block ends."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
