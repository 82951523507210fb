"""A compliance review as JSON keys and as pages: alone for `check`, or added to a run or an audit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from housesim.banked.exact import TableMath
from housesim.compliance.kinds.settings import is_money
from housesim.compliance.pack import Rule
from housesim.compliance.requirement import CheckStatus, RuleResult
from housesim.compliance.review import Check, Review, joined
from housesim.compliance.statement import Statement
from housesim.compliance.table import TableUnderReview
from housesim.compliance.worst_case import Case
from housesim.core.errors import Problem
from housesim.core.words import Labeled, counted, listed, sentence_case
from housesim.document.model import Block, CommandResult, Document, Facts, Figure, Section, Verdict, tables_only
from housesim.document.tables import Cell, Column, Kind, Status, Table, Tone
from housesim.game_interface import NonBankedGame
from housesim.views.games import charged_table_in_words
from housesim.views.heading import UNCHECKED_JURISDICTION, identity_data, of_game
from housesim.views.house.counts import count_tables
from housesim.views.house.odds import PlacedWager, odds_section
from housesim.views.house.par.sheet import rule_sections
from housesim.views.house.progressive import progressive_part
from housesim.views.house.report_part import ReportPart
from housesim.views.house.rules import rules_by_key
from housesim.views.house.seats import grouped, seat_in_words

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
_SHOWN_COLUMNS = (
    Column("status", "Status"),
    Column("says", "Rule"),
    Column("expected", "Required"),
    Column("actual", "Found"),
    Column("source", "Source"),
)
_PIT_COLUMNS = (
    Column("config", "Config"),
    Column("name", "Table"),
    Column("jurisdiction", "Rule pack"),
    Column("status", "Verdict"),
    *(Column(status.name, status.label, Kind.COUNT) for status in _STATUSES.values()),
)
_VERDICTS = {"pass": Tone.GOOD, "incomplete": Tone.UNSURE, "fail": Tone.BAD}
_VERDICT_WORDS = {"fail": "failed", "incomplete": "could not be checked in full", "pass": "passed"}
_OFFERED = (
    "Exact, under optimal play, at the bets of the config's seats. The checks above take every bet that is allowed."
)
_ONLY_SOME = "A pack holds only some of a place's rules. Whatever is not listed here was not examined."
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
        "rules_in_force_on": review.day and review.day.isoformat(),
        "not_in_force": [rule.id for rule in review.rules_not_in_force],
        "notes": [_statement_data(note) for note in review.notes],
    }


def check_view(table: TableUnderReview, review: Review) -> CommandResult:
    """The result of `check`: each rule's verdict, and the edge of each wager that the table offers."""
    settings = table.game.settings
    sections = [_review_section(review, "Checks", in_full=True), _rules_section(review)]
    if isinstance(table.game, NonBankedGame):
        sections.append(Section("The table", [Facts("", charged_table_in_words(table.game))]))
    else:
        rows: list[tuple[Cell, ...]] = [
            (
                Labeled(figures.wager.name, label),
                figures.house_edge,
                figures.house_edge if figures.is_edge_exact else None,
            )
            for label, figures in ((each.label, each.figures) for each in offered_wagers(table))
        ]
        blocks: list[Block] = [Table("offered_wagers", "", _EDGE_COLUMNS, rows, note=_OFFERED)]
        own = _progressive_part(table)
        sections += [Section("Wagers offered", blocks), *own.sections, offered_odds_section(table)]
        sections += [replace(each, in_terminal=False) for each in rule_sections(table.house_table)]
        if table.house_table.seats:
            sections.append(
                tables_only(count_tables(TableMath(table.house_table)), "All the deals that a seat can meet")
            )
    figures = [Figure(shown.label, str(review.count(status))) for status, shown in _STATUSES.items()]
    subtitle = f"Checked against the rule pack for {review.jurisdiction}"
    document = Document("Compliance check", settings.name, subtitle, sections, review_verdict(review), figures)
    return CommandResult(
        {**identity_data(settings), **review_data(review)}, document, review.status == "pass", _warnings(table)
    )


