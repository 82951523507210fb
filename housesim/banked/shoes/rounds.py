"""Some rounds that a shoe game's kernel has dealt and played."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from housesim.banked.conditions import Position
from housesim.banked.shoes.line_keys import LineKeys
from housesim.cards.sets import Numbers
from housesim.core.jit import lean_jit


class HandRows(NamedTuple):
    """Each finished hand, in order of round, seat and split, all of which are numbered from 0."""

    round: Numbers
    seat: Numbers
    split: Numbers
    kind: Numbers
    """An index into the table's `kinds_of_hand`."""
    cards: Mapping[str, Numbers]
    """By group, `[card, hand]`. A short hand is filled up with NOT_DRAWN."""


class Rounds(ABC):
    """A batch of rounds."""

    results: Numbers | None = None
    """`[seat, round]`: an index into the table's `results`. None in a game with no decisions, which has only one."""
    shoes: Numbers
    """For each round, the first that its shoe dealt, counted from 1 in its chunk of the run."""

    @abstractmethod
    def cards_for_lines(self, seat: int) -> Mapping[Position, Numbers]:
        """The card at each position that a seat's lines may look at, in each round."""

    @abstractmethod
    def _hand_rows(self) -> HandRows: ...

    @cached_property
    def hands(self) -> HandRows:
        """Every hand's cards. Only a log, a replay and a run's check of itself need them."""
        return self._hand_rows()


def keys_of(keys: LineKeys, cards: Mapping[Position, Numbers], rounds: int) -> Numbers:
    """What `keys.of` gives, in less time."""
    found, index = np.zeros(rounds, np.int32), np.empty(rounds, np.int32)
    for classes, place_value in zip(keys.classes, keys.place_values, strict=True):
        index[:] = 0
        for position in classes.positions:
            add_card(index, classes.base, cards[position], 0 if classes.tells_suits else 2)
        add_class(found, index, classes.table, place_value)
    return found


@lean_jit
def add_card(index: Numbers, base: int, cards: Numbers, suit_bits: int) -> None:
    """Add one more card to each index, without so many of its lowest bits."""
    for deal in range(len(index)):
        index[deal] = index[deal] * base + (cards[deal] >> suit_bits)


@lean_jit
def add_class(keys: Numbers, index: Numbers, table: Numbers, place_value: int) -> None:
    """Add each deal's class to its key."""
    for deal in range(len(keys)):
        keys[deal] += table[index[deal]] * place_value
