"""The pages of an audit: its records, the mapping of their columns, and the audit and the revenue report."""

import json
from dataclasses import asdict
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from housesim.api import commands
from housesim.api.auditing import AuditJob
from housesim.auditing.column_file import COLUMNS_VERSION, as_a_columns_file
from housesim.auditing.inputs import GUESS_SUFFIX
from housesim.auditing.preview import MAX_FILES_OPENED
from housesim.config.editing import to_yaml
from housesim.core.errors import InputError, Problem
from housesim.records.formats import SheetFormat
from housesim.records.table_logs.layout import CARD_COLUMNS
from housesim.web import folder, uploads
from housesim.web.jobs import Running, Watcher
from housesim.web.pages import Reply, link, page, part

SETTINGS = {
    "date_order": ("Dates", {"": "As the sheet shows", "month-first": "Month first", "day-first": "Day first"}),
    "decimal_mark": ("Amounts", {"": "As the sheet shows", "point": "1,250.50", "comma": "1.250,50"}),
    "paid_is": ("Paid is", {"everything": "Winnings and stakes", "winnings": "Winnings only"}),
    "net_is": ("Net is", {"player": "The player's", "house": "The house's"}),
    "blank_result": ("A blank result is", {"unknown": "Not known", "zero": "Zero"}),
}
"""The keys of a columns file that are about a whole sheet, each with its label and its choices."""
ADD_TO = "+"
"""Starts the value of a menu's choice that adds a column to a field's others."""

routes = APIRouter()


class Auditing(BaseModel):
    """What the audit page holds. `mapping` has the keys of a columns file, as JSON."""

    records: str
    rules: list[str] = []
    mapping: str = "{}"

    @property
    def path(self) -> Path:
        return _records_path(self.records)

    @property
    def columns(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.mapping))
        except (ValueError, TypeError):
            raise InputError("the mapping of columns is damaged; load the page again") from None

    def arguments(self) -> dict[str, Any]:
        """Those that `audit` and `revenue` share."""
        register = folder.own_path(folder.REGISTER)
        rules, exceptions = list(map(folder.config_path, self.rules)), register if register.exists() else None
        return {"rules": rules, "columns": self.columns or None, "exceptions": exceptions, "format": folder.FORMATS}


class Previewing(Auditing):
    tab: str


class Mapping(Auditing):
    """A change to the mapping: of one `setting`, or of what a `heading` is read as. `others` are read as that too."""

    setting: str = ""
    heading: str = ""
    value: str = ""
    others: list[str] = []
    guess: str = ""


class Keeping(Auditing):
    saved: str = ""
    seen: str = ""
    name: str = ""


class Revenue(Auditing):
    month: str = ""
    jurisdiction: str = ""
    license_category: str = ""
    other_revenue: str = ""
    automated_tables: str = ""


@routes.get("/audit")
def audit_page(records: str = "") -> Response:
    last_month = date.today().replace(day=1) - timedelta(1)
    shared = {"limit": uploads.limit_in_words(), "month": f"{last_month:%Y-%m}"}
    if not records:
        within = folder.entries_of(folder.RECORDS)
        sets = [folder.RECORDS] * any(each.is_file() for each in within) + [each for each in within if each.is_dir()]
        return page("records.html", sets=[each.as_posix() for each in sets], **shared)
    if not _records_path(records).is_dir():
        raise InputError(Problem("there is no such folder of records", records))
    configs = {"own": folder.own_configs(), "bundled": folder.bundled_configs(), "packs": folder.rule_packs()}
    return page("audit.html", records=records, mappings=folder.columns_files(), settings=SETTINGS, **configs, **shared)


@routes.put("/audit/upload")
async def upload(request: Request, file: str, records: str = "", name: str = "") -> Reply:
    """Add a file to a set of `records`, or to a new one called `name`."""
    path = _records_path(records) if records else folder.RECORDS / folder.new_name("name", name.strip())
    await uploads.receive_file(request, path, file)
    return {"go": link("/audit", records=path.as_posix())}


