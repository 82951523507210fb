"""The audit of count sheets, from their rows to their part of the report."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from housesim.auditing.counts.against_hands import Comparison, compare_with_hands, count_keys_of_tables, names_poker
from housesim.auditing.counts.anomalies import find_missing_shifts, query_rows
from housesim.auditing.counts.checks import CountCheck, check_counts, shift_in_words
from housesim.auditing.counts.hold import HoldComparison, TheoreticalWin, compare_holds, theoretical_wins
from housesim.auditing.counts.slips import SlipMatch, match_slips
from housesim.auditing.entries import EntryCheck
from housesim.auditing.findings import (
    AuditPart,
    Coverage,
    RecordCounts,
    compared,
    first_few,
    frame_of,
    out_of_scope,
)
from housesim.auditing.periods import periods_and_outliers
from housesim.auditing.poker_room.boxes import compare_with_poker_drop
from housesim.auditing.win_by_shift import WinByShift
from housesim.config.audit_settings import AuditSettings
from housesim.config.changes import table_key
from housesim.core.words import counted, squash
from housesim.records.count_sheet import IN_THE_BOX, CountRow
from housesim.records.entry_sheets import SlipType
from housesim.records.sheets.reader import SheetSummary
from housesim.records.shifts import shift_key


@dataclass(frozen=True, kw_only=True)
class CountAudit(AuditPart):
    """What an audit learned of its count sheets: their rows, and each comparison that they were put through."""

    check: CountCheck
    comparisons: Sequence[Comparison]
    slips: Sequence[SlipMatch]
    holds: Sequence[HoldComparison]
    theoretical: Sequence[TheoreticalWin]


def audit_counts(
    rows: Sequence[CountRow],
    summaries: Sequence[SheetSummary],
    settings: AuditSettings,
    wins: WinByShift,
    slips: EntryCheck,
    drop: EntryCheck,
) -> CountAudit:
    """Check count sheets against themselves, and against the recorded hands, cage slips and poker drop if any."""
    rows = _with_distinct_tables(_as_the_settings_say(rows, settings))
    counted_as, boxes = count_keys_of_tables(rows, wins), {table_key(each.texts["table"]) for each in drop.rows}
    rows = _with_poker_marked(rows, {key for table, key in counted_as.items() if table.is_poker}, boxes)
    check = check_counts(rows, settings, any(summary.rejected.height for summary in summaries))
    if drop.summaries:
        # The poker drop sheet answers for the hands of a table that is not in the count.
        poker = {table_key(row.table) for row in rows if row.is_poker}
        wins = wins.only({table for table, key in counted_as.items() if not table.is_poker or key in poker})
    with_boxes = compare_with_poker_drop(check, drop)
    comparisons = compare_with_hands(check, wins, with_boxes) if wins.names and check.rows else []
    matches = match_slips(check, slips)
    holds, theoretical = compare_holds(check), theoretical_wins(check, comparisons)
    if check.rows:
        periods, outliers = periods_and_outliers(Counter(row.day for row in (*check.rows, *check.in_conflict)))
        find_missing_shifts(check, periods)
        query_rows(check, periods, outliers)
    in_doubt = {id(row): row for row in (*check.uncompared, *check.queried)}.values()
    checked, doubted, in_conflict, duplicate = (
        Counter(row.summary.file for row in each)
        for each in (check.rows, in_doubt, check.in_conflict, check.duplicates)
    )
    counts = {
        file: RecordCounts(0, checked[file] - doubted[file], in_conflict[file] + doubted[file], 0, duplicate[file])
        for file in {*(each.file for each in summaries)}
    }
    for summary in summaries:
        counts[summary.file] += RecordCounts(read=summary.read, rejected=summary.rejected.height)
    rake = {summary.currency.code: 0 for summary in summaries}
    coverage = [*check.coverage, *_coverage(check, wins, {each.kind for each in matches})]
    return CountAudit(
        frame_of(check.findings),
        counts,
        rake,
        check.notes,
        (),
        coverage,
        check=check,
        comparisons=comparisons,
        slips=matches,
        holds=holds,
        theoretical=theoretical,
    )


def _as_the_settings_say(rows: Sequence[CountRow], settings: AuditSettings) -> Sequence[CountRow]:
    """The rows, each knowing which of its markers, front money and coupons its drop holds."""
    left_out = [name for name in IN_THE_BOX if getattr(settings, f"drop_includes_{name}") is False]
    if not (left_out or settings.drop_includes_markers):
        return rows
    has_markers = bool(settings.drop_includes_markers)
    return [
        replace(row, drop_includes_markers=has_markers, beside_the_drop=sum(getattr(row, name) for name in left_out))
        for row in rows
    ]


def _with_poker_marked(rows: Sequence[CountRow], with_hands: set[str], with_boxes: set[str]) -> list[CountRow]:
    """A row is poker's if its game says so. With no game named, its table's name, hands or drop sheet may."""
    # A poker table's tray is made up to the same sum, so one that changes only shares its number with a poker table.
    with_boxes = with_boxes - {table_key(row.table) for row in rows if row.opener != row.closer}
    games = {game: names_poker(game) for game in {row.game for row in rows} if game}
    unnamed = with_hands | with_boxes | {table_key(name) for name in {row.table for row in rows} if names_poker(name)}
    return [
        replace(row, is_poker=True) if games.get(row.game, table_key(row.table) in unnamed) else row for row in rows
    ]


def _coverage(check: CountCheck, wins: WinByShift, matched: set[SlipType]) -> Iterator[Coverage]:
    if rows := sum(row.written_win is not None for row in check.rows):
        yield compared("written_win", f"The win that {counted(rows, 'row')} of the count give, with their own figures.")
    if rows := sum(bool(row.markers_issued or row.markers_paid) for row in check.rows):
        how = "are taken to be in the drop" if check.settings.drop_includes_markers else "count in the win as written"
        slips = "" if matched & {SlipType.MARKER, SlipType.MARKER_PAYMENT} else " No marker slips were given."
        yield out_of_scope("markers", f"The markers in {counted(rows, 'row')} {how}.{slips}")
    for name in IN_THE_BOX:
        if rows := sum(bool(getattr(row, name)) for row in check.rows):
            setting = getattr(check.settings, f"drop_includes_{name}")
            how = "added to the drop" if setting is False else "taken to be in the drop, and not added to it"
            advice = f" If the drop leaves that out, set audit.drop_includes_{name} to false." * (setting is None)
            words = f"The {name.replace('_', ' ')} in {counted(rows, 'row')}: {how}.{advice}"
            yield out_of_scope(name, words, is_in_verdict=setting is None)
    if names := list(dict.fromkeys(row.table for row in check.rows if row.table != row.number)):
        yield out_of_scope("shared_numbers", f"Tables that share a number are kept apart: {first_few(names)}.")
    if closed := [f"{row.table} on {shift_in_words(row)}" for row in check.rows if row.is_closed]:
        yield out_of_scope(
            "closed_shifts", f"Taken for closed, with no amounts: {first_few(closed)}.", is_in_verdict=True
        )
    if not wins.names:
        yield out_of_scope(
            "count_without_hands", "The count's win: no log or hand history was given.", is_in_verdict=True
        )
    if matched:
        yield out_of_scope("inventories", "Each table's first opener and last closer: no inventory slips are read.")
    else:
        unmatched = "Fills, credits, and each table's first opener and last closer"
        yield out_of_scope("slips", f"{unmatched}: no slips were given.")


def _with_distinct_tables(rows: Sequence[CountRow]) -> list[CountRow]:
    """The rows, with the game or pit added to the name of each table that shares its name with another."""
    by_game = _renamed(rows, lambda row: row.game, lambda game, table: f"{game} {table}")
    return _renamed(by_game, lambda row: row.pit, lambda pit, table: f"{table} ({_pit_in_words(pit)})")


def _renamed(
    rows: Sequence[CountRow], group_of: Callable[[CountRow], str], name: Callable[[str, str], str]
) -> list[CountRow]:
    """The rows, with `name(group, table)` for each table name that two games or pits use in the same shift.

    A name that they use only in different shifts is one table that changed its game or its pit.
    """
    slots: dict[tuple[str, date, str], tuple[str, CountRow]] = {}
    written: dict[str, str] = {}
    shared = set()
    for row in rows:
        if group := group_of(row) and squash(group_of(row)):
            written[group] = min(written.get(group, group_of(row)), group_of(row))
            other_group, other = slots.setdefault((table_key(row.table), row.day, shift_key(row.shift)), (group, row))
            if other_group != group and not _is_duplicate(row, other):
                shared.add(table_key(row.table))
    return [
        replace(row, table=name(written[squash(group_of(row))], row.table))
        if shared and squash(group_of(row)) and table_key(row.table) in shared
        else row
        for row in rows
    ]


def _is_duplicate(row: CountRow, other: CountRow) -> bool:
    """Whether two rows are one count with its game spelled two ways, such as BJ and Blackjack."""
    is_named_alike = row.game != other.game and row.game[:1].casefold() == other.game[:1].casefold()
    return is_named_alike and row.drop > 0 and row.amounts == other.amounts


def _pit_in_words(pit: str) -> str:
    return pit if "pit" in pit.casefold() else f"pit {pit}"
