"""Works out blackjack's strategies, and the chance of each way in which a hand ends, for a fresh shoe.

A hand's *value* against an up card is its mean result per unit bet, counted as zero where the dealer has a natural.
That ranks the moves rightly whether or not the dealer peeks, but for the second bet that a double or a split may lose.

A split hand is played without regard to the seat's other hands. The cards that those take then change nothing on
average, so a split is an exact sum over single hands, each with some further cards of the pair out of the shoe.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from math import comb, prod
from typing import NamedTuple

import numpy as np

from housesim.cards.deck import SUITS
from housesim.cards.sets import Numbers
from housesim.games.blackjack.chart import CARDS, FOR_PAIRS, PAIR, TOTALS, UP_CARDS, Chart, Move, pair_label, values_in
from housesim.games.blackjack.dealer_odds import (
    DOUBLE,
    HIT,
    STAND,
    SURRENDER,
    dealer_states,
    play_out,
    scores_against_each,
)
from housesim.games.blackjack.hands import (
    ACE,
    BEST,
    NATURAL,
    SCORES,
    TEN,
    VALUES,
    Ending,
    all_hands,
    ending_of,
)
from housesim.games.blackjack.playing import NamedPlay
from housesim.games.blackjack.rules import BlackjackRules, Surrender

_PASSES_FOR_A_CHART = 2
_NOT_ALLOWED = -100.0
_NETS = {Ending.WIN: 1, Ending.LOSE: -1, Ending.BUST: -1}
_NET_BY_SCORES = np.array(
    [[_NETS.get(ending_of(x, y), 0) * (y != NATURAL) for y in range(SCORES)] for x in range(SCORES)]
)
_IF_NOT_SPLIT = {Move.SPLIT_OR_HIT: Move.HIT, Move.SPLIT_OR_STAND: Move.STAND, Move.SPLIT_OR_DOUBLE: Move.DOUBLE}


class Wishes(NamedTuple):
    """`[up card, hand]`: what a player would do if the rules allowed. A surrender comes first, and then a double."""

    stands: Numbers
    doubles: Numbers
    surrenders: Numbers

    def move(self, up_card: int, hand: int) -> Move:
        """The wishes for one hand, as a chart's cell."""
        stands, doubles, surrenders = (bool(each[up_card, hand]) for each in self)
        if surrenders:
            return Move.SURRENDER_OR_STAND if stands else Move.SURRENDER
        return (Move.DOUBLE_OR_STAND if stands else Move.DOUBLE) if doubles else Move.STAND if stands else Move.HIT

    def set(self, up_card: int, hands: Numbers | int, move: Move) -> None:
        """Give some hands the wishes of a chart's cell."""
        self.stands[up_card, hands] = move in (Move.STAND, Move.DOUBLE_OR_STAND, Move.SURRENDER_OR_STAND)
        self.doubles[up_card, hands] = move in (Move.DOUBLE, Move.DOUBLE_OR_STAND)
        self.surrenders[up_card, hands] = move in (Move.SURRENDER, Move.SURRENDER_OR_STAND)


@dataclass(frozen=True, eq=False)
class Strategy:
    """A seat's play with every hand, and how its rounds end when it has no natural."""

    wishes: Wishes
    actions: Numbers
    """`[pair, up card, hand]`. The last pair is for a hand that is not split."""
    splits: Numbers
    """`[up card, value]`: whether a pair is split."""
    unsplit: Numbers
    """`[up card, doubled, score, dealer's score]`: the chance of each ending of a round that has no split."""
    split_hands: Numbers
    """`[up card, doubled, score, dealer's score]`: the mean number of split hands in a round that end in each way."""
    split_rounds: Numbers
    """`[up card, whether the dealer has a natural]`: the chance that a round is split."""
    split_values: Numbers | None = None
    """`[up card, value]`, where the solver chose which pairs to split."""


