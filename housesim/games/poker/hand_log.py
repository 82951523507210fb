"""A poker run's log, as hand histories or as one row per hand; and what it adds up to when it is read back."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

from housesim.game_interface import LogFile
from housesim.games.poker.accounts import LogTotals
from housesim.games.poker.driver import RecordedHand
from housesim.games.poker.hand_text import HandText
from housesim.games.poker.settings import Settings
from housesim.records import phh
from housesim.records.logs import LogWriter

if TYPE_CHECKING:
    import polars as pl

_TAKINGS = ("rake", "fees", "jackpot_drop", "jackpot_paid")


def log_format(suffix: str, settings: Settings) -> "_Histories | _Rows":
    return _Histories(settings) if suffix == ".phhs" else _Rows(settings)


class _Log:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._text = settings, HandText(settings, len(settings.each_seat))


class _Histories(_Log):
    def write(self, log: LogWriter, hands: Sequence[RecordedHand]) -> None:
        log.hands((hand.number, self._text.fields(hand, hand.seats)) for hand in hands)

    def add_up(self, log: LogFile) -> LogTotals:
        scale = 10**self._settings.currency.places
        signs = {"starting_stacks": -1, "finishing_stacks": 1, "_fees": -1, "_jackpot_paid": 1}
        totals: Counter[str] = Counter()
        for hand in phh.read_numbers(log.path, ["seats", *signs, *(f"_{name}" for name in _TAKINGS)]):
            totals["hands"] += 1
            for name in _TAKINGS:
                totals[name] += int(sum(hand.get(f"_{name}", ()), Decimal()) * scale)
            for key, sign in signs.items():
                for seat, amount in zip(hand["seats"], hand.get(key, ()), strict=False):
                    totals[f"seat_{seat}_net"] += sign * int(amount * scale)
        return totals


class _Rows(_Log):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._seats = len(settings.each_seat)
        self._money = ["pot", *_TAKINGS, *(f"seat_{seat + 1}_net" for seat in range(self._seats))]

    def write(self, log: LogWriter, hands: Sequence[RecordedHand]) -> None:
        log.rows(self._frame(hands))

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

    def add_up(self, log: LogFile) -> LogTotals:
        from housesim.records.rows import ROW_FORMATS

        totals: Counter[str] = Counter()
        for frame in ROW_FORMATS[log.suffix].read(log.path, [], self._money, self._settings.currency.places):
            totals.update({"hands": frame.height, **frame.sum().row(0, named=True)})
        return totals
