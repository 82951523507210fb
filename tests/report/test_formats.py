import json
import shutil
from datetime import UTC, date, datetime
from decimal import Decimal
from fractions import Fraction
from io import BytesIO
from pathlib import Path

import polars as pl
import pytest
from openpyxl import load_workbook

import housesim
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import CommandResult, Document, Facts, Figure, Section, Verdict
from housesim.document.tables import Column, Kind, Table, Tone
from housesim.report import workbook
from housesim.report.pdf import to_pdf
from tests.auditing.logs import one_row, saved
from tests.report.packs import ALL_FORMATS, pages_of, sha256
from tests.support import CHECKOUT, MIXED_TABLE, massachusetts

pytestmark = pytest.mark.slow

NOON = datetime(2026, 3, 14, 12, tzinfo=UTC)
MARKUP = ["=1+1", "$5 *a* _b_", "#panic() // c", '"d" -- <e> @f \\', "<r><t>g</t></r>", "{=SUM(1)}", "007", "http://h"]


def document_of(*blocks, title="Title", **more):
    return Document("Test", title, "", [Section("Section", blocks), Section("Last", ["The end."])], **more)


def pdf_pages(document):
    return pages_of(to_pdf(document, [], "housesim", NOON))


def book_of(document, **frames):
    return load_workbook(BytesIO(workbook.to_workbook(CommandResult({}, document, frames=frames), [], NOON)))


def rows_in(sheet):
    headings, *rows = sheet.iter_rows()
    return [{heading.value: cell for heading, cell in zip(headings, row, strict=True)} for row in rows]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return housesim.run("massachusetts", hands=2000, out=tmp_path_factory.mktemp("pack"), format=ALL_FORMATS)


def test_the_pdf_has_the_odds_the_money_and_the_provenance(run):
    pages = pages_of(run.report.with_name("report.pdf"))
    text = " ".join(pages)
    assert all(f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, 1))
    # 48 straight flushes in 22,100 hands are 22,052 to 48 against, and 5,660 hands win.
    assert "Straight flush 0.00217195 459.42 35.00" in text
    assert "Pair Plus 25.6109% 2.9046 2.4049 12.7964%" in text
    assert f"${run.ledger.house_win:,}".replace("$-", "-$") in pages[0]
    assert "Hands dealt" in text
    for words in ("Method", f"housesim {housesim.__version__}", sha256(CHECKOUT / "configs/massachusetts.yaml")):
        assert words in pages[-1]


def test_the_workbook_has_every_table_as_numbers(run):
    book = load_workbook(run.report.with_name("report.xlsx"))
    assert book.sheetnames == ["Summary", *(name.replace("_", " ").capitalize() for name in run.tables)]
    assert {sheet.freeze_panes for sheet in book} == {"A2"}
    balances = [row["Balance"] for row in rows_in(book["Ledger"])]
    assert [Decimal(str(cell.value)) for cell in balances] == list(run.ledger.accounts.values())
    assert {(cell.data_type, cell.number_format) for cell in balances} == {("n", "#,##0.00")}
    edge = rows_in(book["Wagers"])[1]
    assert (edge["House edge"].value, edge["Exactly"].value) == (pytest.approx(2828 / 22100), "707/5525")
    assert edge["House edge"].number_format.endswith("0.0000%")
    summary = {row[0]: row[1] for row in book["Summary"].values}
    assert summary["House win in this run"] == run.ledger.house_win
    assert summary["House edge, Pair Plus"] == 0.127964


def test_an_audits_workbook_has_real_dates():
    shutil.copytree(CHECKOUT / "examples", "in")
    result = housesim.audit("in/table-log.csv", "in/count-sheet.csv", rules="in/rules.yaml", out="out", format="xlsx")
    book = load_workbook("out/report.xlsx")
    first, found = rows_in(book["Findings"])[0], result.findings[0]
    assert first["Time"].value == datetime.fromisoformat(found.time)
    assert (first["Hand"].value, first["Expected"].value, first["Line"].value) == (found.hand, 220, 158)
    assert book["Findings"].max_row == len(result.findings) + 1
    assert rows_in(book["Count against log"])[0]["Gaming day"].value == datetime(2026, 3, 14)
    assert rows_in(book["House advantage"])[1]["House advantage"].value == pytest.approx(2828 / 22100)
    assert not Path("out/report.pdf").exists()


def test_the_odds_follow_each_seats_rules():
    odds = housesim.run(MIXED_TABLE, hands=10, report=False).tables["odds"]
    alone = odds[(odds.seat == 5) & (odds.wager == "pair_plus")]
    hands = [4, 44, 52, 720, 1096, 3744]
    assert list(alone.true_odds) == pytest.approx([(22100 - each) / each for each in hands])
    assert list(alone.payout_odds) == [200, 40, 30, 6, 3.5, 1]
    # Seat 4 folds, and forfeits, the 6 * 288 pairs below eights.
    (pair,) = odds[(odds.seat == 4) & (odds.outcome == "Pair")].true_odds
    assert pair == pytest.approx((22100 - 7 * 288) / (7 * 288))


