"""A manifest holds the definition of its house game, so a report outlives a change to the bundled one."""

import json
from pathlib import Path

import pytest
import yaml

import housesim
from housesim.games import bundled_definition, using_stored_definitions
from tests.auditing.logs import as_text, one_row
from tests.report.packs import edit_manifest
from tests.support import CHECKOUT, massachusetts

pytestmark = pytest.mark.slow

GAME = "three-card-poker"
OTHER_BUILD = {"build": "0123456789ab"}


def audit():
    Path("log.csv").write_text(as_text([one_row()]))
    return housesim.audit("log.csv", rules="massachusetts", out="out")


COMMANDS = {
    "run": lambda: housesim.run("massachusetts", hands=200, out="out"),
    "compare": lambda: housesim.compare("massachusetts", "pennsylvania", hands=200, out="out"),
    "audit": audit,
    "check": lambda: housesim.check("massachusetts", out="out"),
}
each_command = pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)


def manifest():
    return json.loads(Path("out/manifest.json").read_text())


def pay_the_ante_double(definition):
    definition["bets"]["ante"]["lines"][0]["pays"] = "2"
    del definition["examples"]


def made_by_an_earlier_build(command):
    """Its Ante paid 2 to 1 when the dealer did not qualify."""
    earlier = json.loads(json.dumps(bundled_definition(GAME).as_yaml))
    pay_the_ante_double(earlier)
    with using_stored_definitions({GAME: earlier}):
        command()
    edit_manifest("out", lambda it: it.update(OTHER_BUILD))


@each_command
def test_a_manifest_holds_the_bundled_definition_whole(command):
    command()
    written = yaml.load((CHECKOUT / f"configs/games/{GAME}.yaml").read_text(), yaml.BaseLoader) | {"version": 1}
    assert manifest()["definitions"] == {GAME: written}
    assert {config["game"] for config in manifest()["configs"]} == {GAME}
    assert housesim.verify("out").status == "pass"
    edit_manifest("out", lambda it: it.update(OTHER_BUILD))
    assert housesim.verify("out").status == "pass"


def test_a_users_own_definition_is_in_the_resolved_config_alone(cli):
    cli("init", f"games/{GAME}", "--out", "mine.yaml")
    housesim.run(massachusetts(game="mine.yaml"), hands=200, out="out")
    Path("mine.yaml").unlink()
    assert (manifest()["definitions"], manifest()["configs"][0]["game"]["defines"]) == ({}, GAME)
    assert housesim.verify("out").status == "pass"


@each_command
def test_a_report_is_recomputed_with_the_definition_of_its_day_and_is_no_plain_pass(command):
    made_by_an_earlier_build(command)
    result = housesim.verify("out", out="fresh")
    assert (result.status, result.figures, result.differences) == ("incomplete", "pass", [])
    assert f"definition of {GAME} is not that of build 0123456789ab" in result.unverified[-1]
    assert not Path("fresh").exists()


def test_a_hand_is_replayed_with_the_definition_of_its_day():
    def replays():
        return [housesim.replay("out", hand=hand) for hand in range(1, 21)]

    made_by_an_earlier_build(COMMANDS["run"])
    then = replays()
    assert all(f"definition of {GAME}" in each.warnings[0] for each in then)
    edit_manifest("out", lambda it: it.pop("definitions"))
    now = replays()
    assert not any(each.warnings for each in now)
    assert [each.seats for each in then] != [each.seats for each in now]


@pytest.mark.parametrize("build", [{}, OTHER_BUILD])
def test_an_edited_definition_fails(build):
    COMMANDS["run"]()
    edit_manifest("out", lambda it: (pay_the_ante_double(it["definitions"][GAME]), it.update(build)))
    assert housesim.verify("out").status == "fail"


def test_only_another_builds_manifest_may_lack_the_definition():
    COMMANDS["run"]()
    edit_manifest("out", lambda it: it.pop("definitions"))
    assert housesim.verify("out").status == "fail"
    edit_manifest("out", lambda it: it.update(housesim_version="0.1.0", build=None))
    assert housesim.verify("out").status == "pass"


@pytest.mark.parametrize(
    "definitions", [7, {GAME: None}, {GAME: "mine.yaml"}, {GAME: {"defines": GAME}}, {"other": {}}]
)
def test_a_damaged_definition_is_no_pass(definitions):
    COMMANDS["run"]()
    edit_manifest("out", lambda it: it.update(definitions=definitions, **OTHER_BUILD))
    assert housesim.verify("out").figures != "pass"
