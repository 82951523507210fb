"""Keeps the workbench's commands to one folder, whatever a name, an `extends` or a link says."""

import os
from contextlib import AbstractContextManager
from contextvars import ContextVar
from pathlib import Path

from housesim.core.work import set_within

OUTSIDE = "is outside the workbench's folder; copy it into that folder"

_folders: ContextVar[tuple[Path, ...]] = ContextVar("confined_to", default=())


def confined_to(folder: Path, *also_readable: Path) -> AbstractContextManager[None]:
    """Within this, commands open no file outside these folders."""
    return set_within(_folders, tuple(each.resolve() for each in (folder, *also_readable)))


def confining_folder() -> Path | None:
    """The folder to which commands are confined, if they are."""
    return next(iter(_folders.get()), None)


def is_out_of_bounds(path: Path) -> bool:
    """Whether commands are confined, and `path` leads out of their folders."""
    return bool(folders := _folders.get()) and not any(is_within(path, folder) for folder in folders)


def is_within(path: Path, folder: Path) -> bool:
    """Whether `path` is in the resolved `folder`, both as it is written and once its links are followed."""
    try:
        # As written first: on Windows, merely to resolve \\host\share opens a connection.
        return all(Path(whole(path)).is_relative_to(folder) for whole in (os.path.abspath, os.path.realpath))
    except (OSError, ValueError):
        return False
