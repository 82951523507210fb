"""The voids of a log, by dealer, by player and one by one."""

from typing import Any

import polars as pl

from housesim.core.money import Currency
from housesim.document.model import Block, Section
from housesim.document.tables import Cell, Column, Kind, Table

_MOST_SHOWN = 20
_SUMS = (
    Column("voids", "Voids", Kind.COUNT),
    Column("staked", "Staked", Kind.MONEY),
    Column("losing", "Would have lost", Kind.COUNT),
    Column("winning", "Would have won", Kind.COUNT),
    Column("cost", "Cost to the house", Kind.MONEY),
)
_PLACE = ("file", "line", "hand", "table", "dealer", "seat", "player")
_EACH = (
    *(Column(key, key.capitalize()) for key in _PLACE),
    Column("staked", "Staked", Kind.MONEY),
    Column("due_if_played", "Due if played", Kind.MONEY),
    Column("others_stood", "Others stood"),
)


def voids_part(voids: pl.DataFrame, currency: Currency, titles: dict[str, str]) -> tuple[dict[str, Any], list[Section]]:
    """`voids` is as `examine_voids` gives it, and `titles` has each file's name without its folders."""
    keys = [column.key for column in _SUMS]
    if not voids.height:
        nothing = (0, currency.decimal(0), 0, 0, currency.decimal(0))
        return dict(zip(keys, nothing, strict=True)) | {"by_dealer": [], "by_player": []}, []
    data: dict[str, Any] = dict(zip(keys, _sums(voids.with_columns(name=None), currency)[0][1:], strict=True))
    blocks: list[Block] = ["The cost is what the voided hands would have lost, less what they would have won."]
    for group in ("dealer", "player"):
        lines = _sums(voids.with_columns(name=group), currency)
        data[f"by_{group}"] = [dict(zip(["name", *keys], line, strict=True)) for line in lines]
        shown = [(name or "Not named", *rest) for name, *rest in lines]
        columns = (Column("name", group.capitalize()), *_SUMS)
        blocks.append(Table("voids_by", f"By {group}", columns, shown, scopes=[{"by": group}], most_shown=_MOST_SHOWN))
    rows = [
        (
            titles[row["file"]],
            *(None if row[key] is None else str(row[key]) for key in _PLACE[1:]),
            *(None if row[key] is None else currency.decimal(row[key]) for key in ("staked", "due")),
            "yes" if row["stood"] else "no",
        )
        for row in voids.iter_rows(named=True)
    ]
    each = Table("voids", "Each void", _EACH, rows, is_detail=True, most_shown=5 * _MOST_SHOWN)
    return data, [Section("Voids", blocks), Section("", [each], in_terminal=False)]


def _sums(voids: pl.DataFrame, currency: Currency) -> list[tuple[Cell, ...]]:
    staked, due = pl.col("staked").cast(pl.Int128), pl.col("due")
    sums = voids.group_by("name").agg(
        pl.len(), staked.sum(), losing=(due < staked).sum(), winning=(due > staked).sum(), cost=(staked - due).sum()
    )
    return [
        (name, count, currency.decimal(stakes), losing, winning, currency.decimal(cost))
        for name, count, stakes, losing, winning, cost in sums.sort("len", "name", descending=[True, False]).rows()
    ]
