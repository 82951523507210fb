"""Writes a cash table's hands as Poker Hand Histories (PHH) or one row each, and totals the log when read back."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from housesim.cards.deck import CARD_NAMES
from housesim.game_interface import LogFile
from housesim.games.poker.kernel.state import Move
from housesim.games.poker.kernel_runner import RecordedHand
from housesim.games.poker.results import LogTotals
from housesim.games.poker.scripted_hand import cards_in
from housesim.games.poker.settings import Settings
from housesim.games.poker.variants import Betting, Variant
from housesim.records import phh
from housesim.records.logs import LogWriter

if TYPE_CHECKING:
    import polars as pl


_MOVES = tuple(Move)
_DEALS = (Move.DEAL, Move.DEAL_BOARD)
_FLOP_CARDS = 3
_PLAIN_ACTIONS = {Move.FOLD: "f", Move.CALL: "cc", Move.BRING_IN: "pb"}

HistoryFields = dict[str, str | Sequence[str]]
"""The fields of one Poker Hand History, with their values as TOML text."""

_TAKINGS = ("rake", "fees", "jackpot_drop", "jackpot_paid")


class Step(NamedTuple):
    """One move of a hand. Cards that go to one player, or to the board, at one time are a single step."""

    move: Move
    player: int
    cards: list[int]
    total: int = 0


def steps_of(hand: RecordedHand, variant: Variant) -> list[Step]:
    """A recorded hand's moves as steps, with the cards shown where a showdown calls for it."""
    steps: list[Step] = []
    board_cards = 0
    for number, player, value in hand.moves:
        move = _MOVES[number]
        if move in _DEALS:
            board_cards += move is Move.DEAL_BOARD
            goes_on = steps and steps[-1].move is move and steps[-1].player == player
            if goes_on and (move is Move.DEAL or board_cards <= _FLOP_CARDS):
                steps[-1].cards.append(value)
            else:
                steps.append(Step(move, player, [value]))
        else:
            steps.append(
                Step(move, player, cards_in(value), 0) if move is Move.DISCARD else Step(move, player, [], value)
            )
    players = len(hand.seats)
    if players - sum(step.move is Move.FOLD for step in steps) < 2:
        return steps
    # When nobody can bet any more, the cards are turned up before the rest are dealt.
    closed = len(steps)
    while not variant.has_draws and closed > players and steps[closed - 1].move in _DEALS:
        closed -= 1
    shown_again = _shows(steps) if variant.is_stud and closed < len(steps) else ()
    return [*steps[:closed], *_shows(steps[:closed]), *steps[closed:], *shown_again]


def _shows(steps: Sequence[Step]) -> list[Step]:
    held: dict[int, list[int]] = {}
    for move, player, cards, _ in steps:
        if move is Move.DEAL:
            held[player] = held.get(player, []) + cards
        elif move is Move.DISCARD:
            held[player] = [card for card in held[player] if card not in cards]
        elif move is Move.FOLD:
            del held[player]
    return [Step(Move.SHOW, player, cards) for player, cards in held.items()]


def phh_actions(steps: Sequence[Step], amount: Callable[[int], str]) -> Iterator[str]:
    """A hand's steps as Poker Hand History actions, such as "p1 cbr 20". `amount` writes an amount as text."""
    for move, player, cards, total in steps:
        names = "".join([CARD_NAMES[card] for card in cards])
        if move in _PLAIN_ACTIONS:
            yield f"p{player + 1} {_PLAIN_ACTIONS[move]}"
        elif move is Move.DEAL:
            yield f"d dh p{player + 1} {names}"
        elif move is Move.DEAL_BOARD:
            yield f"d db {names}"
        elif move is Move.RAISE:
            yield f"p{player + 1} cbr {amount(total)}"
        else:
            yield f"p{player + 1} {'sm' if move is Move.SHOW else 'sd'} {names}".rstrip()


class HandHistoryFormatter:
    """Formats the hands played at one set of stakes as Poker Hand Histories."""

    def __init__(self, settings: Settings, seat_count: int) -> None:
        self._settings, self._seat_count = settings, seat_count
        # Whole chips are written as whole numbers, which other tools then split in whole chips.
        is_whole = settings.chip % 10**settings.currency.places == 0
        self.amount = lru_cache(maxsize=1 << 16)(
            lambda units: format(settings.currency.decimal(units), ".0f" if is_whole else "f")
        )
        self._headers = list(map(self._header, settings.variant))

    def actions(self, hand: RecordedHand) -> Iterator[str]:
        """A hand's actions in Poker Hand History notation."""
        return phh_actions(steps_of(hand, self._settings.variant[hand.variant]), self.amount)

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
            "seats": [str(seat + 1) for seat in hand.seats],
            "players": [f"'P{player + 1}'" for player in players],
            "actions": [f"'{action}'" for action in self.actions(hand)],
            **{key: list(map(amount, units)) for key, units in amounts.items() if units},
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
