"""What each release added to reports, and what it corrected. A report of an earlier release is judged by this."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from housesim.core.version import __version__

Json = Mapping[str, Any]


@dataclass(frozen=True)
class Correction:
    command: str
    words: str
    shows_in: Callable[[Json, Json], bool]
    """Whether the stored result.json and the recomputed one bear its marks."""


@dataclass(frozen=True)
class Release:
    version: str
    additions: Sequence[str]
    """Patterns for a new table, or for a new key or column after its file and a colon."""
    corrections: Sequence[Correction]


_RELEASES: Sequence[Release] = (Release("0.2.0", additions=(), corrections=()),)


def was_added_since(version: str, file: str, where: str | None = None) -> bool:
    """A build on the way to a release has that release's version, and may lack what the release adds."""
    place = file if where is None else f"{file}: {where}"
    later = (each for each in _RELEASES if _in_order(each.version) >= _in_order(version))
    return any(fnmatchcase(place, pattern) for each in later for pattern in each.additions)


def corrections_since(version: str, command: str, stored: Json, recomputed: Json) -> list[tuple[str, str]]:
    """The release and the words of each correction that this report shows."""
    found = []
    for release in (each for each in _RELEASES if _in_order(each.version) > _in_order(version)):
        for correction in release.corrections:
            # The stored file may have any shape.
            with suppress(LookupError, TypeError, AttributeError):
                if correction.command == command and correction.shows_in(stored, recomputed):
                    found.append((release.version, correction.words))
    return found


def is_later(version: str) -> bool:
    return _in_order(version) > _in_order(__version__)


def _in_order(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"[0-9]{1,9}", version)))
