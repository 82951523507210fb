"""The parts of an audit's report that are about its table logs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
import polars as pl

from housesim.auditing.arrays import Numbers, at_rows, by_block, counts_of, distinct
from housesim.auditing.logs.audit import LogAudit
from housesim.auditing.logs.checks import LogCheckResult
from housesim.auditing.logs.ledger import UNTRACED, LogLedger
from housesim.auditing.logs.settled_rows import SettledRows
from housesim.auditing.logs.state import LogAuditState, RowStatus
from housesim.auditing.logs.versions import RuleVersions
from housesim.banked.wagers import Spot
from housesim.core.money import Currency
from housesim.core.words import counted
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Block, Facts, Figure, Section
from housesim.document.tables import Cell, Column, Kind, Status, Table, Tone
from housesim.records.sheets.coded import narrowed
from housesim.records.sheets.times import DAY, NO_TIME
from housesim.views.audit.statistics import statistics_part
from housesim.views.heading import of_game
from housesim.views.house.rules import rules_in_words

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
_MAX_CORRECTIONS_SHOWN = 100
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
_MAX_VOIDS_SHOWN = 20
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
_MAX_BARS = 24
_MAX_SHOWN = 50
_PERIODS_WITHOUT_TIMES = 12
_PERIODS = (3600, 6 * 3600, DAY, 7 * DAY, 28 * DAY, 364 * DAY, 3640 * DAY)
_COLUMNS = (
    Column("hands", "Hands checked", Kind.COUNT),
    Column("wrong", "Wrongly paid", Kind.COUNT),
    Column("share", "Share", Kind.SHARE),
    Column("overpaid", "Overpaid", Kind.MONEY),
    Column("underpaid", "Underpaid", Kind.MONEY),
)


def log_parts(logs: Sequence[LogAudit]) -> tuple[list[Figure], list[Section], dict[str, Any]]:
    """The headline figures, the sections and the JSON keys for an audit's table logs, of one game or of several."""
    if len(logs) == 1:
        return _parts_of_one_game(logs[0])
    figures, sections, games, currency = [], [], [], logs[0].checks.state.currency
    for log in logs:
        (figure,), own_sections, data = _parts_of_one_game(log)
        game = log.checks.state.definition
        figures.append(replace(figure, label=f"House win, {game.name}"))
        sections += [of_game(section, game) for section in own_sections]
        games.append({"game": game.key, "name": game.name, **data})
    totals = {key: sum(each["ledger"][key] for each in games) for key in _MONEY}
    corrections = [correction for each in games for correction in each["corrections"]]
    return (
        figures,
        sections,
        {"ledger": {"currency": currency.code, **totals}, "corrections": corrections, "games": games},
    )


def _parts_of_one_game(results: LogAudit) -> tuple[list[Figure], list[Section], dict[str, Any]]:
    state, ledger, currency = results.checks.state, results.ledger, results.checks.state.currency
    titles = {sheet.file: PureWindowsPath(sheet.file).name for sheet in state.log.sheets}
    voids, voids_sections = voids_part(results.voids, currency, titles)
    corrections, corrections_sections = corrections_part(results.checks)
    statistics, statistics_sections = statistics_part(results.statistics, currency)
    sections = [
        *errors_section(state, results.checks.checked),
        *corrections_sections,
        *voids_sections,
        ledger_section(ledger, currency),
        *statistics_sections,
        rules_section(results.checks.versions),
    ]
    data = {
        "ledger": ledger_data(ledger, currency),
        "corrections": corrections,
        "statistics": statistics,
        "voids": voids,
    }
    return [ledger_figure(ledger, currency, bool((state.status == RowStatus.UNCHECKED).any()))], sections, data


def ledger_figure(ledger: LogLedger, currency: Currency, is_partial: bool) -> Figure:
    """The headline figure for the house win, as recorded and as due. `is_partial` says some rows went unchecked."""
    due = "as due" if ledger.house_win == ledger.house_win_due else f"{currency.format(ledger.house_win_due)} as due"
    return Figure(
        "House win, as recorded", currency.format(ledger.house_win), due + ", on the rows checked" * is_partial
    )


def ledger_data(ledger: LogLedger, currency: Currency) -> dict[str, Any]:
    """The JSON under `ledger`: stakes, payouts, payout errors and house win, in total and for each wager."""
    lines = _lines(ledger)
    wagers = {spot.name: {key: currency.decimal(units) for key, units in line.items()} for spot, line in lines.items()}
    return {"currency": currency.code, **_totals(lines, currency), "wagers": wagers}


