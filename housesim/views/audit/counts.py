"""The count's part of an audit's report: its totals, and how it compares with the hands, the slips and its past."""

from collections.abc import Iterator, Sequence
from typing import Any

from housesim.auditing.counts.against_hands import Comparison
from housesim.auditing.counts.audit import CountAudit
from housesim.auditing.counts.hold import HoldComparison, TheoreticalWin
from housesim.auditing.counts.slips import SlipMatch
from housesim.document.model import Block, Figure, Section
from housesim.document.tables import Cell, Column, Kind, Status, Table, Tone
from housesim.views.audit.master_games import MAX_SHOWN, MasterGamesReport, banked_drop_and_win

PERIOD_COLUMNS = (Column("table", "Table"), Column("day", "Gaming day", holds_dates=True), Column("shift", "Shift"))
AGREEMENT = {True: Status("agrees", "Agrees", Tone.GOOD), False: Status("differs", "Differs", Tone.BAD)}

_MAX_AGREEING_SHOWN = 10
_OUTCOME = (Column("difference", "Difference", Kind.MONEY), Column("status", "Status"))
_COMPARISON_COLUMNS = (
    *PERIOD_COLUMNS,
    Column("hands", "Hands", Kind.COUNT),
    Column("counted_win", "Win by the count", Kind.MONEY),
    Column("logged_win", "Win by the hands", Kind.MONEY),
    *_OUTCOME,
)
_SLIP_COLUMNS = (
    *PERIOD_COLUMNS,
    Column("type", "Type"),
    Column("slips", "Slips"),
    Column("counted", "By the count", Kind.MONEY),
    Column("issued", "By the cage", Kind.MONEY),
    *_OUTCOME,
)
_TABLE_MONTH = (Column("table", "Table"), Column("month", "Month"))
_HOLD_COLUMNS = (
    *_TABLE_MONTH,
    Column("hold", "Hold", Kind.SHARE),
    Column("earlier_days", "Earlier days", Kind.COUNT),
    Column("earlier_hold", "Earlier hold", Kind.SHARE),
    Column("low", "95% from", Kind.SHARE),
    Column("high", "95% to", Kind.SHARE),
    Column("status", "Status"),
)
_INTERVAL = {True: Status("outside", "Outside", Tone.UNSURE), False: Status("within", "Within", Tone.GOOD)}
_THEORETICAL_COLUMNS = (
    *_TABLE_MONTH,
    Column("basis", "Bets from"),
    Column("shifts", "Shifts", Kind.COUNT),
    Column("win", "Win", Kind.MONEY),
    Column("theoretical_win", "Theoretical win", Kind.MONEY),
    Column("difference", "Difference", Kind.MONEY),
    Column("score", "z-score", Kind.SCORE),
)


def count_parts(count: CountAudit) -> tuple[list[Figure], list[Section], dict[str, Any]]:
    """The headline figures, sections and JSON (by currency) for an audit's count sheets."""
    figures, sections = [], []
    data: dict[str, dict[str, Any]] = {}
    currencies = sorted({row.currency for row in count.check.rows}, key=lambda currency: currency.code)
    for currency in currencies:
        rows = [row for row in count.check.rows if row.currency == currency]
        report, in_currency = (
            MasterGamesReport(rows, count.check.shifts, currency),
            f", {currency.code}" * (len(currencies) > 1),
        )
        (drop, banked), win = banked_drop_and_win(rows), sum(row.win for row in rows)
        hold = f"a hold of {banked / drop:.2%} of {currency.format(drop)}" if drop else "with no drop"
        if any(row.is_poker for row in rows):
            hold = f"{hold}, without poker" if drop else "poker has no hold"
        figures.append(Figure(f"Win by the count{in_currency}", currency.format(win), hold))
        sections += report.sections(in_currency)
        data[currency.code] = report.data()
    for key, title, table, codes in _comparisons(count):
        for code, record in zip(codes, table.records(), strict=True):
            data[code].setdefault(key, []).append(record)
        blocks: list[Block] = [table]
        sections.append(Section(title, blocks, in_terminal=key == "against_log"))
    return figures, sections, data


