"""Reconciles a poker room's rake and jackpot boxes with its hand histories, its hand counts and its count sheet."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from housesim.auditing.counts.checks import CountCheck
from housesim.auditing.entries import EntryCheck, total
from housesim.auditing.findings import Finding, FindingKind, compared, first_few, not_compared, out_of_scope
from housesim.auditing.poker_room.anomalies import set_aside_summaries
from housesim.auditing.rule_book import RuleBook
from housesim.auditing.win_by_shift import ShiftWin, WinByShift
from housesim.config.audit_settings import AuditSettings
from housesim.config.changes import table_key
from housesim.core.words import counted
from housesim.games.poker.settings import RakeMethod, Settings
from housesim.records.count_sheet import CountRow
from housesim.records.entry_sheets import Entry
from housesim.records.sheets.reader import SheetSummary
from housesim.records.shifts import shift_key

BOXES = {"rake_drop": "rake", "jackpot_drop": "jackpot"}
"""Each box's column in a drop sheet, with its name in a sentence."""

_Period = tuple[str, str, date, str]


@dataclass(frozen=True)
class BoxComparison:
    """One table's boxes for a shift or gaming day, and what its recorded hands took. `shift` is empty for a day."""

    rows: Sequence[Entry]
    shift: str
    taken: ShiftWin
    agrees: bool


def read_boxes(entries: Sequence[Entry], summaries: Sequence[SheetSummary]) -> EntryCheck:
    """The rows of poker drop sheets, with those that come twice or conflict set aside."""

    def key(row: Entry) -> Hashable:
        return *_period(row, is_by_shift=True), table_key(row.texts["dealer"])

    drop = EntryCheck(summaries)
    drop.take_in(entries, key, "this table, shift and dealer", may_add_up=True)
    set_aside_summaries(drop)
    return drop


def _period(row: Entry, is_by_shift: bool) -> _Period:
    return row.currency.code, table_key(row.texts["table"]), row.day, shift_key(row.texts["shift"]) * is_by_shift


def compare_with_histories(
    drop: EntryCheck, wins: WinByShift, settings: AuditSettings, in_the_count: set[str]
) -> list[BoxComparison]:
    """Compare the boxes with the rake and the jackpot drop of the recorded hands, and add the findings to `drop`.

    `in_the_count` has the keys of the poker tables whose hands a count sheet answers for.
    """
    names = {table.key: name for table, name in wins.names.items() if table.is_poker}
    shifts = {shift_key(row.texts["shift"]) for row in drop.rows if table_key(row.texts["table"]) in names}
    is_by_shift = bool(settings.shifts) and shifts <= wins.starts.keys() and not wins.has_only_dates
    untimed = {table.key for table in wins.untimed if table.is_poker}
    taken: defaultdict[_Period, ShiftWin] = defaultdict(ShiftWin)
    for (currency, table, day, shift), each in wins.periods.items():
        if table.is_poker and table.key not in untimed:
            taken[currency, table.key, day, shift * is_by_shift].add(each)
    periods: defaultdict[_Period, list[Entry]] = defaultdict(list)
    for row in drop.rows:
        periods[_period(row, is_by_shift)].append(row)
    in_conflict = {_period(row, is_by_shift) for row in drop.in_conflict}
    comparisons = []
    for key, rows in ((key, rows) for key, rows in periods.items() if key[1] in names):
        found = taken.pop(key, ShiftWin())
        obstacles = {
            "not every hand has a date and time": key[1] in untimed,
            "a record of this period is in conflict, or does not give its rake": found.in_doubt or key in in_conflict,
            "they have no hand for this period": not found.hands and any(total(rows, name) for name in BOXES),
        }
        if why := next((words for words, stands in obstacles.items() if stands), None):
            drop.leave_unchecked(rows, f"the boxes were not checked against the hand histories, since {why}")
        elif found.hands:
            comparisons.append(_compare(drop, rows, is_by_shift, found, settings.win_threshold, wins.rejected))
    lost = {key: each.hands for key, each in taken.items() if key not in in_conflict and key[1] not in in_the_count}
    _state_lost_boxes(drop, lost, untimed - in_the_count - {key[1] for key in periods}, names)
    if rows_compared := sum(len(each.rows) for each in comparisons):
        words = f"The boxes in {counted(rows_compared, 'row')} of the poker drop sheet, with what the hands took."
        drop.coverage.append(compared("boxes_against_hands", words))
    excused = {table_key(name) for name in settings.tables_without_hands or ()}
    live = [
        row for key, rows in periods.items() if key[1] not in names and not excused & {key[1], "poker"} for row in rows
    ]
    _state_live_tables(drop, live, has_histories=bool(names))
    return comparisons


