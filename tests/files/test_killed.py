"""Real processes, each of which is killed at one step of its writing."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

import housesim
from housesim.core.files import partial_folder
from housesim.report.folder import ReportFolder
from tests.report.test_folder import report
from tests.support import on_disk

pytestmark = pytest.mark.slow

OLD, NEW = report(b"old", "one", "gone"), report(b"new", "one", "added")
# Writes NEW and its log, and dies just before the given call of the given function of `os`.
WRITER = f"""
import hashlib, itertools, os, pathlib, signal, sys
from housesim.report.folder import ReportFolder
from housesim.report.replacing import NewLog
out, function, fatal = sys.argv[1:]
folder = ReportFolder(pathlib.Path(out), True)
log, written = pathlib.Path("hands.csv"), pathlib.Path("written")
written.write_bytes(b"new")
honest, calls = getattr(os, function), itertools.count(1)
def stand_in(*arguments, **options):
    if next(calls) == int(fatal):
        os.kill(os.getpid(), signal.SIGKILL)
    return honest(*arguments, **options)
setattr(os, function, stand_in)
folder.write({NEW!r}, "", NewLog(log, hashlib.sha256(b"new").hexdigest(), lambda: written.rename(log)))
"""


def kill_the_writer(out, function, call):
    assert subprocess.run([sys.executable, "-c", WRITER, out, function, str(call)]).returncode == -signal.SIGKILL


def visible(folder):
    return {name: content for name, content in on_disk(folder).items() if not name.startswith(".")}


@pytest.fixture
def old_report(write):
    for name, content in {**OLD, "notes.txt": b"mine"}.items():
        write(f"out/{name}", content)
    write("hands.csv", b"old")
    return on_disk("out")


@pytest.mark.parametrize("call", [1, 4])
def test_a_kill_while_the_files_are_written_leaves_the_old_report(old_report, call):
    kill_the_writer("out", "fsync", call)
    assert visible("out") == old_report != on_disk("out")
    ReportFolder(Path("out"), overwrite=True).write(NEW, "")
    assert on_disk("out") == {**NEW, "notes.txt": b"mine"}


@pytest.mark.parametrize("call", range(1, 15))
def test_the_next_command_undoes_a_kill_while_the_files_are_moved(old_report, call):
    kill_the_writer("out", "rename", call)
    left = visible("out")
    assert "report.html" not in left or left in (old_report, {**NEW, "notes.txt": b"mine"})
    with pytest.raises(housesim.InputError, match="add --overwrite"):
        ReportFolder(Path("out"), overwrite=False)
    assert (on_disk("out"), Path("hands.csv").read_bytes()) == (old_report, b"old")


@pytest.mark.usefixtures("old_report")
def test_once_the_new_log_has_its_name_the_new_report_stays():
    kill_the_writer("out", "unlink", 1)
    assert any(Path("out").rglob("moves.json"))
    ReportFolder(Path("out"), overwrite=True)
    assert (on_disk("out"), Path("hands.csv").read_bytes()) == ({**NEW, "notes.txt": b"mine"}, b"new")


def test_the_next_command_clears_a_new_report_that_was_killed_but_not_one_under_way():
    kill_the_writer("reports/out", "fsync", 2)
    assert any(Path("reports").rglob("report.html"))
    with partial_folder(Path("reports")) as under_way:
        ReportFolder(Path("reports/out"), overwrite=False).write(NEW, "")
        assert under_way.is_dir()
    assert [path.name for path in Path("reports").iterdir()] == ["out"]


def test_a_list_of_moves_cannot_name_a_file_outside_its_folder(write):
    write("out/.housesim-report.partial/moves.json", '{"old": ["../mine.txt"], "new": {}, "log": []}')
    write("out/.housesim-report.partial/mine.txt", "theirs")
    with pytest.raises(housesim.InputError, match="cannot be undone"):
        ReportFolder(Path("out"), overwrite=True)
    assert not Path("mine.txt").exists()
