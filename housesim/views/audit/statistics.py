"""A table log's actual win against its expected win, and the statistical tests of the deal and the decisions."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from housesim.auditing.statistics.deal import MIN_DEALS
from housesim.auditing.statistics.hole_cards import MIN_DEPARTURES
from housesim.auditing.statistics.significance import FINDING_P_VALUE, NOTE_P_VALUE, CorrectedTests, chance_in_words
from housesim.auditing.statistics.summary import LogStatistics
from housesim.auditing.statistics.win import MIN_ROWS, WIN_TEST, GroupWins
from housesim.core.money import Currency
from housesim.core.words import counted
from housesim.document.charts import Axis, Band, BandChart, BarChart, Series
from housesim.document.model import Block, Section
from housesim.document.tables import Cell, Column, Kind, Status, Table, Tone
from housesim.engine.statistics import Z_95, Z_999

_RowsByGroup = dict[str, list[tuple[Any, ...]]]

_MAX_SHOWN = 50
_MAX_BARS = 24
_AS_EXPECTED = Status("as_expected", "As expected", Tone.GOOD)
_WEAK_SIGN = Status("weak_sign", "Weak sign", Tone.UNSURE)
_FINDING = Status("finding", "Finding", Tone.BAD)
_TOO_LITTLE = Status("too_little_data", "Too little data", Tone.UNSURE)
_NOT_TESTED = Status("not_tested", "Not tested", Tone.UNSURE)
_NOT_CHECKED = Status("not_checked", "Not checked", Tone.UNSURE)
_WIN_COLUMNS = (
    Column("hands", "Hands", Kind.COUNT),
    Column("house_win", "Win, as recorded", Kind.MONEY),
    Column("house_win_due", "Win, as due", Kind.MONEY),
    Column("expected", "Expected", Kind.MEAN),
    Column("band", "95% band (±)", Kind.MEAN),
    Column("score", "z-score", Kind.SCORE),
    Column("status", "Status"),
)
_TEST_COLUMNS = (
    Column("test", "Test"),
    Column("of", "Of"),
    Column("evidence", "What was seen"),
    Column("chance", "Chance, corrected"),
    Column("status", "Status"),
)


def statistics_part(statistics: LogStatistics, currency: Currency) -> tuple[dict[str, Any], list[Section]]:
    """The JSON and the sections on the actual and expected win, overall and by group, and on each test."""
    rows = {wins.group: _win_rows(wins, statistics, currency) for wins in statistics.wins}
    return _data(statistics, rows), list(_sections(statistics, rows, currency))


def _data(statistics: LogStatistics, rows: _RowsByGroup) -> dict[str, Any]:
    tests = statistics.tests
    keys = ["name", *(column.key for column in _WIN_COLUMNS)]
    wins = {
        group: [dict(zip(keys, (*row[:-1], row[-1].name), strict=True)) for row in own] for group, own in rows.items()
    }
    return {
        "win": next(iter(wins.pop("")), None),
        **({"redeals": statistics.redeals} if statistics.redeals else {}),
        **{f"win_by_{group}": wins.get(group, []) for group in ("table", "dealer", "player")},
        "tests": [
            {
                "test": result.name,
                "group": result.group or None,
                "name": result.member,
                "chance": result.p_value,
                "corrected_chance": tests.corrected(result.p_value),
                "status": _status(tests, result.p_value).name,
            }
            for result in tests.results
        ],
    }


def _sections(statistics: LogStatistics, rows: _RowsByGroup, currency: Currency) -> Iterator[Section]:
    if not statistics.wins[0].rows[0]:
        return
    basis = "The expectation is exact for the bets and the decisions that were made."
    if statistics.redeals:
        basis = (
            "The expectation is for the bets that were made and the cards seen at the last decision, so it is not the "
            f"game's theoretical win. It is the mean over each hand's real hidden cards and {statistics.redeals} other "
            "deals of them."
        )
    method = (
        f"{basis} The test is of the win as due, so that a wrong payout does not count twice. It needs {MIN_ROWS} "
        "hands, or more if a rare prize skews them."
    )
    tables = [
        Table(
            "win",
            f"By {wins.group}" if wins.group else "",
            (Column("name", wins.group.capitalize() or "Rows"), *_WIN_COLUMNS),
            rows[wins.group],
            scopes=[{"by": wins.group or "log"}],
            is_detail=wins.group in ("dealer", "player"),
            max_shown=_MAX_SHOWN,
        )
        for wins in statistics.wins
    ]
    blocks: list[Block] = [f"The win is not checked against an expectation: {statistics.why_no_expectation}."]
    if not statistics.why_no_expectation:
        blocks = [method, *_charts(statistics, currency)]
    yield Section("Win against expectation", [*blocks, *tables], in_terminal=False)
    yield Section(
        "Statistical tests", list(_tests(statistics.tests, statistics.are_decisions_tested)), in_terminal=False
    )


def _win_rows(wins: GroupWins, statistics: LogStatistics, currency: Currency) -> list[tuple[Any, ...]]:
    """A table row for each member of a group: gaming tables by name, dealers and players by largest z-score."""
    members = sorted(np.flatnonzero(wins.rows).tolist(), key=lambda member: wins.members[member] or "")
    if wins.group != "table":
        members.sort(key=lambda member: -round(abs(wins.scores[member] or 0), 6))
    return [
        (
            wins.members[member] or ("Not named" if wins.group else "All"),
            int(wins.rows[member]),
            currency.decimal(wins.recorded[member]),
            currency.decimal(wins.due[member]),
            *_expectation(wins, member, statistics, currency),
        )
        for member in members
    ]


def _expectation(wins: GroupWins, member: int, statistics: LogStatistics, currency: Currency) -> tuple[Cell, ...]:
    if statistics.why_no_expectation:
        return None, None, None, _NOT_CHECKED
    status = _NOT_TESTED if wins.is_large_enough[member] else _TOO_LITTLE
    if wins.is_large_enough[member] and wins.is_complete_enough[member]:
        status = _status(statistics.tests, wins.p_value[member])
    expected, band = map(currency.approximate, (wins.expected[member], Z_95 * wins.deviation[member]))
    return expected, band, wins.scores[member], status


def _status(tests: CorrectedTests, chance: float) -> Status:
    corrected = tests.corrected(chance)
    return _FINDING if corrected < FINDING_P_VALUE else _WEAK_SIGN if corrected < NOTE_P_VALUE else _AS_EXPECTED


def _charts(statistics: LogStatistics, currency: Currency) -> Iterator[Block]:
    run, scale, axis = statistics.running_win, 10**currency.places, Axis(f"House win ({currency.code})")
    bands = [
        Band(label, *(((run.expected + sign * score * run.deviation) / scale).tolist() for sign in (-1, 1)))
        for label, score in (("99.9%", Z_999), ("95%", Z_95))
    ]
    yield BandChart(
        "The house's win over time",
        "The bands are where the running total should lie at any one point. In order of time, or else table by table.",
        Axis("Hands"),
        axis,
        run.hands.tolist(),
        Series("Expected", (run.expected / scale).tolist()),
        bands,
        Series("Recorded", (run.recorded / scale).tolist()),
    )
    for wins in (wins for wins in statistics.wins if wins.group == "table"):
        busiest = sorted(np.flatnonzero(wins.rows), key=lambda member: (-wins.rows[member], wins.members[member] or ""))
        drawn = sorted(busiest[:_MAX_BARS], key=lambda member: wins.members[member] or "")
        yield BarChart(
            "The house's win by table",
            f"The {len(drawn)} busiest tables."
            if len(drawn) < len(busiest)
            else "The table below has the band of each.",
            "Table",
            axis,
            [wins.members[member] or "Not named" for member in drawn],
            Series("Expected", [wins.expected[member] / scale for member in drawn]),
            Series("Recorded", [wins.recorded[member] / scale for member in drawn]),
        )


def _tests(tests: CorrectedTests, are_decisions_tested: bool) -> Iterator[Block]:
    decisions = f", and a player's decisions from {MIN_DEPARTURES} departures from best play"
    yield (
        f"{counted(len(tests.results), 'test')} could be made, and each chance is multiplied by that number. "
        f"Under 1 in {1 / FINDING_P_VALUE:,.0f} is a finding, and under 1 in {1 / NOTE_P_VALUE:,.0f} a weak sign. "
        f"A table's deal is tested from {MIN_DEALS} deals{decisions * are_decisions_tested}."
    )
    results = sorted(
        (result for result in tests.results if result.name != WIN_TEST), key=lambda result: round(result.p_value, 12)
    )
    rows: list[tuple[Cell, ...]] = [
        (
            result.name,
            result.member or "The log",
            result.evidence,
            chance_in_words(tests.corrected(result.p_value)),
            _status(tests, result.p_value),
        )
        for result in results
    ]
    if rows:
        is_quiet = rows[0][-1] == _AS_EXPECTED
        yield Table(
            "tests",
            "The deal and the decisions, least likely first",
            _TEST_COLUMNS,
            rows,
            is_detail=is_quiet,
            max_shown=_MAX_SHOWN,
        )
