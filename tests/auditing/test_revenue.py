"""A month's gross gaming revenue and its tax, worked by hand for each jurisdiction."""

import json
from pathlib import Path

import pytest

import housesim
from tests.auditing.logs import dealt, saved, without
from tests.auditing.test_count_sheets import shift
from tests.auditing.test_no_false_pass import left_out, with_audit
from tests.auditing.test_poker_room import box

DAYS = [f"2026-02-{day:02}" for day in range(1, 29)]
# Each day wins $4,000 of a $9,000 drop: $112,000 in the month.
COUNT = [shift(day, fills=5_000, drop=9_000) | {"game": "Blackjack", "markers": 0, "coupons": 0} for day in DAYS]
POKER = [box(100, 20, 40, day=day) for day in DAYS]
WON = {"date": DAYS[6], "tournament": "Weekly", "buy_ins": 5_000, "fees": 700, "prizes": 5_000}
LOST = {"date": DAYS[13], "tournament": "Guarantee", "buy_ins": 8_000, "fees": 800, "prizes": 10_000}
SOURCE = {"says": "So it is.", "citation": "Our controls, 4", "evidence": "primary"}


def changed(**cells):
    return [COUNT[0] | cells, *COUNT[1:]]


def adjustment(**amounts):
    return [{"date": DAYS[2], **amounts, "reason": "See the memo"}]


def revenue(*sheets, month="2026-02", **options):
    paths = [saved(rows, f"sheet{number}.csv") for number, rows in enumerate(sheets, 1)]
    return housesim.revenue(*paths, month=month, **{"report": False, **options}).to_dict()


def test_the_month_adds_up_by_game_by_day_and_by_input():
    march = [shift("2026-03-01", drop=77) | {"game": "Blackjack"}]
    result = revenue(COUNT, POKER, [WON], adjustment(table="T1", adjustment="-25.50"), march)
    assert (result["status"], result["gross_revenue"], result["tax"]["status"]) == ("pass", "115474.50", "not_checked")
    assert [tuple(game.values()) for game in result["by_game"]] == [
        ("Blackjack", "252000.00", "112000.00", 4 / 9, "-25.50", "111974.50"),
        ("Poker", None, "2800.00", None, "0.00", "2800.00"),
        ("Tournaments", None, "700.00", None, "0.00", "700.00"),
    ]
    assert [day["revenue"] for day in result["by_day"][1:7:5]] == ["4100.00", "4800.00"]
    assert [(each["records"], each["revenue"]) for each in result["by_input"]] == [
        (28, "112000.00"), (28, "2800.00"), (1, "700.00"), (1, "-25.50")
    ]  # fmt: skip
    assert (result["ledger"]["reconciled"], result["ledger"]["accounts"]["cage:fills"]) == (True, "140000.00")


@pytest.mark.parametrize(("category", "tax"), [(1, "27987.50"), ("2", "54855.50")])
def test_massachusetts_deducts_coupons_and_taxes_by_license(category, tax):
    result = revenue(changed(coupons=50), jurisdiction="massachusetts", license_category=category)
    assert (result["status"], result["gross_revenue"], result["tax"]["amount"]) == ("pass", "111950.00", tax)
    assert result["tax"]["citation"] == "G.L. c. 23K, § 55"


def test_pennsylvania_adds_a_tax_on_automated_tables():
    machine = [shift(day, table="E1", drop="100.01") | {"game": "Roulette"} for day in DAYS]
    plain = revenue(COUNT, machine, jurisdiction="pennsylvania")
    assert [each["amount"] for each in plain["tax"]["lines"]] == ["13776.03", "2296.01", "0.00"]
    assert revenue(COUNT, machine, jurisdiction="pennsylvania", automated_tables="e1")["tax"]["amount"] == "17024.14"


@pytest.mark.parametrize(("other", "tax"), [(0, "4540.00"), ("$30,000", "5020.00"), (1_000_000, "7560.00")])
def test_nevada_has_brackets_over_all_gaming_revenue(other, tax):
    assert revenue(COUNT, jurisdiction="nevada", other_revenue=other)["tax"]["amount"] == tax


def test_nevada_counts_credit_when_it_is_repaid():
    count, options = changed(markers=3_000), {"jurisdiction": "nevada", "other_revenue": 0}
    result = revenue(count, adjustment(credit_collected=1_200), **options)
    assert (result["status"], result["gross_revenue"]) == ("pass", "113200.00")
    assert "rule_for_credit" in left_out(revenue(count, **options))
    assert revenue(count, adjustment(credit_collected=1_200), jurisdiction="maryland")["gross_revenue"] == "115000.00"


