"""Where a command is told to write."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from pathlib import Path

from housesim.api.arguments import Place
from housesim.config.lookup import is_file
from housesim.core.errors import Problem, Problems
from housesim.core.words import choose
from housesim.document.model import CommandResult
from housesim.games import LoadedConfig
from housesim.report.folder import FORMATS, PAGE, PLAN, STATE_FOLDER, Draft, ReportFolder, config_names
from housesim.report.manifest import Provenance
from housesim.report.replacing import NewLog

_FORMATS = {name: name for name in FORMATS}


class _Withheld(ReportFolder):
    def __init__(self) -> None:
        self.drafts: list[Draft] = []

    def write(self, report: Draft | Mapping[str, bytes], stem: str, log: NewLog | None = None) -> Path:
        assert isinstance(report, Draft)
        self.drafts.append(report)
        return Path(PAGE)


_withheld: ContextVar[_Withheld | None] = ContextVar("withheld", default=None)


@contextmanager
def reports_withheld() -> Iterator[list[Draft]]:
    """Gathers the reports that commands would write, so that `verify` needs no second way to compute one."""
    withheld = _Withheld()
    token = _withheld.set(withheld)
    try:
        yield withheld.drafts
    finally:
        _withheld.reset(token)


def are_reports_withheld() -> bool:
    return _withheld.get() is not None


def report_folder(
    problems: Problems,
    out: Place | None,
    overwrite: bool,
    format: str | Sequence[str],
    wanted: bool,
    log: Path | None = None,
    is_a_run: bool = False,
    configs: Sequence[LoadedConfig] = (),
    inputs: Sequence[Path] = (),
) -> ReportFolder | None:
    """The report may replace none of the files of `configs`, and none of the other `inputs`."""
    if withheld := _withheld.get():
        return withheld
    names = format if isinstance(format, list | tuple) else str(format).split(",")
    formats = [each for name in names if (each := problems.parse("format", partial(choose, choices=_FORMATS), name))]
    path = given_path(problems, "out", out)
    if path and wanted and not is_a_run and is_file(path / STATE_FOLDER / PLAN):
        problems.add(Problem("another run is writing here, or is unfinished; choose another --out", str(path)))
    read = [*inputs, *files_read(configs)]
    checked = partial(ReportFolder, path, overwrite, log, formats, read, config_names(len(configs)))
    return problems.attempt(checked) if wanted else None


def files_read(configs: Sequence[LoadedConfig]) -> list[Path]:
    return [source.path for config in configs for source in config.sources if source.path]


def with_report(
    answer: CommandResult,
    folder: ReportFolder | None,
    provenance: Callable[[], Provenance],
    stem: str,
    log: NewLog | None = None,
) -> CommandResult:
    """Write the report, if there is a folder for it, and add its page and the folder's warnings to the answer."""
    page = None
    if folder:
        # Matplotlib is slow to import, and a command without a report has no use for it.
        from housesim.report.contents import report_files

        page = folder.write(report_files(answer, provenance()), stem, log)
        answer = answer.warned(folder.warnings)
    elif log:
        log.put_in_place()
    return replace(answer, data={**answer.data, "report": page})


def given_path(problems: Problems, name: str, given: Place | None) -> Path | None:
    # An unset shell variable must not mean the working folder.
    if given == "":
        problems.add(Problem(f"{name}: is empty; give a path, or leave it out"))
    return Path(given) if given else None
