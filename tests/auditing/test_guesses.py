"""A sheet that is not understood gets a guessed columns file, and following it never accuses anybody falsely."""

from pathlib import Path

import pytest
import yaml

import housesim
from tests.auditing.logs import audit, counts, dealt, found, saved, without
from tests.auditing.shapes import as_json_lines, grid, renamed, transactions, xlsx
from tests.auditing.test_shapes import (
    COUNT,
    COUNT_TYPES,
    DROP,
    LOG,
    LONG,
    as_house_net,
    as_winnings,
    assert_is_the_log,
    assert_is_the_month,
    revenue,
)

pytestmark = pytest.mark.slow

GUESS = Path("export.columns.yaml")
OWN = {"hand": "Seq", "player_cards": "Held", "dealer_cards": "Against", "ante": "B1", "play": "B2", "pair_plus": "B3"}
OWN |= {"paid": "Out", "net": "Out", "Bet Type": "Code", "Stake": "In", "Payout": "Out"}
UNKNOWN = renamed(LOG, **OWN)
UNKNOWN_COUNT = renamed(
    COUNT, date="Biz Dt", table="Tbl Ref", opener="Start Inv", closer="End Inv", drop="Soft Drop Amt"
)


def guessed(path, rules="massachusetts"):
    with pytest.raises(housesim.InputError, match=f"add --columns {GUESS}"):
        housesim.audit(path, rules=rules)
    return yaml.safe_load(GUESS.read_text(encoding="utf-8"))


def test_the_guess_names_each_column():
    guess = guessed(saved(UNKNOWN, "export.csv"))
    assert {field: guess[field] for field in LOG[0] if field in OWN} == {key: OWN[key] for key in LOG[0] if key in OWN}
    assert guess["version"] == 1
    assert_is_the_log(audit(Path("export.csv"), columns=GUESS))


@pytest.mark.parametrize(
    "rows",
    [LONG, as_winnings(LOG), as_house_net(LOG), [dict(reversed(row.items())) for row in LOG]],
    ids=["long", "winnings", "the house's net", "columns reversed"],
)
def test_following_the_guess_finds_only_the_planted_fault(rows):
    guessed(saved(renamed(rows, **OWN), "export.csv"))
    assert_is_the_log(audit(Path("export.csv"), columns=GUESS))


@pytest.mark.parametrize("write", [as_json_lines, lambda rows, name: xlsx(name, Log=grid(rows, "Harbor Casino"))])
def test_a_guess_is_made_in_any_container(write):
    guessed(write(UNKNOWN, "export"))
    assert_is_the_log(audit(Path("export"), columns=GUESS))


@pytest.mark.parametrize(
    "rows",
    [without(LOG, "pair_plus"), without(LOG, "paid")],
    ids=["a bet is missing", "no result"],
)
def test_a_guess_that_would_give_false_findings_is_only_a_comment(rows):
    guessed(saved(renamed(rows, **OWN), "export.csv"))
    assert "the guesses are comments" in GUESS.read_text(encoding="utf-8")
    with pytest.raises(housesim.InputError):
        audit(Path("export.csv"), columns=GUESS)


@pytest.mark.parametrize(
    "rows",
    [
        UNKNOWN_COUNT,
        renamed(transactions(COUNT, **COUNT_TYPES), Type="Movement", Amount="Sum"),
    ],
    ids=["wide", "long"],
)
def test_a_guess_at_a_count_sheet_gives_its_revenue(rows):
    guessed(saved(rows, "export.csv"), rules=None)
    assert_is_the_month(revenue("export.csv", saved(DROP), columns=GUESS))


def test_a_guess_at_a_poker_drop_sheet_gives_its_revenue():
    guessed(saved(renamed(DROP, rake_drop="House Rake Amt", jackpot_drop="Jackpot Amt"), "export.csv"), rules=None)
    assert_is_the_month(revenue("export.csv", saved(COUNT), columns=GUESS))


def test_an_amount_that_may_be_something_else_is_only_a_comment():
    guess = guessed(saved(renamed(COUNT, credits="Credit Issued", drop="Drop Box No"), "export.csv"), rules=None)
    assert not {"credits", "drop"} & guess.keys()


def test_an_audit_that_reads_other_files_warns_of_its_guess_and_still_verifies():
    saved(DROP[:1], "in/known.csv"), saved(UNKNOWN_COUNT, "in/export.csv")
    result = housesim.audit("in", out="out").to_dict()
    assert found(result) == [("unreadable",)]
    assert f"add --columns {GUESS}" in str(result["warnings"])
    assert housesim.verify("out").to_dict()["status"] == "pass"


def test_a_guess_that_the_user_corrected_is_not_replaced():
    guessed(saved(UNKNOWN_COUNT, "export.csv"))
    guessed("export.csv")
    GUESS.write_text("paid: Mine\n")
    with pytest.raises(housesim.InputError, match=r"add --columns export-2\.columns\.yaml"):
        housesim.audit("export.csv", rules="massachusetts")
    assert GUESS.read_text() == "paid: Mine\n"


def test_a_guess_is_not_taken_for_a_record():
    guessed(saved(UNKNOWN_COUNT, "export.csv"))
    Path("export.csv").unlink()
    saved(dealt(2))
    assert audit(Path())["records"] == counts(6)


def test_no_guess_is_written_without_a_report():
    with pytest.raises(housesim.InputError):
        audit(UNKNOWN)
    assert [path.name for path in Path().iterdir()] == ["log1.csv"]
