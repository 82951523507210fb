"""A run's state on disk. A save is whole or absent, so a run can die at any moment."""

import json
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from housesim.engine.chunks import Tally
from housesim.engine.runner import RunningTotals

CHECKPOINT_VERSION = 1

_BLOCK_BYTES = 8 << 20


class DamagedError(Exception):
    """What is on disk is not what was saved."""


class OtherVersionError(Exception):
    """A checkpoint was saved in a format that this release does not read."""


@dataclass(frozen=True)
class FilePrefix:
    """The part of an append-only file that had been written at a save: its size and its CRC-32."""

    size: int = 0
    checksum: int = 0

    def is_start_of(self, path: Path) -> bool:
        """Whether the file at `path` still begins with just these bytes."""
        left, checksum = self.size, 0
        try:
            with path.open("rb") as file:
                while block := file.read(min(left, _BLOCK_BYTES)):
                    left, checksum = left - len(block), zlib.crc32(block, checksum)
        except FileNotFoundError:
            pass
        return (left, checksum) == (0, self.checksum)


class AppendOnlyFile:
    """An open file that keeps the size and checksum of all that it holds, in `prefix`."""

    def __init__(self, file: BinaryIO, prefix: FilePrefix) -> None:
        self._file, self.prefix, self.path = file, prefix, Path(file.name)

    def add(self, data: bytes) -> None:
        """Append all of `data`."""
        left = memoryview(data)
        while left:
            left = left[self._file.write(left) :]
        self.prefix = FilePrefix(self.prefix.size + len(data), zlib.crc32(data, self.prefix.checksum))

    def sync(self) -> None:
        """Wait until the file is on the disk itself."""
        os.fsync(self._file.fileno())


@contextmanager
def open_for_appending(path: Path, prefix: FilePrefix) -> Iterator[AppendOnlyFile]:
    """Open a file to add to `prefix`. Whatever follows that was written after the last save, and is dropped."""
    with path.open("ab", buffering=0) as file:
        file.truncate(prefix.size)
        yield AppendOnlyFile(file, prefix)


def save_json(path: Path, content: Mapping[str, Any]) -> None:
    """Save JSON with a version and a checksum, replacing the file in one step."""
    text, temporary = json.dumps(content), path.with_suffix(".new")
    with temporary.open("w", encoding="ascii") as file:
        file.write(f'{{"version": {CHECKPOINT_VERSION}, "checksum": {zlib.crc32(text.encode())}, "content": {text}}}')
        file.flush()
        os.fsync(file.fileno())
    temporary.replace(path)


def load_json(path: Path) -> Any:
    """Read what `save_json` saved; None if there is no such file. Raises DamagedError or OtherVersionError."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] != CHECKPOINT_VERSION:
            raise OtherVersionError
        if stored["checksum"] != zlib.crc32(json.dumps(stored["content"]).encode()):
            raise DamagedError
        return stored["content"]
    except FileNotFoundError:
        return None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise DamagedError from None


class Checkpoint:
    """A run's saved totals, and how much of its log goes with them.

    The totals at its marks are many, so they are appended to a file of their own and each is written once.
    """

    def __init__(self, path: Path) -> None:
        self._head, self._marks = path.with_suffix(".json"), path.with_suffix(".marks")
        self._saved = 0, FilePrefix()

    def load(self, seed: int) -> tuple[RunningTotals, FilePrefix]:
        """The saved totals and the saved part of the log; both are empty if nothing was saved."""
        if (head := load_json(self._head)) is None:
            return RunningTotals(seed), FilePrefix()
        if not (marks := FilePrefix(*head["marks"])).is_start_of(self._marks):
            raise DamagedError
        lines = self._marks.read_bytes()[: marks.size].splitlines() if marks.size else []
        at_marks = {mark: _tally_from(tally) for mark, tally in map(json.loads, lines)}
        self._saved = len(at_marks), marks
        return RunningTotals(seed, head["count"], _tally_from(head["final"]), at_marks), FilePrefix(*head["log"])

    def save(self, totals: RunningTotals, log: FilePrefix) -> None:
        """Save the totals, with the part of the log that they cover."""
        known, marks = self._saved
        with open_for_appending(self._marks, marks) as file:
            for mark, tally in list(totals.at_marks.items())[known:]:
                file.add(f"{json.dumps([mark, _as_lists(tally)])}\n".encode())
            file.sync()
        prefixes = {"marks": [file.prefix.size, file.prefix.checksum], "log": [log.size, log.checksum]}
        save_json(self._head, {"count": totals.count, "final": _as_lists(totals.final), **prefixes})
        self._saved = len(totals.at_marks), file.prefix

    def forget(self) -> None:
        """Drop what was saved, so that the run starts again."""
        self._head.unlink(missing_ok=True)
        self._saved = 0, FilePrefix()


def _as_lists(tally: Tally) -> dict[str, Any]:
    return {name: [counters.shape, counters.ravel().tolist()] for name, counters in tally.items()}


def _tally_from(lists: Mapping[str, Any]) -> Tally:
    return {name: np.array(counters, object).reshape(shape) for name, (shape, counters) in lists.items()}
