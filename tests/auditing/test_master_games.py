"""The Master Games Report: its totals, the cage's slips, and each table's hold."""

import random
from datetime import date, timedelta

import openpyxl
import pytest

import housesim
from tests.auditing.logs import as_text, audit, counts, dealt, found, paid_for, saved
from tests.auditing.test_count_sheets import shift
from tests.auditing.test_no_false_pass import left_out, with_audit

PIT = [
    shift("2026-03-01", "day", "B1", 20_000, 18_000, 5_000, 2_000, 9_000) | {"game": "Blackjack", "pit": "A"},
    shift("2026-03-01", "swing", "B1", 17_990, 19_000, 0, 0, 1_000) | {"game": "blackjack", "pit": "A"},
    shift("2026-03-01", "day", "R1", 9_000, 8_500, 0, 0, 1_000) | {"game": "Roulette", "pit": "B"},
    shift("2026-03-01", "day", "P1", 500, 500, 0, 0, 700) | {"game": "Poker", "pit": "B"},
]


def lines(result, level, *keys):
    return [tuple(line[key] for key in ("name", *keys)) for line in result["count"]["USD"][f"by_{level}"]]


def test_totals_by_game_and_pit_leave_poker_out_of_every_hold():
    result = audit(PIT, rules=None)
    games = [("Blackjack", "6010.00", 0.601), ("Poker", "700.00", None), ("Roulette", "500.00", 0.5)]
    assert lines(result, "game", "win", "hold") == games
    assert lines(result, "pit", "win", "hold") == [("A", "6010.00", 0.601), ("B", "1200.00", 0.5)]
    assert (result["count"]["USD"]["win"], result["count"]["USD"]["hold"]) == ("7210.00", 6510 / 11_000)


@pytest.mark.parametrize(
    ("game", "hold"),
    [
        *((name, None) for name in ("Poker - Cash", "NL Hold'em Poker", "PKR", "1/3 No-Limit Texas Hold'em")),
        *((name, 1) for name in ("3 Card Poker", "Ultimate Texas Hold'em", "Caribbean Stud", "Pai Gow Poker")),
    ],
)
def test_poker_is_known_by_its_usual_names_in_a_column_or_a_title(game, hold):
    rows = [shift(drop=500)]
    for sheet in ([rows[0] | {"game": game}], f"Game: {game}\n{as_text(rows)}"):
        assert audit(sheet, rules=None)["count"]["USD"]["hold"] == hold


def test_a_table_opens_with_its_first_opener_and_closes_with_its_last_closer():
    by_day = lines(audit(PIT, rules=None), "table_and_day", "opener", "closer", "between_shifts")
    assert by_day[0] == ("B1, 2026-03-01", "20000.00", "19000.00", "10.00")


def test_each_table_has_its_year_to_date():
    rows = [shift("2025-12-31", drop=1), shift("2026-01-31", drop=20), shift("2026-02-01", drop=300)]
    expected = [("T1, To 2025-12-31", "1.00"), ("T1, To 2026-02-01", "320.00")]
    assert lines(audit(rows, rules=None), "table_and_year", "win") == expected


def test_every_level_of_total_has_a_sheet_whose_columns_sum_to_the_whole():
    housesim.audit(saved(PIT), out="report", format="xlsx")
    book = openpyxl.load_workbook("report/report.xlsx")
    levels = [name for name in book.sheetnames if name.startswith("Count by")]
    assert len(levels) == 15
    for name in levels:
        headings, *rows = book[name].values
        assert sum(row[headings.index("Win")] for row in rows) == 7210, name
    headings, first, *_ = book["Count by table shift"].values
    assert dict(zip(headings, first, strict=True))["Gaming day"].date() == date(2026, 3, 1)
    assert {"Table", "Shift", "Game", "Pit"} <= set(headings)


BOX = shift(closer=18_000, drop=3_000) | {"front_money": 500, "coupons": 25}


@pytest.mark.parametrize(
    ("settings", "win"),
    [({}, "1000.00"), ({"drop_includes_coupons": False}, "1025.00"), ({"drop_includes_front_money": False}, "1500.00")],
)
def test_front_money_and_coupons_are_in_the_drop_unless_the_rules_say_otherwise(settings, win):
    result = audit([BOX], rules=with_audit(**settings))
    totals = result["count"]["USD"]
    assert (result["status"], totals["win"], totals["front_money"], totals["coupons"]) == (
        "pass",
        win,
        "500.00",
        "25.00",
    )


def test_a_drop_that_leaves_out_the_front_money_is_noticed():
    assert "drop_includes_front_money" in audit([BOX | {"win": 1_500}], rules=None)["findings"][0]["message"]
    assert audit([BOX | {"drop": 400}], rules=None)["records"] == counts(unchecked=1)


