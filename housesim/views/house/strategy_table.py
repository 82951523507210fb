"""The whole of each seat's strategy as one table: its choice with every hand, at every decision.

A row has one choice and the cards that lead to it. The cards that were seen last are a list, so that the table fits in
a spreadsheet. Of the first cards, one set stands for all those that differ from it only by a swap of suits.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

import numpy as np
import polars as pl

from housesim.banked.conditions import Position
from housesim.banked.solvers import kernel
from housesim.banked.solvers.listing import flop_groups_listed, listed_choices
from housesim.banked.solvers.nodes import Nodes
from housesim.banked.table import HouseTable
from housesim.cards.deck import CARD_NAMES
from housesim.cards.set_classes import all_sets
from housesim.cards.sets import Numbers, cards_in_sets
from housesim.games.blackjack.table import BlackjackTable
from housesim.views.house.blackjack import full_chart
from housesim.views.house.choices import choice_label
from housesim.views.house.seats import alike_seats, seats_label

_ALL_OTHERS = "any other"
# Excel holds 32,767 characters in a cell.
_MAX_CHARACTERS = 30_000


def strategy_frame(table: HouseTable) -> pl.DataFrame:
    """The choices of each group of like seats that has a decision to make."""
    if isinstance(table, BlackjackTable):
        return pl.DataFrame(list(full_chart(table)))
    frames = [
        frame.select(pl.lit(seats_label(seats)).alias("seats"), pl.all())
        for seats in alike_seats(table)
        if table.decides(seats[0])
        for frame in _frames(table, seats[0])
    ]
    whole = pl.concat(frames, how="diagonal")
    return whole.select(pl.exclude("suit_variants", "choice"), "suit_variants", "choice")


def _frames(table: HouseTable, seat: int) -> Iterator[pl.DataFrame]:
    rules, strategy = table.rules, table.strategy(seat)
    for each in listed_choices(table.solver, strategy):
        labels = [choice_label(choice, rules) for choice in table.definition.decisions[each.decision].choices]
        earlier = [choice_label(choice, rules) for choice in each.state.choices]
        earlier += [] if each.flop_group is None else [f"flop group {each.flop_group + 1}"]
        yield _rows(table, each.nodes, each.choices, labels, str(each.decision + 1), ", ".join(earlier))
    for nodes, groups in flop_groups_listed(table.solver, strategy):
        yield _rows(table, nodes, groups, [f"flop group {each + 1}" for each in range(groups.max() + 1)], "flop", "")


def _rows(
    table: HouseTable, nodes: Nodes, choices: Numbers, labels: Sequence[str], decision: str, earlier: str
) -> pl.DataFrame:
    fixed = nodes.up_to(max(len(nodes.piles) - 1, 1))
    if len(nodes.piles) == 1:
        rows, taken, lists = tuple(range(len(nodes))), tuple(choices.tolist()), {}
    else:
        names = _names_by_number(len(nodes.piles[-1]))[kernel.set_numbers(nodes.sets[-1])].reshape(len(fixed), -1)
        rows, taken, cells = zip(*_lists(names, choices.reshape(len(fixed), -1)), strict=True)
        lists = {_heading(table, nodes.piles[-1]): cells}
    cards = {
        _heading(table, pile): np.char.strip(_names(fixed.spread(sets)[list(rows)], len(pile), " ").astype(str))
        for pile, sets in zip(fixed.piles, fixed.sets, strict=True)
    }
    ending = {"suit_variants": fixed.weights[list(rows)], "choice": [labels[each] for each in taken]}
    return pl.DataFrame({"decision": decision, "earlier_choices": earlier, **cards, **lists, **ending})


def _lists(names: Numbers, choices: Numbers) -> Iterator[tuple[int, int, str]]:
    """For each row of `choices[row, last cards]`: each choice, commonest last, with the cards that lead to it."""
    at_once = _MAX_CHARACTERS // names.itemsize
    for row, taken in enumerate(choices):
        counts = np.bincount(taken)
        *rarer, commonest = (each for each in np.argsort(counts, kind="stable").tolist() if counts[each])
        for choice in rarer:
            listed = names[row][taken == choice]
            for start in range(0, len(listed), at_once):
                yield row, choice, listed[start : start + at_once].tobytes().decode().strip()
        yield row, commonest, _ALL_OTHERS if rarer else "any"


def _names(sets: Numbers, size: int, between: str) -> Numbers:
    """Each set in ASCII, highest card first and with a space at its end."""
    names = np.array([name + between for name in CARD_NAMES], bytes)[cards_in_sets(sets, size)[::-1].T]
    joined = np.ascontiguousarray(names).view(f"S{names.itemsize * size}").ravel()
    return joined if between else np.char.add(joined, b" ")


@cache
def _names_by_number(size: int) -> Numbers:
    return _names(all_sets(size), size, "")


def _heading(table: HouseTable, pile: Sequence[Position]) -> str:
    """A pile's column, such as `player`, `dealer_1` or `board_1_2_3`."""
    parts = []
    for group, cards in groupby(pile, lambda position: position[0]):
        places = [str(index + 1) for _, index in cards]
        parts += [group] if len(places) == table.definition.cards[group] else [group, *places]
    return "_".join(parts)
