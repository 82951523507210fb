"""Tells apart tables that have the same number in different games or pits."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from housesim.config.changes import table_key
from housesim.core.words import squash
from housesim.records.count_sheet import CountRow
from housesim.records.shifts import shift_key

POKER_GAMES = {"poker", "pokerroom", "pk", "holdem", "texasholdem", "nlh", "nlhe", "plo", "omaha", "stud"}
"""As a count sheet may write them, squashed."""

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
    """One table may change its game or its pit. Two that are counted in the same shift are two tables."""
    slots: dict[tuple[str, date, str], tuple[str, CountRow]] = {}
    written: dict[str, str] = {}
    shared = set()
    for row in rows:
        if group := group_of(row) and squash(group_of(row)):
            written[group] = min(written.get(group, group_of(row)), group_of(row))
            other_group, other = slots.setdefault((table_key(row.table), row.day, shift_key(row.shift)), (group, row))
            if other_group != group and not _is_told_twice(row, other):
                shared.add(table_key(row.table))
    return [
        replace(row, table=name(written[squash(group_of(row))], row.table))
        if shared and squash(group_of(row)) and table_key(row.table) in shared
        else row
        for row in rows
    ]


def _is_told_twice(row: CountRow, other: CountRow) -> bool:
    """As when one export writes BJ, and another Blackjack."""
    is_named_alike = row.game != other.game and row.game[:1].casefold() == other.game[:1].casefold()
    return is_named_alike and row.drop > 0 and row.amounts == other.amounts


def _pit_in_words(pit: str) -> str:
    return pit if "pit" in pit.casefold() else f"pit {pit}"
