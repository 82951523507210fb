"""An edited manifest cannot hide a changed cent, and cannot make housesim destroy a file."""

import json
import shutil
from pathlib import Path

import pytest

import housesim
from housesim.report.differences import Change, value_changes
from tests.report.packs import edit_manifest, rehash, replace_in, sha256

pytestmark = pytest.mark.slow

COUNT = "Date,Shift,Table,Opener,Closer,Fills,Credits,Drop\n2026-01-01,Day,BJ1,10000,9000,0,0,5000\n"


def run(**options):
    return housesim.run("massachusetts", **{"hands": 200, "out": "pack"} | options)


@pytest.fixture
def audited(write):
    housesim.audit(write("month/count.csv", COUNT), out="month/pack")
    return "month/pack"


def test_a_table_that_the_manifest_leaves_out_is_no_pass(audited):
    replace_in(f"{audited}/tables/coverage.csv", "out_of_scope", "compared")
    edit_manifest(audited, lambda it: (it["files"].pop("tables/coverage.csv"), it.update(build="other")))
    assert housesim.verify(audited).figures == "incomplete"


def test_a_table_cannot_be_passed_off_as_a_record():
    run()
    name = "tables/ledger.csv"
    replace_in(f"pack/{name}", ".00", ".01")

    def forge(manifest):
        del manifest["files"][name]
        manifest["inputs"].append({"file": name, "sha256": sha256(f"pack/{name}")})
        manifest.update(records=[name], places={name: [name]})

    edit_manifest("pack", forge)
    assert housesim.verify("pack").figures == "fail"


def test_a_hidden_copy_cannot_vouch_for_a_changed_log():
    run(log="pack/hands.csv")
    shutil.copy("pack/hands.csv", "pack/.copy")
    replace_in("pack/hands.csv", "100.00", "100.01")
    edit_manifest("pack", lambda it: it["places"].update({it["log"]["file"]: [".copy", "hands.csv"]}))
    assert housesim.verify("pack").status == "fail"


def test_the_log_of_an_earlier_run_does_not_fail_a_later_one():
    run(log="pack/hands.csv")
    run(log="logs/hands.csv", seed=2, overwrite=True)
    result = housesim.verify("pack")
    assert (result.status, "hands.csv" in result.notes[0]) == ("pass", True)


@pytest.mark.parametrize("inputs", [None, "sent/count.csv"])
def test_a_changed_copy_of_a_record_is_no_pass_though_the_original_is_found(audited, inputs):
    shutil.copytree("month", "sent")
    replace_in("sent/count.csv", "5000", "5000.01")
    result = housesim.verify("sent/pack", inputs=inputs)
    assert (result.status, result.figures) == ("incomplete", "pass")
    assert "is not the month/count.csv that was audited" in result.unverified[0]


@pytest.mark.parametrize(
    ("build", "warning"),
    [
        ({"build": "other"}, "The house win is $5,323.01."),
        ({}, "using the bundled win is 5323; to use your own copy, name it as win is 5323.yaml"),
    ],
)
def test_an_invented_warning_is_doubted(build, warning):
    run()
    edit_manifest("pack", lambda it: it.update(warnings=[warning], **build))
    assert any("does not give the report's warning" in each for each in housesim.verify("pack").unverified)


@pytest.mark.parametrize(
    ("stored", "change"), [("paid $220; due $218", Change.UNMATCHED), ("paid $218; due $220", Change.REWORDED)]
)
def test_the_amounts_of_a_sentence_cannot_change_places(stored, change):
    changes = value_changes({"message": stored}, {"message": "paid $218, due $220"})
    assert [kind for kind, _ in changes] == [change]


def test_a_key_written_twice_in_a_resolved_config_fails():
    run()
    replace_in("pack/resolved-config.yaml", "currency: USD", "currency: EUR\ncurrency: USD")
    rehash("pack")
    edit_manifest("pack", lambda it: it.update(build="other"))
    assert housesim.verify("pack").figures == "fail"


def test_a_time_that_no_workbook_can_hold_is_damage(audited):
    edit_manifest(audited, lambda it: it.update(created="0001-01-01T00:00:00+05:00"))
    with pytest.raises(housesim.InputError, match="is damaged at 'created'"):
        housesim.verify(audited)


def test_a_manifest_cannot_claim_a_record_as_its_log(write):
    run(log="hands.csv")
    edit_manifest("pack", lambda it: it["log"].update(sha256=sha256(write("count.csv", COUNT))))
    with pytest.raises(housesim.InputError, match="is not the log of a run"):
        run(log="count.csv", overwrite=True)
    assert Path("count.csv").read_text() == COUNT


def test_the_list_of_a_killed_overwrite_cannot_name_a_record(write):
    moves = {"old": [], "new": {"count.csv": sha256(write("month/count.csv", COUNT))}, "log": []}
    write("month/.housesim-report.partial/moves.json", json.dumps(moves))
    with pytest.raises(housesim.InputError, match="cannot be undone"):
        housesim.audit("month/count.csv", out="month")
    assert Path("month/count.csv").read_text() == COUNT


@pytest.mark.parametrize("name", ["tables", ".housesim-run"])
def test_a_link_in_a_reports_folder_is_not_followed(write, name):
    write("mine/ledger.json", "{}")
    Path("pack").mkdir()
    Path("pack", name).symlink_to(Path("mine").absolute())
    with pytest.raises(housesim.InputError, match="is a link"):
        run(overwrite=True)
    assert [path.name for path in Path("mine").iterdir()] == ["ledger.json"]


def test_a_path_through_an_absent_folder_replaces_nothing(write, cli):
    write("mine.yaml", "my work")
    assert cli("init", "massachusetts", "--out", "absent/../mine.yaml")[0] == 2
    assert Path("mine.yaml").read_text() == "my work"
