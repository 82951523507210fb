"""The house's win against its exact expectation: over the whole log, and by table, dealer and player."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from housesim.auditing.arrays import Flags, Numbers, Reals, at_rows, counts_of
from housesim.auditing.logs.state import LogAuditState, RowStatus
from housesim.auditing.statistics.row_expectations import RowExpectations
from housesim.auditing.statistics.significance import TestResult, is_fair_sample, upper_tail
from housesim.records.sheets.coded import blocks, take
from housesim.records.sheets.times import NO_TIME

MIN_ROWS = 100
WIN_TEST = "Win against expectation"
_POINTS = 300


@dataclass(frozen=True)
class GroupWins:
    """The house's recorded, due and expected win for each table, dealer or player, or for the whole log.

    Each array has an entry for each of `members`, and `deviation` is the standard deviation. The test is of the win as
    due, so that a wrong payout is not reported twice.
    """

    group: str
    members: list[str | None]
    rows: Numbers
    recorded: list[int]
    due: list[int]
    expected: Numbers
    deviation: Reals
    p_value: Reals
    is_large_enough: Flags
    is_complete_enough: Flags
    """False where so many rows could not be checked that those left may be a biased sample."""

    @property
    def is_tested(self) -> Flags:
        """Whether each member has enough hands, and few enough unchecked ones, for its win to be tested."""
        return self.is_large_enough & self.is_complete_enough

    @cached_property
    def scores(self) -> list[float | None]:
        """The z-score of each member's win as due, or None if it has no variance."""
        figures = zip(self.due, self.expected.tolist(), self.deviation.tolist(), strict=True)
        return [(due - expected) / deviation if deviation else None for due, expected, deviation in figures]


class _Sums(NamedTuple):
    """The totals that the win test needs, with an entry for each member of a group."""

    rows: Numbers
    left_out: Numbers
    due: Numbers
    excess: Numbers
    expected: Numbers
    variance: Numbers
    third_moment: Numbers
    largest_prize: Numbers


def wins_by_group(state: LogAuditState, expectations: RowExpectations) -> Iterator[GroupWins]:
    """The win against its expectation for the whole log, then by table, dealer and player if there are several."""
    cases, log = expectations.cases, state.log
    is_left_out = (state.status != RowStatus.DUPLICATE) & ~state.flags(lambda each: each.is_void or each.is_correction)
    for block in blocks(len(cases.rows)):
        is_left_out[cases.rows[block].astype(np.intp)] = False
    left_out, wrong = np.flatnonzero(is_left_out), cases.only(cases.values(lambda case: bool(case.differences)))
    prizes = cases.by_case(lambda case: case.due - case.payment.staked, np.float64)
    rejected = sum(sheet.rejected.height for sheet in log.sheets)
    for group, names in (("table", log.tables), ("dealer", log.dealers), ("player", log.players)):
        codes, size = getattr(state.rows, group), len(names.written)
        has_members = len(codes) > 0 and codes.min() < codes.max()
        if not has_members and group != "table":
            continue
        member = at_rows(codes, cases.rows)
        rows, (expected, variance, third, largest) = counts_of(member, size), np.zeros((4, size))
        shared = expectations.own_shared_variance if group == "player" else expectations.shared_variance
        for block in blocks(len(member)):
            own, variances = member[block].astype(np.intp), expectations.variance[block] + shared[block]
            _add_at(
                (expected, variance, third),
                own,
                (expectations.expected[block], variances, expectations.third_moment(block)),
            )
            np.maximum.at(largest, own, take(prizes, cases.of_row[block]))
        sums = _Sums(
            rows,
            # Nothing says whose a rejected row was, so each member bears its share of them.
            np.bincount(codes[left_out], minlength=size) + rejected * rows / max(len(member), 1),
            np.array(cases.sums(member, size, lambda case: case.payment.staked - case.due), object),
            np.array(wrong.sums(codes[wrong.rows], size, lambda case: case.overpaid - case.underpaid), object),
            expected,
            variance,
            third,
            largest,
        )
        if group == "table":
            whole = _Sums(*(each.sum(keepdims=True) for each in sums))
            yield _wins("", [None], whole._replace(largest_prize=largest.max(keepdims=True)))
        if has_members:
            yield _wins(group, names.written, sums)