class _Values:
    """The values of standing, drawing and doubling, for each up card and hand, with some cards out of the shoe."""

    def __init__(self, shoe: Numbers, hits_soft_17: bool) -> None:
        hands, shoes = all_hands(), shoe - np.eye(VALUES, dtype=np.int64)
        dealers = np.array(
            [scores_against_each(dealer_states(up, hits_soft_17), shoes[up], hands.counts) for up in range(VALUES)]
        )
        left = np.maximum(shoes[:, None] - hands.counts, 0)
        cards = left.sum(axis=2, keepdims=True)
        self.draws, self.natural = left / cards, dealers[:, :, NATURAL]
        """`[up card, hand, value]`, and `[up card, hand]`: the chance of each next card, and of a dealer's natural."""
        self.stand = np.einsum("uhs,hs->uh", dealers, _NET_BY_SCORES[hands.scores[:-1]])
        is_hole = np.zeros((VALUES, 1, VALUES))
        is_hole[[ACE, TEN], 0, [TEN, ACE]] = 1
        natural_after = (self.natural[:, :, None] * cards - is_hole) / (cards - 1)
        self._bust = (self.draws * (natural_after - 1) * (hands.after == len(hands.values))).sum(axis=2)
        self.double = 2 * self.hit(self.stand)

    def _after_a_card(self, values: Numbers, hands: slice) -> Numbers:
        return np.asarray(
            (self.draws[:, hands] * values[:, all_hands().after[hands]]).sum(axis=2) + self._bust[:, hands]
        )

    def hit(self, values: Numbers) -> Numbers:
        """The value of taking a card, where each hand then has these `values`."""
        return self._after_a_card(np.pad(values, ((0, 0), (0, 1))), slice(None))

    def hit_or_stand(self, choose: Callable[[slice, Numbers], Numbers]) -> tuple[Numbers, Numbers]:
        """Whether each hand stands, and its value. `choose` decides for some hands, from what standing gains."""
        hands = all_hands()
        stands, values = np.ones(self.stand.shape, np.bool_), np.zeros((VALUES, len(hands.scores)))
        for level in reversed(hands.levels):
            hit = self._after_a_card(values, level)
            stands[:, level] = choose(level, self.stand[:, level] - hit) | (hands.scores[level] == BEST)
            values[:, level] = np.where(stands[:, level], self.stand[:, level], hit)
        return stands, values[:, :-1]


@lru_cache(maxsize=24)
def _values(shoe: tuple[int, ...], hits_soft_17: bool) -> _Values:
    return _Values(np.array(shoe), hits_soft_17)


@cache
def split_terms(most_hands: int) -> dict[int, tuple[int, int]]:
    """For each number of further pair cards that are drawn, the coefficients of two single hands in a split's sum.

    One hand takes any second card, and the other a card of the pair, which it does not split. A hand that is known not
    to have drawn the pair is the first of those less the second, and so by inclusion and exclusion for several.
    """
    any_card, pair_card = Counter[int](), Counter[int]()

    def add(pairs: int, others: int) -> None:
        waiting = 2 + pairs - others
        if waiting and 2 + pairs < most_hands:
            add(pairs + 1, others)
            add(pairs, others + 1)
            return
        for more in range(others + 1):
            among_rest = others * comb(max(others - 1, 0), more)
            any_card[pairs + more] += (-1) ** more * (waiting * comb(others, more) + among_rest)
            pair_card[pairs + more] -= (-1) ** more * among_rest

    add(0, 0)
    return {drawn: (any_card[drawn], pair_card[drawn]) for drawn in sorted(any_card)}


