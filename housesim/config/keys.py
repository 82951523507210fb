"""Reads one group of keys by hand, for files whose shape depends on what they say, and notes each mistake."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from housesim.config.fields import parse_flag
from housesim.config.nodes import Node
from housesim.core.errors import Problems
from housesim.core.words import closest, listed, quoted, squash

Value = TypeVar("Value")


class Keys:
    """A reader for one group of keys. A missing or wrong value is noted and read as None, so the rest are still
    examined.

    Where a method is given an `example`, the key is required, and the example shows how to write it.
    """

    def __init__(self, node: Node, problems: Problems) -> None:
        self.node, self.problems = node, problems
        self._asked: list[str] = []
        self._required: list[str] = []

    def child(self, name: str, example: str | None = None) -> Node | None:
        """The node under the key `name`, or None if it is absent or empty."""
        self._asked.append(name)
        child = self.node.child(name)
        if child is not None and child.value:
            return child
        if example:
            self._required.append(name)
            self.problems.add((child or self.node).problem(f"{name}: is missing; write '{name}: {example}'"))
        return None

    def read(self, name: str, parser: Callable[[str], Value], example: str | None = None) -> Value | None:
        """The value of the key `name`, read by `parser`."""
        child = self.child(name, example)
        return self.parse(child, parser) if child else None

    def read_each(self, name: str, parser: Callable[[str], Value], example: str | None = None) -> list[Value]:
        """The values under a key that takes one or a list."""
        values = (self.parse(item, parser) for item in self.items(self.child(name, example)))
        return [value for value in values if value is not None]

    def flag(self, name: str, example: str | None = None) -> bool | None:
        """The value of a key that takes true or false."""
        return self.read(name, parse_flag, example)

    def read_version(self, known: int) -> None:
        """Read `version`, and raise at once if it is not `known`, since every other key might then look wrong."""
        if (node := self.child("version")) and node.value not in (str(known), f"{known}.0"):
            advice = f"this release reads version {known}; write that, or upgrade housesim"
            self.add_error(node, f"{quoted(str(node.plain()))} is not known; {advice}")
        self.problems.raise_any()

    def parse(self, node: Node, parser: Callable[[str], Value]) -> Value | None:
        """A node's text, read by `parser`."""
        try:
            if not isinstance(node.value, str):
                raise ValueError("takes one value, not a list or a group of keys; put text with a colon in quotes")
            return parser(node.value)
        except ValueError as error:
            self.add_error(node, str(error))
            return None

    def group(self, name: str, example: str | None = None) -> "Keys | None":
        """A reader for the group of keys under `name`."""
        child = self.child(name, example)
        if child and not isinstance(child.value, dict):
            self.add_error(child, f"takes keys and values; write {example or 'each below it, as key: value'}")
            return None
        return Keys(child, self.problems) if child else None

    def groups(self, name: str, example: str | None = None) -> "list[Keys]":
        """The groups under a key that takes one or a list."""
        items = self.items(self.child(name, example))
        for item in (each for each in items if not isinstance(each.value, dict)):
            self.add_error(item, "each item is a group of keys; write it in braces, as in {key: value}")
        return [Keys(replace(item, key=""), self.problems) for item in items if isinstance(item.value, dict)]

    @staticmethod
    def items(node: Node | None) -> list[Node]:
        """The items of a list, each under the list's key; or a value that is no list, by itself."""
        if node and isinstance(node.value, list):
            return [replace(item, key=node.key) for item in node.value]
        return [node] if node else []

    def children(self, *left_out: str) -> list[Node]:
        """The node of each key in the group, but for those `left_out`."""
        entries = self.node.value if isinstance(self.node.value, dict) else {}
        return [child for key, child in entries.items() if key not in left_out]

    def add_error(self, node: Node, message: str) -> None:
        """Note a mistake at the file and line of `node`."""
        self.problems.add(node.problem(f"{node.key}: {message}" if node.key else message))

    def reject_blank_keys(self, *allowed: str) -> None:
        """Note an error for each optional key with no value, where taking its default would silently change a rule."""
        for child in self.children(*map(squash, (*allowed, *self._required))):
            if not child.value:
                self.add_error(child, "has no value; give it one, or remove it")

    def reject_unknown_keys(self) -> None:
        """Note an error for each key that nothing has read, since it would be a rule that nothing enforces."""
        known = dict.fromkeys(self._asked)
        choices = ", ".join(known) if "and" in known else listed(known)
        for child in self.children(*map(squash, known)):
            match = closest(child.key, known)
            advice = f"did you mean {match}?" if match else f"the keys here are {choices}"
            self.problems.add(child.problem(f"unknown key {quoted(child.key)}; {advice}"))
