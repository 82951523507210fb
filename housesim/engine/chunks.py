"""Cuts a run into fixed chunks and plays them, so that its result depends on its config, seed and length alone.

A run's length is a count of hands or, where a game is played to an end, of events: whole tournaments or matches.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from housesim.core.errors import InputError
from housesim.core.words import counted

# Part of what a seed means: another size would deal other cards.
CHUNK_HANDS = 1_000_000

Tally = dict[str, NDArray[Any]]
"""Named arrays of integer counters. A histogram may stop at its last count."""


class ChunkRunner(Protocol):
    """Plays one chunk of a run, starting at a fresh table with the chunk's own random streams."""

    def play(self, count: int, /) -> Tally:
        """Play the next `count` hands or events, and count those alone."""

    def skip(self, count: int, /) -> None:
        """Play the next `count` hands or events without logging them, to resume a chunk where it was left."""


class Simulator(Protocol):
    """What the engine needs of a game in order to play it."""

    @property
    def counts_events(self) -> bool:
        """Whether a run counts whole events. Such a game's tally has the `hands` that its events took."""

    @property
    def chunk_size(self) -> int:
        """The number of hands or events in a chunk."""

    @property
    def step_size(self) -> int:
        """How many hands or events to play at a time. Between steps a run can be stopped, or saved."""

    def open_chunk(self, seed: int, chunk: int) -> ChunkRunner:
        """Start the chunk with this index."""


class SideBySideRunner(Protocol):
    """Plays several chunks of a run at once."""

    def play(self, count: int, /) -> Sequence[Tally]:
        """Play the next `count` hands of every chunk, and give each chunk's tally of those alone."""


@runtime_checkable
class SideBySideSimulator(Simulator, Protocol):
    """A game that may play several whole chunks at once, to the same tallies in less time. Its step is a chunk."""

    @property
    def chunks_at_once(self) -> int:
        """How many chunks to play together; 1 if this table cannot."""

    def open_chunks(self, seed: int, chunks: Sequence[int]) -> SideBySideRunner:
        """Start the chunks with these indexes."""


def chunks_at_once(game: Simulator) -> int:
    """How many chunks a game plays together, where a span has so many."""
    return game.chunks_at_once if isinstance(game, SideBySideSimulator) else 1


@dataclass(frozen=True)
class Chunk:
    """The part of a run from `start` up to, but not including, `stop`."""

    index: int
    start: int
    stop: int


