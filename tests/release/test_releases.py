"""Every key, table, column, figure and flag that a release gave is still given, and what it stored still opens."""

import contextlib
import json
import shlex
import shutil
from importlib.metadata import version
from pathlib import Path

import openpyxl
import pytest
import yaml

import housesim
from tests.release import observing
from tests.release.stored import RELEASES, columns_of, losses, stored, unpack
from tests.report.packs import rehash, replace_in

# Results that were wrong. CHANGELOG.md explains each, and a test of its own has the right value.
CORRECTED = {("0.1.0", "audit-subtotal"), ("0.1.0", "audit-histories")}
# A default that has changed, as CHANGELOG.md says. The option gives the old answer.
OLD_DEFAULTS = {("0.1.0", "design"): " --odds any"}


def each_of(name):
    entries = [(release, key) for release in RELEASES for key in stored(release, name)]
    return pytest.mark.parametrize(("release", "name"), [each for each in entries if each not in CORRECTED])


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """The inputs and the reports of each release. A test changes only a copy."""
    top = tmp_path_factory.mktemp("releases")
    for release in RELEASES:
        unpack(release, top / release)
    return top


@pytest.mark.parametrize("release", RELEASES)
def test_a_program_can_make_every_call_that_it_could(release):
    then, now = stored(release, "python"), observing.python_interface()
    for names in ("names", "Result", "InputError"):
        assert set(then.pop(names)) <= set(now[names])
    now["Problem"] = now["Problem"][: len(then["Problem"])]
    assert list(losses(then, now)) == []
    for function, parameters in then["functions"].items():
        added = [each for name, each in now["functions"][function].items() if name not in parameters]
        assert all(each["default"] is not None or each["kind"] == "VAR_POSITIONAL" for each in added)


@pytest.mark.parametrize("release", RELEASES)
def test_a_script_can_give_every_flag_that_it_could(release):
    then, now = stored(release, "flags"), observing.command_line_interface()
    assert list(losses(then, now)) == []
    added = [each for command, flags in then.items() for flag, each in now[command].items() if flag not in flags]
    assert not any(each["required"] for each in added)


@pytest.mark.slow
@each_of("commands")
def test_a_command_gives_what_it_gave(folders, release, name):
    then = stored(release, "commands")[name]
    words = shlex.split(then["command"])
    out = words[words.index("--out") + 1] if "--out" in words else None
    shutil.copytree(folders / release, ".", dirs_exist_ok=True, ignore=lambda *_: [out])
    if words[0] == "verify":
        # Only the release that made a report can vouch for its pages.
        shutil.rmtree(words[1])
        observing.run_command(stored(release, "commands")[words[1]]["command"])
    now = observing.run_command(then["command"] + OLD_DEFAULTS.get((release, words[0]), "")) | {
        "command": then["command"]
    }
    assert list(losses(_lasting(then), _lasting(now))) == []
    if out and Path(out).is_dir():
        assert list(losses(_contents(folders / release / out), _contents(Path(out)))) == []


def _lasting(observed):
    """Without the time and the release, and with the lists that may grow keyed by name."""
    answer = {key: value for key, value in observed["json"].items() if key not in ("created", "housesim_version")}
    if observed["command"] == "list":
        answer = {key: _by("name", value) if isinstance(value, list) else value for key, value in answer.items()}
    if observed["command"].startswith("selftest"):
        answer["figures"] = _by("figure", answer["figures"])
        answer["shuffles"] = {f"{each['game']}, {each['test']}": each for each in answer["shuffles"]}
    # A rule pack may gain rules and notes.
    for review in (each for each in (answer, answer.get("compliance")) if each and "not_applicable" in each):
        review |= {"not_applicable": dict.fromkeys(review["not_applicable"]), "notes": _by("citation", review["notes"])}
    if "recomputed" in answer:
        answer["files"] = _by("file", answer["files"])
    return observed | {"json": answer}


def _by(key, entries):
    return {each[key]: each for each in entries}


def _contents(folder):
    readers = {
        ".csv": columns_of,
        ".yaml": lambda path: yaml.safe_load(path.read_bytes()),
        ".xlsx": lambda path: dict.fromkeys(openpyxl.load_workbook(path).sheetnames),
    }
    contents = {}
    for path in filter(Path.is_file, folder.rglob("*")):
        read = observing.log_digest if path.name.startswith("hands.") and path.parent == folder else None
        contents[path.relative_to(folder).as_posix()] = (read or readers.get(path.suffix, Path.is_file))(path)
    return contents


