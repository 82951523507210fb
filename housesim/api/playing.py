"""Plays a run to its end: from where it was left, saving it as it goes, and writing its log."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

from housesim.api.progress import ProgressDisplay
from housesim.api.run_state import RunState
from housesim.core.files import WriteError, flush_to_disk, writing
from housesim.engine.checkpoints import Checkpoint, Extent, GrowingFile, growing_file
from housesim.engine.chunks import Simulator
from housesim.engine.runner import Executor, RunningTotals, ThreadExecutor, simulate
from housesim.game_interface import Game
from housesim.records.logs import LogWriter

SECONDS_BETWEEN_SAVES = 2.0


class _Saver:
    def __init__(self, checkpoint: Checkpoint, folder: Path, log: GrowingFile | None) -> None:
        self._checkpoint, self._folder, self._log = checkpoint, folder, log
        self._unsaved: tuple[RunningTotals, Extent] | None = None
        self._due = time.monotonic() + SECONDS_BETWEEN_SAVES

    def note(self, totals: RunningTotals) -> None:
        # One assignment, so that Ctrl-C cannot part a trace from its log.
        self._unsaved = totals, self._log.extent if self._log else Extent()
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


class Playing:
    """Whatever goes wrong inside it, the writing of the report included, what was played is saved."""

    def __init__(self, seed: int, count: int, display: ProgressDisplay, state: RunState | None = None) -> None:
        self._seed, self._count, self._display, self._state = seed, count, display, state
        self._savers: list[_Saver] = []
        self.resumed_from = 0
        """In hands."""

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
        checkpoint, start, _ = self._saved("ledger")
        return self._play(game.simulator(), start, executor, label, self._saver(checkpoint, None))

    def play_and_log(self, game: Game, written: Path, suffix: str) -> RunningTotals:
        """A log is written in order, so by one thread."""
        checkpoint, start, extent = self._saved("log")
        if checkpoint and not extent.is_start_of(written):
            self._display.say("The unfinished log is missing or has changed, so it is written again.")
            checkpoint.forget()
            start, extent = RunningTotals(self._seed), Extent()
        written.parent.mkdir(parents=True, exist_ok=True)
        # Closed as soon as it is written, since Windows renames no open file.
        with growing_file(written, extent) as file:
            logging = game.logging(LogWriter(suffix, file.add, is_empty=not extent.size), start.final)
            return self._play(logging, start, ThreadExecutor(1), "Writing the log", self._saver(checkpoint, file))

    def _saved(self, stage: str) -> tuple[Checkpoint | None, RunningTotals, Extent]:
        if self._state is None:
            return None, RunningTotals(self._seed), Extent()
        checkpoint = self._state.checkpoint(stage)
        with self._state.reading():
            return checkpoint, *checkpoint.load(self._seed)

    def _saver(self, checkpoint: Checkpoint | None, log: GrowingFile | None) -> Callable[[RunningTotals], None]:
        if checkpoint is None or self._state is None:
            return lambda _: None
        self._savers.append(_Saver(checkpoint, self._state.folder, log))
        return self._savers[-1].note

    def _play(
        self,
        game: Simulator,
        start: RunningTotals,
        executor: Executor,
        label: str,
        note: Callable[[RunningTotals], None],
    ) -> RunningTotals:
        hands = sum(start.final.get("hands", ())) if game.counts_events else start.count
        self.resumed_from = max(self.resumed_from, hands)
        advance, done = self._display.task(label, self._count, start.count), start.count

        def watch(totals: RunningTotals) -> None:
            nonlocal done
            note(totals)
            advance(totals.count - done)
            done = totals.count

        return simulate(game, self._count, start, executor, watch)
