"""Audits one table log, to show one of its hands."""

from dataclasses import dataclass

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
from housesim.records.table_logs.cards_and_ids import split_ids
from housesim.records.table_logs.log import TableLog

_MAX_ROWS = 50
_MAX_LINES_NAMED = 8


@dataclass(frozen=True)
class ReplayedRows:
    """The rows of one deal in a table log, with the checks of the whole log."""

    checks: LogCheckResult
    rows: Numbers


def replay_log(
    file: InputFile,
    rules: AuditRules,
    options: ReadingOptions,
    *,
    hand: str | None,
    line: int | None,
    table: str | None,
) -> ReplayedRows:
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
    holding = [each for each in games if _is_meant(each[1], hand, line, table).any()] or games[:1]
    if len(holding) > 1:
        names = listed(str(sheet.sheet) for _, log in holding for sheet in log.sheets)
        advice = "choose with --table, or save the hand's sheet as a file of its own"
        raise InputError(Problem(f"has that hand in several games, on the sheets {names}; {advice}", file.label))
    checks = check_log(holding[0][1], holding[0][0], options)
    return ReplayedRows(checks, _rows_of_deal(checks.state, file.label, hand, line, table)[:_MAX_ROWS])


def _is_meant(log: TableLog, hand: str | None, line: int | None, table: str | None) -> Numbers:
    columns = log.rows
    is_meant = np.ones(len(columns), np.bool_) if line is None else columns.line == log.first_line(line)
    if hand is not None:
        wanted = split_ids(pl.Series([hand.strip()])).row(0, named=True)
        is_meant &= (log.series == wanted["series"]).to_numpy()[columns.series] & (columns.number == wanted["number"])
    if table is not None:
        is_meant &= np.array([table_key(name or "") == table_key(table) for name in log.tables.written])[columns.table]
    return np.asarray(is_meant)


def _rows_of_deal(state: LogAuditState, file: str, hand: str | None, line: int | None, table: str | None) -> Numbers:
    meant = np.flatnonzero(_is_meant(state.log, hand, line, table))
    asked = f"on line {line}" if hand is None else quoted(hand)
    if not len(meant):
        for sheet in state.log.sheets:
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
