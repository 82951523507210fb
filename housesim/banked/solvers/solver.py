"""What every solver offers: the situations that a deal can bring, strategies, and the play of dealt cards."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from housesim.banked.bets import LineMatcher
from housesim.banked.conditions import DEALER, SHOWDOWNS, CardTest, Position
from housesim.banked.definition import Decision, DecisionPath
from housesim.banked.rules import Rules
from housesim.banked.settlement import Situation
from housesim.banked.situation_keys import TOO_MANY_RESULTS, BetDigit, SituationKeys
from housesim.banked.solvers.hand_pairs import MAX_SITUATIONS, count_on_own_cards
from housesim.banked.strategy import CloseCalls, Policy, Strategy, stages_of
from housesim.cards.rankings import Hand, Ranking
from housesim.cards.sets import Numbers
from housesim.core.errors import InputError

SIDE_BET_SAMPLE = 10_000_000
"""How many deals measure a side bet that cannot be counted, and how one counted separately goes with the others."""

_DEALS_AT_ONCE = 250_000
# No run reaches this chunk, so a run never repeats the sample that it is checked against.
_SAMPLE_CHUNK = 2**40

Rows = Mapping[Position, int]
"""Where each card of a deal is in an array of `cards[row, deal]`."""


@dataclass(frozen=True)
class CountSpec:
    """All that a count of the deals depends on. It leaves out the amounts, so one count serves every paytable."""

    cards: tuple[tuple[str, int], ...]
    deck_size: int
    ranking: Ranking
    qualifier: Hand
    matchers: tuple[LineMatcher, ...]
    decisions: tuple[Decision, ...]
    paths: tuple[DecisionPath, ...]
    seen: Position | None
    """The dealer's card that some seat sees."""
    tied_to_the_play: frozenset[str]
    """The bets whose payouts turn on the play of the hand, or on a cap that they share."""

    def tests_with(self, matchers: Sequence[LineMatcher]) -> list[CardTest]:
        """The tests of these bets' lines, and those that the choices must pass."""
        conditions = [*(each for decision in self.decisions for each in decision.conditions)]
        return [
            test for line in (*conditions, *(line for each in matchers for line in each.lines)) for test in line.tests
        ]


class DealtCards:
    """One seat's cards in some deals, from `cards[row, deal]`."""

    def __init__(self, cards: Numbers, rows: Rows) -> None:
        self.cards, self.rows = cards, rows
        # A cache of a method would make a reference cycle, which keeps the cards until garbage is collected.
        self._sets: dict[tuple[Position, ...], Numbers] = {}

    def sets_of(self, positions: tuple[Position, ...]) -> Numbers:
        """The set that some positions make in each deal."""
        from housesim.banked import kernel

        if positions not in self._sets:
            rows = np.array([self.rows[each] for each in positions], np.intp)
            self._sets[positions] = kernel.card_sets(self.cards, rows)
        return self._sets[positions]


