"""Keeps compiled kernels on disk, one to a file. A cache that is damaged or cannot be written only costs time.

Numba's own cache runs whatever machine code it finds, so a damaged file can crash the process. Here each file starts
with a checksum.
"""

import hashlib
import os
import pickle
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from platformdirs import user_cache_path

from housesim.core.kernel_hash import kernel_hash

# A process that is suspended while it compiles must not hold up the others for ever.
SECONDS_TO_WAIT = 300

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path | None:
    """Where kernels are kept, or None if that folder cannot be made."""
    folder = Path(os.environ.get("HOUSESIM_CACHE") or user_cache_path("housesim", appauthor=False), "kernels")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder


class KernelCache(NullCache):  # type: ignore[misc]
    """One kernel's files: one for each set of argument types. Numba calls `load_overload` and `save_overload`."""

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel
        self._file_names: dict[tuple[Any, ...], str] = {}

    @property
    def cache_path(self) -> Path | None:
        return cache_folder()

    def holds(self, argument_types: Sequence[Any]) -> bool:
        return self._read(argument_types) is not None

    def load_overload(self, argument_types: Sequence[Any], context: Any) -> Any:
        saved = self._read(argument_types)
        if saved is None:
            return None
        context.refresh()
        return CompileResult._rebuild(context, *pickle.loads(saved))

    def save_overload(self, argument_types: Sequence[Any], compiled: Any) -> None:
        path = self._path(argument_types)
        # Dynamic globals are addresses, which mean nothing in another process.
        if path is None or compiled.library.has_dynamic_globals:
            return
        saved = serialize.dumps(compiled._reduce())
        try:
            path.write_bytes(_checksum(path, saved) + saved)
        except OSError:
            with suppress(OSError):
                path.unlink()

    @contextmanager
    def locked(self, argument_types: Sequence[Any]) -> Iterator[None]:
        """Wait for any other process that is compiling this kernel, and make later ones wait."""
        from filelock import FileLock

        with ExitStack() as held:
            if path := self._path(argument_types):
                # Without the lock, the worst that happens is that two processes do the same work.
                with suppress(OSError, NotImplementedError):
                    held.enter_context(FileLock(path.with_suffix(".lock"), timeout=SECONDS_TO_WAIT))
            yield

    def _read(self, argument_types: Sequence[Any]) -> bytes | None:
        if path := self._path(argument_types):
            with suppress(OSError):
                content = path.read_bytes()
                checksum, saved = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
                return saved if checksum == _checksum(path, saved) else None
        return None

    def _path(self, argument_types: Sequence[Any]) -> Path | None:
        key = tuple(argument_types)
        if key not in self._file_names:
            # Windows allows no angle brackets in a file's name, and a lambda's name has them.
            self._file_names[key] = f"{self._kernel.__name__.strip('<>')}-{kernel_hash(self._kernel, key)[:24]}.kernel"
        folder = cache_folder()
        return folder / self._file_names[key] if folder else None


def _checksum(path: Path, saved: bytes) -> bytes:
    """The checksum covers the file's name, so one kernel's code is never taken for another's."""
    return hashlib.sha256(path.name.encode() + saved).digest()
