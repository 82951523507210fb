"""Writes a cash table's hands as Poker Hand Histories (PHH) or one row each, and totals the log when read back."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from housesim.cards.deck import CARD_NAMES
from housesim.core.hand_events import FIELD_MASK, PLAYER_SHIFT, VALUE_SHIFT, unpacked
from housesim.core.money import Currency
from housesim.game_interface import LogFile
from housesim.games.poker.kernel.state import Move
from housesim.games.poker.kernel.steps import write_steps
from housesim.games.poker.kernel_runner import RecordedHand
from housesim.games.poker.results import LogTotals
from housesim.games.poker.settings import Settings
from housesim.games.poker.variants import Betting, Variant
from housesim.records import phh
from housesim.records.logs import LogWriter

if TYPE_CHECKING:
    import polars as pl


_PLAIN_ACTIONS = {Move.FOLD: "f", Move.CALL: "cc", Move.BRING_IN: "pb"}

HistoryFields = dict[str, str]
"""The fields of one Poker Hand History, with their values as TOML text."""

_MAX_REMEMBERED = 1 << 16
_TAKINGS = ("rake", "fees", "jackpot_drop", "jackpot_paid")


class Step(NamedTuple):
    """One move of a hand. Cards that go to one player, or to the board, at one time are a single step."""

    move: Move
    player: int
    cards: list[int]
    total: int = 0


def steps_of(hand: RecordedHand, variant: Variant) -> list[Step]:
    """A recorded hand's moves as steps, with the cards shown where a showdown calls for it."""
    return list(map(_unpacked_step, _packed_steps(hand, variant)))


def _packed_steps(hand: RecordedHand, variant: Variant) -> list[int]:
    steps = np.empty(len(hand.moves) + 2 * len(hand.seats), np.int64)
    count = write_steps(hand.moves, len(hand.seats), variant.is_stud, variant.has_draws, steps)
    packed: list[int] = steps[:count].tolist()
    return packed


def _unpacked_step(step: int) -> Step:
    move, player, value = Move(step & FIELD_MASK), step >> PLAYER_SHIFT & FIELD_MASK, step >> VALUE_SHIFT
    return Step(move, player, unpacked(value)) if move >= Move.DISCARD else Step(move, player, [], value)


def phh_action(step: Step, amount: Callable[[int], str]) -> str:
    """A step as a Poker Hand History action, such as "p1 cbr 20". `amount` writes an amount as text."""
    move, player, cards, total = step
    names = "".join([CARD_NAMES[card] for card in cards])
    if move in _PLAIN_ACTIONS:
        return f"p{player + 1} {_PLAIN_ACTIONS[move]}"
    if move is Move.DEAL:
        return f"d dh p{player + 1} {names}"
    if move is Move.DEAL_BOARD:
        return f"d db {names}"
    if move is Move.RAISE:
        return f"p{player + 1} cbr {amount(total)}"
    return f"p{player + 1} {'sm' if move is Move.SHOW else 'sd'} {names}".rstrip()


@cache
def _writers(currency: Currency, is_whole: bool) -> tuple[Callable[[int], str], Callable[[int], str]]:
    """Functions that write an amount and a packed step. The same few recur, so both remember their results."""
    amount = lru_cache(_MAX_REMEMBERED)(lambda units: format(currency.decimal(units), ".0f" if is_whole else "f"))
    return amount, lru_cache(_MAX_REMEMBERED)(lambda step: phh_action(_unpacked_step(step), amount))


@lru_cache(_MAX_REMEMBERED)
def _numbered(numbers: tuple[int, ...], pattern: str) -> str:
    """Numbers that count from 0 as a TOML list of those that count from 1, each put into `pattern`."""
    return phh.format_list(pattern.format(number + 1) for number in numbers)


