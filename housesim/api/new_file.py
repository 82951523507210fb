"""Puts the one file of `init` or `design` on disk: whole or not at all, and over none of the user's own work."""

import os
from collections.abc import Callable, Collection
from pathlib import Path

from housesim.core.errors import InputError, Problem
from housesim.core.files import is_among, replacing, write_to_disk, writing
from housesim.core.partial_files import partial_folder

_MOST_BYTES = 1 << 20


def write_new_file(
    out: str | None,
    usual_name: str,
    content: bytes,
    overwrite: bool,
    inputs: Collection[Path],
    is_unedited: Callable[[bytes], bool],
) -> Path:
    """Write at `out`, or under the usual name if that is a folder or is not given.

    Such a file has no manifest, so `is_unedited` tells from its bytes whether it is still as the command wrote it.
    """
    target = Path(out or usual_name)
    with writing(target):
        if target.is_dir() or (out and out.endswith(("/", os.sep))):
            target /= usual_name
        if os.path.lexists(target) and (refusal := _why_kept(target, overwrite, inputs, is_unedited)):
            raise InputError(Problem(refusal, str(target)))
        with partial_folder(target.parent) as staging:
            write_to_disk(staging / "new", content)
            with replacing(target):
                (staging / "new").replace(target)
    return target


def _why_kept(
    path: Path, overwrite: bool, inputs: Collection[Path], is_unedited: Callable[[bytes], bool]
) -> str | None:
    if is_among(path, inputs):
        return "is an input of this command; choose another name with --out"
    if not (path.is_file() and path.stat().st_size < _MOST_BYTES and is_unedited(path.read_bytes())):
        return "already exists, and is not as this command writes it; move it, or choose another name with --out"
    return None if overwrite else "already exists; choose another name with --out, or add --overwrite"
