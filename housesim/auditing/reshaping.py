"""Brings a sheet's rows into the shape that the readers know: one row for each record, with its table and date."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import polars as pl

from housesim.auditing.logs.games import LoggedGame
from housesim.records.long_form.joining import Joined
from housesim.records.long_form.transactions import as_transactions, joined_transactions, may_be_transactions
from housesim.records.long_form.wagers import joined_wagers
from housesim.records.sheets.headers import Header, HeaderFinder
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetSummary
from housesim.records.sheets.rows import Rows
from housesim.records.sheets.titles import SheetNames, TitleFiller

Part = tuple[LoggedGame | None, Rows]


class Reshaper:
    """Reshapes the rows of one sheet, or of several small ones together, and tells each summary what was done."""

    def __init__(self, names: Sequence[SheetNames], finder: HeaderFinder, options: ReadingOptions) -> None:
        self._names, self._finder, self._options = names, finder, options
        self._filler = TitleFiller(names, options)
        self._joined: list[Joined] = []
        self._has_placed = False

    def reshaped(self, parts: Iterable[Part]) -> Iterator[Part]:
        """The parts with what titles and names give. Rows that are to be joined wait until the sheet has ended."""
        waiting: dict[tuple[LoggedGame | None, Header], list[Rows]] = {}
        for game, rows in parts:
            if is_to_be_joined(rows.header):
                waiting.setdefault((game, rows.header), []).append(rows)
            else:
                yield game, self._filled(rows)
        for (game, _), held in waiting.items():
            yield from ((game, rows) for rows in self._long(game, held))

    @property
    def has_placed_nothing(self) -> bool:
        """Whether the sheet was refused at its first rows, for want of a table or a date."""
        return self._names[0].error is not None and not self._has_placed

    def note_in(self, summary: SheetSummary, sheet: int = 0) -> None:
        """Record in a summary of one sheet what was taken from titles and names, and which rows were joined."""
        summary.taken = dict(self._names[sheet].taken)
        if own := [each for each in self._joined if each.rows.header.layout.name == summary.kind]:
            summary.joined_rows = sum(each.joined_rows[sheet] for each in own)
            summary.unchecked_claims = [text for each in own for text in each.unchecked_totals.get(sheet, ())]
            if own[0].rows.header.layout.hand_size:
                summary.wager_lines = pl.concat(each.lines_of(sheet) for each in own)

    def _filled(self, rows: Rows) -> Rows:
        rows = self._filler.filled(rows)
        if (error := self._names[0].error) and all(each.error for each in self._names):
            raise error
        self._has_placed |= bool(rows.header_lines)
        return rows

    def _long(self, game: LoggedGame | None, held: list[Rows]) -> Iterator[Rows]:
        header = held[0].header if game else as_transactions(_as_one(held), self._finder, self._options.types)
        if header is None:
            yield from map(self._filled, held)
            return
        rows = _as_one([self._filled(replace(each, header=header)) for each in held])
        options = self._options
        self._joined.append(joined_wagers(rows, game.columns, options) if game else joined_transactions(rows, options))
        yield self._joined[-1].rows


def is_to_be_joined(header: Header) -> bool:
    """Whether several of the rows under a header may make one record."""
    return header.layout.is_long or may_be_transactions(header)


def _as_one(parts: list[Rows]) -> Rows:
    """The rows of several parts under the widest of their headers, which differ only in what titles added."""
    header = max((each.header for each in parts), key=lambda each: len(each.headings))
    cells = pl.concat((each.cells for each in parts), how="diagonal_relaxed")
    lines = tuple(line for each in parts for line in each.header_lines)
    return Rows(header, cells.with_columns(pl.exclude("line", "fault").fill_null("")), lines, parts[0].offsets)
