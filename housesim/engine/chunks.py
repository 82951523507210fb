"""Cuts a run into fixed chunks, so that its result depends on the config, the seed and its length alone.

A run's length is a count of hands or, where a game is played to an end, of whole events.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray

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
    def stretch(self) -> int:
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
