"""Finds a poker drop sheet's summaries, missing boxes and suspicious rows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from housesim.auditing.counts.anomalies import CLOSED_ADVICE, is_closed, twins, unusual_amounts
from housesim.auditing.entries import EntryCheck, total
from housesim.auditing.findings import Finding, FindingKind, compared, first_few, not_compared, out_of_scope
from housesim.auditing.periods import closures_of, days_of, periods_and_outliers, shift_starts
from housesim.config.audit_settings import AuditSettings
from housesim.config.changes import table_key
from housesim.core.words import counted
from housesim.records.entry_sheets import POKER_DROP, Entry
from housesim.records.shifts import shift_key

_REGULAR = 0.9
"""Rooms open tables as players come, so only one that has a box on this share of the days is expected on the rest."""
_TOO_MANY_FOR_NO_RAKE = 30


def set_aside_summaries(drop: EntryCheck) -> None:
    """Count each box once, where a day's or a shift's sum is given beside the rows that it adds up."""
    days: defaultdict[tuple[str, date], defaultdict[tuple[str, str], list[Entry]]]
    days = defaultdict(lambda: defaultdict(list))
    for row in drop.rows:
        turn = shift_key(row.texts["shift"]), table_key(row.texts["dealer"])
        days[table_key(row.texts["table"]), row.day][turn].append(row)
    repeated, doubted = [], []
    for turns in days.values():
        for turn, rows in turns.items():
            finer = [row for other, own in turns.items() if _is_within(other, turn) for row in own]
            given = [name for name in POKER_DROP.money if all(name in row.numbers for row in (*rows, *finer))]
            if finer and all(total(rows, name) == total(finer, name) for name in given):
                repeated += rows
            # In one sheet, a row with a shift and no dealer is only a turn whose dealer was not written down.
            elif finer and not (turn[0] and all(row.summary is rows[0].summary for row in finer)):
                doubted.append((rows, finer))
    drop.count_as_duplicates(repeated)
    for rows, finer in doubted:
        amounts = total(finer, "rake_drop"), total(rows, "rake_drop")
        line = finer[0].summary.cite(finer[0].line, rows[0].summary)
        message = f"these boxes are also given in more detail from {line}, and those rows add up to other amounts"
        drop.report_variance(rows[0], "summary_of_boxes", message, *amounts)
    drop.set_aside([row for rows, _ in doubted for row in rows], "the rows with more detail are counted in its place")
    drop.set_aside_totals(lambda row: (row.day, shift_key(row.texts["shift"])), "table")
    drop.set_aside_totals(lambda row: (row.day, shift_key(row.texts["shift"]), row.texts["table"]), "dealer")


def _is_within(turn: tuple[str, str], whole: tuple[str, str]) -> bool:
    is_finer = tuple(map(bool, turn)) > tuple(map(bool, whole))
    return is_finer and all(own == other for own, other in zip(turn, whole, strict=True) if own and other)


def query_boxes(drop: EntryCheck, settings: AuditSettings) -> None:
    """List as unchecked each row that looks wrong. It still counts."""
    tables: defaultdict[str, list[Entry]] = defaultdict(list)
    for row in drop.rows:
        tables[table_key(row.texts["table"])].append(row)
    for rows in tables.values():
        for name in POKER_DROP.money:
            amounts = [row.numbers.get(name, 0) for row in rows]
            for place, _, reason in unusual_amounts(amounts, name, rows[0].currency, settings):
                drop.leave_unchecked([rows[place]], reason)
        if total(rows, "rake_drop"):
            busy = (row for row in rows if row.numbers.get("hands", 0) >= _TOO_MANY_FOR_NO_RAKE)
            drop.leave_unchecked((x for x in busy if not x.numbers["rake_drop"]), "these hands dropped no rake at all")
    described = [
        (row.texts["table"], row.summary.file, (row.day, shift_key(row.texts["shift"])), row.numbers["rake_drop"])
        for row in drop.rows
    ]
    for place, reason in twins(described):
        drop.leave_unchecked([drop.rows[place]], reason)


def find_missing_boxes(drop: EntryCheck, settings: AuditSettings) -> None:
    """List as unchecked each day on which a regular table has no box, and each shift in which the room has none."""
    rows = [*drop.rows, *drop.in_conflict]
    days = sorted({row.day for row in rows})
    if len(days) < 2:
        return
    by_table: defaultdict[str, dict[date, Entry]] = defaultdict(dict)
    for row in rows:
        by_table[table_key(row.texts["table"])][row.day] = row
    missing, irregular = list(_missing_shifts(rows, days, settings)), []
    for own in by_table.values():
        name = next(iter(own.values())).texts["table"]
        closures = closures_of((name, "poker"), settings)
        absent = [day for day in days if day not in own and not is_closed(closures, day, "")]
        if len(own) >= _REGULAR * (len(own) + len(absent)):
            missing += [(name, day, None) for day in absent]
        else:
            irregular.append(name)
    names = [f"{table or f'the {shift} shift'} on {day}" for table, day, shift in missing]
    for (table, day, shift), words in zip(missing, names, strict=True):
        message = f"the poker drop sheet has no row for {words}"
        drop.findings.append(Finding(FindingKind.UNCHECKED, None, None, message, table=table, day=day, shift=shift))
    if missing:
        words = f"The poker drop sheet has no row for {first_few(names)}. {CLOSED_ADVICE}"
        drop.coverage.append(not_compared("missing_boxes", words))
    elif regular := len(by_table) - len(irregular):
        words = f"The boxes of {counted(regular, 'poker table')}, with the days of the drop sheet."
        drop.coverage.append(compared("missing_boxes", words))
    if irregular:
        words = f"A missing box at {first_few(irregular)}: on some days there is none, as when a table is not opened."
        drop.coverage.append(out_of_scope("missing_boxes", words, is_in_verdict=True))


def _missing_shifts(
    rows: Sequence[Entry], days: Sequence[date], settings: AuditSettings
) -> Iterator[tuple[str | None, date, str | None]]:
    """The shifts of the rules that the room works on some days and not on others, from its first to its last."""
    present = {(row.day, shift_key(row.texts["shift"])) for row in rows}
    worked = {shift for _, shift in present}
    shifts = [shift for shift in shift_starts(settings) if shift in worked]
    tables = [closures_of((name, "poker"), settings) for name in {row.texts["table"] for row in rows}]
    for period in periods_and_outliers(dict.fromkeys(days, 1))[0]:
        slots = [(day, shift) for day in days_of(*period) if (day, "") not in present for shift in shifts]
        had = [place for place, slot in enumerate(slots) if slot in present]
        for day, shift in slots[had[0] : had[-1]] if had else ():
            if (day, shift) not in present and not all(is_closed(each, day, shift) for each in tables):
                yield None, day, shift
