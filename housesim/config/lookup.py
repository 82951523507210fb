"""Finds the file that a name or a path stands for."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from housesim.core.confinement import confining_folder, is_out_of_bounds
from housesim.core.files import is_among
from housesim.core.words import closest, listed, quoted, squash

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the bundled files inside the package; a checkout keeps them beside it.
_BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
_SUFFIXES = ("", ".yaml", ".yml")


class BundledKind(StrEnum):
    """The kinds of YAML file that come with housesim."""

    CONFIGS = "configs"
    PAYTABLES = "paytables"
    JURISDICTIONS = "jurisdictions"
    GAMES = "games"

    @property
    def folder(self) -> Path:
        return (
            _BUNDLE / BundledKind.CONFIGS / self
            if self in (BundledKind.JURISDICTIONS, BundledKind.GAMES)
            else _BUNDLE / self
        )

    def files(self) -> dict[str, Path]:
        """The bundled files of this kind, by name."""
        return {path.stem: path for path in sorted(self.folder.glob("*.yaml"), key=lambda path: path.stem)}

    def file_called(self, name: str) -> Path | None:
        """The bundled file called `name`, in any case or spacing."""
        if "/" in name or "\\" in name:
            return None
        return next((path for stem, path in self.files().items() if squash(stem) == squash(name)), None)

    def not_found(self, name: str, fitting: Sequence[str] | None = None) -> str:
        """The message for a name that is no file and is not bundled, with a suggestion from the `fitting`."""
        names = list(self.files()) if fitting is None else fitting
        match = closest(Path(name).stem, names)
        advice = f"did you mean {match}?" if match else f"the bundled ones are {listed(names)}"
        advice = advice if names else "none is bundled for this bet, so check the path or write its lines in place"
        where = " in the workbench's folder" * bool(confining_folder())
        return f"{quoted(name)} is neither a file{where} nor one of the bundled {self}; {advice}"


@dataclass(frozen=True)
class BundledFile:
    """A file that comes with housesim, with the values of its top-level keys."""

    kind: BundledKind
    name: str
    keys: Mapping[str, Any]


def paytables_for(game: str, key: str) -> list[str]:
    """The names of the bundled paytables for one key of a game. They are named after it, or after their game too."""
    names = list(BundledKind.PAYTABLES.files())
    own, shared = (
        [x for x in names if re.match(rf"{re.escape(squash(start))}\d", squash(x))] for start in (game + key, key)
    )
    return own or shared


def find_file(name: str, folders: Iterable[Path], other_than: Path | None = None) -> Path | None:
    """The first file in `folders` called `name`, with or without a YAML extension."""
    for folder in folders:
        for suffix in _SUFFIXES:
            path = folder / os.path.expanduser(name.replace("\\", "/") + suffix)  # noqa: PTH111 (Path's can raise)
            if is_file(path) and not (other_than and is_among(path, [other_than])):
                return path
    return None


def is_file(path: Path) -> bool:
    """Whether `path` is a file. Unlike `Path.is_file`, it gives False for a name that the system refuses."""
    return not is_out_of_bounds(path) and os.path.isfile(path)  # noqa: PTH113


def label_of(path: Path) -> str:
    """How messages and manifests name a file. A bundled one is named the same on every machine."""
    if path.parent in (kind.folder for kind in BundledKind) and path.is_absolute():
        return f"bundled:{path.relative_to(_BUNDLE).as_posix()}"
    return str(path)
