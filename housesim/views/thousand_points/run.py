"""The match report that `run` gives for Thousand Points: the deals, the seats and roles, the matches and the fees."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from housesim.core.words import Labeled, counted
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Facts, Figure, Section, Verdict
from housesim.document.tables import Cell, Column, Kind, Table, Tone
from housesim.engine.statistics import Spread
from housesim.games.thousand_points.constants import (
    MAX_DEALS,
    PLAYERS,
    POINT_STEP,
    Doubling,
    HubeiResult,
    Play,
    Role,
    TrumpResult,
    labeled_result,
)
from housesim.games.thousand_points.results import Estimate, MatchRun
from housesim.games.thousand_points.settings import Doubles
from housesim.views.run import RunView
from housesim.views.spreads import spread_cells, spread_columns, spread_data
from housesim.views.thousand_points.rules import form_in_words, labeled_play, rules_in_words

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

_QUARTER = Fraction(1, PLAYERS)
_SEAT_COLUMNS = (
    Column("seat", "Seat", Kind.COUNT),
    Column("style", "Style"),
    Column("win_rate", "Matches led", Kind.SHARE),
    Column("advantage", "Advantage", Kind.SCORE),
    Column("standard_error", "Its standard error", Kind.MEAN),
    Column("net", "Net money", Kind.MEAN),
    Column("net_standard_error", "Its standard error", Kind.MEAN),
    Column("points_taken", "Card points a deal", Kind.MEAN),
)
_PLACES = ("first", "second", "third", "fourth")
_TRUMP_ROLES = {
    Role.DECLARER: Labeled("declarer", "Declarer, with a partner"),
    Role.LONE_DECLARER: Labeled("lone_declarer", "Declarer, alone"),
    Role.PARTNER: Labeled("partner", "Declarer's partner"),
    Role.DEFENDER: Labeled("defender", "Defender"),
    **{Role(step): Labeled(f"bids_{place}", f"Bids {place}") for step, place in enumerate(_PLACES)},
}
_HUBEI_ROLES = {Role(step): Labeled(f"plays_{place}", f"Plays {place}") for step, place in enumerate(_PLACES)}

_SETTLEMENT_COLUMNS = (
    Column("figure", "At the end of a match"),
    Column("mean", "Mean", Kind.MEAN),
    Column("standard_deviation", "Standard deviation", Kind.MEAN),
    Column("percentile_5", "5% are less", Kind.MEAN),
    Column("median", "Median", Kind.MEAN),
    Column("percentile_95", "5% are more", Kind.MEAN),
    Column("most", "Maximum", Kind.MEAN),
)
_TAKE_COLUMNS = (Column("figure", "Seat fees"), Column("amount", "Amount", Kind.MONEY))
_MAX_BARS = 20


class MatchRunView(RunView[MatchRun]):
    """The match report of Thousand Points: how deals end, who has the advantage, and what the house takes."""

    report_name = "Match report"
    reconciliation_method = (
        "The ledger is posted from the config and each match's final scores. It is checked against the money that the "
        "simulated players handed across the table. Cards and points are not money, and are counted apart."
    )
    caveats = (
        (
            "These figures rest on simulated players, and on assumptions where the published rules are silent. Real "
            "players will bid and play differently."
        ),
    )

    def game_in_words(self) -> str:
        return "Thousand Points"

    def table_in_words(self) -> str:
        return form_in_words(self.run.settings)

    def length_in_words(self) -> str:
        return f"{self.run.matches:,} simulated match{'es' * (self.run.matches > 1)}"

    def hands_in_all(self) -> str:
        return f" of {counted(self.run.deals, 'deal')} in all"

    def rules(self) -> Mapping[str, str]:
        return rules_in_words(self.run.settings)

    def game_data(self) -> dict[str, Any]:
        run = self.run
        return {
            "hands": run.deals,
            "form": run.settings.form.value,
            "thrown_in": run.thrown_in,
            **{table.name: table.records() for table in (*deal_tables(run), seat_table(run), role_table(run))},
            "matches": match_data(run),
            "take": take_data(run),
        }

    def figures(self) -> Sequence[Figure]:
        return _figures(self.run)

    def sections(self) -> Sequence[Section]:
        run = self.run
        return [
            Section("The deals", deal_tables(run)),
            Section("Charts", [*bid_charts(run), *role_charts(run), *match_charts(run)], in_terminal=False),
            Section("Advantage by seat", [seat_table(run)]),
            Section("Advantage by role", [role_table(run)]),
            Section("Match length", [length_table(run)]),
            Section("Settlements", [settlement_table(run)]),
            Section("The house's take", [take_table(run)]),
            Section("The rules", [Facts("", self.rules())], in_terminal=False),
        ]

    def ledger_note(self) -> str:
        return "Over all the matches. The players' results and the fees sum to zero."

    def findings(self) -> Verdict:
        if self.run.cut_short:
            headline = "The ledger reconciles, but some matches were cut short."
            return Verdict(Tone.UNSURE, headline, cut_short_in_words(self.run))
        return Verdict(Tone.GOOD, "The ledger reconciles: every card, point and cent is accounted for.")


def cut_short_in_words(run: MatchRun, name: str = "") -> list[str]:
    """A sentence on the matches that reached the limit on deals, or none if none did. `name` is the config's."""
    sentence = (
        f"In {run.cut_short:,} of the matches{name and f' of {name}'}, nobody reached "
        f"{run.settings.rules.match_points:,} in {MAX_DEALS:,} deals. They were settled as they stood."
    )
    return [sentence] if run.cut_short else []