class Solver:
    """Solves one set of rules. `surrender` is the net of a surrender per unit bet, which rounding may move."""

    def __init__(self, rules: BlackjackRules, surrender: float) -> None:
        self._rules, self._surrender, self._hands = rules, surrender, all_hands()
        self.shoe = np.array([*[1] * TEN, 4]) * len(SUITS) * rules.decks
        self._pairs = [self._hands.index([value, value]) for value in range(VALUES)]
        self._is_two_cards = self._hands.sizes == 2
        self.strategy = cache(self._strategy)
        self._may_double = cache(self._where_doubles_are_allowed)

    @cached_property
    def starts(self) -> Numbers:
        """`[up card, hand]`: the chance of being dealt that up card and those two cards."""
        starts, cards = np.zeros((VALUES, len(self._hands.values))), self.shoe.sum()
        for up, first, second in np.ndindex(VALUES, VALUES, VALUES):
            ways = (
                self.shoe[up]
                * (self.shoe[first] - (first == up))
                * (self.shoe[second] - (second == up) - (second == first))
            )
            starts[up, self._hands.index([first, second])] += ways / (cards * (cards - 1) * (cards - 2))
        return starts

    def natural(self, hand: int) -> Numbers:
        """For each up card, the chance that the dealer has a natural against this hand."""
        return self._values().natural[:, hand]

    def _values(self, without: int | None = None) -> _Values:
        shoe = self.shoe - (np.arange(VALUES) == without)
        return _values(tuple(shoe.tolist()), self._rules.dealer_hits_soft_17)

    def _where_doubles_are_allowed(self, split_value: int | None) -> Numbers:
        totals = zip(self._hands.totals, self._is_two_cards.tolist(), strict=True)
        return np.array([is_two and self._rules.may_double(total, split_value) for total, is_two in totals])

    def _other_moves(self, values: _Values) -> tuple[Numbers, Numbers]:
        """The value of a double and of a surrender, or one far below any other where the rules allow none."""
        double = values.double - values.natural * (not self._rules.peeks)
        may_surrender = self._is_two_cards & (self._rules.surrender is Surrender.LATE)
        surrender = np.where(may_surrender, self._surrender * (1 - values.natural), _NOT_ALLOWED)
        return np.where(self._may_double(None), double, _NOT_ALLOWED), surrender

    def _best_wishes(self, values: _Values) -> tuple[Wishes, Numbers]:
        """The best play of each hand by its own cards, short of splitting, and its value."""
        (stands, best), (double, surrender) = values.hit_or_stand(lambda _, gain: gain >= 0), self._other_moves(values)
        wishes = Wishes(stands, double > best, surrender > np.maximum(best, double))
        return wishes, np.maximum.reduce([best, double, surrender])

    @cached_property
    def _optimal(self) -> tuple[Wishes, Numbers]:
        return self._best_wishes(self._values())

    def _actions(self, wishes: Wishes, split_value: int | None) -> Numbers:
        """`[up card, hand]`: what the wishes come to under the rules."""
        draws = ~wishes.stands & (self._hands.scores[:-1] < BEST) & self._rules.may_draw(split_value)
        actions = np.where(wishes.doubles & self._may_double(split_value), DOUBLE, np.where(draws, HIT, STAND))
        if split_value is None and self._rules.surrender is Surrender.LATE:
            actions[wishes.surrenders & self._is_two_cards] = SURRENDER
        return actions.astype(np.uint8)

    def _play_out(self, up_card: int, shoe: Numbers, actions: Numbers, weights: Numbers) -> Numbers:
        states, hands = dealer_states(up_card, self._rules.dealer_hits_soft_17), self._hands
        return play_out(states, shoe, (hands.counts, hands.after, hands.scores), actions, weights)

    def _split(self, up_card: int, value: int, actions: Numbers) -> Numbers:
        """`[doubled, score, dealer's score]`: the mean number of hands that end in each way, after a pair is split."""
        one, ends = np.arange(VALUES) == value, np.zeros((2, SCORES, SCORES))
        shoe = self.shoe - (np.arange(VALUES) == up_card) - 2 * one
        for drawn, (any_card, pair_card) in split_terms(self._rules.most_hands(value)).items():
            if chance := prod(max(shoe[value] - each, 0) / (shoe.sum() - each) for each in range(drawn)):
                left, weights = shoe - drawn * one, np.zeros(len(actions))
                seconds = self._hands.after[self._hands.index([value])]
                weights[seconds] = chance * left / left.sum() * (any_card + pair_card * one)
                ends += self._play_out(up_card, left + one, actions, weights)
        return ends

    def _split_values(self, split_ends: Callable[[int, int], Numbers]) -> Numbers:
        """`[up card, value]`: the value of splitting each pair."""
        values, stakes = np.full((VALUES, VALUES), _NOT_ALLOWED), np.array([1, 2])
        for up, value in np.ndindex(values.shape) if self._rules.split_to > 1 else ():
            ends = split_ends(up, value)
            values[up, value] = stakes @ (ends * _NET_BY_SCORES).sum(axis=(1, 2))
            if not self._rules.peeks:
                values[up, value] -= stakes @ ends[:, :, NATURAL].sum(axis=1) - self.natural(self._pairs[value])[up]
        return values

    def values_of_moves(self) -> tuple[Numbers, Numbers, Numbers]:
        """Each up card with each first two cards but a natural, and `[those, move]`: the mean result of optimal play.

        The moves are to stand, hit, double, surrender and split, with NaN where one is not allowed.
        """
        values, split = self._values(), np.full(self.starts.shape, _NOT_ALLOWED)
        split[:, self._pairs] = self.strategy(NamedPlay.OPTIMAL).split_values
        hit = values.hit(values.hit_or_stand(lambda _, gain: gain >= 0)[1])
        moves = np.array([values.stand, hit, *self._other_moves(values), split])
        moves[moves == _NOT_ALLOWED] = np.nan
        moves = moves / (1 - values.natural) if self._rules.peeks else moves - values.natural
        up_cards, hands = np.nonzero((self.starts > 0) & (self._hands.scores[:-1] < BEST))
        return up_cards, hands, moves[:, up_cards, hands].T

    def _strategy(self, rule: NamedPlay | Chart) -> Strategy:
        if rule in (NamedPlay.BASIC, NamedPlay.MIMIC_DEALER):
            return self.strategy(self.basic_chart if rule is NamedPlay.BASIC else self._dealers_chart())
        wishes, splits = self._follow(rule) if isinstance(rule, Chart) else (self._optimal[0], None)
        knows_the_split = rule is NamedPlay.OPTIMAL_AFTER_SPLIT
        after_splits = [
            self._best_wishes(self._values(value))[0] if knows_the_split else wishes for value in range(VALUES)
        ]
        actions = np.array([*map(self._actions, after_splits, range(VALUES)), self._actions(wishes, None)])
        split_ends = cache(lambda up, value: self._split(up, value, actions[value, up]))
        if splits is not None:
            return self._counted(wishes, actions, splits, split_ends)
        values = self._split_values(split_ends)
        splits = values > self._optimal[1][:, self._pairs]
        return replace(self._counted(wishes, actions, splits, split_ends), split_values=values)

    def _counted(
        self, wishes: Wishes, actions: Numbers, splits: Numbers, split_ends: Callable[[int, int], Numbers]
    ) -> Strategy:
        starts, split_rounds = self.starts.copy(), np.zeros((VALUES, 2))
        starts[:, self._hands.index([ACE, TEN])] = 0
        unsplit, split_hands = np.zeros((2, VALUES, 2, SCORES, SCORES))
        before_play = (starts * self._values().natural).sum(axis=1)
        for up, value in np.argwhere(splits).tolist():
            pair = self._pairs[value]
            split_hands[up] += starts[up, pair] * split_ends(up, value)
            split_rounds[up] += starts[up, pair] * np.array([1 - (natural := self.natural(pair)[up]), natural])
            starts[up, pair] = 0
        for up in range(VALUES):
            unsplit[up] = self._play_out(up, self.shoe - (np.arange(VALUES) == up), actions[-1, up], starts[up])
        if self._rules.peeks:
            # The round ends before it is played, so the player's total is of no account.
            unsplit[..., NATURAL] = split_hands[..., NATURAL] = split_rounds[:, 1] = 0
            unsplit[:, 0, BEST, NATURAL] = before_play
        return Strategy(wishes, actions, splits, unsplit, split_hands, split_rounds)

    @cached_property
    def rows_of_totals(self) -> dict[str, Numbers]:
        """The hands that each of a chart's rows of totals is for."""
        labels = np.array(list(map(str, self._hands.totals)))
        names = (f"{kind} {total}" for kind, totals in TOTALS.items() for total in totals)
        return {name: np.flatnonzero(labels == name) for name in names}

    def _follow(self, chart: Chart) -> tuple[Wishes, Numbers]:
        """A chart's wishes, and the pairs that it splits."""
        wishes = Wishes(*np.zeros((3, VALUES, len(self._hands.values)), np.bool_))
        splits, rules = np.zeros((VALUES, VALUES), np.bool_), self._rules
        for label, moves in sorted(chart.rows, key=lambda row: (row[0].startswith(CARDS), row[0].startswith(PAIR))):
            is_of_cards = label.startswith((PAIR, CARDS))
            hands = self._hands.index(values_in(label)) if is_of_cards else self.rows_of_totals.get(label, np.arange(0))
            for up, written in zip(UP_CARDS, moves, strict=True):
                move = (
                    (Move.SPLIT if rules.double_after_split else _IF_NOT_SPLIT[written])
                    if written in _IF_NOT_SPLIT
                    else written
                )
                if move not in FOR_PAIRS:
                    wishes.set(up, hands, move)
                elif move is Move.SURRENDER_OR_SPLIT and rules.surrender is Surrender.LATE:
                    wishes.surrenders[up, hands] = True
                elif move is not Move.NO_SPLIT:
                    splits[up, values_in(label)[0]] = rules.split_to > 1
        return wishes, splits

    def _dealers_chart(self) -> Chart:
        hits = self._rules.dealer_hits_soft_17
        draws = {label: self._hands.totals[hands[0]].dealer_draws(hits) for label, hands in self.rows_of_totals.items()}
        return Chart(tuple((label, (Move.HIT if each else Move.STAND,) * VALUES) for label, each in draws.items()))

    @cached_property
    def basic_chart(self) -> Chart:
        """The best move for each total. Its hands are weighed by how often they come, and a pair is taken by itself."""
        values, starts = self._values(), self.starts.copy()
        starts[:, self._pairs] = 0
        stands = self._optimal[0].stands
        for _ in range(_PASSES_FOR_A_CHART):
            stands, best = self._by_totals(values, self._reached(self.starts, stands))
        double, surrender = self._other_moves(values)

        def is_better(move: Numbers, other: Numbers) -> Numbers:
            return self._summed_by_total((move - other) * starts) > 0

        doubles = is_better(double, best)
        wishes = Wishes(stands, doubles, is_better(surrender, np.where(doubles, double, best)))
        rows = [(label, self._row(wishes, hands[0])) for label, hands in self.rows_of_totals.items()]
        return Chart((*rows, *self._pair_rows(wishes, best)))

    def _row(self, wishes: Wishes, hand: int) -> tuple[Move, ...]:
        return tuple(wishes.move(up, hand) for up in UP_CARDS)

    def _reached(self, starts: Numbers, stands: Numbers) -> Numbers:
        """`[up card, hand]`: how often a player who only hits or stands comes to hold each hand."""
        reached, draws = np.pad(starts, ((0, 0), (0, 1))), self._values().draws
        for level in self._hands.levels:
            going = (reached[:, level] * ~stands[:, level])[:, :, None] * draws[:, level]
            for value in range(VALUES):
                reached[:, self._hands.after[level, value]] += going[:, :, value]
        return reached[:, :-1]

    def _summed_by_total(self, amounts: Numbers) -> Numbers:
        """For each hand, the sum over all the hands of its total."""
        sums = np.zeros_like(amounts)
        for hands in self.rows_of_totals.values():
            sums[:, hands] = amounts[:, hands].sum(axis=1, keepdims=True)
        return sums

    def _by_totals(self, values: _Values, weights: Numbers) -> tuple[Numbers, Numbers]:
        def choose(level: slice, gains: Numbers) -> Numbers:
            weighted = np.zeros_like(weights)
            weighted[:, level] = gains * weights[:, level]
            return self._summed_by_total(weighted)[:, level] > 0

        return values.hit_or_stand(choose)

    def _pair_rows(self, wishes: Wishes, by_total: Numbers) -> Iterator[tuple[str, tuple[Move, ...]]]:
        values, actions = self._values(), [self._actions(wishes, value) for value in range(VALUES)]
        (double, surrender), best = self._other_moves(values), np.maximum(by_total, values.stand)
        own = Wishes(values.stand >= by_total, double > best, surrender > np.maximum(best, double))
        worth = self._split_values(lambda up, value: self._split(up, value, actions[value][up]))
        splits, beats_surrender = (worth > each[:, self._pairs] for each in (np.maximum(best, double), surrender))
        for value in UP_CARDS:
            split = (Move.SPLIT if each else Move.SURRENDER_OR_SPLIT for each in beats_surrender[UP_CARDS, value])
            cells = zip(splits[UP_CARDS, value], split, self._row(own, self._pairs[value]), strict=True)
            yield pair_label(value), tuple(move if is_split else other for is_split, move, other in cells)


@lru_cache(maxsize=16)
def _solver(rules: BlackjackRules, surrender: float) -> Solver:
    return Solver(rules, surrender)


def solver_for(rules: BlackjackRules, surrender: float) -> Solver:
    """The solver of these rules. Tables that differ only in what cannot change the play share one."""
    usual = {key: getattr(BlackjackRules(), key) for key in ("penetration", "burn_cards", "blackjack_pays", "boxes")}
    return _solver(rules.changed(**usual, even_money=None), surrender)
