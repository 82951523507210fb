"""A command's result as the text for a terminal, with the files that it wrote."""

import sys
from pathlib import Path

from rich.console import Console

from housesim.api.result import Result, document_of
from housesim.report.layout import PDF, WORKBOOK, hashes_in_manifest
from housesim.report.terminal import to_text

_WIDTH_OF_A_FILE = 120
_FILES_WRITTEN = {"strategy_file": "Strategy", "log": "Log", "report": "Report"}


def as_text(result: Result) -> str:
    """Render a result at the width of the terminal, and list its files after it."""
    lines = [to_text(document_of(result), Console(width=None if sys.stdout.isatty() else _WIDTH_OF_A_FILE))]
    # Not through Rich, which would break a long path across lines.
    if written := [f"{label}: {result[key]}" for key, label in _FILES_WRITTEN.items() if result.get(key)]:
        lines += ["", *written, *_other_formats(result.get("report"))]
    return "\n".join(lines)


def _other_formats(page: Path | None) -> list[str]:
    names = hashes_in_manifest(page.parent) if page else ()
    labels = {PDF: "PDF", WORKBOOK: "Workbook"}
    return [f"{label}: {page.with_name(name)}" for name, label in labels.items() if page and name in names]
