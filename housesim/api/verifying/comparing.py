"""Holds a report's files against those of the same report made afresh."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from housesim.api.verifying.findings import MISSING, Findings
from housesim.core.errors import Problem
from housesim.core.words import listed
from housesim.report.contents import render
from housesim.report.differences import MOST_IN_A_FILE, have_same_content, mismatches, value_mismatches
from housesim.report.folder import FORMATS, MANIFEST, Destination, Draft
from housesim.report.json_text import to_json
from housesim.report.manifest import Provenance, environment
from housesim.report.stored import Manifest

_ARITHMETIC = ("system", "numpy", "scipy")
_SHAPED_BY = {
    ".html": (*_ARITHMETIC, "matplotlib", "jinja2"),
    ".pdf": (*_ARITHMETIC, "matplotlib", "typst"),
    ".xlsx": (*_ARITHMETIC, "xlsxwriter"),
    ".json": (*_ARITHMETIC, "polars"),
    ".csv": (*_ARITHMETIC, "polars"),
}
_PARQUET_WRITERS = ("polars", "pyarrow")


class Comparison:
    def __init__(self, manifest: Manifest, draft: Draft, findings: Findings) -> None:
        self._manifest, self._draft, self._findings = manifest, draft, findings

    def compare_the_manifest(self) -> None:
        """What the command says of itself must be what the manifest gave it."""
        provenance = self._draft.provenance
        recomputed = json.loads(to_json({**provenance.details, "configs": provenance.configs, "log": None}))
        stored = self._manifest.model_dump(include=set(recomputed)) | {"log": None}
        for found in list(value_mismatches(stored, recomputed))[:MOST_IN_A_FILE]:
            self._findings.mismatch(MANIFEST, found)
        self._findings.agrees(MANIFEST)

    def compare_the_log(self, is_there: bool) -> None:
        stored, recomputed = self._manifest.log, self._draft.provenance.log
        if not (stored and recomputed):
            return
        if stored.sha256 == recomputed["sha256"]:
            if is_there:
                self._findings.agrees(stored.label)
        elif stored.label.lower().endswith(".parquet") and (others := self._other_releases(_PARQUET_WRITERS)):
            self._findings.unverified.append(f"{stored.label} was written with {others}; install that to verify it.")
        else:
            self._findings.differs(stored.label, "the manifest's hash is not that of the hands that its seed deals")

    def compare_the_files(self, folder: Path, stored: Mapping[str, bytes]) -> None:
        recomputed = self._rendered(folder)
        for name, content in recomputed.items():
            if name not in self._manifest.files:
                self._findings.differs(name, "belongs to this report, but the manifest leaves it out", MISSING)
            elif name in stored:
                self._compare(name, stored[name], content)
        for name in stored.keys() - recomputed.keys():
            self._findings.differs(name, "is in the manifest, but recomputing makes no such file")

    def _rendered(self, folder: Path) -> dict[str, bytes]:
        """With what only the manifest knows: the time, the names of the files, and the warnings about their form."""
        manifest, answer, provenance = self._manifest, self._draft.answer, self._draft.provenance
        messages = [warning.message for warning in answer.warnings if warning.message not in manifest.warnings]
        warnings = [Problem(message) for message in (*manifest.warnings, *messages)]
        details = {**provenance.details, **({"log": manifest.log.model_dump()} if manifest.log else {})}
        inputs = [each.source for each in manifest.inputs]
        # These configs were held against the recomputed ones, whose keys may come in another order.
        provenance = Provenance(manifest.command, manifest.configs, inputs, details, manifest.created)
        formats = [name for name in FORMATS if name in manifest.formats]
        files = render(replace(answer, warnings=warnings), provenance, Destination(folder, formats))
        del files[MANIFEST]
        return files

    def _compare(self, name: str, stored: bytes, recomputed: bytes) -> None:
        if have_same_content(name, stored, recomputed):
            self._findings.agrees(name)
            return
        found = mismatches(name, stored, recomputed)
        others = self._other_releases(_SHAPED_BY.get(PurePosixPath(name).suffix, ()))
        if others and all(each.is_slight for each in found):
            made = f"but it was made with {others}; verify it with the same"
            self._findings.unverified.append(f"{name} is not the same byte for byte, {made}.")
        elif found:
            for each in found:
                self._findings.mismatch(name, each)
        else:
            self._findings.differs(name, "is not the file that recomputing gives")

    def _other_releases(self, names: Iterable[str]) -> str:
        """Those of `names` that were not then as they are now, in words."""
        then, now = self._manifest.environment, environment()
        others = [f"{name} {then[name]}" for name in names if then.get(name, now[name]) != now[name]]
        return listed(others) if others else ""
