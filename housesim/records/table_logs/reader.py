"""Reads one sheet into a table log."""

import re
from functools import lru_cache, partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.core.cards import CARD_NAMES, parse_cards
from housesim.core.packed_cards import NO_CARDS, pack
from housesim.core.words import quoted
from housesim.records.sheets.amounts import AmountReader
from housesim.records.sheets.coded import CodedColumn, Faults
from housesim.records.sheets.headers import CARDS_IN_A_HAND, Header
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetAccount, SheetReader
from housesim.records.sheets.times import DAY, NO_TIME, TimeColumn
from housesim.records.sheets.totals import Addends
from housesim.records.table_logs.hand_ids import HandIdColumn
from housesim.records.table_logs.layout import MONEY
from housesim.records.table_logs.log import NO_SEAT, Columns, TableLog
from housesim.records.table_logs.terms import LogAction, read_terms

_STARTS_AS_CARDS = r"(?i)^\W{0,3}([2-9tjqka]|10) ?[cdhs♣♦♥♠♧♢♡♤]\W{0,4}([2-9tjqka]|10)"
_NOT_SHOWN = re.compile(r"[\W_x]*|(n/?a|none|null|nan|unknown|muck(ed)?|fold(ed)?|not shown|void|\W)+", re.IGNORECASE)
_TERMS = (*MONEY, "action", "currency")
_TIMES = ("time", "date", "gaming_day")
_CODED = ("table", "dealer", "seat", "player", "player_cards", "dealer_cards")
_CARDS = {name: card for card, name in enumerate(CARD_NAMES)}
_EDGE = "\x1f"


