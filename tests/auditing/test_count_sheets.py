from datetime import datetime

import pytest

from tests.auditing.logs import as_text, audit, counts, dealt, found, one_row
from tests.support import massachusetts

SHIFTS = {"day": "06:00", "swing": "14:00", "grave": "22:00"}


def shift(date="2026-03-01", name="day", table="T1", opener=20_000, closer=20_000, fills=0, credits=0, drop=0):
    amounts = {"opener": opener, "closer": closer, "fills": fills, "credits": credits, "drop": drop}
    return {"date": date, "shift": name, "table": table, **amounts}


def wins(result, by):
    return [(line["name"], line["win"]) for line in result["count"]["USD"][f"by_{by}"]]


def test_the_worked_win_and_hold_need_no_rules():
    result = audit([shift(closer=18_000, fills=5_000, credits=2_000, drop=9_000)], rules=None)
    assert (result["status"], result["records"], result["count"]["USD"]["win"]) == ("pass", counts(1), "4000.00")
    assert result["count"]["USD"]["hold"] == pytest.approx(0.4444, abs=5e-5)


def test_win_by_table_shift_day_month_and_year_to_date():
    result = audit(
        [
            shift("2025-12-31", drop=1),
            shift("2026-01-31", drop=20),
            shift("2026-01-31", "Swing", drop=300),
            shift("2026-02-01", "Day", "t2", drop=4_000),
        ]
    )
    assert wins(result, "table") == [("T1", "321.00"), ("t2", "4000.00")]
    assert wins(result, "shift") == [("day", "4021.00"), ("Swing", "300.00")]
    assert wins(result, "day") == [("2025-12-31", "1.00"), ("2026-01-31", "320.00"), ("2026-02-01", "4000.00")]
    assert wins(result, "month") == [("2025-12", "1.00"), ("2026-01", "320.00"), ("2026-02", "4000.00")]
    assert [win for _, win in wins(result, "year_to_date")] == ["1.00", "320.00", "4320.00"]


def test_no_drop_has_no_hold():
    assert audit([shift()])["count"]["USD"]["hold"] is None


def test_an_opener_past_the_threshold():
    rows = [shift(), shift(name="swing", opener=20_025), shift(name="grave", opener="19974.99")]
    assert found(audit(rows), "line", "expected", "actual") == [("count_variance", 4, "20000.00", "19974.99")]
    assert len(audit(rows, rules=massachusetts(audit={"opener_threshold": 0}))["findings"]) == 2


def chained(names):
    slots = [(f"2026-03-0{day}", name) for day in (1, 2) for name in names]
    return [shift(date, name, opener=100 * step, closer=100 * step + 100) for step, (date, name) in enumerate(slots)]


@pytest.mark.parametrize("names", [("day", "swing", "grave"), ("1", "2", "10"), ("Grave", "Day", "Swing"), ("B", "A")])
def test_shifts_follow_one_another_as_the_sheet_has_them(names):
    assert audit(chained(names))["status"] == "pass"


@pytest.mark.parametrize(
    "key", [lambda row: row["shift"], lambda row: -row["opener"], lambda row: row["opener"] * 7 % 11]
)
def test_a_sheet_sorted_another_way_gives_the_same_result(key):
    assert audit(sorted(chained(SHIFTS), key=key))["status"] == "pass"


def test_repeated_and_conflicting_shifts():
    result = audit([shift(), shift(name="swing")], [shift(), shift(name="swing", drop=5)])
    assert found(result, "file", "line") == [("conflicting_record", "log2.csv", 3)]
    assert result["records"] == counts(1, unchecked=2, duplicate=1)


def test_a_sheets_own_win_and_totals_are_checked():
    rows = [shift(drop=100) | {"win": 100}, shift(name="swing", drop=50) | {"win": 60}]
    result = audit(as_text(rows) + "Total,,,,,0,0,155,160\n")
    assert found(result, "line", "expected", "actual") == [
        ("count_variance", 3, "50.00", "60.00"),
        ("conflicting_record", 4, "150.00", "155.00"),
    ]


def test_a_blank_count_is_not_taken_for_zero():
    result = audit([shift(fills="", credits="-"), shift(name="swing", closer="")])
    assert (found(result, "line"), result["records"]) == ([("unreadable", 3)], counts(1, rejected=1))


def test_a_sheet_in_euros():
    result = audit(
        as_text([shift(opener="20.000,00 €", closer="20.000,00 €", drop="1.250,50 €")], delimiter=";"), rules=None
    )
    assert result["count"]["EUR"]["win"] == "1250.50"


def win_of(rows):
    return sum(row["ante"] + row["play"] + row["pair_plus"] - row["paid"] for row in rows)


def counted_as(win, *place):
    return shift(*place, drop=50_000, fills=50_000 - win)


def test_the_count_is_held_against_the_log_by_shift():
    rows = dealt(500, start=datetime(2026, 3, 1, 21, 50))
    swing, grave, next_day = rows[:30], rows[30:1470], rows[1470:]
    sheet = [
        counted_as(win_of(swing), "2026-03-01", "swing"),
        counted_as(win_of(grave) - 100, "2026-03-01", "grave"),
        counted_as(win_of(next_day), "2026-03-02", "day"),
    ]
    result = audit(rows, sheet, rules=massachusetts(audit={"shifts": SHIFTS}))
    assert found(result, "line", "expected", "actual") == [
        ("count_variance", 3, f"{win_of(grave)}.00", f"{win_of(grave) - 100}.00")
    ]
    assert audit(rows, sheet, rules=massachusetts(audit={"shifts": SHIFTS, "win_threshold": 100}))["status"] == "pass"


def test_with_no_shift_times_whole_gaming_days_are_compared():
    rows = [one_row(time="2026-03-02T05:59:59"), one_row(hand=2, time="2026-03-02T06:00:00")]
    sheet = [counted_as(20), counted_as(30, "2026-03-01", "swing"), counted_as(50, "2026-03-02")]
    result = audit(rows, sheet)
    assert [each["status"] for each in result["count"]["USD"]["against_log"]] == ["agrees", "agrees"]
    later = audit(rows, sheet, rules=massachusetts(audit={"gaming_day_starts": "08:00"}))
    assert found(later, "expected", "actual") == [("count_variance", "100.00", "50.00")]
    assert any("do not cover 1 row of the count" in note for note in later["notes"])


@pytest.mark.parametrize(
    ("log", "sheet", "reason"),
    [
        ([one_row(time="")], [counted_as(50)], "has a date and time"),
        ([one_row()], [counted_as(50, "2026-03-01", "swing", "TCP-1")], "the count sheet has no row"),
        ([one_row()], [counted_as(50, "2026-03-01", "swing"), counted_as(9, "2026-03-01", "grave")], "has no hand"),
    ],
)
def test_a_count_that_could_not_be_held_against_the_log_is_no_pass(log, sheet, reason):
    result = audit(log, sheet, rules=massachusetts(audit={"shifts": SHIFTS}))
    assert (result["status"], reason in result["unchecked"][0]["message"]) == ("incomplete", True)


@pytest.mark.parametrize("label", ["All Tables", "ALL"])
def test_a_row_for_all_tables_is_a_total(label):
    result = audit([shift(drop=30), shift(table="T2", drop=50), shift(table=label, drop=80)])
    assert (result["status"], result["records"], result["count"]["USD"]["win"]) == ("pass", counts(2), "80.00")


def test_a_shift_that_cannot_be_read_is_not_also_a_wrong_opener():
    rows = chained(SHIFTS)
    rows[1]["drop"] = "?"
    assert found(audit(rows), "line") == [("unreadable", 3)]
