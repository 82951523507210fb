"""Solves a game with no dealer's hand, in which up to five cards are turned up between the decisions."""

from functools import partial

import numpy as np

from housesim.banked.solvers import kernel
from housesim.banked.solvers.hand_pairs import piles_of
from housesim.banked.solvers.nodes import Nodes
from housesim.banked.solvers.saved import SavedSolutions
from housesim.banked.solvers.shapes import Side
from housesim.banked.solvers.solver import CountSpec
from housesim.banked.solvers.staged import MAX_BYTES, TOO_LARGE, Solution, StagedSolver
from housesim.banked.strategy import Policy
from housesim.cards.sets import Numbers, ways_to_deal
from housesim.core.errors import InputError
from housesim.core.jit import jit

_DEALS_AT_ONCE = 500_000
_BYTES_PER_DEAL = 60
_MAX_DEALS_KEPT = 50_000_000


class NoDealerSolver(StagedSolver):
    """Goes through every deal, with the first cards that are seen taken once for each suit class."""

    def __init__(self, spec: CountSpec, saved: SavedSolutions) -> None:
        super().__init__(spec, saved)
        seen = [decision.sees for decision in spec.decisions]
        piles = piles_of(self.hand, [*seen, *(test.cards for test in self.tests)])
        # In the order in which they are seen, and of those seen together the largest first, which has most symmetry.
        self._piles = tuple(sorted(piles, key=lambda pile: (sum(pile[0] not in each for each in seen), -len(pile))))
        self.decision_piles = [tuple(pile for pile in self._piles if pile[0] in each) for each in seen]
        self.deals = ways_to_deal(map(len, self._piles), spec.deck_size)
        self._met: dict[int, Numbers] = {}

    def _line_classes(self, deals: Nodes) -> Numbers:
        return self.sides[Side.PLAYER].numbers(deals.sets_of, self.strengths(deals.sets_of, self.hand))

    def _meet_every_node(self) -> None:
        for classes in self.deck.batches(self._piles, _DEALS_AT_ONCE):
            found = self._line_classes(self.deck.nodes(self._piles, classes))
            # Finding them is half of the work, so they are kept for the first solution.
            if len(self._met) * _DEALS_AT_ONCE < _MAX_DEALS_KEPT and len(found) <= _DEALS_AT_ONCE:
                self._met[classes.start] = found.astype(np.uint16)

    def _solve(self, nets: Numbers, policy: Policy) -> Solution:
        last = self.deck.ways_after_first(self.decision_piles[-1]) if self.stages else 1
        deals = self.deck.ways_after_first(self._piles)
        size = max(_DEALS_AT_ONCE // deals, 1) * (deals * _BYTES_PER_DEAL + last * (nets.shape[1] + nets.shape[2]) * 12)
        if size + 2 * sum(map(self.table_bytes, range(len(self.stages)))) > MAX_BYTES:
            raise InputError(TOO_LARGE)
        # With no dealer, the line class of the finished hand is the ending.
        work = partial(self._solve_batch, np.ascontiguousarray(nets[0, :, :, 0]), policy)
        parts = list(self.in_parallel("Solving", work, self.deck.batches(self._piles, _DEALS_AT_ONCE), size))
        by_stage = zip(*(part.choices for part in parts), strict=True)
        return Solution(
            np.sum([part.deals for part in parts], axis=0),
            [self.packed(number, np.concatenate(rows)) for number, rows in enumerate(by_stage)],
            [np.sum(tallies, axis=0) for tallies in zip(*(part.by_hand_group for part in parts), strict=True)],
            [each for part in parts for each in part.close_calls],
        )

    def _solve_batch(self, nets: Numbers, policy: Policy, classes: slice) -> Solution:
        """The solution for some classes of the first cards. Its choices are not yet packed."""
        deals = self.deck.nodes(self._piles, classes)
        levels = [deals.up_to(len(piles)) for piles in self.decision_piles]
        last, strengths = levels[-1] if levels else deals.up_to(1), list(map(self.strengths_seen, levels))
        counts, one_class = np.zeros((len(last), len(nets)), np.int32), np.zeros(len(last), np.int32)
        met = self._met.pop(classes.start, None)
        endings = self._line_classes(deals) if met is None else met.astype(np.int32)
        values, choices = _count_endings(endings.reshape(len(last), -1), nets, counts), {}
        calls = []
        for number, nodes in reversed(list(enumerate(levels))):
            values = values.reshape(len(nodes), -1, values.shape[1]).sum(axis=1) if nodes is not last else values
            preferences, allowed = policy.preferences(strengths[number]), self.allowed(number, nodes)
            calls += [] if number else [self.closest_nodes(nodes, values, allowed)]
            choices[number], values = self.decide(number, values, allowed, preferences)
        states, tallies = np.zeros(1, np.int16), []
        for number, nodes in enumerate(levels):
            states, tally = self.follow(
                number, choices[number], nodes.spread(states), nodes, strengths[number], nodes.weights
            )
            tallies.append(tally)
        ended = np.zeros((1, nets.shape[1], len(nets)), np.int64)
        kernel.add_deals(counts, one_class, last.spread(states), last.weights, ended)
        rows = [self.choice_rows(nodes, choices[number], classes) for number, nodes in enumerate(levels)]
        return Solution(ended.swapaxes(1, 2)[..., None], rows, tallies, calls)


@jit
def _count_endings(endings: kernel.Indexes, nets: kernel.Integers, counts: kernel.Indexes) -> kernel.Integers:
    """Add each of `endings[node, way]` to `counts[node, ending]`. Gives `[node, path]`, the sum of their `nets`."""
    values = np.zeros((len(counts), nets.shape[1]), np.int64)
    for node in range(len(endings)):
        for way in range(endings.shape[1]):
            counts[node, endings[node, way]] += 1
        for ending in range(len(nets)):
            if counts[node, ending]:
                for path in range(nets.shape[1]):
                    values[node, path] += counts[node, ending] * nets[ending, path]
    return values
