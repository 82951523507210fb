"""Which version of the rules each row was played under."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
import polars as pl

from housesim.auditing.arrays import Numbers, distinct
from housesim.auditing.findings import out_of_scope
from housesim.auditing.logs.settler import RowSettler
from housesim.auditing.logs.shoe_settler import settler_for
from housesim.auditing.logs.state import LogAuditState
from housesim.auditing.rule_book import RuleBook, RulesUnknownError
from housesim.banked.game import HouseGame
from housesim.config.changes import table_key
from housesim.config.settings import GameSettings
from housesim.core.words import listed, quoted
from housesim.records.sheets.times import NO_TIME

_EPOCH = datetime(1970, 1, 1)


@dataclass(frozen=True)
class RuleVersions:
    """The versions of the rules that a log was played under, each with a settler and a description in `words`."""

    of_row: Numbers
    """Each row's index into `settlers` and `words`."""
    settlers: list[RowSettler]
    words: list[str]
    settings: GameSettings


def settler_of(rules: RuleBook, version: int = 0) -> RowSettler:
    """The settler for one version of a house game's rules."""
    game = rules.game(version)
    assert isinstance(game, HouseGame)
    return settler_for(game.table.rules)


def versions_of(state: LogAuditState, rules: RuleBook) -> RuleVersions:
    """Find each row's version of the rules. A row that lacks the table or date needed is marked unchecked."""
    columns, tables = state.rows, state.log.tables.written
    numbers = {0: 0}
    of_row: Numbers = np.zeros(len(columns), np.uint8)
    if rules.changes:
        moments = sorted({_EPOCH, *(time for change in rules.changes for time in (change.start, change.stop) if time)})
        edges = [NO_TIME + 1, *((moment - _EPOCH) // timedelta(seconds=1) for moment in moments)]
        starts = [None, datetime.min, *moments]
        scopes, scope = distinct(
            columns.table.astype(np.int64) * len(starts) + np.searchsorted(edges, columns.time, "right")
        )
        found, reasons = np.zeros(len(scopes), np.uint16), pl.Series([None] * len(scopes), dtype=pl.String)
        for place, (table, period) in enumerate(zip(*np.divmod(scopes, len(starts)), strict=True)):
            try:
                found[place] = numbers.setdefault(rules.version_at(tables[table], starts[period]), len(numbers))
            except RulesUnknownError as error:
                reasons[place] = str(error)
        of_row = found[scope]
        unknown = np.flatnonzero(reasons.is_not_null().to_numpy()[scope] & state.is_pending)
        state.mark_unchecked(unknown, reasons.gather(scope[unknown]))
        _note_absent_tables(state, rules)
    settlers = [settler_of(rules, version) for version in numbers]
    return RuleVersions(of_row, settlers, list(map(rules.version_in_words, numbers)), rules.settings)


def _note_absent_tables(state: LogAuditState, rules: RuleBook) -> None:
    present = {table_key(name) for name in state.log.tables.written if name}
    named = dict.fromkeys(name for change in rules.changes for name in change.tables)
    if present and (absent := [quoted(name) for name in named if table_key(name) not in present]):
        state.notes.append(f"The rules have a change for {listed(absent)}, but the log has no table of that name.")
        message = f"The rules' change for {listed(absent)}: the log has no table of that name."
        state.coverage.append(out_of_scope("unused_change", message, is_in_verdict=True))
