"""Faults of the record itself: its cards, its numbering, and rows that come twice."""

from datetime import datetime

import pytest

from tests.auditing.logs import as_text, audit, counts, dealt, found, one_row, paid_for, without


def test_each_kind_of_fault_is_planted_and_exactly_those_are_found():
    rows = dealt(60)
    rows[4]["paid"] += 5
    next(row for row in rows[6:] if row["paid"])["paid"] -= 1
    underpaid = next(line for line, row in enumerate(rows[6:], 8) if row["paid"] != paid_for(row))
    rows[30] |= {"player_cards": " ".join([rows[30]["dealer_cards"][:2], *rows[30]["player_cards"].split()[1:]])}
    rows[41]["dealer_cards"] = rows[50]["dealer_cards"]
    rows[60] |= {"action": "play", "play": rows[60]["ante"] * 2, "pair_plus": 0, "player_cards": "2c 3d 5h", "paid": 0}
    rows[60:63] = [rows[60] | {"dealer_cards": "As Ah Kd"}]
    rows[70]["ante"] = "ten"
    rows += [rows[80] | {"paid": rows[80]["paid"] + 10}, rows[81]]
    rows = [row for row in rows if row["hand"] != 50]
    result = audit(rows)
    assert found(result, "line") == [
        ("overpaid", 6),
        ("underpaid", underpaid),
        ("impossible_cards", 32),
        ("conflicting_record", 43),
        ("illegal_wager", 62),
        ("unreadable", 72),
        ("gap", 147),
        ("conflicting_record", 177),
    ]
    assert result["records"] == counts(171, unchecked=4, rejected=1, duplicate=1)


@pytest.mark.parametrize(
    ("rows", "line", "card", "unchecked"),
    [
        ([one_row(player="4s 4s 6c")], 2, "4s", 1),
        ([one_row(player="4s 5h 9c")], 2, "9c", 1),
        ([one_row(dealer="9c 9c 9h"), one_row(seat=2, player="4d 5d 6h", dealer="9c 9c 9h")], 2, "9c", 2),
        ([one_row(), one_row(seat=2, player="4d 5d 6h"), one_row(seat=3, player="4s 5c 6d")], 4, "4s", 2),
    ],
)
def test_a_card_twice_in_one_deal(rows, line, card, unchecked):
    result = audit(rows)
    assert found(result, "line") == [("impossible_cards", line)]
    assert result["findings"][0]["message"].startswith(f"{card} is dealt more than once")
    assert result["records"]["unchecked"] == unchecked


def test_the_seat_that_disagrees_with_the_others_is_the_one_named():
    rows = [one_row(dealer="8c 8d 8h"), one_row(seat=2, player="4d 5d 6h"), one_row(seat=3, player="4h 5c 6d")]
    result = audit(rows)
    assert (found(result, "line"), result["records"]) == ([("conflicting_record", 2)], counts(2, unchecked=1))
    assert audit(rows[:2])["records"] == counts(unchecked=2)


def test_the_dealers_cards_may_be_in_any_order_or_on_one_row():
    rows = [
        one_row(dealer=""),
        one_row(seat=2, player="4d 5d 6h"),
        one_row(seat=3, player="4h 5c 6d", dealer="9h 9c 9d"),
    ]
    assert audit(rows)["records"] == counts(3)


def test_a_file_sent_twice_counts_once():
    rows = dealt()
    rows[0]["paid"] += 1
    for again in (rows, as_text(rows, delimiter=";"), without(rows, "seat", "time"), rows[::-1]):
        result = audit(rows, again)
        assert (result["records"], result["totals"]["USD"]["overpaid"]) == (counts(60, duplicate=60), "1.00")


@pytest.mark.parametrize("lacking", [(), ("hand",), ("hand", "time", "seat", "table", "dealer", "player")])
def test_files_that_overlap_count_once(lacking):
    rows = without(dealt(), *lacking)
    result = audit(rows[:40], rows[25:])
    assert (result["status"], result["records"]) == ("pass", counts(60, duplicate=15))


