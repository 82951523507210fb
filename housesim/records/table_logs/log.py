"""A table log in memory, column by column. Millions of rows share a few thousand sets of amounts, each stored once."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.cards.packed import NO_CARDS
from housesim.core.money import LARGEST_AMOUNT
from housesim.core.words import listed, quoted, squash
from housesim.records.sheets.amounts import AmountReader
from housesim.records.sheets.coded import NameIndex, narrowed, take, untouched_zeros
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetSummary
from housesim.records.sheets.times import NO_TIME
from housesim.records.table_logs.cards_and_ids import joined_ids
from housesim.records.table_logs.layout import PAID, LogColumns, spot_of

Numbers = NDArray[Any]
NO_SEAT = 0
"""A seat is kept as its number plus one, since some tables count from zero."""
NO_REJECTED_HANDS = pl.DataFrame(
    schema={"line": pl.UInt32, "message": pl.String, "hand": pl.String, "number": pl.Int64}
)

# One row may match another table's by chance.
_MIN_SHARED_ROWS = 2


class LogAction(StrEnum):
    """What a row's action column can say: the player's decision, or that the row is a void or a correction."""

    PLAY = "play"
    FOLD = "fold"
    ABANDON = "abandon"
    VOID = "void"
    CORRECTION = "correction"


_WORDS = {
    LogAction.PLAY: "play played plays p raise raised call called bet ride rode letitride",
    LogAction.FOLD: "fold folded folds f",
    LogAction.ABANDON: "abandon abandoned",
    LogAction.VOID: "void voided misdeal cancel cancelled canceled dead deadhand",
    LogAction.CORRECTION: "correction adjustment",
}
# The bets tell how a hand went on after a check or a withdrawal, and the cards after a hit or a split.
_SAYS_NOTHING = (
    "",
    "na",
    "none",
    "null",
    "nan",
    "check",
    "checked",
    "pull",
    "pulled",
    "withdraw",
    "withdrawn",
    "hit",
    "split",
)
_MAY_BE_NET = (
    "; if the column is the player's net result, say so in a --columns file, "
    "and if it is the house's, add 'net_is: house' too"
)
_ACTIONS = {word: action for action, words in _WORDS.items() for word in words.split()}


@dataclass(frozen=True)
class RowAmounts:
    """The action, stakes and payouts of a row, in the currency's smallest unit. Identical rows share one instance."""

    action: str | None
    """A LogAction, or one of the game's own."""
    written: tuple[tuple[str, int | None], ...]
    """Each money column that the sheet has, with None for a blank cell."""

    @cached_property
    def by_field(self) -> dict[str, int | None]:
        """Each money column's amount by field name, with None for a blank cell."""
        return dict(self.written)

    @cached_property
    def bets(self) -> dict[str, int]:
        """The stake on each bet that has a column, with zero for a blank cell."""
        return {
            spot_of(field): units or 0
            for field, units in self.written
            if field not in ("paid", "net") and not field.endswith(PAID)
        }

    @cached_property
    def paid_by_spot(self) -> dict[str, int]:
        """The amount paid on each bet or prize that has a column. Empty if all are blank; otherwise a blank is zero."""
        cells = {field.removesuffix(PAID): units for field, units in self.written if field.endswith(PAID)}
        return {spot: units or 0 for spot, units in cells.items()} if set(cells.values()) - {None} else {}


def read_row_amounts(
    cells: Mapping[str, str], columns: LogColumns, reader: AmountReader, options: ReadingOptions
) -> RowAmounts:
    """Parse a row's action and money cells. Raises ValueError, naming each cell that cannot be read."""
    faults = []
    action = None
    try:
        action = columns.actions.get(squash(cells.get("action", ""))) or _action(cells.get("action", ""))
    except ValueError:
        known = dict.fromkeys(
            [*columns.actions.values(), LogAction.VOID, LogAction.CORRECTION] if columns.actions else LogAction
        )
        faults.append(f"action: {quoted(cells['action'].strip())} is not {listed(known, 'or')}")
    if (code := cells.get("currency", "").strip()) and code.casefold() not in (
        reader.currency.code.casefold(),
        reader.currency.sign,
    ):
        faults.append(f"currency: {quoted(code)} is not the rules' {reader.currency.code}")
    amounts: dict[str, int | None] = {}
    for name in filter(cells.__contains__, columns.money):
        try:
            amounts[name] = _amount(name, cells[name], reader, action, name in columns.bets)
        except ValueError as error:
            faults.append(f"{name}: {error}")
    if faults:
        raise ValueError("; ".join(faults))
    if options.net_is_the_houses and (net := amounts.get("net")):
        amounts["net"] = -net
    if options.blank_result_is_zero:
        results = [field for field in columns.results if field in amounts]
        if all(amounts[field] is None for field in results):
            amounts[results[0]] = 0
    return RowAmounts(action, tuple(amounts.items()))


