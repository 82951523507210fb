"""A poker room's boxes, its dealers and its jackpot fund."""

import random
from datetime import date, timedelta

import pytest

from tests.auditing.logs import audit, counts, found
from tests.auditing.test_count_sheets import SHIFTS, shift
from tests.auditing.test_no_false_pass import left_out, poker_hand, room

POSTED = {"game": "poker", "rake": {"percent": 10, "cap": 3}, "jackpot": {"drop": 1}}


def box(rake=30, jackpot=10, hands=10, name="day", day="2026-10-05", table="P1", dealer="E1"):
    row = {"date": day, "shift": name, "table": table, "dealer": dealer, "hands": hands}
    return row | {"rake_drop": rake, "jackpot_drop": jackpot}


def ten_hands():
    return room(*(poker_hand(number) for number in range(1, 11)))


def test_a_drop_sheet_is_added_up_and_has_no_hold():
    result = audit([box(), box(45, 12, 20, "swing", dealer="E2")], rules=None)
    totals = result["poker_room"]["USD"]
    assert (result["status"], totals["rake_drop"], totals["jackpot_drop"]) == ("pass", "75.00", "22.00")
    assert [(each["dealer"], each["rake_per_hand"]) for each in totals["by_dealer"]] == [("E1", 3), ("E2", 2.25)]
    assert "count" not in result


@pytest.mark.slow
def test_each_box_and_the_hand_count_are_held_against_the_histories():
    assert audit(ten_hands(), [box()], rules=None)["status"] == "pass"
    result = audit(ten_hands(), [box("29.99", 11, 12)], rules=None)
    assert found(result, "dealer", "expected", "actual") == [
        ("count_variance", "E1", "30.00", "29.99"),
        ("count_variance", "E1", "10.00", "11.00"),
        ("conflicting_record", "E1", None, None),
    ]


@pytest.mark.slow
def test_the_dealers_of_one_shift_share_its_hands():
    hands = room(poker_hand(1, "13:00:00"), poker_hand(2, "13:30:00"), poker_hand(3, "14:00:00"))
    sheet = [box(3, 1, 1), box(2, 1, 1, dealer="E2"), box(4, 1, 1, "swing")]
    assert audit(hands, sheet, rules=None)["status"] == "pass"
    result = audit(hands, sheet, rules=POSTED | {"audit": {"shifts": SHIFTS}})
    assert found(result, "shift", "dealer") == [
        ("count_variance", "day", None),
        ("count_variance", "swing", "E1"),
        ("wrong_rake", "swing", "E1"),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "sheet",
    [
        [box(day="2026-10-06")],
        [box(), box(day="2026-10-06")],
        [box(), box(table="P2", hands="")],
        [box(jackpot="")],
    ],
)
def test_a_box_or_a_hand_with_nothing_to_match_is_no_pass(sheet):
    assert audit(ten_hands(), sheet, rules=None)["status"] == "incomplete"


@pytest.mark.slow
def test_the_banked_count_need_not_have_the_poker_tables():
    assert audit(ten_hands(), [box()], [shift("2026-10-05", drop=50)], rules=None)["status"] == "pass"


def test_a_live_box_cannot_hold_more_than_its_hands_may_take():
    assert audit([box()], rules=POSTED)["status"] == "pass"
    result = audit([box(31, 12)], rules=POSTED)
    assert found(result, "expected", "actual") == [("wrong_rake", "30.00", "31.00"), ("wrong_rake", "10.00", "12.00")]


def test_a_poker_table_in_the_count_too_is_compared_and_counted_once():
    count = [shift("2026-10-05", table="P1", opener=500, closer=500, drop=30)]
    result = audit(count, [box()], rules=None)
    assert (result["status"], [each["win"] for each in result["win_by_game"]]) == ("pass", ["30.00"])
    assert result["count"]["USD"]["hold"] is None
    assert found(audit(count, [box(28)], rules=None), "expected") == [("count_variance", "28.00")]


