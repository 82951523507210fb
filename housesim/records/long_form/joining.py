"""Joins the rows of one record, each of which has a type and an amount, into one row with a column for each type."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from housesim.core.words import squash
from housesim.records.sheets.amounts import BLANKS, PLUS
from housesim.records.sheets.headers import Header, Layout
from housesim.records.sheets.row_classifier import ALL_TABLES, TOTAL_LABEL
from housesim.records.sheets.rows import ABOVE_THE_HEADER, DAMAGED_RECORD, Rows

IGNORED = "ignore"
"""What a columns file calls a type whose rows are no part of the audit."""

_NAMES = ("player", "dealer", "tournament", "reason")
_MIN_CELLS_OF_A_RECORD = 3
_KIND, _OWN_LINE = pl.col("kind"), pl.col("own_line")


@dataclass(frozen=True)
class Joined:
    """The records of one sheet or several, and what each one's summary is to say of the joining."""

    rows: Rows
    joined_rows: Sequence[int]
    unchecked_totals: Mapping[int, Sequence[str]]
    lines: pl.DataFrame
    """For each row that is not its record's first: its `own_line`, its `kind`, and the record's `line`."""
    edges: Sequence[int]
    """Where each sheet's part of `lines` starts, and then where the last one's ends."""

    def lines_of(self, sheet: int) -> pl.DataFrame:
        """One sheet's part of `lines`."""
        return self.lines.slice(self.edges[sheet], self.edges[sheet + 1] - self.edges[sheet])


