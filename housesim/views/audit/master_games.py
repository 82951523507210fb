"""The Master Games Report: each table's inventories, fills, credits, drop, win and hold, at each level of total."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import Any

from housesim.core.money import Currency
from housesim.core.words import squash
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Block, Section, tables_only
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.records.count_sheet import IN_THE_BOX, MARKERS, CountRow
from housesim.records.shifts import shift_key

MAX_SHOWN = 62

_MAX_BARS = 31
_FLOWS = ("fills", "credits", "drop", "win", *MARKERS, *IN_THE_BOX)
_INVENTORIES = ("opener", "closer", "between_shifts")
_FIGURES = {
    "shifts": Column("shifts", "Table shifts", Kind.COUNT),
    **{
        name: Column(name, name.replace("_", " ").capitalize(), Kind.MONEY)
        for name in (*_INVENTORIES, "fills", "credits", *MARKERS, *IN_THE_BOX, "drop", "win")
    },
    "hold": Column("hold", "Hold", Kind.SHARE),
}
_ALWAYS_SHOWN = ("opener", "closer", "fills", "credits", "drop", "win", "hold")
_NAMES = {
    "table": Column("table", "Table"),
    "game": Column("game", "Game"),
    "pit": Column("pit", "Pit"),
    "day": Column("day", "Gaming day", holds_dates=True),
    "shift": Column("shift", "Shift"),
    "month": Column("month", "Month"),
    "to": Column("to", "Year to", holds_dates=True),
}


@dataclass(frozen=True)
class _Level:
    """One level of total: the `names` that tell its lines apart, and the words for it."""

    names: Sequence[str]
    title: str
    is_released: bool = False
    """Whether tables/count.csv has it."""


_LEVELS = {
    "table": _Level(("table",), "By table", is_released=True),
    "game": _Level(("game",), "By game"),
    "pit": _Level(("pit",), "By pit"),
    "shift": _Level(("shift",), "By shift", is_released=True),
    "month": _Level(("month",), "By month", is_released=True),
    "year_to_date": _Level(("to",), "Year to date, over the days that the sheets have", is_released=True),
    "day": _Level(("day",), "By gaming day", is_released=True),
    "table_and_month": _Level(("table", "month"), "By table and month", is_released=True),
    "table_shift": _Level(("table", "day", "shift"), "By table, day and shift", is_released=True),
    "table_and_day": _Level(("table", "day"), "By table and day"),
    "table_and_year": _Level(("table", "to"), "By table, for the year to date"),
    "game_and_shift": _Level(("game", "shift"), "By game and shift"),
    "game_and_day": _Level(("game", "day"), "By game and day"),
    "game_and_month": _Level(("game", "month"), "By game and month"),
    "game_and_year": _Level(("game", "to"), "By game, for the year to date"),
}
_ON_THE_PAGE = ("game", "pit", "shift", "month", "year_to_date", "day", "table_and_month")


@dataclass(frozen=True)
class _Line:
    """The totals of some rows. `names` has their table, game, day and so on."""

    names: Mapping[str, str]
    figures: Mapping[str, Cell]

    def name(self, level: _Level) -> str:
        parts = (f"To {self.names[key]}" if key == "to" else self.names[key] for key in level.names)
        return ", ".join(parts).removesuffix(", ")


def _figures(rows: Sequence[CountRow], currency: Currency) -> dict[str, Cell]:
    """`rows` are in order of table and time. The opener and the closer are each table's first and last."""
    amounts = dict(zip(_FLOWS, map(sum, zip(*map(attrgetter(*_FLOWS), rows), strict=True)), strict=True))
    tables = [list(own) for _, own in groupby((row for row in rows if not row.is_closed), attrgetter("table"))]
    opener, closer = sum(own[0].opener for own in tables), sum(own[-1].closer for own in tables)
    between = sum(row.closer - row.opener for row in rows) - (closer - opener)
    amounts |= {"opener": opener, "closer": closer, "between_shifts": between}
    drop, win = banked_drop_and_win(rows)
    money = {name: currency.decimal(units) for name, units in amounts.items()}
    return {"shifts": len(rows), **money, "hold": win / drop if drop else None}


def banked_drop_and_win(rows: Sequence[CountRow]) -> tuple[int, int]:
    """The two sums whose ratio is the hold. A poker box holds only the house's rake, so it is in neither."""
    banked = [row for row in rows if not row.is_poker]
    return sum(row.whole_drop for row in banked), sum(row.win for row in banked)


