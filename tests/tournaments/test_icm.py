"""The Independent Chip Model, against a sum over every order of finishing."""

import json
from decimal import Decimal
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pokerkit import calculate_icm

import housesim


def reference(stacks, prizes):
    equities = [Fraction(0)] * len(stacks)
    for order in permutations(range(len(stacks)), len(prizes)):
        chance, chips = Fraction(1), sum(stacks)
        for player in order:
            chance, chips = chance * stacks[player] / chips, chips - stacks[player]
        for player, prize in zip(order, prizes, strict=True):
            equities[player] += chance * prize
    return equities


def equities(**arguments):
    return [player["equity"] for player in housesim.icm(**arguments).players]


def test_a_worked_deal(cli):
    """The leader is first in 1/2, second in 0.3 * 5/7 + 0.2 * 5/8 = 19/56, and third in 9/56: 38.3929."""
    code, out, _ = cli("icm", "--stacks", "5000,3000,2000", "--prizes", "50,30,20", "--json")
    assert (code, [player["equity"] for player in json.loads(out)["players"]]) == (0, ["38.39", "32.75", "28.86"])


@given(st.lists(st.integers(1, 10**9), min_size=2, max_size=6), st.lists(st.integers(1, 10**6), min_size=1, max_size=6))
def test_each_is_within_a_cent_and_together_they_are_the_prizes(stacks, prizes):
    prizes = sorted(prizes[: len(stacks)], reverse=True)
    found = equities(stacks=stacks, prizes=prizes)
    assert sum(found) == sum(prizes)
    assert all(abs(Fraction(a) - b) < Fraction(1, 100) for a, b in zip(found, reference(stacks, prizes), strict=True))


def test_fifteen_players_are_exact_and_agree_with_pokerkit():
    stacks, prizes = range(1000, 16_000, 1000), [5000, 3000, 2000]
    result = housesim.icm(stacks=stacks, prizes=prizes)
    assert result.exact
    assert [float(each["equity"]) for each in result.players] == pytest.approx(calculate_icm(prizes, stacks), abs=0.01)


def test_equal_stacks_differ_only_by_the_odd_cent():
    assert equities(stacks=[7] * 3, prizes=[70, 30]) == [Decimal("33.34"), Decimal("33.33"), Decimal("33.33")]


def test_a_sample_is_within_its_error_and_the_error_is_true():
    stacks, prizes = [*range(1000, 15_000, 1000), 500, 500], [5000, 3000, 2000]
    exact, scores = reference(stacks, prizes), []
    for seed in range(40):
        result = housesim.icm(stacks=stacks, prizes=prizes, samples=5000, seed=seed)
        assert (result.exact, sum(each["equity"] for each in result.players)) == (False, 10_000)
        scores += [(float(p["equity"]) - e) / p["standard_error"] for p, e in zip(result.players, exact, strict=True)]
    assert 0.85 < sum(score**2 for score in scores) / len(scores) < 1.15


@pytest.mark.parametrize("stacks", ["5,000 3,000 2,000", "5,000, 3,000, 2,000", "5k;3k;2k", "5000,3000,2000,"])
def test_lists_as_people_write_them(stacks):
    assert equities(stacks=stacks, prizes="$50 $30 $20") == equities(stacks=[5, 3, 2], prizes=[50, 30, 20])


@pytest.mark.parametrize(
    ("stacks", "prizes", "words"),
    [
        ("10,000,5,000", "50", "is unclear"),
        ("5000", "50", "at least two"),
        ("5000,0", "50", "from 1 to"),
        ("5000,-3", "50", "negative"),
        ("5,3", "30,50", "place 2 is paid more than place 1"),
        ("5,3", "50,30,20", "3 prizes for 2 stacks"),
        ("5,3", "0", "nothing to share"),
        (",".join("5" * 1001), "50", "over 1,000"),
    ],
)
def test_bad_input_is_explained(cli, stacks, prizes, words):
    code, _, error = cli("icm", "--stacks", stacks, "--prizes", prizes)
    assert code == 2
    assert words in error


@pytest.mark.parametrize(("stacks", "warnings"), [("1,500,2,500", 1), ("1,500 2,500", 0), ("500,300,200", 0)])
def test_commas_that_may_mark_thousands_get_a_warning(stacks, warnings):
    assert len(housesim.icm(stacks=stacks, prizes="70,30").warnings) == warnings
