"""A hand's id as a series and a number: `T1-0042` is number 42 of the series `T1-`, written with four digits."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.records.sheets.coded import CodedColumn, Faults, narrowed
from housesim.records.sheets.growing import GrowingArray

NO_NUMBER = -1

_MOST_DIGITS = 18
_IN_EXPONENT_FORM = r"^\d[.,]\d+[eE]\+?\d{1,2}$|^\d[eE]\+\d{1,2}$"


def split_ids(texts: pl.Series) -> pl.DataFrame:
    """`series`, `number` and `digits`. An id with no number is all series, and has no digits."""
    numbers = texts.cast(pl.UInt64, strict=False).cast(pl.Int64, strict=False)
    lengths = texts.str.len_bytes()
    if not numbers.null_count() and (lengths <= _MOST_DIGITS).all():
        return pl.DataFrame({"number": numbers, "digits": lengths.cast(pl.UInt8)}).with_columns(series=pl.lit(""))
    # A spreadsheet shows 1204 as 1,204, and pandas writes it as 1204.0.
    text = (
        pl.col("text")
        .str.strip_chars()
        .str.strip_chars_start("'=")
        .str.strip_chars('"')
        .str.replace(r"^(\d+)\.0+$", "${1}")
    )
    text = pl.when(text.str.contains(r"^\d{1,3}(,\d{3})+$")).then(text.str.replace_all(",", "")).otherwise(text)
    tidied, text = texts.alias("text").to_frame().select(text), pl.col("text")
    digits = (text.str.len_chars() - text.str.strip_chars_end("0123456789").str.len_chars()).clip(0, _MOST_DIGITS)
    digits = pl.when(text.str.contains(_IN_EXPONENT_FORM)).then(0).otherwise(digits).cast(pl.Int64)
    return tidied.select(
        number=text.str.tail(digits).cast(pl.Int64, strict=False).fill_null(NO_NUMBER),
        digits=digits.cast(pl.UInt8),
        series=text.str.head(text.str.len_chars() - digits),
    )


def joined_ids(series: pl.Series, numbers: NDArray[Any], digits: NDArray[Any]) -> pl.Series:
    """Null for a row with no id."""
    parts = pl.DataFrame({"series": series, "number": numbers, "digits": digits})
    number = pl.when(pl.col("digits") > 0).then(pl.col("number").cast(pl.String).str.zfill(pl.col("digits")))
    return parts.select((pl.col("series") + number.fill_null("")).replace("", None)).to_series()


class HandIdColumn:
    def __init__(self) -> None:
        self.series = CodedColumn()
        self._numbers, self._digits = GrowingArray(), GrowingArray()

    def add(self, texts: pl.Series) -> None:
        parts = split_ids(texts)
        self.series.add(parts["series"])
        self._numbers.add(narrowed(parts["number"].to_numpy()))
        self._digits.add(parts["digits"].to_numpy())

    def read(self) -> tuple[NDArray[Any], NDArray[Any], Faults]:
        """Numbers and digits."""
        texts = self.series.texts
        rows = np.flatnonzero(texts.str.contains(_IN_EXPONENT_FORM).to_numpy()[self.series.codes])
        advice = (
            "' is an id that Excel has rounded, so its last digits are lost; export the column as text, "
            "or write 'hand: none' in a --columns file to check the payouts without it"
        )
        faults = Faults(rows, "hand: '" + texts.gather(self.series.codes[rows]) + advice)
        return self._numbers.values, self._digits.values, faults
