"""Picks the solver for a table's rules by the shape of its game, never by its name."""

from collections.abc import Callable, Collection
from functools import lru_cache

from housesim.banked.conditions import DEALER
from housesim.banked.rules import Rules
from housesim.banked.solvers.hand_pairs import Symmetry
from housesim.banked.solvers.saved import SavedSolutions, are_saved_solutions_trusted
from housesim.banked.solvers.shapes import Shape, Side, shape_of, side_of
from housesim.banked.solvers.small_hands import SmallHandSolver
from housesim.banked.solvers.solver import CountSpec, Solver

# Each more would multiply the outcomes that every seat must settle.
_MAX_COUNTED_UNPLACED = 2


def solver_for(rules: Rules, side_bets: Collection[str], has_hole_carder: bool = False) -> Solver:
    """The solver for the game's own bets and these side bets. A hole-carder sees the dealer's first card."""
    definition, has_cap, counted = rules.definition, rules.payout_cap is not None, {*side_bets, *_free_to_count(rules)}
    bets = [bet for bet in rules.bets if not bet.is_side_bet or bet.name in counted]
    spec = CountSpec(
        tuple(definition.cards.items()),
        definition.deck_size,
        definition.ranking,
        rules.qualifier,
        tuple(bet.matcher for bet in bets),
        definition.decisions,
        definition.paths,
        definition.seen_card or ((DEALER, 0) if has_hole_carder else None),
        frozenset(bet.name for bet in bets if not bet.is_side_bet or bet.is_forfeited or has_cap),
    )
    if shape_of(definition.cards) is Shape.SMALL_HANDS:
        return _small_hand_solver(spec)
    return _staged_solver(spec, are_saved_solutions_trusted())


def _free_to_count(rules: Rules) -> list[str]:
    """The side bets to count even if no seat places them, so that one slow solution serves every mix of bets."""
    definition, offered = rules.definition, [bet for bet in rules.side_bets if bet.is_offered]
    if shape_of(definition.cards) is Shape.SMALL_HANDS or len(offered) > _MAX_COUNTED_UNPLACED:
        return []
    return [
        bet.name
        for bet in offered
        for tests in [[test for line in bet.matcher.lines for test in line.tests]]
        if not any(Symmetry.of(tests))
        and all(
            side_of(definition.cards, definition.seen_card, test.cards) in (Side.PLAYER, Side.FLOP) for test in tests
        )
    ]


_small_hand_solver = lru_cache(maxsize=8)(SmallHandSolver)


@lru_cache(maxsize=4)
def _staged_solver(spec: CountSpec, trusts_saved: bool) -> Solver:
    # These import Numba, which is slow, and which a game of small hands can do without.
    from housesim.banked.solvers.no_dealer import NoDealerSolver
    from housesim.banked.solvers.shared_board import SharedBoardSolver
    from housesim.banked.solvers.two_hands import TwoHandSolver

    solvers: dict[Shape, Callable[[CountSpec, SavedSolutions], Solver]] = {
        Shape.NO_DEALER: NoDealerSolver,
        Shape.TWO_HANDS: TwoHandSolver,
        Shape.SHARED_BOARD: SharedBoardSolver,
    }
    return solvers[shape_of(dict(spec.cards))](spec, SavedSolutions(spec, trusts_saved))
