"""Where a command is told to write."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from pathlib import Path

from housesim.api.commands import Place
from housesim.config.lookup import is_file
from housesim.core.errors import Problem, Problems
from housesim.core.words import choose
from housesim.report.folder import FORMATS, PAGE, PLAN, STATE_FOLDER, Draft, ReportFolder

_FORMATS = {name: name for name in FORMATS}


class _Withheld(ReportFolder):
    def __init__(self) -> None:
        self.drafts: list[Draft] = []

    def write(self, report: Draft | Mapping[str, bytes], stem: str) -> Path:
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
) -> ReportFolder | None:
    if withheld := _withheld.get():
        return withheld
    names = format if isinstance(format, list | tuple) else str(format).split(",")
    formats = [each for name in names if (each := problems.parse("format", partial(choose, choices=_FORMATS), name))]
    path = given_path(problems, "out", out)
    if path and wanted and not is_a_run and is_file(path / STATE_FOLDER / PLAN):
        problems.add(Problem("another run is writing here, or is unfinished; choose another --out", str(path)))
    return problems.attempt(partial(ReportFolder, path, overwrite, log, formats)) if wanted else None


def given_path(problems: Problems, name: str, given: Place | None) -> Path | None:
    # An unset shell variable must not mean the working folder.
    if given == "":
        problems.add(Problem(f"{name}: is empty; give a path, or leave it out"))
    return Path(given) if given else None
