"""All the rows of an audit's table logs, in some thirty bytes each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.records.sheets.coded import Names, narrowed
from housesim.records.sheets.reader import SheetAccount
from housesim.records.sheets.times import NO_TIME
from housesim.records.table_logs.hand_ids import joined_ids
from housesim.records.table_logs.terms import Terms

Numbers = NDArray[Any]
NO_SEAT = 0
"""A seat is kept as its number plus one, since some tables count from zero."""


@dataclass
class Columns:
    """An array for each, with an entry for each row. Cards are packed, and the others are codes into a TableLog."""

    sheet: Numbers
    line: Numbers
    series: Numbers
    number: Numbers
    digits: Numbers
    time: Numbers
    table: Numbers
    dealer: Numbers
    seat: Numbers
    player: Numbers
    terms: Numbers
    meter: Numbers
    """An amount, and zero where none is recorded."""
    player_cards: Numbers
    dealer_cards: Numbers
    board: Numbers
    extra_cards: Numbers

    def __len__(self) -> int:
        return len(self.line)

    def keep(self, rows: Numbers) -> None:
        """In place and a column at a time, so that memory never holds two copies."""
        for column in fields(self):
            setattr(self, column.name, getattr(self, column.name)[rows])


@dataclass
class TableLog:
    sheets: list[SheetAccount] = field(default_factory=list)
    tables: Names = field(default_factory=Names)
    dealers: Names = field(default_factory=Names)
    players: Names = field(default_factory=Names)
    series: pl.Series = field(default_factory=lambda: pl.Series([""]))
    terms: list[Terms] = field(default_factory=list)
    rows: Columns = field(default_factory=lambda: Columns(*(np.zeros(0, np.uint8) for _ in fields(Columns))))
    _codes: dict[Terms, int] = field(default_factory=dict)
    _parts: list[tuple[Columns, pl.Series]] = field(default_factory=list)

    def code_of(self, terms: Terms) -> int:
        if terms not in self._codes:
            self._codes[terms] = len(self.terms)
            self.terms.append(terms)
        return self._codes[terms]

    def add(self, account: SheetAccount, part: Columns, series: pl.Series) -> None:
        """`series` has the texts that the part's own codes stand for."""
        part.sheet = np.full(len(part), len(self.sheets), np.min_scalar_type(len(self.sheets)))
        self.sheets.append(account)
        self._parts.append((part, series))

    def close(self) -> None:
        """Join the sheets, and number the series in the order in which they are first met."""
        parts = [part for part, _ in self._parts]
        met = [series.gather(pl.Series(part.series).unique(maintain_order=True)) for part, series in self._parts]
        self.series = pl.concat([self.series, *met]).unique(maintain_order=True)
        if parts:
            local = pl.concat([series for _, series in self._parts]).alias("text").to_frame()
            known = self.series.alias("text").to_frame().with_row_index()
            codes = local.join(known, on="text", how="left", maintain_order="left")["index"].fill_null(0).to_numpy()
            start = 0
            for part, series in self._parts:
                part.series = narrowed(codes[start : start + len(series)])[part.series]
                start += len(series)
        for column in fields(Columns) if parts else ():
            arrays = [getattr(part, column.name) for part in parts]
            setattr(self.rows, column.name, arrays[0] if len(arrays) == 1 else np.concatenate(arrays))
            for part in parts:
                setattr(part, column.name, None)
        self._parts.clear()

    def hand_ids(self, rows: Numbers) -> pl.Series:
        return joined_ids(self.series.gather(self.rows.series[rows]), self.rows.number[rows], self.rows.digits[rows])

    def times(self, rows: Numbers) -> pl.Series:
        seconds = pl.Series(self.rows.time[rows], dtype=pl.Int64).replace(NO_TIME, None)
        return (seconds * 1_000_000).cast(pl.Datetime("us"))

    def describe(self, rows: Numbers | Sequence[int]) -> pl.DataFrame:
        """Where each of `rows` is written, and what it says of who played, where and when."""
        chosen, columns = np.asarray(rows, np.intp), self.rows
        return pl.DataFrame(
            {
                "file": pl.Series([sheet.file for sheet in self.sheets], dtype=pl.String).gather(columns.sheet[chosen]),
                "sheet": pl.Series([each.sheet for each in self.sheets], dtype=pl.String).gather(columns.sheet[chosen]),
                "line": pl.Series(columns.line[chosen], dtype=pl.Int64),
                "hand": self.hand_ids(chosen),
                "time": self.times(chosen),
                "table": self.tables.series(columns.table[chosen]),
                "dealer": self.dealers.series(columns.dealer[chosen]),
                "seat": pl.Series(columns.seat[chosen], dtype=pl.Int64).replace(NO_SEAT, None) - 1,
                "player": self.players.series(columns.player[chosen]),
            }
        )
