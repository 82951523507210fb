"""Each shape that a casino's system exports gives the findings and the money that were put into it."""

import json
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pytest

import housesim
from tests.auditing import pit
from tests.auditing.logs import as_text, audit, counts, dealt, found, one_row, paid_for, saved, without
from tests.auditing.shapes import (
    as_json,
    as_json_lines,
    compound_file,
    grid,
    ods,
    renamed,
    transactions,
    wagers_of,
    xls,
    xlsx,
)

pytestmark = pytest.mark.slow

LOG = dealt(8)
LOG[4]["paid"] += 25
LONG = [each for row in LOG for each in wagers_of(row)]
OTHER_TABLE = dealt(8, seed=2, table="T2")
HOUSE_WIN = sum(row["ante"] + row["play"] + row["pair_plus"] - row["paid"] for row in LOG)

DAYS = [f"2026-02-{day:02}" for day in range(1, 29)]
BANKS = {"opener": 20_000, "closer": 20_000}
# Each day wins 9,000 + 2,000 - 5,000 at the table, and rakes $960.
COUNT = [{"date": day, "table": "BJ1", **BANKS, "fills": 5_000, "credits": 2_000, "drop": 9_000} for day in DAYS]
DROP = [{"date": day, "table": "P1", "hands": 240, "rake_drop": 960, "jackpot_drop": 210} for day in DAYS]
SLIPS = [
    {"date": day, "table": "BJ1", "slip": 100 + 2 * number + place, "type": kind, "amount": amount}
    for number, day in enumerate(DAYS)
    for place, (kind, amount) in enumerate((("fill", 5_000), ("credit", 2_000)))
]
COUNT_TYPES = {"opener": "Opener", "fills": "Fill", "credits": "Credit", "drop": "Drop", "closer": "Closer"}

CONTAINERS = {
    "json": as_json,
    "json lines": as_json_lines,
    "json in a wrapper": lambda rows, name: as_json({"system": "Pit", "data": {"rows": rows}}, name),
    "ods": lambda rows, name: ods(name, Sheet1=grid(rows, "Harbor Casino")),
    "xls": lambda rows, name: xls(name, Sheet1=grid(rows, "Harbor Casino")),
}


def errors(result, *keys):
    """Each finding's kind and `keys`, and then by how much too much was paid."""
    amounts = [Decimal(each["actual"]) - Decimal(each["expected"]) for each in result["findings"]]
    return [(*each, amount) for each, amount in zip(found(result, *keys), amounts, strict=True)]


def assert_is_the_log(result):
    assert (errors(result, "hand", "seat"), result["records"]) == ([("overpaid", "2", 2, 25)], counts(24))
    assert result["ledger"]["house_win"] == f"{HOUSE_WIN}.00"


def revenue(*paths, **options):
    return housesim.revenue(*paths, month="2026-02", report=False, **options).to_dict()


def assert_is_the_month(result):
    assert (result["status"], result["gross_revenue"], found(result)) == ("pass", f"{28 * 6_960}.00", [])


def refusal(*logs, **options):
    with pytest.raises(housesim.InputError) as error:
        audit(*logs, **options)
    return str(error.value)


@pytest.mark.parametrize("container", CONTAINERS)
def test_a_log_is_read_from_any_container_whatever_its_name(container):
    rows = LONG if container in ("json lines", "xls") else LOG
    assert_is_the_log(audit(Path(CONTAINERS[container](rows, "export.dat"))))


@pytest.mark.parametrize("container", CONTAINERS)
def test_the_sheets_of_a_month_are_read_from_any_container(container):
    write = CONTAINERS[container]
    slips = [SLIPS[0] | {"amount": 5_500}, *SLIPS[1:]]
    result = revenue(write(COUNT, "count"), write(DROP, "poker"), write(slips, "cage"))
    assert (errors(result), result["gross_revenue"]) == ([("count_variance", -500)], f"{28 * 6_960}.00")


@pytest.mark.parametrize("book", [ods, xls])
def test_the_dates_of_a_workbook_may_be_stored_as_dates(book):
    rows = [row | {"time": datetime.fromisoformat(row["time"])} for row in LOG]
    result = audit(Path(book("log", Sheet1=grid(rows))))
    assert found(result, "line", "time") == [("overpaid", 6, "2026-03-14T20:01:00")]


