"""The result of `audit`: the verdict, what was found, and then each kind of record's own sections."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import polars as pl

from housesim.auditing.audit import Audit
from housesim.auditing.findings import Coverage, CoverageStatus, FindingKind
from housesim.auditing.periods import span_in_words
from housesim.auditing.register import IS_FAULT
from housesim.auditing.takings import Business, Taking
from housesim.core.money import CURRENCIES
from housesim.core.words import counted, listed, squash
from housesim.document.model import CommandResult, Document, Figure, Section, SignOff, Verdict
from housesim.document.tables import Column, Kind, Status, Table, Tone
from housesim.views.audit.findings import (
    findings_data,
    findings_frame,
    findings_section,
    largest_findings,
    omitted_from_json,
    unchecked_notes,
    unchecked_section,
)
from housesim.views.audit.inputs import inputs_data, inputs_section, short_names, without_folders
from housesim.views.audit.register import FORM, carried_section, register_data, register_frame, register_in_words

_WRONGLY_PAID = (FindingKind.OVERPAID, FindingKind.UNDERPAID)
_MAX_NAMES_IN_A_TITLE = 2
_MAX_IN_THE_VERDICT = 6
_MAX_CAUSES = 3
_MAX_FIGURES = 4
_MAX_GAMES = 12
_WIN_COLUMNS = (
    Column("currency", "Currency"),
    Column("name", "Game"),
    Column("basis", "From"),
    Column("win", "Win", Kind.MONEY),
)
SIGN_OFF = Section("Sign-off", [SignOff({"Prepared by": "", "Reviewed by": ""})], in_terminal=False)
_STATUSES = {
    CoverageStatus.NOT_COMPARED: Status(CoverageStatus.NOT_COMPARED, "Not compared", Tone.UNSURE),
    CoverageStatus.COMPARED: Status(CoverageStatus.COMPARED, "Compared", Tone.GOOD),
    CoverageStatus.OUT_OF_SCOPE: Status(CoverageStatus.OUT_OF_SCOPE, "Out of scope", Tone.UNSURE),
}


def audit_view(audit: Audit) -> CommandResult:
    """The result of `audit`: its JSON, its report, and the frames of findings and unchecked records for export."""
    totals, names = _totals(audit), short_names(audit.inputs)
    diagnosis = [words for part in audit.parts for words in part.diagnosis]
    notes = [note for part in audit.parts for note in part.notes]
    data: dict[str, Any] = {
        "status": audit.status,
        "records": asdict(audit.counts),
        "totals": {
            code: {key: CURRENCIES[code].decimal(units) for key, units in sums.items()} for code, sums in totals.items()
        },
        "coverage": coverage_data(audit.coverage),
        "diagnosis": diagnosis,
        "notes": [*unchecked_notes(audit.unchecked), *notes],
        "findings": findings_data(audit.findings),
        "unchecked": findings_data(audit.unchecked.drop("kind")),
        "omitted": {"findings": omitted_from_json(audit.findings), "unchecked": omitted_from_json(audit.unchecked)},
        "inputs": inputs_data(audit),
        "period": audit.period and {"first_day": str(audit.period[0]), "last_day": str(audit.period[1])},
        "win_by_game": (wins := _wins(audit)).records(),
        "exceptions": register_data(audit.findings, audit.carried),
    }
    parts = list(_parts_of(audit))
    for _, _, more in parts:
        data |= more
    causes = [without_folders(text, names) for text in diagnosis]
    summary = [
        *largest_findings(audit.findings, names),
        *([Section("Diagnosis in short", causes[:_MAX_CAUSES], in_terminal=False)] if causes else []),
        *([Section("Win", [wins], in_terminal=len(wins.rows) > 1)] if wins.rows else []),
        SIGN_OFF,
    ]
    sections = [
        *summary,
        coverage_section(audit.coverage, names),
        *([Section("Diagnosis", causes, on_pages=len(causes) > _MAX_CAUSES)] if causes else []),
        *findings_section(audit.findings, names),
        *carried_section(audit.carried, names),
        *unchecked_section(audit.unchecked, names),
        *([Section("Notes", [without_folders(text, names) for text in notes])] if notes else []),
        *(section for _, own, _ in parts for section in own),
        inputs_section(audit, names),
    ]
    files = list(dict.fromkeys(names.values()))
    title = listed(files) if len(files) <= _MAX_NAMES_IN_A_TITLE else f"Records in {counted(len(audit.inputs), 'file')}"
    rules = [book.settings.name for book in audit.rules.books]
    subtitle = f"Rules: {'; '.join(rules)}" if rules else "No house rules were given"
    subtitle = (
        f"Gaming day{'s' * (len(set(audit.period)) > 1)} {span_in_words(*audit.period)}. {subtitle}"
        if audit.period
        else subtitle
    )
    figures = [*_figures(audit, totals), *(figure for own, _, _ in parts for figure in own)]
    if len(figures) > _MAX_FIGURES and wins.total:
        # The summary's table has each game's win, so one figure stands for them all.
        figures = [
            *_figures(audit, totals),
            Figure("Win", CURRENCIES[str(wins.rows[0][0])].label(wins.shown(wins.total)[-1]), "over all games"),
        ]
    document = Document(
        "Audit", title, subtitle, sections, _verdict(audit, names), figures, summary_sections=len(summary)
    )
    frames = {
        "findings": findings_frame(audit.findings),
        "exceptions": register_frame(audit.findings, audit.carried, names),
        "unchecked": findings_frame(audit.unchecked).drop("kind"),
    }
    return CommandResult(data, document, audit.status == "pass", frames=frames, forms={"exceptions": FORM})


def _wins(audit: Audit) -> Table:
    """The win of each game, from the records that answer for it, and the total if there is one currency."""
    games: dict[tuple[str, int, str], list[Taking]] = {}
    keys = {game: squash(game) for game in {each.game for each in audit.takings}}
    for each in audit.takings:
        games.setdefault((each.currency.code, list(Business).index(each.business), keys[each.game]), []).append(each)
    rows = [
        (
            code,
            own[0].game,
            listed(dict.fromkeys(each.basis for each in own)),
            own[0].currency.decimal(sum(each.win for each in own)),
        )
        for (code, _, _), own in sorted(games.items(), key=lambda game: game[0])
    ]
    is_one_currency = len({row[0] for row in rows}) == 1
    total = (None, "Total", None, sum(row[-1] for row in rows)) if is_one_currency and len(rows) > 1 else None
    note = "Each table is counted once: from its count or its boxes, or failing those from its hands." * bool(
        audit.month_end
    )
    table = Table("win_by_game", "", _WIN_COLUMNS, rows, total, note, max_shown=_MAX_GAMES)
    return replace(table, summary=table.shortened().without("currency")) if is_one_currency else table


def month_end_parts(audit: Audit) -> Iterator[tuple[list[Figure], list[Section], dict[str, Any]]]:
    """The figures, sections and JSON keys of the count and of the poker room, if the audit has them."""
    if audit.month_end and audit.month_end.count:
        from housesim.views.audit.counts import count_parts

        figures, sections, data = count_parts(audit.month_end.count)
        yield figures, sections, {"count": data}
    if audit.month_end and audit.month_end.poker_room:
        from housesim.views.audit.poker_room import poker_room_parts

        sections, data = poker_room_parts(audit.month_end.poker_room)
        yield [], sections, {"poker_room": data}


def _parts_of(audit: Audit) -> Iterator[tuple[list[Figure], list[Section], dict[str, Any]]]:
    """Each kind of record's figures, sections and JSON keys. Its view is imported only if the audit has that kind."""
    if audit.logs:
        from housesim.views.audit.table_logs import log_parts

        yield log_parts(audit.logs)
    yield from month_end_parts(audit)
    if audit.histories:
        from housesim.views.audit.histories import HistoryPages

        pages = HistoryPages(audit.histories)
        yield pages.figures(), pages.sections(), {"histories": pages.data()}


