"""`rake` on hands worked out on paper, on simulated logs, and through its report."""

import json
import os
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest

import housesim
from tests.histories.hands import FORMATS, PHH, STARS, ohh, phh, raked, stars


def schedule(jackpot=None, **rake):
    return {"game": "poker", "rake": rake, **({"jackpot": jackpot} if jackpot else {})}


TO_5, TO_6 = (schedule(percent=10, cap=cap, round_down_to=1, no_flop_no_drop=True) for cap in (5, 6))
BY_TIME = schedule(method="time", fee=6, minutes=30)
# B wins the last pot, before the flop, and A wins the others. They were raked at 10% to $5.
POTS = raked(1, 18, 100) + raked(2, 58, 500) + raked(3, 60, 500) + raked(4, 200, 500) + raked(5, 40, 0, flop=False)


def rake(text, *schedules, **options):
    Path("hands.txt").write_text(text, encoding="utf-8")
    return housesim.rake("hands.txt", schedule=schedules, **{"report": False} | options).to_dict()


def column(rows, key, value="change"):
    return {row[key]: row[value] for row in rows}


def at(*times, table="Lyra", first=1):
    """A pot of $20 with a rake of $2 at each time."""
    return "".join(
        raked(number, 20, 200, table=table, time=f"2026/03/01 {time}:00 ET") for number, time in enumerate(times, first)
    )


def test_a_higher_cap_is_paid_by_the_winners_of_large_pots():
    result = rake(POTS, TO_5, TO_6)
    own, higher = result["schedules"]
    assert (result["status"], result["hands"], result["pots"]) == ("complete", 5, "376.00")
    assert (result["recorded"]["total"], result["recorded"]["per_hand"]) == ("16.00", 3.2)
    assert (own["total"], own["change"], own["cap_rate"]) == ("16.00", "0.00", 0.6)
    assert [higher[key] for key in ("total", "per_hand", "change", "change_rate")] == ["18.00", 3.6, "2.00", 0.125]
    assert column(higher["by_player"], "player") == {"A": "2.00", "B": "0.00"}
    sizes = {"5 to under 10": "0.00", "20 to under 50": "1.00", "100 to under 200": "1.00"}
    assert column(higher["by_pot_size"], "pot") == sizes
    assert result["notes"][0].startswith("Play is held as it was")


def test_the_rake_at_each_cap():
    # With no cap the pots pay 1, 5, 6 and 20.
    by_cap = column(rake(POTS, TO_6)["schedules"][0]["by_cap"], "cap", "from_pots")
    assert [by_cap[f"{cap}.00"] for cap in (0, 1, 5, 6, 12)] == ["0.00", "4.00", "16.00", "18.00", "24.00"]


@pytest.mark.parametrize(
    ("config", "total", "drop"),
    [
        (schedule(percent=10, cap=5), "20.80", "0.00"),
        (schedule(percent=5, round_down_to=1, rounding="half-up"), "19.00", "0.00"),
        (schedule(percent=10, cap={2: 1, 3: 5}), "5.00", "0.00"),
        (schedule(method="incremental", steps=[{"pot": 20, "take": 1}, {"pot": 60, "take": 2}]), "8.00", "0.00"),
        (schedule({"drop": 1, "min_pot": 20}, percent=10, cap=1, no_flop_no_drop=True), "4.00", "3.00"),
        (schedule({"drop": 1}, method="per-hand", fee="0.50"), "5.00", "5.00"),
        ({"game": "poker"}, "0.00", "0.00"),
        ("holdem", "16.00", "0.00"),
    ],
)
def test_each_method(config, total, drop):
    (result,) = rake(POTS, config)["schedules"]
    assert (result["total"], result["jackpot_drop"]) == (total, drop)
    assert Decimal(result["change"]) == Decimal(total) - 16
    for rows in ("by_player", "by_pot_size", "by_stakes", "by_game", "by_players"):
        assert sum(Decimal(row["change"]) for row in result[rows]) == Decimal(total) - 16


@pytest.mark.parametrize("text", FORMATS.values(), ids=FORMATS)
def test_who_pays_with_a_side_pot(text):
    # Ann won 61 and paid the rake of 3. Bob won 60, so he pays 60/121 of a rake from each pot.
    main, each = (schedule(percent=10, taken_from=source) for source in ("main-pot", "each-pot"))
    changes = [column(x["by_player"], "player") for x in rake(text, main, each)["schedules"]]
    nothing = {"Cy": "0.00", "Dee": "0.00"}
    assert changes == [{"Ann": "9.10", "Bob": "0.00"} | nothing, {"Ann": "3.10", "Bob": "6.00"} | nothing]