def test_an_ods_may_store_a_time_of_day():
    rows = [{"date": "2026-03-14"} | row | {"time": timedelta(hours=20, minutes=row["hand"])} for row in LOG]
    assert found(audit(Path(ods("log", Sheet1=grid(rows)))), "time") == [("overpaid", "2026-03-14T20:02:00")]


def test_a_workbook_with_a_password_or_cut_short_is_refused():
    assert "password" in refusal(compound_file("EncryptedPackage", b"secret"))
    assert "damaged" in refusal(Path(xls("log", Sheet1=grid(LOG))).read_bytes()[:1_700])
    assert "damaged" in refusal(Path(ods("log", Sheet1=grid(LOG))).read_bytes()[:1_700])


def test_a_finding_in_json_has_the_line_on_which_its_record_opens():
    assert found(audit(Path(as_json_lines(LOG, "log"))), "line") == [("overpaid", 5)]
    assert found(audit(Path(as_json(LOG, "log"))), "line") == [("overpaid", 2 + 4 * (len(LOG[0]) + 2))]
    on_one_line = audit(json.dumps(LOG))
    assert found(on_one_line, "line") == [("overpaid", 5)]
    assert any("number of its record" in note for note in on_one_line["notes"])


def test_json_may_nest_seats_in_deals_and_wagers_in_seats():
    def seat(row):
        bets = [{key: each[key] for key in ("Bet Type", "Stake", "Payout")} for each in wagers_of(row)]
        return {"seat": row["seat"], "playerCards": row["player_cards"].split(), "bets": bets}

    deals = [
        {key: LOG[first][key] for key in ("hand", "time", "table", "dealer_cards")}
        | {"seats": [seat(row) for row in LOG[first : first + 3]]}
        for first in range(0, len(LOG), 3)
    ]
    assert_is_the_log(audit(Path(as_json(deals, "deals"))))


def test_a_damaged_line_of_json_lines_costs_its_own_record():
    lines = [json.dumps(row) for row in LOG]
    lines[9] = lines[9][:40]
    result = audit("\n".join(lines))
    assert (found(result, "line"), result["records"]) == ([("overpaid", 5), ("unreadable", 10)], counts(23, rejected=1))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (json.dumps(LOG, indent=1)[:400], "is not valid JSON"),
        ("[]", "has no rows"),
        ('[["hand", "paid"], 3]', "not a list of objects"),
        (json.dumps([one_row()]).replace('"paid"', '"paid": 0, "paid"'), "has a key twice"),
    ],
    ids=["cut short", "empty", "no objects", "a key twice"],
)
def test_json_that_cannot_be_read_says_why(text, words):
    assert words in str(audit(OTHER_TABLE, text)["findings"])


def test_a_wager_has_its_own_line_and_name_in_a_finding():
    rows = [each for row in OTHER_TABLE for each in wagers_of(row)]
    place = next(place for place, row in enumerate(rows) if row["Bet Type"] == "Pair Plus")
    rows[place]["Payout"] += 5
    assert errors(audit(rows), "line", "wager") == [("overpaid", place + 2, "pair_plus", 5)]


def test_a_seat_is_replayed_from_the_line_of_any_of_its_wagers():
    place = next(place for place, row in enumerate(LONG) if row["Bet Type"] == "Play")
    first, later = (housesim.replay(saved(LONG), rules="massachusetts", line=place + each) for each in (1, 2))
    assert first.to_dict() == later.to_dict()


def test_the_wagers_of_a_seat_need_not_be_together():
    assert_is_the_log(audit(sorted(LONG, key=lambda row: row["Bet Type"])))


def test_overlapping_exports_of_wagers_are_counted_once():
    for logs in ([LONG, LONG], [LONG + LONG]):
        result = audit(*logs)
        assert (errors(result), result["records"]) == ([("overpaid", 25)], counts(24, duplicate=24))


