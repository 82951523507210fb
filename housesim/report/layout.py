"""The names of the files in a report's folder, and which of them its manifest shows to be housesim's own."""

import json
import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from housesim.config.lookup import is_file
from housesim.core.files import has_hash

MANIFEST = "manifest.json"
PAGE = "report.html"
PDF = "report.pdf"
WORKBOOK = "report.xlsx"
RESULT = "result.json"
DEFAULT_PARENT = Path("reports")
STATE_FOLDER = ".housesim-run"
"""Inside the folder of a run that has not finished."""
PLAN = "plan.json"
FORMATS = {"html": PAGE, "pdf": PDF, "xlsx": WORKBOOK}
_OWN_NAMES = (*FORMATS.values(), MANIFEST, RESULT, "resolved-config*.yaml", "tables/*.csv")

REPORT_FILE = re.compile(r"report\.(html|pdf|xlsx)|result\.json|resolved-config(-\d+)?\.yaml|tables/[\w-]+\.csv")
_KINDS = {"manifest_version": int, "housesim_version": str, "files": dict}


def files_of_report(folder: Path) -> set[str]:
    """The files that are still just as an earlier report's manifest says that it wrote them."""
    listed = hashes_in_manifest(folder).items()
    return {name for name, sha256 in listed if REPORT_FILE.fullmatch(name) and has_hash(folder / name, sha256)}


def hashes_in_manifest(folder: Path) -> dict[str, object]:
    """The SHA-256 hash of each file, by name, as the manifest in `folder` gives it."""
    return dict(_manifest(folder).get("files", {}))


def hash_of_log(folder: Path) -> object:
    """The hash that the manifest gives for its run's log, or None."""
    log = _manifest(folder).get("log")
    return log.get("sha256") if isinstance(log, dict) else None


def log_within(folder: Path) -> list[Path]:
    """The log of the report in `folder`, if it was written inside that folder and is still there."""
    manifest = _manifest(folder)
    with suppress(LookupError, TypeError):
        place = Path(manifest["places"][manifest["log"]["file"]][0])
        if not place.anchor and ".." not in place.parts and os.path.lexists(folder / place):
            return [folder / place]
    return []


def _manifest(folder: Path) -> dict[str, Any]:
    """Empty unless housesim wrote it: many programs write a manifest.json."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        stored = json.loads((folder / MANIFEST).read_bytes()) if is_file(folder / MANIFEST) else {}
        if all(isinstance(stored[key], kind) for key, kind in _KINDS.items()):
            return dict(stored)
    return {}


@dataclass(frozen=True)
class Destination:
    """The folder that a report goes to, and the formats to write there."""

    folder: Path
    formats: Sequence[str]


def config_names(count: int) -> list[str]:
    """The file names of the resolved configs in a report of `count` configs."""
    return ["resolved-config.yaml"] if count == 1 else [f"resolved-config-{each + 1}.yaml" for each in range(count)]


def own_names_in(folder: Path) -> list[str]:
    """The files in `folder` that have a name which a report might use."""
    return [path.relative_to(folder).as_posix() for name in _OWN_NAMES for path in sorted(folder.glob(name))]


def formats_with_html(wanted: Collection[str]) -> list[str]:
    """The formats to write, in order. The page is always one: a script is given its path."""
    return [name for name in FORMATS if name == "html" or name in wanted]
