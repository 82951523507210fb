"""A compliance review as JSON keys and as pages: alone for `check`, or added to a run or an audit."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from housesim.banked.exact import TableMath
from housesim.compliance.pack import Statement
from housesim.compliance.requirement import CheckStatus
from housesim.compliance.review import Check, Review
from housesim.compliance.table import TableUnderReview
from housesim.core.errors import Problem
from housesim.core.words import Labeled, counted, listed
from housesim.document.model import Block, CommandResult, Document, Facts, Figure, Section, Verdict
from housesim.document.tables import Cell, Column, Kind, Status, Table, Tone
from housesim.game_interface import NonBankedGame
from housesim.views.games import charged_table_in_words
from housesim.views.heading import UNCHECKED_JURISDICTION, identity_data, of_game
from housesim.views.house.odds import PlacedWager, odds_section
from housesim.views.house.progressive import progressive_part
from housesim.views.house.report_part import ReportPart
from housesim.views.house.rules import rules_in_words
from housesim.views.house.seats import grouped, seat_in_words
from housesim.views.house.sheet import sheet_section

_STATUSES = {
    CheckStatus.FAIL: Status(CheckStatus.FAIL.value, "Fail", Tone.BAD),
    CheckStatus.NOT_CHECKED: Status(CheckStatus.NOT_CHECKED.value, "Not checked", Tone.UNSURE),
    CheckStatus.PASS: Status(CheckStatus.PASS.value, "Pass", Tone.GOOD),
}
_SOURCE_COLUMNS = (Column("citation", "Citation"), Column("evidence", "Evidence"))
_CHECK_COLUMNS = (
    Column("id", "Check"),
    Column("status", "Status"),
    Column("expected", "Required"),
    Column("actual", "Found"),
)
_EDGE_COLUMNS = (
    Column("wager", "Wager"),
    Column("house_edge", "House edge", Kind.RATE),
    Column("house_edge_exact", "Exactly", Kind.FRACTION),
)
_EVIDENCE = (
    "Primary evidence was read in a copy of the rule's own text, which may be partial or out of date. Secondary "
    "evidence was read in an account of the rule. housesim is a tool for checking, and is not legal advice."
)


def review_data(review: Review) -> dict[str, Any]:
    """The JSON keys of a review."""
    return {
        "status": review.status,
        "jurisdiction": review.jurisdiction,
        "checks": [_check_data(check) for check in review.checks],
        "not_applicable": [rule.id for rule in review.inapplicable_rules],
        "notes": [_statement_data(note) for note in review.notes],
    }


def check_view(table: TableUnderReview, review: Review) -> CommandResult:
    """The result of `check`: each rule's verdict, and the edge of each wager that the table offers."""
    settings = table.game.settings
    edges = [(Labeled(each.figures.wager.name, each.label), each.figures.house_edge) for each in offered_wagers(table)]
    warnings = [
        Problem(f"{wager.label} favors the player, with a house edge of {Kind.RATE.show(edge)}")
        for wager, edge in edges
        if edge < 0
    ]
    sections = [_review_section(review, "Checks", in_full=True), _rules_section(review)]
    if isinstance(table.game, NonBankedGame):
        sections.append(Section("The table", [Facts("", charged_table_in_words(table.game))]))
    else:
        computed = [wager.name for wager in table.house_table.computed_wagers]
        rows: list[tuple[Cell, ...]] = [
            (wager, edge, None if wager.name in computed else edge) for wager, edge in edges
        ]
        blocks: list[Block] = [Table("offered_wagers", "", _EDGE_COLUMNS, rows, note="Exact, under optimal play.")]
        if not table.house_table.seats:
            blocks.append(Facts("Rules", rules_in_words(table.house_table.rules)))
        own = _progressive_part(table)
        warnings += map(Problem, own.warnings)
        sections += [Section("Wagers offered", blocks), *own.sections, offered_odds_section(table)]
        if table.house_table.seats:
            sections.append(replace(sheet_section(TableMath(table.house_table)), in_terminal=False))
    figures = [Figure(shown.label, str(review.count(status))) for status, shown in _STATUSES.items()]
    subtitle = f"Checked against the rule pack for {review.jurisdiction}"
    document = Document("Compliance check", settings.name, subtitle, sections, _verdict(review), figures)
    return CommandResult(
        {**identity_data(settings), **review_data(review)}, document, review.status == "pass", warnings
    )


def _progressive_part(table: TableUnderReview) -> ReportPart:
    """The sections and warnings on a progressive's break-even meter, whether or not a seat bets it."""
    unplaced = [wager for wager in table.offered_wagers if wager not in table.house_table.placed_wagers]
    tables = [table, *(scenario for wager in unplaced for scenario in table.possible_scenarios(wager))]
    return max((progressive_part(each.house_table) for each in tables), key=lambda remarks: len(remarks.sections))


