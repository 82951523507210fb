"""Long work that a command did not ask for by name, such as compiling or solving: its threads and its progress."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Value = TypeVar("Value")
ProgressBar = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
"""Given a label and a number of steps, shows a bar while it is entered, and gives the function that moves it on."""

_announcers: list[Callable[[], None]] = []
_progress_bar: ContextVar[ProgressBar | None] = ContextVar("progress_bar", default=None)
_workers: ContextVar[int | None] = ContextVar("workers", default=None)


def available_cores() -> int:
    """How many processor cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def set_within(variable: ContextVar[Value], value: Value) -> Iterator[None]:
    """Give a context variable a value until the block ends."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


@contextmanager
def on_compiling(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once if a kernel has to be compiled, and not if all come from the cache."""
    once = cache(announce)
    _announcers.append(once)
    try:
        yield
    finally:
        _announcers.remove(once)


def announce_compiling() -> None:
    """Tell whoever asked, through `on_compiling`, that a kernel is being compiled."""
    for announce in _announcers.copy():
        announce()


def showing_progress(bar: ProgressBar) -> AbstractContextManager[None]:
    """Within this, `in_parallel` shows its progress on this kind of bar."""
    return set_within(_progress_bar, bar)


def using_workers(count: int) -> AbstractContextManager[None]:
    """Within this, `in_parallel` uses no more than so many threads."""
    return set_within(_workers, count)


def in_parallel(label: str, work: Callable[[Item], Value], items: Sequence[Item], max_workers: int) -> Iterator[Value]:
    """Yield `work(item)` for each item in order, from a thread for each core, up to `max_workers`."""
    workers, bar = max(min(_workers.get() or available_cores(), available_cores(), max_workers), 1), _progress_bar.get()
    pool, pending = ThreadPoolExecutor(workers), deque[Future[Value]]()
    try:
        with bar(label, len(items)) if bar else nullcontext(lambda _: None) as advance:
            for number, item in enumerate(items, 1):
                pending.append(pool.submit(work, item))
                # Only a few results wait at a time, so that memory stays flat.
                while len(pending) > (2 * workers if number < len(items) else 0):
                    yield pending.popleft().result()
                    advance(1)
    finally:
        pool.shutdown(cancel_futures=True)
