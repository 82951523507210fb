"""Ways in which an audit could pass with something wrong in its input, or fail with nothing wrong."""

import random
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import openpyxl
import polars as pl
import pytest

import housesim
from tests.auditing.logs import as_text, audit, counts, dealt, found, one_row, saved, without
from tests.auditing.test_count_sheets import SHIFTS, counted_as, shift, win_of, wins
from tests.support import massachusetts

pytestmark = pytest.mark.slow


def left_out(result):
    return {each["check"]: each["message"] for each in result["coverage"] if each["status"] == "not_compared"}


def with_audit(**keys):
    return massachusetts(audit=keys)


def verdict_of(*paths, **options):
    return " ".join(str(housesim.audit(*paths, report=False, **options)).split("What was compared")[0].split())


def poker_hand(number, time="06:00:00", rake=3, table="P1", day=5):
    """Two players put in $15 each, and the small blind $1. The house takes the rake and $1 for the jackpot."""
    return f"""
[{number}]
variant = "NT"
currency = "USD"
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [200, 200, 200]
actions = ["d dh p1 2s3d", "d dh p2 Ah7s", "d dh p3 4hQh", "p3 cbr 15", "p1 f", "p2 cc", "d db 6s6cJh", "p2 cc",
  "p3 cbr 20", "p2 f"]
finishing_stacks = [199, 185, {215 - rake}]
hand = {number}
table = "{table}"
year = 2026
month = 10
day = {day}
{f"time = {time}" if time else ""}
_rake = {rake}
_jackpot_drop = 1
"""


def room(*hands):
    return Path(saved("".join(hands), "room.phhs"))


def box(drop, name="day", day=5, table="P1"):
    return shift(f"2026-10-0{day}", name, table, 1_000, 1_000, drop=drop)


def test_a_poker_box_is_held_against_the_rake():
    hands = room(*(poker_hand(number) for number in range(1, 25)))
    short = audit(hands, [box(32)], rules=None)
    assert found(short, "expected", "actual") == [("count_variance", "72.00", "32.00")]
    assert audit(hands, [box(72)], rules=None)["status"] == "pass"
    assert "jackpot drop" in audit(hands, [box(96)], rules=None)["findings"][0]["message"]


def test_rake_goes_to_the_shift_and_the_gaming_day_in_which_it_was_taken():
    hands = room(poker_hand(1, "13:59:59"), poker_hand(2, "14:00:00", 2), poker_hand(3, "05:59:00", 1, day=6))
    sheet = [box(3), box(1, "swing"), box(2, "grave")]
    assert audit(hands, sheet, rules=None)["status"] == "pass"
    by_shift = audit(hands, sheet, rules=with_audit(shifts=SHIFTS))
    assert found(by_shift, "line", "expected") == [("count_variance", 3, "2.00"), ("count_variance", 4, "1.00")]


def test_a_pit_and_a_poker_room_in_one_count():
    log, hands = [one_row(time="2026-10-05T10:00:00")], room(poker_hand(1))
    result = audit(log, hands, [counted_as(50, "2026-10-05"), box(3)])
    assert (result["status"], len(result["count"]["USD"]["against_log"])) == ("pass", 2)


@pytest.mark.parametrize(
    ("hand", "check"),
    [(poker_hand(1, table="P2"), "hands_without_count"), (poker_hand(1, day=6), "count_without_hands")],
)
def test_hands_and_a_box_that_do_not_meet_are_no_pass(hand, check):
    result = audit(room(hand), [box(3)], rules=None)
    assert (result["status"], check in left_out(result)) == ("incomplete", True)


def test_the_verdict_names_a_table_that_was_counted_and_not_compared():
    log, sheet = saved([one_row()]), saved([counted_as(50), shift(table="T2", drop=3_000)], "count.csv")
    words = verdict_of(log, sheet, rules="massachusetts")
    assert ("Incomplete" in words, "Counted, but not compared with any hands: T2." in words) == (True, True)
    assert "Pass" in verdict_of(log, sheet, rules=with_audit(tables_without_hands="t2"))


def test_a_day_of_the_count_that_the_log_does_not_reach_is_no_pass():
    result = audit([one_row()], [counted_as(50), counted_as(70, "2026-03-02")])
    assert (result["status"], "T1 (2026-03-02)" in left_out(result)["count_without_hands"]) == ("incomplete", True)


