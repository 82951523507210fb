"""Compact columns that are filled a block of rows at a time, with each distinct text stored and parsed once."""

import mmap
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import DTypeLike, NDArray

_GROWTH = 4
_SMALLEST_MAPPING_BYTES = 1 << 19
_ROWS_SAMPLED = 200
_ROWS_IN_A_BLOCK = 1 << 16


class GrowingArray:
    """A NumPy array that can be appended to.

    It over-allocates one buffer, since the memory of many small arrays is never released once they are joined.
    """

    def __init__(self, dtype: DTypeLike = np.uint8) -> None:
        self._buffer = np.empty(0, dtype)
        self._size = 0

    def add(self, block: NDArray[Any]) -> None:
        """Append `block`, widening the array's dtype if necessary."""
        end, dtype = self._size + len(block), np.result_type(self._buffer, block)
        # Zeros are never written, so neither spare capacity nor a blank column costs memory.
        if end > len(self._buffer) or dtype != self._buffer.dtype:
            earlier, self._buffer = self.values, untouched_zeros(end * _GROWTH, dtype)
            if earlier.any():
                self._buffer[: self._size] = earlier
        if block.any():
            self._buffer[self._size : end] = block
        self._size = end

    @property
    def values(self) -> NDArray[Any]:
        """A view of everything appended so far."""
        return self._buffer[: self._size]

    def part(self, rows: slice) -> "GrowingArray":
        """A view of some rows, to which nothing more is added."""
        part = GrowingArray.__new__(GrowingArray)
        part._buffer = self.values[rows]
        part._size = len(part._buffer)
        return part