@pytest.mark.parametrize("source", ["main-pot", "each-pot"])
def test_odd_chips_do_not_move_the_rake_between_players(source):
    short_stacks = [{"style": "random", "buy_in": chips} for chips in (81, 93, 127, 160, 199)]
    table = {"extends": "omaha-8", "betting": "no-limit", "rake": {"taken_from": source}, "seats": short_stacks}
    assert housesim.run(table, hands=400, log="hands.phhs", report=False).play.side_pot_rate > 0.1
    (own,) = housesim.rake("hands.phhs", schedule=table, report=False).schedules
    assert [row.change for row in own.by_player] == [0] * 5


def test_by_stakes_game_and_players():
    play = "A: posts small blind $1; B: posts big blind $2; *** HOLE CARDS ***; A: raises $2 to $4; B: folds"
    play += "; Uncalled bet ($2) returned to A; A collected $4 from pot"
    limit = stars("Omaha Limit ($2/$4 USD)", {"B": "$50", "A": "$50"}, play, "$4 | Rake $0", 9)
    (result,) = rake(POTS + STARS + limit, schedule(percent=50, cap={2: 1, 4: 7}))["schedules"]
    assert column(result["by_stakes"], "stakes", "total") == {"$2.00 big blind": "12.00", "$2.00/$4.00 limit": "1.00"}
    assert column(result["by_game"], "game") == {"No-limit Hold'em": "-7.00", "Limit Omaha": "1.00"}
    assert column(result["by_players"], "players", "total") == {2: "6.00", 4: "7.00"}


def test_a_schedule_that_changes_by_table_and_date():
    changes = [{"tables": ["Vega"], "rake": {"cap": 1}}, {"from": "2026-03-02", "rake": {"percent": 5}}]
    later = raked(3, 30, 0, time="2026/03/05 20:00:00 ET")
    text = raked(1, 30, 0) + raked(2, 30, 0, table="Vega") + later
    assert rake(text, schedule(percent=10) | {"changes": changes})["schedules"][0]["total"] == "5.50"
    (left_out,) = rake(PHH, schedule(percent=10) | {"changes": changes})["left_out"]
    assert "the rules differ by table, and the record names none" in left_out["reason"]


def test_table_hours_leave_out_the_time_that_a_table_was_closed():
    # Six hands of ten minutes each, in no order.
    result = rake(at("23:10", "20:00", "20:10", "23:00") + at("20:05", "20:15", table="Vega", first=5), TO_5)
    assert (result["table_hours"], result["recorded"]["per_hour"], result["schedules"][0]["per_hour"]) == (1, 12, 12)


def test_a_time_charge_falls_due_at_the_first_hand_of_each_period():
    # The periods start at 20:00, 20:30 and 21:00, and at 23:20 when the table opens again.
    text = at("20:00", "20:29", "20:35", "20:59", "21:01", "23:20", "23:45")
    (result,) = rake(text, BY_TIME)["schedules"]
    assert (result["total"], result["fees"], result["change"]) == ("48.00", "48.00", "34.00")
    assert column(result["by_player"], "player") == {"A": "10.00", "B": "24.00"}
    assert column(result["by_pot_size"], "pot") == {"10 to under 20": "-14.00", "Seat fees": "48.00"}
    assert rake(at("20:00", "20:25"), schedule(method="time", fee=1, minutes=10))["schedules"][0]["total"] == "6.00"


def test_without_times_the_hours_and_a_time_charge_are_not_known():
    result = rake(PHH, TO_5, BY_TIME)
    known, unknown = result["schedules"]
    assert (result["status"], result["table_hours"], known["total"], known["per_hour"]) == (
        "incomplete",
        None,
        "5.00",
        None,
    )
    assert (unknown["total"], unknown["per_hand"], unknown["change"]) == (None, None, None)
    assert sum("not known: the records have 1 hand with no table or time" in note for note in result["notes"]) == 2
    assert rake(PHH, TO_5)["status"] == "complete"


UNPAID = PHH.replace("finishing_stacks = [99, 0, 58, 210]\n", "").replace("1001", "1002")


def test_a_rake_that_no_record_shows_is_not_known():
    result = rake(UNPAID, TO_5)
    (applied,) = result["schedules"]
    assert (result["status"], result["hands"], result["recorded"]["total"]) == ("incomplete", 1, None)
    assert (applied["total"], applied["change"], applied["by_player"][0]["player"]) == ("5.00", None, "Ann")


