"""A count sheet: one row for each table in each shift."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.core.money import Currency
from housesim.core.words import quoted, squash
from housesim.records.count_totals import Entry, unlabelled_totals
from housesim.records.sheets.amounts import AmountReader
from housesim.records.sheets.coded import Faults, Names
from housesim.records.sheets.headers import Header, Layout
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetAccount, SheetReader
from housesim.records.sheets.sifting import ALL_TABLES, TOTAL_LABEL, TotalRow
from housesim.records.sheets.times import NO_TIME, TimeColumn, day_of
from housesim.records.sheets.totals import Addends
from housesim.records.shifts import shift_key
from housesim.records.table_logs.layout import GAMING_DAY_SPELLINGS, TABLE_SPELLINGS, spelt

COUNTED = ("opener", "closer", "fills", "credits", "drop")
MARKERS = ("markers_issued", "markers_paid")

_MONEY = (*COUNTED, *MARKERS, "win")
_FLOWS = ("fills", "credits", "drop", *MARKERS)
_INVENTORY = ("", "inventory", "bankroll", "balance", "float", "bank", "count")
_ZERO_IF_BLANK = ("fills", "credits", *MARKERS)

COUNT_SHEET = Layout(
    "count sheet",
    {
        "date": (*GAMING_DAY_SPELLINGS, "date", "day"),
        "shift": spelt("shift", ("", "name", "no", "number", "id")),
        "table": TABLE_SPELLINGS,
        "game": spelt("game", ("", "name", "type", "code")),
        "pit": spelt("pit", ("", "name", "no", "number", "id")),
        "opener": spelt("opener opening open beginning", _INVENTORY),
        "closer": spelt("closer closing close ending", _INVENTORY),
        "fills": spelt("fills fill totalfills tablefills"),
        "credits": spelt("credits credit totalcredits tablecredits"),
        "drop": spelt("drop totaldrop tabledrop dropamount"),
        "markers_issued": spelt("markers marker", ("issued", "", "issues", "out")),
        "markers_paid": spelt("markers marker", ("paid", "repaid", "redeemed", "payments", "redemptions")),
        "win": spelt("win winloss tablewin"),
    },
    {},
    lambda fields: [field for field in ("date", "table", *COUNTED) if field not in fields],
)


@dataclass(frozen=True, slots=True)
class CountRow:
    account: SheetAccount
    line: int
    day: date
    shift: str
    table: str
    opener: int
    closer: int
    fills: int
    credits: int
    drop: int
    markers_issued: int
    markers_paid: int
    written_win: int | None
    game: str
    pit: str
    number: str
    """The table as the sheet names it. `table` has its game or pit too, if another table has the same number."""
    may_be_a_total: bool
    drop_includes_markers: bool = False

    @property
    def currency(self) -> Currency:
        return self.account.currency

    @property
    def drop_with_markers(self) -> int:
        return self.drop if self.drop_includes_markers else self.drop + self.markers_issued - self.markers_paid

    @property
    def win(self) -> int:
        return self.closer + self.credits + self.drop_with_markers - self.opener - self.fills


class CountSheetReader(SheetReader):
    money = _MONEY
    identity = ("date", "shift", "table")
    is_mostly_money = True

    def __init__(
        self, rows: list[CountRow], tables: Names, account: SheetAccount, options: ReadingOptions, is_typed: bool
    ) -> None:
        super().__init__(account, options, is_typed)
        self._rows, self._tables = rows, tables
        self._days = TimeColumn("date", is_required=True)
        self._cells: list[dict[str, str]] = []

    def _is_surely_a_record(self, header: Header) -> pl.Expr:
        names = (*self.identity, "game", "pit")
        is_labelled = pl.any_horizontal(header.text(field).str.contains(TOTAL_LABEL) for field in names)
        is_labelled |= header.text("table").str.contains(ALL_TABLES)
        return pl.all_horizontal(header.text(field).str.contains(r"\d") for field in ("date", "opener")) & ~is_labelled

    def _add_records(self, header: Header, cells: pl.DataFrame) -> None:
        texts = cells.select(map(header.text, COUNT_SHEET.spellings))
        self._days.add(texts["date"])
        self._cells += texts.to_dicts()

    def finish(self) -> None:
        days, _, faults = self._days.read(self._options, self._line_numbers)
        reader = self._amount_reader([cells[field] for cells in self._cells for field in _MONEY])
        lack_days = days == NO_TIME
        lack_days[faults[0].rows] = False
        read = [_amounts(cells, lacks_day, reader) for cells, lacks_day in zip(self._cells, lack_days, strict=True)]
        totals, doubtful = self._take_out_totals(days, [amounts for amounts, _ in read])
        bad = [place for place, (_, reasons) in enumerate(read) if reasons]
        reasons = pl.Series(["; ".join(read[place][1]) for place in bad], dtype=pl.String)
        faults.append(Faults(np.array(bad, np.intp), reasons))
        lines, is_sound = self._accepted([each.without(totals) for each in faults])
        is_sound[totals] = False
        self.account.read -= len(totals)
        rows = [
            self._row(int(lines[place]), int(days[place]), self._cells[place], read[place][0], place in doubtful)
            for place in np.flatnonzero(is_sound).tolist()
        ]
        if self._sifter.totals:
            # Inventories are carried from shift to shift, so a total row need not add them up.
            for total in self._sifter.totals:
                total.amounts.update(opener="", closer="")
            written = pl.DataFrame(
                [read[place][0] for place in np.flatnonzero(is_sound)], dict.fromkeys(_MONEY, pl.Int64)
            )
            groups = {
                "table": lambda: pl.Series([row.table for row in rows], dtype=pl.String),
                "shift": lambda: pl.Series([row.shift for row in rows], dtype=pl.String),
                "game": lambda: pl.Series([row.game for row in rows], dtype=pl.String),
            }
            self._check_totals(Addends(lines[is_sound], np.arange(len(rows)), written, groups), reader)
        self._rows += rows

    def _row(
        self, line: int, day: int, cells: dict[str, str], amounts: dict[str, int | None], is_doubtful: bool
    ) -> CountRow:
        table = str(self._tables.written[self._tables.number(cells["table"])])
        shift, game, pit = (" ".join(cells[field].split()) for field in ("shift", "game", "pit"))
        opener, closer, fills, credits, drop, issued, paid = (amounts[field] or 0 for field in (*COUNTED, *MARKERS))
        money = opener, closer, fills, credits, drop, issued, paid, amounts["win"]
        return CountRow(self.account, line, day_of(day), shift, table, *money, game, pit, table, is_doubtful)

    def _take_out_totals(self, days: NDArray[Any], amounts: list[dict[str, int | None]]) -> tuple[list[int], set[int]]:
        """The places of the rows that are totals though not labelled so, and of those that may be."""
        entries = [
            Entry(
                place,
                int(days[place]),
                shift_key(cells["shift"]),
                squash(cells["table"]),
                squash(cells["game"]),
                squash(cells["pit"]),
                each["opener"] or 0,
                each["closer"] or 0,
                tuple(each[field] or 0 for field in _FLOWS),
            )
            for place, (cells, each) in enumerate(zip(self._cells, amounts, strict=True))
            if len(each) == len(_MONEY)
        ]
        found = unlabelled_totals(entries)
        places = sorted(found.adding_up | found.by_name)
        for place in places:
            cells = self._cells[place]
            still_to_check = {field: cells[field] for field in _MONEY} if place in found.by_name else {}
            self._sifter.totals.append(TotalRow(int(self._line_numbers[place]), cells["table"], still_to_check))
        self.account.summed_lines = self._line_numbers[places].tolist()
        return places, found.doubtful


def _amounts(cells: dict[str, str], lacks_day: bool, reader: AmountReader) -> tuple[dict[str, int | None], list[str]]:
    amounts: dict[str, int | None] = {}
    is_blank = {"date": lacks_day, "table": not cells["table"].strip()}
    faults = [f"{field}: is blank" for field, blank in is_blank.items() if blank]
    for field in _MONEY:
        try:
            units = amounts[field] = reader.units(cells[field])
            if units is None and field not in (*_ZERO_IF_BLANK, "win"):
                raise ValueError("is blank; write 0 if there was none")
            if units is not None and units < 0 and field != "win":
                raise ValueError(f"{quoted(cells[field].strip())} is negative")
        except ValueError as error:
            faults.append(f"{field}: {error}")
    return amounts, faults