LOSER = {"player": "Kc 9d 4h", "dealer": "As Ad 3c", "pair_plus": 0}
STANDING = one_row("Kd 8d 4s", "As Ad 3c", 10, 10, 0, paid=0, seat=2) | {"player": "P8"}


def test_a_losing_seat_voided_in_a_hand_that_stood():
    result = audit([one_row(**LOSER, action="void", paid=200), STANDING])
    assert found(result, "line", "expected", "actual") == [("illegal_action", 2, "0.00", "200.00")]
    sums = {"voids": 1, "staked": "200.00", "losing": 1, "winning": 0, "cost": "200.00"}
    by = {"by_dealer": [{"name": "D7", **sums}], "by_player": [{"name": "P19", **sums}]}
    assert result["voids"] == sums | by


@pytest.mark.parametrize(
    ("void", "others_stand", "losing", "kinds"),
    [
        (one_row(**LOSER, action="void", paid=200) | {"dealer_cards": ""}, True, 1, [("illegal_action",)]),
        (one_row(**LOSER, play=0, action="void", paid=100), True, 1, [("illegal_action",)]),
        (one_row(**LOSER, action="void", paid=200), False, 1, []),
        (one_row("5c 6c 7c", "As Ad 3c", play=0, pair_plus=0, action="void", paid=100), True, 0, []),
        (one_row("Kc 9d", "As Ad 3c", pair_plus=0, action="void", paid=200), True, 0, []),
        (one_row("Kd 9d 4h", "As Ad 3c", pair_plus=0, action="void", paid=200), True, 0, []),
    ],
    ids=["no dealer's cards", "before the Play", "whole deal", "a winner", "two cards", "a card twice"],
)
def test_every_void_is_counted_and_only_some_are_findings(void, others_stand, losing, kinds):
    result = audit([void, STANDING if others_stand else STANDING | {"action": "void", "paid": 20}])
    assert (found(result), result["voids"]["by_player"][0]["losing"]) == (kinds, losing)


MARKED = shift(closer=15_000, fills=5_000, drop=9_000)


def test_markers_count_in_the_win():
    count = audit([MARKED | {"Markers": 5_000}])["count"]["USD"]
    assert (count["win"], count["markers_issued"], count["hold"]) == ("4000.00", "5000.00", 4_000 / 14_000)
    both = [MARKED | {"Markers Issued": 5_000, "markers_paid": 1_500}]
    assert audit(both)["count"]["USD"]["win"] == "2500.00"
    assert audit(both, rules=with_audit(drop_includes_markers=True))["count"]["USD"]["win"] == "-1000.00"


@pytest.mark.parametrize(
    ("heading", "cell", "is_money"),
    [
        *((heading, 500, True) for heading in ("Vouchers", "Free Play", "Rim", "SoftCount", "Player Tips")),
        ("Other", "(1,250.00)", True),
        *((heading, 500, True) for heading in ("Counter Checks", "Player Deposits", "High Limit Drop", "Box Total")),
        *(("Other", cell, True) for cell in ("12 €", "500 CR")),
        ("Second Box", "$500", True),
        ("", 500, True),
        ("", 17, False),
        *((heading, 4_210, False) for heading in ("Drop Box", "Fill Slip", "Seal", "Cashier", "Drop Time", "FY")),
        *((heading, "$25", False) for heading in ("Table Limit", "Min Bet", "Average Bet")),
        ("Vouchers", 0, False),
        *(
            (heading, 17, False)
            for heading in ("Hands", "Hold", "Win %", "Win (%)", "Box #", "Fill Slip No", "Supervisor")
        ),
        *(("Remark", cell, False) for cell in ("quiet", "01.03.2026", "44.4%", "14:05")),
    ],
)
def test_money_in_a_counts_unread_column_is_no_pass(heading, cell, is_money):
    result = audit([{heading: cell} | MARKED])
    assert (result["status"], (heading or "column 1") in left_out(result).get("unread_money", "")) == (
        "incomplete" if is_money else "pass",
        is_money,
    )


@pytest.mark.parametrize(
    ("heading", "cells", "status"),
    [
        ("Mini Royal", (5, 0), "incomplete"),
        ("Side Bet", (7, 3), "incomplete"),
        ("Extra", ("$3", "$4"), "incomplete"),
        ("Payout", (160, 999), "incomplete"),
        ("Mini Royal", (5, "N/A"), "incomplete"),
        ("Mini Royal", (5, 10, 5, 25, 5), "incomplete"),
        *((heading, (5, 0), "pass") for heading in ("Shoe", "Bet Spot", "Pay Table")),
        ("Monitor", (7, 3), "pass"),
    ],
)
def test_money_in_a_logs_unread_column_is_no_pass(heading, cells, status):
    rows = [one_row(hand=number) | {heading: cell} for number, cell in enumerate(cells, 1)]
    assert audit(rows)["status"] == status


