"""Findings, and the records that could not be checked, as JSON, as frames and on the page."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from housesim.auditing.findings import FOR_THE_ID, FindingKind
from housesim.auditing.register import DIFFERENCE, IS_OPEN, RESOLUTION
from housesim.core.money import CURRENCIES
from housesim.core.words import Labeled, counted
from housesim.document.model import Block, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.records.register import Resolution
from housesim.views.audit.inputs import without_folders

MAX_IN_JSON = 100_000

_MAX_RANKED = 50
_MAX_OF_A_KIND = 20
_MAX_IN_THE_SUMMARY = 5
_LONGEST_IN_THE_SUMMARY = 220
_MAX_REASONS = 5
_MONEY = ("expected", "actual")
_RESOLUTION_KEYS = (*RESOLUTION, "age_days")


def findings_data(findings: pl.DataFrame) -> list[dict[str, Any]]:
    """The first MAX_IN_JSON findings or unchecked records as JSON objects, with decimal amounts and ISO times."""
    times = pl.col("time").dt.strftime("%Y-%m-%dT%H:%M:%S"), pl.col("day").cast(pl.String)
    rows = findings[:MAX_IN_JSON].drop(FOR_THE_ID, strict=False).with_columns(*times).to_dicts()
    for row in rows:
        row.update({key: CURRENCIES[row["currency"]].decimal(row[key]) for key in _MONEY if row[key] is not None})
        if "id" in row:
            row["resolution"] = resolution_of({key: row.pop(key) for key in _RESOLUTION_KEYS})
    return rows


def resolution_of(row: Mapping[str, Any]) -> dict[str, Any]:
    """The JSON under a finding's `resolution`."""
    return {key: row[key] for key in _RESOLUTION_KEYS} | {"first_reported": str(row["first_reported"])}


def omitted_from_json(findings: pl.DataFrame) -> int:
    """How many of `findings` the JSON leaves out because of its limit, MAX_IN_JSON."""
    return max(findings.height - MAX_IN_JSON, 0)


def in_decimals(frame: pl.DataFrame, *amounts: str) -> pl.DataFrame:
    """A frame with these columns of minor units as decimals, each row in its own `currency`."""
    currencies = [CURRENCIES[code] for code in frame["currency"].drop_nulls().unique() if code in CURRENCIES]
    places = max((currency.places for currency in currencies), default=0)
    scales = {currency.code: 10**currency.places for currency in currencies}
    scale = pl.col("currency").replace_strict(scales, default=1, return_dtype=pl.Int64)
    return frame.with_columns(pl.col(*amounts).cast(pl.Decimal(38, places)) / scale.cast(pl.Decimal(38, places)))


def findings_frame(findings: pl.DataFrame) -> pl.DataFrame:
    """The findings as a frame for export, with money as decimals and a `difference` column."""
    amounts = in_decimals(findings, *_MONEY).with_columns(difference=pl.col("actual") - pl.col("expected"))
    amounts = amounts.rename({"status": "resolution"}, strict=False).drop(*_RESOLUTION_KEYS, *FOR_THE_ID, strict=False)
    # Scripts may read the first columns by their places.
    later = [name for name in ("day", "shift", "cards", "check", "id", "resolution") if name in amounts.columns]
    return amounts.select(pl.exclude("message", *later), "message", *later)


def _ranked(findings: pl.DataFrame, most: int) -> pl.DataFrame:
    """The findings that are about the most money, whatever their kind, and then the rest in their own order."""
    return findings.sort(DIFFERENCE.abs(), descending=True, nulls_last=True, maintain_order=True)[:most]


def largest_findings(findings: pl.DataFrame, names: Mapping[str, str]) -> Iterator[Section]:
    """Yield the summary's section on the open findings that are about the most money, unless there are none."""
    if (open_ones := findings.filter(IS_OPEN)).height:
        first = _ranked(open_ones, _MAX_IN_THE_SUMMARY)
        cut = pl.col("message").str.head(_LONGEST_IN_THE_SUMMARY - 1) + "…"
        first = first.with_columns(
            message=pl.when(pl.col("message").str.len_chars() > _LONGEST_IN_THE_SUMMARY).then(cut).otherwise("message")
        )
        table = _table("", first, open_ones.height, names, "findings", cites_records=False)
        yield Section(
            "Largest findings", [replace(table, where_the_rest_are="More are under Findings.")], in_terminal=False
        )