def test_an_audit_gives_no_odds_for_a_wager_that_the_limits_shut():
    rules = massachusetts(rules={"limits": {"pair_plus": {"max": 0}}})
    result = housesim.audit(saved([one_row()]), rules=rules, report=False)
    assert list(result.tables["house_advantage"].wager) == ["Ante and Play"]


def test_the_page_is_always_written_and_old_formats_are_cleared(cli):
    code, output, _ = cli("check", "massachusetts", "--format", "PDF, xlsx", "--out", "out")
    assert (code, output.splitlines()[-3:]) == (
        0,
        [
            f"{label}: {Path.cwd()}/out/report.{end}"
            for label, end in (("Report", "html"), ("PDF", "pdf"), ("Workbook", "xlsx"))
        ],
    )
    housesim.check("massachusetts", out="out", overwrite=True)
    assert [path.name for path in Path("out").glob("report.*")] == ["report.html"]
    assert json.loads(Path("out/manifest.json").read_text())["formats"] == ["html"]


def test_a_users_own_workbook_is_not_replaced_unasked(write):
    write("out/report.xlsx", "mine")
    with pytest.raises(housesim.InputError, match=r"already holds report\.xlsx"):
        housesim.check("massachusetts", out="out", format="xlsx")


def test_text_stays_text_in_both():
    table = Table("names", MARKUP[2], [Column("name", MARKUP[0])], [[text] for text in [*MARKUP, "a\0\udce9日"]])
    chart = BarChart("Chart", "", "", Axis(""), ["<&\1$x$"], Series("Found", [1]))
    verdict = Verdict(Tone.GOOD, MARKUP[1])
    document = document_of(table, Facts("", dict.fromkeys(MARKUP, MARKUP[2])), chart, title=MARKUP[2], verdict=verdict)
    text = " ".join(pdf_pages(document))
    assert [text.count(words) >= 2 for words in MARKUP] == [True] * len(MARKUP)
    assert "drawn as boxes" in text
    book = book_of(document)
    assert [cell.value for cell in book["Names"]["A"]][:-1] == [MARKUP[0], *MARKUP]
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"}
    assert not any(cell.hyperlink for cell in book["Names"]["A"])


def test_a_long_table_repeats_its_heading_and_loses_no_row():
    columns = [Column("name", "Who"), Column("paid", "Amount paid", Kind.MONEY)]
    rows = [(f"P{number}", Decimal(number).scaleb(-2)) for number in range(100)]
    pages = pdf_pages(document_of(Table("paid", "", columns, rows), Facts("", {"Long": "word " * 2000 + "finis"})))
    with_rows = [page for page in pages if any(f"P{number} 0.{number:02}" in page for number in range(100))]
    assert len(with_rows) > 2
    assert all("Who Amount paid" in page for page in with_rows)
    assert all(f"P{number} 0.{number:02}" in " ".join(pages) for number in range(100))
    assert max(page.count("word") for page in pages) < 1000
    assert " ".join(pages).count("word") == 2000


def test_what_excel_would_round_goes_in_as_text():
    amounts = [Decimal("9999999999999.99"), Decimal("99999999999999.99"), Decimal("10000000000000000.00")]
    columns = [Column("paid", "Paid", Kind.MONEY), Column("chance", "Chance", Kind.RATE)]
    table = Table("paid", "", columns, list(zip(amounts, [Fraction(1, 4), float("inf"), None], strict=True)))
    document = document_of(table, figures=[Figure("Big", "-$99,999,999,999,999.99"), Figure("Small", "-$1,000.05")])
    book = book_of(document, days=pl.DataFrame({"day": [date(1899, 1, 1), date(2026, 3, 14)]}))
    assert list(book["Paid"].values)[1:] == [(9999999999999.99, 0.25), ("99,999,999,999,999.99", "inf%"), (1e16, None)]
    assert book["Paid"].column_dimensions["A"].width > len("10,000,000,000,000,000.00")
    assert list(book["Days"].values)[1:] == [("1899-01-01",), (datetime(2026, 3, 14),)]
    assert [cell.value for cell in book["Summary"]["B"] if cell.value][:2] == ["-$99,999,999,999,999.99", -1000.05]


@pytest.mark.parametrize(("size", "parts"), [(0, [0]), (8, [4, 4]), (9, [4, 4, 1])])
def test_findings_run_on_to_more_sheets(monkeypatch, size, parts):
    monkeypatch.setattr(workbook, "ROWS_IN_A_SHEET", 4)
    sheets = book_of(document_of(), findings=pl.DataFrame({"line": range(size)})).worksheets[1:]
    assert [sheet.title for sheet in sheets] == ["Findings", "Findings 2", "Findings 3"][: len(parts)]
    assert [sheet.max_row - 1 for sheet in sheets] == parts
    assert [row["Line"].value for sheet in sheets for row in rows_in(sheet)] == list(range(size))