def test_hands_with_and_without_a_recorded_rake_are_not_mixed():
    result = rake(f"[1]\n{PHH}[2]\n{UNPAID}", TO_5)
    assert (result["hands"], result["recorded"]["total"], result["schedules"][0]["change"]) == (1, "3.00", "2.00")
    assert [(x["line"], x["reason"]) for x in result["left_out"]] == [(12, "the record does not show its rake")]
    assert [(x["hands"], x["total"]) for x in result["rake_not_recorded"]] == [(1, "5.00")]
    assert "The record states no rake for 1 hand" in " ".join(result["notes"])


def test_a_pot_whose_winner_is_not_known_still_counts():
    actions = "d dh p1 ????, d dh p2 ????, p2 cbr 50, p1 cc, d db 2c7d9h, d db 3s, d db Jc"
    (result,) = rake(phh([50, 50], actions, finishing_stacks=[97, 0], _rake=3, currency="USD"), TO_5)["schedules"]
    assert (result["change"], result["by_player"][0]["player"], result["by_player"][0]["change"]) == (
        "2.00",
        "",
        "2.00",
    )


def test_hands_that_name_no_currency_are_not_mixed_with_money(write):
    unnamed = PHH.replace("currency = 'USD'\n", "")
    assert "The records name no currency, so their amounts are taken to be in USD." in rake(unnamed, TO_5)["notes"]
    result = housesim.rake("hands.txt", write("pots.txt", POTS), schedule=TO_5, report=False)
    assert (result.hands, result.recorded.total, result.records.left_out) == (5, 16, 1)
    assert (result.left_out[0].file, result.left_out[0].reason[:20]) == ("hands.txt", "it names no currency")


