"""Carries out `revenue`: audit the records, then work out the month's revenue and its tax."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import date
from functools import partial

from housesim.accounting.gross_revenue import gross_revenue
from housesim.accounting.tax import Licensee, check_licensee, tax_due
from housesim.api.arguments import Config, FilePath
from housesim.api.auditing import AuditJob, ReportOptions
from housesim.api.result import Result
from housesim.auditing.audit import Audit
from housesim.compliance.pack import Jurisdiction, jurisdiction_named, jurisdiction_of
from housesim.compliance.revenue_rules import RevenueRules
from housesim.core.errors import InputError, Problem
from housesim.core.words import listed, quoted
from housesim.document.model import CommandResult
from housesim.report.manifest import Provenance
from housesim.views.revenue import revenue_view

_YEARS = range(1970, 2200)


def month_revenue(
    job: AuditJob,
    paths: Sequence[FilePath],
    month: str | date,
    jurisdiction: Config | None,
    licensee: Licensee,
    options: ReportOptions,
    labels: Sequence[str] = (),
) -> Result:
    """The revenue of `month` from the files at `paths`. With no `jurisdiction`, it is that of the job's rules."""
    first_day = job.problems.parse("month", _parse_month, f"{month:%Y-%m}" if isinstance(month, date) else month)
    before = len(job.problems.found)
    place = job.problems.attempt(partial(_jurisdiction, job, jurisdiction))
    rules, name = (place.pack.revenue, place.name) if place and place.pack else (RevenueRules(), None)
    if len(job.problems.found) == before:
        check_licensee(licensee, rules, job.problems)

    def view(audit: Audit) -> CommandResult:
        assert first_day is not None
        revenue = gross_revenue(audit, first_day, rules, name)
        return revenue_view(revenue, tax_due(revenue, rules, name, licensee), rules, name)

    def recorded(made: Provenance) -> Provenance:
        pack = place.pack.resolved if place and place.pack else None
        details = {**made.details, "month": f"{first_day:%Y-%m}", "jurisdiction": pack, "licensee": asdict(licensee)}
        # The manifest holds the pack, so a config needs no file for it.
        configs = [{key: value for key, value in each.items() if key != "jurisdiction"} for each in made.configs]
        return replace(
            made,
            command="revenue",
            configs=configs,
            inputs=[*made.inputs, *(place.sources if place else ())],
            details=details,
        )

    return job.carry_out(paths, options, labels, view, recorded, f"revenue-{month}", needs_days=True)


def _parse_month(text: str) -> date:
    match = re.fullmatch(r"(\d{4})[-/](0?[1-9]|1[0-2])", text.strip(), re.ASCII)
    if not match or int(match[1]) not in _YEARS:
        raise ValueError(f"{quoted(text)} is no month; write it as 2026-03")
    return date(int(match[1]), int(match[2]), 1)


def _jurisdiction(job: AuditJob, given: Config | None) -> Jurisdiction | None:
    if given is not None:
        return jurisdiction_named(given)
    places = {each.name: each for config in job.configs if (each := jurisdiction_of(config))}
    if len(places) > 1:
        raise InputError(Problem(f"jurisdiction: the rules name {listed(places)}; choose one with --jurisdiction"))
    place = next(iter(places.values()), None)
    if place and place.warning:
        raise InputError(place.warning)
    return place
