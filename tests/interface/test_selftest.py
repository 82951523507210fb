import json

import numpy as np
import pytest
from scipy import stats

import housesim
from housesim.selftesting import figures, shuffles
from housesim.selftesting.battery import TESTS
from housesim.views.selftest import selftest_view

pytestmark = pytest.mark.slow

SEVEN = [
    "chi_square",
    "overlaps",
    "coupon_collector",
    "runs",
    "interplay_correlation",
    "serial_correlation",
    "duplicates",
]


def fair(seed, deals, positions=20):
    return np.random.default_rng(seed).permuted(np.tile(np.arange(52), (deals, 1)), axis=1)[:, :positions]


def test_the_command_passes_and_names_all_that_it_tested(cli):
    code, out, _ = cli("selftest", "--json")
    result = json.loads(out)
    assert (code, result["status"], len(result["figures"])) == (0, "pass", 28)
    games = ("baccarat", "poker", "thousand-points", "three-card-poker")
    assert [(row["game"], row["test"]) for row in result["shuffles"]] == [
        (game, test) for game in games for test in SEVEN
    ]
    assert [row["status"] for row in result["control"]] == ["caught"] * 7


def test_a_fair_shuffle_gives_each_test_even_chances():
    chances = [shuffles.p_values_of(fair(seed, 50_000, positions=5)) for seed in range(60)]
    for test in set(TESTS) - {"duplicates"}:
        assert stats.kstest([each[test] for each in chances], "uniform").pvalue > 0.001, test
    # So few deals have few duplicates, and a count's chance is then cautious.
    assert sum(each["duplicates"] < 0.05 for each in chances) <= 7


def swapped_with_any_card(deals):
    """The classic slip: each card changes places with any other, not only with a later one."""
    random, cards, rows = np.random.default_rng(1), np.tile(np.arange(52), (deals, 1)), np.arange(deals)
    for place in range(52):
        other = random.integers(0, 52, deals)
        cards[rows, place], cards[rows, other] = cards[rows, other], cards[rows, place].copy()
    return cards[:, :20]


def with_a_short_cycle(deals):
    return np.tile(fair(1, deals // 2), (2, 1))


def with_two_cards_in_order(deals):
    cards = fair(1, deals)
    cards[::10, 7:9] = np.sort(cards[::10, 7:9], axis=1)
    return cards


@pytest.mark.parametrize(
    ("biased", "test"),
    [
        (swapped_with_any_card, "chi_square"),
        (with_a_short_cycle, "duplicates"),
        (with_two_cards_in_order, "chi_square"),
        (lambda deals: np.repeat(fair(1, deals), 2, axis=0), "serial_correlation"),
        (lambda deals: np.tile(np.arange(20), (deals, 1)), "coupon_collector"),
    ],
)
def test_a_biased_dealer_fails_the_command(monkeypatch, biased, test):
    monkeypatch.setattr(shuffles, "DEALS", 60_000)
    monkeypatch.setattr(shuffles, "card_samplers", lambda: {"poker": lambda _seed, deals: biased(deals)})
    monkeypatch.setattr(figures, "known_figures", list)
    result = housesim.selftest()
    assert (result.ok, result.status) == (False, "fail")
    assert test in [row.test for row in result.shuffles if row.status == "fail"]
    assert "The shuffle of poker fails" in str(result)


def test_a_wrong_figure_or_a_blind_test_fails_it():
    right, wrong = (figures.KnownFigure("Edge", "3.3730%", value) for value in (0.0337298, 0.0337292))
    sound, blind = (shuffles.ShuffleTestResults({"poker": {"runs": 0.5}}, {"runs": chance}) for chance in (0, 0.5))
    outcomes = [
        selftest_view([figure], shuffles, 1).ok for figure, shuffles in ((right, sound), (wrong, sound), (right, blind))
    ]
    assert outcomes == [True, False, False]
