"""The compiled kernel, the log and the ledger against the slow reference, hand by hand."""

import csv
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import polars as pl

import housesim
from housesim.engine.chunks import CHUNK_HANDS
from tests.support import MIXED_TABLE, dealer_of, massachusetts, seat, simulate
from tests.three_card_poker import reference

ANTE_BONUS = {"straight_flush": 5, "three_of_a_kind": 4, "straight": 1}
PAIR_PLUS = {
    "mini_royal": 200,
    "straight_flush": 40,
    "three_of_a_kind": 30,
    "straight": 6,
    "flush": Fraction(7, 2),
    "pair": 1,
}
OPTIMAL, ANY = "Qs 6h 4d", "5s 3h 2d"
# Ante and Pair Plus in cents, the weakest hand played, and the rate of mistaken folds.
SEATS = [
    (10000, 1000, OPTIMAL, 0),
    (2500, 0, ANY, 0),
    (500, 505, "Qs 3h 2d", Fraction(1, 10)),
    (5000, 5000, "8s 8h 2d", 0),
    (0, 1500, ANY, 0),
    (1000, 100, OPTIMAL, Fraction(1, 40)),
    (1000, 100, OPTIMAL, Fraction(1, 40)),
]


def reference_rows(seed, hands):
    choices = [reference.words(seed, 0, 1, number) for number in range(len(SEATS))]
    for hand, cards in zip(range(1, hands + 1), reference.deals(seed, 0, 4), strict=False):
        dealer = tuple(cards[:3])
        for number, (ante, pair_plus, weakest, mistakes) in enumerate(SEATS, 1):
            player = tuple(cards[3 * number : 3 * number + 3])
            slips = mistakes and next(choices[number - 1]) < mistakes * 2**64
            played = reference.score(player) >= reference.score(tuple(weakest.split())) and not slips
            paid = reference.handed_back(player, dealer, played, ante, pair_plus, ANTE_BONUS, PAIR_PLUS, True, step=25)
            action = "play" if played else "fold"
            yield hand, number, " ".join(player), " ".join(dealer), action, ante, ante * played, pair_plus, paid


def logged_rows(path):
    with Path(path).open(newline="") as file:
        for row in csv.DictReader(file):
            cents = (Decimal(row[name]) * 100 for name in ("ante", "play", "pair_plus", "paid"))
            yield int(row["hand"]), int(row["seat"]), row["player_cards"], row["dealer_cards"], row["action"], *cents


def test_seven_different_seats_agree_with_the_reference_on_every_hand():
    result = simulate(MIXED_TABLE, 25_000, seed=7, log="hands.csv")
    expected = list(reference_rows(7, 25_000))
    assert list(logged_rows("hands.csv")) == expected
    assert any(row[-1] >= 200 * row[-2] > 0 for row in expected), "the sample should hold a mini royal"

    nets = Counter()
    for _, number, *_, ante, play, pair_plus, paid in expected:
        nets[number] += paid - ante - play - pair_plus
    assert {number: result.ledger.accounts[f"player:seat_{number}"] * 100 for number in nets} == nets
    assert result.ledger.house_win * 100 == -nets.total()
    assert result.ledger.reconciled


def test_hands_are_numbered_on_through_the_next_chunk():
    simulate("massachusetts", CHUNK_HANDS + 2, seed=3, log="hands.parquet")
    last = pl.read_parquet("hands.parquet").tail(2)
    deals = reference.deals(3, 1, 1)
    assert last["hand"].to_list() == [CHUNK_HANDS + 1, CHUNK_HANDS + 2]
    assert (last["dealer_cards"] + " " + last["player_cards"]).to_list() == [" ".join(next(deals)) for _ in range(2)]


def test_the_cards_do_not_depend_on_strategy_or_on_later_seats():
    alone = dealer_of(massachusetts(seats=[seat("always-play", "50%", ante=1)]), 5).deal(1000)
    crowded = dealer_of(MIXED_TABLE, 5).deal(1000)
    assert np.array_equal(alone.cards[:6], crowded.cards[:6])


def test_a_player_who_always_slips_folds_every_hand():
    accounts = simulate(massachusetts(seats=[seat("always-play", "100%", ante=1)]), 5_000).ledger.accounts
    assert (accounts["house:play:stakes"], accounts["player:seat_1"]) == (0, -5_000)


def test_replay_shows_the_hand_that_the_log_has():
    housesim.run(MIXED_TABLE, hands=300, log="hands.csv", out="run")
    for hand in (1, 2, 299):
        logged = [row for row in logged_rows("hands.csv") if row[0] == hand]
        seats = housesim.replay("run", hand=hand).seats
        replayed = [(each.seat, each.player[:8], each.dealer[:8], each.action, each.returned * 100) for each in seats]
        assert replayed == [(*row[1:5], row[-1]) for row in logged]
