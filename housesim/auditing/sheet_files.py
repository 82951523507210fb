"""Reads the files that have rows and columns into a table log for each game, the counts and the other entries."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import polars as pl

from housesim.auditing.findings import (
    Coverage,
    Finding,
    FindingKind,
    compared,
    findings_at,
    first_few,
    frame_of,
    not_compared,
    out_of_scope,
)
from housesim.auditing.inputs import Advance, InputFile
from housesim.auditing.logs.games import GameChooser, LoggedGame, logged_games
from housesim.auditing.reshaping import Reshaper
from housesim.auditing.rule_book import RuleBook
from housesim.auditing.small_files import BatchReader
from housesim.core.words import closest, counted, listed, quoted
from housesim.records.count_sheet import COUNT_SHEET, CountRow, CountSheetReader, without_totals_of_other_sheets
from housesim.records.entry_sheets import ENTRY_SHEETS, Entry, EntryReader, EntrySheet
from housesim.records.formats import SheetFormat
from housesim.records.long_form.transactions import TRANSACTIONS
from housesim.records.sheets.coded import NameIndex
from housesim.records.sheets.headers import HeaderFinder, Layout, spellings_of
from housesim.records.sheets.names import fields_in, names_a_shift
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetReader, SheetSummary
from housesim.records.sheets.rows import NoHeaderError
from housesim.records.sheets.sources import Sheet, sheets_of
from housesim.records.sheets.titles import FILE_NAME, SheetNames
from housesim.records.table_logs.reader import TableLogReader
from housesim.records.text import UnreadableError

_MAX_COLUMNS = 30
_NO_ROWS = "has a header, but no rows; check the export"


class SheetFiles:
    """Reads files of rows and columns, on construction, into the logs of `games`, `counts` and `entries`.

    A file or row that cannot be read is kept for `findings`, and raises no error. `copies` are the files that have the
    bytes of one of `files`, each paired with that one. Only those that end in `told_apart` are read.
    """

    def __init__(
        self,
        files: Sequence[InputFile],
        options: ReadingOptions,
        rules: Sequence[RuleBook],
        advance: Advance,
        copies: Sequence[tuple[InputFile, InputFile]] = (),
    ) -> None:
        self.games = logged_games(rules)
        self.counts: list[CountRow] = []
        self.entries: dict[EntrySheet, list[Entry]] = {kind: [] for kind in ENTRY_SHEETS.values()}
        self.summaries: list[SheetSummary] = []
        self.notes: list[str] = []
        self._skipped: list[str] = []
        self._failures: list[Finding] = []
        self._options = options
        self._counted_tables = NameIndex()
        self._finder = header_finder(self.games, options)
        self._has_shifts = any(names_a_shift(file.stem) for file in (*files, *(copy for copy, _ in copies)))
        self._read_files(files, advance)
        self.told_apart = self._told_apart(copies)
        self._read_files(self.told_apart, lambda _: None)
        for game in self.games:
            game.log.close()
        self.counts = without_totals_of_other_sheets(self.counts)
        self.notes += _notes_on_shapes(self.summaries)
        if names := [file.name for file in self.told_apart]:
            self.notes.append(
                f"Read as records of their own, since only their names differ from an earlier file: {first_few(names)}."
                " Remove any that is a copy made by mistake."
            )

    def findings(self) -> list[pl.DataFrame]:
        """The files and rows that could not be read, and the total rows that do not add up."""
        found = [frame_of(self._failures)]
        for summary in self.summaries:
            if summary.rejected.height:
                place = {"file": pl.lit(summary.file), "sheet": pl.lit(summary.sheet, pl.String)}
                found.append(findings_at(summary.rejected.with_columns(**place), FindingKind.UNREADABLE))
            if wrong := list(_wrong_totals(summary)):
                found.append(frame_of(wrong))
        return found

    def coverage(self) -> Iterator[Coverage]:
        """Coverage entries for the sheets' total rows, and for the columns and sheets that were not read."""
        yield from sheet_coverage(self.summaries, self._options)
        if self._skipped:
            message = f"Sheet {first_few(self._skipped)}, which has no header of a log or a count."
            yield out_of_scope("other_sheets", message, is_in_verdict=True)

    def _read_files(self, files: Sequence[InputFile], advance: Advance) -> None:
        new_reader = partial(self._reader, is_typed=False)
        for file, reader in BatchReader(self.games, self._finder, self._options, new_reader, self._has_shifts).readers(
            files
        ):
            if reader:
                self._finish_file(file, reader)
                advance(file.size)
            else:
                self._read_file(file, advance)

    def _told_apart(self, copies: Sequence[tuple[InputFile, InputFile]]) -> list[InputFile]:
        """The copies whose names give another table, date or shift. Two counts may well be alike, but no two logs."""
        logged = {sheet.file for game in self.games for sheet in game.log.sheets}
        taken: dict[str, set[str]] = {}
        for each in self.summaries if copies else ():
            taken.setdefault(each.file, set()).update(x for x, (_, source) in each.taken.items() if source == FILE_NAME)

        def place_of(file: InputFile, original: InputFile) -> tuple[str | None, ...]:
            said = fields_in(file.stem, self._options.date_order, True, self._has_shifts)
            return original.label, *(said.get(field) for field in sorted(taken.get(original.label, ())))

        first = {place_of(original, original): original for _, original in copies}
        return [
            copy
            for copy, original in copies
            if original.label not in logged and all(place := place_of(copy, original))
            if first.setdefault(place, copy) is copy
        ]

    def _finish_file(self, file: InputFile, reader: SheetReader) -> None:
        if errors := self._finish([reader]):
            self._fail(file, None, errors[0])
        elif not reader.summary.read:
            self._fail(file, None, UnreadableError(_NO_ROWS))

    def _read_file(self, file: InputFile, advance: Advance) -> None:
        assert isinstance(file.format, SheetFormat)
        summaries, failures = len(self.summaries), len(self._failures)
        cover_sheets: list[tuple[Sheet, UnreadableError]] = []
        try:
            for sheet in sheets_of(file.path, file.format, self._finder, advance):
                for error in self._read_sheet(file, sheet):
                    if isinstance(error, NoHeaderError) and error.may_be_a_cover:
                        cover_sheets.append((sheet, error))
                    else:
                        self._fail(file, sheet.name, error)
                self.notes += [f"{file.name}: {note}." for note in sheet.notes]
        except UnreadableError as error:
            self._fail(file, None, error)
        if any(summary.read for summary in self.summaries[summaries:]):
            if names := [quoted(str(sheet.name)) for sheet, error in cover_sheets if error.line]:
                self.notes.append(f"{file.name}: no records were found on sheet {listed(names)}.")
                self._skipped += [f"{name} of {file.name}" for name in names]
        elif len(self._failures) == failures:
            no_rows = UnreadableError(_NO_ROWS)
            sheet_name, fault = next(((sheet.name, error) for sheet, error in cover_sheets if error.line), (None, None))
            is_empty = UnreadableError("has no rows; check the export")
            self._fail(file, *((None, no_rows) if len(self.summaries) > summaries else (sheet_name, fault or is_empty)))

    def _read_sheet(self, file: InputFile, sheet: Sheet) -> list[UnreadableError]:
        """Read one sheet and return its errors. The rows before an error are kept."""
        readers: dict[Layout, SheetReader] = {}
        errors, chooser = [], GameChooser(self.games, self._finder, f"{file.name} {sheet.name or ''}", self._options)
        has_shifts = self._has_shifts or any(map(names_a_shift, sheet.neighbors))
        reshaper = Reshaper([SheetNames(file.stem, sheet.own_name, has_shifts)], self._finder, self._options)
        try:
            for game, rows in reshaper.reshaped(chooser.by_game(sheet.parts)):
                if (layout := rows.header.layout) not in readers:
                    summary = SheetSummary(file.label, sheet.name, layout.name)
                    readers[layout] = self._reader(game, layout, summary, sheet.is_typed)
                readers[layout].add(rows)
        except UnreadableError as error:
            errors.append(error)
        if reshaper.has_placed_nothing:
            return errors
        for reader in readers.values():
            reshaper.note_in(reader.summary)
        return errors + self._finish(readers.values())

    def _finish(self, readers: Iterable[SheetReader]) -> list[UnreadableError]:
        errors = []
        for reader in readers:
            try:
                reader.finish()
            except UnreadableError as error:
                errors.append(error)
            else:
                self.summaries.append(reader.summary)
                self._note_unchecked_totals(reader.summary)
        return errors

    def _reader(self, game: LoggedGame | None, layout: Layout, summary: SheetSummary, is_typed: bool) -> SheetReader:
        if kind := ENTRY_SHEETS.get(layout):
            return EntryReader(kind, self.entries[kind], summary, self._options, is_typed)
        if game is None:
            return CountSheetReader(self.counts, self._counted_tables, summary, self._options, is_typed)
        return TableLogReader(game.log, game.columns, summary, self._options, is_typed)

    def _fail(self, file: InputFile, sheet: str | None, error: UnreadableError) -> None:
        message = f"sheet {sheet}: {error}" if sheet else str(error)
        self._failures.append(Finding(FindingKind.UNREADABLE, file.label, error.line, message))

    def _note_unchecked_totals(self, summary: SheetSummary) -> None:
        if number := summary.unchecked_totals:
            reason = "it, or a row that it adds up, cannot be read"
            self.notes.append(f"{summary.title}: {counted(number, 'total row')} not checked, since {reason}.")


