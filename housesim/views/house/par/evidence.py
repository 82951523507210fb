"""The evidence for a strategy: the value of each choice, for the hands with which the choice is closest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isnan

import numpy as np

from housesim.banked.definition import Action
from housesim.banked.rules import NamedStrategy
from housesim.banked.solvers.small_hands import SmallHandSolver
from housesim.banked.strategy import closest
from housesim.banked.table import HouseTable
from housesim.cards.deck import RANKS, SUITS, format_cards
from housesim.cards.sets import SET_OF_CARD, Numbers
from housesim.core.words import snake_case
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.games.blackjack.hands import VALUE_NAMES, all_hands
from housesim.games.blackjack.table import BlackjackTable
from housesim.views.house.choices import choice_label

_TITLE = "The closest decisions"
_BLACKJACK_MOVES = ("Stand", "Hit", "Double", "Surrender", "Split")


def evidence_tables(table: HouseTable) -> Iterator[Table]:
    """The closest decisions of optimal play, for the first seat that decides; and of hole-carding, if a seat does."""
    deciding = list(filter(table.decides, table.seats))
    if deciding and isinstance(table, BlackjackTable):
        yield _of_blackjack(table, deciding[0])
    elif deciding:
        yield from _of_first_decision(table, deciding[0], NamedStrategy.OPTIMAL)
        for seat in [each for each in deciding if table.seating[each].strategy is NamedStrategy.HOLE_CARD][:1]:
            yield from _of_first_decision(table, seat, NamedStrategy.HOLE_CARD)


def _of_first_decision(table: HouseTable, seat: int, rule: NamedStrategy) -> Iterator[Table]:
    if not (calls := table.close_calls(seat, rule)) or not len(calls.cards):
        return
    rules, definition, bets = table.rules, table.definition, table.seat_bets[seat]
    last, unit = definition.paths[-1], rules.base_bet.label
    values = calls.values / bets[rules.base_bet.name] - last.total * (last.action is Action.FOLD)
    note = f"Each figure is the player's mean result in units of the {unit}"
    note += "" if last.action is Action.FOLD else ", less that of always taking the choice that risks least"
    note += ", over all the ways to suit the hand" * isinstance(table.solver, SmallHandSolver)
    note += ", with the best play afterward" * (len(definition.decisions) > 1)
    note += ". It includes the prizes of the side bets that a fold forfeits" * any(
        rules.bet(x).is_forfeited for x in bets
    )
    names = [_hand_in_words(table, *each) for each in calls.cards]
    names = [name + ", in some suits" * (names.count(name) > 1) for name in names]
    labels = [choice_label(choice, rules) for choice in definition.decisions[0].choices]
    title = (
        _TITLE
        + " on the first cards" * (len(definition.decisions) > 1)
        + " of a hole-carder" * (rule is NamedStrategy.HOLE_CARD)
    )
    yield replace(_as_table(title, names, labels, values, f"{note}."), scopes=[{"strategy": rule.value}])


def _hand_in_words(table: HouseTable, held: int, seen: int) -> str:
    own, shown = (np.flatnonzero(each & SET_OF_CARD)[::-1].tolist() for each in (held, seen))
    if isinstance(table.solver, SmallHandSolver):
        return str(table.definition.ranking.best(own)) + "".join(f" against {RANKS[x // len(SUITS)]}" for x in shown)
    return format_cards(own) + f" against {format_cards(shown)}" * bool(shown)


def _of_blackjack(table: BlackjackTable, seat: int) -> Table:
    up_cards, hands, values = table.solver_of(seat).values_of_moves()
    rows, offered = closest(values, 1), np.flatnonzero(~np.isnan(values).all(axis=0)).tolist()
    held = (
        "-".join(sorted((VALUE_NAMES[x] for x in all_hands().values[hand]), key="AT98765432".index))
        for hand in hands[rows]
    )
    names = [f"{cards} against {VALUE_NAMES[up]}" for cards, up in zip(held, up_cards[rows], strict=True)]
    known = ", once the dealer is known to have no blackjack" * table.drawing.peeks
    note = f"Each figure is the player's mean result in units of the opening bet, with the best play afterward{known}."
    return _as_table(_TITLE, names, [_BLACKJACK_MOVES[each] for each in offered], values[rows][:, offered], note)


def _as_table(title: str, hands: Sequence[str], choices: Sequence[str], values: Numbers, note: str) -> Table:
    """The hands for each two choices run from one side of the line between them to the other."""
    ranked = np.argsort(-np.nan_to_num(values, nan=-np.inf), axis=1, kind="stable")

    def place(row: int) -> tuple[int, int, float]:
        one, other = sorted(ranked[row, :2])
        return one, other, values[row, other] - values[row, one]

    rows: list[tuple[Cell, ...]] = []
    # There is no line to show against a choice that is never the best.
    on_a_line = np.flatnonzero(np.isin(ranked[:, 1], ranked[:, 0])).tolist()
    for row in sorted(on_a_line or range(len(hands)), key=place):
        best, second = values[row, ranked[row, :2]].tolist()
        cells = (None if isnan(each) else each for each in values[row].tolist())
        rows.append((hands[row], *cells, choices[ranked.item(row, 0)] if best > second else "Either", best - second))
    columns = [Column(snake_case(each), each, Kind.VALUE) for each in choices]
    ends = (Column("best", "Best"), Column("margin", "Margin", Kind.VALUE))
    return Table("closest_decisions", title, (Column("hand", "Hand"), *columns, *ends), rows, note=note)
