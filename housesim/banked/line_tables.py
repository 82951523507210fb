"""A bet's lines as lookup tables, to find which hold for millions of deals at once.

The answer for a deal is an integer with a bit for each line. The tables are data, so changing a line compiles nothing.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from housesim.banked.conditions import SHOWDOWNS, CardTest, Conditions, Position, is_within
from housesim.cards.deck import ACE, RANKS, SUITS
from housesim.cards.rankings import Ranking
from housesim.cards.sets import ALL_RANKS, SUIT_BITS, Numbers
from housesim.cards.strengths import (
    RANKS_IN_MASK,
    RankIndex,
    StrengthTables,
    category_indexes,
    rank_counts,
    rank_index,
    rank_number,
    strength_of,
    strength_tables,
)

LineBits = NDArray[np.int64]

ALL_LINES = -1
NO_SHOWDOWN = len(SHOWDOWNS)
"""In place of a showdown's number, where a hand is not known."""

_MASKS = np.arange(ALL_RANKS + 1)
_NO_STRENGTHS = StrengthTables(np.zeros(0, np.int16), np.zeros(0, np.int16))


class SuitTables(NamedTuple):
    """The lookup tables for conditions on suits. Each is indexed by 13 bits, which are the ranks held in one suit."""

    in_named_suit: LineBits
    """`[suit, ranks]`."""
    in_one_suit: LineBits
    """For `suited`."""
    in_either_suit: LineBits
    """For `same_color`, by the ranks held in either suit of a color."""
    in_both_suits: LineBits
    """For `same_color`, by the ranks held in both suits of that color."""
    in_other_color: LineBits
    """For `same_color`, by the ranks held in the other color."""
    not_suited: int
    """A bit for each line that has `suited: false`."""
    not_one_color: int
    """A bit for each line that has `same_color: false`."""


class CardTables(NamedTuple):
    """The lookup tables for one set of a deal's cards. A line that asks nothing of them has its bit always set."""

    index: RankIndex  # type: ignore[assignment]
    by_ranks: LineBits
    tests_ranks: bool
    """Whether some line asks about their ranks, or what hand they make."""
    hand_lines: int
    """A bit for each line that asks what hand the cards make."""
    strengths: StrengthTables
    by_strength: LineBits
    suit_lines: int
    """A bit for each line that asks about their suits."""
    suits: SuitTables
    ignored_lines: LineBits
    """By showdown, the lines that these cards cannot rule out. A test of the loser's cards, for example, is one test of
    each hand, and the test of the hand that won is ignored."""


def suit_bits(cards: Any, tables: SuitTables) -> Any:
    """The lines whose conditions on suits hold. It is arithmetic, so that arrays and kernels can use it."""
    clubs, diamonds = cards & ALL_RANKS, cards >> SUIT_BITS & ALL_RANKS
    hearts, spades = cards >> 2 * SUIT_BITS & ALL_RANKS, cards >> 3 * SUIT_BITS & ALL_RANKS
    named, one = tables.in_named_suit, tables.in_one_suit
    either, both, other = tables.in_either_suit, tables.in_both_suits, tables.in_other_color
    in_suit = named[0, clubs] & named[1, diamonds] & named[2, hearts] & named[3, spades]
    suited = one[clubs] | one[diamonds] | one[hearts] | one[spades]
    black = either[clubs | spades] & both[clubs & spades] & other[diamonds | hearts]
    red = either[diamonds | hearts] & both[diamonds & hearts] & other[clubs | spades]
    return in_suit & (suited ^ tables.not_suited) & ((black | red) ^ tables.not_one_color)


@dataclass(frozen=True)
class Lookup:
    """Some of a deal's cards, and the tables that test them."""

    cards: tuple[Position, ...]
    ranking: Ranking
    tables: CardTables

    def asks_only_the_strength(self, hand: Sequence[Position], ranking: Ranking) -> bool:
        """Whether the strength of a hand of these cards, under this ranking, tells which of the lines hold."""
        tables = self.tables
        is_of_hand = (set(self.cards), self.ranking) == (set(hand), ranking) and bool(tables.hand_lines)
        return is_of_hand and not tables.suit_lines and bool((tables.by_ranks == ALL_LINES).all())

    @property
    def groups(self) -> set[str]:
        """The groups that these cards come from."""
        return {group for group, _ in self.cards}

    def bits(self, sets: Numbers) -> LineBits:
        """The lines that each of these sets of cards does not rule out."""
        tables = self.tables
        numbers = rank_number(sets, tables.index)
        bits = tables.by_ranks[numbers]
        if tables.hand_lines:
            bits &= tables.by_strength[strength_of(sets, numbers, tables.strengths)]
        return np.asarray(bits & suit_bits(sets, tables.suits) if tables.suit_lines else bits)


@dataclass(frozen=True)
class LineTables:
    """All the lookup tables of one bet."""

    by_showdown: LineBits
    lookups: tuple[Lookup, ...]

    def bits(self, sets_of: Callable[[Sequence[Position]], Numbers], showdowns: Numbers, groups: set[str]) -> LineBits:
        """The lines that are not ruled out by the showdown, or by the tests that look only at `groups`."""
        bits = self.by_showdown[showdowns]
        for lookup in self.lookups:
            if lookup.groups <= groups:
                bits = bits & (lookup.bits(sets_of(lookup.cards)) | lookup.tables.ignored_lines[showdowns])
        return bits


