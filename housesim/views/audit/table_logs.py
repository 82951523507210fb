"""The parts of an audit's report that are about its table logs."""

from decimal import Decimal
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
import polars as pl

from housesim.auditing.logs.books import UNTRACED, LogBooks
from housesim.auditing.logs.docket import State
from housesim.auditing.logs.examine import LogResults
from housesim.auditing.logs.inquiry import Inquiry
from housesim.auditing.logs.versions import Versions
from housesim.banked.wagers import Spot
from housesim.core.money import Currency
from housesim.document.model import Block, Facts, Figure, Section
from housesim.document.tables import Cell, Column, Kind, Status, Table, Tone
from housesim.views.audit.errors import errors_section
from housesim.views.audit.statistics import statistics_data, statistics_sections
from housesim.views.house.rules import rules_in_words


def log_parts(results: LogResults) -> tuple[list[Figure], list[Section], dict[str, Any]]:
    """The headline figures, the sections and the JSON keys."""
    docket, books, currency = results.checks.docket, results.books, results.checks.docket.currency
    titles = {sheet.file: PureWindowsPath(sheet.file).name for sheet in docket.log.sheets}
    voids, voids_sections = voids_part(results.voids, currency, titles)
    corrections, corrections_sections = corrections_part(results.checks)
    sections = [
        *errors_section(docket, results.checks.checked),
        *corrections_sections,
        *voids_sections,
        ledger_section(books, currency),
        *statistics_sections(results.statistics, currency),
        rules_section(results.checks.versions),
    ]
    data = {
        "ledger": ledger_data(books, currency),
        "corrections": corrections,
        "statistics": statistics_data(results.statistics, currency),
        "voids": voids,
    }
    return [ledger_figure(books, currency, bool((docket.state == State.UNCHECKED).any()))], sections, data


_MONEY = {
    "staked": "Staked",
    "paid": "Paid, as recorded",
    "due": "Paid, as due",
    "overpaid": "Overpaid",
    "underpaid": "Underpaid",
    "house_win": "House win, as recorded",
    "house_win_due": "House win, as due",
}
_LEDGER_COLUMNS = (Column("wager", "Wager"), *(Column(key, label, Kind.MONEY) for key, label in _MONEY.items()))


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
    return Section("Ledger", [Table("ledger", "", _LEDGER_COLUMNS, rows, total, note)])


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


_MOST_CORRECTIONS_SHOWN = 100
_CORRECTION_COLUMNS = (
    Column("file", "File"),
    Column("line", "Line"),
    Column("hand", "Hand"),
    Column("seat", "Seat"),
    Column("due", "Due", Kind.MONEY),
    Column("first_paid", "First paid", Kind.MONEY),
    Column("error", "Error", Kind.MONEY),
    Column("correction_line", "Corrected at line"),
    Column("correction", "Correction", Kind.MONEY),
    Column("status", "Status"),
)
_STATUS = {True: Status("put_right", "Put right", Tone.GOOD), False: Status("still_wrong", "Still wrong", Tone.BAD)}


def corrections_part(inquiry: Inquiry) -> tuple[list[dict[str, Any]], list[Section]]:
    """The JSON and the section that list each correction, and whether it put the payout right."""
    docket, checked, corrections = inquiry.docket, inquiry.checked, inquiry.corrections
    if not corrections:
        return [], []
    money, targets = docket.currency.decimal, [each.target for each in corrections]
    cases = [checked.each[code] for code in checked.of_row[np.searchsorted(checked.rows, targets)]]
    places = docket.log.describe(targets).to_dicts()
    data, rows = [], []
    for correction, case, place in zip(corrections, cases, places, strict=True):
        first, after, status = correction.before.total, correction.after.total or 0, _STATUS[not case.differences]
        cells = (
            *(place[key] for key in ("file", "line", "hand", "seat")),
            money(case.due),
            *((None, None) if first is None else (money(first), money(first - case.due))),
            int(docket.rows.line[correction.row]),
            money(after - (first or 0)),
        )
        data.append(dict(zip((column.key for column in _CORRECTION_COLUMNS), (*cells, status.name), strict=True)))
        sheet = docket.log.sheets[docket.rows.sheet[correction.target]]
        rows.append((sheet.title, *(str(cell) if isinstance(cell, int) else cell for cell in cells[1:]), status))
    return data, [
        Section("Corrections", [Table("corrections", "", _CORRECTION_COLUMNS, rows, max_shown=_MOST_CORRECTIONS_SHOWN)])
    ]


_MOST_VOIDS_SHOWN = 20
_SUMS = (
    Column("voids", "Voids", Kind.COUNT),
    Column("staked", "Staked", Kind.MONEY),
    Column("losing", "Would have lost", Kind.COUNT),
    Column("winning", "Would have won", Kind.COUNT),
    Column("cost", "Cost to the house", Kind.MONEY),
)
_PLACE = ("file", "line", "hand", "table", "dealer", "seat", "player")
_EACH = (
    *(Column(key, key.capitalize()) for key in _PLACE),
    Column("staked", "Staked", Kind.MONEY),
    Column("due_if_played", "Due if played", Kind.MONEY),
    Column("others_stood", "Others stood"),
)


def voids_part(voids: pl.DataFrame, currency: Currency, titles: dict[str, str]) -> tuple[dict[str, Any], list[Section]]:
    """`voids` is as `examine_voids` gives it, and `titles` has each file's name without its folders."""
    keys = [column.key for column in _SUMS]
    if not voids.height:
        nothing = (0, currency.decimal(0), 0, 0, currency.decimal(0))
        return dict(zip(keys, nothing, strict=True)) | {"by_dealer": [], "by_player": []}, []
    data: dict[str, Any] = dict(zip(keys, _sums(voids.with_columns(name=None), currency)[0][1:], strict=True))
    blocks: list[Block] = ["The cost is what the voided hands would have lost, less what they would have won."]
    for group in ("dealer", "player"):
        lines = _sums(voids.with_columns(name=group), currency)
        data[f"by_{group}"] = [dict(zip(["name", *keys], line, strict=True)) for line in lines]
        shown = [(name or "Not named", *rest) for name, *rest in lines]
        columns = (Column("name", group.capitalize()), *_SUMS)
        blocks.append(
            Table("voids_by", f"By {group}", columns, shown, scopes=[{"by": group}], max_shown=_MOST_VOIDS_SHOWN)
        )
    rows = [
        (
            titles[row["file"]],
            *(None if row[key] is None else str(row[key]) for key in _PLACE[1:]),
            *(None if row[key] is None else currency.decimal(row[key]) for key in ("staked", "due")),
            "yes" if row["stood"] else "no",
        )
        for row in voids.iter_rows(named=True)
    ]
    each = Table("voids", "Each void", _EACH, rows, is_detail=True, max_shown=5 * _MOST_VOIDS_SHOWN)
    return data, [Section("Voids", blocks), Section("", [each], in_terminal=False)]


def _sums(voids: pl.DataFrame, currency: Currency) -> list[tuple[Cell, ...]]:
    staked, due = pl.col("staked").cast(pl.Int128), pl.col("due")
    sums = voids.group_by("name").agg(
        pl.len(), staked.sum(), losing=(due < staked).sum(), winning=(due > staked).sum(), cost=(staked - due).sum()
    )
    return [
        (name, count, currency.decimal(stakes), losing, winning, currency.decimal(cost))
        for name, count, stakes, losing, winning, cost in sums.sort("len", "name", descending=[True, False]).rows()
    ]
