"""Reads the parts of a rule pack that are written as a config would have them."""

import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from typing import Any

from housesim.config.keys import Keys
from housesim.config.nodes import Node
from housesim.core.errors import InputError
from housesim.core.words import quoted, squash
from housesim.games import LoadedConfig, load_config

_LONGEST_PASSAGE = 500
# The least that makes a group of keys valid, so that one more of its keys can be read beside them.
_STAND_INS = {
    "rake.percent": "1%",
    "jackpot.drop": "1",
    "rules.progressive.bet": "10000",
    "rules.progressive.seed": "1",
    "rules.progressive.contribution": "0%",
}


def as_config(keys: Keys, node: Node, config: Mapping[str, Any]) -> LoadedConfig | None:
    """Have the game read part of a rule as a config, so that both accept the same spellings."""
    try:
        return load_config(config, rules_only=True)
    except InputError as error:
        for problem in error.problems:
            at_fault = (
                child
                for child in Keys(node, keys.problems).children()
                if problem.message.startswith((f"{child.key}:", f"unknown key {quoted(child.key)}"))
            )
            keys.problems.add(next(at_fault, node).problem(problem.message))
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
