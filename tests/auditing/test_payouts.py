"""Hands worked by hand, and what an audit makes of each."""

import re
from pathlib import Path

import pytest

import housesim
from tests.auditing.logs import audit, counts, dealt, found, one_row, without
from tests.support import MIXED_TABLE, massachusetts

MONEY = ("wager", "expected", "actual")


def by_wager(ante=0, play=0, ante_bonus=100, pair_plus=60):
    parts = {"ante_paid": ante, "play_paid": play, "ante_bonus_paid": ante_bonus, "pair_plus_paid": pair_plus}
    return without([one_row(**parts)], "paid")


def test_an_honest_log_passes_and_gives_its_own_win():
    rows = dealt(300)
    result = audit(rows)
    assert (result["status"], result["findings"], result["records"]) == ("pass", [], counts(900))
    win = sum(row["ante"] + row["play"] + row["pair_plus"] - row["paid"] for row in rows)
    assert result["ledger"]["house_win"] == result["ledger"]["house_win_due"] == f"{win}.00"
    assert result["totals"] == {"USD": {"overpaid": "0.00", "underpaid": "0.00", "rake": "0.00"}}


@pytest.mark.parametrize("log", ["hands.csv", "hands.parquet"])
def test_a_runs_log_audits_clean_and_gives_the_runs_win(log):
    run = housesim.run(MIXED_TABLE, hands=3000, log=log, report=False).to_dict()
    result = audit(Path(log), rules=MIXED_TABLE)
    assert (result["status"], result["records"]) == ("pass", counts(21_000))
    assert result["ledger"]["house_win"] == run["ledger"]["house_win"]


def test_a_finding_says_where_who_and_how_much():
    (finding,) = audit([one_row(paid=60)])["findings"]
    assert "paid $60.00, due $160.00 (Ante lost to the dealer, Play lost" in finding.pop("message")
    assert re.fullmatch(r"F[0-9A-F]{12}-[0-9A-F]{6}", finding.pop("id"))
    assert finding.pop("resolution")["status"] == "open"
    assert finding == {
        **{"day": "2026-03-01", "shift": None, "cards": "Player 4s 5h 6c; dealer 9c 9d 9h", "check": "payout"},
        **{"kind": "underpaid", "file": "log1.csv", "line": 2, "hand": "1", "time": "2026-03-01T20:00:00"},
        **{"table": "T1", "dealer": "D7", "seat": 1, "player": "P19", "wager": None},
        **{"currency": "USD", "expected": "160.00", "actual": "60.00"},
    }


def test_over_and_underpayments_are_never_netted():
    result = audit([one_row(paid="160.01"), one_row(hand=2, paid="159.99")])
    assert result["totals"]["USD"] == {"overpaid": "0.01", "underpaid": "0.01", "rake": "0.00"}
    assert (result["status"], result["ledger"]["house_win"]) == ("fail", "100.00")


def test_errors_that_cancel_within_a_row_are_found_by_wager():
    result = audit(by_wager(ante_bonus=90, pair_plus=70))
    assert found(result, *MONEY) == [
        ("overpaid", "pair_plus", "60.00", "70.00"),
        ("underpaid", "ante_bonus", "100.00", "90.00"),
    ]
    assert result["ledger"]["wagers"]["ante_bonus"]["underpaid"] == "10.00"


def test_a_bonus_with_no_column_may_be_written_under_the_ante():
    assert audit(without(by_wager(ante=100), "ante_bonus_paid"))["status"] == "pass"
    short = audit(without(by_wager(), "ante_bonus_paid"))
    assert found(short, *MONEY) == [("underpaid", "ante_play", "100.00", "0.00")]


def test_one_wagers_column_beside_the_total_tells_the_rest():
    assert found(audit([one_row(paid=70, pair_plus_paid=60)]), *MONEY) == [
        ("underpaid", "ante_play", "100.00", "10.00")
    ]


def test_a_lone_bet_names_its_wager():
    alone = [one_row(ante=0, play=0, paid=50), one_row(hand=2, pair_plus=0, paid=0)]
    assert found(audit(alone), "wager") == [("underpaid", "pair_plus"), ("underpaid", "ante_play")]


def test_net_is_the_players_result():
    rows = without([one_row(net=-50), one_row(hand=2, net=-150)], "paid")
    assert found(audit(rows), "line", "expected", "actual") == [("underpaid", 3, "160.00", "60.00")]


@pytest.mark.parametrize(
    "row",
    [one_row(net=0), one_row(action="fold"), by_wager(pair_plus=0)[0] | {"paid": 160}],
    ids=["net", "fold", "parts"],
)
def test_a_row_that_disagrees_with_itself_is_not_checked(row):
    result = audit([row])
    assert (found(result), result["records"]) == ([("conflicting_record",)], counts(unchecked=1))


def test_a_play_that_is_not_the_ante_is_settled_as_placed():
    # The Ante and its bonus pay $300, a Play of $150 pays $300, and the Pair Plus $60.
    result = audit([one_row(dealer="Qc 9d 2h", play=150, paid=660)])
    assert found(result, *MONEY) == [("illegal_wager", "play", "100.00", "150.00")]
    assert result["records"] == counts(1)


def test_bets_outside_the_limits_are_settled_as_placed():
    limits = {"ante": {"min": 5, "max": 50}, "pair_plus": {"min": 15}}
    rules = massachusetts(rules={"limits": limits}, seats=[])
    assert found(audit([one_row()], rules=rules), *MONEY) == [
        ("illegal_wager", "ante", "50.00", "100.00"),
        ("illegal_wager", "pair_plus", "15.00", "10.00"),
    ]


