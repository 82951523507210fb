"""Differences that are each within their threshold, added up: a little at every changeover is a lot in a month."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from housesim.auditing.coverage import compared
from housesim.core.words import counted
from housesim.records.count_sheet import CountRow

if TYPE_CHECKING:
    from housesim.auditing.counts.checks import CountCheck

# By Hoeffding's inequality, slips that go either way reach this many deviations less than once in 1,000.
_DEVIATIONS = 4

Differences = Sequence[tuple[CountRow, int]]


@dataclass(frozen=True)
class Drift:
    """`subject` is held against `reference` once in each `occasion`."""

    check: str
    subject: str
    reference: str
    occasion: str


def report_drift(check: "CountCheck", drift: Drift, by_table: Iterable[Differences]) -> None:
    """Each table's sum is shown. It is a finding if the differences lean one way further than chance allows."""
    unremarked = defaultdict(list)
    for differences in filter(None, by_table):
        last, words = differences[-1][0], _in_words(drift, differences)
        if _leans(differences):
            _report(check, differences, words)
        else:
            unremarked[last.currency].append(differences)
        if _net(differences):
            check.coverage.append(compared(drift.check, f"At {last.table}, {words}.", leads=True))
    # A little from each of many tables shows at none of them.
    for tables in unremarked.values():
        if _leans(pooled := [each for differences in tables for each in differences]):
            _report(check, pooled, f"over {counted(len(tables), 'table')}, {_in_words(drift, pooled)}")


def _net(differences: Differences) -> int:
    return sum(amount for _, amount in differences)


def _leans(differences: Differences) -> bool:
    return _net(differences) ** 2 > _DEVIATIONS**2 * sum(amount**2 for _, amount in differences)


def _in_words(drift: Drift, differences: Differences) -> str:
    net, times = _net(differences), counted(len(differences), drift.occasion)
    direction = f"{differences[0][0].currency.format(abs(net))} {'over' if net > 0 else 'under'}"
    return f"in {times}, each within the threshold, {drift.subject} adds up to {direction} {drift.reference}"


def _report(check: "CountCheck", differences: Differences, words: str) -> None:
    message = f"{words}; slips that go either way would not do that"
    check.report_variance(differences[-1][0], message, 0, _net(differences))
