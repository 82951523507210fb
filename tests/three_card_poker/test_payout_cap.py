"""A cap on a deal's winnings: exact for one seat, and shared among several."""

from collections import Counter
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import housesim
from housesim.banked import cap
from tests.auditing.logs import ANTE_BONUS, PAIR_PLUS, cards_of
from tests.support import massachusetts, problems_in, seat, simulate
from tests.three_card_poker import reference


def capped(amount, *seats):
    return massachusetts(rules={"payout_cap": amount}, seats=list(seats or [seat(ante=100, pair_plus=10)]))


@given(
    st.lists(st.integers(0, 40) | st.integers(0, 10**16), min_size=1, max_size=7),
    st.integers(1, 10**11) | st.integers(1, 50),
)
def test_shares_agree_with_the_reference(claims, limit):
    assert cap.apportion(np.array([claims]), limit).tolist() == [reference.under_cap(claims, limit)]


def test_one_seat_is_exact():
    result = housesim.edge(capped(200, seat(pair_plus=10)))
    # A straight flush wins 350 and three of a kind 250.
    effect = Fraction(48 * 150 + 52 * 50, 22100)
    assert result.seats[0].wagers.pair_plus.house_edge_exact == Fraction(707, 5525) + effect / 10
    assert (result.payout_cap.house_win_exact, result.payout_cap.share_of_deals) == (effect, 100 / 22100)
    assert result.payout_cap.wagers.pair_plus.house_edge_without_cap == 707 / 5525


def test_a_lone_seat_allows_for_the_cap_in_its_play():
    # With winnings of at most 1, a play risks two Antes to win one, so it needs a better hand than Q-6-4.
    result = housesim.edge(capped("1.00", seat(ante=100)))
    assert result.seats[0].play_rate < 14_900 / 22_100
    fixed = housesim.edge(capped("1.00", seat({"play_from": "Q-6-4"}, ante=100)))
    assert result.table.house_win_exact < fixed.table.house_win_exact


def test_settle_hands_back_the_stakes_and_cuts_the_winnings():
    result = housesim.settle(capped(525), player="4s 5s 6s", dealer="Ac Qd Jh", bets={"ante": 100, "pair_plus": 10})
    assert [line.winnings for line in result.lines] == [50, 50, 250, 175]
    assert (result.returned, result.net) == (735, 525)


def test_several_seats_are_simulated_and_say_so():
    result = housesim.edge(capped(200, seat(pair_plus=10), seat(pair_plus="0.01")))
    wager, effect = result.seats[0].wagers.pair_plus, (48 * 150 + 52 * 50) / 22100
    assert abs(result.payout_cap.house_win - effect) < 4 * result.payout_cap.standard_error < effect / 10
    assert (wager.house_edge_exact, wager.house_edge_before_cap_exact) == (None, Fraction(707, 5525))
    assert wager.house_edge == pytest.approx(707 / 5525 + effect / 10, rel=0.02)
    assert (result.table.house_win_exact, "That is not exact" in " ".join(str(result).split())) == (None, True)


def test_a_cap_that_the_seats_cannot_reach_leaves_every_figure_exact():
    result = housesim.edge(capped(700, seat(pair_plus=10, count=2)))
    assert (result.table.house_win_exact, result.payout_cap.house_win_exact) == (20 * Fraction(707, 5525), 0)


def test_every_deal_agrees_with_the_reference():
    config = capped(300, seat(ante=100, pair_plus=10), seat(ante=25, pair_plus=7, count=2), seat(pair_plus=13))
    result = housesim.run(config, hands=3_000, log="hands.parquet", out="run")
    rows, nets, withheld = pl.read_parquet("hands.parquet").to_dicts(), Counter(), {}
    for deal in (rows[first : first + 4] for first in range(0, len(rows), 4)):
        terms = [
            (
                cards_of(row),
                cards_of(row, "dealer"),
                row["action"] == "play",
                int(row["ante"] * 100),
                int(row["pair_plus"] * 100),
                ANTE_BONUS,
                PAIR_PLUS,
            )
            for row in deal
        ]
        won = [reference.won_in_hand(*each) for each in terms]
        for row, each, full, share in zip(deal, terms, won, reference.under_cap(won, 30_000), strict=True):
            assert row["paid"] * 100 == reference.handed_back(*each, False) - full + share, row
            nets[f"player:seat_{row['seat']}"] += row["paid"] - row["ante"] - row["play"] - row["pair_plus"]
        if sum(won) > 30_000:
            withheld[deal[0]["hand"]] = sum(won) - 30_000
    assert ({name: result.ledger.accounts[name] for name in nets}, result.ledger.reconciled) == (nets, True)
    assert result.payout_cap.house_win == pytest.approx(sum(withheld.values()) / 100 / 3_000)
    assert result.payout_cap.share_of_deals == len(withheld) / 3_000
    for hand in list(withheld)[:3]:
        logged = [row["paid"] for row in rows if row["hand"] == hand]
        assert [each.returned for each in housesim.replay("run", hand=hand).seats] == logged


def test_a_cent_over_the_cap_fails_the_reconciliation(monkeypatch):
    honest = cap.apportion
    monkeypatch.setattr(cap, "apportion", lambda claims, limits: honest(claims, limits + 1))
    checks = simulate(capped(300, seat(ante=100, count=2)), 1000).ledger.checks
    assert [check.check for check in checks if not check.agrees] == ["Winnings under the cap"]


def test_a_comparison_says_that_a_shared_cap_is_simulated():
    seats = seat(ante=100, count=2)
    result = housesim.compare(capped("none", seats), capped(300, seats), hands=2_000, report=False)
    (difference,) = result.differences
    assert difference.house_win_exact is None
    assert difference.payout_cap_simulated == difference.house_win_simulated > 0
    assert "by about" in result.summary[0]


def test_a_cap_of_zero_is_refused():
    assert "payout_cap: cannot be zero" in problems_in(capped(0))[0].message


@pytest.mark.slow
def test_no_command_shares_out_the_cap_over_many_deals_at_once(monkeypatch):
    # Each deal over the cap takes a few kilobytes, so a million at once take gigabytes.
    sizes, apply = [], cap.SharedCap.apply
    monkeypatch.setattr(cap.SharedCap, "apply", lambda self, dealt: sizes.append(dealt.shape[1]) or apply(self, dealt))
    monkeypatch.setattr("housesim.banked.cap_effect.CAP_SAMPLE", 50_000)
    monkeypatch.setattr("housesim.banked.risk.SAMPLED_DEALS", 1_000_000)
    seats = [seat(ante=25, six_card_bonus=5)] * 2
    config = {"extends": "side-bets", "rules": {"payout_cap": 2000}, "seats": seats}
    housesim.edge(config)
    housesim.risk(config)
    housesim.run(config, hands=50_000, out="run")
    housesim.replay("run", hand=49_999)
    assert 0 < max(sizes) <= 10_000
