"""The other sheets of a month end: the cage's slips, poker drop, the jackpot fund, tournaments and adjustments."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

import numpy as np
import polars as pl

from housesim.core.money import Currency
from housesim.core.words import listed, quoted, squash
from housesim.records.count_sheet import COUNT_SHEET
from housesim.records.sheets.amounts import AmountReader, whole_number
from housesim.records.sheets.coded import Faults
from housesim.records.sheets.headers import Header, Layout, spellings_of
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetReader, SheetSummary
from housesim.records.sheets.row_classifier import ALL_TABLES, ONLY_A_TOTAL, TOTAL_LABEL
from housesim.records.sheets.times import NO_TIME, TimeColumn, day_of, has_time
from housesim.records.sheets.totals import SummedRows
from housesim.records.table_logs.layout import GAMING_DAY_SPELLINGS, spelled

VOID_WORDS = r"void(ed)?|cancell?ed|spoil(ed|t)"
_STANDING = ("", "ok", "valid", "posted", "complete", "completed", "closed", "accepted", "approved", "issued", "active")
_FREE_TEXT = ("reason", "tournament", "dealer")
_CLOCK = r"^\s*(?:1899-12-3[01][ T])?(\d\d?:\d\d.*)"


class SlipType(StrEnum):
    """What a cage slip records. Each value but the last is the count sheet's column that it is matched to."""

    FILL = "fills"
    CREDIT = "credits"
    MARKER = "markers_issued"
    MARKER_PAYMENT = "markers_paid"
    FRONT_MONEY = "front_money"
    VOID = "void"


_SLIP_TYPES = {
    spelling: kind
    for kind, spellings in {
        SlipType.FILL: spelled("fill fills tablefill chipfill f", ("", "slip")),
        SlipType.CREDIT: spelled("credit credits tablecredit chipcredit c cr", ("", "slip")),
        SlipType.MARKER: spelled("marker markers countercheck", ("", "issue", "issued")),
        SlipType.MARKER_PAYMENT: spelled("marker markers", ("paid", "payment", "repaid", "redeemed", "redemption")),
        SlipType.FRONT_MONEY: spelled("frontmoney", ("", "withdrawal")),
    }.items()
    for spelling in spellings
}


@dataclass(frozen=True, slots=True)
class Entry:
    """One row of an entry sheet. `numbers` has its counts, and its amounts in the currency's smallest unit."""

    summary: SheetSummary
    line: int
    day: date
    texts: Mapping[str, str]
    numbers: Mapping[str, int]
    """A blank cell has no key."""
    clock: int | None = None
    """Seconds after midnight, if the date has a time."""

    @property
    def currency(self) -> Currency:
        """The currency of the row's sheet."""
        return self.summary.currency


def _leave(texts: dict[str, str], numbers: dict[str, int]) -> None:
    """Most sheets need no more than their cells read."""


@dataclass(frozen=True, eq=False)
class EntrySheet:
    """A kind of sheet with one dated entry in each row. Fields that are neither `money` nor `counts` are text."""

    layout: Layout
    identity: Sequence[str]
    money: Sequence[str]
    counts: Sequence[str] = ()
    required: Sequence[str] = ()
    """The fields that no row may leave blank."""
    signed: Sequence[str] = ()
    balances: Sequence[str] = ()
    """The amounts that are carried from row to row, which a total does not add up."""
    interpret: Callable[[dict[str, str], dict[str, int]], None] = _leave
    """Puts a row's texts and numbers in their usual form. Raises ValueError if they make no sense together."""


def _layout(name: str, shared: str, own: Mapping[str, Sequence[str]], *needs: str | Sequence[str]) -> Layout:
    """A layout with a count sheet's `shared` fields. Each of `needs` is a field, or several of which one will do."""
    choices = [[each] if isinstance(each, str) else each for each in needs]

    def missing(fields: Collection[str]) -> list[str]:
        return [each[0] for each in choices if not any(field in fields for field in each)]

    return Layout(name, {field: COUNT_SHEET.spellings[field] for field in shared.split()} | dict(own), {}, missing)


def _interpret_slip(texts: dict[str, str], numbers: dict[str, int]) -> None:
    """Leave a slip with a SlipType in `type` and its `amount`, also where fills and credits have a column each."""
    kind, status = squash(texts["type"]), squash(texts["status"])
    texts["slip"] = texts["slip"].removesuffix(".0")
    in_columns = [field for field in ("fills", "credits") if numbers.get(field)]
    if re.fullmatch(VOID_WORDS, kind) or re.fullmatch(VOID_WORDS, status):
        texts["type"] = SlipType.VOID
        return
    if status not in _STANDING:
        raise ValueError(f"status: {quoted(texts['status'])} is not understood; write void, or leave it blank")
    if in_columns and (len(in_columns) > 1 or _SLIP_TYPES.get(kind, in_columns[0]) != in_columns[0]):
        raise ValueError("this slip is both a fill and a credit; give each its own row")
    if in_columns:
        texts["type"], numbers["amount"] = SlipType(in_columns[0]), numbers[in_columns[0]]
    elif kind in _SLIP_TYPES:
        texts["type"] = _SLIP_TYPES[kind]
    else:
        choices = listed(("fill", "credit", "marker", "marker payment", "front money", "void"), "or")
        raise ValueError(f"type: {quoted(texts['type'])} is no kind of slip; write {choices}")
    if not texts["table"] or "amount" not in numbers:
        raise ValueError(f"{'amount' if texts['table'] else 'table'}: is blank")


