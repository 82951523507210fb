"""Steps many random streams side by side, one in each lane of the processor's vector instructions.

Each word of a stream waits for the one before it, but separate streams do not wait for each other. Every stream gives
the words that it would give alone.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from housesim.core.jit import inline_jit
from housesim.core.streams import Purpose, next_word, open_streams

# Sixteen lanes take twice as long for each word, and sixty-four are no quicker.
LANES = 32

_CACHE_LINE_BYTES = 64

Lanes = NDArray[np.uint64]
"""The states of some streams: `[part of the state, lane]`."""


def open_lanes(seed: int, chunks: Sequence[int], purpose: Purpose, count: int) -> NDArray[np.uint64]:
    """`count` sets of Lanes. Each has one stream of every chunk."""
    states = np.stack([open_streams(seed, chunk, purpose, count) for chunk in chunks], axis=-1)
    # A vector that straddles two of the cache's lines is slow to store and load again.
    room = np.empty(states.nbytes + _CACHE_LINE_BYTES, np.uint8)
    aligned = np.ndarray(states.shape, np.uint64, room, offset=-room.ctypes.data % _CACHE_LINE_BYTES)
    aligned[:] = states
    return aligned


@inline_jit
def next_in_lane(lanes: Lanes, lane: int) -> np.uint64:
    """Draw the next 64-bit value of one stream."""
    a, b, c, counter = lanes[0], lanes[1], lanes[2], lanes[3]
    word, (a[lane], b[lane], c[lane], counter[lane]) = next_word((a[lane], b[lane], c[lane], counter[lane]))
    return word


@inline_jit
def fill_from_lanes(lanes: Lanes, words: NDArray[np.uint64]) -> None:
    """Fill `words[step, lane]` with the next values of each stream."""
    for step in range(len(words)):
        row = words[step]
        for lane in range(len(row)):
            row[lane] = next_in_lane(lanes, lane)
