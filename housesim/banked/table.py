"""One table of a house game: its rules, its seats, every outcome that a hand can have, and how often each comes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import Self

import numpy as np

from housesim.banked.cap import SharedCap, winnings_under_cap
from housesim.banked.conditions import BOARD, DEALER, EXTRA, PLAYER, Position
from housesim.banked.definition import Action
from housesim.banked.outcome_names import OutcomeNames
from housesim.banked.progressive import ExtraPrize, HouseCost, Progressive
from housesim.banked.rules import NamedStrategy, Rules, Seat
from housesim.banked.settlement import Outcome, Situation
from housesim.banked.situation_keys import TOO_MANY_RESULTS, BetDigit
from housesim.banked.solvers.choosing import solver_for
from housesim.banked.solvers.solver import SIDE_BET_SAMPLE, Solver
from housesim.banked.strategy import NO_DECISIONS, CloseCalls, Policy, Preference, Strategy
from housesim.banked.wagers import Payout, Stakes, Wager, net_of
from housesim.cards.rankings import Hand
from housesim.cards.sets import Numbers
from housesim.config.settings import GameSettings
from housesim.core.errors import InputError


@dataclass(frozen=True)
class JointWeights:
    """`weights[a, b] / total` is the chance of outcome `a` at one seat and `b` at another, in the same deal."""

    weights: Numbers
    total: int


class HouseTable:
    """A table with its rules and seats. Seats are numbered from 0.

    Exact math, simulation and reports all work from `outcomes`: each is settled once for each set of stakes, and then
    only counted. A subclass may add quicker or more exact ways for games of one shape.

    A side bet on many cards may be *counted separately*: on its own cards, apart from the seat's other bets. Its own
    figures are then exact, unless it is among `sampled_wagers`. How its results go with the others' is measured on a
    sample.
    """

    def __init__(self, settings: GameSettings, rules: Rules, seating: Sequence[Seat]) -> None:
        self.settings, self.rules, self.seating = settings, rules, seating
        self.definition, self.currency, self.payout_cap = rules.definition, rules.currency, rules.payout_cap
        self.wagers, self.spots = rules.wagers, rules.spots
        self.seats, self.seat_bets = range(len(seating)), [seat.bets for seat in seating]
        self.placed_wagers = tuple(wager for wager in self.wagers if any(map(wager.first_bet, self.seat_bets)))
        self.names = OutcomeNames(rules)
        self._strategies: dict[Seat, Strategy] = {}
        self._deals_by_outcome: dict[Seat, list[Fraction]] = {}

    def with_rules(self, rules: Rules) -> Self:
        """The same seats under other rules."""
        return type(self)(self.settings, rules, self.seating)

    def seated(self, bets: Stakes, count: int = 1) -> Self:
        """The same rules, with so many seats that make these bets and play optimally."""
        placed = tuple((bet.name, bets[bet.name]) for bet in self.rules.bets if bet.name in bets)
        return type(self)(self.settings, self.rules, [Seat(placed)] * count)

    def played_optimally(self) -> Self:
        """The same table, with every seat playing optimally and making no mistake."""
        return type(self)(self.settings, self.rules, [Seat(seat.placed) for seat in self.seating])

    @cached_property
    def solver(self) -> Solver:
        """The count of the deals for the bets that the seats place."""
        has_hole_carder = any(seat.strategy is NamedStrategy.HOLE_CARD for seat in self.seating)
        return solver_for(self.rules, {wager.name for wager in self.placed_wagers}, has_hole_carder)

    @property
    def deals(self) -> int:
        """How many equally likely deals one seat can meet."""
        return self.solver.deals

    def card_rows(self, seat: int) -> dict[Position, int]:
        """Where a seat's cards are in the shuffled deck: after the dealer's and the board, and before the extra cards.

        So they are the same whoever sits after it and however anyone plays, and tables can be compared on equal cards.
        """
        sizes = {**self.definition.cards, EXTRA: max(self.rules.bet(name).extra_cards for name in self._placed)}
        starts = {DEALER: 0, BOARD: sizes.get(DEALER, 0)}
        first_seat = starts[BOARD] + sizes.get(BOARD, 0)
        starts |= {PLAYER: first_seat + seat * sizes[PLAYER], EXTRA: first_seat + len(self.seats) * sizes[PLAYER]}
        return {(group, index): starts[group] + index for group, size in sizes.items() for index in range(size)}

    @property
    def _placed(self) -> set[str]:
        return {name for bets in self.seat_bets for name in bets}

    @property
    def outcomes(self) -> Sequence[Outcome]:
        """Every outcome that a dealt hand can have: what the cards decide, and how the hand was played."""
        return self._outcomes_and_indexes[0]

    @property
    def outcome_by_path(self) -> Numbers:
        """`[situation, path]`: an index into `outcomes`, for each of the solver's `all_keys` and each decision path."""
        return self._outcomes_and_indexes[1]

    @cached_property
    def _outcomes_and_indexes(self) -> tuple[list[Outcome], Numbers]:
        rules, paths = self.rules, self.definition.paths
        # Each different pair of a situation and a path's index gets the next number.
        numbers: dict[tuple[Situation, int], int] = {}
        by_path = []
        for key in self.solver.all_keys.tolist():
            situation = self.solver.situation(rules, key)
            # A folded hand never meets the dealer's, so all its showdowns are one outcome.
            side_bets = tuple(
                match if bet.is_side_bet else None for bet, match in zip(rules.bets, situation.matches, strict=True)
            )
            folded = situation._replace(showdown=None, matches=side_bets)
            pairs = ((situation if path.action is Action.PLAY else folded, index) for index, path in enumerate(paths))
            by_path.append([numbers.setdefault(pair, len(numbers)) for pair in pairs])
        if len(numbers) > np.iinfo(np.uint16).max:
            raise InputError(TOO_MANY_RESULTS)
        return [Outcome(situation, paths[index]) for situation, index in numbers], np.array(by_path, np.uint16)

    @cached_property
    def fold_path(self) -> int | None:
        """The index of the decision path that folds with the least at stake, if the game has a fold."""
        paths = self.definition.paths
        return len(paths) - 1 if paths[-1].action is Action.FOLD else None

    @cached_property
    def outcome_if_folded(self) -> Numbers:
        """By outcome: the one that the same cards give if they are folded."""
        folded = np.zeros(len(self.outcomes), np.uint16)
        folded[self.outcome_by_path] = self.outcome_by_path[:, [self.fold_path or 0]]
        return folded

    @cached_property
    def _is_cap_in_settlements(self) -> bool:
        """Whether a cap's effect can be counted. That needs one seat, and every combination of its bets' results."""
        return len(self.seats) == 1 and self.is_joint_exact(0)

    @cached_property
    def settlements(self) -> Sequence[Sequence[Sequence[Payout]]]:
        """The payouts of `[seat][outcome]`. They leave out the cap where `is_cap_simulated`."""
        rules = self.rules if self._is_cap_in_settlements else self.rules.without_cap
        placed = {seat.placed: seat.bets for seat in self.seating}
        settled = {key: [outcome.settled(rules, bets) for outcome in self.outcomes] for key, bets in placed.items()}
        return [settled[seat.placed] for seat in self.seating]

    @cached_property
    def is_cap_simulated(self) -> bool:
        """Whether a deal can reach a cap whose effect cannot be counted, so that it is measured on dealt hands."""
        if self.payout_cap is None or self._is_cap_in_settlements:
            return False
        return sum(max(map(winnings_under_cap, seat)) for seat in self.settlements) > self.payout_cap

    @cached_property
    def shared_cap(self) -> SharedCap | None:
        """What applies the cap to dealt hands, where its effect cannot be counted."""
        return SharedCap(self.payout_cap or 0, self.settlements, self.spots) if self.is_cap_simulated else None

    @cached_property
    def progressive(self) -> Progressive | None:
        """The table's progressive. None unless a seat bets it."""
        if not (self.rules.progressive and self.rules.progressive.name in self._placed):
            return None
        chances = cache(lambda seat: [count / self.deals for count in self.deals_by_outcome(seat)])
        return Progressive(self.rules, self.outcomes, self.seat_bets, chances)

    def house_costs(self, seat: int) -> Sequence[HouseCost]:
        """What a seat's progressive bet costs the house besides the seat's own payouts."""
        return list(self.progressive.house_costs(seat)) if self.progressive else ()

    def extra_prizes(self, seat: int) -> Sequence[ExtraPrize]:
        """What a seat's progressive bet receives in the long run besides its own payouts."""
        return list(self.progressive.extra_prizes(seat, self.deals)) if self.progressive else ()

    def decides(self, seat: int) -> bool:
        """Whether the seat plays the game itself, and has a choice to make."""
        return self.rules.base_bet.name in self.seat_bets[seat] and len(self.definition.paths) > 1

    def strategy(self, seat: int, rule: NamedStrategy | None = None) -> Strategy:
        """How the seat plays, or how it would by another rule and with no mistake."""
        key = Seat(self.seating[seat].placed, rule) if rule else self.seating[seat]
        if key not in self._strategies:
            strategy = self.solver.solve(self._policy(seat, key.strategy)) if self.decides(seat) else self._undecided
            if key.card_seen < 1 and self.decides(seat):
                seen, blind = key.card_seen, self.strategy(seat, NamedStrategy.OPTIMAL)
                deals = strategy.deals * seen + blind.deals * (1 - seen)
                strategy = replace(strategy, deals=deals, card_seen=seen, when_unseen=blind)
            self._strategies[key] = replace(strategy, mistaken_folds=key.mistaken_folds * self.decides(seat))
        return self._strategies[key]

    def close_calls(self, seat: int, rule: NamedStrategy) -> CloseCalls | None:
        """The hands with which the first decision is closest, for a seat that plays by a rule of optimal play."""
        return self.solver.close_calls(self._policy(seat, rule), self.strategy(seat, rule))

    @cached_property
    def _undecided(self) -> Strategy:
        """The strategy of a seat that has no choice to make. All its hands take the first path."""
        deciding = next(filter(self.decides, self.seats), None)
        counted = self.solver.solve(self._simple_policy(0)) if deciding is None else self.strategy(deciding)
        deals = np.zeros_like(counted.deals)
        deals[:, 0] = counted.deals.sum(axis=1)
        return Strategy((), deals)

    def _simple_policy(self, weakest_bet: int) -> Policy:
        nets = np.zeros((len(self.solver.joint_keys), len(self.definition.paths)), object)
        return Policy(nets, Preference.LEAST_MONEY, bool(self.definition.seen_card), weakest_bet)

    def _policy(self, seat: int, rule: NamedStrategy | Hand) -> Policy:
        if isinstance(rule, Hand):
            return self._simple_policy(self.definition.ranking.strength(rule))
        if rule in (NamedStrategy.MIMIC_DEALER, NamedStrategy.ALWAYS_PLAY):
            return self._simple_policy(self.solver.qualifier * (rule is NamedStrategy.MIMIC_DEALER))
        is_face_up = bool(self.definition.seen_card) and rule is not NamedStrategy.IGNORE_UP_CARD
        preference = Preference.LEAST_MONEY if rule is NamedStrategy.OPTIMAL_BET_LESS else Preference.MOST_MONEY
        return Policy(self._nets_by_path(seat), preference, is_face_up or rule is NamedStrategy.HOLE_CARD)

    def _nets_by_path(self, seat: int) -> Numbers:
        """`[situation, path]`: the seat's result, for each of the solver's `joint_keys`."""
        solver = self.solver
        separate = [self.rules.bet(bet.matcher.name).spot for bet in solver.separate]
        nets = np.array(
            [net_of([each for each in settled if each.spot not in separate]) for settled in self.settlements[seat]],
            object,
        )
        by_path = nets[self.outcome_by_path[np.unique(self._joint_situations, return_index=True)[1]]]
        # A bet that is counted separately and that a fold forfeits is taken at its mean over all hands.
        mean_paid_if_played = sum(
            self._mean_paid(seat, bet) for bet in solver.separate if self.rules.bet(bet.matcher.name).is_forfeited
        )
        by_path[:, [path.action is Action.PLAY for path in self.definition.paths]] += round(mean_paid_if_played)
        return np.asarray(by_path)

    def _mean_paid(self, seat: int, bet: BetDigit) -> Fraction:
        outcomes = dict(
            zip(bet.match_index(self.solver.all_keys).tolist(), self.outcome_by_path[:, 0].tolist(), strict=True)
        )
        chances, name = self._separate_chances(bet), bet.matcher.name
        payouts = ((index, each) for index, outcome in outcomes.items() for each in self.settlements[seat][outcome])
        return Fraction(sum(chances.item(index) * each.paid for index, each in payouts if each.spot.name == name))

    @cached_property
    def _joint_situations(self) -> Numbers:
        """For each of the solver's `all_keys`, its index among the `joint_keys`."""
        keys, separate = self.solver.all_keys, self.solver.separate
        # Those bets have the highest digits of a key, so the remainder drops them.
        return np.unique(keys % separate[0].place_value if separate else keys, return_inverse=True)[1]

    def is_joint_exact(self, seat: int) -> bool:
        """Whether the chance of each combination of the seat's results is counted, and not measured on a sample."""
        bets = self.seat_bets[seat]
        is_separate = any(bet.matcher.name in bets for bet in self.solver.separate)
        return not self.sampled_wagers(seat) and not (is_separate and len(bets) > 1)

    def sampled_wagers(self, seat: int) -> list[Wager]:
        """The seat's wagers that cannot be counted, whose figures are measured on SIDE_BET_SAMPLE deals."""
        names = [
            name
            for name, counts in self.solver.separate_bet_counts.items()
            if counts is None or (self.rules.bet(name).is_forfeited and self.decides(seat))
        ]
        return [wager for wager in self.wagers if wager.name in names and wager.first_bet(self.seat_bets[seat])]

    def deals_by_outcome(self, seat: int) -> Sequence[Fraction]:
        """How many of the deals end in each outcome; a mean, where the seat makes mistakes.

        The counts are right for each wager by itself. For figures over several wagers, use `joint_deals_by_outcome`.
        """
        if (key := self.seating[seat]) not in self._deals_by_outcome:
            self._deals_by_outcome[key] = self._counted(self.strategy(seat), self.sampled_wagers(seat))
        return self._deals_by_outcome[key]

    def joint_deals_by_outcome(self, seat: int) -> Sequence[Fraction]:
        """How many deals end in each outcome, for figures over all the seat's bets. Sampled unless `is_joint_exact`."""
        if self.is_joint_exact(seat):
            return self.deals_by_outcome(seat)
        return self._by_outcome(self._sampled(self.strategy(seat)), Fraction(self.deals, SIDE_BET_SAMPLE))

    def _counted(self, strategy: Strategy, sampled: Sequence[Wager]) -> list[Fraction]:
        """How many of the deals end in each outcome under a strategy. The `sampled` wagers come from a sample."""
        solver, deals = self.solver, self._with_mistakes(strategy.deals, strategy)[self._joint_situations]
        for bet in solver.separate:
            is_sampled = any(wager.name == bet.matcher.name for wager in sampled)
            chances = self._chances_by_path(bet, strategy) if is_sampled else self._separate_chances(bet)[:, None]
            deals = deals * chances[bet.match_index(solver.all_keys)]
        return self._by_outcome(deals, Fraction(1))

    def _separate_chances(self, bet: BetDigit) -> Numbers:
        """The chance of each match of a bet that is counted separately."""
        if (counts := self.solver.separate_bet_counts[bet.matcher.name]) is None:
            return self._chances_by_path(bet, NO_DECISIONS)[:, 0]
        return np.array([Fraction(count, sum(counts)) for count in counts])

    def _chances_by_path(self, bet: BetDigit, strategy: Strategy) -> Numbers:
        """`[match, path]`: the chance of each match in the sample, among the hands that take each path."""
        deals = np.zeros((len(bet.matches), len(self.definition.paths)), object)
        np.add.at(deals, bet.match_index(self.solver.all_keys), self._sampled(strategy))
        # A play too rare to be in the sample takes the chances of all hands.
        deals = np.where(deals.sum(axis=0) > 0, deals, deals.sum(axis=1, keepdims=True))
        return np.asarray(deals * Fraction(1) / deals.sum(axis=0))

    def _sampled(self, strategy: Strategy) -> Numbers:
        deals = self.solver.sample(strategy)
        if strategy.when_unseen:
            deals = deals * strategy.card_seen + self.solver.sample(strategy.when_unseen) * (1 - strategy.card_seen)
        return self._with_mistakes(deals, strategy)

    def _with_mistakes(self, meant: Numbers, strategy: Strategy) -> Numbers:
        """`[situation, path]`: the deals that are `meant` to be played each way, with mistakes moved to the fold."""
        deals = meant.astype(object)
        if mistakes := strategy.mistaken_folds:
            folded = deals.sum(axis=1) * mistakes
            deals *= 1 - mistakes
            deals[:, self.fold_path] += folded
        return deals

    @cached_property
    def possible_outcomes(self) -> list[Outcome]:
        """Those of `outcomes` whose cards can be dealt. A solver may list situations that no deal brings."""
        is_dealt = self.strategy(0).deals.sum(axis=1)[self._joint_situations] > 0
        return [self.outcomes[index] for index in np.unique(self.outcome_by_path[is_dealt])]

    def _by_outcome(self, deals: Numbers, weight: Fraction) -> list[Fraction]:
        totals = np.zeros(len(self.outcomes), object)
        np.add.at(totals, self.outcome_by_path, deals)
        return [total * weight for total in totals]

    @property
    def computed_wagers(self) -> Sequence[Wager]:
        """The wagers whose edges are computed in floating point, and so have no fraction and no count of deals."""
        return ()

    def is_sampled_outcome(self, _outcome: Outcome, /) -> bool:
        """Whether an outcome of a computed wager has its chance from a sample, which leaves the edge as it is."""
        return False

    @property
    def seats_share_outcomes(self) -> bool:
        """Whether every seat has the same outcome in each deal."""
        return False

    def joint_weights(self, _seat: int, _other_seat: int, /) -> JointWeights | None:
        """The joint distribution of two seats' outcomes. None if it has to be measured on a sample of deals."""
        return None

    @property
    def fast_play(self) -> Callable[[Numbers], Numbers] | None:
        """A tuned function from `cards[row, deal]` to `outcomes[seat, deal]`, if the game's shape has one."""
        return None
