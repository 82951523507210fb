"""The examples in the manual work, and the sample report can still be repeated."""

import doctest
import json
import re
import shlex
import shutil

import pytest

import housesim
from docs import generate_keys
from housesim.auditing.column_file import read_column_file
from housesim.auditing.logs.games import logged_games
from housesim.games import load_config
from tests.support import CHECKOUT

pytestmark = pytest.mark.slow

PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def pages_with(language):
    return pytest.mark.parametrize(
        "page",
        [page for page in PAGES if examples(page, language)],
        ids=lambda page: page.relative_to(CHECKOUT).as_posix(),
    )


@pytest.fixture(autouse=True)
def files_that_a_page_shows(request, write):
    """A YAML example that starts with a comment such as `# name.yaml` is saved under that name."""
    for text in examples(request.getfixturevalue("page"), "yaml") if "page" in request.fixturenames else ():
        if name := re.match(r"# (\S+\.yaml)\n", text):
            write(name[1], text)


@pages_with("console")
def test_commands(page, cli):
    shutil.copytree(CHECKOUT / "examples", "examples")
    if page.name == "month-end.md":
        shutil.copytree("examples/month-end", ".", dirs_exist_ok=True)
    for line in "".join(examples(page, "console")).splitlines():
        finds_planted_errors = line.startswith(("$ housesim audit examples", "$ housesim audit records"))
        assert cli(*shlex.split(line.removeprefix("$ housesim"), comments=True))[0] == finds_planted_errors, line


@pages_with("python")
def test_python(page):
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


@pages_with("yaml")
def test_configs(page, write):
    for config in examples(page, "yaml"):
        if config.startswith("# columns.yaml"):
            assert read_column_file(write("columns.yaml", config), [game.columns for game in logged_games([])])[
                0
            ].columns
        elif config.startswith("# our-pack.yaml"):
            assert housesim.check("massachusetts", jurisdiction=write("our-pack.yaml", config), report=False).checks
        elif "defines:" in config:
            table = {"game": config.split()[1], "seats": [{"bets": {"ante": 10}}]}
            assert housesim.run(table, hands=30, report=False).self_check.failed_examples == []
        elif "changes:" in config:
            assert load_config(write("example.yaml", config), rules_only=True).warnings == ()
        else:
            length = {load_config(write("example.yaml", config)).game.settings.run_unit: 30}
            assert housesim.run("example.yaml", **length, report=False).warnings == []


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))]
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_links_to_headings_lead_to_one():
    def anchors(page):
        headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
        return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]

    links = [(page, *each) for page in PAGES for each in re.findall(r"\]\(([^)#]*)#(.+?)\)", page.read_text("utf-8"))]
    assert [each for page, file, each in links if each not in anchors(page.parent / file if file else page)] == []


def test_the_index_lists_every_page():
    index = CHECKOUT / "docs/README.md"
    listed = {index.parent / link for link in re.findall(r"\]\(([^)#]+)", index.read_text(encoding="utf-8"))}
    assert set(index.parent.glob("*/*.md")) - listed == set()


def test_the_page_of_config_keys_is_current():
    written = generate_keys.PAGE.read_text(encoding="utf-8")
    assert written == generate_keys.page(generate_keys.read_meanings()), "run `make keys`"


def test_a_config_key_needs_a_meaning():
    meanings = generate_keys.read_meanings()
    del meanings["sections"][0]["keys"]["simulation.seed"]
    with pytest.raises(ValueError, match=r"give simulation\.seed a meaning"):
        generate_keys.page(meanings)


def test_the_sample_report_is_repeated_to_the_cent():
    sample = CHECKOUT / "reports/sample"
    stored = json.loads((sample / "result.json").read_text())
    repeated = housesim.run(sample / "resolved-config.yaml", report=False).to_dict()
    assert repeated["ledger"]["accounts"] == stored["ledger"]["accounts"]
