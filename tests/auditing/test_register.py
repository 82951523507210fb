"""The exception register: ids that last, and explanations that are read back."""

import hashlib
import json
from datetime import date, timedelta
from pathlib import Path

import openpyxl
import pytest

import housesim
from tests.auditing.logs import as_text, audit, dealt, saved
from tests.auditing.month import one_row_for_each_bet
from tests.auditing.test_count_sheets import shift
from tests.auditing.test_master_games import two_months
from tests.auditing.test_poker_room import live_room


def log(slip=5, first=0):
    rows = dealt(6)
    next(row for row in rows[10:] if row["paid"] >= 5)["paid"] += slip
    return rows[first:]


def entry(finding_id, status="explained", by="A. Auditor", reason="Paid back, see the tape", **more):
    return {"id": finding_id, "status": status, "by": by, "reason": reason, **more}


def ids(result):
    return [each["id"] for each in result["findings"]]


def register(*rows):
    return saved(list(rows), "register.csv")


def test_an_id_outlasts_another_file_other_lines_and_an_overlap():
    (own,) = ids(audit(log()))
    assert ids(audit(Path(saved(log(first=6), "week 2.csv")))) == ids(audit(log(first=9), log())) == [own]
    assert ids(audit([row | {"table": "t1", "time": row["time"][:16]} for row in log()])) == [own]


def test_ids_are_as_registers_have_stored_them():
    count = [shift(), shift(name="swing", opener=19_000)]
    subject = hashlib.blake2b(b"count_variance|openers||t1|2026-03-01|swing", digest_size=6).hexdigest()
    content = hashlib.blake2b(b"2000000|1900000||1", digest_size=3).hexdigest()
    assert ids(audit(count, rules=None)) == [f"F{subject}-{content}".upper()]


def test_an_id_outlasts_another_order_of_cards_and_a_row_for_each_wager():
    reordered = [row | {"player_cards": " ".join(row["player_cards"].split()[::-1])} for row in log()]
    assert (
        ids(audit(log()))
        == ids(audit(reordered))
        == ids(audit([x for row in log() for x in one_row_for_each_bet(row)]))
    )


def test_the_id_of_a_conflict_changes_with_its_amounts():
    small, large = (ids(audit([shift(drop=9_000)], [shift(drop=drop)], rules=None)) for drop in (9_005, 1_000))
    assert small != large


def test_a_table_keeps_its_ids_when_another_game_has_its_number():
    def table(game, next_opener):
        return [row | {"game": game} for row in (shift(table="1"), shift(name="swing", table="1", opener=next_opener))]

    own = ids(audit(table("Blackjack", 19_000), rules=None))
    assert ids(audit(table("Blackjack", 19_000) + table("Roulette", 20_000), rules=None)) == own
    assert ids(audit(table("Roulette", 19_000), rules=None)) != own


def test_a_statistical_finding_keeps_its_id_when_only_its_yardstick_moves():
    count, room = two_months(1, march_hold=0.05), live_room(1, {"B": 0.75})
    assert ids(audit(count, rules=None)) == ids(audit(count[2:], rules=None)) != []
    assert ids(audit(room, rules=None)) == ids(audit([room[0] | {"hands": 300}, *room[1:]], rules=None)) != []


def test_like_findings_have_ids_of_their_own():
    rows = [
        {key: value for key, value in log()[0].items() if key not in ("hand", "time")} | {"seat": "", "paid": 999}
    ] * 3
    found = ids(audit(rows))
    assert len(set(found)) == len(found) == 3


@pytest.mark.parametrize("status", ["explained", "Corrected"])
def test_an_explained_finding_stays_listed_with_its_money_and_does_not_fail(status):
    (own,) = ids(audit(log()))
    result = audit(log(), exceptions=register(entry(own.lower(), status)))
    resolution = result["findings"][0]["resolution"]
    assert (result["status"], result["totals"]["USD"]["overpaid"], ids(result)) == ("pass", "5.00", [own])
    assert (resolution["status"], resolution["by"], resolution["reason"]) == (
        status.lower(),
        *list(entry(own).values())[2:],
    )
    assert audit(log(), exceptions=register(entry(own, "open")))["status"] == "fail"