def sheet_layouts(games: Sequence[LoggedGame]) -> list[Layout]:
    """The layout of every kind of sheet, with the logs of these games among them."""
    logs = (layout for game in games for layout in (game.columns.layout, game.columns.long_layout))
    return [*logs, COUNT_SHEET, *ENTRY_SHEETS, TRANSACTIONS]


def header_finder(games: Sequence[LoggedGame], options: ReadingOptions) -> HeaderFinder:
    """A finder of the headers of those layouts."""
    return HeaderFinder(sheet_layouts(games), options.columns, options.ignored)


def _notes_on_shapes(summaries: Sequence[SheetSummary]) -> Iterator[str]:
    taken: dict[tuple[str, str], list[str]] = {}
    for each in summaries:
        for field, (value, source) in each.taken.items():
            taken.setdefault((field, source), []).append(f"{quoted(value)} for {each.title}")
    for (field, source), values in taken.items():
        yield (
            f"With no column for it, the {field} was taken from {source}: {first_few(values)}. "
            f"If that is wrong, add the column, or write '{field}: none' in a --columns file."
        )
    if joined := [each for each in summaries if each.joined_rows]:
        rows, records = sum(each.read + each.joined_rows for each in joined), sum(each.read for each in joined)
        yield (
            f"With a row for each wager or transaction, the {rows:,} rows of {first_few([x.title for x in joined])} "
            f"make {counted(records, 'record')}."
        )


