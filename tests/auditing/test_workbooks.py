"""Error values, date systems and hidden parts of a workbook."""

import re
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from tests.auditing.logs import audit, counts, found, one_row
from tests.auditing.test_parquet import log_with

pytestmark = pytest.mark.slow

ROWS = [one_row(hand=1), one_row(hand=2), one_row(hand=3, paid=170)]
MIDDLE_ROW_REJECTED = ([("overpaid", 4), ("unreadable", 3)], counts(2, rejected=1))
ERRORS = ["#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!", "#GETTING_DATA"]
MOMENT = datetime(2026, 3, 14, 18, 1, 40)


def book_of(rows=ROWS):
    book = openpyxl.Workbook()
    book.active.title = "Log"
    for cells in (rows[0].keys(), *(row.values() for row in rows)):
        book.active.append(list(cells))
    return book


def saved(book, edit=str):
    """`edit` changes the XML of each sheet."""
    book.save("plain.xlsx")
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("log.xlsx", "w") as edited:
        for name in plain.namelist():
            xml = plain.read(name).decode()
            edited.writestr(name, edit(xml) if name.startswith("xl/worksheets/") else xml)
    return Path("log.xlsx")


def with_cell(column, content, edit=str):
    """A log whose middle row has `content`, which is XML from the cell's attributes on, in one column."""
    book = book_of([ROWS[0] | {"remarks": "-"}, *ROWS[1:]])
    place = book.active.cell(3, [*ROWS[0], "remarks"].index(column) + 1, 0).coordinate
    return saved(book, lambda xml: edit(re.sub(rf'(<c r="{place}").*?</c>', rf"\1 {content}</c>", xml)))


def outcome(log):
    result = audit(log)
    return sorted(found(result, "line")), result["records"]


def notes_of(result):
    return [note for note in result["notes"] if note.startswith("log.xlsx")]


@pytest.mark.parametrize("error", ERRORS)
def test_an_error_value_costs_its_row_alone(error):
    log = with_cell("pair_plus", f't="e"><v>{error}</v>')
    assert outcome(log) == MIDDLE_ROW_REJECTED
    assert any(f"pair_plus: '{error}'" in message for _, message in found(audit(log), "message"))


@pytest.mark.parametrize("column", ROWS[0])
def test_an_error_in_any_column_that_is_read(column):
    assert outcome(with_cell(column, 't="e" vm="1"><f>A1:A9</f><v>#SPILL!</v>')) == MIDDLE_ROW_REJECTED


@pytest.mark.parametrize("column", ["hand", "table", "dealer", "player", "action", "dealer_cards"])
@pytest.mark.parametrize("export", [list, log_with])
def test_an_error_that_was_exported_as_text_is_no_name_and_no_blank(column, export):
    rows = [{key: str(value) for key, value in row.items()} for row in ROWS]
    rows[1][column] = "#N/A"
    assert outcome(export(rows)) == MIDDLE_ROW_REJECTED


def test_a_name_may_start_with_a_number_sign():
    assert audit([one_row(table="#4") | {"player": "#A12"}])["records"] == counts(1)


def test_an_error_in_a_column_that_is_not_read_costs_nothing():
    assert outcome(with_cell("remarks", 't="e"><v>#SPILL!</v>')) == ([("overpaid", 4)], counts(3))


WAYS_TO_WRITE_XML = {
    "no places": lambda xml: re.sub(r' r="\w+"', "", xml),
    "no places of cells": lambda xml: re.sub(r'<c r="\w+"', "<c", xml),
    "single quotes": lambda xml: xml.replace('"', "'"),
    "indented": lambda xml: re.sub(r"(<(?:row|c|v|f)\b|</(?:row|c)>)", r"\n  \1", xml),
    "prefixed": lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
}


@pytest.mark.parametrize("way", WAYS_TO_WRITE_XML)
@pytest.mark.parametrize("content", ['t="e"><v>#N/A</v>', 't="e"><v/>', "><f>5+5</f>", "><f>5+5</f><v></v>"])
def test_an_error_or_a_formula_with_no_value_however_the_xml_is_written(content, way):
    assert outcome(with_cell("pair_plus", content, WAYS_TO_WRITE_XML[way])) == MIDDLE_ROW_REJECTED