def pit_view(reviewed: Sequence[tuple[str, TableUnderReview, Review]]) -> CommandResult:
    """The result of `check` on several configs, each with its name: one verdict, a row for each, and their checks."""
    rows: list[tuple[Cell, ...]] = []
    sections, configs, warnings = [], [], []
    sources = _sources(joined([review for *_, review in reviewed]), in_full=True)
    for name, table, review in reviewed:
        settings, status = (
            table.game.settings,
            Status(review.status, review.status.capitalize(), _VERDICTS[review.status]),
        )
        rows.append((name, settings.name, review.jurisdiction, status, *map(review.count, _STATUSES)))
        configs.append({"config": name, **identity_data(settings), **review_data(review)})
        blocks = _check_blocks(review, sources, {"config": name})
        sections.append(Section(f"{name}: {settings.name}", blocks, in_terminal=review.status != "pass"))
        warnings += [Problem(f"{name}: {each.message}") for each in _warnings(table)]
    whole = joined([review for *_, review in reviewed])
    tally = listed(
        f"{count} {word}"
        for status, word in _VERDICT_WORDS.items()
        if (count := sum(x.status == status for *_, x in reviewed))
    )
    verdict = Verdict(
        _VERDICTS[whole.status],
        f"{whole.status.capitalize()}: of {counted(len(rows), 'table')}, {tally}.",
        [_ONLY_SOME],
    )
    sections = [
        Section("The pit", [Table("configs", "", _PIT_COLUMNS, rows)]),
        *sections,
        Section("Sources", _source_blocks(whole, sources, in_full=True)),
    ]
    subtitle = f"Checked against the rules of {whole.jurisdiction}"
    document = Document("Compliance check", counted(len(rows), "table"), subtitle, sections, verdict)
    return CommandResult({"status": whole.status, "configs": configs}, document, whole.status == "pass", warnings)


def _warnings(table: TableUnderReview) -> list[Problem]:
    edges = ((each.label, each.figures.house_edge) for each in offered_wagers(table))
    losing = (
        f"{label} favors the player, with a house edge of {Kind.RATE.show(edge)}" for label, edge in edges if edge < 0
    )
    return list(map(Problem, (*losing, *(_progressive_part(table).warnings if table.is_banked else ()))))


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
    verdict, own = result.document.verdict, review_verdict(review)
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
        "worst_case": result.case and _case_data(result.case),
    }


def _case_data(case: Case) -> dict[str, Any]:
    table = case.table
    return {
        "wager": case.figures.wager.name,
        "bets": {name: table.currency.decimal(units) for name, units in table.seat_bets[0].items()},
        "seats": len(table.seats),
        "house_edge": float(case.figures.house_edge),
    }


def review_verdict(review: Review) -> Verdict:
    """The verdict of a compliance check, with how many of its rules passed."""
    failed, unknown, passed = map(review.count, _STATUSES)
    parts = {"failed": failed, "could not be made": unknown, "passed": passed}
    tally = f"of {counted(len(review.checks), 'check')}, " + listed(
        f"{number} {words}" for words, number in parts.items() if number
    )
    details = [_ONLY_SOME]
    if review.status == "pass":
        return Verdict(Tone.GOOD, f"Pass: {counted(passed, 'check')} made, and none failed.", details)
    return Verdict(Tone.BAD if failed else Tone.UNSURE, f"{review.status.capitalize()}: {tally}.", details)


def checks_in_brief(review: Review) -> list[Block]:
    """Each rule that fails or could not be checked, with its remedy, and then every check, folded away."""
    checks, columns = _worst_first(review), _SHOWN_COLUMNS[:2]
    rows = [(_STATUSES[check.result.status], _sentence(check)) for check in checks]
    return [*_faults(checks), Table("", "Every check", columns, rows, is_detail=True)]


def _review_section(review: Review, title: str, in_full: bool) -> Section:
    sources = _sources(review, in_full)
    return Section(title, [*_check_blocks(review, sources, {}), *_source_blocks(review, sources, in_full)])


def _sources(review: Review, in_full: bool) -> list[tuple[Cell, Cell]]:
    """Each citation once, with its evidence."""
    statements = [*(check.statement for check in _worst_first(review)), *(review.notes if in_full else ())]
    return list(dict.fromkeys(_source_cells(each) for each in statements if each.citation))


def _reference(statement: Statement, sources: Sequence[tuple[Cell, Cell]]) -> str:
    return f"[{sources.index(_source_cells(statement)) + 1}]" if statement.citation else ""


def _worst_first(review: Review) -> list[Check]:
    return sorted(review.checks, key=lambda check: list(_STATUSES).index(check.result.status))


