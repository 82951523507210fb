"""Writes a house table's hand log, and reads it back for the reconciliation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
import polars as pl

from housesim.banked.accounts import LogTotals
from housesim.banked.conditions import BOARD, DEALER, EXTRA, PLAYER, bet_column, card_column
from housesim.banked.dealer import DealtHands, SimulatedTable, tally_of
from housesim.banked.shoes.hands import settle_hands
from housesim.banked.shoes.rounds import Rounds
from housesim.banked.shoes.table import ShoeTable
from housesim.banked.table import HouseTable
from housesim.banked.wagers import Payout
from housesim.cards.deck import CARD_NAMES, NOT_DRAWN
from housesim.cards.sets import Numbers
from housesim.engine.chunks import CHUNK_HANDS, Tally
from housesim.game_interface import LogFile
from housesim.records.logs import LogWriter
from housesim.records.rows import ROW_FORMATS, money_type

_ROWS_AT_ONCE = 140_000
_SIMULATED = "SIM"
_CARDS_PER_LOOKUP = 3


class LoggedTable:
    """A simulated table that also writes a row for each seat in each hand."""

    counts_events = False
    chunk_size = CHUNK_HANDS

    def __init__(self, table: HouseTable, log: LogWriter) -> None:
        self.table, self.log, self.simulated = table, log, SimulatedTable(table)
        self.step_size = min(_ROWS_AT_ONCE // len(table.seats), 2 * self.simulated.hands_at_once)
        self._seats = pl.select(
            # A simulated hand happens at no time of day.
            time=pl.lit(None, pl.String),
            table=_labels([_SIMULATED] * len(table.seats)),
            dealer=_labels([_SIMULATED] * len(table.seats)),
            seat=pl.Series([seat + 1 for seat in table.seats]),
            player=_labels([f"P{seat + 1}" for seat in table.seats]),
        )

    @cached_property
    def _settled(self) -> pl.DataFrame:
        """The bets, the action and the amount paid, for each outcome of each seat in turn."""
        table, rows = self.table, []
        for settlements in table.settlements:
            for outcome, payouts in zip(table.outcomes, settlements, strict=True):
                *stakes, paid = map(table.currency.decimal, self._amounts(payouts))
                rows.append((*stakes, outcome.path.action.value, paid))
        amount, staked = money_type(table.currency.places), (spot.name for spot in table.spots if spot.takes_stake)
        schema: dict[str, pl.DataType] = {**dict.fromkeys(staked, amount), "action": pl.String(), "paid": amount}
        settled = pl.DataFrame(rows, schema, orient="row")
        return settled.with_columns(action=_labels(settled["action"].to_list()))

    def open_chunk(self, seed: int, chunk: int) -> "_LoggedDealer":
        """The dealer of one chunk of a run, which logs each hand that it plays."""
        return _LoggedDealer(self, seed, chunk)

    def rows(self, dealt: DealtHands, first_hand: int) -> pl.DataFrame:
        """Some dealt hands as rows of a table log."""
        seats, hands = dealt.outcomes.shape
        if dealt.rounds and isinstance(self.table, ShoeTable):
            return self._shoe_rows(self.table, dealt, dealt.rounds, first_hand)
        hand, seat = np.repeat(np.arange(hands), seats), np.tile(np.arange(seats), hands)
        cards = {}
        for group in (PLAYER, DEALER, BOARD, EXTRA):
            rows_by_seat = np.array(
                [[row for (name, _), row in each.items() if name == group] for each in self.simulated.rows]
            )
            if rows_by_seat.size:
                cards[card_column(group)] = _cards_text([dealt.cards[each].T.ravel() for each in rows_by_seat.T])
        rows = self._who(hand + first_hand, seat).with_columns(**cards)
        rows = rows.hstack(self._settled[seat * len(self.table.outcomes) + dealt.outcomes.T.ravel()])
        if dealt.adjustments:
            rows = rows.with_columns(
                (pl.col("paid") + self._money(_adjustments(dealt).ravel())).cast(rows.schema["paid"])
            )
        return self._with_meter(rows, dealt, hand, seat)

    def _who(self, hand: Numbers, seat: Numbers) -> pl.DataFrame:
        return self._seats[seat].insert_column(0, pl.Series("hand", hand))

    def _with_meter(self, rows: pl.DataFrame, dealt: DealtHands, hand: Numbers, seat: Numbers) -> pl.DataFrame:
        if dealt.meter is None:
            return rows
        seats, hands = dealt.outcomes.shape
        readings = dealt.meter.at(np.repeat(np.arange(hands), seats)).reshape(hands, seats)
        for winner, reading in dealt.meter.won_at.items():
            readings[winner] = reading
        return rows.with_columns(meter=self._money(readings[hand, seat]))

    def _shoe_rows(self, table: ShoeTable, dealt: DealtHands, rounds: Rounds, first_hand: int) -> pl.DataFrame:
        """A row for each finished hand. A seat's first has its side bets, and whatever is not any one hand's."""
        hand, seat, split, kind, cards = rounds.hands
        of_seats, of_hands = self._shoe_amounts
        amounts = of_seats[seat, dealt.outcomes[seat, hand]] * (split == 0)[:, None] + of_hands[seat, kind]
        if dealt.adjustments:
            amounts[:, -1] += _spread_over_hands(_adjustments(dealt)[hand, seat], amounts[:, -1], split)
        rows, staked = self._who(hand + first_hand, seat), [spot for spot in table.spots if spot.takes_stake]
        if table.drawing.cut:
            # A shoe is named after the first hand that it dealt.
            shoes = rounds.shoes[hand].astype(np.int64) + (first_hand - 1) // CHUNK_HANDS * CHUNK_HANDS
            rows.insert_column(rows.get_column_index("seat"), pl.Series("shoe", shoes))
        actions = pl.Series([str(each.action) for each in table.kinds_of_hand])
        rows = rows.with_columns(
            **({"split": pl.Series(split + 1)} if table.kinds_of_hand else {}),
            **{card_column(group): _cards_text(list(each)) for group, each in cards.items()},
            **{bet_column(spot.name): self._money(each) for spot, each in zip(staked, amounts.T, strict=False)},
            **({"action": actions.gather(kind)} if table.kinds_of_hand else {}),
            paid=self._money(amounts[:, -1]),
        )
        return self._with_meter(rows, dealt, hand, seat)

    @cached_property
    def _shoe_amounts(self) -> tuple[Numbers, Numbers]:
        """`[seat, outcome, column]` for a seat as a whole, and `[seat, kind, column]` for each of its hands."""
        table = self.table
        assert isinstance(table, ShoeTable)
        of_each_hand, opening = table.drawing.bets_of_each_hand, table.rules.base_bet.name
        of_seats = [
            [self._amounts([each for each in payouts if each.spot.name not in of_each_hand]) for payouts in settlements]
            for settlements in table.settlements
        ]
        free, nothing = table.rules.without_cap, self._amounts([])
        of_hands = [
            [self._amounts(settle_hands(free, [hand], {opening: bets.get(opening, 0)})) for hand in table.kinds_of_hand]
            or [nothing]
            for bets in table.seat_bets
        ]
        return np.array(of_seats, np.int64), np.array(of_hands, np.int64)

    def _amounts(self, payouts: Sequence[Payout]) -> list[int]:
        """The stake on each spot that takes one, and then all that was paid."""
        staked = (spot for spot in self.table.spots if spot.takes_stake)
        stakes = [sum(each.staked for each in payouts if each.spot == spot) for spot in staked]
        return [*stakes, sum(each.paid for each in payouts)]

    def _money(self, units: Numbers) -> pl.Expr:
        currency = self.table.currency
        amounts = pl.lit(pl.Series(units)).cast(pl.Decimal(38, currency.places)) * currency.decimal(1)
        return amounts.cast(money_type(currency.places))


def _labels(texts: Sequence[str]) -> pl.Series:
    """Texts that many rows repeat, as an Enum. That takes a byte for each row, where a string takes sixteen."""
    return pl.Series(texts, dtype=pl.Enum(sorted(set(texts))))


def _cards_text(cards: Sequence[Numbers]) -> pl.Expr:
    """`cards[position][row]` as the text of each row. Looking up several cards at once is quicker than joining them."""
    parts = []
    for start in range(0, len(cards), _CARDS_PER_LOOKUP):
        some, index = cards[start : start + _CARDS_PER_LOOKUP], np.zeros(len(cards[0]), np.uint32)
        for each in some:
            index = index * (NOT_DRAWN + 1) + each.astype(np.uint32)
        parts.append(pl.lit(_texts_of_all(len(some))[index]))
    return _joined(parts) if len(parts) > 1 else parts[0].fill_null("")


@cache
def _texts_of_all(count: int) -> pl.Series:
    """The text of every series of `count` cards, each of which may be NOT_DRAWN. It is null if they all are."""
    names = pl.Series([*CARD_NAMES, None])
    cards = np.indices([len(names)] * count).reshape(count, -1)
    return pl.select(_joined([pl.lit(names[each]) for each in cards]).replace("", None)).to_series().rechunk()


def _joined(texts: Sequence[pl.Expr]) -> pl.Expr:
    return pl.concat_str(texts, separator=" ", ignore_nulls=True)


def _adjustments(dealt: DealtHands) -> Numbers:
    """`[deal, seat]`: what the cap, the envy prizes and the meter add to a seat's payouts."""
    more = np.zeros(dealt.outcomes.shape[::-1], np.int64)
    for each in dealt.adjustments.values():
        more[each.hands] += each.winnings.sum(axis=2)
    return more


def _spread_over_hands(of_seat: Numbers, paid: Numbers, split: Numbers) -> Numbers:
    """Each hand's part of its seat's adjustment. The first takes it all, unless it was paid too little."""
    parts = of_seat * (split == 0)
    for number in range(1, int(split.max()) + 1):
        earlier = np.flatnonzero(split == number) - 1
        parts[earlier + 1] = np.minimum(paid[earlier] + parts[earlier], 0)
        parts[earlier] -= parts[earlier + 1]
    return np.asarray(parts)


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
    names = {bet_column(spot.name): spot.name for spot in table.spots if spot.takes_stake} | {"paid": "paid"}
    rows = 0
    sums: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for frame in ROW_FORMATS[log.suffix].subtotals(log.path, "seat", list(names), table.currency.places):
        for seat, count, *amounts in frame.iter_rows():
            rows += count
            sums[seat].update(dict(zip(names.values(), amounts, strict=True)))
    return LogTotals(rows, dict(sums))
