"""A rake is judged on every pot."""

import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housesim.games import load_config
from housesim.games.poker.highest_rake import highest_rake_share
from tests.compliance.support import mended, pack, room, ruling, steps
from tests.support import simulate

ROUND = {"down": math.floor, "half-up": lambda units: math.floor(units + Fraction(1, 2)), "half-even": round}


def steepest(config):
    found = highest_rake_share(load_config(config, rules_only=True).game.settings)
    return found.rake // 100, found.pot // 100


def by_trying_every_pot(due, chip, cap):
    raked = [(min(due(pot), cap or pot, pot), pot) for pot in range(chip, 3000, chip)]
    return max(raked, key=lambda each: Fraction(*each))


@settings(max_examples=60)
@given(st.integers(1, 40), st.sampled_from([1, 2]), st.integers(1, 3), st.sampled_from(list(ROUND)), st.integers(0, 9))
def test_the_steepest_pot_of_a_percentage(half_percents, chip, chips, rounding, cap):
    rate, unit = Fraction(half_percents, 200), chip * chips
    rake = {"percent": half_percents / 2, "round_down_to": unit, "rounding": rounding, "cap": cap * chip or "none"}
    expected = by_trying_every_pot(lambda pot: ROUND[rounding](pot * rate / unit) * unit, chip, cap * chip)
    assert steepest(room(chip, rake=rake)) == expected


@given(st.lists(st.integers(20, 400), min_size=1, max_size=5, unique=True), st.sampled_from([1, 2]), st.integers(0, 5))
def test_the_steepest_pot_of_a_stepped_schedule(levels, chip, cap):
    pairs = [(level, chip * (1 + level % 2)) for level in sorted(levels)]
    expected = by_trying_every_pot(lambda pot: sum(take for level, take in pairs if pot >= level), chip, cap * chip)
    assert steepest(room(chip, rake=steps(*pairs, cap=cap * chip or "none"))) == expected


def test_a_step_that_is_too_early_is_named_with_its_pot():
    found = ruling(room(rake=steps((10, 1), (15, 1), (18, 1), (60, 2))), "south-dakota", "rake")
    assert "$3.00 from a pot of $18.00, or 16.67%" in found["actual"]
    assert found["remedy"] == "Move the step at $15.00 to $20.00 and at $18.00 to $30.00."


def test_the_highest_cap_that_the_table_can_reach_is_the_one_that_counts():
    rake = steps((10, 1), (15, 1), cap={2: 1, 7: 2})
    assert ruling({"extends": "holdem", "rake": rake}, "south-dakota", "rake")["status"] == "pass"
    assert ruling(room(rake=rake), "south-dakota", "rake")["status"] == "fail"


def test_a_percentage_over_the_ceiling_that_rounding_and_its_cap_keep_under_it():
    assert ruling(room(rake={"percent": "10.5", "cap": 1}), "washington", "rake")["status"] == "pass"


@pytest.mark.parametrize("rake", [{"percent": 5}, {"percent": 5, "cap": {2: 1, 5: 6}}, steps((50, 3), (100, 3))])
def test_a_ceiling_on_the_rake_of_a_hand(rake):
    ours = pack("rake", "poker", methods={"percentage": "10%", "incremental": "10%"}, cap=4, complete=True)
    found = ruling(room(rake=rake), ours)
    assert (found["status"], found["remedy"]) == ("fail", "Cap the rake at $4.00.")
    assert ruling(mended(room(rake=rake), found), ours)["status"] == "pass"


def test_a_method_that_is_not_on_a_complete_list_fails():
    ours = pack("rake", "poker", methods={"time": 10}, complete=True)
    assert ruling(room(rake={"percent": 1}), ours)["status"] == "fail"


def test_a_fee_in_another_currency_is_not_checked():
    config = room(currency="EUR", rake={"method": "per-hand", "fee": 1})
    assert ruling(config, "washington", "rake")["status"] == "not_checked"


def test_the_houses_share_of_a_jackpot_is_its_revenue_and_fails_a_run_in_new_jersey():
    jackpot = {"bad_beat": "full house", "shares": {"loser": 50, "winner": 0, "table": 0, "house": 50}}
    config = {"extends": "holdem-jackpot", "jurisdiction": "new-jersey", "jackpot": jackpot}
    result = simulate(config, 5000, log="hands.csv")
    fund, accounts = result.jackpot, result.ledger.accounts
    assert (result.ledger.reconciled, result.compliance.status, result.ok) == (True, "fail", False)
    # Equal shares, but for the odd chip where two losers split theirs.
    assert 0 < fund.paid <= fund.to_house <= fund.paid + fund.bad_beats
    assert accounts["jackpot:fund"] == fund.closing == fund.drop - fund.paid - fund.to_house
    assert result.rake.total == accounts["house:rake"] + fund.to_house
