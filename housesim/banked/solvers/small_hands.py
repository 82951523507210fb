"""Solves a game in which the player and the dealer each hold up to three cards, and the player decides once.

So few hands can each be taken against all the others. So this solver, unlike the one for larger hands, counts a bet on
both hands or on extra cards together with the rest. It seldom needs a kernel, and is too quick to save its solutions.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from math import comb, inf
from typing import NamedTuple

import numpy as np

from housesim.banked.bets import LineMatcher
from housesim.banked.conditions import DEALER, EXTRA, PLAYER, SHOWDOWNS, Position, showdown_number
from housesim.banked.line_tables import line_tables
from housesim.banked.situation_keys import TOO_MANY_RESULTS, BetDigit
from housesim.banked.solvers.hand_pairs import (
    MAX_LOOKUPS,
    MAX_SITUATIONS,
    QUICK_LOOKUPS,
    HandPairCounter,
    HandSpace,
    Piles,
    Symmetry,
    hand_space,
    is_countable_on_own_cards,
    lookups_needed,
    piles_of,
    subset_rows,
    ways_of,
)
from housesim.banked.solvers.solver import CountSpec, DealtCards, Solver, add_digits
from housesim.banked.strategy import CloseCalls, Policy, Strategy, closest
from housesim.cards.deck import DECK_SIZE, SUITS
from housesim.cards.sets import Numbers, as_sets, ways_to_deal
from housesim.cards.strengths import category_indexes, strengths
from housesim.core.errors import InputError

_MAX_EXTRA_CARDS = 3
_LOOKUPS_PER_CLASS = 600
# A suit class is the hands that differ only by a swap of suits that no bet notices, and a line class is the hands that
# satisfy the same lines. More pairs of the two would take over a few hundred megabytes.
_MAX_CLASS_PAIRS = 1_200_000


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


class SmallHandSolver(Solver):
    """Counts all the deals to one seat, by information set and situation.

    A strategy's `choices` hold one array: the index of the path for each information set.
    """

    def __init__(self, spec: CountSpec) -> None:
        self.spec, self._sizes = spec, dict(spec.cards)
        super().__init__(spec, joint_bets := self._choose_joint_bets())
        self.symmetry, piles = self._layout(joint_bets)
        self.player, self.dealer, self._extra = map(hand_space, piles)
        self.suit_classes = self.player.classes(self.symmetry)
        self.deals = ways_to_deal(len(pile) for side in piles for pile in side)
        self.strengths = strengths(spec.ranking, self.player.hands.cards)
        self.dealer_strengths = strengths(spec.ranking, self.dealer.hands.cards)
        self._counts: dict[bool, Counts] = {}
        self._paths_by_hand = lru_cache(maxsize=16)(self.paths_by_hand)

    def _layout(self, matchers: Sequence[LineMatcher]) -> tuple[Symmetry, list[Piles]]:
        """What these bets can tell of suits, and of the order of the player's, the dealer's and the extra cards."""
        tests = self.spec.tests_with(matchers)
        used = {position for test in tests for position in test.cards}
        groups = [[(group, index) for index in range(self._sizes[group])] for group in (PLAYER, DEALER)]
        groups.append([position for position in used if position[0] == EXTRA])
        return Symmetry.of(tests), [piles_of(positions, (test.cards for test in tests)) for positions in groups]

    def _choose_joint_bets(self) -> list[LineMatcher]:
        """The bets to count together. A slow count is made only for one that has no other way to an exact edge."""
        chosen = [each for each in self.spec.matchers if not each.looks_at_other_cards]
        others = [each for each in self.spec.matchers if each not in chosen]
        is_needed = {
            each: each.name in self.spec.tied_to_the_play or not is_countable_on_own_cards(BetDigit(each, 1))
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
        if with_extra and (self.spec.seen or sum(map(len, extra)) > _MAX_EXTRA_CARDS):
            return inf
        if any(DEALER in each.groups or each.needs_showdown for each in with_extra):
            return inf
        work = [
            lookups_needed(player, side, symmetry, [BetDigit(each, 1) for each in matchers if group in each.groups])
            for group, side in ((DEALER, dealer), (EXTRA, extra))
        ]
        # With extra cards, each of the dealer's hands is counted under every subset of its cards.
        return sum(work) * (2 if with_extra else 1)

    def _bets_on(self, group: str) -> list[BetDigit]:
        return [bet for bet in self.joint_bets if group in bet.matcher.groups]

    @cached_property
    def bets_on_other_cards(self) -> list[BetDigit]:
        """The bets that the player's hand and the showdown do not settle."""
        return [bet for bet in self.keys.bets.values() if bet.matcher.looks_at_other_cards]

    @cached_property
    def keys_by_showdown(self) -> Numbers:
        """`[hand, showdown]`: the key, without the digits of `bets_on_other_cards`."""
        indexes = category_indexes(self.spec.ranking)[self.strengths]
        keys = self.keys.lowest_digits(indexes[:, None], np.arange(len(SHOWDOWNS)))
        own = (bet for bet in self.joint_bets if bet not in self.bets_on_other_cards)
        return np.asarray(sum((bet.parts(self.player.lines_left(bet)) for bet in own), keys))

    @cached_property
    def _seen_cards(self) -> Numbers:
        """`[card, dealer's hand]`: the cards that are each as likely to be the one that is seen."""
        return self.dealer.cards_at(next(pile for pile in self.dealer.piles if self.spec.seen in pile))

    def counts(self, sees_a_card: bool) -> Counts:
        """The exact count. Its keys leave out the bets that are counted separately."""
        if sees_a_card not in self._counts:
            bets = [bet.matcher for bet in self.joint_bets]
            by_class = not sees_a_card and self._work_by_class(bets) <= self._work_by_pair(bets)
            self._counts[sees_a_card] = self._count_by_class() if by_class else self._count_by_pair(sees_a_card)
        return self._counts[sees_a_card]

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
        shared = self.player.classes(_symmetry_of_other_cards([bet.matcher for bet in self.joint_bets]))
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
    def joint_keys(self) -> Numbers:
        return self.counts(sees_a_card=self.spec.seen is not None and bool(self._bets_on(DEALER))).keys

    def solve(self, policy: Policy) -> Strategy:
        sees_a_card, counts = policy.sees_a_card, self.counts(policy.sees_a_card)
        by_info_set = np.zeros(len(self.suit_classes.representatives) * (DECK_SIZE if sees_a_card else 1), np.uint8)
        if self.stages:
            info_sets, starts = np.unique(counts.info_sets, return_index=True)
            gains = policy.nets - policy.nets.min(axis=1, keepdims=True)
            if int(gains.max()) * self.deals < 2**63:
                gains = gains.astype(np.int64)
            values = [np.add.reduceat(gain[counts.situations] * counts.deals, starts) for gain in gains.T]
            by_info_set[info_sets] = self._best_paths(policy, info_sets, np.stack(values, axis=1))
        sizes = self.suit_classes.sizes[counts.info_sets // DECK_SIZE if sees_a_card else counts.info_sets]
        deals = np.zeros(policy.nets.shape, np.int64)
        np.add.at(deals, (counts.situations, by_info_set[counts.info_sets]), counts.deals * sizes)
        # A dealer's hand is counted under each of its cards that may be the one that is seen.
        weight = Fraction(1, len(self._seen_cards)) if sees_a_card else 1
        return Strategy([by_info_set], deals.astype(object) * weight, sees_a_card)

    def close_calls(self, policy: Policy, strategy: Strategy) -> CloseCalls:
        """The closest calls. Hands of equal strength that are played alike are taken together, whatever their suits."""
        counts, sees_a_card = self.counts(policy.sees_a_card), policy.sees_a_card
        info_sets, starts = np.unique(counts.info_sets, return_index=True)
        gains = (policy.nets - policy.nets[:, -1:]).astype(np.float64)
        sizes = self.suit_classes.sizes[counts.info_sets // DECK_SIZE if sees_a_card else counts.info_sets]
        weights, hands = counts.deals * sizes, self.hands_of(info_sets, sees_a_card)
        sums = np.add.reduceat(np.c_[gains[counts.situations] * weights[:, None], weights], starts)
        sums[:, :-1][~self.allowed_paths(info_sets, sees_a_card)] = np.nan
        seen = info_sets % DECK_SIZE * sees_a_card
        traits = np.c_[self.strengths[hands], seen // len(SUITS), strategy.choices[0][info_sets]]
        _, examples, group = np.unique(traits, axis=0, return_index=True, return_inverse=True)
        np.add.at(totals := np.zeros((len(examples), sums.shape[1])), group.ravel(), sums)
        means = (totals[:, :-1] / totals[:, -1:])[:, self.stages[0].next_state[0]]
        cards = np.c_[as_sets(self.player.hands.cards[:, hands]), as_sets([seen]) * sees_a_card][examples]
        rows, ranks = closest(means), traits[examples, 1]
        # Each rank of the dealer's card has its own line between the choices, if it has one at all.
        for own in (np.flatnonzero(ranks == rank) for rank in np.unique(ranks)):
            if len(np.unique(traits[examples[own], 2])) > 1:
                rows = np.r_[rows, np.setdiff1d(own[closest(means[own], 1)], rows)]
        return CloseCalls(cards[rows], means[rows])

    def _best_paths(self, policy: Policy, info_sets: Numbers, values: Numbers) -> Numbers:
        """The allowed path of highest value in each row of `values[information set, path]`, where none is negative."""
        (stage,), hands = self.stages, self.hands_of(info_sets, policy.sees_a_card)
        paths = stage.next_state[0, stage.orders[policy.preferences(self.strengths[hands]), 0]]
        allowed = np.where(self.allowed_paths(info_sets, policy.sees_a_card), values, -1)
        return np.asarray(paths[np.arange(len(paths)), np.take_along_axis(allowed, paths, axis=1).argmax(axis=1)])

    def paths_by_hand(self, strategy: Strategy) -> Numbers:
        """`[hand, dealer's card]`: the path that a strategy takes. There is one column if the seat sees no card."""
        hands = np.arange(len(self.player))[:, None]
        if not strategy.choices:
            return np.zeros_like(hands, np.uint8)
        seen = np.arange(DECK_SIZE) if strategy.sees_a_card else None
        return np.asarray(strategy.choices[0][self.info_sets_of(hands, seen)])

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

        conditions = tuple(path.conditions for path in self.spec.paths)
        bits = line_tables(conditions).bits(sets_of, np.zeros(len(info_sets), np.uint8), {PLAYER, DEALER})
        return np.asarray(bits[:, None] >> np.arange(len(conditions)) & 1, np.bool_)

    def dealer_strengths_in(self, dealt: DealtCards) -> Numbers:
        return self.dealer_strengths.take(_hand_indexes(self.dealer, dealt))

    def play(self, strategy: Strategy, dealt: DealtCards, dealers: Numbers) -> tuple[Numbers, Numbers]:
        from housesim.banked import kernel

        hands = _hand_indexes(self.player, dealt)
        showdowns, keys = kernel.show_down(hands, self.strengths, dealers, self.qualifier, self.keys_by_showdown)
        add_digits(keys, self.bets_on_other_cards, dealt, showdowns)
        seen = dealt.cards[dealt.rows[self.spec.seen]] if self.spec.seen and strategy.sees_a_card else None
        paths = self._paths_by_hand(strategy)
        return keys, paths.take(hands if seen is None else hands * DECK_SIZE + seen)


def _symmetry_of_other_cards(matchers: Sequence[LineMatcher]) -> Symmetry:
    """What the bets that look beyond the player's cards can tell of suits."""
    lines = (line for each in matchers if each.looks_at_other_cards for line in each.lines)
    return Symmetry.of([test for line in lines for test in line.tests])


def _hand_indexes(side: HandSpace, dealt: DealtCards) -> Numbers:
    from housesim.banked import kernel

    numbers = np.zeros(dealt.cards.shape[1], np.int32)
    for index, pile in enumerate(side.piles):
        if index:
            numbers *= comb(DECK_SIZE, len(pile))
        kernel.add_combination_numbers(numbers, dealt.cards, np.array([dealt.rows[position] for position in pile]))
    return numbers if len(side.piles) == 1 else side.hands.by_number.take(numbers)