@pytest.mark.parametrize("slip", [500, -5])
def test_an_explanation_of_a_finding_that_has_changed_is_reopened(slip):
    result = audit(log(slip), exceptions=register(entry(*ids(audit(log())))))
    resolution = result["findings"][0]["resolution"]
    assert (result["status"], resolution["status"], result["exceptions"]["reopened"]) == ("fail", "open", 1)
    assert "A. Auditor" in resolution["reopened"]
    assert result["exceptions"]["carried_forward"] == []


def test_no_explanation_makes_an_unreadable_row_a_pass():
    rows = [*log(0), log()[0] | {"hand": 7, "paid": "lots"}]
    assert audit(rows, exceptions=register(entry(*ids(audit(rows)))))["status"] == "incomplete"


def fill_in(path, **cells):
    book = openpyxl.load_workbook(path)
    headings = [cell.value for cell in book["Exceptions"][1]]
    for heading, value in cells.items():
        book["Exceptions"].cell(2, headings.index(heading.replace("_", " ").capitalize()) + 1, value)
    book.save(path)


@pytest.mark.slow
def test_the_workbook_is_filled_in_and_read_back_into_its_own_folder():
    path, options = saved(log()), {"rules": "massachusetts", "out": "march", "format": "xlsx", "overwrite": True}
    housesim.audit(path, **options)
    fill_in("march/report.xlsx", status="explained", by="Zoë", reason="- tipped;\nsee tape, 3")
    sha256 = hashlib.sha256(Path("march/report.xlsx").read_bytes()).hexdigest()
    assert housesim.audit(path, exceptions="march/report.xlsx", **options).ok
    manifest = json.loads(Path("march/manifest.json").read_text())
    assert (
        {"file": "march/report.xlsx", "sha256": sha256} in manifest["inputs"],
        manifest["exceptions"]["version"],
    ) == (True, 1)
    assert housesim.verify("march").status == "pass"
    for kept in ("march/report.xlsx", "march/tables/exceptions.csv"):
        resolution = audit(log(), exceptions=kept)["findings"][0]["resolution"]
        assert (resolution["by"], resolution["reason"].split()) == ("Zoë", ["-", "tipped;", "see", "tape,", "3"])


@pytest.mark.slow
def test_open_findings_carry_forward_with_their_age():
    march = housesim.audit(saved(log()), rules="massachusetts", out="march", format="xlsx")
    fill_in("march/report.xlsx", first_reported=date.today() - timedelta(40))
    assert audit(log(), exceptions="march/report.xlsx")["findings"][0]["resolution"]["age_days"] == 40
    april = saved(dealt(3, first_hand=100), "april.csv")
    housesim.audit(april, rules="massachusetts", exceptions="march/report.xlsx", out="april")
    result = audit(Path(april), exceptions="april/tables/exceptions.csv")
    (carried,) = result["exceptions"]["carried_forward"]
    assert (result["status"], carried["id"], carried["difference"]) == ("pass", march.findings[0].id, "5.00")
    assert (carried["resolution"]["age_days"], carried["day"], carried["table"]) == (40, "2026-03-14", "T1")


def test_a_register_with_no_rows_and_one_in_the_audited_folder_are_no_records():
    saved(log(0), "records/log.csv")
    saved("id;status;by;reason\r\n", "records/register.csv")
    assert audit(Path("records"), exceptions="records/register.csv")["status"] == "pass"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (as_text([entry("F1-1", "done")]), "register.csv:2: status: 'done'"),
        (as_text([entry("F1-1", by="")]), "register.csv:2: by: is blank"),
        (as_text([entry("F1-1", reason=" ")]), "register.csv:2: reason: is blank"),
        (as_text([entry("F1-1"), entry("F1-1", "open")]), "register.csv:3: id: F1-1 is also at line 2"),
        (as_text([entry("F1-1", register_version=2)]), "register.csv:2: register_version: '2' is not known"),
        (as_text([entry("F1-1", first_reported="soon")]), "register.csv:2: first_reported: 'soon' is no date"),
        (as_text(log()), "is no exception register"),
    ],
    ids=range(7),
)
def test_a_wrong_register_is_refused_with_its_line(content, words):
    with pytest.raises(housesim.InputError, match=words):
        audit(log(), exceptions=saved(content, "register.csv"))
