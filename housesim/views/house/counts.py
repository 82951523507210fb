"""Each seat's figures over all the deals that it can meet: its wagers, their outcomes, its choices and its results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from housesim.banked.distribution import totals_by
from housesim.banked.exact import SheetRow, TableMath, WagerMath, error_of_chance
from housesim.banked.wagers import Wager
from housesim.document.tables import Cell, Column, Kind, Table, sampled
from housesim.views.house.choices import choice_label
from housesim.views.house.seats import (
    alike_seats,
    grouped,
    net_ranges,
    titled,
)

_COMBINATIONS = Column("combinations", "Combinations", Kind.COUNT)
_PROBABILITY = Column("probability", "Probability", Kind.PROBABILITY)
_WAGER_COLUMNS = (
    Column("wager", "Wager"),
    Column("house_edge", "House edge", Kind.RATE),
    Column("house_edge_exact", "Exactly", Kind.FRACTION),
    Column("element_of_risk", "Element of risk", Kind.RATE),
    Column("return_to_player", "RTP", Kind.RATE),
    Column("hit_frequency", "Hit frequency", Kind.RATE),
    Column("standard_deviation", "Standard deviation", Kind.NUMBER),
    Column("mean_bet", "Mean bet", Kind.NUMBER),
)
_OUTCOME_COLUMNS = (
    Column("outcome", "Outcome"),
    _COMBINATIONS,
    _PROBABILITY,
    Column("payout", "Net payout", Kind.MULTIPLE),
    Column("share_of_return", "Contribution", Kind.RATE),
)
_DEFINITIONS = (
    "House edge, standard deviation and mean bet are per unit of the wager's first bet. Element of risk and RTP "
    "(return to player) are per unit of all that is staked on it. A hit is a net win."
)
_PLUS_ROWS = " A row marked Plus is paid on top of another, so its deals are not counted twice."


def count_tables(math: TableMath) -> list[Table]:
    """The tables `wagers`, `outcomes`, `decisions`, `endings` and `results`."""
    outcomes = (each for wager in math.table.placed_wagers for each in _outcome_tables(math, wager))
    return [_wager_table(math), *outcomes, *_decision_tables(math), *_ending_tables(math), *_result_tables(math)]


def _with_errors(table: Table, errors: Sequence[float | None], kind: Kind) -> Table:
    """The table with a last column of standard errors."""
    rows = [(*row, error) for row, error in zip(table.rows, errors, strict=True)]
    columns = (*table.columns, Column("standard_error", "Standard error", kind))
    return replace(table, columns=columns, rows=rows, total=table.total and (*table.total, None))


def _scopes(seats: Sequence[int], **more: Cell) -> list[dict[str, Cell]]:
    return [{"seat": seat + 1, **more} for seat in seats]


def _wager_table(math: TableMath) -> Table:
    table, seats = _edge_table(math), math.seats[:1] if len(alike_seats(math.table)) == 1 else math.seats
    errors = [each.sampling_error if each.is_sampled else None for seat in seats for each in seat.wagers.values()]
    return _with_errors(table, errors, Kind.RATE) if math.is_sampled else table


def _edge_table(math: TableMath) -> Table:
    if len(alike_seats(math.table)) == 1:
        rows = [_wager_row(wager) for wager in math.seats[0].wagers.values()]
        return Table("wagers", "House edge", _WAGER_COLUMNS, rows, note=_DEFINITIONS, scopes=_scopes(math.table.seats))
    rows = [(seat, *_wager_row(wager)) for seat, each in enumerate(math.seats, 1) for wager in each.wagers.values()]
    return Table("wagers", "House edge", (Column("seat", "Seat", Kind.COUNT), *_WAGER_COLUMNS), rows, note=_DEFINITIONS)


def _wager_row(wager: WagerMath) -> tuple[Cell, ...]:
    edge, risk, error = wager.house_edge, wager.element_of_risk, wager.sampling_error
    return (
        wager.wager,
        sampled(edge, error, shows_error=False),
        edge if wager.has_fractions else None,
        sampled(risk, error, shows_error=False),
        sampled(1 - risk, error, shows_error=False),
        sampled(wager.results.chance_of_winning, wager.hit_frequency_error),
        sampled(wager.standard_deviation, wager.deviation_error),
        wager.mean_bet,
    )


def _all_rows(wager: WagerMath) -> tuple[SheetRow, ...]:
    return (*wager.rows, *wager.extra_rows)


def _outcome_tables(math: TableMath, wager: Wager) -> Iterator[Table]:
    betting = [seat for seat in math.table.seats if wager.name in math.seats[seat].wagers]
    for seats in grouped(betting, lambda seat: _all_rows(math.seats[seat].wagers[wager.name])):
        figures = math.seats[seats[0]].wagers[wager.name]
        table = Table(
            "outcomes",
            titled(wager.label, seats, math.table),
            _OUTCOME_COLUMNS,
            [
                (row.label, row.combinations, row.probability, row.payout, row.contribution)
                for row in _all_rows(figures)
            ],
            total=("Total", math.table.deals, 1, None, -figures.house_edge),
            note=f"Net payout is the player's result per unit of the {wager.spots[0].label}."
            + _PLUS_ROWS * bool(figures.extra_rows),
            scopes=_scopes(seats, wager=wager.name),
        )
        errors = [
            error_of_chance(row.probability) if row.is_sampled or figures.is_sampled else None
            for row in _all_rows(figures)
        ]
        table = table.without("combinations") if figures.is_computed else table
        yield _with_errors(table, errors, Kind.PROBABILITY) if figures.is_sampled or any(errors) else table


def _decision_tables(math: TableMath) -> Iterator[Table]:
    table = math.table
    deciding = [seat for seat in table.seats if math.seats[seat].choices]
    for seats in grouped(deciding, lambda seat: str(math.seats[seat].choices)):
        yield Table(
            "decisions",
            titled("How often each choice is taken", seats, table),
            (Column("decision", "Decision", Kind.COUNT), Column("choice", "Choice"), _COMBINATIONS, _PROBABILITY),
            [
                (number, choice_label(choice, table.rules), count, count / table.deals)
                for number, counts in enumerate(math.seats[seats[0]].choices, 1)
                for choice, count in counts.items()
            ],
            note="A hand that has ended takes no later decision." * (len(table.definition.decisions) > 1),
            scopes=_scopes(seats),
        )


def _ending_tables(math: TableMath) -> Iterator[Table]:
    table = math.table
    playing = [
        seat
        for seat in table.seats
        if math.seats[seat].endings and (table.definition.has_dealer or table.fold_path or table.seats_share_outcomes)
    ]
    for seats in grouped(playing, lambda seat: tuple(math.seats[seat].endings.items())):
        yield Table(
            "endings",
            titled("How the deals end", seats, table),
            (Column("ending", "Ending"), _COMBINATIONS, _PROBABILITY),
            [(ending, count, count / table.deals) for ending, count in math.seats[seats[0]].endings.items()],
            total=("Total", table.deals, 1),
            scopes=_scopes(seats),
        )


def _result_tables(math: TableMath) -> Iterator[Table]:
    table = math.table
    for seats in alike_seats(table):
        results = math.seats[seats[0]].results
        whole = Table(
            "results",
            titled("A seat's result in one hand, over all its bets", seats, table),
            (Column("net", "Player's net", Kind.MONEY), _COMBINATIONS, _PROBABILITY),
            [(table.currency.decimal(net), count, count / table.deals) for net, count in results.combinations.items()],
            total=("Total", table.deals, 1),
            scopes=_scopes(seats),
        )
        is_exact = math.seats[seats[0]].is_joint_exact
        labels = net_ranges(results.combinations, table.currency)
        ranges = totals_by(labels.values(), map(results.combinations.__getitem__, labels))
        rows = [
            (label, count, sampled(count / table.deals, not is_exact and error_of_chance(count / table.deals)))
            for label, count in ranges.items()
        ]
        note = f"In ranges. All {len(labels):,} results are in edge's JSON, and in a report's tables/results.csv."
        summary = replace(whole, rows=rows, note=note * (len(rows) < len(labels)))
        if not is_exact:
            summary = summary.without("combinations")
            whole = _with_errors(whole, list(map(error_of_chance, results.chances.values())), Kind.PROBABILITY)
        if table.computed_wagers and table.decides(seats[0]):
            whole = whole.without("combinations")
        yield replace(whole, summary=summary)
