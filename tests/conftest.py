import os
import textwrap

import pytest
from hypothesis import HealthCheck, settings

from housesim.cli.shell import execute

# As the command line does, since the test workers keep every core busy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def work_folder(tmp_path, monkeypatch):
    """Every test starts in an empty folder, as a user would."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def write(work_folder):
    def write_file(name, content):
        path = work_folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return name

    return write_file


@pytest.fixture
def cli(capsys):
    """Runs a command, and gives its exit code, standard output and standard error."""

    def run_command(*arguments):
        code = execute(arguments)
        return code, *capsys.readouterr()

    return run_command
