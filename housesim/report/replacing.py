"""Moves a report into a folder that exists, so that the moves can be undone even after a kill.

No system replaces several files in one step, and the folder cannot be exchanged whole: it may hold the user's files,
or be the working folder of a program. So the new report is first written in full to a staging folder, with a list of
the moves. While that list exists, the old report is the one that counts.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from housesim.core.errors import InputError, Problem
from housesim.core.files import has_hash, locked_file, replacing, write_to_disk
from housesim.report.layout import MANIFEST, REPORT_FILE

_STAGING = ".housesim-report.partial"
_LOCK = ".housesim-report.lock"
_MOVES = "moves.json"
_WAIT_SECONDS = 60


@dataclass(frozen=True)
class NewLog:
    """A log that takes its name together with its report."""

    path: Path
    sha256: str
    put_in_place: Callable[[], None]


@dataclass(frozen=True)
class _Moves:
    old: Sequence[str]
    new: Mapping[str, str]
    """With the hash of each."""
    log: Sequence[str]
    """Its path and its hash. Empty if there is none."""


@contextmanager
def staging_in(folder: Path) -> Iterator[Path]:
    """Lock `folder`, and yield the place to write a new report's files. Moves that are not finished are undone."""
    with _locked(folder):
        _undo_and_clear(folder)
        try:
            yield folder / _STAGING / "new"
        finally:
            _undo_and_clear(folder)


def move_in(folder: Path, old: Sequence[str], new: Mapping[str, bytes], log: NewLog | None) -> None:
    """Move the `old` files out, the staged `new` ones in, and lastly the log, each in the order given."""
    staging = folder / _STAGING
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in new.items()}
    logged = (str(log.path.absolute()), log.sha256) if log else ()
    write_to_disk(staging / "moves.new", json.dumps(asdict(_Moves(old, hashes, logged))).encode())
    (staging / "moves.new").rename(staging / _MOVES)
    steps = [(name, folder / name, staging / "old" / name) for name in old]
    steps += [(name, staging / "new" / name, folder / name) for name in new]
    # All that can be done beforehand is, so that the renames follow each other at once.
    for parent in {target.parent for _, _, target in steps}:
        parent.mkdir(parents=True, exist_ok=True)
    for name, source, target in steps:
        with replacing(folder / name):
            source.rename(target)
    if log:
        log.put_in_place()
    (staging / _MOVES).unlink()


def restore_report(folder: Path) -> None:
    """Undo an overwrite that was killed, and clear what it left. If a live process is writing there, wait for it."""
    if any(os.path.lexists(folder / name) for name in (_STAGING, _LOCK)):
        with _locked(folder):
            _undo_and_clear(folder)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    with ExitStack() as held:
        try:
            held.enter_context(locked_file(folder / _LOCK, _WAIT_SECONDS))
        except TimeoutError:
            raise InputError(Problem("another command is writing here; wait for it to end", str(folder))) from None
        yield


def _undo_and_clear(folder: Path) -> None:
    staging = folder / _STAGING
    if os.path.lexists(staging / _MOVES):
        moves = _read_moves(folder)
        if not _is_finished(staging, moves):
            _undo(folder, moves)
        (staging / _MOVES).unlink()
    shutil.rmtree(staging, ignore_errors=True)


def _read_moves(folder: Path) -> _Moves:
    staging = folder / _STAGING
    folders = (folder / "tables", staging, *staging.glob("*"), *staging.glob("*/tables"))
    has_links = any(path.is_symlink() for path in folders) or not (staging / _MOVES).is_file()
    with suppress(ValueError, TypeError, LookupError, RecursionError):
        stored = {} if has_links else json.loads((staging / _MOVES).read_bytes())
        moves = _Moves(list(stored["old"]), dict(stored["new"]), list(map(str, stored["log"])))
        # A folder may come from anyone, so its list can name nothing but a report's files.
        if all(map(REPORT_FILE.fullmatch, {*moves.old, *moves.new} - {MANIFEST})) and len(moves.log) in (0, 2):
            return moves
    message = "is left from an overwrite that cannot be undone; take the earlier report's files from it, and delete it"
    raise InputError(Problem(message, str(staging)))


def _is_finished(staging: Path, moves: _Moves) -> bool:
    """Once the log has its name, the earlier log is gone, and only the new report goes with the new one."""
    if not moves.log or any(os.path.lexists(staging / "new" / name) for name in moves.new):
        return False
    path, sha256 = moves.log
    return has_hash(Path(path), sha256)


def _undo(folder: Path, moves: _Moves) -> None:
    """Each move is made backwards, so a kill in here, too, leaves what the next call can undo."""
    staging = folder / _STAGING
    for name, sha256 in reversed(list(moves.new.items())):
        # A file that has been changed since is the user's, and stays.
        if has_hash(folder / name, sha256):
            _move_back(folder / name, staging / "new" / name)
    for name in reversed(moves.old):
        _move_back(staging / "old" / name, folder / name)


def _move_back(source: Path, target: Path) -> None:
    if os.path.lexists(source) and not os.path.lexists(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(source):
            source.rename(target)