@lru_cache(maxsize=64)
def line_tables(lines: tuple[Conditions, ...]) -> LineTables:
    """The tables for these lines. Tests of the same cards share one lookup, unless they are of the same line."""
    alike: dict[object, dict[int, CardTest]] = {}
    for index, line in enumerate(lines):
        met: Counter[object] = Counter()
        for test in line.tests:
            met[key := (test.cards, test.ranking, test.only_if_result)] += 1
            alike.setdefault((key, met[key]), {})[index] = test
    after = ((index, [*(each in line.showdowns for each in SHOWDOWNS), True]) for index, line in enumerate(lines))
    return LineTables(_table(NO_SHOWDOWN + 1, after), tuple(map(_lookup, alike.values())))


def _table(size: int, passing: Iterable[tuple[int, Any]]) -> LineBits:
    """From each line's index, and whether it holds at each entry."""
    table = np.full(size, ALL_LINES, np.int64)
    for index, holds in passing:
        table[~np.broadcast_to(holds, size)] &= ~(1 << index)
    return table


def _lookup(tests: dict[int, CardTest]) -> Lookup:
    first = next(iter(tests.values()))
    size, ranking = len(first.cards), first.ranking
    counts = rank_counts(size)
    of_hands = [(index, test) for index, test in tests.items() if test.categories or test.at_least]
    ignored_lines = [each.result is not first.only_if_result for each in SHOWDOWNS] + [True]
    of_ranks = [(index, holds) for index, test in tests.items() for holds in _rank_tests(test, counts)]
    tables = CardTables(
        rank_index(size),
        _table(len(counts), of_ranks),
        bool(of_ranks or of_hands),
        sum(1 << index for index, _ in of_hands),
        strength_tables(ranking, size) if of_hands else _NO_STRENGTHS,
        _table(len(ranking.hands) if of_hands else 0, ((index, _hand_test(test)) for index, test in of_hands)),
        sum(1 << index for index, test in tests.items() if (test.suit, test.suited, test.same_color) != (None,) * 3),
        _suit_tables(tests, size),
        np.array(ignored_lines, np.int64) * (ALL_LINES if first.only_if_result else 0),
    )
    return Lookup(first.cards, ranking, tables)


def _rank_tests(test: CardTest, counts: Numbers) -> Iterator[Any]:
    size = len(test.cards)
    for rank, needed in Counter(test.ranks).items():
        yield counts[:, rank] >= needed
    if test.only_ranks:
        yield counts[:, sorted(test.only_ranks)].sum(axis=1) == size
    if test.same_rank is not None:
        yield test.same_rank == (len(set(test.ranks)) == 1 if test.ranks else counts.max(axis=1) == size)
    if test.values:
        yield is_within(test.values.total(counts @ np.array(test.values.points), counts[:, ACE] > 0), test.total)
    if test.count:
        yield is_within(size, test.count)


def _hand_test(test: CardTest) -> Numbers:
    ranking = test.ranking
    indexes = category_indexes(ranking)
    is_named = np.array([each in (test.categories or ranking.categories) for each in ranking.categories])
    return np.asarray(
        is_named[indexes] & (np.arange(len(indexes)) >= (ranking.strength(test.at_least) if test.at_least else 0))
    )


def _suit_tables(tests: dict[int, CardTest], size: int) -> SuitTables:
    def holds_ranks(test: CardTest, times: int) -> Numbers:
        """Whether a mask has every rank that the test names at least `times` times."""
        wanted = sum(1 << rank for rank in range(len(RANKS)) if test.ranks.count(rank) >= times)
        return np.asarray(_MASKS & wanted == wanted)

    def fit(test: CardTest, suits: int) -> bool:
        return max(Counter(test.ranks).values(), default=0) <= suits

    def in_one_suit(test: CardTest) -> Any:
        return holds_ranks(test, 1) & fit(test, 1) if test.ranks else RANKS_IN_MASK.sum(axis=1) == size

    def table(name: str, holds: Callable[[CardTest], Any]) -> LineBits:
        return _table(
            len(_MASKS), ((index, holds(test)) for index, test in tests.items() if getattr(test, name) is not None)
        )

    def opposites(name: str) -> int:
        return sum(1 << index for index, test in tests.items() if getattr(test, name) is False)

    named = [
        _table(len(_MASKS), ((index, in_one_suit(test)) for index, test in tests.items() if test.suit == suit))
        for suit in range(len(SUITS))
    ]
    return SuitTables(
        np.array(named),
        table("suited", in_one_suit),
        table("same_color", lambda test: holds_ranks(test, 1) & fit(test, 2)),
        table("same_color", lambda test: holds_ranks(test, 2)),
        table("same_color", lambda test: bool(test.ranks) or _MASKS == 0),
        opposites("suited"),
        opposites("same_color"),
    )
