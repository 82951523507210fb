"""Simulation logs made of rows, as CSV or Parquet. Both are streamed, in constant memory."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path
from typing import Any

import polars as pl

from housesim.records import LOG_VERSION

_CSV_BLOCK_BYTES = 8 << 20
_LENGTH_BYTES = 8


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
        frame.write_ipc(buffer := BytesIO(), compression="zstd")
        return buffer.tell().to_bytes(_LENGTH_BYTES) + buffer.getvalue()

    def _blocks(self, path: Path, columns: Mapping[str, pl.DataType]) -> Iterator[pl.DataFrame]:
        from pyarrow import parquet

        with path.open("rb") as file:
            reader = parquet.ParquetFile(file)
            for group in range(reader.num_row_groups):
                yield pl.DataFrame(reader.read_row_group(group, columns=list(columns), use_threads=False))


def assemble_parquet(blocks: Path, target: Path) -> None:
    """Assemble a file of length-prefixed Arrow blocks into the Parquet file `target`.

    Uses PyArrow, since Polars cannot write a Parquet file a block at a time.
    """
    from pyarrow import parquet

    writer: Any = None
    with blocks.open("rb") as source, target.open("wb") as file, ExitStack() as opened:
        while length := int.from_bytes(source.read(_LENGTH_BYTES)):
            table = pl.read_ipc(BytesIO(source.read(length))).to_arrow(compat_level=pl.CompatLevel.oldest())
            if writer is None:
                schema = table.schema.with_metadata({"housesim_log_version": str(LOG_VERSION)})
                writer = opened.enter_context(parquet.ParquetWriter(file, schema, compression="zstd"))
            writer.write_table(table)


ROW_FORMATS: Mapping[str, RowFormat] = {".csv": _Csv(), ".parquet": _Parquet()}
