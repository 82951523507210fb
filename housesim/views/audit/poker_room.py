"""The poker room's part of an audit's report: its boxes, its dealers and its jackpot fund."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from housesim.auditing.entries import total
from housesim.auditing.poker_room.audit import PokerRoomAudit
from housesim.auditing.poker_room.boxes import BOXES, BoxComparison
from housesim.auditing.poker_room.dealers import DealerTest
from housesim.auditing.poker_room.fund import FundPeriod
from housesim.config.changes import table_key
from housesim.core.money import Currency
from housesim.document.model import Block, Section, tables_only
from housesim.document.tables import Cell, Column, Kind, Status, Table, Tone
from housesim.records.entry_sheets import Entry
from housesim.records.shifts import shift_key
from housesim.views.audit.counts import AGREEMENT, PERIOD_COLUMNS, differences_first
from housesim.views.audit.master_games import MAX_SHOWN

_SUMS = (
    Column("hands", "Hands", Kind.COUNT),
    Column("rake_drop", "Rake drop", Kind.MONEY),
    Column("jackpot_drop", "Jackpot drop", Kind.MONEY),
    Column("rake_per_hand", "Rake per hand", Kind.MEAN),
)
_GROUPINGS: Mapping[str, Callable[[str], str]] = {
    "table": table_key,
    "shift": shift_key,
    "dealer": table_key,
    "day": str,
}
_DEALER_COLUMNS = (
    Column("expected_rake", "As others drop", Kind.MONEY),
    Column("score", "z-score", Kind.SCORE),
    Column("status", "Status"),
)
_TOO_LOW = {True: Status("too_low", "Too low", Tone.BAD), False: Status("not_low", "Not low", Tone.GOOD)}
_NOT_TESTED = Status("not_checked", "Not checked", Tone.UNSURE)
_COMPARISON_COLUMNS = (
    *PERIOD_COLUMNS,
    Column("dealers", "Dealers"),
    Column("hands", "Hands", Kind.COUNT),
    Column("rake_drop", "Rake box", Kind.MONEY),
    Column("rake", "Raked", Kind.MONEY),
    Column("jackpot_drop", "Jackpot box", Kind.MONEY),
    Column("jackpot", "Taken for it", Kind.MONEY),
    Column("status", "Status"),
)
_FUND_AMOUNTS = {
    "opening": "Opening",
    "contributions": "Contributions",
    "house_seed": "House seed",
    "jackpots_paid": "Jackpots paid",
    "rolled_forward": "Rolled forward",
    "closing": "Closing",
}
_FUND_COLUMNS = (
    Column("day", "To gaming day", holds_dates=True),
    *(Column(key, label, Kind.MONEY) for key, label in _FUND_AMOUNTS.items()),
    Column("status", "Status"),
)


def poker_room_parts(room: PokerRoomAudit) -> tuple[list[Section], dict[str, Any]]:
    """The sections and the JSON (by currency) for a poker room's drop sheets and jackpot fund."""
    sections: list[Section] = []
    data: dict[str, Any] = {}
    currencies = {row.currency for row in room.boxes} | {each.row.currency for each in room.fund}
    for currency in sorted(currencies, key=lambda each: each.code):
        rows, in_currency = (
            [row for row in room.boxes if row.currency == currency],
            f", {currency.code}" * (len(currencies) > 1),
        )
        tests = {table_key(x.dealer): x for x in room.dealers if x.box == "rake_drop" and x.currency == currency}
        tables = {f"by_{name}": _totals_by(name, rows, currency, tests) for name in _GROUPINGS}
        compared = sorted((x for x in room.comparisons if x.rows[0].currency == currency), key=lambda x: x.agrees)
        tables["against_hands"] = differences_first(
            "poker_against_hands",
            _COMPARISON_COLUMNS,
            list(map(_comparison_cells, compared)),
            "The boxes against the hands",
        )
        tables["jackpot_fund"] = _fund_table([each for each in room.fund if each.row.currency == currency], currency)
        data[currency.code] = dict(zip((column.key for column in _SUMS), _sums(rows, currency), strict=True)) | {
            key: [{name: cell for name, cell in each.items() if name != "currency"} for each in table.records()]
            for key, table in tables.items()
        }
        by_day = tables.pop("by_day")
        blocks: list[Block] = [table for table in tables.values() if table.rows]
        sections += [Section(f"Poker room{in_currency}", blocks), tables_only([by_day] if rows else [], "Poker room")]
    return sections, data


def _sums(rows: Sequence[Entry], currency: Currency) -> tuple[Cell, ...]:
    counted = [row for row in rows if "hands" in row.numbers]
    hands = total(counted, "hands")
    per_hand = currency.approximate(total(counted, "rake_drop") / hands) if hands else None
    return hands if counted else None, *(currency.decimal(total(rows, box)) for box in BOXES), per_hand


def _totals_by(name: str, rows: Sequence[Entry], currency: Currency, tests: Mapping[str, DealerTest]) -> Table:
    groups: dict[str, tuple[str, list[Entry]]] = {}
    for row in rows:
        text = row.texts.get(name, str(row.day))
        groups.setdefault(_GROUPINGS[name](text), (text or "Not named", []))[1].append(row)
    columns = [Column(name, "Gaming day" if name == "day" else name.capitalize(), holds_dates=name == "day"), *_SUMS]
    lines = {key: (text, *_sums(own, currency)) for key, (text, own) in groups.items() if any(groups)}
    if name == "dealer":
        columns += _DEALER_COLUMNS
        ordered = sorted(lines, key=lambda key: (tests[key].score if key in tests else 0, key))
        lines = {key: (*lines[key], *_test_cells(tests.get(key), currency)) for key in ordered}
    whole = ("Total", *_sums(rows, currency)) if name == "table" and len(lines) > 1 else None
    scopes = [{"currency": currency.code}]
    return Table(
        f"poker_by_{name}", f"By {name}", columns, list(lines.values()), whole, scopes=scopes, max_shown=MAX_SHOWN
    )


def _test_cells(test: DealerTest | None, currency: Currency) -> tuple[Cell, ...]:
    return (
        (currency.decimal(test.expected), test.score, _TOO_LOW[test.is_too_low]) if test else (None, None, _NOT_TESTED)
    )


def _comparison_cells(each: BoxComparison) -> tuple[Cell, ...]:
    first, taken = each.rows[0], each.taken
    dealers = ", ".join(dict.fromkeys(filter(None, (row.texts["dealer"] for row in each.rows))))
    amounts = total(each.rows, "rake_drop"), taken.win, total(each.rows, "jackpot_drop"), taken.jackpot_drop
    period = first.texts["table"], str(first.day), each.shift or "All"
    return *period, dealers, taken.hands, *map(first.currency.decimal, amounts), AGREEMENT[each.agrees]


def _fund_table(periods: Sequence[FundPeriod], currency: Currency) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for each in periods:
        written = each.row.numbers
        paid = written.get("house_seed", 0), written.get("jackpots_paid", 0)
        amounts = each.opening, each.contributions, *paid, each.closing, written["closing_balance"]
        status = _NOT_TESTED if each.closing is None else AGREEMENT[each.agrees]
        rows.append((str(each.row.day), *(None if x is None else currency.decimal(x) for x in amounts), status))
    note = "The fund is owed to the players, and is no part of the revenue."
    scopes = [{"currency": currency.code}]
    return Table("jackpot_fund", "The jackpot fund", _FUND_COLUMNS, rows, note=note, scopes=scopes, max_shown=MAX_SHOWN)
