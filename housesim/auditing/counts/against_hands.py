"""Checks the count's win, shift by shift, against a table log's win or the rake in hand histories."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from housesim.auditing.counts.checks import CountCheck, Drift, advice_on_the_box, report_drift
from housesim.auditing.findings import Finding, FindingKind, compared, first_few, not_compared, out_of_scope
from housesim.auditing.logs.games import names_of_game
from housesim.auditing.periods import runs_of_days, span_in_words
from housesim.auditing.win_by_shift import HandTable, ShiftWin, WinByShift
from housesim.config.changes import table_key
from housesim.core.words import counted, squash
from housesim.records.count_sheet import CountRow
from housesim.records.shifts import shift_key

Period = tuple[str, str, date, str]
"""A currency's code, the key of a table in the count, a gaming day, and a shift's key or nothing."""
_BESIDE_POKER = r"(cash|games?|live|room|table|ring|texas|(no|pot|fixed)?limit|[npf]l|\d)*"
_POKER = re.compile(rf"{_BESIDE_POKER}((poker|pkr?|holdem|nlhe?|plo|omaha|stud){_BESIDE_POKER})+")


def names_poker(game: str) -> bool:
    """Whether a count sheet's name for a game is that of the poker room's, as `NL Hold'em 1/3` is."""
    return bool(_POKER.fullmatch(squash(game)))


@dataclass(frozen=True)
class Comparison:
    """One table's win for a shift or gaming day, by the count and by its recorded hands.

    `shift` is empty for a whole day. `agrees` says that the two are within `audit.win_threshold`.
    """

    rows: list[CountRow]
    shift: str
    counted_win: int
    logged_win: int
    hands: int
    agrees: bool
    is_poker: bool
    game: str
    """The key of the house game whose hands these are. Empty for poker."""
    taken: ShiftWin


def compare_with_hands(check: CountCheck, wins: WinByShift, elsewhere: Collection[str] = ()) -> list[Comparison]:
    """Compare the count's win with that of the recorded hands, and add the findings to `check`.

    It goes by shift if the settings say when each starts and the hands have times, and otherwise by gaming day.
    `elsewhere` has the keys of the tables that are checked against something else, and so need no hands.
    """
    tables = count_keys_of_tables(check.rows, wins)
    keys_in_hands = {counted_as: key for key, counted_as in tables.items()}
    shifts = {shift_key(row.shift) for row in check.rows if table_key(row.table) in keys_in_hands}
    is_by_shift = bool(check.settings.shifts) and shifts <= wins.starts.keys() and not wins.has_only_dates
    untimed = {tables[key] for key in wins.untimed}
    taken: defaultdict[Period, ShiftWin] = defaultdict(ShiftWin)
    for (currency, table, day, shift), each in sorted(wins.periods.items()):
        if table not in wins.untimed:
            taken[currency, tables[table], day, shift if is_by_shift else ""].add(each)

    def period(row: CountRow) -> Period:
        return row.currency.code, table_key(row.table), row.day, shift_key(row.shift) if is_by_shift else ""

    in_conflict = set(map(period, check.in_conflict))
    days = {table: [key[2] for key in keys] for table, keys in groupby(sorted(taken), lambda key: key[:2])}
    comparisons, beyond = [], []
    for key, group in groupby(check.rows, period):
        rows, covered, found = list(group), days.get(key[:2]), taken.pop(key, ShiftWin())
        is_poker = key[1] in keys_in_hands and keys_in_hands[key[1]].is_poker
        source = "the hand histories" if is_poker else "the log"
        if key[1] in untimed:
            check.leave_uncompared(rows, source, f"not every hand of {source} has a date and time")
        elif found.hands and not found.in_doubt and key not in in_conflict:
            comparisons.append(
                _compare(check, rows, rows[0].shift if is_by_shift else "", found, keys_in_hands[key[1]], wins)
            )
        elif found.hands:
            check.leave_uncompared(
                rows, source, "a record of this period is in conflict, or does not say what was paid"
            )
        elif not (covered and covered[0] <= key[2] <= covered[-1]):
            beyond += [] if key[1] in elsewhere and rows[0].is_poker else rows
        elif any(row.win for row in rows):
            check.leave_uncompared(rows, source, "the count has a win or a loss, and this period has no hand")
    uncounted = {key: each.hands for key, each in taken.items() if key not in in_conflict}
    check.findings += [_uncounted(wins.names[keys_in_hands[key[1]]], key, hands) for key, hands in uncounted.items()]
    lost = untimed - {table_key(row.table) for row in check.rows} | {table for _, table, _, _ in uncounted}
    _state_coverage(check, comparisons, beyond, [wins.names[keys_in_hands[key]] for key in sorted(lost)])
    _add_up_small_differences(check, comparisons)
    return comparisons


def _add_up_small_differences(check: CountCheck, comparisons: Sequence[Comparison]) -> None:
    small = [each for each in comparisons if each.agrees and each.counted_win != each.logged_win]
    by_table = (
        [(each.rows[0], each.counted_win - each.logged_win) for each in of_table]
        for _, of_table in groupby(small, lambda each: (each.rows[0].currency, each.rows[0].table))
    )
    report_drift(check, Drift("win_drift", "the count's win", "that of the hands", "period"), by_table)


def count_keys_of_tables(rows: Sequence[CountRow], wins: WinByShift) -> dict[HandTable, str]:
    """The count's key for each table of the hands. Where games share a table number, the hands' game picks one."""
    counted_tables = {table_key(row.table) for row in rows}
    keys = {table.key for table in wins.names}
    if keys == {""} and len(counted_tables) == 1:
        return dict.fromkeys(wins.names, min(counted_tables))
    by_number = {(table_key(row.number), squash(row.game)): table_key(row.table) for row in rows}
    poker_games, tables = {game for _, game in by_number if names_poker(game)}, {}
    for table in wins.names:
        key = table.key
        games = poker_games if table.is_poker else names_of_game(table.game)
        own = {by_number[key, game] for game in games if (key, game) in by_number}
        tables[table] = min(own) if len(own) == 1 and key not in counted_tables and min(own) not in keys else key
    return tables


def _uncounted(table: str | None, period: Period, hands: int) -> Finding:
    *_, day, shift = period
    when = f"{day}, shift {shift}" if shift else day
    message = f"{when}: the count sheet has no row to hold {counted(hands, 'hand')} against"
    return Finding(FindingKind.UNCHECKED, None, None, message, table=table, day=day, shift=shift or None)


def _compare(
    check: CountCheck, rows: list[CountRow], shift: str, taken: ShiftWin, table: HandTable, wins: WinByShift
) -> Comparison:
    is_poker = table.is_poker
    counted_win, win, money = sum(row.win for row in rows), taken.win, rows[0].currency.format
    agrees = abs(counted_win - win) <= check.settings.win_threshold
    if not agrees:
        hands = counted(taken.hands, "hand")
        message = (
            f"the count gives a win of {money(counted_win)}{' for the gaming day' * (len(rows) > 1)}, and "
            + (f"{hands} raked {money(win)}" if is_poker else f"the log's {hands} give {money(win)}")
            + f": the count is {money(abs(counted_win - win))} {'over' if counted_win > win else 'short'}"
        )
        if counted_win - win == taken.jackpot_drop:
            message += ". That is their jackpot drop, which is owed to the players and is no part of the win"
        message += advice_on_the_box(rows, win - counted_win)
        if wins.rejected:
            message += f". Among the hands, {counted(wins.rejected, 'record')} could not be read"
        check.report_variance(rows[0], "count_against_hands", message, win, counted_win)
    return Comparison(rows, shift, counted_win, win, taken.hands, agrees, is_poker, table.game, taken)


def _state_coverage(
    check: CountCheck, comparisons: Sequence[Comparison], beyond: Sequence[CountRow], uncounted: Sequence[str | None]
) -> None:
    sources = {False: ("count_against_log", "the log's win"), True: ("count_against_rake", "the hands' rake and fees")}
    for is_poker, (name, words) in sources.items():
        if rows := sum(len(each.rows) for each in comparisons if each.is_poker == is_poker):
            check.coverage.append(compared(name, f"The win in {counted(rows, 'row')} of the count, with {words}."))
    if any(len(each.rows) > 1 for each in comparisons):
        message = "The win of each shift: the hands were added up by gaming day. audit.shifts says when shifts start."
        check.coverage.append(out_of_scope("win_by_shift", message))
    if beyond:
        check.notes.append(
            f"The hands do not cover {counted(len(beyond), 'row')} of the count: other tables, or other days."
        )
    excused = {table_key(name) for name in check.settings.tables_without_hands or ()}
    has_no_hands = {row.table: bool(excused & {table_key(row.table), table_key(row.game)}) for row in beyond}
    if names := [table for table, is_excused in has_no_hands.items() if is_excused]:
        message = f"The count of {first_few(names)}: the rules say that no hands are recorded there."
        check.coverage.append(out_of_scope("tables_without_hands", message))
    played = [row for row in beyond if not has_no_hands[row.table] and (row.win or row.drop)]
    if names := _tables_in_words([*played, *check.uncompared], check.rows):
        advice = " If a table records no hands, list it under audit.tables_without_hands." if played else ""
        message = f"Counted, but not compared with any hands: {first_few(names)}.{advice}"
        check.coverage.append(not_compared("count_without_hands", message))
    if uncounted:
        names = [name or "a table that is not named" for name in uncounted]
        message = f"Hands with no row in the count to check them against, at {first_few(names)}."
        check.coverage.append(not_compared("hands_without_count", message))


def _tables_in_words(some: Sequence[CountRow], every: Sequence[CountRow]) -> list[str]:
    """Each table of `some`, with their days if it has other rows."""

    def days_by_table(rows: Sequence[CountRow]) -> Mapping[str, set[date]]:
        days = defaultdict(set)
        for row in rows:
            days[row.table].add(row.day)
        return days

    listed_rows, all_rows = (Counter(row.table for row in rows) for rows in (some, every))
    return [
        table
        if listed_rows[table] == all_rows[table]
        else f"{table} ({first_few([span_in_words(*run) for run in runs_of_days(days)])})"
        for table, days in days_by_table(some).items()
    ]
