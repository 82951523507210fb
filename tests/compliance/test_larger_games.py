"""What the rules make of paytables that take a bet, and of the odds that a game's own definition gives."""

import pytest

import housesim

pytestmark = pytest.mark.slow

STATED = {"says": "It is limited.", "citation": "House policy", "evidence": "primary"}
RAISE = {"royal_flush": 100, "straight_flush": 50, "four_of_a_kind": 20, "full_house": 7, "flush": 5, "straight": 4}
RAISE |= {"three_of_a_kind": 3, "two_pair": 2}


def checked(config, **rule):
    pack = {"name": "Ours", "rules": [{"id": "rule", "game": "any-house-game", **STATED, **rule}]}
    return housesim.check(config, jurisdiction=pack, report=False)


def own_game(tie_pays, **rules):
    lines = [{"result": "tie", "pays": tie_pays}, {"result": "win", "pays": "push"}]
    game = {"defines": "ties", "cards": {"player": 2, "dealer": 2}, "ranking": "three-card", "opening_bets": ["ante"]}
    return {"game": game | {"bets": {"ante": {"lines": lines}}}, "rules": rules}


@pytest.mark.parametrize(
    "rule",
    [{"kind": "approved-tables", "tables": {"A": RAISE}, "complete": True}, {"kind": "least-payout", "lines": RAISE}],
)
def test_a_line_that_loses_where_the_rules_table_pays_fails(rule):
    config = {"game": "caribbean-stud", "paytables": {"raise": RAISE | {"pair": "lose"}}}
    check = checked(config, wager="raise", **rule).checks[0]
    mended = config | {"paytables": {"raise": check.remedy_keys["paytables.raise"]}}
    assert (check.status, checked(mended, wager="raise", **rule).checks[0].status) == ("fail", "pass")


@pytest.mark.parametrize(
    ("pays", "cap", "status"), [(100, 9_999, "fail"), (100, 10_000, "pass"), ("$10,000", 50_000, "not_checked")]
)
def test_a_cap_is_held_against_the_odds_in_a_definition(pays, cap, status):
    config = own_game(pays, payout_cap=cap, limits={"ante": {"max": 100}})
    assert checked(config, kind="payout-cap").checks[0].status == status


@pytest.mark.parametrize(("cap", "status"), [(9_999, "fail"), (10_000, "not_checked"), (20_000, "pass")])
def test_a_cap_that_covers_the_ante_and_not_the_raise_is_not_checked(cap, status):
    rules = {"payout_cap": cap, "limits": {"ante": {"max": 100}}}
    config = {"game": "caribbean-stud", "paytables": {"raise": RAISE}, "rules": rules}
    assert checked(config, kind="payout-cap").checks[0].status == status


def test_a_game_of_the_users_passes_only_if_a_rule_examines_what_it_pays():
    assert housesim.check(own_game(10), jurisdiction="iowa", report=False).status == "incomplete"
    assert checked(own_game(10), kind="house-edge", wager="main", min="0%").status == "pass"