def ledger_section(ledger: LogLedger, currency: Currency) -> Section:
    """The Ledger section: stakes, payouts, payout errors and house win for each wager, over the checked rows."""
    lines = _lines(ledger)
    rows: list[tuple[Cell, ...]] = [(spot, *map(currency.decimal, line.values())) for spot, line in lines.items()]
    total: tuple[Cell, ...] = ("Total", *_totals(lines, currency).values())
    note = f"In {currency.code}, over the rows that were checked. What is paid includes the stakes handed back."
    if UNTRACED in lines:
        note += " Where a log has one result for several bets, a wrong one cannot be traced to its spot."
    return Section("Ledger", [Table("ledger", "", _LEDGER_COLUMNS, rows, total, note)])


def rules_section(versions: RuleVersions) -> Section:
    """The Rules section: the game's rules as first given, then what differs in each other version of them."""
    first = rules_in_words(versions.settlers[0].rules)
    blocks = [Facts(versions.words[0].capitalize(), first)]
    for words, settler in sorted(zip(versions.words[1:], versions.settlers[1:], strict=True), key=lambda each: each[0]):
        later = dict.fromkeys(first, "None") | rules_in_words(settler.rules)
        changed = {label: rule for label, rule in later.items() if first.get(label) != rule}
        blocks.append(Facts(words[:1].upper() + words[1:], changed or {"Every rule": "As first given"}))
    return Section("Rules", blocks, in_terminal=False)


def _lines(ledger: LogLedger) -> dict[Spot, dict[str, int]]:
    lines = {}
    for spot in ledger.spots:
        staked, over, under = (ledger.units(spot, kind) for kind in ("stakes", "overpaid", "underpaid"))
        due = ledger.units(spot, "returned") + ledger.units(spot, "winnings")
        paid = due + over - under
        if staked or due or over or under:
            lines[spot] = dict(zip(_MONEY, (staked, paid, due, over, under, staked - paid, staked - due), strict=True))
    return lines


def _totals(lines: dict[Spot, dict[str, int]], currency: Currency) -> dict[str, Decimal]:
    return {key: currency.decimal(sum(line[key] for line in lines.values())) for key in _MONEY}


def corrections_part(checks: LogCheckResult) -> tuple[list[dict[str, Any]], list[Section]]:
    """The JSON and the section that list each correction in the log, and whether it fixed the payout."""
    state, checked, corrections = checks.state, checks.checked, checks.corrections
    if not corrections:
        return [], []
    money, targets = state.currency.decimal, [each.target for each in corrections]
    cases = [checked.each[code] for code in checked.of_row[np.searchsorted(checked.rows, targets)]]
    places = state.log.describe(targets).to_dicts()
    data, rows = [], []
    for correction, case, place in zip(corrections, cases, places, strict=True):
        first, after, status = correction.before.total, correction.after.total or 0, _STATUS[not case.differences]
        cells = (
            *(place[key] for key in ("file", "line", "hand", "seat")),
            money(case.due),
            *((None, None) if first is None else (money(first), money(first - case.due))),
            int(state.rows.line[correction.row]),
            money(after - (first or 0)),
        )
        data.append(dict(zip((column.key for column in _CORRECTION_COLUMNS), (*cells, status.name), strict=True)))
        sheet = state.log.sheets[state.rows.sheet[correction.target]]
        rows.append((sheet.title, *(str(cell) if isinstance(cell, int) else cell for cell in cells[1:]), status))
    return data, [
        Section("Corrections", [Table("corrections", "", _CORRECTION_COLUMNS, rows, max_shown=_MAX_CORRECTIONS_SHOWN)])
    ]


