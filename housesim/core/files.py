"""What every writer of files needs."""

import atexit
import errno
import hashlib
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from housesim.core.errors import InputError, Problem


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def partial_path(folder: Path) -> Iterator[Path]:
    """An unused hidden name in `folder`, from which a rename is atomic. Whatever is left under it is removed."""
    path = folder / f".housesim-{secrets.token_hex(6)}.partial"

    def remove() -> None:
        shutil.rmtree(path, ignore_errors=True)
        path.unlink(missing_ok=True)

    folder.mkdir(parents=True, exist_ok=True)
    # Polars raises one Ctrl-C twice, and the second can cut the removal short. Then it is done at exit.
    atexit.register(remove)
    try:
        yield path
    finally:
        remove()
        atexit.unregister(remove)


def nearest_existing(path: Path) -> Path:
    return next(each for each in (path, *path.absolute().parents) if each.exists())


def check_writable(folder: Path) -> None:
    """Fail now if files could not be made in `folder` later. Nothing is left behind."""
    existing = nearest_existing(folder)
    if not existing.is_dir():
        raise InputError(Problem("is a file, where a folder is needed; choose another place", str(existing)))
    tempfile.TemporaryFile(dir=existing).close()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write, a full disk included, into an error that names `path`."""
    try:
        yield
    except OSError as error:
        advice = "make room, or choose another place" if error.errno == errno.ENOSPC else "choose another place"
        message = f"cannot be written ({error.strerror or error}); {advice}"
        raise InputError(Problem(message, str(path))) from None