def _interpret_adjustment(texts: dict[str, str], numbers: dict[str, int]) -> None:
    if not numbers:
        raise ValueError("adjustment: is blank")


_NUMBERED = ("", "no", "number", "num", "id")
SLIPS = EntrySheet(
    _layout(
        "slip list",
        "date shift table game pit fills credits",
        {
            "slip": spelled("slip serial document doc voucher", _NUMBERED),
            "type": spelled("type sliptype transactiontype transaction kind documenttype doctype"),
            "amount": spelled("amount slipamount value total"),
            "status": ("status", "slipstatus"),
            "time": ("time", "timeissued", "sliptime"),
            "denomination": ("denomination", "denom"),
        },
        *("date", "table", "slip", ("type", "fills", "credits"), ("amount", "fills", "credits")),
    ),
    identity=("date", "slip"),
    money=("amount", "fills", "credits"),
    required=("slip",),
    signed=("amount", "fills", "credits"),
    interpret=_interpret_slip,
)
POKER_DROP = EntrySheet(
    _layout(
        "poker drop sheet",
        "date shift table hands",
        {
            "dealer": spelled("dealer", (*_NUMBERED, "name", "badge")),
            "rake_drop": spelled("rake", ("drop", "", "box", "collected")),
            "jackpot_drop": spelled("jackpot badbeat bbj promo", ("drop", "", "box", "rake")),
        },
        *("date", "table", "rake_drop"),
    ),
    identity=("date", "shift", "table"),
    money=("rake_drop", "jackpot_drop"),
    counts=("hands",),
    required=("table", "rake_drop"),
)
JACKPOT_FUND = EntrySheet(
    _layout(
        "jackpot fund sheet",
        "date",
        {
            "opening_balance": spelled("opening beginning", ("balance", "fund", "")),
            "contributions": spelled("contributions contribution jackpotdrop"),
            "house_seed": spelled("houseseed seed reseed housemoney"),
            "jackpots_paid": spelled("jackpotspaid payouts prizespaid awards"),
            "closing_balance": (*spelled("closing ending", ("balance", "fund", "")), "balance", "fundbalance"),
        },
        *("date", "jackpots_paid", "closing_balance"),
    ),
    identity=("date",),
    money=("opening_balance", "contributions", "house_seed", "jackpots_paid", "closing_balance"),
    required=("closing_balance",),
    balances=("opening_balance", "closing_balance"),
)
TOURNAMENTS = EntrySheet(
    _layout(
        "tournament sheet",
        "date",
        {
            "tournament": spelled("tournament event", (*_NUMBERED, "name")),
            "entries": spelled("entries entrants players"),
            "buy_ins": spelled("buyins totalbuyins"),
            "fees": spelled("fees entryfees totalfees housefees"),
            "prizes": spelled("prizes prizespaid totalprizes payouts"),
        },
        *("date", "tournament", "buy_ins", "prizes"),
    ),
    identity=("date", "tournament"),
    money=("buy_ins", "fees", "prizes"),
    counts=("entries",),
    required=("tournament", "buy_ins", "prizes"),
)
ADJUSTMENTS = EntrySheet(
    _layout(
        "adjustment sheet",
        "date table game",
        {
            "adjustment": spelled("adjustment adjustments revenueadjustment", ("", "amount")),
            "credit_collected": spelled("creditcollected markerscollected cagecollections"),
            "reason": spelled("reason explanation description memo"),
        },
        *("date", ("adjustment", "credit_collected"), "reason"),
    ),
    identity=("date",),
    money=("adjustment", "credit_collected"),
    required=("reason",),
    signed=("adjustment",),
    interpret=_interpret_adjustment,
)
ENTRY_SHEETS = {each.layout: each for each in (SLIPS, POKER_DROP, JACKPOT_FUND, TOURNAMENTS, ADJUSTMENTS)}


