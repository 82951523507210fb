"""Each bundled rule, with a table that meets it and one that does not."""

import pytest
import yaml

from tests.compliance.support import checked, mended, odds, room, ruling, steps, three_card
from tests.support import CHECKOUT

PACKS = {
    path.stem: yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)
    for path in (CHECKOUT / "configs/jurisdictions").glob("*.yaml")
}
FORFEITS = three_card(on_fold={"pair_plus": "forfeited"})
TEN_PERCENT = room(rake={"percent": 10, "cap": 5})
STEEP_STEP = room(rake=steps((5, 1), (20, 1)))

# A pack, a rule, a table that passes, a table that does not, and what is said of that one.
JUDGED = [
    (
        "massachusetts",
        "dealer-qualifies",
        three_card(dealer_qualifies="queen high"),
        three_card(dealer_qualifies="K"),
        "fail",
    ),
    ("massachusetts", "ties", three_card(), three_card(ties="player"), "fail"),
    ("massachusetts", "ante-bonus-payouts", three_card(), three_card(ante_bonus=(4, 3, 1)), "fail"),
    ("massachusetts", "ante-bonus-payouts", three_card(), three_card(ante_bonus=None), "fail"),
    ("massachusetts", "ante-bonus-payouts", three_card(), three_card(ante_bonus=(6, 4, 1)), "not_checked"),
    ("massachusetts", "pair-plus-payouts", three_card((40, 30, 6, 4, 1)), three_card((35, 25, 5, 3)), "fail"),
    ("massachusetts", "pair-plus-alone", three_card(), three_card(pair_plus_alone=False), "fail"),
    ("massachusetts", "pair-plus-on-fold", three_card(), FORFEITS, "fail"),
    ("washington", "pair-plus-on-fold", FORFEITS, three_card(), "fail"),
    ("washington", "rake", TEN_PERCENT, room(rake={"percent": "10.5", "cap": 5}), "fail"),
    ("washington", "rake", room(rake=steps((10, 1), (20, 1))), STEEP_STEP, "fail"),
    ("washington", "rake", *(room(rake={"method": "per-hand", "fee": fee}) for fee in (1, 2)), "fail"),
    ("washington", "rake", *(room(rake={"method": "time", "fee": fee, "minutes": 30}) for fee in (5, 6)), "fail"),
    ("pennsylvania", "pair-plus-on-fold", FORFEITS, three_card(), "fail"),
    ("pennsylvania", "ante-bonus-payouts", three_card(), three_card(ante_bonus=(4, 3, 1)), "not_checked"),
    ("pennsylvania", "pair-plus-payouts", three_card((35, 25, 6, 4, 1)), three_card(), "not_checked"),
    ("france", "ante-bonus-payouts", three_card(), three_card(ante_bonus=(6, 4, 1)), "fail"),
    ("france", "pair-plus-payouts", three_card((40, 30, 6, 3, 1)), three_card((40, 30, 6, 4, 1)), "fail"),
    ("south-dakota", "rake", TEN_PERCENT, STEEP_STEP, "fail"),
    ("south-dakota", "rake", TEN_PERCENT, room(rake={"percent": 10, "rounding": "half-up"}), "fail"),
    (
        "new-jersey",
        "jackpot-fund",
        room(jackpot={"drop": 1}),
        room(jackpot={"drop": 1, "shares": {"table": 20, "house": 5}}),
        "fail",
    ),
    (
        "new-jersey",
        "jackpot-fund",
        room(jackpot={"drop": 1, "shares": {"table": 0}}),
        room(jackpot={"drop": 1, "shares": {"loser": 0, "winner": 0, "table": 0}}),
        "fail",
    ),
]
UNKNOWN = [
    *((place, "rake", TEN_PERCENT) for place in ("massachusetts", "pennsylvania", "nevada", "new-jersey")),
    ("washington", "ante-bonus-payouts", FORFEITS),
    ("washington", "pair-plus-payouts", FORFEITS),
]


@pytest.mark.parametrize(("place", "rule", "good", "bad", "status"), JUDGED, ids=[f"{a}:{b}" for a, b, *_ in JUDGED])
def test_a_rule_tells_two_tables_apart_and_its_remedy_works(place, rule, good, bad, status):
    passed, refused = ruling(good, place, rule), ruling(bad, place, rule)
    assert (passed["status"], passed["remedy"], refused["status"]) == ("pass", None, status)
    assert refused["citation"]
    assert refused["evidence"] in ("primary", "secondary")
    assert ruling(mended(bad, refused), place, rule)["status"] == "pass"


