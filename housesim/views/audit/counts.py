"""Win and hold from the count sheets, and the counted win checked against the logged hands."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from housesim.auditing.counts.against_hands import Comparison
from housesim.auditing.counts.checks import CountCheck
from housesim.core.money import Currency
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Block, Figure, Section
from housesim.document.tables import Cell, Column, Kind, Status, Table, Tone
from housesim.records.count_sheet import MARKERS, CountRow
from housesim.records.shifts import shift_key

_MAX_SHOWN = 62
_MAX_BARS = 31
_SUMS = ("fills", "credits", "drop", "win")
_COLUMNS = (
    Column("shifts", "Table shifts", Kind.COUNT),
    *(Column(name, name.capitalize(), Kind.MONEY) for name in _SUMS),
    Column("hold", "Hold", Kind.SHARE),
    *(Column(name, name.replace("_", " ").capitalize(), Kind.MONEY) for name in MARKERS),
)
_DROP, _WIN = 4, 5
"""The indexes of the drop and the win in a table row, whose first cell is its name."""
_COMPARISON_COLUMNS = (
    Column("table", "Table"),
    Column("day", "Gaming day", holds_dates=True),
    Column("shift", "Shift"),
    Column("hands", "Hands", Kind.COUNT),
    Column("counted_win", "Win by the count", Kind.MONEY),
    Column("logged_win", "Win by the hands", Kind.MONEY),
    Column("difference", "Difference", Kind.MONEY),
    Column("status", "Status"),
)
_STATUS = {True: Status("agrees", "Agrees", Tone.GOOD), False: Status("differs", "Differs", Tone.BAD)}
_LABELS = {
    "table": "Table",
    "shift": "Shift",
    "day": "Gaming day",
    "month": "Month",
    "year_to_date": "Year to date",
    "table_and_month": "Table and month",
    "table_shift": "Table, day and shift",
}


@dataclass
class _Sums:
    shifts: int = 0
    fills: int = 0
    credits: int = 0
    drop: int = 0
    win: int = 0
    markers_issued: int = 0
    markers_paid: int = 0
    drop_with_markers: int = 0

    def add(self, rows: Iterable[CountRow]) -> "_Sums":
        for row in rows:
            self.shifts += 1
            for name in (*_SUMS, *MARKERS, "drop_with_markers"):
                setattr(self, name, getattr(self, name) + getattr(row, name))
        return self

    def cells(self, currency: Currency) -> tuple[Cell, ...]:
        return (
            self.shifts,
            *(currency.decimal(getattr(self, name)) for name in _SUMS),
            self.win / self.drop_with_markers if self.drop_with_markers else None,
            *(currency.decimal(getattr(self, name)) for name in MARKERS),
        )


def count_parts(
    check: CountCheck, comparisons: Sequence[Comparison]
) -> tuple[list[Figure], list[Section], dict[str, Any]]:
    """The headline figures, sections and JSON (by currency) for an audit's count sheets.

    They give win and hold by table and period, and `comparisons` of the counted win with the table log's.
    """
    figures, sections = [], []
    data: dict[str, dict[str, Any]] = {}
    currencies = sorted({row.currency for row in check.rows}, key=lambda currency: currency.code)
    keys = [column.key for column in _COLUMNS]
    for currency in currencies:
        rows = [row for row in check.rows if row.currency == currency]
        whole, groups = _Sums().add(rows), _groups(rows, check.shifts, currency)
        in_currency = f", {currency.code}" if len(currencies) > 1 else ""
        drop = whole.drop_with_markers
        hold = f"a hold of {whole.win / drop:.2%} of {currency.format(drop)}" if drop else "with no drop"
        figures.append(Figure(f"Win by the count{in_currency}", currency.format(whole.win), hold))
        sections += _sections(groups, ("Total", *whole.cells(currency)), currency, in_currency)
        data[currency.code] = dict(zip(keys, whole.cells(currency), strict=True)) | {
            f"by_{group}": [dict(zip(["name", *keys], line, strict=True)) for line in lines]
            for group, lines in groups.items()
        }
    if comparisons:
        ordered = sorted(comparisons, key=lambda each: each.agrees)
        lines = list(map(_comparison_cells, ordered))
        names = [column.key for column in _COMPARISON_COLUMNS]
        for each, line in zip(ordered, lines, strict=True):
            entry = dict(zip(names, (*line[:-1], line[-1].name), strict=True))
            data[each.rows[0].currency.code].setdefault("against_log", []).append(entry)
        table = Table("count_against_log", "", _COMPARISON_COLUMNS, lines, max_shown=_MAX_SHOWN)
        sections.append(Section("The count against the hands", [table]))
    return figures, sections, data


def _groups(rows: Sequence[CountRow], shifts: Sequence[str], currency: Currency) -> dict[str, list[tuple[Cell, ...]]]:
    def gathered(name_of: Callable[[CountRow], str], ordered: Iterable[CountRow]) -> dict[str, list[CountRow]]:
        groups: dict[str, list[CountRow]] = {}
        for row in ordered:
            groups.setdefault(name_of(row), []).append(row)
        return groups

    by_day = sorted(rows, key=lambda row: row.day)
    by_shift = sorted(rows, key=lambda row: shifts.index(shift_key(row.shift)))
    shift_names = {shift_key(row.shift): row.shift or "Whole day" for row in reversed(rows)}
    groups = {
        "table": gathered(lambda row: row.table, rows),
        "shift": gathered(lambda row: shift_names[shift_key(row.shift)], by_shift),
        "day": gathered(lambda row: str(row.day), by_day),
        "month": gathered(lambda row: f"{row.day:%Y-%m}", by_day),
        "year_to_date": {},
        "table_and_month": gathered(lambda row: f"{row.table}, {row.day:%Y-%m}", rows),
        "table_shift": gathered(lambda row: f"{row.table}, {row.day}, {row.shift}".removesuffix(", "), rows),
    }
    lines = {
        group: [(name, *_Sums().add(each).cells(currency)) for name, each in parts.items()]
        for group, parts in groups.items()
    }
    years: dict[int, _Sums] = {}
    for month in groups["month"].values():
        last = month[-1].day
        lines["year_to_date"].append((f"To {last}", *years.setdefault(last.year, _Sums()).add(month).cells(currency)))
    return lines


def _sections(
    groups: Mapping[str, Sequence[Sequence[Any]]], total: Sequence[Cell], currency: Currency, in_currency: str
) -> list[Section]:
    has_markers = any(total[-len(MARKERS) :])
    width = len(total) - len(MARKERS) * (not has_markers)
    tables = {
        group: Table(
            "count",
            f"By {_LABELS[group].lower()}"
            if group != "year_to_date"
            else "Year to date, over the days that the sheets have",
            (Column("name", _LABELS[group], holds_dates=group == "day"), *_COLUMNS)[:width],
            [line[:width] for line in lines],
            total[:width] if group == "table" and len(lines) > 1 else None,
            scopes=[{"currency": currency.code, "by": group}],
            is_detail=group in ("day", "table_and_month", "table_shift"),
            max_shown=_MAX_SHOWN,
        )
        for group, lines in groups.items()
    }
    over_time = "day" if len(groups["day"]) <= _MAX_BARS else "month"
    charts: list[Block] = [
        BarChart(
            f"Drop and win by {_LABELS[group].lower()}",
            f"The last {_MAX_BARS}." if len(groups[group]) > _MAX_BARS else "Hold is the win as a share of the drop.",
            _LABELS[group],
            Axis(currency.code),
            [line[0] for line in groups[group][-_MAX_BARS:]],
            Series("Drop", [float(line[_DROP]) for line in groups[group][-_MAX_BARS:]]),
            Series("Win", [float(line[_WIN]) for line in groups[group][-_MAX_BARS:]]),
        )
        for group in ("table", over_time)
    ]
    method = "Win is closer + credits + drop - opener - fills. Hold is win over drop, which is not the house edge."
    if has_markers:
        method += " In both, the drop has the markers issued added to it, and those paid at the table taken off."
    return [
        Section(f"Win and hold{in_currency}", [method, *charts, tables.pop("table")]),
        Section(
            f"Win and hold by period{in_currency}",
            sorted(tables.values(), key=lambda table: table.is_detail),
            in_terminal=False,
        ),
    ]


def _comparison_cells(each: Comparison) -> tuple[Any, ...]:
    first = each.rows[0]
    wins = map(first.currency.decimal, (each.counted_win, each.logged_win, each.counted_win - each.logged_win))
    return first.table, str(first.day), each.shift or "All", each.hands, *wins, _STATUS[each.agrees]
