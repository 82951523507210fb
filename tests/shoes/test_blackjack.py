"""Blackjack's solver against published figures, and its kernel against a referee."""

import random
from fractions import Fraction
from pathlib import Path

import pytest

import housesim
from housesim.cards.deck import CARD_NAMES
from housesim.cards.shoe import open_shoe
from tests.shoes import referee
from tests.support import table_of

pytestmark = pytest.mark.slow

ONE_DECK = {"decks": 1, "double_after_split": False}
H17 = {"dealer_hits_soft_17": True}
# Eric Farmer's figures, in percent, for composition-dependent play and for basic strategy.
EDGES = [
    (ONE_DECK | {"split_to": 2}, -0.024273905, None),
    (ONE_DECK, -0.041251577, None),
    (ONE_DECK | H17 | {"blackjack_pays": "6:5"}, 1.546912440, None),
    (H17 | {"decks": 2}, 0.380445075, None),
    ({"split_to": 2}, 0.456886297, 0.459935594),
    ({}, 0.402870236, 0.405922418),
    ({"resplit_aces": True, "surrender": "late"}, 0.261401351, 0.264348873),
    (H17 | {"split_to": 2}, 0.668950590, 0.671706601),
    (H17, 0.615389123, 0.618148808),
    (H17 | {"surrender": "late"}, 0.527191547, 0.529846573),
    (H17 | {"blackjack_pays": "6:5"}, 1.975078754, 1.977838440),
    ({"decks": 8}, 0.430580629, 0.432477726),
    ({"split_to": 2, "hole_card": "none"}, 0.566079456, None),
]
BEST_21_PLUS_3 = {"suited_trips": 100, "straight_flush": 40, "three_of_a_kind": 30, "straight": 10, "flush": 5}
BEST_LADIES = {"queens_of_hearts": 200, "matched_20": 25, "suited_20": 10}


def table(rules=None, **seat):
    return {"game": "blackjack", "rules": rules or {}, "seats": [{"bets": {"main": 10}, **seat}]}


def main(config):
    return housesim.edge(config).seats[0].wagers.main


@pytest.mark.parametrize(("rules", "by_cards", "by_total"), EDGES)
def test_the_published_edges(rules, by_cards, by_total):
    assert 100 * main(table(rules)).house_edge == pytest.approx(by_cards, abs=1e-9)
    assert by_total is None or 100 * main(table(rules, strategy="basic")).house_edge == pytest.approx(
        by_total, abs=1e-9
    )


@pytest.mark.parametrize(("rules", "edge"), [(ONE_DECK, -0.024791372), ({}, 0.456884645)])
def test_play_that_is_chosen_again_after_a_split(rules, edge):
    figures = main(table(rules | {"split_to": 2}, strategy="optimal-after-split"))
    assert 100 * figures.house_edge == pytest.approx(edge, abs=1e-9)


def test_the_sampled_figures_are_within_their_errors():
    seat = housesim.edge(table({"split_to": 2})).seats[0]
    figures, push = seat.wagers.main, next(each.probability for each in seat.distribution if each.net == 0)
    assert (figures.house_edge_exact, 0 < figures.standard_deviation_error < 2e-4) == (None, True)
    assert figures.standard_deviation == pytest.approx(1.1465401, abs=3 * figures.standard_deviation_error)
    assert (figures.hit_frequency, push) == pytest.approx((0.4336634, 0.0873809), abs=1e-4)


@pytest.mark.parametrize(
    ("bet", "pays", "six", "eight"),
    [
        ("twenty_one_plus_three", "none", "4059/125333", "679/24817"),
        ("twenty_one_plus_three", BEST_21_PLUS_3, "28958/626665", "4596/124085"),
        ("perfect_pairs", "none", "19/311", "17/415"),
        ("perfect_pairs", {"perfect_pair": 30, "colored_pair": 10, "mixed_pair": 5}, "18/311", "14/415"),
        ("lucky_ladies", "none", "6379493/25818598", "3520823/14642030"),
        ("lucky_ladies", BEST_LADIES, "9108313/51637196", "979995/5856812"),
    ],
)
def test_the_side_bets(bet, pays, six, eight):
    configs = (table({"decks": decks}, bets={"main": 10, bet: 5}) | {"paytables": {bet: pays}} for decks in (6, 8))
    assert [housesim.edge(each).seats[0].wagers[bet].house_edge_exact for each in configs] == [
        Fraction(six),
        Fraction(eight),
    ]