@lru_cache(maxsize=256)
def _action(text: str) -> LogAction | None:
    # The size of a raise, as in `4x` or `raise 4x`, is read from the bets.
    word = re.sub(r"^(raise|bet|play|call)?\d{1,2}x$", LogAction.PLAY, squash(text))
    if word in _SAYS_NOTHING:
        return None
    if word not in _ACTIONS:
        raise ValueError(text)
    return _ACTIONS[word]


def _amount(field: str, text: str, reader: AmountReader, action: str | None, is_bet: bool) -> int | None:
    units = reader.units(text)
    if units is not None and units < 0 and field != "net" and action is not LogAction.CORRECTION:
        advice = _MAY_BE_NET if field == "paid" else ""
        raise ValueError(f"{quoted(text.strip())} is negative{advice}")
    if units and is_bet and abs(units) > LARGEST_AMOUNT * 10**reader.currency.places:
        raise ValueError(f"{quoted(text.strip())} is over the limit of {LARGEST_AMOUNT:,}")
    return units


@dataclass
class Columns:
    """The rows of a table log as parallel arrays, one for each field.

    Cards are packed into integers, and `time` is seconds since 1970. `series`, `number` and `digits` are the parts of a
    hand id. `sheet`, `series`, `table`, `dealer`, `player` and `row_amounts` index the TableLog's lists.
    """

    sheet: Numbers
    line: Numbers
    series: Numbers
    number: Numbers
    digits: Numbers
    time: Numbers
    table: Numbers
    dealer: Numbers
    seat: Numbers
    player: Numbers
    row_amounts: Numbers
    meter: Numbers
    """The progressive meter's reading, or zero where none is recorded."""
    shoe: Numbers
    """An index into the TableLog's `shoes`."""
    split: Numbers
    """The hand's number among its seat's, kept as a seat's is."""
    player_cards: Numbers
    dealer_cards: Numbers
    banker_cards: Numbers
    board: Numbers
    extra_cards: Numbers

    def __len__(self) -> int:
        return len(self.line)

    def keep(self, rows: Numbers) -> None:
        """Keep only the rows at some indexes, a column at a time so that memory never holds two copies."""
        for column in fields(self):
            values = getattr(self, column.name)
            # The zeros of an absent column take no memory until they are copied.
            is_constant = len(rows) and values[0] == values[-1] and values.min() == values.max()
            setattr(self, column.name, values[: len(rows)] if is_constant else take(values, rows))


def _without_repeats(codes: Numbers) -> Numbers:
    return np.append(codes[:1], codes[1:][codes[1:] != codes[:-1]])


