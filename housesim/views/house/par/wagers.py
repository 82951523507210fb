"""Each wager's math on a PAR sheet: the short answer, and then each bet line by line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from housesim.banked.cap_effect import CapEffect
from housesim.banked.exact import TableMath, error_of_chance
from housesim.banked.limits import math_alone, open_wagers
from housesim.banked.par import VOLATILITY_CONFIDENCE, BetRows, LineRow, WagerSheet
from housesim.banked.rules import Seat
from housesim.banked.wagers import Wager
from housesim.core.words import listed
from housesim.document.model import Block, Figure
from housesim.document.tables import Cell, Column, Kind, Table, sampled
from housesim.views.house.rules import bets_label
from housesim.views.house.seats import alike_seats, seats_label

_SUMMARY_COLUMNS = (
    Column("wager", "Wager"),
    Column("house_edge", "House edge", Kind.RATE),
    Column("return_to_player", "RTP", Kind.RATE),
    Column("hit_frequency", "Hit frequency", Kind.RATE),
    Column("standard_deviation", "Standard deviation", Kind.NUMBER),
    Column("volatility_index", "Volatility index", Kind.MEAN),
    Column("top_award_one_in", "Top award, one in", Kind.COUNT),
    Column("max_liability", "Maximum liability", Kind.MONEY),
)
_LINE_COLUMNS = (
    Column("outcome", "Outcome"),
    Column("pays", "Pays"),
    Column("payout", "Net payout", Kind.MULTIPLE),
    Column("mean_stake", "Mean stake", Kind.NUMBER),
    Column("combinations", "Combinations", Kind.COUNT),
    Column("probability", "Probability", Kind.PROBABILITY),
    Column("true_odds", "True odds, to 1", Kind.MEAN),
    Column("contribution", "Contribution", Kind.RATE),
)
_DEFINITIONS = (
    "House edge and standard deviation are per unit of the wager's first bet, and RTP (return to player) is per unit "
    f"of all that is staked on it. A hit is a net win. The volatility index is for {VOLATILITY_CONFIDENCE:.0%} "
    "confidence. The maximum liability is the most that one bet at the posted maximum can win."
)


@dataclass(frozen=True)
class ShownWager:
    """A wager as a PAR sheet gives it. `cap_gain` is what a cap that has to be simulated adds to its edge."""

    sheet: WagerSheet
    label: str
    cap_gain: Fraction = Fraction(0)
    cap_error: float = 0

    @property
    def error(self) -> float:
        """The standard error of the house edge, which is zero unless some of it is sampled."""
        return self.cap_error + self.sheet.figures.sampling_error

    @property
    def house_edge(self) -> Fraction | float:
        return sampled(self.sheet.figures.house_edge + self.cap_gain, self.error)

    @property
    def return_to_player(self) -> Fraction | float:
        figures = self.sheet.figures
        return sampled(1 - (figures.house_edge + self.cap_gain) / figures.mean_bet, self.error / figures.mean_bet)

    @property
    def basis(self) -> str:
        """How the house edge was found."""
        figures = self.sheet.figures
        if self.cap_error:
            return f"with the cap, as sampled; {Kind.RATE.show(figures.house_edge)} before it"
        if figures.depends_on_seat_order and not figures.is_sampled:
            return "the mean over the seats; not exact for any one"
        return (
            "sampled" if figures.is_sampled else "computed" if figures.is_computed else f"exactly {figures.house_edge}"
        )


def shown_wagers(math: TableMath, cap: CapEffect | None, with_unplaced: bool = False) -> list[ShownWager]:
    """Each wager once: as the first seat that plays optimally places it, or else the first that places it at all."""
    table, shown = math.table, []
    for wager in table.wagers:
        betting = [seats for seats in alike_seats(table) if wager.name in math.seats[seats[0]].wagers]
        if betting:
            seats = min(betting, key=lambda each: not _plays_optimally(table.seating[each[0]]))
            shown.append(_placed(math, cap, wager, seats, is_one_of_several=len(betting) > 1))
        elif with_unplaced and wager in open_wagers(table.rules):
            alone, figures = math_alone(table, wager)
            before = " before the cap" * (table.payout_cap is not None and wager.spots[0].is_capped)
            sheet = WagerSheet(alone, 0, figures.wagers[wager.name])
            shown.append(ShownWager(sheet, wager.label + before))
    return shown


def _plays_optimally(seat: Seat) -> bool:
    return replace(seat, playing=None) == Seat(seat.placed) and str(seat.playing or "optimal") == "optimal"


def _placed(
    math: TableMath, cap: CapEffect | None, wager: Wager, seats: list[int], is_one_of_several: bool
) -> ShownWager:
    figures = math.seats[seats[0]].wagers[wager.name]
    label = wager.label + f" ({seats_label(seats).lower()})" * is_one_of_several
    sheet, bets = WagerSheet(math.table, seats[0], figures), figures.first_bet * len(seats)
    if not (cap and math.table.is_cap_simulated):
        return ShownWager(sheet, label)
    return ShownWager(sheet, label, cap.gain(wager, seats) / bets, (cap.error(wager, seats) or 0) / bets)


def edge_figures(wagers: Sequence[ShownWager]) -> list[Figure]:
    """The house edge of each wager, for the top of a page."""
    return [Figure(f"House edge, {each.label}", Kind.RATE.show(each.house_edge), each.basis) for each in wagers]


def summary_table(wagers: Sequence[ShownWager]) -> Table:
    """The short answer: one row for each wager."""
    note = _DEFINITIONS
    note += " A progressive is taken at its seed, but for its edge and RTP." * any(
        each.sheet.wager.spots[0].keeps_stake for each in wagers
    )
    note += " A figure with ± is sampled, and that is its standard error." * any(
        each.error or each.sheet.figures.deviation_error for each in wagers
    )
    note += " Only the edge and RTP have the shared cap in them." * any(each.cap_error for each in wagers)
    whole = Table("wager_summary", "", _SUMMARY_COLUMNS, list(map(_summary_row, wagers)), note=note)
    shown = [
        (*row[:-2], _without_odds(wager) if row[-2] is None else row[-2], "No limit" if row[-1] is None else row[-1])
        for wager, row in zip(wagers, whole.rows, strict=True)
    ]
    return replace(whole, summary=replace(whole, rows=shown))


def _without_odds(wager: ShownWager) -> str | None:
    """What stands for the odds of a top award that was not won."""
    if wager.sheet.top_award is None:
        return None
    return "Not known" if wager.sheet.figures.is_sampled else "Never"


def _summary_row(wager: ShownWager) -> tuple[Cell, ...]:
    sheet, figures = wager.sheet, wager.sheet.figures
    top, hits, is_rough = sheet.top_award, figures.results.chance_of_winning, bool(figures.deviation_error)
    one_in = 1 / top.probability if top and top.probability else None
    if top and one_in and figures.is_sampled:
        one_in_cell: Cell = sampled(one_in, error_of_chance(top.probability) * one_in**2)
    else:
        one_in_cell = one_in and (round(one_in) if one_in >= 1000 else one_in)
    return (
        wager.label,
        wager.house_edge,
        wager.return_to_player,
        sampled(hits, figures.hit_frequency_error),
        sampled(figures.standard_deviation, figures.deviation_error),
        sampled(
            sheet.volatility_index,
            is_rough and figures.deviation_error * sheet.volatility_index / figures.standard_deviation,
        ),
        one_in_cell,
        None if sheet.max_liability is None else sheet.table.currency.decimal(sheet.max_liability),
    )


def wager_blocks(wager: ShownWager) -> Iterator[Block]:
    """A table for each bet of a wager. The last one's note adds them up."""
    sheet = wager.sheet
    tables = [_bet_table(wager, each) for each in sheet.bets]
    if sheet.extra_rows:
        tables.append(_line_table(wager, f"{wager.label}: besides its lines", sheet.extra_rows, None, None))
    *others, last = tables
    yield from others
    note = _total_in_words(wager, is_a_sum=bool(others))
    yield replace(last, note=note, summary=last.summary and replace(last.summary, note=note))


