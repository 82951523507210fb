"""Saves a run as it goes, so that `--resume` can finish it: its lock, its plan and its checkpoints."""

import re
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from housesim.api.progress import ProgressDisplay
from housesim.core.errors import InputError, Problem
from housesim.core.files import WriteError, flush_to_disk, locked_file, writing
from housesim.core.progress import Cancelled
from housesim.core.words import listed
from housesim.engine.checkpoints import (
    AppendOnlyFile,
    Checkpoint,
    DamagedError,
    FilePrefix,
    OtherVersionError,
    load_json,
    open_for_appending,
    save_json,
)
from housesim.engine.chunks import Simulator
from housesim.engine.runner import Executor, RunningTotals, ThreadExecutor, simulate
from housesim.game_interface import Game
from housesim.records.logs import LogWriter
from housesim.report.folder import safe_stem
from housesim.report.layout import DEFAULT_PARENT, PLAN, STATE_FOLDER
from housesim.report.manifest import release

_STAGES = ("ledger", "log")


@dataclass
class RunPlan:
    """What a saved run was asked to do. It may be resumed only by a command that asks the same."""

    config: Mapping[str, Any]
    """The resolved config, without its `simulation`."""
    terms: Mapping[str, str]
    """The seed, the length that was asked for, and the log."""
    overwrite: bool
    count: int = 0
    version: str = field(default_factory=release)
    token: str = field(default_factory=lambda: secrets.token_hex(6))

    @property
    def log_in_progress(self) -> Path | None:
        """The unfinished log's path. It is beside the log, so that a rename finishes it."""
        log = self.terms.get("log")
        return Path(log).with_name(f".housesim-{self.token}.partial") if log else None

    def changes_from(self, saved: "RunPlan") -> list[str]:
        """How this plan differs from the `saved` one, in words."""
        changes = [f"housesim {saved.version} made it"] if saved.version != self.version else []
        if keys := list(_keys_that_differ(saved.config, self.config)):
            changes.append(f"the config has changed, in {listed(keys[:5])}")
        for name in {**saved.terms, **self.terms}:
            then, now = (plan.terms.get(name, "not given") for plan in (saved, self))
            changes += [f"{name} was {then}, and is now {now}"] if then != now else []
        return changes


def _keys_that_differ(one: Any, other: Any, path: str = "") -> Iterator[str]:
    if isinstance(one, dict) and isinstance(other, dict):
        for key in {**one, **other}:
            yield from _keys_that_differ(one.get(key), other.get(key), f"{path}.{key}")
    elif one != other:
        yield path[1:]


class RunState:
    """The folder in which an unfinished run is saved. Only the holder of the folder's lock has one."""

    def __init__(self, folder: Path, plan: RunPlan) -> None:
        self.folder, self.plan = folder, plan

    def checkpoint(self, stage: str) -> Checkpoint:
        """The checkpoint of one stage of the run: `ledger` or `log`."""
        return Checkpoint(self.folder / stage)

    def begin(self, count: int) -> None:
        """Save the plan, replacing any other run's. It is called once nothing can refuse the new run."""
        if count != self.plan.count:
            self.discard()
        self.plan.count = count
        save_json(self.folder / PLAN, asdict(self.plan))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turn a damaged or foreign checkpoint into an error that says how to start again."""
        try:
            yield
        except OtherVersionError:
            raise self.refusal("was saved by another release of housesim; resume it with that, or") from None
        except DamagedError:
            raise self.refusal("is damaged, and cannot be resumed;") from None

    def saved_plan(self) -> RunPlan | None:
        with self.reading():
            stored = load_json(self.folder / PLAN)
        return RunPlan(**stored) if stored else None

    def refusal(self, fault: str) -> InputError:
        """The error for a saved run that cannot be resumed because of `fault`."""
        way = "use --overwrite in place of --resume" if self.folder.name == STATE_FOLDER else "leave out --resume"
        return InputError(Problem(f"the unfinished run here {fault} to start again, {way}", str(self.folder)))

    def discard(self) -> None:
        """Delete the saved run and its unfinished log."""
        with suppress(InputError):
            if (saved := self.saved_plan()) and (log := saved.log_in_progress) and re.fullmatch(r"\w+", saved.token):
                for path in log.parent.glob(f"{log.stem}.*"):
                    path.unlink()
        # The plan goes last, since a checkpoint means nothing without it.
        for stem in (*_STAGES, PLAN):
            for suffix in (".json", ".marks", ".new"):
                (self.folder / stem).with_suffix(suffix).unlink(missing_ok=True)

    @property
    def has_progress(self) -> bool:
        return any((self.folder / f"{stage}.json").exists() for stage in _STAGES)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Lock a run's state folder against other processes. The folder is removed afterwards unless something is saved."""
    with ExitStack() as stack:
        with writing(folder.parent):
            made = [each for each in folder.absolute().parents if not each.exists()]
            folder.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(locked_file(folder / "lock"))
            except TimeoutError:
                message = "another run is writing here; wait for it, or choose another --out"
                raise InputError(Problem(message, str(folder.parent))) from None
        try:
            yield
        finally:
            # The lock first, since Windows removes no folder with an open file in it.
            stack.close()
            for each in (folder, *made):
                with suppress(OSError):
                    each.rmdir()


