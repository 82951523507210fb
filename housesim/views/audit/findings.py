"""Findings, and the records that could not be checked, as JSON, as frames and on the page."""

from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from housesim.auditing.findings import FindingKind
from housesim.core.money import CURRENCIES
from housesim.core.words import Labeled, counted
from housesim.document.model import Block, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.views.audit.inputs import without_folders

MAX_IN_JSON = 100_000

_MAX_OF_A_KIND = 20
_MAX_REASONS = 5
_MONEY = ("expected", "actual")


def findings_data(findings: pl.DataFrame) -> list[dict[str, Any]]:
    """The first MAX_IN_JSON findings or unchecked records as JSON objects, with decimal amounts and ISO times."""
    rows = (
        findings[:MAX_IN_JSON]
        .with_columns(pl.col("time").dt.strftime("%Y-%m-%dT%H:%M:%S"), pl.col("day").cast(pl.String))
        .to_dicts()
    )
    for row in rows:
        row.update({key: CURRENCIES[row["currency"]].decimal(row[key]) for key in _MONEY if row[key] is not None})
    return rows


def omitted_from_json(findings: pl.DataFrame) -> int:
    """How many of `findings` the JSON leaves out because of its limit, MAX_IN_JSON."""
    return max(findings.height - MAX_IN_JSON, 0)


def findings_frame(findings: pl.DataFrame) -> pl.DataFrame:
    """The findings as a frame for export, with money as decimals, a `difference` column, and the message last."""
    currencies = [CURRENCIES[code] for code in findings["currency"].drop_nulls().unique()]
    places = max((currency.places for currency in currencies), default=0)
    scales = {currency.code: 10**currency.places for currency in currencies}
    scale = pl.col("currency").replace_strict(scales, default=1, return_dtype=pl.Int64)
    money = pl.col(*_MONEY).cast(pl.Decimal(38, places)) / scale.cast(pl.Decimal(38, places))
    amounts = findings.with_columns(money).with_columns(difference=pl.col("actual") - pl.col("expected"))
    return amounts.select(pl.exclude("message"), "message")


def findings_section(findings: pl.DataFrame, names: Mapping[str, str]) -> Iterator[Section]:
    """Yield the Findings section, with the first few of each kind, unless there are no findings.

    `names` maps each input file's label to the short name shown.
    """
    sizes = dict(findings.group_by("kind").len().rows())
    blocks: list[Block] = []
    for kind in (kind for kind in FindingKind if kind in sizes):
        first = findings.filter(pl.col("kind") == kind)[:_MAX_OF_A_KIND]
        blocks.append(_table(f"{kind.label} ({sizes[kind]:,})", first, sizes[kind], names, "findings"))
    if blocks:
        rows = [(Labeled(kind, kind.label), sizes[kind]) for kind in FindingKind if kind in sizes]
        summary = Table(
            "findings_by_kind", "", (Column("kind", "Kind"), Column("findings", "Findings", Kind.COUNT)), rows
        )
        yield Section("Findings", [summary, *blocks] if len(blocks) > 1 else blocks)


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


def _table(title: str, first: pl.DataFrame, total: int, names: Mapping[str, str], file: str) -> Table:
    rows = findings_data(first)
    has_one_file = len(set(names.values())) == 1
    cells: dict[Column, list[Cell]] = {
        Column("file", "File"): [None if has_one_file else names.get(row["file"], row["file"]) for row in rows],
        Column("line", "Line"): [row["line"] and str(row["line"]) for row in rows],
        Column("hand", "Hand"): [row["hand"] for row in rows],
        Column("where", "Where"): [_where(row) for row in rows],
        Column("message", "What is wrong" if file == "findings" else "Why"): [
            without_folders(row["message"], names) for row in rows
        ],
        Column("difference", "Difference", Kind.MONEY): [_difference(row) for row in rows],
    }
    shown = {column: values for column, values in cells.items() if any(values)}
    rest = f"The rest are in tables/{file}.csv."
    return Table(
        "", title, list(shown), list(zip(*shown.values(), strict=True)), full_size=total, where_the_rest_are=rest
    )


def _where(row: Mapping[str, Any]) -> str:
    parts = (f"{word} {row[word]}" for word in ("table", "dealer", "seat", "player") if row[word] is not None)
    return ", ".join(parts)


def _difference(row: Mapping[str, Any]) -> Cell:
    if row["expected"] is None or row["actual"] is None or row["kind"] == FindingKind.ILLEGAL_WAGER:
        return None
    return CURRENCIES[row["currency"]].label(f"{row['actual'] - row['expected']:,f}")
