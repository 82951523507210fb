"""A run with a Parquet log, against Polars writing the same rows. The two take turns, and are timed in CPU seconds."""

import tempfile
import time
from pathlib import Path

import polars as pl

from benchmarks.timing import medians, ratio_in_words, timed_run

ROUNDS = 5

_ROWS = 5_000_000


def _seconds_to_run(log: Path, hands: int) -> float:
    """A whole run but for its report: config, exact math, dealing, writing the log, hashing it and reconciling it."""
    log.unlink(missing_ok=True)
    _, elapsed = timed_run("massachusetts", hands=hands, log=log)
    return elapsed


def _seconds_to_write(log: Path) -> float:
    """Only `write_parquet`, with its defaults. The frame is already in memory."""
    frame = pl.read_parquet(log)
    started = time.process_time()
    frame.write_parquet(log.with_name("polars.parquet"))
    return time.process_time() - started


def parquet_log() -> None:
    print(f"CPU seconds for a Parquet log of {_ROWS:,} rows")
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "hands.parquet")
        _seconds_to_run(log, 100)
        rounds = [(_seconds_to_run(log, _ROWS), _seconds_to_write(log)) for _ in range(ROUNDS)]
    own, other = medians(rounds)
    print(f"  the whole run {own:.2f}  Polars writing its frame {other:.2f}  {ratio_in_words(rounds)}", flush=True)


if __name__ == "__main__":
    parquet_log()
