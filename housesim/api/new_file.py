"""Puts the one file of `init` or `design` on disk: whole or not at all, and losing none of the user's own work."""

import os
from collections.abc import Callable, Collection
from pathlib import Path

from housesim.core.errors import InputError, Problem
from housesim.core.files import is_among, keep_a_copy, partial_folder, replacing, write_to_disk, writing

_MOST_BYTES = 1 << 20


def write_new_file(
    out: str | None,
    usual_name: str,
    content: bytes,
    overwrite: bool,
    inputs: Collection[Path],
    is_unedited: Callable[[bytes], bool],
) -> tuple[Path, list[Problem]]:
    """Write at `out`, or under the usual name if that is a folder or is not given. Gives the path and any warning.

    Such a file has no manifest, so `is_unedited` tells from its bytes whether it is still as the command wrote it.
    """
    target, warnings = Path(out or usual_name), []
    with writing(target):
        if not target.parent.exists():
            # `absent/../mine.yaml` names no file until the folder is made, and would slip past the checks.
            target = Path(os.path.normpath(target))
        if target.is_dir() or (out and out.endswith(("/", os.sep))):
            target /= usual_name
        if is_among(target, inputs):
            raise InputError(Problem("is an input of this command; choose another name with --out", str(target)))
        if os.path.lexists(target) and not (overwrite and target.is_file()):
            advice = ", or add --overwrite" if target.is_file() else ""
            raise InputError(Problem(f"already exists; choose another name with --out{advice}", str(target)))
        if target.exists() and not (target.stat().st_size < _MOST_BYTES and is_unedited(target.read_bytes())):
            warnings.append(keep_a_copy(target))
        with partial_folder(target.parent) as staging:
            write_to_disk(staging / "new", content)
            with replacing(target):
                (staging / "new").replace(target)
    return target, warnings