def test_insurance_costs_its_edge_on_half_a_bet_whenever_an_ace_shows():
    result = housesim.edge(table(insurance="always"))
    assert result.insurance.house_edge_exact == Fraction(23, 311)
    assert housesim.edge(table({"decks": 8})).insurance.house_edge_exact == Fraction(31, 415)
    assert result.seats[0].wagers.main.house_edge - main(table()).house_edge == pytest.approx(23 / 311 / 26)


def test_even_money_is_taken_where_it_is_worth_more():
    dealt, both = 24 / 312 * 2 * 23 / 311 * 96 / 310, 95 / 309
    short = {"blackjack_pays": "6:5"}
    assert main(table(short)).house_edge - main(table(short | {"even_money": True})).house_edge == pytest.approx(
        dealt * (1 - 1.2 * (1 - both))
    )
    assert main(table(insurance="even-money")).house_edge - main(table()).house_edge == pytest.approx(
        dealt * (1.5 * (1 - both) - 1)
    )


def test_the_basic_chart_is_the_published_one():
    chart = housesim.edge(table(H17 | {"surrender": "late"})).tables.chart.set_index("hand").drop(columns="chart")
    rows = {
        name: " ".join(chart.loc[name]) for name in ("Hard 11", "Hard 12", "Hard 15", "Soft 18", "Pair 8", "Pair 9")
    }
    assert list(rows.values()) == [
        "D D D D D D D D D D",
        "H H S S S H H H H H",
        "S S S S S H H H R R",
        "Ds Ds Ds Ds Ds S S H H H",
        "P P P P P P P P P Rp",
        "P P P P P S P P S S",
    ]


@pytest.mark.parametrize("strategy", ["optimal", "basic"])
def test_a_strategy_that_is_written_out_plays_the_same_when_read_back(strategy):
    rules = {"decks": 2, "surrender": "late"}
    written = housesim.edge(table(rules, strategy=strategy), strategy="chart.csv").seats[0].wagers.main.house_edge
    result = housesim.run(table(rules, strategy={"chart": "chart.csv"}), hands=1000, out="run")
    assert result.wagers.main.house_edge_computed == pytest.approx(written, abs=1e-12)
    Path("chart.csv").unlink()
    assert housesim.verify("run").status == "pass"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hard 12,H,H,S", "hard 12,H,,S", "chart.csv:10: hard 12 against 3: the cell is empty"),
        ("hard 12,H,H,S", "hard 12,H,P,S", "chart.csv:10: hard 12 against 3: 'P' is no move for this hand"),
        ("hard 12,", "hard 11,", "chart.csv:10: hard 11 already has a row, at line 9"),
        ("hard 12,", "dozen,", "chart.csv:10: 'dozen' is no hand"),
        ("hard 12,", "hard 21,", "chart.csv:37: the chart has no row for hard 12"),
        ("hand,2,", "hand,", "chart.csv:1: has no header"),
    ],
)
def test_a_mistake_in_a_chart_is_named_at_its_line(old, new, message):
    housesim.edge(table(strategy="basic"), strategy="chart.csv")
    Path("chart.csv").write_text(Path("chart.csv").read_text("utf-8-sig").replace(old, new), "utf-8")
    with pytest.raises(housesim.InputError, match=message):
        housesim.edge(table(strategy={"chart": "chart.csv"}))


def random_rules(generator):
    flags = ("dealer_hits_soft_17", "double_after_split", "resplit_aces", "hit_split_aces")
    choices = dict.fromkeys(flags, (False, True)) | {
        "decks": (2, 4, 8),
        "blackjack_pays": ("3/2", "6/5"),
        "double_on": ("any", "9-11", "10-11"),
        "split_to": (1, 2, 3, 4),
        "surrender": ("none", "late"),
        "hole_card": ("peek", "none"),
        "penetration": ("fresh", "60%"),
    }
    return {key: generator.choice(values) for key, values in choices.items()}