@pytest.mark.parametrize(
    ("damage", "order"),
    [
        ({"Bet Type": "Mystery"}, "hand"),
        ({"Stake": "ten"}, "hand"),
        ({"Payout": ""}, "hand"),
        ({"Payout": "n/a"}, "hand"),
        ({"seat": ""}, "hand"),
        ({"seat": ""}, "Bet Type"),
        ({"player_cards": "Qs 7s Q?"}, "hand"),
        ({"dealer_cards": "see camera"}, "Bet Type"),
    ],
    ids=str,
)
def test_a_doubtful_wager_costs_its_seat_and_accuses_nobody(damage, order):
    rows = sorted((each for row in OTHER_TABLE for each in wagers_of(row)), key=lambda row: row[order])
    place = next(place for place, row in enumerate(rows) if row["Bet Type"] == "Play" and row["Payout"])
    rows[place] |= damage
    result = audit(rows)
    assert result["status"] != "pass"
    assert {each["kind"] for each in result["findings"]} <= {"unreadable"}
    assert 21 <= result["records"]["checked"] < 24


def test_a_blank_result_of_a_wager_is_zero_only_if_a_columns_file_says_so():
    rows = [row | {"Payout": row["Payout"] or ""} for row in LONG]
    assert "write 'blank_result: zero'" in audit(rows)["unchecked"][0]["message"]
    assert_is_the_log(audit(rows, columns={"blank_result": "zero"}))


def test_a_columns_file_says_what_the_types_of_wager_are():
    rows = [row | {"Bet Type": row["Bet Type"].replace("Pair Plus", "Side A")} for row in LONG]
    rows.append(rows[-1] | {"Bet Type": "Toke", "Stake": 5, "Payout": 0})
    assert_is_the_log(audit(rows, columns={"types": {"Side A": "pair_plus", "Toke": "ignore"}}))
    assert "is no wager or amount" in refusal(rows, columns={"types": {"Side A": "pair_minus"}})


def test_a_seats_total_on_each_of_its_wagers_is_not_added_up():
    assert "may be their total" in refusal([each | {"Payout": row["paid"]} for row in LOG for each in wagers_of(row)])


def test_wagers_may_rightly_get_the_same_back():
    cards = {"player_cards": "Ah Ad 7c 5s 2d", "dealer_cards": "Qh Jd 8c 4s 3d"}
    bets = ({"wager": "ante", "stake": 10, "paid": 20}, {"wager": "raise", "stake": 20, "paid": 20})
    rows = [{"hand": hand, **cards, **bet} for hand in (1, 2) for bet in bets]
    assert audit(rows, rules="caribbean-stud")["records"] == counts(2)


def test_wagers_are_never_read_as_seats():
    assert "write 'wager: Spot Code' and 'stake: Stake'" in refusal(
        renamed(LONG, **{"Bet Type": "Spot Code"}), columns={"ante": "Stake", "play": "Stake", "paid": "Payout"}
    )


def test_another_game_may_have_a_row_for_each_wager():
    seats = pit.dealt("caribbean-stud", hands=6)
    rows = [
        shared | {"wager": name, "stake": row[name], "paid": row["paid"] * (name == "ante")}
        for row, shared in zip(seats, without(seats, "ante", "raise", "paid"), strict=True)
        for name in ("ante", "raise")
        if row[name]
    ]
    as_net = [each | {"net": row["paid"] - row["stake"]} for row, each in zip(rows, without(rows, "paid"), strict=True)]
    result = audit(as_net, rules="caribbean-stud")
    assert (result["status"], result["records"]) == ("pass", counts(18))


def test_counts_and_poker_drop_may_have_a_row_for_each_transaction():
    count = transactions(COUNT, **COUNT_TYPES)
    count[1:2] = [count[1] | {"Amount": 1_500}, count[1] | {"Amount": 3_500}]
    drop = transactions(DROP, rake_drop="Rake", jackpot_drop="Jackpot")
    assert_is_the_month(revenue(saved(count, "count.csv"), saved(drop, "poker.csv"), saved(SLIPS, "cage.csv")))


