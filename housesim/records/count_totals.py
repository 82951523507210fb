"""Finds the rows of a count sheet that add up other rows, though nothing labels them as totals."""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from housesim.records.shifts import is_whole_day

_PART = "pit|zone|area|section|floor"
_PART_OF_THE_FLOOR = re.compile(rf"(\w+ )?({_PART}|casino|house|property)|({_PART})(\W+\w{{1,2}}|\d{{1,2}})")
_GROUPINGS = (("day", "shift", "game"), ("day", "shift", "pit"), ("day", "table"), ("day", "shift"), ("day",), ())
_MAX_STARTS_TRIED = 200
_DEEPEST_NESTING = 6
_MIN_FOR_A_PATTERN = 3


class Entry(NamedTuple):
    """A count sheet row prepared for comparison, with lowercase names and zero for a blank. `place` is its index."""

    place: int
    day: int
    shift: str
    table: str
    game: str
    pit: str
    opener: int
    closer: int
    win: int
    flows: tuple[int, ...]
    """The fills, the drop and all else that a total must add up."""

    @property
    def inventories(self) -> tuple[int, int]:
        """The opening and closing chip inventories."""
        return self.opener, self.closer

    @property
    def slot(self) -> tuple[int, str, str, str, str]:
        """The day, shift, table, game and pit, which together should identify one row."""
        return self.day, self.shift, self.table, self.game, self.pit

    @property
    def nonzero_amounts(self) -> int:
        """How many of the row's amounts are not zero. The more that add up, the less likely a coincidence is."""
        return sum(map(bool, (*self.inventories, *self.flows)))


@dataclass
class UnlabeledTotals:
    """The rows found to be, or suspected of being, unlabeled totals, each given by its index."""

    adding_up: dict[int, int] = field(default_factory=dict)
    """Rows whose amounts are the sum of other rows, each with the total win of those rows."""
    by_name: set[int] = field(default_factory=set)
    """Rows recognized as totals by name alone, which must still be checked against the rows above them."""
    doubtful: set[int] = field(default_factory=set)
    """These look like totals, but may be tables."""

    def has(self, entry: Entry) -> bool:
        """Whether a row has been identified as a total. A doubtful row has not."""
        return entry.place in self.adding_up or entry.place in self.by_name


class _Sums(NamedTuple):
    """The amounts of some rows, added up."""

    opener: int
    closer: int
    win: int
    flows: tuple[int, ...]

    def plus(self, other: "_Sums | Entry") -> "_Sums":
        flows = tuple(map(operator.add, self.flows, other.flows))
        return _Sums(self.opener + other.opener, self.closer + other.closer, self.win + other.win, flows)

    def minus(self, other: "_Sums | Entry") -> "_Sums":
        flows = tuple(map(operator.sub, self.flows, other.flows))
        return _Sums(self.opener - other.opener, self.closer - other.closer, self.win - other.win, flows)


class _Match(NamedTuple):
    """A row whose amounts are those of two or more others."""

    entry: Entry
    win: int
    is_of_one_table: bool
    """Whether the others are the shifts of its own table."""


def unlabeled_totals(entries: Sequence[Entry]) -> UnlabeledTotals:
    """Find the rows that are totals of other rows. Subtotals are removed first, which exposes higher-level totals."""
    found, rest = UnlabeledTotals(), list(entries)
    for _ in range(_DEEPEST_NESTING):
        if not rest or not (_note_sums(rest, found) or _note_names(rest, found)):
            break
        rest = [each for each in rest if not found.has(each)]
    found.doubtful.update(each.place for each in _near_sums(rest))
    found.doubtful -= found.by_name | found.adding_up.keys()
    return found


def _note_sums(entries: Sequence[Entry], found: UnlabeledTotals) -> bool:
    """Record in `found` the rows that add up other rows, and return whether there were any."""
    for search in (_sums_of_neighbors(entries), _sums_of_neighbors(entries[::-1]), _sums_of_groups(entries)):
        matches = {each.entry.place: each for each in search if each.entry.place not in found.doubtful}
        if totals := _rule_out_coincidences(list(matches.values()), entries, found):
            found.adding_up |= {each.entry.place: each.win for each in totals}
            _note_namesakes(totals, entries, found)
            return True
    return False


def _sums_of_neighbors(entries: Sequence[Entry]) -> Iterator[_Match]:
    """The rows that add up a run of those just before them."""
    kept: list[Entry] = []
    running = [_zero_sums(entries[0])]
    starts = {running[0].flows: [0]}
    for entry in entries:
        wanted = starts.get(running[-1].minus(entry).flows, []) if any(entry.flows) else []
        runs = (start for start in wanted[-_MAX_STARTS_TRIED:] if len(kept) - start > 1)
        matches = (_match(entry, running[-1].minus(running[start]), kept[start], kept[-1]) for start in runs)
        if match := next(filter(None, matches), None):
            yield match
            if not match.is_of_one_table or is_whole_day(entry.shift):
                continue
        kept.append(entry)
        running.append(running[-1].plus(entry))
        starts.setdefault(running[-1].flows, []).append(len(kept))


