"""Random streams: NumPy's SFC64 generator, seeded by NumPy and stepped inside a kernel."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from housesim.core.jit import jit

Stream = NDArray[np.uint64]
State = tuple[np.uint64, np.uint64, np.uint64, np.uint64]


class Purpose(IntEnum):
    """Cards and choices come from separate streams, so a change of strategy never changes the cards."""

    CARDS = 0
    CHOICES = 1


def open_streams(seed: int, chunk: int, purpose: Purpose, count: int) -> Stream:
    """The states of `count` independent streams, one to a row."""
    states = np.empty((count, 4), np.uint64)
    for number in range(count):
        sequence = np.random.SeedSequence(seed, spawn_key=(chunk, int(purpose), number))
        states[number] = np.random.SFC64(sequence).state["state"]["state"]
    return states


@jit
def next_word(state: State) -> tuple[np.uint64, State]:
    """The next 64-bit value, and the state after it. A tuple stays in the processor's registers; an array does not."""
    a, b, c, counter = state
    word = a + b + counter
    rotated = (c << np.uint64(24)) | (c >> np.uint64(40))
    return word, (b ^ (b >> np.uint64(11)), c + (c << np.uint64(3)), rotated + word, counter + np.uint64(1))


@jit
def load_state(stream: Stream) -> State:
    return stream[0], stream[1], stream[2], stream[3]


@jit
def save_state(stream: Stream, state: State) -> None:
    stream[0], stream[1], stream[2], stream[3] = state
