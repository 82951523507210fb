"""Plays a span of a run. It is the unit of work for a thread and for a worker on another machine alike."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from housesim.engine.chunks import Simulator, Tally, add_tallies, chunks_of

Piece = tuple[int, Tally]
"""The count at which a stretch of the run ends, and its tally."""


@dataclass(frozen=True)
class Span:
    seed: int
    start: int
    stop: int
    marks: Sequence[int]
    """The counts at which the running totals are wanted."""

    def part(self, start: int, stop: int) -> "Span":
        return Span(self.seed, start, stop, [mark for mark in self.marks if start < mark <= stop])


@dataclass(frozen=True)
class PlayedSpan:
    pieces: Sequence[Piece]
    seconds: float


def pieces_of(game: Simulator, span: Span) -> Iterator[Piece]:
    """They are cut at the same places wherever the span starts, so a resumed log has the same blocks."""
    for chunk in chunks_of(span.stop, game.chunk_size, span.start):
        sitting, done = game.open_chunk(span.seed, chunk.index), max(span.start, chunk.start)
        if done > chunk.start:
            sitting.skip(done - chunk.start)
        cuts = {*range(chunk.start, chunk.stop, game.stretch), *span.part(done, chunk.stop).marks, chunk.stop}
        for stop in sorted(cut for cut in cuts if cut > done):
            yield stop, sitting.play(stop - done)
            done = stop


def play_span(game: Simulator, span: Span, is_stopped: Callable[[], bool] = bool) -> PlayedSpan:
    """With one piece up to each mark, and one to its end."""
    started = time.perf_counter()
    pieces: list[Piece] = []
    total: Tally = {}
    for stop, tally in pieces_of(game, span):
        if is_stopped():
            break
        total = add_tallies(total, tally)
        if stop in span.marks or stop == span.stop:
            pieces.append((stop, total))
            total = {}
    return PlayedSpan(pieces, time.perf_counter() - started)
