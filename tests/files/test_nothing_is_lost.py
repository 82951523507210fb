import os
from pathlib import Path

import pytest
import xlsxwriter

import housesim
from housesim.api import simulating
from tests.auditing.logs import dealt, saved
from tests.engine.test_interruption import unfinished
from tests.support import CHECKOUT, on_disk

pytestmark = pytest.mark.slow

RUN = ("run", "massachusetts", "--hands", "10")
AUDIT = ("audit", "--rules", "massachusetts")
REPORTING = {
    "run": RUN,
    "compare": ("compare", "massachusetts", "washington", "--hands", "10"),
    "check": ("check", "massachusetts"),
    "audit": (*AUDIT, "log.csv"),
}


@pytest.fixture
def refused(cli):
    """Gives the errors of a command that fails with and without --overwrite, never advises it, and changes no file."""

    def errors_of(*command):
        before = on_disk()
        for flag in ((), ("--overwrite",)):
            code, _, errors = cli(*command, *flag)
            assert (code, "--overwrite" in errors) == (2, False), errors
            assert on_disk() == before
        return errors

    return errors_of


@pytest.mark.parametrize("given", ["in/report.xlsx", "in", "in/../in/report.xlsx", "link/report.xlsx"])
def test_an_audit_does_not_replace_the_workbook_that_it_audits(refused, given):
    Path("in").mkdir()
    Path("link").symlink_to("in")
    rows = dealt(2)
    with xlsxwriter.Workbook("in/report.xlsx") as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate([rows[0], *(row.values() for row in rows)]):
            sheet.write_row(number, 0, [str(cell) for cell in cells])
    assert "already holds report.xlsx" in refused(*AUDIT, given, "--format", "xlsx", "--out", "in")
    assert housesim.audit(given, rules="massachusetts", out="in").ok
    assert housesim.verify("in").ok


def test_an_earlier_reports_file_is_kept_while_it_is_an_input(cli, refused, write):
    cli(*RUN, "--out", "out")
    config = "out/resolved-config.yaml"
    for command in (
        ("run", config),
        ("run", config, "--resume"),
        ("run", write("child.yaml", f"extends: {config}")),
        ("compare", config, "washington"),
        ("check", config),
        ("audit", saved(dealt(2)), "--rules", config),
        (*AUDIT, "out/tables/edges.csv"),
    ):
        assert "is an input of this command" in refused(*command, "--out", "out")


@pytest.mark.parametrize("command", REPORTING)
@pytest.mark.parametrize("name", ["report.html", "result.json", "manifest.json"])
def test_a_file_that_no_manifest_lists_is_kept(refused, write, command, name):
    saved(dealt(2))
    write(f"out/{name}", '{"files": {"app.js": "0"}}')
    assert f"already holds {name}, which is not listed" in refused(*REPORTING[command], "--out", "out")


def test_a_config_under_the_name_of_the_resolved_one_is_kept(refused, write):
    config = write("out/resolved-config.yaml", "extends: massachusetts")
    assert "is an input" in refused("run", config, "--hands", "1e15", "--out", "out")
    assert "is not listed" in refused("run", "washington", "--hands", "1e15", "--out", "out")


@pytest.mark.parametrize("name", ["report.html", "tables/odds.csv"])
def test_a_reports_file_that_the_user_has_edited_is_kept(cli, write, name):
    cli(*REPORTING["check"], "--out", "out")
    write(f"out/{name}", "my notes")
    assert cli(*REPORTING["check"], "--out", "out")[0] == 2
    code, _, errors = cli(*REPORTING["check"], "--out", "out", "--overwrite")
    assert (code, f"kept as {Path(name).name}.1.bak" in errors) == (0, True)
    assert (Path(f"out/{name}.1.bak").read_text(), housesim.verify("out").ok) == ("my notes", True)


@pytest.mark.parametrize("options", [(), ("--out", "earlier"), ("--out", "run"), ("--out", "run", "--resume")])
def test_a_log_does_not_replace_a_file_that_no_manifest_lists(cli, refused, options):
    cli(*RUN, "--out", "earlier", "--log", "hands.csv")
    unfinished()
    saved(dealt(2), "hands.csv")
    assert "hands.csv: already exists, and is not the log of" in refused(*RUN, "--log", "hands.csv", *options)


@pytest.mark.parametrize("options", [(), ("--out", "out"), ("--out", ".")])
def test_a_script_can_repeat_its_command_with_another_seed(cli, options):
    logs = set()
    for seed in "12":
        code, _, errors = cli(*RUN, "--seed", seed, "--log", "hands.csv", "--overwrite", *options)
        assert (code, "warning" in errors) == (0, False)
        logs.add(Path("hands.csv").read_bytes())
    assert len(logs) == 2


