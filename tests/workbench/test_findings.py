"""The hand behind a finding, the register of marks, and the preview of sheets."""

from datetime import date
from pathlib import Path

import openpyxl
import pytest

import housesim
from housesim.api.auditing import AuditJob
from housesim.api.register_file import RegisterFile
from housesim.api.stored_findings import FindingsQuery, StoredFindings

HEADER = ["hand", "table", "player cards", "dealer cards", "ante", "play", "paid"]
LOG = "hand,time,player cards,dealer cards,ante,play,paid\n1,{},Ks Kd 4h,Qh 8d 3s,10,10,{}\n"
REGISTER = Path("exceptions.csv")


def audited(path, **more):
    findings = StoredFindings(housesim.audit(path, rules="massachusetts", **more).report.parent, RegisterFile(REGISTER))
    return findings, findings.page(FindingsQuery())[0]


def test_a_finding_shows_the_hand_of_its_own_sheet():
    book = openpyxl.Workbook()
    book.remove(book.active)
    for hand, (day, cards, paid) in enumerate(
        (("Mon", "Ks Kd 4h", 40), ("Tue", "As Ad 4h", 45), ("Wed", "Kc 3x", 40)), 1
    ):
        sheet = book.create_sheet(day)
        for row in (HEADER, [hand, "T1", cards, "Qh 8d 3s", 10, 10, paid]):
            sheet.append(row)
    book.save("week.xlsx")
    findings, rows = audited("week.xlsx")
    by_kind = {row["kind"]: row for row in rows}
    assert "As Ad 4h" in str(findings.replay(by_kind["overpaid"]))
    with pytest.raises(housesim.InputError, match="3x"):
        findings.replay(by_kind["unreadable"])


def test_a_mark_leaves_the_rest_of_a_register_as_excel_saved_it(write):
    findings, (row,) = audited(write("log.csv", LOG.format("2026-03-01 20:00", 45)))
    saved = "id;status;by;reason;day;message;Ticket\r\nF1-2;explained;Zoë;Recounted;12/03/2026;;77\r\n;;;;;a note;\r\n"
    REGISTER.write_bytes(saved.encode("cp1252"))
    RegisterFile(REGISTER).mark(row, date(2026, 4, 1), "explained", "Ann", "=slip")
    assert REGISTER.read_bytes().decode("utf-8-sig").startswith(f"{saved}{row['id']};explained;Ann;'=slip;")
    again = {"exceptions": REGISTER, "date_order": "day-first"}
    assert audited("log.csv", **again)[1][0]["as_reported"] == "explained"

    findings, (row,) = audited(write("log.csv", LOG.format("2026-03-01 20:00", 46)), **again)
    assert (row["resolution"], "Ann marked it explained" in findings.history(row["id"])) == ("open", True)


def test_a_sheet_with_a_fault_is_not_hidden_behind_a_sound_one_like_it(write):
    for name, day in (("a", "25/03/2026"), ("b", "03/04/2026"), ("c", "26/03/2026")):
        write(f"records/{name}.csv", LOG.format(f"{day} 20:00", 40))
    inputs, previewer = AuditJob("massachusetts", None, None, None).preview(["records"])
    shown = [(each.names, bool(each.fault)) for each in previewer.previews(inputs)]
    assert shown == [(["b.csv"], True), (["a.csv", "c.csv"], False)]
