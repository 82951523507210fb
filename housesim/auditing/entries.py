"""The rows of one kind of entry sheet under audit: those that stand, those that came twice, and those in doubt."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from housesim.auditing.findings import AuditPart, Coverage, Finding, FindingKind, RecordCounts, frame_of
from housesim.config.changes import table_key
from housesim.records.entry_sheets import Entry
from housesim.records.sheets.reader import SheetSummary
from housesim.records.shifts import shift_key

_MIN_SUMMED = 2


def total(rows: Sequence[Entry], name: str) -> int:
    """The sum of one of the rows' numbers. A blank counts as nothing."""
    return sum(row.numbers.get(name, 0) for row in rows)


@dataclass
class EntryCheck:
    """The sheets of one kind and their rows, with the findings and coverage that the checks add."""

    summaries: Sequence[SheetSummary] = ()
    rows: list[Entry] = field(default_factory=list)
    """The rows that are neither duplicates nor in conflict, in order of day."""
    in_conflict: list[Entry] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    coverage: list[Coverage] = field(default_factory=list)
    _duplicates: list[Entry] = field(default_factory=list)
    _unchecked: dict[int, Entry] = field(default_factory=dict)

    @property
    def rejected(self) -> int:
        """How many rows could not be read."""
        return sum(each.rejected.height for each in self.summaries)

    def take_in(self, entries: Iterable[Entry], key: Callable[[Entry], Hashable], what: str, may_add_up: bool) -> None:
        """Sort entries into `rows`, duplicates and conflicts. Those with one `key` are of the same thing, `what`.

        With `may_add_up`, one sheet may have several rows for it, such as a dealer's turns at a table in one shift.
        """
        by_key: defaultdict[Hashable, dict[int, list[Entry]]] = defaultdict(dict)
        for entry in entries:
            by_key[key(entry)].setdefault(id(entry.summary if may_add_up else entry), []).append(entry)
        has_turns = any(len(set(map(_content, rows))) > 1 for each in by_key.values() for rows in each.values())
        for copies in by_key.values():
            first, *later = copies.values()
            contents = Counter(map(_content, first))
            differing = [row for rows in later if Counter(map(_content, rows)) != contents for row in rows]
            self._duplicates += [row for rows in later if Counter(map(_content, rows)) == contents for row in rows]
            if differing:
                self._report_conflict(first, differing, what)
            elif has_turns:
                self.rows += first
            else:
                self.rows.append(first[0])
                advice = "and is not counted; remove it, or if both are real, add them up in one row"
                self.leave_unchecked(first[1:], f"this row repeats line {first[0].line}, {advice}")
        self.rows.sort(key=lambda row: row.day)

    def report(self, kind: FindingKind, row: Entry, message: str, **more: Any) -> None:
        """Add a finding about a row, with its day and shift before the message. `more` sets other fields."""
        place: dict[str, Any] = {name: row.texts.get(name) or None for name in ("table", "shift", "dealer")} | more
        when = f"{row.day}, shift {place['shift']}" if place["shift"] else row.day
        words = f"{row.summary.prefix}{when}: {message}"
        self.findings.append(Finding(kind, row.summary.file, row.line, words, day=row.day, **place))

    def report_variance(self, row: Entry, check: str, message: str, expected: int, actual: int, **more: Any) -> None:
        """Add a count variance about a row, with the name of the `check` and the expected and the actual amount."""
        money = {"currency": row.currency.code, "expected": expected, "actual": actual}
        self.report(FindingKind.COUNT_VARIANCE, row, message, check=check, **money, **more)

    def leave_unchecked(self, rows: Iterable[Entry], reason: str) -> None:
        """List rows as unchecked, each once."""
        for row in (row for row in rows if id(row) not in self._unchecked):
            self._unchecked[id(row)] = row
            self.report(FindingKind.UNCHECKED, row, reason)

    def count_as_duplicates(self, rows: Sequence[Entry]) -> None:
        """Take rows that say again what others do out of `rows`."""
        self._duplicates += rows
        self._remove(rows)

    def set_aside(self, rows: Sequence[Entry], reason: str) -> None:
        """Take rows out of `rows`, and list them as unchecked."""
        self.leave_unchecked(rows, reason)
        self._remove(rows)

    def set_aside_totals(self, period: Callable[[Entry], Hashable], name: str) -> None:
        """Set aside the rows of each `name` that, in most of its periods, adds up the rest of its sheet's rows."""
        periods: defaultdict[Hashable, list[Entry]] = defaultdict(list)
        for row in self.rows:
            periods[id(row.summary), period(row)].append(row)
        by_name: defaultdict[Hashable, list[tuple[Entry, int]]] = defaultdict(list)
        for rows in (rows for rows in periods.values() if len(rows) > _MIN_SUMMED):
            sums = {column: total(rows, column) for column in {column for row in rows for column in row.numbers}}
            for row in rows:
                own = [2 * number == sums[column] for column, number in row.numbers.items() if number]
                by_name[id(row.summary), table_key(row.texts[name])].append((row, len(own) * all(own)))
        totals = []
        for named in by_name.values():
            adding_up = [row for row, agreements in named if agreements]
            # One amount may be the sum of the others by chance.
            if 2 * len(adding_up) > len(named) and sum(agreements for _, agreements in named) > 1:
                totals += adding_up
        advice = f"if it is a total, write Total as its {name}, and otherwise give it in a file of its own"
        self.set_aside(totals, f"this row is the sum of the others, and is not counted; {advice}")

    def _remove(self, rows: Sequence[Entry]) -> None:
        gone = set(map(id, rows))
        self.rows = [row for row in self.rows if id(row) not in gone]

    def as_part(self) -> AuditPart:
        """These sheets' part of the audit, once every check has been made."""
        counts: defaultdict[str, RecordCounts] = defaultdict(RecordCounts)
        for summary in self.summaries:
            counts[summary.file] += RecordCounts(read=summary.read, rejected=summary.rejected.height)
        for row in self.rows:
            counts[row.summary.file].checked += id(row) not in self._unchecked
        for row in self._unchecked.values():
            counts[row.summary.file].unchecked += 1
        for row in self._duplicates:
            counts[row.summary.file].duplicate += 1
        currencies = {summary.currency.code: 0 for summary in self.summaries}
        return AuditPart(frame_of(self.findings), counts, currencies, coverage=self.coverage)

    def _report_conflict(self, first: Sequence[Entry], differing: Sequence[Entry], what: str) -> None:
        original, row = first[0], differing[0]
        place = original.summary.cite(original.line, row.summary)
        name = " ".join(filter(None, (what, row.texts.get("slip"), row.texts.get("tournament"))))
        message = f"{name} is also at {place}, with other figures"
        figures = str(sorted(sorted(each.numbers.items()) for each in (*first, *differing)))
        self.report(FindingKind.CONFLICTING_RECORD, row, message, check=name, figures=figures)
        self.leave_unchecked([*first, *differing], f"another row has other figures for {name}, and either may be right")
        self.in_conflict += [*first, *differing]


def _content(entry: Entry) -> Hashable:
    """What a row says, so that two exports that spell it otherwise, or leave a zero blank, still agree."""
    names = table_key(entry.texts.get("table", "")), shift_key(entry.texts.get("shift", "")), entry.texts.get("type")
    # A slip's amount is the same whether or not the sheet has a column for fills.
    numbers = {(name, number) for name, number in entry.numbers.items() if number and name not in ("fills", "credits")}
    return entry.day, names, frozenset(numbers)
