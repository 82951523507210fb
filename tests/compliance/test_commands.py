"""`check` as a command, and as part of a run and an audit."""

import json
from pathlib import Path

import pytest

import housesim
from tests.auditing.logs import HEADER
from tests.compliance.support import checked, pack, three_card
from tests.compliance.test_own_packs import OURS
from tests.support import massachusetts, simulate

FORFEITS = "extends: massachusetts\nrules: {on_fold: {pair_plus: forfeited}}"
SOUND_LOG = f"{HEADER}\n1,2026-03-14T20:00:00,T1,D1,1,P1,5s 5h Kc,Js 8h 4c,100,100,10,play,320\n"


@pytest.mark.parametrize(
    ("place", "status", "code"), [("massachusetts", "pass", 0), ("nevada", "incomplete", 1), ("France", "fail", 1)]
)
def test_the_status_and_the_exit_code(cli, place, status, code):
    returned, printed, _ = cli("check", "massachusetts", "--jurisdiction", place, "--json")
    data = json.loads(printed)
    assert (returned, data["status"], Path(data["report"]).is_file()) == (code, status, True)
    assert all(
        check.keys() >= {"id", "status", "citation", "evidence", "expected", "actual"} for check in data["checks"]
    )


def test_a_report_stands_without_the_users_pack(write):
    ours = Path(write("ours.yaml", OURS.replace("Our controls, 4.2", "<b>4.2</b>")))
    first = housesim.check("massachusetts", jurisdiction=ours, out="out")
    manifest = json.loads(Path("out/manifest.json").read_text())
    ours.unlink()
    assert manifest["rule_packs"][0]["rules"][0]["lines"] == {"Straight Flush": "40:1"}
    assert "ours.yaml" in [each["file"] for each in manifest["inputs"]]
    assert checked("out/resolved-config.yaml", None).to_dict()["checks"] == first.to_dict()["checks"]
    assert "&lt;b&gt;4.2" in first.report.read_text(encoding="utf-8")


def test_the_warnings():
    warnings = "\n".join(checked(three_card((40, 45, 7, 4, 1)), "massachusetts").warnings)
    assert "Pair Plus favors the player" in warnings
    assert "straight_flush pays less than three_of_a_kind" in warnings


def test_a_rule_on_a_wager_that_is_not_offered_is_not_counted_as_passed():
    result = checked(three_card(None, on_fold={"pair_plus": "forfeited"}), "massachusetts")
    assert (result.status, len(result.checks)) == ("pass", 3)
    assert result.not_applicable == ["pair-plus-payouts", "pair-plus-alone", "pair-plus-on-fold"]


def test_a_failed_rule_fails_a_run_and_an_unknown_one_does_not(write, cli):
    code, printed, _ = cli("run", write("forfeits.yaml", FORFEITS), "--hands", "100")
    assert (code, "do not comply in Massachusetts" in printed, "Set rules.on_fold" in printed) == (1, True, True)
    assert "jurisdiction (massachusetts): not checked" not in printed
    unknown = simulate("washington", 100)
    assert (unknown.ok, unknown.compliance.status) == (True, "incomplete")
    assert simulate(massachusetts(jurisdiction="none"), 100).compliance is None


def test_a_run_in_a_place_with_no_pack_says_so_but_a_missing_file_is_refused():
    result = simulate(massachusetts(jurisdiction="Monaco"), 100)
    assert (result.ok, result.compliance.checks[0].status) == (True, "not_checked")
    assert "'Monaco' is neither a file" in result.warnings[0]
    with pytest.raises(housesim.InputError, match="neither a file"):
        simulate(massachusetts(jurisdiction="ours.yaml"), 100)


def test_an_audit_shows_a_failed_rule_but_keeps_its_own_status(write):
    result = housesim.audit(write("log.csv", SOUND_LOG), rules=write("forfeits.yaml", FORFEITS), report=False)
    assert (result.status, result.ok, result.compliance.status) == ("pass", True, "fail")
    assert "do not comply in Massachusetts" in str(result)


def test_each_version_of_the_rules_is_checked():
    changes = [{"from": "2026-03-01", "tables": ["T2"], "rules": {"ties": "player"}}]
    result = checked(massachusetts(changes=changes), None)
    assert [(check.status, check.scope) for check in result.checks if check.id == "ties"] == [
        ("pass", None),
        ("fail", "at T2 from 2026-03-01 00:00"),
    ]


def test_changes_that_fail_only_together():
    changes = [
        {"tables": ["T2"], "rules": {"ties": "player"}},
        {"from": "2026-03-01", "paytables": {"ante_bonus": {"straight_flush": 5, "three_of_a_kind": 5, "straight": 1}}},
    ]
    # From 3.3730%, ties take off 0.1315% and the bonus 0.2353%.
    result = checked(massachusetts(changes=changes), pack("house-edge", wager="ante_play", min="3.1%"))
    assert [check.scope for check in result.checks if check.status == "fail"] == ["at T2 and from 2026-03-01 00:00"]
