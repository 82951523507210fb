"""What the house took, from whichever record answers for each table, so that no money is counted twice.

The count answers for a banked table, and the drop sheet or else the count for a poker table. The recorded hands answer
only for a table and day that no such sheet has.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import TYPE_CHECKING

from housesim.auditing.counts.against_hands import count_keys_of_tables
from housesim.auditing.tournaments import events_of, win_of
from housesim.auditing.win_by_shift import WinByShift
from housesim.config.changes import table_key
from housesim.core.money import CURRENCIES, Currency
from housesim.records.count_sheet import CountRow
from housesim.records.entry_sheets import Entry
from housesim.records.sheets.times import DAY, NO_TIME, day_of

if TYPE_CHECKING:
    from housesim.auditing.logs.audit import LogAudit
    from housesim.auditing.month_end import MonthEnd

POKER_NAME, TOURNAMENTS_NAME = "Poker", "Tournaments"
_UNNAMED_GAME = "Table games"
_PLAY_MONEY = "chips"


class Business(StrEnum):
    """The three parts of table revenue."""

    BANKED = "banked"
    POKER = "poker"
    TOURNAMENTS = "tournaments"


@dataclass(frozen=True, slots=True)
class Taking:
    """What the house won in one row of a sheet, or on the recorded hands of one table and shift."""

    currency: Currency
    day: date | None
    """None for hands that have no date."""
    business: Business
    game: str
    table: str
    win: int
    basis: str
    """The kind of record that it is from, such as `count sheet`."""
    record: CountRow | Entry | None = None
    loss: int = 0
    """On a tournament's last row: how far its prizes were over the entry money of all its days."""

    @property
    def drop(self) -> int | None:
        """What the boxes held. None for a tournament, and for a table with only its hands."""
        if isinstance(self.record, CountRow):
            return self.record.whole_drop
        return self.record.numbers.get("rake_drop") if self.record else None


def takings_of(month_end: "MonthEnd | None", logs: "Sequence[LogAudit]", wins: WinByShift) -> list[Taking]:
    """All of an audit's takings. A log whose win was not split by day, and that no count has, is one with no day."""
    check = month_end.count.check if month_end and month_end.count else None
    counts, in_conflict = (check.rows, check.in_conflict) if check else ((), ())
    boxes = month_end.poker_room.boxes if month_end and month_end.poker_room else ()
    names = {log.checks.state.definition.key: log.checks.state.definition.name for log in logs}
    counted_as, counted = count_keys_of_tables(counts, wins), {table_key(row.table) for row in counts}
    games = {key: names[table.game] for table, key in counted_as.items() if table.game}
    takings = [
        *_of_sheets(counts, boxes, month_end.tournaments if month_end else (), games),
        *_of_hands(wins, [*counts, *in_conflict], boxes, names),
    ]
    by_day = {table.game for table in wins.names.keys() - wins.untimed}
    by_day |= {table.game for table, key in counted_as.items() if key in counted}
    return takings + [
        Taking(state.currency, None, Business.BANKED, state.definition.name, "", log.ledger.house_win, "table log")
        for log, state in ((log, log.checks.state) for log in logs)
        if state.definition.key not in by_day
    ]


def period_of(takings: Sequence[Taking], logs: "Sequence[LogAudit]", wins: WinByShift) -> tuple[date, date] | None:
    """The first and the last gaming day of an audit's records."""
    days = {each.day for each in takings if each.day} | {day for _, _, day, _ in wins.periods}
    for times in (log.checks.state.rows.time for log in logs):
        if (last := int(times.max()) if len(times) else NO_TIME) != NO_TIME:
            first = times.min(where=times != NO_TIME, initial=last)
            days |= {day_of((int(time) - wins.day_start) // DAY) for time in (first, last)}
    return (min(days), max(days)) if days else None


def _of_sheets(
    counts: Sequence[CountRow], boxes: Sequence[Entry], tournaments: Sequence[Entry], games: Mapping[str, str]
) -> Iterator[Taking]:
    """The takings in the count, the poker drop and the tournaments. `games` names the game of a table by its key."""
    boxed = {(table_key(row.texts["table"]), row.day) for row in boxes}
    for row in counts:
        if not row.is_poker:
            game = row.game or games.get(table_key(row.table), _UNNAMED_GAME)
            yield Taking(row.currency, row.day, Business.BANKED, game, row.table, row.win, row.summary.kind, row)
        elif (table_key(row.number), row.day) not in boxed:
            yield Taking(row.currency, row.day, Business.POKER, POKER_NAME, row.table, row.win, row.summary.kind, row)
    for box in boxes:
        yield Taking(
            box.currency,
            box.day,
            Business.POKER,
            POKER_NAME,
            box.texts["table"],
            box.numbers["rake_drop"],
            box.summary.kind,
            box,
        )
    for event in events_of(tournaments):
        for day in event:
            win, loss = win_of([day]), max(-win_of(event), 0) * (day is event[-1])
            yield Taking(
                day.currency, day.day, Business.TOURNAMENTS, TOURNAMENTS_NAME, "", win, day.summary.kind, day, loss
            )


def _of_hands(
    wins: WinByShift, counts: Sequence[CountRow], boxes: Sequence[Entry], names: Mapping[str, str]
) -> Iterator[Taking]:
    """The takings of the tables that have only their hands. `names` has each house game's name by its key."""
    counted = {(table_key(row.table), row.is_poker, day) for row in counts for day in (row.day, None)}
    counted |= {(table_key(row.texts["table"]), True, day) for row in boxes for day in (row.day, None)}
    counted_as = count_keys_of_tables(counts, wins)
    dated = ((code, table, day, each.win) for (code, table, day, _), each in wins.periods.items())
    undated = ((code, table, None, win) for (code, table), win in wins.undated.items())
    for code, table, day, win in (*dated, *undated):
        if code != _PLAY_MONEY and counted.isdisjoint((x, table.is_poker, day) for x in (table.key, counted_as[table])):
            name = wins.names[table] or ""
            if table.is_poker:
                yield Taking(CURRENCIES[code], day, Business.POKER, POKER_NAME, name, win, "hand histories")
            else:
                yield Taking(CURRENCIES[code], day, Business.BANKED, names[table.game], name, win, "table log")
