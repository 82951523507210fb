"""A real Dask scheduler and real worker processes, on loopback."""

import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from distributed import Client

import housesim
from housesim.api import cluster
from housesim.api.progress import ProgressDisplay
from tests.engine.games import RUNS, figures

pytestmark = pytest.mark.slow

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def dask(*arguments, folder, before=""):
    command = [sys.executable, "-c", f"{before}\nfrom dask.__main__ import main; main()", *arguments, *LOOPBACK]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.05)


class Machines:
    def __init__(self, folder, running):
        self.folder, self.running, note = folder, running, folder / "scheduler.json"
        self.scheduler = running.enter_context(
            dask("scheduler", "--port", "0", "--scheduler-file", note, folder=folder)
        )
        wait_until(lambda: note.exists() and note.read_text().endswith("}"))
        self.client = Client(scheduler_file=str(note), set_as_default=False, timeout=60)
        running.callback(self.client.close, timeout=1)
        self.address = self.client.scheduler.address

    @contextmanager
    def worker(self, before=""):
        known = set(self.client.nthreads())
        with dask(
            "worker", self.address, "--nthreads", "1", "--no-nanny", folder=self.folder, before=before
        ) as process:
            wait_until(lambda: set(self.client.nthreads()) - known)
            yield process
        wait_until(lambda: set(self.client.nthreads()) <= known)


@pytest.fixture(scope="module")
def machines(tmp_path_factory):
    with ExitStack() as running:
        machines = Machines(tmp_path_factory.mktemp("cluster"), running)
        running.enter_context(machines.worker())
        yield machines


@contextmanager
def at_step(step, action):
    def task(*_):
        steps = iter(range(10**9))
        return lambda _more: next(steps) == step and action()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ProgressDisplay, "task", task)
        yield


@pytest.mark.parametrize("game", RUNS)
def test_every_game_has_the_ledger_of_a_local_run(machines, game):
    config, length = RUNS[game]
    local = housesim.run(config, **length, report=False)
    executed = machines.client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert figures(housesim.run(config, **length, scheduler=machines.address, report=False)) == figures(local)
    assert machines.client.run(lambda dask_worker: dask_worker.state.executed_count) != executed


def test_a_log_and_a_comparison_are_the_same_too(machines, cli):
    assert (
        cli("run", "massachusetts", "--hands", "5k", "--log", "a.csv", "--out", "a", "--scheduler", machines.address)[0]
        == 0
    )
    assert housesim.verify("a").ok
    there, here = (
        housesim.compare("massachusetts", "washington", hands="2M", scheduler=address, report=False)
        for address in (machines.address, None)
    )
    assert there.to_dict() == here.to_dict()


def test_a_worker_that_is_killed_part_way_changes_nothing(machines):
    local = housesim.run("massachusetts", hands="40M", report=False)
    # This one takes its spans and never gives them back, so they are surely lost with it.
    hoarding = "import time, housesim.api.cluster as c; c.play_span = lambda *_: (open('taken', 'w'), time.sleep(600))"
    taken = machines.folder / "taken"
    with machines.worker(before=hoarding) as doomed:
        killer = (
            f"import os, time\nwhile not os.path.exists({str(taken)!r}): time.sleep(0.05)\nos.kill({doomed.pid}, 9)"
        )
        with subprocess.Popen([sys.executable, "-c", killer]) as watcher:
            try:
                remote = housesim.run("massachusetts", hands="40M", scheduler=machines.address, report=False)
            finally:
                watcher.kill()
        assert doomed.wait(60) == -9
    assert figures(remote) == figures(local)


def test_a_worker_with_another_version_is_refused(machines, monkeypatch):
    with machines.worker(before="from housesim.report import manifest; manifest.__version__ = '0.0.1'"):
        with pytest.raises(housesim.InputError, match=r"the worker tcp.* is refused: its housesim version is 0\.0\.1"):
            housesim.run("massachusetts", scheduler=machines.address)
        # As if it had joined after the run began.
        monkeypatch.setattr(cluster.Cluster, "_refuse_other_releases", lambda _: None)
        with pytest.raises(housesim.InputError, match=r"a worker is refused: its housesim version is 0\.0\.1"):
            housesim.run("massachusetts", hands="1B", scheduler=machines.address, report=False)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "freezes"])
def test_a_scheduler_that_fails_is_a_clear_error_and_the_run_resumes(tmp_path_factory, monkeypatch, sent):
    monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 0.2)
    with ExitStack() as running:
        own = Machines(tmp_path_factory.mktemp("doomed"), running)
        with pytest.raises(housesim.InputError, match="has no workers"):
            housesim.run("massachusetts", scheduler=own.address)
        running.enter_context(dask("worker", own.address, "--no-nanny", "--nthreads", "1", folder=own.folder))
        wait_until(own.client.nthreads)
        own.client.close()

        def fail():
            own.scheduler.send_signal(sent)
            monkeypatch.setattr(cluster, "SECONDS_TO_ANSWER", 0.5)
            monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.5)

        with at_step(0, fail), pytest.raises(housesim.InputError, match="stopped answering"):
            housesim.run("massachusetts", hands="30M", scheduler=own.address, out="run")
    resumed = housesim.run("massachusetts", hands="30M", out="run", resume=True)
    assert resumed.resumed_from
    assert figures(resumed) == figures(housesim.run("massachusetts", hands="30M", report=False))


def test_an_unreachable_scheduler_is_a_clear_error(cli, monkeypatch):
    monkeypatch.setattr(cluster, "SECONDS_TO_CONNECT", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{silent.getsockname()[1]}", "nonsense://"):
            code, _, errors = cli("run", "massachusetts", "--scheduler", address)
            assert (code, "no Dask scheduler answers at" in errors, "Traceback" in errors) == (2, True, False)


def test_without_dask_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(housesim.InputError, match=r"\[cluster\]"):
        housesim.run("massachusetts", scheduler="unused")
