"""`check` judges the table, whatever its example seats bet; and the kinds of rule that serve that."""

from fractions import Fraction
from pathlib import Path

import pytest

import housesim
from tests.compliance.support import checked, pack, ruling, three_card
from tests.report.test_contents import Page
from tests.support import seat, with_progressive

COUNTS, HANDS, PAYS = (48, 52, 720, 1096, 3744), 22_100, (40, 30, 6, 3, 1)


def pair_plus_edge(won):
    return Fraction(
        HANDS - sum(COUNTS) - sum(count * won(odds) for count, odds in zip(COUNTS, PAYS, strict=True)), HANDS
    )


@pytest.mark.parametrize("bet", [5, 500])
def test_the_largest_bet_under_a_cap_decides_whatever_the_seat_bets(bet):
    config = three_card(PAYS, payout_cap=5000, limits={"pair_plus": {"min": 5, "max": 500}})
    found = ruling(config | {"seats": [seat(pair_plus=bet)]}, pack("house-edge", wager="pair_plus", max="8%"))
    edge = float(pair_plus_edge(lambda odds: min(odds, 10)))
    assert found["status"] == "fail"
    assert found["worst_case"] == {
        "wager": "pair_plus",
        "bets": {"pair_plus": "500.00"},
        "seats": 1,
        "house_edge": edge,
    }


@pytest.mark.parametrize(
    ("limits", "status", "advice"),
    [
        ({"ante": {"max": 100}}, "not_checked", "rules.limits.pair_plus.max"),
        ({"pair_plus": {"max": 10}}, "not_checked", "rules.limits.ante.max"),
        ({"ante": {"max": 10}, "pair_plus": {"max": 10}}, "pass", ""),
    ],
)
def test_a_cap_is_harmless_only_if_the_limits_show_it(limits, status, advice):
    found = ruling(three_card(PAYS, payout_cap=5000, limits=limits), pack("house-edge", wager="pair_plus", max="8%"))
    assert (found["status"], advice in (found["remedy"] or "")) == (status, True)


@pytest.mark.parametrize(("least", "most"), [(5, 100), (6, 100), (10, 10)])
def test_rounding_is_judged_at_the_bet_that_it_costs_most(least, most):
    limits = {"pair_plus": {"min": least, "max": most}}
    config = three_card((40, 30, 6, "7:2", 1), rounding={"to": 1}, limits=limits)
    worst = max(
        Fraction(HANDS - sum(COUNTS) - 48 * 40 - 52 * 30 - 720 * 6 - 3744 - 1096 * Fraction(bet * 7 // 2, bet), HANDS)
        for bet in range(least, most + 1)
    )
    found = ruling(config, pack("house-edge", wager="pair_plus", max="5%"))
    assert (found["worst_case"]["house_edge"], found["status"]) == (float(worst), "pass" if worst <= 0.05 else "fail")


@pytest.mark.parametrize(
    ("per_wager", "cap", "status"), [(True, 25_000, "pass"), (True, 24_999, "fail"), (False, 50_000, "fail")]
)
def test_a_cap_may_be_measured_wager_by_wager(per_wager, cap, status):
    config = three_card(None, payout_cap=cap, limits={"ante": {"max": 500}, "six_card_bonus": {"max": 25}})
    config["paytables"]["six_card_bonus"] = "six-card-bonus-1000-200-50-25-20-10-5"
    found = ruling(config, pack("payout-cap", per_wager=per_wager))
    assert (found["status"], ("$25,000.00" if per_wager else "$500,000.00") in found["expected"]) == (status, True)


@pytest.mark.parametrize(
    ("keys", "status"),
    [({"wager": "all"}, "fail"), ({"wager": "side-bets"}, "fail"), ({"wager": "all", "except": "pair_plus"}, "pass")],
)
def test_a_rule_over_several_wagers_takes_the_worst(keys, status):
    assert ruling(three_card(), pack("house-edge", max="10%", **keys))["status"] == status


@pytest.mark.parametrize(("config", "status"), [(three_card(), "pass"), (three_card((20, 10, 3, 2, 1)), "fail")])
def test_a_minimum_return(config, status):
    assert ruling(config, "gli-19", "minimum-return")["status"] == status


def test_a_minimum_return_takes_the_meter_at_its_seed():
    found = ruling(
        with_progressive(progressive={"meter": 20_000}), pack("minimum-return", wager="progressive", min="75%")
    )
    returned = (1000 + 3 * 500 + 44 * 70 + 52 * 60 + 720 * 6) / HANDS
    assert (found["status"], found["actual"].startswith(f"{returned:.4%} with 1 seat")) == ("fail", True)


@pytest.mark.parametrize(
    ("keys", "status"),
    [({"one_in": 461}, "pass"), ({"one_in": 460}, "fail"), ({"one_in": 460, "rarer": "unknown"}, "not_checked")],
)
def test_the_odds_of_the_top_award(keys, status):
    assert ruling(three_card(), pack("top-award", wager="pair_plus", **keys))["status"] == status
    assert ruling(three_card(), "gli-19", "top-award")["status"] == "pass"


@pytest.mark.parametrize(
    ("most", "status"), [(99, "fail"), (100, "pass"), (500, "pass"), ("500.01", "fail"), (None, "not_checked")]
)
def test_a_setting_may_have_bounds(most, status):
    config = three_card(limits={"ante": {"max": most}} if most else {})
    assert ruling(config, pack("setting", setting="rules.limits.ante.max", min=100, max=500))["status"] == status


@pytest.mark.parametrize(
    ("day", "in_force"), [("2025-12-31", False), ("2026-01-01", True), ("2026-06-30", True), ("2026-07-01", False)]
)
def test_a_rule_holds_between_its_dates(day, in_force):
    ours = pack("house-edge", wager="all", max="20%", **{"from": "2026-01-01", "until": "2026-06-30"})
    result = housesim.check(three_card(), jurisdiction=ours, on=day, out="out")
    assert (result.status, result.not_in_force) == (("pass", []) if in_force else ("incomplete", ["ours"]))
    assert (result.rules_in_force_on, housesim.verify("out").status) == (day, "pass")


def test_the_days_meter_reading_does_not_stop_a_pass():
    config = with_progressive(progressive={"meter": 8250})
    assert checked(config, pack("house-edge", wager="all", max="30%")).status == "pass"


def test_a_users_own_pack_is_told_to_add_a_rule():
    advice = {each.remedy for each in checked(three_card(), pack("house-edge", wager="pair_plus", max="30%")).checks}
    assert advice == {None, "Add a rule on it to your pack."}


def test_several_configs_give_one_summary_with_each_citation_once(write):
    low = write("low.yaml", "extends: massachusetts\npaytables: {pair_plus: {straight_flush: 30, pair: 1}}")
    result = housesim.check("massachusetts", low, "blackjack-6-to-5", jurisdiction="massachusetts", out="pit")
    alone = [checked(each, "massachusetts").status for each in ("massachusetts", low, "blackjack-6-to-5")]
    assert (result.status, [each.status for each in result.configs], alone[:2]) == ("fail", alone, ["pass", "fail"])
    assert housesim.verify("pit").status == "pass"
    page = housesim.check("massachusetts", out="one")
    texts = Page(Path(page.report)).texts
    assert {texts.count(each.citation) for each in page.checks} == {1}
