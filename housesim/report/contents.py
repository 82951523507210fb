"""The files of a report."""

from dataclasses import replace
from functools import partial

import yaml

from housesim.document.model import Answer, Document
from housesim.report.csv_text import frame_to_csv, to_csv
from housesim.report.folder import MANIFEST, PAGE, PDF, RESULT, WORKBOOK, Destination, Draft
from housesim.report.html import to_html
from housesim.report.json_text import to_json, versioned
from housesim.report.manifest import Provenance


def report_files(answer: Answer, provenance: Provenance) -> Draft:
    return Draft(answer, provenance, partial(render, answer, provenance))


def render(answer: Answer, provenance: Provenance, destination: Destination) -> dict[str, bytes]:
    """The content of each file, by its name within the report's folder. The same arguments give the same bytes."""
    # A page gets forwarded, so its warnings leave out where the files were.
    warnings = [warning.message for warning in answer.warnings]
    log = {"log": provenance.log["file"]} if provenance.log else {}
    stored = versioned({**answer.data, **log, "report": PAGE, "warnings": warnings})
    data = {RESULT: f"{to_json(stored)}\n".encode(), **_resolved_configs(provenance)}
    closing = provenance.section(data, destination.formats)
    document = replace(answer.document, sections=[*answer.document.sections, closing])
    files = {
        **_documents(replace(answer, document=document), warnings, provenance, destination),
        **data,
        **_tables(answer, document),
    }
    manifest = provenance.manifest(files, warnings, destination)
    return {**files, MANIFEST: f"{to_json(versioned(manifest))}\n".encode()}


def _documents(answer: Answer, warnings: list[str], made: Provenance, destination: Destination) -> dict[str, bytes]:
    # A file's name may hold bytes that are no text.
    files = {PAGE: to_html(answer.document, warnings).encode(errors="replace")}
    if "pdf" in destination.formats:
        from housesim.report.pdf import to_pdf

        files[PDF] = to_pdf(answer.document, warnings, made.made_by, made.created)
    if "xlsx" in destination.formats:
        from housesim.report.workbook import to_workbook

        files[WORKBOOK] = to_workbook(answer, warnings, made.created)
    return files


def _tables(answer: Answer, document: Document) -> dict[str, bytes]:
    return {
        **{f"tables/{name}.csv": to_csv(records) for name, records in document.records().items() if records},
        **{f"tables/{name}.csv": frame_to_csv(frame) for name, frame in answer.frames.items()},
    }


def _resolved_configs(provenance: Provenance) -> dict[str, bytes]:
    files = {}
    for number, config in enumerate(provenance.configs, 1):
        name = "resolved-config.yaml" if len(provenance.configs) == 1 else f"resolved-config-{number}.yaml"
        files[name] = yaml.safe_dump(config, sort_keys=False, allow_unicode=True, width=200).encode()
    return files