@pytest.mark.parametrize(
    ("config", "log"),
    [
        *(("massachusetts", log) for log in ("hands.csv", "hands.parquet")),
        *(("holdem", log) for log in ("hands.phhs", "hands.csv", "hands.parquet")),
        ("sit-and-go", "hands.csv"),
        ("thousand-points", "hands.csv"),
    ],
)
def test_a_runs_log_that_no_manifest_lists_is_copied_before_it_is_replaced(config, log):
    length = {"hands": 10} if config in ("massachusetts", "holdem") else {"events": 1}
    options = {**length, "log": log, "report": False, "overwrite": True}
    assert [housesim.run(config, **options).warnings for _ in range(2)] == [[], []]
    first = Path(log).read_bytes()
    assert f"kept as {log}.1.bak" in housesim.run(config, seed=2, **options).warnings[0]
    assert Path(f"{log}.1.bak").read_bytes() == first != Path(log).read_bytes()


@pytest.mark.parametrize("out", ["out", None])
def test_a_file_that_takes_the_logs_place_during_the_run_is_kept_with_the_old_report(monkeypatch, write, out):
    old = housesim.run("massachusetts", hands=5, out=out, log="hands.csv").report
    before, honest = old.read_bytes(), simulating.RunJob._report

    def report(*arguments):
        write("hands.csv", "mine")
        return honest(*arguments)

    monkeypatch.setattr(simulating.RunJob, "_report", report)
    with pytest.raises(housesim.InputError, match="is not the log of"):
        housesim.run("massachusetts", hands=10, out=out, log="hands.csv", overwrite=True)
    assert Path("hands.csv").read_text() == "mine"
    assert [page.read_bytes() for page in Path().rglob("report.html")] == [before]


def test_resuming_keeps_a_report_that_was_written_into_the_folder_of_the_saved_run():
    unfinished(out=None)
    (folder,) = Path("reports").iterdir()
    housesim.check("massachusetts", out=folder)
    assert housesim.run("massachusetts", hands=1000, resume=True).resumed_from == 500
    assert housesim.verify(folder).ok


def test_the_stale_files_of_an_earlier_report_are_named(write):
    housesim.run("massachusetts", hands=10, out="out", log="out/hands.csv", format="xlsx")
    for name in ("report.xlsx", "tables/ledger.csv", "notes.txt"):
        write(f"out/{name}", "edited")
    warnings = housesim.check("massachusetts", out="out", overwrite=True).warnings
    named = [each.partition(": ")[0] for each in warnings if "no part of the new report" in each]
    assert named == ["out/report.xlsx", "out/tables/ledger.csv", "out/hands.csv"]
    assert all(map(os.path.exists, named))


DESIGN = ("design", "--wager", "pair_plus", "--out", "pays.yaml", "--edge")


@pytest.mark.parametrize(
    "command", [("init", "washington", "--out", "pays.yaml"), (*DESIGN, "5%..8%", "massachusetts")]
)
def test_init_and_design_replace_their_own_file_and_keep_a_copy_of_an_edited_one(cli, command):
    assert [cli(*command, "--overwrite")[0] for _ in range(2)] == [0, 0]
    assert "add --overwrite" in cli(*command)[2]
    written = Path("pays.yaml").read_bytes()
    assert not list(Path().glob("*.bak"))
    for number, edited in enumerate((written + b"# Mine\n", b"# Mine\n" + written, b""), 1):
        Path("pays.yaml").write_bytes(edited)
        assert f"kept as pays.yaml.{number}.bak" in cli(*command, "--overwrite")[2]
        assert [Path(name).read_bytes() for name in ("pays.yaml", f"pays.yaml.{number}.bak")] == [written, edited]


def test_a_design_replaces_an_earlier_one_unless_its_config_reads_that(cli, refused, write):
    cli(*DESIGN, "5%..8%", "massachusetts")
    first = Path("pays.yaml").read_bytes()
    assert cli(*DESIGN, "2%..4%", "massachusetts", "--overwrite")[0] == 0
    assert Path("pays.yaml").read_bytes() != first
    config = write("table.yaml", "extends: massachusetts\npaytables: {pair_plus: pays.yaml}")
    assert "pays.yaml: is an input" in refused(*DESIGN, "5%..8%", config)


def test_a_design_replaces_its_own_file_from_before_there_were_checksums(cli):
    cli(*DESIGN, "5%..8%", "massachusetts")
    Path("pays.yaml").write_bytes(b"".join(Path("pays.yaml").read_bytes().splitlines(keepends=True)[:-1]))
    assert cli(*DESIGN, "5%..8%", "massachusetts", "--overwrite")[0] == 0


def test_init_does_not_replace_a_bundled_file(refused):
    Path("link.yaml").symlink_to(CHECKOUT / "configs/massachusetts.yaml")
    assert "is an input" in refused("init", "washington", "--out", "link.yaml")