def findings_section(findings: pl.DataFrame, names: Mapping[str, str]) -> Iterator[Section]:
    """Yield the Findings section, unless there are no findings.

    It has the open ones ranked by money, the first few of each kind that has no amount, and then those that are
    resolved. `names` maps each input file's label to the short name shown.
    """
    if findings.is_empty():
        return
    open_ones, resolved = findings.filter(IS_OPEN), findings.filter(~IS_OPEN)
    priced, others = open_ones.filter(DIFFERENCE.is_not_null()), open_ones.filter(DIFFERENCE.is_null())
    blocks: list[Block] = []
    if priced.height:
        title = f"Largest first ({priced.height:,})"
        blocks.append(_table(title, _ranked(priced, _MAX_RANKED), priced.height, names, "findings"))
    for kind in FindingKind:
        if (own := others.filter(pl.col("kind") == kind)).height:
            blocks.append(_table(f"{kind.label} ({own.height:,})", own[:_MAX_OF_A_KIND], own.height, names, "findings"))
    if resolved.height:
        title = f"Explained or corrected ({resolved.height:,})"
        blocks.append(_table(title, _ranked(resolved, _MAX_RANKED), resolved.height, names, "findings"))
    sizes = dict(findings.group_by("kind").len().rows())
    rows = [(Labeled(kind, kind.label), sizes[kind]) for kind in FindingKind if kind in sizes]
    summary = Table("findings_by_kind", "", (Column("kind", "Kind"), Column("findings", "Findings", Kind.COUNT)), rows)
    yield Section("Findings", [summary, *blocks] if len(rows) > 1 else blocks)


def unchecked_section(unchecked: pl.DataFrame, names: Mapping[str, str]) -> Iterator[Section]:
    """Yield the section that lists the first few records that could not be checked, unless there are none.

    `names` maps each input file's label to the short name shown.
    """
    if unchecked.height:
        yield Section("Not checked", [_table("", unchecked[:_MAX_OF_A_KIND], unchecked.height, names, "unchecked")])


def unchecked_notes(unchecked: pl.DataFrame) -> list[str]:
    """A sentence for each of the most common reasons why records were not checked, and one for all the rest."""
    reasons = unchecked.group_by("message").len().sort("len", "message", descending=[True, False])
    notes = [f"{counted(number, 'record')} not checked: {reason}." for reason, number in reasons[:_MAX_REASONS].rows()]
    rest = int(reasons["len"][_MAX_REASONS:].sum())
    return notes + ([f"{counted(rest, 'record')} not checked for other reasons."] if rest else [])


def _table(
    title: str, first: pl.DataFrame, total: int, names: Mapping[str, str], file: str, cites_records: bool = True
) -> Table:
    """Two columns of words, since more would leave each too narrow to read on a page."""
    rows = findings_data(first)
    files = {} if len(set(names.values())) == 1 else names
    cells: dict[Column, list[Cell]] = {
        Column("where", "When and where"): [_when_and_where(row) for row in rows],
        Column("message", "What is wrong" if file == "findings" else "Why"): [
            _what(row, names) + _record(row, files) * cites_records for row in rows
        ],
        Column("difference", "Difference", Kind.MONEY): [_difference(row) for row in rows],
    }
    shown = {column: values for column, values in cells.items() if any(values)}
    rest = f"The rest are in tables/{file}.csv."
    return Table(
        "", title, list(shown), list(zip(*shown.values(), strict=True)), full_size=total, where_the_rest_are=rest
    )


def _when_and_where(row: Mapping[str, Any]) -> str:
    when = row["time"].replace("T", " ") if row["time"] else " ".join(filter(None, (row["day"], row["shift"])))
    parts = (f"{word} {row[word]}" for word in ("table", "seat", "dealer", "player", "hand") if row[word] is not None)
    return ", ".join(filter(None, (when, *parts)))


def _what(row: Mapping[str, Any], names: Mapping[str, str]) -> str:
    """The message without the day and shift, which have a column, and with the cards and the resolution after it."""
    when = f"{row['day']}, shift {row['shift']}: " if row["shift"] else f"{row['day']}: "
    message = without_folders(row["message"], names).replace(when, "", 1)
    resolution = row.get("resolution") or {}
    if resolution.get("status", Resolution.OPEN) != Resolution.OPEN:
        standing = f"{resolution['status'].capitalize()} by {resolution['by']}: {resolution['reason']}"
    else:
        age = resolution.get("age_days")
        standing = resolution.get("reopened") or (f"Open for {counted(age, 'day')}" if age else "")
    return ". ".join(filter(None, (message, row["cards"], standing)))


def _record(row: Mapping[str, Any], names: Mapping[str, str]) -> str:
    place = " ".join(filter(None, (names.get(row["file"]), row["line"] and f"line {row['line']}")))
    record = ", ".join(filter(None, (place, row.get("id"))))
    return f" [{record}]" if record else ""


def _difference(row: Mapping[str, Any]) -> Cell:
    if row["expected"] is None or row["actual"] is None or row["kind"] == FindingKind.ILLEGAL_WAGER:
        return None
    return CURRENCIES[row["currency"]].label(f"{row['actual'] - row['expected']:,f}")
