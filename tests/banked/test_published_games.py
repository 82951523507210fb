"""The six larger games against figures that were published, or counted by other programs."""

from fractions import Fraction
from functools import cache

import pytest
import yaml

import housesim

pytestmark = pytest.mark.slow

SIDE_BETS = {
    "caribbean-stud": {"progressive": 1},
    "let-it-ride": {"three_card_bonus": 5},
    "mississippi-stud": {"three_card_bonus": 5},
    "ultimate-texas-holdem": {"trips": 5},
    "casino-holdem": {"aa_bonus": 5},
    "four-card-poker": {"aces_up": 5},
}


@cache
def edge(game, strategy="optimal", **paytables):
    """Each table has its bundled config's bets, so that the tests share their solutions."""
    seat = {"bets": {"ante": 10, **SIDE_BETS[game]}, "strategy": yaml.safe_load(strategy)}
    return housesim.edge({"extends": game, "seats": [seat], **({"paytables": paytables} if paytables else {})})


def taken(result, decision):
    return {(each.choice, each.times): each.combinations for each in result.seats[0].decisions[decision - 1].choices}


def endings(result):
    return {each.ending: each.combinations for each in result.seats[0].endings}


def rows(result, wager):
    return {each.outcome: each.combinations for each in result.seats[0].wagers[wager].outcomes}


@pytest.mark.parametrize(
    ("game", "strategy", "house_edge", "deviation", "mean_bet", "element_of_risk"),
    [
        ("caribbean-stud", "optimal", "142031221/2718662100", 2.242950, 2.044510, 2.555286),
        ("let-it-ride", "optimal", "37963/1082900", 5.168277, 1.232084, 2.845324),
        ("let-it-ride", "optimal-bet-less", "37963/1082900", 5.158072, 1.223707, 2.864803),
        ("mississippi-stud", "optimal", "53223/1082900", 9.836641, 3.589772, 1.369128),
        ("mississippi-stud", "optimal-bet-less", "53223/1082900", 9.807850, 3.483568, 1.410869),
        ("ultimate-texas-holdem", "optimal", "50643648973/2317817502000", 4.939312, 4.152252, 0.526214),
        ("casino-holdem", "optimal", "1363917077/63213204600", 2.612863, 2.639814, 0.817348),
        # These three were counted with the smaller bet taken where one Ante and three do equally well.
        ("four-card-poker", "optimal-bet-less", "8840827253/317119576410", 2.710099, 2.142342, 1.301311),
    ],
)
def test_the_main_figures(game, strategy, house_edge, deviation, mean_bet, element_of_risk):
    main = edge(game, strategy).seats[0].wagers.main
    assert main.house_edge_exact == Fraction(house_edge) == main.element_of_risk_exact * main.mean_bet_exact
    found = (main.standard_deviation, main.variance_exact**0.5, main.mean_bet, 100 * main.element_of_risk)
    assert [round(each, 6) for each in found] == [deviation, deviation, mean_bet, element_of_risk]


@pytest.mark.parametrize(
    ("game", "wager", "paytable", "house_edge"),
    [
        ("let-it-ride", "main", "let-it-ride-main-500-200-50-11-8-5-3-2-1", "40463/1082900"),
        ("let-it-ride", "main", "let-it-ride-main-500-100-25-15-10-5-3-2-1", "1427/41650"),
        ("mississippi-stud", "main", "mississippi-stud-main-500-100-40-10-6-5-3-2-1", "671/17850"),
        (
            "ultimate-texas-holdem",
            "blind",
            "ultimate-texas-holdem-blind-500-50-10-3-1.5-push",
            "10542144541/178293654000",
        ),
        ("ultimate-texas-holdem", "trips", "trips-50-40-30-9-7-4-3", "301629/33446140"),
        ("ultimate-texas-holdem", "trips", "trips-50-40-30-8-6-5-3", "48987/2572780"),
        ("ultimate-texas-holdem", "trips", "trips-50-40-30-8-7-4-3", "233985/6689228"),
        ("ultimate-texas-holdem", "trips", "trips-50-40-20-7-6-5-3", "22717/367540"),
        ("casino-holdem", "aa_bonus", "aa-bonus-100-50-40-30-20-7", "5809/92820"),
        ("four-card-poker", "aces_up", "aces-up-50-40-9-6-4-2-1", "3214/162435"),
        ("four-card-poker", "aces_up", "aces-up-50-40-8-5-4-3-1", "12643/324870"),
        ("let-it-ride", "three_card_bonus", "three-card-bonus-50-40-30-6-3-1", "392/5525"),
        ("mississippi-stud", "three_card_bonus", "three-card-bonus-50-40-30-6-4-1", "118/5525"),
    ],
)
def test_other_paytables(game, wager, paytable, house_edge):
    wagers = edge(game, **{wager: paytable}).seats[0].wagers
    assert wagers["main" if wager == "blind" else wager].house_edge_exact == Fraction(house_edge)


def test_caribbean_stud():
    result = edge("caribbean-stud")
    ended = endings(result)
    assert (result.deals, ended["Folded"]) == (19_933_230_517_200, 9_523_005_974_460)
    assert (ended["Dealer does not qualify"], ended["Ties the dealer"]) == (4_532_514_033_720, 321_623_100)
    assert ended["Loses to the dealer"] == 2_726_592_727_512
    assert rows(result, "main")["Royal flush, beats the dealer"] == 16_759_740


@pytest.mark.parametrize(
    ("strategy", "loss"),
    [
        ("play_from: pair", 1_090_272_101_460),
        ("play_from: A-K-J-8-3", 1_059_715_400_580),
        ("always-play", 3_310_360_338_060),
    ],
)
def test_caribbean_stud_by_a_simple_rule_and_what_that_costs(strategy, loss):
    result = edge("caribbean-stud", strategy)
    assert result.seats[0].wagers.main.house_edge_exact * result.deals == loss
    cost = 10 * (Fraction(loss, result.deals) - Fraction(142031221, 2718662100))
    assert f"Against optimal play, it costs ${float(cost):.4f} a hand." in " ".join(str(result).split())