def voids_part(voids: pl.DataFrame, currency: Currency, titles: dict[str, str]) -> tuple[dict[str, Any], list[Section]]:
    """The JSON and the sections on voided hands and what they cost the house, by dealer, by player and one by one.

    `voids` has a row for each void, with its stake and what was due had it been played. `titles` has each file's name
    without its folders.
    """
    keys = [column.key for column in _SUMS]
    if not voids.height:
        nothing = (0, currency.decimal(0), 0, 0, currency.decimal(0))
        return dict(zip(keys, nothing, strict=True)) | {"by_dealer": [], "by_player": []}, []
    data: dict[str, Any] = dict(zip(keys, _sums(voids.with_columns(name=None), currency)[0][1:], strict=True))
    blocks: list[Block] = ["The cost is what the voided hands would have lost, less what they would have won."]
    if unknown := voids["due"].null_count():
        blocks.append(f"It leaves out {counted(unknown, 'void')} that could not be judged.")
    for group in ("dealer", "player"):
        lines = _sums(voids.with_columns(name=group), currency)
        data[f"by_{group}"] = [dict(zip(["name", *keys], line, strict=True)) for line in lines]
        shown = [(name or "Not named", *rest) for name, *rest in lines]
        columns = (Column("name", group.capitalize()), *_SUMS)
        blocks.append(
            Table("voids_by", f"By {group}", columns, shown, scopes=[{"by": group}], max_shown=_MAX_VOIDS_SHOWN)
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
    each = Table("voids", "Each void", _EACH, rows, is_detail=True, max_shown=5 * _MAX_VOIDS_SHOWN)
    return data, [Section("Voids", blocks), Section("", [each], in_terminal=False)]


def _sums(voids: pl.DataFrame, currency: Currency) -> list[tuple[Cell, ...]]:
    staked, due = pl.col("staked").cast(pl.Int128), pl.col("due")
    sums = voids.group_by("name").agg(
        pl.len(),
        staked.sum(),
        losing=(due < staked).sum(),
        winning=(due > staked).sum(),
        cost=pl.when(due.is_not_null().any()).then((staked - due).sum()),
    )
    return [
        (name, count, currency.decimal(stakes), losing, winning, None if cost is None else currency.decimal(cost))
        for name, count, stakes, losing, winning, cost in sums.sort("len", "name", descending=[True, False]).rows()
    ]


def errors_section(state: LogAuditState, checked: SettledRows) -> Iterator[Section]:
    """Yield the section that breaks down wrong payouts by table, dealer, player and period, unless there are none."""
    is_wrong = checked.values(lambda case: bool(case.differences))
    if not is_wrong.any():
        return
    log, wrong = state.log, checked.only(is_wrong)
    groupings = {
        group: (at_rows(getattr(state.rows, group), checked.rows), [name or "Not named" for name in names.written])
        for group, names in (("table", log.tables), ("dealer", log.dealers), ("player", log.players))
        if len(names.written) > 2
    }
    charts: list[Block] = []
    tables: list[Block] = []
    for group, (codes, names) in {**groupings, "period": _periods(state, checked.rows)}.items():
        hands, errors = (counts_of(each, len(names)).tolist() for each in (codes, codes[is_wrong]))
        over = wrong.sums(codes[is_wrong], len(names), lambda case: case.overpaid)
        under = wrong.sums(codes[is_wrong], len(names), lambda case: case.underpaid)
        members = [code for code, number in enumerate(hands) if number]
        if group != "period":
            members.sort(key=lambda code: (-errors[code], names[code]))
        money = state.currency.decimal
        rows: list[tuple[Cell, ...]] = [
            (names[code], hands[code], errors[code], errors[code] / hands[code], money(over[code]), money(under[code]))
            for code in members
        ]
        title = "Wrong payouts over time" if group == "period" else f"Wrong payouts by {group}"
        columns = (Column("name", group.capitalize(), holds_dates=group == "period"), *_COLUMNS)
        tables.append(
            Table("wrong_payouts", title, columns, rows, scopes=[{"by": group}], is_detail=True, max_shown=_MAX_SHOWN)
        )
        drawn, rate = members[:_MAX_BARS], sum(errors) / sum(hands)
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


def _periods(state: LogAuditState, rows: Numbers) -> tuple[Numbers, Sequence[str]]:
    """Each row's period, and the periods' names: equal spans of time or, in a log without times, of rows."""
    times = at_rows(state.rows.time, rows)
    first, last = int(times.min()), int(times.max())
    if NO_TIME < first < last:
        length = next((each for each in _PERIODS if (last - first) // each < _MAX_BARS - 2), _PERIODS[-1])
        start = first // min(length, DAY) * min(length, DAY)
        periods, codes = distinct(by_block(lambda each: narrowed((each - start) // length), times))
        moments = [datetime(1970, 1, 1) + timedelta(seconds=start + int(period) * length) for period in periods]
        spelling = "%Y-%m-%d %H:%M" if length < DAY else "%Y-%m-%d" if length == DAY else "From %Y-%m-%d"
        return codes, [moment.strftime(spelling) for moment in moments]
    size = -(-len(rows) // _PERIODS_WITHOUT_TIMES)
    openings = state.log.describe(rows[::size]).to_dicts()
    has_tables = len(state.log.tables.written) > 2
    names = [
        (f"{row['table']}, from " if has_tables and row["table"] else "From ")
        + (f"hand {row['hand']}" if row["hand"] else f"line {row['line']}")
        for row in openings
    ]
    return np.repeat(np.arange(len(names), dtype=np.uint8), size)[: len(rows)], names
