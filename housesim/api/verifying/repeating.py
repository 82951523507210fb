"""Runs a manifest's command again, through the code that first ran it, and keeps the report from being written."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from housesim.api.checking import check_config
from housesim.api.places import reports_withheld
from housesim.compliance.jurisdiction import bundled_jurisdiction
from housesim.config.tree import Standalone
from housesim.core.errors import InputError
from housesim.core.files import scratch_folder
from housesim.game_interface import Players
from housesim.report.figures import Change, value_changes
from housesim.report.folder import Draft
from housesim.report.json_text import to_json
from housesim.report.stored import Manifest


@dataclass(frozen=True)
class Repeat:
    manifest: Manifest
    configs: Sequence[Standalone]
    records: Sequence[Path]
    """Where each of an audit's records is now."""
    workers: int | None
    players: Players | None
    progress: bool

    def draft(self) -> Draft:
        """Raises InputError if the command refuses what the manifest gives it."""
        with scratch_folder() as scratch, reports_withheld() as drafts:
            COMMANDS[self.manifest.command](self, scratch)
        (draft,) = drafts
        return draft

    def detail(self, key: str, kind: type[Any]) -> Any:
        if not isinstance(value := self.manifest.details.get(key), kind):
            raise InputError(f"{key}: is missing or damaged")
        return value


def with_packs_as_they_were(manifest: Manifest) -> tuple[list[Standalone], list[str]]:
    """The manifest's configs, and the names of the bundled rule packs that have changed since another build made it.

    A report was true to the pack of its day, which its manifest holds. So that pack is put in the place of the name.
    """
    configs, changed = manifest.standalone_configs(), []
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


def _simulate(repeat: Repeat, scratch: Path) -> None:
    from housesim.api.job import CompareJob, Options
    from housesim.api.run_job import RunJob

    manifest = repeat.manifest
    events = repeat.detail("events", int) if "events" in manifest.details else None
    hands, seed = repeat.detail("hands", int) if events is None else None, repeat.detail("seed", int)
    log = scratch / f"hands{PurePosixPath(manifest.log.label).suffix}" if manifest.log else None
    options = Options(hands, seed, repeat.workers, None, False, "html", True, repeat.progress, log, events)
    if manifest.command == "run":
        RunJob(repeat.configs, options).run(repeat.players)
    elif len(names := repeat.detail("names", list)) == len(manifest.configs):
        CompareJob(repeat.configs, options).compare([str(name) for name in names])
    else:
        raise InputError("names: there is not one for each config")


def _audit(repeat: Repeat, scratch: Path) -> None:
    from housesim.api.auditing import AuditJob

    job = AuditJob(repeat.configs, _as_a_columns_file(repeat.detail("reading", dict)), None, None)
    job.audit(repeat.records, None, False, "html", True, repeat.progress, repeat.manifest.records)


def _check(repeat: Repeat, scratch: Path) -> None:
    if len(repeat.configs) != 1:
        raise InputError("configs: a check has just one")
    check_config(repeat.configs[0], None, None, False, "html", True)


def _as_a_columns_file(reading: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "columns": reading.get("columns", {}),
        "ignore": reading.get("ignored", []),
        "blank_result": "zero" if reading.get("blank_result_is_zero") else "unknown",
        "corrections": "restate" if reading.get("corrections_restate") else "adjust",
        **{key: reading[key] for key in ("date_order", "decimal_mark") if key in reading},
    }


COMMANDS: Mapping[str, Callable[[Repeat, Path], None]] = {
    "run": _simulate,
    "compare": _simulate,
    "audit": _audit,
    "check": _check,
}
