"""Plays a run's chunks on several threads and merges them in order."""

import os
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

from housesim.engine.chunks import Chunk, Playable, Tally, add_tallies, chunks_of

MOST_WORKERS = 1024
BATCHES = 100

_MARKS_PER_TENFOLD = 20
_CHUNKS_IN_HAND_PER_WORKER = 4

_Pieces = Iterable[tuple[int, Tally]]


@dataclass(frozen=True)
class Trace:
    """The running totals of a run at a few hundred hand counts, the last of which is the whole run."""

    hands: int
    totals: dict[int, Tally]

    @property
    def final(self) -> Tally:
        return self.totals[self.hands]


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def batch_ends(hands: int) -> list[int]:
    """Where each of a run's near-equal batches ends."""
    return sorted({hands * batch // BATCHES for batch in range(1, BATCHES + 1)} - {0})


def simulate(game: Playable, hands: int, seed: int, workers: int, advance: Callable[[int], None]) -> Trace:
    """Play `hands` hands. `advance` is told the size of each piece as it is merged."""
    return _merged(game, hands, seed, workers, advance, {*batch_ends(hands), *_tenfold_marks(hands)})


def simulate_events(game: Playable, events: int, seed: int, workers: int, advance: Callable[[int], None]) -> Tally:
    """Events are independent, so their errors need no batches, and only the total is kept."""
    return _merged(game, events, seed, workers, advance, {events}).final


def _merged(
    game: Playable, hands: int, seed: int, workers: int, advance: Callable[[int], None], marks: set[int]
) -> Trace:
    totals: dict[int, Tally] = {}
    total: Tally = {}
    done = 0
    for pieces in _play_in_order(game, hands, seed, workers, sorted(marks)):
        for stop, tally in pieces:
            total = add_tallies(total, tally)
            if stop in marks:
                totals[stop] = total
            advance(stop - done)
            done = stop
    return Trace(hands, totals)


def _tenfold_marks(hands: int) -> Iterator[int]:
    """Hand counts evenly spaced on a logarithmic axis."""
    step = _MARKS_PER_TENFOLD
    while (mark := round(10 ** (step / _MARKS_PER_TENFOLD))) < hands:
        yield mark
        step += 1


def _play_in_order(game: Playable, hands: int, seed: int, workers: int, marks: Sequence[int]) -> Iterator[_Pieces]:
    work = (
        (chunk, marks[bisect_right(marks, chunk.start) : bisect_right(marks, chunk.stop - 1)])
        for chunk in chunks_of(hands, game.chunk_size)
    )
    if workers == 1:
        # In the caller's thread, where Ctrl-C stops a slow chunk at once.
        yield from (_pieces_of(game, seed, chunk, cuts) for chunk, cuts in work)
        return
    # Only a few chunks are queued at a time, so memory does not grow with the run.
    queued: deque[Future[_Pieces]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        for chunk, cuts in work:
            queued.append(pool.submit(list, _pieces_of(game, seed, chunk, cuts)))
            if len(queued) >= workers * _CHUNKS_IN_HAND_PER_WORKER:
                yield queued.popleft().result()
        while queued:
            yield queued.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _pieces_of(game: Playable, seed: int, chunk: Chunk, cuts: Sequence[int]) -> _Pieces:
    """The tally of each stretch of `chunk` between `cuts`, with the hand count at which it ends."""
    sitting = game.open_sitting(seed, chunk.index)
    for start, stop in pairwise([chunk.start, *cuts, chunk.stop]):
        yield stop, sitting.play(stop - start)
