"""Progressives with shares, several meters, reserves and linked tables, against published figures and a slow meter."""

from decimal import Decimal
from fractions import Fraction
from math import floor

import polars as pl
import pytest

import housesim
from tests.compliance.support import pack, ruling
from tests.support import massachusetts, problems_in, seat, simulate
from tests.three_card_poker.reference import CATEGORIES, score

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("seats", [1, 3])
def test_the_three_card_progressive(seats):
    terms = {"bet": 1, "seed": 1000, "contribution": "20%", "envy": {"jackpot": 100, "mini_royal": 25}}
    pays = {"mini_royal": "500 for 1", "straight_flush": "100 for 1", "three_of_a_kind": "90 for 1"}
    config = massachusetts(
        rules={"progressive": terms}, paytables={"progressive": pays}, seats=[seat(progressive=1, count=seats)]
    )
    found = housesim.edge(config).progressive
    assert (found.fixed_return_exact, found.seats[0].break_even_meter_exact) == (
        Fraction(529, 1105),
        11_520 - 175 * (seats - 1),
    )


def test_the_progressive_with_three_meters():
    found = housesim.edge("three-meters").progressive
    assert found.fixed_return_exact == Fraction(11059, 32487)
    # Of 2,598,960 hands, one is a royal flush in spades, three are other royals, and 36 are straight flushes.
    seeds = 3 * 10_000 + 36 * 2_500
    assert found.meters[0].seats[0].break_even_meter_exact == 5 * 2_598_960 * (1 - Fraction(11059, 32487)) - seeds
    # Two seats can make straight flushes with the same extra cards, so that meter's winners are counted, not its deals.
    assert [each.deals_per_jackpot for each in found.meters] == [2_598_960 / 12, 2_598_960 / 12 / 3, None]
    assert found.meters[2].deals_per_winner == 2_598_960 / 12 / 36


def test_the_five_card_progressive():
    fixed = {"four_of_a_kind": 300, "full_house": 50, "flush": 40, "straight": 30, "three_of_a_kind": 9}
    lines = [{"hand": "royal_flush", "pays": "100% of meter"}, {"hand": "straight_flush", "pays": "10% of meter"}]
    lines += [{"hand": hand, "pays": f"{odds} for 1"} for hand, odds in fixed.items()]
    bet = {"extra_cards": 2, "cards": ["player", "extra"], "ranking": "five-card", "lines": lines}
    terms = {"bet": 1, "seed": 10_000, "contribution": "25%"}
    found = housesim.edge(
        massachusetts(side_bets={"five": bet}, rules={"progressive": terms}, seats=[seat(five=1)])
    ).progressive
    assert found.fixed_return_exact == Fraction(86183, 162435)
    assert found.seats[0].break_even_meter_exact == (1 - Fraction(86183, 162435)) * 2_598_960 / (4 + Fraction(36, 10))


SHARES = {"straight_flush": ("big", 1), "three_of_a_kind": ("big", Fraction(1, 10)), "straight": ("small", 1)}
SEEDS, RATES, RESERVES = {"big": 10_000, "small": 500}, {"big": "21.5", "small": "3.25"}, {"big": "1.75", "small": "0"}


def two_meters(**terms):
    lines = [{"hand": hand, "pays": f"{share * 100}% of {name} meter"} for hand, (name, share) in SHARES.items()]
    meters = {
        name: {"seed": SEEDS[name] // 100, "contribution": f"{RATES[name]}%", "reserve": f"{RESERVES[name]}%"}
        for name in SEEDS
    }
    return massachusetts(
        side_bets={"jackpot": {"lines": [*lines, {"hand": "flush", "pays": "$2"}]}},
        rules={"progressive": {"bet": 1, "meters": meters, **terms}},
        seats=[seat(jackpot=1, count=3)],
    )


def test_two_meters_with_a_reserve_and_fractions_of_a_cent_agree_with_a_slow_one():
    result = housesim.run(two_meters(), hands=6000, seed=5, log="hands.csv", report=False)
    log = pl.read_csv("hands.csv", infer_schema=False)
    meters, reserves, due = dict(SEEDS), dict.fromkeys(SEEDS, 0), []
    for row, cards in enumerate(log["player_cards"]):
        for name in SEEDS if row % 3 == 0 else ():
            meters[name] += 3 * Fraction(RATES[name])
            reserves[name] += 3 * Fraction(RESERVES[name])
        hand = CATEGORIES[score(tuple(cards.split()))[0]]
        if hand not in SHARES:
            due.append(200 * (hand == "flush"))
            continue
        name, share = SHARES[hand]
        due.append(floor(share * floor(meters[name])))
        # The meters here count in quarters of a cent.
        moved = Fraction(floor(share * reserves[name] * 4), 4)
        meters[name] += share * SEEDS[name] + moved - due[-1]
        reserves[name] -= moved
    assert [Decimal(each) * 100 for each in log["paid"]] == due
    for name, seed in SEEDS.items():
        assert (
            abs(Fraction(result.ledger.accounts[f"jackpot:fund:{name}"]) * 100 - (meters[name] + reserves[name] - seed))
            < 1
        )
    assert result.ledger.reconciled
    assert housesim.audit("hands.csv", rules=two_meters(), report=False).findings == []


def test_a_break_even_meter_takes_the_other_meters_at_their_readings():
    config = two_meters()
    config["rules"]["progressive"]["meters"]["small"]["meter"] = 10
    big = housesim.edge(config).progressive.meters[0]
    assert big.seats[0].break_even_meter_exact == (22_100 - 720 * 10 - 1096 * 2) / (48 + Fraction(52, 10))


@pytest.mark.parametrize("tables", [1, 5])
def test_linked_tables_leave_the_long_run_edge_as_it_is(tables):
    result = simulate(two_meters(tables=tables), 2_000_000)
    at_seed = Fraction(48 * 100 + 52 * 10 + 720 * 5 + 1096 * 2, 22_100)
    assert result.wagers.jackpot.house_edge_exact == 1 - at_seed - Fraction("0.265")
    assert (result.wagers.jackpot.verdict, result.ledger.reconciled) == ("agrees", True)


def test_a_contribution_of_a_fraction_of_a_cent_accrues():
    terms = {"bet": 5, "seed": 10_000, "contribution": "21.5%"}
    config = massachusetts(
        rules={"progressive": terms}, paytables={"progressive": {"mini_royal": "$2500"}}, seats=[seat(progressive=5)]
    )
    housesim.run(config, hands=4, log="hands.csv", report=False)
    assert pl.read_csv("hands.csv", infer_schema=False)["meter"].to_list() == [
        "10001.07",
        "10002.15",
        "10003.22",
        "10004.30",
    ]


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"meters": {"big": {"seed": 100, "contribution": "1%"}}}, "small"),
        ({"tables": 0}, "tables"),
        ({"meters": {name: {"seed": 5, "contribution": "60%"} for name in SEEDS}}, "more than the bet"),
    ],
)
def test_mistakes_in_the_meters(terms, message):
    assert any(message in each.message for each in problems_in(two_meters(**terms)))


