"""Searches for paytables that meet a goal and a pack's rules, and confirms each with the exact math."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice

import numpy as np

from housesim.banked.exact import WagerMath
from housesim.compliance.designing.search import LinearModel, OddsSearch, Rows, SearchResult
from housesim.compliance.kinds.paytables import ApprovedTables, MinimumPayout, distance
from housesim.compliance.kinds.wagers import HouseEdge
from housesim.compliance.pack import Rule
from housesim.compliance.ranges import Range
from housesim.compliance.requirement import CheckStatus, RuleResult
from housesim.compliance.table import Lines, TableUnderReview
from housesim.core.odds import HIGHEST_ODDS

_DEFAULT_MAX_ODDS = 100
_SPARE_TRIES = 30
_MAX_FITS = 4
_ROUND_ODDS = frozenset(
    [*range(13), *range(15, 51, 5), 60, 70, 75, 80, 90]
    + [digits * 10**zeros for digits in (100, 125, 150, 200, 250, 300, 400, 500, 600, 750) for zeros in range(4)]
)
# Two paytables really differ if they pay at least this share of the bet on other lines, or in other amounts.
_REAL_DIFFERENCE = 0.002
_ROWS_TO_CHOOSE_FROM = 3_000


@dataclass(frozen=True)
class Goal:
    """What a designed paytable must meet: ranges for its figures, and the maximum odds of a line."""

    edge: Range
    hit_frequency: Range = field(default_factory=Range)
    deviation: Range = field(default_factory=Range)
    max_odds: int | None = None
    has_round_odds: bool = True
    """Whether to offer only odds that suit the felt, and only tables that really differ."""
    lines: Mapping[str, Range] = field(default_factory=dict)
    """The odds that some lines may have."""

    def allows(self, lines: Lines) -> bool:
        """Whether each line is within its own bounds."""
        return all(key in lines and lines[key] in bounds for key, bounds in self.lines.items())


@dataclass(frozen=True)
class Candidate:
    """A paytable that the search found, with its exact figures and its distance from the current one."""

    lines: Lines
    math: WagerMath
    distance: Fraction


class Designer:
    """Searches for other odds on one paytable of a table that meet a goal and keep to a pack's rules."""

    def __init__(
        self,
        table: TableUnderReview,
        paytable: str,
        rules: Sequence[Rule],
        goal: Goal,
        scenario: TableUnderReview | None = None,
    ) -> None:
        self.table, self.paytable, self.goal = table, paytable, goal
        self.spot = table.paytable_spots[paytable]
        self.wager, self._current = table.wager_of(paytable), table.paytables[paytable]
        self.max_odds = goal.max_odds or min(
            max(_DEFAULT_MAX_ODDS, 2 * math.ceil(max(self._current.values()))), HIGHEST_ODDS
        )
        self.own_rules = [rule for rule in rules if f"paytables.{paytable}" in rule.requirement.covers]
        self._requirements = [rule.requirement for rule in self.own_rules]
        # A rule that already fails for another reason is not this paytable's to mend.
        self._binding = [rule for rule in rules if rule in self.own_rules or not _failure(rule, table)]
        self._scenario = scenario or table.scenarios(self.wager)[0]
        # The search is over whole odds, so a line that is locked at 3 to 2 stays out of it.
        self._fixed = [
            key
            for key, odds in self._current.items()
            if odds.denominator > 1 and goal.lines.get(key) == Range(odds, odds)
        ]
        self._odds_for = partial(table.odds_for, paytable)
        self._lists = [each for each in self._requirements if isinstance(each, ApprovedTables)]
        self.is_exhaustive = True
        """Turns false once a search may have missed a table that it should have given."""
        self.obstacle: tuple[Candidate, Rule, RuleResult] | None = None
        """The first paytable found that meets the goal and breaks a rule, with that rule and its result."""

    @property
    def uses_approved_tables(self) -> bool:
        """Whether a rule lists the approved tables, so that only those are searched."""
        return bool(self._lists)

    @cached_property
    def current(self) -> Candidate:
        """The table's own paytable, with its figures."""
        return self._measured(self._current)

    def closest(self, count: int) -> list[Candidate]:
        """Up to `count` paytables that meet the goal, closest to the current one first."""
        if self._lists:
            return [each for each in self._listed if each.math.house_edge in self.goal.edge][:count]
        if not self._has_choices:
            return []
        for _ in range(_MAX_FITS):
            found = self._closest_by_the_model(count)
            if not (len(found.rows) and self._fit_again(found.rows[0])):
                break
        fitting = (each for each in self._confirmed(found, count) if each.math.house_edge in self.goal.edge)
        candidates = list(islice(fitting, count))
        self.is_exhaustive &= len(candidates) == count or (found.is_all and len(found.rows) <= count + _SPARE_TRIES)
        return candidates

    def _fit_again(self, row: Rows) -> bool:
        """Fit the model to these odds if they miss the goal because they change the play. Gives whether it did."""
        candidate = self._measured(self._lines_of(row))
        edge = candidate.math.house_edge
        if edge == self._model.edge(row) or edge in self.goal.edge or self.table.house_table.payout_cap is not None:
            return False
        self.is_exhaustive = False
        self._model = LinearModel(
            self._scenario.with_paytable(self.paytable, candidate.lines), self.paytable, self._fixed
        )
        del self._search, self._allowed_sums
        return True

    def _lines_of(self, row: Rows) -> Lines:
        return {**self._current, **dict(zip(self._model.lines, map(Fraction, row.tolist()), strict=True))}

    def _closest_by_the_model(self, count: int) -> SearchResult:
        window = self._model.sums_for(self.goal.edge, self._allowed_sums)
        wanted = _ROWS_TO_CHOOSE_FROM if self.goal.has_round_odds and count > 1 else count + _SPARE_TRIES
        found = self._search.closest(window, wanted)
        if not (found.is_all or len(found.rows)):
            # A far and wide window holds too many tables, but its near end may not.
            self.is_exhaustive = False
            is_above = window.start > self._search.current @ self._search.weights
            found = self._search.nearest(window if is_above else window[::-1])
            if not len(found.rows):
                found = self._search.scaled_into(window, wanted)
        return self._really_different(found, count + _SPARE_TRIES) if self.goal.has_round_odds else found

    def _really_different(self, found: SearchResult, count: int) -> SearchResult:
        """The closest table, then the closest that really differs from it, and so on."""
        left, kept = found.rows, list[Rows]()
        while len(left) and len(kept) <= count:
            kept.append(left[0])
            left = left[self._model.moved(left, left[0]) >= _REAL_DIFFERENCE]
        return SearchResult(np.array(kept, np.int64).reshape(len(kept), found.rows.shape[1]), found.is_all)

    def nearest(self) -> list[Candidate]:
        """The paytables with the nearest edge below the goal and the nearest above, for a goal that none meets."""
        if self._lists:
            low, high = self.goal.edge.low, self.goal.edge.high
            below = [each for each in self._listed if low is not None and each.math.house_edge < low]
            above = [each for each in self._listed if high is not None and each.math.house_edge > high]
            below.sort(key=lambda each: -each.math.house_edge)
            above.sort(key=lambda each: each.math.house_edge)
            return [*below[:1], *above[:1]]
        if not self._has_choices:
            return []
        allowed, nearest = self._allowed_sums, []
        wanted = self._model.sums_for(self.goal.edge, allowed)
        for sums in (range(wanted.stop, allowed.stop), range(wanted.start - 1, allowed.start - 1, -1)):
            found = self._search.nearest(sums)
            first = list(islice(self._confirmed(found, 1), 1))
            self.is_exhaustive &= found.is_all and bool(first or not len(found.rows))
            nearest += first
        return nearest

    @cached_property
    def _listed(self) -> list[Candidate]:
        tables = [
            lines
            for lines in self._lists[0].tables.values()
            if max(lines.values()) <= (self.goal.max_odds or math.inf) and self.goal.allows(lines)
        ]
        return sorted(self._admitted(map(self._measured, tables)), key=lambda each: each.distance)

    @cached_property
    def _model(self) -> LinearModel:
        return LinearModel(self._scenario, self.paytable, self._fixed)

    @cached_property
    def _search(self) -> OddsSearch:
        lines, goal = self._model.lines, self.goal
        # Only a line that pushes can lower the hit frequency.
        floor = 1 if goal.hit_frequency.high is None else 0
        minimums = [each.minimum for each in self._requirements if isinstance(each, MinimumPayout)]
        minimum = [max([floor, *(math.ceil(self._odds_for(line, each) or 0) for each in minimums)]) for line in lines]
        admits = partial(self._model.fits, hit_frequency=goal.hit_frequency, deviation=goal.deviation)
        current = np.array([self._current[line] for line in lines], float)
        return OddsSearch(self._model.weights, current, list(map(self._choices, lines, minimum)), admits)

    def _choices(self, line: str, minimum: int) -> Rows:
        """The odds that a line may have. Its present odds and the ends of its own bounds count as round."""
        bounds = self.goal.lines.get(line, Range())
        least = max(minimum, math.ceil(bounds.low or 0))
        most = self.max_odds if bounds.high is None else math.floor(bounds.high)
        if not self.goal.has_round_odds:
            return np.arange(least, most + 1)
        own = (each for each in (self._current[line], bounds.low, bounds.high) if each and each.denominator == 1)
        # A progressive's felt gives its odds "for 1".
        on_the_felt = {*(odds - self.spot.keeps_stake for odds in _ROUND_ODDS), *map(int, own)}
        return np.array(sorted(odds for odds in on_the_felt if least <= odds <= most), np.int64)

    @property
    def _has_choices(self) -> bool:
        """Whether some line can be varied, and the bounds leave every line some odds."""
        unvaried = {key: bounds for key, bounds in self.goal.lines.items() if key not in self._model.lines}
        is_open = all(self._current[key] in bounds for key, bounds in unvaried.items())
        return bool(self._model.lines) and is_open and all(map(len, self._search.choices))

    @cached_property
    def _allowed_sums(self) -> range:
        sums = self._search.sums
        for each in self._requirements:
            if isinstance(each, HouseEdge):
                sums = self._model.sums_for(each.allowed, sums)
        return sums

    def _confirmed(self, found: SearchResult, count: int) -> Iterator[Candidate]:
        for row in found.rows[: count + _SPARE_TRIES]:
            candidate = self._measured(self._lines_of(row))
            self.is_exhaustive &= candidate.math.house_edge == self._model.edge(row)
            yield from self._admitted([candidate])

    def _admitted(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        for candidate in candidates:
            figures, table = candidate.math, self.table.with_paytable(self.paytable, candidate.lines)
            if (
                figures.results.chance_of_winning not in self.goal.hit_frequency
                or figures.standard_deviation not in self.goal.deviation
            ):
                continue
            broken = next(((rule, result) for rule in self._binding if (result := _failure(rule, table))), None)
            if broken is None:
                yield candidate
            elif self.obstacle is None and figures.house_edge in self.goal.edge:
                self.obstacle = candidate, *broken

    def _measured(self, lines: Lines) -> Candidate:
        figures = self._scenario.with_paytable(self.paytable, lines).math_of(self.wager)
        return Candidate(lines, figures, distance(self._current, lines, self._odds_for))


def _failure(rule: Rule, table: TableUnderReview) -> RuleResult | None:
    result = rule.evaluate(table)
    return result if result and result.status is CheckStatus.FAIL else None


@dataclass(frozen=True)
class Design:
    """What a search found: the paytables that meet its goal or, if none does, those that come nearest."""

    designer: Designer
    jurisdiction: str | None
    candidates: Sequence[Candidate]
    nearest: Sequence[Candidate]
