"""Trying a table, in Chromium. Pair Plus's edges are worked by hand from the 22,100 hands of three cards."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

import housesim

pytestmark = pytest.mark.slow

FLUSH = "[data-key='paytables.pair_plus.flush']"


def open_table(page, title="Three Card Poker, Massachusetts"):
    page.get_by_role("link", name="Tables", exact=True).click()
    page.get_by_role("link", name=title, exact=True).click()
    expect(page.locator("#figures .headline")).to_be_visible()


def expect_figures(page, text):
    expect(page.locator("#figures:not(.stale)")).to_contain_text(text)


def test_the_edge_and_the_verdict_follow_an_edit(page):
    open_table(page)
    expect_figures(page, "12.7964%")
    expect_figures(page, "Pass")
    # A flush is 1,096 of the hands, so each step of its odds moves the edge by 4.9593%.
    page.fill(FLUSH, "4")
    expect_figures(page, "7.8371%")
    page.fill(FLUSH, "2")
    expect_figures(page, "17.7557%")
    expect(page.locator("#figures .headline")).to_contain_text("Fail")
    page.select_option("[data-key='jurisdiction']", "none")
    expect_figures(page, "Compliance is not checked.")


def test_a_mistake_is_shown_beside_its_field_as_the_command_line_words_it(page, cli):
    open_table(page)
    page.fill("[data-key='rules.limits.ante.min']", "five")
    beside = page.locator(".field:has([data-key='rules.limits.ante.min']) .problem")
    expect(beside).to_be_visible()
    expect(page.locator("#figures")).to_have_class("stale")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#saved")).to_have_text("(saved)")
    assert cli("edge", "my-massachusetts.yaml")[2].strip() == beside.inner_text()
    assert page.input_value("[data-key='rules.limits.ante.min']") == "five"
    page.fill("[data-key='rules.limits.ante.min']", "$5")
    expect(beside).to_have_count(0)


def test_the_yaml_and_the_form_hold_the_same_table(page):
    open_table(page)
    page.fill(FLUSH, "4")
    page.get_by_role("button", name="YAML").click()
    expect(page.locator("textarea")).to_be_visible()
    text = page.input_value("textarea")
    assert "flush: 4" in text
    assert "# The dealer needs this high card" in text
    page.fill("textarea", text.replace("ties: push", "ties: sometimes"))
    line = text[: text.index("ties: push")].count("\n") + 1
    expect(page.locator("#lines .wrong")).to_have_text(str(line))
    expect(page.locator("#mistakes")).to_contain_text(f"my-massachusetts.yaml:{line}: ties:")
    page.fill("textarea", text.replace("ties: push", "ties: player"))
    page.get_by_role("button", name="Form").click()
    expect(page.locator("[data-key='rules.ties']")).to_have_value("player")


def test_a_side_bet_is_added_line_by_line(page):
    open_table(page)
    page.get_by_text("Add a side bet").click()
    new = page.locator("#group-new-bet")
    for name, value in {"bet_name": "Twins", "holds": "three of a kin", "pays": "100"}.items():
        new.locator(f"[name={name}]").fill(value)
    new.get_by_role("button", name="Add the side bet").click()
    expect(new.locator(".field:has([name=holds]) .problem")).to_contain_text("is no three-card hand")
    new.locator("[name=holds]").fill("three of a kind")
    new.get_by_role("button", name="Add the side bet").click()
    more = page.locator("#add-to-twins")
    more.locator("[name=holds]").fill("pair")
    more.locator("[name=pays]").fill("3")
    more.locator("[name=pays]").press("Enter")
    # 52 hands win 100, 3,744 win 3, and 18,304 lose.
    expect_figures(page, "8.4706%")
    page.fill("[data-key='seats.0.bets.twins']", "5")
    page.get_by_role("button", name="Remove Twins").click()
    expect(page.locator("#figures:not(.stale)")).not_to_contain_text("Twins")
    assert "twins" not in page.input_value("textarea")


def test_a_bundled_paytable_is_used_and_a_side_bet_taken_off_the_table(page):
    open_table(page)
    page.get_by_label("A bundled paytable for Pair Plus").select_option("pair-plus-40-30-6-4-1")
    page.get_by_role("button", name="Use the bundled paytable for Pair Plus").click()
    expect_figures(page, "2.3167%")
    page.get_by_role("button", name="Remove Pair Plus").click()
    expect(page.locator("#figures:not(.stale) .figures")).not_to_contain_text("Pair Plus")
    expect(page.locator("#group-paytables > summary")).to_be_focused()


def test_an_older_answer_never_replaces_a_newer_one(page):
    open_table(page)
    held = []
    page.route("**/table/figures", lambda route: held.append((route, route.fetch())), times=1)
    page.fill(FLUSH, "2")
    while not held:
        page.wait_for_timeout(20)
    page.fill(FLUSH, "4")
    expect_figures(page, "7.8371%")
    with page.expect_response("**/table/figures"):
        held[0][0].fulfill(response=held[0][1])
    page.wait_for_timeout(500)
    assert "7.8371%" in page.inner_text("#figures")


def test_two_tabs_cannot_overwrite_each_other(page, served):
    housesim.init("massachusetts", out="mine.yaml")
    other = page.context.new_page()
    for tab, odds in ((page, "4"), (other, "5")):
        tab.goto(f"{served.origin}/table?config=mine.yaml")
        tab.fill(FLUSH, odds)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#saved")).to_have_text("(saved)")
    other.get_by_role("button", name="Save").click()
    expect(other.locator("#save .problem")).to_contain_text("has changed since this page opened it")
    other.fill("#save [name=name]", "second")
    other.get_by_role("button", name="Save").click()
    expect(other.locator("#saved")).to_have_text("(saved)")
    edges = [housesim.edge(name).seats[0].wagers.pair_plus.house_edge_exact * 22100 for name in ("mine.yaml", "second")]
    assert edges == [2828 - 1096, 2828 - 2 * 1096]


def test_a_paytable_is_searched_for_and_its_par_sheet_downloaded(page):
    open_table(page)
    page.fill("#design [name=edge]", "two")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("#design .field:has([name=edge]) .problem")).to_be_visible()
    page.fill("#design [name=edge]", "2%..4%")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("button", name="Use 35-25-8-3-1").click()
    # Three more on each of 720 straights.
    expect_figures(page, "3.0226%")
    expect(page.locator("#designs")).to_be_empty()
    page.get_by_role("button", name="PAR sheet").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the PDF").click()
    download.value.save_as("par.pdf")
    assert "3.0226%" in PdfReader("par.pdf").pages[0].extract_text()
    assert housesim.verify(next(Path("reports").iterdir())).status == "pass"


def test_a_table_is_compared_with_another(page):
    open_table(page)
    page.fill(FLUSH, "4")
    page.fill("[name=length]", "20k")
    page.get_by_role("button", name="Compare").click()
    expect(page.frame_locator("iframe").locator("body")).to_contain_text(re.compile("12.7964%.*7.8371%", re.DOTALL))


def test_a_poker_table_shows_its_rake_and_a_broken_file_opens_as_yaml(page, served, write):
    open_table(page, "No-limit hold'em, $1/$2")
    page.fill("[data-key='rake.cap']", "6")
    expect_figures(page, "$6.00")
    expect(page.get_by_role("button", name="PAR sheet")).to_be_hidden()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#saved")).to_have_text("(saved)")
    write("broken.yaml", "extends: massachusetts\nrules: [\n")
    page.goto(f"{served.origin}/tables")
    page.get_by_role("link", name="broken.yaml").click()
    expect(page.locator("#lines .wrong")).to_have_text("2")
    expect(page.locator("textarea")).to_be_visible()


def test_a_game_of_ones_own_starts_a_table(page, served):
    housesim.init("games/three-card-poker", out="house.yaml")
    page.goto(f"{served.origin}/tables")
    page.get_by_role("link", name="house.yaml").click()
    expect(page.locator("[data-key='seats.0.bets.ante']")).to_have_value("10.00")
    expect_figures(page, "House edge, Ante and Play")


def test_every_page_fits_a_phone_and_names_its_fields(page, served, month_end):
    report = housesim.audit(month_end, rules="three-card.yaml")
    name, finding = report.report.parent.name, report.findings[0].id
    page.set_viewport_size({"width": 360, "height": 740})
    pages = [
        "",
        "tables",
        "table?config=three-card.yaml",
        "simulate",
        "audit",
        "audit?records=records/march",
        "reports",
    ]
    for address in (*pages, f"report?name={name}", f"findings?report={name}", f"finding?report={name}&id={finding}"):
        page.goto(f"{served.origin}/{address}", wait_until="networkidle")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
        unnamed = "all => all.filter((x) => !x.labels.length && !x.ariaLabel).map((x) => x.outerHTML)"
        assert page.locator("input:visible, select:visible, textarea:visible").evaluate_all(unnamed) == []