def length_figure(label: str, run: MatchRun) -> Figure:
    """The median length of a match as a headline figure, with its usual range."""
    low, median, high = (int(run.length.percentile(percent)) for percent in (5, 50, 95))
    note = f"median; 9 in 10 from {low:,} to {high:,}" if run.matches > 1 else "in the one match"
    return Figure(label, counted(median, "deal"), note)


def _figures(run: MatchRun) -> list[Figure]:
    money, hourly = run.settings.currency.format, run.take_per_table_hour
    figures = [length_figure("Match length", run)]
    if run.settings.is_hubei:
        big, small = (run.estimate("results", each).mean for each in (HubeiResult.BIG_SWEEP, HubeiResult.SMALL_SWEEP))
        figures.append(Figure("Big sweeps per deal", Kind.MEAN.show(big), f"small sweeps {Kind.MEAN.show(small)}"))
    elif run.played:
        made = sum(run.estimate("results", each).total for each in TrumpResult if each < TrumpResult.MISSED)
        figures.append(Figure("Bids made", Kind.SHARE.show(made / run.played), "of the deals played"))
    won = run.points_won.mean
    return [
        *figures,
        Figure(
            "A leader wins",
            counted(round(won), "point"),
            f"the mean: {money(round(won * run.settings.stake_per_point))}",
        ),
        Figure("House's take per match", money(run.take), f"{money(round(hourly))} per table-hour" if hourly else ""),
    ]


def deal_tables(run: MatchRun, **scope: Cell) -> list[Table]:
    """The tables of how deals went: bids, results and doubles in the trump game, or results and plays in Hubei."""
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
    bids = range(run.settings.min_bid, run.settings.max_bid + 1, POINT_STEP)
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
    """The chart of how often each bid is made, or none for the Hubei form or too short a run."""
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


def seat_table(run: MatchRun, title: str = "", **scope: Cell) -> Table:
    """The table of each seat's wins, advantage in points and net money per match."""
    whole = run.settings.currency.exact(1)
    rows = [
        (
            *(seat + 1, style.value, run.estimate("wins", seat).mean),
            *run.estimate("points_won", seat, _QUARTER).cells,
            *run.estimate("net", seat, whole).cells,
            run.estimate("taken", seat).mean,
        )
        for seat, style in enumerate(run.settings.styles)
    ]
    note = (
        "For one match. The advantage is the seat's final score over the mean of the four, in points. Net money is "
        "after the seat fee. Tied leaders each count as leading."
    )
    return Table("seats", title, _SEAT_COLUMNS, rows, note=note, scopes=[scope])


def _advantages(run: MatchRun) -> list[tuple[Role, Labeled, Estimate]]:
    roles = _HUBEI_ROLES if run.settings.is_hubei else _TRUMP_ROLES
    found = [(role, term, run.estimate("role_gains", role, _QUARTER)) for role, term in roles.items()]
    return [each for each in found if each[2].out_of]


def role_table(run: MatchRun, title: str = "", **scope: Cell) -> Table:
    """The table of each role's wins and advantage in points per deal."""
    columns = (
        Column("role", "Role"),
        Column("times", "Times", Kind.COUNT),
        Column("win_rate", "Outscores the other side", Kind.SHARE),
        Column("advantage", "Advantage", Kind.SCORE),
        Column("standard_error", "Its standard error", Kind.MEAN),
        Column("first_rate", "Goes out first" if run.settings.is_hubei else "Declares", Kind.SHARE),
    )
    rows = [
        (
            *(term, gain.out_of, run.estimate("role_wins", role).mean, *gain.cells),
            run.estimate("role_firsts", role).mean if role < PLAYERS else None,
        )
        for role, term, gain in _advantages(run)
    ]
    note = "For one deal. The advantage is the role's score over the mean of the four, in points."
    return Table("roles", title, columns, rows, note=note, scopes=[scope])