@pytest.mark.parametrize("damage", [{"Type": "Mystery"}, {"Amount": "n/a"}, {"Type": "Opener"}, {"date": "?"}], ids=str)
def test_a_doubtful_transaction_costs_its_count(damage):
    rows = transactions(COUNT[:3], **COUNT_TYPES)
    rows[6] |= damage
    result = audit(rows, rules=None)
    assert {each["kind"] for each in result["findings"]} == {"unreadable"}
    assert result["records"]["checked"] == 2


def test_a_void_transaction_is_left_out():
    rows = [row | {"Status": ""} for row in transactions(COUNT, **COUNT_TYPES)]
    rows.insert(2, rows[1] | {"Status": "Void"})
    assert_is_the_month(revenue(saved(rows, "count.csv"), saved(DROP, "poker.csv")))


def test_headings_may_take_two_rows():
    groups = ["Hand", "Time", "Table", "Dealer", "Seat", "Player", "Cards", "", "Bets", "", "", "Action", "Paid"]
    own = [*[""] * 6, "Player", "Dealer", "Ante", "Play", "Pair Plus", "", ""]
    assert_is_the_log(audit(Path(xlsx("log.xlsx", ["G1:H1", "I1:K1", "A1:A2"], Log=[groups, own, *grid(LOG)[1:]]))))
    count = [["Date", "Table", "Inventory", "", "Slips", "", "Drop"], ["", "", "Opener", "Closer", "Fills", "Credits"]]
    drop = [["Date", "Table", "Hands", "Drop", ""], ["", "", "", "Rake", "Jackpot"]]
    books = ods("count", Sheet1=count + grid(COUNT)[1:]), xls("poker", Sheet1=drop + grid(DROP)[1:])
    assert_is_the_month(revenue(*books))


@pytest.mark.parametrize("place", ["title", "sheet", "file", "section"])
def test_the_table_of_a_log_may_be_only_in_a_title_or_a_name(place):
    first, second = without(LOG, "table"), without(OTHER_TABLE, "table")
    paths = {
        "title": lambda: [xlsx("log.xlsx", A=grid(first, "Table: T1"), B=grid(second, "Table: T2"))],
        "sheet": lambda: [ods("log.ods", T1=grid(first), T2=grid(second))],
        "file": lambda: [saved(first, "hands_T1.csv"), saved(second, "hands_T2.csv")],
        "section": lambda: [saved(f"Table T1\n{as_text(first)}\nTable T2\n{as_text(second)}")],
    }[place]()
    result = audit(*map(Path, paths))
    assert (found(result, "table", "hand"), result["records"]) == ([("overpaid", "T1", "2")], counts(48))
    assert any("the table was taken from" in note for note in result["notes"])


def test_a_date_in_a_name_is_the_gaming_day_of_a_night():
    rows = dealt(8, start=datetime(2026, 3, 14, 23, 56))
    rows[-1]["paid"] += 5
    log = saved([row | {"time": row["time"][11:]} for row in rows], "T1 2026-03-14.csv")
    result = audit(Path(log), rules={"extends": "massachusetts", "audit": {"gaming_day_starts": "06:00"}})
    assert found(result, "time") == [("overpaid", "2026-03-15T00:03:00")]


def test_the_dates_and_tables_of_a_month_may_be_only_in_names_and_titles():
    for count, drop in zip(COUNT, DROP, strict=True):
        saved(without([count], "date", "table"), f"month/count_BJ1_{count['date']}.csv")
        saved(f"Gaming date: {drop['date']}\n{as_text(without([drop], 'date'))}", f"month/{drop['date'][-2:]}.csv")
    slips = xlsx("cage.xlsx", **{day: grid(without(SLIPS[2 * n : 2 * n + 2], "date")) for n, day in enumerate(DAYS)})
    assert_is_the_month(revenue("month", slips))


def test_files_with_the_same_bytes_are_copies_unless_their_names_place_them():
    names = ("2026-02-01.csv", "2026-02-02.csv", "2026-02-02 (1).csv", "backup.csv")
    paths = [Path(saved(without(COUNT[:1], "date"), name)) for name in names]
    result = audit(*paths, paths[1], rules=None)
    assert result["records"] == counts(2, duplicate=3)
    assert any("only their names differ from an earlier file: 2026-02-02.csv." in note for note in result["notes"])
    assert audit(*(Path(saved(DROP[:1], name)) for name in names), rules=None)["records"] == counts(1, duplicate=3)


