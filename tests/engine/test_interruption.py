import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

import housesim
from housesim.api import resuming
from housesim.api.progress import ProgressDisplay
from housesim.report import manifest
from tests.engine.games import RUNS, figures
from tests.support import massachusetts

pytestmark = pytest.mark.slow

STATE = Path("run/.housesim-run")


@contextmanager
def interrupted_at(share):
    """As by Ctrl-C, once that share of the run is played."""

    def task(_display, _label, size, done=0, _estimates=tuple):
        def advance(more):
            nonlocal done
            if (done := done + more) >= share * size:
                raise KeyboardInterrupt

        return advance

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ProgressDisplay, "task", task)
        with pytest.raises(KeyboardInterrupt):
            yield


def unfinished(config="massachusetts", **options):
    with interrupted_at(0.5):
        housesim.run(config, **{"hands": 1000, "out": "run", **options})


def everything_here():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("game", RUNS)
def test_a_run_that_is_interrupted_twice_ends_as_an_unbroken_one(game):
    config, length = RUNS[game]
    for share, workers in ((0.2, 2), (0.6, 1)):
        with interrupted_at(share):
            housesim.run(config, **length, out="run", workers=workers, resume=True)
    resumed, unbroken = (
        housesim.run(config, **length, out="run", resume=True),
        housesim.run(config, **length, report=False),
    )
    assert figures(resumed) == figures(unbroken)
    assert 0.5 * resumed.hands < resumed.resumed_from < resumed.hands
    assert not STATE.exists()


@pytest.mark.parametrize(
    ("game", "suffix"),
    [
        *(("three-card-poker", suffix) for suffix in ("csv", "parquet")),
        *((game, "phhs") for game in ("cash", "tournament")),
        *((game, "parquet") for game in ("cash", "thousand-points")),
    ],
)
def test_a_resumed_log_has_the_bytes_of_an_unbroken_one(game, suffix):
    config, length = RUNS[game]
    length = {"hands": 50_000} if game == "three-card-poker" else length
    with interrupted_at(0.5):
        housesim.run(config, **length, out="run", log=f"resumed.{suffix}")
    (written,) = Path().glob(".*.partial")
    written.write_bytes(written.read_bytes() + b"half a row, written after the last save")
    resumed = housesim.run(config, **length, out="run", log=f"resumed.{suffix}", resume=True)
    housesim.run(config, **length, log=f"unbroken.{suffix}", report=False)
    assert resumed.ok
    assert resumed.resumed_from
    assert Path(f"resumed.{suffix}").read_bytes() == Path(f"unbroken.{suffix}").read_bytes()
    assert everything_here() == [f"resumed.{suffix}", "run", f"unbroken.{suffix}"]


def test_a_resumed_report_verifies():
    unfinished(log="hands.csv")
    assert housesim.run("massachusetts", hands=1000, out="run", log="hands.csv", resume=True).resumed_from == 500
    assert housesim.verify("run").ok


@pytest.mark.parametrize(
    ("config", "options", "words"),
    [
        ("massachusetts", {"seed": 9}, "seed was 1, and is now 9"),
        ("massachusetts", {"hands": 2000}, "hands was 1,000, and is now 2,000"),
        ("massachusetts", {"log": "hands.csv"}, "log was not given, and is now"),
        ("washington", {}, "the config has changed, in name"),
        (massachusetts(rules={"ties": "player"}), {"overwrite": True}, "rules.ties"),
        ("massachusetts", {"resume": False, "overwrite": True, "log": "hands.txt"}, "names no log format"),
        ("massachusetts", {"resume": False}, "holds an unfinished run; add --resume"),
    ],
)
def test_another_run_is_refused_and_loses_nothing(config, options, words):
    unfinished()
    with pytest.raises(housesim.InputError, match=words):
        housesim.run(config, **{"hands": 1000, "out": "run", "resume": True, **options})
    assert housesim.run("massachusetts", hands=1000, out="run", resume=True).resumed_from == 500


def test_another_build_does_not_resume_it(monkeypatch):
    unfinished()
    monkeypatch.setattr(manifest, "build", lambda: "other")
    with pytest.raises(housesim.InputError, match=r"\(build \w{12}\) made it"):
        housesim.run("massachusetts", hands=1000, out="run", resume=True)


def test_no_other_command_writes_into_its_folder(cli):
    unfinished()
    for command in (("compare", "massachusetts", "washington"), ("check", "massachusetts")):
        code, _, errors = cli(*command, "--out", "run", "--overwrite")
        assert (code, "or is unfinished" in errors) == (2, True)


def test_a_checkpoint_without_its_plan_is_damaged():
    unfinished()
    (STATE / "plan.json").unlink()
    with pytest.raises(housesim.InputError, match=r"is damaged.*use --overwrite in place of --resume"):
        housesim.run("massachusetts", hands=1000, out="run", resume=True)


def test_overwrite_starts_again_and_removes_the_unfinished_log():
    unfinished(log="hands.parquet")
    next(Path().glob(".*.partial")).with_suffix(".whole").write_text("left by a kill while the log was gathered")
    assert housesim.run("massachusetts", hands=1000, seed=2, out="run", overwrite=True).resumed_from == 0
    assert everything_here() == ["run"]


