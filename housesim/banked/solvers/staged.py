"""What the solvers of larger games share: classes of cards, backward induction, saved solutions and the play of a deal.

Each works back from the last decision, where it counts how the unseen cards can fall, and takes at every decision the
choice of highest value. It then goes forward with those choices, and counts how the deals end.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from math import gcd
from typing import NamedTuple, TypeVar

import numpy as np

from housesim.banked import kernel as play_kernel
from housesim.banked.bets import LineMatcher
from housesim.banked.conditions import BOARD, DEALER, PLAYER, SHOWDOWNS, Position, Result, Showdown, hand_positions
from housesim.banked.hand_groups import HandGroups
from housesim.banked.line_tables import ALL_LINES, line_tables
from housesim.banked.situation_keys import TOO_MANY_RESULTS, BetDigit
from housesim.banked.solvers import kernel
from housesim.banked.solvers.hand_pairs import MAX_SITUATIONS, Piles, Symmetry, is_countable_on_own_cards
from housesim.banked.solvers.line_classes import LineClasses, SetsOf, lines_holding
from housesim.banked.solvers.nodes import Deck, Nodes, info_sets_per_class
from housesim.banked.solvers.saved import SavedSolutions
from housesim.banked.solvers.shapes import Side, side_of
from housesim.banked.solvers.solver import CountSpec, DealtCards, Solver, add_digits
from housesim.banked.strategy import CloseCalls, Policy, Preference, Strategy, closest
from housesim.cards.deck import RANKS
from housesim.cards.sets import Numbers, ways_to_deal
from housesim.cards.strengths import category_indexes, rank_index, strength_tables
from housesim.core.errors import InputError
from housesim.core.work import in_parallel

Item = TypeVar("Item")
Value = TypeVar("Value")

MAX_NET = 10**10
"""In units of the greatest common divisor of a seat's nets. Larger ones could overflow 64 bits when they are summed."""
MAX_BYTES = 1_000_000_000
"""What the largest arrays of a solver may take, over all its threads."""
TOO_LARGE = (
    "this game and its bets are too large to solve together in the 1 GB that a solver's tables may take; "
    "offer fewer choices, or have fewer lines look at the dealer's cards or name a suit"
)

_MIN_SWAPS_FOR_A_SIDE_BET = 6
_MAX_CARDS_AT_ANY_SYMMETRY = 8
_MAX_SIDE_BET_LINES_ON_DEALER = 8
_SOLUTIONS_IN_MEMORY = 8


class Solution(NamedTuple):
    """What a solver finds for one policy."""

    deals: Numbers
    """`[flop class, player's class, path, ending]`."""
    choices: Sequence[Numbers]
    by_hand_group: Sequence[Numbers]
    close_calls: Sequence[CloseCalls] = ()
    """Those of each batch of nodes."""