def slip(number, amount=1_000, kind="Fill", day="2026-03-01", name="day", table="T1"):
    return {"Slip #": number, "Date": day, "Shift": name, "Table": table, "Type": kind, "Amount": amount}


COUNT = [shift(fills=3_000, credits=500, drop=4_000)]
SLIPS = [slip(101), slip(102, 2_000), slip(103, 500, "Credit")]


def test_fills_and_credits_are_matched_to_the_slips():
    result = audit(COUNT, SLIPS, rules=None)
    assert (result["status"], result["records"]) == ("pass", counts(4))
    short = audit(COUNT, [slip(101), slip(102, 1_999), SLIPS[2]], rules=None)
    assert found(short, "expected", "actual", "check") == [
        ("count_variance", "2999.00", "3000.00", "fills_against_slips")
    ]


def test_a_slip_for_the_wrong_shift_is_found_in_both():
    count = [*COUNT, shift(name="swing", drop=10)]
    result = audit(count, [slip(101, name="Swing"), *SLIPS[1:]], rules=None)
    assert found(result, "shift", "expected") == [
        ("count_variance", "day", "2000.00"),
        ("count_variance", "swing", "1000.00"),
    ]
    assert audit(count, [row | {"Shift": ""} for row in SLIPS], rules=None)["status"] == "pass"


def test_a_slip_with_a_time_belongs_to_its_gaming_day():
    assert audit(COUNT, [row | {"Date": "2026-03-02 02:30"} for row in SLIPS], rules=None)["status"] == "pass"


def test_fills_and_credits_may_have_a_column_each():
    rows = [(1, 3_000, ""), (2, "", "(500.00)")]
    sheet = [
        {"date": "2026-03-01", "table": "T1", "serial": n, "fill": fill, "credit": credit} for n, fill, credit in rows
    ]
    assert audit(COUNT, sheet, rules=None)["status"] == "pass"


@pytest.mark.parametrize(
    ("numbers", "gaps"),
    [
        ((101, 102, 104), ["number 103 is missing"]),
        (("F-007", "F-010", "C-1"), ["2 numbers are missing"]),
        ((1, 2, 1), []),
        ((101, 102, 9001), []),
    ],
)
def test_missing_slip_numbers_are_found_within_each_series(numbers, gaps):
    result = audit(COUNT, [row | {"Slip #": number} for row, number in zip(SLIPS, numbers, strict=True)], rules=None)
    assert [each["kind"] for each in result["findings"]] == ["gap"] * len(gaps)
    assert all(words in each["message"] for words, each in zip(gaps, result["findings"], strict=True))


@pytest.mark.parametrize(
    ("amounts", "fills", "status"), [((50, -50), 100, "fail"), ((50, -50, 50), 50, "pass"), ((-50, -20), 70, "pass")]
)
def test_a_slip_with_the_other_sign_is_a_reversal(amounts, fills, status):
    slips = [slip(number, amount) for number, amount in enumerate(amounts, 1)]
    assert audit([shift(fills=fills, drop=100)], slips, rules=None)["status"] == status


def test_slips_that_name_the_game_tell_apart_tables_with_one_number():
    count = [shift(table="1", fills=n, drop=900) | {"game": game} for game, n in (("Blackjack", 500), ("Craps", 100))]
    slips = [slip(1, 100, table="1") | {"Game": "Blackjack"}, slip(2, 500, table="1") | {"Game": "Craps"}]
    assert [each["expected"] for each in audit(count, slips, rules=None)["findings"]] == ["100.00", "500.00"]


def test_a_void_slip_extends_its_series_and_a_marker_payment_has_none():
    assert found(audit(COUNT, [*SLIPS, slip(106, "", "void")], rules=None)) == [("gap",)]
    markers = [slip(number, 10, "marker") for number in range(700, 705)]
    paid = [slip(number, 10, "marker payment") for number in (700, 703)]
    count = [COUNT[0] | {"markers_issued": 50, "markers_paid": 20}]
    assert audit(count, SLIPS + markers + paid, rules=None)["status"] == "pass"


@pytest.mark.parametrize(
    "changes",
    [
        [{"Date": f"2026-03-02 00:{minute}0"} for minute in range(3)],
        [{"Date": "2026-03-02", "Time": "02:15"}] * 3,
        [{"Slip #": number, "Denomination": chip} for number, chip in ((1, 25), (1, 100), (2, 25))],
    ],
)
def test_slips_at_midnight_with_a_time_column_or_by_denomination(changes):
    assert audit(COUNT, [row | more for row, more in zip(SLIPS, changes, strict=True)], rules=None)["status"] == "pass"


