"""The first rows of each kind of sheet as an audit would understand them, for a user who is mapping columns."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta

import numpy as np
import polars as pl

from housesim.auditing.guessing.sample import Sample, sample_of
from housesim.auditing.guessing.writing import best_guess
from housesim.auditing.inputs import Input, InputFile
from housesim.auditing.logs.games import GameChooser, LoggedGame, logged_games
from housesim.auditing.rule_book import RuleBook
from housesim.auditing.sheet_files import header_finder, sheet_layouts
from housesim.cards.deck import format_cards
from housesim.records.count_sheet import MONEY_FIELDS
from housesim.records.entry_sheets import ENTRY_SHEETS
from housesim.records.formats import SheetFormat
from housesim.records.sheets.amounts import AmountReader
from housesim.records.sheets.headers import Header
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.rows import NoHeaderError, Rows
from housesim.records.sheets.sources import Sheet, sheets_of
from housesim.records.sheets.times import NO_TIME, TimeColumn, day_of
from housesim.records.table_logs.cards_and_ids import cards_in
from housesim.records.table_logs.layout import CARD_COLUMNS
from housesim.records.text import UnreadableError

MAX_FILES_OPENED = 60
_ROWS_SHOWN = 5
_ROWS_READ = 2000
"""Enough for the order of dates and the decimal mark to show."""
_TIME_FIELDS = ("time", "date", "gaming_day")


@dataclass(frozen=True)
class PreviewCell:
    """A cell as it is written, and as it was understood or why it was not."""

    written: str
    understood: str = ""
    fault: str = ""


@dataclass(frozen=True)
class PreviewColumn:
    """A column's heading, the field that it is read as, if any, and its first cells."""

    heading: str
    field: str | None
    cells: Sequence[PreviewCell]


@dataclass
class SheetPreview:
    """The sheets that share a header. `fields` has, by kind of sheet, what a column of theirs may be read as."""

    names: list[str]
    kind: str | None
    columns: Sequence[PreviewColumn]
    fields: Mapping[str, Sequence[str]]
    fault: str | None = None
    guess: Mapping[str, Sequence[str]] = field(default_factory=dict)