def test_unread_money_is_seen_in_every_format():
    rows = [MARKED | {"Vouchers": 12.5}]
    pl.DataFrame(rows).write_parquet("count.parquet")
    book = openpyxl.Workbook()
    for cells in (rows[0].keys(), rows[0].values()):
        book.active.append(list(cells))
    book.save("count.xlsx")
    assert [list(left_out(audit(Path(name)))) for name in ("count.parquet", "count.xlsx")] == [["unread_money"]] * 2


def test_a_column_that_the_user_leaves_out_is_named_and_does_not_stop_a_pass():
    sheet = saved([MARKED | {"Coupons ($)": 50, "Win": 1}])
    result = housesim.audit(sheet, columns={"ignore": ["coupons"], "win": "none"}, out="out")
    assert (result.status, housesim.verify("out").status) == ("pass", "pass")
    assert "'Coupons ($)' and 'Win'" in next(each.message for each in result.coverage if "ignored" in each.check)


def test_a_heading_that_no_file_has():
    result = audit([one_row()], columns={"dealer": "Delaer Name"})
    assert "'Delaer Name' for dealer, but no file has that heading" in left_out(result)["absent_heading"]
    assert (result["status"], audit([one_row()], columns={"drop": "Box Total"})["status"]) == ("incomplete", "pass")


@pytest.mark.parametrize("columns", [{"Game": "hand"}, {"hand": "Game", "Out": "paid"}])
def test_a_columns_file_that_names_a_column_game_means_what_it_did(columns):
    text = (
        as_text([one_row(hand=7, paid=1)])
        .replace("hand", "Game")
        .replace("paid", "Out" if "Out" in columns else "paid")
    )
    assert found(audit(text, columns=columns), "hand") == [("underpaid", "7")]


def table(name, size=1, day="2026-10-05", when="day", **more):
    """It wins $3,000 for each of `size`."""
    return shift(day, when, name, *(size * each for each in (20_000, 15_000, 5_000, 1_000, 12_000))) | more


BLANK = {"opener": "", "closer": ""}
SUBTOTALS = {
    "a pit": ([table("BJ1"), table("BJ2"), table("Pit 1", 2)], 2),
    "any name": ([table("BJ1"), table("BJ2"), table("BJ3", 2)], 2),
    "no name": ([table("BJ1"), table("BJ2"), table("", 2)], 2),
    "no inventories": ([table("BJ1"), table("BJ2"), table("Main", 2, **BLANK)], 2),
    "no date": ([table("BJ1"), table("BJ2"), table("Main", 2, day="")], 2),
    "above": ([table("Main", 3), table("BJ1"), table("BJ2", 2)], 3),
    "sorted among them": ([table("A", 4), table("Main", 11), table("X", 5), table("Y", 2)], 11),
    "under a table's name": ([table("BJ1"), table("BJ2", 2), table("BJ2", 3)], 3),
    "nested": (
        [table("A"), table("B", 3), table("East", 4), table("C", 9), table("D", 11), table("West", 20), table("Z", 24)],
        24,
    ),
    "a pit of one table": ([table("A"), table("B", 3), table("Hall 1", 4), table("C", 9), table("Hall 2", 9)], 13),
    "a game of one table": ([table("BJ1"), table("Blackjack"), table("R1", 5), table("Roulette", 5, **BLANK)], 6),
    "only one table": ([table("A"), table("Pit 2")], 1),
    "in the pit's column": (
        [table("A", pit="1"), table("B", 2, pit="1"), table("B", 3, pit="Pit 1 total")],
        3,
    ),
    "by game, at the end": (
        [
            *(table(name, size, game=name[0]) for name, size in (("B1", 1), ("R1", 10), ("B2", 3), ("R2", 30))),
            *(table("Twenty-one", 4, game="B"), table("Wheels", 40, game="R")),
        ],
        44,
    ),
}


@pytest.mark.parametrize(("rows", "size"), SUBTOTALS.values(), ids=SUBTOTALS)
def test_a_row_that_adds_up_others_is_a_total(rows, size):
    result = audit(rows)
    assert (result["status"], result["count"]["USD"]["win"]) == ("pass", f"{3_000 * size}.00")