def chunks_of(count: int, size: int, done: int = 0) -> Iterator[Chunk]:
    """The chunks of a run of `count`, starting with the one that holds the first hand after `done`."""
    for index in range(done // size, -(-count // size) if done < count else 0):
        yield Chunk(index, index * size, min((index + 1) * size, count))


def add_tallies(total: Tally, more: Tally) -> Tally:
    """Add two tallies in Python integers, which cannot overflow."""
    return {name: _added(total[name], each) if name in total else each.astype(object) for name, each in more.items()}


def _added(one: NDArray[Any], other: NDArray[Any]) -> NDArray[Any]:
    if len(one) == len(other):
        total: NDArray[Any] = np.add(one, other, dtype=object)
        return total
    shorter, longer = sorted((one, other), key=len)
    total = longer.astype(object)
    total[: len(shorter)] += shorter.astype(object)
    return total


PartialTally = tuple[int, Tally]
"""The count at which a part of the run ends, and the tally of that part alone."""


@dataclass(frozen=True)
class Span:
    """A range of a run's hands or events: the unit of work for a thread, or for a worker on another machine."""

    seed: int
    start: int
    stop: int
    marks: Sequence[int]
    """The counts at which the running totals are wanted."""

    def part(self, start: int, stop: int) -> "Span":
        """A smaller span within this one, with the marks that fall inside it."""
        return Span(self.seed, start, stop, [mark for mark in self.marks if start < mark <= stop])


@dataclass(frozen=True)
class PlayedSpan:
    """The tallies of a span, and how long it took to play."""

    tallies: Sequence[PartialTally]
    seconds: float


def tallies_of(game: Simulator, span: Span) -> Iterator[PartialTally]:
    """Play a span, and yield a tally for each step.

    The steps end at the same places wherever the span starts, so a resumed log has the same blocks.
    """
    start, size = span.start, game.chunk_size
    if isinstance(game, SideBySideSimulator) and game.chunks_at_once > 1:
        # A resumed run may start inside a chunk.
        start = min(-(-start // size) * size, span.stop)
        yield from _one_by_one(game, span.part(span.start, start))
        while (stop := start + game.chunks_at_once * size) <= span.stop:
            yield from _side_by_side(game, span.part(start, stop))
            start = stop
    yield from _one_by_one(game, span.part(start, span.stop))


def _side_by_side(game: SideBySideSimulator, span: Span) -> Iterator[PartialTally]:
    """The chunks move on together, so all of them pause wherever one has a mark."""
    chunks = list(chunks_of(span.stop, game.chunk_size, span.start))
    runner = game.open_chunks(span.seed, [chunk.index for chunk in chunks])
    pauses = sorted({0, game.chunk_size, *(mark % game.chunk_size for mark in span.marks)})
    played = {stop: runner.play(stop - start) for start, stop in pairwise(pauses)}
    for lane, chunk in enumerate(chunks):
        yield from _up_to_each_mark(
            ((chunk.start + stop, tallies[lane]) for stop, tallies in played.items()),
            span.part(chunk.start, chunk.stop),
        )


def _one_by_one(game: Simulator, span: Span) -> Iterator[PartialTally]:
    for chunk in chunks_of(span.stop, game.chunk_size, span.start):
        runner, done = game.open_chunk(span.seed, chunk.index), max(span.start, chunk.start)
        if done > chunk.start:
            runner.skip(done - chunk.start)
        cuts = {*range(chunk.start, chunk.stop, game.step_size), *span.part(done, chunk.stop).marks, chunk.stop}
        for stop in sorted(cut for cut in cuts if cut > done):
            yield stop, runner.play(stop - done)
            done = stop


def play_span(game: Simulator, span: Span, is_stopped: Callable[[], bool] = bool) -> PlayedSpan:
    """Play a span, and give one tally up to each of its marks and one to its end."""
    started = time.perf_counter()
    tallies = list(_up_to_each_mark(takewhile(lambda _: not is_stopped(), tallies_of(game, span)), span))
    return PlayedSpan(tallies, time.perf_counter() - started)


def _up_to_each_mark(tallies: Iterable[PartialTally], span: Span) -> Iterator[PartialTally]:
    """Add up a span's tallies into one up to each of its marks, and one to its end."""
    total: Tally = {}
    for stop, tally in tallies:
        total = add_tallies(total, tally)
        if stop in span.marks or stop == span.stop:
            yield stop, total
            total = {}


class EventRunner(ChunkRunner, Protocol):
    """A chunk runner for a game of whole events, which can say how many hands each took."""

    @property
    def hands_in_each(self) -> Sequence[int]:
        """The number of hands in each of the events last played or skipped."""


class EventGame(Protocol):
    """A game whose runs count whole events, such as tournaments."""

    @property
    def chunk_size(self) -> int: ...

    def open_chunk(self, seed: int, chunk: int) -> EventRunner: ...


def event_of_hand(game: EventGame, seed: int, events: int, hand: int, noun: str) -> tuple[int, int]:
    """Find the run's hand number `hand`, by playing its events. Gives the event, and the hand's number in it.

    All are numbered from 1. `noun` is the game's word for a hand.
    """
    before = 0
    for chunk in chunks_of(events, game.chunk_size):
        runner = game.open_chunk(seed, chunk.index)
        runner.skip(chunk.stop - chunk.start)
        for event, hands in enumerate(runner.hands_in_each, chunk.start + 1):
            if hand <= before + hands:
                return event, hand - before
            before += hands
    raise InputError(f"hand: the run had only {counted(before, noun)}; name one of them")
