import errno
import os
import stat
from contextlib import suppress
from pathlib import Path

import pytest


def _open_files():
    found = set()
    for descriptor in Path("/dev/fd").iterdir():
        with suppress(OSError):
            status = os.fstat(int(descriptor.name))
            if stat.S_ISREG(status.st_mode):
                found.add((status.st_dev, status.st_ino))
    return found


def _refuse_if_open(name, dir_fd=None):
    with suppress(FileNotFoundError):
        within = [os.lstat(name, dir_fd=dir_fd), *(each.lstat() for each in (() if dir_fd else Path(name).rglob("*")))]
        if {(each.st_dev, each.st_ino) for each in within} & _open_files():
            raise PermissionError(errno.EACCES, "The file is being used by another process", str(name))


@pytest.fixture
def windows(monkeypatch):
    """As on Windows, an open file cannot be renamed, replaced or deleted, and only `replace` takes a name in use."""
    honest_rename, honest_unlink = os.rename, os.unlink

    def replace(source, target, **folders):
        _refuse_if_open(source, folders.get("src_dir_fd"))
        _refuse_if_open(target, folders.get("dst_dir_fd"))
        honest_rename(source, target, **folders)

    def rename(source, target, **folders):
        if source != target and os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, "Cannot create a file when that file already exists", str(target))
        replace(source, target, **folders)

    def unlink(name, *, dir_fd=None):
        _refuse_if_open(name, dir_fd)
        honest_unlink(name, dir_fd=dir_fd)

    for name, stand_in in {"rename": rename, "replace": replace, "unlink": unlink, "remove": unlink}.items():
        monkeypatch.setattr(os, name, stand_in)
