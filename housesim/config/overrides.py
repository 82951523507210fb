"""Changes to single keys of a config, as `--set paytables.pair_plus.flush=4` gives them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from housesim.config.nodes import DEEPEST_NESTING, Node, Source, from_python
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.words import counted, quoted, squash

_READ_FIRST = ("extends", "version")


@dataclass(frozen=True)
class Overridden:
    """A config, with other values for some of its dotted keys."""

    config: Any
    values: Mapping[str, object]
    option: str = "--set"
    """Where the values were given, for messages."""


def steps_of(dotted_key: str) -> list[str]:
    """The parts of a dotted key. An item of a list is `seats.0` or `seats[0]`."""
    return [step.strip() for step in re.sub(r"\[(\d+)]", r".\1", dotted_key).split(".")]


def set_key(root: Node, dotted_key: str, value: object, source: Source, problems: Problems) -> None:
    """Put a value at a dotted key of a config's tree. Text in braces or brackets is read as YAML."""
    # Every command imports this module, and --help needs no YAML.
    from housesim.config.yaml_tree import parse_yaml

    steps = steps_of(dotted_key)
    if not all(map(squash, steps)) or len(steps) > DEEPEST_NESTING:
        raise InputError(Problem(f"{quoted(dotted_key)} is no key; join its parts with dots", source.label))
    if squash(steps[0]) in _READ_FIRST:
        advice = "is read before any key is changed; write it in the config, or name another config"
        raise InputError(Problem(f"{squash(steps[0])}: {advice}", source.label))
    is_yaml = isinstance(value, str) and value.lstrip().startswith(("{", "["))
    written = parse_yaml(str(value), source, problems).as_written() if is_yaml else value
    parent = root
    for depth, step in enumerate(steps, 1):
        child = parent.child(_index(parent, step, source) if isinstance(parent.value, list) else step)
        if depth == len(steps):
            child = from_python(written, source, depth, step)
        elif child is None or isinstance(child.value, str):
            child = Node({}, source, None, step)
        else:
            # YAML's aliases let two keys share one node, and only this key is to change.
            child = replace(child, value=child.value.copy())
        if isinstance(parent.value, list):
            parent.value[int(step)] = replace(child, key="")
        elif isinstance(parent.value, dict):
            parent.value[squash(step)] = child
            if depth == 3 and squash(steps[0]) == "paytables" and squash(step) != "source":
                # The paytable is no longer the one that its source gives.
                parent.value.pop("source", None)
        parent = child


def _index(items: Node, step: str, source: Source) -> int:
    if not (step.isascii() and step.isdigit() and len(step) < 9 and int(step) < len(items.value)):
        size = counted(len(items.value), "item")
        advice = f"{items.key} is a list of {size}; number one from 0, as in {items.key}.0"
        raise InputError(Problem(f"{quoted(step)} is no item: {advice}", source.label))
    return int(step)
