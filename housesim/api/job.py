"""A `run` or a `compare`: check everything that was asked for, then simulate, then write."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from housesim.api.commands import Config, Number, Place
from housesim.api.hand_log import HandLog
from housesim.api.progress import ProgressDisplay
from housesim.api.result import Result
from housesim.banked.pages.compare import compare_answer
from housesim.banked.pages.run import run_answer
from housesim.banked.simulation import Run, play_table
from housesim.config.settings import LARGEST_SEED, MOST_HANDS
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.numbers import parse_count
from housesim.core.words import choose
from housesim.document.model import Answer
from housesim.engine.runner import MOST_WORKERS, Trace, available_cores
from housesim.games import LoadedConfig, load_config
from housesim.report.folder import ReportFolder
from housesim.report.manifest import Provenance

_FORMATS = {"html": "html"}


@dataclass(frozen=True)
class Options:
    hands: Number | None
    seed: Number | None
    workers: Number | None
    out: Place | None
    overwrite: bool
    format: str
    report: bool
    progress: bool
    log: Place | None = None


class Job:
    def __init__(self, configs: Sequence[Config], options: Options) -> None:
        problems = Problems()
        self._configs = [loaded for config in configs if (loaded := problems.attempt(partial(load_config, config)))]
        hands = _count(problems, "hands", options.hands, 1, MOST_HANDS)
        seed = _count(problems, "seed", options.seed, 0, LARGEST_SEED)
        self._workers = _count(problems, "workers", options.workers, 1, MOST_WORKERS) or available_cores()
        for name in options.format.split(","):
            problems.parse("format", partial(choose, choices=_FORMATS), name)
        out = None if options.out is None else Path(options.out)
        self._folder = problems.attempt(partial(ReportFolder, out, options.overwrite)) if options.report else None
        self._log = None if options.log is None else problems.attempt(partial(HandLog, options.log, options.overwrite))
        if not configs:
            problems.add(Problem("no config is given; name at least two to compare"))
        problems.raise_any()

        defaults = self._configs[0].table.settings.simulation
        self._hands = defaults.hands if hands is None else hands
        self._seed = defaults.seed if seed is None else seed
        self._display = ProgressDisplay(options.progress)

    def run(self) -> Result:
        (config,) = self._configs
        if self._log:
            self._log.check_room(self._hands * len(config.table.seats))
        with self._display:
            trace = self._play(config, "Dealing")
            written = self._log.write(config.table, self._hands, self._seed, self._display) if self._log else None
        answer = run_answer(Run(config.table, self._seed, trace, written.totals if written else None))
        answer = replace(answer, data={**answer.data, "log": written.path if written else None})
        return self._finish("run", answer, written.manifest_entry if written else None)

    def compare(self) -> Result:
        names = _distinct([config.short_name for config in self._configs])
        if len(names) < 2:
            raise InputError("compare needs at least two configs; name another")
        for trait in ("game", "currency"):
            if len({getattr(config.table.settings, trait) for config in self._configs}) > 1:
                raise InputError(
                    f"these configs differ in {trait}, so their money cannot be compared; make it the same"
                )
        with self._display:
            runs = [
                Run(config.table, self._seed, self._play(config, f"Dealing {name}"))
                for config, name in zip(self._configs, names, strict=True)
            ]
        return self._finish("compare", compare_answer(runs, names))

    def _play(self, config: LoadedConfig, label: str) -> Trace:
        return play_table(config.table, self._hands, self._seed, self._workers, self._display.task(label, self._hands))

    def _finish(self, command: str, answer: Answer, log: dict[str, Any] | None = None) -> Result:
        page = None
        warnings = [warning for config in self._configs for warning in config.warnings]
        if self._folder:
            # Matplotlib is slow to import, and a run without a report has no use for it.
            from housesim.report.contents import report_files

            simulation = {"simulation": {"hands": self._hands, "seed": self._seed}}
            resolved = [config.table.settings.resolved() | simulation for config in self._configs]
            inputs = {(source.label, source.sha256): source for config in self._configs for source in config.sources}
            provenance = Provenance(command, resolved, self._hands, self._seed, list(inputs.values()), log)
            stem = "-vs-".join(config.short_name for config in self._configs)
            page = self._folder.write(report_files(answer, provenance), stem)
        return Result(replace(answer, data={**answer.data, "report": page}, warnings=list(dict.fromkeys(warnings))))


def _count(problems: Problems, name: str, given: Number | None, least: int, most: int) -> int | None:
    return None if given is None else problems.parse(name, partial(parse_count, least=least, most=most), given)


def _distinct(names: Sequence[str]) -> list[str]:
    return [f"{name} ({number})" if names.count(name) > 1 else name for number, name in enumerate(names, 1)]