@pytest.mark.parametrize("name", ["count", "count 03-04-2026", "count 2026-02-01 to 2026-02-07", "exported 2026-02-09"])
def test_a_date_that_is_in_doubt_is_not_taken(name):
    assert "no column for date" in refusal(Path(saved(without(COUNT[:1], "date"), f"{name}.csv")), rules=None)


def test_a_title_that_disagrees_with_its_sheets_name_is_refused():
    book = xlsx("log.xlsx", T2=grid(without(LOG, "table"), "Table: T1"))
    assert "the title gives the table as 'T1', and the sheet's name as 'T2'" in refusal(Path(book))


def test_names_that_only_tell_copies_apart_are_no_tables():
    rows = without(LOG, "table")
    result = audit(Path(saved(rows, "K1.csv")), Path(saved(rows[3:], "K2.csv")), Path(saved(rows, "K3.csv")))
    assert result["records"] == counts(24, duplicate=45)


def test_a_columns_file_can_refuse_what_a_name_gives():
    log = Path(saved(without(LOG, "table"), "T9.csv"))
    assert found(audit(log), "table") == [("overpaid", "T9")]
    assert found(audit(log, columns={"table": "none"}), "table") == [("overpaid", None)]


@pytest.mark.parametrize("gap", [" ", "", ","])
def test_cards_may_have_the_suit_first(gap):
    def turned(cards):
        return gap.join(suit.upper() + rank.replace("T", "10") for rank, suit in cards.split())

    assert_is_the_log(audit([row | {key: turned(row[key]) for key in ("player_cards", "dealer_cards")} for row in LOG]))


def as_winnings(rows):
    no_prizes = {"pair_plus_pays": dict.fromkeys(("straight_flush", "three_of_a_kind", "straight", "flush", "pair"), 0)}

    def stakes_back(row):
        on_both = paid_for(row | {"pair_plus": 0}, ante_bonus_pays={})
        on_pair_plus = paid_for(row, **no_prizes) - paid_for(row | {"pair_plus": 0})
        return bool(on_both) * (row["ante"] + row["play"]) + on_pair_plus

    return [row | {"paid": row["paid"] - stakes_back(row)} for row in rows]


def as_house_net(rows):
    nets = (row["ante"] + row["play"] + row["pair_plus"] - row["paid"] for row in rows)
    return [row | {"net": net} for row, net in zip(without(rows, "paid"), nets, strict=True)]


@pytest.mark.parametrize(("shape", "line"), [(as_winnings, "paid_is: winnings"), (as_house_net, "net_is: house")])
def test_the_diagnosis_names_the_setting_that_reads_a_result(shape, line, write):
    assert f"write '{line}' in a --columns file" in str(audit(shape(LOG))["diagnosis"])
    columns = write("columns.yaml", f"version: 1\n{line}\n")
    assert_is_the_log(housesim.audit("log1.csv", rules="massachusetts", columns=columns, out="out").to_dict())
    assert housesim.verify("out").to_dict()["status"] == "pass"


def test_winnings_alone_are_settled_in_batches_with_corrections_and_blanks():
    rows = dealt(150, seed=3)
    for number, row in enumerate(rows):
        row |= {"ante": row["ante"] + number, "play": (row["ante"] + number) * bool(row["play"])}
        row["paid"] = paid_for(row)
    rows = as_winnings(rows)
    rows[7]["paid"] += 3
    rows[8]["paid"] += 4
    rows[20]["paid"] = ""
    rows.append(rows[8] | {"action": "correction", "paid": -4})
    result = audit(rows, columns={"paid_is": "winnings"})
    assert errors(result, "line") == [("overpaid", 9, 3)]
    assert result["records"] == counts(450, unchecked=1)