def _add_at(sums: Iterable[Reals], places: Numbers, values: Iterable[Numbers]) -> None:
    """Add each array of `values` to its array of `sums`. It goes row by row, so the size of a block changes no sum."""
    for total, each in zip(sums, values, strict=True):
        np.add.at(total, places, each.astype(np.float64, copy=False))


def _wins(group: str, members: list[str | None], sums: _Sums) -> GroupWins:
    deviation = np.sqrt(np.maximum(sums.variance, 0))
    scale = np.where(deviation > 0, deviation, 1)
    skewness, departure = sums.third_moment / scale**3, sums.due.astype(np.float64) - sums.expected
    # One rare prize is no evidence, and is what a smooth curve is worst at, so the largest is left out.
    score = np.where(departure < 0, np.maximum(-departure - sums.largest_prize, 0), departure) / scale
    return GroupWins(
        group,
        members,
        sums.rows,
        (sums.due - sums.excess).tolist(),
        sums.due.tolist(),
        sums.expected,
        deviation,
        np.minimum(2 * upper_tail(score, skewness * np.sign(departure)), 1),
        (sums.rows >= MIN_ROWS) & (np.abs(skewness) < 1) & (deviation > 0),
        is_fair_sample(sums.rows, sums.left_out),
    )


def win_tests(wins: GroupWins, state: LogAuditState) -> Iterator[TestResult]:
    """A test result for each member of the group whose win can be tested."""
    money = state.currency.format
    for member in np.flatnonzero(wins.is_tested).tolist():
        evidence = (
            f"the house's win as due is {money(wins.due[member])} on {wins.rows[member]:,} hands, where "
            f"{money(round(wins.expected[member]))} was expected ({wins.scores[member]:+.1f} standard deviations)"
        )
        yield TestResult(WIN_TEST, wins.group, wins.members[member], float(wins.p_value[member]), evidence)


@dataclass(frozen=True)
class RunningWin:
    """The house's cumulative recorded and expected win, with its standard deviation, at points through a log.

    The totals start from zero, and run in order of time if every row has one, and otherwise table by table.
    """

    hands: Reals
    recorded: Reals
    expected: Reals
    deviation: Reals


def running_win_of(state: LogAuditState, expectations: RowExpectations) -> RunningWin:
    """The cumulative win against its expectation, at up to about 300 points, for a chart."""
    cases = expectations.cases
    times, size = state.rows.time, len(cases.rows)
    is_timed = size > 0 and _are_timed(times, cases.rows)
    step = size // _POINTS + 1
    edges = np.unique(times[cases.rows[::step]]) if is_timed else np.arange(0, size, step)
    recorded = (state.payments.staked - state.payments.totals).astype(np.float64)
    # Ahead of the stretches stand the zero that the totals start from, and the rows before the first edge.
    length = len(edges) + 1 + bool(size)
    counts, sums = np.zeros(length, np.intp), np.zeros((4, length))
    for block in blocks(size):
        rows = cases.rows[block]
        if is_timed:
            stretch = np.searchsorted(edges, at_rows(times, rows), "right") + 1
        else:
            stretch = np.arange(block.start, block.stop) // step + 2
        counts += np.bincount(stretch, minlength=length)
        by_row = (each[block] for each in (expectations.expected, expectations.variance, expectations.shared_variance))
        _add_at(sums, stretch, (take(recorded, at_rows(state.rows.row_amounts, rows)), *by_row))
    hands: Numbers = counts.cumsum()
    wins, expected, variance, shared = sums.cumsum(axis=1)
    return RunningWin(hands, wins, expected, np.sqrt(np.maximum(variance + shared, 0)))


def _are_timed(times: Numbers, rows: Numbers) -> bool:
    """Whether each of some rows has a time, and not all the same one."""
    parts = (at_rows(times, rows[block]) for block in blocks(len(rows)))
    ends = [end for part in parts for end in (part.min(), part.max())]
    return bool(NO_TIME < min(ends) < max(ends))
