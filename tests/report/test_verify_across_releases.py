"""Reports of other builds, releases and systems, and manifests that pretend to be theirs."""

import contextlib
import json
import os
import shutil
from pathlib import Path

import pytest

import housesim
from housesim.report.differences import Change, file_changes
from tests.auditing.logs import as_text, one_row
from tests.report.packs import edit_manifest, rehash, replace_in
from tests.support import CHECKOUT

pytestmark = pytest.mark.slow

OTHERS = {
    "build": {"build": "0123456789ab"},
    "earlier release": {"housesim_version": "0.1.0", "build": None},
    "later release": {"housesim_version": "9.0.0"},
}
each_other = pytest.mark.parametrize("other", OTHERS.values(), ids=OTHERS)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """An audit with one hand overpaid by $5."""
    with contextlib.chdir(folder := tmp_path_factory.mktemp("original")):
        Path("pit").mkdir()
        Path("pit/log.csv").write_text(as_text([one_row(paid="165")]))
        housesim.audit("pit/log.csv", rules="massachusetts", out="out")
    return folder


@pytest.fixture
def out(original):
    shutil.copytree(original, ".", dirs_exist_ok=True)
    return Path("out")


def verified_as_of(other, **options):
    rehash("out")
    edit_manifest("out", lambda manifest: manifest.update(other))
    return housesim.verify("out", **options)


def edit_result(change):
    result = json.loads(Path("out/result.json").read_text())
    change(result)
    Path("out/result.json").write_text(json.dumps(result))


@each_other
def test_a_reworded_heading_is_incomplete_and_the_figures_come_first(out, other, cli):
    replace_in(out / "report.html", "Provenance", "Where this came from")
    result = verified_as_of(other)
    assert (result.status, result.figures, result.differences) == ("incomplete", "pass", [])
    assert [each.file for each in result.files if each.status != "verified"] == ["report.html"]
    code, output, _ = cli("verify", "out")
    assert code == 1
    assert output.index("figures were recomputed and hold") < output.index("Incomplete")
    code, output, _ = cli("verify", "out", "--figures-only", "--json")
    assert (code, json.loads(output)["status"]) == (0, "pass")


@each_other
@pytest.mark.parametrize("name", ["result.json", "tables/findings.csv", "resolved-config.yaml"])
def test_a_changed_cent_fails_whichever_release_made_the_report(out, other, name):
    replace_in(out / name, *(("165.00", "165.01") if name != "resolved-config.yaml" else ("0.01", "0.02")))
    result = verified_as_of(other, figures_only=True)
    assert (result.status, result.figures, [each.file for each in result.differences]) == ("fail", "fail", [name])
    assert other.get("housesim_version", "") in result.differences[0].message


@each_other
def test_a_page_that_does_not_have_its_hash_fails(out, other):
    verified_as_of(other)
    replace_in(out / "report.html", "165.00", "160.00")
    result = housesim.verify("out")
    assert (result.status, result.figures) == ("fail", "pass")
    assert "there are differences in 1 file" in str(housesim.verify("out", figures_only=True))


@pytest.mark.parametrize(
    "forged",
    [
        *OTHERS.values(),
        {"environment": {}},
        {"environment": {"system": "Windows AMD64", "jinja2": "1"}},
        {"formats": []},
        {"build": None},
    ],
)
def test_no_manifest_makes_a_changed_page_pass(out, forged):
    replace_in(out / "report.html", "165.00", "160.00")
    assert verified_as_of(forged).status != "pass"


def test_a_page_that_is_left_out_of_the_manifest_fails(out):
    (out / "report.html").unlink()
    edit_manifest(out, lambda manifest: manifest["files"].pop("report.html"))
    assert verified_as_of({"build": None, "formats": []}).status == "fail"


def test_a_warning_that_housesim_never_gave_does_not_pass(monkeypatch):
    from housesim.api import checking

    real = checking.check_view
    invented = [housesim.InputError("the Commission has approved this table").problems[0]]
    with monkeypatch.context() as patch:
        patch.setattr(checking, "check_view", lambda *given: real(*given).warned(invented))
        housesim.check("massachusetts", out="out")
    result = housesim.verify("out")
    assert (result.status, "approved" in result.unverified[0]) == ("incomplete", True)


