"""The expectation against published figures and a slow count, and each test against a cheat that it must catch."""

import random
from itertools import combinations
from pathlib import Path

import pytest

import housesim
from tests.auditing.logs import audit, best_play, dealt, found, one_row, paid_for, without
from tests.auditing.test_count_sheets import shift
from tests.support import massachusetts, seat
from tests.three_card_poker.reference import DECK, score

Z_95 = 1.959964


def simulated(hands, seats, **changes):
    config = massachusetts(seats=seats, **changes)
    housesim.run(config, hands=hands, log="hands.parquet", report=False)
    return audit(Path("hands.parquet"), rules=config)["statistics"]["win"]


def failed(result):
    return {each["test"] for each in result["statistics"]["tests"] if each["status"] == "finding"}


def test_best_play_expects_the_published_edge_and_deviation():
    win = simulated(40_000, [seat(ante=1)])
    assert win["expected"] / 40_000 == pytest.approx(0.033730, abs=1e-6)
    assert win["band"] / Z_95 / 200 == pytest.approx(1.6393, rel=0.005)


def test_seats_that_share_a_dealer_widen_the_band():
    assert simulated(10_000, [seat(ante=1, count=6)])["band"] / Z_95 / 100 == pytest.approx(5.629190, rel=0.015)


def test_a_folded_winner_costs_what_the_hand_was_worth():
    own = ("Ks", "Kh", "2d")
    played = one_row(player=" ".join(own), pair_plus=0)
    dealers = list(combinations([card for card in DECK if card not in own], 3))
    worth = sum(paid_for(played | {"dealer_cards": " ".join(cards)}) - 200 for cards in dealers) / len(dealers)
    win = audit([played | {"action": "fold", "play": 0, "paid": 0}])["statistics"]["win"]
    assert win["expected"] == pytest.approx(3.3730 + worth + 100, abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_honest_play_of_any_quality_is_no_finding(seed):
    whims = random.Random(seed)
    plays = [best_play, lambda *_: True, lambda *_: whims.random() < 0.5, lambda own, _: score(own)[0] > 0]
    result = audit(dealt(1000, 4, seed, plays=plays) + dealt(300, 1, seed + 10, table="T2"))
    assert (result["status"], len(result["statistics"]["tests"])) == ("pass", 31)


def test_a_deck_short_of_an_ace():
    result = audit(dealt(300, deck=DECK[:-1]) + dealt(300, seed=2, table="T2"))
    assert found(result, "table") == [("statistical", "T1")]
    assert "As was dealt 0 times" in result["findings"][0]["message"]


def test_an_ace_that_is_missing_for_one_shift():
    rows = dealt(3000) + dealt(150, seed=2, first_hand=3001, deck=DECK[:-1]) + dealt(3000, seed=3, first_hand=3151)
    assert failed(audit(rows)) == {"Longest absence of a card"}


@pytest.mark.parametrize(("lacking", "player"), [((), "T1-P2"), (("player",), None)])
def test_a_player_who_sees_one_of_the_dealers_cards(lacking, player):
    def peeking(own, dealers):
        seen = dealers[0][0]
        return seen not in "QKA" or score(own) >= score((f"{seen}s", "9h", "2d"))

    result = audit(without(dealt(1500, plays=[best_play, peeking, lambda *_: True]), *lacking))
    assert found(result, "player") == [("statistical", player)]
    assert "hidden cards" in result["findings"][0]["message"]


def redealt(rows, change):
    changed = [row | change(row) for row in rows]
    return [row | {"paid": paid_for(row)} for row in changed]


def test_a_dealer_who_keeps_the_better_hand():
    def swapped(row):
        weaker, stronger = sorted(
            (row["player_cards"], row["dealer_cards"]), key=lambda cards: score(tuple(cards.split()))
        )
        return {"player_cards": weaker, "dealer_cards": stronger}

    assert failed(audit(redealt(dealt(1500, 1), swapped))) >= {
        "Win against expectation",
        "Hand categories",
        "Cards by position",
    }


def test_hands_that_come_in_order_of_strength():
    rows = dealt(400, 1)
    runs = [
        sorted(rows[start : start + 20], key=lambda row: score(tuple(row["dealer_cards"].split())))
        for start in range(0, 400, 20)
    ]
    ordered = [row | {"hand": hand} for hand, row in enumerate((row for run in runs for row in run), 1)]
    assert failed(audit(ordered)) == {"Runs", "Serial correlation"}


def test_a_deck_that_is_not_shuffled_between_two_deals():
    rows = dealt(1, 1)
    for hand in range(2, 300):
        used = f"{rows[-1]['player_cards']} {rows[-1]['dealer_cards']}"
        rows += dealt(1, 1, hand, first_hand=hand, deck=[card for card in DECK if card not in used])
    assert failed(audit(rows)) == {"Cards repeated in the next deal"}


def test_a_short_log_says_that_it_has_too_little_data():
    result = audit(dealt(20))
    assert (result["statistics"]["tests"], result["statistics"]["win"]["status"]) == ([], "too_little_data")
    assert result["notes"] == ["Too little data for any statistical test: 60 hands checked."]


def test_a_log_that_hides_folded_cards_is_not_taken_for_a_bad_deck():
    rows = [row | {"player_cards": ""} if row["action"] == "fold" else row for row in dealt(1000)]
    result = audit(rows)
    assert (result["findings"], result["statistics"]["win"]["status"]) == ([], "not_tested")
    assert any("The deal was not tested at T1" in note for note in result["notes"])


def test_wrong_payouts_are_not_also_a_statistical_finding():
    result = audit([row | {"paid": 0} for row in dealt(200)])
    assert {kind for (kind,) in found(result)} == {"underpaid"}


@pytest.mark.parametrize(
    ("change", "hands"), [({}, 50), ({"action": "void", "paid": 10}, 49), ({"player_cards": "", "paid": 0}, None)]
)
def test_a_shifts_theoretical_win_counts_a_void_as_nothing_and_needs_every_other_hand(change, hands):
    rows = redealt(dealt(50, 1), lambda _: {"ante": 0, "play": 0, "action": "", "pair_plus": 10})
    rows[7] |= change
    win = sum(10 - row["paid"] for row in rows)
    count = audit(rows, [shift("2026-03-14", fills=5_000 - win, drop=5_000)])["count"]["USD"]
    # Of 22,100 hands, 35-25-5-3-1 pays 48, 52, 720, 1,096 and 3,744.
    edge = 1 - (48 * 36 + 52 * 26 + 720 * 6 + 1096 * 4 + 3744 * 2) / 22_100
    wins = [line["theoretical_win"] for line in count.get("against_theoretical", [])]
    assert wins == ([f"{hands * 10 * edge:.2f}"] if hands else [])
