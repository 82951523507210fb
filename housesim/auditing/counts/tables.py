"""Tells apart tables that have the same number in different games or pits."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise

from housesim.config.changes import table_key
from housesim.core.words import squash
from housesim.records.count_sheet import CountRow

_DIGITS = {"three": "3", "four": "4"}


def with_distinct_tables(rows: Sequence[CountRow]) -> list[CountRow]:
    """A table keeps its own name unless another has it too."""
    by_game = _renamed(rows, lambda row: row.game, lambda game, table: f"{game} {table}")
    return _renamed(by_game, lambda row: row.pit, lambda pit, table: f"{table} ({_pit_in_words(pit)})")


def names_of_game(game: str) -> set[str]:
    """As a count sheet may write it, squashed: `four-card-poker` is also `4 Card Poker`, `FCP` and `4CP`."""
    words = game.split("-")
    spellings = (words, [_DIGITS.get(word, word) for word in words])
    return {"".join(word[:letters] for word in each) for each in spellings for letters in (1, None)}


def _renamed(
    rows: Sequence[CountRow], group_of: Callable[[CountRow], str], name: Callable[[str, str], str]
) -> list[CountRow]:
    """One table may change its game or its pit. Two that are counted over the same days are two tables."""
    spans: defaultdict[str, dict[str, tuple[date, date]]] = defaultdict(dict)
    written: dict[str, str] = {}
    for row in rows:
        if group := squash(group_of(row)):
            first, last = spans[table_key(row.table)].get(group, (row.day, row.day))
            spans[table_key(row.table)][group] = min(first, row.day), max(last, row.day)
            written[group] = min(written.get(group, group_of(row)), group_of(row))
    shared = {
        table
        for table, groups in spans.items()
        if any(later[0] <= earlier[1] for earlier, later in pairwise(sorted(groups.values())))
    }
    return [
        replace(row, table=name(written[squash(group_of(row))], row.table))
        if shared and squash(group_of(row)) and table_key(row.table) in shared
        else row
        for row in rows
    ]


def _pit_in_words(pit: str) -> str:
    return pit if "pit" in pit.casefold() else f"pit {pit}"
