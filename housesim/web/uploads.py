"""Streams an uploaded file into a set of records."""

import filecmp
import os
import shutil
from pathlib import Path

from anyio import to_thread
from fastapi import Request
from starlette.requests import ClientDisconnect

from housesim.core.errors import InputError, Problem
from housesim.core.files import partial_folder, writing
from housesim.web import folder

MAX_UPLOAD_BYTES = 2 << 30
_DEEPEST = 10


def limit_in_words() -> str:
    """The largest file that may be uploaded."""
    return f"{MAX_UPLOAD_BYTES / (1 << 30):g} GB"


async def receive_file(request: Request, records: Path, name: str) -> None:
    """Write a request's body under `name`, which may have folders in it. A file that is there is never replaced."""
    steps = [folder.new_name("files", step) for step in name.split("/", _DEEPEST)]
    target = folder.own_path(records.joinpath(*steps))
    too_large = InputError(Problem(f"is over the limit of {limit_in_words()}; copy it into {records} yourself", name))
    if (size := int(request.headers.get("content-length", 0))) > MAX_UPLOAD_BYTES:
        raise too_large
    if size > shutil.disk_usage(Path()).free:
        raise InputError(Problem("does not fit on the disk; make room there", name))
    with writing(target), partial_folder(Path()) as staging:
        with (staging / "upload").open("wb") as file:
            try:
                async for chunk in request.stream():
                    if file.tell() + len(chunk) > MAX_UPLOAD_BYTES:
                        raise too_large
                    await to_thread.run_sync(file.write, chunk)
            except ClientDisconnect:
                raise InputError(Problem("was cut off; add it again", name)) from None
        await to_thread.run_sync(_put_in_place, staging / "upload", target)


def _put_in_place(upload: Path, target: Path) -> None:
    with folder.SAVING:
        if not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            upload.replace(target)
        elif not filecmp.cmp(upload, target, shallow=False):
            raise InputError(Problem("is here already, with other contents; rename the new file", str(target)))
