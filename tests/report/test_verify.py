import contextlib
import json
import shutil
from decimal import Decimal
from pathlib import Path

import pytest
from pypdf import PdfWriter

import housesim
from tests.auditing.logs import as_text, one_row
from tests.histories.hands import STARS
from tests.report.packs import ALL_FORMATS, edit_manifest, rehash, repack, replace_in, sha256
from tests.support import CHECKOUT, massachusetts

pytestmark = pytest.mark.slow

CENT = Decimal("0.01")
PACK = {"out": "out", "format": "html,xlsx"}


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    with contextlib.chdir(folder):
        housesim.run("massachusetts", hands=500, seed=3, log="run/hands.csv", out="run", format=ALL_FORMATS)
        housesim.check("massachusetts", out="check", format=ALL_FORMATS)
        housesim.check("massachusetts", out="page")
    return folder


@pytest.fixture
def copy(originals):
    """Gives a copy of a report, made in another folder."""
    return lambda name: Path(shutil.copytree(originals / name, "report"))


@pytest.fixture
def audited(write):
    """A sheet that can be read only as the options say, with one wrong payout."""
    rows = [one_row(time="03/04/2026 20:00", paid="159,99")]
    write("pit/march/log.csv", as_text(rows).replace("paid", "Zurück"))
    options = {"columns": {"paid": "Zurück"}, "date_order": "day-first", "decimal_mark": "comma"}
    assert housesim.audit("pit/march", rules="massachusetts", out="pit/out", **options).totals.USD.underpaid == CENT


def differing(result):
    return {each.file for each in result.differences}


def test_a_moved_report_verifies_on_another_day(copy, cli):
    folder = copy("run")
    repack(folder / "report.xlsx")
    rehash(folder)
    code, output, _ = cli("verify", "report/report.pdf", "--workers", "1", "--json")
    result = json.loads(output)
    assert (code, result["status"], result["differences"], result["notes"]) == (0, "pass", [], [])
    assert len(result["files"]) == len([path for path in folder.rglob("*") if path.is_file()])
    assert {each["status"] for each in result["files"]} == {"verified"}


def test_a_cent_changed_in_every_file_fails_in_each_with_the_hashes_changed_to_match(copy):
    folder = copy("run")
    old = Decimal(json.loads((folder / "result.json").read_text())["ledger"]["accounts"]["player:seat_1"])
    new = old + CENT
    replace_in(folder / "report.html", f">{old:,}<", f">{new:,}<")
    for name in ("result.json", "tables/ledger.csv"):
        replace_in(folder / name, str(old), str(new))
    repack(folder / "report.xlsx", lambda part: part.replace(f"<v>{old}</v>".encode(), f"<v>{new}</v>".encode()))
    replace_in(folder / "resolved-config.yaml", "100.00", "100.01")
    replace_in(folder / "hands.csv", "100.00", "100.01")
    pdf = PdfWriter(folder / "report.pdf", incremental=True)
    pdf.pages[0].merge_page(pdf.pages[1])
    pdf.write(folder / "report.pdf")
    rehash(folder)
    edit_manifest(folder, lambda manifest: manifest["log"].update(sha256=sha256(folder / "hands.csv")))

    result = housesim.verify(folder)
    assert (result.status, result.ok) == ("fail", False)
    named = {each.file: each for each in reversed(result.differences)}
    assert named.keys() == {
        *("report.html", "report.pdf", "report.xlsx", "result.json"),
        *("tables/ledger.csv", "resolved-config.yaml", "run/hands.csv"),
    }
    assert named["result.json"].where == "ledger.accounts.player:seat_1"
    assert named["report.html"].where == "Ledger, Player in seat 1, Balance"
    assert named["tables/ledger.csv"].where == "line 12, balance"
    assert named["report.xlsx"].where == "Ledger!D12"
    for name in ("result.json", "report.html", "tables/ledger.csv", "report.xlsx"):
        figures = [Decimal(named[name][side].replace(",", "")) for side in ("stored", "recomputed")]
        assert figures == [new, old]


