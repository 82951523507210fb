"""The pass that drops the allowance for negative indexes. It rests on Numba's internals, and could lapse unseen."""

import gc

import numba
import numpy as np
import pytest

from housesim.core.jit import inline_jit, jit, lean_jit, with_constants
from housesim.core.structs import Struct, new


def read(values, index):
    return values[index]


def store(values, index):
    values[index] = 99


@pytest.fixture(autouse=True)
def empty_cache(work_folder, monkeypatch):
    monkeypatch.setenv("HOUSESIM_CACHE", str(work_folder))


@pytest.mark.parametrize("decorator", [jit, lean_jit, inline_jit])
def test_an_index_of_minus_one_is_not_counted_from_the_end(decorator):
    # The kernel gets the middle of a longer array, so the place before its start is safe to touch.
    whole = np.array([10, 20, 30, 40, 50])
    assert numba.njit(read)(whole[1:4], -1) == 40
    assert decorator(read)(whole[1:4], -1) == 10
    decorator(store)(whole[1:4], -1)
    assert whole.tolist() == [99, 20, 30, 40, 50]


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.int32, np.int64, np.uint64])
def test_an_index_of_any_integer_type_finds_its_place(kind):
    assert jit(read)(np.arange(128) * 10, kind(127)) == 1270


def test_slices_and_tuples_still_count_from_the_end():
    assert jit(lambda values, start: values[start:])(np.array([10, 20, 30]), -2).tolist() == [20, 30]
    assert jit(read)((10, 20, 30), -1) == 30


@lean_jit
def double(number):
    return 2 * number


@inline_jit
def double_and_add(number):
    return double(number) + 1


def test_only_the_kernel_that_python_calls_becomes_machine_code():
    """The first run would take three times as long otherwise."""
    assert jit(lambda number: double_and_add(number))(20) == 41
    assert not double.overloads
    assert not double_and_add.overloads


def test_a_new_kernel_takes_its_callees_from_the_cache():
    def compile_a_caller_of_a_new_callee(added):
        callee = lean_jit(lambda number: number // 3)
        assert jit(lambda number: callee(number) + added)(30) == 10 + added
        return numba.typeof(callee).dispatcher.stats

    assert compile_a_caller_of_a_new_callee(1).cache_misses
    assert not compile_a_caller_of_a_new_callee(2).cache_misses


def test_garbage_is_collected_again_after_a_kernel_fails_to_compile():
    with pytest.raises(numba.TypingError):
        jit(lambda number: number.missing)(1)
    assert gc.isenabled()


class Bet(Struct):
    units: int
    odds: float
    is_doubled: bool


class Tip(Struct):
    units: int


@lean_jit
def winnings(bet):
    return bet.units * bet.odds * (1 + bet.is_doubled)


@lean_jit
def net_winnings(bet, tip):
    return winnings(bet) - tip.units


@pytest.mark.parametrize(
    ("constants", "expected"), [({}, 29), ({"units": 0}, -1), ({"odds": 0.5}, 4), ({"is_doubled": True}, 59)]
)
def test_a_constant_replaces_one_field_of_one_struct_in_a_copy_and_its_callees(constants, expected):
    records = new(Bet, units=10, odds=3.0), new(Tip, units=1)
    assert net_winnings(*records) == 29
    assert with_constants(net_winnings, {Bet: constants})(*records) == expected
    assert net_winnings(*records) == 29


def test_a_plain_numba_function_can_call_a_kernel_that_reads_a_record():
    assert numba.njit(lambda bet: winnings(bet))(new(Bet, units=10, odds=3.0)) == 30
