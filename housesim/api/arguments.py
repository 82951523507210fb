"""The types of the public functions' arguments, and the readers that several commands share."""

import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, cast

from housesim.core.errors import Problem, Problems
from housesim.core.numbers import parse_count

Config = str | os.PathLike[str] | Mapping[str, Any]
FilePath = str | os.PathLike[str]
Number = int | float | Decimal | str
Bounds = str | tuple[Number | None, Number | None]


def as_list(given: object) -> list[Any]:
    """An argument that takes nothing, one path or config, or several, as a list."""
    if given is None:
        return []
    return [given] if isinstance(given, str | os.PathLike | Mapping) else list(cast(Iterable[Any], given))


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
