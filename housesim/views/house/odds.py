"""True odds, payout odds and house advantage: the three figures that a petition for a game states for each wager."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from housesim.banked.exact import TableMath, WagerMath
from housesim.core.words import listed
from housesim.document.model import Block, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.views.house.seats import before_cap, grouped, titled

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
    "bet."
)
_EXTRA_PRIZES = (
    " A progressive's odds take the meter at its seed and leave out envy prizes; its house advantage is that of the "
    "long run, which counts the meter's growth and the envy."
)


@dataclass(frozen=True)
class PlacedWager:
    """A wager's figures under a label. `scopes` are the cells that lead its rows in a CSV file, such as the seat."""

    label: str
    figures: WagerMath
    scopes: Sequence[Mapping[str, Cell]] = ({},)


def odds_section(placed: Sequence[PlacedWager], basis: str = "for the bets and the strategy of the seat") -> Section:
    """The section that gives each wager's true odds, payout odds and house advantage."""
    summary = [(each.label, *_any_win(each.figures), each.figures.house_edge) for each in placed]
    sampled = dict.fromkeys(each.figures.wager.label for each in placed if each.figures.is_sampled)
    but = f" but those of {listed(sampled)}, which are sampled," if sampled else ""
    note = f"{_DEFINITIONS} All{but} are exact, {basis}."
    note += " The chances of split hands are sampled." * any(
        each.figures.is_computed and each.figures.deviation_error > 0 for each in placed
    )
    note += _EXTRA_PRIZES * any(each.figures.extra_rows for each in placed)
    blocks: list[Block] = [Table("house_advantage", "", _SUMMARY_COLUMNS, summary, note=note)]
    for each in placed:
        wins = [row for row in each.figures.rows if row.payout > 0 and row.probability]
        rows = [(row.label, row.probability, _against(row.probability), row.payout) for row in wins]
        scopes = [{**scope, "wager": each.figures.wager.name} for scope in each.scopes]
        total = ("Any win", *_any_win(each.figures))
        blocks += [Table("odds", each.label, _COLUMNS, rows, total, scopes=scopes, is_detail=True)] if rows else []
    return Section("True odds, payout odds and house advantage", blocks, in_terminal=False)


def placed_wagers(math: TableMath, config: str | None = None) -> list[PlacedWager]:
    """Each wager once for each group of seats at which its odds are the same. A comparison names the `config`."""
    placed = []
    for wager in math.table.placed_wagers:
        betting = [(seat, each.wagers[wager.name]) for seat, each in enumerate(math.seats) if wager.name in each.wagers]
        for alike in grouped(betting, lambda pair: (*pair[1].rows, *pair[1].extra_rows)):
            seats = [seat for seat, _ in alike]
            name = f"{wager.label}{before_cap(math.table, wager)}"
            label = titled(f"{name}, {config}" if config else name, seats, math.table)
            scope: dict[str, Cell] = {"config": config} if config else {}
            placed.append(PlacedWager(label, alike[0][1], [{**scope, "seat": seat + 1} for seat in seats]))
    return placed


def _any_win(figures: WagerMath) -> tuple[Cell, Cell, Cell]:
    wins = [row for row in figures.rows if row.payout > 0]
    chance = sum((row.probability for row in wins), Fraction())
    if not chance:
        return chance, None, None
    return chance, _against(chance), sum(row.contribution for row in wins) / chance


def _against(chance: Fraction) -> Fraction:
    return (1 - chance) / chance