def test_a_pair_plus_alone_where_it_is_not_allowed():
    result = audit([one_row(ante=0, play=0, paid=60)], rules=massachusetts(rules={"pair_plus_alone": False}))
    assert found(result, "wager") == [("illegal_wager", "pair_plus")]


@pytest.mark.parametrize("play", [0, ""])
def test_without_an_action_no_play_is_a_fold(play):
    folded = without([one_row(play=play, dealer="", paid=60)], "action")
    assert audit(folded)["status"] == "pass"
    assert found(audit(folded, rules="washington"), "expected") == [("overpaid", "0.00")]


def test_without_a_play_column_the_action_tells():
    assert audit(without([one_row(), one_row(hand=2, action="fold", paid=60)], "play"))["status"] == "pass"


def test_a_void_is_due_its_stakes_whatever_its_cards():
    rows = [one_row(action="void", player="4s 4s", paid=210), one_row(hand=2, action="Misdeal", play=0, paid=0)]
    assert found(audit(rows), "line", "expected") == [("underpaid", 3, "110.00")]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (one_row(dealer=""), "dealer's cards"),
        (one_row(player="??"), "player's cards"),
        (one_row(paid=""), "what was paid"),
    ],
)
def test_what_cannot_be_checked_is_no_pass(row, reason):
    result = audit([row, one_row(hand=2)])
    assert (result["status"], result["findings"], result["records"]) == ("incomplete", [], counts(1, unchecked=1))
    assert result["unchecked"][0]["line"] == 2
    assert reason in result["unchecked"][0]["message"]
    assert reason in result["notes"][0]


def test_a_blank_can_be_said_to_mean_nothing_paid():
    assert found(audit([one_row(paid="")], columns={"blank_result": "zero"}), "actual") == [("underpaid", "0.00")]


def test_a_bet_that_the_rules_have_no_paytable_for_is_not_checked():
    result = audit([one_row()], rules={"game": "three-card-poker"})
    assert (result["status"], result["records"]) == ("incomplete", counts(unchecked=1))


def correction(paid, **more):
    return one_row(
        **{"player": "", "dealer": "", "ante": "", "play": "", "pair_plus": "", **more}, action="correction", paid=paid
    )


def test_a_correction_puts_an_error_right_and_both_are_shown():
    result = audit([one_row(paid=60), one_row(hand=2, paid=260), correction(100), correction("(100.00)", hand=2)])
    assert (result["status"], result["records"], result["ledger"]["house_win"]) == ("pass", counts(4), "100.00")
    shown = [
        [each[key] for key in ("line", "error", "correction_line", "correction", "status")]
        for each in result["corrections"]
    ]
    assert shown == [[2, "-100.00", 4, "100.00", "put_right"], [3, "100.00", 5, "-100.00", "put_right"]]


def test_what_a_correction_leaves_wrong_is_a_finding():
    result = audit([one_row(paid=60), correction(70, ante=100, play=100)])
    assert found(result, "line", "expected", "actual") == [("underpaid", 2, "160.00", "130.00")]


def test_a_correction_goes_to_its_own_seat_and_counts_once():
    rows = [one_row(paid=60), one_row(seat=2, player="4d 5d 6h"), correction(100)]
    result = audit(rows, rows[1:])
    assert (result["status"], result["records"]) == ("pass", counts(3, duplicate=2))


def test_a_correction_of_no_known_hand_is_not_checked():
    assert audit([one_row(), correction(5, seat=4)])["records"] == counts(1, unchecked=1)


def test_corrections_that_restate_are_suspected_and_can_be_declared():
    rows = [one_row(paid=60), correction(160)]
    assert "'corrections: restate'" in audit(rows)["diagnosis"][0]
    assert audit(rows, columns={"corrections": "restate"})["status"] == "pass"


def test_an_approved_change_is_no_finding_from_its_date():
    rules = massachusetts(changes=[{"from": "2026-03-15 06:00", "paytables": {"pair_plus": "pair-plus-40-30-6-3-1"}}])
    times = ["2026-03-15T05:59:59", "2026-03-15T06:00:00"]
    rows = [one_row(hand=hand, time=times[hand > 2], paid=paid) for hand, paid in enumerate([160, 170, 170, 160], 1)]
    assert found(audit(rows, rules=rules), "hand") == [("overpaid", "2"), ("underpaid", "4")]


def test_a_change_holds_only_at_its_tables():
    rules = massachusetts(changes=[{"tables": ["t 2", "T9"], "paytables": {"pair_plus": "pair-plus-40-30-6-3-1"}}])
    result = audit([one_row(paid=170), one_row(table="T2", paid=170)], rules=rules)
    assert found(result, "table") == [("overpaid", "T1")]
    assert any("'T9'" in note for note in result["notes"])


def test_a_row_with_no_date_is_not_checked_under_dated_rules():
    rules = massachusetts(changes=[{"from": "2026-03-15", "rules": {"ties": "player"}}])
    assert audit([one_row(time=""), one_row(hand=2)], rules=rules)["records"] == counts(1, unchecked=1)


def test_amounts_past_64_bits_add_up_exactly():
    rows = [one_row(hand=hand, paid=10**13) for hand in range(1, 10_001)]
    assert audit(rows)["totals"]["USD"]["overpaid"] == f"{(10**13 - 160) * 10_000}.00"