class Previewer:
    """Reads the opening of sheets under some rules and reading options."""

    def __init__(self, rules: Sequence[RuleBook], options: ReadingOptions) -> None:
        self._games, self._options = logged_games(rules), options
        self._finder = header_finder(self._games, options)
        logs = (name for game in self._games for name in game.columns.money)
        self.money = {
            *logs,
            *MONEY_FIELDS,
            *(x for each in ENTRY_SHEETS.values() for x in each.money),
            "stake",
            "meter",
        }
        """The fields that hold amounts."""

    def previews(self, inputs: Sequence[Input]) -> list[SheetPreview]:
        """One preview for each header among the first sheets of `inputs`."""
        found: dict[object, SheetPreview] = {}
        files = [each.file for each in inputs if isinstance(each.format, SheetFormat) and not each.original]
        for each in (preview for file in files[:MAX_FILES_OPENED] for preview in self._previews_in(file)):
            faults = (cell.fault for column in each.columns for cell in column.cells if cell.fault)
            each.fault = each.fault or next(faults, None)
            key = (each.kind, each.fault, *(column.heading for column in each.columns))
            if (first := found.setdefault(key, each)) is not each:
                first.names += each.names
        return sorted(found.values(), key=lambda each: not each.fault)

    def _previews_in(self, file: InputFile) -> Iterator[SheetPreview]:
        assert isinstance(file.format, SheetFormat)
        try:
            for sheet in sheets_of(file.path, file.format, self._finder, lambda _: None):
                name = f"{file.name}, sheet {sheet.name}" if sheet.name else file.name
                try:
                    if rows := next(
                        (each for each in sheet.parts if each.header_lines or each.cells["fault"].has_nulls()), None
                    ):
                        yield self._understood(name, sheet, rows)
                except NoHeaderError as error:
                    if not (sheet.name and error.may_be_a_cover):
                        yield self._not_understood(name, str(error), sample_of(error.opening))
        except UnreadableError as error:
            yield self._not_understood(file.name, str(error), None)

    def _not_understood(self, name: str, fault: str, sample: Sample | None) -> SheetPreview:
        fields: dict[str, dict[str, None]] = {}
        for layout in sheet_layouts(self._games):
            fields.setdefault(layout.name, {}).update(dict.fromkeys(layout.spellings))
        preview = SheetPreview([name], None, [], {kind: list(each) for kind, each in fields.items()}, fault)
        if sample:
            header = self._finder.header_of(sample.headings)
            read = _fields_by_place(header) if header else {}
            given = {heading: key for key, headings in self._options.columns.items() for heading in headings}
            preview.columns = [
                PreviewColumn(
                    heading,
                    given.get(heading) or read.get(place),
                    [PreviewCell(row[place]) for row in sample.rows[:_ROWS_SHOWN]],
                )
                for place, heading in enumerate(sample.headings)
            ]
            if guess := best_guess(sample, self._games, self._finder, self._options):
                preview.guess = {key: each for key, each in guess.columns.items() if key not in guess.doubted}
        return preview

    def _understood(self, name: str, sheet: Sheet, rows: Rows) -> SheetPreview:
        game: LoggedGame | None = None
        # A title may give what the header lacks.
        fault = None if rows.header.lacks else rows.header.fault
        try:
            ((game, rows),) = GameChooser(self._games, self._finder, name, self._options).by_game([rows])
        except UnreadableError as error:
            fault = str(error)
        except ValueError:
            fault = "has no row that can be read"
        header, cells = rows.header, rows.cells.filter(pl.col("fault").is_null()).head(_ROWS_READ)
        fields = _fields_by_place(header)
        texts = [cells[str(place)].fill_null("") for place in range(len(header.headings)) if str(place) in cells]
        amounts = [text for place, each in enumerate(texts) if fields.get(place) in self.money for text in each]
        reader = AmountReader(amounts, self._options.decimal_mark, self._options.currency, sheet.is_typed)
        columns = [
            PreviewColumn(header.headings[place], fields.get(place), self._cells(fields.get(place), each, reader))
            for place, each in enumerate(texts)
        ]
        kind = f"{header.layout.name} of {game.definition.name}" if game else header.layout.name
        return SheetPreview([name], kind, columns, {header.layout.name: list(header.layout.spellings)}, fault)

    def _cells(self, name: str | None, texts: pl.Series, reader: AmountReader) -> list[PreviewCell]:
        if name in _TIME_FIELDS and len(texts):
            return self._times(str(name), texts)
        cells = []
        for text in texts[:_ROWS_SHOWN]:
            try:
                units = reader.units(text) if name in self.money else None
                amount = "" if units is None else reader.currency.format(units)
                cells.append(PreviewCell(text, format_cards(cards_in(text)) if name in CARD_COLUMNS else amount))
            except ValueError as error:
                cells.append(PreviewCell(text, fault=str(error)))
        return cells

    def _times(self, name: str, texts: pl.Series) -> list[PreviewCell]:
        column, shown = TimeColumn(name), texts[:_ROWS_SHOWN]
        column.add(texts)
        try:
            days, clocks, faults = column.read(self._options, np.arange(len(texts)))
        except UnreadableError as error:
            return [PreviewCell(text, fault=str(error) * (not row)) for row, text in enumerate(shown)]
        reasons = {row: reason for each in faults for row, reason in zip(each.rows, each.reasons, strict=True)}
        return [
            PreviewCell(text, _moment(int(days[row]), int(clocks[row])), reasons.get(row, ""))
            for row, text in enumerate(shown)
        ]


def _fields_by_place(header: Header) -> dict[int, str]:
    return {place: name for name, places in header.places.items() for place in places}


def _moment(day: int, clock: int) -> str:
    """With the month's name, so that a wrong order of day and month shows."""
    parts = []
    with suppress(OverflowError):
        parts += [] if day == NO_TIME else [f"{day_of(day):%d %b %Y}".lstrip("0")]
        parts += [] if clock == NO_TIME else [f"{datetime.combine(day_of(0), time()) + timedelta(0, clock):%H:%M:%S}"]
    return " ".join(parts)