@routes.post("/audit/preview")
def preview(state: Previewing, jobs: Running) -> Reply:
    def work(_watch: Watcher) -> Reply:
        arguments = state.arguments()
        inputs, previewer = AuditJob(arguments["rules"], arguments["columns"], None, None).preview([state.path])
        is_cut = sum(isinstance(each.format, SheetFormat) for each in inputs) > MAX_FILES_OPENED
        sheets = part(
            "sheets.html", sheets=previewer.previews(inputs), money=previewer.money, opened=is_cut and MAX_FILES_OPENED
        )
        return {"parts": {"sheets": sheets, "files": part("files.html", inputs=inputs, records=state.path)}}

    return jobs.start("", work, "reading", replacing=state.tab)


@routes.post("/audit/map")
def change_mapping(change: Mapping) -> Reply:
    mapping = change.columns
    columns = {name: [x for x in each if x != change.heading] for name, each in mapping.get("columns", {}).items()}
    columns = {name: each for name, each in columns.items() if each or not mapping["columns"][name]}
    ignored = [each for each in mapping.get("ignore", []) if each != change.heading]
    if change.guess:
        columns |= Auditing(records="", mapping=change.guess).columns
    elif change.setting in SETTINGS:
        mapping[change.setting] = change.value
    elif field := change.value.removeprefix(ADD_TO):
        is_shared = field != change.value or field in CARD_COLUMNS
        columns[field] = change.others if is_shared and change.others else [change.heading]
    else:
        ignored.append(change.heading)
    return {"values": {"mapping": json.dumps(_tidied(mapping | {"columns": columns, "ignore": ignored}))}}


@routes.post("/audit/load")
def load_mapping(state: Keeping) -> Reply:
    path = folder.own_path(state.saved) if state.saved else None
    job = AuditJob(state.arguments()["rules"], path, None, None)
    job.problems.raise_any()
    mapping = _tidied(as_a_columns_file(asdict(job.reading)))
    name, seen = (path.name.removesuffix(GUESS_SUFFIX), folder.fingerprint(path)) if path else ("", "")
    return {"values": {"mapping": json.dumps(mapping), "name": name, "seen": seen}}


@routes.post("/audit/keep")
def keep_mapping(state: Keeping) -> Reply:
    path = Path(folder.new_name("name", state.name.strip()) + GUESS_SUFFIX)
    AuditJob(state.arguments()["rules"], state.columns, None, None).problems.raise_any()
    text = to_yaml({"version": str(COLUMNS_VERSION), **state.columns}) + "\n"
    seen = folder.save(path, text, state.seen if str(path) == state.saved else "", lambda old: b"#" not in old)
    parts = {"saved": part("mappings.html", mappings=folder.columns_files()), "kept": part("kept.html", path=path)}
    return {"parts": parts, "values": {"saved": str(path), "seen": seen}}


@routes.post("/audit/run")
def audit(state: Auditing, jobs: Running) -> Reply:
    path, arguments = state.path, state.arguments()
    return jobs.report(f"Audit of {path}", lambda watch: commands.audit(path, progress=watch, **arguments))


@routes.post("/audit/revenue")
def revenue(state: Revenue, jobs: Running) -> Reply:
    given = state.model_dump(include={"jurisdiction", "license_category", "other_revenue"})
    path, arguments = state.path, state.arguments()
    arguments |= {key: value.strip() or None for key, value in given.items()}
    automated = [each.strip() for each in state.automated_tables.split(",") if each.strip()]
    return jobs.report(
        f"Revenue for {state.month}",
        lambda watch: commands.revenue(
            path, month=state.month, automated_tables=automated, progress=watch, **arguments
        ),
    )


def _records_path(name: str) -> Path:
    if (path := folder.own_path(name)).parts[:1] != folder.RECORDS.parts:
        raise InputError(Problem(f"is no set of records; those are in the folder called {folder.RECORDS}", name))
    return path


def _tidied(mapping: dict[str, Any]) -> dict[str, Any]:
    """Without the keys that say only what holds by default."""
    usual = as_a_columns_file({})
    return {key: value for key, value in mapping.items() if value and value != usual.get(key)}
