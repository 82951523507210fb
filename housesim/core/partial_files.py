"""Hidden folders for work in progress. Each has a lock beside it, which tells whether its process is still alive."""

import atexit
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from housesim.core.locks import locked_file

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
