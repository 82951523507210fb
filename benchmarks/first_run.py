"""The CPU time of the first `housesim run holdem`, with an empty cache, as a ratio to that of release 0.1.0."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

ROUNDS = 3

_RELEASE_COMMIT = "71cc8fd"
_REPOSITORY = Path(__file__).parents[1]


def first_run_seconds(source: Path) -> float:
    """The CPU seconds that the housesim in the folder `source` takes to compile, play and write its report."""
    with TemporaryDirectory() as folder:
        environment = os.environ | {"PYTHONPATH": str(source), "HOUSESIM_CACHE": str(Path(folder, "cache"))}
        command = [sys.executable, "-m", "housesim", "run", "holdem"]
        before = os.times()
        subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
        after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def against_first_release(rounds: int = ROUNDS) -> None:
    print("CPU seconds of the first run, with an empty cache")
    archive = subprocess.run(["git", "archive", _RELEASE_COMMIT], cwd=_REPOSITORY, capture_output=True, check=True)
    with TemporaryDirectory() as release, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)
        files.extractall(release)
        seconds = [(first_run_seconds(_REPOSITORY), first_run_seconds(Path(release))) for _ in range(rounds)]
    now, then = map(median, zip(*seconds, strict=True))
    ratios = [one / two for one, two in seconds]
    print(
        f"  run holdem {now:>6.1f}  at 0.1.0 {then:>6.1f}  {median(ratios):.2f} times "
        f"({min(ratios):.2f} to {max(ratios):.2f})",
        flush=True,
    )


if __name__ == "__main__":
    against_first_release()
