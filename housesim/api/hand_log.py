"""Writes a run's hand log, and reads it back for the reconciliation."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from housesim.api.commands import Place
from housesim.api.progress import ProgressDisplay
from housesim.banked.accounts import LogTotals, logged_money_columns
from housesim.banked.simulation import log_frames
from housesim.banked.table import AnyTable
from housesim.core.errors import InputError, Problem
from housesim.core.files import check_writable, nearest_existing, partial_path, sha256_of, writing
from housesim.core.words import listed


@dataclass(frozen=True)
class WrittenLog:
    path: Path
    totals: LogTotals
    manifest_entry: dict[str, Any]


class HandLog:
    """Where a log will go. Making one checks the place, so that a long run is not wasted."""

    def __init__(self, place: Place, overwrite: bool) -> None:
        # Polars is slow to import, and only a log needs it.
        from housesim.records.table_log import LOG_FORMATS

        self._path = Path(place)
        self._overwrite = overwrite
        if self._path.suffix.lower() not in LOG_FORMATS:
            raise self._refusal(f"names no log format; end the name with {listed(LOG_FORMATS, 'or')}")
        self._format = LOG_FORMATS[self._path.suffix.lower()]
        with writing(self._path):
            self._refuse_to_replace()
            check_writable(self._path.parent)

    def check_room(self, rows: int) -> None:
        needed = rows * self._format.fewest_bytes_per_row
        free = shutil.disk_usage(nearest_existing(self._path.parent)).free
        if needed > free:
            room = f"needs over {needed / 1e9:,.1f} GB for {rows:,} rows, and {free / 1e9:,.1f} GB are free"
            raise self._refusal(f"{room}; deal fewer hands, or choose another place")

    def write(self, table: AnyTable, hands: int, seed: int, display: ProgressDisplay) -> WrittenLog:
        from housesim.records.table_log import LOG_VERSION, add_up_log

        partial = partial_path(self._path.parent)
        with writing(self._path):
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._format.write(partial, log_frames(table, hands, seed, display.task("Writing the log", hands)))
                totals = add_up_log(partial, self._format, logged_money_columns(table), table.currency.places)
                entry = {
                    "file": str(self._path),
                    "version": LOG_VERSION,
                    "rows": totals.rows,
                    "sha256": sha256_of(partial),
                }
                self._refuse_to_replace()
                partial.replace(self._path)
            finally:
                partial.unlink(missing_ok=True)
        return WrittenLog(self._path.absolute(), totals, entry)

    def _refuse_to_replace(self) -> None:
        if self._path.is_dir():
            raise self._refusal("is a folder; name a file for the log")
        if os.path.lexists(self._path) and not self._overwrite:
            raise self._refusal("already exists; choose another --log, or add --overwrite to replace it")

    def _refusal(self, message: str) -> InputError:
        return InputError(Problem(message, str(self._path)))
