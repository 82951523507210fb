"""Hands that are read and checked many at a time give what each gives alone."""

import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import housesim
from housesim.auditing.histories import batches
from housesim.auditing.histories.checker import HandChecker
from housesim.auditing.histories.hand_rules import HandRulesLookup
from housesim.records.formats import HistoryFormat
from housesim.records.histories import reading
from housesim.records.histories.phh_batches import read_usual_hands
from housesim.records.histories.splitting import HandText
from tests.histories.mutation import mutated
from tests.histories.support import FIVE_PERCENT, Audit, changed, rule_book

HAND = """[7]
variant = 'NT'
currency = 'USD'
antes = [0, 0, 0]
blinds_or_straddles = [0.5, 1, 0]
min_bet = 1
table = 'A'
year = 2026
month = 3
day = 1
time = 20:15:09
hand = 1001
players = ['Ann', 'Bob', 'Zoë']
starting_stacks = [100, 50.25, 80.5]
actions = ['d dh p1 ????', 'd dh p2 KsKd', 'd dh p3 QsQd', 'p3 cbr 10.5', 'p1 f', 'p2 cc', 'd db 2c7d9h', 'p2 cc', \
'p3 cc', 'd db 3s', 'p2 cc', 'p3 cc', 'd db Jc', 'p2 cc', 'p3 cc', 'p2 sm KsKd', 'p3 sm']
finishing_stacks = [99.5, 60.18, 70]
winnings = [0, 20.43, 0]
_rake = 1.07
"""


def read_both_ways(texts):
    """The hands that a batch takes, after checking each against the same hand read alone."""
    sources = [HandText(line, text) for line, text in enumerate(texts, 1)]
    records = []
    for source, record in zip(sources, read_usual_hands(sources), strict=True):
        if record:
            alone = reading.read_hand(HistoryFormat.PHH, source, "")
            assert replace(record, other_readings=None) == replace(alone, other_readings=None), source.text
            records.append(record)
    return records


def check_both_ways(records, rules):
    lookup = HandRulesLookup(rule_book(rules))
    results = batches.check_plain_hands(records, lookup)
    for record, result in zip(records, results, strict=True):
        assert result is None or result == HandChecker(lookup).check(record), record
    return list(filter(None, results))


def simulated(game, hands):
    housesim.run(game, hands=hands, log="run.phhs", report=False)
    return re.split(r"(?m)^(?=\[)", Path("run.phhs").read_text())[1:]


def test_a_worked_hand():
    records = read_both_ways([HAND] * 100)
    assert (records[0].seating.stacks, str(records[0].time)) == ([10000, 5025, 8050], "2026-03-01 20:15:09")
    results = check_both_ways(records, FIVE_PERCENT)
    put_in, pot, _, recorded, *_ = results[0].settlement
    assert (len(results), put_in, pot, recorded[:2]) == (100, [50, 1050, 1050], 2150, ([0, 2043, 0], 107))


@pytest.mark.parametrize(
    "change",
    [
        ("60.18", "60.19"),
        ("99.5", "99.49"),
        ("20.43", "20.44"),
        ("1.07", "1.06"),
        ("1.07", "1.08", "60.18", "60.17", "20.43", "20.42"),
        ("1.07", "1.07\n_jackpot_drop = 1", "60.18", "59.18", "20.43", "19.43"),
        ("'p1 f', 'p2 cc'", "'p2 cc', 'p1 f'"),
        ("Jc", "Qc"),
        ("Jc", "Ks"),
        (", 'd db Jc', 'p2 cc', 'p3 cc', 'p2 sm KsKd', 'p3 sm'", ""),
        ("USD", "EUR"),
    ],
)
def test_a_hand_with_anything_to_say_of_it_is_left_to_the_checker(change):
    records = read_both_ways([changed(HAND, *change)] + [HAND] * 100)
    assert (len(records), len(check_both_ways(records, FIVE_PERCENT))) == (101, 100)


