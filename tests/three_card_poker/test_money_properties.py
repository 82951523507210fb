"""Identities that hold for any table."""

from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

import housesim
from tests.support import seat, simulate, table_of
from tests.three_card_poker.reference import DECK

amounts = st.integers(1, 10**7).map(lambda cents: f"{cents // 100}.{cents % 100:02}")
odds = st.builds("{} to {}".format, st.integers(0, 1000), st.integers(1, 7))
lines = st.sampled_from(["mini_royal", "straight_flush", "three_of_a_kind", "straight", "flush", "pair"])
paytables = st.dictionaries(lines, odds, min_size=1)
hands = st.lists(st.sampled_from("23456789TJQKA"), min_size=3, max_size=3).map("-".join)
strategies = st.sampled_from(["optimal", "always-play", "mimic-dealer"]) | st.fixed_dictionaries({"play_from": hands})
bets = st.dictionaries(st.sampled_from(["ante", "pair_plus"]), amounts, min_size=1)
seats = st.fixed_dictionaries(
    {"bets": bets, "strategy": strategies, "mistaken_folds": st.sampled_from(["0%", "0.1%", "35%"])}
)
rules = st.fixed_dictionaries(
    {
        "dealer_qualifies": st.sampled_from(["Q", "J", "A", "always", "2-2-3"]),
        "ties": st.sampled_from(["push", "player"]),
        "on_fold": st.fixed_dictionaries({"pair_plus": st.sampled_from(["stays", "forfeited"])}),
        "rounding": st.fixed_dictionaries(
            {"direction": st.sampled_from(["down", "up", "nearest"]), "to": st.sampled_from(["0.01", "0.25", "5"])}
        ),
    }
)
configs = st.fixed_dictionaries(
    {
        "game": st.just("three-card-poker"),
        "rules": rules,
        "paytables": st.fixed_dictionaries({"ante_bonus": st.none() | paytables, "pair_plus": paytables}),
        "seats": st.lists(seats, min_size=1, max_size=1),
    }
)


@given(configs, st.integers(1, 5_000), st.integers(0, 2**64 - 1))
def test_a_run_conserves_money(config, hands, seed):
    ledger = simulate(config, hands, seed=seed).ledger
    accounts = ledger.accounts
    assert ledger.reconciled
    assert sum(accounts.values()) == 0
    assert ledger.house_win == -accounts["player:seat_1"]
    assert accounts["house:play:stakes"] <= accounts["house:ante:stakes"]
    assert accounts["house:play:returned"] == accounts["house:ante:returned"]
    for wager in ("ante", "play", "pair_plus"):
        assert 0 <= -accounts[f"house:{wager}:returned"] <= accounts[f"house:{wager}:stakes"]
        assert accounts[f"house:{wager}:winnings"] <= 0


@given(configs)
def test_the_exact_figures_agree_with_one_another(config):
    figures = housesim.edge(config).seats[0]
    first_bets = {"ante_play": figures.bets.get("ante"), "pair_plus": figures.bets.get("pair_plus")}
    assert sum(each.probability_exact for each in figures.distribution) == 1
    assert -sum(Fraction(each.net) * each.probability_exact for each in figures.distribution) == figures.house_win_exact
    by_wager = [wager.house_edge_exact * Fraction(first_bets[name]) for name, wager in figures.wagers.items()]
    assert sum(by_wager) == figures.house_win_exact
    assert all(sum(row.probability_exact for row in wager.outcomes) == 1 for wager in figures.wagers.values())


@given(configs)
def test_no_strategy_beats_the_optimal_one(config):
    optimal = {**config, "seats": [seat(**config["seats"][0]["bets"])]}
    assert housesim.edge(optimal).table.house_win_exact <= housesim.edge(config).table.house_win_exact


@given(configs, bets, st.permutations(DECK), st.sampled_from(["play", "fold", "abandon"]))
def test_a_hands_lines_add_up(config, placed, deck, action):
    result = housesim.settle(config, player=" ".join(deck[:3]), dealer=" ".join(deck[3:6]), bets=placed, action=action)
    due = sum(map(Fraction, placed.values())) + (Fraction(placed.get("ante", 0)) if action == "play" else 0)
    assert result.staked == due
    assert result.net == result.returned - result.staked == sum(line.net for line in result.lines)
    for line in result.lines:
        assert line.stake_returned in (0, line.staked)
        assert line.returned == line.stake_returned + line.winnings >= 0


@given(configs)
def test_the_resolved_config_is_the_same_table(config):
    settings = table_of(config).settings
    assert table_of(settings.resolved()).settings == settings
