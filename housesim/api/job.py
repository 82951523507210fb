"""A `run` or a `compare`: check everything that was asked for, then simulate, then write."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from housesim.api.arguments import Config, Number, Place
from housesim.api.places import are_reports_withheld, given_path, report_folder, with_report
from housesim.api.playing import Playing
from housesim.api.precision import parse_precision
from housesim.api.progress import ProgressDisplay
from housesim.api.result import Result
from housesim.api.run_state import locked
from housesim.config.settings import LARGEST_SEED, MAX_EVENTS, MAX_HANDS
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.numbers import parse_count
from housesim.document.model import CommandResult
from housesim.engine.runner import MAX_WORKERS, Executor, ThreadExecutor, available_cores
from housesim.game_interface import Game
from housesim.games import load_config
from housesim.report.folder import STATE_FOLDER
from housesim.report.manifest import Provenance
from housesim.report.replacing import NewLog
from housesim.views.games import views_of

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
    scheduler: str | None = None
    precision: Number | None = None
    resume: bool = False


class Job:
    """What a run and a comparison share."""

    _is_a_run = False

    def __init__(self, configs: Sequence[Config], options: Options) -> None:
        self._options, problems = options, Problems()
        self._configs = [loaded for config in configs if (loaded := problems.attempt(partial(load_config, config)))]
        lengths = {
            "hands": _count(problems, "hands", options.hands, 1, MAX_HANDS),
            "events": _count(problems, "events", options.events, 1, MAX_EVENTS),
        }
        for config in self._configs[:1]:
            unit = config.game.settings.run_unit
            for name in (name for name in lengths if lengths[name] and name != unit):
                problems.add(Problem(f"{name}: {_WHY_COUNTED[unit]}; use --{unit} instead"))
        given = options.precision
        self._precision = None if given is None else problems.parse("precision", parse_precision, given)
        if given is not None and any(lengths.values()):
            problems.add(Problem("precision: chooses the length of the run; leave out --hands and --events"))
        seed = _count(problems, "seed", options.seed, 0, LARGEST_SEED)
        self._workers = _count(problems, "workers", options.workers, 1, MAX_WORKERS) or available_cores()
        if options.scheduler == "":
            problems.add(Problem("scheduler: is empty; give its address, or leave it out"))
        self._log_path = given_path(problems, "log", options.log)
        # A run asks again once it has checked its log, and read whether its saved state may overwrite.
        self._open_folder(problems, options.overwrite or self._is_a_run)
        if not configs:
            problems.add(Problem("no config is given; name at least two to compare"))
        problems.raise_any()

        self._game = self._configs[0].game
        settings = self._game.settings
        self._display = ProgressDisplay(options.progress, settings.run_unit)
        self._count = lengths[settings.run_unit] or settings.run_length
        self._seed = settings.simulation.seed if seed is None else seed
        self._stem = "-vs-".join(config.short_name for config in self._configs)
        self._writes = options.report and not are_reports_withheld()
        self._out = Path(options.out) if options.out and self._writes else None

    def _open_folder(self, problems: Problems, overwrite: bool) -> None:
        options, log = self._options, self._log_path
        self._folder = report_folder(
            problems, options.out, overwrite, options.format, options.report, log, self._is_a_run, self._configs
        )

    @contextmanager
    def _executors(self) -> Iterator[Callable[[Game], Executor]]:
        if self._options.scheduler is None:
            yield lambda _: ThreadExecutor(self._workers)
            return
        from housesim.api.cluster import cluster_at

        with cluster_at(str(self._options.scheduler)) as cluster:
            yield lambda game: cluster.executor_for(game.settings.resolved())

    def _provenance(self, command: str, **details: object) -> Provenance:
        simulation = {self._game.settings.run_unit: self._count, "seed": self._seed}
        resolved = [config.game.settings.resolved() | {"simulation": dict(simulation)} for config in self._configs]
        inputs = {(source.label, source.sha256): source for config in self._configs for source in config.sources}
        return Provenance(command, resolved, list(inputs.values()), {**simulation, **details})

    def _written(
        self, answer: CommandResult, provenance: Callable[[], Provenance], log: NewLog | None = None
    ) -> CommandResult:
        answer = answer.warned(warning for config in self._configs for warning in config.warnings)
        return with_report(answer, self._folder, provenance, self._stem, log)


class CompareJob(Job):
    def compare(self, names: Sequence[str] = ()) -> Result:
        """Without `names`, the configs are called after their files."""
        names = names or _distinct([config.short_name for config in self._configs])
        games = [config.game for config in self._configs]
        if len(games) < 2:
            raise InputError("compare needs at least two configs; name another")
        for trait in ("game", "currency"):
            if len({getattr(game.settings, trait) for game in games}) > 1:
                raise InputError(f"these configs differ in {trait}, so they cannot be compared; make it the same")
        if len({game.settings.run_unit for game in games}) > 1:
            raise InputError("a tournament cannot be compared with a cash table; name two of one kind")
        with locked(self._out / STATE_FOLDER) if self._out else nullcontext():
            with self._executors() as executor_for, self._display:
                playing, named = Playing(self._seed, self._count, self._display), zip(games, names, strict=True)
                all_totals = [playing.play(game, executor_for(game), f"Dealing {name}") for game, name in named]
                views, runs = views_of(self._game), zip(names, games, all_totals, strict=True)
                answer = views.compare({name: views.run(game.results(totals)) for name, game, totals in runs}).result()
            details = {"log": None, "python_seats": (), "names": names}
            return Result(self._written(answer, partial(self._provenance, "compare", **details)))


def _count(problems: Problems, name: str, given: Number | None, least: int, most: int) -> int | None:
    return None if given is None else problems.parse(name, partial(parse_count, minimum=least, maximum=most), given)


def _distinct(names: Sequence[str]) -> list[str]:
    return [f"{name} ({number})" if names.count(name) > 1 else name for number, name in enumerate(names, 1)]
