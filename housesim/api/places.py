"""Where a command is told to write."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from housesim.api.commands import Place
from housesim.core.errors import Problem, Problems
from housesim.core.words import choose
from housesim.report.folder import FORMATS, ReportFolder

_FORMATS = {name: name for name in FORMATS}


def report_folder(
    problems: Problems,
    out: Place | None,
    overwrite: bool,
    format: str | Sequence[str],
    wanted: bool,
    log: Path | None = None,
) -> ReportFolder | None:
    names = format if isinstance(format, list | tuple) else str(format).split(",")
    formats = [each for name in names if (each := problems.parse("format", partial(choose, choices=_FORMATS), name))]
    path = given_path(problems, "out", out)
    return problems.attempt(partial(ReportFolder, path, overwrite, log, formats)) if wanted else None


def given_path(problems: Problems, name: str, given: Place | None) -> Path | None:
    # An unset shell variable must not mean the working folder.
    if given == "":
        problems.add(Problem(f"{name}: is empty; give a path, or leave it out"))
    return Path(given) if given else None