@pytest.mark.parametrize("seed", range(12))
def test_the_kernel_plays_each_round_as_the_referee_does(seed):
    generator = random.Random(seed)
    rules, insures = random_rules(generator), seed % 2
    charts = [referee.random_chart(generator) for _ in range(generator.choice((1, 2, 7)))]
    insurance = "always" if insures else "never"
    seats = [{"bets": {"main": 10}, "strategy": {"chart": chart}, "insurance": insurance} for chart in charts]
    played = table_of({"game": "blackjack", "rules": rules, "seats": seats})
    rounds = played.player_of_rounds(played.seats)(open_shoe(seed, 0, rules["decks"], played.drawing.cut, 1), 1500)
    record = rounds.record()
    for number in range(1500):
        cards = iter(CARD_NAMES[card] for card in record.cards[record.starts[number] : record.starts[number + 1]])
        rows = referee.blackjack_round(cards, rules, charts, insures=insures)
        assert next(cards, None) is None
        for seat, result in enumerate(rounds.results[:, number]):
            paid = sum(each.paid for each in played.settlements[seat][result])
            assert paid == round(100 * sum(row["paid"] for row in rows if row["seat"] == seat + 1))


@pytest.mark.parametrize("seed", range(4))
def test_a_run_agrees_with_the_solver_under_random_rules_and_charts(seed):
    generator = random.Random(seed + 100)
    rules = random_rules(generator) | {"penetration": "fresh", "split_to": 4, "decks": 1 + seed}
    config = table(rules, strategy={"chart": referee.random_chart(generator)}, insurance="always", count=1 + seed)
    result = housesim.run(config, hands="5M", report=False)
    assert (result.ok, result.wagers.main.verdict) == (True, "agrees")


def test_a_cut_card_is_measured_and_is_no_disagreement():
    result = housesim.run(table({"decks": 1, "penetration": "50%"}), hands="50M", report=False)
    figures = result.wagers.main
    assert (result.ok, figures.verdict) == (True, "cut_card")
    assert figures.cut_card_effect > 3 * figures.standard_error


def test_a_cut_card_adds_what_the_wizard_of_odds_found():
    """He gives 0.4262% with a cut card and 0.4062% without, for basic strategy. He does not say where the card is."""
    figures = housesim.run(table({"penetration": "75%"}, strategy="basic"), hands="350M", report=False).wagers.main
    assert figures.house_edge_computed == pytest.approx(0.004062, abs=1e-5)
    assert figures.cut_card_effect == pytest.approx(0.004262 - 0.004062, abs=2.5 * figures.standard_error)
    assert figures.standard_error < (0.004262 - 0.004062) / 3


def test_a_round_that_empties_the_shoe_is_finished_and_its_log_passes():
    config = table(
        {"decks": 1, "penetration": "38%"}, strategy={"chart": referee.random_chart(random.Random(1))}, count=7
    )
    assert housesim.run(config, hands=20_000, log="log.parquet", report=False).ok
    assert housesim.audit("log.parquet", rules=config, report=False).findings == []


def test_compare_says_what_each_rule_is_worth():
    (difference,) = housesim.compare("blackjack", "blackjack-6-to-5", hands=1000, report=False).differences
    assert {each.rule: 100 * each.house_edge for each in difference.rule_effects} == pytest.approx(
        {"dealer_hits_soft_17": 0.615389123 - 0.402870236, "blackjack_pays": 1.975078754 - 0.615389123}
    )


def test_a_cap_is_shared_among_split_hands_and_seats():
    config = table({"payout_cap": 35}, bets={"main": 10, "perfect_pairs": 5}, count=3)
    assert housesim.run(config, hands=20_000, log="log.csv", report=False).ok
    assert housesim.audit("log.csv", rules=config, report=False).findings == []