def test_equal_rows_with_no_id_and_no_time_are_separate_hands():
    assert audit(without([one_row(), one_row()], "hand", "time"))["records"] == counts(2)


def test_a_conflict_names_both_rows_and_what_differs():
    result = audit([one_row()], [one_row(paid=60), one_row(paid=60)])
    assert found(result, "file", "line") == [("conflicting_record", "log2.csv", 2)]
    assert result["findings"][0]["message"].endswith("line 2 of log1.csv, which differs in what was paid")
    assert (result["records"], result["totals"]["USD"]["underpaid"]) == (counts(unchecked=2, duplicate=1), "0.00")


def test_one_player_may_hold_two_seats_in_a_log_without_seats():
    assert audit(without([one_row(), one_row(player="4d 5d 6h")], "seat"))["records"] == counts(2)


@pytest.mark.parametrize("spelling", ["{}", "H-{:05}", "20260314{:04}"])
def test_a_gap_names_the_missing_hands(spelling):
    rows = [row | {"hand": spelling.format(row["hand"])} for row in dealt() if row["hand"] not in (7, 8, 9, 15)]
    result = audit(rows)
    assert found(result, "line", "hand") == [("gap", 20, spelling.format(7)), ("gap", 35, spelling.format(15))]
    assert result["findings"][0]["message"].endswith(f"{spelling.format(7)} to {spelling.format(9)}")


def test_each_table_has_its_own_numbers():
    rows = dealt() + dealt(seed=2, table="T2")
    assert audit(rows)["records"] == counts(120)
    assert found(audit([row for row in rows if (row["table"], row["hand"]) != ("T2", 5)]), "table") == [("gap", "T2")]


def test_tables_may_share_one_counter():
    rows = [row | {"table": f"T{row['hand'] % 3}"} for row in dealt(30)]
    assert audit(rows)["status"] == "pass"
    assert found(audit([row for row in rows if row["hand"] != 11]), "hand") == [("gap", "11")]


def test_numbers_that_start_again_each_day_are_no_conflict():
    rows = dealt() + dealt(15, seed=2, start=datetime(2026, 3, 15, 20))
    assert (audit(rows)["status"], audit(rows, rows[50:70])["records"]) == ("pass", counts(105, duplicate=20))
    assert found(audit([row for row in rows if row["time"] != "2026-03-15T20:04:00"]), "hand") == [("gap", "5")]


def test_one_number_used_again_hours_later_is_a_conflict():
    again = dealt(1, 1, seed=9, first_hand=7, start=datetime(2026, 3, 15, 9))
    assert found(audit(dealt() + again), "line") == [("conflicting_record", 62)]


@pytest.mark.parametrize("hand", [lambda number: number * 7919 % 1009, lambda number: f"{number * 7919:x}-z"])
def test_ids_that_are_no_sequence_have_no_gaps_and_a_note(hand):
    result = audit([row | {"hand": hand(row["hand"])} for row in dealt()])
    assert result["status"] == "pass"
    assert "missing hands were not looked for" in result["notes"][0]


def test_a_row_that_cannot_be_read_is_not_also_a_gap():
    rows = dealt(seats=1)
    rows[5]["player_cards"] = "4s 5h 1x"
    result = audit(rows)
    assert (result["status"], found(result, "line")) == ("incomplete", [("unreadable", 7)])
    assert found(audit([rows[5], *rows[:5], *rows[6:]]), "hand") == [("unreadable", "6")]


def test_a_row_that_cannot_be_read_hides_no_gap_beside_it():
    rows = [row for row in dealt() if row["hand"] != 3]
    rows[5]["paid"] = "x"
    assert found(audit(rows), "hand") == [("unreadable", "2"), ("gap", "3")]


def test_a_copy_without_ids_counts_once_though_it_lost_seconds_or_columns():
    rows = without(dealt(start=datetime(2026, 3, 14, 20, 0, 7)), "hand")
    for copy in ([row | {"time": row["time"][:-3]} for row in rows], without(rows, "time", "player")):
        assert audit(rows, copy)["records"] == counts(60, duplicate=60)
