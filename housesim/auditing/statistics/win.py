"""The house's win against its exact expectation: over the whole log, and by table, dealer and player."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from housesim.auditing.arrays import Flags, Numbers
from housesim.auditing.logs.docket import Docket, State
from housesim.auditing.statistics.luck import Expectations
from housesim.auditing.statistics.trials import Trial, upper_tail
from housesim.banked.referee import Reals

FEWEST_ROWS = 100
WIN_TEST = "Win against expectation"


@dataclass(frozen=True)
class Wins:
    """An entry for each member of a group. The test is of the win as due, so a wrong payout does not count twice."""

    group: str
    members: list[str | None]
    rows: Numbers
    recorded: list[int]
    due: list[int]
    expected: Numbers
    deviation: Reals
    chance: Reals
    is_large_enough: Flags
    is_whole_enough: Flags
    """False where so many rows could not be checked that those left may be a biased sample."""

    @property
    def is_tested(self) -> Flags:
        return self.is_large_enough & self.is_whole_enough

    def score(self, member: int) -> float | None:
        deviation = self.deviation[member]
        return float((self.due[member] - self.expected[member]) / deviation) if deviation else None


def wins_by_group(docket: Docket, luck: Expectations) -> Iterator[Wins]:
    columns, log = docket.rows, docket.log
    yield _wins(docket, luck, "", [None], np.zeros(len(columns), np.uint8))
    for group, names in (("table", log.tables), ("dealer", log.dealers), ("player", log.players)):
        codes = getattr(columns, group)
        if len(codes) and codes.min() < codes.max():
            yield _wins(docket, luck, group, names.written, codes)


def _wins(docket: Docket, luck: Expectations, group: str, members: list[str | None], codes: Numbers) -> Wins:
    cases, size = luck.cases, len(members)
    of_row = codes[cases.rows].astype(np.intp)
    shared = luck.own_shared_variance if group == "player" else luck.shared_variance
    expected, variance, shared_variance, third = (
        np.bincount(of_row, each, size) for each in (luck.expected, luck.variance, shared, luck.third_moment)
    )
    rows = np.bincount(of_row, minlength=size)
    due = cases.sums(of_row, size, lambda case: case.payment.staked - case.due)
    excess = cases.sums(of_row, size, lambda case: case.overpaid - case.underpaid)
    deviation = np.sqrt(np.maximum(variance + shared_variance, 0))
    scale = np.where(deviation > 0, deviation, 1)
    skewness, departure = third / scale**3, np.array(due, np.float64) - expected
    # One rare prize is no evidence, and is what a smooth curve is worst at, so the largest is left out.
    largest = np.zeros(size)
    np.maximum.at(largest, of_row, cases.values(lambda case: case.due - case.payment.staked, np.float64))
    score = np.where(departure < 0, np.maximum(-departure - largest, 0), departure) / scale
    chance = np.minimum(2 * upper_tail(score, skewness * np.sign(departure)), 1)
    is_left_out = docket.state != State.DUPLICATE
    is_left_out &= ~docket.flags(lambda payment: payment.is_void or payment.is_correction)
    left_out = np.bincount(codes[is_left_out], minlength=size) - rows
    left_out += sum(sheet.rejected.height for sheet in docket.log.sheets) * rows // max(len(of_row), 1)
    is_large_enough = (rows >= FEWEST_ROWS) & (np.abs(skewness) < 1) & (deviation > 0)
    recorded = [units - more for units, more in zip(due, excess, strict=True)]
    return Wins(
        group, members, rows, recorded, due, expected, deviation, chance, is_large_enough, left_out <= np.sqrt(rows) / 2
    )


def win_trials(wins: Wins, docket: Docket) -> Iterator[Trial]:
    money = docket.currency.format
    for member in np.flatnonzero(wins.is_tested).tolist():
        evidence = (
            f"the house's win as due is {money(wins.due[member])} on {wins.rows[member]:,} hands, where "
            f"{money(round(wins.expected[member]))} was expected ({wins.score(member):+.1f} standard deviations)"
        )
        yield Trial(WIN_TEST, wins.group, wins.members[member], float(wins.chance[member]), evidence)
