import json
import subprocess
import sys
from pathlib import Path

import pytest
from rich.console import Console

import housesim
from housesim.api.result import document_of
from housesim.report.terminal import to_text
from tests.support import CHECKOUT

HAND = ("--player", "5s 5h Kc", "--dealer", "Js 8h 4c")


@pytest.fixture
def answer(cli):
    def parsed(*arguments, code=0):
        exit_code, output, _ = cli(*arguments, "--json")
        data = json.loads(output)
        assert (exit_code, data["schema_version"]) == (code, 1)
        return data

    return parsed


def test_edge(answer):
    data = answer("edge", "massachusetts")
    (seat,) = data["seats"]
    assert seat["house_win_exact"] == data["table"]["house_win_exact"] == "23680109/5089630"
    assert seat["wagers"]["pair_plus"]["house_edge_exact"] == "707/5525"
    assert seat["wagers"]["pair_plus"]["house_edge"] == seat["wagers"]["pair_plus"]["element_of_risk"] == 707 / 5525
    assert {"standard_deviation", "hit_frequency"} <= seat["wagers"]["ante_play"].keys()
    assert data == housesim.edge("massachusetts").to_dict()


def test_run(answer, work_folder):
    data = answer("run", "massachusetts", "--hands", "1e4", "--seed", "0", "--workers", "2", "--format", "html")
    assert (data["hands"], data["seed"], data["resumed_from"], data["ledger"]["reconciled"]) == (10_000, 0, 0, True)
    assert data["ledger"]["accounts"]["house:ante:stakes"] == "1000000.00"
    assert data["wagers"]["ante_play"]["standard_error"] == pytest.approx(0.01639253)
    assert Path(data["report"]).is_file()
    assert Path(data["report"]).parent.parent == work_folder / "reports"


def test_run_says_where_the_report_is(cli, work_folder):
    code, output, _ = cli("run", "massachusetts", "--hands", "10k", "--out", "march")
    assert (code, output.splitlines()[-1]) == (0, f"Report: {work_folder / 'march/report.html'}")


@pytest.mark.parametrize(
    "bets", [("--bet", "ante=100", "--bet", "pair_plus=10"), ("--bet", "Ante=$100", "Pair Plus=10", "play=100")]
)
def test_settle(answer, bets):
    data = answer("settle", "massachusetts", *HAND, *bets)
    assert (data["staked"], data["returned"], data["net"]) == ("210.00", "320.00", "110.00")
    assert [(line["wager"], line["net"]) for line in data["lines"]] == [
        ("ante", "100.00"),
        ("play", "0.00"),
        ("pair_plus", "10.00"),
    ]


def test_list_names_every_bundled_file(answer):
    data = answer("list")
    for kind in ("configs", "paytables"):
        assert [row["name"] for row in data[kind]] == sorted(path.stem for path in (CHECKOUT / kind).glob("*.yaml"))


def test_init_copies_a_config_that_works_and_never_overwrites_unasked(answer):
    path = Path(answer("init", "washington")["path"])
    assert "ILLUSTRATIVE" in path.read_text()
    path.write_text(path.read_text().replace("ante: 100 ", "ante: 25 "))
    assert "already exists" in answer("init", "washington", code=2)["errors"][0]["message"]
    assert answer("edge", "washington.yaml")["seats"][0]["bets"]["ante"] == "25.00"
    edited = path.read_bytes()
    answer("init", "washington", "--overwrite")
    assert [copy.read_bytes() for copy in Path().glob("*.bak")] == [edited]
    path.write_bytes((CHECKOUT / "configs/massachusetts.yaml").read_bytes())
    assert "add --overwrite" in answer("init", "washington", code=2)["errors"][0]["message"]
    answer("init", "washington", "--overwrite")
    assert path.read_bytes() == (CHECKOUT / "configs/washington.yaml").read_bytes()


def test_mistakes_go_to_standard_error_and_into_the_json(cli, write):
    write("bad.yaml", "extends: massachusetts\nrules: {ties: pussh}\nseets: []")
    code, output, errors = cli("run", "bad.yaml", "--json")
    messages = ["ties: 'pussh' is not a choice here; did you mean push?", "unknown key 'seets'; did you mean seats?"]
    assert (code, errors.splitlines()) == (2, [f"bad.yaml:2: {messages[0]}", f"bad.yaml:3: {messages[1]}"])
    assert json.loads(output)["errors"][1] == {"file": "bad.yaml", "line": 3, "message": messages[1]}
    assert not Path("reports").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("run",), "Missing argument"),
        (("rnu",), "No such command"),
        (("run", "massachusetts", "--hnads", "5"), "--hands"),
        (("run", "massachusetts", "--hands", "0"), "hands: '0' is not a whole number from 1"),
        (("run", "massachusetts", "--seed", "-1"), "seed: '-1' is negative"),
        (("run", "massachusetts", "--workers", "0"), "workers: '0'"),
        (("run", "massachusetts", "--format", "docx"), "use html"),
        (("settle", "massachusetts", *HAND, "--bet", "ante"), "is not WAGER=AMOUNT"),
        (("settle", "massachusetts", *HAND, "--bet", "ante=1", "--bet", "ante=2"), "given twice"),
        (("init", "washingtn"), "did you mean washington?"),
    ],
)
def test_bad_usage_exits_2(answer, arguments, words):
    assert words in answer(*arguments, code=2)["errors"][0]["message"]


@pytest.mark.parametrize("width", [30, 80, 200])
def test_no_figure_is_cut_short_in_a_narrow_terminal(width):
    words = to_text(document_of(housesim.edge("massachusetts")), Console(width=width)).split()
    assert {"686689/20358520", "97.9853%", "1.6393", "132,652,800", "-32.5792%"} <= set(words)
    assert not any("…" in word for word in words)


NOT_FOR_HELP = {"numpy", "yaml", "rich", "jinja2", "fastapi", "concurrent.futures", "logging"}


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        *((arguments, NOT_FOR_HELP | {"pydantic", "hashlib"}) for arguments in ("--help", "-h", "")),
        # Typer itself imports pydantic as soon as it reads an option's value.
        *((arguments, NOT_FOR_HELP) for arguments in ("--version", "audit --help")),
        ("edge massachusetts", {"numba", "polars", "pandas", "matplotlib"}),
    ],
)
def test_a_command_imports_only_what_it_needs(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "housesim", *arguments.split()]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    }
    assert "typer" in imported
    assert not imported & unwanted
