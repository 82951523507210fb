"""Writes a house table's hand log, and reads it back for the reconciliation."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl

from housesim.banked.accounts import LogTotals
from housesim.banked.conditions import BOARD, DEALER, EXTRA, PLAYER, card_column
from housesim.banked.dealer import DealtHands, SimulatedTable, tally_of
from housesim.banked.table import HouseTable
from housesim.cards.deck import CARD_NAMES
from housesim.cards.sets import Numbers
from housesim.engine.chunks import CHUNK_HANDS, Tally
from housesim.game_interface import LogFile
from housesim.records.logs import LogWriter
from housesim.records.rows import ROW_FORMATS, money_type

_ROWS_AT_ONCE = 140_000
_SIMULATED = "SIM"


class LoggedTable:
    """A simulated table that also writes a row for each seat in each hand."""

    counts_events = False
    chunk_size = CHUNK_HANDS

    def __init__(self, table: HouseTable, log: LogWriter) -> None:
        self.table, self.log, self.simulated = table, log, SimulatedTable(table)
        self.step_size = min(_ROWS_AT_ONCE // len(table.seats), 2 * self.simulated.hands_at_once)
        self._card_names = pl.Series(CARD_NAMES)
        self._players = pl.Series([f"P{seat + 1}" for seat in table.seats])
        money, staked = table.currency.decimal, [spot for spot in table.spots if spot.takes_stake]
        rows = [
            {
                **{spot.name: money(sum(each.staked for each in payouts if each.spot == spot)) for spot in staked},
                "action": outcome.path.action.value,
                "paid": money(sum(each.paid for each in payouts)),
            }
            for settlements in table.settlements
            for outcome, payouts in zip(table.outcomes, settlements, strict=True)
        ]
        amount = money_type(table.currency.places)
        self._settled = pl.DataFrame(rows, schema={name: pl.String if name == "action" else amount for name in rows[0]})

    def open_chunk(self, seed: int, chunk: int) -> "_LoggedDealer":
        """The dealer of one chunk of a run, which logs each hand that it plays."""
        return _LoggedDealer(self, seed, chunk)

    def rows(self, dealt: DealtHands, first_hand: int) -> pl.DataFrame:
        """Some dealt hands as rows of a table log."""
        seats, hands = dealt.outcomes.shape
        hand, seat = np.divmod(np.arange(hands * seats), seats)
        cards = {}
        for group in (PLAYER, DEALER, BOARD, EXTRA):
            rows_by_seat = np.array(
                [[row for (name, _), row in each.items() if name == group] for each in self.simulated.rows]
            )
            if rows_by_seat.size:
                cards[card_column(group)] = self._cards([dealt.cards[each[seat], hand] for each in rows_by_seat.T])
        deal = pl.select(
            hand=pl.Series(hand + first_hand),
            # A simulated hand happens at no time of day.
            time=pl.lit(None, pl.String),
            table=pl.lit(_SIMULATED),
            dealer=pl.lit(_SIMULATED),
            seat=pl.Series(seat + 1),
            player=self._players.gather(seat),
        ).with_columns(**cards)
        rows = deal.hstack(self._settled[seat * len(self.table.outcomes) + dealt.outcomes[seat, hand]])
        if dealt.adjustments:
            more = np.zeros((hands, seats), np.int64)
            for each in dealt.adjustments.values():
                more[each.hands] += each.winnings.sum(axis=2)
            rows = rows.with_columns((pl.col("paid") + self._money(more.ravel())).cast(rows.schema["paid"]))
        if dealt.meter is None:
            return rows
        readings = dealt.meter.at(hand).reshape(hands, seats)
        for winner, reading in dealt.meter.won_at.items():
            readings[winner] = reading
        return rows.with_columns(meter=self._money(readings.ravel()))

    def _money(self, units: Numbers) -> pl.Expr:
        currency = self.table.currency
        amounts = pl.lit(pl.Series(units)).cast(pl.Decimal(38, currency.places)) * currency.decimal(1)
        return amounts.cast(money_type(currency.places))

    def _cards(self, cards: Sequence[Numbers]) -> pl.Expr:
        return pl.concat_str([pl.lit(self._card_names.gather(each)) for each in cards], separator=" ")


class _LoggedDealer:
    def __init__(self, logged: LoggedTable, seed: int, chunk: int) -> None:
        self._logged, self._dealer = logged, logged.simulated.open_chunk(seed, chunk)
        self._next_hand = chunk * CHUNK_HANDS + 1

    def play(self, hands: int) -> Tally:
        dealt = self._dealer.deal(hands)
        self._logged.log.rows(self._logged.rows(dealt, self._next_hand))
        self._next_hand += hands
        return tally_of(self._logged.table, [dealt])

    def skip(self, hands: int) -> None:
        self._dealer.skip(hands)
        self._next_hand += hands


def add_up(table: HouseTable, log: LogFile) -> LogTotals:
    """Read a finished log back from its file, and add up its money by seat."""
    money = [*(spot.name for spot in table.spots if spot.takes_stake), "paid"]
    rows = 0
    sums: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for frame in ROW_FORMATS[log.suffix].read(log.path, ["seat"], money, table.currency.places):
        rows += frame.height
        for totals in frame.group_by("seat").sum().iter_rows(named=True):
            sums[totals.pop("seat")].update(totals)
    return LogTotals(rows, dict(sums))