def test_the_fixed_prizes_of_the_five_card_progressive():
    fixed = [each for each in edge("caribbean-stud").seats[0].wagers.progressive.outcomes if "seed" not in each.outcome]
    assert sum(each.probability_exact * (Fraction(each.payout) + 1) for each in fixed) == Fraction(86183, 162435)


def test_let_it_ride():
    riding, withdrawing = edge("let-it-ride"), edge("let-it-ride", "optimal-bet-less")
    assert (riding.deals, taken(riding, 1)["check", 0]) == (51_979_200, 3_782_016)
    assert (taken(riding, 2)["check", 0], taken(withdrawing, 2)["check", 0]) == (8_281_536, 7_846_080)


def test_mississippi_stud():
    result = edge("mississippi-stud")
    assert result.deals == 155_937_600
    assert taken(result, 1) == {("fold", 0): 48_451_200, ("bet", 1): 98_313_600, ("bet", 2): 0, ("bet", 3): 9_172_800}


def test_ultimate_texas_holdem():
    result = edge("ultimate-texas-holdem")
    assert (result.deals, taken(result, 1)["bet", 4]) == (27_813_810_024_000, 10_487_862_000_000)
    assert (taken(result, 2)["bet", 2], taken(result, 3)["fold", 0]) == (5_920_064_199_720, 5_335_144_079_760)
    assert "Play 4x with 33+, A2+, K2s+, K5o+, Q6s+, Q8o+, J8s+ and JTo; otherwise Check." in result.seats[0].strategy


def test_ultimate_texas_holdem_with_ties_on_the_river_folded():
    assert taken(edge("ultimate-texas-holdem", "optimal-bet-less"), 3)["fold", 0] == 5_336_312_786_640


def test_casino_holdem():
    result = edge("casino-holdem")
    ended = [endings(result)[each] for each in ("Folded", "Dealer does not qualify", "Ties the dealer")]
    assert (result.deals, *ended) == (27_813_810_024_000, 5_009_067_102_600, 5_716_980_497_520, 678_596_916_580)


def test_four_card_poker():
    result = edge("four-card-poker", "optimal-bet-less")
    shares = [f"{count / result.deals:.4%}" for count in taken(result, 1).values()]
    assert (result.deals, shares) == (167_439_136_344_480, ["47.1930%", "22.0934%", "0.0000%", "30.7136%"])
    assert edge("four-card-poker").seats[0].wagers.main.house_edge_exact == Fraction(8840827253, 317119576410)
    ignoring = edge("four-card-poker", "ignore-up-card").seats[0].wagers.main
    assert ignoring.house_edge_exact == Fraction(2295086971, 68398340010)


FIVE_CARD_HANDS = "royal_flush straight_flush four_of_a_kind full_house flush straight three_of_a_kind two_pair".split()  # noqa: SIM905
FOUR_CARD_HANDS = "four_of_a_kind straight_flush three_of_a_kind flush straight two_pair".split()  # noqa: SIM905


def lines(hands, pairs=""):
    named = [{"hand": each} for each in hands] + [{"name": rank * 2, "at_least": f"{rank}-{rank}"} for rank in pairs]
    return [{**line, "pays": 99 - number} for number, line in enumerate(named)]


@pytest.mark.parametrize(
    ("bet", "hands", "counts"),
    [
        (
            {"lines": lines(FIVE_CARD_HANDS, "AKQJT98765432")},
            2_598_960,
            [4, 36, 624, 3_744, 5_108, 10_200, 54_912, 123_552, *[84_480] * 13],
        ),
        (
            {"ranking": "four-card", "lines": lines(FOUR_CARD_HANDS, "AKQ")},
            2_598_960,
            [624, 2_072, 58_656, 114_616, 101_808, 123_552, 81_096, 81_096, 80_724],
        ),
        (
            {"cards": ["player", "dealer 1"], "lines": lines(FIVE_CARD_HANDS[:7])},
            20_358_520,
            [188, 1_656, 14_664, 165_984, 205_792, 361_620, 732_160],
        ),
    ],
    ids=["five cards", "four of five", "six cards"],
)
def test_how_many_hands_there_are_of_each_kind(bet, hands, counts):
    result = housesim.edge(
        {"extends": "caribbean-stud", "side_bets": {"kinds": bet}, "seats": [{"bets": {"kinds": 1}}]}
    )
    assert [each.probability_exact * hands for each in result.seats[0].wagers.kinds.outcomes[:-1]] == counts


def test_how_many_hands_of_seven_cards_there_are_of_each_kind():
    outcomes = edge("ultimate-texas-holdem").seats[0].wagers.trips.outcomes[:-1]
    counts = [4_324, 37_260, 224_848, 3_473_184, 4_047_644, 6_180_020, 6_461_620]
    assert [each.probability_exact * 133_784_560 for each in outcomes] == counts


def test_a_bad_beat_on_either_sides_losing_hand():
    pays = zip(FIVE_CARD_HANDS[1:7], (2500, 500, 50, 30, 20, 9), strict=True)
    bet = {"cards": "loser", "lines": [{"hand": hand, "pays": odds} for hand, odds in pays]}
    config = {"extends": "ultimate-texas-holdem", "side_bets": {"bad_beat": bet}, "seats": [{"bets": {"bad_beat": 1}}]}
    assert housesim.edge(config).seats[0].wagers.bad_beat.house_edge_exact == Fraction(688661836, 4138959825)
