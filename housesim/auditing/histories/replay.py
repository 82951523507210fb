"""Finds one hand in a hand history and checks it, for `replay`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from housesim.auditing.findings import Finding
from housesim.auditing.histories.audit import conflict_finding
from housesim.auditing.histories.checker import HandChecker
from housesim.auditing.histories.duplicates import DuplicateFinder, Place
from housesim.auditing.histories.hand_rules import HandRules, HandRulesLookup
from housesim.auditing.histories.results import HandCheckResult
from housesim.auditing.inputs import InputFile
from housesim.auditing.rule_book import RuleBook
from housesim.config.changes import table_key
from housesim.core.errors import InputError, Problem
from housesim.core.words import listed, quoted
from housesim.records.formats import HistoryFormat
from housesim.records.histories.hand import HandRecord, UnreadHand
from housesim.records.histories.reading import read_hands
from housesim.records.text import UnreadableError, text_blocks

_MAX_LINES_NAMED = 10


class ReplayedHistory(NamedTuple):
    """One recorded poker hand, with the rules that it was checked against and what the check found."""

    file: InputFile
    record: HandRecord
    rules: HandRules
    result: HandCheckResult
    findings: list[Finding]


def replay_history(
    file: InputFile, rules: RuleBook | None, *, hand: str | None, line: int | None, table: str | None
) -> ReplayedHistory:
    """Find one hand in a history by its id, any of its lines or its table, and check it.

    Raises InputError unless exactly one hand matches.
    """
    lookup = HandRulesLookup(rules)
    try:
        record, result, conflict = _checked(file, lookup, _first_line(file, lookup, hand, line, table))
    except UnreadableError as error:
        raise InputError(Problem(str(error), file.label, error.line)) from None
    findings = [*result.findings, conflict_finding(record, conflict)] if conflict else result.findings
    return ReplayedHistory(file, record, lookup.rules_for_hand(record), result, findings)


def _hands(file: InputFile, lookup: HandRulesLookup) -> Iterator[HandRecord | UnreadHand]:
    assert isinstance(file.format, HistoryFormat)
    return read_hands(file.path, file.label, file.format, house_currency=lookup.currency)


def _first_line(file: InputFile, lookup: HandRulesLookup, hand: str | None, line: int | None, table: str | None) -> int:
    found: dict[int, str | None] = {}
    duplicates, wanted = DuplicateFinder(), hand and hand.strip().removeprefix("#")
    for record in _hands(file, lookup):
        if line is not None and record.line > line:
            break
        own_table = record.table if isinstance(record, HandRecord) else None
        is_wanted = wanted in (None, record.hand) and (table is None or table_key(table) == table_key(own_table or ""))
        if line is not None:
            found = {record.line: own_table} if is_wanted else {}
        elif is_wanted and (isinstance(record, UnreadHand) or duplicates.enter(record) is not True):
            found[record.line] = own_table
    if line is not None and not any(
        line < block.first_line + block.content.count(b"\n") for block in text_blocks(file.path)
    ):
        raise InputError(Problem(f"has no line {line:,}; give a line within a hand", file.label))
    if len(found) == 1:
        return next(iter(found))
    asked = (f"hand {quoted(hand)}" if hand else "hand") + (f" at table {quoted(table)}" if table else "")
    if not found:
        raise InputError(Problem(f"has no {asked}{' at this line' * (line is not None)}; check it", file.label, line))
    lines = [*map(str, list(found)[:_MAX_LINES_NAMED]), *(["more"] if len(found) > _MAX_LINES_NAMED else [])]
    option = "--line or --table" if len(set(found.values())) > 1 else "--line"
    raise InputError(Problem(f"has more than one {asked}, at lines {listed(lines)}; choose with {option}", file.label))


def _checked(
    file: InputFile, lookup: HandRulesLookup, first_line: int
) -> tuple[HandRecord, HandCheckResult, Place | None]:
    """Check the hand that starts at `first_line`, after those before it, so that it is read as an audit reads it."""
    checker, duplicates = HandChecker(lookup), DuplicateFinder()
    for record in _hands(file, lookup):
        if isinstance(record, HandRecord):
            seen, result = duplicates.enter(record), checker.check(record)
            if record.line == first_line:
                return record, result, seen if isinstance(seen, Place) else None
        elif record.line == first_line:
            raise InputError(replace(record.problem, message=f"this hand cannot be replayed: {record.problem.message}"))
    raise InputError(Problem("changed while it was being read; try again", file.label))
