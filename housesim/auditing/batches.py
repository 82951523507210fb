"""Runs code that is written for one hand's amounts on those of many hands at once.

A log may have as many different bets as rows, and the rules are too slow to apply to each. Nor are they written again
for arrays. They are given a `Batch` in place of each integer, which does its arithmetic on every hand's amount. Where
the hands would take different branches, they are parted and each part starts again. Where the code needs one real
number, as for a message, each hand is run alone. So the result is always what each hand would get by itself.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, TypeVar, cast

import numpy as np

from housesim.auditing.arrays import Flags, Numbers

FEWEST_IN_A_BATCH = 6
"""Fewer hands than this are quicker one at a time."""

_LARGEST = 2**63 - 1

T = TypeVar("T")


class _BranchesDifferError(Exception):
    def __init__(self, is_true: Flags) -> None:
        self.is_true = is_true


def _arithmetic(apply: Callable[[Any, Any], Any], bound: Callable[[int, int], int]) -> Callable[..., "Batch"]:
    def method(self: "Batch", other: "Batch | int") -> "Batch":
        values, size = (other.values, other.bound) if isinstance(other, Batch) else (other, abs(operator.index(other)))
        if max(size, largest := bound(self.bound, size)) > _LARGEST:
            raise TypeError("the result may not fit in 64 bits")
        return Batch(apply(self.values, values), largest)

    return method


def _comparison(apply: Callable[[Any, Any], Flags]) -> Callable[..., bool]:
    def method(self: "Batch", other: "Batch | int") -> bool:
        is_true = apply(self.values, other.values if isinstance(other, Batch) else operator.index(other))
        if 0 < (count := np.count_nonzero(is_true)) < len(is_true):
            raise _BranchesDifferError(is_true)
        return bool(count)

    return method


class Batch:
    """An integer for each of several hands. Whatever it cannot do exactly for them all raises TypeError."""

    __slots__ = ("bound", "values")
    __array_ufunc__ = None

    def __init__(self, values: Numbers, bound: int | None = None) -> None:
        self.values = values
        self.bound = int(np.abs(values).max()) if bound is None else bound
        """No value is further from zero. NumPy would let a result overflow without a word."""

    __add__ = __radd__ = _arithmetic(operator.add, operator.add)
    __sub__ = _arithmetic(operator.sub, operator.add)
    __rsub__ = _arithmetic(lambda own, other: other - own, operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul, operator.mul)
    __lt__, __le__, __gt__, __ge__ = map(_comparison, (operator.lt, operator.le, operator.gt, operator.ge))
    __eq__, __ne__ = map(_comparison, (operator.eq, operator.ne))

    def __floordiv__(self, divisor: int) -> "Batch":
        if not 0 < operator.index(divisor) <= _LARGEST:
            raise TypeError("a batch is divided only by one positive number")
        return Batch(self.values // divisor, self.bound // divisor + 1)

    def __neg__(self) -> "Batch":
        return Batch(-self.values, self.bound)

    def __abs__(self) -> "Batch":
        return Batch(np.abs(self.values), self.bound)

    def __bool__(self) -> bool:
        return self != 0

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a batch is not one number")

    __hash__ = __str__ = __format__ = __array__ = _refuse


def as_amount(values: Numbers) -> int:
    """Some hands' 64-bit amounts as one: a Batch, or for a single hand a plain integer."""
    return int(values[0]) if len(values) == 1 else cast(int, Batch(values))


def values_of(amount: Any) -> Any:
    """A Batch's array. Anything else is the same for every hand, and is returned as it is."""
    return amount.values if isinstance(amount, Batch) else amount


def total_of(amount: int, times: Numbers) -> int:
    """The sum of an amount over its hands, each taken so many `times`."""
    if not isinstance(amount, Batch):
        return amount * int(times.sum())
    kind = np.int64 if amount.bound * int(times.sum()) <= _LARGEST else object
    return int(amount.values.astype(kind) @ times.astype(kind))


def in_batches(hands: Numbers, work: Callable[[Numbers], T]) -> Iterator[tuple[Numbers, T]]:
    """Part an array of indexes into batches that `work` treats alike, and give each with its result.

    `work` gets some of the indexes, and reads their amounts with `as_amount`. It may be stopped part-way and run again,
    so it must change nothing.
    """
    waiting = [hands]
    while waiting:
        part = waiting.pop()
        if len(part) >= FEWEST_IN_A_BATCH:
            try:
                result = work(part)
            except _BranchesDifferError as error:
                waiting += [part[error.is_true], part[~error.is_true]]
                continue
            except TypeError:
                # A real mistake in `work` is raised again by the first hand.
                pass
            else:
                yield part, result
                continue
        yield from ((one, work(one)) for one in part[:, None])
