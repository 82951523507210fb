"""The advantage of each seat and of each role."""

from fractions import Fraction

from housesim.core.words import Labeled
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.games.thousand_points.figures import Estimate, MatchRun
from housesim.games.thousand_points.terms import PLAYERS, Role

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


def seat_table(run: MatchRun, title: str = "", **scope: Cell) -> Table:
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
