"""The steps of `verify`: check a report's hashes, recompute it from its manifest, and name what differs."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from housesim.api.arguments import FilePath, Number, as_list, read_count
from housesim.api.outputs import report_folder
from housesim.api.releases import changed_definitions
from housesim.api.result import Result
from housesim.api.verifying.comparing import ReportComparison
from housesim.api.verifying.locating import InputLocator, LocatedFile
from housesim.api.verifying.recomputing import COMMANDS, Recomputation, with_stored_packs
from housesim.banked.solvers.saved import solving_afresh
from housesim.config.lookup import is_file
from housesim.config.nodes import Source
from housesim.config.tree import StoredConfig
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.files import WriteError, is_among
from housesim.core.progress import ProgressOption
from housesim.core.words import listed, quoted
from housesim.engine.runner import MAX_WORKERS
from housesim.game_interface import Players
from housesim.games import using_stored_definitions
from housesim.report.contents import report_files
from housesim.report.folder import PendingReport, ReportFolder
from housesim.report.layout import MANIFEST, formats_with_html, own_names_in
from housesim.report.manifest import BUNDLED
from housesim.report.stored import manifest_path, read_manifest
from housesim.report.verification import FileStatus, VerificationFindings
from housesim.views.verify import verify_view

_MAX_NAMES_IN_A_NOTE = 10


class Verifier:
    """Verifies one stored report. Making one reads the manifest and checks the arguments."""

    def __init__(
        self,
        place: FilePath,
        inputs: FilePath | Sequence[FilePath] | None,
        workers: Number | None,
        out: FilePath | None,
        overwrite: bool,
    ) -> None:
        problems = Problems()
        searched = as_list(inputs)
        if not all(isinstance(each, str | os.PathLike) and each != "" for each in (place, *searched)):
            raise InputError("a path is empty, or is no path; name the folder of a report")
        absent = [os.fspath(each) for each in searched if not os.path.exists(each)]  # noqa: PTH110 (Path's can raise)
        problems.add(*(Problem("there is no such file or folder", each) for each in absent))
        self._workers = read_count(problems, "workers", workers, 1, MAX_WORKERS)
        manifest = problems.attempt(partial(read_manifest, os.fspath(place)))
        problems.raise_any()
        assert manifest is not None
        self._manifest = manifest
        self._folder = manifest_path(os.fspath(place)).parent
        self._locator = InputLocator(manifest, self._folder, [Path(each) for each in searched])
        self._findings = VerificationFindings(manifest)
        self._found: dict[str, LocatedFile] = {}
        self._fresh_folder = None if out is None else self._open_fresh_folder(out, overwrite)

    def verify(self, players: Players | None, progress: ProgressOption, figures_only: bool) -> Result:
        """Check every file of the report, and give the verdict. `players` are a run's Python functions."""
        manifest, findings = self._manifest, self._findings
        if players and sorted(players) != manifest.python_seats:
            raise InputError(f"players: this report had them at seats {manifest.python_seats}; pass just those")
        stored = self._read_the_files()
        has_its_log = self._check_the_log()
        records = self._find_the_records()
        self._note_changed_configs()
        self._look_for_extra_files(records or ())
        configs, changed_packs = with_stored_packs(manifest)
        definitions = changed_definitions(manifest)
        with using_stored_definitions(definitions), solving_afresh():
            report = self._recompute(configs, records, players, progress)
        if report:
            findings.recomputed = True
            comparison = ReportComparison(manifest, report, findings)
            comparison.compare_the_manifest(configs)
            comparison.compare_the_log(has_its_log)
            comparison.compare_the_files(self._folder, stored)
        for name in changed_packs:
            self._note_changed_since(f"rule pack for {name}", "pack")
        for name in definitions:
            self._note_changed_since(f"definition of {name}", "definition")
        page = self._write_fresh_report(report, has_old_definitions=bool(definitions))
        return Result(verify_view(findings, self._folder, figures_only, page))

    def _note_changed_since(self, what: str, noun: str) -> None:
        used = f"The figures were recomputed with the {noun} in the manifest; make the report again to use this one"
        self._findings.unverified.append(f"This release's {what} is not that of {self._manifest.made_by}. {used}.")

    def _recompute(
        self,
        configs: Sequence[StoredConfig],
        records: list[Path] | None,
        players: Players | None,
        progress: ProgressOption,
    ) -> PendingReport | None:
        if obstacle := self._obstacle(players):
            self._findings.unverified.append(obstacle)
        elif records is not None:
            try:
                return Recomputation(self._manifest, configs, records, self._workers, players, progress).recompute()
            except WriteError:
                raise
            except InputError as error:
                reasons = "; ".join(problem.message for problem in error.problems)
                self._findings.unverified.append(f"The report could not be recomputed from its manifest: {reasons}.")
        return None

    def _open_fresh_folder(self, out: FilePath, overwrite: bool) -> ReportFolder | None:
        problems = Problems()
        if os.path.isdir(out) and self._folder.samefile(out):  # noqa: PTH112 (Path's can raise)
            raise InputError(Problem("is the report that is being verified; choose another --out", os.fspath(out)))
        formats = formats_with_html(self._manifest.formats)
        inputs = [found.path for each in self._manifest.inputs if (found := self._locator.input(each))]
        folder = report_folder(problems, out, overwrite, formats, True, inputs=inputs)
        problems.raise_any()
        return folder

    def _write_fresh_report(self, report: PendingReport | None, has_old_definitions: bool) -> Path | None:
        """The fresh report names only those inputs that were found as they were, since it vouches for their hashes."""
        if not self._fresh_folder:
            return None
        if not report:
            self._findings.notes.append("No fresh pages were written, since the figures were not recomputed.")
            return None
        if has_old_definitions:
            # They would go out under this release's name, with rules that are not its own.
            self._findings.notes.append("No fresh pages were written, since this release defines the game differently.")
            return None
        inputs = [
            Source(each.label, found.path, each.sha256)
            for each in self._manifest.inputs
            if (found := self._found.get(each.label)) and found.sha256 == each.sha256
        ]
        made = replace(report.provenance, inputs=inputs)
        if (log := self._manifest.log) and made.log:
            path = found.path if (found := self._found.get(log.label)) else None
            made = replace(made, details={**made.details, "log": {**made.log, "file": log.label}}, log_path=path)
        page = self._fresh_folder.write(report_files(report.result, made), "")
        self._findings.notes += map(str, self._fresh_folder.warnings)
        return page

    def _read_the_files(self) -> dict[str, bytes]:
        stored = {}
        for name, sha256 in self._manifest.files.items():
            self._findings.files[name] = FileStatus.UNVERIFIED
            if not is_file(self._folder / name):
                self._findings.differs(name, "is missing", FileStatus.MISSING)
                continue
            try:
                stored[name] = (self._folder / name).read_bytes()
            except OSError as error:
                self._findings.doubt(name, f"{name} cannot be read: {error.strerror}.")
                continue
            if hashlib.sha256(stored[name]).hexdigest() != sha256:
                self._findings.differs(name, "does not have the hash that the manifest gives")
        return stored

    def _look_for_extra_files(self, records: Sequence[Path]) -> None:
        """A file under one of a report's names would be taken for the report. Any other is the user's own."""
        manifest = self._manifest
        known = {MANIFEST, *manifest.files}
        for name in own_names_in(self._folder):
            if name not in known and not name.startswith("tables/") and not is_among(self._folder / name, records):
                self._findings.differs(
                    name, "is not in the manifest, so it is no part of this report", in_figures=False
                )
                known.add(name)
        inputs = [found.path for found in self._found.values()]
        present = (path for pattern in ("[!.]*", "tables/[!.]*") for path in self._folder.glob(pattern))
        extra = {path.relative_to(self._folder).as_posix() for path in present if not is_among(path, inputs)}
        if others := sorted(extra - known - {"tables"}):
            more = len(others) - _MAX_NAMES_IN_A_NOTE
            names = listed([*others[:_MAX_NAMES_IN_A_NOTE], *([f"{more:,} more"] if more > 0 else [])])
            self._findings.notes.append(f"In the folder, but no part of the report and not verified: {names}.")

    def _check_the_log(self) -> bool:
        if not (log := self._manifest.log):
            return False
        self._findings.files[log.label] = FileStatus.UNVERIFIED
        if found := self._locator.log(log):
            self._found[log.label] = found
        if found is None and self._locator.is_within_the_report(log):
            self._findings.input_differs(log.label, "is missing", FileStatus.MISSING)
        elif found is None or found.sha256 is None:
            self._findings.unverified.append(f"The hand log {log.label} was not found; name it with --inputs.")
        elif found.sha256 != log.sha256:
            self._findings.input_differs(log.label, f"does not have the hash that the manifest gives (at {found.path})")
        return found is not None and found.sha256 == log.sha256

    def _find_the_records(self) -> list[Path] | None:
        """An audit's records, if every one is as it was."""
        findings, by_label = self._findings, {each.label: each for each in self._manifest.inputs}
        paths = {}
        for label in dict.fromkeys(self._manifest.records):
            findings.files[label] = FileStatus.UNVERIFIED
            if label not in by_label:
                findings.unverified.append(f"The audit could not open {label}, so it cannot be repeated.")
            elif (found := self._locator.input(by_label[label])) is None or found.sha256 is None:
                findings.unverified.append(f"The input {label} was not found; name it or its folder with --inputs.")
            elif found.sha256 != by_label[label].sha256:
                findings.input_differs(
                    label, f"has changed since the audit (at {found.path}), so nothing was recomputed"
                )
            else:
                findings.agrees(label)
                self._found[label], paths[label] = found, found.path
                for other in self._locator.changed_copies(by_label[label]):
                    message = f"{other} is not the {label} that was audited. The figures were recomputed from"
                    findings.doubt(label, f"{message} {found.path}.", in_figures=False)
        records = self._manifest.records
        return [paths[label] for label in records] if paths.keys() >= set(records) else None

    def _note_changed_configs(self) -> None:
        """Note each config file that has changed. The manifest holds what it said, so the report stands."""
        records = set(self._manifest.records)
        for stored in self._manifest.inputs:
            found = None if stored.label in records else self._locator.input(stored)
            if found and found.sha256 == stored.sha256:
                self._found[stored.label] = found
            elif found and not stored.label.startswith(BUNDLED):
                self._findings.notes.append(f"{stored.label} has changed since. The report is of what it said then.")

    def _obstacle(self, players: Players | None) -> str | None:
        manifest = self._manifest
        if manifest.command not in COMMANDS:
            return f"This release cannot recompute a report of {quoted(manifest.command)}."
        if manifest.python_seats and not players:
            seats = listed(manifest.python_seats)
            return f"Python functions played at seat {seats}; pass the same players to housesim.verify."
        return None
