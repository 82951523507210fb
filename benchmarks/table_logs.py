"""Times the audit of large table logs, beside a bare read of the same file."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import command_cost

SIZES = (1_000_000, 10_000_000)

_WARM_UP = 100_000
_SEATS = 5
_TABLES = 40
_BARE_READ = (
    "import sys, time, polars; t = time.perf_counter(); polars.read_csv(sys.argv[1]); print(time.perf_counter() - t)"
)


def write_casino_log(path: Path, rows: int) -> None:
    """Forty tables in order of time, 20,000 players, 200 sizes of bet, and one payout in a thousand wrong."""
    import polars as pl

    import housesim

    simulated = path.with_suffix(".parquet")
    seats = [{"bets": {"ante": 5, "pair_plus": 1}, "count": _SEATS, "mistaken_folds": "3%"}]
    housesim.run({"extends": "massachusetts", "seats": seats}, hands=rows // _SEATS, log=simulated, report=False)
    hand, row = pl.col("hand") - 1, pl.int_range(pl.len())
    turn, table = hand // _TABLES, hand % _TABLES
    size = (row.hash(1) % 200 + 1).cast(pl.Int64)
    pl.read_parquet(simulated).with_columns(
        pl.col("ante", "play", "pair_plus") * size,
        paid=pl.col("paid") * size + (row.hash(2) % 1000 == 0).cast(pl.Int64),
        hand=turn + 1,
        time=(pl.datetime(2026, 1, 1) + pl.duration(seconds=turn * 90 + table)).dt.strftime("%Y-%m-%d %H:%M:%S"),
        table=pl.format("T{}", table + 1),
        dealer=pl.format("D{}", (turn // 40 + table * 3) % 150),
        player=pl.format("P{}", (turn // 100 * 1000 + table * _SEATS + pl.col("seat")).hash(3) % 20_000),
    ).write_csv(path)


def audit_speed() -> None:
    print("The audit of a CSV table log, with its report")
    for name, exit_code in (("a run's log, one seat", 0), ("a casino's log", 1)):
        seconds = []
        # The first is not shown: it may have to compile.
        for rows in (_WARM_UP, *SIZES):
            with tempfile.TemporaryDirectory() as folder:
                log = Path(folder) / "log.csv"
                if exit_code:
                    # In a process of its own, since a child's peak memory counts its parent's.
                    subprocess.run([sys.executable, "-m", "benchmarks.table_logs", log, str(rows)], check=True)
                else:
                    command_cost("run", "massachusetts", "--hands", str(rows), "--log", str(log))
                elapsed, megabytes = command_cost("audit", str(log), "--rules", "massachusetts", exit_code=exit_code)
                bare = float(
                    subprocess.run([sys.executable, "-c", _BARE_READ, log], capture_output=True, check=True).stdout
                )
            if rows == _WARM_UP:
                continue
            seconds.append(elapsed)
            print(
                f"  {name:22} {rows:>10,} rows: {elapsed:5.1f} s, {megabytes:5.0f} MB, "
                f"{elapsed / bare:4.1f} times a bare read"
            )
        print(f"  {'':22} ten times the rows take {seconds[1] / seconds[0]:.1f} times as long")


if __name__ == "__main__":
    if sys.argv[1:]:
        write_casino_log(Path(sys.argv[1]), int(sys.argv[2]))
    else:
        audit_speed()
