"""Checks where a command is told to write its report and its hand log, and puts them there."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from housesim.api.arguments import FilePath, given_path
from housesim.banked.game import HouseGame
from housesim.config.lookup import is_file
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.files import (
    WriteError,
    check_replaceable,
    check_writable,
    clear_abandoned,
    flush_to_disk,
    has_hash,
    keep_a_copy,
    nearest_existing,
    replacing,
    sha256_of,
    writing,
)
from housesim.core.words import choose, listed
from housesim.document.model import CommandResult
from housesim.game_interface import Game, LogFile
from housesim.games import LoadedConfig
from housesim.records.logs import finished_log, is_simulated
from housesim.report.folder import PendingReport, ReportFolder
from housesim.report.layout import DEFAULT_PARENT, FORMATS, PAGE, PLAN, STATE_FOLDER, config_names, hash_of_log
from housesim.report.manifest import Provenance
from housesim.report.replacing import NewLog

_FORMATS = {name: name for name in FORMATS}


class _CapturingFolder(ReportFolder):
    def __init__(self) -> None:
        self.reports: list[PendingReport] = []

    def write(self, report: PendingReport | Mapping[str, bytes], stem: str, log: NewLog | None = None) -> Path:
        assert isinstance(report, PendingReport)
        self.reports.append(report)
        return Path(PAGE)


_capturing: ContextVar[_CapturingFolder | None] = ContextVar("withheld", default=None)


@contextmanager
def capturing_reports() -> Iterator[list[PendingReport]]:
    """Collect the reports that commands would write, unwritten, so that `verify` can reuse the commands."""
    capturing = _CapturingFolder()
    token = _capturing.set(capturing)
    try:
        yield capturing.reports
    finally:
        _capturing.reset(token)


def are_reports_captured() -> bool:
    """Whether the caller is inside `capturing_reports`, and so must write nothing."""
    return _capturing.get() is not None


def report_folder(
    problems: Problems,
    out: FilePath | None,
    overwrite: bool,
    format: str | Sequence[str],
    wanted: bool,
    log: Path | None = None,
    is_a_run: bool = False,
    configs: Sequence[LoadedConfig] = (),
    inputs: Sequence[Path] = (),
) -> ReportFolder | None:
    """Check `--out` and `--format`, and give the folder for the report; None if no report is `wanted`.

    The report may replace none of the files of `configs`, and none of the other `inputs`.
    """
    if capturing := _capturing.get():
        return capturing
    names = format if isinstance(format, list | tuple) else str(format).split(",")
    formats = [each for name in names if (each := problems.parse("format", partial(choose, choices=_FORMATS), name))]
    path = given_path(problems, "out", out)
    if path and wanted and not is_a_run and is_file(path / STATE_FOLDER / PLAN):
        problems.add(Problem("another run is writing here, or is unfinished; choose another --out", str(path)))
    read = [*inputs, *files_read(configs)]
    checked = partial(ReportFolder, path, overwrite, log, formats, read, config_names(len(configs)))
    return problems.attempt(checked) if wanted else None


def files_read(configs: Sequence[LoadedConfig]) -> list[Path]:
    """The paths of all the files behind `configs`."""
    return [source.path for config in configs for source in config.sources if source.path]


def bundled_definitions(configs: Sequence[LoadedConfig]) -> dict[str, Any]:
    """The definition of each bundled house game that `configs` name, as written, for a manifest's `definitions`.

    A user's own definition is not among them, since its resolved config holds it.
    """
    definitions = (each.game.table.definition for each in configs if isinstance(each.game, HouseGame))
    return {each.key: each.as_yaml for each in definitions if not each.is_custom}


def distinct_names(configs: Sequence[LoadedConfig]) -> list[str]:
    """A name for each config: that of its file, with its number if another has the same."""
    names = [config.short_name for config in configs]
    return [f"{name} ({number})" if names.count(name) > 1 else name for number, name in enumerate(names, 1)]


def provenance_of(
    command: str, configs: Sequence[LoadedConfig], variants: Sequence[LoadedConfig] = (), /, **details: object
) -> Provenance:
    """What a report was made from, for a command that reads only configs. Of their `variants`, it names the files."""
    inputs = {(source.label, source.sha256): source for config in (*configs, *variants) for source in config.sources}
    resolved = [config.resolved() for config in configs]
    return Provenance(
        command, resolved, list(inputs.values()), {**details, "definitions": bundled_definitions(configs)}
    )


def with_report(
    result: CommandResult,
    folder: ReportFolder | None,
    provenance: Callable[[], Provenance],
    stem: str,
    log: NewLog | None = None,
) -> CommandResult:
    """Write the report, if there is a folder for it, and add its page and the folder's warnings to the result."""
    page = None
    if folder:
        # Matplotlib is slow to import, and a command without a report has no use for it.
        from housesim.report.contents import report_files

        page = folder.write(report_files(result, provenance()), stem, log)
        result = result.warned(folder.warnings)
    elif log:
        log.put_in_place()
    return replace(result, data={**result.data, "report": page})


