"""A config as a tree of text, in which every value remembers where it was written."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from housesim.core.errors import InputError, Problem
from housesim.core.words import quoted, squash

MAX_VALUES = 10_000
DEEPEST_NESTING = 20

KeyPath = tuple[str | int, ...]


@dataclass(frozen=True)
class Source:
    """A file that was read, or a mapping given in Python, which has no path and no hash."""

    label: str
    path: Path | None = None
    sha256: str | None = None
    is_stored: bool = False
    """Whether it came from a stored report, and so may name no other file."""


@dataclass
class Node:
    """One value of a YAML file, with its line: text, a list or a mapping.

    A mapping is keyed by `squash` of each name, and each child's `key` keeps the spelling.
    """

    value: "str | list[Node] | dict[str, Node]"
    source: Source
    line: int | None
    key: str = ""

    def problem(self, message: str) -> Problem:
        """A mistake or a warning at this node's file and line."""
        return Problem(message, self.source.label, self.line)

    def child(self, step: str | int) -> "Node | None":
        """The node under a key, in any case or spacing, or at an index of a list."""
        if isinstance(self.value, dict) and isinstance(step, str):
            return self.value.get(squash(step))
        if isinstance(self.value, list) and isinstance(step, int) and step < len(self.value):
            return self.value[step]
        return None

    def along(self, path: KeyPath) -> "list[Node]":
        """This node and those below it on `path`, as far as they exist."""
        nodes = [self]
        for step in path:
            if (child := nodes[-1].child(step)) is None:
                break
            nodes.append(child)
        return nodes

    def plain(self) -> Any:
        """The value as plain dictionaries, lists and text, with squashed keys."""
        if isinstance(self.value, dict):
            return {key: child.plain() for key, child in self.value.items()}
        if isinstance(self.value, list):
            return [child.plain() for child in self.value]
        return self.value

    def as_written(self) -> Any:
        """The value as plain dictionaries, lists and text, with the keys in their own spelling."""
        if isinstance(self.value, dict):
            return {child.key: child.as_written() for child in self.value.values()}
        return [child.as_written() for child in self.value] if isinstance(self.value, list) else self.value


def from_python(value: object, source: Source, depth: int = 0, key: str = "") -> Node:
    """The tree that `value` would give if it were written as YAML."""
    if depth > DEEPEST_NESTING:
        raise InputError(Problem(f"is nested more than {DEEPEST_NESTING} deep; flatten it", source.label))
    if isinstance(value, Mapping):
        entries: dict[str, Node] = {}
        for name, child in value.items():
            if squash(str(name)) in entries:
                raise InputError(Problem(f"{quoted(str(name))} is given twice; keep one", source.label))
            entries[squash(str(name))] = from_python(child, source, depth + 1, str(name))
        return Node(entries, source, None, key)
    if isinstance(value, list | tuple):
        return Node([from_python(child, source, depth + 1) for child in value], source, None, key)
    return Node(str(value), source, None, key)
