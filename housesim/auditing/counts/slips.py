"""Checks the cage's slips: their numbers for gaps, and their amounts against the count's fills and credits."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from housesim.auditing.counts.checks import CountCheck
from housesim.auditing.entries import EntryCheck
from housesim.auditing.findings import Coverage, FindingKind, compared, first_few, not_compared, out_of_scope
from housesim.auditing.periods import runs_of_days, span_in_words
from housesim.config.changes import table_key
from housesim.core.words import counted, listed, squash
from housesim.records.count_sheet import CountRow
from housesim.records.entry_sheets import Entry, SlipType
from housesim.records.sheets.reader import SheetSummary
from housesim.records.shifts import shift_key

_NUMBER = re.compile(r"(?P<prefix>.*?)(?P<number>[0-9]{1,15})")
_FAR_APART = 100
"""Two kinds of slip whose numbers never come this close are from different books."""
_IN_NO_SERIES = (SlipType.VOID, SlipType.MARKER_PAYMENT)
"""A void slip does not say what it was, and a payment may bear its marker's number. Either accounts for a number."""
_MUST_HAVE_SLIPS = (SlipType.FILL, SlipType.CREDIT)


@dataclass(frozen=True)
class SlipMatch:
    """One table's amount of one kind in a shift or gaming day, by the count's `rows` and by the cage's `slips`."""

    rows: Sequence[CountRow]
    shift: str
    kind: SlipType
    slips: Sequence[Entry]

    @property
    def counted(self) -> int:
        return sum(getattr(row, self.kind) for row in self.rows)

    @property
    def issued(self) -> int:
        return sum(each.numbers["amount"] for each in self.slips)


def check_slips(entries: Sequence[Entry], summaries: Sequence[SheetSummary]) -> EntryCheck:
    """Find the slips that come twice, the numbers that are used for two slips, and the numbers that are missing."""
    entries = _with_reversals_negative(entries)
    check, series = EntryCheck(summaries), _series_of_each_kind(entries)

    def key(slip: Entry) -> Hashable:
        (prefix, number), kind = _parts(slip), slip.texts["type"]
        own = (kind, slip.day) if kind in _IN_NO_SERIES else series.get((prefix, kind))
        return prefix, own, number, table_key(slip.texts["denomination"])

    check.take_in(entries, key, "slip", may_add_up=False)
    books: defaultdict[tuple[str, int], dict[int, Entry]] = defaultdict(dict)
    others: defaultdict[str, dict[int, Entry]] = defaultdict(dict)
    for slip in entries:
        (prefix, number), kind = _parts(slip), slip.texts["type"]
        if number is not None:
            (others[prefix] if kind in _IN_NO_SERIES else books[prefix, series[prefix, kind]]).setdefault(number, slip)
    for (prefix, _), slips in books.items():
        first, last = min(slips), max(slips)
        # Where there is one series, a void slip near either end of it must be its own.
        reach = 0 if (prefix, 1) in books else _FAR_APART
        within = {
            number: each
            for number, each in others[prefix].items()
            for margin in [reach * (each.texts["type"] == SlipType.VOID)]
            if first - margin < number < last + margin
        }
        _report_gaps(check, within | slips)
    _query_voids_that_stand(check, books.keys())
    if unnumbered := [slip for slip in check.rows if _parts(slip)[1] is None]:
        check.leave_unchecked(unnumbered, "this slip's number does not end in digits, so it has no place in a series")
    if books:
        words = f"The numbers of {counted(len(check.rows) - len(unnumbered), 'slip')}, for any that is missing between"
        check.coverage.append(compared("slip_numbers", f"{words} the first and the last of its series."))
    return check


