from fractions import Fraction

import pytest

import housesim
from tests.support import massachusetts, seat

FORFEITED = {"on_fold": {"pair_plus": "forfeited"}}
# 40-30-6-3-1 pays 5 more on 48 straight flushes and on 52 threes of a kind, and 1 more on 720 straights.
PAYTABLE_EFFECT = -10 * Fraction(5 * 48 + 5 * 52 + 720, 22100)


def compare(*configs, hands=20_000):
    return housesim.compare(*configs, hands=hands, report=False)


def test_massachusetts_against_washington_is_all_paytable():
    result = compare("massachusetts", "washington")
    (difference,) = result.differences
    assert difference.effects_exact == {"fold_rule": 0, "paytables": PAYTABLE_EFFECT, "other_rules": 0, "seats": 0}
    assert difference.house_win_exact == PAYTABLE_EFFECT
    assert [rule.rule for rule in difference.rules] == ["Pair Plus after a fold", "Pair Plus pays"]
    assert "The fold rule costs nothing under optimal play" in str(result)


def test_each_folded_winner_costs_its_stake_and_its_winnings():
    costs = compare("massachusetts", "washington").fold_rule
    assert [cost.cost_under_optimal_play_exact for cost in costs] == [0, 0]
    assert [winner.cost for winner in costs[0].folded_winners] == [360, 260, 60, 40, 20]
    assert [winner.cost for winner in costs[1].folded_winners] == [410, 310, 70, 40, 20]


def test_the_fold_rule_costs_a_player_who_folds_low_pairs():
    seats = [seat({"play_from": "8-8-2"}, ante=100, pair_plus=10)]
    result = compare(massachusetts(seats=seats), massachusetts(seats=seats, rules=FORFEITED))
    expected = Fraction(284674487 - 276715319, 5089630)
    assert result.differences[0].effects_exact == {"fold_rule": expected, "paytables": 0, "other_rules": 0, "seats": 0}
    assert (result.fold_rule[0].cost_as_played_exact, result.fold_rule[0].cost_under_optimal_play_exact) == (
        expected,
        0,
    )
    assert "forfeiting costs them $1.5638 a hand" in " ".join(result.summary)


def test_both_tables_are_dealt_the_same_cards():
    result = compare("massachusetts", {"extends": "washington", "simulation": {"seed": 9}}, hands=200_000)
    first, second = (config.ledger.accounts for config in result.configs)
    assert [name for name in first if first[name] != second[name]] == ["house:pair_plus:winnings", "player:seat_1"]
    # The tables differ by 50 on 100 hands in 22,100, and by 10 on 720.
    variance = Fraction(100 * 50**2 + 720 * 10**2, 22100) - PAYTABLE_EFFECT**2
    assert result.differences[0].standard_error == pytest.approx((variance / 200_000) ** 0.5, rel=0.25)


def test_the_effects_add_up_when_everything_differs():
    other = {
        "game": "three-card-poker",
        "rules": {"ties": "player", **FORFEITED},
        "seats": [seat("always-play", ante=5)],
    }
    for pair in (("massachusetts", other), (other, "massachusetts")):
        (difference,) = compare(*pair).differences
        before, after = (housesim.edge(config).table.house_win_exact for config in pair)
        assert sum(difference.effects_exact.values()) == after - before
        assert all(difference.effects_exact[aspect] for aspect in ("paytables", "other_rules", "seats"))


def test_a_table_does_not_differ_from_itself():
    result = compare("massachusetts", "massachusetts", "pennsylvania")
    same, other = result.differences
    assert (same.rules, same.house_win_exact, same.house_win_simulated) == ([], 0, 0)
    assert (same.config, other.config) == ("massachusetts (2)", "pennsylvania")


@pytest.mark.parametrize(
    ("configs", "message"),
    [
        ((), "at least two"),
        (("washington",), "at least two"),
        (("washington", massachusetts(currency="EUR")), "differ in currency"),
    ],
)
def test_what_cannot_be_compared_is_refused(configs, message):
    with pytest.raises(housesim.InputError, match=message):
        compare(*configs)


def test_the_verdict_says_that_washingtons_paytables_are_illustrative():
    assert "illustrative" in str(compare("massachusetts", "washington")).partition("What differs")[0]


def test_no_standard_error_is_given_for_a_prize_too_rare_to_have_been_dealt():
    pays = {"mini_royal": 200, "straight_flush": 35, "three_of_a_kind": 25, "straight": 5, "flush": 3, "pair": 1}
    result = compare("massachusetts", massachusetts(paytables={"pair_plus": pays}), hands=10_000)
    assert result.differences[0].standard_error is None


def test_a_fold_rule_that_costs_nothing_is_named_where_another_costs_something():
    table = massachusetts(seats=[{"bets": {"ante": 1, "pair_plus": 1, "prime": 1}}])
    table["paytables"] = {"pair_plus": "pair-plus-35-25-5-3-1", "prime": "prime-4-3"}
    forfeiting = table | {"rules": {"on_fold": {"pair_plus": "forfeited", "prime": "forfeited"}}}
    result = housesim.compare(table, forfeiting, hands=100, report=False)
    assert "The fold rule for Pair Plus costs nothing" in str(result)
    assert [each.cost for each in result.fold_rule[0].folded_winners] == [36, 26, 6, 4, 2]
