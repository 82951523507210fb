"""A count sheet: one row for each table in each shift."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from housesim.core.money import Currency
from housesim.core.words import quoted
from housesim.records.count_totals import Entry, UnlabeledTotals, unlabeled_totals
from housesim.records.sheets.amounts import AmountReader, whole_number
from housesim.records.sheets.coded import Faults, NameIndex
from housesim.records.sheets.headers import Header, Layout
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetReader, SheetSummary
from housesim.records.sheets.row_classifier import ALL_TABLES, TOTAL_LABEL, TotalRow
from housesim.records.sheets.times import NO_TIME, TimeColumn, day_of
from housesim.records.sheets.totals import SummedRows, TotalAmount
from housesim.records.shifts import shift_key
from housesim.records.table_logs.layout import GAMING_DAY_SPELLINGS, TABLE_SPELLINGS, spelled

COUNTED = ("opener", "closer", "fills", "credits", "drop")
MARKERS = ("markers_issued", "markers_paid")
IN_THE_BOX = ("front_money", "coupons")
"""What a drop box holds besides cash and markers."""

MONEY_FIELDS = (*COUNTED, *MARKERS, *IN_THE_BOX, "win")
_FLOWS = ("fills", "credits", "drop", *MARKERS)
_INVENTORY = ("", "inventory", "bankroll", "balance", "float", "bank", "count")
_CLOSED = r"(?i)^\W*(table )?(closed|not open(ed)?)\W*$"
_ZERO_IF_BLANK = ("fills", "credits", *MARKERS, *IN_THE_BOX)

COUNT_SHEET = Layout(
    "count sheet",
    {
        "date": (*GAMING_DAY_SPELLINGS, "date", "day"),
        "shift": spelled("shift", ("", "name", "no", "number", "id")),
        "table": TABLE_SPELLINGS,
        "game": spelled("game", ("", "name", "type", "code")),
        "pit": spelled("pit", ("", "name", "no", "number", "id")),
        "opener": spelled("opener opening open beginning", _INVENTORY),
        "closer": spelled("closer closing close ending", _INVENTORY),
        "fills": spelled("fills fill totalfills tablefills"),
        "credits": spelled("credits credit totalcredits tablecredits"),
        "drop": spelled("drop totaldrop tabledrop dropamount"),
        "markers_issued": spelled("markers marker", ("issued", "", "issues", "out")),
        "markers_paid": spelled("markers marker", ("paid", "repaid", "redeemed", "payments", "redemptions")),
        "front_money": spelled("frontmoney", ("", "withdrawals", "drop")),
        "coupons": spelled("coupons coupon matchplay promotions promochips", ("", "drop")),
        "hands": spelled("hands handsdealt handcount"),
        "average_bet": spelled("average avg", ("bet", "wager")),
        "handle": spelled("handle turnover totalwagered amountwagered totalbets"),
        "win": spelled("win winloss tablewin"),
    },
    {},
    lambda fields: [field for field in ("date", "table", *COUNTED) if field not in fields],
)


@dataclass(frozen=True, slots=True)
class CountRow:
    """One table's count for one shift, with amounts in the currency's smallest unit.

    `opener` and `closer` are the chip inventories, and `written_win` is the win that the sheet states, if any.
    """

    summary: SheetSummary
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
    front_money: int = 0
    coupons: int = 0
    handle: int | None = None
    """All that was bet, if the sheet gives it, or gives the hands and the average bet."""
    drop_includes_markers: bool = False
    beside_the_drop: int = 0
    """Those of the front money and the coupons that the recorded drop leaves out."""
    is_poker: bool = False

    @property
    def currency(self) -> Currency:
        """The currency of the row's sheet."""
        return self.summary.currency

    @property
    def amounts(self) -> tuple[int, ...]:
        """Every amount that was counted, to tell a repeated row from one in conflict."""
        counted = self.opener, self.closer, self.fills, self.credits, self.drop
        return *counted, self.markers_issued, self.markers_paid, self.front_money, self.coupons

    @property
    def whole_drop(self) -> int:
        """The drop with what the sheet leaves out of it: markers issued less those paid, front money and coupons."""
        markers = 0 if self.drop_includes_markers else self.markers_issued - self.markers_paid
        return self.drop + markers + self.beside_the_drop

    @property
    def win(self) -> int:
        """The table's computed win: closer + credits + the whole drop - opener - fills."""
        return self.closer + self.credits + self.whole_drop - self.opener - self.fills

    @property
    def is_closed(self) -> bool:
        """Whether the table was closed for the shift, meaning that every amount is zero."""
        return not any(self.amounts)


