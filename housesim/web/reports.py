"""The first page, and the pages that list, show, download and verify reports."""

import html
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from tempfile import SpooledTemporaryFile
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import BaseModel

from housesim.api import commands
from housesim.api.stored_findings import FINDINGS
from housesim.config.lookup import is_file
from housesim.core.errors import InputError, Problem
from housesim.core.files import stamp_of
from housesim.report.folder import safe_stem
from housesim.report.layout import MANIFEST, PAGE, REPORT_FILE
from housesim.report.stored import read_manifest
from housesim.web import folder
from housesim.web.jobs import Running, Watcher
from housesim.web.pages import Reply, page, part, shown

_RECENT = 5
_OPENING_BYTES = 64 << 10
_IN_MEMORY = 32 << 20
_HEADING = re.compile(r'<p class="kind">(.*?)</p>\n<h1>(.*?)</h1>')
_VERDICT = re.compile(r'<div class="verdict (good|unsure|bad)">\n<p class="headline">(.*?)</p>')
# Anyone may have written a page that lies in the folder, so it may run no script and load nothing.
_INERT = "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"

routes = APIRouter()


@dataclass(frozen=True)
class StoredReport:
    """A report's folder, with what the top of its page says. Only `verify` shows that this is still true."""

    name: str
    created: datetime
    kind: str
    title: str
    tone: str
    verdict: str
    files: tuple[str, ...]

    @property
    def has_findings(self) -> bool:
        return FINDINGS in self.files


class Named(BaseModel):
    name: str


def report_path(name: str) -> Path:
    """The folder of the report called `name`. Raises InputError if there is none."""
    path = folder.own_path(folder.REPORTS / name)
    if path.parent != folder.REPORTS or not is_file(path / MANIFEST):
        raise InputError(Problem("there is no such report; choose one under Reports", name))
    folder.own_path(path / FINDINGS)
    return path


@routes.get("/")
def first_page(jobs: Running) -> Response:
    return page("home.html", reports=_reports()[0][:_RECENT], running=jobs.listed())


@routes.get("/report.css")
def report_styles() -> Response:
    return Response(files("housesim.report").joinpath("templates", "page.css").read_bytes(), media_type="text/css")


@routes.get("/reports")
def list_page(jobs: Running) -> Response:
    reports, problems = _reports()
    return page("reports.html", reports=reports, problems=problems, running=jobs.listed())


@routes.get("/report")
def report_page(name: str) -> Response:
    return page("report.html", report=_report(report_path(name)))


@routes.get("/report/file")
def report_file(name: str, file: str, inline: bool = False) -> Response:
    path = report_path(name) / file
    if not (REPORT_FILE.fullmatch(file) and is_file(folder.own_path(path))):
        raise InputError(Problem("this report has no such file", file))
    saved_as = None if inline and file == PAGE else f"{safe_stem(name)}{path.suffix}"
    return FileResponse(path, filename=saved_as, headers={"Content-Security-Policy": _INERT})


@routes.get("/report/zip")
def whole_report(name: str) -> Response:
    path, archive = report_path(name), SpooledTemporaryFile(_IN_MEMORY, dir=".")  # noqa: SIM115 (it is streamed)
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped:
        for each in (MANIFEST, *_report(path).files):
            zipped.write(folder.own_path(path / each), f"{safe_stem(name)}/{each}")
    archive.seek(0)

    def chunks() -> Iterator[bytes]:
        with archive:
            yield from iter(lambda: archive.read(_OPENING_BYTES), b"")

    disposition = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(safe_stem(name))}.zip"}
    return StreamingResponse(chunks(), media_type="application/zip", headers=disposition)


@routes.post("/report/verify")
def verify(report: Named, jobs: Running) -> Reply:
    path = report_path(report.name)

    def work(watch: Watcher) -> Reply:
        verified = commands.verify(path, progress=watch)
        return {"parts": {"progress": part("verified.html", verified=shown(verified))}}

    return jobs.start("", work)


def _reports() -> tuple[list[StoredReport], list[Problem]]:
    """Every report, the latest first, and what is wrong with any that cannot be read."""
    reports, problems = [], list[Problem]()
    for path in (each for each in folder.entries_of(folder.REPORTS) if is_file(each / MANIFEST)):
        try:
            reports.append(_report(path))
        except InputError as error:
            problems += error.problems
    return sorted(reports, key=lambda each: (each.created, each.name), reverse=True), problems


def _report(path: Path) -> StoredReport:
    stamps = tuple(stamp_of(each) for each in (path, path / MANIFEST, path / PAGE) if is_file(each) or each == path)
    return _read_report(path.absolute(), stamps)


@lru_cache(maxsize=4096)
def _read_report(path: Path, _stamps: object) -> StoredReport:
    manifest, opening = read_manifest(str(path.relative_to(Path.cwd()))), ""
    if is_file(path / PAGE):
        with suppress(OSError), (path / PAGE).open(encoding="utf-8", errors="replace") as file:
            opening = file.read(_OPENING_BYTES)
    heading, verdict = _HEADING.search(opening), _VERDICT.search(opening)
    kind, title = map(html.unescape, heading.groups()) if heading else (manifest.command, path.name)
    tone, headline = map(html.unescape, verdict.groups()) if verdict else ("", "")
    present = tuple(name for name in manifest.files if is_file(path / name))
    return StoredReport(path.name, manifest.created.astimezone(), kind, title, tone, headline, present)
