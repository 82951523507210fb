"""The table log, one row per seat per hand, as CSV or Parquet. Both are streamed, in flat memory."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Protocol

import polars as pl

from housesim.banked.accounts import LogTotals

LOG_VERSION = 1

_CSV_BLOCK_BYTES = 8 << 20


class LogFormat(Protocol):
    fewest_bytes_per_row: int

    def write(self, path: Path, frames: Iterable[pl.DataFrame]) -> None: ...

    def read(self, path: Path, columns: Mapping[str, pl.DataType]) -> Iterator[pl.DataFrame]: ...


class _Csv:
    fewest_bytes_per_row = 45

    def write(self, path: Path, frames: Iterable[pl.DataFrame]) -> None:
        with path.open("wb") as file:
            for number, frame in enumerate(frames):
                frame.write_csv(file, include_header=number == 0)

    def read(self, path: Path, columns: Mapping[str, pl.DataType]) -> Iterator[pl.DataFrame]:
        # In blocks, because a scan maps the whole file into memory.
        with path.open("rb") as file:
            header = file.readline()
            while block := file.read(_CSV_BLOCK_BYTES):
                yield pl.read_csv(header + block + file.readline(), columns=list(columns), schema_overrides=columns)


class _Parquet:
    """Through PyArrow, since Polars cannot add to a Parquet file."""

    fewest_bytes_per_row = 3

    def write(self, path: Path, frames: Iterable[pl.DataFrame]) -> None:
        from pyarrow import parquet

        tables = (frame.to_arrow(compat_level=pl.CompatLevel.oldest()) for frame in frames)
        first = next(tables)
        schema = first.schema.with_metadata({"housesim_log_version": str(LOG_VERSION)})
        with path.open("wb") as file, parquet.ParquetWriter(file, schema, compression="zstd") as writer:
            for table in chain([first], tables):
                writer.write_table(table)

    def read(self, path: Path, columns: Mapping[str, pl.DataType]) -> Iterator[pl.DataFrame]:
        from pyarrow import parquet

        with path.open("rb") as file:
            reader = parquet.ParquetFile(file)
            for group in range(reader.num_row_groups):
                yield pl.DataFrame(reader.read_row_group(group, columns=list(columns), use_threads=False))


LOG_FORMATS: Mapping[str, LogFormat] = {".csv": _Csv(), ".parquet": _Parquet()}


def add_up_log(path: Path, log_format: LogFormat, money_columns: Sequence[str], places: int) -> LogTotals:
    """Read a log back and add up its money by seat, in the smallest unit."""
    columns = {"seat": pl.Int64(), **{name: pl.Decimal(38, places) for name in money_columns}}
    rows = 0
    sums: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for frame in log_format.read(path, columns):
        rows += frame.height
        # A decimal's physical value is its count of the smallest unit, in 128 bits.
        for totals in frame.group_by("seat").agg(pl.col(money_columns).to_physical().sum()).iter_rows(named=True):
            sums[totals.pop("seat")].update(totals)
    return LogTotals(rows, dict(sums))