def _sums_of_groups(entries: Sequence[Entry]) -> Iterator[_Match]:
    """The rows that add up the rest of a group, for a sheet sorted another way or with its summary at the end."""
    for names in _GROUPINGS:
        groups, key = defaultdict(list), operator.attrgetter(*names) if names else lambda _: None
        for entry in entries:
            groups[key(entry)].append(entry)
        for group in (group for group in groups.values() if len(group) > 2):
            flows = tuple(map(sum, zip(*(each.flows for each in group), strict=True)))
            half = tuple(amount // 2 for amount in flows) if not any(amount % 2 for amount in flows) else None
            for entry in (each for each in group if each.flows == half and any(flows)):
                others = [each for each in group if each is not entry]
                sums = (sum(getattr(each, name) for each in others) for name in ("opener", "closer", "win"))
                if match := _match(
                    entry, _Sums(next(sums), next(sums), next(sums), entry.flows), others[0], others[-1]
                ):
                    yield match


def _match(entry: Entry, others: _Sums, first: Entry, last: Entry) -> _Match | None:
    """A match if the row's inventories fit a total: summed, omitted, or one table's first opener and last closer."""
    is_of_one_table = first.table == entry.table == last.table and first.shift != entry.shift != last.shift
    allowed = [(others.opener, others.closer), (0, 0)]
    allowed += [(first.opener, last.closer), (last.opener, first.closer)] if is_of_one_table else []
    return _Match(entry, others.win, is_of_one_table) if entry.inventories in allowed else None


def _rule_out_coincidences(matches: Sequence[_Match], entries: Sequence[Entry], found: UnlabeledTotals) -> list[_Match]:
    """The matches that are totals. Those that may be are noted as doubtful."""
    if not matches:
        return []
    rows_of_table, rows_of_shift = Counter(each.table for each in entries), Counter(each.shift for each in entries)
    sums_of_table = Counter(each.entry.table for each in matches)
    sums_of_shift = Counter(each.entry.shift for each in matches if each.is_of_one_table)
    slots, stems = Counter(each.slot for each in entries), Counter(map(_stem, rows_of_table))
    totals = []
    for match in matches:
        entry = match.entry
        if match.is_of_one_table:
            times = sums_of_shift[entry.shift]
            if is_whole_day(entry.shift) or (times >= _MIN_FOR_A_PATTERN and times * 2 > rows_of_shift[entry.shift]):
                totals.append(match)
            continue
        mostly_adds_up = not entry.table or sums_of_table[entry.table] * 2 > rows_of_table[entry.table]
        # One figure alone, such as a poker table's drop, is often the sum of two others by chance.
        is_no_chance = entry.nonzero_amounts > 1 or (
            mostly_adds_up and sums_of_table[entry.table] >= _MIN_FOR_A_PATTERN
        )
        if is_no_chance and (mostly_adds_up or slots[entry.slot] > 1):
            totals.append(match)
        elif is_no_chance or (mostly_adds_up and stems[_stem(entry.table)] == 1):
            found.doubtful.add(entry.place)
    return totals


def _note_namesakes(totals: Sequence[_Match], entries: Sequence[Entry], found: UnlabeledTotals) -> None:
    """Mark as totals the other rows of a name that is mostly totals, and similar names that repeat a lone table."""
    rows_of, totals_of = Counter(each.table for each in entries), Counter(each.entry.table for each in totals)
    names = {name for name, number in totals_of.items() if name and number * 2 > rows_of[name]}
    stems = set(map(_stem, names))
    like_names = [entry for above, entry in pairwise(entries) if _repeats(entry, above) and _stem(entry.table) in stems]
    namesakes = (*(each for each in entries if each.table in names), *like_names)
    found.by_name.update(each.place for each in namesakes if each.place not in found.adding_up)


def _note_names(entries: Sequence[Entry], found: UnlabeledTotals) -> bool:
    """Note the rows that are named as a part of the floor, or as the game of the lone table that they repeat."""
    before = len(found.by_name)
    parts = {name for name in {each.table for each in entries} if _PART_OF_THE_FLOOR.fullmatch(name)}
    tables = [each for each in entries if each.table not in parts]
    smallest = min((each.opener for each in tables), default=0)
    for above, entry in zip([None, *entries], entries if tables else (), strict=False):
        is_a_repeat = above and above.table not in parts and _repeats(entry, above)
        if above and is_a_repeat and (entry.table in (*parts, above.game) or _is_unlike(entry, above)):
            found.by_name.add(entry.place)
        elif entry.table in parts:
            # A table may be called Pit 12, but then it has the bank of one table.
            is_large = not entry.opener or entry.opener * 2 > smallest * 3
            (found.by_name if is_large else found.doubtful).add(entry.place)
    return len(found.by_name) > before


def _near_sums(entries: Sequence[Entry]) -> Iterator[Entry]:
    """The rows with no table's number whose inventories add up those of the tables above, though their flows do not."""
    run: list[Entry] = []
    for entry in entries:
        if run and (entry.day, entry.shift) != (run[-1].day, run[-1].shift):
            run = []
        if _has_a_number(entry.table):
            run.append(entry)
            continue
        opener = closer = 0
        for tables, above in enumerate(reversed(run), 1):
            opener, closer = opener + above.opener, closer + above.closer
            if tables > 1 and opener and entry.inventories == (opener, closer):
                yield entry
        run = []


def _repeats(entry: Entry, above: Entry) -> bool:
    """Whether a row repeats the amounts above it under another name, like the subtotal of a pit with one table open."""
    is_same = entry.flows == above.flows and entry.inventories in (above.inventories, (0, 0)) and any(entry.flows)
    return is_same and _stem(entry.table) != _stem(above.table)


def _is_unlike(entry: Entry, above: Entry) -> bool:
    return entry.nonzero_amounts > 1 and _has_a_number(above.table) and not _has_a_number(entry.table)


def _has_a_number(table: str) -> bool:
    return any(map(str.isdigit, table))


def _stem(table: str) -> str:
    return re.sub(r"[\W\d_]", "", table)


def _zero_sums(entry: Entry) -> _Sums:
    return _Sums(0, 0, 0, (0,) * len(entry.flows))