def _state_lost_boxes(
    drop: EntryCheck, hands: Mapping[_Period, int], untimed: set[str], names: Mapping[str, str | None]
) -> None:
    """Say where hands were dealt and no box was counted."""
    for (_, table, day, shift), number in sorted(hands.items()):
        when = f"{day}, shift {shift}" if shift else day
        message = f"{when}: the poker drop sheet has no row to hold {counted(number, 'hand')} against"
        place: dict[str, Any] = {"table": names[table], "day": day, "shift": shift or None}
        drop.findings.append(Finding(FindingKind.UNCHECKED, None, None, message, **place))
    if tables := [names[key] or "a table that is not named" for key in sorted({key[1] for key in hands} | untimed)]:
        message = f"Hands with no row in the poker drop sheet to check them against, at {first_few(tables)}."
        drop.coverage.append(not_compared("hands_without_count", message))


def _compare(
    drop: EntryCheck, rows: Sequence[Entry], is_by_shift: bool, taken: ShiftWin, threshold: int, rejected: int
) -> BoxComparison:
    first, money, before = rows[0], rows[0].currency.format, len(drop.findings)
    dealers = list(dict.fromkeys(filter(None, (row.texts["dealer"] for row in rows))))
    shift = first.texts["shift"] * is_by_shift
    place = {"dealer": dealers[0] if len(dealers) == 1 else None, "shift": shift or None}
    tail = f". Its dealers were {first_few(dealers)}" * (len(dealers) > 1)
    tail += f". Among the hands, {counted(rejected, 'record')} could not be read" * bool(rejected)
    has_jackpot = any("jackpot_drop" in row.numbers for row in rows)
    for (name, box), due in zip(BOXES.items(), (taken.win, taken.jackpot_drop), strict=True):
        if name == "jackpot_drop" and not has_jackpot:
            drop.leave_unchecked(rows if due else (), "the hands took a jackpot drop, and the sheet gives none")
        elif abs(difference := (held := total(rows, name)) - due) > threshold:
            message = (
                f"the {box} box holds {money(held)}, and {counted(taken.hands, 'hand')} took {money(due)}: "
                f"the box is {money(abs(difference))} {'over' if difference > 0 else 'short'}{tail}"
            )
            drop.report_variance(first, f"{name}_against_hands", message, due, held, **place)
    if all("hands" in row.numbers for row in rows) and (hands := total(rows, "hands")) != taken.hands:
        message = f"the sheet counts {counted(hands, 'hand')}, and the hand histories have {taken.hands:,}{tail}"
        drop.report(FindingKind.CONFLICTING_RECORD, first, message, check="hand_count", **place)
    return BoxComparison(rows, shift, taken, agrees=len(drop.findings) == before)


def _state_live_tables(drop: EntryCheck, rows: Sequence[Entry], has_histories: bool) -> None:
    """A table with hand counts is taken for a live one. One with neither may be a table whose histories are missing."""
    bare = list(dict.fromkeys(row.texts["table"] for row in rows if "hands" not in row.numbers))
    if bare and has_histories:
        advice = "If a table records no hands, list it under audit.tables_without_hands."
        message = f"Poker boxes with no hands to compare them with: {first_few(bare)}. {advice}"
        drop.coverage.append(not_compared("boxes_without_hands", message))
    elif tables := list(dict.fromkeys(row.texts["table"] for row in rows)):
        message = f"The boxes of {first_few(tables)} to the cent: no hand histories were given for them."
        drop.coverage.append(out_of_scope("boxes_without_hands", message, is_in_verdict=True))


