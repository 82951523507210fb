"""The audit of every sheet that is no table log: the count, the cage's slips, the poker room and the rest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from housesim.auditing.counts.audit import CountAudit, audit_counts
from housesim.auditing.counts.slips import check_slips, leave_unmatched
from housesim.auditing.entries import EntryCheck
from housesim.auditing.findings import AuditPart, first_few, not_compared, out_of_scope
from housesim.auditing.periods import outlier_in_words, periods_and_outliers
from housesim.auditing.poker_room.audit import PokerRoomAudit, audit_poker_room
from housesim.auditing.poker_room.boxes import read_boxes
from housesim.auditing.rule_book import RuleBook
from housesim.auditing.tournaments import check_tournaments
from housesim.auditing.win_by_shift import WinByShift
from housesim.config.audit_settings import AuditSettings
from housesim.config.changes import table_key
from housesim.core.words import counted, squash
from housesim.records.count_sheet import COUNT_SHEET, CountRow
from housesim.records.entry_sheets import ADJUSTMENTS, JACKPOT_FUND, POKER_DROP, SLIPS, TOURNAMENTS, Entry, EntrySheet
from housesim.records.sheets.reader import SheetSummary


@dataclass(frozen=True)
class MonthEnd:
    """What an audit learned of these sheets. `parts` has their findings and coverage, the count's among them."""

    parts: Sequence[AuditPart] = ()
    count: CountAudit | None = None
    poker_room: PokerRoomAudit | None = None
    slips: Sequence[Entry] = ()
    tournaments: Sequence[Entry] = ()
    adjustments: Sequence[Entry] = ()


def audit_month_end(
    counts: Sequence[CountRow],
    entries: Mapping[EntrySheet, Sequence[Entry]],
    summaries: Sequence[SheetSummary],
    wins: WinByShift,
    poker: RuleBook | None,
    settings: AuditSettings,
) -> MonthEnd:
    """Check each kind of sheet against itself, against the others, and against the recorded hands in `wins`."""
    sheets = {kind: [each for each in summaries if each.kind == kind.layout.name] for kind in entries}
    slips, drop = check_slips(entries[SLIPS], sheets[SLIPS]), read_boxes(entries[POKER_DROP], sheets[POKER_DROP])
    fund, events, adjustments = (EntryCheck(sheets[kind]) for kind in (JACKPOT_FUND, TOURNAMENTS, ADJUSTMENTS))
    fund.take_in(entries[JACKPOT_FUND], lambda row: row.day, "this day's balance", may_add_up=False)
    check_tournaments(events, entries[TOURNAMENTS])
    adjustments.take_in(entries[ADJUSTMENTS], _adjustment, "this adjustment", may_add_up=True)
    adjustments.set_aside_totals(lambda _: None, "reason")
    _query_stray_dates(counts, (drop, fund, events, adjustments))
    count = poker_room = None
    if count_sheets := [each for each in summaries if each.kind == COUNT_SHEET.name]:
        count = audit_counts(counts, count_sheets, settings, wins, slips, drop)
    else:
        leave_unmatched(slips)
    if drop.summaries or fund.summaries:
        counted_poker = {table_key(row.number) for row in count.check.rows if row.is_poker} if count else set()
        poker_room = audit_poker_room(drop, fund, wins, poker, settings, counted_poker)
    for check, noun in ((events, "tournament"), (adjustments, "adjustment")):
        if check.rows:
            words = f"{counted(len(check.rows), noun)}, taken as written: there is no other record to compare."
            check.coverage.append(out_of_scope(f"{noun}s", words, is_in_verdict=True))
    others = [check.as_part() for check in (slips, drop, fund, events, adjustments) if check.summaries]
    return MonthEnd([*filter(None, [count]), *others], count, poker_room, slips.rows, events.rows, adjustments.rows)


def _query_stray_dates(counts: Sequence[CountRow], checks: Sequence[EntryCheck]) -> None:
    """A mistyped year would take a row out of its month unseen."""
    days = Counter([*(row.day for row in counts), *(row.day for check in checks for row in check.rows)])
    periods, outliers = periods_and_outliers(days)
    for check in checks if outliers else ():
        if rows := [row for row in check.rows if row.day in outliers]:
            check.leave_unchecked(rows, outlier_in_words(periods))
            dates = first_few([f"{row.day} in the {row.summary.kind}" for row in rows])
            check.coverage.append(not_compared("queried_rows", f"Dates that may be mistyped: {dates}."))


def _adjustment(row: Entry) -> tuple[object, ...]:
    return row.day, table_key(row.texts["table"]), squash(row.texts["game"]), table_key(row.texts["reason"])
