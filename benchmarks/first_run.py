"""The CPU time of whole commands, as a ratio to that of release 0.1.0: the first run of poker, and two quick ones."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import cpu_seconds_of_children, medians, ratio_in_words

ROUNDS = 3

_RELEASE_COMMIT = "71cc8fd"
_REPOSITORY = Path(__file__).parents[1]


def command_seconds(source: Path, command: str, cache: Path | None) -> float:
    """The CPU seconds of a command of the housesim in the folder `source`. With no `cache`, it has an empty one."""
    with TemporaryDirectory() as folder:
        own = {"PYTHONPATH": str(source), "HOUSESIM_CACHE": str(cache or Path(folder, "cache"))}
        # An installed package has its bytecode.
        environment = os.environ | own | {"PYTHONDONTWRITEBYTECODE": ""}
        before = cpu_seconds_of_children()
        arguments = [sys.executable, "-m", "housesim", *command.split()]
        subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, check=True)
    return cpu_seconds_of_children() - before


def against_first_release() -> None:
    print("CPU seconds of a whole command, taking turns with release 0.1.0")
    archive = subprocess.run(["git", "archive", _RELEASE_COMMIT], cwd=_REPOSITORY, capture_output=True, check=True)
    with TemporaryDirectory() as release, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)
        files.extractall(release)
        caches = {_REPOSITORY: Path(release, "cache-now"), Path(release): Path(release, "cache-then")}
        for command in ("--help", "run massachusetts"):
            rounds = [[command_seconds(x, command, caches[x]) for x in caches] for _ in range(2 * ROUNDS)]
            _show(command, rounds[1:])
        _show("first run holdem", [[command_seconds(x, "run holdem", None) for x in caches] for _ in range(ROUNDS)])


def _show(label: str, rounds: list[list[float]]) -> None:
    now, then = medians(rounds)
    print(f"  {label:18} {now:>6.2f}  at 0.1.0 {then:>6.2f}  {ratio_in_words(rounds)}", flush=True)


if __name__ == "__main__":
    against_first_release()