@pytest.mark.parametrize("command", ["compare", "audit", "check"])
def test_a_changed_cent_fails_in_every_kind_of_report(command, write):
    table = massachusetts(seats=[{"bets": {"ante": "123.45"}}])
    if command == "audit":
        log = write("log.csv", as_text([one_row(paid="283.45")]))
        housesim.audit(log, rules=table | {"rules": {"limits": {"ante": {"max": "123.45"}}}}, **PACK)
    elif command == "compare":
        housesim.compare(table, "massachusetts", hands=100, **PACK)
    else:
        housesim.check(table | {"rules": {"limits": {"ante": {"max": "123.45"}}}}, **PACK)
    folder, changed = Path("out"), {"report.xlsx"}
    repack(folder / "report.xlsx", lambda part: part.replace(b"123.45", b"123.46"))
    for path in folder.rglob("*.*"):
        if path.name not in ("manifest.json", "report.xlsx") and b"123.45" in path.read_bytes():
            replace_in(path, "123.45", "123.46")
            changed.add(path.relative_to(folder).as_posix())
    rehash(folder)
    assert {Path(name).suffix for name in changed} >= {".html", ".xlsx", ".csv", ".yaml"}
    assert differing(housesim.verify(folder)) == changed


def test_a_genuine_pdf_of_a_table_one_cent_apart_fails(copy):
    folder = copy("check")
    seats = [{"bets": {"ante": "100.01", "pair_plus": 10}}]
    housesim.check(massachusetts(name="Three Card Poker, Massachusetts", seats=seats), out="other", format="pdf")
    shutil.copy("other/report.pdf", folder)
    rehash(folder)
    assert differing(housesim.verify(folder)) == {"report.pdf"}


def drop(name):
    def forge(folder):
        (folder / name).unlink()
        edit_manifest(folder, lambda manifest: manifest["files"].pop(name))

    return forge


def add_table(folder):
    (folder / "tables/extra.csv").write_text("1")
    edit_manifest(
        folder, lambda manifest: manifest["files"].update({"tables/extra.csv": sha256("report/tables/extra.csv")})
    )


def in_manifest(change):
    return lambda folder: edit_manifest(folder, change)


@pytest.mark.parametrize(
    ("forge", "file"),
    [
        (lambda folder: (folder / "tables/odds.csv").unlink(), "tables/odds.csv"),
        (drop("tables/odds.csv"), "tables/odds.csv"),
        (add_table, "tables/extra.csv"),
        (lambda folder: (folder / "report.pdf").write_text("mine"), "report.pdf"),
        (lambda folder: (folder / "result.json").write_bytes(b"\xff{"), "result.json"),
        (in_manifest(lambda it: it["files"].update({"result.json": "0" * 64})), "result.json"),
        (in_manifest(lambda it: it["inputs"][0].update(sha256="0" * 64)), "report.html"),
        (in_manifest(lambda it: it.update(created="2020-01-01T00:00:00+00:00")), "report.html"),
        (in_manifest(lambda it: it["configs"][0]["seats"][0]["bets"].update(ante="100.01")), "resolved-config.yaml"),
        (in_manifest(lambda it: it["rule_packs"][0].update(name="Elsewhere")), "manifest.json"),
    ],
)
def test_other_changes_fail(copy, cli, forge, file):
    forge(copy("page"))
    code, output, _ = cli("verify", "report")
    assert (code, "Fail" in output, f"\n{file}: " in output) == (1, True, True)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda it: it.update(command="divine"), "cannot recompute"),
        (lambda it: it.update(command="run"), "hands: is missing"),
        (lambda it: it.update(command="audit"), "reading: is missing"),
        (lambda it: it.update(configs=[]), "no config is given"),
        (lambda it: it["configs"][0].update(game="snap"), "'snap'"),
    ],
)
def test_what_cannot_be_recomputed_is_never_a_pass(copy, change, words):
    edit_manifest(copy("page"), change)
    result = housesim.verify("report")
    assert (result.status, result.ok, result.recomputed) == ("incomplete", False, False)
    assert words in result.unverified[0]
    replace_in("report/result.json", "pass", "fail")
    assert differing(housesim.verify("report")) == {"result.json"}


