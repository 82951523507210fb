"""A count sheet or an entry sheet with a row for each transaction: its type, such as Fill, and its amount."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from housesim.core.words import listed, quoted, squash
from housesim.records.count_sheet import COUNT_SHEET, CountSheetReader
from housesim.records.entry_sheets import ENTRY_SHEETS, SLIPS, VOID_WORDS
from housesim.records.long_form.joining import (
    IGNORED,
    Joined,
    Joiner,
    continued,
    entries_and_others,
    has_no_amount,
    kinds_of,
    plain,
    types_in,
)
from housesim.records.sheets.headers import Header, HeaderFinder, Layout
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.rows import NoHeaderError, Rows, is_short, opening_of
from housesim.records.sheets.times import NO_TIME, TimeColumn, has_time
from housesim.records.table_logs.layout import spelled


class _Kind(NamedTuple):
    """A kind of sheet that transactions can make."""

    layout: Layout
    money: Sequence[str]
    balances: Sequence[str]
    """The opening and the closing balance, which are not added up."""

    @property
    def spellings(self) -> dict[str, str]:
        spellings = {squash(each): name for name in self.money for each in (*self.layout.spellings[name], name)}
        return {word: name for word, name in _MORE_TYPES.items() if name in self.money} | spellings


_KINDS = (
    _Kind(COUNT_SHEET, CountSheetReader.money, ("opener", "closer")),
    *(_Kind(each.layout, each.money, each.balances) for each in ENTRY_SHEETS.values() if each is not SLIPS),
)
_MORE_TYPES = {
    word: name
    for name, words in {
        "fills": "tablefill chipfill fillslip",
        "credits": "tablecredit chipcredit creditslip",
        "drop": "cashdrop chipdrop",
        "markers_issued": "markerissue",
        "markers_paid": "markerpayment markerredemption",
        "jackpots_paid": "jackpotpaid payout",
        "buy_ins": "buyin",
        "fees": "fee",
        "prizes": "prize",
    }.items()
    for word in words.split()
}
_MAY_HAVE_NO_ROWS = ("fills", "credits", "jackpots_paid")
_KEYS = ("date", "shift", "table", "game", "pit", "dealer", "tournament", "reason")
_COUNTS = ("hands", "entries")
_VOID = rf"(?i)^\W*({VOID_WORDS})\W*$"
_MAX_TYPES_NAMED = 8

_SHARED = {name: each for kind in _KINDS for name, each in kind.layout.spellings.items() if name in (*_KEYS, *_COUNTS)}
TRANSACTIONS = Layout(
    "list of transactions",
    {
        **_SHARED,
        "date": (*_SHARED["date"], "datetime", "timestamp"),
        "type": (*SLIPS.layout.spellings["type"], *spelled("txntype transtype entrytype item category")),
        **{name: SLIPS.layout.spellings[name] for name in ("amount", "slip", "status", "denomination")},
        "time": ("time",),
    },
    {},
    lambda fields: [name for name in ("date", "type", "amount") if name not in fields],
    is_long=True,
)
TYPE_NAMES = tuple(dict.fromkeys(name for kind in _KINDS for name in kind.money))
"""What a columns file may say that a type of transaction stands for."""


def may_be_transactions(header: Header) -> bool:
    """Whether the rows under a header may have to be joined. A slip list has the same columns, but other types."""
    return header.layout is TRANSACTIONS or (header.layout is SLIPS.layout and {"type", "amount"} <= set(header.places))


def as_transactions(rows: Rows, finder: HeaderFinder, own_types: Mapping[str, str]) -> Header | None:
    """The header under which `rows` are transactions, or None if they are a slip list."""
    if rows.header.layout is TRANSACTIONS:
        return rows.header
    return finder.under(TRANSACTIONS, rows.header.headings) if _kind_of(rows, own_types) else None


def joined_transactions(rows: Rows, options: ReadingOptions) -> Joined:
    """Join the transactions of each table and shift into one row. Raises UnreadableError if they make no sheet."""
    header, types = rows.header, types_in(rows, "type")
    if (kind := _kind_of(rows, options.types)) is None:
        raise _error(rows, f"its types ({_some(types)}) make no whole count or drop sheet; {_ADVICE}")
    if missing := kind.layout.missing({*header.places, *kind.money}):
        raise _error(rows, f"as a {kind.layout.name} it needs a column for {listed(missing)}")
    kinds = kinds_of(types, kind.spellings, options.types)
    entries, others = entries_and_others(rows, "type", kinds, ("date",))
    keys = [name for name in _KEYS if name in kind.layout.spellings]
    entries = _by_gaming_day(continued(entries, header, keys, keys), header, kind, options)
    is_blank = has_no_amount(header.text("amount")) & pl.col("kind").is_not_null()
    entries = entries.with_columns(
        kind=pl.when(header.text("status").str.contains(_VOID)).then(pl.lit(IGNORED)).otherwise("kind"),
        key=pl.struct("sheet", *(plain(header.text(name)) for name in keys)).rank("dense"),
        is_unplaced=pl.any_horizontal(
            ~header.text(name).str.contains(r"\w")
            for name in ("date", "table")
            if name in keys and name in header.places
        ),
        fault=pl.coalesce("fault", pl.when(is_blank).then(pl.lit("amount: is blank; write 0 if there was none"))),
    )
    amounts = {name: ("amount", name) for name in kind.money if name in (*kinds.values(), *_MAY_HAVE_NO_ROWS)}
    # A bank that is counted chip by chip has a row for each denomination.
    single = () if "denomination" in header.places else kind.balances
    consumed, advice = (
        ("type", "amount", "slip", "status", "time", "denomination"),
        listed([*kind.money, IGNORED], "or"),
    )
    joiner = Joiner(header, kind.layout, "type", amounts, _COUNTS, single, consumed, advice)
    return joiner.joined(rows, _with_doubts(entries, header, kind), others)


_ADVICE = "a slip list needs a column of slip numbers, and a --columns file can say under types what each type is"


def _kind_of(rows: Rows, own_types: Mapping[str, str]) -> _Kind | None:
    """The kind of sheet that has the most of these rows, among those whose needs the types meet."""
    types, fits = types_in(rows, "type"), {}
    for place, kind in enumerate(_KINDS):
        kinds = kinds_of(types, kind.spellings, own_types)
        known = sum(types[text] for text, name in kinds.items() if name != IGNORED)
        is_whole = not kind.layout.missing({*kinds.values(), *_MAY_HAVE_NO_ROWS, *_KEYS})
        # One stray row does not make a slip list into anything else.
        if is_whole and (kind.balances or known * 2 > sum(types.values()) or "slip" not in rows.header.places):
            fits[place] = known
    return _KINDS[max(fits, key=fits.__getitem__)] if fits else None


def _by_gaming_day(entries: pl.DataFrame, header: Header, kind: _Kind, options: ReadingOptions) -> pl.DataFrame:
    """Put each row's gaming day in its date cell, and in `moment` something by which to tell which row came first."""
    column = TimeColumn("date", is_required=True)
    column.add(entries.select(header.text("date")).to_series())
    days, clocks, faults = column.read(options, entries["line"].to_numpy())
    is_closer = entries["kind"].is_in(kind.balances[1:]).fill_null(False).to_numpy()
    # An inventory may have only its date where the other rows have times.
    is_balance = entries["kind"].is_in(kind.balances).fill_null(False).to_numpy()
    # A closer at the cutoff ends the day before.
    is_early = np.where(is_balance, clocks > 0, has_time(clocks)) & (clocks < options.day_start + is_closer)
    is_read = days != NO_TIME
    for each in faults:
        is_read[each.rows] = False
    written = pl.Series(np.where(is_read, days - is_early, 0)).cast(pl.Date).cast(pl.String)
    place = str(header.places["date"][0])
    has_times = bool((clocks > 0).any())
    moment = pl.Series(days * 86_400 + np.maximum(clocks, 0)) if has_times else pl.col("line").cast(pl.Int64)
    return entries.with_columns(
        pl.when(pl.Series(is_read)).then(written).otherwise(place).alias(place),
        moment=moment if has_times or "time" in header.places else pl.lit(0),
        is_malformed=pl.col("is_malformed") | ~pl.Series(is_read),
    ).with_columns(fault=pl.coalesce("fault", pl.when(~pl.Series(is_read)).then(_no_date(place))))


