"""Blackjack's strategies and its method, in words and as charts."""

from collections.abc import Iterator

import numpy as np

from housesim.banked.solvers.solver import SIDE_BET_SAMPLE
from housesim.core.words import sentence_case
from housesim.document.model import Block
from housesim.document.tables import Cell, Column, Status, Table, Tone
from housesim.games.blackjack.chart import UP_CARDS, Chart, Move, cards_label, pair_label
from housesim.games.blackjack.hands import BEST, VALUE_NAMES, all_hands
from housesim.games.blackjack.playing import Insurance, NamedPlay
from housesim.games.blackjack.table import BlackjackTable
from housesim.views.house.seats import alike_seats, before_cap, grouped, seats_label, titled

_STRATEGIES = {
    NamedPlay.OPTIMAL: "The best move for the very cards held (composition-dependent). A split hand is played as the "
    "same cards would be before a split (CDZ-).",
    NamedPlay.OPTIMAL_AFTER_SPLIT: "The best move for the very cards held (composition-dependent), chosen again for a "
    "split hand with the pair's other card known (CDP1).",
    NamedPlay.BASIC: "The basic strategy for these rules, by the hand's total (total-dependent).",
    NamedPlay.MIMIC_DEALER: "Draws as the dealer does, and never doubles, splits or surrenders.",
}
_MOVES = {
    Move.HIT: ("hit", Tone.GOOD),
    Move.STAND: ("stand", Tone.BAD),
    Move.DOUBLE: ("double, or else hit", Tone.BLUE),
    Move.DOUBLE_OR_STAND: ("double, or else stand", Tone.BLUE),
    Move.SURRENDER: ("surrender, or else hit", Tone.PURPLE),
    Move.SURRENDER_OR_STAND: ("surrender, or else stand", Tone.PURPLE),
    Move.SURRENDER_OR_SPLIT: ("surrender, or else split", Tone.PURPLE),
    Move.SPLIT: ("split", Tone.UNSURE),
    Move.SPLIT_OR_HIT: ("split if a split may be doubled, or else hit", Tone.UNSURE),
    Move.SPLIT_OR_STAND: ("split if a split may be doubled, or else stand", Tone.UNSURE),
    Move.SPLIT_OR_DOUBLE: ("split if a split may be doubled, or else double", Tone.UNSURE),
    Move.NO_SPLIT: ("play by the total", Tone.GOOD),
}
_COLUMNS = (Column("hand", "Hand"), *(Column(VALUE_NAMES[up], VALUE_NAMES[up]) for up in UP_CARDS))


def method_in_words(table: BlackjackTable) -> str:
    """How a blackjack table's figures are found."""
    joint = ", and so is a seat's result over several bets" * any(len(bets) > 1 for bets in table.seat_bets)
    return (
        f"The house edge is computed{before_cap(table)} over every way to draw from a fresh shoe, in floating point. "
        "Splits and resplits are exact: each is a sum over single hands, with further cards of the pair removed. "
        f"How a seat's split hands go together is measured on {SIDE_BET_SAMPLE:,} rounds{joint}. That touches the "
        "deviation, the hit frequency and the rows of splits, and no edge. A side bet is counted exactly."
    )


def playing_in_words(table: BlackjackTable, seat: int) -> str:
    """How a seat plays its hands, and what it does against an ace."""
    playing = table.playing(seat)
    words = "Follows its own chart." if isinstance(playing.strategy, Chart) else _STRATEGIES[playing.strategy]
    insurance = "Takes even money." if table.takes_even_money(seat) else "Never insures."
    return f"{words} {'Always insures.' if playing.insurance is Insurance.ALWAYS else insurance}"


def chart_blocks(table: BlackjackTable) -> list[Block]:
    """The basic strategy for the table's rules, and each chart that a seat brings."""
    seats = list(filter(table.decides, table.seats))
    blocks: list[Block] = [
        "Optimal play departs from basic strategy with a few hands of certain "
        "cards, which 'housesim edge CONFIG --strategy FILE.csv' writes below the chart."
    ]
    for alike in grouped(seats, lambda seat: table.solver_of(seat).basic_chart):
        chart, title = table.solver_of(alike[0]).basic_chart, titled("Basic strategy", alike, table)
        blocks.append(_as_table(chart, title, "basic"))
    for alike in grouped(seats, lambda seat: table.playing(seat).strategy):
        if isinstance(own := table.playing(alike[0]).strategy, Chart):
            blocks.append(_as_table(own, f"The chart of {seats_label(alike).lower()}", seats_label(alike)))
    return blocks


def _as_table(chart: Chart, title: str, name: str) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (sentence_case(label), *(Status(each, each, _MOVES[each][1]) for each in moves)) for label, moves in chart.rows
    ]
    used = {each for _, moves in chart.rows for each in moves}
    legend = "; ".join(f"{move} is {words}" for move, (words, _) in _MOVES.items() if move in used)
    return Table(
        "chart",
        title,
        _COLUMNS,
        rows,
        note=f"The columns are the dealer's up card. {legend}.",
        scopes=[{"chart": name}],
    )


def full_chart(table: BlackjackTable) -> Iterator[dict[str, str]]:
    """The rows of each group of like seats' play before a split, as a chart that a seat can be given."""
    for seats in (each for each in alike_seats(table) if table.decides(each[0])):
        for label, moves in _rows(table, seats[0]):
            yield {"seats": seats_label(seats), **{x.key: y for x, y in zip(_COLUMNS, (label, *moves), strict=True)}}


def _rows(table: BlackjackTable, seat: int) -> Iterator[tuple[str, list[str]]]:
    solver, strategy, hands = table.solver_of(seat), table.strategy_of(seat), all_hands()
    if isinstance(chart := table.playing(seat).strategy, Chart) or chart is NamedPlay.BASIC:
        rows = chart.rows if isinstance(chart, Chart) else solver.basic_chart.rows
        yield from ((label, list(map(str, moves))) for label, moves in rows)
        return
    by_total = {
        label: list(map(str, moves)) for label, moves in solver.basic_chart.rows if label in solver.rows_of_totals
    }
    yield from by_total.items()
    for value in UP_CARDS:
        yield (
            pair_label(value),
            [str(Move.SPLIT if each else Move.NO_SPLIT) for each in strategy.splits[UP_CARDS, value]],
        )
    for hand in np.flatnonzero(
        (hands.sizes > 1) & (hands.scores[:-1] < BEST) & (hands.counts <= solver.shoe).all(axis=1)
    ):
        own, usual = [str(strategy.wishes.move(up, int(hand))) for up in UP_CARDS], by_total[str(hands.totals[hand])]
        if hands.sizes[hand] > 2:
            usual = [str(Move.STAND if move.lower().endswith("s") else Move.HIT) for move in usual]
        if own != usual:
            yield cards_label(hands.values[hand]), own
