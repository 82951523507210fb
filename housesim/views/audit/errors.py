"""Where and when the wrong payouts fell."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

import numpy as np

from housesim.auditing.arrays import Numbers, distinct
from housesim.auditing.logs.cases import Cases
from housesim.auditing.logs.docket import Docket
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Block, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.records.sheets.times import DAY, NO_TIME

_MOST_BARS = 24
_MOST_SHOWN = 50
_STRETCHES = 12
_PERIODS = (3600, 6 * 3600, DAY, 7 * DAY, 28 * DAY, 364 * DAY, 3640 * DAY)
_COLUMNS = (
    Column("hands", "Hands checked", Kind.COUNT),
    Column("wrong", "Wrongly paid", Kind.COUNT),
    Column("share", "Share", Kind.SHARE),
    Column("overpaid", "Overpaid", Kind.MONEY),
    Column("underpaid", "Underpaid", Kind.MONEY),
)


def errors_section(docket: Docket, checked: Cases) -> Iterator[Section]:
    is_wrong = checked.values(lambda case: bool(case.differences))
    if not is_wrong.any():
        return
    log, wrong = docket.log, checked.only(is_wrong)
    groupings = {
        group: (getattr(docket.rows, group)[checked.rows], [name or "Not named" for name in names.written])
        for group, names in (("table", log.tables), ("dealer", log.dealers), ("player", log.players))
        if len(names.written) > 2
    }
    charts: list[Block] = []
    tables: list[Block] = []
    for group, (codes, names) in {**groupings, "period": _periods(docket, checked.rows)}.items():
        hands, errors = (np.bincount(each, minlength=len(names)).tolist() for each in (codes, codes[is_wrong]))
        over = wrong.sums(codes[is_wrong], len(names), lambda case: case.overpaid)
        under = wrong.sums(codes[is_wrong], len(names), lambda case: case.underpaid)
        members = [code for code, number in enumerate(hands) if number]
        if group != "period":
            members.sort(key=lambda code: (-errors[code], names[code]))
        money = docket.currency.decimal
        rows: list[tuple[Cell, ...]] = [
            (names[code], hands[code], errors[code], errors[code] / hands[code], money(over[code]), money(under[code]))
            for code in members
        ]
        title = "Wrong payouts over time" if group == "period" else f"Wrong payouts by {group}"
        columns = (Column("name", group.capitalize(), holds_dates=group == "period"), *_COLUMNS)
        tables.append(
            Table("wrong_payouts", title, columns, rows, scopes=[{"by": group}], is_detail=True, max_shown=_MOST_SHOWN)
        )
        drawn, rate = members[:_MOST_BARS], sum(errors) / sum(hands)
        charts.append(
            BarChart(
                title,
                "A dot marks how many there would be if they fell evenly over the hands checked."
                + (f" The {len(drawn)} with most are drawn." if len(drawn) < len(members) else ""),
                group.capitalize(),
                Axis("Wrongly paid hands"),
                [names[code] for code in drawn],
                Series("Found", [errors[code] for code in drawn]),
                Series("If even", [hands[code] * rate for code in drawn]),
            )
        )
    yield Section("Where and when", [*charts, *tables], in_terminal=False)


def _periods(docket: Docket, rows: Numbers) -> tuple[Numbers, Sequence[str]]:
    """Equal spans of time or, in a log without times, of rows."""
    times = docket.rows.time[rows]
    if NO_TIME < times.min() < times.max():
        length = next((each for each in _PERIODS if np.ptp(times) // each < _MOST_BARS - 2), _PERIODS[-1])
        start = int(times.min()) // min(length, DAY) * min(length, DAY)
        periods, codes = distinct((times - start) // length)
        moments = [datetime(1970, 1, 1) + timedelta(seconds=start + int(period) * length) for period in periods]
        spelling = "%Y-%m-%d %H:%M" if length < DAY else "%Y-%m-%d" if length == DAY else "From %Y-%m-%d"
        return codes, [moment.strftime(spelling) for moment in moments]
    size = -(-len(rows) // _STRETCHES)
    firsts = docket.log.describe(rows[::size]).to_dicts()
    has_tables = len(docket.log.tables.written) > 2
    names = [
        (f"{first['table']}, from " if has_tables and first["table"] else "From ")
        + (f"hand {first['hand']}" if first["hand"] else f"line {first['line']}")
        for first in firsts
    ]
    return (np.arange(len(rows)) // size).astype(np.uint8), names
