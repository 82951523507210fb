"""Six Card Bonus, Prime and the seen card: published figures, worked hands and the slow reference."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import polars as pl
import pytest

import housesim
from tests.support import massachusetts, problems_in, seat, simulate, with_side_bets
from tests.three_card_poker import reference
from tests.three_card_poker.test_kernel import ANTE_BONUS

BOTH = ("six_card_bonus", "prime")
PAIR_PLUS = {"straight_flush": 35, "three_of_a_kind": 25, "straight": 5, "flush": 3, "pair": 1}


def test_six_card_hands_and_edge_are_the_published_ones():
    wager = housesim.edge(with_side_bets(seat(six_card_bonus=5))).seats[0].wagers.six_card_bonus
    # Six cards can be parted between player and dealer in 20 ways.
    assert {row.outcome: row.combinations / 20 for row in wager.outcomes[:-1]} == {
        "Royal flush": 188,
        "Straight flush": 1_656,
        "Four of a kind": 14_664,
        "Full house": 165_984,
        "Flush": 205_792,
        "Straight": 361_620,
        "Three of a kind": 732_160,
    }
    assert sum(row.combinations for row in wager.outcomes) == 20 * 20_358_520
    assert wager.house_edge == pytest.approx(0.102248, abs=5e-7)


@pytest.mark.parametrize(
    ("forfeits", "house_win", "hands"),
    [((), Fraction(1423789, 20358520), 14_900), (["prime"], Fraction(3996807, 50896300), 16_340)],
)
def test_forfeiting_prime_changes_optimal_play(forfeits, house_win, hands):
    figures = housesim.edge(with_side_bets(seat(ante=1, prime=1), forfeits=forfeits)).seats[0]
    assert (figures.house_win_exact, round(figures.play_rate * 22_100, 6)) == (house_win, hands)
    assert figures.wagers.prime.house_edge_exact == Fraction(405, 11186)


def test_compare_shows_the_change_of_play():
    configs = (with_side_bets(seat(ante=1, prime=1), forfeits=forfeits) for forfeits in ((), ["prime"]))
    result = housesim.compare(*configs, hands=1000, report=False)
    cost, expected = result.fold_rule[0], Fraction(3996807, 50896300) - Fraction(1423789, 20358520)
    assert result.differences[0].effects_exact["fold_rule"] == cost.cost_under_optimal_play_exact == expected
    (change,) = cost.changes_to_optimal_play
    assert (cost.wager, change.stays.hands_played, change.forfeited.hands_played) == ("prime", 14_900, 16_340)
    assert change.forfeited.strategy.startswith("Play every hand of one color, and otherwise Q-6-4 or better")
    assert [winner.cost for winner in cost.folded_winners] == [5, 4]


def test_a_table_with_a_side_bet_compares_with_one_without():
    pair = (with_side_bets(seat(ante=100, pair_plus=10, prime=1)), "massachusetts")
    for configs, sign in ((pair, -1), (pair[::-1], 1)):
        (difference,) = housesim.compare(*configs, hands=1000, report=False).differences
        assert difference.effects_exact["seats"] == difference.house_win_exact == sign * Fraction(405, 11186)
        assert "Prime pays" in [rule.rule for rule in difference.rules]


def test_one_card_seen_gives_the_published_advantage_and_strategy():
    result = housesim.edge(massachusetts(seats=[seat("hole-card", ante=100)]))
    assert result.seats[0].wagers.ante_play.house_edge == pytest.approx(-0.03482862, abs=5e-9)
    assert "two to jack, play every hand; queen, play Q-9-2 or better" in result.seats[0].strategy
    assert "takes from the house $6.8558 a hand" in " ".join(str(result).split())


def back(own, dealers, played, bets, forfeits):
    ante, pair_plus, *sides = (bets.get(name, 0) for name in ("ante", "pair_plus", *BOTH))
    main = reference.handed_back(own, dealers, played, ante, pair_plus, ANTE_BONUS, PAIR_PLUS, False)
    return main + sum(reference.side_bets_back(own, dealers, played, *sides, forfeits).values())


def is_worth_playing(own, seen, bets):
    left = [card for card in reference.DECK if card not in own + seen]
    dealers = [seen + hidden for hidden in combinations(left, 3 - len(seen))]
    return (
        sum(back(own, each, True, bets, BOTH) - bets["ante"] - back(own, each, False, bets, BOTH) for each in dealers)
        >= 0
    )


def test_every_logged_hand_agrees_with_the_reference():
    bets = [
        {"ante": 20, "six_card_bonus": 1, "prime": 1},
        {"ante": 20, "pair_plus": 5, "six_card_bonus": 2, "prime": 1},
        {"six_card_bonus": 3, "prime": 2},
    ]
    config = with_side_bets(seat(**bets[0]), seat("hole-card", "0%", **bets[1]), seat(**bets[2]), forfeits=BOTH)
    result = housesim.run(config, hands=4_000, seed=3, log="hands.parquet", out="run")
    rows = pl.read_parquet("hands.parquet").to_dicts()
    nets, close_calls = Counter(), {1: [], 2: []}
    for row in rows:
        own, dealers = (tuple(row[f"{who}_cards"].split()) for who in ("player", "dealer"))
        placed, played = bets[row["seat"] - 1], row["action"] == "play"
        assert row["paid"] == back(own, dealers, played, placed, BOTH), row
        nets[f"player:seat_{row['seat']}"] += row["paid"] - sum(placed.values()) - placed.get("ante", 0) * played
        if row["seat"] == 1 and reference.score(own) < reference.QUEEN_HIGH:
            close_calls[1].append((own, (), played))
        if row["seat"] == 2 and reference.score(own)[0] == 0 and dealers[0][0] in "JQKA":
            close_calls[2].append((own, dealers[:1], played))
    assert {name: result.ledger.accounts[name] for name in nets} == nets
    assert result.ledger.reconciled
    for number, each_way in ((1, 2), (2, 20)):
        for decision in (True, False):
            chosen = [call for call in close_calls[number] if call[2] is decision][:each_way]
            assert [is_worth_playing(*call[:2], bets[number - 1]) for call in chosen] == [decision] * each_way
    assert [each.returned for each in housesim.replay("run", hand=7).seats] == [row["paid"] for row in rows[18:21]]


def test_a_long_run_agrees_with_the_exact_math_and_says_what_is_sampled():
    config = with_side_bets(seat(ante=5, six_card_bonus=1, prime=1, count=2), forfeits=["prime"])
    result = simulate(config, 3_000_000)
    assert [wager.verdict for wager in result.wagers.values()] == ["agrees"] * 3
    assert result.table.standard_deviation_sampled_deals == 1_000_000


def test_the_sampled_deviation_of_six_seats_is_near_the_published_one():
    seats = [seat(ante=1000, count=6), seat(prime="0.01")]
    result = housesim.edge(with_side_bets(*seats))
    assert result.table.standard_deviation == pytest.approx(5629.190, rel=0.003)
    assert "Not exact" in str(result)


@pytest.mark.parametrize(
    ("player", "dealer", "action", "six_card_bonus", "prime"),
    [
        ("As Ks 2h", "Qs Js Ts", "play", 1001, 0),
        ("Ah 2h 3h", "4h 5h 9d", "play", 201, 5),
        ("9s 9c 2c", "9d 9h 2h", "play", 51, 4),
        ("9s 9c 9h", "2c 2d 2h", "play", 26, 0),
        ("2h 3h 4h", "5h 6c 9h", "play", 21, 4),
        ("Kh Ad 2d", "3c 4c Qs", "play", 0, 4),
        ("2c 3s 7c", "4c 5s 6c", "fold", 11, 0),
        ("2c 3s 7c", "4c 5s 6c", "abandon", 0, 0),
    ],
)
def test_worked_hands_where_a_fold_forfeits_only_prime(player, dealer, action, six_card_bonus, prime):
    bets = {"ante": 1, "six_card_bonus": 1, "prime": 1}
    result = housesim.settle(with_side_bets(forfeits=["prime"]), player=player, dealer=dealer, bets=bets, action=action)
    assert [line.returned for line in result.lines[-2:]] == [six_card_bonus, prime]


def test_the_best_hand_is_paid_on_the_next_line_if_it_has_none():
    config = massachusetts(paytables={"prime": {"three_same_color": 3}, "six_card_bonus": {"straight_flush": 100}})
    result = housesim.settle(config, player="As Ks 2c", dealer="Qs Js Ts", bets={"six_card_bonus": 1, "prime": 1})
    assert [line.net for line in result.lines] == [100, 3]


def test_the_dealers_cards_are_asked_for_only_if_they_matter():
    assert housesim.settle(with_side_bets(), player="2c 5h 9s", bets={"prime": 5}).net == -5
    for player, wager in (("2c 5s 9s", "prime"), ("2c 5h 9s", "six_card_bonus")):
        with pytest.raises(housesim.InputError, match="turns on the dealer's cards"):
            housesim.settle(with_side_bets(), player=player, bets={wager: 5})


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (massachusetts(seats=[seat(prime=1)]), "prime: is bet but has no paytable"),
        (massachusetts(paytables={"six_card_bonus": {"two_pair": 1}}), "the weakest hand that can pay"),
        (with_side_bets(seat(prime=30), limits={"prime": {"max": 25}}), "over the table's maximum of $25.00"),
    ],
)
def test_mistakes_in_a_config(config, message):
    assert [message in problem.message for problem in problems_in(config)] == [True]
