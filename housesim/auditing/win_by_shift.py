"""The house's win according to the recorded hands, by table and shift. A count sheet is checked against it."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection
from copy import copy
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from housesim.auditing.periods import seconds_into_gaming_day, shift_starts
from housesim.config.audit_settings import AuditSettings
from housesim.config.changes import table_key
from housesim.records.shifts import shift_key


class HandTable(NamedTuple):
    """A table at which hands were recorded. Each game may have a table of the same name."""

    key: str
    is_poker: bool
    game: str
    """The key of its house game. Empty for poker."""


@dataclass
class ShiftWin:
    """The house's win, number of hands and jackpot drop at one table in one shift or gaming day."""

    win: int = 0
    hands: int = 0
    in_doubt: int = 0
    """How many of the hands have no result that can be trusted."""
    jackpot_drop: int = 0
    expected_win: float = 0
    """The house's theoretical win, in the currency's smallest unit, on `hands_with_expectation` of the hands."""
    variance: float = 0
    hands_with_expectation: int = 0

    def add(self, other: "ShiftWin") -> None:
        """Add another set of totals to this one."""
        self.win += other.win
        self.hands += other.hands
        self.in_doubt += other.in_doubt
        self.jackpot_drop += other.jackpot_drop
        self.expected_win += other.expected_win
        self.variance += other.variance
        self.hands_with_expectation += other.hands_with_expectation


class WinByShift:
    """Accumulates the house's win from recorded hands, by currency, table, gaming day and shift.

    A house-banked table wins the stakes less the payouts. A poker table wins its rake and fees.
    """

    def __init__(self, settings: AuditSettings) -> None:
        self.starts = shift_starts(settings) or {"": 0}
        self.shift_names = {shift_key(name): name for name in settings.shifts}
        self.day_start = -seconds_into_gaming_day(time(), settings) % 86_400
        """When the gaming day starts, in seconds after midnight."""
        self.zone = ZoneInfo(settings.time_zone) if settings.time_zone else None
        self.periods: defaultdict[tuple[str, HandTable, date, str], ShiftWin] = defaultdict(ShiftWin)
        """By a currency's code, a table, a gaming day, and a shift's key or, for the whole day, nothing."""
        self.names: dict[HandTable, str | None] = {}
        """Each table as it is written."""
        self.untimed: set[HandTable] = set()
        """The tables at which some hand has no time."""
        self.undated: Counter[tuple[str, HandTable]] = Counter()
        """The win of the hands that are in no period, by currency and table."""
        self.has_only_dates = False
        self.rejected = 0
        self._poker_tables: dict[str | None, HandTable] = {}

    def table(self, name: str | None, game: str = "") -> HandTable:
        """The key for the table of this name, at a house `game` or else at poker. `names` keeps its first spelling."""
        self.names.setdefault(table := HandTable(table_key(name or ""), not game, game), name)
        return table

    def only(self, tables: Collection[HandTable]) -> "WinByShift":
        """A copy that has the hands of just these tables."""
        kept = copy(self)
        kept.periods = defaultdict(ShiftWin, {key: each for key, each in self.periods.items() if key[1] in tables})
        kept.names = {table: name for table, name in self.names.items() if table in tables}
        kept.untimed = {table for table in self.untimed if table in tables}
        return kept

    def period_at(self, at: datetime | date | None) -> tuple[date, str] | None:
        """The gaming day and the shift's key at a casino time. A date alone is a gaming day, and has no shift."""
        if at is None or at.year <= date.min.year:
            return None
        if not isinstance(at, datetime):
            return at, ""
        shifted = at - timedelta(seconds=self.day_start)
        seconds = shifted.hour * 3600 + shifted.minute * 60 + shifted.second
        return shifted.date(), list(self.starts)[bisect_right(list(self.starts.values()), seconds) - 1]

    def add_poker_hand(self, currency: str, name: str | None, at: datetime | date | None, taken: ShiftWin) -> None:
        """Add one poker hand's rake and fees to the period that `period_at` gives."""
        table = self._poker_tables.get(name) or self._poker_tables.setdefault(name, self.table(name))
        if period := self.period_at(at):
            self.has_only_dates |= not isinstance(at, datetime)
            self.periods[currency, table, *period].add(taken)
        else:
            self.untimed.add(table)
            self.undated[currency, table] += taken.win