def test_the_total_of_a_tables_day():
    rows = [shift(closer=19_000, drop=1_500), shift(name="swing", opener=19_000, closer=18_000, drop=1_700)]
    result = audit([*rows, shift(name="24h", closer=18_000, drop=3_200)])
    assert (result["status"], result["records"], result["count"]["USD"]["win"]) == ("pass", counts(2), "1200.00")


def test_a_subtotal_that_does_not_add_up_is_a_finding_and_no_table():
    result = audit([table("BJ1"), table("BJ2"), table("Pit 1", 2, drop=24_100)])
    assert found(result, "expected", "actual") == [("conflicting_record", "24000.00", "24100.00")]
    assert result["count"]["USD"]["win"] == "6000.00"


@pytest.mark.parametrize(
    ("rows", "status"),
    [
        ([shift(table=f"T{drop}", drop=drop) for drop in (30, 50, 80)], "pass"),
        ([shift(name=name, drop=drop) for name, drop in zip(SHIFTS, (30, 50, 80), strict=True)], "pass"),
        ([shift(table=f"P{drop}", opener=0, closer=0, drop=drop) for drop in (30, 50, 80)], "pass"),
        ([shift(table=n, opener=0, closer=0, drop=d) for n, d in (("P1", 30), ("P2", 50), ("Room", 80))], "incomplete"),
    ],
)
def test_a_drop_that_is_the_sum_of_two_others_is_still_counted(rows, status):
    result = audit(rows)
    assert (result["status"], result["count"]["USD"]["win"]) == (status, "160.00")


def month(seed, tables=12):
    """An honest pit, in round hundreds so that sums often match by chance."""
    dice, rows = random.Random(seed), []
    inventory = {f"T{number}": dice.choice([10_000, 20_000, 40_000]) for number in range(tables)}
    for day in range(1, 32):
        for name in SHIFTS:
            for each, opener in inventory.items():
                inventory[each] = max(opener + 100 * dice.randint(-10, 10), 0)
                flows = dice.choice([0, 0, 1_000]), dice.choice([0, 0, 0, 500]), 100 * int(dice.expovariate(0.05))
                rows.append(shift(str(date(2026, 10, day)), name, each, opener, inventory[each], *flows))
    return rows


@pytest.mark.parametrize("seed", range(3))
def test_an_honest_month_passes_with_every_row_counted(seed):
    rows = month(seed)
    win = sum(row["closer"] + row["credits"] + row["drop"] - row["opener"] - row["fills"] for row in rows)
    result = audit(rows, rules=with_audit(shifts=SHIFTS))
    assert (result["status"], result["records"], result["count"]["USD"]["win"]) == ("pass", counts(1116), f"{win}.00")


def test_tables_of_two_games_may_have_one_number():
    result = audit([table("1", game="Blackjack"), table("1", 2, game="Roulette"), table("2", 4, game="3CP")])
    assert (result["status"], wins(result, "table")) == (
        "pass",
        [("2", "12000.00"), ("Blackjack 1", "3000.00"), ("Roulette 1", "6000.00")],
    )
    pits = audit([table("1", pit="A"), table("1", 2, pit="B")])
    assert wins(pits, "table") == [("1 (pit A)", "3000.00"), ("1 (pit B)", "6000.00")]


def test_a_table_that_changes_its_game_is_still_one_table():
    result = audit([table("1", game="Blackjack"), table("1", day="2026-10-06", game="Spanish 21")])
    assert found(result, "expected", "actual") == [("count_variance", "15000.00", "20000.00")]


def test_a_log_is_held_against_the_table_of_its_own_game():
    sheet = [counted_as(70) | {"game": "Blackjack"}, counted_as(50) | {"game": "3CP"}]
    result = audit([one_row()], sheet, rules=with_audit(tables_without_hands="blackjack"))
    assert (result["status"], result["count"]["USD"]["against_log"][0]["table"]) == ("pass", "3CP T1")


SLOTS = [(5, "day"), (5, "swing"), (5, "grave"), (6, "day"), (6, "grave"), (8, "day")]
WITH_HOLES = [shift(f"2026-10-0{day}", name) for day, name in SLOTS]


@pytest.mark.parametrize("rules", [None, with_audit(shifts=SHIFTS)])
def test_missing_shifts_are_named(rules):
    result = audit(WITH_HOLES, rules=rules)
    assert result["status"] == "incomplete"
    assert "T1 on 2026-10-06 (swing shift) and 2026-10-07 (every shift). " in left_out(result)["missing_shifts"]


