"""Puts the rows in order of play, and tells which belong to one deal."""

import numpy as np
import polars as pl

from housesim.auditing.arrays import Numbers, changes, run_numbers, sorting_order
from housesim.auditing.logs.docket import Docket
from housesim.cards.packed import in_order
from housesim.records.sheets.times import NO_TIME

_LONGEST_DEAL_SECONDS = 3600


def gather_deals(docket: Docket) -> bool:
    """Rows keep their written order within a deal. Gives whether some table's hand numbers start again."""
    rows = docket.rows
    if (order := sorting_order(rows.table, rows.series, rows.number)) is not None:
        rows.keep(order.astype(np.intp))
    docket.deal = run_numbers(changes(rows.table, rows.series, rows.number) | ~docket.has_id)
    sitting = _sittings(docket)
    if sitting is not None:
        if (order := sorting_order(docket.deal, sitting)) is not None:
            rows.keep(order)
            sitting = sitting[order]
        docket.deal = run_numbers(changes(docket.deal, sitting))
    return sitting is not None


def _sittings(docket: Docket) -> Numbers | None:
    """For each row, how many earlier deals had its id. None if no id is used again for other cards, hours later."""
    rows, deal = docket.rows, docket.deal
    is_apart = (deal[1:] == deal[:-1]) & (rows.time[1:] != rows.time[:-1])
    if not is_apart.any():
        return None
    starts = np.flatnonzero(changes(deal))
    spread = np.maximum.reduceat(rows.time, starts) - np.minimum.reduceat(rows.time, starts)
    chosen = np.flatnonzero((spread > _LONGEST_DEAL_SECONDS)[deal] & (rows.time != NO_TIME))
    is_correction = docket.flags(lambda payment: payment.is_correction)[chosen]
    order = np.lexsort([is_correction, rows.time[chosen], deal[chosen]])
    chosen, is_hand = chosen[order], ~is_correction[order]
    hands = chosen[is_hand]
    own, dealers = in_order(rows.player_cards[hands]), in_order(rows.dealer_cards[hands])
    is_later = (np.diff(rows.time[hands], prepend=0) > _LONGEST_DEAL_SECONDS) & ~changes(deal[hands])
    is_other = is_later & changes(own, dealers)
    is_new = is_other & (changes(dealers) | (dealers == 0))
    # The dealer's cards come again by chance. Such a hand is new if the one before or after it is new in that hour.
    if len(unsure := np.flatnonzero(is_other & ~is_new)):
        # A mark is the deal in the high bits and the hour in the low, so a neighbour's mark is a fixed step away.
        marks = (deal[hands].astype(np.int64) << 32) + rows.time[hands] // _LONGEST_DEAL_SECONDS
        steps = [(step << 32) + hours for step in (-1, 1) for hours in (-1, 0, 1)]
        is_new[unsure] = np.isin(marks[unsure, None] + steps, marks[is_new]).any(axis=1)
    # A numbering that starts again reuses a run of numbers. One number alone, used twice, is a conflict.
    reused = np.unique(deal[hands[is_new]])
    is_new &= np.isin(deal[hands], reused[np.isin(reused - 1, reused) | np.isin(reused + 1, reused)]) | (deal[-1] == 0)
    if not is_new.any():
        return None
    opens = np.zeros(len(chosen), np.int32)
    opens[is_hand] = is_new
    sitting = np.zeros(len(deal), np.int32)
    counted = pl.DataFrame({"deal": deal[chosen], "opens": opens}).select(pl.col("opens").cum_sum().over("deal"))
    sitting[chosen] = counted.to_series().to_numpy()
    return sitting