@pytest.mark.parametrize("taken", ["21.51", "21\n_jackpot_drop = 0.51"])
@pytest.mark.parametrize("hands", [1, 100])
def test_the_house_takes_no_more_than_the_pot(taken, hands):
    wrong = changed(HAND, "1.07", taken, "60.18", "39.75", "20.43", "0")
    audit = Audit("".join(changed(wrong, "1001", str(number)) for number in range(hands)))
    assert audit.money == [("conflicting_record", "pot", 2150, 2151)] * hands


@pytest.mark.parametrize("table", ["[_expected]", "[[_expected]]", "  [[_expected.stacks]]"])
@pytest.mark.parametrize("hands", [1, 100])
def test_the_keys_of_a_table_of_ones_own_are_not_the_hands(table, hands):
    unpaid = changed(HAND, "finishing_stacks", f"{table}\nfinishing_stacks")
    audit = Audit("".join(changed(unpaid, "1001", str(number)) for number in range(hands)))
    assert audit.counts == {"unchecked": hands}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(("1.07", each) for each in ("1.075", "01.07", "1.", ".5", "-1", "1e2", "1_0", "9" * 13, "9" * 40, "1 2", "")),
        *(("20:15:09", each) for each in ("24:00:00", "20:60:00", "20:15:9", "20:15:09.5", "20:15")),
        *(("'p1 f'", each) for each in ("'p0 f'", "'p4 f'", "'p01 f'", "'p1 ff'", "'p1 f\"", "'p1 é'", "'p1 f AsKs'")),
        *(("2c7d9h", each) for each in ("", "2c7d9", "2c 7d 9h", "2c3c4c5c6c7c8c9cTcJc")),
        *(("['Ann', 'Bob', 'Zoë']", each) for each in ("", "['Ann', 'Bob']", "['Ann',\n'Bob', 'Cy']")),
        *(("hand = 1001", each) for each in ("hand = 1001\nhand = 1001", "hand = 'A1'", "_fees = [1, 1, 1]")),
        ("Zoë", "Zo\x7f"),
        ("[100, ", "[0, "),
        ("[100, ", "[inf, "),
        (", 70]", "]"),
        (", 70]", ", 70, 1]"),
        ("[7]", "[seven]"),
        (HAND, ""),
    ],
)
def test_an_unusual_hand_is_left_to_the_reader_and_spoils_no_other(old, new):
    assert [each.line for each in read_both_ways([HAND, changed(HAND, old, new), HAND])] == [1, 3]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["holdem", "omaha-8", "stud", "triple-draw-27", "short-deck", "horse"])
def test_simulated_and_damaged_hands(game):
    sound, random = simulated(game, 300), Random(game)
    assert len(check_both_ways(read_both_ways(sound), None)) > len(sound) // 2
    damaged = [mutated(random.choice([*sound, *[HAND] * 50]), random).rstrip("\n") + "\n" for _ in range(1500)]
    records = read_both_ways(damaged)
    for rules in (None, game):
        assert 100 < len(check_both_ways(records, rules)) < len(records) < len(damaged)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [None, "holdem"])
def test_an_audit_is_the_same_without_batches(write, monkeypatch, rules):
    hands, random = simulated("holdem", 600), Random(1)
    damaged = [mutated(each, random) + "\n" if random.random() < 0.1 else each for each in hands + hands[:20]]
    write("hands.phhs", "".join(damaged).replace("\n", "\r\n").encode())
    in_batches = housesim.audit("hands.phhs", rules=rules, report=False).to_dict()
    monkeypatch.setattr(reading, "HANDS_AT_ONCE", reading.FEWEST_IN_BATCH - 1)
    assert housesim.audit("hands.phhs", rules=rules, report=False).to_dict() == in_batches
    assert all(in_batches["records"][kind] for kind in ("checked", "duplicate", "rejected"))