@dataclass
class TableLog:
    """The rows of all table log sheets in an audit, with the names and amounts that their codes refer to.

    Call `add` for each sheet, then `close` to fill `rows`.
    """

    sheets: list[SheetSummary] = field(default_factory=list)
    tables: NameIndex = field(default_factory=NameIndex)
    dealers: NameIndex = field(default_factory=NameIndex)
    players: NameIndex = field(default_factory=NameIndex)
    shoes: NameIndex = field(default_factory=NameIndex)
    series: pl.Series = field(default_factory=lambda: pl.Series([""]))
    row_amounts: list[RowAmounts] = field(default_factory=list)
    rows: Columns = field(default_factory=lambda: Columns(*(np.zeros(0, np.uint8) for _ in fields(Columns))))
    _codes: dict[RowAmounts, int] = field(default_factory=dict)
    _parts: list[tuple[Columns, pl.Series]] = field(default_factory=list)

    def code_of(self, row_amounts: RowAmounts) -> int:
        """The index of a set of amounts in `self.row_amounts`, adding it if it is new."""
        if (code := self._codes.setdefault(row_amounts, len(self.row_amounts))) == len(self.row_amounts):
            self.row_amounts.append(row_amounts)
        return code

    def add(self, summary: SheetSummary, part: Columns, series: pl.Series) -> None:
        """Add one sheet's rows. `series` has the hand id prefixes that `part.series` indexes."""
        part.sheet = untouched_zeros(len(part), np.min_scalar_type(len(self.sheets)))
        if self.sheets:
            part.sheet += len(self.sheets)
        self.sheets.append(summary)
        self._parts.append((part, series))

    def close(self) -> None:
        """Join the added sheets into `rows`, and number the hand id prefixes in order of first appearance."""
        parts = [part for part, _ in self._parts]
        if parts:
            self._number_the_series()
        for column in fields(Columns) if parts else ():
            arrays = [getattr(part, column.name) for part in parts]
            setattr(self.rows, column.name, arrays[0] if len(arrays) == 1 else np.concatenate(arrays))
            for part in parts:
                setattr(part, column.name, None)
        self._parts.clear()
        self._withdraw_wrong_tables()

    def _number_the_series(self) -> None:
        # Sheets that were read together share one list of prefixes.
        lists = {id(series): series for _, series in self._parts}
        starts = dict(zip(lists, accumulate(map(len, lists.values()), initial=0), strict=False))
        local = pl.concat(lists.values()).alias("text")
        places = np.concatenate(
            [_without_repeats(part.series) + np.uint32(starts[id(series)]) for part, series in self._parts]
        )
        met = local.gather(pl.Series(places).unique(maintain_order=True))
        self.series = pl.concat([self.series, met]).unique(maintain_order=True)
        known = self.series.alias("text").to_frame().with_row_index()
        joined = local.to_frame().join(known, on="text", how="left", maintain_order="left")
        codes = narrowed(joined["index"].fill_null(0).to_numpy())
        for part, series in self._parts:
            part.series = take(codes[starts[id(series)] :], part.series)

    def _withdraw_wrong_tables(self) -> None:
        """Take back the tables that names gave to sheets which share hands: those names told copies apart."""
        is_guessed = np.array(["table" in each.taken and each.taken["table"].is_from_a_name for each in self.sheets])
        if np.count_nonzero(is_guessed) < 2:
            return
        columns = self.rows
        rows = np.flatnonzero(is_guessed[columns.sheet] & (columns.player_cards != NO_CARDS))
        same = ("series", "number", "time", "seat", "player", "player_cards", "dealer_cards", "banker_cards", "board")
        frame = pl.DataFrame({name: getattr(columns, name)[rows] for name in (*same, "table", "sheet")})
        shared = frame.select("sheet", "table", mark=pl.struct(same).hash()).filter(pl.col("mark").is_duplicated())
        shared = shared.filter(pl.col("table").n_unique().over("mark") > 1)
        wrong = shared.group_by("sheet").len().filter(pl.col("len") >= _MIN_SHARED_ROWS)["sheet"].to_list()
        columns.table[np.isin(columns.sheet, wrong)] = 0
        for sheet in (self.sheets[each] for each in wrong):
            sheet.taken = {name: each for name, each in sheet.taken.items() if name != "table"}

    @cached_property
    def rejected(self) -> pl.DataFrame:
        """The `sheet`, `line`, `message`, `hand` and `number` of every rejected row, once the log is closed."""
        own = (each.rejected.with_columns(sheet=n) for n, each in enumerate(self.sheets) if each.rejected.height)
        return pl.concat([NO_REJECTED_HANDS.with_columns(sheet=0), *own])

    @cached_property
    def _wager_lines(self) -> pl.DataFrame | None:
        own = [(each.file, each.sheet, each.wager_lines) for each in self.sheets if each.wager_lines is not None]
        if not own:
            return None
        names = pl.DataFrame([each[:2] for each in own], {"file": pl.String, "sheet": pl.String}, orient="row")
        places = np.repeat(range(len(own)), [lines.height for *_, lines in own])
        return pl.concat(lines for *_, lines in own).hstack(names[places])

    def at_wager_lines(self, places: pl.DataFrame) -> pl.DataFrame:
        """What `describe` gave, with the line of the `wager` if that column is added and the wager has its own row."""
        if "wager" not in places.columns or self._wager_lines is None:
            return places
        keys = ["file", "sheet", "line", "wager"]
        own = self._wager_lines.drop_nulls("wager").cast({"line": pl.Int64}).unique(keys, keep="first")
        moved = places.cast({"wager": pl.String}).join(
            own, on=keys, how="left", nulls_equal=True, maintain_order="left"
        )
        return moved.with_columns(line=pl.coalesce("own_line", "line").cast(pl.Int64)).drop("own_line")

    def hand_ids(self, rows: Numbers) -> pl.Series:
        """The hand id of each of `rows`, or null where there is none."""
        return joined_ids(self.series.gather(self.rows.series[rows]), self.rows.number[rows], self.rows.digits[rows])

    def times(self, rows: Numbers) -> pl.Series:
        """The date and time of each of `rows`, or null where there is none."""
        seconds = pl.Series(self.rows.time[rows], dtype=pl.Int64).replace(NO_TIME, None)
        return (seconds * 1_000_000).cast(pl.Datetime("us"))

    def describe(self, rows: Numbers | Sequence[int]) -> pl.DataFrame:
        """Where each of `rows` is written, and what it says of who played, where and when."""
        chosen, columns = np.asarray(rows, np.intp), self.rows
        return pl.DataFrame(
            {
                "file": pl.Series([sheet.file for sheet in self.sheets], dtype=pl.String).gather(columns.sheet[chosen]),
                "sheet": pl.Series([each.sheet for each in self.sheets], dtype=pl.String).gather(columns.sheet[chosen]),
                "line": pl.Series(columns.line[chosen], dtype=pl.Int64),
                "hand": self.hand_ids(chosen),
                "time": self.times(chosen),
                "table": self.tables.series(columns.table[chosen]),
                "dealer": self.dealers.series(columns.dealer[chosen]),
                "seat": pl.Series(columns.seat[chosen], dtype=pl.Int64).replace(NO_SEAT, None) - 1,
                "player": self.players.series(columns.player[chosen]),
            }
        )
