"""Times the audit of many small files, beside that of the same rows in one file."""

import random
import tempfile
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from pathlib import Path

from benchmarks.commands import command_cost
from benchmarks.timing import cpu_seconds_of_children, medians

FILES = 3_000

_TABLES = 10
_SHIFTS = {"Day": 6, "Swing": 14, "Grave": 22}
_HANDS_IN_A_SHIFT = 20
_SEATS = 3
_ROUNDS = 3

Sheets = tuple[str, list[list[str]]]
"""A header, and the rows of each file."""


def _shifts() -> Iterator[tuple[date, str, str]]:
    for number in range(FILES):
        turn, table = divmod(number, _TABLES)
        yield date(2026, 1, 1) + timedelta(turn // len(_SHIFTS)), list(_SHIFTS)[turn % len(_SHIFTS)], f"T{table + 1}"


def table_logs(folder: Path) -> Sheets:
    """A log for each table in each shift, of hands that the simulator dealt."""
    import polars as pl

    import housesim

    seats = [{"bets": {"ante": 10, "pair_plus": 5}, "count": _SEATS}]
    config, path = {"extends": "massachusetts", "seats": seats}, folder / "run.parquet"
    housesim.run(config, hands=FILES * _HANDS_IN_A_SHIFT, seed=1, log=path, report=False)
    columns = ("seat", "player_cards", "dealer_cards", "ante", "play", "pair_plus", "paid")
    dealt, files = pl.read_parquet(path).select(columns).iter_rows(), []
    for number, (day, shift, table) in enumerate(_shifts()):
        start, first = datetime.combine(day, time(_SHIFTS[shift])), number // _TABLES * _HANDS_IN_A_SHIFT + 1
        places = [
            f"{first + n},{start + timedelta(minutes=7 * n)},{table},D{number % 37}" for n in range(_HANDS_IN_A_SHIFT)
        ]
        files.append([",".join(map(str, (place, *next(dealt)))) for place in places for _ in range(_SEATS)])
    return ",".join(("hand", "time", "table", "dealer", *columns)), files


def count_sheets(_: Path) -> Sheets:
    """A count sheet for each table in each shift."""
    chance, banks, files = random.Random(1), dict[str, int](), []
    for day, shift, table in _shifts():
        opener, banks[table] = banks.get(table, 20_000), chance.randrange(15_000, 25_000)
        files.append([f"{day},{shift},{table},{opener},{banks[table]},1000,0,{chance.randrange(4_000, 9_000)}"])
    return "date,shift,table,opener,closer,fills,credits,drop", files


def transactions(folder: Path) -> Sheets:
    """The count sheets, with a row for each amount."""
    header, files = count_sheets(folder)
    types, counts = header.split(",")[3:], (row.split(",") for (row,) in files)
    return "date,shift,table,type,amount", [
        [",".join((*cells[:3], *each)) for each in zip(types, cells[3:], strict=True)] for cells in counts
    ]


def _cpu_seconds(*arguments: str) -> float:
    before = cpu_seconds_of_children()
    command_cost(*arguments)
    return cpu_seconds_of_children() - before


def _ratio(name: str, make: Callable[[Path], Sheets], *options: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        one, many = Path(scratch, "one.csv"), Path(scratch, "many")
        header, files = make(Path(scratch))
        many.mkdir()
        one.write_text("\n".join([header, *(row for rows in files for row in rows), ""]))
        for number, rows in enumerate(files):
            (many / f"{number:04}.csv").write_text("\n".join([header, *rows, ""]))
        rounds = [[_cpu_seconds("audit", str(path), *options) for path in (one, many)] for _ in range(_ROUNDS)]
    alone, apart = medians(rounds)
    rows = sum(map(len, files))
    print(
        f"  {name:13} {rows:>7,} rows: {alone:4.1f} s in one, {apart:4.1f} s in many, {apart / alone:.1f} times as long"
    )


def many_files_speed() -> None:
    print(f"CPU seconds for the audit of {FILES:,} small files with its report, beside the same rows in one file")
    _ratio("table logs", table_logs, "--rules", "massachusetts")
    _ratio("count sheets", count_sheets)
    _ratio("transactions", transactions)


if __name__ == "__main__":
    many_files_speed()
