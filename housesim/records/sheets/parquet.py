"""The rows of a Parquet file."""

from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl

from housesim.records.sheets.headers import HeaderFinder
from housesim.records.sheets.rows import Rows
from housesim.records.text import UnreadableError

_ROWS_AT_ONCE = 1 << 17


def parquet_rows(path: Path, finder: HeaderFinder, advance: Callable[[int], None]) -> Iterator[Rows]:
    """Rows are numbered as they would be in a CSV file, with the header as line 1."""
    import pyarrow
    from pyarrow import parquet

    line, size = 2, path.stat().st_size
    try:
        with path.open("rb") as file:
            reader = parquet.ParquetFile(file)
            header = finder.header_of(reader.schema_arrow.names)
            if header is None or header.fault:
                unknown = "has no columns such as player_cards or opener; name its own in a --columns file"
                raise UnreadableError(str(header.fault) if header else unknown, 1)
            names = [str(place) for place in range(len(reader.schema_arrow.names))]
            for batch in reader.iter_batches(_ROWS_AT_ONCE, use_threads=False):
                batch.validate(full=True)
                cells = pl.DataFrame(_as_text(column) for column in pl.DataFrame(batch.rename_columns(names)))
                yield Rows(header, cells.with_row_index("line", line).with_columns(fault=pl.lit(None, pl.String)))
                line += cells.height
                advance(size * cells.height // reader.metadata.num_rows)
    except (pyarrow.ArrowException, OSError, UnicodeError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        raise UnreadableError("is a damaged Parquet file; export it again", line if line > 2 else None) from None


def _as_text(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.List):
        column = column.cast(pl.List(pl.String), strict=False).list.join(" ")
    elif column.dtype.is_float():
        column = column.fill_nan(None)
    elif column.dtype.is_nested() or isinstance(column.dtype, pl.Duration):
        column = pl.Series(column.name, map(str, column))
    return column.cast(pl.String, strict=False).fill_null("")
