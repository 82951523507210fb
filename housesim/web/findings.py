"""The pages of an audit's findings: the list, one finding with its hand, and its resolution."""

from dataclasses import asdict
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Response
from pydantic import BaseModel

from housesim.api.register_file import RegisterFile
from housesim.api.stored_findings import PAGE_SIZE, FindingsQuery, StoredFindings
from housesim.report.stored import read_manifest
from housesim.web import folder
from housesim.web.jobs import Running, Watcher
from housesim.web.pages import Reply, link, page, shown
from housesim.web.reports import report_path

routes = APIRouter()


class Opened(BaseModel):
    report: str
    id: str


class Marking(Opened):
    seen: str
    status: str
    by: str = ""
    reason: str = ""


@routes.get("/findings")
def list_page(report: str, query: Annotated[FindingsQuery, Depends()]) -> Response:
    findings = StoredFindings(report_path(report), _register())
    rows, matching, query = findings.page(query)
    here = partial(link, "/findings", report=report, **asdict(query))
    listing = {"rows": rows, "matching": matching, "query": query, "size": PAGE_SIZE}
    return page("findings.html", report=report, findings=findings, here=here, **listing)


@routes.get("/finding")
def finding_page(report: str, id: str) -> Response:
    register = _register()
    findings = StoredFindings(report_path(report), register)
    marked = {"entry": register.entries.get(id), "seen": register.fingerprint(id), "register": folder.REGISTER}
    return page("finding.html", report=report, finding=findings.finding(id), history=findings.history(id), **marked)


@routes.post("/finding/hand")
def hand(opened: Opened, jobs: Running) -> Reply:
    findings = StoredFindings(report_path(opened.report), _register())

    def work(_watch: Watcher) -> Reply:
        replayed = findings.replay(findings.finding(opened.id))
        return {"parts": {"hand": shown(replayed) if replayed else ""}}

    return jobs.start("", work, "hand")


@routes.post("/finding/mark")
def mark(marking: Marking) -> Reply:
    path = report_path(marking.report)
    with folder.SAVING:
        register = _register()
        if (seen := register.fingerprint(marking.id)) != marking.seen:
            entry = register.entries.get(marking.id)
            now = (
                f"{entry.by or 'Somebody'} marked it {entry.status}: {entry.reason or ''}"
                if entry
                else "It was removed."
            )
            message = f"This finding has changed since the page opened. {now} To replace that with yours, save again."
            return {"problems": [{"field": None, "message": message}], "values": {"seen": seen}}
        finding, reported = StoredFindings(path, register).finding(marking.id), read_manifest(str(path)).created.date()
        register.mark(finding, reported, marking.status, marking.by, marking.reason)
    return {"go": link("/findings", report=marking.report), "back": True}


def _register() -> RegisterFile:
    return RegisterFile(folder.own_path(folder.REGISTER))