@pytest.mark.slow
@each_of("calls")
def test_a_call_gives_what_it_gave_and_a_seed_deals_the_same_cards(folders, release, name):
    then = stored(release, "calls")[name]
    shutil.copytree(folders / release, ".", dirs_exist_ok=True, ignore=lambda *_: ["logs"])
    function, arguments, keywords = then["call"]
    if function == "verify":
        shutil.rmtree(arguments[0])
        observing.run_command(stored(release, "commands")[arguments[0]]["command"])
        del then["tables"]
    now = observing.call(function, arguments, keywords)
    assert list(losses(_lasting(then | {"command": function}), _lasting(now | {"command": function}))) == []


REPORTS = [
    (release, name)
    for release in RELEASES
    for name, each in stored(release, "commands").items()
    if f"--out {name}" in each["command"]
]


@pytest.mark.slow
@pytest.mark.parametrize(("release", "name"), [each for each in REPORTS if each not in CORRECTED])
def test_a_stored_report_verifies(folders, release, name):
    with contextlib.chdir(folders / release):
        result = housesim.verify(name)
    assert (result.figures, result.differences, result.recomputed) == ("pass", [], True)
    assert result.status in ("pass", "incomplete")


def test_a_stored_parquet_log_is_dealt_again_to_the_same_hash(folders):
    with contextlib.chdir(folders / "0.1.0"):
        written_with = json.loads(Path("run-side-bets/manifest.json").read_text())["environment"]
        if any(written_with[name] != version(name) for name in ("polars", "pyarrow")):
            pytest.skip("a Parquet file names the library that wrote it")
        result = housesim.verify("run-side-bets")
    assert not [reason for reason in result.unverified if "hands.parquet" in reason]


@pytest.mark.slow
def test_only_the_inferred_schedule_of_an_audit_of_hands_is_corrected(folders):
    """The room's rake is 5% to $3. 0.1.0 inferred 6% rounded down to $0.50, which fits no more of its hands."""
    then, out = stored("0.1.0", "commands")["audit-histories"], "audit-histories"
    shutil.copytree(folders / "0.1.0", ".", dirs_exist_ok=True, ignore=lambda *_: [out])
    now = observing.run_command(then["command"]) | {"command": then["command"]}
    assert list(losses(_lasting(then), _lasting(now))) == [
        ".json.histories.schedules[0].rake.percent was '6%', and is '5%'",
        ".json.histories.schedules[0].rake.round_down_to was '0.50', and is '0.01'",
    ]
    assert list(losses(_contents(folders / "0.1.0" / out), _contents(Path(out)))) == []
    with contextlib.chdir(folders / "0.1.0"):
        differences = housesim.verify(out).differences
    assert {(each.file, each.where) for each in differences} == {
        *(("result.json", f"histories.schedules[0].{key}") for key in ("words", "rake.percent", "rake.round_down_to")),
        ("result.json", "diagnosis"),
        ("tables/poker_schedules.csv", "line 2, schedule"),
    }


def test_a_corrected_result_is_shown_as_that_with_both_releases(folders):
    with contextlib.chdir(folders / "0.1.0"):
        result = housesim.verify("audit-subtotal")
    win = next(each for each in result.differences if each.where == "count.USD.win")
    assert (result.status, win.stored, win.recomputed) == ("fail", "12000.00", "6000.00")
    assert [(each.release, "is a total" in each.message) for each in result.corrections] == [("0.2.0", True)]
    assert "housesim 0.1.0 gave a result that housesim 0.2.0 corrects" in str(result)


def test_a_forged_cent_is_not_taken_for_a_correction(folders):
    shutil.copytree(folders / "0.1.0", ".", dirs_exist_ok=True)
    replace_in("audit-pit/result.json", '"2000.00"', '"2000.01"')
    rehash("audit-pit")
    result = housesim.verify("audit-pit")
    assert (result.figures, result.corrections) == ("fail", [])


@pytest.mark.parametrize(
    ("now", "loss"),
    [
        ({"win": "1.01", "notes": ["Some words."], "rows": [1]}, ".win was '1.00', and is '1.01'"),
        ({"win": 1.0, "notes": ["Some words."], "rows": [1]}, ".win was '1.00', and is 1.0"),
        ({"notes": ["Some words."], "rows": [1]}, ".win is gone"),
        ({"win": "1.00", "notes": [], "rows": [1]}, ".notes had 1 entries, and has 0"),
        ({"win": "1.00", "notes": ["Some words."], "rows": [1, 2]}, ".rows had 1 entries, and has 2"),
        ({"win": "1.00", "notes": ["Other words.", "And more."], "rows": [1], "added": 0}, None),
    ],
)
def test_the_comparison_sees_a_loss_and_allows_a_gain(now, loss):
    assert next(losses({"win": "1.00", "notes": ["Some words."], "rows": [1]}, now), None) == loss
