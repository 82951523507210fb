"""A poker run's log, as hand histories or as one row per hand; and what it adds up to when it is read back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Protocol

from housesim.contract import LogFile
from housesim.games.poker.accounts import LogTotals
from housesim.games.poker.notation import phh_actions, steps_of
from housesim.games.poker.settings import Settings
from housesim.games.poker.sitting import RecordedHand, Recorder
from housesim.games.poker.variants import Betting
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
        # Whole chips are written as whole numbers, which other tools then split in whole chips.
        is_whole = settings.chip % 10**settings.currency.places == 0
        self._amount = lru_cache(maxsize=1 << 16)(
            lambda units: (
                f"{settings.currency.decimal(units):.0f}" if is_whole else f"{settings.currency.decimal(units):f}"
            )
        )

    def _actions(self, hand: RecordedHand) -> Iterator[str]:
        return phh_actions(steps_of(hand, self._settings.variant[hand.variant]), self._amount)


class _Histories(_Log):
    @contextmanager
    def writer(self) -> Iterator[Recorder]:
        openings = [self._opening(index) for index in range(len(self._settings.variant))]
        with self._log.path.open("w", encoding="utf-8", newline="\n") as file:
            file.write(phh.HEADER)
            yield lambda hands: file.writelines(
                phh.format_hand(hand.number, openings[hand.variant] | self._fields(hand)) for hand in hands
            )

    def _opening(self, index: int) -> dict[str, str | Sequence[str]]:
        settings = self._settings
        variant = settings.variant[index]
        betting, stakes = settings.betting_of(variant), settings.stakes_of(variant)
        code = variant.phh_codes.get(betting)
        names = {"variant": code} if code else {"_variant": variant.name, "_betting": betting.value}
        sizes = {"bring_in": stakes.bring_in, "small_bet": stakes.small_bet, "big_bet": stakes.big_bet}
        if betting is not Betting.LIMIT:
            sizes = {"min_bet": settings.big_blind}
        return {
            **{key: f"'{name}'" for key, name in names.items()},
            "ante_trimming_status": "true",
            **{key: self._amount(units) for key, units in sizes.items() if units},
            **{f"_{key}": str(rule).lower() for key, rule in settings.rules.model_dump(exclude_defaults=True).items()},
            "seat_count": str(len(settings.each_seat)),
            **({} if settings.currency.code == "chips" else {"currency": f"'{settings.currency.code}'"}),
        }

    def _fields(self, hand: RecordedHand) -> dict[str, str | Sequence[str]]:
        amount = self._amount
        # Heads-up, the format applies the forced bets in reverse.
        order = -1 if len(hand.seats) == 2 else 1
        amounts = {
            "antes": hand.antes[::order],
            "blinds_or_straddles": hand.blinds[::order] if any(hand.blinds) else (),
            "starting_stacks": hand.starting_stacks,
            "finishing_stacks": hand.finishing_stacks,
            "winnings": hand.winnings,
            "_fees": hand.fees if any(hand.fees) else (),
            "_jackpot_paid": hand.jackpot_won if any(hand.jackpot_won) else (),
        }
        return {
            "hand": str(hand.number),
            "seats": [str(seat + 1) for seat in hand.seats],
            "players": [f"'P{seat + 1}'" for seat in hand.seats],
            "actions": [f"'{action}'" for action in self._actions(hand)],
            **{key: list(map(amount, units)) for key, units in amounts.items() if units},
            "_rake": amount(hand.rake),
            **({"_jackpot_drop": amount(hand.jackpot_drop)} if hand.jackpot_drop else {}),
        }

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
            nets[seat] = self._amount(hand.net(player))
        takings = map(self._amount, (hand.pot, hand.rake, sum(hand.fees), hand.jackpot_drop, sum(hand.jackpot_won)))
        variant = self._settings.variant[hand.variant].name
        return [
            hand.number,
            variant,
            len(hand.seats),
            hand.seats[-1] + 1,
            *takings,
            *nets,
            "; ".join(self._actions(hand)),
        ]

    def add_up(self) -> LogTotals:
        totals: Counter[str] = Counter()
        for frame in self._format.read(self._log.path, [], self._money, self._settings.currency.places):
            totals.update({"hands": frame.height, **frame.sum().row(0, named=True)})
        return totals
