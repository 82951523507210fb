"""Counts the deals of a game in which the player and the dealer each hold a hand, and the player decides once."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import product
from math import comb, inf, prod
from typing import NamedTuple

import numpy as np

from housesim.banked.conditions import (
    BOARD,
    DEALER,
    EXTRA,
    PLAYER,
    SHOWDOWNS,
    Conditions,
    Position,
    showdown_number,
)
from housesim.banked.definition import Bet, Definition, LineMatcher
from housesim.banked.line_tables import line_tables
from housesim.banked.rules import Rules
from housesim.banked.settlement import Situation
from housesim.banked.situation_keys import TOO_MANY_RESULTS, BetDigit, SituationKeys
from housesim.banked.solvers.hand_pairs import (
    MAX_LOOKUPS,
    MAX_SITUATIONS,
    QUICK_LOOKUPS,
    HandPairCounter,
    HandSpace,
    Piles,
    Symmetry,
    count_on_own_cards,
    hand_space,
    is_countable_on_own_cards,
    lookups_needed,
    piles_of,
    subset_rows,
    ways_of,
)
from housesim.cards.deck import DECK_SIZE
from housesim.cards.rankings import Hand, Ranking
from housesim.cards.sets import Numbers, as_sets, ways_to_deal
from housesim.cards.strengths import category_indexes, strengths
from housesim.core.errors import InputError

SIDE_BET_SAMPLE = 10_000_000
"""How many deals measure a side bet that cannot be counted, and how one counted separately goes with the others."""

_MAX_CARDS_IN_A_HAND = 3
_DEALS_AT_ONCE = 250_000
_LOOKUPS_PER_CLASS = 600
# A suit class is the hands that differ only by a swap of suits that no bet notices, and a line class is the hands that
# satisfy the same lines. More pairs of the two would take over a few hundred megabytes.
_MAX_CLASS_PAIRS = 1_200_000
# No run reaches this chunk, so a run never repeats the sample that it is checked against.
_SAMPLE_CHUNK = 2**40

Rows = Mapping[Position, int]
"""Where each card of a deal is in an array of `cards[row, deal]`."""


def refusal(definition: Definition) -> str | None:
    """Why this solver cannot count the game, if it cannot."""
    cards, decisions = definition.cards, definition.decisions
    if BOARD in cards or DEALER not in cards:
        return "it has a board" if BOARD in cards else "it has no dealer's hand"
    if max(cards.values()) > _MAX_CARDS_IN_A_HAND:
        return f"a hand has more than {_MAX_CARDS_IN_A_HAND} cards"
    if len(decisions) > 1:
        return "it has more than one decision"
    if any(not set(definition.hand_of(PLAYER)) <= set(each.sees) for each in decisions):
        return "the player decides without seeing the whole hand"
    if any(len(each.sees) > cards[PLAYER] + 1 for each in decisions):
        return "the player sees more than one of the dealer's cards"
    return None


@dataclass(frozen=True)
class CountSpec:
    """All that a count of the deals depends on. It leaves out the amounts, so one count serves every paytable."""

    cards: tuple[tuple[str, int], ...]
    ranking: Ranking
    qualifier: Hand
    matchers: tuple[LineMatcher, ...]
    path_conditions: tuple[Conditions, ...]
    seen: Position | None
    """The dealer's card that some seat sees."""
    needing_joint_count: frozenset[str]
    """The bets on other cards whose payouts turn on the play of the hand, or on a cap that they share."""


class Counts(NamedTuple):
    """How many deals give each situation in each information set. The arrays have an entry for each such pair.

    An information set is all that the player knows when deciding. Its number is that of the hand's suit class or, for a
    seat that sees a dealer's card, that times 52 plus the card.
    """

    info_sets: Numbers
    situations: Numbers
    """Indexes into `keys`."""
    deals: Numbers
    """The deals for one hand of the suit class."""
    keys: Numbers

    @classmethod
    def gathered(cls, info_sets: Numbers, keys: Numbers, deals: Numbers) -> "Counts":
        """The Counts of these entries, with equal ones added up, and without those that no deal gives."""
        distinct, situations = np.unique(keys[deals > 0], return_inverse=True)
        if len(distinct) > MAX_SITUATIONS:
            raise InputError(TOO_MANY_RESULTS)
        pairs, pair_of_entry = np.unique(info_sets[deals > 0] * len(distinct) + situations, return_inverse=True)
        totals = np.zeros(len(pairs), np.int64)
        np.add.at(totals, pair_of_entry, deals[deals > 0])
        return cls(*np.divmod(pairs, len(distinct)), totals, distinct)


