import math
from decimal import Decimal

import numpy as np
import polars as pl
import pytest

import housesim
from housesim.banked import dealer
from housesim.games.three_card_poker import kernel
from tests.support import MIXED_TABLE, dealer_of, massachusetts, seat, simulate, table_of


def test_any_number_of_workers_gives_the_same_result():
    one, *others = (simulate(MIXED_TABLE, 3_200_001, workers=workers).to_dict() for workers in (1, 2, 5))
    assert others == [one, one]
    assert [wager["verdict"] for wager in one["wagers"].values()] == ["agrees", "agrees"]


def test_another_seed_deals_other_cards():
    assert len({simulate("massachusetts", seed=seed).ledger.house_win for seed in (0, 1, 2**32, 2**64 - 1)}) == 4


def test_the_simulation_finds_the_published_edges():
    wagers = simulate("massachusetts", 50_000_000).wagers
    for wager, edge, deviation in ((wagers.ante_play, 0.03372981, 1.639253), (wagers.pair_plus, 0.12796380, 2.507781)):
        assert wager.standard_error == pytest.approx(deviation / math.sqrt(50_000_000), rel=1e-6)
        assert abs(wager.house_edge - edge) < 3 * wager.standard_error


def test_the_standard_error_allows_for_the_shared_dealer():
    wager = simulate(massachusetts(seats=[seat(ante=1, count=6)]), 10_000).wagers.ante_play
    assert wager.standard_error == pytest.approx(5.629190 / 6 / 100, rel=1e-6)


def test_the_exact_deviation_of_a_mixed_table_is_that_of_the_hands_dealt():
    config = massachusetts(
        seats=[seat(ante=10), seat("always-play", "30%", ante=20), seat({"play_from": "A-3-5"}, ante=15)]
    )
    table = table_of(config)
    nets = np.array([[sum(line.net for line in lines) for lines in each] for each in table.settlements])
    dealt = np.take_along_axis(nets, dealer_of(config, 1).deal(2_000_000).outcomes, axis=1).sum(axis=0) / 100
    exact = housesim.edge(config).table
    assert dealt.std() == pytest.approx(exact.standard_deviation, rel=0.002)
    assert dealt.std() > 1.05 * exact.standard_deviation_if_independent


def test_a_kernel_that_plays_wrongly_gets_a_bad_verdict(monkeypatch):
    honest = kernel.FastPlay
    monkeypatch.setattr(kernel, "FastPlay", lambda outcomes, strengths, _: honest(outcomes, strengths, 0))
    result = simulate("massachusetts", 1_000_000)
    assert result.wagers.ante_play.verdict == "disagrees"
    assert "Some hands are not settled as they should be" in str(result)


def test_a_deal_that_is_not_fair_gets_a_bad_verdict(monkeypatch):
    honest = dealer.deal

    def keep_the_highest_cards_for_the_dealer(streams, cards):
        honest(streams, cards)
        cards[::-1].sort(axis=0)

    monkeypatch.setattr(dealer, "deal", keep_the_highest_cards_for_the_dealer)
    result = simulate("massachusetts", 1_000_000)
    assert (result.wagers.ante_play.verdict, result.self_check.agrees) == ("disagrees", True)
    assert "is far from the exact one" in " ".join(str(result).split())


def test_a_short_run_gives_no_verdict():
    result = simulate("massachusetts", 10)
    assert {wager.verdict for wager in result.wagers.values()} == {"too_few_hands"}
    assert "too few hands to judge" in str(result)


def test_the_largest_bets_at_the_highest_odds_stay_exact():
    pays = dict.fromkeys(("straight_flush", "three_of_a_kind", "straight", "flush", "pair"), 100_000)
    config = massachusetts(paytables={"pair_plus": pays}, seats=[seat(pair_plus="999,999,999.99")])
    ledger = simulate(config, 20_000, log="hands.csv").ledger
    wins = (pl.read_csv("hands.csv")["paid"] > 0).sum()
    assert -ledger.accounts["house:pair_plus:winnings"] == wins * 100_000 * Decimal("999999999.99") > 2**63 / 100
    assert ledger.reconciled


def test_the_payout_table_adds_up_to_the_ledger():
    result = simulate(MIXED_TABLE)
    accounts = result.ledger.accounts
    for wager, rows in result.tables["payouts"].groupby("wager"):
        assert rows["staked"].sum() == accounts.get(f"house:{wager}:stakes", 0)
        assert rows["stakes_returned"].sum() == -accounts.get(f"house:{wager}:returned", 0)
        assert rows["winnings"].sum() == -accounts[f"house:{wager}:winnings"]
    assert result.tables["payouts"]["house_win"].sum() == result.ledger.house_win


def test_the_range_of_the_houses_win():
    rows = simulate(massachusetts(seats=[seat(ante=1)])).tables["win_range"].set_index("hands")
    # 3.372981% of 10,000 is 337.30, and 1.959964 * 1.639253 * 100 is 321.29.
    assert rows.loc[10_000].tolist() == [Decimal("337.30"), Decimal("16.01"), Decimal("658.59")]