def _wrong_totals(summary: SheetSummary) -> Iterator[Finding]:
    money, largest = summary.currency.format, (1 << 63) - 1
    for line, amounts in summary.matched_totals.items():
        for field, written, added in amounts:
            if written != added:
                yield Finding(
                    FindingKind.CONFLICTING_RECORD,
                    summary.file,
                    line,
                    f"{summary.prefix}{field}: this total is {money(written)}, and its rows add up to {money(added)}",
                    currency=summary.currency.code,
                    expected=added if abs(added) <= largest else None,
                    actual=written,
                )


def sheet_coverage(summaries: Sequence[SheetSummary], options: ReadingOptions) -> Iterator[Coverage]:
    """Coverage entries for the `--columns` headings that no file has, the unread columns and the total rows."""
    yield from _absent_headings(summaries, options)
    yield from _unread_columns(summaries)
    yield from _totals(summaries)


def _unread_columns(summaries: Sequence[SheetSummary]) -> Iterator[Coverage]:
    if money := {name: each.title for each in reversed(summaries) for name in each.unread_money}:
        names = first_few([f"{quoted(name)} in {title}" for name, title in money.items()])
        advice = "In a --columns file, say which field it is, or list it under ignore."
        yield not_compared("unread_money", f"Money that was not read: the column {names}. {advice}")
    if voids := {name: each.title for each in reversed(summaries) for name in each.unread_voids}:
        names = first_few([f"{quoted(name)} in {title}" for name, title in voids.items()])
        advice = "Name it as the action in a --columns file, take those rows out, or list it under ignore."
        yield not_compared("unread_voids", f"Voids that were not read: the column {names}. {advice}")
    if ignored := list(dict.fromkeys(quoted(name) for each in summaries for name in each.ignored_columns)):
        yield out_of_scope("ignored_columns", f"The column {first_few(ignored)}, which the columns file leaves out.")
    named = {name for each in summaries for name in (*each.unread_money, *each.unread_voids, *each.ignored_columns)}
    if others := {quoted(name): None for each in summaries for name in each.unread_columns if name not in named}:
        yield out_of_scope("other_columns", f"Columns that were not read: {listed(list(others)[:_MAX_COLUMNS])}.")


