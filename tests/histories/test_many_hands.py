"""What shows only across hands and files: copies, gaps, changing rules, shared causes and the schedule."""

from pathlib import Path

import pytest

from housesim.auditing.histories.audit import audit_histories
from housesim.auditing.inputs import InputFile
from housesim.records.formats import HistoryFormat
from tests.histories.hands import FORMATS, OHH, PHH, STARS, phh, raked
from tests.histories.support import FIVE_PERCENT, Audit, changed, saved

SITTING = "table = 4\nyear = 2026\nmonth = 3\nday = 1\n"
POTS = range(8, 128, 2)


def numbered(*numbers, more=""):
    return "".join(f"[{at}]\n{PHH.replace('1001', str(number))}{more}" for at, number in enumerate(numbers))


@pytest.mark.parametrize("name", FORMATS)
def test_a_hand_sent_twice_counts_once(name):
    text = FORMATS[name]
    audit = Audit(text + "\n" + text, text)
    assert (audit.rows, audit.counts, audit.result.rake) == ([], {"checked": 1, "duplicate": 2}, {"USD": 300})


def test_all_of_a_second_copy_of_a_file_is_duplicate():
    unseen = phh([50, 50], "d dh p1 ????, d dh p2 ????, p2 f", winnings=[2, 0])
    text = f"[1]\n{unseen}[2]\n{unseen}[3]\nactions = ?\n"
    assert Audit(text, text).counts == {"checked": 2, "rejected": 1, "duplicate": 3}


def test_two_players_copies_of_a_hand_are_one_hand():
    other = changed(STARS, "Dealt to Bob [Ks Kd]", 'Dealt to Cy [Qs Qd]\nCy said, "hi"', "20:00:00 ET", "17:00:00 PT")
    assert Audit(STARS, other).counts == {"checked": 1, "duplicate": 1}


def test_a_copy_that_is_cut_short_does_not_hide_the_whole_one():
    audit = Audit(STARS[:400], changed(STARS, "$58", "$57"))
    assert "underpaid" in audit.kinds


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (STARS, changed(STARS, "$58", "$57")),
        (STARS, changed(STARS, "Ks Kd", "Ks Kh")),
        (STARS, changed(STARS, "Qs Qd", "Qs Qh")),
        (STARS, changed(STARS, "Jc", "Jd")),
        (OHH, changed(OHH, '"rake": 3', '"rake": 2')),
        (PHH + SITTING, changed(PHH, "58,", "59,") + SITTING),
    ],
)
def test_one_id_for_two_hands(first, second):
    audit = Audit(first, second, second)
    assert [(row["kind"], row["file"]) for row in audit.rows] == [("conflicting_record", "hands-2.txt")]
    assert ("hands-1.txt:1" in audit.messages, audit.result.rake) == (True, {"USD": 300})


def test_a_number_alone_identifies_nothing():
    Audit(numbered(1, 2, 4), changed(PHH, "1001", "1", "Jc", "Jd")).passes(4)


def test_a_gap_at_a_table_whose_hands_are_numbered_in_turn():
    audit = Audit(numbered(1, 2, 3, more=SITTING), numbered(6, 7, more=SITTING))
    assert (audit.kinds, audit.messages) == (["gap"], "hands 4 to 5 are missing from 2026-03-01 at this table")
    Audit(numbered(1040, 1377, 2951, more=SITTING)).passes(3)


def test_a_file_that_fails_stops_no_other():
    files = [
        InputFile(Path("missing"), "missing", HistoryFormat.PHH),
        saved(STARS + "x" * (3 << 20), "long"),
        saved(OHH, "sound"),
    ]
    result = audit_histories(files, None, lambda _: None)
    assert result.findings.select("kind", "file", "line").rows() == [
        ("unreadable", "missing", None),
        ("unreadable", "long", 35),
    ]
    assert [counts.checked for counts in result.counts.values()] == [0, 1, 1]


def test_a_hand_over_the_limit_is_passed_over():
    endless = changed(STARS, "Cy: checks\n", "Cy is connected\n" * 300_000)
    audit = Audit(raked(1, 20, 100) + endless + changed(raked(2, 20, 100), "$19.00", "$18.00"))
    assert (audit.kinds, audit.counts) == (["unreadable", "underpaid"], {"checked": 2, "rejected": 1})
    assert audit.rows[1]["line"] == 1 + (raked(1, 20, 100) + endless).count("\n")


def test_an_approved_change_is_no_finding():
    rules = FIVE_PERCENT | {"changes": [{"from": "2026-03-15 06:00", "tables": ["Lyra"], "rake": {"cap": 4}}]}
    before, after = "2026/03/15 5:59:59 ET", "2026/03/15 6:00:00 ET"
    hands = [
        raked(1, 100, 300, time=before),
        raked(2, 100, 400, time=after),
        raked(3, 100, 300, time=after, table="Vega"),
    ]
    Audit("".join(hands), rules=rules).passes(3)
    assert Audit(raked(4, 100, 400, time=before), rules=rules).money == [("wrong_rake", "rake", 300, 400)]
    assert "the record names none" in Audit(PHH, rules=rules).messages