@pytest.mark.parametrize("size", [150, 333])
def test_where_a_block_of_the_xml_ends_makes_no_difference(size, monkeypatch):
    monkeypatch.setattr("housesim.records.sheets.sheet_xml._BLOCK_BYTES", size)
    log = with_cell("pair_plus", 't="e"><v>#N/A</v>', WAYS_TO_WRITE_XML["no places"])
    assert outcome(log) == MIDDLE_ROW_REJECTED


def test_a_formula_that_gave_an_empty_text_is_a_blank():
    result = audit(with_cell("pair_plus", 't="str"><f>""</f><v/>'))
    assert found(result, "line", "expected") == [("overpaid", 3, "100.00"), ("overpaid", 4, "160.00")]


def test_the_zero_that_is_saved_for_a_formula_never_calculated_is_no_amount():
    with xlsxwriter.Workbook("log.xlsx") as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate([ROWS[0], *(row.values() for row in ROWS)]):
            sheet.write_row(number, 0, list(cells))
        sheet.write_formula("K3", "=5+5")
    assert outcome(Path("log.xlsx")) == MIDDLE_ROW_REJECTED


def test_a_formula_that_was_calculated_as_zero_is_read():
    book = book_of([one_row(pair_plus="=5-5", paid=100)])
    book.calculation.fullCalcOnLoad = False
    assert outcome(saved(book, lambda xml: re.sub("</f><v( ?/|></v)>", "</f><v>0</v>", xml))) == ([], counts(1))


SERIAL = (MOMENT - datetime(1904, 1, 1)) / timedelta(1)


@pytest.mark.parametrize(
    "when",
    [
        {"time": MOMENT},
        {"time": SERIAL},
        {"time": MOMENT.isoformat()},
        {"time": time(18, 1, 40), "date": date(2026, 3, 14)},
        {"time": SERIAL % 1, "date": int(SERIAL)},
        {"time": time(18, 1, 40), "gaming_day": int(SERIAL)},
    ],
)
def test_the_1904_date_system(when):
    book = book_of([row | when for row in ROWS])
    book.epoch = CALENDAR_MAC_1904
    result = audit(saved(book))
    assert (found(result, "time"), result["records"]) == ([("overpaid", "2026-03-14T18:01:40")], counts(3))
    assert notes_of(result) == ["log.xlsx: dates were read in Excel's 1904 date system."]


def test_an_ordinary_workbook_has_no_note():
    assert notes_of(audit(saved(book_of()))) == []


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_and_named(state):
    book = book_of(ROWS[:2])
    sheet = book.create_sheet("Old")
    sheet.append(list(ROWS[2]))
    sheet.append(list(ROWS[2].values()))
    sheet.sheet_state = state
    result = audit(saved(book))
    assert (found(result, "hand"), result["records"]) == ([("overpaid", "3")], counts(3))
    assert notes_of(result) == ["log.xlsx: sheet 'Old' is hidden, and was read like any other."]


@pytest.mark.parametrize("way", [str, WAYS_TO_WRITE_XML["no places"]])
def test_hidden_rows_and_columns_are_read_and_named_unless_empty(way):
    book = book_of()
    for row in (4, 5):
        book.active.row_dimensions[row].hidden = True
    book.active.column_dimensions.group("L", "P", hidden=True)
    result = audit(saved(book, way))
    assert (found(result, "line"), result["records"]) == ([("overpaid", 4)], counts(3))
    assert notes_of(result) == [
        "log.xlsx: row 4 of sheet 'Log' is hidden, and was read like any other.",
        "log.xlsx: columns L and M of sheet 'Log' are hidden, and were read like any others.",
    ]


def test_only_the_first_of_many_hidden_rows_are_named():
    book = book_of([one_row(hand=hand) for hand in range(1, 10)])
    book.active.row_dimensions.group(2, 9, hidden=True)
    assert "rows 2, 3, 4, 5, 6 and 3 more of sheet 'Log' are hidden" in notes_of(audit(saved(book)))[0]
