"""Puts a report on disk: whole or not at all, and over no file but an earlier report's, when asked to."""

import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from housesim.core.errors import InputError, Problem
from housesim.core.files import (
    check_replaceable,
    check_writable,
    clear_abandoned,
    is_among,
    keep_a_copy,
    partial_folder,
    write_to_disk,
    writing,
)
from housesim.document.model import CommandResult
from housesim.report.layout import (
    DEFAULT_PARENT,
    FORMATS,
    MANIFEST,
    PAGE,
    RESULT,
    STATE_FOLDER,
    Destination,
    files_of_report,
    formats_with_html,
    hashes_in_manifest,
    log_within,
    own_names_in,
)
from housesim.report.manifest import Provenance
from housesim.report.replacing import NewLog, move_in, restore_report, staging_in

_LONGEST_STEM = 60


@dataclass(frozen=True)
class PendingReport:
    """A report that becomes files once it is known where it goes, and in which formats."""

    result: CommandResult
    provenance: Provenance
    render: Callable[[Destination], Mapping[str, bytes]]


class ReportFolder:
    """Where a report will go. Making one checks the place, so that a long run is not wasted.

    `inputs` are the files that the command reads. `names` are those of the report's files that are known beforehand,
    besides the ones that every report has.
    """

    warnings: Sequence[Problem] = ()
    """After `write`, one for each edited file that was copied, and each that could be taken for part of the report."""

    def __init__(
        self,
        out: Path | None,
        overwrite: bool,
        log: Path | None = None,
        formats: Collection[str] = (),
        inputs: Collection[Path] = (),
        names: Collection[str] = (),
    ) -> None:
        self._formats = formats_with_html(formats)
        self._out, self._overwrite, self._inputs = out, overwrite, list(inputs)
        if out and log and _is_in_the_way(log, out):
            raise InputError(Problem("is where the report goes; choose another --log", str(log)))
        with writing(out or DEFAULT_PARENT):
            check_writable(out or DEFAULT_PARENT)
            if out:
                restore_report(out)
                for folder in (out, out.parent):
                    clear_abandoned(folder)
                self._files_to_replace(out, [*(FORMATS[each] for each in self._formats), MANIFEST, RESULT, *names])

    def write(self, report: PendingReport | Mapping[str, bytes], stem: str, log: NewLog | None = None) -> Path:
        """Write the files, and give the path of the page. `stem` names a folder that the user did not."""
        with writing(self._out or DEFAULT_PARENT):
            if isinstance(report, PendingReport):
                self._inputs += [source.path for source in report.provenance.inputs if source.path]
                report = report.render(Destination(self._out or DEFAULT_PARENT / "new", self._formats))
            if self._out and self._out.is_dir():
                self._write_into(self._out, report, log)
                return self._out.absolute() / PAGE
            return self._write_anew(report, stem, log).absolute() / PAGE

    def _write_anew(self, files: Mapping[str, bytes], stem: str, log: NewLog | None) -> Path:
        with partial_folder(self._out.parent if self._out else DEFAULT_PARENT) as staging:
            _write_files(staging, files)
            folder = staging.rename(self._out) if self._out else _rename_anew(staging, stem)
            try:
                if log:
                    log.put_in_place()
            except InputError:
                folder.rename(staging)
                raise
            return folder

    def _write_into(self, folder: Path, files: Mapping[str, bytes], log: NewLog | None) -> None:
        with staging_in(folder) as staging:
            _write_files(staging, files)
            old, old_log = self._files_to_replace(folder, files), log_within(folder)
            intact = {MANIFEST, *files_of_report(folder)}
            copies = [keep_a_copy(folder / name) for name in old if name not in intact]
            # The page is the first to go and the last to come, so it is never beside another report's figures.
            new = {name: files[name] for name in sorted(files, key=lambda name: name == PAGE)}
            move_in(folder, sorted(old, key=lambda name: name != PAGE), new, log)
        current = [*(folder / name for name in files), *([log.path] if log else [])]
        left = dict.fromkeys([*(folder / name for name in own_names_in(folder)), *old_log])
        message = "is no part of the new report, and was left as it is; move it away if it is out of date"
        self.warnings = [*copies, *(Problem(message, str(path)) for path in left if not is_among(path, current))]

    def _files_to_replace(self, folder: Path, names: Collection[str]) -> list[str]:
        """The earlier report's files. Refuses if they may not go, or if another file has one of the new `names`."""
        for link in (folder / name for name in ("tables", STATE_FOLDER) if (folder / name).is_symlink()):
            raise InputError(Problem("is a link to another place; remove it, or choose another --out", str(link)))
        listed = hashes_in_manifest(folder)
        edited = {name for name in names if name in listed and (folder / name).is_file()}
        earlier = sorted(files_of_report(folder) | edited | ({MANIFEST} if listed else set()))
        for name in dict.fromkeys([*names, *earlier]):
            if is_among(folder / name, self._inputs):
                message = "is an input of this command, and the report would replace it; choose another --out"
                raise InputError(Problem(message, str(folder / name)))
            if (folder / name).is_dir():
                raise InputError(Problem(f"has a folder called {name}; choose another --out", str(folder)))
            if os.path.lexists(folder / name) and name not in earlier:
                message = f"already holds {name}, which is not listed in a housesim manifest there"
                raise InputError(Problem(f"{message}; move it, or choose another --out", str(folder)))
        if earlier and not self._overwrite:
            # A table of the user's may yet prove to be in the way.
            advice = "" if _has_unclaimed_tables(folder) else ", or add --overwrite to replace the report"
            name = PAGE if PAGE in earlier else earlier[0]
            raise InputError(Problem(f"already holds {name}; choose another --out{advice}", str(folder)))
        for name in earlier:
            check_replaceable(folder / name)
        return earlier


def _is_in_the_way(log: Path, out: Path) -> bool:
    is_a_table = _is_within(log, out / "tables") and _is_within(out / "tables", log.parent)
    return is_a_table or _is_within(out, log) or _is_within(log, out / STATE_FOLDER)


def _is_within(path: Path, folder: Path) -> bool:
    """Case is ignored, as it is on most users' disks."""
    return Path(os.path.realpath(path).casefold()).is_relative_to(os.path.realpath(folder).casefold())


def _write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        write_to_disk(folder / name, content)


def safe_stem(stem: str) -> str:
    """A name made short and safe for a folder."""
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


def _has_unclaimed_tables(folder: Path) -> bool:
    return any(name.startswith("tables/") for name in set(own_names_in(folder)) - files_of_report(folder))
