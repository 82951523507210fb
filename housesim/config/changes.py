"""A config's `changes`: other rules that hold from a date, or at some tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from housesim.config.audit_settings import parse_time_of_day
from housesim.config.nodes import Node
from housesim.core.errors import Problems
from housesim.core.words import listed, quoted

_FIXED_KEYS = ("game", "sidebets", "examples", "currency", "audit", "changes", "extends", "version", "jurisdiction")


@dataclass(frozen=True)
class Change:
    """One entry of a config's `changes`: `keys` that override its rules for a time, or at some tables.

    It holds from `start` up to but not at `stop`, at `tables` or, with none, at every table.
    """

    keys: Node
    start: datetime | None
    stop: datetime | None
    tables: tuple[str, ...]

    @property
    def is_dated(self) -> bool:
        return bool(self.start or self.stop)

    def covers_table(self, table: str) -> bool:
        return not self.tables or table_key(table) in map(table_key, self.tables)

    def covers_time(self, time: datetime) -> bool:
        return (self.start or datetime.min) <= time < (self.stop or datetime.max)

    def scope_in_words(self) -> str:
        times = [f"{word} {time:%Y-%m-%d %H:%M}" for word, time in (("from", self.start), ("until", self.stop)) if time]
        return " ".join([*([f"at {listed(self.tables)}"] if self.tables else []), *times])

    def resolved(self) -> dict[str, Any]:
        """The change as a resolved config writes it."""
        times = {key: str(time) for key, time in (("from", self.start), ("until", self.stop)) if time}
        return {**times, **({"tables": list(self.tables)} if self.tables else {}), **self.keys.as_written()}


def table_key(name: str) -> str:
    """A table's name without case or spacing, for matching. Other marks count: 1-12 is not 11-2."""
    return "".join(name.casefold().split())


def read_changes(node: Node | None, problems: Problems) -> Iterator[Change]:
    """Read a config's `changes`, noting each mistake in `problems`."""
    if node is None or node.value == "":
        return
    for item in node.value if isinstance(node.value, list) else [node]:
        if not isinstance(item.value, dict):
            problems.add(item.problem("changes: each is a group of keys; write '- from: 2026-03-15', then the rules"))
            continue
        keys, mistakes = dict(item.value), len(problems.found)
        start, stop = _moment(keys.pop("from", None), 0, problems), _moment(keys.pop("until", None), 1, problems)
        tables = _tables(keys.pop("tables", None) or keys.pop("table", None), problems)
        for fixed in filter(None, (keys.pop(key, None) for key in _FIXED_KEYS)):
            problems.add(fixed.problem(f"{fixed.key}: cannot be part of a change; move it to the top level"))
        if len(problems.found) == mistakes and not (start or stop or tables):
            problems.add(item.problem("changes: this one says neither when nor where; add from, until or tables"))
        if start and stop and start >= stop:
            problems.add(item.problem("changes: until is not after from; correct one"))
        yield Change(Node(keys, item.source, item.line, "changes"), start, stop, tables)


def _moment(node: Node | None, days_after: int, problems: Problems) -> datetime | None:
    """Read a change's `from` or `until`. A date alone is taken whole: `from` its start, `until` its end."""
    if node is None:
        return None
    text = str(node.plain()).strip()
    try:
        if match := re.fullmatch(r"(\d{4}-\d\d-\d\d)(?:[T ]+(.+))?", text):
            day = date.fromisoformat(match[1])
            if match[2]:
                return datetime.combine(day, parse_time_of_day(match[2]))
            return datetime(day.year, day.month, day.day) + timedelta(days_after)
    except (ValueError, OverflowError):
        pass
    problems.add(node.problem(f"{node.key}: {quoted(text)} is no date; write 2026-03-15, or 2026-03-15 06:00"))
    return None


def _tables(node: Node | None, problems: Problems) -> tuple[str, ...]:
    if node is None:
        return ()
    names = node.value.split(",") if isinstance(node.value, str) else node.plain()
    if isinstance(names, list) and names and all(isinstance(name, str) and name.strip() for name in names):
        return tuple(name.strip() for name in names)
    problems.add(node.problem(f"{node.key}: takes names of tables; write [T1, T2]"))
    return ()