def test_every_hand_is_counted_once_or_named(write, cli):
    euros = raked(6, 20, 200).replace("$", "€").replace("USD", "EUR")
    unread, illegal = raked(7, 20, 200).replace("calls $8", "calls $x"), raked(8, 20, 200).replace("B: checks\n", "")
    bad = [raked(1, 18, 0), euros, unread, illegal]
    write("in/a.txt", POTS)
    write("in/b.txt", raked(2, 58, 500) + "".join(bad))
    write("in/c.ohh", ohh(tournament=True, tournament_info={"tournament_number": "7"}))
    write("in/d.csv", "table,drop\n1,200\n")
    code, out, _ = cli("rake", "in", "--schedule", "holdem", "--json")
    result = json.loads(out)
    assert (code, result["status"], result["schedules"][0]["total"]) == (1, "incomplete", "16.00")
    assert result["records"] == {"read": 11, "used": 5, "tournament": 1, "canceled": 0, "duplicate": 1, "left_out": 4}
    lines = raked(1, 18, 0).count("\n")
    found = [(Path(x["file"]).name, x["line"] and (x["line"] - 1) // lines) for x in result["left_out"]]
    assert found == [("b.txt", 1), ("b.txt", 2), ("b.txt", 3), ("b.txt", 4), ("d.csv", None)]
    words = ("where it differs", "played in EUR", "cannot be read", "cannot be settled", "not a poker hand history")
    assert all(each in x["reason"] for each, x in zip(words, result["left_out"], strict=True))


def test_tournament_hands_alone_give_no_totals():
    result = rake(ohh(tournament=True, tournament_info={"tournament_number": "7"}), TO_5, report=True)
    assert (result["status"], result["hands"], result["schedules"][0]["per_hand"]) == ("incomplete", 0, None)


@pytest.mark.parametrize(
    "table",
    [
        {"extends": "holdem-jackpot", "rake": {"cap": {2: 1, 4: 3, 6: 5}}, "table": {"mean_vacancy": 150}},
        {"extends": "horse", "rake": {"method": "incremental", "steps": [{"pot": 20, "take": 1}]}},
        {"extends": "omaha-8", "rake": {"method": "per-hand", "fee": 1}},
        {"extends": "holdem", "chip": "0.01", "rake": {"taken_from": "each-pot"}},
    ],
)
def test_a_simulated_rooms_own_schedule_gives_what_it_took(table):
    run = housesim.run(table, hands=600, seed=4, log="hands.phhs", report=False)
    result = housesim.rake("hands.phhs", schedule=table, simulated=table, hands=600, seed=4, report=False)
    (own,) = result.schedules
    assert (result.ok, result.hands, result.recorded.total, own.total) == (True, 600, run.rake.total, run.rake.total)
    assert own.total > 0
    assert own.jackpot_drop == result.recorded.jackpot_drop == (run.jackpot.drop if run.jackpot else 0)
    assert {row.change for row in (*own.by_player, *own.by_pot_size, *own.by_players)} == {0}
    recorded, simulated = result.to_dict()["play"].values()
    assert recorded == {key: simulated[key] for key in recorded}
    assert (recorded["flop_rate"], recorded["showdown_rate"]) == (run.play.flop_rate, run.play.showdown_rate)


def test_a_simulated_table_is_set_beside_the_hands_of_its_own_game():
    omaha = raked(9, 8, 0).replace("Hold'em", "Omaha")
    play = rake(POTS + omaha, TO_5, simulated="holdem", hands=100)["play"]
    assert [play["recorded"][key] for key in ("hands", "flop_rate", "average_pot_in_big_blinds")] == [5, 0.8, 37.6]
    assert [each["share"] for each in play["recorded"]["pot_sizes"]] == [0, 0, 0.2, 0, 0.6, 0, 0.2, 0]
    assert (play["simulated"]["hands"], play["simulated"]["average_players"]) == (100, 6)


@pytest.mark.skipif("HOUSESIM_REAL_HANDS" not in os.environ, reason="no folder of real hand histories is named")
def test_a_real_rooms_own_schedule_gives_what_it_took():
    path = Path(os.environ["HOUSESIM_REAL_HANDS"], "stars/holdem-cash.txt")
    stated = [line.rpartition("Rake $")[2] for line in path.read_text("utf-8").splitlines() if "| Rake $" in line]
    result = housesim.rake(path, schedule=schedule(percent=5, round_down_to="0.05", no_flop_no_drop=True), report=False)
    assert result.hands == len(stated)
    assert result.schedules[0].total == result.recorded.total == sum(map(Decimal, stated)) > 0


@pytest.mark.parametrize(
    "arguments",
    [
        "hands.txt --schedule six.yaml holdem",
        "hands.txt --schedule six.yaml --schedule holdem",
        "hands.txt --schedule=six.yaml holdem",
        "--schedule six.yaml holdem hands.txt",
    ],
)
def test_the_ways_to_name_schedules(arguments, write, cli):
    write("hands.txt", POTS)
    write("six.yaml", json.dumps(TO_6))
    code, out, _ = cli("rake", *arguments.split(), "--json", "--set", "rake.percent=5")
    # At 5%, the pots pay 0, 2, 3 and the cap.
    assert (code, column(json.loads(out)["schedules"], "config", "total")) == (0, {"six": "11.00", "holdem": "10.00"})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("hands.txt", "Missing option '--schedule'"),
        ("hands.txt --schedule massachusetts", "massachusetts is not a poker cash game"),
        ("hands.txt --schedule sit-and-go", "sit-and-go is not a poker cash game"),
        ("hands.txt --schedule holdem --simulated baccarat", "simulated: baccarat is not a poker cash game"),
        ("hands.txt --schedule holdem euros.yaml", "these are in EUR and USD"),
        ("hands.txt --schedule bad.yaml", "bad.yaml:2: "),
        ("hands.txt --schedule holdem --hands 100", "name its config with --simulated"),
        ("absent.txt --schedule holdem", "absent.txt: there is no such file"),
        ("euros.yaml --schedule holdem", "euros.yaml: is not a poker hand history"),
    ],
)
def test_bad_input(arguments, message, write, cli):
    write("hands.txt", POTS)
    write("euros.yaml", "game: poker\ncurrency: EUR\n")
    write("bad.yaml", "game: poker\nrake: {percent: ten}\n")
    code, _, errors = cli("rake", *arguments.split())
    assert (code, message in errors, Path("reports").exists()) == (2, True, False), errors


def test_the_report_keeps_names_as_text_and_verifies_until_it_is_changed(write):
    name = "=1+<b>x"
    write("hands.txt", POTS.replace("A:", f"{name}:").replace(" A", f" {name}").replace("\nA ", f"\n{name} "))
    by_table = TO_6 | {"changes": [{"tables": ["Vega"], "rake": {"cap": 1}}]}
    options = {"simulated": "holdem", "hands": 200, "out": "report", "format": "xlsx"}
    assert housesim.rake("hands.txt", schedule=[by_table, "holdem-time-charge"], **options).ok
    page = Path("report/report.html").read_text(encoding="utf-8")
    assert ("=1+&lt;b&gt;x" in page, name in page, "Rake against the cap" in page) == (True, False, True)
    cells = [cell for sheet in openpyxl.load_workbook("report/report.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if cell.value == name} == {"s"}
    assert housesim.verify("report").status == "pass"
    table = Path("report/tables/rake_schedules.csv")
    table.write_bytes(table.read_bytes().replace(b"18.00", b"19.00"))
    assert housesim.verify("report", figures_only=True).status == "fail"
