"""Simulation logs made of rows, as CSV or Parquet. Both are streamed, in constant memory."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import polars as pl

from housesim.records import LOG_VERSION

# PyArrow is slow to import, and a CSV log does without it.
if TYPE_CHECKING:
    import pyarrow

_CSV_BLOCK_BYTES = 8 << 20
_LENGTH_BYTES = 8
_ROW_GROUP_BYTES = 16 << 20
_ROWS_PER_SCAN = 1_000_000
_MAX_POLARS_ROWS = 2**32 - 1 - _ROWS_PER_SCAN


def money_type(places: int) -> pl.Decimal:
    """The Polars type of a log's money columns, for a currency with `places` decimal places."""
    return pl.Decimal(20, places)


class RowFormat(ABC):
    """A file format for a log of rows, which is written and read a block at a time."""

    @abstractmethod
    def encode(self, frame: pl.DataFrame, is_first: bool) -> bytes:
        """The bytes to append to the log for a block of rows. `is_first` asks for the header, if there is one."""

    @abstractmethod
    def _blocks(self, path: Path, columns: Mapping[str, pl.DataType]) -> Iterator[pl.DataFrame]: ...

    def read(self, path: Path, counts: Sequence[str], money: Sequence[str], places: int) -> Iterator[pl.DataFrame]:
        """Some columns of a log, a block at a time, with money as 128-bit counts of the smallest unit."""
        columns = {**dict.fromkeys(counts, pl.Int64()), **dict.fromkeys(money, money_type(places))}
        for block in self._blocks(path, columns):
            yield block.with_columns(pl.col(money).to_physical())

    def subtotals(self, path: Path, key: str, money: Sequence[str], places: int) -> Iterator[pl.DataFrame]:
        """Rows of a value of the column `key`, its number of rows, and their `money`. A value may come many times."""
        for block in self.read(path, [key], money, places):
            yield _subtotals(block.lazy(), key, money)


def _subtotals(rows: pl.LazyFrame, key: str, money: Sequence[str]) -> pl.DataFrame:
    totals = rows.group_by(key).agg(pl.len().alias("number of rows"), pl.col(money).to_physical().sum())
    return totals.collect(engine="streaming")


class _Csv(RowFormat):
    def encode(self, frame: pl.DataFrame, is_first: bool) -> bytes:
        frame.write_csv(buffer := BytesIO(), include_header=is_first)
        return buffer.getvalue()

    def _blocks(self, path: Path, columns: Mapping[str, pl.DataType]) -> Iterator[pl.DataFrame]:
        # Not a scan, which maps the whole file into memory.
        with path.open("rb") as file:
            header = file.readline()
            while block := file.read(_CSV_BLOCK_BYTES):
                yield pl.read_csv(header + block + file.readline(), columns=list(columns), schema_overrides=columns)


class _Parquet(RowFormat):
    """Parquet cannot be appended to, so rows are kept as length-prefixed Arrow blocks until the run ends."""

    def encode(self, frame: pl.DataFrame, is_first: bool) -> bytes:
        import pyarrow

        table, buffer = frame.to_arrow(compat_level=pl.CompatLevel.oldest()), BytesIO()
        # The blocks are read only once, so speed counts for more than size.
        options = pyarrow.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
        with pyarrow.ipc.new_stream(buffer, table.schema, options=options) as stream:
            stream.write_table(table)
        return buffer.tell().to_bytes(_LENGTH_BYTES) + buffer.getvalue()

    def _blocks(self, path: Path, columns: Mapping[str, pl.DataType]) -> Iterator[pl.DataFrame]:
        from pyarrow import parquet

        with path.open("rb") as file:
            reader = parquet.ParquetFile(file)
            for group in range(reader.num_row_groups):
                yield pl.DataFrame(reader.read_row_group(group, columns=list(columns), use_threads=False))

    def subtotals(self, path: Path, key: str, money: Sequence[str], places: int) -> Iterator[pl.DataFrame]:
        """Polars decodes decimals ten times as fast as PyArrow, which is left only a log too long for Polars."""
        from pyarrow import parquet

        with path.open("rb") as file:
            rows = parquet.read_metadata(file).num_rows
            if rows > _MAX_POLARS_ROWS:
                yield from super().subtotals(path, key, money, places)
                return
            # A scan keeps in memory all of the file that it has passed, so each takes only a part.
            for start in range(0, rows, _ROWS_PER_SCAN):
                file.seek(0)
                yield _subtotals(pl.scan_parquet(file).slice(start, _ROWS_PER_SCAN), key, money)


def assemble_parquet(blocks: Path, target: Path, default_encodings: bool) -> None:
    """Assemble a file of length-prefixed Arrow blocks into the Parquet file `target`.

    Uses PyArrow, since Polars cannot write a Parquet file a block at a time.
    """
    from pyarrow import parquet

    writer: Any = None
    with blocks.open("rb") as source, target.open("wb") as file, ExitStack() as opened:
        for table in _row_groups(source, 0 if default_encodings else _ROW_GROUP_BYTES):
            if writer is None:
                schema, options = _log_schema(table.schema), {} if default_encodings else _encodings(table.schema)
                writer = opened.enter_context(parquet.ParquetWriter(file, schema, compression="zstd", **options))
            writer.write_table(table.cast(schema))


def _row_groups(source: BinaryIO, least_bytes: int) -> Iterator["pyarrow.Table"]:
    """The blocks of a file, joined until they take `least_bytes`. Many small row groups are slow to write."""
    import pyarrow

    tables, size, one_thread = [], 0, pyarrow.ipc.IpcReadOptions(use_threads=False)
    while length := int.from_bytes(source.read(_LENGTH_BYTES)):
        tables.append(pyarrow.ipc.open_stream(source.read(length), options=one_thread).read_all())
        size += tables[-1].nbytes
        if size >= least_bytes:
            yield pyarrow.concat_tables(tables)
            tables, size = [], 0
    if tables:
        yield pyarrow.concat_tables(tables)


def _log_schema(block: "pyarrow.Schema") -> "pyarrow.Schema":
    """The log's columns, given those of a block. An Enum only keeps a block small, and is text in the log."""
    import pyarrow

    text = pyarrow.large_string()
    columns = [each.with_type(text) if pyarrow.types.is_dictionary(each.type) else each for each in block]
    return pyarrow.schema([each.remove_metadata() for each in columns], {"housesim_log_version": str(LOG_VERSION)})


def _encodings(block: "pyarrow.Schema") -> dict[str, list[str]]:
    """Options that spare PyArrow much of its work. A log's first column numbers its rows.

    That column and free text seldom repeat, so a dictionary would save nothing. No other column is in order, so its
    minimum and maximum would let a reader skip nothing.
    """
    first, *others = block
    repeating = [each.name for each in others if each.type != "large_string"]
    return {"use_dictionary": repeating, "write_statistics": [first.name]}


ROW_FORMATS: Mapping[str, RowFormat] = {".csv": _Csv(), ".parquet": _Parquet()}
