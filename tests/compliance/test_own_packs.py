"""Packs that users write."""

from pathlib import Path

import pytest

import housesim
from tests.compliance.support import checked, mended, pack, room, ruling, three_card

OURS = """
version: 1
name: Our controls
rules:
  - id: floor
    game: three-card-poker
    says: Pair Plus pays at least 40 on a straight flush.
    kind: least-payout
    wager: Pair Plus
    lines:
      Straight Flush: 40:1
    citation: Our controls, 4.2
    evidence: primary
"""


def test_a_pack_is_found_beside_the_config_that_names_it(write):
    write("pit/ours.yaml", OURS)
    result = checked(write("pit/table.yaml", "extends: massachusetts\njurisdiction: ours.yaml"), None)
    first = result.checks[0]
    assert (result.jurisdiction, first.status, first.citation) == ("Our controls", "fail", "Our controls, 4.2")
    assert checked("pennsylvania", Path("pit/ours.yaml")).checks[0].status == "fail"
    assert checked("washington", "pit/ours").checks[0].status == "pass"


def test_a_copy_of_a_bundled_pack_can_be_edited(cli):
    assert cli("init", "jurisdictions/massachusetts")[0] == 0
    copy = Path("massachusetts-pack.yaml")
    copy.write_text(copy.read_text().replace("must_be: push", "must_be: player"))
    assert ruling("massachusetts", str(copy), "ties")["status"] == "fail"
    assert "south-dakota" in cli("list")[1]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("version: 1", "version: 2", 1, "this release reads version 1"),
        ("least-payout", "least-payot", 7, "did you mean least-payout?"),
        ("three-card-poker", "three-card-pokr", 5, "did you mean three-card-poker?"),
        ("three-card-poker", "poker", 7, "poker has no such rule"),
        ("wager: Pair Plus", "wager: pair_plos", 8, "did you mean pair_plus?"),
        ("40:1", "lots", 10, "cannot be read as a number"),
        ("Straight Flush", "strait_flush", 10, "did you mean straight_flush?"),
        ("    citation: Our controls, 4.2\n", "", 4, "citation: is missing"),
        ("evidence: primary", "evidence: hearsay", 12, "use primary or secondary"),
        ("evidence: primary", "evidence: primary\n    max: 5%", 13, "unknown key 'max'"),
        ("evidence: primary", "evidence: primary\nrule: []", 13, "did you mean rules?"),
        ("evidence: primary", "evidence: primary\n  - ties", 13, "each item is a group of keys"),
        ("evidence: primary", "evidence: primary\n  - {id: floor, game: poker, kind: unknown, says: x}", 13, "twice"),
        ("version: 1", "game: poker", 1, "is not a rule pack"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(write, cli, old, new, line, words):
    code, _, errors = cli("check", "massachusetts", "--jurisdiction", write("ours.yaml", OURS.replace(old, new)))
    (error,) = errors.splitlines()
    assert (code, error.startswith(f"ours.yaml:{line}: "), words in error) == (2, True, True), error


@pytest.mark.parametrize(
    ("ours", "words"),
    [
        ({"name": "Empty"}, "has no rules"),
        (pack("house-edge", wager="pair_plus"), "has no limit"),
        (pack("house-edge", wager="pair_plus", min="5%", max="4%"), "min is above max"),
        (pack("setting", setting="rules.tise", must_be="push"), "did you mean ties?"),
        (pack("setting", setting="rules.ties", must_be="dealer"), "not a choice"),
        (pack("setting", setting="rules.limits", must_be="none"), "takes keys and values"),
        (pack("approved-tables", wager="pair_plus", tables={"A": {"pair": 1}}), "complete: is missing"),
        (pack("rake", "poker", methods={"percent": "5%"}, complete=True), "did you mean percentage?"),
        ("nowhere.yaml", "neither a file nor one of the bundled jurisdictions"),
        ("masachusets", "did you mean massachusetts?"),
        ("none", "no jurisdiction is named"),
    ],
)
def test_a_pack_that_could_check_nothing_is_refused(ours, words):
    with pytest.raises(housesim.InputError, match=words.replace("?", r"\?")):
        checked("massachusetts", ours)


# The published edges: 40-30-6-3-1 has 7.276018% and 35-25-5-3-1 has 12.796380%.
@pytest.mark.parametrize(
    ("limits", "status"),
    [({"max": "7.2761%"}, "pass"), ({"max": "7.2760%"}, "fail"), ({"min": "7.2761%", "max": "9%"}, "fail")],
)
def test_a_range_of_house_edge_holds_though_no_seat_bets_the_wager(limits, status):
    ours, config = pack("house-edge", wager="pair_plus", **limits), three_card((40, 30, 6, 3, 1))
    found = ruling(config, ours)
    assert (found["status"], found["actual"]) == (status, "7.2760%")
    if status == "fail":
        assert ruling(mended(config, found), ours)["status"] == "pass"


def test_a_house_edge_is_judged_under_optimal_play():
    config = three_card() | {"seats": [{"bets": {"ante": 10}, "strategy": "always-play"}]}
    assert ruling(config, pack("house-edge", wager="ante_play", max="4%"))["actual"] == "3.3730%"


def test_a_setting_may_have_several_allowed_values_in_any_spelling():
    ours = pack("setting", setting="Rules.Dealer Qualifies", must_be=["jack high", "Queen"])
    assert [ruling(three_card(dealer_qualifies=high), ours)["status"] for high in "JQK"] == ["pass", "pass", "fail"]


@pytest.mark.parametrize(
    ("rake", "status"),
    [({"percent": 5, "no_flop_no_drop": "yes"}, "pass"), ({"percent": 5}, "fail")],
)
def test_a_setting_of_a_poker_room(rake, status):
    ours = pack("setting", "poker", setting="rake.no_flop_no_drop", must_be=True)
    assert ruling(room(rake=rake), ours)["status"] == status


def test_what_no_rule_examines_is_not_checked():
    result = checked(three_card(dealer_qualifies="K"), pack("setting", setting="rules.ties", must_be="push"))
    assert {check.id: check.status for check in result.checks} == {
        "ours": "pass",
        "paytables.ante_bonus": "not_checked",
        "paytables.pair_plus": "not_checked",
        "rules.dealer_qualifies": "not_checked",
    }
    assert result.status == "incomplete"


def test_a_setting_can_forbid_a_wager():
    ours = pack("setting", setting="paytables.pair_plus", must_be="none")
    assert [ruling(config, ours)["status"] for config in (three_card(), three_card(None))] == ["fail", "pass"]
