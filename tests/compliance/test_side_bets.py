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


@pytest.mark.parametrize("bettors", [1, 4])
@pytest.mark.parametrize(("limit", "worst"), [({"min": "20%"}, 7), ({"max": "24%"}, 1)])
def test_a_progressives_edge_is_judged_at_the_worst_number_of_seats(bettors, limit, worst):
    returned = 1000 + 3 * 500 + 44 * 70 + 52 * 60 + 720 * 6 + (worst - 1) * (100 + 3 * 25)
    edge = 1 - Fraction(17, 100) - Fraction(returned, 22_100)
    found = ruling(progressive(bettors), pack("house-edge", wager="progressive", **limit))
    assert found["status"] == "fail"
    assert found["actual"].startswith(f"{float(edge):.4%} with {worst} seat")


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


@pytest.mark.parametrize("seats", [0, 1, 2])
@pytest.mark.parametrize(
    ("limit", "status"), [({"max": "13%"}, "not_checked"), ({"max": "12%"}, "fail"), ({"min": "12%"}, "pass")]
)
def test_a_greatest_edge_never_passes_under_a_cap_that_several_bets_can_share(seats, limit, status):
    limits = {name: {"min": 10, "max": 10} for name in ("ante", "pair_plus")}
    config = three_card(payout_cap=350, limits=limits) | {"seats": [seat(pair_plus=10)] * seats}
    found = ruling(config, pack("house-edge", wager="pair_plus", **limit))
    assert (found["status"], found["actual"]) == (status, "12.7964% with 1 seat betting Pair Plus $10.00")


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
