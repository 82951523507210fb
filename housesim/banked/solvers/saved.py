"""Keeps solutions on disk, so that the next command on a table starts at once.

A file is named after a hash of all that its arrays depend on, the code included. A file that is damaged or cannot be
written only costs time.
"""

import hashlib
import zlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from contextvars import ContextVar
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np

from housesim.cards.sets import Numbers
from housesim.core.cache import cache_folder
from housesim.core.files import partial_folder
from housesim.core.work import set_within

MAX_BYTES = 500_000_000
"""Past this, the solutions that were used longest ago are removed."""

_PACKAGE = Path(__file__).parent.parent.parent
_is_trusted = ContextVar("is_trusted", default=True)


def solving_afresh() -> AbstractContextManager[None]:
    """Within this, no solution is taken from the disk, or from a solver that may have taken it from there."""
    return set_within(_is_trusted, False)


def are_saved_solutions_trusted() -> bool:
    """Whether this is outside `solving_afresh`."""
    return _is_trusted.get()


class SavedSolutions:
    """The arrays that have been computed for one `subject`. They are written even if they are not to be trusted."""

    def __init__(self, subject: object, is_trusted: bool) -> None:
        self._subject, self._is_trusted = subject, is_trusted

    def arrays(self, question: object, compute: Callable[[], Sequence[Numbers]]) -> Sequence[Numbers]:
        """What `compute` gives, which must depend on nothing but the subject and the `question`."""
        if (folder := cache_folder("solutions")) is None:
            return compute()
        digest = hashlib.sha256(repr((_code_hash(), _plain(self._subject), _plain(question))).encode()).digest()
        path = folder / f"{digest.hex()[:32]}.npz"
        if self._is_trusted and (saved := _read(path, digest)) is not None:
            return saved
        arrays = compute()
        with suppress(OSError), partial_folder(folder) as staging:
            _write(staging / path.name, [np.frombuffer(digest, np.uint8), *arrays])
            (staging / path.name).replace(path)
            _remove_the_oldest(folder)
        return arrays


def _write(path: Path, arrays: Sequence[Numbers]) -> None:
    """As `np.savez_compressed`, at a level that is several times quicker."""
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for number, array in enumerate(arrays):
            with archive.open(f"arr_{number}.npy", "w") as file:
                np.save(file, array)


def _read(path: Path, digest: bytes) -> list[Numbers] | None:
    """The zip format's checksums find damage, and the digest a file that was written for something else."""
    with suppress(OSError, ValueError, LookupError, EOFError, RuntimeError, BadZipFile, zlib.error):
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as saved:
            first, *arrays = (saved[f"arr_{number}"] for number in range(len(saved.files)))
        with suppress(OSError):
            path.touch()
        return arrays if bytes(first) == digest else None
    return None


def _remove_the_oldest(folder: Path) -> None:
    size = 0
    for status, path in sorted(((each.stat(), each) for each in folder.glob("*.npz")), key=lambda x: -x[0].st_mtime):
        if (size := size + status.st_size) > MAX_BYTES:
            path.unlink()


@cache
def _code_hash() -> str:
    paths = sorted(path for package in ("banked", "cards", "core") for path in (_PACKAGE / package).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def _plain(value: object) -> object:
    """A value whose `repr` is whole, and is the same in every process. That of a set or an array is neither."""
    if is_dataclass(value):
        return [_plain(getattr(value, each.name)) for each in fields(value) if each.compare]
    if isinstance(value, frozenset):
        return sorted(repr(_plain(each)) for each in value)
    if isinstance(value, np.ndarray):
        return value.tolist()
    return list(map(_plain, value)) if isinstance(value, tuple) else value