def role_charts(run: MatchRun) -> list[BarChart]:
    """The chart of each role's advantage, or none if no deal was played."""
    roles = _advantages(run)
    chart = BarChart(
        "The advantage of each role",
        "Its score in one deal, over the mean of the four.",
        "",
        Axis("Points"),
        [term.label for _, term, _ in roles],
        Series("Advantage", [float(gain.mean or 0) for _, _, gain in roles]),
    )
    return [chart] if roles else []


def match_data(run: MatchRun) -> dict[str, Any]:
    """The JSON under `matches`: their length, their ties and their settlements."""
    return {
        "length": spread_data(run.length),
        "hours": spread_data(run.hours),
        "cut_short": run.cut_short,
        "shared_win_rate": float(run.shared_wins),
        "settlements": settlement_table(run).records(),
    }


def length_table(run: MatchRun) -> Table:
    """The table of a match's length, in deals and in hours."""
    columns = (Column("unit", "In"), *spread_columns(Kind.MEAN, "shorter", "longer"))
    rows = [
        (Labeled("deals", "Deals played"), *spread_cells(run.length)),
        (Labeled("hours", "Hours"), *spread_cells(run.hours)),
    ]
    note = f"At {counted(run.settings.deals_per_hour, 'deal')} played an hour."
    if run.thrown_in:
        note += f" No time is allowed for the {counted(run.thrown_in, 'deal')} thrown in."
    return Table("lengths", "", columns, rows, note=note)


def _in_money(run: MatchRun, points: Spread) -> Spread:
    return points.mapped(lambda each: run.settings.currency.exact(each * run.settings.stake_per_point))


def settlement_table(run: MatchRun, title: str = "", **scope: Cell) -> Table:
    """The table of what a leader wins and each other player owes at the end of a match."""
    code, rows = run.settings.currency.code, []
    for name, label, points in (
        ("won", "A leader wins", run.points_won),
        ("owed", "Each other player owes", run.points_owed),
    ):
        for unit, words, spread in (("points", "points", points), ("money", code, _in_money(run, points))):
            if spread.times:
                cells = spread.mean, spread.moments.standard_deviation, *map(spread.percentile, (5, 50, 95, 100))
                rows.append((Labeled(f"{unit}_{name}", f"{label}, in {words}"), *cells))
    tie = "Partners lead together, and the sides tied" if run.settings.has_fixed_partners else "The lead was shared"
    note = f"Before the seat fee. {tie} in {Kind.SHARE.show(run.shared_wins)} of matches."
    return Table("settlements", title, _SETTLEMENT_COLUMNS, rows, note=note, scopes=[scope])


def take_data(run: MatchRun) -> dict[str, Any]:
    """The JSON under `take`: the seat fees per match, per table-hour and in total."""
    hourly, money = run.take_per_table_hour, run.settings.currency.decimal
    return {
        "per_match": money(run.take),
        "per_table_hour": None if hourly is None else money(round(hourly)),
        "total": money(run.books.house_win),
    }


def take_table(run: MatchRun) -> Table:
    """The table of the seat fees per match, per table-hour and in total."""
    labels = ("For one match", "Per table-hour", "Over the whole run")
    rows = [(Labeled(key, label), amount) for (key, amount), label in zip(take_data(run).items(), labels, strict=True)]
    return Table("take", "", _TAKE_COLUMNS, rows, note="The house takes no side, and no share of a settlement.")


def match_charts(run: MatchRun) -> list[BarChart]:
    """The histograms of a match's length and of the points that a player wins or owes."""
    return [
        _histogram("The length of a match", "Deals that were thrown in are not counted.", "Deals played", run.length),
        _histogram("The spread of settlements", "What one player wins or owes.", "Points", run.points_settled),
    ]


def _histogram(title: str, caption: str, unit: str, spread: Spread) -> BarChart:
    span = max(spread.times) - min(spread.times)
    width = next(size for power in range(9) for lead in (1, 2, 5) if span < _MAX_BARS * (size := lead * 10**power))
    bins = spread.mapped(lambda value: math.floor(Fraction(value, width)) * width).times
    starts = range(min(bins), max(bins) + 1, width)
    shares = Series("Share", [bins.get(start, 0) / spread.moments.count for start in starts])
    labels = [f"{start:,}" + f" to {start + width - 1:,}" * (width > 1) for start in starts]
    return BarChart(title, caption, unit, Axis("Share", is_rate=True), labels, shares)