class Solver(ABC):
    """Counts all the deals to one seat, and finds how to play them.

    Most bets are counted jointly, so that every combination of their results is exact. One that looks at too many
    cards for that is in `separate`: it is counted on its own cards, or else is sampled.
    """

    deals: int
    """How many equally likely deals one seat can meet."""

    def __init__(self, spec: CountSpec, joint_bets: Sequence[LineMatcher]) -> None:
        separate = [matcher for matcher in spec.matchers if matcher not in joint_bets]
        self.spec, self.stages = spec, stages_of(spec.decisions, spec.paths)
        self.keys = SituationKeys(spec.ranking, [*joint_bets, *separate])
        self.joint_bets = [self.keys.bets[matcher.name] for matcher in joint_bets]
        self.separate = [self.keys.bets[matcher.name] for matcher in separate]
        self.qualifier = spec.ranking.strength(spec.qualifier)
        self._samples: dict[tuple[int, ...], tuple[Strategy, Numbers]] = {}

    @property
    @abstractmethod
    def joint_keys(self) -> Numbers:
        """In order, and without the digits of the `separate` bets: the key of every situation, and maybe of more."""

    @abstractmethod
    def solve(self, policy: Policy) -> Strategy:
        """The strategy that follows a policy best."""

    @abstractmethod
    def dealer_strengths_in(self, dealt: DealtCards) -> Numbers:
        """The strength of the dealer's hand in each deal, which every seat meets."""

    @abstractmethod
    def play(self, strategy: Strategy, dealt: DealtCards, dealers: Numbers) -> tuple[Numbers, Numbers]:
        """For each deal, the key of the situation and the index of the path that the strategy takes."""

    def close_calls(self, _policy: Policy, strategy: Strategy, /) -> CloseCalls | None:
        """The hands with which the first decision of a strategy, solved for this policy, is closest."""
        return strategy.close_calls

    def situation(self, rules: Rules, key: int) -> Situation:
        """The situation that a key stands for."""
        category, showdown, matches = self.keys.read(key)
        ended = SHOWDOWNS[showdown] if DEALER in rules.definition.cards else None
        return Situation(category, ended, tuple(matches.get(bet.name) for bet in rules.bets))

    @cached_property
    def separate_bet_counts(self) -> dict[str, list[int] | None]:
        """For each bet counted separately, how many deals of its own cards give each LineMatch. None if too many."""
        return {bet.matcher.name: count_on_own_cards(bet) for bet in self.separate}

    @cached_property
    def all_keys(self) -> Numbers:
        """In order: each of `joint_keys`, with each result that the `separate` bets can have."""
        digits = [
            [index * bet.place_value for index in range(len(bet.matches)) if counts is None or counts[index]]
            for bet, counts in zip(self.separate, self.separate_bet_counts.values(), strict=True)
        ]
        if len(self.joint_keys) * prod(map(len, digits)) > MAX_SITUATIONS:
            raise InputError(TOO_MANY_RESULTS)
        return np.sort((np.array([sum(each) for each in product(*digits)])[:, None] + self.joint_keys).ravel())

    def sample(self, strategy: Strategy) -> Numbers:
        """`[situation, path]`, for each of `all_keys`: how SIDE_BET_SAMPLE random deals end under a strategy."""
        # The strategy is kept beside its sample, so that its arrays keep their ids.
        if (key := tuple(map(id, strategy.choices))) not in self._samples:
            counts = np.zeros((len(self.all_keys), len(self.spec.paths)), np.int64)
            for dealt in self._random_deals():
                keys, paths = self.play(strategy, dealt, self.dealer_strengths_in(dealt))
                np.add.at(counts, (np.searchsorted(self.all_keys, keys), paths), 1)
            self._samples[key] = strategy, counts
        return self._samples[key][1]

    def _random_deals(self) -> Iterator[DealtCards]:
        from housesim.cards.dealing import CARDS_PER_STREAM, deal
        from housesim.core.streams import Purpose, open_streams

        used = {position for matcher in self.spec.matchers for position in matcher.positions}
        positions = sorted(used | {(group, index) for group, size in self.spec.cards for index in range(size)})
        streams = open_streams(0, _SAMPLE_CHUNK, Purpose.CARDS, -(-len(positions) // CARDS_PER_STREAM))
        cards = np.empty((len(streams) * CARDS_PER_STREAM, _DEALS_AT_ONCE), np.uint8)
        for _ in range(SIDE_BET_SAMPLE // _DEALS_AT_ONCE):
            deal(streams, cards)
            yield DealtCards(cards, {position: row for row, position in enumerate(positions)})


def add_digits(keys: Numbers, bets: Sequence[BetDigit], dealt: DealtCards, showdowns: Numbers) -> None:
    """Add to each deal's key the digits of these bets, from its cards and its showdown."""
    from housesim.banked import kernel

    for bet in bets:
        bits = bet.tables.by_showdown.take(showdowns)
        for lookup in bet.tables.lookups:
            kernel.rule_out_lines(bits, dealt.sets_of(lookup.cards), 0, showdowns, lookup.tables)
        kernel.add_digit(keys, bits, bet.digit)
