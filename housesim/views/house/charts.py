"""The charts of a run, and the band of the house's win that one of them draws."""

import math
from collections.abc import Iterator, Sequence

from housesim.banked.distribution import totals_by
from housesim.banked.exact import CombinedMath
from housesim.banked.simulation import Run
from housesim.banked.wagers import Wager
from housesim.core.money import Currency
from housesim.document.charts import Axis, Band, BandChart, BarChart, Series
from housesim.document.model import Block, Section
from housesim.document.tables import Column, Kind, Table
from housesim.engine.statistics import Z_95, Z_999, hands_needed
from housesim.views.house.seats import alike_seats, net_ranges, titled

_BANDS = (("99.9% band", Z_999), ("95% band", Z_95))
_TENFOLDS_SHOWN = 3
_POINTS = 120
_RANGE_COLUMNS = (
    Column("hands", "Hands", Kind.COUNT),
    Column("expected", "Expected win", Kind.MONEY),
    Column("low", "95% band, low", Kind.MONEY),
    Column("high", "95% band, high", Kind.MONEY),
)


def chart_section(run: Run) -> Section:
    """A run's charts: each edge as it converges, a seat's results, and the range of the house's win."""
    total, currency = run.math.total, run.table.currency
    blocks: list[Block] = [
        *(_convergence(run, wager) for wager in run.table.placed_wagers),
        *_distributions(run),
        _range_chart(total, currency),
        _range_table(total, currency),
    ]
    if run.table.is_cap_simulated:
        blocks.insert(0, "All that follows is before the payout cap.")
    return Section("Charts", blocks, in_terminal=False)


def _bands(centers: Sequence[float], spreads: Sequence[float]) -> list[Band]:
    def edge(z: float) -> list[float]:
        return [center + z * spread for center, spread in zip(centers, spreads, strict=True)]

    return [Band(label, edge(-z), edge(z)) for label, z in _BANDS]


def _convergence(run: Run, wager: Wager) -> BandChart:
    marks = [hands for hands in run.totals.at_marks if hands * 10**_TENFOLDS_SHOWN >= run.hands]
    estimates = [run.estimate(wager, hands) for hands in marks]
    exact = [float(estimate.exact.house_edge) for estimate in estimates]
    caption = (
        "The simulated edge so far. The cut card moves it away from that of a fresh shoe."
        if estimates[0].has_cut_card
        else "The simulated edge so far. At any point, a sound simulation is inside the darker band 19 times in 20."
    )
    errors, simulated = [each.standard_error for each in estimates], [float(each.house_edge) for each in estimates]
    return convergence_chart(wager.label, caption, marks, exact, errors, simulated)


def convergence_chart(
    label: str,
    caption: str,
    hands: Sequence[int],
    exact: Sequence[float],
    errors: Sequence[float],
    simulated: Sequence[float],
) -> BandChart:
    """A simulated edge after each number of hands, inside the bands around the exact one."""
    return BandChart(
        f"{label}: convergence on the exact edge",
        caption,
        Axis("Hands dealt", logarithmic=True),
        Axis("House edge", is_rate=True),
        hands,
        Series("Exact", exact),
        _bands(exact, errors),
        Series("Simulated", simulated),
    )


def _distributions(run: Run) -> Iterator[BarChart]:
    table = run.table
    for seats in alike_seats(table):
        figures = run.math.seats[seats[0]]
        labels = net_ranges(figures.results.chances, table.currency)
        counts = (times for seat in seats for times in run.counts[seat])
        dealt = totals_by(map(labels.get, figures.nets * len(seats)), counts)
        chances = totals_by(labels.values(), map(figures.results.chances.__getitem__, labels))
        yield BarChart(
            titled("Distribution of a seat's result", seats, table),
            "The player's net in one hand, over all bets. The scale is logarithmic, so that rare prizes show.",
            f"Player's net ({table.currency.code})",
            Axis("Probability", is_rate=True, logarithmic=True),
            list(chances),
            Series("Exact", [float(chance) for chance in chances.values()]),
            Series("Simulated", [float(dealt.get(label, 0) / (run.hands * len(seats))) for label in chances]),
        )


def _hands_until_sure(total: CombinedMath) -> int | None:
    """The hands after which the 95% band no longer holds zero."""
    return math.ceil(Z_95**2 * total.variance / total.house_win**2) if total.house_win else None


def _range_chart(total: CombinedMath, currency: Currency) -> BandChart:
    sure = _hands_until_sure(total)
    last = max(3 * (sure or 0), hands_needed(total.skewness))
    hands = [last * (point / _POINTS) ** 2 for point in range(_POINTS + 1)]
    expected = [currency.approximate(total.house_win) * count for count in hands]
    caption = "What the whole table wins for the house, by the normal approximation, which is rough for few hands."
    if sure:
        leader = "house" if total.house_win > 0 else "players' side"
        caption += f" After about {float(f'{sure:.2g}'):,.0f} hands the {leader} is ahead across the whole 95% band."
    return BandChart(
        "Range of the house's win",
        caption,
        Axis("Hands dealt"),
        Axis(f"House win ({currency.code})"),
        hands,
        Series("Expected", expected),
        _bands(expected, [currency.approximate(total.deviation) * math.sqrt(count) for count in hands]),
    )


def _range_table(total: CombinedMath, currency: Currency) -> Table:
    rows = []
    for hands in (10**power for power in range(3, 9)):
        expected, margin = round(total.house_win * hands), round(Z_95 * total.deviation * math.sqrt(hands))
        rows.append((hands, *map(currency.decimal, (expected, expected - margin, expected + margin))))
    note = "The band is the expected win, plus or minus 1.96 standard deviations times the square root of the hands."
    return Table("win_range", "Range of the house's win by number of hands", _RANGE_COLUMNS, rows, note=note)
