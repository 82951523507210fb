"""A mistake that is made again and again is named, with its evidence."""

import random
from datetime import datetime

import pytest

from tests.auditing.logs import PAIR_PLUS, WEAKEST_PLAYED, audit, cards_of, dealt, paid_for, without
from tests.three_card_poker.reference import QUEEN_HIGH, score


def repaid(rows, pay, where=lambda _: True):
    """The rows as `pay` would have them, and those of them that it changes."""
    changed = [row | {"paid": pay(row)} if where(row) else row for row in rows]
    return changed, [row for row, before in zip(changed, rows, strict=True) if row != before]


def flush_pays_four(row):
    return paid_for(row, PAIR_PLUS | {"flush": 4})


def test_the_forfeit_rule():
    tight = dealt(400, plays=lambda own, _: score(own) >= score(("8s", "8h", "2d")))
    rows, wrong = repaid(tight, lambda row: paid_for(row, forfeits=True))
    (words,) = audit(rows)["diagnosis"]
    assert words.startswith(
        f"All {len(wrong)} underpayments are folded Pair Plus winners: the table applies the forfeit rule."
    )
    assert f"${sum(row['pair_plus'] * 2 for row in wrong):,}.00 underpaid" in words


@pytest.mark.parametrize("lacking", [(), ("time",)])
def test_a_paytable_line_that_changed_part_way(lacking):
    rows, wrong = repaid(dealt(1500, 1), flush_pays_four, lambda row: row["hand"] >= 1204)
    words = audit(without(rows, *lacking))["diagnosis"][0]
    assert f"flushes were paid 4 to 1 on the Pair Plus from hand {wrong[0]['hand']:,} " in words
    assert f"each of the {len(wrong)} hands" in words


def test_a_mistake_at_one_table_between_two_times():
    rows = dealt(600) + dealt(600, seed=2, table="T2")
    rows, wrong = repaid(rows, flush_pays_four, lambda row: row["table"] == "T2" and 200 < row["hand"] < 400)
    words = audit(rows)["diagnosis"][0]
    assert f"at table T2 from hand {wrong[0]['hand']} (" in words
    assert f"up to hand {wrong[-1]['hand']} (" in words


def test_two_mistakes_are_named_apart():
    rows, _ = repaid(dealt(500), lambda row: paid_for(row, PAIR_PLUS | {"flush": 4}, {}))
    diagnosis = " ".join(audit(rows)["diagnosis"])
    assert "flushes were paid 4 to 1" in diagnosis
    assert "the Ante Bonus is not paid" in diagnosis


def is_unqualified(row):
    return row["play"] and score(cards_of(row, "dealer")) < QUEEN_HIGH


def is_lost(row):
    return not is_unqualified(row) and score(cards_of(row)) < score(cards_of(row, "dealer"))


@pytest.mark.parametrize(
    ("pay", "cause"),
    [
        (lambda row: row["paid"] + (row["play"] if is_unqualified(row) else 0), "the Play is paid 1 to 1"),
        (
            lambda row: paid_for(row, ante_bonus_pays={}) if is_lost(row) else row["paid"],
            "not paid when the dealer wins",
        ),
        (
            lambda row: row["paid"] - (row["pair_plus"] if score(cards_of(row))[0] else 0),
            "the stake is not handed back",
        ),
    ],
)
def test_other_habits(pay, cause):
    rows, _ = repaid(dealt(2000), pay)
    assert cause in audit(rows)["diagnosis"][0]


def test_a_net_column_from_the_houses_side():
    rows = [row | {"net": row["ante"] + row["play"] + row["pair_plus"] - row["paid"]} for row in dealt()]
    assert "net is the house's result" in audit(without(rows, "paid"))["diagnosis"][0]


def slipped(rows, chosen):
    slips = random.Random(4)
    return [
        row | {"paid": row["paid"] + slips.randint(1, 999) / 100} if place in chosen else row
        for place, row in enumerate(rows)
    ]


def test_one_dealer_accounts_for_most():
    rows = dealt(640, start=datetime(2026, 3, 14))
    by_d3 = [place for place, row in enumerate(rows) if row["dealer"] == "D3"]
    (words,) = audit(slipped(rows, {*by_d3[:410:10], 0, 1, 2}))["diagnosis"]
    assert words == "Dealer D3 accounts for 41 of 44 wrongly paid hands, and for 25.0% of all the hands checked."


def test_scattered_slips_have_no_diagnosis():
    rows = dealt(640, plays=lambda own, _: score(own) >= WEAKEST_PLAYED)
    assert audit(slipped(rows, set(random.Random(1).sample(range(len(rows)), 40))))["diagnosis"] == []


def test_a_column_of_money_that_was_not_read_is_pointed_out():
    rows = [row | {"Lucky Bonus": 5, "paid": row["paid"] + 7} for row in dealt(2)]
    assert "'Lucky Bonus'" in audit(rows)["diagnosis"][-1]


def test_a_flat_slip_is_named_as_one_and_not_as_a_paytable():
    rows = dealt(160)
    chosen = [place for place, row in enumerate(rows) if row["dealer"] == "D2"][:60]
    diagnosis = audit([row | {"paid": row["paid"] + 5 * (place in chosen)} for place, row in enumerate(rows)])[
        "diagnosis"
    ]
    assert [words[:31] for words in diagnosis] == ["Dealer D2 accounts for 60 of 60", "60 of 60 wrongly paid hands are"]
    assert diagnosis[1].endswith("exactly $5.00 over.")
