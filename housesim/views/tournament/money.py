"""What an event pays, what the house keeps, and how each style fares."""

from itertools import groupby
from typing import Any

from housesim.core.words import Labeled
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.games.poker.tournament.figures import TournamentRun

_PRIZE_COLUMNS = (
    Column("first_place", "From place", Kind.COUNT),
    Column("last_place", "To place", Kind.COUNT),
    Column("share", "Share each", Kind.RATE),
    Column("prize", "Prize each", Kind.MONEY),
    Column("total", "Together", Kind.MONEY),
)
_TAKE_COLUMNS = (Column("figure", "In one event"), Column("amount", "Amount", Kind.MONEY))
_STYLE_COLUMNS = (
    Column("style", "Style"),
    Column("entrants", "Entrants", Kind.COUNT),
    Column("entries", "Entries", Kind.MEAN),
    Column("won_per_entry", "Won per entry", Kind.MEAN),
    Column("return", "Return", Kind.SHARE),
    Column("standard_error", "Its standard error", Kind.SHARE),
    Column("cash_rate", "In the money", Kind.SHARE),
    Column("win_rate", "Events won", Kind.SHARE),
    Column("mean_place", "Mean place", Kind.MEAN),
)


def money_data(run: TournamentRun) -> dict[str, Any]:
    currency, error = run.settings.currency, run.take.moments.standard_error
    return {
        "entrants": run.event.field_size,
        "entries": float(run.entries),
        **{term.name: currency.decimal(units) for term, units in _amounts(run)},
        "prizes": list(map(currency.decimal, run.prizes)),
        "overlay_rate": float(run.overlay.share_above(0)),
        "house_take_standard_error": None if error is None else currency.approximate(error),
        "table_hours": float(run.table_hours),
    }


def _amounts(run: TournamentRun) -> list[tuple[Labeled, int]]:
    """Means are rounded so that these still add up."""
    pool, fees, overlay = (round(each) for each in (run.prize_pool.mean, run.fees, run.overlay.mean))
    return [
        (Labeled("paid_in", "Entries, with their fees"), pool + fees - overlay),
        (Labeled("overlay", "Overlay on the guarantee"), overlay),
        (Labeled("prize_pool", "Prize pool"), pool),
        (Labeled("fee", "Fees"), fees),
        (Labeled("house_take", "The house's take: fees less overlay"), fees - overlay),
        (Labeled("house_take_per_table_hour", "The same, per table-hour"), round(run.take_per_table_hour)),
    ]


def take_table(run: TournamentRun) -> Table:
    rows = [(term, run.settings.currency.decimal(units)) for term, units in _amounts(run)]
    note = f"An event takes {Kind.MEAN.show(run.table_hours)} table-hours of play, breaks aside."
    if run.event.re_entry:
        note += f" These are means, over {Kind.MEAN.show(run.entries)} entries an event."
    if run.event.guarantee:
        note += f" The entries fell short of the guarantee in {Kind.SHARE.show(run.overlay.share_above(0))} of events."
    return Table("take", "", _TAKE_COLUMNS, rows, note=note)


def prize_table(run: TournamentRun, title: str = "", **scope: Cell) -> Table:
    money, place = run.settings.currency.decimal, 1
    rows: list[tuple[Cell, ...]] = []
    for (share, prize), alike in groupby(zip(run.event.shares, run.prizes, strict=True)):
        count = len(list(alike))
        rows.append((place, place + count - 1, share, money(prize), money(prize * count)))
        place += count
    note = "Each is the mean over the events, whose pools differ. " * (len(run.prize_pool.times) > 1)
    if run.event.round_prizes_to > 1:
        unit = run.settings.currency.format(run.event.round_prizes_to)
        note += f"Prizes are rounded down to {unit}, and first place gets what that leaves. "
    note += "Players who bust on one hand with equal stacks share their places' prizes."
    total: tuple[Cell, ...] = ("Total", None, None, None, money(sum(run.prizes)))
    return Table("prizes", title, _PRIZE_COLUMNS, rows, total, note, [scope])


def style_table(run: TournamentRun, title: str = "", **scope: Cell) -> Table:
    rows = [
        (
            *(each.name, each.entrants, each.entries, run.settings.currency.exact(each.won / each.entries)),
            *(each.return_on_entry, each.standard_error, each.cash_rate, each.win_rate, each.mean_place),
        )
        for each in run.styles
    ]
    note = "The return is the profit on what was paid to enter, fee included. Entries are for one event."
    return Table("styles", title, _STYLE_COLUMNS, rows, note=note, scopes=[scope])


def style_chart(run: TournamentRun) -> BarChart:
    won = [run.settings.currency.approximate(each.won / each.entries) for each in run.styles]
    return BarChart(
        "What an entry wins, by style",
        f"The mean prize. An entry costs {run.settings.currency.format(run.event.entry or 0)}.",
        "",
        Axis(run.settings.currency.code),
        [each.name for each in run.styles],
        Series("Won per entry", won),
    )
