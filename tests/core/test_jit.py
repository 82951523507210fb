import errno
import importlib
import os
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from filelock import FileLock

from housesim.core import kernel_cache
from housesim.core.jit import jit
from housesim.core.work import on_compiling

pytestmark = pytest.mark.slow

# A small game in two packages. Its kernel gives 7 + 20 + 300 + 4,000 + 50,000 + 600,000 + 7,000,000.
SOURCES = {
    "toy_game/kernel.py": """
        from housesim.core.jit import jit
        from housesim.core.structs import new
        from toy_rules import limits
        from toy_rules.pays import Bets, Seat, bonus

        @jit
        def total(bets, seat):
            return bonus() + limits.CAP + bets.ante + seat.chips

        def play():
            return total(Bets(ante=600_000, play=0), new(Seat, chips=7_000_000))
    """,
    "toy_rules/limits.py": "SEATS = 7\nCAP = 50_000\nUNUSED = 1",
    "toy_rules/pays.py": """
        from enum import IntEnum
        from typing import NamedTuple
        import numpy as np
        from housesim.core.jit import inline_jit
        from housesim.core.structs import Struct
        from toy_rules.limits import SEATS

        PAYS = np.array([0, 20])

        class Hand(IntEnum):
            FLUSH = 300

        class Bets(NamedTuple):
            ante: int
            play: int

        class Seat(Struct):
            chips: int
            wins: int

        @inline_jit
        def bonus():
            return _bonus(1)

        @inline_jit
        def _bonus(place, extra=4_000):
            return SEATS + PAYS[place] + Hand.FLUSH + extra

        def describe():
            return "a bonus"
    """,
    "toy_game/pages.py": "TITLE = 'A game'",
}
TOTAL = 7_654_327


@pytest.fixture(autouse=True)
def cache(work_folder, monkeypatch):
    monkeypatch.setenv("HOUSESIM_CACHE", str(work_folder / "cache"))
    return work_folder / "cache" / "kernels"


@pytest.fixture
def play(write, work_folder, monkeypatch):
    """Imports the small game afresh, as a new process would. Gives its total, and whether it had to be compiled."""
    for name, source in SOURCES.items():
        write(name, source)
    monkeypatch.syspath_prepend(work_folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def import_and_play():
        announced = []
        try:
            with on_compiling(lambda: announced.append(True)):
                kernel = importlib.import_module("toy_game.kernel")
                total = kernel.play()
        finally:
            for name in [name for name in sys.modules if name.startswith("toy_")]:
                del sys.modules[name]
        assert len(announced) == len(kernel.total.stats.cache_misses)
        return total, bool(announced)

    return import_and_play


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


@pytest.mark.parametrize(
    ("name", "old", "new", "change"),
    [
        ("toy_game/kernel.py", "+ limits.CAP", "- limits.CAP", -100_000),
        ("toy_rules/limits.py", "SEATS = 7", "SEATS = 6", -1),
        ("toy_rules/limits.py", "50_000", "60_000", 10_000),
        ("toy_rules/pays.py", "[0, 20]", "[0, 30]", 10),
        ("toy_rules/pays.py", "FLUSH = 300", "FLUSH = 400", 100),
        ("toy_rules/pays.py", "extra=4_000", "extra=5_000", 1_000),
        ("toy_rules/pays.py", "_bonus(1)", "_bonus(0)", -20),
        ("toy_rules/pays.py", "+ extra", "- extra", -8_000),
        ("toy_rules/pays.py", "ante: int\n    play: int", "play: int\n    ante: int", 0),
        ("toy_rules/pays.py", "chips: int\n    wins: int", "wins: int\n    chips: int", 0),
    ],
)
def test_a_change_in_anything_that_a_kernel_uses_compiles_it_again(play, name, old, new, change):
    assert play() == (TOTAL, True)
    edit(name, old, new)
    assert play() == (TOTAL + change, True)


def test_a_change_in_anything_else_does_not(play):
    assert play() == (TOTAL, True)
    edit("toy_game/pages.py", "A game", "The game")
    edit("toy_rules/limits.py", "UNUSED = 1", "UNUSED = 2")
    edit("toy_rules/pays.py", "a bonus", "the bonus")
    edit("toy_game/kernel.py", "@jit", "# A comment.\n@jit")
    assert play() == (TOTAL, False)


@pytest.mark.parametrize("library", [numba, np])
def test_another_version_of_a_library_compiles_again(play, monkeypatch, library):
    play()
    monkeypatch.setattr(library, "__version__", library.__version__ + ".1")
    assert play() == (TOTAL, True)


def change_one_bit(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda content: b"", id="empty"),
        pytest.param(lambda content: content[: len(content) // 2], id="cut short"),
        pytest.param(lambda content: b"garbage" * 100, id="garbage"),
        pytest.param(lambda content: bytes(len(content)), id="zeros"),
        pytest.param(change_one_bit, id="one bit"),
    ],
)
def test_a_damaged_cache_is_compiled_again_and_mended(play, cache, damage):
    play()
    for path in cache.glob("*.kernel"):
        path.write_bytes(damage(path.read_bytes()))
    assert [play(), play()] == [(TOTAL, True), (TOTAL, False)]


def test_one_kernel_is_not_taken_for_another(play, cache):
    play()
    (total,), (bonus,) = cache.glob("total-*.kernel"), cache.glob("bonus-*.kernel")
    total.write_bytes(bonus.read_bytes())
    assert play() == (TOTAL, True)


def test_folders_in_the_place_of_the_files_do_not_stop_a_kernel(play, cache):
    play()
    for path in list(cache.glob("*.kernel")):
        for each in (path, path.with_suffix(".lock")):
            each.unlink(missing_ok=True)
            each.mkdir()
    assert play() == (TOTAL, True)


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EACCES, errno.EROFS])
def test_a_write_that_fails_does_not_stop_a_kernel_and_leaves_no_part(play, cache, monkeypatch, code):
    def write_a_part(path, content):
        with path.open("wb") as file:
            file.write(content[:100])
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(Path, "write_bytes", write_a_part)
    assert play() == (TOTAL, True)
    assert not list(cache.glob("*.kernel"))


