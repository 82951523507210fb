"""`check` and `design` where a wager's edge depends on a cap, on the other bets or on the other seats."""

from fractions import Fraction

import pytest

import housesim
from tests.compliance.support import checked, mended, pack, ruling, three_card
from tests.support import seat

PAIR_PLUS_EDGE = Fraction(707, 5525)


def progressive(bettors, **rules):
    terms = {"bet": 1, "seed": 1000, "contribution": "17%", "envy": {"jackpot": 100, "mini_royal": 25}, **rules}
    config = three_card(progressive=terms)
    config["paytables"]["progressive"] = "progressive-500-70-60-6"
    return config | {"seats": [{"bets": {"progressive": 1}}] * bettors}


@pytest.mark.parametrize(("bettors", "status"), [(1, "pass"), (4, "fail")])
def test_a_progressives_edge_counts_the_envy_of_every_bettor(bettors, status):
    returned = 1000 + 3 * 500 + 44 * 70 + 52 * 60 + 720 * 6 + (bettors - 1) * (100 + 3 * 25)
    edge = 1 - Fraction(17, 100) - Fraction(returned, 22_100)
    result = checked(progressive(bettors), pack("house-edge", wager="progressive", min="23%"))
    assert (result.checks[0].status, result.checks[0].actual) == (status, f"{float(edge):.4%}")
    assert result.tables.house_advantage.house_advantage.iloc[-1] == float(edge)


@pytest.mark.parametrize(
    ("kind", "keys", "found"),
    [
        ("setting", {"setting": "rules.progressive.seed", "must_be": 5000}, "1000.00"),
        ("setting", {"setting": "rules.progressive.contribution", "must_be": "20%"}, "17%"),
        ("setting", {"setting": "rules.progressive.envy.jackpot", "must_be": 50}, "100.00"),
        ("least-payout", {"wager": "progressive", "lines": {"straight": "7 for 1"}}, "straight 6 for 1"),
        ("approved-tables", {"wager": "progressive", "tables": {"A": {"straight": 6}}, "complete": True}, "6 for 1"),
    ],
)
def test_a_pack_can_rule_on_the_progressive(kind, keys, found):
    ours = pack(kind, **keys)
    failed = ruling(progressive(1), ours)
    assert (failed["status"], failed["actual"].endswith(found)) == ("fail", True)
    assert ruling(mended(progressive(1), failed), ours)["status"] == "pass"
    assert checked(three_card(), ours).not_applicable == ["ours"]


@pytest.mark.parametrize(("meter", "is_warned_of"), [(10_080, False), (10_081, True)])
def test_a_meter_past_its_break_even_favors_the_player(meter, is_warned_of):
    for result in (checked(progressive(0, meter=meter), "nevada"), housesim.edge(progressive(1, meter=meter))):
        assert any("Progressive favors the player at a meter" in each for each in result.warnings) is is_warned_of


@pytest.mark.parametrize(
    ("seats", "limit", "status"),
    [
        (1, {"max": "13%"}, "pass"),
        (2, {"max": "13%"}, "not_checked"),
        (0, {"max": "13%"}, "not_checked"),
        (2, {"max": "12%"}, "fail"),
        (2, {"min": "12%"}, "pass"),
    ],
)
def test_a_greatest_edge_never_passes_under_a_cap_whose_effect_is_not_exact(seats, limit, status):
    config = three_card(payout_cap=350) | {"seats": [seat(pair_plus=10)] * seats}
    found = ruling(config, pack("house-edge", wager="pair_plus", **limit))
    assert (found["status"], found["actual"]) == (status, "12.7964%" + " before the payout cap" * (seats != 1))


def test_the_odds_of_a_wager_that_nobody_bets_are_not_cut_by_a_made_up_stake():
    offered = checked(three_card(payout_cap=350), "washington").tables.house_advantage
    assert list(offered.iloc[-1][["wager", "house_advantage"]]) == ["Pair Plus before the cap", float(PAIR_PLUS_EDGE)]


def test_a_hand_has_one_row_of_true_odds_though_a_cap_pays_it_many_amounts():
    config = three_card(payout_cap=500) | {"seats": [seat(ante=100, pair_plus=10)]}
    odds = checked(config, "washington").tables.odds
    (row,) = odds[(odds.wager == "pair_plus") & odds.outcome.str.startswith("Straight flush")].itertuples()
    assert (row.outcome, row.true_odds) == ("Straight flush (mean under the cap)", 22_052 / 48)


@pytest.mark.parametrize(
    ("rule", "win"), [("stays", Fraction(1423789, 20358520)), ("forfeited", Fraction(3996807, 50896300))]
)
def test_a_bet_that_a_fold_forfeits_moves_the_edge_of_the_ante(rule, win):
    config = three_card(on_fold={"prime": rule}) | {"seats": [seat(ante=1, pair_plus=1, prime=1)]}
    config["paytables"]["prime"] = "prime-4-3"
    edges = checked(config, "nevada").tables.offered_wagers.house_edge
    assert list(edges) == [float(each) for each in (win - Fraction(405, 11186), PAIR_PLUS_EDGE, Fraction(405, 11186))]
