"""The exception register of an audit: read from a user's file, and kept in a manifest so that it can be verified."""

import os
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from housesim.api.arguments import FilePath
from housesim.auditing.register import Register
from housesim.config.lookup import is_file
from housesim.config.nodes import Source
from housesim.core.errors import InputError, Problem
from housesim.core.files import sha256_of
from housesim.records.register import REGISTER_VERSION, RegisterEntry, read_register
from housesim.records.sheets.options import ReadingOptions


def open_register(given: FilePath, options: ReadingOptions) -> tuple[Register, Source]:
    """Read the file given as `--exceptions`, and give it with its name and hash."""
    if not isinstance(given, str | os.PathLike) or given == "":
        raise InputError("exceptions: takes the path of a report's workbook, or of a CSV file")
    label = os.fspath(given)
    path = Path(os.path.expanduser(label))  # noqa: PTH111 (Path's can raise)
    if not is_file(path):
        raise InputError(Problem("there is no such file; name a report's workbook, or a CSV file", label))
    entries = read_register(path, label, options)
    return Register(entries), Source(label, path, sha256_of(path))


def register_details(register: Register) -> dict[str, Any]:
    """The manifest's keys for a register. It holds the entries, since their file goes on being edited."""
    details: dict[str, Any] = {"audited_on": register.today.isoformat()}
    if register.entries:
        entries = TypeAdapter(list[RegisterEntry]).dump_python(list(register.entries), mode="json")
        details["exceptions"] = {"version": REGISTER_VERSION, "entries": entries}
    return details


def stored_register(details: Mapping[str, Any], created: date) -> Register:
    """The register that a manifest holds. Raises InputError if it is damaged."""
    try:
        stored = details.get("exceptions", {"version": REGISTER_VERSION, "entries": []})
        if stored["version"] != REGISTER_VERSION:
            raise InputError("exceptions: is in a format that this release does not know")
        entries = TypeAdapter(list[RegisterEntry]).validate_python(stored["entries"])
        return Register(entries, TypeAdapter(date).validate_python(details.get("audited_on", created)))
    except (ValidationError, LookupError, TypeError):
        raise InputError("exceptions: is missing or damaged") from None
