"""A document as a paginated PDF. Typst is handed it as data, so nothing in it is taken for markup."""

import json
import re
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any

import matplotlib
import typst
from matplotlib.ft2font import FT2Font

from housesim.core.files import scratch_folder
from housesim.document.charts import Chart
from housesim.document.model import Block, Document, Facts, SignOff
from housesim.document.tables import Cell, Status, Table
from housesim.report.svg import draw

# The machine's own fonts are never used, or the same report would differ from one machine to the next.
_FALLBACK_FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
_NO_TEXT = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_CHART_FONT = re.compile(r"(<text [^>]*?)font-size: 9px; font-family: [^;\"]+")


def to_pdf(document: Document, warnings: Sequence[str], made_by: str, created: datetime) -> bytes:
    """Render a document as a PDF. The same arguments give the same bytes."""
    verdict = document.verdict
    content = _printable(
        {
            "kind": document.kind,
            "title": document.title,
            "subtitle": document.subtitle,
            "made_by": made_by,
            "is_compact": document.is_compact,
            "summary_sections": document.summary_sections,
            "verdict": verdict and {"tone": verdict.tone, "headline": verdict.headline, "details": verdict.details},
            "warnings": warnings,
            "figures": [vars(figure) for figure in document.figures],
            "sections": [{"title": each.title, "blocks": _blocks(each.blocks)} for each in document.shown_sections],
        }
    )
    letters = set(json.dumps(content, ensure_ascii=False))
    content["lacks_letters"] = not set(map(ord, letters)) <= _letters_in_the_fonts()
    template = files("housesim.report").joinpath("templates", "report.typ").read_bytes()
    # Typst's root is otherwise the working folder, which the template has no need of.
    with scratch_folder() as root:
        compiler = typst.Compiler(template, str(root), _fonts(), sys_inputs={"report": json.dumps(content)})
        pdf = compiler.compile(timestamp=created)
    assert isinstance(pdf, bytes)
    return pdf


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False, font_paths=[str(_FALLBACK_FONTS)])


@cache
def _letters_in_the_fonts() -> set[int]:
    return set(FT2Font(str(_FALLBACK_FONTS / "DejaVuSans.ttf")).get_charmap())


def _blocks(blocks: Sequence[Block]) -> list[dict[str, Any]]:
    """A section's blocks as data for Typst. Adjacent charts, or narrow tables, become one block to share a row."""
    laid_out: list[dict[str, Any]] = []
    for kind, run in groupby(blocks, _shared_row):
        parts = [_block(block) for block in run]
        laid_out += [{"type": kind, "parts": parts}] if kind else parts
    return laid_out


def _shared_row(block: Block) -> str | None:
    return "charts" if isinstance(block, Chart) else "tables" if isinstance(block, Table) and block.is_narrow else None


def _block(block: Block) -> dict[str, Any]:
    if isinstance(block, str):
        return {"type": "paragraph", "text": block}
    if isinstance(block, Facts):
        return {"type": "facts", "title": block.title, "entries": list(block.entries.items())}
    if isinstance(block, SignOff):
        return {"type": "sign-off", "names": list(block.names.items())}
    if isinstance(block, Table):
        table = block.shortened()
        return {
            "type": "table",
            "title": table.title,
            "note": table.note,
            "columns": [{"label": column.label, "numeric": column.kind.is_numeric} for column in table.columns],
            "rows": [_row(table, row) for row in table.rows],
            "total": _row(table, table.total) if table.total else None,
        }
    # This face is narrower than the one that the chart was laid out for, so it can be set larger.
    svg = _CHART_FONT.sub(r"\1font-size: 11px; font-family: 'Libertinus Serif', 'DejaVu Sans'", draw(block, "chart"))
    return {"title": block.title, "caption": block.caption, "svg": svg}


def _row(table: Table, row: Sequence[Cell]) -> list[dict[str, Any]]:
    return [
        {"text": text, "tone": cell.tone if isinstance(cell, Status) else None}
        for cell, text in zip(row, table.shown(row), strict=True)
    ]


def _printable(value: Any) -> Any:
    if isinstance(value, str):
        return _NO_TEXT.sub("\ufffd", value)
    if isinstance(value, dict):
        return {key: _printable(each) for key, each in value.items()}
    return [_printable(each) for each in value] if isinstance(value, list | tuple) else value
