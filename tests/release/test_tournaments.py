"""Tournament reports that release 0.1.0 wrote. Of a hand log, only the hash in the manifest is stored."""

import hashlib
import json
import zipfile
from pathlib import Path

import pytest

import housesim
from tests.release.stored import FOLDER

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _reports():
    with zipfile.ZipFile(FOLDER / "0.1.0" / "tournaments.zip") as archive:
        archive.extractall()


@pytest.mark.parametrize(("name", "log"), [("re-entry", "a.csv"), ("heads-up", "a.phhs"), ("freeroll", "a.csv")])
def test_a_seed_gives_the_same_result_and_the_same_log(name, log):
    stored, manifest = (json.loads(Path(name, file).read_text()) for file in ("result.json", "manifest.json"))
    now = housesim.run(f"{name}/resolved-config.yaml", log=log, report=False).to_dict()
    assert hashlib.sha256(Path(log).read_bytes()).hexdigest() == manifest["log"]["sha256"]
    for key in ("hands", "tournament", "styles", "ledger"):
        assert now[key] == stored[key]


def test_a_falling_ante_is_refused_but_its_old_report_verifies_and_replays():
    with pytest.raises(housesim.InputError, match="ante: falls from 10 to 5"):
        housesim.run("falling-ante/resolved-config.yaml", report=False)
    result = housesim.verify("falling-ante")
    assert (result.figures, result.differences, result.recomputed) == ("pass", [], True)
    assert housesim.replay("falling-ante", hand="1:20").level == 2


def test_a_rake_row_in_an_old_check_is_named_as_a_correction():
    result = housesim.verify("rake-row")
    assert result.recomputed
    assert [(each.release, each.message) for each in result.corrections] == [
        ("0.2.0", "a rule on the rake does not apply to a tournament.")
    ]
