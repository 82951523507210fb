"""Expands `*` and `?` in paths, which the shells of Windows leave to the program."""

import glob
import os
from collections.abc import Sequence


def expand_wildcards(arguments: Sequence[str]) -> list[str]:
    """The name of a file that exists, and a pattern that matches nothing, stay as they are."""
    return [path for argument in arguments for path in _matches(argument) or [argument]]


def _matches(argument: str) -> list[str]:
    if not {"*", "?"} & set(argument) or os.path.lexists(argument):
        return []
    # Windows has no other wildcards, so "recs [March]" is a plain name.
    pattern = os.path.expanduser(argument).replace("[", "[[]")  # noqa: PTH111 (Path's can raise)
    return sorted(glob.glob(pattern))  # noqa: PTH207 (Path's takes no absolute pattern, and finds hidden files)
