"""A blackjack table: each seat's strategy, the results that it can have, and their chances."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import compress, cycle
from typing import TYPE_CHECKING

import numpy as np

from housesim.banked.bets import LineMatch
from housesim.banked.conditions import Result
from housesim.banked.definition import Action
from housesim.banked.settlement import Outcome, Situation, settle
from housesim.banked.shoes.hands import PlayedHand, ShoeOutcome
from housesim.banked.shoes.table import ShoeTable
from housesim.banked.solvers.solver import SIDE_BET_SAMPLE
from housesim.banked.wagers import Wager, net_of
from housesim.cards.sets import Numbers
from housesim.core.words import counted
from housesim.games.blackjack.hands import ACE, TEN, Ending, all_hands
from housesim.games.blackjack.playing import Insurance, NamedPlay, Playing
from housesim.games.blackjack.results import KINDS, Insured, Kind, SeatResult, all_results
from housesim.games.blackjack.rules import INSURANCE, MAIN, BlackjackRules, DoubleOn, showdown_of

# Numba is slow to import, and settling a hand or reading a config needs none of it.
if TYPE_CHECKING:
    from housesim.banked.shoes.rounds import Rounds
    from housesim.cards.shoe import Shoe
    from housesim.games.blackjack.kernel import Tables
    from housesim.games.blackjack.solver import Solver, Strategy

_ROUNDS_AT_ONCE = 20_000
# No run reaches this chunk, so the sample never repeats a run's own cards.
_SAMPLE_CHUNK = 2**42
_PRECISION = 2**64
_BET_WITHOUT_ROUNDING = 2 * 10**6


class BlackjackTable(ShoeTable):
    """A blackjack table with its rules and seats."""

    drawing: BlackjackRules

    def playing(self, seat: int) -> Playing:
        """How a seat plays."""
        return given if isinstance(given := self.seating[seat].playing, Playing) else Playing()

    def solver_of(self, seat: int) -> "Solver":
        """The solver for a seat's own bet, whose rounding may change the worth of a surrender."""
        from housesim.games.blackjack.solver import solver_for

        return solver_for(self.drawing, self._net(seat, Ending.SURRENDER))

    def strategy_of(self, seat: int) -> "Strategy":
        """The seat's play with every hand."""
        return self.solver_of(seat).strategy(self.playing(seat).strategy)

    def takes_even_money(self, seat: int) -> bool:
        """A seat that plays optimally takes it wherever it is worth more than the blackjack."""
        playing = self.playing(seat)
        if playing.insurance is not Insurance.NEVER or not self.drawing.offers_even_money:
            return playing.insurance is Insurance.EVEN_MONEY
        both = self.solver_of(seat).natural(all_hands().index([ACE, TEN]))[ACE]
        is_better = (1 - both) * self._net(seat, Ending.BLACKJACK) < 1
        return bool(is_better) and playing.strategy in (
            NamedPlay.OPTIMAL,
            NamedPlay.OPTIMAL_AFTER_SPLIT,
            NamedPlay.BASIC,
        )

    def _net(self, seat: int, ending: Ending) -> float:
        bet, hand = self.seat_bets[seat].get(MAIN, _BET_WITHOUT_ROUNDING), self._hand(Kind(ending, False))
        return net_of(settle(self.rules.without_cap, hand.situation, Action.PLAY, {MAIN: bet})) / bet

    def _insurance(self, seat: int) -> tuple[bool, bool]:
        return self.playing(seat).insurance is Insurance.ALWAYS, self.takes_even_money(seat)

    @property
    def _result_range(self) -> tuple[int, bool]:
        return self.drawing.split_to, any(self.playing(seat).insurance is Insurance.ALWAYS for seat in self.seats)

    @cached_property
    def kinds_of_hand(self) -> Sequence[PlayedHand]:  # type: ignore[override]
        def hand(kind: Kind) -> PlayedHand:
            showdown, own = showdown_of(kind.ending), self.drawing.bets_of_each_hand
            matches = tuple(bet.matcher.match({}, showdown) if bet.name in own else None for bet in self.rules.bets)
            return PlayedHand(Situation(None, showdown, matches), kind.action)

        return list(map(hand, KINDS))

    def _hand(self, kind: Kind) -> PlayedHand:
        return self.kinds_of_hand[KINDS.index(kind)]

    def outcomes_in(self, situation: Situation) -> Sequence[ShoeOutcome]:
        return [self._outcome(situation, result) for result in all_results(*self._result_range)[0]]

    @cached_property
    def possible_outcomes(self) -> list[Outcome]:
        """Without the doubles that the rules do not allow, and the endings that a doubled hand cannot have."""
        rules, results = self.drawing, all_results(*self._result_range)[0]

        def is_possible(hands: tuple[Kind, ...]) -> bool:
            may_double = rules.double_on is not DoubleOn.NONE and (len(hands) == 1 or rules.double_after_split)
            return all(not x.is_doubled or (may_double and x.ending is not Ending.BLACKJACK) for x in hands)

        return list(compress(self.outcomes, cycle([is_possible(each.hands) for each in results])))

    def _outcome(self, of_side_bets: Situation, result: SeatResult) -> ShoeOutcome:
        (own, action), *others = map(self._hand, result.hands)
        matches = [mine or theirs for mine, theirs in zip(own.matches, of_side_bets.matches, strict=True)]
        insured = result.insured is not Insured.NO
        if insured:
            line = 0 if result.insured is Insured.WON else None
            matches[self.rules.bet_indexes[INSURANCE]] = LineMatch(line, line)
        situation, path = own._replace(matches=tuple(matches)), self.definition.paths[0]
        return ShoeOutcome(situation, path, *_label_and_place(result), action, tuple(others), (INSURANCE,) * insured)

    @cached_property
    def _tables_by_seats(self) -> "dict[tuple[int, ...], Tables]":
        return {}

    def player_of_rounds(self, seats: Sequence[int]) -> "Callable[[Shoe, int], Rounds]":
        from housesim.games.blackjack.kernel import BlackjackRounds, tables_of

        if (key := tuple(seats)) not in self._tables_by_seats:
            strategies, insurance = list(map(self.strategy_of, seats)), list(map(self._insurance, seats))
            by_code = all_results(*self._result_range)[1]
            self._tables_by_seats[key] = tables_of(self.drawing, strategies, insurance, by_code)
        return partial(BlackjackRounds, tables=self._tables_by_seats[key], has_side_bets=bool(self.count.keys.classes))

    @property
    def computed_wagers(self) -> Sequence[Wager]:
        return self.wagers[:1]

    def is_sampled_outcome(self, outcome: Outcome) -> bool:
        return outcome.hand_count > 1

    def deals_by_outcome(self, seat: int, /) -> Sequence[Fraction]:
        if (key := self.seating[seat]) not in self._deals_by_outcome:
            chances = self._chances(seat)
            self._deals_by_outcome[key] = [count * chance for count in self.count.counts for chance in chances]
        return self._deals_by_outcome[key]

    def joint_deals_by_outcome(self, seat: int) -> Sequence[Fraction]:
        if len(self.seat_bets[seat]) == 1 or not self.decides(seat):
            return self.deals_by_outcome(seat)
        return [Fraction(self.deals * times, SIDE_BET_SAMPLE) for times in self._sample(seat).tolist()]

    def _chances(self, seat: int) -> list[Fraction]:
        """The chance of each result, as fractions that add up to exactly one."""
        from housesim.games.blackjack.chances import chances_of

        results = all_results(*self._result_range)[0]
        sample = self._sample(seat).reshape(-1, len(results)).sum(axis=0)
        chances = chances_of(results, self.solver_of(seat), self.strategy_of(seat), sample, *self._insurance(seat))
        parts = [round(chance * _PRECISION) for chance in chances.tolist()]
        parts[int(np.argmax(chances))] += _PRECISION - sum(parts)
        return [Fraction(part, _PRECISION) for part in parts]

    def _sample(self, seat: int) -> Numbers:
        """How often each outcome comes in SIDE_BET_SAMPLE rounds of this seat alone, each from a fresh shoe."""
        key = (self.strategy_of(seat), self._insurance(seat), self._result_range, self.count)
        if not (held := _samples(key)):
            deal = self.open_shoe(0, _SAMPLE_CHUNK, [seat], is_fresh=True)
            batches = (deal(_ROUNDS_AT_ONCE)[1][0] for _ in range(SIDE_BET_SAMPLE // _ROUNDS_AT_ONCE))
            held.append(np.sum([np.bincount(each, minlength=len(self.outcomes)) for each in batches], axis=0))
        return held[0]


@lru_cache(maxsize=32)
def _samples(_key: object) -> list[Numbers]:
    """Where a sample is kept for every table that would deal the same one."""
    return []


def _label_and_place(result: SeatResult) -> tuple[str, int]:
    (ending, is_doubled), *others = result.hands
    insured = {Insured.NO: "", Insured.LOST: ", insurance lost", Insured.WON: ", insurance won"}[result.insured]
    if not others:
        words = f"Double, {ending.lower()}" if is_doubled else ending.value
        return words + insured, KINDS.index(result.hands[0]) * len(Insured) + result.insured.value
    signs = {Result.WIN: 1, Result.TIE: 0, Result.LOSE: -1}
    net = sum(signs[showdown_of(each.ending).result] * (1 + each.is_doubled) for each in result.hands)
    words = f"{'wins' if net > 0 else 'loses'} {counted(abs(net), 'bet')}" if net else "breaks even"
    return f"Split, {words}{insured}", (2 * len(KINDS) - net) * len(Insured) + result.insured.value
