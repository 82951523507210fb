"""A run with a Parquet log, against Polars writing the same rows. The two take turns, and are timed in CPU seconds."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import polars as pl

import housesim

ROUNDS = 5

_ROWS = 5_000_000


def _seconds_to_run(log: Path, hands: int) -> float:
    """A whole run but for its report: config, exact math, dealing, writing the log, hashing it and reconciling it."""
    log.unlink(missing_ok=True)
    started = time.process_time()
    result = housesim.run("massachusetts", hands=hands, log=log, report=False)
    elapsed = time.process_time() - started
    if not result.ledger.reconciled:
        sys.exit("the ledger does not reconcile")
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
    own, other = map(median, zip(*rounds, strict=True))
    ratios = [one / two for one, two in rounds]
    print(
        f"  the whole run {own:.2f}  Polars writing its frame {other:.2f}  {median(ratios):.2f} times "
        f"({min(ratios):.2f} to {max(ratios):.2f})",
        flush=True,
    )


if __name__ == "__main__":
    parquet_log()
