"""Locks between processes. The system frees the lock of a process that dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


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
