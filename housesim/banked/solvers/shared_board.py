"""Solves a game of two cards each and a board of five, with decisions before the flop, on it and on the river.

It goes twice through the 134,459 suit classes of boards. On each board the 1,081 pairs of hole cards are ranked once,
and that tells how every one of them does against all the dealer's. The first pass decides the river, and adds the
values up under each of the board's ten flops, from which the earlier decisions follow. The second counts the deals.
"""

from functools import cached_property, partial
from itertools import combinations
from queue import Empty, SimpleQueue
from typing import NamedTuple

import numpy as np

from housesim.banked.conditions import BOARD, DEALER, PLAYER, Position
from housesim.banked.solvers import board_kernel, kernel
from housesim.banked.solvers.board_kernel import HOLES, Arrivals, RiverChoices, Showdowns
from housesim.banked.solvers.line_classes import SetsOf
from housesim.banked.solvers.nodes import Nodes
from housesim.banked.solvers.saved import SavedSolutions
from housesim.banked.solvers.shapes import FLOP_SIZE, Side
from housesim.banked.solvers.solver import CountSpec
from housesim.banked.solvers.staged import MAX_BYTES, TOO_LARGE, Solution, StagedSolver
from housesim.banked.strategy import CloseCalls, Policy, Strategy, states_before
from housesim.cards.set_classes import SWAP_BITS, SWAP_MASK, all_sets
from housesim.cards.sets import Numbers, ways_to_deal
from housesim.core.errors import InputError

_BOARD_SIZE = 5
_HOLE = ((PLAYER, 0), (PLAYER, 1))
_WHOLE_BOARD = tuple((BOARD, index) for index in range(_BOARD_SIZE))
_PREFLOP, _FLOP, _RIVER = (_HOLE,), (_WHOLE_BOARD[:FLOP_SIZE], _HOLE), (_WHOLE_BOARD, _HOLE)
_NODES_AT_ONCE = 70_000
_BYTES_PER_NODE = 500
_LOW_BITS = 30


class _Rivers(NamedTuple):
    """Some boards, each with every pair of hole cards."""

    nodes: Nodes
    strengths: Numbers
    classes: Numbers
    showdowns: Showdowns
    flops: Numbers
    """`[board, flop]`: the `set_number` of each of its flops."""

    @property
    def info_sets(self) -> Numbers:
        """The number of each node's information set, counting from the first of these boards."""
        return np.asarray(np.arange(len(self.flops))[:, None] * HOLES + self.showdowns.holes).ravel()