def _comparisons(count: CountAudit) -> Iterator[tuple[str, str, Table, list[str]]]:
    """Each comparison that was made: its JSON key, its title, its table, and the currency of each row."""
    if hands := sorted(count.comparisons, key=lambda each: each.agrees):
        table = differences_first("count_against_log", _COMPARISON_COLUMNS, list(map(_comparison_cells, hands)))
        yield "against_log", "The count against the hands", table, [x.rows[0].currency.code for x in hands]
    if slips := sorted(count.slips, key=lambda each: each.counted == each.issued):
        table = differences_first("count_against_slips", _SLIP_COLUMNS, list(map(_slip_cells, slips)))
        yield "against_slips", "The count against the cage", table, [x.rows[0].currency.code for x in slips]
    if holds := sorted(count.holds, key=lambda each: not each.is_outside):
        note = "The interval is where the month's hold falls 19 times in 20, if nothing has changed in the past year."
        table = Table("hold", "", _HOLD_COLUMNS, list(map(_hold_cells, holds)), note=note, max_shown=MAX_SHOWN)
        yield "against_earlier_hold", "Hold against earlier days", table, [x.last_row.currency.code for x in holds]
    if wins := count.theoretical:
        note = "Only the shifts whose bets are known are included. A z-score needs every bet, and so a log."
        rows = list(map(_theoretical_cells, wins))
        table = Table("theoretical_win", "", _THEORETICAL_COLUMNS, rows, note=note, max_shown=MAX_SHOWN)
        yield "against_theoretical", "Win against theoretical win", table, [x.rows[0].currency.code for x in wins]


def differences_first(name: str, columns: Sequence[Column], rows: Sequence[Sequence[Cell]], title: str = "") -> Table:
    """A table of comparisons that starts with those that differ. A page shows only a few of those that agree."""
    differing = sum(row[-1] is AGREEMENT[False] for row in rows)
    note = f"Of {len(rows):,}, {len(rows) - differing:,} agree." * (len(rows) > _MAX_AGREEING_SHOWN)
    return Table(name, title, columns, rows, note=note, max_shown=min(max(differing, _MAX_AGREEING_SHOWN), MAX_SHOWN))


def _comparison_cells(each: Comparison) -> tuple[Cell, ...]:
    first = each.rows[0]
    wins = map(first.currency.decimal, (each.counted_win, each.logged_win, each.counted_win - each.logged_win))
    return first.table, str(first.day), each.shift or "All", each.hands, *wins, AGREEMENT[each.agrees]


def _slip_cells(each: SlipMatch) -> tuple[Cell, ...]:
    first, numbers = each.rows[0], ", ".join(slip.texts["slip"] for slip in each.slips)
    amounts = map(first.currency.decimal, (each.counted, each.issued, each.counted - each.issued))
    period = first.number, str(first.day), each.shift or "All"
    return *period, each.kind.replace("_", " "), numbers, *amounts, AGREEMENT[each.counted == each.issued]


def _hold_cells(each: HoldComparison) -> tuple[Cell, ...]:
    row, earlier = each.last_row, each.earlier_hold
    interval = earlier - each.margin, earlier + each.margin
    return row.table, f"{row.day:%Y-%m}", each.hold, each.earlier_days, earlier, *interval, _INTERVAL[each.is_outside]


def _theoretical_cells(each: TheoreticalWin) -> tuple[Cell, ...]:
    first, difference = each.rows[0], each.win - each.expected
    amounts = map(first.currency.decimal, (each.win, each.expected, difference))
    basis, score = ("log", difference / each.deviation) if each.deviation else ("count", None)
    return first.table, f"{first.day:%Y-%m}", basis, len(each.rows), *amounts, score
