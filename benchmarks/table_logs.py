"""Times the audit of large table logs, beside a bare read of the same file."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.commands import command_cost
from benchmarks.peers import ROUNDS

ROUNDS_BY_SIZE = {5_000_000: ROUNDS, 10_000_000: 1}
"""The larger log is there for its peak memory, which varies little."""

_WARM_UP = 100_000
_SEATS = 5
_TABLES = 40
_BARE_READ = (
    "import sys, time, polars; t = time.process_time(); polars.read_csv(sys.argv[1]); print(time.process_time() - t)"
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


def _cost(*arguments: object, folder: Path, exit_code: int = 0) -> tuple[float, float, str]:
    """The CPU seconds, peak megabytes and output of a Python process that keeps its bytecode, as an install does."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != exit_code:
        sys.exit(f"{' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), output


def _measure(folder: Path, is_casino: bool, rows: int, rounds: int) -> list[tuple[float, float, float]]:
    """For each round, the audit's CPU seconds and peak megabytes, and then the CPU seconds of a bare read."""
    log = folder / "log.csv"
    for old in folder.glob("log.*"):
        old.unlink()
    if is_casino:
        # In a process of its own, since a child's peak memory counts its parent's.
        subprocess.run([sys.executable, "-m", "benchmarks.table_logs", log, str(rows)], check=True)
    else:
        command_cost("run", "massachusetts", "--hands", str(rows), "--log", str(log))
    audit = ("-m", "housesim", "audit", log, "--rules", "massachusetts", "--out", folder / "report", "--overwrite")
    return [
        (
            *_cost(*audit, folder=folder, exit_code=int(is_casino))[:2],
            float(_cost("-c", _BARE_READ, log, folder=folder)[2]),
        )
        for _ in range(rounds)
    ]


def audit_speed() -> None:
    print("The audit of a CSV table log in CPU seconds, taking turns with a bare read")
    print("  The audit is the whole command: starting, hashing the file, every check, and writing the report.")
    print("  The bare read is the call of polars.read_csv with its defaults, without starting Python.")
    for name, is_casino in (("a run's log, one seat", False), ("a casino's log", True)):
        with tempfile.TemporaryDirectory() as folder:
            # This one is not shown: it may have to compile.
            _measure(Path(folder), is_casino, _WARM_UP, 1)
            for rows, count in ROUNDS_BY_SIZE.items():
                rounds = _measure(Path(folder), is_casino, rows, count)
                seconds, megabytes, bare = zip(*rounds, strict=True)
                ratios = [own / other for own, _, other in rounds]
                print(
                    f"  {name:22} {rows:>10,} rows: {median(seconds):5.1f} s, {max(megabytes):5.0f} MB; "
                    f"bare read {median(bare):4.1f} s; {median(ratios):4.1f} times "
                    f"({min(ratios):.1f} to {max(ratios):.1f})",
                    flush=True,
                )


if __name__ == "__main__":
    if sys.argv[1:]:
        write_casino_log(Path(sys.argv[1]), int(sys.argv[2]))
    else:
        audit_speed()
