"""Puts a hand log on disk: whole or not at all, and never over another file unasked."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from housesim.contract import Game, LogFile
from housesim.core.errors import InputError, Problem
from housesim.core.files import check_writable, nearest_existing, writing
from housesim.core.words import listed
from housesim.records.logs import finished_log


class LogPlace:
    """Where a log will go. Making one checks the place, so that a long run is not wasted."""

    def __init__(self, path: Path, overwrite: bool, game: Game) -> None:
        self.path, self._overwrite, self._game = path, overwrite, game
        self.suffix = path.suffix.lower()
        if self.suffix not in game.log_suffixes:
            raise self._refusal(f"names no log format; end the name with {listed(game.log_suffixes, 'or')}")
        with writing(path):
            self._refuse_to_replace()
            check_writable(path.parent)

    def check_room(self, count: int, written: Path | None) -> None:
        with writing(self.path):
            needed, free = (
                self._game.least_log_bytes(count, self.suffix),
                shutil.disk_usage(nearest_existing(self.path)).free,
            )
            needed -= written.stat().st_size if written and written.exists() else 0
        if needed > free:
            room = f"needs over {needed / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB are free"
            raise self._refusal(f"{room}; play fewer {self._game.settings.run_unit}, or choose another place")

    @contextmanager
    def finished(self, written: Path) -> Iterator[LogFile]:
        """The whole log. It takes its name only if all goes well, the writing of the report included."""
        spare = written.with_suffix(".whole")
        with writing(self.path):
            try:
                log = LogFile(finished_log(self.suffix, written, spare), self.suffix)
                with log.path.open("ab") as file:
                    os.fsync(file.fileno())
                yield log
                self._refuse_to_replace()
                log.path.replace(self.path)
            finally:
                spare.unlink(missing_ok=True)

    def _refuse_to_replace(self) -> None:
        if self.path.is_dir():
            raise self._refusal("is a folder; name a file for the log")
        if os.path.lexists(self.path) and not self._overwrite:
            raise self._refusal("already exists; choose another --log, or add --overwrite to replace it")

    def _refusal(self, message: str) -> InputError:
        return InputError(Problem(message, str(self.path)))
