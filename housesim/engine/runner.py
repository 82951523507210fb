"""Plays a run on one or more workers, and keeps its running totals."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from typing import Protocol

from housesim.engine.chunks import (
    PartialTally,
    PlayedSpan,
    Simulator,
    Span,
    Tally,
    add_tallies,
    chunks_at_once,
    play_span,
    tallies_of,
)

MAX_WORKERS = 1024

_QUEUED_SPANS_PER_WORKER = 3

PartialTallies = Generator[PartialTally, None, None]


class Executor(Protocol):
    """Plays a span on some workers. Its tallies come back in order, so the totals never depend on who played."""

    def play(self, game: Simulator, span: Span) -> PartialTallies:
        """Play `span` of a run of `game`, and yield its tallies in order."""


class ThreadExecutor:
    """Plays a run on threads of this machine."""

    _SECONDS_PER_SPAN = 0.05

    def __init__(self, workers: int) -> None:
        self._workers = workers

    def play(self, game: Simulator, span: Span) -> PartialTallies:
        if self._workers == 1:
            # In the caller's thread, which a log and a user's function need.
            yield from tallies_of(game, span)
            return
        pool, stopped = ThreadPoolExecutor(self._workers), threading.Event()

        def submit(part: Span) -> Callable[[], PlayedSpan]:
            return pool.submit(play_span, game, part, stopped.is_set).result

        # Chunks are handed out in the groups that play together, unless that would leave a worker with none.
        size = game.chunk_size * chunks_at_once(game)
        if span.stop - span.start < size * self._workers:
            size = game.chunk_size
        try:
            yield from distribute(span, size, submit, lambda: self._workers, self._SECONDS_PER_SPAN)
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)


def distribute(
    span: Span,
    chunk_size: int,
    submit: Callable[[Span], Callable[[], PlayedSpan]],
    workers: Callable[[], int],
    seconds_each: float,
) -> PartialTallies:
    """Submit a span to workers in whole chunks, and yield their tallies in order.

    Each task has as many chunks as take `seconds_each`. Few wait at a time, so memory stays flat.
    """
    waiting: deque[tuple[int, Callable[[], PlayedSpan]]] = deque()
    start, chunks = span.start, 1
    while waiting or start < span.stop:
        while start < span.stop and len(waiting) < workers() * _QUEUED_SPANS_PER_WORKER:
            # Smaller toward the end, so that all finish together.
            size = max(1, min(chunks, (span.stop - start) // (2 * chunk_size * workers())))
            stop = min(span.stop, (start // chunk_size + size) * chunk_size)
            waiting.append((size, submit(span.part(start, stop))))
            start = stop
        size, result = waiting.popleft()
        played = result()
        chunks = max(1, min(4 * size, int(size * seconds_each / max(played.seconds, 1e-6))))
        yield from played.tallies


BATCHES = 100

_MARKS_PER_TENFOLD = 20


@dataclass(frozen=True)
class RunningTotals:
    """A run so far: its tally after `count` hands or events, and at each mark on the way.

    A mark is a hand count at which the tally is kept, for the batches of a standard error and for the charts.
    """

    seed: int
    count: int = 0
    final: Tally = field(default_factory=dict)
    at_marks: Mapping[int, Tally] = field(default_factory=dict)


def batch_ends(hands: int) -> list[int]:
    """Where each of a run's near-equal batches ends."""
    return sorted({hands * batch // BATCHES for batch in range(1, BATCHES + 1)} - {0})


def simulate(
    game: Simulator,
    count: int,
    totals: RunningTotals,
    executor: Executor,
    watch: Callable[[RunningTotals], None] = lambda _: None,
) -> RunningTotals:
    """Play on from `totals` until `count` hands or events are done. `watch` is shown the totals after each step."""
    # Events are independent, so their errors need no batches.
    marks = set() if game.counts_events else {*batch_ends(count), *_tenfold_marks(count)}
    with closing(executor.play(game, Span(totals.seed, totals.count, count, sorted(marks)))) as tallies:
        for stop, tally in tallies:
            total = add_tallies(totals.final, tally)
            totals = RunningTotals(
                totals.seed, stop, total, {**totals.at_marks, stop: total} if stop in marks else totals.at_marks
            )
            watch(totals)
    return totals


def _tenfold_marks(hands: int) -> Iterator[int]:
    """Hand counts evenly spaced on a logarithmic axis."""
    step = _MARKS_PER_TENFOLD
    while (mark := round(10 ** (step / _MARKS_PER_TENFOLD))) < hands:
        yield mark
        step += 1
