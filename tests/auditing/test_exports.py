"""A log as casinos really export it gives the same result as the clean file."""

import codecs
import re
from datetime import datetime, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter

import housesim
from housesim.records import text
from tests.auditing.logs import HEADER, as_text, audit, counts, dealt, found, one_row, paid_for, without
from tests.support import massachusetts

pytestmark = pytest.mark.slow

MONEY = ("ante", "play", "pair_plus", "paid")
CARDS = ("player_cards", "dealer_cards")


def clean_rows():
    rows = dealt(12, start=datetime(2026, 3, 14, 23, 55, 7))
    for row in rows:
        row |= {"ante": row["ante"] * 50, "play": row["play"] * 50, "player": row["player"].replace("P1", "Zoë")}
        row["paid"] = paid_for(row)
    rows[4]["paid"] += Decimal("2.50")
    next(row for row in rows[5:] if row["paid"])["paid"] -= 5
    return rows


def essence(result):
    findings = [
        {key: value for key, value in each.items() if key not in ("file", "line", "message")}
        for each in result["findings"]
    ]
    return result["status"], result["records"], result["totals"], result["ledger"], findings


def respelt(columns, spell, **dialect):
    return lambda rows: as_text([row | {name: spell(row[name]) for name in columns} for row in rows], **dialect)


def timed(spell):
    return respelt(["time"], lambda time: spell(datetime.fromisoformat(time)))


def headed(header):
    return lambda rows: as_text(rows).replace(HEADER, header)


def serial(time):
    return (time - datetime(1899, 12, 30)) / timedelta(1)


def in_three_columns(rows):
    return as_text(
        without(
            [
                row | {f"{who[:6]} card {n}": card for who in CARDS for n, card in enumerate(row[who].split(), 1)}
                for row in rows
            ],
            *CARDS,
        )
    )


def total_of(rows, label="Total"):
    return f"{label},,,,,,,,{{}},{{}},{{}},,{{}}\n".format(*(sum(row[name] for row in rows) for name in MONEY))


def in_pages(rows):
    pages = [rows[start : start + 10] for start in range(0, len(rows), 10)]
    titles = "Lucky Casino\nTable log,from,14 March 2026,Table,T1\n\n"
    body = (
        f"{titles}{as_text(page)}{total_of(page, 'Subtotal')}\n,,,,\nPage {n} of 4\n" for n, page in enumerate(pages, 1)
    )
    return "".join(body) + total_of(rows, "GRAND TOTAL") + "*** End of report ***\n"


def as_net(spell):
    def export(rows):
        nets = [row | {"net": spell(row["paid"] - row["ante"] - row["play"] - row["pair_plus"])} for row in rows]
        return as_text(without(nets, "paid"))

    return export


def european(amount):
    return f"{amount:,.2f}".translate(str.maketrans(",.", ".,"))