def _totals(summaries: Sequence[SheetSummary]) -> Iterator[Coverage]:
    if claims := [f"{quoted(text)} in {each.title}" for each in summaries for text in each.unchecked_claims]:
        yield out_of_scope("footers", f"What the sheet says of itself: {first_few(claims)}.", is_in_verdict=True)
    if totals := sum(each.totals - each.unchecked_totals for each in summaries):
        yield compared("totals", f"{counted(totals, 'total row')}, each with the rows that it adds up.")
    if summed := [f"line {line} of {each.title}" for each in summaries for line in each.summed_lines]:
        yield compared(
            "unlabeled_totals", f"Taken for a total, and not for a table: {first_few(summed)}.", is_in_verdict=True
        )
    if unread := [each.title for each in summaries if each.unchecked_totals]:
        yield not_compared(
            "totals", f"A total row of {first_few(unread)}: it, or a row that it adds up, cannot be read."
        )
    read: Counter[str] = Counter()
    for each in summaries:
        # A report writer may count every line that it printed.
        read[each.file] += each.read + each.totals + each.joined_rows
    for each in (each for each in summaries if each.stated_rows > read[each.file]):
        words = f"{each.title} says that it has {each.stated_rows:,} records, and {each.read:,} were found"
        yield not_compared("stated_rows", f"{words}. See whether the export is whole.")


def _absent_headings(summaries: Sequence[SheetSummary], options: ReadingOptions) -> Iterator[Coverage]:
    """A coverage entry for each heading that the columns file names and no file has.

    One columns file may serve logs and counts, so a line for a kind of sheet that was not given is only out of scope.
    """
    headers = dict.fromkeys(header for each in summaries for header in each.headers)
    headings = list(dict.fromkeys(heading for header in headers for heading in header.headings if heading))
    present = {key for heading in headings for key in spellings_of(heading)}
    fields = {field for header in headers for field in header.layout.spellings}
    for field, named in options.columns.items():
        for heading in (heading for heading in named if not spellings_of(heading) & present):
            words = f"The columns file names {quoted(heading)} for {field}, but no file has that heading."
            hint = f" Did you mean {quoted(match)}?" if (match := closest(heading, headings)) else ""
            say = not_compared if field in fields else out_of_scope
            yield say("absent_heading", words + hint)
