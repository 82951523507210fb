"""The content of a report's files: result.json, the CSV tables, the resolved configs, the pages and the manifest."""

import codecs
import csv
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

import yaml

from housesim.document.model import CommandResult
from housesim.document.tables import Cell
from housesim.report.folder import PendingReport
from housesim.report.html import to_html
from housesim.report.json_text import to_json, versioned
from housesim.report.layout import MANIFEST, PAGE, PDF, RESULT, WORKBOOK, Destination, config_names
from housesim.report.manifest import Provenance


def report_files(result: CommandResult, provenance: Provenance) -> PendingReport:
    """The report of a command's result, ready to be written."""
    return PendingReport(result, provenance, partial(render, result, provenance))


def render(result: CommandResult, provenance: Provenance, destination: Destination) -> dict[str, bytes]:
    """The content of each file, by its name within the report's folder. The same arguments give the same bytes."""
    figures = figure_files(result, provenance)
    files = page_files(result, provenance, figures, destination) | figures
    manifest = provenance.manifest(files, _warnings(result), destination)
    return {**files, MANIFEST: f"{to_json(versioned(manifest))}\n".encode()}


def figure_files(result: CommandResult, provenance: Provenance) -> dict[str, bytes]:
    """The content of result.json, the resolved configs and the CSV tables, by file name."""
    log = {"log": provenance.log["file"]} if provenance.log else {}
    stored = versioned({**result.data, **log, "report": PAGE, "warnings": _warnings(result)})
    return {RESULT: f"{to_json(stored)}\n".encode(), **_resolved_configs(provenance), **_tables(result)}


def page_files(
    result: CommandResult, made: Provenance, figures: Mapping[str, bytes], destination: Destination
) -> dict[str, bytes]:
    """The page, and the PDF and the workbook if they are wanted. Each ends with the hashes of some of `figures`."""
    closing = made.section({name: figures[name] for name in figures if "/" not in name}, destination.formats)
    document, warnings = replace(result.document, sections=[*result.document.sections, closing]), _warnings(result)
    # A file's name may hold bytes that are no text.
    files = {PAGE: to_html(document, warnings).encode(errors="replace")}
    if "pdf" in destination.formats:
        from housesim.report.pdf import to_pdf

        files[PDF] = to_pdf(document, warnings, made.made_by, made.created)
    if "xlsx" in destination.formats:
        from housesim.report.workbook import to_workbook

        files[WORKBOOK] = to_workbook(replace(result, document=document), warnings, made.created)
    return files


def _warnings(result: CommandResult) -> list[str]:
    """A page gets forwarded, so its warnings leave out where the files were."""
    return [warning.message for warning in result.warnings]


def _tables(result: CommandResult) -> dict[str, bytes]:
    return {
        **{f"tables/{name}.csv": to_csv(records) for name, records in result.document.records().items() if records},
        **{f"tables/{name}.csv": frame_to_csv(frame) for name, frame in result.frames.items()},
    }


def _resolved_configs(provenance: Provenance) -> dict[str, bytes]:
    files = {}
    for name, config in zip(config_names(len(provenance.configs)), provenance.configs, strict=True):
        files[name] = yaml.safe_dump(config, sort_keys=False, allow_unicode=True, width=200).encode()
    return files


if TYPE_CHECKING:
    import polars as pl

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(records: Sequence[Mapping[str, Cell]]) -> bytes:
    """A table's rows as a CSV file that a spreadsheet opens as it is meant."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(records[0])
    writer.writerows(map(_field, record.values()) for record in records)
    # Excel takes a file for UTF-8 only if it has a byte-order mark. Plain ASCII needs none.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def frame_to_csv(frame: "pl.DataFrame") -> bytes:
    """A Polars frame as a CSV file, escaped as by `to_csv`, but fast enough for millions of rows."""
    import polars as pl

    text = pl.col(pl.String)
    is_formula = text.str.contains(f"^ *[{re.escape(''.join(_FORMULA_STARTS))}]")
    escaped = frame.with_columns(pl.when(is_formula).then("'" + text).otherwise(text).name.keep())
    file = io.BytesIO()
    escaped.write_csv(file, line_terminator="\r\n", datetime_format="%Y-%m-%d %H:%M:%S")
    content = file.getvalue()
    return content if content.isascii() else codecs.BOM_UTF8 + content


def as_text_cell(text: str) -> str:
    """Text for a CSV file, with an apostrophe before it if a spreadsheet would take it for a formula."""
    return str(_field(text))


def _field(cell: Cell) -> object:
    if isinstance(cell, str):
        return f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    # A spreadsheet would take 1/25 for a date, and -1/25 for a formula. `isinstance` is slow with a Fraction.
    return f"'{cell}" if type(cell) is Fraction and cell.denominator != 1 else cell
