"""Times runs that write a log. One with a Parquet log takes turns with Polars writing the same rows."""

import tempfile
import time
from pathlib import Path
from statistics import median

import polars as pl

from benchmarks.timing import medians, ratio_in_words, timed_run

ROUNDS = 5

_ROWS = 5_000_000
_POKER_HANDS = 50_000


def _seconds_to_run(log: Path, hands: int, config: str = "massachusetts") -> float:
    """A whole run but for its report: config, exact math, dealing, writing the log, hashing it and reconciling it."""
    log.unlink(missing_ok=True)
    _, elapsed = timed_run(config, hands=hands, log=log)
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


def poker_logs() -> None:
    print("Hands per CPU second of a whole run of hold'em with a log")
    with tempfile.TemporaryDirectory() as folder:
        for log in (Path(folder, "hands.phhs"), Path(folder, "hands.csv")):
            _seconds_to_run(log, 100, "holdem")
            seconds = median(_seconds_to_run(log, _POKER_HANDS, "holdem") for _ in range(ROUNDS))
            print(f"  {log.suffix:6} {_POKER_HANDS / seconds:,.0f}", flush=True)


if __name__ == "__main__":
    parquet_log()
    poker_logs()