def test_overlapping_drop_sheets_count_each_turn_once():
    turns = [box(), box(20), box(20), box(name="swing")]
    result = audit(turns, turns[:3], rules=None)
    assert (result["records"], result["poker_room"]["USD"]["rake_drop"]) == (counts(4, duplicate=3), "100.00")
    assert found(audit([box()], [box(29)], rules=None), "file") == [("conflicting_record", "log2.csv")]
    assert audit([box(), box()], rules=None)["records"] == counts(1, unchecked=1)


def live_room(seed, takes=None, days=20):
    """Stakes differ by table, and traffic by shift and weekend. Each dealer keeps mostly to some of those."""
    chance, rows = random.Random(seed), []
    for day in (date(2026, 3, 1) + timedelta(step) for step in range(days)):
        for name, busy, crew in (("day", 1, "ABCD"), ("grave", 0.6, "EFGH")):
            on_duty = sorted(crew, key=lambda dealer: chance.random() + (dealer in "AE") * 0.4)
            for table, stakes, dealer in zip(("P1", "P2", "P3"), (4, 2, 1), on_duty, strict=False):
                hands = chance.randint(40, 240)
                rate = stakes * busy * (1.2 if day.weekday() > 4 else 1) * chance.gauss(1, 0.05 + 0.6 / hands**0.5)
                rows.append(
                    box(round(hands * rate * (takes or {}).get(dealer, 1)), "", hands, name, day, table, dealer)
                )
    return rows


def test_a_dealer_who_drops_too_little_is_named_with_the_money():
    rows = live_room(1, {"B": 0.75})
    (finding,) = audit(rows, rules=None)["findings"]
    dropped = sum(row["rake_drop"] for row in rows if row["dealer"] == "B")
    assert (finding["kind"], finding["dealer"], finding["actual"]) == ("statistical", "B", f"{dropped}.00")
    assert float(finding["expected"]) == pytest.approx(dropped / 0.75, rel=0.08)


def test_a_dealer_who_drops_too_much_makes_no_other_a_suspect():
    assert audit(live_room(1, {"B": 1.6}, days=90), rules=None)["findings"] == []


@pytest.mark.slow
def test_honest_rooms_name_nobody():
    assert [seed for seed in range(25) if audit(live_room(seed), rules=None)["findings"]] == []


def test_dealers_who_share_no_table_are_not_checked():
    rows = [row | {"dealer": row["table"] + row["shift"]} for row in live_room(1)]
    assert {each["status"] for each in audit(rows, rules=None)["poker_room"]["USD"]["by_dealer"]} == {"not_checked"}


def balance(day, closing, paid=0, **more):
    return {"date": f"2026-10-0{day}", **more, "jackpots_paid": paid, "closing_balance": closing}


BOXES = [box(day=f"2026-10-0{day}") for day in (1, 2, 3, 4)]


def test_the_jackpot_fund_is_rolled_forward():
    result = audit(BOXES, [balance(1, 1_000), balance(2, 1_010), balance(4, 530, 500)], rules=None)
    rolled = [each["rolled_forward"] for each in result["poker_room"]["USD"]["jackpot_fund"]]
    assert (result["status"], rolled) == ("pass", [None, "1010.00", "530.00"])


@pytest.mark.parametrize(
    ("second", "check", "expected"),
    [
        ({"opening_balance": 1_010, "contributions": 10, "closing_balance": 1_019}, "fund_closing_balance", "1020.00"),
        ({"opening_balance": 1_000, "contributions": 10, "closing_balance": 1_010}, "fund_opening_balance", "1010.00"),
        ({"opening_balance": 1_010, "contributions": 9, "closing_balance": 1_019}, "fund_contributions", "10.00"),
    ],
)
def test_money_that_leaves_the_fund_is_found_once(second, check, expected):
    first = balance(1, 1_010, opening_balance=1_000, contributions=10)
    result = audit(BOXES, [first, first | {"date": "2026-10-02"} | second], rules=None)
    assert found(result, "check", "expected") == [("count_variance", check, expected)]


def test_a_balance_beyond_the_drop_sheets_is_no_pass():
    result = audit(BOXES, [balance(4, 1_000), balance(5, 1_010)], rules=None)
    assert (result["status"], result["findings"], left_out(result)) == ("incomplete", [], {})
    assert audit([balance(4, 1_000)], rules=None)["status"] == "incomplete"
