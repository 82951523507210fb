"""Reads one sheet into a table log."""

import re
from functools import partial, reduce
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.core.words import quoted
from housesim.records.sheets.amounts import AmountReader
from housesim.records.sheets.coded import CodedColumn, Faults
from housesim.records.sheets.headers import Header
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetReader, SheetSummary
from housesim.records.sheets.times import DAY, NO_TIME, TimeColumn
from housesim.records.sheets.totals import SummedRows
from housesim.records.table_logs.cards_and_ids import STARTS_AS_CARDS, CardColumn, HandIdColumn, joined_ids
from housesim.records.table_logs.layout import CARD_COLUMNS, LogColumns
from housesim.records.table_logs.log import NO_SEAT, Columns, LogAction, TableLog, read_row_amounts

_TIMES = ("time", "date", "gaming_day")
_CODED = ("table", "dealer", "seat", "player", "meter")
_OF_A_SHOE = ("shoe", "split")
_METERS_AS_CLUES = 1_000
_EDGE = "\x1f"


class TableLogReader(SheetReader):
    """Reads one sheet of a table log, with a row for each seat in each hand, into a shared TableLog."""

    identity = ("hand", "time", "seat", "player_cards", "dealer_cards", "banker_cards", "board", "action")

    def __init__(
        self, log: TableLog, columns: LogColumns, summary: SheetSummary, options: ReadingOptions, is_typed: bool
    ) -> None:
        self._columns, self.money, self._amount_fields = columns, columns.money, (*columns.money, "action", "currency")
        super().__init__(summary, options, is_typed)
        self._log = log
        self._hands = HandIdColumn()
        self._times = {field: TimeColumn(field) for field in _TIMES}
        self._cards = {field: CardColumn(field, sizes) for field, sizes in columns.cards.items()}
        self._plain = (*_CODED, *_OF_A_SHOE * columns.is_from_a_shoe)
        self._coded = {field: CodedColumn() for field in (*self._plain, "row_amounts")}

    def _is_surely_a_record(self, header: Header) -> pl.Expr:
        return header.text("player_cards").str.contains(STARTS_AS_CARDS)

    def _add_records(self, header: Header, cells: pl.DataFrame) -> None:
        row_amounts = [header.text(field) for field in self._amount_fields if field in header.places]
        joined = pl.concat_str(pl.lit(str(self._headers.index(header))), *row_amounts, separator=_EDGE)
        texts = cells.select(*map(header.text, ("hand", *_TIMES, *self._cards, *self._plain)), row_amounts=joined)
        self._hands.add(texts["hand"])
        for field in _TIMES:
            self._times[field].add(texts[field])
        for field, cards in self._cards.items():
            cards.add(texts[field])
        for field, column in self._coded.items():
            column.add(texts[field])

    def finish(self) -> None:
        """Parse the collected cells, check any total rows, and add the valid rows to the log."""
        log, coded = self._log, self._coded
        times, faults = self._read_times()
        row_amounts, amounts, bad_amounts = self._read_row_amounts()
        meters, bad_meters = coded["meter"].read(partial(_meter, amounts), np.int64)
        numbers, digits, bad_ids = self._hands.read()
        seats, bad_seats = coded["seat"].read(_seat, np.uint16)
        cards = {field: column.read() for field, column in self._cards.items()}
        # A misdeal may have any cards, or too few.
        needs_cards = np.array(
            [*(each.action not in (LogAction.VOID, LogAction.CORRECTION) for each in log.row_amounts), True]
        )
        for _, bad_cards in cards.values():
            counts = needs_cards[row_amounts[bad_cards.rows]]
            faults.append(Faults(bad_cards.rows[counts], bad_cards.reasons.filter(counts)))
        shoes = splits = np.zeros(len(seats), np.uint8)
        if self._columns.is_from_a_shoe:
            shoes = coded["shoe"].read(log.shoes.number, np.uint32)[0]
            splits, bad_splits = coded["split"].read(partial(_seat, field="split"), np.uint16)
            faults.append(bad_splits)
        lines, is_valid = self._accepted([bad_ids, *faults, bad_seats, bad_amounts, bad_meters])
        named = {"table": log.tables, "dealer": log.dealers, "player": log.players}
        tables, dealers, players = (coded[field].read(names.number, np.uint32)[0] for field, names in named.items())
        series = self._hands.series
        who = (tables, dealers, seats, players)
        held = (cards[field][0] if field in cards else np.zeros(len(lines), np.uint8) for field in CARD_COLUMNS)
        part = Columns(
            lines, lines, series.codes, numbers, digits, times, *who, row_amounts, meters, shoes, splits, *held
        )
        places = np.flatnonzero(~is_valid)
        hands = joined_ids(series.texts.gather(series.codes[places]), numbers[places], digits[places])
        known = pl.DataFrame({"line": lines[places], "hand": hands, "number": numbers[places].astype(np.int64)})
        self.summary.rejected = self.summary.rejected.join(known, on="line", how="left", maintain_order="left")
        if not is_valid.all():
            part.keep(is_valid)
        if self._classifier.totals:
            written = pl.DataFrame(
                [dict.fromkeys(self.money) | each.by_field for each in log.row_amounts],
                dict.fromkeys(self.money, pl.Int64),
            )
            groups = {field: partial(names.series, getattr(part, field)) for field, names in named.items()}
            self._match_totals(SummedRows(part.line, part.row_amounts, written, groups), amounts)
        log.add(self.summary, part, series.texts)

    def _read_row_amounts(self) -> tuple[NDArray[Any], AmountReader, Faults]:
        fields = {
            str(number): [name for name in self._amount_fields if name in each.places]
            for number, each in enumerate(self._headers)
        }

        def cells_of(text: str) -> dict[str, str]:
            header, *cells = text.split(_EDGE)
            if len(cells) != len(fields.get(header, ())) or not cells:
                raise ValueError("this row holds a control character; delete it")
            return dict(zip(fields[header], cells, strict=True))

        column = self._coded["row_amounts"]
        written = column.texts.str.split(_EDGE).list.slice(1).explode(empty_as_null=False).unique().to_list()
        amounts = self._amount_reader([*written, *self._coded["meter"].texts.head(_METERS_AS_CLUES).to_list()])
        is_zero = self._options.blank_result_is_zero
        row_amounts, faults = column.read(
            lambda text: self._log.code_of(read_row_amounts(cells_of(text), self._columns, amounts, is_zero)), np.uint32
        )
        return row_amounts, amounts, faults

    def _read_times(self) -> tuple[NDArray[np.int64], list[Faults]]:
        """Each row's time in seconds since 1970. A date alone is taken as the start of that gaming day."""
        starts = self._options.gaming_day_starts
        day_start = starts.hour * 3600 + starts.minute * 60 + starts.second
        read = {
            field: column.read(self._options, self._line_numbers)
            for field, column in self._times.items()
            if not column.is_blank
        }
        if not read:
            return np.full(len(self._line_numbers), NO_TIME), []
        clocks = _first_known(
            [clocks for field, (_, clocks, _) in read.items() if field != "gaming_day" or len(read) == 1]
        )
        if "gaming_day" in read and len(read) > 1:
            days = read["gaming_day"][0]
            days += (days != NO_TIME) & (clocks != NO_TIME) & (clocks < day_start)
        days = _first_known([days for days, _, _ in read.values()])
        is_dated = days != NO_TIME
        self.summary.has_only_dates = bool(is_dated.any() and clocks.max(where=is_dated, initial=0) <= 0)
        clocks[(clocks == NO_TIME) | self.summary.has_only_dates] = day_start
        days *= DAY
        days += clocks
        days[~is_dated] = NO_TIME
        return days, [each for _, _, faults in read.values() for each in faults]


def _first_known(columns: list[NDArray[np.int64]]) -> NDArray[np.int64]:
    return reduce(lambda known, other: np.where(known == NO_TIME, other, known), columns)


def _meter(amounts: AmountReader, text: str) -> int:
    try:
        units = amounts.units(text) or 0
    except ValueError as error:
        raise ValueError(f"meter: {error}") from None
    if units < 0:
        raise ValueError(f"meter: {quoted(text.strip())} is negative")
    return units


def _seat(text: str, field: str = "seat") -> int:
    if not text.strip(" -\t"):
        return NO_SEAT
    if number := re.fullmatch(r"\s*(?:[a-z]{1,8}\W{0,2}|#)?([0-9]{1,3})(?:[.,]0+)?\s*", text, re.IGNORECASE):
        return int(number[1]) + 1
    raise ValueError(
        f"{field}: {quoted(text.strip())} is no {field} number; "
        f"to do without, write '{field}: none' in a --columns file"
    )
