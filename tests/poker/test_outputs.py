"""Logs, replays, comparisons and the report."""

import json
import tomllib
from decimal import Decimal
from pathlib import Path

import polars as pl
import pytest

import housesim
from housesim.games.poker import hand_log
from tests.poker.support import BUNDLED
from tests.support import simulate

pytestmark = pytest.mark.slow

BUSY = {
    "extends": "holdem-jackpot",
    "chip": "0.25",
    "rake": {"method": "time", "fee": "2.25", "minutes": 20},
    "jackpot": {"bad_beat": "full house"},
    "table": {"mean_stay": 20, "mean_vacancy": 20, "sitting_hands": 1000},
}


def histories(path):
    return list(tomllib.loads(Path(path).read_text(), parse_float=Decimal).values())


def test_every_kind_of_log_agrees_with_the_ledger_and_changes_nothing():
    unlogged = simulate(BUSY, 2500).ledger.accounts
    for name in ("hands.phhs", "hands.csv", "hands.parquet"):
        ledger = simulate(BUSY, 2500, log=name).ledger
        assert (ledger.reconciled, ledger.accounts) == (True, unlogged)
        assert "hand log" in {check.source for check in ledger.checks}
    rows, hands = pl.read_parquet("hands.parquet"), histories("hands.phhs")
    assert rows.write_csv() == Path("hands.csv").read_text()
    assert rows["hand"].to_list() == [hand["hand"] for hand in hands] == list(range(1, 2501))
    assert rows["actions"].to_list() == ["; ".join(hand["actions"]) for hand in hands]
    assert rows["jackpot_paid"].sum() > 0


@pytest.mark.parametrize("name", ["hands.phhs", "hands.csv"])
def test_a_chip_wrong_in_the_log_fails_the_reconciliation(monkeypatch, name):
    def tampered(writer):
        def wrapped(self, hand, *more):
            if hand.number == 7:
                hand.finishing_stacks[0] += 100
            return writer(self, hand, *more)

        return wrapped

    monkeypatch.setattr(hand_log.HandHistoryFormatter, "fields", tampered(hand_log.HandHistoryFormatter.fields))
    monkeypatch.setattr(hand_log._Rows, "_row", tampered(hand_log._Rows._row))
    assert [check.difference for check in simulate("holdem", 50, log=name).ledger.checks if not check.agrees] == [-1]


def test_a_game_with_no_phh_code_is_named_in_a_field_of_its_own():
    simulate("draw", 1, log="hands.phhs")
    (hand,) = histories("hands.phhs")
    assert ("variant" in hand, hand["_variant"], hand["_betting"]) == (False, "draw", "limit")


@pytest.mark.parametrize("name", BUNDLED)
def test_replay_shows_the_hand_that_the_log_has(name):
    result = housesim.run({"extends": name, "table": {"sitting_hands": 1000}}, hands=1100, log="hands.phhs", out="run")
    assert "The rake figures rest on these simulated players." in result.report.read_text(encoding="utf-8")
    hands = histories("hands.phhs")
    for hand in (hands[0], max(hands[1000:], key=lambda each: len(each["actions"]))):
        replay = housesim.replay("run", hand=hand["hand"])
        assert [seat.finishing_stack for seat in replay.seats] == hand["finishing_stacks"]
        assert sum(pot.amount for pot in replay.pots) == sum(hand["winnings"]) + replay.rake + replay.jackpot_drop
        assert replay.rake == hand["_rake"]


@pytest.mark.parametrize(
    ("damage", "arguments", "words"),
    [
        (None, ("run", "--hand", "11"), "from 1 to 10"),
        (None, ("nowhere", "--hand", "1"), "no such file or folder"),
        (None, (".", "--hand", "1"), "holds no manifest.json"),
        (lambda text: text[:200], ("run", "--hand", "1"), "is damaged"),
        (
            lambda text: text.replace('"manifest_version": 1', '"manifest_version": 99'),
            ("run", "--hand", "1"),
            "upgrade",
        ),
        (
            lambda text: text.replace('"python_seats": []', '"python_seats": [1]'),
            ("run", "--hand", "1"),
            "written in Python",
        ),
    ],
)
def test_what_cannot_be_replayed_is_explained(cli, damage, arguments, words):
    manifest = housesim.run("holdem", hands=10, out="run").report.with_name("manifest.json")
    manifest.write_text((damage or str)(manifest.read_text()))
    code, _, errors = cli("replay", *arguments)
    assert (code, words in errors) == (2, True)


def test_the_json_of_a_run(cli):
    code, output, _ = cli("run", "holdem", "--hands", "2k", "--json")
    data = json.loads(output)
    assert (code, data["hands"], data["resumed_from"], data["ledger"]["reconciled"]) == (0, 2000, 0, True)
    assert data["rake"]["total"] == data["ledger"]["house_win"]
    assert data["rake"]["per_hand"] == pytest.approx(float(data["rake"]["total"]) / 2000)


def test_rake_schedules_are_compared_on_the_same_cards():
    lower_cap = {"extends": "holdem", "rake": {"cap": 4}}
    result = housesim.compare("holdem", lower_cap, "holdem-time-charge", hands=60_000)
    base, capped, timed = (config.rake for config in result.configs)
    difference = result.differences[0]
    assert [rule.rule for rule in difference.rules] == ["Rake"]
    assert difference.rake_per_hand == pytest.approx(capped.per_hand - base.per_hand)
    assert difference.rake_per_hand == pytest.approx(-base.cap_rate, rel=0.05)
    assert difference.standard_error < base.standard_errors.per_hand / 2
    assert timed.per_hour == pytest.approx(72)


def test_the_hole_cards_do_not_depend_on_the_rake():
    for name in ("holdem", "holdem-time-charge"):
        simulate(name, 500, log=f"{name}.phhs")
    first, second = (
        [hand["actions"][:6] for hand in histories(f"{name}.phhs")] for name in ("holdem", "holdem-time-charge")
    )
    assert first == second


def test_a_stored_run_is_repeated_to_the_cent_and_can_be_replayed():
    stored = Path(__file__).with_name("stored_run")
    (config,) = json.loads((stored / "manifest.json").read_text())["configs"]
    repeated = housesim.run(config, report=False).to_dict()
    assert repeated["ledger"]["accounts"] == json.loads((stored / "result.json").read_text())["ledger"]["accounts"]
    assert housesim.replay(stored, hand=2500).hand == "2500"


def test_compare_does_not_state_noise_as_an_effect():
    seats = [{"style": style} for style in ("loose", "tight") * 3]
    result = housesim.compare("holdem", {"extends": "holdem", "seats": seats}, hands=2000, report=False)
    (gap,) = result.differences
    assert 0 < abs(gap.rake_per_hand) < 1.96 * gap.standard_error
    assert "no clear difference" in result.summary[0]
