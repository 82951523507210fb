"""Carries out `check`, and the compliance check that a run or an audit includes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from housesim.api.arguments import Config, FilePath
from housesim.api.outputs import bundled_definitions, report_folder, with_report
from housesim.api.result import Result
from housesim.compliance.pack import Jurisdiction, jurisdiction_of
from housesim.compliance.review import joined, review
from housesim.compliance.table import TableUnderReview
from housesim.config.lookup import BundledKind
from housesim.config.tree import ConfigTree
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.words import listed
from housesim.document.model import CommandResult
from housesim.games import LoadedConfig, load_config
from housesim.report.manifest import Provenance
from housesim.views.compliance import check_view, with_review


def load_table_or_rules(config: Config) -> LoadedConfig:
    """Load a config for `check` or `design`. One with no seats, or with `changes`, is read as rules only."""
    tree = ConfigTree(config)
    seats = tree.root.child("seats")
    return load_config(config, rules_only=not (seats and seats.value) or tree.changes is not None)


def check_config(
    config: Config, given: Config | None, out: FilePath | None, overwrite: bool, format: str, report: bool
) -> Result:
    """Check a config against the `given` rule pack, or else its own, and write the report."""
    problems = Problems()
    loaded = problems.attempt(partial(load_table_or_rules, config))
    folder = report_folder(problems, out, overwrite, format, report, configs=[loaded] if loaded else [])
    jurisdiction = problems.attempt(partial(_described_jurisdiction, loaded, given)) if loaded else None
    problems.raise_any()
    assert loaded is not None
    assert jurisdiction is not None
    found = review(loaded, jurisdiction, with_changes=True)
    result = check_view(TableUnderReview(loaded.game), found).warned(loaded.warnings)
    made = Provenance("check", [loaded.resolved()], loaded.sources, {"definitions": bundled_definitions([loaded])})
    provenance = partial(_with_packs, made, [jurisdiction])
    return Result(with_report(result, folder, provenance, f"check-{loaded.short_name}"))


class IncludedCheck:
    """The compliance check within a run or an audit. It comes first, so a mistake in a pack wastes no work."""

    def __init__(self, configs: Sequence[LoadedConfig], problems: Problems, with_changes: bool) -> None:
        self._jurisdictions = [problems.attempt(partial(jurisdiction_of, config)) for config in configs]
        reviews = [
            problems.attempt(partial(review, config, jurisdiction, with_changes))
            for config, jurisdiction in zip(configs, self._jurisdictions, strict=True)
            if jurisdiction
        ]
        self._review = joined(list(filter(None, reviews))) if any(reviews) else None

    @property
    def fails(self) -> bool:
        """Whether a config breaks a rule of its jurisdiction."""
        return self._review is not None and self._review.status == "fail"

    def added_to(self, result: CommandResult) -> CommandResult:
        """The command's result with the compliance section and verdict added."""
        warnings = [each.warning for each in self._jurisdictions if each and each.warning]
        return with_review(result, self._review).warned(warnings)

    def recorded_in(self, provenance: Provenance) -> Provenance:
        """The provenance with the rule packs added, so that the manifest holds them."""
        return _with_packs(provenance, self._jurisdictions)


def _with_packs(provenance: Provenance, jurisdictions: Sequence[Jurisdiction | None]) -> Provenance:
    configs: Iterable[dict[str, Any]] = (
        {**config, **({"jurisdiction": each.written} if each else {})}
        for config, each in zip(provenance.configs, jurisdictions, strict=True)
    )
    packs = [each.pack for each in jurisdictions if each and each.pack]
    inputs = dict.fromkeys([*provenance.inputs, *(source for each in jurisdictions if each for source in each.sources)])
    details = {**provenance.details, "rule_packs": [pack.resolved for pack in packs]}
    return replace(provenance, configs=list(configs), inputs=list(inputs), details=details)


def _described_jurisdiction(config: LoadedConfig, given: Config | None) -> Jurisdiction:
    jurisdiction = jurisdiction_of(config, given)
    if jurisdiction is None:
        names = listed(BundledKind.JURISDICTIONS.files(), "or")
        advice = f"add --jurisdiction, or 'jurisdiction:' to the config, with the path of a rule pack or {names}"
        raise InputError(Problem(f"no jurisdiction is named; {advice}"))
    if jurisdiction.warning:
        raise InputError(jurisdiction.warning)
    return jurisdiction