@dataclass(frozen=True)
class Joiner:
    """How the rows under one header are joined. A row's `kind` is the name that its type stands for."""

    header: Header
    layout: Layout
    """The kind of sheet that the joined rows make."""
    type_field: str
    amounts: Mapping[str, tuple[str, str | None]]
    """For each field of a joined row, the field whose cells it adds up, and their kind or None for all."""
    agreeing: Sequence[str]
    """The fields in which the rows of a record may not differ."""
    single: Collection[str]
    """The kinds that a record has only one row of."""
    consumed: Sequence[str]
    """The fields that the joining reads, and that the `layout` does not have."""
    advice: str
    """The types that are known, in words."""

    def joined(self, rows: Rows, entries: pl.DataFrame, others: pl.DataFrame) -> Joined:
        """Join `entries`, which have a `key` and a `kind`. The `others` are titles and totals, and are passed on."""
        header = self.header
        places = {
            name: each for name, each in header.places.items() if name in (*self.layout.spellings, *self.consumed)
        }
        wide = header.extended(
            list(self.amounts), layout=self.layout, places=_set_aside(places, self.amounts), fault=None
        )
        sheets = len(rows.offsets)
        written = np.bincount(entries["sheet"], minlength=sheets)
        entries = self._with_faults(self._with_copies_apart(entries.filter(_KIND.ne_missing(IGNORED))))
        own = [str(place) for place in range(len(header.headings))]
        records = entries.group_by("key", maintain_order=True).agg(
            pl.col("line").first(),
            pl.col("fault").drop_nulls().first(),
            pl.col("line").filter(pl.col("fault").is_not_null()).first().alias("faulty"),
            *(pl.col(name).filter(pl.col(name).str.contains(r"\S")).first().fill_null("") for name in own),
            *(self._sum(*source).alias(str(wide.places[name][0])) for name, source in self.amounts.items()),
        )
        records = records.with_columns(line=pl.coalesce("faulty", "line"))
        passed = others.with_columns(
            *(self._total(*source).alias(str(wide.places[name][0])) for name, source in self.amounts.items())
        )
        columns = ["line", "fault", *map(str, range(len(wide.headings)))]
        cells = pl.concat([records.select(columns), self._as_totals(passed).select(columns)]).sort("line")
        later = entries.with_columns(first=_OWN_LINE.first().over("key")).filter(pl.col("first") != _OWN_LINE)
        return Joined(
            replace(rows, header=wide, cells=cells, unjoined=entries),
            (written - np.bincount(rows.sheet_of(records["line"]), minlength=sheets)).tolist(),
            self._unchecked(others),
            later.select("kind", _OWN_LINE, line="first"),
            np.searchsorted(later["sheet"], range(sheets + 1)).tolist(),
        )

    def _sum(self, source: str, kind: str | None) -> pl.Expr:
        cell = self.header.text(source).str.strip_chars()
        return cell.filter((cell != "") & (_KIND.is_not_null() if kind is None else kind == _KIND)).str.join(PLUS)

    def _total(self, source: str, kind: str | None) -> pl.Expr:
        is_own = _KIND.is_null() if kind is None else _KIND.eq_missing(kind)
        return pl.when(is_own & pl.col("is_total")).then(self.header.text(source)).otherwise(pl.lit(""))

    def _as_totals(self, others: pl.DataFrame) -> pl.DataFrame:
        """A total of one seat's wagers may repeat its cards, and would then be taken for the seat."""
        of_a_seat = (
            name for name in self.header.places if name.endswith("_cards") or name in ("board", "seat", "action")
        )
        cells = (pl.col(str(place)) for name in of_a_seat for place in self.header.places[name])
        return others.with_columns(pl.when(~pl.col("is_total")).then(cell).fill_null("") for cell in cells)

    def _unchecked(self, others: pl.DataFrame) -> dict[int, list[str]]:
        """By sheet, the totals over all types, of an amount that a joined row has only type by type."""
        whole = {source for source, kind in self.amounts.values() if kind is None}
        sources = dict.fromkeys(source for source, _ in self.amounts.values() if source not in whole)
        totals = others.filter("is_total", _KIND.is_null())
        unchecked: dict[int, list[str]] = {}
        for source in sources:
            for sheet, line, text in totals.select("sheet", _OWN_LINE, self.header.text(source)).rows():
                if any(map(str.isdigit, text)):
                    heading = self.header.headings[self.header.places[source][0]]
                    unchecked.setdefault(sheet, []).append(f"{heading}: {text.strip()}, on line {line}")
        return unchecked

    def _with_copies_apart(self, entries: pl.DataFrame) -> pl.DataFrame:
        """Give a key of its own to each copy of a whole record, so that the audit finds it a duplicate."""
        sources = dict.fromkeys(source for source, _ in self.amounts.values())
        is_single = _KIND.is_in(list(self.single))
        marked = entries.with_columns(mark=pl.struct("key", "kind", *map(self.header.text, sources)).hash())
        marked = marked.with_columns(alike=pl.len().over("mark"), place=pl.int_range(pl.len()).over("mark"))
        marked = marked.with_columns(copies=pl.col("alike").filter(is_single).max().over("key").fill_null(1))
        is_whole = (pl.col("alike") % pl.col("copies") == 0).all().over("key")
        copy = pl.when(is_whole).then(pl.col("place") // (pl.col("alike") // pl.col("copies"))).otherwise(0)
        return marked.with_columns(key=pl.struct("key", copy=copy).rank("dense"))

    def _with_faults(self, entries: pl.DataFrame) -> pl.DataFrame:
        """One doubtful row costs its whole record, since the other rows alone would give false findings."""
        header, written = self.header, self.header.text(self.type_field).str.strip_chars().str.head(60)
        advice = f"; say which it is under types in a --columns file: {self.advice}"
        unknown = pl.concat_str(pl.lit(f"{self.type_field}: '"), written, pl.lit(f"' is not known{advice}"))
        twice = pl.format("this record has more than one row for '{}'; remove one, or add them up", written)
        faults = [
            pl.col("fault"),
            pl.when(written == "").then(pl.lit(f"{self.type_field}: is blank")).when(_KIND.is_null()).then(unknown),
            pl.when(_KIND.is_in(list(self.single)) & ~pl.struct("key", "kind").is_first_distinct()).then(twice),
        ]
        for name in (each for each in self.agreeing if each in header.places):
            text = plain(header.text(name)).replace("", None)
            differs = text != text.drop_nulls().first().over("key")
            faults.append(pl.when(differs).then(pl.lit(f"{name}: this row differs from the others of its record")))
        # A damaged row that fits no record may be what a record beside it lacks.
        is_stray = (pl.col("fault").is_not_null().all().over("key") & pl.col("is_malformed")) | pl.col("is_unplaced")
        beside = pl.lit("a row next to this one cannot be read, and may belong to the same record")
        faults.append(pl.when((pl.col("is_stray").shift(1) | pl.col("is_stray").shift(-1)).over("sheet")).then(beside))
        return entries.with_columns(is_stray=is_stray).with_columns(fault=pl.coalesce(faults))


def _set_aside(places: Mapping[str, tuple[int, ...]], amounts: Collection[str]) -> dict[str, tuple[int, ...]]:
    """A column that is added up into a new one of the same field is still one that was read."""
    return {f"{name} as written" if name in amounts else name: each for name, each in places.items()}


def plain(text: pl.Expr) -> pl.Expr:
    """A cell without its case and spacing, for telling whether two rows agree."""
    return text.str.to_lowercase().str.replace_all(r"\s+", "")


def has_no_amount(text: pl.Expr) -> pl.Expr:
    """Whether a cell is blank, or each of the cells that were joined into it."""
    return text.str.split(PLUS).list.eval(plain(pl.element()).is_in(BLANKS)).list.all()


def types_in(rows: Rows, type_field: str) -> dict[str, int]:
    """Each type as it is written, with its number of rows."""
    texts = rows.cells.filter(pl.col("fault").ne_missing(ABOVE_THE_HEADER)).select(rows.header.text(type_field))
    return {text: count for text, count in texts.to_series().value_counts().rows() if text.strip()}


def kinds_of(types: Collection[str], known: Mapping[str, str], own: Mapping[str, str]) -> dict[str, str]:
    """What each type stands for, by the `known` spellings and the user's `own` words. Unknown types are left out."""
    meant = {squash(word): IGNORED if name == IGNORED else known.get(squash(name)) for word, name in own.items()}
    return {text: kind for text in types if (kind := meant.get(squash(text)) or known.get(squash(text)))}


def entries_and_others(
    rows: Rows, type_field: str, kinds: Mapping[str, str], identity: Sequence[str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows that belong to some record, and the titles, totals and footers.

    Both gain a `kind`, the number of their `sheet`, and their `own_line` in that sheet.
    """
    header, written = rows.header, rows.header.text(type_field)
    cells = [pl.col(str(place)) for place in range(len(header.headings))]
    kind = written.replace_strict(dict(kinds), default=None, return_dtype=pl.String)
    in_type, says_total = (
        written.str.contains(TOTAL_LABEL),
        pl.any_horizontal(x.str.contains(TOTAL_LABEL) for x in cells),
    )
    # Total Drop is the drop itself in a sheet that has no other rows of drop.
    is_the_amount = kind.is_not_null() & in_type.all().over(kind)
    labeled = [name for name in header.places if name not in (type_field, *_NAMES)]
    has_identity = pl.any_horizontal(header.text(name).str.contains(r"\d") for name in identity)
    has_number = pl.any_horizontal(cell.str.contains(r"\d") for cell in cells)
    is_total = (
        pl.any_horizontal(header.text(name).str.contains(TOTAL_LABEL) for name in labeled)
        | header.text("table").str.contains(ALL_TABLES)
        | (in_type & ~is_the_amount)
        | (~has_identity & says_total & ~in_type)
    )
    filled = pl.sum_horizontal(cell.str.contains(r"\S") for cell in cells)
    is_like_one = has_number & (filled >= _MIN_CELLS_OF_A_RECORD) & (has_identity | written.str.contains(r"\w"))
    is_below = pl.col("fault").ne_missing(ABOVE_THE_HEADER)
    is_damaged = pl.col("fault").str.starts_with(DAMAGED_RECORD).fill_null(False)
    sheets = rows.sheet_of(rows.cells["line"])
    marked = rows.cells.with_columns(
        sheet=pl.Series(sheets),
        own_line=pl.col("line") - pl.Series(np.array(rows.offsets, np.uint32)[sheets]),
        kind=kind,
        is_total=is_total & is_below,
        is_entry=is_below & ~is_total & (kind.is_not_null() | is_like_one | is_damaged),
        is_malformed=pl.col("fault").is_not_null(),
    )
    # A row with no id, type or label can only be a total.
    is_unlabeled = is_below & ~has_identity & ~written.str.contains(r"\w") & has_number
    others = marked.filter(~pl.col("is_entry")).with_columns(is_total=pl.col("is_total") | is_unlabeled)
    return marked.filter("is_entry"), others


def continued(entries: pl.DataFrame, header: Header, identity: Sequence[str], fields: Sequence[str]) -> pl.DataFrame:
    """Fill in `fields` from above in the rows that leave all of `identity` blank, as grouped reports do."""
    is_own = pl.any_horizontal(header.text(name).str.contains(r"\w") for name in identity)
    cells = (pl.col(str(place)) for name in fields for place in header.places.get(name, ()))
    return entries.with_columns(
        pl.when(is_own | cell.str.contains(r"\S"))
        .then(cell)
        .otherwise(pl.when(is_own).then(cell).forward_fill().over("sheet"))
        .fill_null("")
        for cell in cells
    )
