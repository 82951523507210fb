"""Runs every statistical test on a table log, and reports the results that chance cannot account for."""

from dataclasses import dataclass

import polars as pl

from housesim.auditing.findings import FindingKind, findings_at, out_of_scope
from housesim.auditing.logs.settled_rows import SettledRows
from housesim.auditing.logs.state import LogAuditState
from housesim.auditing.logs.versions import RuleVersions
from housesim.auditing.statistics.deal import deal_tests
from housesim.auditing.statistics.hole_cards import HOLE_CARD_TEST, hole_card_tests
from housesim.auditing.statistics.row_expectations import RowExpectations, expectations_of
from housesim.auditing.statistics.shoe_expectations import WHY_NO_EXPECTATION, shoe_expectations
from housesim.auditing.statistics.significance import (
    FINDING_P_VALUE,
    NOTE_P_VALUE,
    CorrectedTests,
    TestResult,
    chance_in_words,
)
from housesim.auditing.statistics.win import WIN_TEST, GroupWins, RunningWin, running_win_of, win_tests, wins_by_group
from housesim.banked.solvers.shapes import Shape, shape_of
from housesim.core.words import counted, listed

_MAX_NAMES = 5
_CHECKS = {WIN_TEST: "win", HOLE_CARD_TEST: "hole_cards"}


@dataclass(frozen=True)
class LogStatistics:
    """A table log's statistics: the win against its expectation by group and over time, and every test result."""

    wins: list[GroupWins]
    """The whole log first, then by table, dealer and player where the log has more than one."""
    running_win: RunningWin
    tests: CorrectedTests
    redeals: int | None
    """How often each hand's hidden cards were dealt again to find its expectation. None where that is exact."""
    are_decisions_tested: bool
    why_no_expectation: str | None
    """Why the win has no expectation to be tested against, if it has none."""


def compute_statistics(
    state: LogAuditState, versions: RuleVersions, checked: SettledRows
) -> tuple[LogStatistics, RowExpectations | None]:
    """Test the win, the deal and the players' decisions, and add the findings and notes to `state`.

    The rows' expectations, if the win has any, are given apart, since they take too much memory to keep for the report.
    """
    untested: dict[str, list[str | None]] = {}
    # First, so that its arrays are freed before the expectations are made.
    of_the_deal = list(deal_tests(state, versions.settlers[0], untested))
    expectations, redeals, reason = _expectations(state, versions, checked)
    wins, running_win = list(wins_by_group(state, expectations)), running_win_of(state, expectations)
    results = [result for each in wins for result in win_tests(each, state)]
    results += [*(hole_card_tests(state, versions, expectations) if expectations.values else ()), *of_the_deal]
    tests = CorrectedTests(sorted(results, key=lambda result: (result.group, result.member or "")))
    _report(state, tests)
    _note_what_was_not_tested(state, wins[0], untested, bool(results), reason)
    if reason:
        state.coverage.append(out_of_scope("win", f"The win against its expectation is not checked: {reason}."))
    if not expectations.values:
        state.coverage.append(out_of_scope("hole_cards", _why_no_hole_card_test(state)))
    statistics = LogStatistics(wins, running_win, tests, redeals, bool(expectations.values), reason)
    return statistics, None if reason else expectations


def _expectations(
    state: LogAuditState, versions: RuleVersions, checked: SettledRows
) -> tuple[RowExpectations, int | None, str | None]:
    """Each row's expectation, the number of redeals that it rests on, and any reason why it cannot test the win."""
    if drawing := state.definition.drawing:
        expectations = shoe_expectations(state, versions, checked, is_known=not drawing.actions)
        return expectations, None, WHY_NO_EXPECTATION if drawing.actions else None
    if shape_of(state.definition.cards) is Shape.SMALL_HANDS:
        return expectations_of(state, versions, checked), None, None
    # Numba is slow to import, and a log of small hands needs none of it.
    from housesim.auditing.statistics.redeals import REDEALS, expectations_by_redeals, why_no_redeals

    reason = why_no_redeals(state, checked.rows)
    return expectations_by_redeals(state, versions, checked, is_possible=not reason), REDEALS, reason


def _why_no_hole_card_test(state: LogAuditState) -> str:
    test = f"The test of {HOLE_CARD_TEST.lower()} does not apply to {state.definition.name}"
    if state.definition.drawing:
        return f"{test}, which is dealt from a shoe."
    if not state.definition.has_dealer:
        return f"{test}, in which the dealer has no hand."
    return f"{test}: it is for up to three cards a side, with no board. The test of each player's win stands in."


def _report(state: LogAuditState, tests: CorrectedTests) -> None:
    """Report significant results as findings and weak ones as notes. A table's tests of the deal make one finding."""
    signs: dict[tuple[str, str | None, str], list[TestResult]] = {}
    for result in tests.results:
        if tests.corrected(result.p_value) < NOTE_P_VALUE:
            signs.setdefault((result.group, result.member, _CHECKS.get(result.name, "deal")), []).append(result)
    files = {sheet.file for sheet in state.log.sheets}
    for (group, member, check), results in signs.items():
        results.sort(key=lambda result: result.p_value)
        chance = tests.corrected(results[0].p_value)
        subject = f"{member}: " if group == "seat" else f"{group} {member or 'not named'}: " if group else ""
        allowance = f"allowing for the {counted(len(tests.results), 'test')} made"
        message = f"{subject}{'; '.join(result.evidence for result in results)}"
        odds = f"the chance of that in honest play, {allowance}, is {chance_in_words(chance)}"
        if chance < FINDING_P_VALUE:
            place = {"file": min(files) if len(files) == 1 else None, "check": check, "seat": results[0].seat}
            place["table"] = results[0].table or _only_table(state)
            place |= {group: member} if group in ("table", "dealer", "player") else {}
            state.found.append(
                findings_at(pl.DataFrame([{**place, "message": f"{message}; {odds}"}]), FindingKind.STATISTICAL)
            )
        else:
            state.notes.append(f"A weak sign, and no finding: {message}; {odds}.")


def _only_table(state: LogAuditState) -> str | None:
    """A finding about the whole of a log that has one table is about that table."""
    tables = state.log.tables.written
    return tables[1] if len(tables) == 2 else None


def _note_what_was_not_tested(
    state: LogAuditState, whole: GroupWins, untested: dict[str, list[str | None]], any_test: bool, reason: str | None
) -> None:
    if not any_test and not whole.is_large_enough[0] and not (reason and untested):
        state.notes.append(f"Too little data for any statistical test: {counted(int(whole.rows[0]), 'hand')} checked.")
        return
    if not whole.is_tested[0]:
        usual = "too many hands could not be checked" if whole.is_large_enough[0] else "there is too little data"
        state.notes.append(f"The win was not tested against its expectation: {reason or usual}.")
    for why, tables in untested.items():
        names = sorted(filter(None, tables))
        where = f" at {listed(names) if len(names) <= _MAX_NAMES else counted(len(names), 'table')}" if names else ""
        state.notes.append(f"The deal was not tested{where}: {why}.")
