"""A `run` or a `compare`: check everything that was asked for, then simulate, then write."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial

from housesim.api.checking import IncludedCheck
from housesim.api.commands import Config, Number, Place
from housesim.api.log_place import LogPlace
from housesim.api.places import given_path, report_folder
from housesim.api.progress import ProgressDisplay
from housesim.api.result import Result
from housesim.config.settings import LARGEST_SEED, MOST_EVENTS, MOST_HANDS
from housesim.contract import LogFile, Players, Request
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.files import sha256_of
from housesim.core.numbers import parse_count
from housesim.document.model import Answer
from housesim.engine.runner import MOST_WORKERS, available_cores
from housesim.games import load_config
from housesim.records import LOG_VERSION
from housesim.report.manifest import Provenance

_WHY_COUNTED = {
    "hands": "this table has no tournaments or matches to count",
    "events": "this game is played to its end, however many hands that takes",
}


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
    events: Number | None = None


class Job:
    def __init__(self, configs: Sequence[Config], options: Options) -> None:
        problems = Problems()
        self._configs = [loaded for config in configs if (loaded := problems.attempt(partial(load_config, config)))]
        lengths = {
            "hands": _count(problems, "hands", options.hands, 1, MOST_HANDS),
            "events": _count(problems, "events", options.events, 1, MOST_EVENTS),
        }
        for config in self._configs[:1]:
            unit = config.game.settings.run_unit
            for name in (name for name in lengths if lengths[name] and name != unit):
                problems.add(Problem(f"{name}: {_WHY_COUNTED[unit]}; use --{unit} instead"))
        seed = _count(problems, "seed", options.seed, 0, LARGEST_SEED)
        workers = _count(problems, "workers", options.workers, 1, MOST_WORKERS) or available_cores()
        log = given_path(problems, "log", options.log)
        self._folder = report_folder(problems, options.out, options.overwrite, options.format, options.report, log)
        if not configs:
            problems.add(Problem("no config is given; name at least two to compare"))
        problems.raise_any()

        self._game = self._configs[0].game
        self._names: Sequence[str] = ()
        settings = self._game.settings
        self._display = ProgressDisplay(options.progress, settings.run_unit)
        count = lengths[settings.run_unit] or settings.run_length
        self._request = Request(count, settings.simulation.seed if seed is None else seed, workers, self._display.task)
        self._check: IncludedCheck | None = None
        self._log = log and LogPlace(log, options.overwrite, self._game, count)

    def run(self, players: Players | None) -> Result:
        problems = Problems()
        self._check = check = IncludedCheck(self._configs, problems, with_changes=False)
        problems.raise_any()
        if players:
            self._game = self._game.seated(players)
        with self._log.staged() if self._log else nullcontext() as log:
            with self._display:
                answer = self._game.run(self._request, log)
            answer = replace(check.added_to(answer), ok=answer.ok and not check.fails)
            path = self._log.path.absolute() if self._log else None
            return self._finish("run", replace(answer, data={**answer.data, "log": path}), log)

    def compare(self, names: Sequence[str] = ()) -> Result:
        """Without `names`, the configs are called after their files."""
        names = self._names = names or _distinct([config.short_name for config in self._configs])
        games = [config.game for config in self._configs]
        if len(games) < 2:
            raise InputError("compare needs at least two configs; name another")
        for trait in ("game", "currency"):
            if len({getattr(game.settings, trait) for game in games}) > 1:
                raise InputError(f"these configs differ in {trait}, so they cannot be compared; make it the same")
        if len({game.settings.run_unit for game in games}) > 1:
            raise InputError("a tournament cannot be compared with a cash table; name two of one kind")
        with self._display:
            answer = self._game.compare(games, names, self._request)
        return self._finish("compare", answer)

    def _finish(self, command: str, answer: Answer, log: LogFile | None = None) -> Result:
        answer = answer.warned(warning for config in self._configs for warning in config.warnings)
        page = None
        if self._folder:
            # Matplotlib is slow to import, and a run without a report has no use for it.
            from housesim.report.contents import report_files

            stem = "-vs-".join(config.short_name for config in self._configs)
            page = self._folder.write(report_files(answer, self._provenance(command, log, answer)), stem)
        return Result(replace(answer, data={**answer.data, "report": page}))

    def _provenance(self, command: str, log: LogFile | None, answer: Answer) -> Provenance:
        simulation = {self._game.settings.run_unit: self._request.count, "seed": self._request.seed}
        resolved = [config.game.settings.resolved() for config in self._configs]
        for config in resolved:
            config["simulation"] = dict(simulation)
        inputs = {(source.label, source.sha256): source for config in self._configs for source in config.sources}
        logged = None
        if log and self._log:
            logged = {"file": str(self._log.path), "version": LOG_VERSION, "sha256": sha256_of(log.path)}
        # The config alone cannot repeat a run in which a user's functions played.
        details = {**simulation, "log": logged, "python_seats": answer.data.get("python_seats", ())}
        details |= {"names": self._names} if self._names else {}
        provenance = Provenance(command, resolved, list(inputs.values()), details)
        return self._check.recorded_in(provenance) if self._check else provenance


def _count(problems: Problems, name: str, given: Number | None, least: int, most: int) -> int | None:
    return None if given is None else problems.parse(name, partial(parse_count, least=least, most=most), given)


def _distinct(names: Sequence[str]) -> list[str]:
    return [f"{name} ({number})" if names.count(name) > 1 else name for number, name in enumerate(names, 1)]
