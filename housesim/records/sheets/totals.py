"""Checks a sheet's total and subtotal rows against the rows that they add up."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.records.sheets.amounts import AmountReader
from housesim.records.sheets.row_classifier import RUNNING_LABEL, TotalRow

_MAX_SPANS_TRIED = 2_000
_EXACT = (0, 0)
_MAX_ROWS_SUMMED_IN_PYTHON = 1_000


class TotalAmount(NamedTuple):
    """One amount of a total row: as it is written, and as the rows that it covers add up."""

    field: str
    written: int
    added: int


@dataclass(frozen=True)
class SummedRows:
    """The records that a sheet's totals are checked against: each one's line, and its row (`codes`) in `amounts`."""

    lines: NDArray[Any]
    codes: NDArray[Any]
    amounts: pl.DataFrame
    groups: Mapping[str, Callable[[], pl.Series]]
    """For each field by which a total may group rows, such as the table, a function giving every record's value."""

    def sums(self, keys: NDArray[Any] | pl.Series) -> dict[Any, dict[str, int]]:
        """The sum of each money field over the records that share a key. `keys` has one key per record."""
        if len(keys) <= _MAX_ROWS_SUMMED_IN_PYTHON:
            return self._sums_of_few(keys.to_list() if isinstance(keys, pl.Series) else keys.tolist())
        counts = pl.DataFrame({"key": keys, "code": self.codes}).group_by("key", "code").len()
        amounts = self.amounts[counts["code"]].cast(pl.Int128).fill_null(0)
        sums = amounts.select(pl.all() * counts["len"].cast(pl.Int128), key=counts["key"]).group_by("key").sum()
        return {row.pop("key"): row for row in sums.iter_rows(named=True)}

    def _sums_of_few(self, keys: Sequence[Any]) -> dict[Any, dict[str, int]]:
        """For one shift's file, the calls to Polars would cost more than the adding."""
        groups: dict[Any, list[tuple[int | None, ...]]] = {}
        for key, code in zip(keys, self.codes.tolist(), strict=True):
            groups.setdefault(key, []).append(self._amount_rows[code])
        return {
            key: {name: sum(filter(None, each)) for name, *each in zip(self.amounts.columns, *rows, strict=True)}
            for key, rows in groups.items()
        }

    @cached_property
    def _amount_rows(self) -> list[tuple[int | None, ...]]:
        return self.amounts.rows()


class TotalMatcher:
    """Finds the rows that each total row adds up.

    A total agrees if it is the sum of the rows since some earlier total or header, or of a group that it names.
    """

    def __init__(
        self, totals: Sequence[TotalRow], header_lines: Sequence[int], rows: SummedRows, rejected_lines: Sequence[int]
    ) -> None:
        self._totals, self._rows = totals, rows
        self._rejected = sorted(rejected_lines)
        self._edges = sorted({0, *header_lines, *(total.line for total in totals)})
        self.running: list[TotalRow] = []
        """Averages, and totals to date that reach back before the sheet."""

    def matched(self, reader: AmountReader) -> dict[int, list[TotalAmount]]:
        """The written and the computed amounts of each total row, by its line.

        Omits a total that is unreadable, or that disagrees but is a running total or may cover a rejected row.
        """
        matched = {}
        for total in self._totals:
            is_running = re.search(RUNNING_LABEL, total.label)
            try:
                read = {field: reader.units(text) for field, text in total.amounts.items()}
            except ValueError:
                self.running += [total] if is_running else []
                continue
            nearest, is_in_doubt = self._nearest(
                total, {name: units for name, units in read.items() if units is not None}
            )
            if _distance(nearest) == _EXACT or not (is_running or is_in_doubt):
                matched[total.line] = nearest
            elif is_running:
                self.running.append(total)
        return matched

    def _nearest(self, total: TotalRow, written: Mapping[str, int]) -> tuple[list[TotalAmount], bool]:
        """The amounts beside the sums that come closest to them, and whether those sums lack a rejected row."""
        tried = []
        for sums, holds_rejected in self._candidates(total):
            amounts = [TotalAmount(field, units, sums.get(field, 0)) for field, units in written.items()]
            if _distance(amounts) == _EXACT:
                return amounts, holds_rejected
            tried.append((amounts, holds_rejected))
        return min(tried, key=lambda each: _distance(each[0]))

    def _candidates(self, total: TotalRow) -> Iterator[tuple[Mapping[str, int], bool]]:
        here, end = bisect_left(self._edges, total.line), len(self._edges)
        spans = [(here - 1, here), (0, end), (0, here), (here, here + 1)]
        yield from (self._span(*span) for span in spans)
        words = set(re.findall(r"[\w-]+", total.label.casefold()))
        for sums in self._group_sums:
            yield from ((sums[word], bool(self._rejected)) for word in sorted(words & sums.keys()))
        yield from (self._span(start, here) for start in range(here - 2, max(here - _MAX_SPANS_TRIED, 0), -1))

    def _span(self, start: int, stop: int) -> tuple[Mapping[str, int], bool]:
        lines = [self._edges[edge] if edge < len(self._edges) else 1 << 40 for edge in (start, stop)]
        holds_rejected = bisect_left(self._rejected, lines[0]) < bisect_left(self._rejected, lines[1])
        return {field: sums[stop] - sums[start] for field, sums in self._running_sums.items()}, holds_rejected

    @cached_property
    def _running_sums(self) -> dict[str, list[int]]:
        sums = self._rows.sums((np.searchsorted(self._edges, self._rows.lines) - 1).astype(np.int32))
        return {
            field: [0, *accumulate(sums.get(span, {}).get(field, 0) for span in range(len(self._edges)))]
            for field in self._rows.amounts.columns
        }

    @cached_property
    def _group_sums(self) -> list[dict[str, dict[str, int]]]:
        return [self._rows.sums(names().str.to_lowercase()) for names in self._rows.groups.values()]


def _distance(amounts: Sequence[TotalAmount]) -> tuple[int, int]:
    differences = [abs(each.written - each.added) for each in amounts if each.written != each.added]
    return len(differences), sum(differences)
