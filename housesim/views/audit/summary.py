"""The result of `audit`: the verdict, what was found, and then each kind of record's own sections."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import polars as pl

from housesim.auditing.audit import Audit
from housesim.auditing.findings import Coverage, CoverageStatus, FindingKind
from housesim.core.money import CURRENCIES
from housesim.core.words import counted, listed
from housesim.document.model import CommandResult, Document, Figure, Section, Verdict
from housesim.document.tables import Column, Status, Table, Tone
from housesim.views.audit.findings import (
    findings_data,
    findings_frame,
    findings_section,
    omitted_from_json,
    unchecked_notes,
    unchecked_section,
)
from housesim.views.audit.inputs import inputs_data, inputs_section, short_names, without_folders

_WRONGLY_PAID = (FindingKind.OVERPAID, FindingKind.UNDERPAID)
_MAX_NAMES_IN_A_TITLE = 2
_MAX_IN_THE_VERDICT = 6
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
    }
    parts = list(_parts_of(audit))
    for _, _, more in parts:
        data |= more
    sections = [
        coverage_section(audit.coverage, names),
        *([Section("Diagnosis", [without_folders(text, names) for text in diagnosis])] if diagnosis else []),
        *findings_section(audit.findings, names),
        *unchecked_section(audit.unchecked, names),
        *([Section("Notes", [without_folders(text, names) for text in notes])] if notes else []),
        *(section for _, own, _ in parts for section in own),
        inputs_section(audit, names),
    ]
    files = list(dict.fromkeys(names.values()))
    title = listed(files) if len(files) <= _MAX_NAMES_IN_A_TITLE else counted(len(audit.inputs), "file")
    rules = [book.settings.name for book in audit.rules.books]
    subtitle = f"Rules: {'; '.join(rules)}" if rules else "No house rules were given"
    figures = [*_figures(audit, totals), *(figure for own, _, _ in parts for figure in own)]
    document = Document("Audit", title, subtitle, sections, _verdict(audit, names), figures)
    frames = {"findings": findings_frame(audit.findings), "unchecked": findings_frame(audit.unchecked).drop("kind")}
    return CommandResult(data, document, audit.status == "pass", frames=frames)


def _parts_of(audit: Audit) -> Iterator[tuple[list[Figure], list[Section], dict[str, Any]]]:
    """Each kind of record's figures, sections and JSON keys. Its view is imported only if the audit has that kind."""
    if audit.logs:
        from housesim.views.audit.table_logs import log_parts

        yield log_parts(audit.logs)
    if audit.count:
        from housesim.views.audit.counts import count_parts

        figures, sections, data = count_parts(audit.count.check, audit.count.comparisons)
        yield figures, sections, {"count": data}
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
    faults, failures = findings.height - unreadable, max(unreadable - counts.rejected, 0)
    others = {
        "could not be checked": counts.unchecked,
        "could not be read": counts.rejected,
        "came twice": counts.duplicate,
    }
    parts = [f"{counts.checked:,} checked", *(f"{number:,} {words}" for words, number in others.items() if number)]
    details = [f"{counted(counts.read, 'record')} read: {listed(parts)}."]
    if failures:
        details.append(f"{counted(failures, 'file')} could not be read, in whole or in part.")
    details += coverage_in_the_verdict(audit.coverage, names)
    if faults:
        return Verdict(Tone.BAD, f"Fail: {counted(faults, 'finding')}.", details)
    if audit.status == "pass":
        if any(each.status is CoverageStatus.COMPARED for each in audit.coverage):
            return Verdict(Tone.GOOD, "Pass: every record was checked, and all that was compared agrees.", details)
        return Verdict(
            Tone.GOOD, "Pass: the count was read and added up. There was nothing to compare it with.", details
        )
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


def coverage_in_the_verdict(coverage: Sequence[Coverage], names: Mapping[str, str]) -> list[str]:
    """The first few coverage messages that are flagged for the verdict, and a pointer to the rest if there are more."""
    leading = [each for each in coverage if each.is_in_verdict]
    lines = [
        f"Out of scope. {each.message}" if each.status is CoverageStatus.OUT_OF_SCOPE else each.message
        for each in leading[:_MAX_IN_THE_VERDICT]
    ]
    more = ["More is listed under What was compared."] if len(leading) > len(lines) else []
    return [without_folders(line, names) for line in (*lines, *more)]
