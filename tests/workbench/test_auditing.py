"""An audit from upload to revenue report, in Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import housesim

pytestmark = pytest.mark.slow

# In hand 2 a pair of kings beats a queen, so Ante and Play return $40.
ODD_LOG = """\
Ronde;Quand;Joueur;Banque;Mise;Relance;Sortie
1;03/04/2026 20:00;2c 5d 9h;Qs 7d 3c;10;0;0
2;03/04/2026 20:01;Ks Kd 4h;Qh 8d 3s;10;10;45
"""
READ_AS = {"Ronde": "hand", "Quand": "time", "Joueur": "player_cards", "Banque": "dealer_cards"}
READ_AS |= {"Mise": "ante", "Relance": "play", "Sortie": "paid"}
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.querySelector(".drop").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def drop(page, records, name, text):
    page.get_by_role("link", name="Audit", exact=True).click()
    page.fill("[name=name]", records)
    page.wait_for_load_state()
    page.evaluate(DROP, [name, text])
    expect(page.locator("h1")).to_have_text(f"records/{records}")


def test_columns_are_mapped_from_menus_and_kept_for_next_month(page):
    drop(page, "april", "journal.csv", ODD_LOG)
    page.check("[value='bundled:massachusetts']")
    expect(page.locator("#sheets")).to_contain_text("Not understood")
    for heading, field in READ_AS.items():
        with page.expect_response("**/audit/preview"):
            page.get_by_label(f"Read {heading} as").select_option(field)
        expect(page.locator("#sheets")).not_to_have_class("stale")
    expect(page.locator("#sheets")).to_contain_text("use the Dates menu")
    page.select_option("[name=date_order]", "day-first")
    expect(page.locator("#sheets")).to_contain_text("Read as a table log of Three Card Poker")
    expect(page.locator("#sheets")).to_contain_text("3 Apr 2026 20:01:00")
    expect(page.locator("#sheets")).to_contain_text("$45.00")
    page.fill("#keep [name=name]", "our system")
    page.get_by_role("button", name="Keep for next time").click()
    expect(page.locator("#kept")).to_contain_text("our system.columns.yaml")
    by_hand = housesim.audit("records/april", rules="massachusetts", columns="our system.columns.yaml", report=False)
    assert str(by_hand.totals.USD.overpaid) == "5.00"

    drop(page, "may", "journal.csv", ODD_LOG.replace("03/04", "03/05"))
    expect(page.locator("#sheets")).to_contain_text("3 May 2026 20:01:00")
    page.get_by_role("button", name="Run the audit").click()
    page.get_by_role("link", name="Work through the findings").click()
    page.get_by_role("link", name="Overpaid").click()
    expect(page.locator("#hand")).to_contain_text("Ks Kd 4h")
    expect(page.locator("#hand")).to_contain_text("40.00")
    assert housesim.verify(next(Path("reports").iterdir())).status == "pass"


def test_a_month_from_a_folder_to_its_revenue_report(page, served, month_end, tmp_path_factory):
    exported = shutil.move(month_end, tmp_path_factory.mktemp("export"))
    page.get_by_role("link", name="Audit", exact=True).click()
    page.fill("[name=name]", "2026-03")
    page.set_input_files("[name=folder]", exported)
    expect(page.locator("#files")).to_contain_text("9 files")
    page.check("[value='three-card.yaml']")
    page.check("[value='poker.yaml']")
    page.get_by_text("Bundled tables").click()
    page.check("[value='bundled:caribbean-stud']")
    expect(page.locator("#sheets")).to_contain_text("Read as a table log of Caribbean Stud")
    page.get_by_role("button", name="Run the audit").click()
    page.get_by_role("link", name="Work through the findings").click()
    expect(page.locator(".pages")).to_contain_text("1 to 12 of 12")
    page.select_option("[name=kind]", "overpaid")
    page.get_by_role("button", name="Show").click()
    page.get_by_role("link", name="Difference").click()
    page.get_by_role("link", name="Difference").click()
    expect(page.locator("tbody tr").first).to_contain_text("40.00 USD")
    page.get_by_role("link", name="Overpaid").first.click()
    expect(page.locator("#hand")).to_contain_text("Ante")

    other = page.context.new_page()
    other.goto(page.url)
    page.fill("[name=reason]", "=Dealer's slip")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".field:has([name=by]) .problem")).to_be_visible()
    page.fill("[name=by]", "Revenue audit")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("tbody tr").first).to_contain_text("Explained")
    expect(page.locator("[name=kind]")).to_have_value("overpaid")
    other.fill("[name=by]", "Surveillance")
    other.fill("[name=reason]", "Something else")
    other.get_by_role("button", name="Save").click()
    expect(other.locator(".problem")).to_contain_text("Revenue audit marked it explained: =Dealer's slip")

    page.goto(f"{served.origin}/audit?records=records/2026-03")
    page.fill("[name=month]", "March")
    page.get_by_role("button", name="Produce the revenue report").click()
    expect(page.locator(".field:has([name=month]) .problem")).to_contain_text("'March' is no month")
    page.fill("[name=month]", "2026-03")
    page.fill("[name=license_category]", "1")
    page.get_by_role("button", name="Produce the revenue report").click()
    expect(page.frame_locator("iframe").locator(".figures")).to_contain_text("167,351.00")
    expect(page.frame_locator("iframe").locator(".figures")).to_contain_text("41,837.75")
    page.get_by_role("link", name="Work through the findings").click()
    expect(page.locator("[name=resolution]")).to_contain_text("Explained (1)")
    expect(page.locator(".verdict")).to_have_count(0)


def test_a_hundred_thousand_findings_are_filtered_and_sorted(page, served, write):
    rows = (f"{hand},T{hand % 7},Ks Kd 4h,Qh 8d 3s,10,10,{40 + hand}\n" for hand in range(1, 100_001))
    write("records/big/log.csv", "hand,table,player cards,dealer cards,ante,play,paid\n" + "".join(rows))
    name = housesim.audit("records/big", rules="massachusetts").report.parent.name
    page.goto(f"{served.origin}/findings?report={name}&kind=overpaid&sort=difference&descending=true")
    expect(page.locator(".pages")).to_contain_text("1 to 50 of 100,000")
    expect(page.locator("tbody tr").first).to_contain_text("100,000.00 USD")
    page.select_option("[name=table]", "T0")
    page.get_by_role("button", name="Show").click()
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".pages")).to_contain_text("51 to 100 of 14,285")
    expect(page.locator("tbody tr").first).to_contain_text(f"{7 * (14_285 - 50):,}.00 USD")


def test_names_and_cells_stay_text(page, served, write):
    markup = "<img src=x onerror=alert(1)>"
    log = f"hand,table,player cards,dealer cards,ante,play,paid,{markup} note\n"
    log += f"1,{markup},Ks Kd 4h,Qh 8d 3s,10,10,45,{markup}\n"
    write("records/a&b/log.csv", log)
    write(
        "mine.yaml",
        f"extends: massachusetts\nname: {markup}\nside_bets: {{x: {{name: {markup}, lines: [{{pays: 1}}]}}}}\n",
    )
    report = housesim.audit("records/a&b", rules="mine.yaml")
    name, finding = report.report.parent.name, report.findings[0].id
    pages = ("tables", "table?config=mine.yaml", "audit?records=records/a%26b", f"findings?report={name}")
    for address in (*pages, f"finding?report={name}&id={finding}", f"report?name={markup}"):
        page.goto(f"{served.origin}/{address}")
        expect(page.locator("main")).to_contain_text("<img src=x")
        expect(page.locator("img")).to_have_count(0)


def test_after_back_the_page_runs_the_mapping_that_it_shows(page):
    drop(page, "april", "log.csv", "hand,player cards,dealer cards,ante,play,paid\n1,Ks Kd 4h,Qh 8d 3s,10,10,20\n")
    page.check("[value='bundled:massachusetts']")
    page.select_option("[name=paid_is]", "winnings")
    for _ in range(2):
        expect(page.locator("[name=paid_is]")).to_have_value("winnings")
        page.get_by_role("button", name="Run the audit").click()
        expect(page.frame_locator("iframe").locator(".headline").first).to_contain_text("Pass")
        page.go_back()
