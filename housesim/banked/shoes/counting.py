"""Counts the deals from a fresh shoe by the lines that they pay, for all of a table's bets together.

The deals are first counted by rank alone. Those that are alike in all that suits could add are then taken together,
and shared out among the ways in which their suits can fall.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import perm

import numpy as np

from housesim.banked.bets import LineMatch, LineMatcher
from housesim.banked.conditions import Deal, Position, Showdown
from housesim.banked.drawing import DrawingRules, Play, RankDeals
from housesim.banked.rules import Rules
from housesim.banked.settlement import Situation
from housesim.banked.shoes.line_keys import NO_RANK, CardClasses, LineKeys
from housesim.cards.deck import DECK_SIZE, NOT_DRAWN, SUITS
from housesim.cards.sets import Numbers


@dataclass(frozen=True, eq=False)
class ShoeCount:
    """The situations that some bets can meet, with the number of equally likely `deals` that bring each."""

    situations: list[Situation]
    counts: list[int]
    keys: LineKeys
    by_key: Numbers
    """The index of each key's situation."""

    @property
    def deals(self) -> int:
        return sum(self.counts)


def count_deals(rules: Rules, bets: Collection[str]) -> ShoeCount:
    """The count for these bets. In a game with decisions they are side bets, since the others turn on the play."""
    assert rules.drawing is not None
    return _count(rules.drawing, tuple(bet.matcher if bet.name in bets else None for bet in rules.bets))


@lru_cache(maxsize=16)
def _count(drawing: DrawingRules, matchers: tuple[LineMatcher | None, ...]) -> ShoeCount:
    keys, deals = LineKeys(list(filter(None, matchers)), drawing.ending_traits()), drawing.rank_deals()
    counts: Counter[Situation] = Counter()
    situations: dict[int, Situation] = {}
    for key, count, cards in _by_key(keys, deals, drawing.decks):
        if key not in situations:
            situations[key] = _situation(drawing, matchers, _as_deal(deals.positions, cards))
        counts[situations[key]] += count
    if counts.total() != perm(drawing.decks * DECK_SIZE, len(deals.positions)):
        raise AssertionError(f"the count of a shoe's deals came to {counts.total():,}")
    by_key, numbers = np.zeros(keys.size, np.uint16), {each: number for number, each in enumerate(counts)}
    by_key[list(situations)] = [numbers[each] for each in situations.values()]
    return ShoeCount(list(counts), list(counts.values()), keys, by_key)


def _as_deal(positions: Collection[Position], cards: Collection[int]) -> Deal:
    deal: dict[str, tuple[int, ...]] = {}
    for (group, _), card in zip(positions, cards, strict=True):
        deal[group] = (*deal.get(group, ()), *[card] * (card != NOT_DRAWN))
    return deal


def _situation(drawing: DrawingRules, matchers: tuple[LineMatcher | None, ...], deal: Deal) -> Situation:
    showdown = None if drawing.actions else drawing.read(deal, Play()).showdown
    cards = drawing.cards_for_lines(deal, Play())
    matches: tuple[LineMatch | None, ...] = tuple(each.match(cards, showdown) if each else None for each in matchers)
    # The rest of an ending shows in the lines that hold, so deals that differ only there are one situation.
    return Situation(None, showdown and Showdown(True, showdown.result), matches)


def _by_key(keys: LineKeys, deals: RankDeals, decks: int) -> Iterator[tuple[int, int, list[int]]]:
    """Keys, each with a number of deals and the cards of one of them. A key may come more than once."""
    ranks, positions = deals
    cards = dict(zip(positions, ranks * np.uint8(len(SUITS)), strict=True))
    by_rank = keys.of(cards, lambda classes: not classes.tells_suits)
    suited = [each for each in keys.classes if each.tells_suits]
    rows = sorted({positions.index(position) for each in suited for position in each.positions})
    groups = _alike_in_suits(suited, deals, rows)
    kinds, kind_of_deal = _numbered(groups * np.int64(keys.size) + by_rank)
    # No shoe has as many deals as 2**53, so these sums of floats are exact.
    counts = np.bincount(kind_of_deal, _ways(ranks, decks), len(kinds))
    examples = np.zeros(len(kinds), np.intp)
    examples[kind_of_deal] = np.arange(len(kind_of_deal))
    by_suits: dict[int, list[tuple[int, int, Numbers]]] = {}
    for kind, count, example in zip(kinds.tolist(), counts.tolist(), examples.tolist(), strict=True):
        if count:
            group, key = divmod(kind, keys.size)
            if group not in by_suits:
                by_suits[group] = list(_suit_keys(keys, positions, ranks[:, example], rows, decks))
            every_way = sum(ways for _, ways, _ in by_suits[group])
            for more, ways, suits in by_suits[group]:
                yield key + more, int(count) // every_way * ways, (ranks[:, example] * len(SUITS) + suits).tolist()


