"""A full disk and a lack of memory, both simulated."""

import errno
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pyarrow
import pytest
from pyarrow import parquet

import housesim
from housesim.api import resuming
from tests.support import on_disk

pytestmark = pytest.mark.slow

NO_ROOM = OSError(errno.ENOSPC, "No space left on device")


def raising(error):
    def stand_in(*_arguments, **_options):
        raise error

    return stand_in


@pytest.fixture
def fill(monkeypatch):
    """Makes one folder's disk full: the system then refuses to flush any file within it."""
    honest = os.fsync

    def fill_folder(folder):
        def fsync(descriptor):
            if any(os.path.samestat(os.fstat(descriptor), path.stat()) for path in Path(folder).rglob("*")):
                raise NO_ROOM
            honest(descriptor)

        Path(folder).mkdir()
        monkeypatch.setattr(os, "fsync", fsync)

    return fill_folder


@pytest.mark.parametrize("seconds_between_saves", [0, 1000])
@pytest.mark.parametrize("log", ["logs/x.csv", "logs/x.parquet"])
@pytest.mark.parametrize("full", ["logs", "out"])
def test_a_run_names_the_one_of_its_two_folders_that_is_full(monkeypatch, fill, full, log, seconds_between_saves):
    monkeypatch.setattr(resuming, "SECONDS_BETWEEN_SAVES", seconds_between_saves)
    fill(full)
    with pytest.raises(housesim.InputError, match=f"the disk that holds {Path(full).absolute()}.* is full"):
        housesim.run("massachusetts", hands=100, out="out", log=log)


@pytest.mark.parametrize("command", [("check", "massachusetts"), ("init", "massachusetts")])
def test_other_commands_name_the_full_folder_and_leave_nothing_in_it(cli, fill, command):
    fill("out")
    code, _, errors = cli(*command, "--out", "out/new")
    assert (code, f"the disk that holds {Path('out').absolute()} is full" in errors, on_disk()) == (2, True, {})


@pytest.mark.parametrize(("format", "step"), [("pdf", "mkdtemp"), ("xlsx", "mkdtemp"), ("xlsx", "mkstemp")])
def test_a_full_temporary_folder_is_named(monkeypatch, format, step):
    honest = getattr(tempfile, step)
    system = Path(tempfile.gettempdir())

    def make(suffix=None, prefix=None, dir=None):
        if dir is None or Path(dir).parent == system:
            raise NO_ROOM
        return honest(suffix, prefix, dir)

    monkeypatch.setattr(tempfile, step, make)
    with pytest.raises(housesim.InputError, match=f"the disk that holds {system} is full.*TMPDIR"):
        housesim.check("massachusetts", out="out", format=format)


def test_a_full_temporary_folder_is_no_verdict_on_a_report(cli, monkeypatch, fill):
    housesim.run("massachusetts", hands=10, out="out", log="x.csv")
    fill("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(Path("temporary").absolute()))
    code, _, errors = cli("verify", "out")
    assert (code, f"the disk that holds {tempfile.tempdir}" in errors) == (2, True)


def test_no_temporary_folder_at_all(monkeypatch):
    monkeypatch.setattr(tempfile, "gettempdir", raising(FileNotFoundError(errno.ENOENT, "No usable directory")))
    with pytest.raises(housesim.InputError, match=r"No usable directory.*TMPDIR"):
        housesim.check("massachusetts", out="out", format="xlsx")


def test_a_real_process_whose_workbook_outgrows_the_temporary_folder(work_folder):
    housesim.check("massachusetts")
    (temporary := work_folder / "temporary").mkdir()
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3000,) * 2); import housesim.__main__"
    command = [sys.executable, "-B", "-c", limited, "check", "massachusetts", "--format", "xlsx", "--out", "out"]
    ended = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "TMPDIR": str(temporary)})
    (message,) = ended.stderr.splitlines()
    assert (ended.returncode, message.partition(" (")[0]) == (2, f"{temporary}: cannot be written")
    assert on_disk(temporary) == {}


def test_a_lack_of_memory_is_not_blamed_on_a_parquet_file(monkeypatch):
    housesim.run("massachusetts", hands=10, log="x.parquet", report=False)
    monkeypatch.setattr(parquet.ParquetFile, "iter_batches", raising(pyarrow.ArrowMemoryError()))
    with pytest.raises(MemoryError):
        housesim.audit("x.parquet", rules="massachusetts", report=False)
