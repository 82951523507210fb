"""Writes Thousand Points deals to a log, one row each, and totals the log when it is read back."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import polars as pl

from housesim.game_interface import LogFile
from housesim.games.thousand_points.constants import PLAYERS, labeled_result
from housesim.games.thousand_points.recorded_deal import Auction, Deal, HubeiFinish, Trick
from housesim.games.thousand_points.results import LogTotals
from housesim.games.thousand_points.settings import Settings
from housesim.games.thousand_points.settlement import settle
from housesim.records.logs import LogWriter
from housesim.records.rows import ROW_FORMATS, money_type

_ROWS_AT_ONCE = 2_000
_SEATS = [f"seat_{seat}" for seat in range(1, PLAYERS + 1)]
_SCORES, _NETS = ([f"{seat}_{key}" for seat in _SEATS] for key in ("score", "net"))
_TRUMP_NUMBERS = ("declarer", "partner", "bid", "points", "multiplier", "doubler")
_TRUMP_TEXTS = ("result", "trumps", "called", "bidding", "kitty", "put_down")
_HUBEI_NUMBERS = ("points_1_3", "points_2_4")
_HUBEI_TEXTS = ("result", "sweep_1_3", "sweep_2_4", "order_out")


class DealLog:
    """The writer and reader of a CSV or Parquet log of deals. A match's last row also has its payments."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        numbers, texts = (_HUBEI_NUMBERS, _HUBEI_TEXTS) if settings.is_hubei else (_TRUMP_NUMBERS, _TRUMP_TEXTS)
        sheet = [f"{seat}_{key}" for key in ("taken", "score", "total") for seat in _SEATS]
        self._money = [*_NETS, "seat_fees"]
        self._schema = {
            **dict.fromkeys(("match", "deal", "first", *numbers), pl.Int64),
            **dict.fromkeys(texts, pl.String),
            **dict.fromkeys(sheet, pl.Int64),
            **dict.fromkeys((*self._money, *(f"{seat}_cards" for seat in _SEATS), "tricks"), pl.String),
        }

    def write(self, log: LogWriter, deals: Iterator[Deal]) -> None:
        while rows := list(map(self._row, islice(deals, _ROWS_AT_ONCE))):
            frame = pl.DataFrame(rows, self._schema)
            log.rows(frame.with_columns(pl.col(self._money).cast(money_type(self._settings.currency.places))))

    def _row(self, deal: Deal) -> dict[str, object]:
        by_seat = {
            "taken": deal.taken,
            "score": deal.scores,
            "total": deal.totals,
            "cards": map(" ".join, deal.hands),
        }
        return {
            **{"match": deal.match, "deal": deal.number, "first": deal.first},
            **(_hubei_cells(deal.form) if isinstance(deal.form, HubeiFinish) else _auction_cells(deal.form)),
            **{f"{seat}_{key}": each for key, row in by_seat.items() for seat, each in zip(_SEATS, row, strict=True)},
            **(self._settlement_cells(deal) if deal.ends_match else {}),
            "tricks": "; ".join(map(_trick_text, deal.tricks)) or None,
        }

    def _settlement_cells(self, deal: Deal) -> dict[str, str]:
        settled, fee = settle(self._settings, deal.totals), self._settings.seat_fee
        amounts = [*(settled.received - settled.paid - fee)[0].tolist(), PLAYERS * fee]
        return {
            key: f"{self._settings.currency.decimal(units):f}" for key, units in zip(self._money, amounts, strict=True)
        }

    def add_up(self, log: LogFile) -> LogTotals:
        """Read a finished log, and total its deals, scores and money for the reconciliation."""
        totals: Counter[str] = Counter()
        for frame in ROW_FORMATS[log.suffix].read(log.path, _SCORES, self._money, self._settings.currency.places):
            totals.update({"deals": frame.height, **frame.sum().row(0, named=True)})
        return totals


def _auction_cells(auction: Auction) -> dict[str, object]:
    bidding = ", ".join(f"p{seat} {bid or 'pass'}" for seat, bid in auction.calls)
    cells: dict[str, object] = {"bidding": bidding, "kitty": " ".join(auction.kitty), "result": "thrown_in"}
    if contract := auction.contract:
        cells |= {key: getattr(contract, key) for key in (*_TRUMP_NUMBERS, "trumps", "called")}
        cells |= {"result": labeled_result(contract.result).name, "put_down": " ".join(contract.put_down)}
    return cells


def _hubei_cells(finish: HubeiFinish) -> dict[str, object]:
    sweeps = [None if sweep is None else labeled_result(sweep).name for sweep in finish.sweeps]
    cells = (*finish.points, labeled_result(finish.result).name, *sweeps, " ".join(f"p{seat}" for seat in finish.order))
    return dict(zip((*_HUBEI_NUMBERS, *_HUBEI_TEXTS), cells, strict=True))


def _trick_text(trick: Trick) -> str:
    return ", ".join(f"p{move.seat} {' '.join(move.cards) or 'pass'}" for move in trick.moves)
