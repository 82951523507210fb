"""Searches for paytables that meet a goal and a pack's rules, and confirms each with the exact math."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice

import numpy as np

from housesim.banked.exact import WagerMath
from housesim.compliance.designing.lattice import Found, Lattice
from housesim.compliance.designing.model import LinearModel
from housesim.compliance.kinds.house import HouseEdge
from housesim.compliance.kinds.paytables import ApprovedTables, LeastPayout, distance
from housesim.compliance.pack import Rule
from housesim.compliance.ranges import Range
from housesim.compliance.rulings import Standing
from housesim.compliance.subject import Lines, Subject
from housesim.core.odds import HIGHEST_ODDS

_USUAL_MOST_ODDS = 100
_SPARE_TRIES = 30


@dataclass(frozen=True)
class Goal:
    edge: Range
    hit_frequency: Range = field(default_factory=Range)
    deviation: Range = field(default_factory=Range)
    most_odds: int | None = None


@dataclass(frozen=True)
class Candidate:
    lines: Lines
    math: WagerMath
    distance: Fraction


class Designer:
    def __init__(self, subject: Subject, paytable: str, rules: Sequence[Rule], goal: Goal) -> None:
        self.subject, self.paytable, self.goal = subject, paytable, goal
        self.spot = subject.paytable_spots[paytable]
        self.wager, self._current = subject.wager_of(paytable), subject.paytables[paytable]
        self.most_odds = goal.most_odds or min(
            max(_USUAL_MOST_ODDS, 2 * math.ceil(max(self._current.values()))), HIGHEST_ODDS
        )
        self.own_rules = [rule for rule in rules if f"paytables.{paytable}" in rule.requirement.covers]
        self._requirements = [rule.requirement for rule in self.own_rules]
        # A rule that already fails for another reason is not this paytable's to mend.
        self._binding = [rule for rule in rules if rule in self.own_rules or not _fails(rule, subject)]
        self._trial = subject.trials(self.wager)[0]
        self._odds_for = partial(subject.odds_for, paytable)
        self._lists = [each for each in self._requirements if isinstance(each, ApprovedTables)]
        self.is_exhaustive = True
        """Turns false once a search may have missed a table that it should have given."""

    @property
    def keeps_to_a_list(self) -> bool:
        return bool(self._lists)

    @cached_property
    def current(self) -> Candidate:
        return self._measured(self._current)

    def closest(self, count: int) -> list[Candidate]:
        if self._lists:
            return [each for each in self._listed if each.math.house_edge in self.goal.edge][:count]
        window = self._model.sums_for(self.goal.edge, self._lawful_sums)
        found = self._lattice.closest(window, count + _SPARE_TRIES)
        if not (found.is_all or len(found.rows)):
            # A far and wide window holds too many tables, but its near end may not.
            self.is_exhaustive = False
            is_above = window.start > self._lattice.current @ self._lattice.weights
            found = self._lattice.nearest(window if is_above else window[::-1])
            if not len(found.rows):
                found = self._lattice.scaled_into(window, count + _SPARE_TRIES)
        fitting = (each for each in self._confirmed(found, count) if each.math.house_edge in self.goal.edge)
        candidates = list(islice(fitting, count))
        self.is_exhaustive &= len(candidates) == count or (found.is_all and len(found.rows) <= count + _SPARE_TRIES)
        return candidates

    def nearest(self) -> list[Candidate]:
        """For a goal that no table meets: the nearest edge below it and the nearest above, where there are any."""
        if self._lists:
            low, high = self.goal.edge.low, self.goal.edge.high
            below = [each for each in self._listed if low is not None and each.math.house_edge < low]
            above = [each for each in self._listed if high is not None and each.math.house_edge > high]
            below.sort(key=lambda each: -each.math.house_edge)
            above.sort(key=lambda each: each.math.house_edge)
            return [*below[:1], *above[:1]]
        lawful, nearest = self._lawful_sums, []
        wanted = self._model.sums_for(self.goal.edge, lawful)
        for sums in (range(wanted.stop, lawful.stop), range(wanted.start - 1, lawful.start - 1, -1)):
            found = self._lattice.nearest(sums)
            first = list(islice(self._confirmed(found, 1), 1))
            self.is_exhaustive &= found.is_all and bool(first or not len(found.rows))
            nearest += first
        return nearest

    @cached_property
    def _listed(self) -> list[Candidate]:
        tables = [
            lines
            for lines in self._lists[0].tables.values()
            if max(lines.values()) <= (self.goal.most_odds or math.inf)
        ]
        return sorted(self._admitted(map(self._measured, tables)), key=lambda each: each.distance)

    @cached_property
    def _model(self) -> LinearModel:
        return LinearModel(self._trial, self.paytable)

    @cached_property
    def _lattice(self) -> Lattice:
        lines, goal = self._model.lines, self.goal
        # Only a line that pushes can lower the hit frequency.
        floor = 1 if goal.hit_frequency.high is None else 0
        minimums = [each.least for each in self._requirements if isinstance(each, LeastPayout)]
        least = [max([floor, *(math.ceil(self._odds_for(line, each) or 0) for each in minimums)]) for line in lines]
        admits = partial(self._model.fits, hit_frequency=goal.hit_frequency, deviation=goal.deviation)
        current = np.array([self._current[line] for line in lines], float)
        return Lattice(self._model.weights, current, np.array(least, np.int64), self.most_odds, admits)

    @cached_property
    def _lawful_sums(self) -> range:
        sums = self._lattice.sums
        for each in self._requirements:
            if isinstance(each, HouseEdge):
                sums = self._model.sums_for(each.edge, sums)
        return sums

    def _confirmed(self, found: Found, count: int) -> Iterator[Candidate]:
        for row in found.rows[: count + _SPARE_TRIES]:
            odds = dict(zip(self._model.lines, map(Fraction, row.tolist()), strict=True))
            candidate = self._measured({**self._current, **odds})
            self.is_exhaustive &= candidate.math.house_edge == self._model.edge(row)
            yield from self._admitted([candidate])

    def _admitted(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        for candidate in candidates:
            figures, table = candidate.math, self.subject.paying(self.paytable, candidate.lines)
            if (
                figures.results.chance_of_winning in self.goal.hit_frequency
                and figures.standard_deviation in self.goal.deviation
                and not any(_fails(rule, table) for rule in self._binding)
            ):
                yield candidate

    def _measured(self, lines: Lines) -> Candidate:
        figures = self._trial.paying(self.paytable, lines).math_of(self.wager)
        return Candidate(lines, figures, distance(self._current, lines, self._odds_for))


def _fails(rule: Rule, subject: Subject) -> bool:
    ruling = rule.requirement.judge(subject)
    return ruling is not None and ruling.standing is Standing.FAIL


@dataclass(frozen=True)
class Design:
    """What a search found: the paytables that meet its goal or, if none does, those that come nearest."""

    designer: Designer
    jurisdiction: str | None
    candidates: Sequence[Candidate]
    nearest: Sequence[Candidate]
