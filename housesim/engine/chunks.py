"""Cuts a run into fixed chunks, so that its result depends on the config, the seed and its length alone.

A run's length is a count of hands or, where a game is played to an end, of whole events.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray

from housesim.core.errors import InputError
from housesim.core.words import counted

# Part of what a seed means: another size would deal other cards.
CHUNK_HANDS = 1_000_000

Tally = dict[str, NDArray[Any]]
"""Named arrays of integer counters. A histogram may stop at its last count."""


class ChunkRunner(Protocol):
    """One chunk in progress, at a fresh table."""

    def play(self, count: int, /) -> Tally:
        """Play the next `count` hands or events, and count those alone."""

    def skip(self, count: int, /) -> None:
        """Play them without logging them, to take up a chunk where it was left."""


class Simulator(Protocol):
    @property
    def counts_events(self) -> bool:
        """Such a game's tally has the `hands` that its events took."""

    @property
    def chunk_size(self) -> int: ...

    @property
    def step_size(self) -> int:
        """As many as are played in a moment. Between stretches a run can be stopped, or saved."""

    def open_chunk(self, seed: int, chunk: int) -> ChunkRunner: ...


@dataclass(frozen=True)
class Chunk:
    """The part of a run from `start` up to, but not including, `stop`."""

    index: int
    start: int
    stop: int


def chunks_of(count: int, size: int, done: int = 0) -> Iterator[Chunk]:
    """From the chunk that holds the first hand after `done`."""
    for index in range(done // size, -(-count // size) if done < count else 0):
        yield Chunk(index, index * size, min((index + 1) * size, count))


def add_tallies(total: Tally, more: Tally) -> Tally:
    """The sum in Python integers, which cannot wrap."""
    return {name: _added(total.get(name, counters[:0]), counters) for name, counters in more.items()}


def _added(one: NDArray[Any], other: NDArray[Any]) -> NDArray[Any]:
    shorter, longer = sorted((one, other), key=len)
    total = longer.astype(object)
    total[: len(shorter)] += shorter.astype(object)
    return total


PartialTally = tuple[int, Tally]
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
    tallies: Sequence[PartialTally]
    seconds: float


def tallies_of(game: Simulator, span: Span) -> Iterator[PartialTally]:
    """They are cut at the same places wherever the span starts, so a resumed log has the same blocks."""
    for chunk in chunks_of(span.stop, game.chunk_size, span.start):
        runner, done = game.open_chunk(span.seed, chunk.index), max(span.start, chunk.start)
        if done > chunk.start:
            runner.skip(done - chunk.start)
        cuts = {*range(chunk.start, chunk.stop, game.step_size), *span.part(done, chunk.stop).marks, chunk.stop}
        for stop in sorted(cut for cut in cuts if cut > done):
            yield stop, runner.play(stop - done)
            done = stop


def play_span(game: Simulator, span: Span, is_stopped: Callable[[], bool] = bool) -> PlayedSpan:
    """With one piece up to each mark, and one to its end."""
    started = time.perf_counter()
    tallies: list[PartialTally] = []
    total: Tally = {}
    for stop, tally in tallies_of(game, span):
        if is_stopped():
            break
        total = add_tallies(total, tally)
        if stop in span.marks or stop == span.stop:
            tallies.append((stop, total))
            total = {}
    return PlayedSpan(tallies, time.perf_counter() - started)


class EventRunner(ChunkRunner, Protocol):
    @property
    def hands_in_each(self) -> Sequence[int]:
        """Of the events last played or skipped."""


class EventGame(Protocol):
    @property
    def chunk_size(self) -> int: ...

    def open_chunk(self, seed: int, chunk: int) -> EventRunner: ...


def event_of_hand(game: EventGame, seed: int, events: int, hand: int, noun: str) -> tuple[int, int]:
    """The event, and the hand's number in it. All are numbered from 1. `noun` is the game's word for a hand."""
    before = 0
    for chunk in chunks_of(events, game.chunk_size):
        runner = game.open_chunk(seed, chunk.index)
        runner.skip(chunk.stop - chunk.start)
        for event, hands in enumerate(runner.hands_in_each, chunk.start + 1):
            if hand <= before + hands:
                return event, hand - before
            before += hands
    raise InputError(f"hand: the run had only {counted(before, noun)}; name one of them")
