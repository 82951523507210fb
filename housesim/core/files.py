"""Safe writing of files: checks beforehand, locks, temporary folders, and errors that say what to do."""

import atexit
import errno
import hashlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path

from housesim.core.confinement import OUTSIDE, confining_folder, is_out_of_bounds
from housesim.core.errors import InputError, Problem

_OTHER_TEMPORARY_FOLDER = "name another temporary folder in the environment variable TMPDIR"
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


class WriteError(InputError):
    """The system would not write a file. What was asked for may be sound."""


def sha256_of(path: Path) -> str:
    """The SHA-256 hash of a file, in hexadecimal."""
    if is_out_of_bounds(path):
        raise PermissionError(errno.EACCES, f"it {OUTSIDE}", str(path))
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp_of(path: Path) -> tuple[str, int, int, int]:
    """What changes whenever a file does, as a key for a cache."""
    status = path.stat()
    return str(path.absolute()), status.st_ino, status.st_size, status.st_mtime_ns


def has_hash(path: Path, sha256: object) -> bool:
    """Whether `path` is a readable file with this SHA-256 hash."""
    with suppress(OSError, ValueError):
        return path.is_file() and sha256_of(path) == sha256
    return False


def is_among(path: Path, others: Iterable[Path]) -> bool:
    """Whether `path` is one of those files. The system is asked, so links, spellings and case do not matter."""
    for other in others:
        with suppress(OSError, ValueError):
            if path.samefile(other):
                return True
    return False


def write_to_disk(path: Path, content: bytes) -> None:
    """Write a file and flush it to the disk itself, so that a rename that follows cannot outrun it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def flush_to_disk(path: Path) -> None:
    """Wait until a file that has been written is on the disk itself."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def keep_a_copy(path: Path) -> Problem:
    """Copy a file that is about to be replaced to an unused name beside it. Gives the warning that says so."""
    names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    copy = next(name for name in names if not os.path.lexists(name))
    shutil.copy2(path, copy)
    return Problem(f"may have held your own work, so the earlier file is kept as {copy.name}", str(path))


def nearest_existing(path: Path) -> Path:
    """`path` if it exists, or else the nearest folder above it that does."""
    return next(each for each in (path, *path.absolute().parents) if each.exists())


def check_writable(folder: Path) -> None:
    """Fail now if files could not be made in `folder` later. Nothing is left behind."""
    existing = nearest_existing(folder)
    if not existing.is_dir():
        raise InputError(Problem("is a file, where a folder is needed; choose another place", str(existing)))
    tempfile.TemporaryFile(dir=existing).close()


def check_replaceable(path: Path) -> None:
    """Fail now if another program holds `path` open, on a system where that stops it from being replaced."""
    with replacing(path), suppress(FileNotFoundError):
        os.rename(path, path)  # noqa: PTH104 (nothing moves)


@contextmanager
def replacing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to move or replace the file `path` into an error that names it."""
    try:
        yield
    except PermissionError:
        message = "is open in another program, such as Excel, or is protected; close it, and repeat the command"
        raise WriteError(Problem(message, str(path))) from None


@contextmanager
def writing(path: Path, way_out: str = "choose another place") -> Iterator[None]:
    """Turn the system's refusal to write into an error that names `path`, and the folder that is full."""
    try:
        yield
    except OSError as error:
        if error.errno == errno.ENOMEM:
            raise MemoryError from error
        if error.errno in _DISK_FULL:
            way_out = f"the disk that holds {_nearest_folder(path)} is full, so make room there, or {way_out}"
        raise WriteError(Problem(f"cannot be written ({error.strerror or error}); {way_out}", str(path))) from None


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """An empty folder within the system's temporary one, which an error in writing then names."""
    if folder := confining_folder():
        with writing(folder), partial_folder(folder) as scratch:
            yield scratch
        return
    try:
        parent = Path(tempfile.gettempdir())
    except FileNotFoundError as error:
        raise WriteError(Problem(f"{error.strerror}; make room in one, or {_OTHER_TEMPORARY_FOLDER}")) from None
    # After an error a library may still hold a file open, which Windows then refuses to delete.
    with writing(parent, _OTHER_TEMPORARY_FOLDER), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        yield Path(name)


