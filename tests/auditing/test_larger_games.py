"""Audits of the games with larger hands or a board, alone and together."""

from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest

import housesim
from housesim.api.auditing import AuditJob
from tests.auditing import pit
from tests.auditing.logs import audit, counts, found, saved, without
from tests.auditing.logs import dealt as three_card_poker
from tests.auditing.pit import GAMES, dealt

pytestmark = pytest.mark.slow

HOLDEM, STUD = "ultimate-texas-holdem", "mississippi-stud"


@pytest.fixture(autouse=True)
def _without_the_odds(monkeypatch):
    """That part of an audit's report has the game solved. The conformance suite makes whole reports."""
    monkeypatch.setattr(AuditJob, "_with_odds", lambda _, result: result)


@pytest.mark.parametrize("game", GAMES)
def test_a_log_that_another_program_paid_passes_and_its_win_is_tested(game):
    rows = dealt(game, hands=1500)
    result = audit(rows, rules=game)
    assert (result["status"], result["records"]) == ("pass", counts(checked=4500))
    staked = sum(amount for row in rows for key, amount in list(row.items())[6:-1] if isinstance(amount, int))
    assert Decimal(result["ledger"]["house_win"]) == staked - sum(row["paid"] for row in rows)
    assert {"Win against expectation", "Card frequencies", "Runs"} <= {
        each["test"] for each in result["statistics"]["tests"]
    }
    (left_out,) = (each for each in result["coverage"] if each["check"] == "hole_cards")
    assert (left_out["status"], "does not apply" in left_out["message"]) == ("out_of_scope", True)


@pytest.mark.parametrize(
    ("game", "mistake", "cause"),
    [
        ("caribbean-stud", "unqualified", "did not qualify: the Raise is paid 1 to 1, where it should push"),
        ("caribbean-stud", "two pair", "two pairs were paid 3 to 1 on the Raise"),
        ("let-it-ride", "trips", "threes of a kind were paid 4 to 1 on the Main game"),
        (STUD, "low pair", "“Sixes to tens” hands were not paid on the Main game"),
        (HOLDEM, "blind", "the Blind is paid 1 to 1, where it should push"),
        (HOLDEM, "unqualified", "did not qualify: the Ante is settled on the hands, where it should push"),
        ("casino-holdem", "any pair", "the dealer is taken to qualify with any pair"),
        ("four-card-poker", "bonus", "the Ante Bonus is not paid"),
    ],
)
def test_a_dealers_mistake_is_found_in_every_hand_and_named(game, mistake, cause):
    right, wrong = dealt(game, hands=300), dealt(game, hands=300, mistakes=[mistake])
    lines = [line for line, (one, other) in enumerate(zip(right, wrong, strict=True), 2) if one != other]
    result = audit(wrong, rules=game)
    assert [line for _, line in found(result, "line")] == lines
    assert result["diagnosis"][0].startswith(f"All {len(lines)} ")
    assert cause in result["diagnosis"][0]


def first(rows, **values):
    return next(row for row in rows if all(row[key] == value for key, value in values.items()))


@pytest.mark.parametrize(
    ("game", "bets", "change", "message"),
    [
        (HOLDEM, {"play": 40}, {"play": 50}, "Play: $50.00 is not 1, 2, 3 or 4 times the Ante of $10.00"),
        (HOLDEM, {"play": 40}, {"blind": 5}, "Blind: $5.00 is not the same as the Ante of $10.00"),
        (STUD, {"fifth_street": 30}, {"third_street": 40}, "3rd Street: $40.00 is not 1, 2 or 3 times the Ante"),
        (STUD, {"fifth_street": 30}, {"fourth_street": 0}, "4th Street: $0.00 is not 1, 2 or 3 times the Ante"),
        ("let-it-ride", {"bet_2": 10}, {"bet_2": 20}, "Bet 2: $20.00 is not the same as the Ante"),
        ("caribbean-stud", {"raise": 20}, {"raise": 10}, "Raise: $10.00 is not 2 times the Ante"),
        ("four-card-poker", {"play": 30}, {"play": 25}, "Play: $25.00 is not 1, 2 or 3 times the Ante"),
    ],
)
def test_a_bet_of_a_size_that_the_rules_do_not_allow(game, bets, change, message):
    findings = audit([first(dealt(game), **bets) | change], rules=game)["findings"]
    assert [each["message"][: len(message)] for each in findings if each["kind"] == "illegal_wager"] == [message]


def test_a_fold_in_a_game_that_has_none_is_not_passed():
    row = first(dealt("let-it-ride"), bet_1=0, bet_2=0, paid=0) | {"action": "fold"}
    assert found(audit([row], rules="let-it-ride")) == [("conflicting_record",)]


def test_a_board_may_be_written_street_by_street():
    rows = [
        row
        | dict(zip(("Flop", "Turn", "River"), (row["board"][:8], row["board"][9:11], row["board"][12:]), strict=True))
        for row in dealt(HOLDEM)
    ]
    assert audit(without(rows, "board"), rules=HOLDEM)["records"] == counts(checked=180)