@pytest.mark.parametrize(
    "config",
    [
        "extends: massachusetts\nsimulation: {events: 3}",
        "extends: massachusetts\nchanges: [{from: 2026-01-01, rules: {payout_cap: 900}}]",
        "extends: holdem\nstakes: {bring_in: 1}\nstyles: {spare: {based_on: tight}}",
        "extends: holdem-time-charge\nrake: {no_flop_no_drop: true}",
        "extends: thousand-points-hubei\ntrump: {}",
    ],
)
def test_a_warning_about_how_a_config_was_written_passes(write, config):
    length = {"events": 1} if "thousand" in config else {"hands": 10}
    assert housesim.run(write("mine.yaml", config), out="out", **length).warnings
    assert housesim.verify("out").status == "pass"


def test_the_same_page_from_another_build_passes(out):
    assert verified_as_of(OTHERS["build"]).status == "pass"


def reword(words):
    return lambda result: result["findings"][0].update(message=words(result["findings"][0]["message"]))


@pytest.mark.parametrize(
    ("change", "figures"),
    [
        (lambda result: None, "pass"),
        (lambda result: result["notes"].reverse(), "pass"),
        (reword(lambda message: f"Notably, {message}"), "pass"),
        (reword(lambda message: message.replace("5.00", "5.01")), "fail"),
        (reword(lambda message: "Paid $7.77 too much"), "incomplete"),
        (lambda result: result.pop("findings"), "incomplete"),
        (lambda result: result.update(bonus="1.00"), "incomplete"),
        (lambda result: result["findings"].clear(), "fail"),
        (lambda result: result.update(status="pass"), "fail"),
        (lambda result: result["records"].update(read="1"), "fail"),
    ],
)
def test_another_builds_json_is_compared_as_values(out, change, figures):
    edit_result(change)
    assert verified_as_of(OTHERS["build"]).figures == figures


def test_this_builds_json_may_not_be_reworded(out):
    edit_result(reword(lambda message: f"Notably, {message}"))
    assert verified_as_of({}).figures == "fail"


def test_a_table_that_another_build_left_out_is_not_a_pass(out):
    (out / "tables/findings.csv").unlink()
    edit_manifest(out, lambda manifest: manifest["files"].pop("tables/findings.csv"))
    assert verified_as_of(OTHERS["earlier release"]).figures == "incomplete"


@pytest.mark.parametrize(
    ("name", "stored", "recomputed", "changes"),
    [
        ("a.csv", "b,a\n2,1\n", "a,b\r\n1,2\r\n", []),
        ("a.csv", "a\n1\n", "a,b\n1,2\n", [Change.ADDED]),
        ("a.csv", "a,a\n9,1\n", "a\n1\n", [Change.CHANGED]),
        ("a.csv", "a\n1,9\n", "a\n1\n", [Change.CHANGED]),
        ("a.csv", "a\n1\n", "a\n1\n2\n", [Change.CHANGED]),
        ("a.csv", "a\n0.25\n", "a\n0.25000000000000006\n", [Change.SLIGHT]),
        ("a.csv", "a\n1000000000.0100000\n", "a\n1000000000.00\n", [Change.CHANGED]),
        ("a.csv", "dealer\nAnn Lee\n", "dealer\nBo Lee\n", [Change.CHANGED]),
        ("a.json", '{"a": 9, "a": 1}', '{"a": 1}', [Change.CHANGED]),
        ("a.json", '{"expected": "5.00"}', '{"expected": "5.01"}', [Change.CHANGED]),
        ("a.json", '{"notes": ["Lost $5."]}', '{"notes": ["Lost -$5."]}', [Change.CHANGED]),
        ("a.yaml", "a: &x [1]\nb: [*x, *x]", "a: [1]\nb: [[1], [1]]", [Change.CHANGED]),
    ],
)
def test_what_counts_as_a_change(name, stored, recomputed, changes):
    assert [change for change, _ in file_changes(name, stored.encode(), recomputed.encode())] == changes


def test_a_rule_pack_that_has_changed_since_is_named(monkeypatch):
    from housesim.compliance import pack

    real = pack.read_text

    def earlier_pack(path, label):
        text, source = real(path, label)
        return text.replace("Gaming Commission", "Gaming Board"), source

    with monkeypatch.context() as patch:
        patch.setattr(pack, "read_text", earlier_pack)
        housesim.check("massachusetts", out="out")
    assert housesim.verify("out").status == "fail"
    result = verified_as_of(OTHERS["earlier release"])
    assert (result.status, result.figures) == ("incomplete", "pass")
    assert "rule pack for Massachusetts" in result.unverified[-1]


