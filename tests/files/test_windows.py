import json
import shutil
from pathlib import Path

import pytest

import housesim
from tests.auditing.logs import dealt, saved
from tests.engine.games import RUNS
from tests.engine.test_interruption import unfinished
from tests.support import on_disk

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("windows")]


def leftovers():
    return [*Path().rglob(".housesim*"), *Path().rglob("*.unfinished-*")]


def test_the_fixture_refuses_what_windows_does(write):
    path, other = Path(write("folder/open.txt", "")), Path(write("other.txt", ""))
    steps = (
        path.unlink,
        lambda: path.rename("new.txt"),
        lambda: other.replace(path),
        lambda: path.parent.rename("new"),
        lambda: shutil.rmtree("folder"),
    )
    with path.open():
        for step in steps:
            with pytest.raises(PermissionError):
                step()


@pytest.mark.parametrize("options", [{}, {"out": "run"}, {"report": False}])
@pytest.mark.parametrize(
    ("game", "log"),
    [
        ("three-card-poker", "x.csv"),
        ("three-card-poker", "x.parquet"),
        ("cash", "x.phhs"),
        ("thousand-points", "x.csv"),
    ],
)
def test_a_log_is_written_and_written_again(game, log, options):
    config, length = RUNS[game]
    for overwrite in (False, True):
        result = housesim.run(config, **dict.fromkeys(length, 10), log=log, overwrite=overwrite, **options)
        assert (result.ok, Path(log).is_file(), leftovers()) == (True, True, [])


def test_a_run_is_resumed_and_verified():
    unfinished(log="run/x.csv")
    assert housesim.run("massachusetts", hands=1000, out="run", log="run/x.csv", resume=True).resumed_from == 500
    assert (housesim.verify("run").ok, leftovers()) == (True, [])


@pytest.mark.parametrize(
    "command",
    [
        ("compare", "massachusetts", "washington", "--hands", "10"),
        ("check", "massachusetts", "--format", "pdf,xlsx"),
        ("audit", "log.csv", "--rules", "massachusetts"),
    ],
)
def test_a_report_is_replaced_and_leaves_no_lock(cli, command):
    saved(dealt(2))
    assert [cli(*command, "--out", "out", "--overwrite")[0] for _ in range(2)] == [0, 0]
    assert leftovers() == []


def test_a_refused_run_leaves_no_folder():
    with pytest.raises(housesim.InputError, match="GB are free"):
        housesim.run("massachusetts", hands="1e15", out="a/b", log="x.csv")
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("name", ["run/tables/edges.csv", "x.csv"])
def test_a_file_that_is_open_in_another_program_is_named_before_any_dealing(name):
    housesim.run("massachusetts", hands=10, out="run", log="x.csv")
    before = on_disk()
    with Path(name).open(), pytest.raises(housesim.InputError, match=f"{name}: is open in another program"):
        housesim.run("massachusetts", hands="1e15", out="run", log="x.csv", overwrite=True)
    assert on_disk() == before


@pytest.mark.parametrize("pattern", ["recs [March]/*.csv", "recs*/?.csv"])
def test_an_audit_expands_a_wildcard_that_the_shell_left(cli, pattern):
    for number, name in enumerate(("b.csv", "a.csv", "other.txt", ".hidden.csv")):
        saved(dealt(2, seed=number, table=name), f"recs [March]/{name}")
    assert cli("audit", pattern, "--rules", "massachusetts", "--out", "out")[0] == 0
    assert json.loads(Path("out/manifest.json").read_text())["records"] == ["recs [March]/a.csv", "recs [March]/b.csv"]


def test_a_wildcard_that_matches_nothing_is_named(cli):
    code, _, errors = cli("audit", saved(dealt(2)), "recs/*.csv", "--rules", "massachusetts")
    assert (code, errors) == (2, "recs/*.csv: there is no such file or folder\n")


def test_a_comparison_expands_a_wildcard(cli):
    for name in ("washington", "massachusetts"):
        assert cli("init", name, "--out", "tables/")[0] == 0
    assert cli("compare", "tables/*.yaml", "--hands", "10", "--out", "out")[0] == 0
    assert json.loads(Path("out/manifest.json").read_text())["names"] == ["massachusetts", "washington"]
