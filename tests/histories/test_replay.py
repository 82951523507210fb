import pytest

from housesim.core.errors import InputError
from tests.histories.hands import FORMATS, PHH, STARS, raked
from tests.histories.support import FIVE_PERCENT, changed, replay


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_tells_the_same_story(name):
    answer = replay(FORMATS[name], FIVE_PERCENT, hand="1001")
    assert (answer.ok, answer.data["status"], answer.data["rake_due"]) == (True, "pass", 3)
    assert [(step["player"], step["action"], step["pot"]) for step in answer.data["steps"] if step["pot"]] == [
        ("Dee", "posts a blind of $1.00", 1),
        ("Cy", "posts a blind of $2.00", 3),
        ("Ann", "raises to $20.00, all in", 23),
        ("Bob", "calls $20.00", 43),
        ("Dee", "folds", 43),
        ("Cy", "calls $18.00", 61),
        ("Cy", "checks", 61),
        ("Bob", "bets $40.00", 101),
        ("Cy", "calls $30.00, all in", 131),
    ]
    assert [(pot["amount"], pot["winners"]) for pot in answer.data["pots"]] == [(61, "Ann"), (60, "Bob")]
    assert answer.data["showdown"][1]["hand"] == "Pair: A-A-J-9-7"


def test_what_was_paid_stands_beside_what_is_due():
    answer = replay(changed(STARS, "Bob collected", "Cy collected"), line=20)
    assert (answer.ok, [each["kind"] for each in answer.data["findings"]]) == (False, ["overpaid", "underpaid"])
    paid = {row["player"]: (row["recorded"], row["due"]) for row in answer.data["seats"]}
    assert paid == {"Dee": (0, 0), "Cy": (60, 0), "Ann": (58, 58), "Bob": (10, 70), "Rake": (3, 3)}


def test_the_steps_end_at_an_illegal_one():
    answer = replay(changed(STARS, "Bob: calls $20", "Bob: calls $19"))
    assert answer.data["steps"][-1]["action"] == "calls $19.00 (against the rules)"
    assert (answer.ok, answer.data["pots"]) == (False, [])


def test_a_hand_that_stops_part_way_is_no_pass():
    answer = replay(STARS[: STARS.index("Bob: bets")])
    assert (answer.ok, answer.data["status"], answer.data["findings"]) == (False, "incomplete", [])


def test_a_table_chooses_between_two_hands_of_one_number():
    text = f"[1]\n{PHH}table = 'A'\n[2]\n{PHH}table = 'B'\n"
    assert replay(text, hand="1001", table="b").data["line"] == 13
    with pytest.raises(InputError, match="more than one hand '1001', at lines 1 and 13; choose with --line or --table"):
        replay(text, hand="1001")


def test_a_copy_is_no_second_hand():
    assert replay(STARS + STARS, hand="1001").data["line"] == 1


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ({"hand": "7"}, "has no hand '7'"),
        ({"line": 500}, "has no line 500"),
        ({"hand": "1", "line": 30}, "has no hand '1' at this line"),
        ({}, "more than one hand, at lines 1 and 18"),
        ({"hand": "1001"}, "hands.txt:29: this hand cannot be replayed: '\\$2O' is no amount"),
    ],
)
def test_a_hand_that_cannot_be_found_or_read(choice, words):
    with pytest.raises(InputError, match=words):
        replay(raked(1, 20, 100) + changed(STARS, "calls $20", "calls $2O"), **choice)