def _no_date(place: str) -> pl.Expr:
    return pl.format("date: '{}' is no date; write one such as 2026-03-01", pl.col(place).str.head(60))


def _with_doubts(entries: pl.DataFrame, header: Header, kind: _Kind) -> pl.DataFrame:
    """Add the faults of rows that would give a wrong sum."""
    slip, faults = plain(header.text("slip")), [pl.col("fault")]
    is_repeated = (slip != "") & ~pl.struct("key", "kind", slip).is_first_distinct() & (pl.col("kind") != IGNORED)
    if "denomination" not in header.places:
        faults.append(pl.when(is_repeated).then(pl.lit("slip: an earlier row has this number; remove one")))
    if kind.balances:
        opened = pl.col("moment").filter(pl.col("kind") == kind.balances[0]).min().over("key")
        is_too_early = (pl.col("kind") == kind.balances[1]) & (pl.col("moment") < opened)
        reason = "this closes an earlier shift than the one that opens on its date; add a column for the gaming day"
        faults.append(pl.when(is_too_early).then(pl.lit(reason)))
    return entries.with_columns(fault=pl.coalesce(faults))


def _some(types: Mapping[str, int]) -> str:
    return listed(quoted(each.strip()) for each in sorted(types)[:_MAX_TYPES_NAMED]) or "none"


def _error(rows: Rows, reason: str) -> NoHeaderError:
    line, is_slight = (
        next(iter(rows.header_lines), None),
        is_short(rows.cells.height) and "table" not in rows.header.places,
    )
    return NoHeaderError(f"has a row for each transaction, but {reason}", line, is_slight, opening_of(rows))