def test_another_library_excuses_a_files_look_but_not_its_figures(copy):
    folder = copy("check")
    edit_manifest(folder, lambda manifest: manifest["environment"].update(matplotlib="1.0"))
    replace_in(folder / "report.html", "<main>", "<main >")
    rehash(folder)
    result = housesim.verify(folder)
    assert (result.status, len(result.unverified), "matplotlib 1.0" in result.unverified[0]) == ("incomplete", 1, True)
    replace_in(folder / "report.html", "12.7964%", "12.7965%")
    rehash(folder)
    assert differing(housesim.verify(folder)) == {"report.html"}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "holds no manifest.json"),
        (lambda text: text[:99], "is damaged"),
        (lambda text: '{"name": "a web app"}', "is not housesim's"),
        (lambda text: "[" * 100_000, "is damaged"),
        (lambda text: text.replace('"result.json"', '"../result.json"'), "damaged at 'files"),
        (lambda text: text.replace('"created": "', '"created": "x'), "damaged at 'created'"),
        (lambda text: text.replace('"manifest_version": 1', '"manifest_version": 2'), "upgrade"),
    ],
)
def test_a_bad_manifest_is_bad_input(copy, cli, content, words):
    path = copy("page") / "manifest.json"
    path.write_text(content(path.read_text())) if content else path.unlink()
    code, _, errors = cli("verify", "report")
    assert (code, words in errors) == (2, True)


def test_an_audit_finds_its_records_wherever_they_went(audited, monkeypatch, work_folder):
    shutil.copytree("pit/out", "far/away/alone")
    monkeypatch.chdir("far")
    assert housesim.verify("away/alone").status == "pass"
    monkeypatch.chdir(work_folder)
    Path("pit").rename("archive")
    assert housesim.verify("archive/out").status == "pass"
    lost = housesim.verify("far/away/alone")
    assert (lost.status, "pit/march/log.csv was not found" in lost.unverified[0]) == ("incomplete", True)
    assert housesim.verify("far/away/alone", inputs="archive").status == "pass"


def test_a_changed_record_fails(audited):
    replace_in("pit/march/log.csv", "159,99", "160,00")
    result = housesim.verify("pit/out")
    assert (differing(result), result.recomputed) == ({"pit/march/log.csv"}, False)


def test_an_audit_of_every_kind_of_record():
    shutil.copytree(CHECKOUT / "examples", "in")
    Path("in/hands.txt").write_text(STARS)
    shutil.copy("in/count-sheet.csv", "in/again.csv")
    housesim.audit("in", rules=["in/rules.yaml", {"game": "poker"}], out="in/out", format=ALL_FORMATS)
    assert housesim.verify("in/out").status == "pass"


def test_a_comparison_needs_none_of_its_files(write):
    write("pit 3.yaml", "extends: washington\npaytables: {pair_plus: {pair: 1}}")
    assert housesim.compare("massachusetts", "pit 3.yaml", hands=100, out="out", format=ALL_FORMATS).warnings
    write("pit 3.yaml", "changed")
    write("out/letter.txt", "Dear Commission")
    result = housesim.verify("out")
    assert result.status == "pass"
    assert ["pit 3.yaml has changed" in result.notes[0], "letter.txt" in result.notes[1]] == [True, True]


def test_a_check_carries_a_users_own_pack():
    shutil.copy(CHECKOUT / "configs/jurisdictions/pennsylvania.yaml", "ours.yaml")
    assert housesim.check("massachusetts", jurisdiction="ours.yaml", out="out").status == "fail"
    Path("ours.yaml").unlink()
    assert housesim.verify("out").status == "pass"


def test_house_rules_alone_are_read_back_as_they_were_meant():
    housesim.check({"game": "poker", "rake": {"percent": 10, "cap": 5}}, jurisdiction="washington", out="out")
    assert housesim.verify("out").status == "pass"
    # An audit holds hands to these only if the rules state them.
    resolved = Path("out/resolved-config.yaml").read_text()
    assert [key for key in ("percent", "taken_from", "most_bets") if key in resolved] == ["percent"]


def test_a_log_outside_the_report(write):
    config = write("atlantis.yaml", "extends: massachusetts\njurisdiction: atlantis")
    housesim.run(config, hands=100, log="logs/hands.parquet", out="out")
    assert housesim.verify("out").status == "pass"
    Path("logs/hands.parquet").unlink()
    result = housesim.verify("out")
    assert (result.status, result.recomputed) == ("incomplete", True)


def test_python_players_must_be_given_again():
    players = {1: lambda turn: "call" if turn.to_call else "check"}
    housesim.run("holdem", hands=50, players=players, log="hands.phhs", out="out")
    assert housesim.verify("out").status == "incomplete"
    assert housesim.verify("out", players=players).status == "pass"
