"""Holds back Python's garbage collector during work that makes millions of objects and few reference cycles."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_BETWEEN_COLLECTIONS = 20_000

_lock = threading.Lock()
_thresholds_before: list[tuple[int, int, int]] = []
"""One for each block that is under way on any thread. The first is the one to go back to."""


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Collect less often until the block ends, so that short-lived objects are freed before they are looked at."""
    with _lock:
        _thresholds_before.append(before := gc.get_threshold())
        # Zero turns collection off.
        gc.set_threshold(before[0] and max(before[0], OBJECTS_BETWEEN_COLLECTIONS))
    try:
        yield
    finally:
        with _lock:
            gc.set_threshold(*_thresholds_before.pop())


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