@contextmanager
def run_state(out: Path | None, stem: str, plan: RunPlan, resume: bool) -> Iterator[RunState]:
    """Lock a run's state folder, and yield its state: the saved one if it is resumed, or else a new one.

    The state is discarded when the run ends well, fails with nothing to keep, or is cancelled without `resume`.
    """
    with ExitStack() as stack:
        state = _state_in(out, plan, resume, stack) if out else _state_by_name(safe_stem(stem), plan, resume, stack)
        try:
            yield state
        except BaseException as failure:
            if not state.has_progress or (isinstance(failure, Cancelled) and not resume):
                state.discard()
            raise
        state.discard()


def _state_in(out: Path, plan: RunPlan, resume: bool, stack: ExitStack) -> RunState:
    stack.enter_context(locked(out / STATE_FOLDER))
    state = RunState(out / STATE_FOLDER, plan)
    if resume and (saved := state.saved_plan()):
        if not (changes := plan.changes_from(saved)):
            return _resumed(state, saved)
        if state.has_progress:
            raise _changed(state, changes)
    if state.has_progress and resume:
        raise state.refusal("is damaged, and cannot be resumed;")
    if state.has_progress and not plan.overwrite:
        message = "holds an unfinished run; add --resume to finish it, or --overwrite to start again"
        raise InputError(Problem(message, str(out)))
    return state


def _state_by_name(stem: str, plan: RunPlan, resume: bool, stack: ExitStack) -> RunState:
    """Without `--out`, the state waits under `./reports/`, named after its config."""
    refusals: list[InputError] = []
    for folder in sorted(DEFAULT_PARENT.glob(f"{stem}.unfinished-*")) if resume else ():
        try:
            with ExitStack() as tried:
                tried.enter_context(locked(folder))
                state = RunState(folder, plan)
                if not state.has_progress or not (saved := state.saved_plan()):
                    state.discard()
                elif changes := plan.changes_from(saved):
                    raise _changed(state, changes)
                else:
                    stack.push(tried.pop_all())
                    return _resumed(state, saved)
        except InputError as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    folder = DEFAULT_PARENT / f"{stem}.unfinished-{plan.token}"
    stack.enter_context(locked(folder))
    return RunState(folder, plan)


def _resumed(state: RunState, saved: RunPlan) -> RunState:
    saved.overwrite |= state.plan.overwrite
    return RunState(state.folder, saved)


def _changed(state: RunState, changes: list[str]) -> InputError:
    return state.refusal(f"is not this one: {'; '.join(changes)}. Resume it as it was, or,")


SECONDS_BETWEEN_SAVES = 2.0


