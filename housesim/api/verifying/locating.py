"""Finds the files that a manifest names, though they or the report may have been moved."""

import glob
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from housesim.auditing.inputs import printable_name
from housesim.config.lookup import BundledKind, is_file
from housesim.core.files import sha256_of
from housesim.report.manifest import BUNDLED, short_name
from housesim.report.stored import Manifest, StoredFile


@dataclass(frozen=True)
class LocatedFile:
    """A file that was found for an entry of a manifest, with the hash that it has now."""

    path: Path
    sha256: str | None
    """None for a file that cannot be read."""


class InputLocator:
    """Looks for a report's inputs where the manifest says they were, near the report, and in the `searched` paths."""

    def __init__(self, manifest: Manifest, folder: Path, searched: Sequence[Path]) -> None:
        self._places = manifest.places
        self._hashes = {each.sha256 for each in manifest.inputs}
        self._folder = folder
        self._searched = searched

    def input(self, stored: StoredFile) -> LocatedFile | None:
        """Any copy of an input with the right hash. Failing that, whatever is where the input should be."""
        expected = [*self._given(stored), *self._recorded(stored)]
        for path in dict.fromkeys([*expected, *self._likely(stored)]):
            if is_file(path) and (found := _hashed(path)).sha256 == stored.sha256:
                return found
        return next((_hashed(path) for path in expected if is_file(path)), None)

    def changed_copies(self, stored: StoredFile) -> list[Path]:
        """Files that a reader would take for this one, being named by --inputs or lying where it lay, but are not."""
        nearest = dict.fromkeys([*self._given(stored), *self._recorded(stored)[:-1]])
        found = (_hashed(path) for path in nearest if is_file(path))
        return list(dict.fromkeys(each.path for each in found if each.sha256 not in self._hashes))

    def log(self, stored: StoredFile) -> LocatedFile | None:
        """The copy of the hand log that goes with this report, so that an intact one elsewhere cannot vouch for it."""
        name = short_name(stored.label)
        recorded = self._recorded(stored)
        if self.is_within_the_report(stored):
            # A manifest must not lead past the log that a reader would open, to a sound copy under another name.
            places = [recorded[0].parent / name, recorded[0]]
        else:
            places = [*self._given(stored), *recorded[:-1], self._folder / name, self._folder / ".." / name, *recorded]
        return next((_hashed(path) for path in places if is_file(path)), None)

    def is_within_the_report(self, stored: StoredFile) -> bool:
        places = self._places.get(stored.label, [])
        return len(places) > 1 and ".." not in PurePosixPath(str(places[0])).parts

    def _recorded(self, stored: StoredFile) -> list[Path]:
        if stored.label.startswith(BUNDLED):
            return [BundledKind.CONFIGS.folder.parent / stored.label.removeprefix(BUNDLED)]
        return [_with_its_bytes(self._folder / str(place)) for place in self._places.get(stored.label, [])]

    def _given(self, stored: StoredFile) -> list[Path]:
        return self._by_name.get(printable_name(short_name(stored.label)), [])

    def _likely(self, stored: StoredFile) -> list[Path]:
        name = short_name(stored.label)
        return [Path(stored.label.replace("\\", "/")), Path(name), self._folder / name, self._folder / ".." / name]

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        paths = [path for path in self._searched if is_file(path)]
        for top in self._searched:
            paths += sorted(Path(folder, name) for folder, _, names in os.walk(top) for name in names)
        by_name: dict[str, list[Path]] = {}
        for path in paths:
            by_name.setdefault(printable_name(path.name), []).append(path)
        return by_name


def _with_its_bytes(path: Path) -> Path:
    """0.1.0 stored a record's place with those question marks too."""
    if "?" in str(path) and not is_file(path):
        with suppress(ValueError):
            return Path(min(glob.glob(glob.escape(str(path)).replace("[?]", "?"))))  # noqa: PTH207
    return path


def _hashed(path: Path) -> LocatedFile:
    try:
        return LocatedFile(Path(os.path.realpath(path)), sha256_of(path))
    except OSError:
        return LocatedFile(path, None)
