"""The files of a report."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import yaml

from housesim.document.model import CommandResult
from housesim.report.csv_text import frame_to_csv, to_csv
from housesim.report.folder import MANIFEST, PAGE, PDF, RESULT, WORKBOOK, Destination, Draft, config_names
from housesim.report.html import to_html
from housesim.report.json_text import to_json, versioned
from housesim.report.manifest import Provenance


def report_files(answer: CommandResult, provenance: Provenance) -> Draft:
    return Draft(answer, provenance, partial(render, answer, provenance))


def render(answer: CommandResult, provenance: Provenance, destination: Destination) -> dict[str, bytes]:
    """The content of each file, by its name within the report's folder. The same arguments give the same bytes."""
    figures = figure_files(answer, provenance)
    files = page_files(answer, provenance, figures, destination) | figures
    manifest = provenance.manifest(files, _warnings(answer), destination)
    return {**files, MANIFEST: f"{to_json(versioned(manifest))}\n".encode()}


def figure_files(answer: CommandResult, provenance: Provenance) -> dict[str, bytes]:
    log = {"log": provenance.log["file"]} if provenance.log else {}
    stored = versioned({**answer.data, **log, "report": PAGE, "warnings": _warnings(answer)})
    return {RESULT: f"{to_json(stored)}\n".encode(), **_resolved_configs(provenance), **_tables(answer)}


def page_files(
    answer: CommandResult, made: Provenance, figures: Mapping[str, bytes], destination: Destination
) -> dict[str, bytes]:
    """The page, and the PDF and the workbook if they are wanted. Each ends with the hashes of some of `figures`."""
    closing = made.section({name: figures[name] for name in figures if "/" not in name}, destination.formats)
    document, warnings = replace(answer.document, sections=[*answer.document.sections, closing]), _warnings(answer)
    # A file's name may hold bytes that are no text.
    files = {PAGE: to_html(document, warnings).encode(errors="replace")}
    if "pdf" in destination.formats:
        from housesim.report.pdf import to_pdf

        files[PDF] = to_pdf(document, warnings, made.made_by, made.created)
    if "xlsx" in destination.formats:
        from housesim.report.workbook import to_workbook

        files[WORKBOOK] = to_workbook(replace(answer, document=document), warnings, made.created)
    return files


def _warnings(answer: CommandResult) -> list[str]:
    """A page gets forwarded, so its warnings leave out where the files were."""
    return [warning.message for warning in answer.warnings]


def _tables(answer: CommandResult) -> dict[str, bytes]:
    return {
        **{f"tables/{name}.csv": to_csv(records) for name, records in answer.document.records().items() if records},
        **{f"tables/{name}.csv": frame_to_csv(frame) for name, frame in answer.frames.items()},
    }


def _resolved_configs(provenance: Provenance) -> dict[str, bytes]:
    files = {}
    for name, config in zip(config_names(len(provenance.configs)), provenance.configs, strict=True):
        files[name] = yaml.safe_dump(config, sort_keys=False, allow_unicode=True, width=200).encode()
    return files
