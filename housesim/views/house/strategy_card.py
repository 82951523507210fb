"""A strategy as a player would read it: for each decision, a grid of starting hands or a table of kinds of hand."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

import numpy as np

from housesim.banked.definition import Choice
from housesim.banked.exact import TableMath
from housesim.banked.hand_groups import Draw, HandGroups
from housesim.banked.strategy import Strategy
from housesim.banked.table import HouseTable
from housesim.cards.deck import RANKS
from housesim.cards.sets import Numbers
from housesim.core.words import listed, sentence_case
from housesim.document.model import Block
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.games.blackjack.table import BlackjackTable
from housesim.views.house.blackjack import chart_blocks
from housesim.views.house.choices import cards_seen, choice_key, choice_label
from housesim.views.house.seats import alike_seats, grouped, titled

_HIGHEST_FIRST = RANKS[::-1]
_MIXED = " With *, it depends on the other cards or the suits, and the most common choice is shown."
_INTRODUCTION = (
    "These tables gather like hands, and count only those that come to each decision. "
    "'housesim edge CONFIG --strategy FILE.csv' writes the choice with every single hand."
)


def strategy_blocks(math: TableMath) -> list[Block]:
    """The tables of each different strategy that the table's seats play. Empty where a sentence says it all."""
    table, tables = math.table, []
    if table.rules.drawing:
        return chart_blocks(table) if isinstance(table, BlackjackTable) else []
    deciding = [seats for seats in alike_seats(table) if table.strategy(seats[0]).by_hand_group]
    for alike in grouped(
        deciding, lambda seats: str([each.tolist() for each in table.strategy(seats[0]).by_hand_group])
    ):
        seats = sorted(seat for each in alike for seat in each)
        for card in strategy_cards(table, table.strategy(seats[0])):
            tables.append(replace(each := card.as_table(), title=titled(each.title, seats, table)))
    blocks = [replace(each, is_detail=len(tables) > len(table.definition.decisions)) for each in tables]
    return [_INTRODUCTION, *blocks] if tables else []


def strategy_cards(table: HouseTable, strategy: Strategy) -> list["StrategyCard"]:
    """The card for each decision that some hand comes to."""
    return [StrategyCard(table, number, each) for number, each in enumerate(strategy.by_hand_group) if each.any()]


