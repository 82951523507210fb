"""Risk against closed forms and slow convolutions."""

import json
import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binom

import housesim
from housesim.banked.random_walk import RandomWalk
from tests.support import massachusetts, seat

# Pair Plus at 35-25-5-3-1: the house's win on a bet of 1, and the hands in 22,100.
PAIR_PLUS = {-35: 48, -25: 52, -5: 720, -3: 1096, -1: 3744, 1: 16440}


def walk(chances):
    return RandomWalk(np.array(list(chances)), np.array(list(chances.values()), float))


def test_a_shift_of_pair_plus_against_a_convolution_in_whole_numbers():
    ways = Counter({0: 1})
    for _ in range(24):
        ways = sum(
            (Counter({total + win: n * m for total, n in ways.items()}) for win, m in PAIR_PLUS.items()), Counter()
        )

    def at_most(amount):
        return Fraction(sum(number for total, number in ways.items() if total <= amount), 22100**24)

    shift = housesim.risk(massachusetts(seats=[seat(pair_plus=1)]), hands_per_hour=3).periods.shift
    assert (shift.hands, shift.expected) == (24, pytest.approx(24 * 707 / 5525))
    assert shift.chance_of_loss == pytest.approx(float(at_most(-1)), abs=1e-10)
    for key, share in (("worst", 0.001), ("low", 0.025), ("high", 0.975)):
        assert at_most(shift[key] - 1) < share <= at_most(shift[key])


@pytest.mark.parametrize("hands", [400, 36_000, 5_000_000])
def test_a_rare_prize_follows_the_binomial_and_not_the_normal_curve(hands):
    totals = walk({100: 1999, -100_000: 1}).after(hands)
    assert totals.chance_below(0) == pytest.approx(binom.sf(hands // 1001, hands, 1 / 2000), abs=1e-9)
    assert totals.quantile(0.001) == 100 * (hands - 1001 * binom.isf(0.001, hands, 1 / 2000))


def test_bets_with_no_common_step_lose_little():
    totals = walk({10_000_019: 51, -10_000_000: 49}).after(100_001)
    assert totals.step > 1
    assert totals.chance_below(0) == pytest.approx(binom.cdf(50_000, 100_001, 0.51), abs=1e-9)
    assert totals.quantile(0.5) == pytest.approx(2001 * 10**7, rel=0.002)


@pytest.mark.parametrize(("wins", "risk"), [(0.51, 0.01), (0.6, 1e-6), (0.5005, 0.05)])
def test_the_bankroll_at_even_money_is_the_gamblers_ruin(wins, risk):
    falls = math.ceil(math.log(risk) / math.log((1 - wins) / wins))
    assert walk({500: wins, -500: 1 - wins}).bankroll(risk) == 500 * (falls - 1)


def test_the_bankroll_for_pair_plus_against_a_linear_system():
    size = 1500
    moves, ruined = np.eye(size), np.zeros(size)
    for bankroll in range(size):
        for win, hands in PAIR_PLUS.items():
            if bankroll + win < 0:
                ruined[bankroll] += hands / 22100
            elif bankroll + win < size:
                moves[bankroll, bankroll + win] -= hands / 22100
    least = int(np.argmax(np.linalg.solve(moves, ruined) <= 0.01))
    assert housesim.risk(massachusetts(seats=[seat(pair_plus=1)])).bankroll == least


def test_the_hands_that_show_an_edge():
    needed = walk({1: 0.52, -1: 0.48}).hands_to_show_an_edge(0.025)
    hands = np.arange(1, 5000)
    in_doubt = hands[binom.cdf(hands // 2, hands, 0.52) > 0.025]
    assert needed == pytest.approx(in_doubt.max(), rel=0.005)


def test_an_early_lead_over_a_rare_prize_is_not_taken_for_proof():
    hands = np.arange(1, 40_000)
    in_doubt = hands[binom.sf((hands - 1) // 1001, hands, 1 / 2000) > 0.025]
    assert walk({1: 1999, -1000: 1}).hands_to_show_an_edge(0.025) == pytest.approx(in_doubt.max(), rel=0.005)


def test_an_edge_near_zero_comes_to_the_figures_of_a_diffusion():
    slight = walk({1: 0.5 + 1e-7, -1: 0.5 - 1e-7})
    assert slight.hands_to_show_an_edge(0.025) == pytest.approx((1.959964 / 2e-7) ** 2, rel=0.02)
    assert slight.bankroll(0.01) == pytest.approx(math.log(100) / 4e-7, rel=0.01)


def test_six_seats_have_the_published_mean_and_deviation():
    result = housesim.risk(massachusetts(seats=[seat(ante=1, count=6)]), hands_per_hour=1000)
    month = result.periods.month
    assert float(month.high + month.low) / 2 == pytest.approx(6 * 0.03372981 * month.hands, rel=1e-3)
    assert float(month.high - month.low) / 2 == pytest.approx(1.959964 * 5.629190 * math.sqrt(month.hands), rel=0.005)


def test_no_bankroll_is_enough_against_an_edge_for_the_player():
    generous = {"straight_flush": 50, "three_of_a_kind": 40, "straight": 7, "flush": 4, "pair": 1}
    result = housesim.risk(massachusetts(paytables={"pair_plus": generous}, seats=[seat(pair_plus=1)]))
    assert (result.bankroll, result.periods.month.chance_of_loss > 0.99) == (None, True)
    assert "favors the player" in result.warnings[0]


def test_the_command(cli):
    code, out, _ = cli("risk", "massachusetts", "--hands-per-hour", "60", "--hours-per-day", "16", "--json")
    assert (code, [period["hands"] for period in json.loads(out)["periods"].values()]) == (0, [480, 960, 28_800])
    code, _, err = cli("risk", "massachusetts", "--ruin", "0%", "--hours-per-day", "25")
    assert (code, len(err.splitlines())) == (2, 2)
    assert cli("risk", "holdem")[0] == 2