class CountSheetReader(SheetReader):
    """Reads one count sheet, appending a CountRow to `rows` for each table in each shift."""

    money = MONEY_FIELDS
    identity = ("date", "shift", "table")
    is_mostly_money = True

    def __init__(
        self, rows: list[CountRow], tables: NameIndex, summary: SheetSummary, options: ReadingOptions, is_typed: bool
    ) -> None:
        super().__init__(summary, options, is_typed)
        self._rows, self._tables = rows, tables
        self._days = TimeColumn("date", is_required=True)
        self._cells: list[dict[str, str]] = []

    def _is_surely_a_record(self, header: Header) -> pl.Expr:
        names = (*self.identity, "game", "pit")
        is_labeled = pl.any_horizontal(header.text(field).str.contains(TOTAL_LABEL) for field in names)
        is_labeled |= header.text("table").str.contains(ALL_TABLES)
        has_figures = header.text("opener").str.contains(r"\d") | _is_closed(header)
        return header.text("date").str.contains(r"\d") & has_figures & ~is_labeled

    def _add_records(self, header: Header, cells: pl.DataFrame) -> None:
        texts = cells.select(
            pl.when(_is_closed(header)).then(pl.lit("0")).otherwise(header.text(field)).alias(field)
            if field in MONEY_FIELDS and field in header.places
            else header.text(field)
            for field in COUNT_SHEET.spellings
        )
        self._days.add(texts["date"])
        self._cells += texts.to_dicts()

    def _keep(self, rows: slice) -> None:
        self._days, self._cells = self._days.part(rows), self._cells[rows]

    def finish(self) -> None:
        """Parse the collected cells, separate and check the total rows, and append the valid rows."""
        days, _, faults = self._days.read(self._options, self._line_numbers)
        reader = self._amount_reader([cells[field] for cells in self._cells for field in MONEY_FIELDS])
        lack_days = days == NO_TIME
        lack_days[faults[0].rows] = False
        read = [_amounts(cells, lacks_day, reader) for cells, lacks_day in zip(self._cells, lack_days, strict=True)]
        found = self._take_out_totals(days, [amounts for amounts, _ in read])
        totals = sorted({*found.adding_up, *found.by_name})
        bad = [place for place, (_, reasons) in enumerate(read) if reasons]
        reasons = pl.Series(["; ".join(read[place][1]) for place in bad], dtype=pl.String)
        faults.append(Faults(np.array(bad, np.intp), reasons))
        lines, is_valid = self._accepted([each.without(totals) for each in faults])
        is_valid[totals] = False
        self.summary.read -= len(totals)
        rows = [
            self._row(
                int(lines[place]), int(days[place]), self._cells[place], read[place][0], place in found.doubtful, reader
            )
            for place in np.flatnonzero(is_valid).tolist()
        ]
        if self._classifier.totals:
            # Inventories are carried from shift to shift, so a total row need not add them up.
            for total in self._classifier.totals:
                total.amounts.update(opener="", closer="")
            written = pl.DataFrame(
                [read[place][0] for place in np.flatnonzero(is_valid)], dict.fromkeys(MONEY_FIELDS, pl.Int64)
            )
            groups = {
                "table": lambda: pl.Series([row.table for row in rows], dtype=pl.String),
                "shift": lambda: pl.Series([row.shift for row in rows], dtype=pl.String),
                "game": lambda: pl.Series([row.game for row in rows], dtype=pl.String),
            }
            self._match_totals(SummedRows(lines[is_valid], np.arange(len(rows)), written, groups), reader)
        for place, win in found.adding_up.items():
            _note_total_win(self.summary, int(lines[place]), read[place][0]["win"], win)
        self._rows += rows

    def _row(
        self,
        line: int,
        day: int,
        cells: dict[str, str],
        amounts: dict[str, int | None],
        is_doubtful: bool,
        reader: AmountReader,
    ) -> CountRow:
        table = str(self._tables.written[self._tables.number(cells["table"])])
        shift, game, pit = (" ".join(cells[field].split()) for field in ("shift", "game", "pit"))
        opener, closer, fills, credits, drop, issued, paid = (amounts[field] or 0 for field in (*COUNTED, *MARKERS))
        money = opener, closer, fills, credits, drop, issued, paid, amounts["win"]
        more = amounts["front_money"] or 0, amounts["coupons"] or 0, _handle(cells, reader)
        return CountRow(self.summary, line, day_of(day), shift, table, *money, game, pit, table, is_doubtful, *more)

    def _take_out_totals(self, days: NDArray[Any], amounts: list[dict[str, int | None]]) -> UnlabeledTotals:
        rows = enumerate(zip(days.tolist(), self._cells, amounts, strict=True))
        found = unlabeled_totals([_entry(place, *row) for place, row in rows if len(row[2]) == len(MONEY_FIELDS)])
        places = sorted({*found.adding_up, *found.by_name})
        for place in places:
            cells = self._cells[place]
            still_to_check = {field: cells[field] for field in MONEY_FIELDS} if place in found.by_name else {}
            self._classifier.totals.append(TotalRow(int(self._line_numbers[place]), cells["table"], still_to_check))
        self.summary.summed_lines = self._line_numbers[places].tolist()
        return found


