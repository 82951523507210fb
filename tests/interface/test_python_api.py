import pickle
import pkgutil
from decimal import Decimal
from fractions import Fraction

import pandas as pd
import pytest

import housesim
from tests.support import CHECKOUT, simulate


def test_the_public_names():
    assert set(housesim.__all__) == {
        "Cancelled",
        "Estimate",
        "Progress",
        "init",
        "serve",
        "InputError",
        "Result",
        "Turn",
        "__version__",
        "audit",
        "check",
        "compare",
        "design",
        "edge",
        "icm",
        "rake",
        "replay",
        "revenue",
        "risk",
        "run",
        "selftest",
        "settle",
        "sweep",
        "verify",
    }
    assert not set(housesim.__all__) & {module.name for module in pkgutil.iter_modules(housesim.__path__)}


def test_keys_are_items_and_attributes_with_exact_types():
    result = housesim.edge(CHECKOUT / "configs/massachusetts.yaml")
    assert result["seats"][0]["wagers"]["pair_plus"]["house_edge_exact"] == Fraction(707, 5525)
    assert repr(result.seats[0].bets.ante) == "Decimal('100.00')"
    with pytest.raises(AttributeError, match="the keys are ante, pair_plus"):
        _ = result.seats[0].bets.play


def test_tables_are_frames_of_real_values():
    tables = simulate("massachusetts").tables
    assert all(isinstance(frame, pd.DataFrame) for frame in tables.values())
    assert tables["outcomes"].groupby("wager")["combinations"].sum().to_dict() == dict.fromkeys(
        ("ante_play", "pair_plus"), 407_170_400
    )
    assert tables["wagers"]["house_edge"].dtype == float
    assert {type(balance) for balance in tables["ledger"]["balance"]} == {Decimal}


def test_a_run_without_a_report_writes_and_prints_nothing(work_folder, capsys):
    result = simulate("massachusetts", 1e4)
    assert (result.hands, result.report, result.ok) == (10_000, None, True)
    assert (list(work_folder.iterdir()), tuple(capsys.readouterr())) == ([], ("", ""))


def test_results_and_errors_cross_between_processes():
    result = simulate("massachusetts")
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    assert str(pickle.loads(pickle.dumps(housesim.InputError("one", "two")))) == "one\ntwo"


def test_arguments_of_the_wrong_kind_are_input_errors():
    with pytest.raises(housesim.InputError, match="pass each by itself"):
        housesim.compare(["massachusetts", "washington"])
    with pytest.raises(housesim.InputError, match="takes a mapping"):
        housesim.settle("massachusetts", player="5s 5h Kc", bets=["ante=5"])
