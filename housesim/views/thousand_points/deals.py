"""How the deals went: bids, doubles, results, sweeps and plays."""

from housesim.core.words import Labeled
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.games.thousand_points.figures import Estimate, MatchRun
from housesim.games.thousand_points.settings import Doubles
from housesim.games.thousand_points.terms import POINT_STEP, Doubling, HubeiResult, Play, TrumpResult, labeled_result
from housesim.views.thousand_points.rules import labeled_play

_MADE_COLUMNS = (
    Column("deals", "Deals", Kind.COUNT),
    Column("share", "Of those played", Kind.SHARE),
    Column("made_rate", "Made", Kind.SHARE),
    Column("standard_error", "Its standard error", Kind.SHARE),
)
_RESULT_COLUMNS = (
    Column("result", "Result"),
    Column("times", "Times", Kind.COUNT),
    Column("rate", "Per deal played", Kind.SHARE),
    Column("standard_error", "Its standard error", Kind.SHARE),
)
_PLAY_COLUMNS = (
    Column("play", "Play"),
    Column("times", "Times", Kind.COUNT),
    Column("per_deal", "Per deal", Kind.MEAN),
)
_ON_GOING_OUT = "First and fourth leaves the other side second and third. If both sides are swept, it counts twice."
_DOUBLES = (Labeled("none", "Not doubled"), Labeled("doubled", "Doubled"), Labeled("redoubled", "Redoubled"))


def deal_tables(run: MatchRun, **scope: Cell) -> list[Table]:
    if run.settings.is_hubei:
        plays = [(labeled_play(play), (each := run.estimate("plays", play)).total, each.mean) for play in Play]
        return [_result_table(run, **scope), Table("plays", "Plays", _PLAY_COLUMNS, plays, scopes=[scope])]
    tables = [_bid_table(run, **scope), _result_table(run, **scope)]
    if run.settings.trump.doubling is not Doubles.NONE:
        levels = [level for level in Doubling if level <= Doubling[run.settings.trump.doubling.name]]
        rows = [(_DOUBLES[level], *_made_cells(run, run.estimate("doubles_made", level))) for level in levels]
        tables.append(Table("doubles", "Doubles", (Column("doubling", "Score"), *_MADE_COLUMNS), rows, scopes=[scope]))
    return tables


def _made_cells(run: MatchRun, made: Estimate) -> tuple[Cell, ...]:
    return made.out_of, made.out_of / run.played if run.played else None, *made.cells


def _winning_bids(run: MatchRun) -> dict[int, Estimate]:
    bids = range(run.settings.least_bid, run.settings.most_bid + 1, POINT_STEP)
    return {bid: made for bid in bids if (made := run.estimate("bids_made", bid // POINT_STEP)).out_of}


def _bid_table(run: MatchRun, **scope: Cell) -> Table:
    columns = (Column("bid", "Winning bid", Kind.COUNT), *_MADE_COLUMNS, Column("points", "Points taken", Kind.MEAN))
    rows = [
        (bid, *_made_cells(run, made), run.estimate("bid_points", bid // POINT_STEP).mean)
        for bid, made in _winning_bids(run).items()
    ]
    note = "Points taken is the mean for the declarer's side. A bid that never won is left out."
    if run.thrown_in:
        note += f" All four passed in {run.thrown_in:,} of {run.deals:,} deals."
    return Table("bids", "Bids", columns, rows, note=note, scopes=[scope])


def _result_table(run: MatchRun, **scope: Cell) -> Table:
    results: list[TrumpResult | HubeiResult] = list(HubeiResult) if run.settings.is_hubei else list(TrumpResult)
    rows = [
        (labeled_result(result), (each := run.estimate("results", result)).total, *each.cells) for result in results
    ]
    title, note = ("Results and sweeps", _ON_GOING_OUT) if run.settings.is_hubei else ("Results", "")
    return Table("results", title, _RESULT_COLUMNS, rows, note=note, scopes=[scope])


def bid_charts(run: MatchRun) -> list[BarChart]:
    if run.settings.is_hubei:
        return []
    bids = {bid: made for bid, made in _winning_bids(run).items() if made.standard_error is not None}
    chart = BarChart(
        "How often each bid is made",
        "A bid that won too rarely for a standard error is left out.",
        "Winning bid",
        Axis("Made", is_rate=True),
        list(map(str, bids)),
        Series("Made", [made.total / made.out_of for made in bids.values()]),
    )
    return [chart] if bids else []