class StagedSolver(Solver):
    """The base of the solvers that go through a game's decisions with arrays of nodes."""

    decision_piles: Sequence[Piles]
    """For each decision, the piles that the player has seen. The first is the one that is sorted into suit classes."""

    def __init__(self, spec: CountSpec, saved: SavedSolutions) -> None:
        self.cards, self._saved = dict(spec.cards), saved
        super().__init__(spec, joint := _joint_bets(spec))
        self.tests = spec.tests_with(joint)
        self.deck = Deck(spec.deck_size, Symmetry.of(self.tests))
        self.hand, self._dealers_hand = (hand_positions(self.cards, side) for side in (PLAYER, DEALER))
        self.hand_groups = HandGroups(spec.ranking, self.cards)
        self._solved = lru_cache(maxsize=_SOLUTIONS_IN_MEMORY)(self._saved_strategy)

    @abstractmethod
    def _meet_every_node(self) -> None:
        """Give every node to those of the `sides` that are not known by strength."""

    @abstractmethod
    def _solve(self, nets: Numbers, policy: Policy) -> Solution:
        """Solve the game for `nets[flop class, player's class, path, ending]`, which are zero on the last path."""

    @cached_property
    def sides(self) -> dict[Side, LineClasses]:
        """The line classes of each side. The player's never mix categories, nor the dealer's hands that qualify."""
        ranking, lookups = self.spec.ranking, [each for bet in self.joint_bets for each in bet.tables.lookups]
        qualifies, no_hand = np.arange(len(ranking.hands)) >= self.qualifier, ((), np.zeros(1, np.intp))
        hands = {
            Side.PLAYER: (self.hand, category_indexes(ranking)),
            Side.DEALER: (self._dealers_hand, qualifies) if DEALER in self.cards else no_hand,
            Side.FLOP: no_hand,
        }
        return {
            side: LineClasses(
                ranking, hand, traits, [x for x in lookups if side_of(self.cards, self.spec.seen, x.cards) is side]
            )
            for side, (hand, traits) in hands.items()
        }

    @cached_property
    def _keys(self) -> Numbers:
        """`[flop class, player's class, ending]`. An ending is a class of the dealer's and then a result, if any."""
        if not all(side.is_known_by_strength for side in self.sides.values()):
            self._meet_every_node()
        flop, player, dealer = (self.sides[side] for side in (Side.FLOP, Side.PLAYER, Side.DEALER))
        results = Result if DEALER in self.cards else [Result.WIN]
        endings = [
            (kind, Showdown(bool(each), result)) for kind, each in enumerate(dealer.traits) for result in results
        ]
        kinds, showdowns = np.array([(kind, SHOWDOWNS.index(showdown)) for kind, showdown in endings]).T
        if len(flop.traits) * len(player.traits) * len(kinds) > 10 * MAX_SITUATIONS:
            raise InputError(TOO_MANY_RESULTS)
        keys = np.tile(self.keys.lowest_digits(player.traits[:, None], showdowns), (len(flop.traits), 1, 1))
        for bet in self.joint_bets:
            bits = bet.tables.by_showdown[showdowns] & dealer.lines_left(bet)[kinds, showdowns]
            keys += bet.parts(bits & player.lines_left(bet)[:, showdowns] & flop.lines_left(bet)[:, None, showdowns])
        return keys

    @cached_property
    def joint_keys(self) -> Numbers:
        return self._saved.arrays("keys", lambda: [np.unique(self._keys)])[0]

    def solve(self, policy: Policy) -> Strategy:
        # What every path gains alike changes no choice, and nor does the unit. So more tables share a solution.
        gains = policy.nets - policy.nets[:, -1:]
        gains //= (unit := gcd(*gains.ravel().tolist()) or 1)
        if abs(gains).max() > MAX_NET:
            advice = "write amounts that are rounder, or nearer to each other in size"
            raise InputError(
                f"a seat's results are too far apart to be solved exactly, at over {MAX_NET:,} to 1; {advice}"
            )
        strategy = self._solved(gains.astype(np.int64).tobytes(), *policy[1:])
        calls = strategy.close_calls
        return replace(strategy, close_calls=calls and calls._replace(values=calls.values * unit))

    def _saved_strategy(self, nets: bytes, preference: Preference, sees_a_card: bool, weakest: int | None) -> Strategy:
        policy = Policy(
            np.frombuffer(nets, np.int64).reshape(len(self.joint_keys), -1), preference, sees_a_card, weakest
        )

        def compute() -> list[Numbers]:
            situations = np.searchsorted(self.joint_keys, self._keys)
            solution = self._solve(np.ascontiguousarray(policy.nets[situations].swapaxes(2, 3)), policy)
            np.add.at(deals := np.zeros_like(policy.nets), situations, solution.deals.swapaxes(2, 3))
            if deals.sum() != self.deals:
                raise AssertionError(f"the solver counted {deals.sum():,} of {self.deals:,} deals")
            none = CloseCalls(np.zeros((0, 2), np.int64), np.zeros((0, 1)))
            cards, values = map(np.concatenate, zip(*solution.close_calls or [none], strict=True))
            return [deals, cards[rows := closest(values)], values[rows], *solution.by_hand_group, *solution.choices]

        deals, cards, values, *arrays = self._saved.arrays(policy, compute)
        tallies, choices = arrays[: len(self.stages)], arrays[len(self.stages) :]
        return Strategy(choices, deals.astype(object), sees_a_card, tallies, close_calls=CloseCalls(cards, values))

    def in_parallel(
        self, label: str, work: Callable[[Item], Value], items: Sequence[Item], bytes_each: int
    ) -> Iterator[Value]:
        """Do `work` on each item, on as many threads as there are cores and memory for."""
        return in_parallel(label, work, items, MAX_BYTES // bytes_each)

    def strengths(self, sets_of: SetsOf, positions: tuple[Position, ...]) -> Numbers:
        """The strength of the best hand among the cards at these positions, in each node or deal."""
        size = len(positions)
        return kernel.strengths_of(sets_of(positions), rank_index(size), strength_tables(self.spec.ranking, size))

    def strengths_seen(self, nodes: Nodes) -> Numbers:
        """The strength of the player's hand so far, in each node."""
        return self.strengths(nodes.sets_of, tuple(each for pile in nodes.piles for each in pile if each in self.hand))

    def allowed(self, number: int, nodes: Nodes) -> Numbers:
        """For each node, a bit for each choice of one decision that its cards allow."""
        bits = np.full(len(nodes), ALL_LINES)
        for lookup in line_tables(self.spec.decisions[number].conditions).lookups:
            bits &= lines_holding(lookup, nodes.sets_of(lookup.cards))
        return bits

    def decide(self, number: int, values: Numbers, allowed: Numbers, preferences: Numbers) -> tuple[Numbers, Numbers]:
        """Make one decision at some nodes. Gives `choices[node, open state]`, and each earlier state's value."""
        stage = self.stages[number]
        choices = np.empty((len(values), stage.open_states), np.uint8)
        best = np.empty((len(values), len(stage.next_state)), values.dtype)
        (kernel.choose if values.dtype == object else kernel.compiled_choose)(
            values, allowed, preferences, stage, choices, best
        )
        return choices, best

    def closest_nodes(self, nodes: Nodes, values: Numbers, allowed: Numbers, times: Numbers | int = 1) -> CloseCalls:
        """The first decision's closest nodes. `values[node, state]` sum a node's deals, so many `times`."""
        after, seen = self.stages[0].next_state[0], [self.spec.seen] if self.spec.seen else []
        deals = self.deals // ways_to_deal(map(len, nodes.piles), self.deck.size)
        means = values[:, after].astype(np.float64) / deals / np.reshape(times, (-1, 1))
        means[allowed[:, None] >> np.arange(len(after)) & 1 == 0] = np.nan
        parts = [each for pile in nodes.piles for each in pile if each not in seen], seen
        rows = closest(means)
        return CloseCalls(np.stack([nodes.sets_of(each)[rows] for each in parts], axis=1), means[rows])

    def follow(
        self, number: int, choices: Numbers, states: Numbers, nodes: Nodes, strengths: Numbers, weights: Numbers
    ) -> tuple[Numbers, Numbers]:
        """Each node's state after a decision, and the decision's `by_hand_group` over these nodes."""
        stage, is_open = self.stages[number], states < self.stages[number].open_states
        taken = choices[np.arange(len(choices)), states * is_open]
        return stage.next_state[states, taken], self.tally(number, nodes, strengths, taken, weights * is_open)

    def tally(self, number: int, nodes: Nodes, strengths: Numbers, taken: Numbers, weights: Numbers) -> Numbers:
        """One decision's `by_hand_group`, from the choice that is taken at each node."""
        cells, shape = self.tally_cells(number, nodes, strengths)
        return np.bincount(cells + taken, weights, np.prod(shape)).astype(np.int64).reshape(shape)

    def tally_cells(self, number: int, nodes: Nodes, strengths: Numbers) -> tuple[Numbers, tuple[int, int, int]]:
        """For each node, the index in a flattened `by_hand_group` of its first choice; and the shape of that array."""
        decision, seen = self.spec.decisions[number], self.spec.seen
        held = tuple(each for each in decision.sees if each in self.hand)
        board = tuple(each for each in held if each[0] == BOARD) * self.hand_groups.shares_a_board
        boards = nodes.spread(self.strengths(nodes.up_to(1).sets_of, board)) if board else None
        own = nodes.sets_of([each for each in held if each[0] == PLAYER]) if board else None
        to_come = len(self.hand) - len(held)
        cells = self.hand_groups.numbers(lambda: nodes.sets_of(held), len(held), to_come, strengths, boards, own)
        if seen:
            cells = self.hand_groups.with_up_card(cells, len(held), nodes.sets_of(held), nodes.sets_of([seen]))
        return cells * len(decision.choices), (self.hand_groups.count, len(RANKS) if seen else 1, len(decision.choices))

    def choice_rows(self, nodes: Nodes, choices: Numbers, classes: slice) -> Numbers:
        """The choices at the nodes of some classes, with a row for every number that `Deck.info_sets` can give them."""
        size = info_sets_per_class(nodes.piles)
        rows = np.zeros((len(nodes.class_sizes) * size, choices.shape[1]), np.uint8)
        rows[self.deck.info_sets_of(nodes) - (classes.start or 0) * size] = choices
        return rows

    def packed(self, number: int, rows: Numbers) -> Numbers:
        """`[bit, byte]`: some of a decision's `choice_rows`, at eight to a byte."""
        bits = range(max(len(self.spec.decisions[number].choices) - 1, 1).bit_length())
        return np.array([np.packbits(rows.ravel() & 1 << bit, bitorder="little") for bit in bits])

    def table_bytes(self, number: int, copies: int = 1) -> int:
        """The size of a decision's `choice_rows` for all classes, before they are packed."""
        piles = self.decision_piles[number]
        classes = len(self.deck.classes(len(piles[0])).sets)
        return classes * info_sets_per_class(piles) * self.stages[number].open_states * copies

    def choices_in(self, strategy: Strategy, number: int, sets_of: SetsOf, states: Numbers) -> Numbers:
        """The choice that a strategy takes at one decision, in some deals that are in these states."""
        piles, width = self.decision_piles[number], self.stages[number].open_states
        info_sets = self.deck.info_sets(piles, [sets_of(pile) for pile in piles])
        return kernel.stored_choices(strategy.choices[number], info_sets, width, states, width)

    def dealer_strengths_in(self, dealt: DealtCards) -> Numbers:
        if DEALER not in self.cards:
            # Every hand then beats the dealer's, as in `_keys`.
            return np.full(dealt.cards.shape[1], -1, np.int16)
        return self.strengths(dealt.sets_of, self._dealers_hand)

    def play(self, strategy: Strategy, dealt: DealtCards, dealers: Numbers) -> tuple[Numbers, Numbers]:
        by_strength, other_bets = self._keys_by_strength
        strengths, every_strength = (
            self.strengths(dealt.sets_of, self.hand),
            np.arange(len(by_strength), dtype=np.int16),
        )
        showdowns, keys = play_kernel.show_down(
            strengths.astype(np.int32), every_strength, dealers, self.qualifier, by_strength
        )
        add_digits(keys, other_bets, dealt, showdowns)
        states = np.zeros(len(keys), np.int16)
        for number, stage in enumerate(self.stages if strategy.choices else ()):
            choices = self.choices_in(strategy, number, dealt.sets_of, states)
            states = stage.next_state.take(states.astype(np.intp) * stage.next_state.shape[1] + choices)
        return keys, states

    @cached_property
    def _keys_by_strength(self) -> tuple[Numbers, list[BetDigit]]:
        """`[strength, showdown]`: the key, without the digits of the bets that need more to settle; and those bets."""
        ranking, others = self.spec.ranking, []
        keys = self.keys.lowest_digits(category_indexes(ranking)[:, None], np.arange(len(SHOWDOWNS)))
        for bet in self.keys.bets.values():
            if all(each.asks_only_the_strength(self.hand, ranking) for each in bet.tables.lookups):
                bits = bet.tables.by_showdown[: len(SHOWDOWNS)]
                for lookup in bet.tables.lookups:
                    bits = bits & (lookup.tables.by_strength[:, None] | lookup.tables.ignored_lines[: len(SHOWDOWNS)])
                keys += bet.parts(bits)
            else:
                others.append(bet)
        return keys, others


def _joint_bets(spec: CountSpec) -> list[LineMatcher]:
    """The bets to count together. One that makes the count slower joins only if it has no other way to be exact."""
    cards, chosen = dict(spec.cards), list[LineMatcher]()
    for matcher in spec.matchers:
        sides = [side_of(cards, spec.seen, test.cards) for line in matcher.lines for test in line.tests]
        before, after = (len(Symmetry.of(spec.tests_with(each)).swaps) for each in (chosen, [*chosen, matcher]))
        is_free = after == before and Side.DEALER not in sides
        is_needed = matcher.name in spec.tied_to_the_play or not is_countable_on_own_cards(BetDigit(matcher, 1))
        is_quick = after >= _MIN_SWAPS_FOR_A_SIDE_BET or sum(cards.values()) <= _MAX_CARDS_AT_ANY_SYMMETRY
        fits = is_quick and sides.count(Side.DEALER) <= _MAX_SIDE_BET_LINES_ON_DEALER
        if not matcher.is_side_bet or (all(sides) and (is_free or (is_needed and fits))):
            chosen.append(matcher)
    return chosen