FORMS = {
    "byte-order mark": lambda rows: as_text(rows).encode("utf-8-sig"),
    "Windows-1252": lambda rows: as_text(rows, lineterminator="\r\n").encode("cp1252"),
    "UTF-16 with tabs": lambda rows: as_text(rows, delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "old Mac": partial(as_text, lineterminator="\r"),
    "bars": partial(as_text, delimiter="|"),
    "all quoted": partial(as_text, quoting=1),
    "sep line": lambda rows: "sep=;\n" + as_text(rows, delimiter=";"),
    "padded": lambda rows: as_text(rows).replace(",", " , "),
    "trailing delimiters": lambda rows: as_text(rows).replace("\n", ",,\n"),
    "trailing delimiter on rows": lambda rows: as_text(rows).replace("\n", ",\n").replace(",\n", "\n", 1),
    "no last line end": lambda rows: as_text(rows).rstrip(),
    "decimal commas": respelt(MONEY, european, delimiter=";"),
    "spaces in thousands": respelt(MONEY, lambda amount: european(amount).replace(".", "\u00a0"), delimiter=";"),
    "dollars": respelt(MONEY, "${:,.2f}".format),
    "accounting": respelt(MONEY, lambda amount: f" $ {amount:,.2f} " if amount else " $ -   "),
    "currency codes": respelt(MONEY, "{} USD".format),
    "thousands with one clue": respelt(MONEY, "{:,}".format),
    "exponents": respelt(MONEY, lambda amount: f"{float(amount):.6E}"),
    "full-width digits": respelt(MONEY, lambda amount: "".join(chr(ord(each) + 0xFEE0) for each in str(amount))),
    "float noise": respelt(MONEY, lambda amount: f"{float(amount) + 1e-11:.12f}"),
    "net in brackets": as_net(lambda net: f"(${-net:,.2f})" if net < 0 else net),
    "net with a trailing minus": as_net(lambda net: f"{-net:.2f}-" if net < 0 else f"+{net}"),
    "pages": in_pages,
    "total on top": lambda rows: as_text(rows).replace("\n", "\n" + total_of(rows), 1),
    "total with no label": lambda rows: as_text(rows) + total_of(rows, ""),
    "totals by player": lambda rows: as_text(rows) + total_of(rows[1::3], "T1-P2 Total"),
    "other headings": headed(
        "Round,Date/Time,Table No.,Dealer ID,Seat #,Patron,Player Cards,DEALER CARDS,"
        "Ante ($),Play Bet,Pair+,Decision,Payout"
    ),
    "wrapped heading": headed(HEADER.replace("player_cards", '"Player\nCards"')),
    "other order": lambda rows: as_text([dict(reversed(row.items())) for row in rows]),
    "two orders in one file": lambda rows: (
        as_text(rows[:9]) + as_text([dict(reversed(row.items())) for row in rows[9:]])
    ),
    "remarks over two lines": lambda rows: as_text([row | {"remarks": 'said "ok",\nthen left'} for row in rows]),
    "10H": respelt(CARDS, lambda cards: cards.replace("T", "10").upper()),
    "suit signs": respelt(CARDS, lambda cards: cards.replace("T", "10").translate(str.maketrans("cdhs", "♣♦♥♠"))),
    "cards run together": respelt(CARDS, lambda cards: cards.replace(" ", "")),
    "cards with commas": respelt(CARDS, lambda cards: cards.replace(" ", ", ")),
    "cards in a list": respelt(CARDS, lambda cards: str(cards.split())),
    "cards in three columns": in_three_columns,
    "capital actions": respelt(["action"], str.upper),
    "ids as floats": respelt(["hand", "seat"], float),
    "serial dates": timed(serial),
    "American dates": timed(lambda time: f"{time.month}/{time.day}/{time.year} {time:%I:%M:%S %p}".replace(" 0", " ")),
    "British dates": timed("{:%d/%m/%y %H:%M:%S}".format),
    "German dates": timed("{:%d.%m.%Y %H:%M:%S}".format),
    "named months": timed("{:%a, %b %d, %Y %H:%M:%S}".format),
    "Oracle dates": timed("{:%d-%b-%y %H:%M:%S}.250".format),
    "Oracle timestamps": timed("{:%d-%b-%y %I.%M.%S.000000 %p}".format),
    "DB2 timestamps": timed("{:%Y-%m-%d-%H.%M.%S.000000}".format),
    "SAS times": timed("{:%d%b%Y:%H:%M:%S}".format),
    "C times": timed(datetime.ctime),
    "offsets": timed("{:%Y-%m-%dT%H:%M:%S}-05:00".format),
    "date and time apart": lambda rows: as_text(
        [row | {"date": row["time"][:10], "time": row["time"][11:]} for row in rows]
    ),
    "gaming day and time": lambda rows: as_text(
        [row | {"gaming day": "2026-03-14", "time": row["time"][11:]} for row in rows]
    ),
}


@pytest.fixture
def clean():
    result = audit(clean_rows())
    assert (found(result), result["records"]) == ([("overpaid",), ("underpaid",)], counts(36))
    return essence(result)


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_result(form, clean):
    assert essence(audit(FORMS[form](clean_rows()))) == clean


@pytest.mark.parametrize("form", ["pages", "UTF-16 with tabs", "remarks over two lines", "two orders in one file"])
@pytest.mark.parametrize("size", [97, 300])
def test_where_a_block_of_the_file_ends_makes_no_difference(form, size, clean, monkeypatch):
    monkeypatch.setattr("housesim.records.sheets.delimited.text_blocks", partial(text.text_blocks, block_bytes=size))
    assert essence(audit(FORMS[form](clean_rows()))) == clean


@pytest.mark.parametrize("size", [97, 300, 700])
@pytest.mark.parametrize("hand_prefix", ["", "x^"])
def test_damage_in_a_later_block_is_found_at_its_line(size, hand_prefix, monkeypatch):
    rows = [row | {"hand": f"{hand_prefix}{row['hand']}", "seat": f"s{row['seat']}"} for row in clean_rows()]
    lines = as_text(rows[:30]).splitlines()
    lines[12], lines[13] = lines[12].replace(",", "", 1), lines[13] + ",5"
    lines[20] = lines[20].replace("T1", "#N/A")
    log = "\n".join([*lines, as_text([dict(reversed(row.items())) for row in rows[30:]])])
    whole = audit(log)
    assert [line for kind, line in found(whole, "line") if kind == "unreadable"] == [13, 14, 21]
    monkeypatch.setattr("housesim.records.sheets.delimited.text_blocks", partial(text.text_blocks, block_bytes=size))
    assert audit(log) == whole


@pytest.mark.parametrize("size", [1, 2, 3, 5, 64])
def test_text_is_the_same_wherever_a_block_ends(size, tmp_path):
    path = tmp_path / "mixed.csv"
    path.write_bytes("abcd\r\né€\r\r\nb\rc\n".encode() + b"Jos\xe9 d\r\n\xc3e\r")
    blocks = text.text_blocks(path, block_bytes=size)
    assert b"".join(each.content for each in blocks).decode() == "abcd\né€\nb\nc\nJosé d\nÃe\n"


def workbook(sheets, name="log.xlsx"):
    with xlsxwriter.Workbook(name, {"default_date_format": "m/d/yy h:mm"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, list(row))
    return Path(name)


def typed(rows):
    return [rows[0].keys(), *((row | {"time": datetime.fromisoformat(row["time"])}).values() for row in rows)]


def test_a_workbook_with_typed_cells_and_a_title(clean):
    result = audit(workbook({"Log": [[], ["Lucky Casino"], [], *typed(clean_rows())]}))
    assert essence(result) == clean
    assert result["findings"][0]["line"] == 9


def test_every_sheet_of_a_workbook_is_read_and_a_cover_is_noted(clean):
    rows = clean_rows()
    result = audit(workbook({"Cover": [["March"]], "Early": typed(rows[:3]), "Late": typed(rows[3:]), "Empty": []}))
    assert essence(result) == clean
    assert result["findings"][0]["message"].startswith("sheet Late: ")
    assert "'Cover'" in result["notes"][0]


def test_a_sheet_of_hands_with_no_header_is_not_passed_over():
    rows = typed(dealt(2))
    assert audit(workbook({"One": rows, "Two": rows[1:]}))["status"] == "incomplete"


@pytest.mark.parametrize("money", [pl.Float64, pl.Float32, pl.Decimal(12, 3), pl.String])
def test_parquet_with_typed_columns(money, clean):
    frame = pl.read_csv(as_text(clean_rows()).encode(), try_parse_dates=True, infer_schema_length=None)
    frame.with_columns(pl.col(MONEY).cast(money), pl.col("player_cards").str.split(" ")).write_parquet("log.dat")
    assert essence(audit(Path("log.dat"))) == clean


@pytest.mark.parametrize(
    "mapping",
    [
        "player_cards: Mano\npaid: Amount Out\n",
        "Mano: player_cards\nAmount Out: paid\n",
        "version: 1\ncolumns: {Player Cards: mano, paid: AMOUNT OUT}\n",
    ],
)
def test_a_columns_file_maps_other_headings(mapping, clean, write):
    log = headed(HEADER.replace("player_cards", "Mano").replace("paid", "Amount Out"))(clean_rows())
    assert essence(audit(log, columns=write("columns.yaml", mapping))) == clean


def test_a_missing_column_is_named_with_the_headings_that_may_hold_it():
    with pytest.raises(housesim.InputError, match=r"log1.csv:1: .* no column for paid \(or net\).*'Out'.*--columns"):
        audit(headed(HEADER.replace("paid", "Out"))(clean_rows()))


def test_a_mistake_in_a_columns_file_has_its_line(write):
    with pytest.raises(housesim.InputError, match=r"columns.yaml:2: 'pare_plus' is no field; did you mean pair_plus"):
        audit([one_row()], columns=write("columns.yaml", "ante: A\npare_plus: PP\n"))


def test_an_amount_with_no_clue_is_refused_and_the_option_settles_it():
    log = as_text([one_row(), one_row(hand=2, paid="1,250")], delimiter=";")
    (finding,) = audit(log)["findings"]
    assert (finding["kind"], finding["line"]) == ("unreadable", 3)
    assert "'1,250' may be $1,250.00 or $1.25; add --decimal-mark" in finding["message"]
    assert found(audit(log, decimal_mark="point"), "actual") == [("overpaid", "1250.00")]
    assert found(audit(log, decimal_mark="comma"), "actual") == [("underpaid", "1.25")]


def test_a_date_with_no_clue_is_refused_and_the_option_settles_it():
    rows = [one_row(time="03/04/2026 20:00", paid=0)]
    with pytest.raises(housesim.InputError, match=r"log1.csv:2: .*3 April 2026 or 4 March 2026.*--date-order"):
        audit(rows)
    assert found(audit(rows, date_order="day-first"), "time") == [("underpaid", "2026-04-03T20:00:00")]
    assert found(audit(rows, date_order="month-first"), "time") == [("underpaid", "2026-03-04T20:00:00")]


def test_a_date_against_the_given_order_is_rejected():
    result = audit([one_row(), one_row(hand=2, time="14/03/2026 20:00")], date_order="month-first")
    assert found(result, "line") == [("unreadable", 3)]


def test_an_id_that_excel_rounded_is_refused_and_can_be_left_out():
    rows = [row | {"hand": "2.57181E+11"} for row in dealt(3)]
    with pytest.raises(housesim.InputError, match=r"log1.csv:2: hand: '2.57181E\+11' .*Excel.*'hand: none'"):
        audit(rows)
    assert audit(rows, columns={"hand": "none"})["records"] == counts(9)


def test_times_with_an_offset_are_put_on_the_casinos_clock():
    rules = massachusetts(audit={"time_zone": "America/New_York"})
    rows = [one_row(time="2026-01-02T01:00:00Z", paid=0), one_row(hand=2, time="2026-07-02 03:00+02:00", paid=0)]
    assert [time for _, time in found(audit(rows, rules=rules), "time")] == [
        "2026-01-01T20:00:00",
        "2026-07-01T21:00:00",
    ]


def test_a_wrong_total_is_a_finding_and_no_record():
    rows = dealt(4)
    result = audit(as_text(rows) + total_of([*rows, one_row(ante=0, play=0, pair_plus=0)]))
    paid = sum(row["paid"] for row in rows)
    assert found(result, "line", "expected", "actual") == [("conflicting_record", 14, f"{paid}.00", f"{paid + 160}.00")]
    assert result["records"] == counts(12)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (lambda row: row.replace("4s 5h 6c", "4s 5h"), "player_cards: '4s 5h' is not three cards"),
        (lambda row: row.replace("9c 9d 9h", "9c 9d 9x"), "dealer_cards: .* cannot be read as cards"),
        (lambda row: row.replace(",160", ",1.605"), "paid: '1.605'"),
        (lambda row: row.replace(",160", ",-160"), "paid: '-160' is negative"),
        (lambda row: row.replace(",160", ",€160"), "is not in USD"),
        (lambda row: row.replace(",160", ",1e400"), "cannot be read as an amount"),
        (lambda row: row.replace(",160", ",1.6E+02"), "may have been rounded"),
        (lambda row: row.replace(",160", ",#####"), "too narrow"),
        (lambda row: row.replace(",play,", ",stand,"), "action: 'stand'"),
        (lambda row: row.replace("03-01", "02-30"), "time: '2026-02-30' is no date"),
        (lambda row: row.replace("20:00", "25:00"), "is no time of day"),
        (lambda row: row.replace("P19", "Doe, Jo"), "has 14 cells, and the header has 13"),
        (lambda row: row.replace("P19", '"Jo'), "has 6 cells"),
        (lambda row: row[:-9], "cut short"),
        (lambda _: "the pit closed early", "neither a row of a table log"),
    ],
)
def test_a_bad_row_is_reported_and_the_rest_are_checked(line, reason):
    header, *rows = as_text([one_row(hand=hand, pair_plus="10.00") for hand in (1, 2, 3)]).splitlines()
    result = audit("\n".join([header, rows[0], line(rows[1]), rows[2]]))
    assert (result["status"], result["records"]) == ("incomplete", counts(2, rejected=1))
    assert found(result, "line") == [("unreadable", 3)]
    assert re.search(reason, result["findings"][0]["message"])