def _check_blocks(review: Review, sources: Sequence[tuple[Cell, Cell]], scope: Mapping[str, Cell]) -> list[Block]:
    checks, rows, shown = _worst_first(review), [], []
    for check in checks:
        result, status, statement = check.result, _STATUSES[check.result.status], check.statement
        rows.append((_label(check), status, result.expected or "not known", result.actual, *_source_cells(statement)))
        shown.append((status, _sentence(check), *_values_in_words(result), _reference(statement, sources)))
    columns, summary = (*_CHECK_COLUMNS, *_SOURCE_COLUMNS), Table("", "Every check", _SHOWN_COLUMNS, shown)
    blocks: list[Block] = [*_faults(checks), Table("compliance", "", columns, rows, scopes=[scope], summary=summary)]
    if review.inapplicable_rules:
        sentences = " ".join(dict.fromkeys(rule.statement.says for rule in review.inapplicable_rules))
        blocks.append(f"These rules are about something that the table does not offer. {sentences}")
    if review.day:
        others = " ".join(f"{rule.statement.says} ({_dates(rule)})" for rule in review.rules_not_in_force)
        blocks.append(f"The rules are those in force on {review.day}." + f" These are not. {others}" * bool(others))
    return blocks


def _dates(rule: Rule) -> str:
    days = (("from", rule.first_day), ("until", rule.last_day))
    return sentence_case(" ".join(f"{word} {day}" for word, day in days if day)) + "."


def _values_in_words(result: RuleResult) -> tuple[str, str]:
    """What a rule requires and what was found, as a page gives them."""
    expected, found = result.expected or "not known", result.found_in_words or result.actual
    if setting := result.setting:
        bounds = (("at least", setting.least), ("at most", setting.most))
        ends = listed(f"{words} {_setting_in_words(setting.key, table)}" for words, table in bounds if table)
        expected = "; or ".join(_setting_in_words(setting.key, each) for each in setting.allowed) or ends or expected
        found = _setting_in_words(setting.key, setting.found)
    return sentence_case(expected), sentence_case(found)


def _setting_in_words(key: str, table: TableUnderReview) -> str:
    value = table.value(key)
    if table.is_banked and (words := rules_by_key(table.house_table.rules).get(key)):
        return words[0].lower() + words[1:]
    if isinstance(value, bool):
        return "yes" if value else "no"
    if is_money(key, table):
        return table.currency.format(table.currency.parse(value))
    return "none" if value is None else table.charges.get(key) or str(value)


def _source_blocks(review: Review, sources: Sequence[tuple[Cell, Cell]], in_full: bool) -> list[Block]:
    blocks: list[Block] = []
    if review.notes and in_full:
        title, duty = "Duties that a config cannot show", Column("says", "Duty")
        shown = [(note.says, _reference(note, sources)) for note in review.notes]
        summary = Table("", title, (duty, Column("source", "Source")), shown)
        duties = [(note.says, *_source_cells(note)) for note in review.notes]
        blocks.append(Table("compliance_notes", title, (duty, *_SOURCE_COLUMNS), duties, summary=summary))
    rows = [(f"[{number}]", *each) for number, each in enumerate(sources, 1)]
    blocks += [Table("", "", (Column("source", "Source"), *_SOURCE_COLUMNS), rows, in_workbook=False)] * bool(rows)
    return [*blocks, _EVIDENCE]


def _rules_section(review: Review) -> Section:
    rows = [(_label(check), check.statement.says, check.result.remedy) for check in review.checks]
    columns = (Column("id", "Check"), Column("says", "Rule"), Column("remedy", "What to do"))
    return tables_only([Table("compliance_rules", "", columns, rows)], "The rules")


def _faults(checks: Sequence[Check]) -> Iterator[Table]:
    for status, heading in ((CheckStatus.FAIL, "Smallest change"), (CheckStatus.NOT_CHECKED, "What to do")):
        if rows := [(_sentence(check), check.result.remedy) for check in checks if check.result.status is status]:
            yield Table(
                "",
                _STATUSES[status].label,
                (Column("says", "Rule"), Column("remedy", heading)),
                rows,
                in_workbook=False,
            )


def _sentence(check: Check) -> str:
    return check.statement.says + f" ({sentence_case(check.scope or '')}.)" * bool(check.scope)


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
