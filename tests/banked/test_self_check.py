"""A fault planted in the settlement, the ranking or the kernel must fail a run, though the ledger still reconciles."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import housesim
from tests.support import CHECKOUT, massachusetts, simulate

pytestmark = pytest.mark.slow

GAME = "configs/games/three-card-poker.yaml"
FAULTS = {
    "the Play wins when the dealer does not qualify": (
        "housesim/banked/settlement.py",
        "    if kind is PayKind.METER:\n",
        "    if kind is PayKind.PUSH and not situation.showdown.dealer_qualifies:\n"
        "        value = value + 1\n"
        "    if kind is PayKind.METER:\n",
    ),
    "ties are paid": (
        "housesim/banked/conditions.py",
        "+ (player <= dealer) + (player < dealer)",
        "+ (player < dealer) + (player < dealer)",
    ),
    "the definition pays the Play when the dealer does not qualify": (
        GAME,
        "{dealer_qualifies: false, pays: push}",
        "{dealer_qualifies: false, pays: 1}",
    ),
    "a flush beats a straight": (
        "housesim/cards/rankings.py",
        '"flush straight three_of_a_kind straight_flush mini_royal"',
        '"straight flush three_of_a_kind straight_flush mini_royal"',
    ),
    "A-2-3 is no straight": ("housesim/cards/rankings.py", "(ACE, self.size - 2)", "(ACE, ACE)"),
    "the lookup tables miss a flush in spades": ("housesim/cards/strengths.py", "in range(4):", "in range(3):"),
    "the kernel reads the wrong card": (
        "housesim/games/three_card_poker/kernel.py",
        "cards[first + 1], cards[first + 2]",
        "cards[first + 1], cards[first - 1]",
    ),
    "the kernel counts a hand under another outcome": (
        "housesim/banked/kernel.py",
        "counts[seat, outcomes[seat, deal]] += 1",
        "counts[seat, outcomes[seat, deal] * (deal != 1)] += 1",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_fails_the_run(fault):
    for folder in ("housesim", "configs", "paytables"):
        shutil.copytree(CHECKOUT / folder, folder)
    name, sound, faulty = FAULTS[fault]
    source = Path(name).read_text(encoding="utf-8")
    assert source.count(sound) == 1
    Path(name).write_text(source.replace(sound, faulty), encoding="utf-8")
    command = [sys.executable, "-m", "housesim", "run", "massachusetts", "--hands", "100k", "--json"]
    finished = subprocess.run(command, capture_output=True, check=False, env=os.environ | {"PYTHONPATH": "."})
    result = json.loads(finished.stdout)
    assert (finished.returncode, result["self_check"]["agrees"], result["ledger"]["reconciled"]) == (1, False, True)
    assert "Do not rely on this run." in Path(result["report"]).read_text(encoding="utf-8")


def test_the_examples_cover_every_line_of_the_games_own_bets():
    pays = dict.fromkeys(("mini_royal", "straight_flush", "three_of_a_kind", "straight", "flush", "pair"), 1)
    check = simulate(massachusetts(paytables={"ante_bonus": pays})).self_check
    assert (check.agrees, check.lines_without_an_example) == (True, [])
    assert check.examples > 20 < check.hands_settled_again


def test_a_wrong_example_is_named_with_its_line(write):
    config = "extends: massachusetts\nexamples:\n  - {player: 5s 5h Kc, bets: {pair_plus: 10}, net: 20}\n"
    result = housesim.run(write("table.yaml", config), hands=1000, report=False)
    assert not result.ok
    assert "table.yaml:3: this example gives a net of $20.00, but it settles at $10.00" in result.warnings


def test_the_headline_does_not_claim_examples_that_a_game_lacks():
    game = {"defines": "war", "cards": {"player": 1, "dealer": 1}, "ranking": "three-card", "opening_bets": ["ante"]}
    game["bets"] = {"ante": {"lines": [{"result": "win", "pays": 1}]}}
    result = simulate({"game": game, "seats": [{"bets": {"ante": 1}}]})
    assert "paid as they should be" not in " ".join(str(result).split())
    assert (result.ok, len(result.self_check.lines_without_an_example)) == (True, 1)


def test_the_lines_of_a_users_side_bet_that_have_no_example_are_named():
    lines = [{"hand": "flush", "pays": 9}, {"hand": "pair", "pays": 2}]
    pair = {"player": "5s 5h Kc", "bets": {"mine": 10}, "net": 20}
    flush = {"player": "5s 9s Ks", "bets": {"mine": 10}, "net": 90}
    config = massachusetts(side_bets={"mine": {"lines": lines}}, seats=[{"bets": {"ante": 10, "mine": 5}}])
    partly, wholly = (simulate(config | {"examples": each}) for each in ([pair], [pair, flush]))
    assert (partly.ok, partly.self_check.lines_without_an_example) == (True, ["mine.flush"])
    assert "they were not checked: Mine (flush)" in " ".join(str(partly).split())
    assert "paid as they should be" not in " ".join(str(partly).split())
    assert wholly.self_check.lines_without_an_example == []
    assert "paid as they should be" in " ".join(str(wholly).split())


@pytest.mark.parametrize("name", ["bad-beat", "fixed-prizes", "points-bet"])
def test_a_bundled_side_bet_has_an_example_for_every_line(name):
    check = housesim.run(name, hands=1000, report=False).self_check
    assert (check.agrees, check.lines_without_an_example) == (True, [])