@pytest.mark.parametrize(("place", "rule", "config"), UNKNOWN)
def test_an_unknown_limit_is_not_checked_and_cites_nothing(place, rule, config):
    found = ruling(config, place, rule)
    assert [found[key] for key in ("status", "expected", "citation", "evidence")] == ["not_checked", None, None, None]


def test_every_bundled_rule_is_tested_here():
    tested = {(place, rule) for place, rule, *_ in (*JUDGED, *UNKNOWN)} | {("washington", "payout-cap")}
    assert tested == {(place, rule["id"]) for place, each in PACKS.items() for rule in each.get("rules", ())}


@pytest.mark.parametrize("place", ["maryland", "nevada", "united-kingdom", "south-dakota", "new-jersey"])
def test_a_pack_with_no_rule_for_the_table_never_passes_it(place):
    result = checked(three_card(None, None), place)
    assert (result.status, result.ok, [check.id for check in result.checks]) == ("incomplete", False, ["no-rules"])


@pytest.mark.parametrize(
    ("config", "status"), [("massachusetts", "pass"), ("pennsylvania", "pass"), ("washington", "incomplete")]
)
def test_the_bundled_tables(config, status):
    assert checked(config, None).status == status


@pytest.mark.parametrize(
    "pays", [(35, 25, 6, 4, 1), (40, 30, 5, 4, 1), (40, 30, 6, 3, 1), (40, 30, 6, 4, 1), (40, 25, 6, 4, 1)]
)
def test_pennsylvanias_five_tables(pays):
    assert ruling(three_card(pays), "pennsylvania", "pair-plus-payouts")["status"] == "pass"


def test_a_better_return_does_not_excuse_one_short_line():
    result = checked(three_card((50, 24, 6, 4, 1)), "massachusetts")
    (failed,) = (check for check in result.checks if check.status != "pass")
    assert (result.status, failed.remedy) == ("fail", "Pay 25 to 1 on three of a kind (now 24 to 1).")
    assert result.tables.offered_wagers.house_edge.iloc[1] < 707 / 5525


@pytest.mark.parametrize("line", range(5))
def test_each_line_has_its_own_minimum(line):
    pays = [35, 25, 5, 3, 1]
    pays[line] -= 0.5
    assert ruling(three_card(pays), "massachusetts", "pair-plus-payouts")["status"] == "fail"


@pytest.mark.parametrize(
    ("place", "mini_royal", "status"),
    [("massachusetts", 34, "fail"), ("massachusetts", 200, "pass"), ("france", 40, "pass"), ("france", 200, "fail")],
)
def test_a_mini_royal_is_a_straight_flush(place, mini_royal, status):
    table = three_card({"mini_royal": mini_royal, **odds(40, 30, 6, 3, 1)})
    assert ruling(table, place, "pair-plus-payouts")["status"] == status


def test_south_dakota_is_not_known_to_allow_a_seat_fee():
    assert ruling(room(rake={"method": "per-hand", "fee": 1}), "south-dakota", "rake")["status"] == "not_checked"


LIMITS = {"ante": {"max": 100}, "pair_plus": {"max": 25}}


@pytest.mark.parametrize(
    ("top_odds", "limits", "cap", "status", "remedy"),
    [
        (40, LIMITS, None, "pass", None),
        (49, LIMITS, "1000000.00", "fail", "none"),
        (50, LIMITS, "5000.00", "pass", None),
        (200, LIMITS, "5000.00", "pass", None),
        (200, LIMITS, "4999.99", "fail", "5000.00"),
        (200, {"ante": {"max": 100}}, "5000.00", "not_checked", None),
        (200, {}, "499.00", "fail", "none"),
    ],
)
def test_washingtons_floor_for_a_cap(top_odds, limits, cap, status, remedy):
    config = three_card((top_odds, 30, 6, 3, 1), limits=limits, payout_cap=cap or "none")
    config["seats"] = [{"bets": {"ante": 10}}]
    found = ruling(config, "washington", "payout-cap")
    assert (found["status"], found["remedy_keys"].get("rules.payout_cap")) == (status, remedy)
    if remedy:
        assert ruling(mended(config, found), "washington", "payout-cap")["status"] == "pass"


@pytest.mark.parametrize(
    ("wager", "paytable", "status"),
    [("six_card_bonus", {"royal_flush": 1000}, "pass"), ("progressive", {"mini_royal": "500 for 1"}, "fail")],
)
def test_only_odds_that_are_under_the_cap_can_justify_it(wager, paytable, status):
    limits, progressive = LIMITS | {"six_card_bonus": {"max": 25}}, {"bet": 1, "seed": 1000, "contribution": "17%"}
    config = three_card(limits=limits, payout_cap=5000, progressive=progressive)
    config["paytables"][wager] = paytable
    assert ruling(config, "washington", "payout-cap")["status"] == status