def test_several_columns_may_be_summed_into_one():
    log = [rest | {"Chips": row["paid"] - 1, "Cash": 1} for row, rest in zip(LOG, without(LOG, "paid"), strict=True)]
    assert_is_the_log(audit(log, columns={"paid": ["Chips", "Cash"]}))
    count = [row | {"Bills": "$8,000.00", "Tickets": 1_000, "Coin": ""} for row in without(COUNT, "drop")]
    drop = [row | {"Box A": 900, "Box B": 60} for row in without(DROP, "rake_drop")]
    columns = {"drop": ["Bills", "Tickets", "Coin"], "rake_drop": ["Box A", "Box B"]}
    assert_is_the_month(revenue(saved(count, "count.csv"), saved(drop, "poker.csv"), columns=columns))
    assert "added up twice" in refusal(log, columns={"paid": ["Chips", "chips"]})


def test_many_small_files_give_what_each_gives_alone():
    """They are read together, yet each has its own lines, totals and way of writing amounts."""
    tables = [dealt(4, seed=seed, table=f"T{seed}") for seed in range(1, 7)]
    tables[1][3]["paid"] += 5
    tables[2][5]["ante"] = "ten"
    tables[3] = [row | {"paid": f"{row['paid']},00"} for row in tables[3]]
    texts = [as_text(rows) for rows in tables]
    texts[4] = f"Harbor Casino\n\n{texts[4]}Total{',' * 12}1\n"
    paths = [Path(saved(text, f"{number}.csv")) for number, text in enumerate(texts)]
    together = audit(*paths)
    expected = [("conflicting_record", "4.csv", 16), ("overpaid", "1.csv", 5), ("unreadable", "2.csv", 7)]
    assert (sorted(found(together, "file", "line")), together["records"]) == (expected, counts(71, rejected=1))
    assert sorted(each for path in paths for each in found(audit(path), "file", "line")) == expected


def test_many_small_files_of_wagers_keep_their_own_seats_and_lines():
    texts = [f"Harbor Casino\n{as_text(rows)}Total{',' * 9}1,\n" for rows in (LONG, LONG[:-1] + LONG[-1:] * 2)]
    other = [each for row in OTHER_TABLE for each in wagers_of(row)]
    place = next(place for place, row in enumerate(other) if row["Bet Type"] == "Pair Plus")
    other[place]["Payout"] += 5
    texts.append(f"{as_text(other)}Total{',' * 9}2,\n")
    result = audit(*texts)
    assert sorted(each for each in found(result, "file", "wager") if each[0] == "overpaid") == [
        ("overpaid", "log1.csv", "ante"),
        ("overpaid", "log3.csv", "pair_plus"),
    ]
    assert result["findings"][-1]["line"] == place + 2
    assert result["records"] == counts(48, rejected=1, duplicate=23)
    assert f"'Stake: 2, on line {len(other) + 2}' in log3.csv" in str(result["coverage"])


def test_many_small_files_of_transactions_make_a_month():
    for number, count in enumerate(COUNT):
        saved(transactions([count], **COUNT_TYPES), f"month/count{number}.csv")
        saved(SLIPS[2 * number : 2 * number + 2], f"month/cage{number}.csv")
        drop = transactions(without(DROP[:1], "date"), rake_drop="Rake", jackpot_drop="Jackpot")
        saved(drop, f"month/poker {count['date']}.csv")
    saved(as_text(transactions(COUNT[:1], **COUNT_TYPES), lineterminator="\r\n"), "month/again.csv")
    assert_is_the_month(revenue("month"))


def test_one_files_dates_do_not_settle_those_of_another():
    sure, unsure = (transactions([COUNT[0] | {"date": day}], **COUNT_TYPES) for day in ("13/02/2026", "03/02/2026"))
    assert found(audit(sure, unsure, rules=None), "file") == [("unreadable", "log2.csv")]


def test_a_transaction_at_midnight_belongs_to_the_gaming_day_before():
    entries = [
        ("01 06:00", "Opener", 900),
        ("02 00:00", "Fill", 50),
        ("02 05:00", "Drop", 80),
        ("02 06:00", "Closer", 900),
    ]
    rows = [{"Date": f"2026-03-{at}", "Table": "T1", "Type": kind, "Amount": units} for at, kind, units in entries]
    result = audit(rows, rules=None)
    assert (result["status"], result["count"]["USD"]["win"]) == ("pass", "30.00")