class _Saver:
    def __init__(self, checkpoint: Checkpoint, folder: Path, log: AppendOnlyFile | None) -> None:
        self._checkpoint, self._folder, self._log = checkpoint, folder, log
        self._unsaved: tuple[RunningTotals, FilePrefix] | None = None
        self._due = time.monotonic() + SECONDS_BETWEEN_SAVES

    def note(self, totals: RunningTotals) -> None:
        # One assignment, so that Ctrl-C cannot separate the totals from their log.
        self._unsaved = totals, self._log.prefix if self._log else FilePrefix()
        if time.monotonic() >= self._due:
            self.save()

    def save(self) -> None:
        if self._unsaved:
            if self._log:
                with writing(self._log.path):
                    flush_to_disk(self._log.path)
            with writing(self._folder):
                self._checkpoint.save(*self._unsaved)
        self._unsaved, self._due = None, time.monotonic() + SECONDS_BETWEEN_SAVES


class ResumableSimulation:
    """Plays a run from its last checkpoint to its end, saving it every few seconds.

    If anything fails inside its `with` block, the writing of the report included, what was played is saved.
    """

    def __init__(self, seed: int, count: int, display: ProgressDisplay, state: RunState | None = None) -> None:
        self._seed, self._count, self._display, self._state = seed, count, display, state
        self._savers: list[_Saver] = []
        self.resumed_from = 0
        """How many hands had been played before this command."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_details: object) -> None:
        for saver in self._savers if failure else ():
            # On a full disk, the last save stands.
            with suppress(WriteError):
                saver.save()
        if failure and self._state and self._state.has_progress and self._savers:
            self._display.say("The run so far is saved. To finish it, repeat the command with --resume.")

    def play(self, game: Game, executor: Executor, label: str) -> RunningTotals:
        """Play the run with no log. `label` names its progress bar."""
        checkpoint, start, _ = self._saved("ledger")
        return self._play(game, game.simulator(), start, executor, label, self._saver(checkpoint, None))

    def play_and_log(self, game: Game, written: Path, suffix: str) -> RunningTotals:
        """Play the run on one thread, since a log is in order, and write each hand to `written`."""
        checkpoint, start, prefix = self._saved("log")
        if checkpoint and not prefix.is_start_of(written):
            self._display.say("The unfinished log is missing or has changed, so it is written again.")
            checkpoint.forget()
            start, prefix = RunningTotals(self._seed), FilePrefix()
        written.parent.mkdir(parents=True, exist_ok=True)
        # Closed as soon as it is written, since Windows renames no open file.
        with open_for_appending(written, prefix) as file:
            logging = game.logging(LogWriter(suffix, file.add, is_empty=not prefix.size), start.final)
            return self._play(game, logging, start, ThreadExecutor(1), "Writing the log", self._saver(checkpoint, file))

    def _saved(self, stage: str) -> tuple[Checkpoint | None, RunningTotals, FilePrefix]:
        if self._state is None:
            return None, RunningTotals(self._seed), FilePrefix()
        checkpoint = self._state.checkpoint(stage)
        with self._state.reading():
            return checkpoint, *checkpoint.load(self._seed)

    def _saver(self, checkpoint: Checkpoint | None, log: AppendOnlyFile | None) -> Callable[[RunningTotals], None]:
        if checkpoint is None or self._state is None:
            return lambda _: None
        self._savers.append(_Saver(checkpoint, self._state.folder, log))
        return self._savers[-1].note

    def _play(
        self,
        game: Game,
        simulator: Simulator,
        start: RunningTotals,
        executor: Executor,
        label: str,
        note: Callable[[RunningTotals], None],
    ) -> RunningTotals:
        hands = sum(start.final.get("hands", ())) if simulator.counts_events else start.count
        self.resumed_from = max(self.resumed_from, hands)
        latest = start
        advance = self._display.task(label, self._count, start.count, lambda: game.estimates(latest))

        def watch(totals: RunningTotals) -> None:
            nonlocal latest
            note(totals)
            steps, latest = totals.count - latest.count, totals
            advance(steps)

        return simulate(simulator, self._count, start, executor, watch)
