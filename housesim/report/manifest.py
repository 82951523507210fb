"""Where a report came from: enough to compute it again, and to tell whether a file of it has changed."""

import hashlib
import os
import platform
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from housesim.config.lookup import BundledKind
from housesim.config.nodes import Source
from housesim.core.version import __version__
from housesim.core.words import listed
from housesim.document.model import Facts, Section
from housesim.report.layout import FORMATS, Destination

MANIFEST_VERSION = 1
BUNDLED = "bundled:"

_LIBRARIES = ("numpy", "numba", "scipy", "polars", "pyarrow", "jinja2", "matplotlib", "typst", "xlsxwriter")
_METHODS = {
    "run": (
        "Hands are dealt and played by the config's rules, and all money is posted to a double-entry ledger in whole "
        "units. The ledger is reconciled, and this report's own sections say against what. A figure called exact "
        "counts every possible deal; any other is measured on the hands dealt."
    ),
    "compare": (
        "Each config is simulated from the same seed, with its own ledger, and compared with the first. A figure "
        "called exact counts every possible deal; any other is measured on the hands dealt."
    ),
    "audit": (
        "Each record is settled again by the rules, and checked against what it says was paid, with no tolerance. "
        "A record that cannot be read or settled is listed, and never passed."
    ),
    "revenue": (
        "The records are audited, and each table's win is taken from one of them, so that no money counts twice. "
        "The month is posted to a double-entry ledger in whole units. What the rule pack does not know is shown as "
        "not checked."
    ),
    "rake": (
        "Each recorded hand is replayed to find its pots, and each schedule is applied to those pots in whole units. "
        "The play is not changed. A hand that cannot be read or settled is listed, and is in no total."
    ),
    "check": (
        "The config is checked against each rule of the jurisdiction's rule pack. What the pack does not know is shown "
        "as not checked, and never passed."
    ),
}


@dataclass(frozen=True)
class Provenance:
    """What a report was made from: its command, configs and input files."""

    command: str
    configs: Sequence[Mapping[str, Any]]
    """The resolved configs, which need no other file."""
    inputs: Sequence[Source]
    details: Mapping[str, Any]
    """What else the command needs to be repeated, such as a run's `hands` and `seed`, or wrote, such as its `log`."""
    created: datetime = field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    log_path: Path | None = None
    """Where the log is, if its name no longer leads there."""

    @property
    def log(self) -> Mapping[str, Any] | None:
        """The hand log's `file`, `version` and `sha256`, if the command wrote one."""
        return self.details.get("log")

    @property
    def made_by(self) -> str:
        """The release and the time, in words."""
        return f"housesim {__version__}, on {self.created:%Y-%m-%d at %H:%M} UTC"

    def manifest(self, files: Mapping[str, bytes], warnings: Sequence[str], destination: Destination) -> dict[str, Any]:
        """The content of manifest.json for a report with these `files`."""
        return {
            "manifest_version": MANIFEST_VERSION,
            "housesim_version": __version__,
            "build": build(),
            "created": self.created.isoformat(),
            "command": self.command,
            **self.details,
            "configs": self.configs,
            "warnings": warnings,
            "inputs": [{"file": source.label, "sha256": source.sha256} for source in self.inputs],
            "places": self._places(destination.folder),
            "formats": destination.formats,
            "files": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
            "environment": environment(),
        }

    def section(self, data_files: Mapping[str, bytes], formats: Collection[str]) -> Section:
        """The report's closing section. The hashes of `data_files` tie a printed copy to the figures behind it."""
        made = {"Made by": self.made_by}
        if self.command in _METHODS:
            made["Method"] = _METHODS[self.command]
        if "seed" in self.details:
            made["Cards"] = (
                f"Shuffled as the rules say, by the SFC64 generator with seed {self.details['seed']}. "
                "The same config, seed and number of hands give the same figures with any number of workers."
            )
        config = ["the config with every default filled in"] if self.configs else []
        parts = [*(FORMATS[each] for each in formats), "result.json", "the tables as CSV", *config]
        made["In the report's folder"] = f"{listed(parts)}. manifest.json has the hash of each."
        made["To verify"] = "Run housesim verify on that folder. It recomputes every figure, and names what differs."
        # A page gets forwarded, so it names files without the folders they were in.
        inputs = [(short_name(source.label), str(source.sha256)) for source in self.inputs]
        outputs = [(name, hashlib.sha256(content).hexdigest()) for name, content in data_files.items()]
        if self.log:
            outputs.append(("Hand log", self.log["sha256"]))
        hashes = {"Inputs and their SHA-256 hashes": inputs, "Outputs and their SHA-256 hashes": outputs}
        blocks = [Facts("", made), *(Facts(title, _by_file(pairs)) for title, pairs in hashes.items() if pairs)]
        return Section("Provenance", blocks, in_terminal=False)

    def _places(self, folder: Path) -> dict[str, list[str]]:
        """Where each of the user's files is: from the report's folder, for when they move together, and in full."""
        paths = {each.label: each.path for each in self.inputs if each.path and not each.label.startswith(BUNDLED)}
        if self.log:
            paths[self.log["file"]] = self.log_path or Path(self.log["file"])
        places: dict[str, list[str]] = {}
        for label, path in paths.items():
            whole = os.path.realpath(os.path.expanduser(path))  # noqa: PTH111 (Path's can raise)
            places[label] = [whole]
            # No relative path leads to another drive.
            with suppress(ValueError):
                places[label].insert(0, Path(os.path.relpath(whole, os.path.realpath(folder))).as_posix())
        return places


def environment() -> dict[str, str]:
    """The versions of the system and of each library that can change a report's bytes."""
    system = {"system": f"{platform.system()} {platform.machine()}", "python": platform.python_version()}
    return system | {name: version(name) for name in _LIBRARIES}


def short_name(label: str) -> str:
    """A file's name without its folders, whichever system the label was written on."""
    return label if label.startswith(BUNDLED) else label.replace("\\", "/").rpartition("/")[2]


def _by_file(hashes: Sequence[tuple[str, str]]) -> dict[str, str]:
    by_file: dict[str, str] = {}
    for name, sha256 in hashes:
        by_file[name] = f"{by_file[name]} and {sha256}" if name in by_file else sha256
    return by_file


_PACKAGE = Path(__file__).parent.parent


def release() -> str:
    """This housesim's version and build. Two builds of one version may deal other cards, or word a page otherwise."""
    return f"{__version__} (build {build()})"


@cache
def build() -> str:
    """A hash of the code, the templates and the bundled files. It is the same for a checkout and for its wheel."""
    own = sorted([*_PACKAGE.rglob("*.py"), *_PACKAGE.glob("report/templates/[!.]*")], key=Path.as_posix)
    bundled = [path for kind in BundledKind for path in kind.files().values()]
    content = b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in (*own, *bundled))
    return hashlib.sha256(content).hexdigest()[:12]