class MasterGamesReport:
    """The totals of the count rows of one currency, which are in order of table and time."""

    def __init__(self, rows: Sequence[CountRow], shifts: Sequence[str], currency: Currency) -> None:
        self._rows, self._currency = rows, currency
        self._total = _figures(rows, currency)
        spellings = {name: {squash(x): x for x in map(attrgetter(name), reversed(rows))} for name in ("game", "pit")}
        shift_names = {shift_key(row.shift): row.shift or "Whole day" for row in reversed(rows)}
        usual = cache(lambda name, text: spellings[name][squash(text)] or "Not named")
        self._name_of: dict[str, Callable[[CountRow], str]] = {
            "table": attrgetter("table"),
            "game": lambda row: usual("game", row.game),
            "pit": lambda row: usual("pit", row.pit),
            "day": lambda row: str(row.day),
            "shift": lambda row: shift_names[shift_key(row.shift)],
            "month": lambda row: str(row.day)[:7],
        }
        self._shift_order = {name: shifts.index(key) for key, name in shift_names.items()}
        self._absent = {name for name, written in spellings.items() if not any(written)}
        self._lines = {
            key: list(self._lines_of(level)) for key, level in _LEVELS.items() if self._absent.isdisjoint(level.names)
        }

    def data(self) -> dict[str, Any]:
        """The JSON: the totals, and each level's lines under `by_` and its name."""
        return dict(self._total) | {
            f"by_{key}": [{"name": line.name(level), **line.figures} for line in self._lines.get(key, ())]
            for key, level in _LEVELS.items()
        }

    def sections(self, in_currency: str) -> list[Section]:
        """The report's sections. `in_currency` ends their titles."""
        tables = {key: self._table(key) for key in self._lines}
        over_time = "day" if len(self._lines["day"]) <= _MAX_BARS else "month"
        shown = [tables.pop(key) for key in _ON_THE_PAGE if key in tables]
        by_table = [self._method(), *map(self._chart, ("table", over_time)), tables.pop("table")]
        return [
            Section(f"Master Games Report{in_currency}", by_table),
            Section(f"Win and hold by game and period{in_currency}", shown, in_terminal=False),
            tables_only([*tables.values(), *self._released_tables()], "Master Games Report"),
        ]

    def _lines_of(self, level: _Level) -> Iterator[_Line]:
        keys = [key for key in level.names if key != "to"]
        groups: dict[tuple[str, ...], list[CountRow]] = {}
        for row in self._rows:
            groups.setdefault(tuple(self._name_of[key](row) for key in keys), []).append(row)
        tables = {name: place for place, name in enumerate(dict.fromkeys(row.table for row in self._rows))}
        orders: dict[str, Mapping[str, Any]] = {"shift": self._shift_order, "table": tables}
        for group in sorted(
            groups, key=lambda x: [orders.get(key, {}).get(y, y) for key, y in zip(keys, x, strict=True)]
        ):
            rows, names = groups[group], dict(zip(keys, group, strict=True))
            if "table" in keys:
                names |= {key: ", ".join(dict.fromkeys(map(self._name_of[key], rows))) for key in ("game", "pit")}
            if len(keys) == len(_LEVELS["table_shift"].names):
                names["shift"] = rows[0].shift
            for last_day, own in (
                _years_to_date(rows, of_each_month=not keys) if "to" in level.names else [(None, rows)]
            ):
                figures = _figures(own, self._currency)
                # One shift's closer is another's opener, so a shift's first and last say nothing of its win.
                figures |= dict.fromkeys(_INVENTORIES if "shift" in keys and "day" not in keys else ())
                yield _Line(names | {"to": str(last_day)}, figures)

    def _table(self, key: str) -> Table:
        level, lines = _LEVELS[key], self._lines[key]
        about = [name for name in ("game", "pit") if "table" in level.names and name not in self._absent]
        names = [level.names[0], *about, *level.names[1:]]
        has_total = key in ("table", "game", "pit") and len(lines) > 1
        whole = Table(
            f"count_by_{key}",
            level.title,
            [*(_NAMES[name] for name in names), *_FIGURES.values()],
            [(*(line.names[name] for name in names), *map(line.figures.get, _FIGURES)) for line in lines],
            ("Total", *[None] * (len(names) - 1), *map(self._total.get, _FIGURES)) if has_total else None,
            scopes=[{"currency": self._currency.code}],
            is_detail=key in ("day", "table_and_month"),
            max_shown=MAX_SHOWN,
        )
        if key not in ("table", *_ON_THE_PAGE):
            return whole
        empty = [name for name in _FIGURES if name not in _ALWAYS_SHOWN and not any(x.figures[name] for x in lines)]
        inventories = _INVENTORIES if key == "shift" else ()
        return replace(whole, summary=whole.shortened().without("shifts", *about, *empty, *inventories))

    def _released_tables(self) -> Iterator[Table]:
        """The one table of every level that scripts read as `count`."""
        has_markers = any(self._total[name] for name in MARKERS)
        keys = ["shifts", "fills", "credits", "drop", "win", "hold", *(MARKERS if has_markers else ())]
        columns = [Column("name", "Name"), *(_FIGURES[key] for key in keys)]
        for key, level in ((key, level) for key, level in _LEVELS.items() if level.is_released):
            rows = [(line.name(level), *map(line.figures.get, keys)) for line in self._lines[key]]
            yield Table("count", "", columns, rows, scopes=[{"currency": self._currency.code, "by": key}])

    def _chart(self, key: str) -> Block:
        lines, label = self._lines[key], _NAMES[key].label
        drop, win = ([float(str(line.figures[name])) for line in lines[-_MAX_BARS:]] for name in ("drop", "win"))
        return BarChart(
            f"Drop and win by {label.lower()}",
            f"The last {_MAX_BARS}." if len(lines) > _MAX_BARS else "Hold is the win as a share of the drop.",
            label,
            Axis(self._currency.code),
            [line.names[key] for line in lines[-_MAX_BARS:]],
            Series("Drop", drop),
            Series("Win", win),
        )

    def _method(self) -> str:
        method = "Win is closer + credits + drop - opener - fills. Hold is win over drop, which is not the house edge."
        if any(self._total[name] for name in MARKERS):
            method += " In both, the drop has the markers issued added to it, and those paid at the table taken off."
        if any(row.is_poker for row in self._rows):
            method += " Poker is in no hold."
        if any(line.figures["between_shifts"] for line in self._lines["table"]):
            method += " Between shifts is how far the closers were over the next openers, which is in the win too."
        return method


def _years_to_date(rows: Sequence[CountRow], of_each_month: bool) -> Iterable[tuple[date, list[CountRow]]]:
    """The last day of each month or each year that the rows have, with the rows of that year up to it."""
    ends = {(day.year, day.month * of_each_month): day for day in sorted({row.day for row in rows})}
    return [(end, [row for row in rows if row.day.year == end.year and row.day <= end]) for end in ends.values()]
