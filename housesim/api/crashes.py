"""Puts an exception that no command expected into words for the user."""

import errno
import traceback
from pathlib import Path

from housesim.core.errors import Problem

# What libraries say when there is no memory to load them, or to start a thread.
_SIGNS_OF_NO_MEMORY = (
    "failed to map segment",
    "Cannot allocate memory",
    "paging file is too small",
    "can't start new thread",
    "ThreadPoolBuildError",
)


def describe_crash(error: BaseException) -> Problem:
    """Put an exception that no command expected into a message for the user."""
    if _is_lack_of_memory(error):
        return Problem("housesim ran out of memory; close other programs, or use fewer --workers or fewer records")
    if isinstance(error, OSError):
        return Problem(
            f"the system refused to read or write ({error.strerror or error})", error.filename and str(error.filename)
        )
    frame = traceback.extract_tb(error.__traceback__)[-1]
    what = " ".join(f"{type(error).__name__}: {error}".split())
    place = f"{'/'.join(Path(frame.filename).parts[-2:])}, line {frame.lineno}"
    return Problem(f"housesim stopped on an unexpected error, and has no result ({what}, in {place})")


def _is_lack_of_memory(error: BaseException | None) -> bool:
    """A library may raise its own exception while it handles the system's."""
    if error is None:
        return False
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return True
    return any(sign in str(error) for sign in _SIGNS_OF_NO_MEMORY) or _is_lack_of_memory(error.__context__)
