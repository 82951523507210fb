"""Holds each table's month against its own earlier days, and against its theoretical win. Poker has no hold."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

from housesim.auditing.counts.against_hands import Comparison
from housesim.auditing.counts.checks import CountCheck
from housesim.auditing.findings import FindingKind, compared, first_few, out_of_scope
from housesim.config.changes import table_key
from housesim.core.words import counted
from housesim.records.count_sheet import CountRow

MIN_DAYS = 10
"""The fewest days with a drop, in a month and before it, from which to judge how much a hold varies."""

_YEAR = timedelta(365)
_CONFIDENCE = 0.95
_NEGLIGIBLE = 1e-9


class _Day(NamedTuple):
    day: date
    drop: int
    win: int


@dataclass(frozen=True)
class HoldComparison:
    """One table's hold in a month, and the 95% interval for it around the hold of up to a year before."""

    last_row: CountRow
    drop: int
    win: int
    earlier_days: int
    earlier_hold: float
    margin: float
    p_value: float

    @property
    def hold(self) -> float:
        return self.win / self.drop

    @property
    def is_outside(self) -> bool:
        return abs(self.hold - self.earlier_hold) > self.margin


@dataclass(frozen=True)
class TheoreticalWin:
    """One table's counted win in a month beside what its bets should have won, over the shifts whose bets are known."""

    rows: Sequence[CountRow]
    expected: int
    deviation: float | None
    """The standard deviation of the win. Only a log, which has every bet, gives one."""

    @property
    def win(self) -> int:
        return sum(row.win for row in self.rows)


def compare_holds(check: CountCheck) -> list[HoldComparison]:
    """Compare each table's hold in each month with its earlier hold, and report those that chance does not explain."""
    banked = [row for row in check.rows if not row.is_poker]
    comparisons, untested = [], []
    for _, rows in groupby(banked, lambda row: (row.currency, row.table)):
        own = list(rows)
        found = list(_months_of_one_table(own))
        comparisons += found
        untested += [] if found else [own[0].table]
    if comparisons:
        unlikely = _report_unlikely_holds(check, comparisons)
        others = [each.last_row for each in comparisons if each.is_outside and each not in unlikely]
        outside = [f"{row.table} in {row.day:%B %Y}" for row in others]
        words = f"The hold of {counted(len(comparisons), 'table month')}, each with that table's earlier days."
        words += f" Outside its 95% interval, as one in 20 is by chance: {first_few(outside)}." * bool(outside)
        check.coverage.append(compared("hold", words, is_in_verdict=bool(outside)))
    if untested:
        needs = f"That needs {MIN_DAYS} days in a month and {MIN_DAYS} before it, with a win that varies"
        check.coverage.append(out_of_scope("hold", f"The hold of {first_few(untested)} against earlier days. {needs}."))
    return comparisons


def _months_of_one_table(rows: Sequence[CountRow]) -> Iterator[HoldComparison]:
    by_day = {day: list(own) for day, own in groupby(rows, lambda row: row.day)}
    days = [_Day(day, sum(x.whole_drop for x in own), sum(x.win for x in own)) for day, own in by_day.items()]
    days = [each for each in days if each.drop or each.win]
    for first, group in groupby(days, lambda each: each.day.replace(day=1)):
        month, earlier = list(group), [each for each in days if first - _YEAR <= each.day < first]
        if min(len(month), len(earlier)) >= MIN_DAYS and (
            found := _compared(month, earlier, by_day[month[-1].day][-1])
        ):
            yield found


def _compared(month: Sequence[_Day], earlier: Sequence[_Day], last_row: CountRow) -> HoldComparison | None:
    """Welch's t-test on two ratios. The days show their own spread, so no game's deviation need be known."""
    from scipy.special import stdtr, stdtrit

    drops, wins = ([sum(getattr(each, name) for each in days) for days in (month, earlier)] for name in ("drop", "win"))
    if min(drops) <= 0:
        return None
    variances = [
        sum((each.win - each.drop * win / drop) ** 2 for each in days) * len(days) / (len(days) - 1) / drop**2
        for days, drop, win in zip((month, earlier), drops, wins, strict=True)
    ]
    if (error := math.sqrt(sum(variances))) < _NEGLIGIBLE:
        return None
    freedom = error**4 / (variances[0] ** 2 / (len(month) - 1) + variances[1] ** 2 / (len(earlier) - 1))
    hold, earlier_hold = wins[0] / drops[0], wins[1] / drops[1]
    margin = float(stdtrit(freedom, (1 + _CONFIDENCE) / 2)) * error
    p_value = 2 * float(stdtr(freedom, -abs(hold - earlier_hold) / error))
    return HoldComparison(last_row, drops[0], wins[0], len(earlier), earlier_hold, margin, p_value)


def _report_unlikely_holds(check: CountCheck, comparisons: Sequence[HoldComparison]) -> list[HoldComparison]:
    from housesim.auditing.statistics.significance import FINDING_P_VALUE, chance_in_words

    unlikely = [each for each in comparisons if each.p_value * len(comparisons) < FINDING_P_VALUE]
    for each in unlikely:
        row, chance = each.last_row, chance_in_words(each.p_value * len(comparisons))
        message = (
            f"the hold for {row.day:%B %Y} is {each.hold:.2%}, and was {each.earlier_hold:.2%} over the "
            f"{each.earlier_days:,} days before; the chance of such a change is {chance}"
        )
        money = {"currency": row.currency.code, "expected": round(each.earlier_hold * each.drop), "actual": each.win}
        month = {"shift": None, "about": f"{table_key(row.number)}|{row.day:%Y-%m}", "figures": str(each.win)}
        check.report(FindingKind.STATISTICAL, row, message, check="hold", **money, **month)
    return unlikely


def theoretical_wins(check: CountCheck, comparisons: Sequence[Comparison]) -> list[TheoreticalWin]:
    """Each table's theoretical win in each month: from its log, or else from the bets in the count and its edge."""
    logged: defaultdict[tuple[str, str, date], list[Comparison]] = defaultdict(list)
    for each in comparisons:
        if each.taken.hands_with_expectation == each.hands:
            logged[_table_month(each.rows[0])].append(each)
    found = [
        TheoreticalWin(
            [row for each in own for row in each.rows],
            round(sum(each.taken.expected_win for each in own)),
            math.sqrt(sum(each.taken.variance for each in own)) or None,
        )
        for own in logged.values()
    ]
    edges = {table_key(name): edge for name, edge in (check.settings.house_edges or {}).items()}
    with_bets = [row for row in check.rows if row.handle is not None and not row.is_poker]
    lack_edges = []
    for key, group in groupby(with_bets, _table_month):
        rows = list(group)
        own = [edges.get(table_key(row.table), edges.get(table_key(row.game))) for row in rows]
        if key not in logged and None in own:
            lack_edges.append(rows[own.index(None)].game or rows[0].table)
        elif key not in logged:
            expected = sum((row.handle or 0) * (edge or 0) for row, edge in zip(rows, own, strict=True))
            found.append(TheoreticalWin(rows, round(expected), None))
    if names := list(dict.fromkeys(lack_edges)):
        words = f"The theoretical win of {first_few(names)}: the count gives the bets, and audit.house_edges no edge."
        check.coverage.append(out_of_scope("theoretical_win", words))
    return sorted(found, key=lambda each: _table_month(each.rows[0]))


def _table_month(row: CountRow) -> tuple[str, str, date]:
    return row.currency.code, row.table, row.day.replace(day=1)