def bet_title(wager: ShownWager, bets: BetRows) -> str:
    """What a sheet calls some of a wager's bets."""
    return wager.label if len(wager.sheet.bets) == 1 else bets_label(bets.bets, wager.sheet.table.rules)


def _bet_table(wager: ShownWager, bets: BetRows) -> Table:
    total = sampled(bets.contribution, wager.sheet.figures.sampling_error)
    return _line_table(
        wager, bet_title(wager, bets), bets.rows, bets.deals, ("Total", None, None, None, bets.deals, 1, None, total)
    )


def _line_table(
    wager: ShownWager, title: str, rows: Sequence[LineRow], deals: int | None, total: Sequence[Cell] | None
) -> Table:
    figures = wager.sheet.figures

    def cells(row: LineRow) -> tuple[Cell, ...]:
        error = error_of_chance(row.probability) * figures.is_sampled
        against = (1 - row.probability) / row.probability if row.multiple > 0 and row.is_a_pay and total else None
        return (
            *(row.label, row.pays, row.multiple, row.stake if row.pays else None, deals and row.probability * deals),
            sampled(row.probability, error),
            against and sampled(against, error / row.probability**2),
            sampled(row.contribution, error * abs(row.multiple)),
        )

    scopes: list[dict[str, Cell]] = [{"wager": wager.sheet.wager.name, "bet": title}]
    whole = Table("bet_lines", title, _LINE_COLUMNS, list(map(cells, rows)), total, scopes=scopes)
    is_plain = all(" to " in row.pays or row.pays in ("push", "lose") or not (row.pays or row.multiple) for row in rows)
    hidden = {
        "pays": not any(row.pays for row in rows),
        "payout": is_plain,
        "mean_stake": all(row.stake == 1 for row in rows),
        "combinations": deals is None,
        "true_odds": total is None,
    }
    return replace(whole, summary=whole.without(*(key for key, is_hidden in hidden.items() if is_hidden)))


def _total_in_words(wager: ShownWager, is_a_sum: bool) -> str:
    sheet, figures, percent = wager.sheet, wager.sheet.figures, Kind.RATE.show
    edge = percent(sampled(figures.house_edge, figures.sampling_error)) + " before the cap" * bool(wager.cap_error)
    edge += f" (exactly {figures.house_edge})" * figures.is_edge_exact
    edge += " on average over the seats" * figures.depends_on_seat_order
    words = f"The house edge of {wager.label} is {edge}" + ": all these contributions, with the sign changed" * is_a_sum
    if figures.mean_bet != 1:
        words += (
            f". The mean total bet is {Kind.NUMBER.show(figures.mean_bet)} times the {sheet.wager.spots[0].label}, "
            f"for an element of risk of {percent(figures.element_of_risk)}"
        )
    top = sheet.top_award
    words += f". The top award is {top.pays} ({top.label})" if top else ""
    if unwon := [f"{row.label} ({row.pays})" for row in sheet.unwon_lines]:
        words += f". No deal {'of the sample ' * figures.is_sampled}wins {listed(unwon, 'or')}"
    return f"{words}."
