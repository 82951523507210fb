"""Sorts one side's cards into *line classes*: those that every line of the bets treats alike."""

from collections.abc import Callable, Sequence

import numpy as np

from housesim.banked import kernel
from housesim.banked.conditions import SHOWDOWNS, Position
from housesim.banked.line_tables import ALL_LINES, LineBits, Lookup
from housesim.banked.situation_keys import TOO_MANY_RESULTS, BetDigit
from housesim.banked.solvers.hand_pairs import MAX_SITUATIONS
from housesim.cards.rankings import Ranking
from housesim.cards.sets import Numbers
from housesim.cards.strengths import possible_strengths
from housesim.core.errors import InputError

SetsOf = Callable[[tuple[Position, ...]], Numbers]

_NO_SETS = np.zeros(0, np.int64)


def lines_holding(lookup: Lookup, sets: Numbers) -> LineBits:
    """The lines that each of these sets of cards does not rule out, whatever the showdown."""
    bits, tables = np.full(len(sets), ALL_LINES), lookup.tables._replace(ignored_lines=np.zeros(1, np.int64))
    kernel.rule_out_lines(bits, sets, 0, np.zeros(len(sets), np.uint8), tables)
    return bits


class Numbering:
    """Numbers some integers from 0, in the order in which they are first met."""

    def __init__(self) -> None:
        self._slots = np.full(1 << 16, kernel.NOT_DEALT, np.int32)
        self._values, self._count = np.empty(MAX_SITUATIONS, np.int64), 0

    @property
    def values(self) -> Numbers:
        return self._values[: self._count]

    def numbers(self, values: Numbers) -> Numbers:
        numbers, count = kernel.index_keys(values, _NO_SETS, 0, self._slots, self._values, self._count)
        if count < 0:
            raise InputError(TOO_MANY_RESULTS)
        self._count = count
        return numbers


class LineClasses:
    """The line classes of one side, under some lookups. Hands with a different `trait` are never in one class.

    `traits` has one for each strength of the side's `hand`. Where that strength does not tell the class, the classes
    are found as `numbers` meets them, so every node must have been met before they are read or threads share them.
    """

    def __init__(self, ranking: Ranking, hand: Sequence[Position], traits: Numbers, lookups: Sequence[Lookup]) -> None:
        self._lookups = {id(each): each for each in lookups}
        self._by_strength = [each for each in self._lookups.values() if each.asks_only_the_strength(hand, ranking)]
        self._others = [
            (each, Numbering(), Numbering())
            for each in self._lookups.values()
            if not each.asks_only_the_strength(hand, ranking)
        ]
        columns = np.stack([traits, *(each.tables.by_strength for each in self._by_strength)], axis=1)
        possible = possible_strengths(ranking, len(hand)) if hand else np.zeros(1, np.intp)
        self._rows, classes = np.unique(columns[possible], axis=0, return_inverse=True)
        self._class_of_strength = np.zeros(len(traits), np.int32)
        self._class_of_strength[possible] = classes.ravel()

    @property
    def is_known_by_strength(self) -> bool:
        """Whether the strength of a hand tells its class, so that the classes are known without meeting any."""
        return not self._others

    def numbers(self, sets_of: SetsOf, strengths: Numbers) -> Numbers:
        """The class of each of some nodes, from their cards and the strengths of their hands."""
        classes = self._class_of_strength.take(strengths)
        for lookup, of_bits, of_pairs in self._others:
            own = of_bits.numbers(lines_holding(lookup, sets_of(lookup.cards)))
            classes = of_pairs.numbers(classes * np.int64(MAX_SITUATIONS) + own)
        return classes

    @property
    def traits(self) -> Numbers:
        """The trait of each class."""
        return self._described()[0]

    def lines_left(self, bet: BetDigit) -> LineBits:
        """`[class, showdown]`: the bet's lines that this side's cards do not rule out."""
        traits, bits = self._described()
        left = np.full((len(traits), len(SHOWDOWNS)), ALL_LINES)
        for lookup in (each for each in bet.tables.lookups if id(each) in bits):
            left &= bits[id(lookup)][:, None] | lookup.tables.ignored_lines[: len(SHOWDOWNS)]
        return left

    def _described(self) -> tuple[Numbers, dict[int, LineBits]]:
        """For each class, its trait, and the lines that each lookup leaves, by the lookup's id."""
        classes, bits = np.arange(len(self._others[-1][2].values if self._others else self._rows)), {}
        for lookup, of_bits, of_pairs in reversed(self._others):
            classes, own = np.divmod(of_pairs.values[classes], MAX_SITUATIONS)
            bits[id(lookup)] = of_bits.values[own]
        traits, *columns = self._rows[classes].T
        return traits, bits | dict(zip(map(id, self._by_strength), columns, strict=True))
