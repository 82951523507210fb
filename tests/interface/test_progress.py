"""Progress functions, cancellation, `list` and `init` in Python."""

import builtins
from pathlib import Path

import pytest

import housesim


def test_a_run_tells_its_progress_and_its_last_estimate_is_its_result():
    told = []
    result = housesim.run("massachusetts", hands=300_000, report=False, progress=told.append)
    dealing = [each for each in told if each.unit == "hands"]
    assert (dealing[0].done, dealing[-1].done, dealing[-1].total) == (0, 300_000, 300_000)
    assert [each.done for each in dealing] == sorted(each.done for each in dealing)
    pair_plus = dealing[-1].estimates[-1]
    assert (pair_plus.name, pair_plus.exact) == ("Pair Plus", 707 / 5525)
    assert pair_plus.value == result.wagers.pair_plus.house_edge


def stop_after_the_start(progress):
    if progress.done:
        raise housesim.Cancelled


@pytest.mark.parametrize(
    "command",
    [
        lambda **more: housesim.run("massachusetts", hands="900b", **more),
        lambda **more: housesim.compare("massachusetts", "washington", hands="900b", **more),
        lambda **more: housesim.audit("log.csv", rules="massachusetts", **more),
    ],
)
def test_a_cancelled_command_writes_no_report(command, write):
    write("log.csv", "hand,player cards,dealer cards,ante,play,paid\n1,Ks Kd 4h,Qh 8d 3s,10,10,40\n")
    with pytest.raises(housesim.Cancelled):
        command(progress=stop_after_the_start)
    assert not list(Path().glob("reports/*"))


def test_list_and_init():
    assert "massachusetts" in [each.name for each in housesim.list().configs]
    assert housesim.init("massachusetts", out=Path("mine.yaml")).path == Path("mine.yaml").absolute()
    with pytest.raises(housesim.InputError, match="already exists"):
        housesim.init("washington", out="mine.yaml")


def test_importing_everything_leaves_pythons_own_list():
    names = {}
    exec("from housesim import *\nfound = list", names)
    assert names["found"] is builtins.list