class StrategyCard:
    """One decision of a strategy, from its `by_hand_group`."""

    def __init__(self, table: HouseTable, number: int, deals: Numbers) -> None:
        definition, taken = table.definition, np.flatnonzero(deals.sum(axis=(0, 1)))
        self._deals, self._choices = deals[:, :, taken], [definition.decisions[number].choices[each] for each in taken]
        self._labels = [choice_label(choice, table.rules) for choice in self._choices]
        seen = f"seeing {cards_seen(definition, number)}"
        self._title = sentence_case(f"decision {number + 1}, " * (len(definition.decisions) > 1) + seen)
        self._groups = HandGroups(definition.ranking, definition.cards)
        self._has_two_cards = sum(card != definition.seen_card for card in definition.decisions[number].sees) == 2

    def in_words(self) -> str:
        """A sentence: the starting hands for each choice if they alone decide it, and otherwise each choice's share."""
        totals = self._deals.sum(axis=(0, 1))
        if len(totals) == 1:
            return f"{self._title}: always {self._labels[0]}."
        if self._has_two_cards and self._deals.shape[1] == 1 and (np.count_nonzero(self._deals, axis=2) <= 1).all():
            grid = self._deals[: len(RANKS) ** 2, 0].reshape(len(RANKS), len(RANKS), -1) > 0
            *others, least = sorted(
                range(len(totals)), key=lambda each: _money_added(self._choices[each]), reverse=True
            )
            hands = "; ".join(f"{self._labels[each]} with {_starting_hands(grid[:, :, each])}" for each in others)
            return f"{self._title}: {hands}; otherwise {self._labels[least]}."
        shares = (f"{label} in {total / totals.sum():.2%}" for label, total in zip(self._labels, totals, strict=True))
        return f"{self._title}: {listed(shares)} of the hands that come to it."

    def as_table(self) -> Table:
        """The decision as a grid or a table."""
        rows: list[tuple[Cell, ...]]
        if self._deals.shape[1] > 1:
            rows = list(self._rows_by_up_card())
            columns = [Column("hand", "Hand"), *(Column(rank, rank) for rank in RANKS)]
            return self._with_key(columns, rows, "The columns are the rank of the dealer's card.")
        if self._has_two_cards:
            grid = self._deals[: len(RANKS) ** 2].reshape(len(RANKS), len(RANKS), -1)
            columns = [Column("rank", ""), *(Column(rank, rank) for rank in _HIGHEST_FIRST)]
            rows = [(rank, *self._cells(deals)) for rank, deals in zip(_HIGHEST_FIRST, grid, strict=True)]
            return self._with_key(columns, rows, "Suited hands are above the diagonal of pairs, and the others below.")
        rows = []
        for draw in (Draw.NONE, *reversed(list(Draw)[1:])):
            by_made = self._deals[draw :: len(Draw)]
            for words, run in self._runs(by_made, lambda deals: (self._cells(deals), (deals > 0).tolist())):
                counts = by_made[run, 0].sum(axis=0).tolist()
                rows.append((draw.label, words, *(Fraction(each, sum(counts)) or None for each in counts)))
        columns = [Column("draw", "Drawing to"), Column("hand", "Hand")]
        columns += [Column(label, label, Kind.SHARE) for label in self._labels]
        first = 0 if len({row[0] for row in rows}) > 1 else 1
        note = "Each figure is the share of such hands that take the choice, by their exact cards and any earlier bets."
        return Table("", self._title, columns[first:], [row[first:] for row in rows], note=note)

    def _rows_by_up_card(self) -> Iterator[tuple[Cell, ...]]:
        """A row for each kind of hand, or two if holding the rank of the dealer's card changes the usual choice."""
        groups = self._groups
        if self._has_two_cards:
            hands = zip(groups.starting_hands, self._deals, strict=False)
            yield from ((name, *self._cells(deals)) for name, deals in hands if deals.any())
            return
        others, matching = (self._deals[draw :: len(Draw)] for draw in (Draw.NONE, Draw.MATCHES_UP_CARD))
        for words, run in self._runs(others + matching, self._cells):
            without, holding = others[run].sum(axis=0), matching[run].sum(axis=0)
            if ((without.argmax(axis=1) != holding.argmax(axis=1)) & without.any(axis=1) & holding.any(axis=1)).any():
                yield f"{words}, with that rank", *self._cells(holding)
                yield f"{words}, without it", *self._cells(without)
            else:
                yield words, *self._cells(without + holding)

    def _with_key(self, columns: Sequence[Column], rows: Sequence[Sequence[Cell]], note: str) -> Table:
        pairs = zip(self._choices, self._labels, strict=True)
        key = listed(f"{_sign(choice, self._choices)} is {label}" for choice, label in pairs)
        is_mixed = any("*" in str(cell) for row in rows for cell in row)
        return Table("", self._title, columns, rows, note=f"{note} {key}." + _MIXED * is_mixed)

    def _cells(self, deals: Numbers) -> list[str]:
        """For each row of `deals[cell, choice]`, the sign of its most common choice, marked if there are others."""
        signs = [_sign(self._choices[each], self._choices) for each in deals.argmax(axis=1)]
        counts = np.count_nonzero(deals, axis=1).tolist()
        return [sign + "*" * (count > 1) if count else "" for sign, count in zip(signs, counts, strict=True)]

    def _runs(self, deals: Numbers, play_of: Callable[[Numbers], object]) -> Iterator[tuple[str, list[int]]]:
        """The runs of made hands that have one play, best first and in words. `deals` is by hand, rank and choice."""
        groups, held = self._groups, np.flatnonzero(deals.any(axis=(1, 2)))[::-1].tolist()
        plays = {made: (groups.is_the_boards(made), play_of(deals[made])) for made in held}
        for run in (list(alike) for _, alike in groupby(held, plays.get)):
            yield sentence_case("any" if run == held else groups.span(run[-1], run[0], run[0] == held[0])), run


def _money_added(choice: Choice) -> int:
    return choice.times or -(choice.folds or bool(choice.bet))


def _sign(choice: Choice, among: Sequence[Choice]) -> str:
    """A choice in a letter or two, for a grid. It is numbered if that would not tell it from the others."""
    signs = [f"{each.times}x" if each.times else choice_key(each)[0].upper() for each in among]
    return signs[among.index(choice)] if len(set(signs)) == len(signs) else f"#{among.index(choice) + 1}"


def _starting_hands(grid: Numbers) -> str:
    """The marked cells of the grid in the notation of poker, such as `33+, A2+, K2s+, K5o+ and JTo`."""
    ranks, size = _HIGHEST_FIRST, len(RANKS)
    parts = list(_ranges([rank * 2 for rank in ranks], grid.diagonal()))
    for high in range(size - 1):
        names, suited, offsuit = (
            [ranks[high] + low for low in ranks[high + 1 :]],
            grid[high, high + 1 :],
            grid[high + 1 :, high],
        )
        for suffix, marks in (("", suited),) if (suited == offsuit).all() else (("s", suited), ("o", offsuit)):
            parts += _ranges([name + suffix for name in names], marks)
    return listed(parts)


def _ranges(names: Sequence[str], marks: Numbers) -> Iterator[str]:
    """The runs of marked hands, from a list that has the best first."""
    for is_marked, run in groupby(range(len(names)), lambda place: marks[place]):
        first, *others = run
        if is_marked:
            yield (
                names[first]
                if not others
                else f"{names[others[-1]]}+"
                if first == 0
                else f"{names[others[-1]]}-{names[first]}"
            )