def test_kernels_run_uncached_when_the_cache_cannot_be_written(write, monkeypatch):
    monkeypatch.setenv("HOUSESIM_CACHE", write("a-file", "not a folder"))
    write("double.py", "from housesim.core.jit import jit\nf = jit(lambda x: 2 * x)\nprint(f(21), f.stats.cache_path)")
    assert subprocess.check_output([sys.executable, "double.py"], text=True) == "42 None\n"


def test_processes_that_start_together_compile_a_kernel_once(play, write):
    script = """
        from toy_game import kernel
        print("ready", flush=True)
        input()
        print(kernel.play(), len(kernel.total.stats.cache_misses))
    """
    command = [sys.executable, write("start.py", script)]
    processes = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [each.stdout.readline() for each in processes] == ["ready\n"] * 2
    for each in processes:
        print(file=each.stdin, flush=True)
    assert sorted(each.communicate()[0] for each in processes) == [f"{TOTAL} 0\n", f"{TOTAL} 1\n"]


def test_a_lock_that_is_never_freed_is_given_up_on(play, cache, monkeypatch):
    play()
    (path,) = cache.glob("total-*.kernel")
    path.unlink()
    monkeypatch.setattr(kernel_cache, "SECONDS_TO_WAIT", 0.1)
    with FileLock(path.with_suffix(".lock")):
        assert play() == (TOTAL, True)


def test_the_settings_of_numba_are_never_changed(monkeypatch):
    """Another thread could be decorating a function of the user's own at that moment."""
    changed = []

    class Watched(type(numba.config)):
        def __setattr__(self, name, value):
            changed.append(name)
            super().__setattr__(name, value)

    monkeypatch.setattr(numba.config, "__class__", Watched)
    assert jit(lambda x: 2 * x)(21) == 42
    assert changed == []


def test_every_kernel_has_the_same_hash_in_every_process(write):
    """Otherwise it would be compiled on every run."""
    script = """
        import importlib, pkgutil, housesim
        from numba.extending import is_jitted
        from housesim.core.kernel_cache import kernel_hash
        for found in pkgutil.walk_packages(housesim.__path__, "housesim."):
            if not found.name.endswith("__main__"):
                for name, value in vars(importlib.import_module(found.name)).items():
                    if is_jitted(value):
                        print(found.name, name, kernel_hash(value, ()))
    """
    command = [sys.executable, write("hashes.py", script)]
    first, second = (subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12")
    assert b"housesim.games.poker.kernel.simulated_hand play_hand" in first
    assert first == second
