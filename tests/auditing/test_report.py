"""The audit's report, its exit codes, and the replay of one recorded hand."""

import hashlib
import json
from decimal import Decimal
from pathlib import Path

import pytest

import housesim
from examples.make_examples import write_examples
from tests.auditing.logs import dealt, one_row, saved
from tests.support import CHECKOUT, csv_rows

pytestmark = pytest.mark.slow

RULES = ("--rules", "massachusetts")


@pytest.mark.parametrize(
    ("row", "code", "verdict"),
    [(one_row(), 0, "Pass"), (one_row(paid=0), 1, "Fail"), (one_row(paid=""), 1, "Incomplete")],
)
def test_the_verdict_and_the_exit_code(row, code, verdict, cli):
    result = cli("audit", saved([row]), *RULES, "--out", "out")
    assert result[0] == code
    assert f"{verdict}: " in result[1]
    assert f"{verdict}: " in Path("out/report.html").read_text(encoding="utf-8")


def test_the_report_has_every_finding_and_the_hash_of_each_input():
    rows = [row | {"paid": row["paid"] + 1} for row in dealt(100)]
    result = housesim.audit(Path(saved(rows, "private/log.csv")).absolute(), rules="massachusetts", out="out")
    findings, page = csv_rows("out/tables/findings.csv"), result.report.read_text(encoding="utf-8")
    assert [(each["line"], each["difference"]) for each in findings] == [(str(line), "1.00") for line in range(2, 302)]
    assert result.tables.findings["difference"].sum() == Decimal("300.00")
    sha256 = hashlib.sha256(Path("private/log.csv").read_bytes()).hexdigest()
    assert sha256 == json.loads(Path("out/manifest.json").read_bytes())["inputs"][0]["sha256"]
    assert sha256 in page
    assert "The first 50 of 300" in page
    assert "private" not in page


def test_json_says_how_many_findings_it_leaves_to_the_csv(monkeypatch):
    monkeypatch.setattr("housesim.views.audit.findings.MAX_IN_JSON", 4)
    result = housesim.audit(saved([row | {"paid": 9999} for row in dealt(3)]), rules="massachusetts", out="out")
    assert (len(result.findings), result.omitted.findings, len(csv_rows("out/tables/findings.csv"))) == (4, 5, 9)


def test_names_stay_text_in_every_output(cli):
    names = {"table": "=SUM(A1)", "dealer": "<b>$x^2$", "player": "[red]@\x1b[2J"}
    rows = [row | {"paid": 9999} | names for row in dealt(2)] + dealt(2, table="T2")
    code, out, _ = cli("audit", saved(rows), *RULES, "--out", "out")
    assert (code, "[red]@" in out, "\x1b" in out) == (1, True, False)
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "<b>" not in page
    assert "&lt;b&gt;$x^2$" in page
    cells = [cell for path in Path("out/tables").iterdir() for row in csv_rows(path) for cell in row.values()]
    assert "'=SUM(A1)" in cells
    assert not any(cell.startswith("=") for cell in cells)


@pytest.mark.parametrize("choice", [("--hand", "2"), ("--line", "4")])
def test_replay_explains_a_disputed_hand(choice, cli):
    log = saved([one_row(), one_row(hand=2, paid=60), one_row(hand=2, seat=2, player="4d 5d 6h")])
    code, out, _ = cli("replay", log, *choice, *RULES)
    assert code == 0
    for words in (
        "4s 5h 6c (straight)",
        "pays 1 to 1 on the Ante",
        "$160.00 was due. The log records $60.00",
        "Underpaid",
    ):
        assert words in out
    result = json.loads(cli("replay", log, *choice, *RULES, "--json")[1])
    assert [(seat["paid"], seat["returned"]) for seat in result["seats"]] == [("60.00", "160.00"), ("160.00", "160.00")]
    assert (result["status"], len(result["findings"])) == ("fail", 1)


def test_replay_asks_which_of_two_hands_is_meant():
    log = saved([one_row(), one_row(table="T2", paid=0), one_row(hand=2, ante="x")])
    with pytest.raises(housesim.InputError, match=r"line 2 \(table T1\) and line 3 \(table T2\).*--line or --table"):
        housesim.replay(log, hand=1, rules="massachusetts")
    assert housesim.replay(log, hand=1, table="t2", rules="massachusetts").status == "fail"
    with pytest.raises(housesim.InputError, match="has no hand '9'"):
        housesim.replay(log, hand=9, rules="massachusetts")
    with pytest.raises(housesim.InputError, match=r"log.csv:4: ante: 'x'"):
        housesim.replay(log, line=4, rules="massachusetts")


def test_the_example_has_the_errors_that_were_planted(work_folder):
    write_examples(work_folder)
    for name in ("table-log.csv", "count-sheet.csv"):
        assert Path(name).read_bytes() == (CHECKOUT / "examples" / name).read_bytes()
    result = housesim.audit("table-log.csv", "count-sheet.csv", rules=CHECKOUT / "examples/rules.yaml", report=False)
    assert {finding.kind for finding in result.findings} == {
        "overpaid",
        "underpaid",
        "impossible_cards",
        "count_variance",
    }
    assert (result.totals.USD.underpaid, len(result.corrections)) == (2 + 7 + 3 + 12 + 1 + 4 + 6 + 8, 1)
    assert "flushes were paid 4 to 1 on the Pair Plus at table T2 from hand" in result.diagnosis[0]
    assert result.diagnosis[1].startswith("Dealer D7 accounts for 8 of the 8 other")


def test_a_poker_runs_csv_log_is_refused_with_the_way_to_audit_the_run():
    housesim.run("holdem", hands=5, log="hands.csv", report=False)
    with pytest.raises(housesim.InputError, match=r"log the run as \.phhs"):
        housesim.audit("hands.csv", rules="holdem", report=False)
