"""Progressives with shares, several meters, reserves and linked tables, against published figures and a slow meter."""

from decimal import Decimal
from fractions import Fraction
from math import floor

import polars as pl
import pytest

import housesim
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
    assert [each.deals_per_jackpot for each in found.meters] == [2_598_960 / 12 / ways for ways in (1, 3, 36)]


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
