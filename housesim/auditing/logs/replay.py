"""Audits one table log, to show one of its hands."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from housesim.auditing.arrays import Numbers, changes
from housesim.auditing.audit import AuditRules
from housesim.auditing.inputs import InputFile
from housesim.auditing.logs.checks import LogCheckResult, check_log
from housesim.auditing.logs.shoes import tell_hands_by_shoe
from housesim.auditing.logs.state import LogAuditState
from housesim.auditing.sheet_files import SheetFiles
from housesim.config.changes import table_key
from housesim.core.errors import InputError, Problem
from housesim.core.words import listed, quoted
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetSummary
from housesim.records.table_logs.cards_and_ids import split_ids
from housesim.records.table_logs.log import TableLog

_MAX_ROWS = 50
_MAX_LINES_NAMED = 8


@dataclass(frozen=True)
class ReplayedRows:
    """The rows of one deal in a table log, with the checks of the whole log."""

    checks: LogCheckResult
    rows: Numbers


class WantedHand(NamedTuple):
    """A deal, named by its id or by one of its lines."""

    hand: str | None
    line: int | None
    table: str | None
    finding: str | None = None
    """The message of a finding about it, which in a workbook of several sheets starts by naming one."""


def replay_log(file: InputFile, rules: AuditRules, options: ReadingOptions, wanted: WantedHand) -> ReplayedRows:
    """Check a whole log, and pick out the deal that has this id or this line."""
    read = SheetFiles([file], rules.applied_to(options), rules.house, lambda _: None)
    games = [(game.rules, game.log) for game in read.games if game.rules and len(game.log.rows)]
    if not games:
        failures = pl.concat(read.findings()).select("message", "file", "line")[:1].rows()
        raise InputError(
            *[Problem(*row) for row in failures] or [Problem("is a count sheet, which has no hands", file.label)]
        )
    for _, log in games:
        tell_hands_by_shoe(log)
    holding = [each for each in games if _is_meant(each[1], wanted).any()] or games[:1]
    if len(holding) > 1:
        names = listed(str(sheet.sheet) for _, log in holding for sheet in log.sheets)
        advice = "choose with --table, or save the hand's sheet as a file of its own"
        raise InputError(Problem(f"has that hand in several games, on the sheets {names}; {advice}", file.label))
    checks = check_log(holding[0][1], holding[0][0], options)
    return ReplayedRows(checks, _rows_of_deal(checks.state, file.label, wanted)[:_MAX_ROWS])


def _sheets_meant(log: TableLog, wanted: WantedHand) -> dict[int, SheetSummary]:
    finding = wanted.finding
    return {at: each for at, each in enumerate(log.sheets) if finding is None or finding.startswith(each.prefix)}


def _is_meant(log: TableLog, wanted: WantedHand) -> Numbers:
    columns, (hand, line, table, _) = log.rows, wanted
    is_meant = np.zeros(len(columns), np.bool_)
    for at, sheet in _sheets_meant(log, wanted).items():
        is_meant |= (columns.sheet == at) & (line is None or columns.line == _first_line(sheet, line))
    if hand is not None:
        named = split_ids(pl.Series([hand.strip()])).row(0, named=True)
        is_meant &= (log.series == named["series"]).to_numpy()[columns.series] & (columns.number == named["number"])
    if table is not None:
        is_meant &= np.array([table_key(name or "") == table_key(table) for name in log.tables.written])[columns.table]
    return np.asarray(is_meant)


def _first_line(sheet: SheetSummary, line: int) -> int:
    """The line by which a seat's record is known, given that of any of its wagers."""
    firsts = () if sheet.wager_lines is None else sheet.wager_lines.filter(own_line=line)["line"]
    return next(map(int, firsts), line)


def _rows_of_deal(state: LogAuditState, file: str, wanted: WantedHand) -> Numbers:
    meant, (hand, line, table, _) = np.flatnonzero(_is_meant(state.log, wanted)), wanted
    asked = f"on line {line}" if hand is None else quoted(hand)
    if not len(meant):
        for sheet in _sheets_meant(state.log, wanted).values():
            if line is not None and (reasons := sheet.rejected.filter(pl.col("line") == line)["message"].to_list()):
                raise InputError(Problem(reasons[0], file, line))
        raise InputError(Problem(f"has no hand {asked}{f' at table {quoted(table)}' if table else ''}", file))
    firsts = meant[changes(state.deal[meant])]
    if len(firsts) > 1:
        places = state.log.describe(firsts[:_MAX_LINES_NAMED]).select("line", "table").rows()
        lines = listed(f"line {number}" + (f" (table {name})" if name else "") for number, name in places)
        raise InputError(
            Problem(f"has {len(firsts):,} hands {asked}: {lines}; choose one with --line or --table", file)
        )
    return np.flatnonzero(state.deal == state.deal[meant[0]])