def test_fresh_pages_have_the_recomputed_figures_and_verify(out, cli):
    replace_in(out / "report.html", "165.00", "160.00")
    replace_in(out / "result.json", "165.00", "160.00")
    verified_as_of(OTHERS["earlier release"])
    before = {path: path.read_bytes() for path in out.rglob("*.*")}
    code, output, _ = cli("verify", "out", "--out", "far/fresh", "--json")
    assert (code, json.loads(output)["report"]) == (1, str(Path("far/fresh/report.html").absolute()))
    assert json.loads(Path("far/fresh/result.json").read_text())["findings"][0]["actual"] == "165.00"
    assert housesim.verify("far/fresh").status == "pass"
    assert cli("verify", "out", "--out", "far/fresh")[0] == 2
    assert cli("verify", "out", "--out", "far/fresh", "--overwrite")[0] == 1
    code, _, errors = cli("verify", "out", "--out", "./out", "--overwrite")
    assert (code, "is the report that is being verified" in errors) == (2, True)
    assert before == {path: path.read_bytes() for path in out.rglob("*.*")}


def test_fresh_pages_of_a_run_name_its_log_where_it_is():
    housesim.run("massachusetts", hands=50, log="run/hands.csv", out="run", format="xlsx")
    Path("run").rename("moved")
    assert housesim.verify("moved", out="fresh").status == "pass"
    assert (housesim.verify("fresh").status, Path("fresh/report.xlsx").exists()) == ("pass", True)


def test_no_fresh_pages_are_written_without_the_records(out, original, monkeypatch):
    Path("pit/log.csv").unlink()
    edit_manifest(out, lambda manifest: manifest.update(places={}))
    result = housesim.verify("out", out="fresh", figures_only=True)
    assert (result.status, result.report, Path("fresh").exists()) == ("incomplete", None, False)


@pytest.mark.parametrize(
    "keys",
    [
        lambda path: {"extends": path},
        lambda path: {"Extends": path},
        lambda path: {"paytables": {"pair_plus": path}},
        lambda path: {"changes": [{"from": "2026-01-01", "paytables": {"pair_plus": path}}]},
        lambda path: {"jurisdiction": path},
    ],
)
@pytest.mark.parametrize("command", [["verify", "out"], ["replay", "out", "--hand", "1"]])
def test_a_manifest_opens_no_other_file(write, cli, keys, command):
    housesim.run("massachusetts", hands=10, out="out")
    private = Path(write("private.yaml", "top_secret: 1")).absolute()
    edit_manifest("out", lambda manifest: manifest["configs"][0].update(keys(str(private))))
    code, output, errors = cli(*command)
    assert "top_secret" not in output + errors
    assert code or (command[0], list(keys(""))) == ("replay", ["jurisdiction"])


def test_a_report_made_on_windows_verifies(write):
    from housesim.api.auditing import AuditJob, ReportOptions

    sheet = "Date,Table,Opener,Closer,Fills,Credits,Drop,Mood\n2026-10-05,T1,100,100,0,0,50,calm\n"
    paths = [write("pit/log.csv", as_text([one_row(paid="165")])), write("pit/count.csv", sheet)]
    labels = [r"C:\Users\Ann\pit\log.csv", r"pit\count.csv"]
    AuditJob("massachusetts", None, None, None).audit(paths, ReportOptions("out", False, "xlsx", True, False), labels)
    assert "Ann" not in Path("out/report.html").read_text().replace("Ante", "")
    places = {label: [f"../{path}", rf"C:\Users\Ann\{path}"] for label, path in zip(labels, paths, strict=True)}
    edit_manifest("out", lambda it: it.update(places=places) or it["environment"].update(system="Windows AMD64"))
    assert housesim.verify("out").status == "pass"
    shutil.move("out", "far/out")
    assert housesim.verify("far/out", inputs="pit").status == "pass"


@pytest.mark.skipif(os.name == "nt", reason="a name on Windows is always text")
def test_files_whose_names_are_not_utf_8_verify(write):
    odd = os.fsdecode(b"caf\xe9")
    rules = write(f"{odd}/{odd}.yaml", "extends: massachusetts")
    housesim.run(rules, hands=20, log=f"{odd}/{odd}.csv", out="run", format="xlsx,pdf")
    housesim.audit(f"{odd}/{odd}.csv", rules=rules, out="audit", format="xlsx,pdf")
    assert [housesim.verify(each).status for each in ("run", "audit")] == ["pass", "pass"]
    Path(odd).rename("elsewhere")
    assert [housesim.verify(each, inputs="elsewhere").status for each in ("run", "audit")] == ["pass", "pass"]


def test_the_figures_of_the_shipped_sample_hold():
    assert housesim.verify(CHECKOUT / "reports/sample", figures_only=True).status == "pass"
