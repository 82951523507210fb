"""Guesses at the columns of a count sheet or an entry sheet, from the words in its headings."""

import re

from housesim.auditing.guessing.sample import Guess, Sample, SampleColumn
from housesim.core.words import squash
from housesim.records.count_sheet import COUNT_SHEET, CountSheetReader
from housesim.records.entry_sheets import ENTRY_SHEETS
from housesim.records.long_form.transactions import TRANSACTIONS
from housesim.records.sheets.headers import HeaderFinder, Layout
from housesim.records.sheets.names import names_a_shift

_MONEY = {
    COUNT_SHEET: CountSheetReader.money,
    **{layout: kind.money for layout, kind in ENTRY_SHEETS.items()},
    TRANSACTIONS: ("amount",),
}
_HINTS = {
    "opener": ("start", "starting", "begin", "beg", "opn"),
    "closer": ("end", "final", "cls"),
    "credits": ("cr", "crd"),
    "table": ("tab", "tbl"),
}
# Credit Issued is a marker, and Drop Box a box.
_MISLEADING = {"marker", "markers", "issued", "play", "paid", "no", "number", "id", "slip", "count", "percent", "pct"}
_TYPE = re.compile(r"open|clos|fill|credit|drop|rake|jackpot|marker")
_MIN_FIELDS = 3


def guess_count(sample: Sample, finder: HeaderFinder) -> Guess | None:
    """The kind of sheet that the most headings suggest, or None if too few suggest any."""
    guesses = [_guess(layout, sample, finder) for layout in _MONEY]
    best = max(guesses, key=lambda each: (len(each.columns) - len(each.missing), len(each.columns)))
    return best if len(best.columns) >= _MIN_FIELDS else None


def _guess(layout: Layout, sample: Sample, finder: HeaderFinder) -> Guess:
    header, doubted = finder.under(layout, sample.headings), []
    found = {name: tuple(sample.headings[place] for place in places) for name, places in header.places.items()}
    for name in sorted(
        (each for each in layout.spellings if each not in found), key=lambda x: x not in layout.missing(found)
    ):
        used = {heading for headings in found.values() for heading in headings}
        is_money = name in _MONEY[layout]
        free = [each for each in sample.columns if each.heading not in used and (each.has_numbers or not is_money)]
        if fitting := [each for each in free if _fits(each, name, layout)]:
            found[name] = tuple(each.heading for each in fitting[: None if is_money else 1])
            # Nothing here can show a guess at an amount to be wrong, so only a plain one stands.
            is_plain = len(fitting) == 1 and not (is_money and _MISLEADING.intersection(fitting[0].words))
            doubted += [] if is_plain and (is_money or name in (*layout.missing(()), "shift")) else [name]
    remark = "These lines were guessed from the headings alone."
    return Guess(layout.name, found, layout.missing(found), doubted, remark=remark)


def _fits(column: SampleColumn, name: str, layout: Layout) -> bool:
    if name == "date" or column.has_dates:
        return name == "date" and column.has_dates
    if name == "type":
        return column.mostly(lambda text: _TYPE.search(squash(text)))
    if name == "shift" and any(map(names_a_shift, column.cells)):
        return True
    if name == "table" and column.mostly(re.compile(r"[A-Z]{1,4}-?\d{1,3}").fullmatch) and "dealer" not in column.words:
        return True
    is_the_amount = layout is TRANSACTIONS and name == "amount" and not _MISLEADING.intersection(column.words)
    return is_the_amount or column.resembles([*layout.spellings[name], *_HINTS.get(name, ())])
