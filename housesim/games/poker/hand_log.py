"""A poker run's log, as hand histories or as one row per hand; and what it adds up to when it is read back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from decimal import Decimal
from typing import TYPE_CHECKING, Protocol

from housesim.contract import LogFile
from housesim.games.poker.accounts import LogTotals
from housesim.games.poker.driver import RecordedHand
from housesim.games.poker.hand_text import HandText
from housesim.games.poker.settings import Settings
from housesim.games.poker.sitting import Recorder
from housesim.records import phh

if TYPE_CHECKING:
    import polars as pl

_TAKINGS = ("rake", "fees", "jackpot_drop", "jackpot_paid")


class HandLog(Protocol):
    def writer(self) -> AbstractContextManager[Recorder]: ...

    def add_up(self) -> LogTotals: ...


def open_log(log: LogFile, settings: Settings) -> HandLog:
    return _Histories(log, settings) if log.suffix == ".phhs" else _Rows(log, settings)


class _Log:
    def __init__(self, log: LogFile, settings: Settings) -> None:
        self._log, self._settings = log, settings
        self._text = HandText(settings, len(settings.each_seat))


class _Histories(_Log):
    @contextmanager
    def writer(self) -> Iterator[Recorder]:
        with phh.writer(self._log.path) as write:
            yield lambda hands: write((hand.number, self._text.fields(hand, hand.seats)) for hand in hands)

    def add_up(self) -> LogTotals:
        scale = 10**self._settings.currency.places
        signs = {"starting_stacks": -1, "finishing_stacks": 1, "_fees": -1, "_jackpot_paid": 1}
        totals: Counter[str] = Counter()
        for hand in phh.read_numbers(self._log.path, ["seats", *signs, *(f"_{name}" for name in _TAKINGS)]):
            totals["hands"] += 1
            for name in _TAKINGS:
                totals[name] += int(sum(hand.get(f"_{name}", ()), Decimal()) * scale)
            for key, sign in signs.items():
                for seat, amount in zip(hand["seats"], hand.get(key, ()), strict=False):
                    totals[f"seat_{seat}_net"] += sign * int(amount * scale)
        return totals


class _Rows(_Log):
    def __init__(self, log: LogFile, settings: Settings) -> None:
        # Polars is slow to import, and hand histories do without it.
        from housesim.records.rows import ROW_FORMATS

        super().__init__(log, settings)
        self._format = ROW_FORMATS[log.suffix]
        self._seats = len(settings.each_seat)
        self._money = ["pot", *_TAKINGS, *(f"seat_{seat + 1}_net" for seat in range(self._seats))]

    @contextmanager
    def writer(self) -> Iterator[Recorder]:
        with self._format.writer(self._log.path) as write:
            yield lambda hands: write(self._frame(hands))

    def _frame(self, hands: Sequence[RecordedHand]) -> "pl.DataFrame":
        import polars as pl

        from housesim.records.rows import money_type

        schema = {"hand": pl.Int64, "variant": pl.String, "players": pl.Int64, "button": pl.Int64}
        texts = dict.fromkeys((*self._money, "actions"), pl.String)
        frame = pl.DataFrame(list(map(self._row, hands)), schema | texts, orient="row")
        return frame.with_columns(pl.col(self._money).cast(money_type(self._settings.currency.places)))

    def _row(self, hand: RecordedHand) -> list[object]:
        nets: list[str | None] = [None] * self._seats
        for player, seat in enumerate(hand.seats):
            nets[seat] = self._text.amount(hand.net(player))
        takings = map(
            self._text.amount, (hand.pot, hand.rake, sum(hand.fees), hand.jackpot_drop, sum(hand.jackpot_won))
        )
        variant = self._settings.variant[hand.variant].name
        return [
            hand.number,
            variant,
            len(hand.seats),
            hand.seats[-1] + 1,
            *takings,
            *nets,
            "; ".join(self._text.actions(hand)),
        ]

    def add_up(self) -> LogTotals:
        totals: Counter[str] = Counter()
        for frame in self._format.read(self._log.path, [], self._money, self._settings.currency.places):
            totals.update({"hands": frame.height, **frame.sum().row(0, named=True)})
        return totals
