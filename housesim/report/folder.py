"""Puts a report on disk: whole or not at all, and never over another unasked."""

import json
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from housesim.core.errors import InputError, Problem
from housesim.core.files import check_writable, partial_path, sha256_of, writing

if TYPE_CHECKING:
    from housesim.document.model import Answer
    from housesim.report.manifest import Provenance

PAGE = "report.html"
PDF = "report.pdf"
WORKBOOK = "report.xlsx"
MANIFEST = "manifest.json"
RESULT = "result.json"
DEFAULT_PARENT = Path("reports")
STATE_FOLDER = ".housesim-run"
"""Inside the folder of a run that has not finished."""
PLAN = "plan.json"

FORMATS = {"html": PAGE, "pdf": PDF, "xlsx": WORKBOOK}

_OWN_NAMES = (*FORMATS.values(), MANIFEST, RESULT, "resolved-config*.yaml", "tables/*.csv")
_LONGEST_STEM = 60


@dataclass(frozen=True)
class Destination:
    folder: Path
    formats: Sequence[str]


@dataclass(frozen=True)
class Draft:
    """A report that becomes files once it is known where it goes, and in which formats."""

    answer: "Answer"
    provenance: "Provenance"
    render: Callable[[Destination], Mapping[str, bytes]]


class ReportFolder:
    """Where a report will go. Making one checks the place, so that a long run is not wasted."""

    def __init__(
        self, out: Path | None, overwrite: bool, log: Path | None = None, formats: Collection[str] = ()
    ) -> None:
        # The page is always written: a script is given its path, and an overwrite ends with it.
        self._formats = [name for name in FORMATS if name == "html" or name in formats]
        self._out = out
        self._overwrite = overwrite
        with writing(out or DEFAULT_PARENT):
            check_writable(out or DEFAULT_PARENT)
            if out:
                self._refuse_to_replace(out, own_names_in(out))
        if (
            out
            and log
            and (out.resolve().is_relative_to(log.resolve()) or log.resolve().parent == out.resolve() / "tables")
        ):
            raise InputError(Problem("is where the report goes; choose another --log", str(log)))

    def write(self, report: Draft | Mapping[str, bytes], stem: str) -> Path:
        """Write the files, and give the path of the page. `stem` names a folder that the user did not."""
        with writing(self._out or DEFAULT_PARENT):
            destination = Destination(self._out or DEFAULT_PARENT / "new", self._formats)
            files = report.render(destination) if isinstance(report, Draft) else report
            existing = self._out if self._out and self._out.is_dir() else None
            parent = existing or (self._out.parent if self._out else DEFAULT_PARENT)
            with partial_path(parent) as staging:
                for name, content in files.items():
                    _write_file(staging / "new" / name, content)
                if existing:
                    self._move_into(existing, staging, files)
                    return existing.absolute() / PAGE
                folder = (staging / "new").rename(self._out) if self._out else _rename_anew(staging / "new", stem)
                return folder.absolute() / PAGE

    def _refuse_to_replace(self, folder: Path, names: Collection[str]) -> None:
        for name in names:
            if (folder / name).is_dir():
                raise InputError(Problem(f"has a folder called {name}; choose another --out", str(folder)))
            if os.path.lexists(folder / name) and not self._overwrite:
                message = f"already holds {name}; choose another --out, or add --overwrite to replace the report"
                raise InputError(Problem(message, str(folder)))

    def _move_into(self, folder: Path, staging: Path, names: Collection[str]) -> None:
        """Replace a report's own files and leave the user's alone. The page is the first to go and the last to come."""
        self._refuse_to_replace(folder, names)
        others = sorted({*names, *files_of_report(folder)} - {PAGE})
        moves = [(folder / name, staging / "old" / name) for name in (PAGE, *others) if os.path.lexists(folder / name)]
        moves += [(staging / "new" / name, folder / name) for name in (*others, PAGE) if name in names]
        done = []
        try:
            for source, target in moves:
                target.parent.mkdir(parents=True, exist_ok=True)
                done.append((source, target))
                source.rename(target)
        except BaseException:
            for source, target in reversed(done):
                if not os.path.lexists(source):
                    target.rename(source)
            raise


def _write_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def safe_stem(stem: str) -> str:
    return re.sub(r"[^\w-]+", "-", stem)[:_LONGEST_STEM].strip("-") or "report"


def _rename_anew(finished: Path, stem: str) -> Path:
    name = f"{safe_stem(stem)}-{datetime.now():%Y%m%d-%H%M%S}"
    numbers = count(2)
    folder = DEFAULT_PARENT / name
    while True:
        try:
            return finished.rename(folder)
        except OSError:
            # A folder with anything in it cannot be renamed over, so two runs never take the same name.
            if not os.path.lexists(folder):
                raise
            folder = DEFAULT_PARENT / f"{name}-{next(numbers)}"


def files_of_report(folder: Path) -> set[str]:
    """The files that are still just as an earlier report's manifest says that it wrote them."""
    hashes = hashes_in_manifest(folder)
    present = {name: folder / name for name in own_names_in(folder) if name in hashes}
    return {name for name, path in present.items() if path.is_file() and hashes[name] == sha256_of(path)}


def own_names_in(folder: Path) -> list[str]:
    """What is there under a name that a report might use."""
    return [path.relative_to(folder).as_posix() for name in _OWN_NAMES for path in sorted(folder.glob(name))]


def hashes_in_manifest(folder: Path) -> dict[str, object]:
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes())["files"])
    except (OSError, ValueError, LookupError, TypeError):
        return {}
