"""An audit's input files, and how many records of each were checked, unchecked, rejected or duplicates."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, fields
from typing import Any

from housesim.auditing.audit import Audit
from housesim.auditing.findings import RecordCounts
from housesim.auditing.inputs import Input
from housesim.core.words import counted, listed
from housesim.document.model import Block, Section
from housesim.document.tables import Cell, Column, Kind, Table

_MAX_FILES_SHOWN = 200
_COLUMNS = (
    Column("file", "File"),
    Column("format", "Read as"),
    *(Column(field.name, field.name.capitalize(), Kind.COUNT) for field in fields(RecordCounts)),
)


def short_names(inputs: Sequence[Input]) -> dict[str, str]:
    """The shortest unique ending of each input's path, by label. Reports get forwarded, so they show few folders."""
    parts = {each.label: each.label.replace("\\", "/").split("/") for each in inputs}
    names: dict[str, str] = {}
    for depth in range(1, max(map(len, parts.values())) + 1):
        tails = {label: "/".join(steps[-depth:]) for label, steps in parts.items()}
        uses = Counter(tails.values())
        names |= {label: tail for label, tail in tails.items() if uses[tail] == 1 and label not in names}
    return {label: names.get(label, label) for label in parts}


def without_folders(text: str, names: Mapping[str, str]) -> str:
    """`text` with each input file's path replaced by its short name from `names`."""
    for label in sorted((label for label in names if label in text), key=len, reverse=True):
        text = text.replace(label, names[label])
    return text


def inputs_data(audit: Audit) -> list[dict[str, Any]]:
    """The JSON under `inputs`: each file's label, format, SHA-256 hash and record counts."""
    return [
        {"file": each.label, "format": each.format, "sha256": each.sha256, "records": asdict(each.counts)}
        for each in audit.inputs
    ]


def inputs_section(audit: Audit, names: Mapping[str, str]) -> Section:
    """The Inputs section: how each file was read, and its record counts. `names` has the files' short names."""
    kinds: dict[str, dict[str, None]] = {}
    for sheet in audit.sheets:
        kinds.setdefault(sheet.file, {})[sheet.kind] = None
    rows: list[tuple[Cell, ...]] = []
    for each in audit.inputs:
        read_as = f"{listed(kinds[each.label])}, {each.format}" if each.label in kinds else each.format
        if each.original:
            read_as = f"a copy of {names[each.original.label]}"
        rows.append((names[each.label], read_as if each.counts.read else "not read", *astuple(each.counts)))
    total = ("Total", None, *astuple(audit.counts)) if len(rows) > 1 else None
    note = "Each record that is read is counted as exactly one of the other four."
    blocks: list[Block] = [Table("inputs", "", _COLUMNS, rows, total, note, max_shown=_MAX_FILES_SHOWN)]
    if skipped_lines := sum(sheet.skipped_lines for sheet in audit.sheets):
        blocks.append(f"Titles and footers, which are no records, take {counted(skipped_lines, 'line')}.")
    if totals := sum(sheet.totals for sheet in audit.sheets):
        agreeing = audit.agreeing_totals
        blocks.append(
            f"Total rows are checked, not counted: {agreeing:,} of {totals:,} agree with the rows they add up."
        )
    return Section("Inputs", blocks, in_terminal=len(rows) > 1 or len(blocks) > 1)
