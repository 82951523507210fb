"""Cuts a sheet's XML into cells and other tags, and rewrites the cells that fastexcel would drop or fail on.

Regular expressions do this, since an XML parser called from Python takes several times as long as reading the sheet.
"""

from collections.abc import Iterator
from typing import IO

import polars as pl

from housesim.records.sheets.error_cells import DAMAGED_CELL, NOT_CALCULATED

PREFIX = r"(?:[A-Za-z0-9_.-]+:)?"

_BLOCK_BYTES = 4 << 20
# A comment, an empty cell, a cell with all that it holds, or any other tag; each with the text that follows it.
_PIECE = rf"(?s)(?:<!--.*?(?:-->|\z)|<{PREFIX}c(?:\s[^<>]*)?/>|<{PREFIX}c[\s>].*?(?:</{PREFIX}c\s*>|\z)|<|\A)[^<]*"
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_FORMULA = rf"<{PREFIX}f(?:\s[^<>]*)?(?:/>|>[^<]*</{PREFIX}f>)\s*"
_VALUE = rf"(?s)<{PREFIX}v(?:\s[^<>]*[^<>/])?\s*>\s*(.*?)\s*</{PREFIX}v\s*>"
_INLINE_TEXT = rf"(?s)<{PREFIX}is[\s>].*</{PREFIX}is\s*>"


def starts(tag: str) -> pl.Expr:
    """Whether a piece opens with this tag."""
    return pl.col("xml").str.contains(rf"^<{PREFIX}{tag}[\s/>]")


def attribute(name: str) -> pl.Expr:
    """An attribute of the tag that opens a piece."""
    return pl.col("xml").str.extract(rf"""^<[^<>]*\s{name}\s*=\s*["']([^"']*)""")


def has_attribute(name: str, values: str) -> pl.Expr:
    return pl.col("xml").str.contains(rf"""^<[^<>]*\s{name}\s*=\s*["'](?:{values})["']""")


def _plain_cell(kinds: str, content: str) -> str:
    others = r"""(?:\s+(?:r|s|cm|vm|ph)=["'][^"'<>]*["'])*"""
    return rf"<{PREFIX}c{others}{kinds}{others}\s*>\s*{content}\s*</{PREFIX}c>"


_PLAIN_CELLS = (
    _plain_cell(r"""(?:\s+t=["'][nsb]["'])?""", rf"(?:{_FORMULA})?<{PREFIX}v>{_NUMBER}</{PREFIX}v>"),
    _plain_cell(r"""\s+t=["'](?:str|d)["']""", rf"(?:{_FORMULA})?<{PREFIX}v>[^<]*</{PREFIX}v>"),
    _plain_cell(r"""\s+t=["']inlineStr["']""", rf"<{PREFIX}is>.*</{PREFIX}is>"),
)
IS_EMPTY = pl.col("xml").str.contains(rf"^<[^<>]*(?:/>|>\s*</{PREFIX}c>)\s*$")
IS_UNUSUAL_CELL = starts("c") & ~IS_EMPTY & ~pl.col("xml").str.contains(rf"(?s)^(?:{'|'.join(_PLAIN_CELLS)})\s*$")
HAS_FORMULA = pl.col("xml").str.contains(rf"<{PREFIX}f[\s/>]")
HAS_RESULT = pl.col("xml").str.contains(rf"<{PREFIX}v>(?:[^0<]|0[^<])")
"""Whether a cell holds a value other than 0."""


def pieces_of(file: IO[bytes]) -> Iterator[pl.DataFrame]:
    """Frames of `xml`, which together are the whole file, with each byte as one character."""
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
