"""The examples in the manual work, and the sample report can still be repeated."""

import doctest
import json
import re
import shlex

import pytest

import housesim
from tests.support import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if examples(page, language)], ids=lambda page: page.name
    )


@pages_with("console")
def test_commands(page, cli):
    for line in "".join(examples(page, "console")).splitlines():
        assert cli(*shlex.split(line.removeprefix("$ housesim"), comments=True))[0] == 0, line


@pages_with("python")
def test_python(page):
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


@pages_with("yaml")
def test_configs(page, write):
    for config in examples(page, "yaml"):
        assert housesim.run(write("example.yaml", config), hands=100, report=False).warnings == []


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))]
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_the_sample_report_is_repeated_to_the_cent():
    sample = CHECKOUT / "reports/sample"
    stored = json.loads((sample / "result.json").read_text())
    repeated = housesim.run(sample / "resolved-config.yaml", report=False).to_dict()
    assert repeated["ledger"]["accounts"] == stored["ledger"]["accounts"]