def test_with_nothing_saved_it_starts_from_zero():
    assert housesim.run("massachusetts", hands=1000, out="run", resume=True).resumed_from == 0
    with pytest.raises(housesim.InputError, match=r"already holds report\.html"):
        housesim.run("massachusetts", hands=1000, out="run", resume=True)


def test_a_resumed_run_may_overwrite_what_the_first_was_allowed_to():
    housesim.run("massachusetts", hands=5, out="run", log="hands.csv")
    old = Path("hands.csv").read_text()
    unfinished(log="hands.csv", overwrite=True)
    assert Path("hands.csv").read_text() == old
    assert housesim.run("massachusetts", hands=1000, out="run", log="hands.csv", resume=True).ok


def test_without_out_the_run_is_found_by_its_configs_name():
    unfinished(out=None)
    with pytest.raises(housesim.InputError, match="seed was 1"):
        housesim.run("massachusetts", hands=1000, seed=2, resume=True)
    result = housesim.run("massachusetts", hands=1000, resume=True)
    assert result.resumed_from == 500
    assert list(Path("reports").absolute().iterdir()) == [result.report.parent]


@pytest.mark.parametrize("name", ["plan.json", "ledger.json", "ledger.marks"])
@pytest.mark.parametrize("damage", [lambda text: text[: len(text) // 2], lambda text: text.replace("0", "1", 9)])
def test_a_damaged_state_is_refused(name, damage):
    unfinished()
    (STATE / name).write_text(damage((STATE / name).read_text()))
    with pytest.raises(housesim.InputError, match="is damaged"):
        housesim.run("massachusetts", hands=1000, out="run", resume=True)
    assert housesim.run("massachusetts", hands=1000, out="run", overwrite=True).ok


def test_an_unfinished_log_that_has_changed_is_written_again():
    unfinished(log="hands.csv")
    (written,) = Path().glob(".*.partial")
    written.write_bytes(written.read_bytes().replace(b"As", b"Ks"))
    assert housesim.run("massachusetts", hands=1000, out="run", log="hands.csv", resume=True).resumed_from == 0
    assert housesim.verify("run").ok


@pytest.mark.parametrize("syncs", [5, 6, 7, 8])
def test_a_disk_that_fills_during_a_save_leaves_the_save_before(monkeypatch, syncs):
    calls = count()

    def fsync(_descriptor):
        if next(calls) >= syncs:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(resuming, "SECONDS_BETWEEN_SAVES", 0)
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(housesim.InputError, match="No space left"):
            housesim.run("massachusetts", hands=1000, out="run", log="hands.csv")
    resumed = housesim.run("massachusetts", hands=1000, out="run", log="hands.csv", resume=True)
    assert resumed.resumed_from
    assert figures(resumed) == figures(housesim.run("massachusetts", hands=1000, log="whole.csv"))
    assert Path("hands.csv").read_bytes() == Path("whole.csv").read_bytes()


@pytest.mark.parametrize("option", [{"resume": True}, {"precision": "1%"}, {"scheduler": "unused"}])
def test_a_run_with_python_players_cannot_be_repeated(option):
    with pytest.raises(housesim.InputError, match="when Python functions play"):
        housesim.run("holdem", players={1: print}, **option)


ARGUMENTS = ("run", "massachusetts", "--hands", "200k", "--log", "hands.csv", "--out", "run", "--json")
# The real command, which saves at every step and waits to be stopped at the fiftieth.
STALLING = """
import itertools, pathlib, time
from housesim.api import resuming, progress
from housesim.cli import main
resuming.SECONDS_BETWEEN_SAVES, steps = 0, itertools.count()
def advance(_more):
    if next(steps) == 50:
        pathlib.Path("stalled").touch()
        time.sleep(600)
progress.ProgressDisplay.task = lambda *_: advance
main()
"""


def assert_resumes(cli):
    code, out, _ = cli(*ARGUMENTS, "--resume")
    unbroken = housesim.run("massachusetts", hands="200k", log="whole.csv", report=False)
    assert (code, json.loads(out)["ledger"]) == (0, unbroken.to_dict()["ledger"])
    assert json.loads(out)["resumed_from"] > 0
    assert Path("hands.csv").read_bytes() == Path("whole.csv").read_bytes()


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_real_process_holds_its_folder_until_it_dies_and_is_then_resumed(cli, sent, code):
    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    command = [sys.executable, "-c", STALLING, *ARGUMENTS]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c) as process:
        try:
            while not Path("stalled").exists():
                assert process.poll() is None
                time.sleep(0.05)
            for second in (
                (*ARGUMENTS, "--resume"),
                (*ARGUMENTS, "--overwrite"),
                ("compare", "massachusetts", "washington", "--out", "run"),
            ):
                refused, _, errors = cli(*second)
                assert (refused, "another run is writing here" in errors) == (2, True)
            process.send_signal(sent)
            errors = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode, "--resume" in errors, "Traceback" in errors) == (code, sent == signal.SIGINT, False)
    assert not Path("hands.csv").exists()
    assert_resumes(cli)


def test_a_real_process_that_runs_out_of_room_is_resumed(cli):
    housesim.run("massachusetts", hands=10, log="warm.csv", report=False)
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3_000_000,) * 2); import housesim.__main__"
    failed = subprocess.run([sys.executable, "-c", limited, *ARGUMENTS], capture_output=True, text=True)
    assert (failed.returncode, "hands.csv: cannot be written" in failed.stderr) == (2, True)
    assert_resumes(cli)
