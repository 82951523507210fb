"""Lists a strategy's choice with every hand, for a reader who wants to check it or to program it."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from housesim.banked.definition import DecisionPath
from housesim.banked.solvers import kernel
from housesim.banked.solvers.nodes import Deck, Nodes
from housesim.banked.solvers.shared_board import SharedBoardSolver
from housesim.banked.solvers.small_hands import SmallHandSolver
from housesim.banked.solvers.solver import Solver
from housesim.banked.solvers.staged import StagedSolver
from housesim.banked.strategy import Strategy, states_before
from housesim.cards.sets import Numbers, cards_in_sets

_NODES_AT_ONCE = 200_000


class ListedChoices(NamedTuple):
    """The choices at some nodes of one decision, for the hands that come to it in one state."""

    decision: int
    state: DecisionPath
    flop_group: int | None
    """Where a bet on the flop changes the river's choices: which group of the flop these are for."""
    nodes: Nodes
    choices: Numbers


def listed_choices(solver: Solver, strategy: Strategy) -> Iterator[ListedChoices]:
    """Every choice of a strategy, in batches. A state that no hand comes to is left out."""
    if isinstance(solver, SmallHandSolver):
        return _of_small_hands(solver, strategy)
    assert isinstance(solver, StagedSolver)
    return (each for number in range(len(solver.stages)) for each in _of_decision(solver, strategy, number))


def flop_groups_listed(solver: Solver, strategy: Strategy) -> Iterator[tuple[Nodes, Numbers]]:
    """Some flops with hole cards, and the flop group of each; if the river's choices depend on that."""
    if (
        isinstance(solver, SharedBoardSolver)
        and (groups := solver.flop_groups(strategy, len(solver.stages) - 1)) is not None
    ):
        nodes = solver.deck.nodes(solver.FLOP_PILES)
        yield nodes, groups[solver.deck.info_sets_of(nodes)]


def _of_decision(solver: StagedSolver, strategy: Strategy, number: int) -> Iterator[ListedChoices]:
    piles, paths, open_states = solver.decision_piles[number], solver.spec.paths, solver.stages[number].open_states
    reached = {path.after(number) for path, deals in zip(paths, strategy.deals.sum(axis=0), strict=True) if deals}
    groups = solver.flop_groups(strategy, number) if isinstance(solver, SharedBoardSolver) else None
    width = open_states * (1 if groups is None else int(groups.max()) + 1)
    for column in range(width):
        group, state = column // open_states, states_before(paths, number)[column % open_states]
        batches = solver.deck.batches(piles, _NODES_AT_ONCE) if state in reached else ()
        for nodes in map(partial(solver.deck.nodes, piles), batches):
            info_sets, columns = solver.deck.info_sets_of(nodes), np.full(len(nodes), column, np.int16)
            choices = kernel.stored_choices(strategy.choices[number], info_sets, width, columns, width)
            yield ListedChoices(number, state, None if groups is None else group, nodes, choices)


def _of_small_hands(solver: SmallHandSolver, strategy: Strategy) -> Iterator[ListedChoices]:
    seen = solver.spec.seen if strategy.sees_a_card else None
    nodes = Deck(solver.spec.deck_size, solver.symmetry).nodes((*solver.player.piles, *([(seen,)] if seen else [])))
    cards = np.vstack(
        [cards_in_sets(nodes.spread(sets), len(pile)) for pile, sets in zip(nodes.piles, nodes.sets, strict=True)]
    )
    hands = solver.player.hands.find(cards[: len(solver.player.positions)])
    paths = solver.paths_by_hand(strategy)[hands, cards[-1] if seen else 0]
    # With one decision, each choice leads to a path of its own.
    yield ListedChoices(0, solver.spec.paths[0].after(0), None, nodes, solver.stages[0].next_state[0].argsort()[paths])