def test_a_seat_that_folded_may_record_only_the_cards_that_it_saw():
    stud = [row | {"board": row["board"][:2]} if not row["fourth_street"] else row for row in dealt(STUD)]
    shown = [
        row | {"dealer_cards": row["dealer_cards"][:2]} if not row["raise"] else row for row in dealt("caribbean-stud")
    ]
    assert (audit(stud, rules=STUD)["status"], audit(shown, rules="caribbean-stud")["status"]) == ("pass", "pass")
    alone = first(dealt(STUD), fifth_street=10)
    assert audit([alone | {"board": alone["board"][:5]}], rules=STUD)["records"] == counts(unchecked=1)


def test_seats_that_disagree_on_the_board_or_hold_one_of_its_cards():
    rows = dealt(HOLDEM, hands=2)
    rows[1]["board"] = rows[3]["board"]
    rows[5]["player_cards"] = rows[5]["board"][:5]
    assert found(audit(rows, rules=HOLDEM), "line") == [("conflicting_record", 3), ("impossible_cards", 7)]


def test_a_player_who_sees_the_dealers_cards_is_found_and_the_others_are_not():
    def cheat(own, dealers, board):
        return max if pit.showdown(own + board, dealers + board) >= 0 else min

    result = audit(dealt(HOLDEM, hands=1000, cheat=cheat), rules=HOLDEM)
    by_player = {each["name"]: each["status"] for each in result["statistics"]["win_by_player"]}
    assert by_player == {"P1": "finding", "P2": "as_expected", "P3": "as_expected"}


@pytest.mark.parametrize("game", ["casino-holdem", "four-card-poker"])
def test_the_spread_of_honest_wins_is_the_one_that_is_claimed_for_seats_that_share_a_dealer(game):
    rows = [row for number in range(80) for row in dealt(game, hands=25, seats=6, seed=number, table=f"T{number}")]
    scores = [each["score"] for each in audit(rows, rules=game)["statistics"]["win_by_table"]]
    # Seats taken as independent would give about 3.
    assert 0.6 < sum(score * score for score in scores) / len(scores) < 1.5


def test_cards_that_a_log_has_sorted_are_not_taken_for_those_that_were_hidden():
    def by_rank(text):
        return " ".join(sorted(text.split(), key=pit.DECK.index, reverse=True))

    rows = [row | {"dealer_cards": by_rank(row["dealer_cards"])} for row in dealt("four-card-poker", hands=500)]
    result = audit(rows, rules="four-card-poker")
    assert (result["status"], result["statistics"]["win"]["status"]) == ("pass", "not_checked")
    assert any("seem to be written by rank" in note for note in result["notes"])


def test_logs_of_every_game_are_audited_together():
    logs = {game: dealt(game, table=f"T{number}") for number, game in enumerate(GAMES)}
    logs["three-card-poker"] = three_card_poker(hands=60, table="T9")
    logs["casino-holdem"][4]["paid"] += 1
    for number, rows in enumerate(logs.values()):
        saved(rows, f"pit/{number}.csv")
    result = housesim.audit("pit", rules=[*GAMES, "massachusetts"], out="report")
    assert [(each.kind, Path(each.file).name, each.line) for each in result.findings] == [("overpaid", "4.csv", 6)]
    assert (result.records.checked, [each.game for each in result.games]) == (7 * 180, list(logs))
    assert result.ledger.paid == sum(row["paid"] for rows in logs.values() for row in rows)
    assert set(result.tables.ledger.game) == set(logs)
    assert housesim.verify("report").status == "pass"


def test_a_log_that_fits_two_games_is_told_by_its_name_or_its_game_column_or_else_refused():
    rules, rows = [HOLDEM, "casino-holdem"], without(dealt(HOLDEM), "blind")
    with pytest.raises(housesim.InputError, match="may be a log of Ultimate Texas Hold'em or Casino Hold'em"):
        audit(rows, rules=rules)
    by_name = audit(Path(saved(rows, "2026-03 UTH.csv")), rules=rules)
    by_column = audit([row | {"Game": "Ultimate Texas Hold'em"} for row in rows], rules=rules)
    assert (by_name["findings"], by_column["findings"], by_column["records"]) == ([], [], counts(checked=180))
    mixed = [row | {"game": "UTH" if row["hand"] < 9 else "Casino Holdem"} for row in rows]
    with pytest.raises(housesim.InputError, match="has rows of Ultimate Texas Hold'em and Casino Hold'em"):
        audit(mixed, rules=rules)


def test_rules_that_no_log_is_of_are_not_a_pass():
    result = audit(dealt(STUD), rules=[STUD, "let-it-ride"])
    (unused,) = (each["message"] for each in result["coverage"] if each["check"] == "unused_rules")
    assert (result["status"], "'Let It Ride'" in unused) == ("incomplete", True)


