"""Reads an audit's small text files in batches, and leaves each with a reader of its own that is ready to finish."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from housesim.auditing.inputs import InputFile
from housesim.auditing.logs.games import GameChooser, LoggedGame
from housesim.auditing.reshaping import Reshaper, is_to_be_joined
from housesim.records.formats import SheetFormat
from housesim.records.long_form.transactions import may_be_transactions
from housesim.records.sheets.batches import (
    LARGEST_BATCH_BYTES,
    LARGEST_SMALL_FILE_BYTES,
    SmallFile,
    SmallFiles,
    rows_of,
)
from housesim.records.sheets.headers import Header, HeaderFinder, Layout
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetReader, SheetSummary
from housesim.records.sheets.rows import Rows
from housesim.records.sheets.titles import SheetNames
from housesim.records.text import UnreadableError

NewReader = Callable[[LoggedGame | None, Layout, SheetSummary], SheetReader]

_DAY_OR_MONTH_FIRST = re.compile(r"^\D*(\d\d?\W+){2}\d")


class BatchReader:
    """Splits, classifies and codes the rows of many files at once. All that is inferred stays each file's own.

    A file with anything unusual about it is left to be read alone.
    """

    def __init__(
        self,
        games: Sequence[LoggedGame],
        finder: HeaderFinder,
        options: ReadingOptions,
        new_reader: NewReader,
        has_shifts: bool,
    ) -> None:
        self._games, self._finder, self._options = games, finder, options
        self._new_reader, self._has_shifts = new_reader, has_shifts
        self._small = SmallFiles(finder)

    def readers(self, files: Sequence[InputFile]) -> Iterator[tuple[InputFile, SheetReader | None]]:
        """Each file in order, with a reader that holds its rows, or with None if it is to be read alone."""
        for run in _runs(files):
            small = [file for file in run if _is_small(file)]
            opened = {each: file for file in small if len(small) > 1 and (each := self._small.opened(file.path))}
            forms: dict[object, list[SmallFile]] = {}
            for each in opened:
                forms.setdefault(each.form, []).append(each)
            readers = {
                id(opened[each]): reader
                for alike in forms.values()
                if len(alike) > 1
                for each, reader in self._read(self._small.with_one_header(alike), opened)
            }
            yield from ((file, readers.pop(id(file), None)) for file in run)

    def _read(
        self, alike: Sequence[SmallFile], files: dict[SmallFile, InputFile]
    ) -> Iterator[tuple[SmallFile, SheetReader]]:
        if not alike:
            return
        above, body = rows_of(alike)
        for (game, header, _), chosen in self._by_game(alike, body, files).items():
            parts = (above, body) if len(chosen) == len(alike) else rows_of(chosen)
            names = [SheetNames(files[each].stem, has_shifts=self._has_shifts) for each in chosen]
            reshaper = Reshaper(names, self._finder, self._options)
            try:
                reshaped = [rows for _, rows in reshaper.reshaped((game, replace(x, header=header)) for x in parts)]
            except UnreadableError:
                continue
            layout = reshaped[0].header.layout
            reader = self._new_reader(game, layout, SheetSummary("", None, layout.name))
            for rows in reshaped:
                reader.add(rows)
            summaries = [SheetSummary(files[each].label, None, layout.name) for each in chosen]
            for sheet, summary in enumerate(summaries):
                reshaper.note_in(summary, sheet)
            found = zip(chosen, names, reader.parts(parts[1].offsets, summaries), strict=True)
            yield from ((each, part) for each, own, part in found if not own.error)

    def _by_game(
        self, alike: Sequence[SmallFile], body: Rows, files: dict[SmallFile, InputFile]
    ) -> dict[tuple[LoggedGame | None, Header, frozenset[str]], list[SmallFile]]:
        """Rows that are to be joined are also parted by their types, since those decide the joined rows' columns."""
        chosen: dict[tuple[LoggedGame | None, Header, frozenset[str]], list[SmallFile]] = {}
        starts = np.searchsorted(body.cells["line"].to_numpy(), body.offsets, "right").tolist()
        for each, start in zip(alike, starts, strict=True):
            chooser = GameChooser(self._games, self._finder, f"{files[each].name} ", self._options)
            with suppress(UnreadableError):
                ((game, rows),) = chooser.by_game([Rows(body.header, body.cells.slice(start, len(each.body)))])
                if not self._needs_its_own_date_order(rows):
                    types = _cells(rows, "wager" if game else "type") if is_to_be_joined(rows.header) else ()
                    chosen.setdefault((game, rows.header, frozenset(types)), []).append(each)
        return chosen

    def _needs_its_own_date_order(self, rows: Rows) -> bool:
        """Transactions' dates are read as they are joined, and one file's may not settle another's."""
        is_open = may_be_transactions(rows.header) and not self._options.date_order
        return is_open and any(map(_DAY_OR_MONTH_FIRST.search, _cells(rows, "date")))


def _cells(rows: Rows, field: str) -> set[str]:
    return {text for place in rows.header.places.get(field, ()) for text in rows.cells[str(place)].to_list()}


def _is_small(file: InputFile) -> bool:
    return file.format is SheetFormat.TEXT and file.size <= LARGEST_SMALL_FILE_BYTES


def _runs(files: Sequence[InputFile]) -> Iterator[Sequence[InputFile]]:
    """The files in runs, whose small ones together fit in memory."""
    start = size = 0
    for stop, file in enumerate(files, 1):
        size += file.size * _is_small(file)
        if size > LARGEST_BATCH_BYTES or stop == len(files):
            yield files[start:stop]
            start, size = stop, 0