@pytest.mark.parametrize("place", ["maryland", "nevada"])
def test_a_tournaments_loss_offsets_nothing(place):
    result = revenue(COUNT, [WON, LOST], jurisdiction=place)
    assert (result["gross_revenue"], result["items"]["tournament_losses"]) == ("112700.00", "1200.00")


@pytest.mark.parametrize(
    ("sheets", "options", "words"),
    [
        ([COUNT], {"jurisdiction": "massachusetts"}, "--license-category 1 or 2"),
        ([COUNT], {"rules": "massachusetts"}, "--license-category"),
        ([COUNT], {"jurisdiction": "nevada"}, "--other-revenue"),
        ([COUNT], {"jurisdiction": "maryland"}, "no tax rates"),
        ([COUNT], {"jurisdiction": "ohio"}, "no tax rates"),
        ([changed(coupons=50)], {"jurisdiction": "pennsylvania"}, "coupons"),
        ([COUNT, [LOST]], {"jurisdiction": "massachusetts", "license_category": 1}, "tournament losses"),
        ([changed(fills=200_000)], {"jurisdiction": "pennsylvania"}, "has a loss"),
        ([changed(drop="€9000")], {"jurisdiction": "pennsylvania"}, "currency is USD"),
    ],
)
def test_a_tax_that_depends_on_what_is_not_known_is_not_checked(sheets, options, words):
    result = revenue(*sheets, **options)
    assert (result["status"], result["tax"]["status"], result["tax"]["amount"]) == ("incomplete", "not_checked", None)
    assert words in result["tax"]["reason"]


def test_a_month_with_days_missing_is_no_pass_unless_they_were_closed():
    assert "2026-02-27 to 2026-02-28" in left_out(revenue(COUNT[:-2]))["missing_days"]
    assert "poker" in left_out(revenue(COUNT, POKER[1:]))["missing_days"]
    closed = with_audit(closed={"from": "2026-02-27"}) | {"jurisdiction": "none"}
    assert revenue(COUNT[:-2], rules=closed)["status"] == "pass"


def test_only_the_months_own_findings_fail_it_and_they_can_be_explained():
    march = [shift("2026-03-01", opener=15_000) | {"game": "Blackjack"}]
    assert revenue(COUNT, march)["status"] == "pass"
    result = revenue(changed(closer=19_000))
    assert (result["status"], result["gross_revenue"]) == ("fail", "111000.00")
    register = saved(f"id,status,by,reason\n{result['findings'][0]['id']},explained,AB,Recounted\n", "register.csv")
    assert revenue(changed(closer=19_000), exceptions=register)["status"] == "pass"


def test_hands_give_the_revenue_only_of_a_table_that_was_not_counted():
    log = dealt(5)
    win = sum(row["ante"] + row["play"] + row["pair_plus"] - row["paid"] for row in log)
    options = {"month": "2026-03", "rules": "massachusetts"}
    assert revenue(log, **options)["gross_revenue"] == f"{win}.00"
    result = revenue(log, [shift("2026-03-14", fills=5_000, drop=5_001 + win)], **options)
    assert [(game["name"], game["win"]) for game in result["by_game"]] == [("Three Card Poker", f"{win + 1}.00")]


def test_hands_stand_in_for_a_count_only_on_the_days_that_it_lacks():
    log = dealt(5)
    win = sum(row["ante"] + row["play"] + row["pair_plus"] - row["paid"] for row in log)
    assert revenue(log, COUNT, month="2026-03", rules="massachusetts")["gross_revenue"] == f"{win}.00"


SECOND = [box(70, 9, 30, day=day, table="P2", dealer="E2") for day in DAYS]
BOTH = {"hands": 70, "rake_drop": 170, "jackpot_drop": 29}
LATER = WON | {"date": DAYS[13], "fees": 800}
SUMMED = {"date": DAYS[-1], "buy_ins": 10_000, "fees": 1_500, "prizes": 10_000}


