"""The types of the public functions' arguments, and the readers that several commands share."""

import os
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, cast

from housesim.config.overrides import Overridden
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.numbers import parse_count

Config = str | os.PathLike[str] | Mapping[str, Any]
FilePath = str | os.PathLike[str]
Number = int | float | Decimal | str
Overrides = Mapping[str, object] | None
Bounds = str | tuple[Number | None, Number | None]


def as_list(given: object) -> list[Any]:
    """An argument that takes nothing, one path or config, or several, as a list."""
    if given is None:
        return []
    return [given] if isinstance(given, str | os.PathLike | Mapping) else list(cast(Iterable[Any], given))


def overridden(config: Config, overrides: Overrides, option: str = "--set") -> Config:
    """A config with other values for some dotted keys, in a form that can be loaded like any other."""
    if overrides is None:
        return config
    if not isinstance(overrides, Mapping):
        raise InputError("overrides: takes a mapping of dotted keys; write it as {'rules.payout_cap': 5000}")
    return cast(Config, Overridden(config, {str(key): value for key, value in overrides.items()}, option))


def overridden_rules(rules: Config | Sequence[Config] | None, overrides: Overrides) -> list[Config]:
    """The configs of an audit, each with the same overrides."""
    if overrides and not as_list(rules):
        raise InputError("--set changes a key of the rules; name their config with --rules")
    return [overridden(each, overrides) for each in as_list(rules)]


def read_count(problems: Problems, name: str, given: Number | None, minimum: int, maximum: int) -> int | None:
    """Read the optional whole-number argument called `name`. A mistake is noted in `problems`, and gives None."""
    if given is None:
        return None
    return problems.parse(name, partial(parse_count, minimum=minimum, maximum=maximum), given)


def given_path(problems: Problems, name: str, given: FilePath | None) -> Path | None:
    """Read the optional path argument called `name`. An empty one is noted in `problems`, and gives None."""
    # An unset shell variable must not mean the working folder.
    if given == "":
        problems.add(Problem(f"{name}: is empty; give a path, or leave it out"))
    return Path(given) if given else None