_UNCLAIMED = "already exists, and is not the log of a run; move it, or choose another --log"


class LogDestination:
    """Where a hand log will go. Making one checks the place, so that a long run is not wasted.

    The log is written whole or not at all. A file there is replaced if a report's manifest gives its hash as that of a
    log. Another run's log, whose manifest is elsewhere or was never written, is first copied. Any other file stays.
    """

    def __init__(self, path: Path, game: Game, out: Path | None) -> None:
        self.warnings: list[Problem] = []
        self.path, self._game = path, game
        self.suffix = path.suffix.lower()
        if self.suffix not in game.log_suffixes:
            raise self._refusal(f"names no log format; end the name with {listed(game.log_suffixes, 'or')}")
        with writing(path):
            if path.is_dir():
                raise self._refusal("is a folder; name a file for the log")
            check_writable(path.parent)
            clear_abandoned(path.parent)
            self._found = self._size_and_time()
            self._is_unclaimed = self._found is not None and not _is_claimed(path, out)
            if self._found and not (path.is_file() and is_simulated(path)):
                raise self._refusal(_UNCLAIMED)
            check_replaceable(path)

    def check_overwrite(self, overwrite: bool) -> None:
        """Refuse to replace an earlier log without `--overwrite`."""
        if self._found and not overwrite:
            raise self._refusal("already exists; choose another --log, or add --overwrite to replace it")

    def check_room(self, count: int, written: Path | None) -> None:
        """Refuse a log of `count` hands or events that cannot fit on the disk. `written` is its part so far."""
        needed = self._game.minimum_log_bytes(count, self.suffix)
        with writing(self.path):
            free = shutil.disk_usage(nearest_existing(self.path)).free
            needed -= written.stat().st_size if written and written.exists() else 0
        if needed > free:
            room = f"needs over {needed / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB are free"
            advice = f"make room, play fewer {self._game.settings.run_unit}, or choose another place"
            raise WriteError(Problem(f"{room}; {advice}", str(self.path)))

    @contextmanager
    def finished(self, written: Path) -> Iterator[tuple[LogFile, NewLog]]:
        """Finish the temporary file `written`. Yields the log to read back, and the means to move it into place."""
        spare = written.with_suffix(".whole")
        with writing(self.path):
            try:
                whole = finished_log(self.suffix, written, spare)
                flush_to_disk(whole)
                sha256 = sha256_of(whole)
                yield LogFile(whole, self.suffix), NewLog(self.path, sha256, partial(self._put_in_place, whole, sha256))
            finally:
                spare.unlink(missing_ok=True)

    def _put_in_place(self, whole: Path, sha256: str) -> None:
        with writing(self.path), replacing(self.path):
            # A file may have come, or changed, during the run.
            now = self._size_and_time()
            if now and (self._is_unclaimed or now != self._found) and not has_hash(self.path, sha256):
                if now != self._found:
                    raise self._refusal(_UNCLAIMED)
                self.warnings.append(keep_a_copy(self.path))
            whole.replace(self.path)

    def _size_and_time(self) -> tuple[int, int] | None:
        if not os.path.lexists(self.path):
            return None
        status = self.path.lstat()
        return status.st_size, status.st_mtime_ns

    def _refusal(self, message: str) -> InputError:
        return InputError(Problem(message, str(self.path)))


def _is_claimed(log: Path, out: Path | None) -> bool:
    if not (log.is_file() and os.access(log, os.R_OK)):
        return False
    sha256 = sha256_of(log)
    folders = [*([out] if out else []), log.parent, *DEFAULT_PARENT.glob("*")]
    return any(hash_of_log(folder) == sha256 for folder in folders)
