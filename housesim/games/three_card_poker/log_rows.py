"""Dealt hands as rows of a table log."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from housesim.banked.table import AnyTable, DealtHands
from housesim.banked.wagers import Line
from housesim.core.cards import CARD_NAMES
from housesim.games.three_card_poker.hands import HAND_SIZE
from housesim.records.rows import money_type

_SIMULATED = "SIM"


class LogRows:
    def __init__(self, table: AnyTable) -> None:
        self._outcome_count = len(table.outcomes)
        self._card_names = pl.Series(CARD_NAMES)
        self._players = pl.Series([f"P{seat + 1}" for seat in table.seats])
        self._currency = table.currency
        money = money_type(table.currency.places)
        rows = [
            {
                **{
                    spot.name: table.currency.decimal(_staked(lines, spot.name))
                    for spot in table.spots
                    if spot.takes_stake
                },
                "action": outcome.action.value,
                "paid": table.currency.decimal(sum(line.paid for line in lines)),
            }
            for settlements in table.settlements
            for outcome, lines in zip(table.outcomes, settlements, strict=True)
        ]
        self._settled = pl.DataFrame(rows, schema={name: pl.String if name == "action" else money for name in rows[0]})

    def frame(self, dealt: DealtHands, first_hand: int) -> pl.DataFrame:
        seats, hands = dealt.outcomes.shape
        hand, seat = np.divmod(np.arange(hands * seats), seats)
        deal = pl.select(
            hand=pl.Series(hand + first_hand),
            # A simulated hand happens at no time of day.
            time=pl.lit(None, pl.String),
            table=pl.lit(_SIMULATED),
            dealer=pl.lit(_SIMULATED),
            seat=pl.Series(seat + 1),
            player=self._players.gather(seat),
            player_cards=self._cards([dealt.cards[(seat + 1) * HAND_SIZE + card, hand] for card in range(HAND_SIZE)]),
            dealer_cards=self._cards([dealt.cards[card, hand] for card in range(HAND_SIZE)]),
        )
        rows = deal.hstack(self._settled[seat * self._outcome_count + dealt.outcomes[seat, hand]])
        if dealt.changes:
            more = np.zeros((hands, seats), np.int64)
            for changes in dealt.changes.values():
                more[changes.hands] += changes.winnings.sum(axis=2)
            rows = rows.with_columns((pl.col("paid") + self._money(more.ravel())).cast(rows.schema["paid"]))
        return rows.with_columns(meter=self._money(dealt.meter.at(hand))) if dealt.meter else rows

    def _money(self, units: np.ndarray) -> pl.Expr:
        places = self._currency.places
        return (pl.lit(pl.Series(units)).cast(pl.Decimal(38, places)) * self._currency.decimal(1)).cast(
            money_type(places)
        )

    def _cards(self, cards: Sequence[np.ndarray]) -> pl.Expr:
        return pl.concat_str([pl.lit(self._card_names.gather(each)) for each in cards], separator=" ")


def _staked(lines: Sequence[Line], spot_name: str) -> int:
    return sum(line.staked for line in lines if line.spot.name == spot_name)