def _totals(audit: Audit) -> dict[str, dict[str, int]]:
    rake: Counter[str] = Counter()
    for part in audit.parts:
        rake.update(part.rake)
    totals = {code: {"overpaid": 0, "underpaid": 0, "rake": rake[code]} for code in sorted(rake)}
    difference = (pl.col("actual").cast(pl.Int128) - pl.col("expected")).abs().sum()
    wrong = audit.findings.filter(pl.col("kind").is_in(_WRONGLY_PAID)).group_by("currency", "kind").agg(difference)
    for code, kind, units in wrong.rows():
        totals[code][kind] = units
    return totals


def _verdict(audit: Audit, names: Mapping[str, str]) -> Verdict:
    counts, findings = audit.counts, audit.findings
    unreadable = findings.filter(pl.col("kind") == FindingKind.UNREADABLE).height
    faults, failures = findings.filter(IS_FAULT).height, max(unreadable - counts.rejected, 0)
    others = {
        "could not be checked": counts.unchecked,
        "could not be read": counts.rejected,
        "came twice": counts.duplicate,
    }
    parts = [f"{counts.checked:,} checked", *(f"{number:,} {words}" for words, number in others.items() if number)]
    details = [f"{counted(counts.read, 'record')} read: {listed(parts)}."]
    if failures:
        details.append(f"{counted(failures, 'file')} could not be read, in whole or in part.")
    details += register_in_words(findings, audit.carried)
    details += coverage_in_the_verdict(audit.coverage, names)
    if faults:
        return Verdict(Tone.BAD, f"Fail: {counted(faults, 'finding')}.", details)
    if findings.height > unreadable:
        tone, headline = (Tone.GOOD, "Pass: every record was checked, and no finding is open.")
        if audit.status != "pass":
            tone, headline = Tone.UNSURE, "Incomplete: no finding is open, but not everything could be checked."
        return Verdict(tone, headline, details)
    if audit.status == "pass":
        if any(each.status is CoverageStatus.COMPARED for each in audit.coverage):
            return Verdict(Tone.GOOD, "Pass: every record was checked, and all that was compared agrees.", details)
        what = "count was" if audit.month_end and audit.month_end.count else "sheet was"
        return Verdict(Tone.GOOD, f"Pass: the {what} read and added up. There was nothing to compare it with.", details)
    return Verdict(Tone.UNSURE, "Incomplete: nothing wrong was found, but not everything could be checked.", details)


