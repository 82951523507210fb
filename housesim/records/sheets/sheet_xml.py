"""Cuts a sheet's XML into cells and other tags, and rewrites the cells that fastexcel would drop or fail on.

Regular expressions do this, since an XML parser called from Python takes several times as long as reading the sheet.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from string import ascii_uppercase
from typing import IO

import polars as pl

from housesim.records.sheets.rows import DAMAGED_CELL, NOT_CALCULATED

PREFIX = r"(?:[A-Za-z0-9_.-]+:)?"

_BLOCK_BYTES = 4 << 20
# A comment, an empty cell, a cell with all that it holds, or any other tag; each with the text that follows it.
_PIECE = rf"(?s)(?:<!--.*?(?:-->|\z)|<{PREFIX}c(?:\s[^<>]*)?/>|<{PREFIX}c[\s>].*?(?:</{PREFIX}c\s*>|\z)|<|\A)[^<]*"
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_FORMULA = rf"<{PREFIX}f(?:\s[^<>]*)?(?:/>|>[^<]*</{PREFIX}f>)\s*"
_VALUE = rf"(?s)<{PREFIX}v(?:\s[^<>]*[^<>/])?\s*>\s*(.*?)\s*</{PREFIX}v\s*>"
_INLINE_TEXT = rf"(?s)<{PREFIX}is[\s>].*</{PREFIX}is\s*>"
IS_EMPTY = pl.col("xml").str.contains(rf"^<[^<>]*(?:/>|>\s*</{PREFIX}c>)\s*$")
HAS_FORMULA = pl.col("xml").str.contains(rf"<{PREFIX}f[\s/>]")
HAS_RESULT = pl.col("xml").str.contains(rf"<{PREFIX}v>(?:[^0<]|0[^<])")
"""Whether a cell holds a value other than 0."""
_MERGED_RANGE = r"^\$?([A-Z]{1,3})\$?([0-9]{1,7}):\$?[A-Z]{1,3}\$?([0-9]{1,7})$"
_FAR_AWAY = 1 << 30


def starts(tag: str) -> pl.Expr:
    """Whether a piece of XML (a cell or another tag, in the `xml` column) opens with `tag`."""
    return pl.col("xml").str.contains(rf"^<{PREFIX}{tag}[\s/>]")


def attribute(name: str) -> pl.Expr:
    """The value of attribute `name` in the tag that opens a piece of XML, or null."""
    return pl.col("xml").str.extract(rf"""^<[^<>]*\s{name}\s*=\s*["']([^"']*)""")


def has_attribute(name: str, values: str) -> pl.Expr:
    """Whether the tag that opens a piece of XML has attribute `name` with a value matching the regex `values`."""
    return pl.col("xml").str.contains(rf"""^<[^<>]*\s{name}\s*=\s*["'](?:{values})["']""")


def _plain_cell(kinds: str, content: str) -> str:
    others = r"""(?:\s+(?:r|s|cm|vm|ph)=["'][^"'<>]*["'])*"""
    return rf"<{PREFIX}c{others}{kinds}{others}\s*>\s*{content}\s*</{PREFIX}c>"


_PLAIN_CELLS = (
    _plain_cell(r"""(?:\s+t=["'][nsb]["'])?""", rf"(?:{_FORMULA})?<{PREFIX}v>{_NUMBER}</{PREFIX}v>"),
    _plain_cell(r"""\s+t=["'](?:str|d)["']""", rf"(?:{_FORMULA})?<{PREFIX}v>[^<]*</{PREFIX}v>"),
    _plain_cell(r"""\s+t=["']inlineStr["']""", rf"<{PREFIX}is>.*</{PREFIX}is>"),
)
IS_UNUSUAL_CELL = starts("c") & ~IS_EMPTY & ~pl.col("xml").str.contains(rf"(?s)^(?:{'|'.join(_PLAIN_CELLS)})\s*$")


def pieces_of(file: IO[bytes]) -> Iterator[pl.DataFrame]:
    """Split a sheet's XML into pieces, each a whole cell or another tag, and yield them in frames of `xml`.

    Together the pieces are the whole file, with each byte as one character.
    """
    rest = ""
    while block := file.read(_BLOCK_BYTES):
        pieces = pl.Series("xml", [rest + block.decode("latin-1")]).str.extract_all(_PIECE).explode(empty_as_null=False)
        # The next block may go on with the last piece.
        rest = pieces[-1]
        if len(rest) > _BLOCK_BYTES:
            raise ValueError("a cell never ends")
        yield pieces[:-1].to_frame()
    yield pl.DataFrame({"xml": [rest]})


def rewritten(pieces: pl.DataFrame, zeros_are_unsaved: bool) -> bytes:
    """The XML with each unusual cell in a plain form. An error, or a formula with no saved value, becomes text."""
    is_unsaved = HAS_FORMULA & ~HAS_RESULT & ~has_attribute("t", "str|inlineStr") & zeros_are_unsaved
    cells = pieces.with_row_index().filter(IS_UNUSUAL_CELL | (starts("c") & is_unsaved))
    plain = cells.select("index", xml=_plain_form(is_unsaved))
    xml = pieces["xml"].clone().scatter(plain["index"], plain["xml"])
    return str(xml.str.join("").item()).encode("latin-1")


def _plain_form(is_unsaved: pl.Expr) -> pl.Expr:
    value = pl.col("xml").str.extract(_VALUE).str.replace(rf"^<!\[CDATA\[({_NUMBER})\]\]>$", "${1}").fill_null("")
    inline_text = pl.col("xml").str.extract(_INLINE_TEXT, 0)
    kind = attribute("t").fill_null("n")
    kept = [pl.format(f' {name}="{{}}"', attribute(name)).fill_null("") for name in ("r", "s")]
    opening = pl.concat_str(pl.lit("<c"), *kept)

    def as_text(text: pl.Expr) -> pl.Expr:
        return pl.format('{} t="inlineStr"><is><t>{}</t></is></c>', opening, text)

    # A formula that gave an empty text is a true blank.
    gave_no_text = (kind == "str") & pl.col("xml").str.contains(rf"<{PREFIX}v[\s/>]")
    return (
        pl.when(inline_text.is_not_null())
        .then(pl.format('{} t="inlineStr">{}</c>', opening, inline_text))
        .when(is_unsaved | (HAS_FORMULA & (value == "") & ~gave_no_text))
        .then(as_text(pl.lit(NOT_CALCULATED)))
        .when(kind.is_in(["n", "s", "b"]) & value.str.contains(f"^{_NUMBER}$"))
        .then(pl.format('{} t="{}"><v>{}</v></c>', opening, kind, value))
        .when(((kind == "e") & ~value.str.starts_with("#")) | ((kind == "s") & (value != "")))
        .then(as_text(pl.lit(DAMAGED_CELL)))
        .otherwise(as_text(value))
    )


_IS_HIDDEN = has_attribute("hidden", "1|true") | has_attribute("(?:ht|width)", r"0(?:\.0*)?")


@dataclass
class SheetMetadata:
    """A worksheet's extent, merged cells, hidden rows and columns, and formulas. Rows and columns count from 1."""

    rows: int = 0
    columns: int = 0
    merges: dict[int, dict[int, int]] = field(default_factory=dict)
    """By column: the last row of each cell that is merged downwards, by its first."""
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    has_unusual_cells: bool = False
    has_formulas: bool = False
    has_results: bool = False
    """Whether a formula has a saved value other than 0."""
    _row: int = 0
    _column: int = 0

    def add(self, pieces: pl.DataFrame) -> None:
        """Update the metadata from the sheet's next frame of XML pieces, as `pieces_of` yields them."""
        pieces = pieces.with_columns(is_row=starts("row"), is_cell=starts("c"))
        self._add_ranges(pieces.filter(~pl.col("is_cell")))
        if not (placed := self._placed(pieces.filter(pl.col("is_row") | pl.col("is_cell")))).height:
            return
        self.hidden_rows += placed.filter("is_row").filter(_IS_HIDDEN)["row"].to_list()
        cells = placed.filter("is_cell", ~IS_EMPTY)
        self.rows = max(self.rows, int(cells["row"].to_numpy().max(initial=0)))
        self.columns = max(self.columns, int(cells["column"].to_numpy().max(initial=0)))
        self.has_unusual_cells = self.has_unusual_cells or cells.select(IS_UNUSUAL_CELL.any()).item()
        formulas = cells.filter(HAS_FORMULA)
        self.has_formulas |= bool(formulas.height)
        self.has_results |= formulas.select(HAS_RESULT.any()).item()

    def _placed(self, pieces: pl.DataFrame) -> pl.DataFrame:
        """Adds `row` and `column`. A row or a cell that does not give its place follows the one before it."""
        is_row, place = pl.col("is_row"), pl.col("place")
        letters = place.str.strip_chars_end("0123456789").replace_strict(column_numbers(), default=_FAR_AWAY)
        digits = place.str.strip_chars_start(ascii_uppercase).cast(pl.Int64, strict=False).clip(0, _FAR_AWAY)
        given = pieces.with_columns(place=attribute("r").str.to_uppercase()).with_columns(
            row=digits, column=pl.when(is_row).then(0).when(place.is_not_null()).then(letters)
        )

        def counted_on(known: pl.Expr, steps: pl.Expr, last: int) -> pl.Expr:
            return (known - steps).forward_fill().fill_null(last) + steps

        placed = given.with_columns(
            open_row=counted_on(pl.when(is_row).then("row"), is_row.cast(pl.Int64).cum_sum(), self._row),
            column=counted_on(pl.col("column"), pl.int_range(1, pl.len() + 1), self._column),
        )
        if placed.height:
            self._row, self._column = placed["open_row"][-1], placed["column"][-1]
        return placed.with_columns(row=pl.coalesce("row", "open_row"))

    def _add_ranges(self, pieces: pl.DataFrame) -> None:
        hidden = pieces.filter(starts("col")).filter(_IS_HIDDEN).select(first=attribute("min"), last=attribute("max"))
        self.hidden_columns += [range(int(first), int(last) + 1) for first, last in hidden.drop_nulls().rows()]
        merges = pieces.filter(starts("mergeCell")).select(attribute("ref").str.extract_groups(_MERGED_RANGE))
        for letters, first, last in merges.unnest("xml").drop_nulls().rows():
            if 0 < int(first) < int(last):
                self.merges.setdefault(column_numbers()[letters], {})[int(first)] = int(last)


@cache
def column_numbers() -> dict[str, int]:
    """The number of each Excel column by its letters, from A, which is 1, to ZZZ."""
    names = ("".join(letters) for size in (1, 2, 3) for letters in product(ascii_uppercase, repeat=size))
    return {name: number for number, name in enumerate(names, 1)}
