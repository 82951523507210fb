"""Times the audit of a table log whose bets are all different, beside the same hands with bets all alike."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.commands import command_cost

ROWS = 100_000

_SEATS = 5
# Each table's config, its opening bet, a second bet that is sized apart from it, and any further rules.
TABLES = {
    "three-card-poker": ("massachusetts", "ante", "pair_plus", "{}"),
    "three-card-poker-capped": ("massachusetts", "ante", "pair_plus", "{payout_cap: 10000}"),
    "ultimate-texas-holdem": ("ultimate-texas-holdem", "ante", "trips", "{}"),
    "baccarat": ("baccarat", "banker", "tie", "{}"),
    "blackjack": ("blackjack", "main", "twenty_one_plus_three", "{}"),
}


def write_logs(folder: Path, table: str, rows: int) -> None:
    """Write `rules.yaml`, `alike.csv` and `different.csv`. One payout in a thousand is wrong, and no cap is applied.

    The hands are dealt with bets of $1, with and without the second bet, which tells what each of the two paid.
    """
    import polars as pl

    import housesim

    config, opening, second, rules = TABLES[table]
    (folder / "rules.yaml").write_text(f"extends: {config}\nrules: {rules}\n")
    logs = []
    for bets in ({opening: 1}, {opening: 1, second: 1}):
        path = folder / f"{len(bets)}.parquet"
        seats = [{"bets": bets, "count": _SEATS}]
        housesim.run({"extends": config, "seats": seats}, hands=rows // _SEATS, log=path, report=False)
        logs.append(pl.read_parquet(path).with_columns((pl.col(pl.Decimal) * 100).cast(pl.Int64)))
    alone, both = logs
    money = [name for name, kind in pl.read_parquet_schema(path).items() if kind == pl.Decimal]
    seat = (pl.col("hand").cast(pl.Int64) - 1) * _SEATS + pl.col("seat")
    sizes = {
        "alike": (pl.lit(50_000), pl.lit(10_000)),
        "different": (500 + seat * 7_919 % rows, 100 + seat.hash(1).mod(20_000).cast(pl.Int64)),
    }
    for name, (first, other) in sizes.items():
        is_wrong = pl.int_range(pl.len()).hash(2) % 1000 == 0
        sized = both.with_columns(
            pl.col(set(money) - {second, "paid"}) * first // 100,
            pl.col(second) * other // 100,
            paid=pl.lit(alone["paid"]) * first // 100
            + (pl.col("paid") - alone["paid"]) * other // 100
            + is_wrong * 100,
        )
        sized.with_columns(pl.col(money) / 100).write_csv(folder / f"{name}.csv", float_precision=2)


def distinct_bets_speed() -> None:
    print(f"The audit of {ROWS:,} rows, with its report: bets all alike, and all different (at most 5 times as long)")
    for table in TABLES:
        with tempfile.TemporaryDirectory() as folder:
            # In a process of its own, since a child's peak memory counts its parent's.
            subprocess.run([sys.executable, "-m", "benchmarks.distinct_bets", folder, table, str(ROWS)], check=True)
            # The first is not shown: it may have to compile.
            _, (alike, _), (different, megabytes) = (
                command_cost("audit", f"{folder}/{name}.csv", "--rules", f"{folder}/rules.yaml", exit_code=1)
                for name in ("alike", "alike", "different")
            )
        print(
            f"  {table:24} {alike:5.1f} s and {different:5.1f} s, {megabytes:4.0f} MB: {different / alike:4.1f} times"
        )


if __name__ == "__main__":
    if sys.argv[1:]:
        write_logs(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
    else:
        distinct_bets_speed()
