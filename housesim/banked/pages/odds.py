"""True odds, payout odds and house advantage: the three figures that a petition for a game states for each wager."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from housesim.banked.exact import TableMath, WagerMath
from housesim.banked.pages.seats import grouped, titled
from housesim.document.model import Block, Section
from housesim.document.tables import Cell, Column, Kind, Table

_COLUMNS = (
    Column("outcome", "Winning outcome"),
    Column("probability", "Probability", Kind.PROBABILITY),
    Column("true_odds", "True odds, to 1", Kind.MEAN),
    Column("payout_odds", "Payout odds, to 1", Kind.MEAN),
)
_SUMMARY_COLUMNS = (
    Column("wager", "Wager"),
    Column("chance_of_a_win", "Chance of a win", Kind.RATE),
    Column("true_odds", "True odds, to 1", Kind.NUMBER),
    Column("payout_odds", "Mean payout odds, to 1", Kind.NUMBER),
    Column("house_advantage", "House advantage", Kind.RATE),
)
_DEFINITIONS = (
    "True odds are the deals in which an outcome does not come, pushes included, for each deal in which it does. "
    "Payout odds are the player's net win, and house advantage the house's mean win, per unit of the wager's first "
    "bet. All are exact, for the bets and the strategy of the seat."
)


def odds_section(math: TableMath) -> Section:
    placed = list(_distinct_wagers(math))
    labels = [titled(figures.wager.label, seats, math.table) for seats, figures in placed]
    summary = [
        (label, *_any_win(figures), figures.house_edge) for label, (_, figures) in zip(labels, placed, strict=True)
    ]
    blocks: list[Block] = [Table("house_advantage", "", _SUMMARY_COLUMNS, summary, note=_DEFINITIONS)]
    for label, (seats, figures) in zip(labels, placed, strict=True):
        wins = [row for row in figures.rows if row.payout > 0 and row.probability]
        rows = [(row.label, row.probability, _against(row.probability), row.payout) for row in wins]
        scopes: list[dict[str, Cell]] = [{"seat": seat + 1, "wager": figures.wager.name} for seat in seats]
        total = ("Any win", *_any_win(figures))
        is_detail = len(placed) > len(math.table.placed_wagers)
        blocks += [Table("odds", label, _COLUMNS, rows, total, scopes=scopes, is_detail=is_detail)] if rows else []
    return Section("True odds, payout odds and house advantage", blocks, in_terminal=False)


def _distinct_wagers(math: TableMath) -> Iterator[tuple[Sequence[int], WagerMath]]:
    """Each wager once for each group of seats at which its odds are the same."""
    for wager in math.table.placed_wagers:
        betting = [(seat, each.wagers[wager.name]) for seat, each in enumerate(math.seats) if wager.name in each.wagers]
        for alike in grouped(betting, lambda placed: tuple(placed[1].rows)):
            yield [seat for seat, _ in alike], alike[0][1]


def _any_win(figures: WagerMath) -> tuple[Cell, Cell, Cell]:
    wins = [row for row in figures.rows if row.payout > 0]
    chance = sum((row.probability for row in wins), Fraction())
    if not chance:
        return chance, None, None
    return chance, _against(chance), sum(row.contribution for row in wins) / chance


def _against(chance: Fraction) -> Fraction:
    return (1 - chance) / chance
