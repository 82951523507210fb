"""Carries out `run` and `compare`, and `replay` for a run's hand: check the arguments, simulate, then report."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from housesim.api.arguments import Config, FilePath, Number, given_path, read_count
from housesim.api.checking import IncludedCheck
from housesim.api.outputs import (
    LogDestination,
    are_reports_captured,
    bundled_definitions,
    distinct_names,
    report_folder,
    with_report,
)
from housesim.api.precision import PrecisionTarget, parse_precision
from housesim.api.progress import ProgressDisplay
from housesim.api.releases import changed_definitions, is_later
from housesim.api.result import Result
from housesim.api.resuming import ResumableSimulation, RunPlan, RunState, locked, run_state
from housesim.config.settings import LARGEST_SEED, MAX_EVENTS, MAX_HANDS
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.files import partial_folder, writing
from housesim.core.numbers import percent_text
from housesim.core.progress import ProgressOption
from housesim.core.words import with_article
from housesim.core.work import available_cores, using_workers
from housesim.document.model import CommandResult
from housesim.engine.runner import MAX_WORKERS, Executor, RunningTotals, ThreadExecutor
from housesim.game_interface import Game, Players
from housesim.games import load_config, using_stored_definitions
from housesim.records import LOG_VERSION
from housesim.report.layout import STATE_FOLDER
from housesim.report.manifest import Provenance
from housesim.report.replacing import NewLog
from housesim.report.stored import manifest_path, read_manifest
from housesim.views.games import views_of

_WHY_COUNTED = {
    "hands": "this table has no tournaments or matches to count",
    "events": "this game is played to its end, however many hands that takes",
}


@dataclass(frozen=True)
class RunOptions:
    """The arguments of `run` or `compare`, as the user gave them."""

    hands: Number | None
    seed: Number | None
    workers: Number | None
    out: FilePath | None
    overwrite: bool
    format: str
    report: bool
    progress: ProgressOption
    log: FilePath | None = None
    events: Number | None = None
    scheduler: str | None = None
    precision: Number | None = None
    resume: bool = False


class SimulationJob:
    """The checked configs and options of a `run` or a `compare`. Making one raises every mistake in them."""

    _is_a_run = False

    def __init__(self, configs: Sequence[Config], options: RunOptions) -> None:
        self._options, problems = options, Problems()
        self._configs = [loaded for config in configs if (loaded := problems.attempt(partial(load_config, config)))]
        lengths = {
            "hands": read_count(problems, "hands", options.hands, 1, MAX_HANDS),
            "events": read_count(problems, "events", options.events, 1, MAX_EVENTS),
        }
        for config in self._configs[:1]:
            unit = config.game.settings.run_unit
            for name in (name for name in lengths if lengths[name] and name != unit):
                problems.add(Problem(f"{name}: {_WHY_COUNTED[unit]}; use --{unit} instead"))
        given = options.precision
        self._precision = None if given is None else problems.parse("precision", parse_precision, given)
        if given is not None and any(lengths.values()):
            problems.add(Problem("precision: chooses the length of the run; leave out --hands and --events"))
        seed = read_count(problems, "seed", options.seed, 0, LARGEST_SEED)
        self._workers = read_count(problems, "workers", options.workers, 1, MAX_WORKERS) or available_cores()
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
        self._writes = options.report and not are_reports_captured()
        self._out = Path(options.out) if options.out and self._writes else None

    def _open_folder(self, problems: Problems, overwrite: bool) -> None:
        options, log = self._options, self._log_path
        self._folder = report_folder(
            problems, options.out, overwrite, options.format, options.report, log, self._is_a_run, self._configs
        )

    @contextmanager
    def _executors(self) -> Iterator[Callable[[Game], Executor]]:
        if self._options.scheduler is None:
            with using_workers(self._workers):
                yield lambda _: ThreadExecutor(self._workers)
            return
        from housesim.api.cluster import cluster_at

        with cluster_at(str(self._options.scheduler)) as cluster:
            yield lambda game: cluster.executor_for(game.settings.resolved())

    def _provenance(self, command: str, **details: object) -> Provenance:
        simulation = {self._game.settings.run_unit: self._count, "seed": self._seed}
        resolved = [config.game.settings.resolved() | {"simulation": dict(simulation)} for config in self._configs]
        inputs = {(source.label, source.sha256): source for config in self._configs for source in config.sources}
        details = {**simulation, **details, "definitions": bundled_definitions(self._configs)}
        return Provenance(command, resolved, list(inputs.values()), details)

    def _written(
        self, result: CommandResult, provenance: Callable[[], Provenance], log: NewLog | None = None
    ) -> CommandResult:
        result = result.warned(warning for config in self._configs for warning in config.warnings)
        return with_report(result, self._folder, provenance, self._stem, log)


class CompareJob(SimulationJob):
    """A `compare`: several configs simulated from the same seed."""

    def compare(self, names: Sequence[str] = ()) -> Result:
        """Simulate each config and write the report. Without `names`, the configs are called after their files."""
        names = names or distinct_names(self._configs)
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
                simulation, named = (
                    ResumableSimulation(self._seed, self._count, self._display),
                    zip(games, names, strict=True),
                )
                all_totals = [simulation.play(game, executor_for(game), f"Dealing {name}") for game, name in named]
                views, runs = views_of(self._game), zip(names, games, all_totals, strict=True)
                result = views.compare({name: views.run(game.results(totals)) for name, game, totals in runs}).result()
            details = {"log": None, "python_seats": (), "names": names}
            return Result(self._written(result, partial(self._provenance, "compare", **details)))


class RunJob(SimulationJob):
    """A `run`: its length, its saved state, its log and its report."""

    _is_a_run = True

    def run(self, players: Players | None) -> Result:
        """Simulate, reconcile and write the report. `players` are Python functions that play some seats."""
        problems, options = Problems(), self._options
        self._check = IncludedCheck(self._configs, problems, with_changes=False)
        self._refuse_what_cannot_be_repeated(problems, bool(players))
        problems.raise_any()
        self._game = self._game.seated(players) if players else self._game
        self._log = self._log_path and LogDestination(self._log_path, self._game, self._out)
        with ExitStack() as stack:
            state = (
                stack.enter_context(run_state(self._out, self._stem, self._plan(), options.resume))
                if self._writes
                else None
            )
            overwrite = state.plan.overwrite if state else options.overwrite
            self._open_folder(problems, overwrite)
            if self._log:
                problems.attempt(partial(self._log.check_overwrite, overwrite))
            problems.raise_any()
            # A user's function may keep state, so it needs a single thread, and its run cannot be saved.
            executor = ThreadExecutor(1) if players else stack.enter_context(self._executors())(self._game)
            return self._play_and_report(executor, None if players else state, stack)

    def _refuse_what_cannot_be_repeated(self, problems: Problems, has_players: bool) -> None:
        for name in ("resume", "scheduler", "precision"):
            if has_players and getattr(self._options, name):
                problems.add(Problem(f"{name}: cannot be used when Python functions play; leave one of them out"))
        if self._options.resume and not self._options.report:
            problems.add(Problem("resume: a run is saved with its report, so it cannot be used with report=False"))

    def _plan(self) -> RunPlan:
        settings = self._game.settings
        terms = {"seed": str(self._seed)}
        if self._precision:
            terms["precision"] = percent_text(self._precision)
        else:
            terms[settings.run_unit] = f"{self._count:,}"
        log = {"log": str(self._log_path.absolute())} if self._log_path else {}
        config = {key: value for key, value in settings.resolved().items() if key != "simulation"}
        return RunPlan(config, terms | log, self._options.overwrite)

    def _play_and_report(self, executor: Executor, state: RunState | None, stack: ExitStack) -> Result:
        precision = PrecisionTarget(self._game, self._precision, self._seed, executor) if self._precision else None
        written = state.plan.log_in_progress if state else None
        if self._log and not written:
            with writing(self._log.path):
                written = stack.enter_context(partial_folder(self._log.path.parent)) / "log"
        if state and state.plan.count:
            self._count = state.plan.count
        elif precision:
            with self._display:
                self._count, forecast = precision.first_count()
            self._display.say(forecast + " Writing the log takes longer." * bool(self._log))
        while True:
            with ResumableSimulation(self._seed, self._count, self._display, state) as simulation:
                with self._display:
                    totals = self._play(simulation, executor, state, written)
                if not (longer := precision and precision.longer_count(totals)):
                    return self._report(totals, written, simulation.resumed_from)
            # Where its batches end depends on a run's length, so a longer one starts again.
            self._count = longer
            self._display.say(
                f"The interval is still too wide, so {longer:,} {self._game.settings.run_unit} are dealt."
            )

    def _play(
        self, simulation: ResumableSimulation, executor: Executor, state: RunState | None, written: Path | None
    ) -> RunningTotals:
        if self._log:
            self._log.check_room(self._count, written)
        if state:
            with writing(state.folder):
                state.begin(self._count)
        if not (self._log and written):
            return simulation.play(self._game, executor, "Dealing")
        # A cluster's ledger is then checked against a log that was dealt here.
        remote = simulation.play(self._game, executor, "Dealing") if self._options.scheduler else None
        with writing(self._log.path):
            local = simulation.play_and_log(self._game, written, self._log.suffix)
        return remote or local

    def _report(self, totals: RunningTotals, written: Path | None, resumed_from: int) -> Result:
        with ExitStack() as finishing:
            log, new_log = (
                finishing.enter_context(self._log.finished(written)) if self._log and written else (None, None)
            )
            result = self._check.added_to(views_of(self._game).run(self._game.results(totals, log)).result())
            data = {**result.data, "log": self._log.path.absolute() if self._log else None}
            result = replace(result, data=data, ok=result.ok and not self._check.fails)
            provenance = partial(self._run_provenance, new_log, data.get("python_seats", ()))
            result = self._written(result, provenance, new_log).warned(self._log.warnings if self._log else ())
        # The report itself is that of an unbroken run.
        return Result(replace(result, data={**result.data, "resumed_from": resumed_from}))

    def _run_provenance(self, log: NewLog | None, python_seats: object) -> Provenance:
        logged = {"file": str(log.path), "version": LOG_VERSION, "sha256": log.sha256} if log else None
        return self._check.recorded_in(self._provenance("run", log=logged, python_seats=python_seats))


def replay_hand(place: str, hand: str, players: Players) -> Result:
    """Deal one hand again from the manifest of the run whose folder is `place`."""
    path, manifest = manifest_path(place), read_manifest(place)
    if made_by := {"audit": "an audit", "rake": "recorded hands"}.get(manifest.command):
        raise InputError(Problem(f"is the report of {made_by}; name the file that has the hand", place))
    if manifest.command not in ("run", "compare"):
        made_by = with_article(manifest.command)
        raise InputError(Problem(f"is the report of {made_by}, which deals no hands; name the folder of a run", place))
    if len(manifest.configs) != 1:
        raise InputError(Problem("is a comparison; 'housesim run' one of its resolved configs, and replay that", place))
    if (seats := manifest.python_seats) != sorted(players):
        advice = "replay it from Python, passing the same players to housesim.replay"
        raise InputError(Problem(f"had players written in Python at seats {seats}; {advice}", place))
    definitions = changed_definitions(manifest)
    try:
        with using_stored_definitions(definitions):
            loaded = load_config(manifest.stored_configs()[0])
    except InputError as error:
        raise InputError(*(Problem(problem.message, str(path)) for problem in error.problems)) from None
    warnings = []
    if is_later(manifest.housesim_version):
        warnings.append(Problem(f"this run was made by {manifest.made_by}, which is later than this one; upgrade"))
    for name in definitions:
        used = "the hand is settled by the definition in the manifest"
        warnings.append(Problem(f"this release's definition of {name} is not that of {manifest.made_by}; {used}"))
    game = loaded.game.seated(players) if players else loaded.game
    return Result(views_of(game).replay(game.deal_again(hand)).warned(warnings))
