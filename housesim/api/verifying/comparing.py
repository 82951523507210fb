"""Compares a stored report's files with those of the recomputed report."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from housesim.api.releases import corrections_since, was_added_since
from housesim.config.lookup import BundledKind, is_file
from housesim.core.errors import Problem
from housesim.core.words import listed, quoted
from housesim.report.contents import figure_files, page_files
from housesim.report.differences import (
    MAX_PER_FILE,
    Change,
    Changes,
    Mismatch,
    file_changes,
    have_same_content,
    page_mismatches,
    value_changes,
)
from housesim.report.folder import PendingReport
from housesim.report.json_text import to_json
from housesim.report.layout import MANIFEST, PAGE, RESULT, Destination, formats_with_html
from housesim.report.manifest import Provenance, environment
from housesim.report.stored import Manifest
from housesim.report.verification import FileStatus, VerificationFindings

_ARITHMETIC = ("system", "numpy", "scipy")
_DEPENDS_ON = {
    ".html": (*_ARITHMETIC, "matplotlib", "jinja2"),
    ".pdf": (*_ARITHMETIC, "matplotlib", "typst"),
    ".xlsx": (*_ARITHMETIC, "xlsxwriter"),
    ".json": (*_ARITHMETIC, "polars"),
    ".csv": (*_ARITHMETIC, "polars"),
}
_PARQUET_WRITERS = ("polars", "pyarrow")

# These are about how a config was written, which its resolved form no longer shows.
_WARNING_OF_FORM = re.compile(
    r"using the bundled (?P<name>[\w -]+); to use your own copy, name it as (?P=name)\.ya?ml"
    r"|[a-z_]+: is not used(, since this game's runs count [a-z]+|, since the form is [a-z]+| in this game)"
    r"|[a-z_]+: is for a cash table, and is not used in a tournament"
    r"|\w+: the paytable has no line for [a-z_, ]+, so that hand wins nothing"
    r"|changes: only an audit applies them, so these are the first rules"
    r"|no_flop_no_drop: spares only what is taken from a pot, not a seat's fee"
)


def _is_about_form(warning: str) -> bool:
    match = _WARNING_OF_FORM.fullmatch(warning)
    return bool(match and (not match["name"] or BundledKind.CONFIGS.file_called(match["name"])))


class ReportComparison:
    """Compares a stored report with the recomputed one, and notes each difference in `findings`."""

    def __init__(self, manifest: Manifest, report: PendingReport, findings: VerificationFindings) -> None:
        self._manifest, self._report, self._findings = manifest, report, findings

    def compare_the_manifest(self, configs: Sequence[Mapping[str, Any]]) -> None:
        """Compare the manifest, with `configs` as its configs, with what the repeated command records."""
        provenance = self._report.provenance
        recomputed = json.loads(to_json({**provenance.details, "configs": provenance.configs, "log": None}))
        stored = self._manifest.model_dump(include=set(recomputed)) | {"log": None, "configs": list(map(dict, configs))}
        changes = value_changes(stored, recomputed)
        if self._judge(MANIFEST, changes):
            self._findings.agrees(MANIFEST)
        given = {warning.message for warning in self._report.result.warnings}
        for warning in self._manifest.warnings:
            if warning not in given and not _is_about_form(warning):
                message = f"Recomputing does not give the report's warning {quoted(warning)}."
                # Another build may only have worded it otherwise.
                self._findings.doubt(MANIFEST, message, in_figures=self._manifest.is_of_this_build)

    def compare_the_log(self, is_there: bool) -> None:
        """Compare the hand log's hash in the manifest with that of the log that the seed deals."""
        stored, recomputed = self._manifest.log, self._report.provenance.log
        if not (stored and recomputed):
            return
        if stored.sha256 == recomputed["sha256"]:
            if is_there:
                self._findings.agrees(stored.label)
        elif stored.label.lower().endswith(".parquet") and (others := self._version_differences(_PARQUET_WRITERS)):
            self._findings.unverified.append(f"{stored.label} was written with {others}; install that to verify it.")
        else:
            self._findings.input_differs(
                stored.label, "the manifest's hash is not that of the hands that its seed deals"
            )

    def compare_the_files(self, folder: Path, stored: Mapping[str, bytes]) -> None:
        """Compare result.json, the tables, the configs and the pages. `stored` has each file's content."""
        manifest, result, provenance = self._manifest, self._report.result, self._report.provenance
        # Only the manifest knows the time, the names of the files, and the warnings about their form.
        messages = [warning.message for warning in result.warnings if warning.message not in manifest.warnings]
        result = replace(result, warnings=[Problem(message) for message in (*manifest.warnings, *messages)])
        details = {**provenance.details, **({"log": manifest.log.model_dump()} if manifest.log else {})}
        inputs = [each.source for each in manifest.inputs]
        # These configs were compared with the recomputed ones, whose keys may come in another order.
        provenance = Provenance(manifest.command, manifest.configs, inputs, details, manifest.created)

        figures = figure_files(result, provenance)
        for name in self._present(folder, figures, stored):
            if self._compare_figures(name, stored[name], figures[name]):
                # The pages print this file's hash, and the last digits of a statistic differ between systems.
                figures[name] = stored[name]
        formats = formats_with_html(manifest.formats)
        pages = page_files(result, provenance, figures, Destination(folder, formats))
        self._compare_pages({name: (stored[name], pages[name]) for name in self._present(folder, pages, stored)})
        for name in sorted(stored.keys() - figures.keys() - pages.keys()):
            if manifest.is_of_this_build:
                self._findings.differs(name, "is in the manifest, but recomputing makes no such file")
            else:
                self._findings.doubt(name, f"{name} was not compared, since this release makes no such file.")
        self._name_corrections(stored.get(RESULT, b""), figures[RESULT])

    def _present(self, folder: Path, recomputed: Iterable[str], stored: Mapping[str, bytes]) -> list[str]:
        """Those of the recomputed files that can be compared. Any that the manifest leaves out is noted."""
        manifest = self._manifest
        for name in (name for name in recomputed if name not in manifest.files):
            if manifest.is_of_this_build or name in (PAGE, RESULT):
                self._findings.differs(
                    name, "belongs to this report, but the manifest leaves it out", FileStatus.MISSING
                )
            elif is_file(folder / name):
                self._findings.doubt(name, f"{name} was not compared, since the manifest leaves it out.")
            elif not was_added_since(manifest.housesim_version, name):
                self._findings.doubt(name, f"The report has no {name}, which recomputing gives.")
        return [name for name in recomputed if name in stored]

    def _compare_figures(self, name: str, stored: bytes, recomputed: bytes) -> bool:
        """Compare one data file with the recomputed one, and give whether they say the same."""
        if stored != recomputed:
            if not self._judge(name, file_changes(name, stored, recomputed)):
                return False
            if not self._version_differences(_DEPENDS_ON.get(PurePosixPath(name).suffix, ())):
                self._findings.differs(name, "is not the file that recomputing gives", in_figures=False)
                return False
        self._findings.agrees(name)
        return True

    def _judge(self, name: str, changes: Changes) -> bool:
        """Note the first few changes that matter, and give whether there were none."""
        found: dict[Change, list[Mismatch]] = {change: [] for change in Change}
        for change, mismatch in changes:
            if not self._is_harmless(name, change, mismatch):
                kept = found[Change.CHANGED if self._manifest.is_of_this_build else change]
                kept += [mismatch] if len(kept) < MAX_PER_FILE else []
                if len(found[Change.CHANGED]) == MAX_PER_FILE:
                    break
        for mismatch in found[Change.CHANGED]:
            self._findings.mismatch(name, mismatch)
        if doubtful := [*found[Change.UNMATCHED], *found[Change.ADDED]]:
            places = listed(islice(dict.fromkeys(each.where for each in doubtful), MAX_PER_FILE))
            self._findings.doubt(name, f"{name} could not be matched with what recomputing gives at {places}.")
        if found[Change.REWORDED]:
            self._findings.doubt(name, f"{name} has sentences that this release words differently.", in_figures=False)
        return not any(found.values())

    def _is_harmless(self, name: str, change: Change, mismatch: Mismatch) -> bool:
        manifest = self._manifest
        if change is Change.SLIGHT:
            return bool(self._version_differences(_DEPENDS_ON[".json"]))
        if change is Change.ADDED and not manifest.is_of_this_build:
            # A manifest's settings are what the figures were recomputed from, so one that it lacks had its default.
            return name == MANIFEST or was_added_since(manifest.housesim_version, name, mismatch.where)
        return False

    def _compare_pages(self, pages: Mapping[str, tuple[bytes, bytes]]) -> None:
        others = []
        for name, (stored, recomputed) in pages.items():
            if have_same_content(name, stored, recomputed):
                self._findings.agrees(name)
            elif self._manifest.is_of_this_build:
                self._compare_page(name, stored, recomputed)
            else:
                others.append(name)
        if others:
            advice = "Verify with that one, or write fresh pages with --out"
            made_by = self._manifest.made_by
            self._findings.unverified.append(f"{listed(others)} can be compared only by {made_by}. {advice}.")

    def _compare_page(self, name: str, stored: bytes, recomputed: bytes) -> None:
        found = page_mismatches(name, stored, recomputed)
        others = self._version_differences(_DEPENDS_ON[PurePosixPath(name).suffix])
        if others and all(each.is_slight for each in found):
            made = f"but it was made with {others}; verify it with the same"
            self._findings.unverified.append(f"{name} is not the same byte for byte, {made}.")
        elif found:
            for each in found:
                self._findings.mismatch(name, each)
        else:
            self._findings.differs(name, "is not the file that recomputing gives")

    def _name_corrections(self, stored: bytes, recomputed: bytes) -> None:
        manifest = self._manifest
        with suppress(ValueError, RecursionError):
            results = json.loads(stored), json.loads(recomputed)
            if self._findings.figures == "fail":
                self._findings.corrections = corrections_since(manifest.housesim_version, manifest.command, *results)

    def _version_differences(self, libraries: Iterable[str]) -> str:
        """The build, and those of `libraries`, that were not then as they are now, in words."""
        then, now = self._manifest.environment, environment()
        others = [f"{name} {then[name]}" for name in libraries if then.get(name, now[name]) != now[name]]
        others += [] if self._manifest.is_of_this_build else [self._manifest.made_by]
        return listed(others) if others else ""