def on_the_dealers_cards(seats, hand="straight_flush", share="100%", **terms):
    bet = {"cards": "dealer", "lines": [{"hand": hand, "pays": f"{share} of meter"}]}
    terms = {"bet": 1, "seed": 100, "contribution": "30%", **terms}
    return massachusetts(side_bets={"jackpot": bet}, rules={"progressive": terms}, seats=[seat(jackpot=1, count=seats)])


def test_seats_that_win_a_meter_on_shared_cards_are_one_win():
    found = housesim.edge(on_the_dealers_cards(6)).progressive
    assert found.deals_per_jackpot == pytest.approx(22_100 / 48)
    assert found.mean_meter_exact == 100 + 6 * Fraction("0.30") * Fraction(22_100, 48)


def test_the_mean_of_a_meter_that_all_seats_share_agrees_with_a_slow_one():
    # Before a deal's wins, the mean meter and reserve settle where a deal leaves them unchanged on average.
    chance, meter, reserve = 1096 / 22_100, 100.0, 0.0
    for _ in range(2000):
        before = after = meter + 3 * 0.30
        kept = left = reserve + 3 * 0.10
        for _ in range(3):
            after, left = after + (100 + left - after) / 4, left * 3 / 4
        meter, reserve = before + chance * (after - before), kept + chance * (left - kept)
    found = housesim.edge(on_the_dealers_cards(3, "flush", "25%", reserve="10%")).progressive
    assert float(found.mean_meter_exact) == pytest.approx(before)


def test_no_seats_edge_passes_while_seat_order_can_move_it():
    # The mean over six seats is 48.28%, but the last seat never gets more than the seed, and has 78.28%.
    found = [
        ruling(on_the_dealers_cards(1), pack("house-edge", wager="jackpot", max=most))["status"]
        for most in ("48%", "50%", "79%")
    ]
    assert found == ["fail", "not_checked", "pass"]


def test_a_run_follows_shared_wins_at_its_own_table_only():
    assert simulate(on_the_dealers_cards(6), 500_000).wagers.jackpot.verdict == "agrees"
    with pytest.raises(housesim.InputError, match="for a whole table at once"):
        simulate(on_the_dealers_cards(6, tables=2))


def with_a_royal_meter(game, seats):
    lines = [{"hand": "royal_flush", "pays": "100% of meter"}, {"hand": "full_house", "pays": "$50"}]
    return {
        "extends": game,
        "side_bets": {"jackpot": {"cards": ["player", "board"], "ranking": "five-card", "lines": lines}},
        "rules": {"progressive": {"bet": 1, "seed": 1000, "contribution": "20%"}},
        "seats": [{"bets": {"ante": 5, "jackpot": 1}, "count": seats}],
    }


def test_a_royal_that_may_lie_on_the_board_has_its_winners_counted_and_not_its_deals():
    found = housesim.edge(with_a_royal_meter("casino-holdem", 6)).progressive
    assert (found.deals_per_jackpot, found.mean_meter_exact) == (None, None)
    assert found.deals_per_winner == pytest.approx(133_784_560 / 4324 / 6)


@pytest.mark.parametrize("game", ["let-it-ride", "mississippi-stud"])
def test_a_progressive_runs_in_a_game_with_no_dealers_hand(game):
    assert housesim.run(with_a_royal_meter(game, 2), hands=2000, out="run", format="html").ledger.reconciled
