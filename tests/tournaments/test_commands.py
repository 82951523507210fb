"""Logs, replays, comparisons and reports of tournaments."""

import json
import warnings
from collections import Counter
from decimal import Decimal
from pathlib import Path

import polars as pl
import pytest
from pokerkit import HandHistory

import housesim
from housesim.games.poker.tournament import hand_log
from tests.tournaments.support import play, structure

pytestmark = pytest.mark.slow

LEVELS = ["10/20", "25/50/5", {"small_blind": 50, "big_blind": 100, "big_blind_ante": 100}]
SMALL = structure(entrants=14, table_size=5, fee="7%", levels=LEVELS, re_entry={"until_level": 2})


@pytest.mark.parametrize("name", ["sit-and-go", "tournament-horse"])
def test_a_bundled_event_runs_and_verifies(cli, name):
    code, out, _ = cli("run", name, "--events", "3", "--out", "out", "--log", "out/hands.csv", "--json")
    assert (code, json.loads(out)["events"], json.loads(out)["warnings"]) == (0, 3, [])
    assert "Players left" in Path("out/report.html").read_text()
    assert housesim.verify("out").status == "pass"


def test_one_event_of_two_players_gives_every_format():
    housesim.run(structure(entrants=2, prizes=[100], starting_chips=10), events=1, format="pdf,xlsx", out="out")
    assert housesim.verify("out").status == "pass"


def test_rows_hold_every_hand_place_and_prize():
    result = play(SMALL, 4, log="hands.parquet")
    rows = pl.read_parquet("hands.parquet")
    assert result.ledger.reconciled
    assert rows["hand"].to_list() == list(range(1, result.hands + 1))
    assert rows["prizes"].sum() == Decimal(93) * (4 * 14 + rows["re_entries"].sum())
    assert rows.select(pl.sum_horizontal("^seat_._net$")).to_series().abs().max() == 0
    assert Counter(rows.select("^seat_._place$").unpivot()["value"])[1] == 4
    play(SMALL, 4, log="hands.csv")
    assert pl.read_csv("hands.csv", schema=rows.schema).equals(rows)


@pytest.mark.parametrize("log", ["hands.csv", "hands.phhs"])
def test_a_log_with_a_wrong_prize_does_not_reconcile(monkeypatch, log):
    monkeypatch.setattr(hand_log._Log, "_money", lambda self, units: f"{units // 100}.00")
    result = play(SMALL, log=log)
    assert [(each.check, each.source) for each in result.ledger.checks if not each.agrees] == [("Prizes", "hand log")]


@pytest.mark.parametrize("config", [SMALL, {"extends": "tournament-horse", "tournament": {"entrants": 9}}])
@pytest.mark.parametrize("with_rules", [False, True])
def test_a_history_audits_clean(config, with_rules):
    result = play(config, 4, log="hands.phhs")
    audit = housesim.audit("hands.phhs", rules=config if with_rules else None, report=False)
    assert (audit.status, audit.findings, audit.records.checked) == ("pass", [], result.hands)


def test_pokerkit_plays_the_histories_to_the_same_stacks():
    play(structure(entrants=6, levels=LEVELS, smallest_chip=1), 3, log="hands.phhs")
    with Path("hands.phhs").open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        histories = list(HandHistory.load_all(file))
        for history in histories:
            *_, state = history
            # PokerKit gives every odd chip to one seat.
            assert state.stacks == pytest.approx(history.finishing_stacks, abs=2)
    assert {history.ante_trimming_status for history in histories} == {True, False}


def test_a_replay_is_the_logged_hand_by_either_of_its_numbers():
    config = structure(entrants=900, starting_chips=150, prizes=[60, 40])
    housesim.run(config, events=3, out="out", log="hands.parquet")
    rows = pl.read_parquet("hands.parquet")
    last = rows.row(-1, named=True)
    by_run = housesim.replay("out", hand=last["hand"])
    by_event = housesim.replay("out", hand=f"3:{rows.filter(event=3).height}")
    assert by_run.to_dict() == by_event.to_dict()
    assert (by_run.event, by_run.level, by_run.pot) == (3, last["level"], last["pot"])
    assert {each["seat"]: each["net"] for each in by_run.seats} == {
        seat: last[f"seat_{seat}_net"] for seat in range(1, 10) if last[f"seat_{seat}_player"]
    }
    assert [(each["result"], each["prize"]) for each in by_run.entrants if each["place"] == 1] == [("wins", 54_000)]
    for hand, words in ((last["hand"] + 1, "the run had only"), ("2:1M", "event 2 had only"), ("4:1", "from 1 to 3")):
        with pytest.raises(housesim.InputError, match=words):
            housesim.replay("out", hand=hand)


def test_compare_sets_two_structures_side_by_side():
    slow, fast = structure(fee=10), structure(fee=15, level_minutes=4)
    result = housesim.compare(slow, fast, events=200, out="out")
    (difference,) = result.differences
    before, after = (play(each, 200).tournament.milestones.finish.hours.mean for each in (slow, fast))
    assert (difference.house_take, difference.hours) == (45, pytest.approx(after - before))
    assert [each.rule for each in difference.rules] == ["Entry", "Levels"]
    assert "shortens an event" in result.summary[0]
    assert housesim.verify("out").status == "pass"


def test_no_rake_rule_passes_a_tournament():
    result = housesim.check("sit-and-go", jurisdiction="south-dakota", report=False)
    assert result.status == "incomplete"
    assert [(each.status, each.actual) for each in result.checks] == [
        ("not_checked", "An entry of $110.00, of which $10.00 is the fee")
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("run sit-and-go --hands 100", "use --events"),
        ("run holdem --events 5", "use --hands"),
        ("run massachusetts --events 5", "use --hands"),
        ("run sit-and-go --events 0", "events: '0' is not a whole number"),
        ("compare sit-and-go holdem", "cannot be compared with a cash table"),
        ("edge sit-and-go", "no house edge"),
    ],
)
def test_a_request_that_does_not_fit_is_explained(cli, arguments, words):
    code, _, error = cli(*arguments.split())
    assert code == 2
    assert words in error


def test_compare_claims_no_change_that_is_within_its_margin():
    configs = (structure(fee=10, re_entry={"until_level": 2, "chance": chance}) for chance in ("50%", "60%"))
    duration, take = housesim.compare(*configs, events=60).summary
    assert "no clear difference to the duration" in duration
    assert "no clear difference to the house's take" in take


def test_the_prize_table_says_why_a_prize_is_not_its_share():
    result = play(structure(round_prizes_to=100), 1)
    assert result.tournament.prizes == [600, 200, 100]
    assert "Prizes are rounded down to $100.00" in str(result)
    with pytest.raises(housesim.InputError, match="prizes: the lowest prize"):
        play(structure(round_prizes_to=200), 1)


def test_a_style_that_gets_no_entrant_is_warned_of():
    (warning,) = play(structure(seats=[{"style": "tight", "count": 50}, {"style": "loose"}]), 1).warnings
    assert "the share of loose in 9 entrants comes to nobody" in warning
