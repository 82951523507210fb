"""Finds the files that an audit is to read, and detects the format of each."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PureWindowsPath

from housesim.auditing.findings import RecordCounts
from housesim.core.confinement import OUTSIDE, is_out_of_bounds
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.files import sha256_of
from housesim.records.formats import Format, detect_format
from housesim.records.text import UnreadableError
from housesim.report.layout import MANIFEST, files_of_report

GUESS_SUFFIX = ".columns.yaml"
"""Ends the name of a columns file that the audit wrote. Such a file is never taken for a record."""

_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx")
Advance = Callable[[int], None]
"""Reports progress, in bytes of input."""


@dataclass(frozen=True)
class InputFile:
    """A readable input file and its format. `label` is the path as the user gave it, which findings use too."""

    path: Path
    label: str
    format: Format
    size: int = 0

    @cached_property
    def name(self) -> str:
        """The file's name without its folder. It is split at either slash, so reports match on any system."""
        return PureWindowsPath(self.label).name

    @property
    def stem(self) -> str:
        """The file's name without its extension. The end of a date, as in `14.03.2026`, is no extension."""
        return re.sub(r"\.[A-Za-z]\w{0,7}$", "", self.name)


@dataclass
class Input:
    """One file given to an audit: its size, hash, format and record counts, or the `fault` that made it unreadable."""

    path: Path
    label: str
    size: int = 0
    sha256: str | None = None
    format: Format | None = None
    fault: UnreadableError | None = None
    original: "Input | None" = None
    """The earlier input of which this is a copy, byte for byte."""
    counts: RecordCounts = field(default_factory=RecordCounts)

    @property
    def file(self) -> InputFile:
        """This input as an InputFile. Only for one whose format was detected."""
        assert self.format is not None
        return InputFile(self.path, self.label, self.format, self.size)


def find_inputs(paths: Sequence[str], settings_files: Collection[Path] = ()) -> list[Input]:
    """Hash and identify the files at `paths`, and mark exact copies. Raises InputError for a missing path.

    A folder is read recursively in order of name, without its hidden files, housesim's own reports and
    `settings_files`. One with nothing else in it is an InputError too.
    """
    problems = Problems()
    found: list[Input] = []
    own = {path.resolve() for path in settings_files}
    for given in paths:
        path = Path(os.path.expanduser(given))  # noqa: PTH111 (Path's can raise)
        if not given:
            problems.add(Problem("a path is empty; name a file or a folder"))
        elif os.path.isdir(path):  # noqa: PTH112 (Path's can raise)
            within = [each for each in _walk(path, set()) if not _is_among(each.path, own)]
            problems.add(*([] if within else [Problem("is a folder with no records in it", given)]))
            found += within
        elif os.path.isfile(path):  # noqa: PTH113
            found.append(Input(path, printable_name(given)))
        else:
            fault = (
                "is not a plain file; save the records to one"
                if os.path.lexists(path)
                else "there is no such file or folder"
            )
            problems.add(Problem(fault, given))
    if not paths:
        raise InputError("nothing to audit; name a file or a folder")
    problems.raise_any()
    originals: dict[str | None, Input] = {}
    for each in found:
        _identify(each)
        if not each.fault and (original := originals.setdefault(each.sha256, each)) is not each:
            each.original = original
    return found


def _is_among(path: Path, resolved: Collection[Path]) -> bool:
    # Resolving every path would take longer than reading a small file.
    return (os.path.islink(path) or any(path.name == each.name for each in resolved)) and path.resolve() in resolved  # noqa: PTH114


def _walk(folder: Path, visited: set[Path]) -> Iterator[Input]:
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        yield Input(folder, printable_name(str(folder)), fault=UnreadableError(f"cannot be read: {error.strerror}"))
        return
    written = files_of_report(folder)
    reports = {folder / name for name in (*written, MANIFEST)} if written else set()
    for path in entries:
        name = path.name.lower()
        if name.startswith((".", "~$")) or name.endswith(GUESS_SUFFIX) or name in _SYSTEM_FILES or path in reports:
            continue
        if is_out_of_bounds(path):
            yield Input(path, printable_name(str(path)), fault=UnreadableError(OUTSIDE))
        elif os.path.isdir(path):  # noqa: PTH112
            yield from (each for each in _walk(path, visited) if each.path not in reports)
        else:
            fault = None if os.path.isfile(path) else UnreadableError("is not a plain file")  # noqa: PTH113
            yield Input(path, printable_name(str(path)), fault=fault)


def _identify(found: Input) -> None:
    if found.fault:
        return
    try:
        found.size, found.sha256 = found.path.stat().st_size, sha256_of(found.path)
        found.format = detect_format(found.path)
    except OSError as error:
        found.fault = UnreadableError(f"cannot be read: {error.strerror}")
    except UnreadableError as error:
        found.fault = error


def printable_name(name: str) -> str:
    """A file's name with any bytes that are not valid text replaced."""
    return name.encode(errors="replace").decode()