@pytest.mark.parametrize(
    ("sheets", "status", "total"),
    [
        (
            [[x for a, b in zip(POKER, SECOND, strict=True) for x in (a, b, a | BOTH | {"dealer": "Total"})]],
            "pass",
            4_760,
        ),
        ([POKER + SECOND + [row | BOTH | {"table": "Room", "dealer": ""} for row in POKER]], "incomplete", 4_760),
        ([POKER, without(POKER, "dealer")], "pass", 2_800),
        ([without(POKER, "dealer", "shift", "hands", "jackpot_drop"), POKER], "pass", 2_800),
        ([POKER, [without(POKER, "dealer")[0] | {"rake_drop": 99}]], "fail", 2_800),
        ([[WON, LATER, WON | SUMMED | {"tournament": "Total"}]], "pass", 1_500),
        ([[WON, LATER, WON | SUMMED | {"tournament": "February"}]], "incomplete", 1_500),
        ([[WON | {"tournament": "Total Knockout"}]], "pass", 700),
        ([[*adjustment(adjustment=-5), adjustment(adjustment=-5)[0] | {"reason": "Total"}]], "pass", -5),
        ([[WON | {"date": f"{DAYS[6]} 11:00"}, LATER | {"date": f"{DAYS[6]} 19:00"}]], "pass", 1_500),
    ],
)
def test_no_total_or_summary_is_counted_again(sheets, status, total):
    result = revenue([row | {"table": "B1"} for row in COUNT], *sheets)
    assert (result["status"], result["gross_revenue"]) == (status, f"{112_000 + total}.00")


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ([row | {"table": "T-01"} for row in COUNT], "spell it one way"),
        (POKER + SECOND[:11] + SECOND[12:], "no row for P2 on 2026-02-12"),
        ([POKER[0] | {"rake_drop": 100_000}, *POKER[1:]], "1,000 times the usual high"),
        ([POKER[0] | {"rake_drop": 0}, *POKER[1:]], "no rake at all"),
        ([WON | {"date": "2062-02-07"}], "mistyped"),
        ([WON | {"prizes": 0}], "paid no prizes"),
    ],
)
def test_a_record_that_looks_wrong_or_lost_is_no_pass(sheet, words):
    result = revenue(COUNT, sheet)
    assert (result["status"], words in str([result["unchecked"], left_out(result)])) == ("incomplete", True)


def test_a_poker_table_that_may_be_in_the_count_under_another_name_is_no_pass():
    count = [shift(day, table="Poker 1", drop=100) for day in DAYS]
    assert "count_against_boxes" in left_out(revenue(count, POKER))


def test_a_shift_with_no_poker_box_is_no_pass_unless_the_room_was_closed():
    sheet, clock = POKER + [row | {"shift": "night"} for row in POKER[:-3]], {"day": "06:00", "night": "18:00"}
    rules = with_audit(shifts=clock) | {"jurisdiction": "none"}
    assert "night shift on 2026-02-26" in left_out(revenue(sheet, rules=rules))["missing_boxes"]
    rules["audit"]["closed"] = {"tables": "poker", "shifts": "night", "from": "2026-02-26"}
    assert "missing_boxes" not in left_out(revenue(sheet, rules=rules))


def test_a_tournament_of_two_days_is_one_event():
    first = WON | {"tournament": "Main, Day 1", "prizes": 0}
    last = {"date": DAYS[7], "tournament": "Main, Day 2", "buy_ins": 0, "fees": 0, "prizes": 5_000}
    result = revenue(COUNT, [first, last], jurisdiction="nevada", other_revenue=0)
    assert (result["status"], result["gross_revenue"]) == ("pass", "112700.00")


def own_pack(**tax):
    return {"name": "Ours", "revenue": {"formula": SOURCE, "taxes": [{"name": "Duty", **SOURCE, **tax}]}}


@pytest.mark.slow
def test_a_return_under_a_users_pack_is_written_and_verified(cli):
    saved(json.dumps(own_pack(rate="10%")), "ours.yaml")
    arguments = "--month 2026-02 --jurisdiction ours.yaml --out return --format pdf,xlsx --json"
    code, out, _ = cli("revenue", saved(COUNT), *arguments.split())
    assert (code, json.loads(out)["tax"]["amount"]) == (0, "11200.00")
    Path("ours.yaml").unlink()
    assert housesim.verify("return").status == "pass"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"month": "February"}, "'February' is no month"),
        ({"month": "2026-05"}, "the records are of 2026-02-01 to 2026-02-28"),
        ({"jurisdiction": "atlantis"}, "jurisdiction"),
        ({"jurisdiction": "massachusetts", "license_category": 3}, "write 1 or 2"),
        ({"jurisdiction": "massachusetts", "other_revenue": 5}, "other-revenue: no tax"),
        ({"jurisdiction": "nevada", "other_revenue": "plenty"}, "other-revenue: 'plenty'"),
        ({"jurisdiction": "pennsylvania", "automated_tables": ["E9"]}, "no table or game called 'E9'"),
        ({"jurisdiction": own_pack()}, "rate: is missing"),
        ({"jurisdiction": own_pack(rate="5%", rates="6%")}, "unknown key 'rates'"),
        ({"jurisdiction": own_pack(brackets=[{"up_to": 9, "rate": "1%"}])}, "the last none"),
    ],
)
def test_bad_arguments_are_refused(options, words):
    with pytest.raises(housesim.InputError, match=words):
        revenue(COUNT, **options)


def test_an_adjustment_with_no_amount_is_no_pass():
    result = revenue(COUNT, adjustment(adjustment="n/a") + adjustment(adjustment=5))
    assert (result["status"], result["findings"][0]["message"]) == ("incomplete", "adjustment: is blank")