def test_times_are_brought_to_the_houses_zone():
    """01:00 UTC on 2 March is still 1 March in New York."""
    rules = FIVE_PERCENT | {"changes": [{"from": "2026-03-02", "rake": {"cap": 4}}]}
    assert Audit(OHH, rules=rules).kinds == ["wrong_rake"]
    Audit(OHH, rules=rules | {"audit": {"time_zone": "America/New_York"}}).passes()


def test_a_date_alone_cannot_be_placed_within_its_day():
    rules = FIVE_PERCENT | {"changes": [{"from": "2026-03-01 06:00", "rake": {"cap": 4}}]}
    assert "the record has no time" in Audit(PHH + SITTING, rules=rules).messages


def test_another_games_rules_check_no_rake():
    assert "not poker's" in Audit(STARS, rules="massachusetts").passes().notes


def test_a_fee_for_each_hand():
    rules = {"game": "poker", "rake": {"method": "per-hand", "fee": 1}}
    text = changed(PHH, "58,", "61,")
    assert Audit(text + "_fees = [1, 1, 1, 1]\n", rules=rules).passes().ledger("recorded")["house_win"] == 4
    assert Audit(text + "_fees = [1, 1, 2, 1]\n", rules=rules).money == [("wrong_rake", "Ann", 100, 200)]
    assert Audit(text, rules=rules).kinds == ["unchecked"]


def test_a_cap_that_is_passed_from_one_hand_on():
    audit = Audit("".join(raked(number, 100, 300 if number < 20 else 400) for number in range(30)), rules=FIVE_PERCENT)
    assert "The rake passed its cap in 10 hands: $10.00 too much in all. It starts at hand 20 " in audit.diagnosis
    assert "none of the 20 hands that reached the cap before, and 10 of the 10 from then on" in audit.diagnosis


def test_one_table_that_rakes_with_no_flop():
    hands = [raked(n, 20, 100 * (n % 3 == 0), flop=False, table="Lyra" if n % 3 else "Vega") for n in range(24)]
    diagnosis = Audit("".join(hands), rules=FIVE_PERCENT).diagnosis
    assert "ended in its first round in 8 hands: $8.00 too much in all. All are at table 'Vega'" in diagnosis
    assert "It starts" not in diagnosis


def test_another_rate():
    audit = Audit("".join(raked(pot, pot, 6 * pot) for pot in range(12, 44, 2)), rules=FIVE_PERCENT)
    assert "16 of them fit this schedule: 6% of the pot" in audit.diagnosis


def test_one_player_who_gains():
    hands = [changed(STARS, "1001", str(number), "Bob collected", "Cy collected") for number in range(3)]
    diagnosis = Audit("".join(hands)).diagnosis
    assert "did not win it in 3 hands: $180.00 too much and $180.00 too little" in diagnosis
    assert "'Cy' gained in 3 of them" in diagnosis


@pytest.mark.parametrize(
    ("rake_on", "schedule"),
    [
        (lambda pot: min(5 * pot, 300), {"percent": "5%", "round_down_to": "0.01", "cap": "3.00"}),
        (lambda pot: pot * 7 // 25 * 25, {"percent": "7%", "round_down_to": "0.25"}),
        (lambda pot: (425 * pot + 50) // 100, {"percent": "4.25%", "round_down_to": "0.01", "rounding": "half-up"}),
        (lambda pot: round(425 * pot / 100), {"percent": "4.25%", "round_down_to": "0.01", "rounding": "half-even"}),
        (
            lambda pot: 100 * (pot >= 10) + 200 * (pot >= 80),
            {"method": "incremental", "steps": [{"pot": "10.00", "take": "1.00"}, {"pot": "80.00", "take": "2.00"}]},
        ),
    ],
)
def test_the_schedule_is_inferred_and_serves_as_rules(rake_on, schedule):
    text = "".join(raked(pot, pot, rake_on(pot)) for pot in POTS) + raked(1, 20, 0, flop=False)
    (inferred,) = Audit(text).pages.data()["schedules"]
    assert (inferred["rake"], inferred["fitting"]) == (schedule | {"no_flop_no_drop": True}, len(POTS) + 1)
    Audit(text, rules={"game": "poker", "rake": inferred["rake"]}).passes(len(POTS) + 1)


def test_a_few_hands_give_no_schedule():
    assert Audit("".join(raked(pot, pot, 5 * pot) for pot in POTS[:4])).diagnosis == ""


def test_rake_by_table_and_over_time():
    hands = [raked(1, 20, 100), raked(2, 40, 250, table="Vega"), raked(3, 10, 50, time="2026/03/01 21:30:00 ET")]
    sections = Audit("".join(hands), rules=FIVE_PERCENT).pages.sections()
    tables = {block.name: block for section in sections for block in section.blocks if hasattr(block, "rows")}
    assert [row[:6] for row in tables["poker_rake_by_table"].rows] == [
        ("Vega", 1, 40, 2.5, 2, 0.5),
        ("Lyra", 2, 30, 1.5, 1.5, 0),
    ]
    assert [row[:2] for row in tables["poker_rake_by_period"].rows] == [
        ("2026-03-01 20:00", 2),
        ("2026-03-01 21:00", 1),
    ]
    assert tables["poker_ledger"].total[1:] == (4, 3.5, 0.5)
