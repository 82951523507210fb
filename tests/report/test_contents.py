import hashlib
import json
from decimal import Decimal
from html.parser import HTMLParser
from pathlib import Path

import pytest

import housesim
from tests.support import CHECKOUT, MIXED_TABLE, csv_rows, massachusetts, seat

pytestmark = pytest.mark.slow

HOSTILE = "=1+1 <b id=x>[red]$x^$ {{7*7}} & 日本"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text.strip())

    def count(self, name):
        return sum(tag == name for tag, _ in self.tags)

    def values(self, *names):
        return [attributes[name] for _, attributes in self.tags for name in names if name in attributes]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return housesim.run("massachusetts", hands=50_000, seed=4, out=tmp_path_factory.mktemp("run") / "report")


def test_the_page_reads_from_the_verdict_down(run):
    texts = Page(run.report).texts
    headings = ["In short", "Payouts by wager and hand", "Rules of play", "Ledger", "Reconciliation", "Charts"]
    assert [text for text in texts if text in headings][:6] == headings
    verdict = texts.index(
        "The ledger reconciles, the worked examples and a sample of hands are paid as they should be, "
        "and the simulation agrees with the exact math."
    )
    assert verdict < texts.index("3.3730%") < texts.index(f"${run.ledger.house_win:,}") < texts.index(headings[0])


def test_the_page_stands_alone(run):
    page = Page(run.report)
    ids = page.values("id")
    assert (page.count("svg"), page.count("script"), page.count("link"), page.count("img")) == (4, 0, 0, 0)
    assert len(ids) == len(set(ids))
    assert {link.removeprefix("#") for link in page.values("href", "xlink:href", "src")} <= set(ids)


def test_the_manifest_has_the_hash_of_every_file(run):
    folder = run.report.parent
    manifest = json.loads((folder / "manifest.json").read_text())
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.*") if path.name != "manifest.json"}
    assert manifest["files"] == {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in files.items()}
    assert (manifest["seed"], manifest["hands"], manifest["housesim_version"]) == (4, 50_000, housesim.__version__)
    config_hash = hashlib.sha256((CHECKOUT / "configs/massachusetts.yaml").read_bytes()).hexdigest()
    assert manifest["inputs"][0] == {"file": "bundled:configs/massachusetts.yaml", "sha256": config_hash}


def test_the_json_and_the_tables_hold_the_results_figures(run):
    folder = run.report.parent
    stored = json.loads((folder / "result.json").read_text())
    assert stored["ledger"] == run.to_dict()["ledger"]
    assert {row["account"]: row["balance"] for row in csv_rows(folder / "tables/ledger.csv")} == stored["ledger"][
        "accounts"
    ]
    assert sum(Decimal(row["house_win"]) for row in csv_rows(folder / "tables/payouts.csv")) == run.ledger.house_win
    assert {path.stem for path in (folder / "tables").iterdir()} == set(run.tables)


def test_the_resolved_config_alone_repeats_the_run():
    first = housesim.run(MIXED_TABLE, hands=5_000, seed=8, log="out/hands.csv", out="out")
    manifest = json.loads(Path("out/manifest.json").read_text())
    assert manifest["log"]["sha256"] == hashlib.sha256(Path("out/hands.csv").read_bytes()).hexdigest()
    for config in ("out/resolved-config.yaml", manifest["configs"][0]):
        assert housesim.run(config, report=False).ledger.accounts == first.ledger.accounts


def test_text_from_a_config_stays_text(write):
    paytable = {"source": HOSTILE, "pair": 1}
    config = massachusetts(name=HOSTILE, jurisdiction=HOSTILE, paytables={"pair_plus": paytable})
    result = housesim.run(config, hands=100)
    page = Page(result.report)
    assert {HOSTILE, f"Source given: {HOSTILE}"} <= set(page.texts)
    assert page.count("b") == 0
    assert HOSTILE in str(result)


def test_a_files_name_stays_text_in_charts_and_spreadsheets(write):
    name = "=$x^$&日本"
    result = housesim.compare("massachusetts", write(f"{name}.yaml", "extends: washington"), hands=100)
    assert Page(result.report).texts.count(name) >= 3
    assert {row["config"] for row in csv_rows(result.report.parent / "tables/effects.csv")} == {f"'{name}"}
    assert (result.report.parent / "tables/effects.csv").read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize(
    ("config", "hands"),
    [
        pytest.param("massachusetts", 1, id="one hand"),
        pytest.param(massachusetts(seats=[seat("optimal", "100%", ante=1)]), 2000, id="no variance"),
        pytest.param(
            massachusetts(paytables={"pair_plus": {"pair": "18356:3744"}}, seats=[seat(pair_plus=3744)]),
            2000,
            id="no edge",
        ),
        pytest.param(massachusetts(rules={"dealer_qualifies": "A"}), 2000, id="players ahead"),
    ],
)
def test_odd_tables_get_a_report(config, hands):
    result = housesim.run(config, hands=hands)
    assert result.ledger.reconciled
    assert not {"nan", "inf", "nan%", "None%"} & set(Page(result.report).texts)


def test_a_paytable_that_looks_wrong_is_warned_of_in_the_report():
    pays = {"straight_flush": 4, "three_of_a_kind": 30, "straight": 6, "flush": 4, "pair": 3}
    result = housesim.run(massachusetts(name="Pit 3", paytables={"pair_plus": pays}), hands=100)
    # 48 * 4 + 52 * 30 + 720 * 6 + 1,096 * 4 + 3,744 * 3 - 16,440 is 5,248 to the player, in 22,100 hands.
    expected = [
        "pair_plus: straight_flush pays less than three_of_a_kind, which is a weaker hand",
        "Pit 3: Pair Plus favors the player, with a house edge of -23.7466%",
    ]
    assert json.loads((result.report.parent / "result.json").read_text())["warnings"] == expected
    assert set(expected) <= set(Page(result.report).texts)


def test_a_file_name_that_is_no_text(write):
    result = housesim.compare("massachusetts", write("caf\udce9.yaml", "extends: washington"), hands=100)
    assert housesim.edge(result.report.parent / "resolved-config-2.yaml").name == "caf?"