def test_the_count_is_held_against_each_games_log_where_tables_share_a_number():
    logs = {game: dealt(game, hands=20, table="1") for game in (STUD, "let-it-ride")}
    wins = [
        -sum(row["paid"] - sum(each for each in list(row.values())[7:-1]) for row in rows) for rows in logs.values()
    ]
    count = [
        {
            "date": "2026-03-14",
            "shift": "swing",
            "game": game,
            "table": 1,
            "opener": 9000,
            "closer": 8000 + win,
            "drop": 1000,
        }
        for game, win in zip(("MS", "Let It Ride"), (wins[0], wins[1] - 500), strict=True)
    ]
    result = audit(*logs.values(), [row | {"fills": 0, "credits": 0} for row in count], rules=list(logs))
    assert found(result, "line") == [("count_variance", 3)]


def caribbean(seat, player, dealer, raised, paid, hand=1):
    cards = {"player_cards": player, "dealer_cards": dealer}
    return {"hand": hand, "seat": seat, **cards, "ante": 10, "raise": raised, "paid": paid}


def test_seats_that_saw_only_the_up_card_have_no_vote_between_whole_hands():
    rows = [
        caribbean(1, "9h 8c 3d 5s 2h", "Ad", 0, 0),
        caribbean(2, "9c 8d 3h 5c 2d", "Ad XX XX XX XX", 0, 0),
        caribbean(3, "7h 7c Jd 6s Qh", "Ad Kc 4d 3c 2s", 20, 60),
        caribbean(4, "6h 6c Js 7s Qd", "Ad Kc 4d 3c 2s", 20, 60),
        caribbean(5, "Th Tc Jh 4s Qs", "Ad Kc 4d 3c As", 20, 0),
    ]
    result = audit(rows, rules="caribbean-stud")
    assert (found(result, "line"), result["records"]) == ([("conflicting_record", 6)], counts(checked=4, unchecked=1))


@pytest.mark.parametrize("rules", [HOLDEM, [HOLDEM, STUD]])
def test_rows_of_a_game_that_has_no_rules_are_not_settled_as_another(rules):
    rows = [row | {"game": "Casino Hold'em" if row["hand"] == 9 else "UTH"} for row in dealt(HOLDEM)]
    with pytest.raises(housesim.InputError, match="has rows of Casino Hold'em, which has no rules here"):
        audit(rows, rules=rules)


def test_the_configs_of_one_audit_must_agree_on_its_settings():
    rules = [{"extends": game, "audit": {"win_threshold": units}} for game, units in ((STUD, 500), (HOLDEM, 0))]
    with pytest.raises(housesim.InputError, match="differ under 'audit'"):
        audit(dealt(STUD), rules=rules)


def test_games_may_share_one_sequence_of_hand_numbers():
    stud = [row for row in dealt(STUD, table="S") if row["hand"] % 5 and row["hand"] != 21]
    holdem = [row for row in dealt(HOLDEM, table="H") if row["hand"] % 5 == 0]
    assert set(found(audit(stud, holdem, rules=[STUD, HOLDEM]), "hand")) == {("gap", "21")}


def test_a_hand_is_replayed_under_the_rules_of_several_games():
    with pd.ExcelWriter("pit.xlsx") as book:
        pd.DataFrame(dealt(STUD, table="S")).to_excel(book, sheet_name="Stud", index=False)
        pd.DataFrame(dealt(HOLDEM, table="H")).to_excel(book, sheet_name="UTH", index=False)
    replayed = housesim.replay("pit.xlsx", hand=3, table="H", rules=[STUD, HOLDEM])
    assert (replayed.game, replayed.status) == (HOLDEM, "pass")
    with pytest.raises(housesim.InputError, match="has that hand in several games, on the sheets Stud and UTH"):
        housesim.replay("pit.xlsx", hand=3, rules=[STUD, HOLDEM])


def test_withdrawn_bets_that_a_log_counts_as_paid_are_named():
    rows = [row | {"paid": row["paid"] + 2 * row["ante"] - row["bet_1"] - row["bet_2"]} for row in dealt("let-it-ride")]
    assert "counts a withdrawn bet as handed back" in audit(rows, rules="let-it-ride")["diagnosis"][0]


def test_a_play_that_is_pushed_when_the_dealer_does_not_qualify_is_named():
    cards = {"player_cards": "As Kd", "dealer_cards": "Qc 7d", "board": "Jh 8s 2s 9h 3d"}
    pushed = [{"hand": 61 + each, **cards, "ante": 10, "blind": 10, "play": 40, "paid": 60} for each in range(3)]
    result = audit(pushed, rules=HOLDEM)
    assert "did not qualify: the Play is pushed" in result["diagnosis"][0]


def test_the_size_of_a_raise_may_be_written_as_the_action():
    rows = [
        row | {"action": f"raise {row['play'] // row['ante']}x" if row["play"] else "fold"} for row in dealt(HOLDEM)
    ]
    assert audit(rows, rules=HOLDEM)["records"] == counts(checked=180)
