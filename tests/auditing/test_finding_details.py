"""What a finding about a hand tells surveillance, and the id by which the register knows it."""

from datetime import datetime
from pathlib import Path

import pytest

from tests.auditing.logs import audit, dealt, found, one_row, saved, without
from tests.auditing.test_count_sheets import SHIFTS
from tests.auditing.test_register import ids
from tests.histories.hands import FORMATS, STARS
from tests.histories.support import FIVE_PERCENT, changed
from tests.shoes.test_audits import hands
from tests.support import massachusetts

SETTINGS = {"gaming_day_starts": "06:00", "shifts": SHIFTS}


def test_a_logs_finding_says_when_where_who_and_which_cards():
    result = audit([one_row(paid=165, time="2026-03-02T03:10:00")], rules=massachusetts(audit=SETTINGS))
    assert found(result, "time", "day", "shift") == [("overpaid", "2026-03-02T03:10:00", "2026-03-01", "grave")]
    assert found(result, "table", "seat", "dealer", "check") == [("overpaid", "T1", 1, "D7", "payout")]
    assert found(result, "cards") == [("overpaid", "Player 4s 5h 6c; dealer 9c 9d 9h")]


def test_a_date_alone_gives_no_shift():
    result = audit([one_row(paid=165, time="2026-03-02")], rules=massachusetts(audit=SETTINGS))
    assert found(result, "day", "shift") == [("overpaid", "2026-03-02", None)]


def test_cards_that_are_not_recorded_are_left_out():
    rows = [one_row(dealer="", play=0, pair_plus=0, action="fold", paid=5)]
    assert found(audit(rows), "cards") == [("overpaid", "Player 4s 5h 6c")]


def faulty_log():
    rows = dealt(12, start=datetime(2026, 3, 14, 23, 55))
    rows[15] |= {"play": rows[15]["ante"] + 1, "action": "play", "paid": 9_999}
    rows[19]["player_cards"] = rows[18]["player_cards"]
    rows[22]["dealer_cards"] = rows[0]["dealer_cards"]
    return [*rows[:27], *rows[30:], rows[33] | {"paid": 1}]


def test_the_ids_of_a_logs_findings_outlast_other_files_and_lines():
    rows = faulty_log()
    result = audit(rows)
    checks = ["bet", "card_twice", "copies", "dealer_cards", "missing_hands", "payout"]
    assert sorted({check for _, check in found(result, "check")}) == checks
    assert len(set(ids(result))) == len(ids(result))
    later = Path(saved(rows[9:], "2026 week 11.csv"))
    assert sorted(ids(audit(later))) == sorted(ids(audit(rows[:20], later))) == sorted(ids(result))


@pytest.mark.slow
def test_two_faults_of_play_in_one_hand_keep_their_own_ids():
    both = hands("Td 7s 2c", ("Th 6c", "surrender", 5))
    dealers_alone = [row | {"hand": 0} for row in hands("Td 7s 2c", ("Th 8c", "stand", 0))]
    alone, after_another = (
        {each["check"]: each["id"] for each in audit(rows, rules="blackjack")["findings"] if each["hand"] == "1"}
        for rows in (both, dealers_alone + both)
    )
    assert alone == after_another
    assert alone["surrender"][:13] != alone["dealer_draw"][:13]


def test_the_id_of_a_row_without_a_hand_number_does_not_rest_on_its_line():
    rows = without(dealt(6), "hand", "time")
    rows[10]["paid"] += 5
    assert ids(audit(rows)) == ids(audit(Path(saved(rows[6:], "other.csv")))) != []


def poker_audit(*texts, prefix="hands", **settings):
    paths = (Path(saved(text, f"{prefix} {number}.txt")) for number, text in enumerate(texts))
    return audit(*paths, rules=FIVE_PERCENT | {"rake": {"percent": 5, "cap": 2}, "audit": SETTINGS | settings})


@pytest.mark.parametrize("form", FORMATS)
def test_a_poker_finding_has_the_cards_that_were_shown(form):
    cy, ann, bob = (2, 3, 4) if form == "phh" else (6, 1, 3)
    cards = f"Seat {cy} Qs Qd; Seat {ann} As Ad; Seat {bob} Ks Kd; Board 2c 7d 9h 3s Jc"
    assert found(poker_audit(FORMATS[form]), "check", "cards") == [("wrong_rake", "rake", cards)]


def test_a_poker_findings_shift_is_by_the_casinos_clock():
    early = changed(STARS, "20:00:00 ET", "08:00:00 ET")
    assert found(poker_audit(early), "day", "shift") == [("wrong_rake", "2026-03-01", "day")]
    in_the_west = poker_audit(early, time_zone="America/Los_Angeles")
    assert found(in_the_west, "day", "shift") == [("wrong_rake", "2026-02-28", "grave")]


def test_the_ids_of_poker_findings_outlast_other_files_and_another_players_copy():
    wrong = changed(STARS, "$60 from", "$61 from", "$58 from", "$57 from")
    differing = changed(wrong, "Dee ($100", "Dee ($101")
    result = poker_audit(wrong, differing)
    assert sorted(check for _, check in found(result, "check")) == ["copies", "payout", "payout", "rake"]
    assert len({each[:13] for each in ids(result)}) == 4
    dees = changed(wrong, "Dealt to Bob [Ks Kd]", "Dealt to Dee [4h 5h]")
    assert sorted(ids(poker_audit(f"\n\n\n{dees}", wrong, differing, prefix="week 12"))) == sorted(ids(result))