class EntryReader(SheetReader):
    """Reads one sheet of a `kind`, appending an Entry to `entries` for each of its rows."""

    is_mostly_money = True

    def __init__(
        self, kind: EntrySheet, entries: list[Entry], summary: SheetSummary, options: ReadingOptions, is_typed: bool
    ) -> None:
        self.money, self.identity = kind.money, kind.identity
        super().__init__(summary, options, is_typed)
        self._kind, self._entries = kind, entries
        self._days = TimeColumn("date", is_required=True)
        self._cells: list[dict[str, str]] = []

    def _is_surely_a_record(self, header: Header) -> pl.Expr:
        labels = {field: ONLY_A_TOTAL if field in _FREE_TEXT else TOTAL_LABEL for field in header.places}
        is_labeled = pl.any_horizontal(header.text(field).str.contains(label) for field, label in labels.items())
        is_labeled |= header.text("table").str.contains(ALL_TABLES)
        is_filled = pl.any_horizontal(header.text(field).str.contains(r"\d") for field in (*self.money, "slip"))
        return header.text("date").str.contains(r"\d") & is_filled & ~is_labeled

    def _add_records(self, header: Header, cells: pl.DataFrame) -> None:
        texts = cells.select(map(header.text, header.layout.spellings))
        dates = pl.col("date")
        heading = header.headings[header.places["date"][0]]
        if "time" in header.places and spellings_of(heading).isdisjoint(GAMING_DAY_SPELLINGS):
            alone, clock = dates.str.replace(r"[ T]00:00:00$", ""), pl.col("time").str.extract(_CLOCK)
            dates = pl.when(~alone.str.contains(":")).then(alone + " " + clock).fill_null(dates)
        self._days.add(texts.select(dates).to_series())
        self._cells += texts.to_dicts()

    def _keep(self, rows: slice) -> None:
        self._days, self._cells = self._days.part(rows), self._cells[rows]

    def finish(self) -> None:
        """Parse the collected cells, check the total rows, and append the valid rows."""
        days, clocks, faults = self._days.read(self._options, self._line_numbers)
        reader = self._amount_reader([cells[field] for cells in self._cells for field in self.money])
        lack_days = days == NO_TIME
        lack_days[faults[0].rows] = False
        read = [self._read(cells, lacks_day, reader) for cells, lacks_day in zip(self._cells, lack_days, strict=True)]
        bad = [place for place, (*_, reasons) in enumerate(read) if reasons]
        reasons = pl.Series(["; ".join(read[place][2]) for place in bad], dtype=pl.String)
        lines, is_valid = self._accepted([*faults, Faults(np.array(bad, np.intp), reasons)])
        is_timed = has_time(clocks)
        # A slip written at 02:00 belongs to the gaming day before.
        days = days - (is_timed & (clocks < self._options.day_start))
        entries = [
            Entry(self.summary, int(lines[place]), day_of(int(days[place])), *read[place][:2], clock)
            for place in np.flatnonzero(is_valid).tolist()
            for clock in [int(clocks[place]) if is_timed[place] else None]
        ]
        if self._classifier.totals:
            self._check_totals(entries, reader)
        self._entries += entries

    def _read(
        self, cells: Mapping[str, str], lacks_day: bool, reader: AmountReader
    ) -> tuple[dict[str, str], dict[str, int], list[str]]:
        kind, numbers, faults = self._kind, dict[str, int](), ["date: is blank"] if lacks_day else []
        texts = {field: " ".join(text.split()) for field, text in cells.items() if field != "date"}
        for field in (*kind.money, *kind.counts):
            text = texts.pop(field)
            try:
                number = reader.units(text) if field in kind.money else whole_number(text)
                if number is None and field in kind.required:
                    raise ValueError("is blank; write 0 if there was none")
                if number is not None and number < 0 and field not in kind.signed:
                    raise ValueError(f"{quoted(text)} is negative")
            except ValueError as error:
                faults.append(f"{field}: {error}")
            else:
                numbers |= {} if number is None else {field: number}
        faults += [f"{field}: is blank" for field in kind.required if texts.get(field) == ""]
        try:
            if not faults:
                kind.interpret(texts, numbers)
        except ValueError as error:
            faults.append(str(error))
        return texts, numbers, faults

    def _check_totals(self, entries: Sequence[Entry], reader: AmountReader) -> None:
        for total in self._classifier.totals:
            total.amounts.update(dict.fromkeys(total.amounts.keys() & self._kind.balances, ""))
        standing = [{} if each.texts.get("type") == SlipType.VOID else each.numbers for each in entries]
        amounts = {field: [numbers.get(field) for numbers in standing] for field in self.money}

        def values_of(field: str) -> Callable[[], pl.Series]:
            return lambda: pl.Series([str(each.texts[field]) for each in entries], dtype=pl.String)

        fields = [field for field in ("table", "shift", "dealer", "type") if field in self._kind.layout.spellings]
        lines = np.array([each.line for each in entries], np.uint32)
        written = pl.DataFrame(amounts, dict.fromkeys(self.money, pl.Int64))
        rows = SummedRows(lines, np.arange(len(entries)), written, {field: values_of(field) for field in fields})
        self._match_totals(rows, reader)