def test_a_gap_has_one_id_however_its_numbers_are_written():
    sheets = ([row | {"Slip #": f"{n}{end}"} for row, n in zip(SLIPS, (1, 2, 4), strict=True)] for end in ("", ".0"))
    plain, with_point = (audit(COUNT, each, rules=None)["findings"][0]["id"] for each in sheets)
    assert plain == with_point


def test_a_void_slip_accounts_for_its_number_and_not_for_its_amount():
    assert audit(COUNT, [*SLIPS[:2], slip(103, 900, "VOID"), slip(104, 500, "Credit")], rules=None)["status"] == "pass"
    assert audit(COUNT, [*SLIPS, slip(103, 500, "void")], rules=None)["status"] == "incomplete"


def test_a_slip_that_comes_twice_counts_once_and_a_number_used_twice_is_a_conflict():
    assert audit(COUNT, SLIPS, SLIPS[1:], rules=None)["records"] == counts(4, duplicate=2)
    assert found(audit(COUNT, [*SLIPS, slip(102, 700)], rules=None), "line") == [("conflicting_record", 5)]


@pytest.mark.parametrize(
    ("count", "slips"),
    [
        (COUNT, SLIPS[:2]),
        (COUNT, [*SLIPS, slip(104, table="T9")]),
        (COUNT, [*SLIPS, slip(104, kind="Transfer")]),
        ([*COUNT, shift("2026-03-02", fills=100, drop=200)], SLIPS),
        (COUNT, [row | {"Status": "pending" * (row["Type"] == "Credit")} for row in SLIPS]),
    ],
)
def test_what_the_slips_leave_unmatched_is_no_pass(count, slips):
    assert audit(count, slips, rules=None)["status"] == "incomplete"


def two_months(seed, tables=1, march_hold=0.2):
    """A day's luck is skewed, as where a rare large prize is paid."""
    chance, rows = random.Random(seed), []
    for table in range(tables):
        for day in (date(2026, 2, 1) + timedelta(step) for step in range(59)):
            drop = chance.randint(5_000, 15_000)
            win = round(drop * (march_hold if day.month == 3 else 0.2) + 1_500 - chance.gammavariate(4, 375))
            rows.append(shift(day, table=f"T{table}", fills=drop - win, drop=drop))
    return rows


def test_a_hold_that_falls_is_a_finding_with_its_money():
    result = audit(rows := two_months(1, march_hold=0.05), rules=None)
    wins = [sum(row["drop"] - row["fills"] for row in days) for days in (rows[:28], rows[28:])]
    drops = [sum(row["drop"] for row in days) for days in (rows[:28], rows[28:])]
    expected = f"{wins[0] / drops[0] * drops[1]:.2f}"
    assert found(result, "check", "expected", "actual") == [("statistical", "hold", expected, f"{wins[1]}.00")]


@pytest.mark.slow
def test_one_honest_hold_in_20_is_outside_its_interval_and_none_is_a_finding():
    result = audit(two_months(2, tables=300), rules=None)
    outside = sum(each["status"] == "outside" for each in result["count"]["USD"]["against_earlier_hold"])
    assert (result["findings"], 6 <= outside <= 26) == ([], True)


def test_the_theoretical_win_comes_from_the_bets_in_the_count():
    rows = [shift(drop="900.00") | {"game": "Roulette", "hands": 400, "avg bet": "25.125"}]
    (line,) = audit(rows, rules=with_audit(house_edges={"roulette": "5%"}))["count"]["USD"]["against_theoretical"]
    assert (line["win"], line["theoretical_win"], line["basis"]) == ("900.00", "502.50", "count")
    assert "against_theoretical" not in audit(rows, rules=None)["count"]["USD"]
    # With no other amount to show the decimal mark, the bet may be 25,125.
    unclear = audit([rows[0] | {"drop": 900}], rules=with_audit(house_edges={"roulette": "5%"}))
    assert "against_theoretical" not in unclear["count"]["USD"]


def test_the_theoretical_win_comes_from_the_log():
    log = [row | {"ante": 0, "play": 0, "action": "", "pair_plus": 10} for row in dealt(50, 1)]
    log = [row | {"paid": paid_for(row)} for row in log]
    win = sum(10 - row["paid"] for row in log)
    result = audit(log, [shift("2026-03-14", fills=5_000 - win, drop=5_000)])
    # Of 22,100 hands, 35-25-5-3-1 pays 48, 52, 720, 1,096 and 3,744.
    edge = 1 - (48 * 36 + 52 * 26 + 720 * 6 + 1096 * 4 + 3744 * 2) / 22_100
    assert result["count"]["USD"]["against_theoretical"][0]["theoretical_win"] == f"{500 * edge:.2f}"
    assert left_out(result) == {}