def check_against_the_caps(drop: EntryCheck, book: RuleBook | None, settings: AuditSettings) -> bool:
    """Find each box that holds more than its hands may take under the rules. Gives whether any row could be checked."""
    checked = 0
    for row in (row for row in drop.rows if "hands" in row.numbers) if book else ():
        hands, money = row.numbers["hands"], row.currency.format
        most = dict(_most_per_hand(book, row, settings)) if book else {}
        checked += bool(most)
        for name, cap in most.items():
            if (held := row.numbers.get(name, 0)) > cap * hands:
                limit = f"{counted(hands, 'hand')} may take at most {money(cap * hands)}, at {money(cap)} each"
                amounts = {"currency": row.currency.code, "expected": cap * hands, "actual": held}
                message = f"the {BOXES[name]} box holds {money(held)}, and {limit}"
                drop.report(FindingKind.WRONG_RAKE, row, message, check=f"{name}_against_cap", **amounts)
    if checked:
        words = f"The boxes in {counted(checked, 'row')}, with the most that their hands may take under the rules."
        drop.coverage.append(compared("boxes_against_caps", words))
    return bool(checked)


def _most_per_hand(book: RuleBook, row: Entry, settings: AuditSettings) -> Iterator[tuple[str, int]]:
    """What one hand may drop in each box. If the rules change during the gaming day, the higher limit counts."""
    start = datetime.combine(row.day, settings.gaming_day_starts)
    times = (start, start + timedelta(days=1, seconds=-1))
    rules = [book.game(book.version_at(row.texts["table"], time)).settings for time in times]
    poker = [each for each in rules if isinstance(each, Settings) and each.currency == row.currency]
    from_pots = (RakeMethod.PERCENTAGE, RakeMethod.INCREMENTAL)
    caps = [max(x.rake.cap.values()) for x in poker if x.rake and x.rake.cap and x.rake.method in from_pots]
    drops = [each.jackpot.drop for each in poker if each.jackpot]
    yield from (
        (name, max(limits)) for name, limits in zip(BOXES, (caps, drops), strict=True) if len(limits) == len(times)
    )


def compare_with_poker_drop(count: CountCheck, drop: EntryCheck) -> set[str]:
    """Compare each day of a poker table that is in both the count and a drop sheet. Gives the keys of those tables."""
    boxes: Counter[_Period] = Counter()
    for entry in drop.rows:
        boxes[_period(entry, is_by_shift=False)] += entry.numbers["rake_drop"]
    in_conflict = {_period(entry, is_by_shift=False) for entry in drop.in_conflict}
    days: defaultdict[_Period, list[CountRow]] = defaultdict(list)
    for row in count.rows:
        if row.is_poker and (key := (row.currency.code, table_key(row.number), row.day, "")) in boxes:
            days[key] += [] if key in in_conflict else [row]
    for key, rows in days.items():
        if rows and abs((win := sum(row.win for row in rows)) - boxes[key]) > count.settings.win_threshold:
            money = rows[0].currency.format
            message = f"the count gives {money(win)} for the gaming day, and the poker drop sheet {money(boxes[key])}"
            count.report_variance(rows[0], "count_against_boxes", message, boxes[key], win)
    matched = {key[1] for key in days}
    only_counted = list(dict.fromkeys(x.table for x in count.rows if x.is_poker and table_key(x.number) not in matched))
    only_boxed = list(dict.fromkeys(x.texts["table"] for x in drop.rows if table_key(x.texts["table"]) not in matched))
    if only_counted and only_boxed:
        lists = f"The count has poker at {first_few(only_counted)}, and the drop sheet at {first_few(only_boxed)}."
        advice = "Both are counted. If they are the same tables, spell each one way."
        count.coverage.append(not_compared("count_against_boxes", f"{lists} {advice}"))
    if days:
        words = f"The poker rake of {counted(len(days), 'table day')} in the count, with the poker drop sheet's."
        count.coverage.append(compared("count_against_boxes", words))
    return {table_key(row.table) for rows in days.values() for row in rows}
