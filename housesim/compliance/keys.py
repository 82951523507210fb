"""Reads one group of a rule pack's keys, and notes each mistake with its line."""

import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import reduce
from typing import Any, TypeVar

from housesim.config.nodes import Node
from housesim.core.errors import InputError, Problems
from housesim.core.words import choose, closest, listed, quoted, squash
from housesim.games import LoadedConfig, load_config

Value = TypeVar("Value")

_LONGEST_PASSAGE = 500
_FLAGS = {"true": True, "false": False, "yes": True, "no": False}
# The least that makes a group of keys valid, so that one more of its keys can be read beside them.
_STAND_INS = {
    "rake.percent": "1%",
    "jackpot.drop": "1",
    "rules.progressive.bet": "10000",
    "rules.progressive.seed": "1",
    "rules.progressive.contribution": "0%",
}


class Keys:
    """A value that is missing or wrong is read as None, so that the other keys are still examined."""

    def __init__(self, node: Node, problems: Problems) -> None:
        self.node, self.problems = node, problems
        self._asked: list[str] = []

    def child(self, name: str, example: str | None = None) -> Node | None:
        """With an `example`, the key is required."""
        self._asked.append(name)
        child = self.node.child(name)
        if child is not None and child.value:
            return child
        if example:
            self.problems.add((child or self.node).problem(f"{name}: is missing; write '{name}: {example}'"))
        return None

    def read(self, name: str, parser: Callable[[str], Value], example: str | None = None) -> Value | None:
        child = self.child(name, example)
        return self.parse(child, parser) if child else None

    def parse(self, node: Node, parser: Callable[[str], Value]) -> Value | None:
        try:
            if not isinstance(node.value, str):
                raise ValueError("takes one value, not a list or a group of keys; put text with a colon in quotes")
            return parser(node.value)
        except ValueError as error:
            self.complain(node, str(error))
            return None

    def flag(self, name: str, example: str | None = None) -> bool | None:
        return self.read(name, lambda text: choose(text, _FLAGS), example)

    def group(self, name: str, example: str) -> "Keys | None":
        child = self.child(name, example)
        if child and not isinstance(child.value, dict):
            self.complain(child, f"takes keys and values; write {example}")
            return None
        return Keys(child, self.problems) if child else None

    def children(self) -> list[Node]:
        return list(self.node.value.values()) if isinstance(self.node.value, dict) else []

    def complain(self, node: Node, message: str) -> None:
        self.problems.add(node.problem(f"{node.key}: {message}" if node.key else message))

    def refuse_the_rest(self) -> None:
        """A key that nothing read would be a limit that nothing enforces."""
        known = dict.fromkeys(self._asked)
        for child in self.children():
            if squash(child.key) not in map(squash, known):
                match = closest(child.key, known)
                advice = f"did you mean {match}?" if match else f"the keys here are {listed(known)}"
                self.problems.add(child.problem(f"unknown key {quoted(child.key)}; {advice}"))

    def as_config(self, node: Node, config: Mapping[str, Any]) -> LoadedConfig | None:
        """Have the game read part of a rule as a config, so that both accept the same spellings."""
        try:
            return load_config(config, rules_only=True)
        except InputError as error:
            for problem in error.problems:
                at_fault = (
                    child
                    for child in Keys(node, self.problems).children()
                    if problem.message.startswith((f"{child.key}:", f"unknown key {quoted(child.key)}"))
                )
                self.problems.add(next(at_fault, node).problem(problem.message))
            return None


def parse_passage(text: str) -> str:
    words = " ".join(text.split())
    has_controls = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in words)
    if not words or len(words) > _LONGEST_PASSAGE or has_controls:
        raise ValueError(f"{quoted(words)} cannot be shown; write plain text of up to {_LONGEST_PASSAGE} characters")
    return words


def config_of(dotted_key: str, value: object) -> dict[str, Any]:
    """The least config that a game accepts with this one value in it."""
    steps = dotted_key.split(".")
    # A paytable needs whatever rules are named after it.
    within = ["rules", *steps[1:2]] if steps[0] == "paytables" else steps[:-1]
    needed = {key: each for key, each in _STAND_INS.items() if key.split(".")[:-1] == within[: key.count(".")]}
    config: dict[str, Any] = {}
    for key, each in {**needed, dotted_key: value}.items():
        *groups, last = key.split(".")
        reduce(lambda here, group: here.setdefault(group, {}), groups, config)[last] = each
    return config


def optional_group(dotted_key: str) -> str | None:
    """The group that holds this key, if it is one that a table may do without."""
    groups = (key.rpartition(".")[0] for key in _STAND_INS)
    return next((group for group in groups if dotted_key.startswith(f"{group}.")), None)


def spelled_as_in(config: Mapping[str, Any], dotted_key: str) -> str:
    """`dotted_key` in the spelling of a resolved config, as far as the config has it."""
    steps, here = dotted_key.split("."), config
    with suppress(StopIteration, TypeError):
        for depth, step in enumerate(steps):
            steps[depth] = next(key for key in here if squash(key) == squash(step))
            here = here[steps[depth]]
    return ".".join(steps)
