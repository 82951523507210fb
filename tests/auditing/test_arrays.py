"""The functions that work a block of rows at a time give what NumPy gives for all the rows at once."""

import numpy as np
import pytest

from housesim.auditing.arrays import at_rows, changes, counts_of, distinct, reduce_runs, rows_where, run_numbers
from housesim.records.sheets.coded import GrowingArray, take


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


@pytest.mark.parametrize("rows", [[], [3], range(2, 19), [2, 4, 3, 5], [2, 2, 4], [-2, -1, 0], [5, 4, 3]])
def test_rows_that_only_seem_to_follow_one_another_are_still_looked_up(rows):
    values, rows = np.arange(20) * 3, np.array(rows, np.intp)
    assert take(values, rows).tolist() == at_rows(values, rows).tolist() == values[rows].tolist()


@pytest.mark.parametrize("look_up", [take, at_rows])
def test_a_run_of_rows_past_the_end_is_an_error(look_up):
    with pytest.raises(IndexError):
        look_up(np.arange(5), np.arange(4, 7))


def test_a_view_of_some_rows_cannot_change_the_log():
    with pytest.raises(ValueError, match="read-only"):
        at_rows(np.arange(9), np.arange(3))[0] = 1


@pytest.mark.parametrize("size", [3, 200_000])
def test_a_growing_array_keeps_its_zeros_and_its_values_as_it_widens(size):
    parts = [np.full(size, value, np.min_scalar_type(value)) for value in (0, 7, 0, 70_000, *[0] * 14, 1, 0)]
    grown = GrowingArray()
    for part in parts:
        grown.add(part)
    assert np.array_equal(grown.values, np.concatenate(parts))