class TableLogReader(SheetReader):
    money = MONEY
    identity = ("hand", "time", "seat", "player_cards", "dealer_cards", "action")

    def __init__(self, log: TableLog, account: SheetAccount, options: ReadingOptions, is_typed: bool) -> None:
        super().__init__(account, options, is_typed)
        self._log = log
        self._hands = HandIdColumn()
        self._times = {field: TimeColumn(field) for field in _TIMES}
        self._coded = {field: CodedColumn() for field in (*_CODED, "terms")}

    def _is_surely_a_record(self, header: Header) -> pl.Expr:
        return header.text("player_cards").str.contains(_STARTS_AS_CARDS)

    def _add_records(self, header: Header, cells: pl.DataFrame) -> None:
        terms = [header.text(field) for field in _TERMS if field in header.places]
        joined = pl.concat_str(pl.lit(str(self._headers.index(header))), *terms, separator=_EDGE)
        texts = cells.select(*map(header.text, ("hand", *_TIMES, *_CODED)), terms=joined)
        self._hands.add(texts["hand"])
        for field in _TIMES:
            self._times[field].add(texts[field])
        for field, column in self._coded.items():
            column.add(texts[field])

    def finish(self) -> None:
        log, coded = self._log, self._coded
        times, faults = self._read_times()
        terms, amounts, bad_terms = self._read_terms()
        numbers, digits, bad_ids = self._hands.read()
        seats, bad_seats = coded["seat"].read(_seat, np.uint16)
        own, bad_own = coded["player_cards"].read(partial(_cards, "player_cards"), np.uint32)
        dealers, bad_dealers = coded["dealer_cards"].read(partial(_cards, "dealer_cards"), np.uint32)
        # A misdeal may have any cards, or too few.
        needs_cards = np.array(
            [*(each.action not in (LogAction.VOID, LogAction.CORRECTION) for each in log.terms), True]
        )
        for bad_cards in (bad_own, bad_dealers):
            counts = needs_cards[terms[bad_cards.rows]]
            faults.append(Faults(bad_cards.rows[counts], bad_cards.reasons.filter(counts)))
        lines, is_sound = self._accepted([bad_ids, *faults, bad_seats, bad_terms])
        named = {"table": log.tables, "dealer": log.dealers, "player": log.players}
        tables, croupiers, players = (coded[field].read(names.number, np.uint32)[0] for field, names in named.items())
        series = self._hands.series
        part = Columns(
            lines, lines, series.codes, numbers, digits, times, tables, croupiers, seats, players, own, dealers, terms
        )
        if not is_sound.all():
            part.keep(is_sound)
        if self._sifter.totals:
            written = pl.DataFrame(
                [dict.fromkeys(MONEY) | each.amounts for each in log.terms], dict.fromkeys(MONEY, pl.Int64)
            )
            groups = {field: partial(names.series, getattr(part, field)) for field, names in named.items()}
            self._check_totals(Addends(part.line, part.terms, written, groups), amounts)
        log.add(self.account, part, series.texts)

    def _read_terms(self) -> tuple[NDArray[Any], AmountReader, Faults]:
        fields = {
            str(number): [name for name in _TERMS if name in each.places] for number, each in enumerate(self._headers)
        }

        def cells_of(text: str) -> dict[str, str]:
            header, *cells = text.split(_EDGE)
            if len(cells) != len(fields.get(header, ())) or not cells:
                raise ValueError("this row holds a control character; delete it")
            return dict(zip(fields[header], cells, strict=True))

        column = self._coded["terms"]
        amounts = self._amount_reader(
            column.texts.str.split(_EDGE).list.slice(1).explode(empty_as_null=False).unique().to_list()
        )
        is_zero = self._options.blank_result_is_zero
        terms, faults = column.read(
            lambda text: self._log.code_of(read_terms(cells_of(text), amounts, is_zero)), np.uint32
        )
        return terms, amounts, faults

    def _read_times(self) -> tuple[NDArray[np.int64], list[Faults]]:
        """A date with no time of day is taken for a gaming day, and so is given the time at which that starts."""
        starts = self._options.gaming_day_starts
        cut_off = starts.hour * 3600 + starts.minute * 60 + starts.second
        days = clocks = np.full(len(self._hands.series.codes), NO_TIME)
        faults: list[Faults] = []
        for field, column in self._times.items():
            if not column.is_blank:
                more_days, more_clocks, more_faults = column.read(self._options, self._line_numbers)
                faults += more_faults
                if field == "gaming_day":
                    more_days += (more_days != NO_TIME) & (clocks != NO_TIME) & (clocks < cut_off)
                else:
                    clocks = np.where(clocks == NO_TIME, more_clocks, clocks)
                days = np.where(days == NO_TIME, more_days, days)
        is_dated = days != NO_TIME
        self.account.has_times = bool(is_dated.any())
        self.account.has_dates_alone = self.account.has_times and bool((clocks[is_dated] <= 0).all())
        clocks[(clocks == NO_TIME) | self.account.has_dates_alone] = cut_off
        return np.where(is_dated, days * DAY + clocks, NO_TIME), faults


def _seat(text: str) -> int:
    if not text.strip(" -\t"):
        return NO_SEAT
    if number := re.fullmatch(r"\s*(?:[a-z]{1,8}\W{0,2}|#)?([0-9]{1,3})(?:[.,]0+)?\s*", text, re.IGNORECASE):
        return int(number[1]) + 1
    raise ValueError(f"seat: {quoted(text.strip())} is no seat number")


def _cards(field: str, text: str) -> int:
    try:
        return _packed(text)
    except ValueError as error:
        raise ValueError(f"{field}: {error}") from None


@lru_cache(maxsize=1 << 18)
def _packed(text: str) -> int:
    if len(usual := text.split(" ")) == CARDS_IN_A_HAND and _CARDS.keys() >= set(usual):
        return pack([_CARDS[name] for name in usual])
    if len(text) < 40 and _NOT_SHOWN.fullmatch(text):
        return NO_CARDS
    cards = parse_cards(re.sub(r"""[\[\](){}'"/|.]""", " ", text).strip())
    if len(cards) != CARDS_IN_A_HAND:
        raise ValueError(f"{quoted(text.strip())} is not three cards")
    return pack(cards)
