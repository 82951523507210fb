"""A table log's ledger, as recorded beside as due, and the rules that it was held against."""

from decimal import Decimal
from typing import Any

from housesim.auditing.logs.books import UNTRACED, LogBooks
from housesim.auditing.logs.versions import Versions
from housesim.banked.pages.rules import rules_in_words
from housesim.banked.wagers import Spot
from housesim.core.money import Currency
from housesim.document.model import Facts, Figure, Section
from housesim.document.tables import Cell, Column, Kind, Table

_MONEY = {
    "staked": "Staked",
    "paid": "Paid, as recorded",
    "due": "Paid, as due",
    "overpaid": "Overpaid",
    "underpaid": "Underpaid",
    "house_win": "House win, as recorded",
    "house_win_due": "House win, as due",
}
_COLUMNS = (Column("wager", "Wager"), *(Column(key, label, Kind.MONEY) for key, label in _MONEY.items()))


def ledger_figure(books: LogBooks, currency: Currency, is_partial: bool) -> Figure:
    due = "as due" if books.house_win == books.house_win_due else f"{currency.format(books.house_win_due)} as due"
    return Figure(
        "House win, as recorded", currency.format(books.house_win), due + ", on the rows checked" * is_partial
    )


def ledger_data(books: LogBooks, currency: Currency) -> dict[str, Any]:
    lines = _lines(books)
    wagers = {spot.name: {key: currency.decimal(units) for key, units in line.items()} for spot, line in lines.items()}
    return {"currency": currency.code, **_totals(lines, currency), "wagers": wagers}


def ledger_section(books: LogBooks, currency: Currency) -> Section:
    lines = _lines(books)
    rows: list[tuple[Cell, ...]] = [(spot, *map(currency.decimal, line.values())) for spot, line in lines.items()]
    total: tuple[Cell, ...] = ("Total", *_totals(lines, currency).values())
    note = f"In {currency.code}, over the rows that were checked. What is paid includes the stakes handed back."
    if UNTRACED in lines:
        note += " Where a log has one result for several bets, a wrong one cannot be traced to its spot."
    return Section("Ledger", [Table("ledger", "", _COLUMNS, rows, total, note)])


def rules_section(versions: Versions) -> Section:
    first = rules_in_words(versions.referees[0].rules)
    blocks = [Facts(versions.words[0].capitalize(), first)]
    for words, referee in sorted(zip(versions.words[1:], versions.referees[1:], strict=True), key=lambda each: each[0]):
        later = dict.fromkeys(first, "None") | rules_in_words(referee.rules)
        changed = {label: rule for label, rule in later.items() if first.get(label) != rule}
        blocks.append(Facts(words[:1].upper() + words[1:], changed or {"Every rule": "As first given"}))
    return Section("Rules", blocks, in_terminal=False)


def _lines(books: LogBooks) -> dict[Spot, dict[str, int]]:
    lines = {}
    for spot in books.spots:
        staked, over, under = (books.units(spot, kind) for kind in ("stakes", "overpaid", "underpaid"))
        due = books.units(spot, "returned") + books.units(spot, "winnings")
        paid = due + over - under
        if staked or due or over or under:
            lines[spot] = dict(zip(_MONEY, (staked, paid, due, over, under, staked - paid, staked - due), strict=True))
    return lines


def _totals(lines: dict[Spot, dict[str, int]], currency: Currency) -> dict[str, Decimal]:
    return {key: currency.decimal(sum(line[key] for line in lines.values())) for key in _MONEY}
