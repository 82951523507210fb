"""Simulating and keeping track of reports, in Chromium."""

import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

import housesim

pytestmark = pytest.mark.slow


def start(page, config, length):
    page.get_by_role("link", name="Simulate", exact=True).click()
    page.select_option("[name=config]", f"bundled:{config}")
    page.fill("[name=length]", length)
    page.fill("[name=seed]", "7")
    page.press("[name=seed]", "Enter")


def test_a_long_run_shows_its_estimate_blocks_no_page_and_stops(page):
    start(page, "massachusetts", "900b")
    expect(page.locator("#progress")).to_contain_text("the exact edge is 12.7964%")
    expect(page.locator("#progress svg").first).to_be_visible()
    page.get_by_role("link", name="Reports", exact=True).click()
    page.get_by_role("link", name="Simulation of massachusetts").click()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#progress")).to_contain_text("It was stopped")
    assert not list(Path().glob("reports/*"))


@pytest.mark.parametrize(
    ("config", "unit", "length"),
    [("massachusetts", "hands", 50_000), ("holdem", "hands", 2000), ("sit-and-go", "events", 40)],
)
def test_a_run_is_the_one_that_the_command_line_makes(page, config, unit, length):
    start(page, config, str(length))
    expect(page.get_by_role("button", name="Verify")).to_be_visible()
    (made,) = Path("reports").iterdir()
    housesim.run(config, seed=7, out="direct", **{unit: length})
    assert (made / "result.json").read_bytes() == Path("direct/result.json").read_bytes()


def test_a_bad_length_is_refused_beside_its_field(page):
    start(page, "massachusetts", "plenty")
    expect(page.locator(".field:has([name=length]) .problem")).to_contain_text("hands: 'plenty'")
    assert page.input_value("[name=seed]") == "7"


def test_reports_outlast_a_restart_and_are_downloaded_and_verified(page, served):
    page.get_by_role("link", name="Reports", exact=True).click()
    expect(page.locator(".empty")).to_contain_text("There are none yet")
    start(page, "massachusetts", "20k")
    expect(page.get_by_role("button", name="Verify")).to_be_visible()
    served.stop()
    served.start()
    page.goto(served.address)
    page.get_by_role("link", name="Three Card Poker, Massachusetts").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the folder").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall("unpacked")
    assert housesim.verify(next(Path("unpacked").iterdir())).status == "pass"
    page.get_by_role("button", name="Verify").click()
    expect(page.locator("#progress .verdict").first).to_have_class("verdict good")
    (result,) = Path("reports").glob("*/result.json")
    result.write_text(result.read_text().replace("20000", "20001"))
    page.get_by_role("button", name="Verify").click()
    expect(page.locator("#progress .verdict").first).to_have_class("verdict bad")