def without_totals_of_other_sheets(rows: Sequence[CountRow]) -> list[CountRow]:
    """`rows` without those that are totals of other sheets' rows, as on a summary sheet or in a summary file.

    Updates the SheetSummary of each row removed, and marks doubtful rows as `may_be_a_total`.
    """
    if len({id(row.summary) for row in rows}) < 2:
        return list(rows)
    # Exports may overlap, and a row that appears twice is still one table.
    places: defaultdict[Entry, list[int]] = defaultdict(list)
    for place, row in enumerate(rows):
        names = {name: getattr(row, name) for name in ("shift", "table", "game", "pit")}
        amounts = {name: getattr(row, name) for name in (*COUNTED, *MARKERS)} | {"win": row.written_win}
        places[_entry(0, row.day.toordinal(), names, amounts)].append(place)
    found = unlabeled_totals([entry._replace(place=own[0]) for entry, own in places.items()])
    first = {place: own[0] for own in places.values() for place in own}
    kept = []
    for place, row in enumerate(rows):
        if first[place] in found.adding_up:
            summary = row.summary
            summary.read, summary.summed_lines = summary.read - 1, [*summary.summed_lines, row.line]
            summary.totals += 1
            _note_total_win(summary, row.line, row.written_win, found.adding_up[first[place]])
        else:
            is_doubtful = first[place] in found.by_name or first[place] in found.doubtful
            kept.append(replace(row, may_be_a_total=True) if is_doubtful else row)
    return kept


def _entry(place: int, day: int, names: Mapping[str, str], amounts: Mapping[str, int | None]) -> Entry:
    table, game, pit = (" ".join(names[field].casefold().split()) for field in ("table", "game", "pit"))
    opener, closer = amounts["opener"] or 0, amounts["closer"] or 0
    flows = tuple(amounts[field] or 0 for field in _FLOWS)
    fills, credits, drop, issued, paid = flows
    win = closer + credits + drop + issued - paid - opener - fills if amounts["win"] is None else amounts["win"]
    return Entry(place, day, shift_key(names["shift"]), table, game, pit, opener, closer, win, flows)


def _note_total_win(summary: SheetSummary, line: int, written: int | None, added: int) -> None:
    """Record an unlabeled total's win for checking. Its other amounts add up, or it would not count as a total."""
    summary.matched_totals[line] = [] if written is None else [TotalAmount("win", written, added)]


def _is_closed(header: Header) -> pl.Expr:
    """Whether a row says Closed in place of its amounts."""
    texts = [header.text(field) for field in MONEY_FIELDS]
    is_said = pl.any_horizontal(text.str.contains(_CLOSED) for text in texts)
    return is_said & ~pl.any_horizontal(text.str.contains("[1-9]") for text in texts)


def _handle(cells: Mapping[str, str], reader: AmountReader) -> int | None:
    """These are the pit's estimates, and no part of the win, so one that cannot be read only counts as not given."""
    with suppress(ValueError):
        if (handle := reader.units(cells["handle"])) is not None:
            return handle
        hands, bet = whole_number(cells["hands"].strip()), reader.mean(cells["average_bet"])
        return None if hands is None or bet is None else round(hands * bet)
    return None


def _amounts(cells: dict[str, str], lacks_day: bool, reader: AmountReader) -> tuple[dict[str, int | None], list[str]]:
    amounts: dict[str, int | None] = {}
    is_blank = {"date": lacks_day, "table": not cells["table"].strip()}
    faults = [f"{field}: is blank" for field, blank in is_blank.items() if blank]
    for field in MONEY_FIELDS:
        try:
            units = amounts[field] = reader.units(cells[field])
            if units is None and field not in (*_ZERO_IF_BLANK, "win"):
                raise ValueError("is blank; write 0 if there was none")
            if units is not None and units < 0 and field != "win":
                raise ValueError(f"{quoted(cells[field].strip())} is negative")
        except ValueError as error:
            faults.append(f"{field}: {error}")
    return amounts, faults
