"""Cuts a run into fixed chunks, so that its result depends on the config, seed and hand count alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

# Part of what a seed means: another size would deal other cards.
CHUNK_HANDS = 1_000_000

Tally = dict[str, NDArray[Any]]
"""Named arrays of integer counters."""


class Sitting(Protocol):
    """One chunk in progress, at a fresh table."""

    def play(self, hands: int) -> Tally:
        """Play the next `hands` hands, and count those alone."""


class Playable(Protocol):
    @property
    def chunk_hands(self) -> int: ...

    def open_sitting(self, seed: int, chunk: int) -> Sitting: ...


@dataclass(frozen=True)
class Chunk:
    """The hands of a run from `start` up to, but not including, `stop`."""

    index: int
    start: int
    stop: int


def chunks_of(hands: int, size: int) -> Iterator[Chunk]:
    for index, start in enumerate(range(0, hands, size)):
        yield Chunk(index, start, min(start + size, hands))


def add_tallies(total: Tally, more: Tally) -> Tally:
    """The sum in Python integers, which cannot wrap."""
    return {name: np.add(total.get(name, 0), counters, dtype=object) for name, counters in more.items()}
