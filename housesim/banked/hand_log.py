"""Writes a house table's hand log, and reads it back for the reconciliation."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import polars as pl

from housesim.banked.accounts import LogTotals
from housesim.banked.table import AnyTable
from housesim.contract import LogFile, Request
from housesim.engine.chunks import CHUNK_HANDS, chunks_of
from housesim.records.rows import ROW_FORMATS

_ROWS_AT_ONCE = 140_000


def write_log(table: AnyTable, request: Request, log: LogFile) -> LogTotals:
    with ROW_FORMATS[log.suffix].writer(log.path) as write:
        for frame in log_frames(table, request):
            write(frame)
    return _add_up(table, log)


def log_frames(table: AnyTable, request: Request) -> Iterator[pl.DataFrame]:
    """Deals a run's hands again, in order. Dealing costs little beside writing, and the workers need no buffers."""
    advance = request.start_task("Writing the log", request.count)
    at_once = _ROWS_AT_ONCE // len(table.seats)
    for chunk in chunks_of(request.count, CHUNK_HANDS):
        dealer = table.open_dealer(request.seed, chunk.index)
        for start in range(chunk.start, chunk.stop, at_once):
            size = min(at_once, chunk.stop - start)
            yield table.log_rows(dealer.deal(size), start + 1)
            advance(size)


def _add_up(table: AnyTable, log: LogFile) -> LogTotals:
    money = [*(spot.name for spot in table.spots if spot.takes_stake), "paid"]
    rows = 0
    sums: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for frame in ROW_FORMATS[log.suffix].read(log.path, ["seat"], money, table.currency.places):
        rows += frame.height
        for totals in frame.group_by("seat").sum().iter_rows(named=True):
            sums[totals.pop("seat")].update(totals)
    return LogTotals(rows, dict(sums))
