"""Carries out `check`, and the compliance check that a run or an audit includes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import partial
from typing import Any

from housesim.api.arguments import Config, FilePath
from housesim.api.outputs import distinct_names, provenance_of, report_folder, with_report
from housesim.api.progress import watching
from housesim.api.result import Result
from housesim.compliance.pack import Jurisdiction, jurisdiction_of, parse_day, reviewing_on
from housesim.compliance.review import Review, joined, review
from housesim.compliance.table import TableUnderReview
from housesim.config.lookup import BundledKind
from housesim.config.tree import ConfigInput, ConfigTree
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.progress import ProgressOption
from housesim.core.words import listed
from housesim.document.model import CommandResult
from housesim.games import LoadedConfig, load_config
from housesim.report.manifest import Provenance
from housesim.views.compliance import check_view, pit_view, with_review


def load_table_or_rules(config: ConfigInput) -> LoadedConfig:
    """Load a config for `check` or `design`. One with no seats, or with `changes`, is read as rules only."""
    tree = ConfigTree(config)
    seats = tree.root.child("seats")
    return load_config(config, rules_only=not (seats and seats.value) or tree.changes is not None)


def check_configs(
    configs: Sequence[Config],
    given: Config | None,
    on: date | str | None,
    out: FilePath | None,
    overwrite: bool,
    format: str,
    report: bool,
    names: Sequence[str] = (),
) -> Result:
    """Check each config against the `given` rule pack, or else its own, and write one report.

    Without `names`, the configs are called after their files.
    """
    problems = Problems()
    loaded = [each for config in configs if (each := problems.attempt(partial(load_table_or_rules, config)))]
    day = None if on is None else problems.parse("on", parse_day, on.date() if isinstance(on, datetime) else on)
    folder = report_folder(problems, out, overwrite, format, report, configs=loaded)
    places = [
        x for each in loaded if (x := problems.attempt(partial(_described_jurisdiction, each, given, len(configs))))
    ]
    if not configs:
        problems.add(Problem("no config is given; name at least one to check"))
    problems.raise_any()
    with reviewing_on(day):
        reviews = [review(each, place, with_changes=True) for each, place in zip(loaded, places, strict=True)]
    tables, names = [TableUnderReview(each.game) for each in loaded], names or distinct_names(loaded)
    if len(loaded) == 1:
        result, details = check_view(tables[0], reviews[0]), {}
    else:
        result, details = pit_view(list(zip(names, tables, reviews, strict=True))), {"names": list(names)}
    result = result.warned(warning for each in loaded for warning in each.warnings)
    provenance = partial(_with_packs, provenance_of("check", loaded, **details), places, joined(reviews))
    return Result(with_report(result, folder, provenance, "check-pit" if loaded[1:] else f"check-{names[0]}"))


def glance(config: ConfigInput, progress: ProgressOption) -> Result:
    """A table's main figures and its compliance verdict, as `edge` and `check` give them, from one reading of it."""
    from housesim.views.glance import glance_view

    with watching(progress):
        loaded = load_table_or_rules(config)
        place = jurisdiction_of(loaded)
        made = review(loaded, place, with_changes=True) if place and not place.warning else None
        warnings = [*loaded.warnings, *([place.warning] if place and place.warning else [])]
        return Result(glance_view(loaded.game, made).warned(warnings))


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
        return _with_packs(provenance, self._jurisdictions, self._review)


def _with_packs(
    provenance: Provenance, jurisdictions: Sequence[Jurisdiction | None], made: Review | None
) -> Provenance:
    configs: Iterable[dict[str, Any]] = (
        {**config, **({"jurisdiction": each.written} if each else {})}
        for config, each in zip(provenance.configs, jurisdictions, strict=True)
    )
    packs = [each.pack for each in jurisdictions if each and each.pack]
    inputs = dict.fromkeys([*provenance.inputs, *(source for each in jurisdictions if each for source in each.sources)])
    details = {**provenance.details, "rule_packs": [pack.resolved for pack in packs]}
    details |= {"rules_in_force_on": made.day.isoformat()} if made and made.day else {}
    return replace(provenance, configs=list(configs), inputs=list(inputs), details=details)


def _described_jurisdiction(config: LoadedConfig, given: Config | None, count: int) -> Jurisdiction:
    jurisdiction = jurisdiction_of(config, given)
    if jurisdiction is None:
        names = listed(BundledKind.JURISDICTIONS.files(), "or")
        advice = f"add --jurisdiction, or 'jurisdiction:' to the config, with the path of a rule pack or {names}"
        raise InputError(
            Problem(
                f"no jurisdiction is named; {advice}", config.sources[0].label if count > 1 and config.sources else None
            )
        )
    if jurisdiction.warning:
        raise InputError(jurisdiction.warning)
    return jurisdiction