class SharedBoardSolver(StagedSolver):
    """Counts every deal of two hands that share a board.

    A bet on the flop may change what later choices are worth. Line classes of the flop that change them alike are one
    *flop group*, and the river is decided for each group. Usually there is one.
    """

    FLOP_PILES = _FLOP

    def __init__(self, spec: CountSpec, saved: SavedSolutions) -> None:
        super().__init__(spec, saved)
        streets = {sum(map(len, piles)): piles for piles in (_PREFLOP, _FLOP, _RIVER)}
        self.decision_piles = [streets[len(decision.sees)] for decision in spec.decisions]
        self._decision_at = {piles: number for number, piles in enumerate(self.decision_piles)}
        self.deals = ways_to_deal([len(_HOLE), FLOP_SIZE, _BOARD_SIZE - FLOP_SIZE, len(_HOLE)], spec.deck_size)

    @cached_property
    def _batches(self) -> list[slice]:
        # Eight boards fill whole bytes of packed choices.
        return self.deck.batches(_RIVER, _NODES_AT_ONCE, multiple=8)

    @cached_property
    def _swapped_holes(self) -> Numbers:
        """`[swap, hole]`: the number of the hole cards that each pair becomes."""
        return self._swapped_numbers(all_sets(len(_HOLE))).astype(np.int32)

    def _swapped_numbers(self, sets: Numbers) -> Numbers:
        """`[swap, set]`: the `set_number` of what each set becomes."""
        swaps = self.deck.classes(len(_HOLE)).swaps
        by_swap = np.zeros((len(swaps), len(sets)), np.int64)
        for swap, numbers in enumerate(by_swap):
            kernel.add_pile(numbers, 0, sets, np.full(len(sets), swap, np.int32), swaps)
        return by_swap

    @cached_property
    def _flop_classes(self) -> Numbers:
        """The line class of the flop, by the number of its information set."""
        nodes = self.deck.nodes(_FLOP)
        classes = np.zeros(len(nodes.class_sizes) * HOLES, np.int32)
        classes[self.deck.info_sets_of(nodes)] = self.sides[Side.FLOP].numbers(nodes.sets_of, np.zeros(len(nodes), int))
        return classes

    def _line_classes(self, nodes: Nodes) -> tuple[Numbers, Numbers, Numbers]:
        """For each node the strength of its hand, and its line class as the player's and as the dealer's."""

        def as_dealers(positions: tuple[Position, ...]) -> Numbers:
            return nodes.sets_of([(PLAYER if group == DEALER else group, index) for group, index in positions])

        strengths = self.strengths(nodes.sets_of, self.hand)
        player, dealer = self.sides[Side.PLAYER], self.sides[Side.DEALER]
        return strengths, player.numbers(nodes.sets_of, strengths), dealer.numbers(as_dealers, strengths)

    def _meet_every_node(self) -> None:
        _ = self._flop_classes
        if not all(self.sides[side].is_known_by_strength for side in (Side.PLAYER, Side.DEALER)):

            def meet(boards: slice) -> None:
                self._line_classes(self.deck.nodes(_RIVER, boards))

            # On one thread, since each class that is met is written down.
            list(self.in_parallel("Sorting the hands", meet, self._batches, MAX_BYTES))

    def _rivers(self, boards: slice, endings: int) -> _Rivers:
        nodes = self.deck.nodes(_RIVER, boards)
        (strengths, classes, kinds), shape = self._line_classes(nodes), (len(nodes.class_sizes), -1)
        sets, ranked, kinds = (each.reshape(shape) for each in (nodes.sets[1], strengths, kinds))
        showdowns = Showdowns(np.empty(sets.shape, np.int32), np.empty((len(nodes), endings), np.int32))
        board_kernel.count_showdowns(sets, ranked, kinds, len(self.spec.ranking.hands), showdowns)
        cards, left = [], nodes.sets[0]
        for _ in range(_BOARD_SIZE):
            cards.append(left & -left)
            left = left ^ cards[-1]
        flops = np.stack([sum(each) for each in combinations(cards, FLOP_SIZE)], axis=1)
        return _Rivers(nodes, strengths, classes, showdowns, kernel.set_numbers(flops.ravel()).reshape(shape))

    def _solve(self, nets: Numbers, policy: Policy) -> Solution:
        by_group, group_of_class = np.unique(nets.reshape(len(nets), -1), axis=0, return_inverse=True)
        groups = group_of_class.ravel().astype(np.uint16)[self._flop_classes]
        values, river_choices = self._values_on_the_flop(by_group.reshape(-1, *nets.shape[1:]), groups, policy)
        tables, tallies, states, calls = self._decide_up_to_the_flop(values, policy)
        del values
        arrivals = self._arrivals(states, group_of_class.ravel())
        work = partial(self._count_batch, nets.shape, arrivals, river_choices, len(by_group))
        deals, river_tally = np.zeros_like(nets), np.zeros(1, np.int64)
        for more_deals, more_tally in self.in_parallel(
            "Counting", work, self._batches, _NODES_AT_ONCE * _BYTES_PER_NODE
        ):
            deals, river_tally = deals + more_deals, river_tally + more_tally
        if river_choices is None:
            return Solution(deals, tables, tallies, calls)
        return Solution(
            deals, [*tables, river_choices, *[groups] * (len(by_group) > 1)], [*tallies, river_tally], calls
        )

    def _values_on_the_flop(self, nets: Numbers, groups: Numbers, policy: Policy) -> tuple[Numbers, Numbers | None]:
        """`[flop's information set, state]`: the value of each state after the flop; and the river's packed choices."""
        river, spare = self._decision_at.get(_RIVER), SimpleQueue[Numbers]()
        shape = (nets.shape[2] if river is None else len(self.stages[river].next_state), len(groups) // HOLES, HOLES)
        size = shape[0] * len(groups) * np.int64().itemsize
        stored = 0 if river is None else self.table_bytes(river, len(nets)) // 8 * len(self.packed(river, groups[:1]))
        if 3 * size + 2 * stored > MAX_BYTES:
            raise InputError(TOO_LARGE)
        masks = [(groups == group).astype(np.uint8).reshape(-1, HOLES) for group in range(len(nets))]
        masks = masks if len(masks) > 1 else [masks[0][:0]]

        def add_batch(boards: slice) -> Numbers:
            # Each thread adds to tables of its own, and they are summed afterward.
            try:
                tables = spare.get_nowait()
            except Empty:
                tables = np.zeros(shape, np.int64)
            rivers = self._rivers(boards, nets.shape[3])
            choices = [
                self._add_values(rivers, each, mask, policy, tables) for each, mask in zip(nets, masks, strict=True)
            ]
            spare.put(tables)
            if river is None:
                return np.zeros(0, np.uint8)
            rows = np.zeros((len(rivers.flops) * HOLES, sum(each.shape[1] for each in choices)), np.uint8)
            for column, taken in zip(rows.T, (each for by_state in choices for each in by_state.T), strict=True):
                column[rivers.info_sets] = taken
            return self.packed(river, rows)

        packed = list(self.in_parallel("Solving", add_batch, self._batches, size + stored))
        values = spare.get()
        while not spare.empty():
            values += spare.get()
        return self._with_symmetric_flops(values).reshape(len(values), -1).T, None if river is None else np.hstack(
            packed
        )

    def _add_values(self, rivers: _Rivers, nets: Numbers, mask: Numbers, policy: Policy, tables: Numbers) -> Numbers:
        """Decide the river for one flop group, and add the values to `tables[state]`. Gives `[node, state]` choices."""
        nodes, (holes, counts), river = rivers.nodes, rivers.showdowns, self._decision_at.get(_RIVER)
        values, choices = kernel.path_values(counts, rivers.classes, nets), np.zeros((len(nodes), 0), np.uint8)
        if river is not None:
            choices, values = self.decide(
                river, values, self.allowed(river, nodes), policy.preferences(rivers.strengths)
            )
        flops = self.deck.classes(FLOP_SIZE).by_number[rivers.flops]
        # A path that ends before the flop is only ever summed over all flops, so one of a board's can stand for all.
        one_flop = np.ascontiguousarray(flops[:, :1]), nodes.class_sizes * flops.shape[1]
        for state, column in enumerate(np.ascontiguousarray(values.T)):
            some, weights = one_flop if self._ends_before_flop[state] and not len(mask) else (flops, nodes.class_sizes)
            if column.any():
                board_kernel.add_to_flops(column, weights, holes, some, self._swapped_holes, mask, tables[state])
        return choices

    @cached_property
    def _ends_before_flop(self) -> list[bool]:
        """For each state after the flop, whether it is a path that no decision on the flop or the river leads to."""
        paths, early = self.spec.paths, _PREFLOP in self._decision_at
        states = states_before(paths, len(self.stages) - (_RIVER in self._decision_at))
        return [state in paths and len(state.choices) <= early for state in states]

    def _with_symmetric_flops(self, values: Numbers) -> Numbers:
        """Each board was added under one swap to its flop's representative, and this adds the others that lead there.

        `values[state, flop's class, hole]` then become the true sums over all boards, times the number of swaps.
        """
        numbers, totals = self._swapped_numbers(self.deck.classes(FLOP_SIZE).sets), np.zeros_like(values)
        for swap, flop in np.argwhere(numbers == numbers[0]):
            totals[:, flop] += values[:, flop, self._swapped_holes[swap]]
        return totals

    def _decide_up_to_the_flop(
        self, values: Numbers, policy: Policy
    ) -> tuple[list[Numbers], list[Numbers], Numbers, list[CloseCalls]]:
        """These decisions' packed choices and tallies, the state by the flop's information set, and close calls."""
        flops, holes = self.deck.nodes(_FLOP), self.deck.nodes(_PREFLOP)
        info_sets, hole_classes = self.deck.info_sets_of(flops), self.deck.info_sets(_PREFLOP, flops.sets[1:])
        states_after_flop, values, decided = np.zeros(len(values), np.int64), values[info_sets], {}
        calls, swaps = [], len(self._swapped_holes)
        for piles, nodes in ((_FLOP, flops), (_PREFLOP, holes)):
            if nodes is holes:
                values = _exact_sums(values, flops.weights, hole_classes, len(holes))
            if (number := self._decision_at.get(piles)) is not None:
                strengths, allowed = self.strengths_seen(nodes), self.allowed(number, nodes)
                times = swaps * (holes.weights if nodes is holes else 1)
                calls += [] if number else [self.closest_nodes(nodes, values, allowed, times)]
                choices, values = self.decide(number, values, allowed, policy.preferences(strengths))
                decided[piles] = number, choices, strengths
        states, tables, tallies = np.zeros(len(holes), np.int16), [], []
        for piles, nodes in ((_PREFLOP, holes), (_FLOP, flops)):
            states = states[hole_classes] if nodes is flops else states
            if piles in decided:
                number, choices, strengths = decided[piles]
                states, tally = self.follow(number, choices, states, nodes, strengths, nodes.weights)
                tables.append(self.packed(number, self.choice_rows(nodes, choices, slice(None))))
                tallies.append(tally)
        states_after_flop[:] = states[0]
        states_after_flop[info_sets] = states
        return tables, tallies, states_after_flop, calls

    def _arrivals(self, states: Numbers, group_of_class: Numbers) -> Arrivals:
        """All that the second pass must know of a flop, given the state after it by its information set."""
        pairs, by_info_set = np.unique(states * len(group_of_class) + self._flop_classes, return_inverse=True)
        if len(pairs) > np.iinfo(np.uint16).max:
            raise InputError(TOO_LARGE)
        by_class, entries = by_info_set.astype(np.uint16).reshape(-1, HOLES), self.deck.classes(FLOP_SIZE).by_number
        by_flop = np.zeros((len(entries), HOLES), np.uint16)
        for swap, holes in enumerate(self._swapped_holes):
            flops = np.flatnonzero((entries >= 0) & (entries & SWAP_MASK == swap))
            by_flop[flops] = by_class[entries[flops] >> SWAP_BITS].take(holes, axis=1)
        states, classes = np.divmod(pairs, len(group_of_class))
        if (river := self._decision_at.get(_RIVER)) is None:
            return Arrivals(by_flop, classes, np.full(len(pairs), -1), states.astype(np.int16).reshape(-1, 1))
        stage = self.stages[river]
        columns = np.where(states < stage.open_states, group_of_class[classes] * stage.open_states + states, -1)
        return Arrivals(by_flop, classes, columns, stage.next_state[states])

    def _count_batch(
        self, shape: tuple[int, ...], arrivals: Arrivals, river_choices: Numbers | None, groups: int, boards: slice
    ) -> tuple[Numbers, Numbers]:
        """For some boards, `deals[flop class, player's class, path, ending]` and the river's `by_hand_group`."""
        rivers, deals = self._rivers(boards, shape[3]), np.zeros(shape, np.int64)
        choices, cells, tally = np.zeros((0, 0), np.uint8), np.zeros(0, np.intp), np.zeros(1, np.int64)
        if river_choices is not None:
            river = self._decision_at[_RIVER]
            width, info_sets = groups * self.stages[river].open_states, rivers.info_sets + boards.start * HOLES
            columns = (np.full(len(info_sets), column, np.int16) for column in range(width))
            choices = np.array(
                [kernel.stored_choices(river_choices, info_sets, width, each, width) for each in columns]
            )
            cells, tally_shape = self.tally_cells(river, rivers.nodes, rivers.strengths)
            tally = np.zeros(tally_shape, np.int64)
        chosen, weights = RiverChoices(choices, cells, tally.ravel()), rivers.nodes.class_sizes
        board_kernel.add_deals(rivers.showdowns, rivers.classes, weights, rivers.flops, arrivals, chosen, deals)
        return deals, tally

    def flop_groups(self, strategy: Strategy, number: int) -> Numbers | None:
        """The flop group by the flop's information set, if this decision depends on it."""
        is_grouped = self.decision_piles[number] == _RIVER and len(strategy.choices) > len(self.stages)
        return strategy.choices[-1] if is_grouped else None

    def choices_in(self, strategy: Strategy, number: int, sets_of: SetsOf, states: Numbers) -> Numbers:
        if (groups := self.flop_groups(strategy, number)) is None:
            return super().choices_in(strategy, number, sets_of, states)
        rivers, flops = (self.deck.info_sets(piles, list(map(sets_of, piles))) for piles in (_RIVER, _FLOP))
        open_states = self.stages[number].open_states
        width = open_states * (int(groups.max()) + 1)
        columns = np.where(states < open_states, groups[flops].astype(np.int16) * open_states + states, np.int16(width))
        return kernel.stored_choices(strategy.choices[number], rivers, width, columns, width)


def _exact_sums(values: Numbers, weights: Numbers, rows: Numbers, count: int) -> Numbers:
    """`[row, state]`: the weighted sums of `values[node, state]`, in Python integers. Each half fits in 64 bits."""
    sums = np.zeros((count, values.shape[1]), object)
    for state, column in enumerate(values.T):
        for half, shift in ((column >> _LOW_BITS, _LOW_BITS), (column & (1 << _LOW_BITS) - 1, 0)):
            part = np.zeros(count, np.int64)
            np.add.at(part, rows, half * weights)
            sums[:, state] += part.astype(object) << shift
    return sums