def _with_reversals_negative(slips: Sequence[Entry]) -> list[Entry]:
    """A cage may sign each kind of slip by the way the chips went. One with the other sign reverses a slip."""
    signs: Counter[Hashable] = Counter()
    for slip in slips:
        amount = slip.numbers.get("amount", 0)
        signs[id(slip.summary), slip.texts["type"]] += (amount > 0) - (amount < 0)
    return [
        replace(slip, numbers={**slip.numbers, "amount": -slip.numbers.get("amount", 0)})
        if signs[id(slip.summary), slip.texts["type"]] < 0
        else slip
        for slip in slips
    ]


def _parts(slip: Entry) -> tuple[str, int | None]:
    found = _NUMBER.fullmatch(text := table_key(slip.texts["slip"]))
    return (found["prefix"], int(found["number"])) if found else (text, None)


def _series_of_each_kind(slips: Iterable[Entry]) -> dict[tuple[str, str], int]:
    """Which series each kind of slip with each prefix is in. Kinds share one unless their numbers show otherwise."""
    numbers: defaultdict[str, defaultdict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for slip in slips:
        prefix, number = _parts(slip)
        if number is not None and slip.texts["type"] not in _IN_NO_SERIES:
            numbers[prefix][slip.texts["type"]].add(number)
    found = {}
    for prefix, by_kind in numbers.items():
        series: list[set[int]] = []
        for kind, own in sorted(by_kind.items(), key=lambda each: (-len(each[1]), each[0])):
            place = next((at for at, other in enumerate(series) if _are_one_series(own, other)), len(series))
            series[place : place + 1] = [own.union(*series[place : place + 1])]
            found[prefix, kind] = place
    return found


def _are_one_series(smaller: set[int], larger: set[int]) -> bool:
    is_apart = min(smaller) - max(larger) > _FAR_APART or min(larger) - max(smaller) > _FAR_APART
    shared = len(smaller & larger)
    return not is_apart and not (shared * 2 > len(smaller) and (shared > 1 or min(smaller) == min(larger)))


def _report_gaps(check: EntryCheck, slips: dict[int, Entry]) -> None:
    for before, after in pairwise(sorted(slips)):
        if missing := after - before - 1:
            names = [slips[number].texts["slip"] for number in (before, after)]
            which = f"number {before + 1} is" if missing == 1 else f"{missing:,} numbers are"
            message = f"between slips {listed(names)}, {which} missing; list a slip that was spoiled as void"
            if check.rejected:
                message += f". Among the slips, {counted(check.rejected, 'row')} could not be read"
            check.report(FindingKind.GAP, slips[after], message, check="slip_numbers", table=None, shift=None)


def _query_voids_that_stand(check: EntryCheck, series: Iterable[tuple[str, int]]) -> None:
    """A slip that is listed both as void and as issued is in doubt, unless its number is in two series."""
    several = {prefix for prefix, place in series if place}
    voided = {_parts(slip) for slip in check.rows if slip.texts["type"] == SlipType.VOID}
    both = [slip for slip in check.rows if slip.texts["type"] != SlipType.VOID and _parts(slip) in voided]
    reason = "this slip is also listed as void, and is counted as issued; remove one of its rows"
    check.leave_unchecked((slip for slip in both if _parts(slip)[0] not in several), reason)


def match_slips(count: CountCheck, slips: EntryCheck) -> list[SlipMatch]:
    """Compare each table's fills and credits with the cage's slips, and its markers and front money if they have any.

    It goes by shift if every slip names one of the count's, and otherwise by gaming day.
    """
    if not (slips.rows or slips.in_conflict):
        return []
    issued = [slip for slip in slips.rows if slip.texts["type"] != SlipType.VOID]
    kinds = [kind for kind in SlipType if any(slip.texts["type"] == kind for slip in issued)]
    is_by_shift = all(shift_key(slip.texts["shift"]) in count.shifts for slip in issued)

    games = {(table_key(row.number), squash(row.game)) for row in count.rows}
    # Tables that share a number are matched together, unless each of their slips names one of their games.
    apart = {table_key(row.number) for row in count.rows if row.table != row.number}
    apart -= {table for x in issued if (table := table_key(x.texts["table"]), squash(x.texts["game"])) not in games}

    def period(currency: str, table: str, game: str, day: date, shift: str) -> Hashable:
        key = table_key(table)
        return currency, key, squash(game) if key in apart else "", day, shift_key(shift) if is_by_shift else ""

    def of_slip(slip: Entry) -> Hashable:
        return period(slip.currency.code, slip.texts["table"], slip.texts["game"], slip.day, slip.texts["shift"])

    def of_row(row: CountRow) -> Hashable:
        return period(row.currency.code, row.number, row.game, row.day, row.shift)

    periods: defaultdict[Hashable, tuple[list[CountRow], list[Entry]]] = defaultdict(lambda: ([], []))
    for row in count.rows:
        periods[of_row(row)][0].append(row)
    for slip in issued:
        periods[of_slip(slip)][1].append(slip)
    in_doubt = {*map(of_row, count.in_conflict), *map(of_slip, slips.in_conflict)}
    days = [slip.day for slip in (*slips.rows, *slips.in_conflict)]
    first, last = min(days), max(days)
    matches, beyond = [], []
    for key, (rows, own) in periods.items():
        if key in in_doubt or not rows:
            why = (
                "a record of its period is in conflict"
                if key in in_doubt
                else "it has no row for this table and period"
            )
            slips.leave_unchecked(own, f"this slip was not matched to the count, since {why}")
        elif first <= rows[0].day <= last:
            shift = rows[0].shift if is_by_shift else ""
            each_kind = (SlipMatch(rows, shift, kind, [x for x in own if x.texts["type"] == kind]) for kind in kinds)
            matches += [match for match in each_kind if match.counted or match.slips]
        else:
            beyond += [row for row in rows if row.fills or row.credits]
    _report_mismatches(count, matches, slips.rejected)
    count.coverage += _coverage(count, matches, kinds, beyond)
    return matches


def _report_mismatches(count: CountCheck, matches: Sequence[SlipMatch], rejected: int) -> None:
    for match in (each for each in matches if each.counted != each.issued):
        money, names = match.rows[0].currency.format, first_few([slip.texts["slip"] for slip in match.slips] or [""])
        message = (
            f"the count has {_in_words(match.kind)} of {money(match.counted)}"
            + " for the gaming day" * (len(match.rows) > 1)
            + (f", and the cage has {money(match.issued)} (slip {names})" if names else ", and the cage has no slip")
            + f". Among the slips, {counted(rejected, 'row')} could not be read" * bool(rejected)
        )
        count.report_variance(match.rows[0], f"{match.kind}_against_slips", message, match.issued, match.counted)


def _in_words(kind: SlipType) -> str:
    return kind.replace("_", " ")


def _coverage(
    count: CountCheck, matches: Sequence[SlipMatch], kinds: Sequence[SlipType], beyond: Sequence[CountRow]
) -> Iterator[Coverage]:
    if matches:
        slips = counted(sum(len(each.slips) for each in matches), "slip")
        yield compared("slips", f"The count's {listed(map(_in_words, kinds))}, with {slips} of the cage.")
    for kind in (each for each in _MUST_HAVE_SLIPS if each not in kinds):
        if any(getattr(row, kind) for row in count.rows):
            yield not_compared("slips", f"The count has {kind}, and the cage's list has no slip of that kind.")
    if beyond:
        days = first_few([span_in_words(*run) for run in runs_of_days({row.day for row in beyond})])
        yield not_compared("slips", f"The fills and credits of {days}: the cage's list does not reach those days.")


def leave_unmatched(slips: EntryCheck) -> None:
    """Say that the slips' amounts had no count to be compared with."""
    if slips.rows:
        message = "The slips' amounts: no count sheet was given."
        slips.coverage.append(out_of_scope("slips_without_count", message, is_in_verdict=True))
