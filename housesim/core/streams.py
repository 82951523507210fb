"""Random streams: NumPy's SFC64 generator, seeded by NumPy and stepped inside a kernel."""

from enum import IntEnum
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from housesim.core import bits
from housesim.core.jit import inline_jit
from housesim.core.structs import Struct, new

CHANCE_BITS = 63

Stream = NDArray[np.uint64]
State = tuple[np.uint64, np.uint64, np.uint64, np.uint64]


class Purpose(IntEnum):
    """What a random stream is for. Each has its own, so a change of strategy never changes the cards."""

    CARDS = 0
    CHOICES = 1
    SEATING = 2
    CARD_SEEN = 3
    LINKED_TABLES = 4


def open_streams(seed: int, chunk: int, purpose: Purpose, count: int) -> Stream:
    """The states of `count` independent streams, one to a row."""
    states = np.empty((count, 4), np.uint64)
    for number in range(count):
        sequence = np.random.SeedSequence(seed, spawn_key=(chunk, int(purpose), number))
        states[number] = np.random.SFC64(sequence).state["state"]["state"]
    return states


class Chances:
    """A stream that is drawn outside a kernel: whole numbers under 2**CHANCE_BITS, to compare with a chance."""

    def __init__(self, seed: int, chunk: int, purpose: Purpose) -> None:
        self._generator = np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(chunk, int(purpose), 0)))

    def draw(self, count: int) -> NDArray[np.int64]:
        """The next `count` numbers."""
        return (self._generator.random_raw(count) >> np.uint64(64 - CHANCE_BITS)).astype(np.int64)


@inline_jit
def next_word(state: State) -> tuple[np.uint64, State]:
    """The next 64-bit value, and the state after it. A tuple stays in the processor's registers; an array does not."""
    a, b, c, counter = state
    word = a + b + counter
    rotated = (c << np.uint64(24)) | (c >> np.uint64(40))
    return word, (b ^ (b >> np.uint64(11)), c + (c << np.uint64(3)), rotated + word, counter + np.uint64(1))


@inline_jit
def load_state(stream: Stream) -> State:
    """Read a stream's state from its array into a tuple."""
    return stream[0], stream[1], stream[2], stream[3]


@inline_jit
def save_state(stream: Stream, state: State) -> None:
    """Write a stream's state back to its array."""
    stream[0], stream[1], stream[2], stream[3] = state


class Generator(Struct):
    """A random stream that is kept inside a kernel's state."""

    state: Annotated[list[int], 4]


def open_generator(seed: int, chunk: int, purpose: Purpose) -> Generator:
    """The random generator for one purpose in one chunk of a run."""
    return new(Generator, state=open_streams(seed, chunk, purpose, 1)[0].view(np.int64))


@inline_jit
def state_of(generator: Generator) -> State:
    """Read a generator's state into a tuple."""
    held = generator.state
    return np.uint64(held[0]), np.uint64(held[1]), np.uint64(held[2]), np.uint64(held[3])


@inline_jit
def keep_state(generator: Generator, state: State) -> None:
    """Write a state back to its generator."""
    held = generator.state
    held[0], held[1], held[2], held[3] = int(state[0]), int(state[1]), int(state[2]), int(state[3])


@inline_jit
def _draw(generator: Generator) -> np.uint64:
    word, state = next_word(state_of(generator))
    keep_state(generator, state)
    return word


@inline_jit
def new_state_from(parent: Generator) -> State:
    """The state of a new stream, from the parent's next words. How far it is drawn on never affects the parent."""
    first, state = next_word(state_of(parent))
    second, state = next_word(state)
    third, state = next_word(state)
    keep_state(parent, state)
    return first, second, third, np.uint64(1)


@inline_jit
def spawn(parent: Generator, child: Generator) -> None:
    """Start `child` as a new stream."""
    keep_state(child, new_state_from(parent))


@inline_jit
def next_below(state: State, bound: int) -> tuple[int, State]:
    """An unbiased whole number from 0 up to `bound`, which is under 2**31, by Lemire's method."""
    while True:
        word, state = next_word(state)
        product = np.int64(word >> np.uint64(32)) * bound
        remainder = product & 0xFFFF_FFFF
        if remainder >= bound or remainder >= 2**32 % bound:
            return int(product >> 32), state


@inline_jit
def below(generator: Generator, bound: int) -> int:
    """Draw an unbiased whole number from 0 up to, but not including, `bound`."""
    number, state = next_below(state_of(generator), bound)
    keep_state(generator, state)
    return number


@inline_jit
def any_of(generator: Generator, members: int) -> int:
    """Draw the position of one of the set bits of `members`, each as likely as another."""
    for _ in range(below(generator, bits.count(members))):
        members &= members - 1
    return bits.lowest(members)


@inline_jit
def chance(generator: Generator) -> float:
    """Draw a uniform float from 0 up to, but not including, 1."""
    return float(np.int64(_draw(generator) >> np.uint64(11))) / 2**53