def test_rows_above_the_header_are_not_lost():
    header, *rows = as_text(dealt(3, 1)).splitlines()
    assert audit("\n".join([rows[0], header, *rows[1:]]))["records"] == counts(2, rejected=1)


def test_files_that_were_joined_may_differ_in_encoding():
    rows = clean_rows()
    joined = as_text(rows[:9]).encode("cp1252") + codecs.BOM_UTF8 + as_text(rows[9:]).encode()
    assert audit(joined)["records"] == counts(36)


def test_a_row_cut_short_before_a_header_is_no_title():
    result = audit(as_text([one_row()]) + "2,2026-03-01\n" + as_text([one_row(hand=3)]))
    assert (found(result, "line"), result["records"]) == ([("unreadable", 3)], counts(2, rejected=1))


@pytest.mark.parametrize("words", [{"player": "Wai Sum"}, {"remarks": "total was short"}])
def test_a_row_that_speaks_of_a_sum_is_no_total(words):
    rows = [one_row(paid=60) | words, one_row("", "", "", "", "", "correction", 100) | words]
    assert (audit(rows)["status"], audit(rows)["records"]) == ("pass", counts(2))


@pytest.mark.parametrize(("saved_value", "reason"), [("#N/A", "'#N/A' cannot be read"), ("", "no saved value")])
def test_an_error_or_an_uncalculated_formula_is_no_blank(saved_value, reason):
    with xlsxwriter.Workbook("log.xlsx") as book:
        book.add_worksheet("Cover")
        sheet = book.add_worksheet("Log")
        for number, row in enumerate([one_row(), *(one_row(hand=hand).values() for hand in (1, 2))], 2):
            sheet.write_row(number, 1, list(row))
        sheet.write_formula(3, 11, "=5+5", None, 10)
        sheet.write_formula(4, 11, "=NA()", None, saved_value)
    result = audit(Path("log.xlsx"))
    assert (found(result, "line"), result["records"]) == ([("unreadable", 5)], counts(1, rejected=1))
    assert reason in result["findings"][0]["message"]


def test_a_merged_cell_stands_in_each_of_its_rows():
    with xlsxwriter.Workbook("log.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([one_row(), one_row().values(), one_row("4s 5d 6h", seat=2).values()]):
            sheet.write_row(number, 0, list(row))
        sheet.merge_range(1, 0, 2, 0, 1)
    assert found(audit(Path("log.xlsx")), "line", "hand") == [("impossible_cards", 3, "1")]