class HandHistoryFormatter:
    """Formats the hands played at one set of stakes as Poker Hand Histories."""

    def __init__(self, settings: Settings, seat_count: int) -> None:
        self._settings, self._seat_count = settings, seat_count
        # Whole chips are written as whole numbers, which other tools then split in whole chips.
        self.amount, self._action = _writers(settings.currency, settings.chip % 10**settings.currency.places == 0)
        self._headers = list(map(self._header, settings.variant))

    def actions(self, hand: RecordedHand) -> Iterator[str]:
        """A hand's actions in Poker Hand History notation."""
        return map(self._action, _packed_steps(hand, self._settings.variant[hand.variant]))

    def fields(self, hand: RecordedHand, players: Sequence[int]) -> HistoryFields:
        """A hand's whole history. `players` has the number, from 0, by which each player is named."""
        amount = self.amount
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
            **self._headers[hand.variant],
            **({"ante_trimming_status": "false"} if hand.antes_are_dead else {}),
            "hand": str(hand.number),
            "seats": _numbered(tuple(hand.seats), "{}"),
            "players": _numbered(tuple(players), "'P{}'"),
            "actions": "['" + "', '".join(self.actions(hand)) + "']",
            **{key: phh.format_list(map(amount, units)) for key, units in amounts.items() if units},
            "_rake": amount(hand.rake),
            **({"_jackpot_drop": amount(hand.jackpot_drop)} if hand.jackpot_drop else {}),
        }

    def _header(self, variant: Variant) -> HistoryFields:
        settings = self._settings
        betting, stakes = settings.betting_of(variant), settings.stakes_of(variant)
        code = variant.phh_codes.get(betting)
        names = {"variant": code} if code else {"_variant": variant.name, "_betting": betting.value}
        sizes = {"bring_in": stakes.bring_in, "small_bet": stakes.small_bet, "big_bet": stakes.big_bet}
        if betting is not Betting.LIMIT:
            sizes = {"min_bet": settings.big_blind}
        return {
            **{key: f"'{name}'" for key, name in names.items()},
            "ante_trimming_status": "true",
            **{key: self.amount(units) for key, units in sizes.items() if units},
            **{f"_{key}": str(rule).lower() for key, rule in settings.rules.model_dump(exclude_defaults=True).items()},
            "seat_count": str(self._seat_count),
            **({} if settings.currency.code == "chips" else {"currency": f"'{settings.currency.code}'"}),
        }


def log_format(suffix: str, settings: Settings) -> "_Histories | _Rows":
    """The writer and reader of a cash table's log: hand histories for `.phhs`, and otherwise one row per hand."""
    return _Histories(settings) if suffix == ".phhs" else _Rows(settings)


class _Log:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._text = settings, HandHistoryFormatter(settings, len(settings.each_seat))


class _Histories(_Log):
    """A log of Poker Hand Histories. `add_up` reads it back for the reconciliation."""

    def write(self, log: LogWriter, hands: Sequence[RecordedHand]) -> None:
        log.hands((hand.number, self._text.fields(hand, hand.seats)) for hand in hands)

    def add_up(self, log: LogFile) -> LogTotals:
        signs = {"starting_stacks": -1, "finishing_stacks": 1, "_fees": -1, "_jackpot_paid": 1}
        scales = dict.fromkeys([*signs, *(f"_{name}" for name in _TAKINGS)], 10**self._settings.currency.places)
        totals, nets = Counter[str](), defaultdict[int, int](int)
        for hand in phh.read_numbers(log.path, {"seats": 1, **scales}):
            totals["hands"] += 1
            for key, amounts in hand.items():
                if key[1:] in _TAKINGS:
                    totals[key[1:]] += sum(amounts)
                if sign := signs.get(key):
                    for seat, amount in zip(hand["seats"], amounts, strict=False):
                        nets[seat] += sign * amount
        totals.update({f"seat_{seat}_net": net for seat, net in nets.items()})
        return totals


class _Rows(_Log):
    """A CSV or Parquet log with one row per hand. `add_up` reads it back for the reconciliation."""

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