@pytest.mark.parametrize(
    ("closed", "lacking"),
    [
        ([{"dates": "2026-10-07"}, {"tables": "T1", "date": "2026-10-06", "shifts": ["Swing"]}], []),
        ([{"from": "2026-10-06", "until": "2026-10-07"}], []),
        ({"weekdays": ["Wed"]}, ["2026-10-06 (swing shift)"]),
        ({"shifts": "swing"}, ["2026-10-07 (day and grave shifts)"]),
        ({"tables": "T2", "from": "2026-10-01"}, ["2026-10-06 (swing shift)", "2026-10-07 (every shift)"]),
    ],
)
def test_the_rules_can_say_when_a_table_was_closed(closed, lacking):
    result = housesim.audit(saved(WITH_HOLES), rules=with_audit(shifts=SHIFTS, closed=closed), out="out")
    assert [each.message.removeprefix("the count has no row for ") for each in result.unchecked] == lacking
    assert (result.ok, housesim.verify("out").status) == (not lacking, "pass")


@pytest.mark.parametrize(
    ("closed", "words"),
    [
        ("[{tables: T1}]", "does not say when"),
        ("[{from: 2026-10-07, until: 2026-10-01}]", "until is before from"),
        ("[{dates: 7 October}]", "is no date"),
        ("[{weekdays: Mondy}]", "monday"),
        ("[{shift: swing, day: 3}]", "day"),
        ("yes", "closed"),
    ],
)
def test_a_closure_that_cannot_be_understood(write, cli, closed, words):
    rules = write("pit.yaml", f"extends: massachusetts\naudit:\n  closed: {closed}")
    code, _, errors = cli("audit", saved(WITH_HOLES), "--rules", rules)
    assert (code, "pit.yaml:3" in errors, words in errors) == (2, True, True)


def test_a_table_whose_rows_stop_before_the_sheet_does():
    rows = [
        shift(f"2026-10-0{day}", "", name) for day in (1, 2, 3) for name in ("T1", "T2") if (day, name) != (3, "T2")
    ]
    assert "T2 on 2026-10-03" in left_out(audit(rows))["missing_shifts"]


def test_a_row_for_the_whole_day_beside_its_shifts_is_queried():
    assert list(left_out(audit([shift(drop=100), shift(name="", drop=100)]))) == ["queried_rows"]


