"""Reads one sheet into a table log."""

import re
from functools import partial, reduce
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.core.words import quoted
from housesim.records.sheets.amounts import AmountReader
from housesim.records.sheets.coded import CodedColumn, Faults, untouched_zeros
from housesim.records.sheets.headers import Header
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetReader, SheetSummary
from housesim.records.sheets.times import DAY, NO_TIME, TimeColumn
from housesim.records.sheets.totals import SummedRows
from housesim.records.table_logs.cards_and_ids import STARTS_AS_CARDS, CardColumn, HandIdColumn, joined_ids
from housesim.records.table_logs.layout import CARD_COLUMNS, LogColumns
from housesim.records.table_logs.log import NO_REJECTED_HANDS, NO_SEAT, Columns, LogAction, TableLog, read_row_amounts

_TIMES = ("time", "date", "gaming_day")
_CODED = ("table", "dealer", "seat", "player", "meter")
_OF_A_SHOE = ("shoe", "split")
_METERS_AS_CLUES = 1_000
_HOUR = 3600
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
        joined = pl.format(_EDGE.join([str(self._headers.index(header)), *["{}"] * len(row_amounts)]), *row_amounts)
        fields = ("hand", *self._cards, *(field for field in (*_TIMES, *self._plain) if field in header.places))
        texts = cells.select(*map(header.text, fields), row_amounts=joined)
        self._hands.add(texts["hand"])
        for field, cards in self._cards.items():
            cards.add(texts[field])
        for field, column in (self._times | self._coded).items():
            if field in texts:
                column.add(texts[field])
            else:
                column.add_blanks(texts.height)

    def _keep(self, rows: slice) -> None:
        self._hands = self._hands.part(rows)
        self._times = {field: column.part(rows) for field, column in self._times.items() if field in self._fields}
        self._cards = {field: column.part(rows) for field, column in self._cards.items()}
        self._coded = {field: column.part(rows) for field, column in self._coded.items()}

    @property
    def _fields(self) -> set[str]:
        return {field for header in self._headers for field in header.places}

    def finish(self) -> None:
        """Parse the collected cells, check any total rows, and add the valid rows to the log."""
        log, coded = self._log, self._coded
        times, faults = self._read_times()
        row_amounts, amounts, bad_amounts = self._read_row_amounts()
        meters, bad_meters = coded["meter"].read(partial(_meter, amounts), np.int64, way=amounts.style)
        numbers, digits, bad_ids = self._hands.read()
        seats, bad_seats = coded["seat"].read(_seat, np.uint16)
        cards = {field: column.read() for field, column in self._cards.items()}
        # A misdeal may have any cards, or too few.
        for bad_cards in (each for _, each in cards.values() if len(each.rows)):
            codes, places = np.unique(row_amounts[bad_cards.rows], return_inverse=True)
            actions = [log.row_amounts[code].action if log.row_amounts else None for code in codes.tolist()]
            needs_cards = np.array([each not in (LogAction.VOID, LogAction.CORRECTION) for each in actions])
            faults.append(bad_cards.only(needs_cards[places] | np.isin(bad_cards.rows, bad_amounts.rows)))
        shoes = splits = untouched_zeros(len(seats), np.uint8)
        if self._columns.is_from_a_shoe:
            shoes = coded["shoe"].read(log.shoes.number, np.uint32)[0]
            splits, bad_splits = coded["split"].read(partial(_seat, field="split"), np.uint16)
            faults.append(bad_splits)
        lines, is_valid = self._accepted([bad_ids, *faults, bad_seats, bad_amounts, bad_meters])
        named = {"table": log.tables, "dealer": log.dealers, "player": log.players}
        tables, dealers, players = (coded[field].read(names.number, np.uint32)[0] for field, names in named.items())
        series = self._hands.series
        who = (tables, dealers, seats, players)
        held = (cards[field][0] if field in cards else untouched_zeros(len(lines), np.uint8) for field in CARD_COLUMNS)
        part = Columns(
            lines, lines, series.codes, numbers, digits, times, *who, row_amounts, meters, shoes, splits, *held
        )
        self.summary.rejected = self._rejected_with_hands(part, ~is_valid)
        if not is_valid.all():
            part.keep(np.flatnonzero(is_valid))
        if self._classifier.totals:
            groups = {field: partial(names.series, getattr(part, field)) for field, names in named.items()}
            self._match_totals(SummedRows(part.line, *self._as_written(part.row_amounts), groups), amounts)
        log.add(self.summary, part, series.texts)

    def _rejected_with_hands(self, part: Columns, is_rejected: NDArray[np.bool_]) -> pl.DataFrame:
        if not self.summary.rejected.height:
            return NO_REJECTED_HANDS
        numbers, series = part.number[is_rejected], self._hands.series.texts.gather(part.series[is_rejected])
        hands = joined_ids(series, numbers, part.digits[is_rejected])
        known = pl.DataFrame({"line": part.line[is_rejected], "hand": hands, "number": numbers.astype(np.int64)})
        return self.summary.rejected.join(known, on="line", how="left", maintain_order="left")

    def _as_written(self, row_amounts: NDArray[Any]) -> tuple[NDArray[Any], pl.DataFrame]:
        """The distinct amounts of some rows in the fields that have a total, and each row's index into them."""
        codes = np.unique(row_amounts)
        each_set = [self._log.row_amounts[code].by_field for code in codes.tolist()]
        fields = [field for field in self.money if any(field in total.amounts for total in self._classifier.totals)]
        written = pl.DataFrame([pl.Series(field, [each.get(field) for each in each_set], pl.Int64) for field in fields])
        if self._options.net_is_the_houses and "net" in fields:
            written = written.with_columns(-pl.col("net"))
        return np.searchsorted(codes, row_amounts), written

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
        written = {cell for text in column.own_texts().values() for cell in text.split(_EDGE)[1:]}
        amounts = self._amount_reader([*written, *self._coded["meter"].own_texts(_METERS_AS_CLUES).values()])
        row_amounts, faults = column.read(
            lambda text: self._log.code_of(read_row_amounts(cells_of(text), self._columns, amounts, self._options)),
            np.uint32,
            way=amounts.style,
        )
        return row_amounts, amounts, faults

    def _read_times(self) -> tuple[NDArray[np.int64], list[Faults]]:
        """Each row's time in seconds since 1970. A date alone is taken as the start of that gaming day."""
        day_start = self._options.day_start
        read = {
            field: column.read(self._options, self._line_numbers)
            for field, column in self._times.items()
            if not column.is_blank
        }
        if not read:
            return np.broadcast_to(np.int64(NO_TIME), len(self._line_numbers)), []
        clocks = _first_known(
            [clocks for field, (_, clocks, _) in read.items() if field != "gaming_day" or len(read) == 1]
        )
        if "gaming_day" in read and len(read) > 1:
            days = read["gaming_day"][0]
            if "date" not in self.summary.taken or self._is_a_gaming_day(days, clocks, day_start):
                days += (days != NO_TIME) & (clocks != NO_TIME) & (clocks < day_start)
        days = _first_known([days for days, _, _ in read.values()])
        is_dated = days != NO_TIME
        self.summary.has_only_dates = bool(is_dated.any() and clocks.max(where=is_dated, initial=0) <= 0)
        clocks[(clocks == NO_TIME) | self.summary.has_only_dates] = day_start
        days *= DAY
        days += clocks
        days[~is_dated] = NO_TIME
        return days, [each for _, _, faults in read.values() for each in faults]

    def _is_a_gaming_day(self, days: NDArray[np.int64], clocks: NDArray[np.int64], day_start: int) -> bool:
        """Whether a date from a title or a name is the gaming day of these times of day, and not their calendar day.

        If the times show that the rows are of several days, the date is wiped from `days`.
        """
        rows = np.flatnonzero((days != NO_TIME) & (clocks != NO_TIME))
        rows = rows[np.argsort(self._coded["table"].codes[rows], kind="stable")]
        tables, steps = self._coded["table"].codes[rows], np.diff(clocks[rows])
        is_same_run = (tables[1:] == tables[:-1]) & (np.diff(days[rows]) == 0)
        is_early = clocks[rows] < day_start
        passes_midnight = is_same_run & (abs(steps) > DAY // 2)
        passes_day_start = is_same_run & (is_early[1:] != is_early[:-1]) & ~passes_midnight
        runs = np.cumsum(~is_same_run)
        turns_back = is_same_run & (np.sign(steps) == -np.sign(np.sign(steps).sum())) & (abs(steps) > _HOUR)
        if np.bincount(runs[turns_back]).max(initial=0) > 1:
            days[:] = NO_TIME
            self.summary.taken = {field: each for field, each in self.summary.taken.items() if field != "date"}
        return bool(passes_midnight.any() or not passes_day_start.any())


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