def _nearest_folder(path: Path) -> Path:
    return next(filter(os.path.isdir, (path.absolute(), *path.absolute().parents)), path)


@contextmanager
def locked_file(path: Path, wait_seconds: float = 0) -> Iterator[None]:
    """Hold a lock on `path`, and delete the file afterwards. Raises TimeoutError if another holds it."""
    from filelock import FileLock

    is_deleted = False
    with FileLock(path, timeout=wait_seconds) as lock:
        try:
            yield
        finally:
            # Deleted while it is held, the file cannot be the next holder's.
            with suppress(OSError):
                path.unlink()
                is_deleted = True
            lock.release()
            # Windows deletes no open file: not this one until now, and not the next holder's.
            if not is_deleted:
                with suppress(OSError):
                    path.unlink()


_ANY_LOCK = f".housesim-{'[0-9a-f]' * 12}.lock"
# Another command may hold a new lock for a moment, to see whether it is abandoned.
_WAIT_SECONDS = 10


@contextmanager
def partial_folder(parent: Path) -> Iterator[Path]:
    """An empty hidden folder, from which a rename into `parent` is atomic. Whatever is left in it is removed."""
    parent.mkdir(parents=True, exist_ok=True)
    clear_abandoned(parent)
    folder = parent / f".housesim-{secrets.token_hex(6)}.partial"
    # Polars raises one Ctrl-C twice, and the second can cut the removal short. Then it is done at exit.
    remove = atexit.register(partial(shutil.rmtree, folder, ignore_errors=True))
    with locked_file(folder.with_suffix(".lock"), _WAIT_SECONDS):
        try:
            folder.mkdir()
            yield folder
        finally:
            remove()
            atexit.unregister(remove)


def clear_abandoned(parent: Path) -> None:
    """Remove the work that killed processes left in `parent`."""
    for lock in parent.glob(_ANY_LOCK):
        with suppress(OSError), locked_file(lock):
            shutil.rmtree(lock.with_suffix(".partial"), ignore_errors=True)


_MAX_COMPARED_BYTES = 1 << 20


def write_new_file(
    out: str | None,
    usual_name: str,
    content: bytes,
    overwrite: bool,
    inputs: Collection[Path],
    is_unedited: Callable[[bytes], bool],
    option: str = "--out",
) -> tuple[Path, list[Problem]]:
    """Write the one file of a command such as `init` or `design`, whole or not at all. Gives its path and any warning.

    It goes to `out`, or under the usual name if that is a folder or is not given. A file that it replaces is first
    copied, unless `is_unedited` tells from its bytes that it is still as the command wrote it.
    """
    target, warnings = Path(out or usual_name), []
    with writing(target):
        if not target.parent.exists():
            # `absent/../mine.yaml` names no file until the folder is made, and would slip past the checks.
            target = Path(os.path.normpath(target))
        if target.is_dir() or (out and out.endswith(("/", os.sep))):
            target /= usual_name
        if is_among(target, inputs):
            raise InputError(Problem(f"is an input of this command; choose another name with {option}", str(target)))
        if os.path.lexists(target) and not (overwrite and target.is_file()):
            advice = ", or add --overwrite" if target.is_file() else ""
            raise InputError(Problem(f"already exists; choose another name with {option}{advice}", str(target)))
        if target.exists() and not (target.stat().st_size < _MAX_COMPARED_BYTES and is_unedited(target.read_bytes())):
            warnings.append(keep_a_copy(target))
        with partial_folder(target.parent) as staging:
            write_to_disk(staging / "new", content)
            with replacing(target):
                (staging / "new").replace(target)
    return target, warnings
