"""Reads the files that have rows and columns into one table log and one list of counts."""

from collections.abc import Iterator, Sequence

import polars as pl

from housesim.auditing.coverage import Coverage, first_few, out_of_scope
from housesim.auditing.examination import Advance, InputFile
from housesim.auditing.findings import Finding, FindingKind, findings_at, frame_of
from housesim.auditing.logs.versions import columns_of
from housesim.auditing.rule_book import RuleBook
from housesim.auditing.sheet_coverage import sheet_coverage
from housesim.core.words import counted, listed, quoted
from housesim.records.count_sheet import COUNT_SHEET, CountRow, CountSheetReader, without_totals_of_other_sheets
from housesim.records.formats import SheetFormat
from housesim.records.sheets.coded import Names
from housesim.records.sheets.headers import HeaderFinder, Layout
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetAccount, SheetReader
from housesim.records.sheets.rows import NoHeaderError
from housesim.records.sheets.sources import Sheet, sheets_of
from housesim.records.table_logs.log import TableLog
from housesim.records.table_logs.reader import TableLogReader
from housesim.records.text import UnreadableError

_NEEDS_RULES = "is a table log, which needs the rules of its game; add --rules CONFIG, as in --rules massachusetts"


class SheetFiles:
    def __init__(
        self, files: Sequence[InputFile], options: ReadingOptions, rules: RuleBook | None, advance: Advance
    ) -> None:
        self.log = TableLog()
        self.counts: list[CountRow] = []
        self.accounts: list[SheetAccount] = []
        self.notes: list[str] = []
        self._skipped: list[str] = []
        self._failures: list[Finding] = []
        self._options, self._has_rules, self._columns = options, rules is not None, columns_of(rules)
        self._counted_tables = Names()
        self._finder = HeaderFinder((self._columns.layout, COUNT_SHEET), options.columns)
        for file in files:
            self._read_file(file, advance)
        self.log.close()
        self.counts = without_totals_of_other_sheets(self.counts)

    def findings(self) -> list[pl.DataFrame]:
        """The files and rows that could not be read, and the total rows that do not add up."""
        found = [frame_of(self._failures)]
        for account in self.accounts:
            place = {"file": pl.lit(account.file), "sheet": pl.lit(account.sheet, pl.String)}
            if account.rejected.height:
                found.append(findings_at(account.rejected.with_columns(**place), FindingKind.UNREADABLE))
            if account.wrong_totals:
                found.append(findings_at(_wrong_totals(account).with_columns(**place), FindingKind.CONFLICTING_RECORD))
        return found

    def coverage(self) -> Iterator[Coverage]:
        yield from sheet_coverage(self.accounts, self._options)
        if self._skipped:
            message = f"Sheet {first_few(self._skipped)}, which has no header of a log or a count."
            yield out_of_scope("other_sheets", message, leads=True)

    def _read_file(self, file: InputFile, advance: Advance) -> None:
        assert isinstance(file.format, SheetFormat)
        accounts, failures = len(self.accounts), len(self._failures)
        covers: list[tuple[Sheet, UnreadableError]] = []
        try:
            for sheet in sheets_of(file.path, file.format, self._finder, advance):
                for error in self._read_sheet(file, sheet):
                    if isinstance(error, NoHeaderError) and error.may_be_a_cover:
                        covers.append((sheet, error))
                    else:
                        self._fail(file, sheet.name, error)
                self.notes += [f"{file.name}: {note}." for note in sheet.notes]
        except UnreadableError as error:
            self._fail(file, None, error)
        if any(account.read for account in self.accounts[accounts:]):
            if names := [quoted(str(sheet.name)) for sheet, error in covers if error.line]:
                self.notes.append(f"{file.name}: no records were found on sheet {listed(names)}.")
                self._skipped += [f"{name} of {file.name}" for name in names]
        elif len(self._failures) == failures:
            no_rows = UnreadableError("has a header, but no rows; check the export")
            sheet_name, fault = next(((sheet.name, error) for sheet, error in covers if error.line), (None, None))
            is_empty = UnreadableError("has no rows; check the export")
            self._fail(file, *((None, no_rows) if len(self.accounts) > accounts else (sheet_name, fault or is_empty)))

    def _read_sheet(self, file: InputFile, sheet: Sheet) -> list[UnreadableError]:
        """What stands before a fault is kept."""
        readers: dict[Layout, SheetReader] = {}
        errors = []
        try:
            for rows in sheet.parts:
                if (layout := rows.header.layout) not in readers:
                    readers[layout] = self._reader(layout, SheetAccount(file.label, sheet.name, layout.name), sheet)
                readers[layout].add(rows)
        except UnreadableError as error:
            errors.append(error)
        for reader in readers.values():
            try:
                reader.finish()
            except UnreadableError as error:
                errors.append(error)
            else:
                self.accounts.append(reader.account)
                self._note_unchecked_totals(reader.account)
        return errors

    def _reader(self, layout: Layout, account: SheetAccount, sheet: Sheet) -> SheetReader:
        if layout is COUNT_SHEET:
            return CountSheetReader(self.counts, self._counted_tables, account, self._options, sheet.is_typed)
        if not self._has_rules:
            raise UnreadableError(_NEEDS_RULES)
        return TableLogReader(self.log, self._columns, account, self._options, sheet.is_typed)

    def _fail(self, file: InputFile, sheet: str | None, error: UnreadableError) -> None:
        message = f"sheet {sheet}: {error}" if sheet else str(error)
        self._failures.append(Finding(FindingKind.UNREADABLE, file.label, error.line, message))

    def _note_unchecked_totals(self, account: SheetAccount) -> None:
        if number := account.unchecked_totals:
            reason = "it, or a row that it adds up, cannot be read"
            self.notes.append(f"{account.title}: {counted(number, 'total row')} not checked, since {reason}.")


def _wrong_totals(account: SheetAccount) -> pl.DataFrame:
    money, largest = account.currency.format, (1 << 63) - 1
    return pl.DataFrame(
        {
            "line": each.line,
            "message": f"{each.field}: this total is {money(each.written)}, and its rows add up to {money(each.added)}",
            "currency": account.currency.code,
            "expected": each.added if abs(each.added) <= largest else None,
            "actual": each.written,
        }
        for each in account.wrong_totals
    )
