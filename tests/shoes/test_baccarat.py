"""Baccarat's exact figures, its side bets and its dealing."""

from collections import Counter
from fractions import Fraction
from itertools import product

import polars as pl
import pytest

import housesim
from tests.shoes import referee

SUPER_6 = {"super_6": {"cards": "banker", "lines": [{"result": "banker", "total": 6, "pays": 12}]}}
# For eight decks with the deviation, and for six.
FIGURES = [
    ("banker", {}, "114753351728/10847218479825", 0.9274, "460294100/43594702723"),
    ("player", {}, "241149546272/19524993263685", 0.9512, "18880657128/1525814595305"),
    ("tie", {}, "103841353768/723147898655", 2.6409, "220299549488/1525814595305"),
    ("banker", {"banker": "ez"}, "66274384744/6508331087895", 0.9393, "15503689966/1525814595305"),
    ("dragon_7", {}, "64613588827/848912750595", 6.0849, "116056364451/1525814595305"),
    ("panda_8", {}, "153010345753/1501922558745", 4.7481, "11980441901/117370353485"),
    ("banker", {"banker": "half-on-six"}, "284694798368/19524993263685", 0.9296, "716053792/49219825655"),
    ("super_6", {}, "90046773893/300384511749", 2.9347, "7042740825/23474070697"),
    ("player_pair", {}, "43/415", 3.1549, "35/311"),
    ("banker_pair", {}, "43/415", 3.1549, "35/311"),
    ("dragon_bonus_player", {}, "103547854751/3904998652737", 2.4736, "1162894363/43594702723"),
    ("dragon_bonus_banker", {}, "9683026823/103306842665", 2.3045, "143257663701/1525814595305"),
]


def table(bets, side_bets=SUPER_6, **rules):
    return {"game": "baccarat", "rules": rules, "side_bets": side_bets, "seats": [{"bets": bets}]}


@pytest.mark.slow
@pytest.mark.parametrize(("bet", "rules", "eight", "deviation", "six"), FIGURES)
def test_each_bets_edge(bet, rules, eight, deviation, six):
    usual, fewer = (housesim.edge(table({bet: 100}, decks=decks, **rules)).seats[0].wagers[bet] for decks in (8, 6))
    assert (usual.house_edge_exact, fewer.house_edge_exact) == (Fraction(eight), Fraction(six))
    assert round(usual.standard_deviation, 4) == deviation


@pytest.mark.parametrize(
    ("decks", "counts"),
    [
        (8, [2_230_518_282_592_256, 2_292_252_566_437_888, 475_627_426_473_216]),
        (6, [392_220_492_728_832, 403_095_751_234_560, 83_552_962_932_288]),
    ],
)
def test_the_published_counts(decks, counts):
    assert [each.combinations for each in housesim.edge(table({"tie": 5}, decks=decks)).seats[0].endings] == counts


def test_what_the_rounding_of_the_commission_earns():
    # The commission of $0.60 on $12 is rounded up to $0.75, and the Banker wins that share of the deals.
    result = housesim.edge(table({"banker": 12}, rounding={"to": 0.25}))
    assert result.rounding.banker.house_win == pytest.approx(0.15 * 2_292_252_566_437_888 / result.deals)


def test_seats_on_opposite_sides_cancel_out():
    config = table({}, commission="0%") | {"seats": [{"bets": {"player": 10}}, {"bets": {"banker": 10}}]}
    assert housesim.edge(config).table.standard_deviation == 0


def test_a_bet_on_the_suits_of_both_hands_against_a_plain_count():
    both = {"cards": "player 1-2", "suited": True, "and": {"cards": "banker 1-2", "suited": True, "same_rank": True}}
    lines = [
        {"name": "Both", **both, "pays": 90},
        {"name": "Red", "cards": ["player 1", "banker 1"], "suit": "hearts", "pays": 3},
    ]
    counts = Counter()
    for one, two, three in product(range(52), repeat=3):
        ways = 2 * (2 - (two == one)) * (2 - (three == one) - (three == two))
        twins = max(2 - [one, two, three].count(three), 0) * (one % 4 == two % 4)
        counts[90] += ways * twins
        counts[3 if one % 4 == three % 4 == 2 else -1] += ways * (101 - twins)
    edge = -Fraction(sum(net * count for net, count in counts.items()), counts.total())
    assert (
        housesim.edge(table({"own": 1}, {"own": {"lines": lines}}, decks=2)).seats[0].wagers.own.house_edge_exact
        == edge
    )


@pytest.mark.slow
def test_a_bet_on_third_cards_and_colors_agrees_with_a_run():
    lines = [
        {"name": "Black", "cards": "winner", "same_color": True, "count": 3, "margin": "2..5", "pays": 9},
        {"name": "Third", "cards": ["player 3", "banker 3"], "only_ranks": "J-Q-K", "natural": False, "pays": 2},
    ]
    result = housesim.run(table({"own": 5}, {"own": {"lines": lines}}, decks=1), hands="2M", report=False)
    assert (result.ok, result.wagers.own.verdict) == (True, "agrees")


@pytest.mark.slow
def test_the_kernel_deals_and_pays_as_the_referee_does():
    bets = {"player": 10, "banker": 20, "tie": 5, "player_pair": 5}
    housesim.run(table(bets, "none", decks=2, penetration="90%"), hands=3000, log="log.csv", report=False)
    log = pl.read_csv("log.csv")
    for row in log.iter_rows(named=True):
        player, banker = row["player_cards"].split(), row["banker_cards"].split()
        dealt = iter([player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:]])
        assert referee.coup(dealt) == (player, banker)
        assert row["paid"] == referee.baccarat_paid(player, banker, {"player_bet": 10} | dict(list(bets.items())[1:]))
    by_shoe = log.group_by("shoe").agg((pl.col("player_cards") + " " + pl.col("banker_cards")).str.join(" "))
    cards = [text.split() for text in by_shoe.sort("shoe")["player_cards"][:-1]]
    # One card is burned, and the round in which the 93rd comes is the last.
    assert (min(map(len, cards)), max(map(len, cards))) == (92, 97)
    assert max(max(Counter(each).values()) for each in cards) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rules: {decks: 9}", "decks: .*8"),
        ("rules: {penetration: 99%}", "leaves 5 cards, and a round needs 6; write 98% or less"),
        ("rules: {penetration: deep}", "is no share of a shoe"),
        ("side_bets: {a: {lines: [{result: win, pays: 1}]}}", "player, banker or tie"),
        ("side_bets: {a: {cards: [player, banker], lines: [{suited: true, pays: 1}]}}", "up to 4 cards"),
        ("side_bets: {tie: {lines: [{result: tie, pays: 9}]}}", "already that of a bet"),
    ],
)
def test_a_mistake_is_named_at_its_line(write, text, message):
    with pytest.raises(housesim.InputError, match=f"bad.yaml:2: .*{message}"):
        housesim.edge(write("bad.yaml", f"extends: baccarat\n{text}\n"))


def test_a_commission_that_would_not_be_taken_is_refused():
    with pytest.raises(housesim.InputError, match="commission: is not taken under banker: ez"):
        housesim.edge({"extends": "baccarat-ez", "rules": {"commission": "4%"}})
