"""One cent put wrong, anywhere, must fail the reconciliation."""

import json
from decimal import Decimal
from pathlib import Path

import polars as pl
import pytest

from housesim.banked import simulation
from housesim.ledger import Ledger, Reconciliation, Transfer
from housesim.records.logs import LogWriter
from tests.support import massachusetts, seat, simulate

ACCOUNTS = [
    *(
        f"house:{wager}:{kind}"
        for wager in ("ante", "play", "pair_plus")
        for kind in ("stakes", "returned", "winnings")
    ),
    "house:ante_bonus:winnings",
]
TWO_SEATS = massachusetts(seats=[seat(ante=100, pair_plus=10, count=2)])


def misplace_a_cent(monkeypatch, debit, credit):
    honest = simulation.post_outcomes

    def post_one_cent_wrong(table, tally):
        ledger = honest(table, tally)
        ledger.post(Transfer(debit, credit, 1, "a slip"))
        return ledger

    monkeypatch.setattr(simulation, "post_outcomes", post_one_cent_wrong)


def failed(result):
    return {(check.check, check.source): check.difference for check in result.ledger.checks if not check.agrees}


def test_each_wager_and_kind_of_money_has_its_own_account():
    assert sorted(simulate("massachusetts").ledger.accounts) == sorted([*ACCOUNTS, "player:seat_1"])


@pytest.mark.parametrize(
    ("debit", "credit"),
    [
        *((account, "player:seat_1") for account in ACCOUNTS),
        ("house:ante:winnings", "house:ante_bonus:winnings"),
        ("house:ante:returned", "house:ante:winnings"),
        ("house:play:stakes", "house:play:returned"),
        ("player:seat_1", "player:seat_2"),
    ],
)
def test_one_cent_wrong_in_the_ledger(monkeypatch, debit, credit):
    misplace_a_cent(monkeypatch, debit, credit)
    result = simulate(TWO_SEATS)
    assert sum(result.ledger.accounts.values()) == 0, "the trial balance cannot see it"
    assert not result.ledger.reconciled
    assert {abs(difference) for difference in failed(result).values()} == {Decimal("0.01")}


def tamper_with_the_log(monkeypatch, change):
    rows = LogWriter.rows
    monkeypatch.setattr(LogWriter, "rows", lambda log, frame: rows(log, change(frame)))


@pytest.mark.parametrize("name", ["hands.csv", "hands.parquet"])
@pytest.mark.parametrize(("column", "check"), [("paid", "Paid to seat 2"), ("play", "Play stakes")])
def test_one_cent_wrong_in_the_log(monkeypatch, name, column, check):
    def one_cent_more(frame):
        wrong = (pl.col("hand") == 77) & (pl.col("seat") == 2)
        cent = pl.when(wrong).then(Decimal("0.01")).otherwise(Decimal("0.00"))
        return frame.with_columns((pl.col(column) + cent).cast(frame.schema[column]))

    tamper_with_the_log(monkeypatch, one_cent_more)
    failures = failed(simulate(TWO_SEATS, log=name))
    assert failures.keys() == {(check, "hand log"), ("House win", "hand log")}
    assert failures[check, "hand log"] == Decimal("-0.01")


def test_a_row_missing_from_the_log(monkeypatch):
    tamper_with_the_log(monkeypatch, lambda frame: frame.filter(pl.col("hand") != 77))
    assert failed(simulate("massachusetts", log="hands.csv"))["Hands settled, all seats", "hand log"] == 1


@pytest.mark.parametrize("command", [("run", "massachusetts"), ("compare", "massachusetts", "washington")])
def test_a_ledger_that_does_not_reconcile_exits_1_and_says_so(monkeypatch, cli, command):
    misplace_a_cent(monkeypatch, "house:ante:winnings", "player:seat_1")
    code, output, _ = cli(*command, "--hands", "20k", "--json")
    assert code == 1
    assert "The ledger does not reconcile." in Path(json.loads(output)["report"]).read_text(encoding="utf-8")


def test_checking_nothing_is_no_pass():
    assert not Reconciliation(()).reconciled


@pytest.mark.parametrize("units", [0.5, 1.0, -1, Decimal(1)])
def test_a_transfer_is_a_whole_number_of_units(units):
    with pytest.raises(ValueError, match="whole, non-negative"):
        Transfer("a", "b", units, "a reason")


def test_a_transfer_to_no_account_posts_nothing():
    ledger = Ledger(["a"])
    with pytest.raises(KeyError, match="no account b"):
        ledger.post(Transfer("a", "b", 1, "a reason"))
    assert ledger.balances() == {"a": 0}
