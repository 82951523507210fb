"""Each bundled rule, with a table that meets it and one that does not."""

import pytest
import yaml

from housesim.compliance.pack import jurisdiction_of
from housesim.compliance.review import review
from housesim.games import load_config
from tests.compliance.support import checked, mended, odds, room, ruling, steps, three_card
from tests.support import CHECKOUT

PACKS = {
    path.stem: yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader)
    for path in (CHECKOUT / "configs/jurisdictions").glob("*.yaml")
}
FORFEITS = three_card(on_fold={"pair_plus": "forfeited"})
TEN_PERCENT = room(rake={"percent": 10, "cap": 5})
STEEP_STEP = room(rake=steps((5, 1), (20, 1)))


def holdem(blind="500-50-10-3-1.5-1", trips="trips-50-40-30-9-7-4-3", **rules):
    named = f"ultimate-texas-holdem-blind-{blind}" if isinstance(blind, str) else blind
    return {"extends": "ultimate-texas-holdem", "paytables": {"blind": named, "trips": trips}, "rules": rules}


def mississippi(main="500-100-40-10-6-4-3-2-1", **rules):
    named = f"mississippi-stud-main-{main}" if isinstance(main, str) else main
    return {"extends": "mississippi-stud", "paytables": {"main": named}, "rules": rules}


# At a minimum of $20, ten Antes on a royal flush win $100,000.
MINIMUMS = {"ante": {"min": 20}, "three_card_bonus": {"min": 5}}
STUD_SEATS = {"seats": [{"bets": {"ante": 20}}]}
FIVE_CARD_LINES = (
    "royal_flush",
    "straight_flush",
    "four_of_a_kind",
    "full_house",
    "flush",
    "straight",
    "three_of_a_kind",
)
USUAL_STUD = dict(
    zip((*FIVE_CARD_LINES, "two_pair", "jacks_or_better"), (500, 100, 40, 10, 6, 4, 3, 2, 1), strict=True)
)
BLIND_WITHOUT_A_STRAIGHT = dict(zip(FIVE_CARD_LINES, (500, 50, 10, 3, 1.5), strict=False))
SHORT_TRIPS = dict(zip(FIVE_CARD_LINES, (50, 40, 30, 8, 7, 4, 2), strict=True))


def capped_stud(cap):
    return mississippi(limits=MINIMUMS, payout_cap=cap) | STUD_SEATS


# A pack, a rule, a table that passes, a table that does not, and what is said of that one.
def shoe(game="blackjack", **rules):
    return {"game": game, "rules": rules}


