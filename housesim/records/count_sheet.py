"""A count sheet: one row for each table in each shift."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from housesim.core.money import Currency
from housesim.core.words import quoted
from housesim.records.sheets.amounts import AmountReader
from housesim.records.sheets.coded import Faults, Names
from housesim.records.sheets.headers import Header, Layout
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetAccount, SheetReader
from housesim.records.sheets.sifting import ALL_TABLES, TOTAL_LABEL
from housesim.records.sheets.times import NO_TIME, TimeColumn, day_of
from housesim.records.sheets.totals import Addends
from housesim.records.table_logs.layout import GAMING_DAY_SPELLINGS, TABLE_SPELLINGS, spelt

COUNTED = ("opener", "closer", "fills", "credits", "drop")

_MONEY = (*COUNTED, "win")
_INVENTORY = ("", "inventory", "bankroll", "balance", "float", "bank", "count")
_ZERO_IF_BLANK = ("fills", "credits")

COUNT_SHEET = Layout(
    "count sheet",
    {
        "date": (*GAMING_DAY_SPELLINGS, "date", "day"),
        "shift": spelt("shift", ("", "name", "no", "number", "id")),
        "table": TABLE_SPELLINGS,
        "opener": spelt("opener opening open beginning", _INVENTORY),
        "closer": spelt("closer closing close ending", _INVENTORY),
        "fills": spelt("fills fill totalfills tablefills"),
        "credits": spelt("credits credit totalcredits tablecredits"),
        "drop": spelt("drop totaldrop tabledrop dropamount"),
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
    written_win: int | None

    @property
    def currency(self) -> Currency:
        return self.account.currency

    @property
    def win(self) -> int:
        return self.closer + self.credits + self.drop - self.opener - self.fills


class CountSheetReader(SheetReader):
    money = _MONEY
    identity = ("date", "shift", "table")

    def __init__(
        self, rows: list[CountRow], tables: Names, account: SheetAccount, options: ReadingOptions, is_typed: bool
    ) -> None:
        super().__init__(account, options, is_typed)
        self._rows, self._tables = rows, tables
        self._days = TimeColumn("date", is_required=True)
        self._cells: list[dict[str, str]] = []

    def _is_surely_a_record(self, header: Header) -> pl.Expr:
        is_labelled = pl.any_horizontal(header.text(field).str.contains(TOTAL_LABEL) for field in self.identity)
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
        bad = [place for place, (_, reasons) in enumerate(read) if reasons]
        reasons = pl.Series(["; ".join(read[place][1]) for place in bad], dtype=pl.String)
        lines, is_sound = self._accepted([*faults, Faults(np.array(bad, np.intp), reasons)])
        rows = []
        for place in np.flatnonzero(is_sound):
            cells, (amounts, _) = self._cells[place], read[place]
            table = str(self._tables.written[self._tables.number(cells["table"])])
            line, day, shift = int(lines[place]), day_of(int(days[place])), " ".join(cells["shift"].split())
            counted = {name: amounts[name] or 0 for name in COUNTED}
            rows.append(CountRow(self.account, line, day, shift, table, **counted, written_win=amounts["win"]))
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
            }
            self._check_totals(Addends(lines[is_sound], np.arange(len(rows)), written, groups), reader)
        self._rows += rows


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
