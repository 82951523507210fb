"""The PAR sheet: rules, strategy, and every outcome's combinations, probability and share of the return."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from housesim.banked.distribution import totals_by
from housesim.banked.exact import SAMPLED_DEALS, SheetRow, TableMath, WagerMath, error_of_chance
from housesim.banked.rules import NamedStrategy
from housesim.banked.solvers.solver import SIDE_BET_SAMPLE
from housesim.banked.wagers import Wager
from housesim.core.words import listed
from housesim.document.model import Block, Facts, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.games.blackjack.table import BlackjackTable
from housesim.views.house.blackjack import method_in_words
from housesim.views.house.choices import choice_label
from housesim.views.house.rules import paytable_sources, rules_in_words
from housesim.views.house.seats import (
    alike_seats,
    before_cap,
    grouped,
    net_ranges,
    seat_facts,
    seats_label,
    shared_cards,
    titled,
)
from housesim.views.house.strategy import strategy_in_words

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


def sheet_section(math: TableMath) -> Section:
    """The PAR sheet of a table, as one section of a report."""
    table = math.table
    sources = {f"Source given for {label}": source for label, source in paytable_sources(table.rules).items()}
    blocks: list[Block] = [
        _method(math),
        Facts("Seats", seat_facts(table)),
        _wager_table(math),
        Facts("Rules", {**rules_in_words(table.rules), **sources}),
        Facts("Strategy", dict(_strategies(math))),
        Facts("The whole table", _whole_table(math)),
    ]
    outcomes = [each for wager in table.placed_wagers for each in _outcome_tables(math, wager)]
    counts = [*outcomes, *_decision_tables(math), *_ending_tables(math), *_result_tables(math)]
    blocks += [replace(each, is_detail=len(alike_seats(table)) > 1) for each in counts]
    return Section("PAR sheet", blocks)


def _method(math: TableMath) -> str:
    table = math.table
    counted = f"it counts all {table.deals:,} deals that a seat can meet"
    if isinstance(table, BlackjackTable) and any(map(table.decides, table.seats)):
        return method_in_words(table)
    counted += " from a fresh shoe" * bool(table.rules.drawing)
    if all(seat.is_joint_exact for seat in math.seats):
        exception = "" if math.is_deviation_exact else " but the whole table's deviation"
        return f"Every figure here{exception} is exact{before_cap(table)}: {counted}."
    sampled = [wager.label for wager, each in math.wagers.items() if each.is_sampled]
    measured = [*(f"every figure of {label}" for label in sampled), "a seat's result over all its bets"]
    words = (
        f"Some side bets look at too many cards or suits to be counted with the rest, so {listed(measured)} "
        f"{'are' if sampled else 'is'} measured on {SIDE_BET_SAMPLE:,} deals, and shown with a standard error. "
        f"A prize too rare to have been dealt is missing there. Each other wager is exact{before_cap(table)}, counted "
        "on its own cards."
    )
    at_mean = [bet.label for each in table.solver.separate if (bet := table.rules.bet(each.matcher.name)).is_forfeited]
    return f"{words} Optimal play takes {listed(at_mean)} at its mean over all hands." if at_mean else words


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
    edge, risk = wager.house_edge, wager.element_of_risk
    return (
        wager.wager,
        edge,
        edge if wager.has_fractions else None,
        risk,
        1 - risk,
        wager.results.chance_of_winning,
        wager.standard_deviation,
        wager.mean_bet,
    )


def _strategies(math: TableMath) -> Iterator[tuple[str, str]]:
    table = math.table
    optimal = {seats[0]: strategy_in_words(table, seats[0], NamedStrategy.OPTIMAL) for seats in alike_seats(table)}
    for alike in grouped(alike_seats(table), lambda seats: optimal[seats[0]]):
        yield titled("Optimal play", sorted(seat for seats in alike for seat in seats), table), optimal[alike[0][0]]
    for seats in alike_seats(table):
        if (played := strategy_in_words(table, seats[0])) != optimal[seats[0]]:
            cost = math.seats[seats[0]].house_win - math.optimal.seats[seats[0]].house_win
            effect = f"{'costs' if cost >= 0 else 'takes from the house'} {table.currency.format_mean(abs(cost))}"
            yield seats_label(seats), f"{played} Against optimal play, it {effect} a hand."


def _whole_table(math: TableMath) -> dict[str, str]:
    mean, total = math.table.currency.format_mean, math.total
    deviation = f"{mean(total.deviation)} a hand"
    if len(math.seats) > 1:
        separate = mean(total.deviation_if_independent)
        deviation += (
            f", allowing for {shared_cards(math.table)} that the seats share ({separate} if they were independent)"
        )
    if len(math.seats) > 1 and not math.is_deviation_exact:
        deviation += f". Not exact: how the seats move together is measured on {SAMPLED_DEALS:,} deals"
    error = f"sampled; standard error {mean(total.sampling_error * total.first_bets)}"
    exactly = error if math.is_sampled else f"exactly {math.table.currency.exact(total.house_win)}"
    if math.table.computed_wagers and not math.has_fractions:
        exactly = "computed in floating point"
        errors = listed(dict.fromkeys(mean(seat.deviation_error) for seat in math.seats))
        deviation += f". A seat's own is partly sampled, with a standard error of {errors}"
    return {
        "House win": f"{mean(total.house_win)} a hand ({exactly})",
        "Standard deviation": deviation,
    }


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
        table = _without_combinations(table) if figures.is_computed else table
        yield _with_errors(table, errors, Kind.PROBABILITY) if figures.is_sampled or any(errors) else table


def _without_combinations(table: Table) -> Table:
    """For chances that are computed, and are no count of deals."""
    place = table.columns.index(_COMBINATIONS)
    *rows, total = ([*row[:place], *row[place + 1 :]] for row in (*table.rows, table.total or ()))
    return replace(table, columns=[each for each in table.columns if each is not _COMBINATIONS], rows=rows, total=total)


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
        labels = net_ranges(results.combinations, table.currency)
        ranges = totals_by(labels.values(), map(results.combinations.__getitem__, labels))
        rows = [(label, count, count / table.deals) for label, count in ranges.items()]
        note = f"In ranges. All {len(labels):,} results are in edge's JSON, and in a report's tables/results.csv."
        summary = None if len(rows) == len(labels) else replace(whole, rows=rows, note=note)
        if not math.seats[seats[0]].is_joint_exact:
            whole = _with_errors(whole, list(map(error_of_chance, results.chances.values())), Kind.PROBABILITY)
        if table.computed_wagers and table.decides(seats[0]):
            whole, summary = _without_combinations(whole), summary and _without_combinations(summary)
        yield replace(whole, summary=summary)