SIX_TO_FIVE = shoe(blackjack_pays="6:5")
JUDGED = [
    ("massachusetts", "blackjack-pays", SIX_TO_FIVE, shoe(blackjack_pays=1), "fail"),
    ("massachusetts", "blackjack-even-money", SIX_TO_FIVE, shoe(blackjack_pays="6:5", even_money=True), "fail"),
    ("massachusetts", "blackjack-hole-card", shoe(), shoe(hole_card="none"), "fail"),
    ("massachusetts", "blackjack-double", shoe(), shoe(double_on="10-11"), "fail"),
    ("massachusetts", "blackjack-double-after-split", shoe(), shoe(double_after_split=False), "fail"),
    ("massachusetts", "blackjack-splits", shoe(), shoe(split_to=1), "fail"),
    ("massachusetts", "blackjack-splits-at-seven-boxes", shoe(split_to=3), shoe(), "fail"),
    ("massachusetts", "blackjack-split-aces", shoe(), shoe(hit_split_aces=True), "fail"),
    ("pennsylvania", "baccarat-tie", shoe("baccarat"), shoe("baccarat", tie_pays=7), "fail"),
    ("macau", "banker", shoe("baccarat", banker="half-on-six"), shoe("baccarat", banker="ez"), "fail"),
    ("macau", "commission", shoe("baccarat"), shoe("baccarat", commission="4%"), "fail"),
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
    ("pennsylvania", "mississippi-stud-payouts", mississippi(), mississippi("500-100-40-10-6-5-3-2-1"), "fail"),
    (
        "pennsylvania",
        "mississippi-stud-payouts",
        mississippi(USUAL_STUD),
        mississippi(USUAL_STUD | {"sixes_to_tens": "lose"}),
        "fail",
    ),
    ("pennsylvania", "mississippi-stud-cap", capped_stud(100_000), capped_stud(50_000), "not_checked"),
    ("iowa", "payout-cap", capped_stud(100_001), capped_stud("99,999.99"), "fail"),
    (
        "iowa",
        "payout-cap",
        three_card(),
        three_card(payout_cap=24_999, limits={"ante": {"min": 5}, "pair_plus": {"min": 5}}),
        "fail",
    ),
    (
        "ohio",
        "rounding",
        *(three_card((40, 30, 6, 3.5, 1), rounding={"direction": each}) for each in ("up", "down")),
        "fail",
    ),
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
    tested |= {
        ("pennsylvania", "blind-payouts"),
        ("pennsylvania", "trips-payouts"),
        ("washington", "payout-cap-scope"),
        ("iowa", "payout-cap-scope"),
        # In test_worst_case.py.
        ("gli-19", "minimum-return"),
        ("gli-19", "top-award"),
        # These allow every value that a config can have.
        ("massachusetts", "blackjack-soft-17"),
        ("washington", "blackjack-decks"),
    }
    assert tested == {(place, rule["id"]) for place, each in PACKS.items() for rule in each.get("rules", ())}


@pytest.mark.parametrize("place", ["maryland", "nevada", "united-kingdom", "south-dakota", "new-jersey"])
def test_a_pack_with_no_rule_for_the_table_never_passes_it(place):
    result = checked(three_card(None, None), place)
    assert (result.status, result.ok, [check.id for check in result.checks]) == ("incomplete", False, ["no-rules"])


@pytest.mark.parametrize(
    ("config", "status"),
    [
        ("massachusetts", "pass"),
        ("pennsylvania", "pass"),
        ("washington", "incomplete"),
        ("massachusetts-blackjack", "pass"),
    ],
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
        (200, {"ante": {"min": 10}}, "499.00", "fail", "none"),
        (200, {}, "499.00", "not_checked", None),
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


@pytest.mark.parametrize(
    ("blind", "status"),
    [
        ("500-50-10-3-1.5-1", "pass"),
        ("500-50-10-3-1.5-push", "pass"),
        (BLIND_WITHOUT_A_STRAIGHT, "pass"),
        (BLIND_WITHOUT_A_STRAIGHT | {"flush": 1}, "fail"),
        (BLIND_WITHOUT_A_STRAIGHT | {"three_of_a_kind": 1}, "fail"),
    ],
)
def test_pennsylvanias_blind_tables(blind, status):
    assert in_pennsylvania(holdem(blind)) == {"blind-payouts": status, "trips-payouts": "pass"}


@pytest.mark.parametrize(
    "trips",
    ["trips-50-40-30-8-6-5-3", "trips-50-40-30-8-7-4-3", "trips-50-40-20-7-6-5-3", SHORT_TRIPS],
    ids=list("BCDX"),
)
def test_pennsylvanias_trips_tables(trips):
    assert in_pennsylvania(holdem(trips=trips))["trips-payouts"] == ("fail" if trips is SHORT_TRIPS else "pass")


def in_pennsylvania(config):
    """Not through `check`, whose report would solve the game each time."""
    loaded = load_config(config)
    return {
        each.id: each.result.status for each in review(loaded, jurisdiction_of(loaded, "pennsylvania"), False).checks
    }


@pytest.mark.parametrize("place", ["washington", "iowa"])
def test_a_cap_over_every_prize_is_not_passed_where_it_may_cut_only_some(place):
    assert ruling(capped_stud(1_000_000), place, "payout-cap-scope")["status"] == "not_checked"
    assert "payout-cap-scope" in checked(mississippi(), place).not_applicable


def test_whole_odds_are_never_rounded_so_ohio_has_nothing_to_say_of_them():
    assert checked(three_card(), "ohio").not_applicable == ["rounding"]