def with_review(result: CommandResult, review: Review | None) -> CommandResult:
    """Add a review to the result of a run or an audit, leaving its exit code alone.

    A failed rule takes the headline from anything but another failure.
    """
    if review is None:
        return replace(result, data={**result.data, "compliance": None})
    verdict, own = result.document.verdict, _verdict(review)
    assert verdict is not None
    details = [detail for detail in verdict.details if not detail.startswith(UNCHECKED_JURISDICTION)]
    verdict = replace(verdict, details=[*details, f"Compliance, {review.jurisdiction}. {own.headline}"])
    section = _review_section(review, "Compliance", in_full=False)
    sections = [*result.document.sections, replace(section, in_terminal=review.status != "pass")]
    if review.status == "fail":
        if verdict.tone is not Tone.BAD:
            headline = f"The table's rules do not comply in {review.jurisdiction}."
            verdict = Verdict(Tone.BAD, headline, [verdict.headline, *verdict.details])
        sections = [section, *result.document.sections]
    document = replace(result.document, verdict=verdict, sections=sections)
    return replace(result, data={**result.data, "compliance": review_data(review)}, document=document)


def _statement_data(statement: Statement) -> dict[str, Any]:
    return asdict(statement) | {"evidence": statement.evidence and statement.evidence.value}


def _check_data(check: Check) -> dict[str, Any]:
    result = check.result
    return {
        "id": check.id,
        "status": result.status.value,
        **_statement_data(check.statement),
        "expected": result.expected,
        "actual": result.actual,
        "remedy": result.remedy,
        "remedy_keys": dict(result.remedy_keys),
        "scope": check.scope,
    }


def _verdict(review: Review) -> Verdict:
    failed, unknown, passed = map(review.count, _STATUSES)
    parts = {"failed": failed, "could not be made": unknown, "passed": passed}
    tally = f"of {counted(len(review.checks), 'check')}, " + listed(
        f"{number} {words}" for words, number in parts.items() if number
    )
    details = ["A pack holds only some of a place's rules. Whatever is not listed here was not examined."]
    if review.status == "pass":
        return Verdict(Tone.GOOD, f"Pass: {counted(passed, 'check')} made, and none failed.", details)
    return Verdict(Tone.BAD if failed else Tone.UNSURE, f"{review.status.capitalize()}: {tally}.", details)


def _review_section(review: Review, title: str, in_full: bool) -> Section:
    checks = sorted(review.checks, key=lambda check: list(_STATUSES).index(check.result.status))
    rows = [
        (
            _label(check),
            _STATUSES[check.result.status],
            check.result.expected or "not known",
            check.result.actual,
            *_source_cells(check.statement),
        )
        for check in checks
    ]
    blocks: list[Block] = [*_faults(checks), Table("compliance", "", (*_CHECK_COLUMNS, *_SOURCE_COLUMNS), rows)]
    if review.inapplicable_rules:
        names = listed(rule.id for rule in review.inapplicable_rules)
        blocks.append(f"These rules are about something that the table does not offer: {names}.")
    if review.notes and in_full:
        duties = [(note.says, *_source_cells(note)) for note in review.notes]
        columns = (Column("says", "Duty"), *_SOURCE_COLUMNS)
        blocks.append(Table("compliance_notes", "Duties that a config cannot show", columns, duties))
    return Section(title, [*blocks, _EVIDENCE])


def _rules_section(review: Review) -> Section:
    rows = [(_label(check), check.statement.says, check.result.remedy) for check in review.checks]
    columns = (Column("id", "Check"), Column("says", "Rule"), Column("remedy", "What to do"))
    return Section("The rules", [Table("compliance_rules", "", columns, rows)], in_terminal=False)


def _faults(checks: Sequence[Check]) -> Iterator[Facts]:
    for check in checks:
        result = check.result
        if result.status is not CheckStatus.PASS:
            label = "Smallest change" if result.status is CheckStatus.FAIL else "What to do"
            entries = {"Rule": check.statement.says, label: result.remedy or ""}
            yield Facts(f"{_STATUSES[result.status].label}: {_label(check)}", entries)


def _label(check: Check) -> str:
    return f"{check.id}, {check.scope}" if check.scope else check.id


def _source_cells(statement: Statement) -> tuple[Cell, Cell]:
    return statement.citation, statement.evidence and statement.evidence.value


def with_offered_odds(
    result: CommandResult, table: TableUnderReview, has_changes: bool, is_one_of_several: bool
) -> CommandResult:
    """Add the odds of every offered wager of one game to the report of an audit."""
    section = offered_odds_section(table, has_changes)
    sections = [
        *result.document.sections,
        of_game(section, table.house_table.definition) if is_one_of_several else section,
    ]
    return replace(result, document=replace(result.document, sections=sections))


def offered_odds_section(table: TableUnderReview, has_changes: bool = False) -> Section:
    """The section that gives the odds of every wager that the table offers, under optimal play."""
    return odds_section(offered_wagers(table), "under optimal play" + " and the rules as first given" * has_changes)


def offered_wagers(table: TableUnderReview) -> list[PlacedWager]:
    """The figures of each offered wager. Its label names whatever they depend on besides the rules."""
    placed = []
    for wager in table.offered_wagers:
        scenarios = [(scenario, scenario.math_of(wager)) for scenario in table.possible_scenarios(wager)]
        distinct = [alike[0] for alike in grouped(scenarios, lambda pair: tuple(pair[1].rows))]
        for scenario, figures in distinct:
            bets = seat_in_words(scenario.house_table, 0)
            terms = [bets] * (len(distinct) > 1)
            terms += [f"{len(scenario.house_table.seats)} seats betting it"] * (len(scenario.house_table.seats) > 1)
            label = wager.label + " before the cap" * table.leaves_out_the_cap(wager)
            label += f" ({'; '.join(terms)})" * bool(terms)
            placed.append(PlacedWager(label, figures, [{"bets": bets}]))
    return placed
