"""A dealer is linked to the players who gain by that dealer's errors, and to nobody by chance."""

import random

import pytest

from tests.auditing.logs import audit, dealt, paid_for, without
from tests.auditing.test_diagnosis import flush_pays_four, repaid


def links(rows):
    return [words for words in audit(rows)["diagnosis"] if "overpayments go to" in words]


def hands_of(rows, dealer, *seats):
    return [place for place, row in enumerate(rows) if row["dealer"] == dealer and row["seat"] in seats]


def with_errors(rows, *errors):
    """Each of `errors` is some places and the dollars by which each is overpaid."""
    dollars = {place: amount for places, amount in errors for place in places}
    return [row | {"paid": row["paid"] + dollars.get(place, 0)} for place, row in enumerate(rows)]


@pytest.mark.parametrize("lacking", [(), ("hand",), ("seat", "time")])
def test_a_dealer_and_one_player(lacking):
    rows = dealt(320, 4)
    errors = (hands_of(rows, "D3", 2)[::6], 23), (hands_of(rows, "D3", 4)[1:2], 7), (hands_of(rows, "D1", 2)[:1], 11)
    assert links(without(with_errors(rows, *errors), *lacking)) == [
        "Dealer D3's overpayments go to player T1-P2 ($322.00 in 14 hands): $322.00 of the $329.00 that this dealer "
        "overpaid. That player had 25.0% of the dealer's hands."
    ]


def test_several_players_and_dealers_in_order_of_money():
    rows = dealt(320, 6)
    errors = [("D2", 1, 0, 13), ("D2", 3, 1, 17), ("D2", 5, 2, 19), ("D4", 6, 0, 101)]
    rows = with_errors(rows, *((hands_of(rows, who, seat)[first::10], more) for who, seat, first, more in errors))
    one, three = links(rows)
    assert one.startswith("Dealer D4's overpayments go to player T1-P6 ($808.00 in 8 hands):")
    assert three == (
        "Dealer D2's overpayments go to players T1-P5 ($152.00 in 8 hands), T1-P3 ($136.00 in 8 hands) and T1-P1 "
        "($104.00 in 8 hands): $392.00 of the $392.00 that this dealer overpaid. They had 50.0% of the dealer's hands."
    )


def test_a_player_who_is_alone_at_the_table():
    rows = [row | {"player": "Friend"} for row in dealt(40, 1, table="T2")] + dealt(200, 3, seed=2)
    (words,) = links(with_errors(rows, (range(0, 40, 5), 23)))
    assert words.startswith("Dealer D1's overpayments go to player Friend ($184.00 in 8 hands):")


def test_better_odds_for_one_player():
    rows, wrong = repaid(dealt(2400, 4), flush_pays_four, lambda row: (row["dealer"], row["seat"]) == ("D2", 3))
    (words,) = links(rows)
    assert f"T1-P3 (${sum(row['pair_plus'] for row in wrong)}.00 in {len(wrong)} hands)" in words


@pytest.mark.parametrize("seed", range(10))
def test_errors_that_are_spread_evenly_name_no_player(seed):
    rows = dealt(320, 4)
    careless = random.Random(seed).sample(hands_of(rows, "D3", 1, 2, 3, 4), 12 * (seed + 1))
    diagnosis = " ".join(audit(with_errors(rows, (careless, 23)))["diagnosis"])
    assert "Dealer D3 accounts for" in diagnosis
    assert "T1-P" not in diagnosis


def test_a_bad_hour_names_nobody_who_sat_through_it():
    rows = [row | {"player": f"{row['player']}-{(row['hand'] - 1) // 40}"} for row in dealt(1600, 4)]
    assert links(with_errors(rows, (range(0, 160, 3), 23))) == []


def test_a_wrong_paytable_names_nobody_for_making_that_bet():
    rows, _ = repaid([row | {"pair_plus": 10 * (row["seat"] == 1)} for row in dealt(2400)], paid_for)
    rows, wrong = repaid(rows, flush_pays_four, lambda row: row["dealer"] == "D2")
    assert len(wrong) > 20
    assert links(rows) == []


def test_a_player_whom_every_dealer_overpays_is_linked_to_none():
    rows = dealt(320, 4)
    assert links(with_errors(rows, (range(1, len(rows), 20), 23))) == []


def test_a_player_who_loses_as_much_as_is_gained_is_not_named():
    rows = dealt(640, 4)
    winners = [place for place in hands_of(rows, "D3", 2) if rows[place]["paid"] > 23][:30]
    assert links(with_errors(rows, (winners[::2], 23), (winners[1::2], -23))) == []


@pytest.mark.parametrize("column", ["dealer", "player"])
def test_nobody_is_linked_without_names(column):
    rows = dealt(320, 4)
    assert links(without(with_errors(rows, (hands_of(rows, "D3", 2)[::6], 23)), column)) == []