def _figures(audit: Audit, totals: dict[str, dict[str, int]]) -> Iterator[Figure]:
    if not (audit.logs or audit.histories):
        return
    numbers = {(code, kind): size for code, kind, size in audit.findings.group_by("currency", "kind").len().rows()}
    for code, sums in totals.items():
        for kind in _WRONGLY_PAID:
            label = kind.label if len(totals) == 1 else f"{kind.label}, {code}"
            yield Figure(
                label, CURRENCIES[code].format(sums[kind]), f"in {counted(numbers.get((code, kind), 0), 'payout')}"
            )


def coverage_data(coverage: Sequence[Coverage]) -> list[dict[str, Any]]:
    """The JSON under `coverage`: whether each check was made, was not made or is out of scope, with its message."""
    return [{"check": each.check, "status": each.status.value, "message": each.message} for each in coverage]


def coverage_section(coverage: Sequence[Coverage], names: Mapping[str, str]) -> Section:
    """The section that says what the audit did and did not compare. `names` has the input files' short names."""
    rows = [(_STATUSES[each.status], without_folders(each.message, names)) for each in coverage]
    columns = (Column("status", "Status"), Column("message", "What"))
    return Section("What was compared", [Table("coverage", "", columns, rows)])


def coverage_in_the_verdict(
    coverage: Sequence[Coverage], names: Mapping[str, str], most: int = _MAX_IN_THE_VERDICT
) -> list[str]:
    """The first few coverage messages that are flagged for the verdict, and a pointer to the rest if there are more."""
    leading = [each for each in coverage if each.is_in_verdict]
    lines = [
        f"Out of scope. {each.message}" if each.status is CoverageStatus.OUT_OF_SCOPE else each.message
        for each in leading[:most]
    ]
    more = ["More is listed under What was compared."] if len(leading) > len(lines) else []
    return [without_folders(line, names) for line in (*lines, *more)]