def solver_for(rules: Rules, side_bets: Collection[str], has_hole_carder: bool = False) -> "TwoHandSolver":
    """The solver for the game's own bets and these side bets. A hole-carder sees the dealer's first card."""
    definition, bets = rules.definition, [bet for bet in rules.bets if not bet.is_side_bet or bet.name in side_bets]
    return _cached_solver(
        CountSpec(
            tuple(definition.cards.items()),
            definition.ranking,
            rules.qualifier,
            tuple(bet.matcher for bet in bets),
            tuple(path.conditions for path in definition.paths),
            definition.seen_card or ((DEALER, 0) if has_hole_carder else None),
            frozenset(bet.name for bet in bets if _needs_joint_count(rules, bet)),
        )
    )


def _needs_joint_count(rules: Rules, bet: Bet) -> bool:
    is_needed = not bet.is_side_bet or bet.is_forfeited or rules.payout_cap is not None
    return is_needed and bet.matcher.looks_at_other_cards


@lru_cache(maxsize=8)
def _cached_solver(spec: CountSpec) -> "TwoHandSolver":
    return TwoHandSolver(spec)


class TwoHandSolver:
    """Counts all the deals to one seat, by information set and situation.

    Most bets are counted jointly, so that every combination of their results is exact. One that looks at too many
    cards for that is in `separate`: it is counted on its own cards, or else is sampled.
    """

    def __init__(self, spec: CountSpec) -> None:
        self.spec, self._sizes = spec, dict(spec.cards)
        joint_bets = self._choose_joint_bets()
        separate = [matcher for matcher in spec.matchers if matcher not in joint_bets]
        self.keys = SituationKeys(spec.ranking, [*joint_bets, *separate])
        self.separate = [self.keys.bets[matcher.name] for matcher in separate]
        self._joint_bets = [self.keys.bets[matcher.name] for matcher in joint_bets]
        self.symmetry, piles = self._layout(joint_bets)
        self.player, self.dealer, self._extra = map(hand_space, piles)
        self.suit_classes = self.player.classes(self.symmetry)
        self.deals = ways_to_deal(len(pile) for side in piles for pile in side)
        self.qualifier = spec.ranking.strength(spec.qualifier)
        self.strengths = strengths(spec.ranking, self.player.hands.cards)
        self.dealer_strengths = strengths(spec.ranking, self.dealer.hands.cards)
        self._counts: dict[tuple[bool, bool], Counts] = {}

    def _layout(self, matchers: Sequence[LineMatcher]) -> tuple[Symmetry, list[Piles]]:
        """What these bets can tell of suits, and of the order of the player's, the dealer's and the extra cards."""
        lines = [*self.spec.path_conditions, *(line for matcher in matchers for line in matcher.lines)]
        tests = [test for line in lines for test in line.tests]
        used = {position for test in tests for position in test.cards}
        groups = [[(group, index) for index in range(self._sizes[group])] for group in (PLAYER, DEALER)]
        groups.append([position for position in used if position[0] == EXTRA])
        return Symmetry.of(tests), [piles_of(positions, (test.cards for test in tests)) for positions in groups]

    def _choose_joint_bets(self) -> list[LineMatcher]:
        """The bets to count together. A slow count is made only for one that has no other way to an exact edge."""
        chosen = [each for each in self.spec.matchers if not each.looks_at_other_cards]
        others = [each for each in self.spec.matchers if each not in chosen]
        is_needed = {
            each: each.name in self.spec.needing_joint_count or not is_countable_on_own_cards(BetDigit(each, 1))
            for each in others
        }
        for matcher in sorted(others, key=lambda each: not is_needed[each]):
            together = [*chosen, matcher]
            work = min(self._work_by_pair(together), inf if self.spec.seen else self._work_by_class(together))
            if work <= (MAX_LOOKUPS if is_needed[matcher] else QUICK_LOOKUPS):
                chosen.append(matcher)
        return [each for each in self.spec.matchers if each in chosen]

    def _work_by_class(self, matchers: Sequence[LineMatcher]) -> float:
        """About how many lookups `_count_by_class` takes for these bets; infinite if it cannot count them."""
        bets = [BetDigit(each, 1) for each in matchers if each.looks_at_other_cards]
        if any(lookup.groups not in ({PLAYER}, {DEALER}) for bet in bets for lookup in bet.tables.lookups):
            return inf
        symmetry, (player, dealer, _) = self._layout(matchers)
        entries = ways_of(player) / len(symmetry.swaps) * len(hand_space(dealer).line_classes(bets)[0])
        return entries * _LOOKUPS_PER_CLASS if entries <= _MAX_CLASS_PAIRS else inf

    def _work_by_pair(self, matchers: Sequence[LineMatcher]) -> float:
        """About how many lookups `_count_by_pair` takes for these bets; infinite if it cannot count them."""
        symmetry = _symmetry_of_other_cards(matchers)
        _, (player, dealer, extra) = self._layout(matchers)
        with_extra = [each for each in matchers if EXTRA in each.groups]
        if with_extra and (self.spec.seen or sum(map(len, extra)) > _MAX_CARDS_IN_A_HAND):
            return inf
        if any(DEALER in each.groups or each.needs_showdown for each in with_extra):
            return inf
        work = [
            lookups_needed(player, side, symmetry, [BetDigit(each, 1) for each in matchers if group in each.groups])
            for group, side in ((DEALER, dealer), (EXTRA, extra))
        ]
        # With extra cards, each of the dealer's hands is counted under every subset of its cards.
        return sum(work) * (2 if with_extra else 1)

    def situation(self, rules: Rules, key: int) -> Situation:
        """The situation that a key stands for."""
        category, showdown, matches = self.keys.read(key)
        return Situation(category, SHOWDOWNS[showdown], tuple(matches.get(bet.name) for bet in rules.bets))

    def _bets_on(self, group: str) -> list[BetDigit]:
        return [bet for bet in self._joint_bets if group in bet.matcher.groups]

    @cached_property
    def bets_on_other_cards(self) -> list[BetDigit]:
        """The bets that the player's hand and the showdown do not settle."""
        return [bet for bet in self.keys.bets.values() if bet.matcher.looks_at_other_cards]

    @cached_property
    def keys_by_showdown(self) -> Numbers:
        """`[hand, showdown]`: the key, without the digits of `bets_on_other_cards`."""
        indexes = category_indexes(self.spec.ranking)[self.strengths]
        keys = self.keys.lowest_digits(indexes[:, None], np.arange(len(SHOWDOWNS)))
        own = (bet for bet in self._joint_bets if bet not in self.bets_on_other_cards)
        return np.asarray(sum((bet.parts(self.player.lines_left(bet)) for bet in own), keys))

    @cached_property
    def _seen_cards(self) -> Numbers:
        """`[card, dealer's hand]`: the cards that are each as likely to be the one that is seen."""
        return self.dealer.cards_at(next(pile for pile in self.dealer.piles if self.spec.seen in pile))

    def deals_per_count(self, sees_a_card: bool) -> Fraction:
        """What one of `counts` is worth in deals. A dealer's hand is counted under each card that may be seen."""
        return Fraction(1, len(self._seen_cards) if sees_a_card else 1)

    def counts(self, sees_a_card: bool) -> Counts:
        """The exact count. Its keys leave out the bets that are counted separately."""
        if (sees_a_card, True) not in self._counts:
            bets = [bet.matcher for bet in self._joint_bets]
            by_class = not sees_a_card and self._work_by_class(bets) <= self._work_by_pair(bets)
            self._counts[sees_a_card, True] = self._count_by_class() if by_class else self._count_by_pair(sees_a_card)
        return self._counts[sees_a_card, True]

    def _count_by_class(self) -> Counts:
        """The count where no test looks at both hands, so that a dealer's hand is only a strength and a line class.

        The dealer's hands that share no card with the player's are counted by inclusion and exclusion.
        """
        representatives, bets = self.suit_classes.representatives, self._bets_on(DEALER)
        examples, classes = self.dealer.line_classes(bets)
        own, stride = self.strengths[representatives].astype(np.int64), len(self.spec.ranking.hands) + 1
        zeros, span = np.zeros_like(own), stride * len(examples)
        # Between two of these strengths, all the dealer's hands give one showdown.
        edges = np.sort([zeros, own, own + 1, zeros + self.qualifier, zeros + stride - 1], axis=0)
        bounds = edges + stride * np.arange(len(examples))[:, None, None]
        deals = np.zeros_like(bounds[:, 1:])
        for size in range(min(self._sizes.values()) + 1):
            holding = np.sort((self.dealer.subsets(size) * span + classes * stride + self.dealer_strengths).ravel())
            for subsets in self.player.subsets(size)[:, representatives]:
                deals += (-1) ** size * np.diff(np.searchsorted(holding, subsets * span + bounds), axis=1)
        showdowns, info_sets = showdown_number(own, edges[:-1], self.qualifier), np.arange(len(own))
        keys = self.keys_by_showdown[representatives, showdowns] + np.zeros_like(deals)
        for bet in bets:
            players = self.player.lines_left(bet, representatives)[info_sets, showdowns]
            keys += bet.parts(players & self.dealer.lines_left(bet, examples)[:, showdowns])
        return Counts.gathered(np.repeat(info_sets, deals.size // len(own)), keys.T.ravel(), deals.T.ravel())

    def _count_by_pair(self, sees_a_card: bool) -> Counts:
        """The count that takes the player's hands one at a time, each against every hand of the dealer's.

        A bet on the player's cards alone may tell more suits apart than the others do. Hands that only such a bet
        tells apart share one count, and get their own digits afterward.
        """
        shared = self.player.classes(_symmetry_of_other_cards([bet.matcher for bet in self._joint_bets]))
        counted, parts = list(self._against_each(shared.representatives, sees_a_card)), []
        for number, hand in enumerate(self.suit_classes.representatives):
            keys, counts = counted[shared.of_hand[hand]]
            others, showdowns = np.divmod(keys, len(SHOWDOWNS))
            keys = others * len(SHOWDOWNS) + self.keys_by_showdown[hand].take(showdowns)
            counts = counts[shared.card_in_representative[hand]] if sees_a_card else counts
            cards, indexes = np.nonzero(counts)
            parts.append((number * len(counts) + cards, keys[indexes], counts[cards, indexes]))
        return Counts.gathered(*map(np.concatenate, zip(*parts, strict=True)))

    def _against_each(self, representatives: Numbers, sees_a_card: bool) -> Iterator[tuple[Numbers, Numbers]]:
        """For each of these hands of the player's: the different keys, and `[seen card, key]` how many deals give each.

        The keys have only the showdown, and the digits of the bets on other cards.
        """
        dealers = HandPairCounter(self.player, representatives, self.dealer, self._bets_on(DEALER))
        rows, row_count = (self._seen_cards.astype(np.int32), DECK_SIZE) if sees_a_card else (None, 1)
        if has_extra := bool(self._bets_on(EXTRA)):
            extras = HandPairCounter(self.player, representatives, self._extra, self._bets_on(EXTRA))
            shared = min(len(self.dealer.positions), len(self._extra.positions))
            (rows, signs), (extra_rows, _) = subset_rows(self.dealer, shared), subset_rows(self._extra, shared)
            row_count, no_showdowns = len(signs), np.zeros(len(self._extra), np.uint8)
        for representative, hand in enumerate(representatives):
            showdowns = showdown_number(self.strengths[hand], self.dealer_strengths, self.qualifier)
            keys, counts = dealers.count(representative, showdowns.astype(np.int64), showdowns, rows, row_count)
            if has_extra:
                more, others = extras.count(
                    representative, no_showdowns.astype(np.int64), no_showdowns, extra_rows, row_count
                )
                # Floats, for the speed of their matrix product. All are whole numbers under 2**53, so none is rounded.
                pairs = counts.T.astype(np.float64) @ (others * signs[:, None]).astype(np.float64)
                keys, counts = (keys[:, None] + more).ravel(), pairs.astype(np.int64).reshape(1, -1)
            yield keys, counts

    @cached_property
    def separate_bet_counts(self) -> dict[str, list[int] | None]:
        """For each bet counted separately, how many deals of its own cards give each LineMatch. None if too many."""
        return {bet.matcher.name: count_on_own_cards(bet) for bet in self.separate}

    @cached_property
    def all_keys(self) -> Numbers:
        """The key of every situation that a deal can bring, in order."""
        digits = [
            [index * bet.place_value for index in range(len(bet.matches)) if counts is None or counts[index]]
            for bet, counts in zip(self.separate, self.separate_bet_counts.values(), strict=True)
        ]
        joint_bets = self.counts(sees_a_card=self.spec.seen is not None and bool(self._bets_on(DEALER))).keys
        if len(joint_bets) * prod(map(len, digits)) > MAX_SITUATIONS:
            raise InputError(TOO_MANY_RESULTS)
        return np.sort((np.array([sum(each) for each in product(*digits)])[:, None] + joint_bets).ravel())

    def sample(self, sees_a_card: bool) -> Counts:
        """The Counts of SIDE_BET_SAMPLE random deals, with every bet in the keys. It counts whole suit classes."""
        from housesim.cards.dealing import CARDS_PER_STREAM, deal
        from housesim.core.streams import Purpose, open_streams

        if (sees_a_card, False) not in self._counts:
            used = {position for bet in self.separate for position in bet.matcher.positions}
            positions = sorted({*used, *self.player.positions, *self.dealer.positions, *self._extra.positions})
            rows = {position: row for row, position in enumerate(positions)}
            streams = open_streams(0, _SAMPLE_CHUNK, Purpose.CARDS, -(-len(rows) // CARDS_PER_STREAM))
            cards, cells = np.empty((len(streams) * CARDS_PER_STREAM, _DEALS_AT_ONCE), np.uint8), []
            for _ in range(SIDE_BET_SAMPLE // _DEALS_AT_ONCE):
                deal(streams, cards)
                hands, keys = self.read_deals(cards, rows, self.strengths_of_dealer(cards, rows))
                seen = cards[rows[self.spec.seen]] if sees_a_card and self.spec.seen else None
                cells.append(self.info_sets_of(hands, seen) * len(self.all_keys) + np.searchsorted(self.all_keys, keys))
            distinct, deals = np.unique(np.concatenate(cells), return_counts=True)
            self._counts[sees_a_card, False] = Counts(*np.divmod(distinct, len(self.all_keys)), deals, self.all_keys)
        return self._counts[sees_a_card, False]

    def info_sets_of(self, hands: Numbers, seen: Numbers | None) -> Numbers:
        """The information set of each of the player's hands, with the dealer's card that is seen beside it, if any."""
        classes = self.suit_classes.of_hand[hands]
        return classes if seen is None else classes * DECK_SIZE + self.suit_classes.card_in_representative[hands, seen]

    def hands_of(self, info_sets: Numbers, sees_a_card: bool) -> Numbers:
        """The hand that stands for each information set."""
        return np.asarray(self.suit_classes.representatives[info_sets // DECK_SIZE if sees_a_card else info_sets])

    def allowed_paths(self, info_sets: Numbers, sees_a_card: bool) -> Numbers:
        """`[information set, path]`: whether the cards seen allow each of the definition's decision paths."""
        hands = self.hands_of(info_sets, sees_a_card)

        def sets_of(positions: Sequence[Position]) -> Numbers:
            seen = [info_sets % DECK_SIZE] * (self.spec.seen in positions)
            return np.asarray(as_sets([*self.player.cards_at(positions)[:, hands], *seen]))

        conditions = self.spec.path_conditions
        bits = line_tables(conditions).bits(sets_of, np.zeros(len(info_sets), np.uint8), {PLAYER, DEALER})
        return np.asarray(bits[:, None] >> np.arange(len(conditions)) & 1, np.bool_)

    def strengths_of_dealer(self, cards: Numbers, rows: Rows) -> Numbers:
        """The strength of the dealer's hand in each deal of `cards[row, deal]`."""
        return self.dealer_strengths.take(_hand_indexes(self.dealer, cards, rows))

    def read_deals(self, cards: Numbers, rows: Rows, dealers: Numbers) -> tuple[Numbers, Numbers]:
        """The player's hand and the key of the situation, for each deal of `cards[row, deal]`."""
        from housesim.banked import kernel

        hands = _hand_indexes(self.player, cards, rows)
        showdowns, keys = kernel.show_down(hands, self.strengths, dealers, self.qualifier, self.keys_by_showdown)
        sets_of = cache(lambda positions: kernel.card_sets(cards, np.array([rows[each] for each in positions])))
        for bet in self.bets_on_other_cards:
            bits = bet.tables.by_showdown.take(showdowns)
            for lookup in bet.tables.lookups:
                kernel.rule_out_lines(bits, sets_of(lookup.cards), 0, showdowns, lookup.tables)
            kernel.add_digit(keys, bits, bet.digit)
        return hands, keys


def _symmetry_of_other_cards(matchers: Sequence[LineMatcher]) -> Symmetry:
    """What the bets that look beyond the player's cards can tell of suits."""
    lines = (line for each in matchers if each.looks_at_other_cards for line in each.lines)
    return Symmetry.of([test for line in lines for test in line.tests])


def _hand_indexes(side: HandSpace, cards: Numbers, rows: Rows) -> Numbers:
    from housesim.banked import kernel

    numbers = np.zeros(cards.shape[1], np.int32)
    for index, pile in enumerate(side.piles):
        if index:
            numbers *= comb(DECK_SIZE, len(pile))
        kernel.add_combination_numbers(numbers, cards, np.array([rows[position] for position in pile]))
    return numbers if len(side.piles) == 1 else side.hands.by_number.take(numbers)
