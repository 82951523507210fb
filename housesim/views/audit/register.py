"""The exception register: the sheet that an auditor fills in, and what a page says of it."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from housesim.auditing.register import DIFFERENCE, IS_OPEN
from housesim.core.words import counted
from housesim.document.model import FormColumns, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.records.register import REGISTER_VERSION, Resolution
from housesim.views.audit.findings import MAX_IN_JSON, in_decimals, resolution_of
from housesim.views.audit.inputs import without_folders

FORM = FormColumns(
    "Set each finding's status, your name and the reason. Then give this workbook to the next audit as --exceptions.",
    {"status": [each.value for each in Resolution], "by": (), "reason": ()},
)

_FILLED_IN = ("id", "status", "by", "reason")
_DESCRIBED = ("kind", "day", "table", "dealer", "hand", "difference", "currency", "message")
_KEPT = ("first_reported", "age_days", "in_this_audit", "reopened")
_MAX_SHOWN = 30
_CARRIED = (
    Column("id", "Finding"),
    Column("age_days", "Days open", Kind.COUNT),
    Column("table", "Table"),
    Column("message", "What is wrong"),
    Column("difference", "Difference", Kind.MONEY),
)


def register_frame(findings: pl.DataFrame, carried: pl.DataFrame, names: Mapping[str, str]) -> pl.DataFrame:
    """Every finding and every entry carried forward, open ones first and then by money."""
    present = findings.with_columns(difference=DIFFERENCE, in_this_audit=pl.lit("yes"))
    earlier = carried.with_columns(pl.col("difference").cast(pl.Int128), in_this_audit=pl.lit("no"))
    rows = pl.concat(each.select(*_FILLED_IN, *_DESCRIBED, *_KEPT) for each in (present, earlier))
    rows = rows.sort(IS_OPEN, pl.col("difference").abs(), descending=True, nulls_last=True, maintain_order=True)
    # The register is handed on, so it names no folders.
    labels = sorted((label for label, name in names.items() if label != name), key=len, reverse=True)
    message = pl.col("message").str.replace_many({label: names[label] for label in labels}, leftmost=True)
    rows = rows.with_columns(message) if labels else rows
    return in_decimals(rows, "difference").with_columns(register_version=REGISTER_VERSION)


def register_data(findings: pl.DataFrame, carried: pl.DataFrame) -> dict[str, Any]:
    """The JSON under `exceptions`: how many findings have each status, and the open entries of earlier audits."""
    rows = in_decimals(carried.filter(IS_OPEN)[:MAX_IN_JSON], "difference").with_columns(pl.col("day").cast(pl.String))
    return {
        **{each.value: int((findings["status"] == each).sum()) for each in Resolution},
        "reopened": findings.filter(IS_OPEN, pl.col("reopened").is_not_null()).height,
        "carried_forward": [
            {key: row[key] for key in ("id", *_DESCRIBED)} | {"resolution": resolution_of(row)}
            for row in rows.iter_rows(named=True)
        ],
    }


def register_in_words(findings: pl.DataFrame, carried: pl.DataFrame) -> Iterator[str]:
    """The verdict's lines on the register."""
    if resolved := findings.filter(~IS_OPEN).height:
        yield f"Explained or corrected: {counted(resolved, 'finding')}. Their money stays in the totals."
    if reopened := findings.filter(IS_OPEN, pl.col("reopened").is_not_null()).height:
        yield f"Open again, since they changed after they were explained: {counted(reopened, 'finding')}."
    if (still_open := carried.filter(IS_OPEN)).height:
        oldest = counted(still_open.select(pl.col("age_days").max()).item(), "day")
        yield f"Still open from earlier audits: {counted(still_open.height, 'finding')}, the oldest for {oldest}."
    if unknown := carried.filter(pl.col("kind").is_null())["id"].to_list():
        yield f"No finding here has the id of {counted(len(unknown), 'row')} of the register, such as {unknown[0]}."


def carried_section(carried: pl.DataFrame, names: Mapping[str, str]) -> Iterator[Section]:
    """Yield the section on the open findings of earlier audits, oldest first, unless there are none."""
    if (still_open := carried.filter(IS_OPEN)).height:
        first = in_decimals(
            still_open.sort("age_days", descending=True, maintain_order=True)[:_MAX_SHOWN], "difference"
        )
        rows: list[tuple[Cell, ...]] = [
            tuple(without_folders(cell, names) if isinstance(cell, str) else cell for cell in row)
            for row in first.select(column.key for column in _CARRIED).rows()
        ]
        note = "These are not in the records of this audit, and do not change its verdict."
        rest = "The rest are in tables/exceptions.csv."
        table = Table("", "", _CARRIED, rows, note=note, full_size=still_open.height, where_the_rest_are=rest)
        yield Section("Open from earlier audits", [table])
