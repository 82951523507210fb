"""Runs a manifest's command again, through the code that first ran it, and keeps the report from being written."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from housesim.api.compliance import check
from housesim.api.places import reports_withheld
from housesim.contract import Players
from housesim.core.errors import InputError
from housesim.report.folder import Draft
from housesim.report.stored import Manifest


@dataclass(frozen=True)
class Repeat:
    manifest: Manifest
    records: Sequence[Path]
    """Where each of an audit's records is now."""
    workers: int | None
    players: Players | None
    progress: bool

    def draft(self) -> Draft:
        """Raises InputError if the command refuses what the manifest gives it."""
        with TemporaryDirectory() as scratch, reports_withheld() as drafts:
            COMMANDS[self.manifest.command](self, Path(scratch))
        (draft,) = drafts
        return draft

    def configs(self, scratch: Path) -> list[Path]:
        """Each as a file in a folder of its own, so that no name in it can mean a file of the working folder."""
        paths = [scratch / str(number) / "config.yaml" for number in range(len(self.manifest.configs))]
        for path, config in zip(paths, self.manifest.configs, strict=True):
            path.parent.mkdir()
            path.write_text(yaml.safe_dump(config, sort_keys=False), encoding="ascii")
        return paths

    def detail(self, key: str, kind: type[Any]) -> Any:
        if not isinstance(value := self.manifest.details.get(key), kind):
            raise InputError(f"{key}: is missing or damaged")
        return value


def _simulate(repeat: Repeat, scratch: Path) -> None:
    from housesim.api.job import CompareJob, Options
    from housesim.api.run_job import RunJob

    manifest = repeat.manifest
    events = repeat.detail("events", int) if "events" in manifest.details else None
    hands, seed = repeat.detail("hands", int) if events is None else None, repeat.detail("seed", int)
    log = scratch / f"hands{PurePosixPath(manifest.log.label).suffix}" if manifest.log else None
    options = Options(hands, seed, repeat.workers, None, False, "html", True, repeat.progress, log, events)
    if manifest.command == "run":
        RunJob(repeat.configs(scratch), options).run(repeat.players)
    elif len(names := repeat.detail("names", list)) == len(manifest.configs):
        CompareJob(repeat.configs(scratch), options).compare([str(name) for name in names])
    else:
        raise InputError("names: there is not one for each config")


def _audit(repeat: Repeat, scratch: Path) -> None:
    from housesim.api.auditing import AuditJob

    job = AuditJob(repeat.configs(scratch), _as_a_columns_file(repeat.detail("reading", dict)), None, None)
    job.audit(repeat.records, None, False, "html", True, repeat.progress, repeat.manifest.records)


def _check(repeat: Repeat, scratch: Path) -> None:
    if len(configs := repeat.configs(scratch)) != 1:
        raise InputError("configs: a check has just one")
    check(configs[0])


def _as_a_columns_file(reading: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "columns": reading.get("columns", {}),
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
