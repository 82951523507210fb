"""The functions that work a block of rows at a time give what NumPy gives for all the rows at once."""

import numpy as np
import pytest

from housesim.auditing.arrays import changes, counts_of, distinct, reduce_runs, rows_where, run_numbers
from housesim.records.sheets.coded import take


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr("housesim.records.sheets.coded._ROWS_IN_A_BLOCK", 7)


@pytest.fixture(params=[0, 1, 7, 8, 700])
def codes(request):
    return np.random.default_rng(1).integers(0, 5, request.param).astype(np.uint8)


@pytest.mark.parametrize("values", [np.arange(5) * 1.5, np.broadcast_to(3, 5), np.array([10**30] * 5, object)])
def test_take_is_indexing(codes, values):
    assert take(values, codes).tolist() == values[codes].tolist()


@pytest.mark.parametrize("scale", [1, 1 << 40])
def test_distinct_is_unique(codes, scale):
    keys = codes.astype(np.int64) * scale
    assert [x.tolist() for x in distinct(keys)] == [x.tolist() for x in np.unique(keys, return_inverse=True)]


def test_counts_are_those_of_bincount(codes):
    assert counts_of(codes, 3).tolist() == np.bincount(codes, minlength=3).tolist()


@pytest.mark.parametrize("least", [0, 2, 9])
def test_rows_where_flags_are_set(codes, least):
    assert rows_where(codes >= least).tolist() == np.flatnonzero(codes >= least).tolist()


@pytest.mark.parametrize("are_single", [False, True])
def test_runs_are_reduced_whole(codes, are_single):
    is_first = changes(codes) | are_single
    sums = reduce_runs(np.add, codes, rows_where(is_first), lambda each: each * np.int32(100))
    assert sums.tolist() == np.bincount(run_numbers(is_first), codes * 100.0).tolist()
