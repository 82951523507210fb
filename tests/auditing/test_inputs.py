"""Files that cannot be read, folders, limits, and damage at random."""

import json
import random
import threading
import zipfile
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter

import housesim
from tests.auditing.logs import as_text, audit, counts, dealt, found, one_row, saved
from tests.auditing.test_count_sheets import SHIFTS, chained
from tests.auditing.test_exports import clean_rows, in_pages, typed, workbook

pytestmark = pytest.mark.slow

UNUSABLE = {
    "is empty": b" \r\n",
    "is binary": bytes(range(256)) * 4,
    "is a PDF": b"%PDF-1.7",
    "damaged workbook": b"PK\x03\x04broken",
    "damaged Parquet": b"PAR1broken",
    "is no table log": b"name,age\nJo,41\n",
    "no rows": as_text([one_row()]).splitlines()[0].encode(),
    "over the limit of 1 MB": b"x" * (3 << 20),
}


@pytest.mark.parametrize("reason", UNUSABLE)
def test_a_file_that_cannot_be_used(reason, cli):
    bad, good = saved(UNUSABLE[reason], "bad.csv"), saved(dealt(2))
    code, out, err = cli("audit", bad, "--rules", "massachusetts", "--json")
    (error,) = json.loads(out)["errors"]
    assert (code, error["file"], reason in error["message"], reason in err) == (2, "bad.csv", True, True)
    assert not Path("reports").exists()
    result = audit(Path(bad), Path(good))
    assert (result["status"], found(result, "file")) == ("incomplete", [("unreadable", "bad.csv")])
    assert result["records"] == counts(6)


def test_a_table_log_needs_rules():
    with pytest.raises(housesim.InputError, match="add --rules"):
        audit([one_row()], rules=None)


def test_a_refused_file_leaves_no_thread_reading_it():
    before = set(threading.enumerate())
    with pytest.raises(housesim.InputError) as refusal:
        audit([one_row()], rules=None)
    assert set(threading.enumerate()) <= before, refusal.value


def test_every_mistake_in_the_arguments_is_given_at_once():
    with pytest.raises(housesim.InputError) as refusal:
        audit(Path("absent.csv"), rules="massachusets", date_order="sideways")
    assert len(refusal.value.problems) == 3


def test_a_folder_is_read_whole_without_hidden_files_rules_or_reports(write):
    saved(dealt(2), "march/a.csv")
    saved(dealt(2, seed=2, table="T2"), "march/week 2/b.txt")
    for name in (".DS_Store", "~$a.xlsx"):
        saved(b"\0\0", f"march/{name}")
    Path("march/loop").symlink_to(Path("march").absolute())
    rules = write("march/rules.yaml", "extends: massachusetts")
    for _ in range(2):
        result = housesim.audit("march", rules=rules, out="march/report", overwrite=True).to_dict()
        assert (result["status"], result["records"]) == ("pass", counts(12))


def test_rows_before_a_line_over_the_limit_are_kept():
    result = audit(as_text(dealt(2)) + "x" * (2 << 20))
    assert (found(result, "line"), result["records"]) == ([("unreadable", 8)], counts(6))


def test_a_workbook_that_unpacks_past_the_limit(monkeypatch):
    monkeypatch.setattr("housesim.records.sheets.workbook.LARGEST_WORKBOOK_BYTES", 1 << 20)
    path = workbook({"Log": typed(dealt(2))})
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * (2 << 20))
    with pytest.raises(housesim.InputError, match="unpacks to more than the limit"):
        audit(path)


def test_a_sheet_with_one_cell_far_away():
    with xlsxwriter.Workbook("far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "hand")
        sheet.write("XFD1048576", 1)
    with pytest.raises(housesim.InputError, match="spans more than the limit"):
        audit(Path("far.xlsx"))


def damaged(content, chance):
    damage = bytearray(content)
    for _ in range(chance.choice([1, 2, 10])):
        place, other = chance.randrange(len(damage) + 1), chance.randrange(len(content))
        damage[place : place + chance.choice([0, 1, 1, 30])] = chance.choice(
            [b"", chance.randbytes(1), content[other : other + chance.randrange(90)], chance.choice(INTRUDERS).encode()]
        )
    return bytes(damage)


INTRUDERS = [
    '"',
    ",",
    ";",
    "\n",
    "\0",
    "\x1f",
    "-",
    ":",
    ".",
    "9" * 25,
    "1e99",
    "٣",
    "²",
    "é",
    "Total",
    "void",
    "correction",
]


def sample_parquet():
    pl.read_csv(as_text(dealt(4)).encode(), try_parse_dates=True).write_parquet(
        "log.parquet", compression="uncompressed"
    )
    return Path("log.parquet").read_bytes()


SAMPLES = {
    "log": lambda: as_text(dealt(4)).encode(),
    "pages": lambda: in_pages(clean_rows()).encode(),
    "count": lambda: as_text(chained(SHIFTS)).encode(),
    "workbook": lambda: workbook({"Log": typed(dealt(4))}).read_bytes(),
    "parquet": sample_parquet,
}


@pytest.mark.parametrize("sample", SAMPLES)
def test_damage_never_loses_a_record_or_raises(sample):
    content, chance, good = SAMPLES[sample](), random.Random(sample), Path(saved(dealt(4)))
    for _ in range(40):
        records = audit(damaged(content, chance), good)["records"]
        assert records.pop("read") == sum(records.values()) >= 12
