"""Runs a manifest's command again, through the code that first ran it, and keeps the report from being written."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from housesim.api.checking import check_configs
from housesim.api.house import PACE_LIMITS, exact_math, house_risk
from housesim.api.outputs import capturing_reports
from housesim.api.sweeping import sweep_config
from housesim.compliance.pack import bundled_jurisdiction, parse_day, reviewing_on
from housesim.config.tree import StoredConfig
from housesim.core.errors import InputError, Problems
from housesim.core.files import scratch_folder
from housesim.core.progress import ProgressOption
from housesim.game_interface import Players
from housesim.records.logs import encoded_as_by
from housesim.report.differences import Change, value_changes
from housesim.report.folder import PendingReport
from housesim.report.json_text import to_json
from housesim.report.stored import Manifest

if TYPE_CHECKING:
    from housesim.api.auditing import AuditJob


@dataclass(frozen=True)
class Recomputation:
    """A stored report's command, with all that is needed to run it again."""

    manifest: Manifest
    configs: Sequence[StoredConfig]
    records: Sequence[Path]
    """Where each of an audit's records is now."""
    workers: int | None
    players: Players | None
    progress: ProgressOption

    def recompute(self) -> PendingReport:
        """Run the command, and give its report unwritten. Raises InputError if it refuses the manifest's values."""
        problems, written = Problems(), self.manifest.details.get("rules_in_force_on")
        day = None if written is None else problems.parse("rules_in_force_on", parse_day, written)
        problems.raise_any()
        with scratch_folder() as scratch, capturing_reports() as reports, reviewing_on(day):
            COMMANDS[self.manifest.command](self, scratch)
        (report,) = reports
        return report

    @property
    def config(self) -> StoredConfig:
        """The config of a command that takes just one."""
        if len(self.configs) != 1:
            raise InputError(f"configs: a report of {self.manifest.command} has just one")
        return self.configs[0]

    def names(self) -> list[str]:
        """What the report calls each of several configs."""
        if len(names := self.detail("names", list)) != len(self.configs):
            raise InputError("names: there is not one for each config")
        return list(map(str, names))

    def detail(self, key: str, kind: type[Any]) -> Any:
        """One of the command's own keys in the manifest, which must be of type `kind`."""
        if not isinstance(value := self.manifest.details.get(key), kind):
            raise InputError(f"{key}: is missing or damaged")
        return value


def with_stored_packs(manifest: Manifest) -> tuple[list[StoredConfig], list[str]]:
    """The manifest's configs, and the names of the bundled rule packs that have changed since another build made it.

    A report was true to the pack of its day, which its manifest holds. So that pack is put in the place of the name.
    """
    configs, changed = manifest.stored_configs(), []
    packs = manifest.details.get("rule_packs")
    if manifest.is_of_this_build or not isinstance(packs, list):
        return configs, []
    stored = {str(pack.get("name")): pack for pack in packs if isinstance(pack, dict)}
    for config in configs:
        name = config.get("jurisdiction")
        now = bundled_jurisdiction(name) if isinstance(name, str) else None
        if now and now.pack and now.name in stored:
            changes = value_changes(stored[now.name], json.loads(to_json(now.pack.resolved)))
            if any(change is not Change.ADDED for change, _ in changes):
                config["jurisdiction"] = stored[now.name]
                changed.append(now.name)
    return configs, list(dict.fromkeys(changed))


def _simulate(job: Recomputation, scratch: Path) -> None:
    from housesim.api.simulating import CompareJob, RunJob, RunOptions

    manifest = job.manifest
    events = job.detail("events", int) if "events" in manifest.details else None
    hands, seed = job.detail("hands", int) if events is None else None, job.detail("seed", int)
    log = scratch / f"hands{PurePosixPath(manifest.log.label).suffix}" if manifest.log else None
    options = RunOptions(hands, seed, job.workers, None, False, "html", True, job.progress, log, events)
    if manifest.command == "run":
        with encoded_as_by(manifest.housesim_version):
            RunJob(job.configs, options).run(job.players)
    else:
        CompareJob(job.configs, options).compare(job.names())


def stored_audit_job(manifest: Manifest, configs: Sequence[StoredConfig]) -> "AuditJob":
    """The rules, reading options and register of a stored audit."""
    from housesim.api.auditing import AuditJob
    from housesim.api.exceptions import stored_register
    from housesim.auditing.column_file import as_a_columns_file

    if not isinstance(reading := manifest.details.get("reading"), dict):
        raise InputError("reading: is missing or damaged")
    register = stored_register(manifest.details, manifest.created.date())
    return AuditJob(configs, as_a_columns_file(reading), None, None, register)


def _audit(job: Recomputation, scratch: Path) -> None:
    from housesim.api.auditing import ReportOptions

    stored_audit_job(job.manifest, job.configs).audit(
        job.records, ReportOptions(progress=job.progress), job.manifest.records
    )


def _revenue(job: Recomputation, scratch: Path) -> None:
    from housesim.accounting.tax import Licensee
    from housesim.api.auditing import ReportOptions
    from housesim.api.month_end import month_revenue

    try:
        licensee = TypeAdapter(Licensee).validate_python(job.detail("licensee", dict))
    except ValidationError:
        raise InputError("licensee: is missing or damaged") from None
    pack = job.manifest.details.get("jurisdiction") and StoredConfig(job.detail("jurisdiction", dict))
    month, options = job.detail("month", str), ReportOptions(progress=job.progress)
    month_revenue(
        stored_audit_job(job.manifest, job.configs),
        job.records,
        month,
        pack or None,
        licensee,
        options,
        job.manifest.records,
    )


def _rake(job: Recomputation, scratch: Path) -> None:
    from housesim.api.auditing import ReportOptions
    from housesim.api.raking import RakeJob, SimulatedTable

    schedules, table = list(job.configs), SimulatedTable()
    if "seed" in job.manifest.details and schedules:
        table = SimulatedTable(schedules.pop(), job.detail("hands", int), job.detail("seed", int), job.workers)
    RakeJob(schedules, table).rake(job.records, ReportOptions(progress=job.progress), job.manifest.records, job.names())


def _check(job: Recomputation, scratch: Path) -> None:
    check_configs(job.configs, None, None, None, False, "html", True, job.names() if job.configs[1:] else ())


def _edge(job: Recomputation, scratch: Path) -> None:
    exact_math(job.config, None, None, False, "html")


def _risk(job: Recomputation, scratch: Path) -> None:
    if len(pace := job.detail("pace", list)) != len(PACE_LIMITS):
        raise InputError("pace: is missing or damaged")
    house_risk(job.config, tuple(pace), job.detail("ruin", str), None, False, "html")


def _sweep(job: Recomputation, scratch: Path) -> None:
    values, labels = job.detail("vary", dict), job.detail("labels", dict)
    sizes = ({key: isinstance(x, list) and len(x) for key, x in each.items()} for each in (values, labels))
    if next(sizes) != next(sizes) or not all(isinstance(x, list) for x in labels.values()):
        raise InputError("labels: there is not one for each value")
    sweep_config(job.config, values, None, False, "html", True, {key: list(map(str, x)) for key, x in labels.items()})


COMMANDS: Mapping[str, Callable[[Recomputation, Path], None]] = {
    "run": _simulate,
    "compare": _simulate,
    "audit": _audit,
    "revenue": _revenue,
    "rake": _rake,
    "check": _check,
    "edge": _edge,
    "risk": _risk,
    "sweep": _sweep,
}
