"""Where a report came from: enough to compute it again, and to tell whether a file of it has changed."""

import hashlib
import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from housesim.config.nodes import Source
from housesim.core.version import __version__
from housesim.document.model import Facts, Section

MANIFEST_VERSION = 1

_LIBRARIES = ("numpy", "numba")


@dataclass(frozen=True)
class Provenance:
    command: str
    configs: Sequence[Mapping[str, Any]]
    """Each resolved, so that it stands alone."""
    inputs: Sequence[Source]
    details: Mapping[str, Any]
    """What else the command needs to be repeated, such as a run's `hands` and `seed`, or wrote, such as its `log`."""
    created: datetime = field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))

    def manifest(self, files: Mapping[str, bytes]) -> dict[str, Any]:
        return {
            "manifest_version": MANIFEST_VERSION,
            "housesim_version": __version__,
            "created": self.created.isoformat(),
            "command": self.command,
            **self.details,
            "configs": self.configs,
            "inputs": [{"file": source.label, "sha256": source.sha256} for source in self.inputs],
            "files": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
            "environment": {"python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}},
        }

    def section(self) -> Section:
        made = {"Made by": f"housesim {__version__}, on {self.created:%Y-%m-%d at %H:%M} UTC"}
        if "seed" in self.details:
            made["Cards"] = (
                f"A freshly shuffled deck for each hand, from the SFC64 generator with seed {self.details['seed']}. "
                "The same config, seed and number of hands give the same figures with any number of workers."
            )
        config = "the config with every default filled in, " if self.configs else ""
        made["Beside this page"] = (
            f"result.json, the tables as CSV, {config}and manifest.json, which has the hash of each."
        )
        # A page gets forwarded, so it names files without the folders they were in.
        hashes = [(source.short_label, str(source.sha256)) for source in self.inputs]
        if log := self.details.get("log"):
            hashes.append(("Hand log", log["sha256"]))
        by_file: dict[str, str] = {}
        for name, sha256 in hashes:
            by_file[name] = f"{by_file[name]} and {sha256}" if name in by_file else sha256
        blocks = [Facts("", made), *([Facts("Files and their SHA-256 hashes", by_file)] if by_file else [])]
        return Section("Provenance", blocks, in_terminal=False)
