from decimal import Decimal
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from pyarrow import parquet

import housesim
from housesim.records import rows
from housesim.records.logs import LogWriter, encoded_as_by
from tests.support import MIXED_TABLE, massachusetts, on_disk, seat, simulate

HEADER = "hand,time,table,dealer,seat,player,player_cards,dealer_cards,ante,play,pair_plus,action,paid"


def test_csv_and_parquet_hold_the_same_rows():
    result = simulate(MIXED_TABLE, 50_000, log="logs/hands.csv")
    assert simulate(MIXED_TABLE, 50_000, log="hands.PARQUET").ledger == result.ledger
    text, stored = Path("logs/hands.csv").read_text(), pl.read_parquet("hands.PARQUET")
    assert text.startswith(HEADER + "\n")
    assert text.count("\n") == 1 + 7 * 50_000
    assert stored.write_csv() == text
    assert pl.read_parquet_metadata("hands.PARQUET")["housesim_log_version"] == "1"
    assert "hand log" in {check.source for check in result.ledger.checks}


@pytest.mark.parametrize("limit", ["_ROWS_PER_SCAN", "_MAX_POLARS_ROWS"])
def test_a_long_parquet_log_is_read_back_in_parts(monkeypatch, limit):
    monkeypatch.setattr(rows, limit, 999)
    result = simulate(MIXED_TABLE, 1000, log="hands.parquet")
    assert result.ledger.reconciled
    assert "hand log" in {check.source for check in result.ledger.checks}


def test_a_parquet_log_has_the_columns_and_types_of_the_first_release():
    simulate("massachusetts", 1000, log="now.parquet")
    with encoded_as_by("0.1.0"):
        simulate("massachusetts", 1000, log="then.parquet")
    log = parquet.read_table("now.parquet")
    assert log.equals(parquet.read_table("then.parquet"), check_metadata=True)
    assert set(map(str, log.schema.types)) == {"int64", "large_string", "decimal128(20, 2)"}


def test_pandas_reads_the_money_as_decimals():
    result = simulate("massachusetts", 1000, log="hands.parquet")
    log = pd.read_parquet("hands.parquet")
    assert isinstance(log["paid"][0], Decimal)
    assert (log["ante"] + log["play"] + log["pair_plus"] - log["paid"]).sum() == result.ledger.house_win


def test_a_currency_with_no_decimals():
    result = simulate(massachusetts(currency="JPY", seats=[seat(ante=1000)]), 100, log="hands.csv")
    assert result.ledger.reconciled
    assert result.to_dict()["ledger"]["accounts"]["house:ante:stakes"] == "100000"
    assert "." not in Path("hands.csv").read_text()


def test_a_log_is_not_overwritten_unasked():
    housesim.run("massachusetts", hands=5, log="hands.csv")
    earlier = Path("hands.csv").read_text()
    with pytest.raises(housesim.InputError, match=r"already exists.*add --overwrite"):
        simulate("massachusetts", log="hands.csv")
    assert Path("hands.csv").read_text() == earlier
    simulate("massachusetts", log="hands.csv", overwrite=True)
    assert Path("hands.csv").read_text().startswith(HEADER)
    assert Path("hands.csv").read_text() != earlier


@pytest.mark.parametrize(
    ("log", "hands", "words"),
    [("hands.txt", 10, ".csv or .parquet"), ("file/hands.csv", 10, "is a file"), ("hands.csv", "1e15", "GB are free")],
)
def test_a_log_that_cannot_be_written_is_refused_before_dealing(write, log, hands, words):
    write("file", "mine")
    with pytest.raises(housesim.InputError, match=words):
        simulate("massachusetts", hands, log=log)


@pytest.mark.parametrize("name", ["hands.csv", "hands.parquet"])
def test_an_interrupted_log_leaves_the_earlier_one_and_nothing_else(monkeypatch, name):
    honest = LogWriter.rows

    def interrupted(*arguments):
        honest(*arguments)
        raise KeyboardInterrupt

    housesim.run("massachusetts", hands=5, log=name)
    before = on_disk(), sorted(Path().iterdir())
    monkeypatch.setattr(LogWriter, "rows", interrupted)
    with pytest.raises(KeyboardInterrupt):
        simulate("massachusetts", log=name, overwrite=True)
    assert (on_disk(), sorted(Path().iterdir())) == before
