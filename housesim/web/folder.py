"""The user's folder, which is the workbench's only store: its configs, its records and its reports."""

import hashlib
import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from housesim.api.catalog import list_bundled
from housesim.auditing.inputs import GUESS_SUFFIX
from housesim.config.editing import value_at, values_of
from housesim.config.lookup import BundledKind, is_file
from housesim.config.yaml_tree import read_text
from housesim.core.confinement import OUTSIDE, is_within
from housesim.core.errors import InputError, Problem
from housesim.core.files import write_new_file
from housesim.core.words import quoted
from housesim.report.layout import DEFAULT_PARENT
from housesim.report.manifest import BUNDLED

RECORDS = Path("records")
REPORTS = DEFAULT_PARENT
REGISTER = Path("exceptions.csv")
FIRST_CONFIG = "massachusetts"
FORMATS = "html,pdf,xlsx"
"""Every report is written in all of them, so that any can be downloaded."""

SAVING = threading.Lock()
"""Held from the check that a file is as a page last saw it, until it is written."""

_catalog = cache(list_bundled)
_LONGEST_NAME = 200
# What Windows forbids in a name, so that the folder can be copied there.
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|^[. ]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.I)


@dataclass(frozen=True)
class Listed:
    """A config or a game definition on offer. `value` is what a form sends for it."""

    value: str
    name: str
    title: str
    game: str = ""
    is_definition: bool = False


def own_path(name: str | Path) -> Path:
    """The path of something in the folder. Raises InputError if it leads out."""
    path = Path(name)
    if not str(name) or path.anchor or ".." in path.parts or not is_within(path, Path.cwd()):
        raise InputError(Problem(OUTSIDE, str(name)))
    return path


def new_name(field: str, name: str) -> str:
    """Check a name that the user gave to a new file or folder, in the field called `field`."""
    if not name:
        raise InputError(f"{field}: is empty; type one")
    if _FORBIDDEN.search(name) or len(name.encode(errors="replace")) > _LONGEST_NAME:
        advice = "keep it short, and to letters, digits, spaces and hyphens"
        raise InputError(f"{field}: {quoted(name)} cannot be the name of a file; {advice}")
    return name


def fingerprint(path: Path) -> str:
    """The hash of a small file, which a page sends back when it saves. It is blank if there is no such file."""
    return str(read_text(path, str(path))[1].sha256) if is_file(path) else ""


def save(path: Path, text: str, seen: str, is_unedited: Callable[[bytes], bool] = lambda _: True) -> str:
    """Write a file, unless it has changed since a page loaded it with the fingerprint `seen`. Gives the new one.

    The file that it replaces is kept as a copy, unless `is_unedited` says that nothing in it would be lost.
    """
    content = text.encode(errors="replace")
    with SAVING:
        if fingerprint(own_path(path)) not in (seen, ""):
            fault = "has changed since this page opened it, perhaps in another tab" if seen else "already exists"
            raise InputError(f"name: {path} {fault}; type another name, and your edits are saved under that")
        write_new_file(str(path), path.name, content, True, (), is_unedited)
    return hashlib.sha256(content).hexdigest()


def config_path(value: str) -> Path:
    """The file of a config that a form names: a bundled one, or one in the folder."""
    name = value.removeprefix(BUNDLED)
    path = BundledKind.CONFIGS.file_called(name) if name != value else own_path(value)
    if not (path and is_file(path)):
        raise InputError(Problem("there is no such config; choose one from the list", name))
    return path


def bundled_configs() -> list[Listed]:
    """The configs that come with housesim."""
    catalog = _catalog()
    names = {each.name: each.title for each in catalog.games}
    return [
        Listed(
            BUNDLED + each.name,
            each.name,
            each.title or each.name,
            names.get(each.game) or each.game.replace("-", " ").title(),
        )
        for each in catalog.configs
    ]


def rule_packs() -> dict[str, str]:
    """The name of the place of each bundled rule pack, by the pack's name."""
    return {each.name: each.title for each in _catalog().jurisdictions}


def own_configs(with_definitions: bool = False) -> list[Listed]:
    """The configs in the folder and in its `configs`. One that cannot be read is listed too, to be mended."""
    listed = []
    for path in (each for each in _yaml_files() if not each.name.endswith(GUESS_SUFFIX)):
        values: object = {"game": ""}
        with suppress(InputError):
            values = values_of(*read_text(path, str(path)))
        title, game, base, defines = (value_at(values, (key,)) for key in ("name", "game", "extends", "defines"))
        if (game, base) != (None, None) or (defines and with_definitions):
            name = path.as_posix()
            listed.append(Listed(name, name, title if isinstance(title, str) else "", is_definition=bool(defines)))
    return listed


def columns_files() -> list[str]:
    """The saved mappings of columns, and any guesses that an audit wrote."""
    return [path.as_posix() for path in _yaml_files() if path.name.endswith(GUESS_SUFFIX)]


def entries_of(folder: Path) -> list[Path]:
    """What is in a folder, by name, but for hidden files and links that lead out. Empty if there is no such folder."""
    with suppress(OSError):
        if is_within(folder, here := Path.cwd()):
            shown = (path for path in folder.iterdir() if not path.name.startswith("."))
            return sorted(path for path in shown if not os.path.islink(path) or is_within(path, here))  # noqa: PTH114
    return []


def _yaml_files() -> Iterator[Path]:
    for folder in (Path(), Path(BundledKind.CONFIGS), Path(BundledKind.GAMES)):
        yield from (path for path in entries_of(folder) if path.suffix.lower() in (".yaml", ".yml") and is_file(path))
