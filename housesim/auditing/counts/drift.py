"""Differences that are each within their threshold, added up: a little at every changeover is a lot in a month."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from housesim.auditing.coverage import compared
from housesim.core.words import counted
from housesim.records.count_sheet import CountRow

if TYPE_CHECKING:
    from housesim.auditing.counts.checks import CountCheck

# By Hoeffding's inequality, slips that go either way reach this many deviations less than once in 1,000.
_DEVIATIONS = 4


@dataclass(frozen=True)
class Drift:
    """At one table, `subject` is held against `reference` once in each `occasion`."""

    check: str
    subject: str
    reference: str
    occasion: str
    differences: Sequence[tuple[CountRow, int]]


def report_drift(check: "CountCheck", drift: Drift) -> None:
    """The sum is always shown. It is a finding if the differences lean one way further than chance allows."""
    last, net = drift.differences[-1][0], sum(amount for _, amount in drift.differences)
    direction = f"{last.currency.format(abs(net))} {'over' if net > 0 else 'under'}"
    times = counted(len(drift.differences), drift.occasion)
    words = f"in {times}, each within the threshold, {drift.subject} adds up to {direction} {drift.reference}"
    if net**2 > _DEVIATIONS**2 * sum(amount**2 for _, amount in drift.differences):
        check.report_variance(last, f"{words}; slips that go either way would not do that", 0, net)
    if net:
        check.coverage.append(compared(drift.check, f"At {last.table}, {words}.", leads=True))
