"""A `run`: its length, its saved state, its log and its report."""

from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from housesim.api.checking import IncludedCheck
from housesim.api.job import Job
from housesim.api.log_place import LogPlace
from housesim.api.playing import Playing
from housesim.api.precision import Precision
from housesim.api.result import Result
from housesim.api.run_state import Plan, RunState, run_state
from housesim.core.errors import Problem, Problems
from housesim.core.files import partial_folder, writing
from housesim.core.numbers import percent_text
from housesim.engine.runner import Executor, RunningTotals, ThreadExecutor
from housesim.game_interface import Players
from housesim.records import LOG_VERSION
from housesim.report.manifest import Provenance
from housesim.report.replacing import NewLog
from housesim.views.games import views_of


class RunJob(Job):
    _is_a_run = True

    def run(self, players: Players | None) -> Result:
        problems, options = Problems(), self._options
        self._check = IncludedCheck(self._configs, problems, with_changes=False)
        self._refuse_what_cannot_be_repeated(problems, bool(players))
        problems.raise_any()
        self._game = self._game.seated(players) if players else self._game
        self._log = self._log_path and LogPlace(self._log_path, self._game, self._out)
        with ExitStack() as held:
            state = (
                held.enter_context(run_state(self._out, self._stem, self._plan(), options.resume))
                if self._writes
                else None
            )
            overwrite = state.plan.overwrite if state else options.overwrite
            self._open_folder(problems, overwrite)
            if self._log:
                problems.attempt(partial(self._log.check_overwrite, overwrite))
            problems.raise_any()
            # A user's function may keep state, so it needs a single thread, and its run cannot be saved.
            executor = ThreadExecutor(1) if players else held.enter_context(self._executors())(self._game)
            return self._play_and_report(executor, None if players else state, held)

    def _refuse_what_cannot_be_repeated(self, problems: Problems, has_players: bool) -> None:
        for name in ("resume", "scheduler", "precision"):
            if has_players and getattr(self._options, name):
                problems.add(Problem(f"{name}: cannot be used when Python functions play; leave one of them out"))
        if self._options.resume and not self._options.report:
            problems.add(Problem("resume: a run is saved with its report, so it cannot be used with report=False"))

    def _plan(self) -> Plan:
        settings = self._game.settings
        terms = {"seed": str(self._seed)}
        if self._precision:
            terms["precision"] = percent_text(self._precision)
        else:
            terms[settings.run_unit] = f"{self._count:,}"
        log = {"log": str(self._log_path.absolute())} if self._log_path else {}
        config = {key: value for key, value in settings.resolved().items() if key != "simulation"}
        return Plan(config, terms | log, self._options.overwrite)

    def _play_and_report(self, executor: Executor, state: RunState | None, held: ExitStack) -> Result:
        precision = Precision(self._game, self._precision, self._seed, executor) if self._precision else None
        written = state.plan.log_in_progress if state else None
        if self._log and not written:
            with writing(self._log.path):
                written = held.enter_context(partial_folder(self._log.path.parent)) / "log"
        if state and state.plan.count:
            self._count = state.plan.count
        elif precision:
            with self._display:
                self._count, forecast = precision.first_count()
            self._display.say(forecast + " Writing the log takes longer." * bool(self._log))
        while True:
            with Playing(self._seed, self._count, self._display, state) as playing:
                with self._display:
                    totals = self._play(playing, executor, state, written)
                if not (longer := precision and precision.longer_count(totals)):
                    return self._report(totals, written, playing.resumed_from)
            # Where its batches end depends on a run's length, so a longer one starts again.
            self._count = longer
            self._display.say(
                f"The interval is still too wide, so {longer:,} {self._game.settings.run_unit} are dealt."
            )

    def _play(
        self, playing: Playing, executor: Executor, state: RunState | None, written: Path | None
    ) -> RunningTotals:
        if self._log:
            self._log.check_room(self._count, written)
        if state:
            with writing(state.folder):
                state.begin(self._count)
        if not (self._log and written):
            return playing.play(self._game, executor, "Dealing")
        # A cluster's ledger is then held against a log that was dealt here.
        remote = playing.play(self._game, executor, "Dealing") if self._options.scheduler else None
        with writing(self._log.path):
            local = playing.play_and_log(self._game, written, self._log.suffix)
        return remote or local

    def _report(self, totals: RunningTotals, written: Path | None, resumed_from: int) -> Result:
        with ExitStack() as finishing:
            log, new_log = (
                finishing.enter_context(self._log.finished(written)) if self._log and written else (None, None)
            )
            answer = self._check.added_to(views_of(self._game).run(self._game.results(totals, log)).result())
            data = {**answer.data, "log": self._log.path.absolute() if self._log else None}
            answer = replace(answer, data=data, ok=answer.ok and not self._check.fails)
            provenance = partial(self._run_provenance, new_log, data.get("python_seats", ()))
            answer = self._written(answer, provenance, new_log).warned(self._log.warnings if self._log else ())
        # The report itself is that of an unbroken run.
        return Result(replace(answer, data={**answer.data, "resumed_from": resumed_from}))

    def _run_provenance(self, log: NewLog | None, python_seats: object) -> Provenance:
        logged = {"file": str(log.path), "version": LOG_VERSION, "sha256": log.sha256} if log else None
        return self._check.recorded_in(self._provenance("run", log=logged, python_seats=python_seats))