def _numbered(values: Numbers) -> tuple[Numbers, Numbers]:
    """The distinct values, and each one's index among them. Small ones are their own, which saves a sort."""
    if values.max() < len(values):
        return np.arange(values.max() + 1), values
    return np.unique(values, return_inverse=True)


def _ways(ranks: Numbers, decks: int) -> Numbers:
    """How many sequences of the shoe's first cards give each deal. A card that is not drawn may be any that is left."""
    ways, drawn = np.ones(ranks.shape[1]), np.count_nonzero(ranks != NO_RANK, axis=0)
    for row, rank in enumerate(ranks):
        gone = (ranks[:row] == rank).sum(axis=0, dtype=np.int16)
        ways *= np.where(rank == NO_RANK, decks * DECK_SIZE - drawn - gone, np.maximum(decks * len(SUITS) - gone, 0))
    return ways


def _alike_in_suits(suited: list[CardClasses], deals: RankDeals, rows: list[int]) -> Numbers:
    """A number for each deal. Deals with the same one have the same chance of each result of the `suited` tests."""
    groups = np.zeros(deals.ranks.shape[1], np.int64)
    for number, row in enumerate(rows):
        # Which of these cards share a rank decides how likely each suit is.
        first_alike = np.argmax(deals.ranks[rows[: number + 1]] == deals.ranks[row], axis=0) + 1
        groups = groups * (number + 2) + first_alike * (deals.ranks[row] != NO_RANK)
    for classes in suited:
        size = len(classes.positions)
        ranks, suits = (np.indices((base,) * size, np.uint8).reshape(size, -1) for base in (NO_RANK + 1, len(SUITS)))
        cards = np.minimum(ranks[:, :, None] * len(SUITS) + suits[:, None], NOT_DRAWN)
        numbers: dict[bytes, int] = {}
        by_ranks = np.array([numbers.setdefault(each.tobytes(), len(numbers)) for each in classes.of(list(cards))])
        own = tuple(deals.ranks[deals.positions.index(position)] for position in classes.positions)
        groups = _numbered(groups)[1] * len(numbers) + by_ranks.reshape((NO_RANK + 1,) * size)[own]
    return _numbered(groups)[1]


def _suit_keys(
    keys: LineKeys, positions: tuple[Position, ...], ranks: Numbers, rows: list[int], decks: int
) -> Iterator[tuple[int, int, Numbers]]:
    """For a deal of these ranks: each part that suits can add to its key, in how many ways, and the suits of one."""
    drawn = [row for row in rows if ranks[row] != NO_RANK]
    suits = np.zeros((len(ranks), len(SUITS) ** len(drawn)), np.uint8)
    suits[drawn] = np.indices((len(SUITS),) * len(drawn)).reshape(len(drawn), suits.shape[1])
    cards, ways = ranks[:, None] * np.uint8(len(SUITS)) + suits, np.ones(suits.shape[1], np.int64)
    for number, row in enumerate(drawn):
        ways *= np.maximum(decks - (cards[drawn[:number]] == cards[row]).sum(axis=0), 0)
    parts = keys.of(dict(zip(positions, cards, strict=True)), lambda classes: classes.tells_suits)
    for part in np.unique(parts[ways > 0]).tolist():
        own = ways * (parts == part)
        yield part, int(own.sum()), suits[:, np.argmax(own)]
