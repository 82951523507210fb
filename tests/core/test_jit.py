import subprocess
import sys

from housesim.core.jit import cache_folder


def test_a_change_in_any_source_of_the_package_changes_the_cache_folder(write, work_folder, monkeypatch):
    monkeypatch.setenv("HOUSESIM_CACHE", str(work_folder / "cache"))
    write("game/kernel.py", "from constants import SEATS")
    write("game/constants.py", "SEATS = 7")
    before = cache_folder.__wrapped__(work_folder / "game")
    assert cache_folder.__wrapped__(work_folder / "game") == before
    write("game/constants.py", "SEATS = 6")
    assert cache_folder.__wrapped__(work_folder / "game") != before


def test_kernels_run_uncached_when_the_cache_cannot_be_written(write, monkeypatch):
    monkeypatch.setenv("HOUSESIM_CACHE", write("a-file", "not a folder"))
    write("double.py", "from housesim.core.jit import jit\nf = jit(lambda x: 2 * x)\nprint(f(21), f.stats.cache_path)")
    assert subprocess.check_output([sys.executable, "double.py"], text=True) == "42 None\n"