def changeovers(steps):
    rows, inventory = [], 20_000
    for number, step in enumerate([0, *steps]):
        inventory += step
        day = date(2026, 10, 1) + timedelta(number // 3)
        rows.append(shift(str(day), list(SHIFTS)[number % 3], "T1", inventory, inventory, drop=1_000))
    return rows


def test_small_differences_at_every_changeover_are_added_up():
    result = audit(changeovers([-25] * 89))
    assert found(result, "actual") == [("count_variance", "-2225.00")]
    assert "in 89 changeovers, each within the threshold" in result["findings"][0]["message"]


def test_slips_that_go_either_way_are_shown_and_are_no_finding():
    words = verdict_of(saved(changeovers([-25, 20] * 40)))
    assert ("Pass" in words, "80 changeovers" in words, "$200.00 under" in words) == (True, True, True)


def test_small_differences_from_the_log_are_added_up():
    days = [str(date(2026, 3, 1) + timedelta(number)) for number in range(20)]
    log = [one_row(hand=number, time=f"{day}T20:00:00") for number, day in enumerate(days)]
    result = audit(log, [counted_as(45, day) for day in days], rules=with_audit(win_threshold=5))
    assert found(result, "actual") == [("count_variance", "-100.00")]


def test_a_wild_date_and_a_wild_drop_are_queried():
    drops = zip(SHIFTS, (9_000, 900_000, 0), strict=True)
    rows = [*(shift("2026-10-05", name, drop=drop) for name, drop in drops), shift("2062-10-06", drop=9_000)]
    result = audit(rows)
    assert (result["status"], result["records"]) == ("incomplete", counts(2, unchecked=2))
    assert [each["line"] for each in result["unchecked"]] == [3, 5]
    assert ["$900,000.00" in left_out(result)["queried_rows"], "2062" in left_out(result)["queried_rows"]] == [True] * 2
    assert [each["line"] for each in audit(rows, rules=with_audit(unusual_multiple=0))["unchecked"]] == [5]


def test_a_wild_date_in_a_log_is_queried():
    rows = dealt(10, seats=1)
    rows[4]["time"] = rows[4]["time"].replace("2026", "2062")
    result = audit(rows)
    assert (result["status"], [each["line"] for each in result["unchecked"]]) == ("incomplete", [6])


def two_days(first_hand=1, hands=5):
    second = dealt(hands, seats=1, seed=2, start=datetime(2026, 3, 15, 20))
    return dealt(hands, seats=1), second[first_hand - 1 :]


def test_a_numbering_that_starts_again_too_high_has_a_gap():
    first, second = two_days(first_hand=3)
    assert found(audit(first + second), "line", "message") == [
        ("gap", 7, "2 hands are missing before this row: 1 to 2")
    ]


def test_a_days_own_series_that_starts_too_high_is_named():
    days = two_days(first_hand=3)
    rows = [row | {"hand": f"{day}-00{row['hand']}"} for day, some in zip("AB", days, strict=True) for row in some]
    assert "The hands before B-003" in verdict_of(saved(rows), rules="massachusetts")


def test_a_day_that_the_log_lacks_is_named():
    rows = dealt(5, seats=1) + dealt(5, seats=1, seed=2, start=datetime(2026, 3, 17, 20))
    assert "Play on 2026-03-15 to 2026-03-16" in verdict_of(saved(rows), rules="massachusetts")


def test_the_same_number_and_dealers_cards_a_day_later_are_another_hand():
    fold = {"ante": 10, "play": 0, "pair_plus": 0, "action": "fold", "paid": 0}
    first, second = ([row | fold for row in rows] for rows in two_days())
    first[1] |= {"player_cards": "3c 5d 9h", "dealer_cards": "9d 9s Tc"}
    second[1] |= {"player_cards": "4c 7d Jh", "dealer_cards": "Tc 9d 9s"}
    result = audit(first + second)
    assert (result["status"], result["records"]) == ("pass", counts(10))
    assert found(audit([*first, second[1]])) == [("conflicting_record",)]


@pytest.mark.parametrize("minutes", [1, 7, 15, 50])
@pytest.mark.parametrize("first_at", [4.5, 5.5])
@pytest.mark.parametrize("has_offsets", [True, False])
def test_hands_dealt_while_the_clocks_go_back(minutes, first_at, has_offsets):
    """At 06:00 UTC on 1 November 2026, New York's clocks go from 02:00 to 01:00."""
    hands = 200 // minutes + 3
    before, night = dealt(hands, seats=1, start=datetime(2026, 10, 31, 1)), dealt(hands, seats=1, seed=2)
    for number, row in enumerate(night):
        moment = datetime(2026, 11, 1, tzinfo=UTC) + timedelta(hours=first_at, minutes=number * minutes)
        local = moment.astimezone(ZoneInfo("America/New_York")).replace(tzinfo=None)
        row["time"] = (moment if has_offsets else local).isoformat()
    rules = with_audit(time_zone="America/New_York")
    assert found(audit(before + night, rules=rules)) == []
    lost = hands // 2
    assert found(audit(before + night[:lost] + night[lost + 1 :], rules=rules), "hand") == [("gap", str(lost + 1))]


def test_a_numbering_that_starts_again_every_ninety_minutes_keeps_its_gaps():
    start = datetime(2026, 3, 14, 8)
    runs = [dealt(90, seats=1, seed=run, start=start + timedelta(minutes=90 * run)) for run in range(3)]
    del runs[1][40]
    assert found(audit([row for run in runs for row in run]), "hand") == [("gap", "41")]


@pytest.mark.parametrize(
    ("footer", "status"),
    [("Row count: 60", "pass"), ("20 hands", "pass"), ("Row count: 75", "incomplete"), ("1,060 records", "incomplete")],
)
def test_a_footers_count_of_rows_is_held_against_the_rows(footer, status):
    assert audit(as_text(dealt()) + footer)["status"] == status


def test_a_total_that_cannot_be_read_is_no_pass():
    assert list(left_out(audit(as_text([shift(drop=5)]) + "Total,,,,,0,0,5.x\n"))) == ["totals"]


def test_rules_that_no_record_was_held_to_are_no_pass():
    result = audit(room(poker_hand(1)), rules="massachusetts")
    assert (result["status"], list(left_out(result))) == ("incomplete", ["unused_rules"])


def test_a_pass_lists_what_it_compared_and_what_it_could_not():
    rows = dealt(seats=1)
    result = audit(rows, [counted_as(win_of(rows), "2026-03-14")])
    by_status = {each["check"]: each["status"] for each in result["coverage"]}
    assert (result["status"], by_status) == (
        "pass",
        dict.fromkeys(("payouts", "cards", "missing_hands", "count_against_log"), "compared")
        | dict.fromkeys(("statistics", "openers", "hold", "slips"), "out_of_scope"),
    )
    nameless = {each["check"]: each["status"] for each in audit(without(rows, "hand"))["coverage"]}
    assert (nameless["cards"], nameless["missing_hands"]) == ("out_of_scope", "out_of_scope")
    assert "nothing to compare it with" in verdict_of(saved([shift()]))


def test_a_counter_that_wraps_has_no_gap():
    rows = dealt(30, seats=1)
    for number, row in enumerate(rows):
        row["hand"] = (984 + number) % 999 + 1
    assert found(audit(rows)) == []
    assert found(audit(rows[:20] + rows[21:]), "hand") == [("gap", "6")]


def test_a_numbering_may_start_again_from_zero_or_from_one():
    first, second = two_days()
    assert found(audit([row | {"hand": row["hand"] - 1} for row in first] + second)) == []


def test_a_table_with_no_hands_on_a_day_is_named():
    first, second = two_days()
    result = audit(first + second + dealt(5, seats=1, seed=3, table="T2"))
    assert "T2 on 2026-03-15" in next(each["message"] for each in result["coverage"] if each["check"] == "idle_tables")


@pytest.mark.parametrize(
    ("heading", "cell", "status"),
    [
        ("Status", "VOID", "incomplete"),
        ("Voided", "Y", "incomplete"),
        ("Voided", "N", "pass"),
        ("Status", "OK", "pass"),
    ],
)
def test_a_void_in_an_unread_column_is_no_pass(heading, cell, status):
    assert audit([MARKED | {heading: cell}])["status"] == status


def test_the_verdict_says_how_many_voids_could_not_be_judged():
    void = one_row("Kc 9d", "As Ad 3c", pair_plus=0, action="void", paid=200)
    assert "1 could not be judged" in verdict_of(saved([void, STANDING]), rules="massachusetts")


def test_a_logs_total_may_add_up_the_seats_too():
    rows = dealt(4)
    sums = {name: sum(row[name] for row in rows) for name in ("seat", "ante", "play", "pair_plus", "paid")}
    result = audit([*rows, dict.fromkeys(rows[0], "") | sums | {"hand": "Total"}])
    assert (result["status"], result["records"]) == ("pass", counts(12))


@pytest.mark.parametrize(
    ("footer", "status", "is_named"),
    [
        ('"Total drop: $24,000.00"', "pass", False),
        ('"Total drop: $99,000.00"', "fail", False),
        ('"Total fills: $10,000; total drop: $24,001"', "fail", False),
        ("Total boxes: 3", "pass", True),
        ("Page 1 of 3", "pass", True),
        ("Page 3 of 3", "pass", False),
        ("Note: output truncated", "pass", True),
        ("2026-10-05,,MTD,,,90000,7000,250000", "pass", True),
        ("2026-10-05,,Average,20000,15000,5000,1000,12000", "pass", True),
        ("2026-10-05,,Summary,,,10000,2000,24000", "pass", False),
    ],
)
def test_what_a_sheet_says_of_itself_is_checked_or_named(footer, status, is_named):
    result = audit(as_text([table("BJ1"), table("BJ2")]) + footer)
    is_listed = any(each["check"] == "footers" for each in result["coverage"])
    assert (result["status"], is_listed, result["count"]["USD"]["win"]) == (status, is_named, "6000.00")


@pytest.mark.parametrize(
    ("last", "status", "size"),
    [
        (table("Pitch", 5), "pass", 8),
        (table("Casino War", 5), "pass", 8),
        (table("Pit 12", closer=14_000, drop=13_000), "incomplete", 4),
        (table("Blackjack", 3, drop=39_000), "incomplete", 7),
        (table("North Pit", 3, drop=36_100), "fail", 3),
    ],
)
def test_a_row_that_only_looks_like_a_total(last, status, size):
    result = audit([table("BJ1"), table("BJ2", 2), last])
    assert (result["status"], result["count"]["USD"]["win"]) == (status, f"{3_000 * size}.00")


def test_a_summary_in_a_file_of_its_own_is_not_counted():
    tables = [table("BJ1"), table("BJ2", 2)]
    result = audit(tables, [table("Cards", 3)])
    assert (result["status"], result["records"], result["count"]["USD"]["win"]) == ("pass", counts(2), "9000.00")
    assert audit(tables, [table("Pit 1", 3, drop=1)])["status"] == "incomplete"
    assert audit(tables, [*tables, table("BJ3", 7)])["count"]["USD"]["win"] == "30000.00"


def test_the_win_that_a_total_gives_is_checked():
    result = audit([table("BJ1", win=3_000), table("BJ2", win=3_000), table("Main", 2, win=6_100)])
    assert found(result, "expected", "actual") == [("conflicting_record", "6000.00", "6100.00")]


def test_the_win_that_a_duplicate_gives_is_checked():
    result = audit([table("BJ1", win=3_000)], [table("BJ1", win=3_100)])
    assert found(result, "expected", "actual") == [("count_variance", "3000.00", "3100.00")]


def test_a_shift_of_any_name_may_drop_as_much_as_the_other_two():
    result = audit([shift(name=name, drop=drop) for name, drop in (("DAY", 30), ("SWG", 50), ("GRV", 80))])
    assert (result["status"], result["count"]["USD"]["win"]) == ("pass", "160.00")


def test_a_shift_that_always_adds_up_the_others_is_the_days_total():
    drops = (("Früh", 30), ("Spät", 50), ("Tag", 80))
    rows = [shift(f"2026-10-0{day}", name, drop=day * drop) for day in (1, 2, 3) for name, drop in drops]
    assert audit(rows)["count"]["USD"]["win"] == "480.00"


@pytest.mark.parametrize("cells", [(0, 0, 0, 0, 0), ("CLOSED", "", "", "", ""), ("Closed",) * 5])
def test_a_shift_that_the_sheet_gives_as_closed(cells):
    rows = [shift(drop=10), shift("2026-03-01", "swing", "T1", *cells), shift(name="grave", drop=20)]
    assert "Pass" in verdict_of(saved(rows))
    assert "T1 on 2026-03-01, shift swing" in verdict_of(saved(rows))
    rows[2] |= {"opener": 19_000}
    assert found(audit(rows), "expected", "actual") == [("count_variance", "20000.00", "19000.00")]


def test_money_taken_at_a_table_that_the_rules_close_is_queried():
    rules = with_audit(closed={"tables": "1", "dates": "2026-10-05"})
    result = audit([table("1", game="Blackjack"), table("1", 2, game="Roulette")], rules=rules)
    assert (result["status"], result["records"]) == ("incomplete", counts(unchecked=2))


def test_a_win_and_a_loss_with_no_hands_do_not_cancel_out():
    log = [one_row(hand=day, time=f"2026-03-0{day}T20:00:00") for day in (1, 3)]
    idle = [shift("2026-03-02", "day", closer=19_300), shift("2026-03-02", "swing", opener=19_300)]
    ends = [
        counted_as(win, f"2026-03-0{day}") | {"shift": name}
        for day in (1, 3)
        for name, win in (("day", 0), ("swing", 50))
    ]
    assert list(left_out(audit(log, [*ends, *idle]))) == ["count_without_hands"]


def test_a_little_from_each_of_many_tables_is_added_up():
    rows = [row | {"table": f"T{number}"} for number in range(10) for row in changeovers([-25] * 5)]
    assert found(audit(rows), "actual") == [("count_variance", "-1250.00")]


def test_the_pit_and_the_poker_room_may_each_have_a_table_of_one_name():
    log, hands = [one_row(time="2026-10-05T10:00:00")], room(poker_hand(1, table="T1"))
    sheet = [counted_as(50, "2026-10-05") | {"game": "3CP"}, box(3, table="T1") | {"game": "Hold'em"}]
    result = audit(log, hands, sheet)
    assert (result["status"], len(result["count"]["USD"]["against_log"])) == ("pass", 2)


def test_a_game_that_two_exports_name_in_two_ways_is_one_table():
    result = audit([table("1", game="BJ")], [table("1", game="Blackjack")])
    assert (result["records"], result["count"]["USD"]["win"]) == (counts(1, duplicate=1), "3000.00")


def test_a_count_uses_only_the_rules_that_give_its_settings():
    assert list(left_out(audit([shift()], rules=["massachusetts", "holdem"]))) == ["unused_rules"]


def test_a_column_that_is_not_read_is_named_beside_the_verdict():
    coverage = audit([{"Win %": 17} | MARKED])["coverage"]
    named = [(each["status"], each["message"]) for each in coverage if each["check"] == "other_columns"]
    assert named == [("out_of_scope", "Columns that were not read: 'Win %'.")]
