"""The folder of a run that is under way: its lock, what it is a run of, and how far it has got."""

import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from housesim.core.errors import InputError, Problem
from housesim.core.files import locked_file, writing
from housesim.core.words import listed
from housesim.engine.checkpoints import Checkpoint, DamagedError, OtherVersionError, load_json, save_json
from housesim.report.build import release
from housesim.report.folder import DEFAULT_PARENT, PLAN, STATE_FOLDER, safe_stem

_STAGES = ("ledger", "log")


@dataclass
class Plan:
    config: Mapping[str, Any]
    """Resolved, without its `simulation`."""
    terms: Mapping[str, str]
    """The seed, the length that was asked for, and the log."""
    overwrite: bool
    count: int = 0
    version: str = field(default_factory=release)
    token: str = field(default_factory=lambda: secrets.token_hex(6))

    @property
    def log_in_progress(self) -> Path | None:
        """Beside the log, so that it ends with a rename."""
        log = self.terms.get("log")
        return Path(log).with_name(f".housesim-{self.token}.partial") if log else None

    def changes_from(self, saved: "Plan") -> list[str]:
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
    """Only the holder of the folder's lock has one."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self.folder, self.plan = folder, plan

    def checkpoint(self, stage: str) -> Checkpoint:
        return Checkpoint(self.folder / stage)

    def begin(self, count: int) -> None:
        """Only now, when nothing can refuse the new run any more, does it replace another."""
        if count != self.plan.count:
            self.discard()
        self.plan.count = count
        save_json(self.folder / PLAN, asdict(self.plan))

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except OtherVersionError:
            raise self.refusal("was saved by another release of housesim; resume it with that, or") from None
        except DamagedError:
            raise self.refusal("is damaged, and cannot be resumed;") from None

    def saved_plan(self) -> Plan | None:
        with self.reading():
            stored = load_json(self.folder / PLAN)
        return Plan(**stored) if stored else None

    def refusal(self, fault: str) -> InputError:
        way = "use --overwrite in place of --resume" if self.folder.name == STATE_FOLDER else "leave out --resume"
        return InputError(Problem(f"the unfinished run here {fault} to start again, {way}", str(self.folder)))

    def discard(self) -> None:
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
    """The system frees the lock of a process that dies. The folder goes with the lock unless something is saved."""
    with ExitStack() as held:
        with writing(folder.parent):
            made = [each for each in folder.absolute().parents if not each.exists()]
            folder.mkdir(parents=True, exist_ok=True)
            try:
                held.enter_context(locked_file(folder / "lock"))
            except TimeoutError:
                message = "another run is writing here; wait for it, or choose another --out"
                raise InputError(Problem(message, str(folder.parent))) from None
        try:
            yield
        finally:
            # The lock first, since Windows removes no folder with an open file in it.
            held.close()
            for each in (folder, *made):
                with suppress(OSError):
                    each.rmdir()


@contextmanager
def run_state(out: Path | None, stem: str, plan: Plan, resume: bool) -> Iterator[RunState]:
    """A resumed state has the plan that was saved. It is discarded when the run ends well, or with nothing to keep."""
    with ExitStack() as held:
        state = _state_in(out, plan, resume, held) if out else _state_by_name(safe_stem(stem), plan, resume, held)
        try:
            yield state
        except BaseException:
            if not state.has_progress:
                state.discard()
            raise
        state.discard()


def _state_in(out: Path, plan: Plan, resume: bool, held: ExitStack) -> RunState:
    held.enter_context(locked(out / STATE_FOLDER))
    state = RunState(out / STATE_FOLDER, plan)
    if resume and (saved := state.saved_plan()):
        if not (changes := plan.changes_from(saved)):
            return _taken_up(state, saved)
        if state.has_progress:
            raise _changed(state, changes)
    if state.has_progress and resume:
        raise state.refusal("is damaged, and cannot be resumed;")
    if state.has_progress and not plan.overwrite:
        message = "holds an unfinished run; add --resume to finish it, or --overwrite to start again"
        raise InputError(Problem(message, str(out)))
    return state


def _state_by_name(stem: str, plan: Plan, resume: bool, held: ExitStack) -> RunState:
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
                    held.push(tried.pop_all())
                    return _taken_up(state, saved)
        except InputError as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    folder = DEFAULT_PARENT / f"{stem}.unfinished-{plan.token}"
    held.enter_context(locked(folder))
    return RunState(folder, plan)


def _taken_up(state: RunState, saved: Plan) -> RunState:
    saved.overwrite |= state.plan.overwrite
    return RunState(state.folder, saved)


def _changed(state: RunState, changes: list[str]) -> InputError:
    return state.refusal(f"is not this one: {'; '.join(changes)}. Resume it as it was, or,")
