"""Writes a house table's hand log, and reads it back for the reconciliation."""

from collections import Counter, defaultdict

from housesim.banked.accounts import LogTotals
from housesim.banked.chips import ChipTable
from housesim.banked.table import AnyTable
from housesim.contract import LogFile
from housesim.engine.chunks import CHUNK_HANDS, Tally
from housesim.records.logs import LogWriter
from housesim.records.rows import ROW_FORMATS

_ROWS_AT_ONCE = 140_000


class LoggedTable:
    counts_events = False
    chunk_size = CHUNK_HANDS

    def __init__(self, table: AnyTable, log: LogWriter) -> None:
        self.table, self.log, self.chips = table, log, ChipTable(table)
        self.stretch = _ROWS_AT_ONCE // len(table.seats)

    def open_sitting(self, seed: int, chunk: int) -> "_LoggedSitting":
        return _LoggedSitting(self, seed, chunk)


class _LoggedSitting:
    """Deals each hand twice, once for the ledger and once for the log. Dealing costs little beside writing."""

    def __init__(self, logged: LoggedTable, seed: int, chunk: int) -> None:
        self._logged, self._counted = logged, logged.chips.open_sitting(seed, chunk)
        self._dealer, self._next_hand = logged.table.open_dealer(seed, chunk), chunk * CHUNK_HANDS + 1

    def play(self, hands: int) -> Tally:
        self._logged.log.rows(self._logged.table.log_rows(self._dealer.deal(hands), self._next_hand))
        self._next_hand += hands
        return self._counted.play(hands)

    def skip(self, hands: int) -> None:
        for _ in self._logged.table.deal_in_blocks(self._dealer, hands):
            pass
        self._next_hand += hands
        self._counted.skip(hands)


def add_up(table: AnyTable, log: LogFile) -> LogTotals:
    money = [*(spot.name for spot in table.spots if spot.takes_stake), "paid"]
    rows = 0
    sums: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for frame in ROW_FORMATS[log.suffix].read(log.path, ["seat"], money, table.currency.places):
        rows += frame.height
        for totals in frame.group_by("seat").sum().iter_rows(named=True):
            sums[totals.pop("seat")].update(totals)
    return LogTotals(rows, dict(sums))
