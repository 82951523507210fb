"""A Parquet column of any type as text. Only a null or a NaN becomes a blank, since a blank bet is zero."""

import re
from collections.abc import Callable
from typing import Any
from uuid import UUID

import numpy as np
import polars as pl
import pyarrow as pa
from pyarrow import compute, types

from housesim.records.sheets.rows import UNKNOWN_TYPE, UNKNOWN_ZONE

_TICKS_IN_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_SECONDS_TO_YEAR_9999 = 253_370_764_800
_FLOAT32_HOLDS_CENTS_BELOW = 2**17
_FIXED_OFFSET = re.compile(r"([-+])(\d\d):?(\d\d)")
_CONTROLS = re.compile("[\0-\x1f]")


def column_text(column: pa.Array) -> pl.Series:
    """Convert an Arrow column of any type to strings, with a blank for each null or NaN."""
    return _text(column).fill_null("")


def _text(column: pa.Array) -> pl.Series:
    """The column as strings, keeping its nulls."""
    convert = next((convert for tests, convert in _CONVERTERS if any(test(column.type) for test in tests)), _by_arrow)
    try:
        return convert(column)
    except pa.ArrowNotImplementedError:
        return _where_not_null(column, pl.lit(UNKNOWN_TYPE))


def _where_not_null(column: pa.Array, text: pl.Expr | pl.Series) -> pl.Series:
    return pl.select(pl.when(pl.Series(column.is_valid())).then(text)).to_series()


def _by_arrow(column: pa.Array) -> pl.Series:
    return pl.Series(column.cast(pa.large_string()))


def _by_polars(column: pa.Array) -> pl.Series:
    return pl.Series(column).cast(pl.String)


def _extension(column: pa.Array) -> pl.Series:
    if column.type.extension_name == "arrow.uuid":
        return pl.Series([each and str(UUID(bytes=each)) for each in column.storage.to_pylist()], dtype=pl.String)
    return _text(column.storage)


def _dictionary(column: pa.Array) -> pl.Series:
    return _text(column.dictionary).gather(pl.Series(column.indices))


def _float(column: pa.Array) -> pl.Series:
    """Floats as text. A float32 gets its shortest form only while that still tells one cent from the next."""
    exact = pl.Series(column.cast(pa.float64())).fill_nan(None)
    if not types.is_float32(column.type):
        return exact.cast(pl.String)
    is_small = (exact.abs() < _FLOAT32_HOLDS_CENTS_BELOW).fill_null(False)
    return _by_polars(column).zip_with(is_small, exact.cast(pl.String))


def _decimal(column: pa.Array) -> pl.Series:
    """Decimals as text without trailing zeros, since 1.250 could be taken for 1,250."""
    if types.is_decimal128(column.type):
        text = _by_polars(column)
    else:
        text = pl.Series([None if each is None else f"{each:f}" for each in column.to_pylist()], dtype=pl.String)
    return text.str.strip_chars_end("0").str.strip_chars_end(".") if column.type.scale > 0 else text


def _binary(column: pa.Array) -> pl.Series:
    """Older programs store text as bytes. Other bytes are given in hex, which serves as an id but is no amount."""

    def text_of(content: bytes) -> str:
        text = content.decode(errors="replace")
        return f"0x{content.hex()}" if "\ufffd" in text or _CONTROLS.search(text.rstrip("\r\n") or text) else text

    coded = column.cast(pa.large_binary()).dictionary_encode()
    texts = pl.Series([text_of(each) for each in coded.dictionary.to_pylist()], dtype=pl.String)
    return texts.gather(pl.Series(coded.indices))


def _timestamp(column: pa.Array) -> pl.Series:
    """Timestamps as text. A column with a time zone gives that zone's local time and its offset from UTC."""
    if not (zone := column.type.tz):
        return _by_arrow(column)
    seconds = pl.Series(column.cast(pa.int64())) // _TICKS_IN_A_SECOND[column.type.unit]
    # Polars fails on a year that is far off, and the clipped one is still rejected as a date.
    seconds = seconds.clip(-_SECONDS_TO_YEAR_9999, _SECONDS_TO_YEAR_9999)
    if offset := _FIXED_OFFSET.fullmatch(zone):
        ahead = int(offset[1] + offset[2]) * 3600 + int(offset[1] + offset[3]) * 60
        return _by_arrow((seconds + ahead).to_arrow().cast(pa.timestamp("s"))) + offset[0]
    try:
        return (seconds * 1000).cast(pl.Datetime("ms", "UTC")).dt.convert_time_zone(zone).cast(pl.String)
    except pl.exceptions.PolarsError:
        return _where_not_null(column, pl.lit(UNKNOWN_ZONE))


def _duration(column: pa.Array) -> pl.Series:
    """Durations as HH:MM:SS, since some databases export a time of day as the time since midnight."""
    seconds = pl.Series(column.cast(pa.int64())) // _TICKS_IN_A_SECOND[column.type.unit]
    hours, *rest = (part.cast(pl.String).str.zfill(2) for part in (seconds // 3600, seconds // 60 % 60, seconds % 60))
    # An hour is read from its last two digits, so any other length must not look like a time.
    text = (hours + ":" + rest[0] + ":" + rest[1]).zip_with(hours.str.len_bytes() == 2, hours + " hours")
    return text.zip_with(seconds >= 0, seconds.cast(pl.String) + " seconds")


def _list(column: pa.Array) -> pl.Series:
    """Lists as text joined by slashes, which cards accept. Joined by spaces, [1, 250] would be read as 1,250."""
    lengths = compute.list_value_length(column).fill_null(0).to_numpy()
    items = _text(column.flatten()).rechunk().to_arrow()
    lists = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(lengths, dtype=np.int64)), items)
    return _where_not_null(column, pl.Series(lists).list.join(" / "))


def _map(column: pa.Array) -> pl.Series:
    return _list(column.cast(pa.list_(column.type.field(0))))


def _struct(column: pa.Array) -> pl.Series:
    """Structs as text with their field names, so that {cents: 500} is not read as 500."""
    fields = [
        pl.lit(f"{field.name}: ") + pl.lit(column_text(values))
        for field, values in zip(column.type, column.flatten(), strict=True)
    ]
    return _where_not_null(column, "{" + pl.concat_str(fields, separator=", ") + "}")


_LISTS = (types.is_list, types.is_large_list, types.is_fixed_size_list, types.is_list_view, types.is_large_list_view)
_CONVERTERS: tuple[tuple[tuple[Callable[[Any], bool], ...], Callable[[Any], pl.Series]], ...] = (
    ((lambda kind: isinstance(kind, pa.BaseExtensionType),), _extension),
    ((types.is_integer, types.is_string, types.is_large_string, types.is_string_view), _by_polars),
    ((types.is_dictionary,), _dictionary),
    ((types.is_floating,), _float),
    ((types.is_decimal,), _decimal),
    ((types.is_binary, types.is_large_binary, types.is_fixed_size_binary, types.is_binary_view), _binary),
    ((types.is_timestamp,), _timestamp),
    ((types.is_duration,), _duration),
    (_LISTS, _list),
    ((types.is_map,), _map),
    ((types.is_struct,), _struct),
)
