"""The PAR sheet as a document, in the order in which a reviewer reads it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from housesim.banked.exact import SAMPLED_DEALS, TableMath
from housesim.banked.limits import open_wagers
from housesim.banked.rules import NamedStrategy
from housesim.banked.self_check import check_examples
from housesim.banked.settings import HouseSettings, Identification
from housesim.banked.solvers.solver import SIDE_BET_SAMPLE
from housesim.banked.table import HouseTable
from housesim.core.words import counted, listed
from housesim.document.model import Block, Document, Facts, Section, SignOff, tables_only
from housesim.games.blackjack.table import BlackjackTable
from housesim.views.house.blackjack import method_in_words
from housesim.views.house.counts import count_tables
from housesim.views.house.par.evidence import evidence_tables
from housesim.views.house.par.formulas import worksheet_of
from housesim.views.house.par.wagers import ShownWager, edge_figures, summary_table, wager_blocks
from housesim.views.house.progressive import seat_order_note
from housesim.views.house.rules import paytable_grids, rules_of_play
from housesim.views.house.seats import (
    alike_seats,
    before_cap,
    grouped,
    mean_in_words,
    seat_facts,
    seats_label,
    shared_cards,
    table_in_words,
    titled,
)
from housesim.views.house.strategy import strategy_in_words
from housesim.views.house.strategy_card import strategy_blocks

_IDENTIFYING = ("lab", "client", "submission", "revision")


def par_sheet(math: TableMath, wagers: Sequence[ShownWager], parts: Sequence[Section]) -> Document:
    """The whole sheet. `parts` are the sections on a progressive, a cap and the like."""
    table, settings = math.table, math.table.settings
    assert isinstance(settings, HouseSettings)
    given = settings.identification or Identification()
    identity = {key.capitalize(): words for key in _IDENTIFYING if (words := getattr(given, key))}
    sign_off = SignOff({"Prepared by": given.prepared_by or "", "Reviewed by": given.reviewed_by or ""})
    counts = count_tables(math)
    by_seat = [each for each in counts if each.name == "wagers" and len(alike_seats(table)) > 1]
    math_blocks = [
        summary_table(wagers),
        *_left_out(table, wagers),
        *(x for each in wagers for x in wager_blocks(each)),
    ]
    sections = [
        *[Section("Identification", [Facts("", identity)])] * bool(identity),
        *rule_sections(table),
        Section("The math of each wager", [*math_blocks, *(replace(x, title="Seat by seat") for x in by_seat)]),
        *parts,
        *strategy_sections(math),
        method_section(math),
        Section("Sign-off", [sign_off], in_terminal=False),
        Section(
            "In short", [Facts("", {x.label: f"{x.value} ({x.note})" for x in edge_figures(wagers)})], on_pages=False
        ),
        tables_only((each for each in counts if each not in by_seat), "All the deals that a seat can meet"),
    ]
    worksheets = list(map(worksheet_of, wagers))
    return Document(
        "PAR sheet", settings.name, table_in_words(table), sections, None, edge_figures(wagers), True, worksheets
    )


def rule_sections(table: HouseTable) -> list[Section]:
    """The rules of play, and the paytables."""
    return [
        Section("Rules of play", [Facts("", rules_of_play(table.rules))]),
        Section("Paytables", paytable_grids(table.rules)),
    ]


def _left_out(table: HouseTable, wagers: Sequence[ShownWager]) -> Iterator[str]:
    shown = [each.sheet.wager for each in wagers]
    if others := [wager.label for wager in open_wagers(table.rules) if wager not in shown]:
        yield f"No seat bets {listed(others)}. The PAR sheet that --out writes has every wager that the table offers."


def strategy_sections(math: TableMath) -> list[Section]:
    """The section on how the seats play, with the evidence that optimal play is that. Empty if none has a decision."""
    table = math.table
    blocks = [Facts("", dict(_strategies(math))), *strategy_blocks(math), *evidence_tables(table)]
    return [Section("Strategy", blocks)] * any(map(table.decides, table.seats))


def _strategies(math: TableMath) -> Iterator[tuple[str, str]]:
    table = math.table
    deciding = [seats for seats in alike_seats(table) if table.decides(seats[0])]
    optimal = {seats[0]: strategy_in_words(table, seats[0], NamedStrategy.OPTIMAL) for seats in deciding}
    for alike in grouped(deciding, lambda seats: optimal[seats[0]]):
        yield titled("Optimal play", sorted(seat for seats in alike for seat in seats), table), optimal[alike[0][0]]
    for seats in deciding:
        if (played := strategy_in_words(table, seats[0])) != optimal[seats[0]]:
            cost = math.seats[seats[0]].house_win - math.optimal.seats[seats[0]].house_win
            effect = f"{'costs' if cost >= 0 else 'takes from the house'} {table.currency.format_mean(abs(cost))}"
            yield seats_label(seats), f"{played} Against optimal play, it {effect} a hand."


def method_section(math: TableMath) -> Section:
    """How the figures were found, and for which seats."""
    examples = check_examples(math.table.rules)
    checked = (
        f" The same settlement gives the result written down for each of {counted(examples.count, 'worked hand')}."
    )
    blocks: list[Block] = [
        _method(math) + seat_order_note(math.table) + checked * bool(examples.count and not examples.failures),
        Facts("", {**seat_facts(math.table), **_whole_table(math)}),
    ]
    return Section("Method", blocks)


def _method(math: TableMath) -> str:
    table = math.table
    counted = f"it counts all {table.deals:,} deals that a seat can meet"
    if isinstance(table, BlackjackTable) and any(map(table.decides, table.seats)):
        return method_in_words(table)
    counted += " from a fresh shoe" * bool(table.rules.drawing)
    if all(seat.is_joint_exact for seat in math.seats):
        exception = "" if math.is_deviation_exact else " but the whole table's deviation"
        exception += f" {'and' if exception else 'but'} one seat's share of a meter" * bool(seat_order_note(table))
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


def _whole_table(math: TableMath) -> dict[str, str]:
    total = math.total
    deviation = f"{mean_in_words(math.table.currency, total.deviation, total.deviation_error)} a hand"
    if len(math.seats) > 1:
        separate = mean_in_words(math.table.currency, total.deviation_if_independent, math.seats[0].deviation_error)
        deviation += (
            f", allowing for {shared_cards(math.table)} that the seats share ({separate} if they were independent)"
        )
    if len(math.seats) > 1 and not math.is_deviation_exact:
        deviation += f". Not exact: how the seats move together is measured on {SAMPLED_DEALS:,} deals"
    error = total.sampling_error * total.first_bets
    exactly = (
        "sampled, with its standard error"
        if math.is_sampled
        else f"exactly {math.table.currency.exact(total.house_win)}"
    )
    if math.table.computed_wagers and not math.has_fractions:
        exactly = "computed in floating point"
    win = f"{mean_in_words(math.table.currency, total.house_win, error)} a hand{before_cap(math.table)} ({exactly})"
    return {
        "House win": win,
        "Standard deviation": deviation,
    }