def untouched_zeros(size: int, dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that take no memory until they are written to. NumPy's do take it, when it is memory used before."""
    if (length := size * np.dtype(dtype).itemsize) >= _SMALLEST_MAPPING_BYTES:
        with suppress(OSError):
            return np.frombuffer(mmap.mmap(-1, length, access=mmap.ACCESS_COPY), dtype)
    return np.zeros(size, dtype)


@dataclass(frozen=True)
class Faults:
    """The rows whose cell cannot be read, each with the reason."""

    rows: NDArray[np.intp]
    reasons: pl.Series

    def without(self, rows: Sequence[int]) -> "Faults":
        """A copy that leaves out the faults in `rows`."""
        return self.only(~np.isin(self.rows, rows)) if len(self.rows) else self

    def only(self, is_kept: NDArray[np.bool_]) -> "Faults":
        """A copy with only the faults that a mask selects."""
        return Faults(self.rows[is_kept], self.reasons.filter(is_kept)) if len(self.rows) else self


NO_FAULTS = Faults(np.zeros(0, np.intp), pl.Series([], dtype=pl.String))


@dataclass
class _Parsed:
    """The values of a column's texts by code, as far as they have been asked for."""

    values: NDArray[Any]
    is_good: NDArray[np.bool_]
    reasons: dict[int, str] = field(default_factory=dict)


@dataclass
class _SharedTexts:
    """What the parts of one column have in common, so that a text is parsed once for all their sheets."""

    series: pl.Series
    texts: list[str]
    parsed: dict[Hashable, _Parsed] = field(default_factory=dict)

    def read(
        self, codes: NDArray[Any], parse: Callable[[str], int], dtype: DTypeLike, unread: int, way: Hashable
    ) -> tuple[NDArray[Any], Faults]:
        if (parsed := self.parsed.get(way)) is None:
            size = len(self.texts)
            parsed = self.parsed[way] = _Parsed(np.full(size, unread, dtype), np.zeros(size, np.bool_))
        if new := dict.fromkeys(codes[~parsed.is_good[codes]].tolist()):
            for code in new:
                try:
                    parsed.values[code], parsed.is_good[code] = parse(self.texts[code]), True
                except ValueError as error:
                    parsed.reasons[code] = str(error)
            if not parsed.reasons.keys().isdisjoint(new):
                rows = np.flatnonzero(~parsed.is_good[codes])
                return parsed.values[codes], Faults(rows, pl.Series([parsed.reasons[each] for each in codes[rows]]))
        return parsed.values[codes], NO_FAULTS


class CodedColumn:
    """A dictionary-encoded text column: each distinct text is stored once, and each row holds its integer code."""

    def __init__(self) -> None:
        self._categories = pl.Categories.random()
        self._type = pl.Categorical(self._categories)
        # Polars forgets the categories once no series uses them.
        self._holder = pl.Series([""], dtype=self._type)
        self._codes = GrowingArray()
        self._shared: _SharedTexts | None = None

    def part(self, rows: slice) -> "CodedColumn":
        """The rows of one sheet, from a column that was filled with those of several."""
        if self._shared is None:
            self._shared = _SharedTexts(self.texts, self.texts.to_list())
        part = copy(self)
        part._codes = self._codes.part(rows)
        return part

    def add(self, texts: pl.Series) -> None:
        """Append one row for each of `texts`."""
        self.add_runs(*runs_of(texts))

    def add_blanks(self, count: int) -> None:
        """Append `count` blank rows."""
        self._codes.add(np.zeros(count, np.uint8))

    def add_runs(self, texts: pl.Series, lengths: NDArray[Any] | None) -> None:
        """Append each text as many times as `lengths` says, or once if `lengths` is None."""
        codes = narrowed(texts.cast(self._type).to_physical().to_numpy())
        self._codes.add(codes if lengths is None else np.repeat(codes, lengths))

    @property
    def texts(self) -> pl.Series:
        """The distinct texts, indexed by code. The blank has code 0. A part has those of the whole column."""
        return self._shared.series if self._shared else self._categories.to_series()

    def own_texts(self, limit: int | None = None) -> dict[int, str]:
        """The first distinct texts of this column's own rows, by code."""
        if self._shared is None:
            return dict(enumerate(self.texts[:limit].to_list()))
        return {code: self._shared.texts[code] for code in list(dict.fromkeys([0, *self.codes.tolist()]))[:limit]}

    @property
    def codes(self) -> NDArray[Any]:
        """Each row's index into `texts`."""
        return self._codes.values

    def read(
        self, parse: Callable[[str], int], dtype: DTypeLike, unread: int = 0, way: Hashable = None
    ) -> tuple[NDArray[Any], Faults]:
        """Parse each distinct text once, and return a value for each row, with the rows that failed.

        A row's value is `unread` where `parse` raises ValueError. The parts of a column share what they parse, so each
        `parse` that can give other values needs its own `way`.
        """
        if self._shared:
            return self._shared.read(self.codes, parse, dtype, unread, way)
        values: list[int] = []
        reasons: list[str | None] = []
        for text in self.texts.to_list():
            try:
                values.append(parse(text))
                reasons.append(None)
            except ValueError as error:
                values.append(unread)
                reasons.append(str(error))
        by_code = pl.Series(reasons, dtype=pl.String)
        is_bad = by_code.is_not_null().to_numpy()
        rows = np.flatnonzero(
            take(is_bad, self.codes) if is_bad[1:].any() or (is_bad[0] and not self.codes.all()) else []
        )
        parsed = narrowed(np.array(values, dtype))
        by_row = take(parsed, self.codes) if parsed.any() else untouched_zeros(len(self.codes), parsed.dtype)
        return by_row, Faults(rows, by_code.gather(self.codes[rows]))


class NameIndex:
    """Numbers the table, dealer or player names of all sheets, ignoring case and spacing. Number 0 is no name."""

    def __init__(self) -> None:
        self.written: list[str | None] = [None]
        self._numbers = {"": 0}

    def number(self, text: str) -> int:
        """The number of a name, assigning the next one if the name is new."""
        number = self._numbers.setdefault("".join(text.casefold().split()), len(self.written))
        name = " ".join(text.split())
        if number == len(self.written):
            self.written.append(name)
        elif number:
            # Keep the spelling that sorts first, so that the order of the rows does not decide which is shown.
            self.written[number] = min(name, str(self.written[number]))
        return number

    def series(self, numbers: NDArray[Any]) -> pl.Series:
        """The name for each of `numbers`, with null for 0."""
        return pl.Series(self.written, dtype=pl.String).gather(numbers)


def runs_of(texts: pl.Series) -> tuple[pl.Series, NDArray[Any] | None]:
    """Run-length encode `texts` as values and lengths. The lengths are None if the first rows show too few repeats."""
    opening = texts.head(_ROWS_SAMPLED)
    if len(opening.rle()) * 3 >= len(opening) * 2:
        return texts, None
    runs = texts.rle().struct
    return runs.field("value"), runs.field("len").to_numpy()


def blocks(rows: int, size: int | None = None) -> Iterator[slice]:
    """Slices that cover so many rows, and at least one. The arrays of a block are small enough to stay in the cache."""
    size = size or _ROWS_IN_A_BLOCK
    return (slice(start, min(start + size, rows)) for start in range(0, max(rows, 1), size))


def take(values: NDArray[Any], places: NDArray[Any]) -> NDArray[Any]:
    """`values[places]`. NumPy's indexing is slow with narrow integers, and its `take` widens them all at once."""
    assert places.dtype != np.bool_, "a mask would be read as zeros and ones"
    if not values.flags.c_contiguous:
        # NumPy would copy all the values for each block.
        return np.asarray(values[places])
    taken = np.empty(len(places), values.dtype)
    for block in blocks(len(places)):
        own = places[block]
        taken[block] = (
            values[run] if (run := as_slice(own, len(values))) else values.take(own.astype(np.intp, copy=False))
        )
    return taken


def as_slice(places: NDArray[Any], length: int) -> slice | None:
    """The slice that some indexes under `length` make if each is one more than the last, as a log's rows mostly are."""
    if (
        not len(places)
        or places[0] < 0
        or int(places[-1]) >= length
        or int(places[-1]) - int(places[0]) != len(places) - 1
    ):
        return None
    return slice(int(places[0]), int(places[-1]) + 1) if (places[1:] > places[:-1]).all() else None


def narrowed(numbers: NDArray[Any]) -> NDArray[Any]:
    """`numbers` in the smallest unsigned dtype that holds them, or unchanged if any is negative or over 32 bits."""
    if numbers.size and (numbers.dtype.kind == "u" or numbers.min() >= 0) and (top := int(numbers.max())) < 1 << 32:
        return numbers.astype(np.min_scalar_type(top))
    return numbers
