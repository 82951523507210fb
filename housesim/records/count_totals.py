"""Finds the rows of a count sheet that add up other rows, though nothing labels them as totals."""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from housesim.records.shifts import is_usual_shift

_PART_OF_THE_FLOOR = re.compile(r"(pit|zone|area|section|floor|casino|house|property)\W*\w{0,2}")
_GROUPINGS = (("day", "shift", "game"), ("day", "shift", "pit"), ("day", "table"), ("day", "shift"), ("day",), ())
_MOST_STARTS_TRIED = 200
_DEEPEST_NESTING = 6


class Entry(NamedTuple):
    """A row, with its names as keys. An inventory is zero if it is blank."""

    place: int
    day: int
    shift: str
    table: str
    game: str
    pit: str
    opener: int
    closer: int
    flows: tuple[int, ...]
    """The fills, the drop and all else that a total adds up."""

    @property
    def amounts(self) -> tuple[int, ...]:
        return self.opener, self.closer, *self.flows


@dataclass
class UnlabelledTotals:
    """By place among the sheet's rows."""

    adding_up: set[int] = field(default_factory=set)
    by_name: set[int] = field(default_factory=set)
    """Named as totals are, so still to be held against the rows above them."""
    doubtful: set[int] = field(default_factory=set)
    """These add up other rows, but may be tables that do so by chance."""


def unlabelled_totals(entries: Sequence[Entry]) -> UnlabelledTotals:
    """Subtotals are taken out first, which lets the totals above them be seen."""
    found, rest = UnlabelledTotals(), list(entries)
    for _ in range(_DEEPEST_NESTING):
        for search in (_sums_of_the_rows_before, lambda rows: _sums_of_the_rows_before(rows[::-1]), _sums_of_groups):
            sums = [each for each in dict.fromkeys(search(rest)) if each.place not in found.doubtful]
            if _sort_out(sums, rest, found):
                break
        else:
            named = [each for each in rest if _PART_OF_THE_FLOOR.fullmatch(each.table)]
            if len(named) in (0, len(rest)):
                break
            found.by_name.update(each.place for each in named)
        rest = [each for each in rest if each.place not in found.adding_up and each.place not in found.by_name]
    found.doubtful -= found.by_name
    return found


def _sums_of_the_rows_before(entries: Sequence[Entry]) -> Iterator[Entry]:
    kept: list[Entry] = []
    running = [(0,) * len(entries[0].amounts)] if entries else []
    starts = {running[0][2:]: [0]} if entries else {}
    for entry in entries:
        wanted = starts.get(_minus(running[-1][2:], entry.flows), []) if any(entry.flows) else []
        spans = (start for start in wanted[-_MOST_STARTS_TRIED:] if len(kept) - start > 1)
        if any(_has_inventories_of(entry, _minus(running[-1], running[at]), kept[at], kept[-1]) for at in spans):
            yield entry
        else:
            kept.append(entry)
            running.append(tuple(map(operator.add, running[-1], entry.amounts)))
            starts.setdefault(running[-1][2:], []).append(len(kept))


def _sums_of_groups(entries: Sequence[Entry]) -> Iterator[Entry]:
    """For a sheet that is sorted some other way, or that has its summary at the end."""
    for names in _GROUPINGS:
        groups = defaultdict(list)
        for entry in entries:
            groups[tuple(getattr(entry, name) for name in names)].append(entry)
        for group in (group for group in groups.values() if len(group) > 2):
            whole = tuple(map(sum, zip(*(each.amounts for each in group), strict=True)))
            for entry in (each for each in group if any(each.flows) and each.flows == _minus(whole[2:], each.flows)):
                others = [each for each in group if each is not entry]
                if _has_inventories_of(entry, _minus(whole, entry.amounts), others[0], others[-1]):
                    yield entry


def _has_inventories_of(total: Entry, sums: tuple[int, ...], first: Entry, last: Entry) -> bool:
    """A total adds up the inventories or leaves them out. That of one table's day opens and closes as the day did."""
    ends = ((first.opener, last.closer), (last.opener, first.closer))
    is_of_a_day = first.table == total.table == last.table and _is_no_shift(total) and total.amounts[:2] in ends
    return is_of_a_day or total.amounts[:2] in (sums[:2], (0, 0))


def _sort_out(sums: Sequence[Entry], entries: Sequence[Entry], found: UnlabelledTotals) -> bool:
    """Note which of `sums` are totals, and the other rows that are named like them. Gives whether any is."""
    if not sums:
        return False
    rows_of, sums_of = (Counter(each.table for each in some) for some in (entries, sums))
    slots = Counter(each[1:6] for each in entries)
    stems = Counter(map(_stem, rows_of))
    shifts_of = Counter((each.table, each.day) for each in entries)
    names, totals = set(), set()
    for entry in sums:
        is_named = not entry.table or sums_of[entry.table] * 2 > rows_of[entry.table]
        # One figure alone, such as a poker table's drop, is often the sum of two others by chance.
        is_sure = sum(map(bool, entry.amounts)) > 1 or (is_named and sums_of[entry.table] > 2)
        is_of_a_day = _is_no_shift(entry) and shifts_of[entry.table, entry.day] > 2
        if is_of_a_day or (is_sure and (is_named or slots[entry[1:6]] > 1)):
            totals.add(entry.place)
            names |= {entry.table} if is_named and entry.table else set()
        elif is_sure or (is_named and stems[_stem(entry.table)] == 1):
            found.doubtful.add(entry.place)
    found.adding_up |= totals
    named_stems = set(map(_stem, names))
    for above, entry in zip([None, *entries], entries, strict=False):
        # The subtotal of a pit with one table open only repeats that table.
        is_a_repeat = above is not None and above.amounts == entry.amounts and _stem(above.table) != _stem(entry.table)
        if entry.place not in totals and (entry.table in names or (is_a_repeat and _stem(entry.table) in named_stems)):
            found.by_name.add(entry.place)
    return bool(totals)


def _is_no_shift(entry: Entry) -> bool:
    return not is_usual_shift(entry.shift)


def _stem(table: str) -> str:
    return re.sub(r"[\W\d_]", "", table)


def _minus(one: tuple[int, ...], other: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(operator.sub, one, other))
