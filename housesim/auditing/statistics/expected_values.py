"""What a hand can expect before the dealer's cards are shown, for an audit of a game of small hands."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.sparse import csr_array

from housesim.auditing.arrays import Numbers, Reals, distinct
from housesim.auditing.logs.settler import PackedCards, RowSettler
from housesim.banked.bets import Bet
from housesim.banked.conditions import DEALER, PLAYER, SHOWDOWNS, showdown_number
from housesim.banked.definition import Action
from housesim.banked.settlement import Situation
from housesim.banked.solvers.choosing import solver_for
from housesim.banked.solvers.small_hands import Counts, SmallHandSolver
from housesim.banked.wagers import Stakes, Wager, net_of
from housesim.cards.deck import DECK_SIZE
from housesim.cards.packed import unpack_all
from housesim.core.errors import InputError

# A side bet of whose variance the shared cards can explain less than this is taken as independent between seats.
_NEGLIGIBLE_SHARE = 0.02


@dataclass(frozen=True)
class ExpectedValue:
    """The expected result of a seat with given bets and action, by information set, in minor units of money.

    `expected` is the result of best play before the deal, less what this action gives up with this hand. So the real
    result departs from it by luck alone, whatever the player's strategy.
    """

    expected: Reals
    variance: Reals
    third_moment: float
    exposure: float
    """The stake on the showdown, as a multiple of the smallest stake that plays a hand. Zero after a fold."""
    misplay: Numbers
    """1 where best play would have folded, -1 where it would have played on, and otherwise 0."""
    side_exposure: float
    """For side bets on cards that the seats share: the product of two seats' values is their covariance."""


@dataclass(frozen=True)
class Residuals:
    """How far each hand's result is from its mean (`departure`), with that result's variance and third moment."""

    departure: Reals
    variance: Reals
    third_moment: Reals


class ExpectedValues:
    """The exact expected values and variances of hands under one version of the rules.

    An information set (`info_set`) is all that a player knows when deciding: the player's own cards, and any dealer's
    card that is face up.
    """

    def __init__(self, settler: RowSettler, side_bets: Collection[str]) -> None:
        self._settler, self._rules, self._definition = settler, settler.rules, settler.definition
        offered = {bet.name for bet in self._rules.side_bets if bet.is_offered and bet.name in side_bets}
        self._sees_a_card = self._definition.seen_card is not None
        try:
            self._solver, counts = self._counted(offered)
        except InputError:
            self._solver, counts = self._counted(())
        solver = self._solver
        self.uncounted = {*(bet.matcher.name for bet in solver.separate), *(offered - solver.keys.bets.keys())}
        """The side bets that these figures leave out, since they cannot be counted with the rest."""
        self._info_sets, rows = np.unique(counts.info_sets, return_inverse=True)
        deals = np.bincount(rows, counts.deals)
        self._chances = csr_array((counts.deals / deals[rows], (rows, counts.situations)))
        self._hands = solver.hands_of(self._info_sets, self._sees_a_card)
        weights = deals * solver.suit_classes.sizes[solver.suit_classes.of_hand[self._hands]]
        self._shares = weights / weights.sum()
        self._situations = [solver.situation(self._rules, key) for key in counts.keys.tolist()]
        self._is_allowed = solver.allowed_paths(self._info_sets, self._sees_a_card).T
        self._smallest_play = self._rules.paths_with(Action.PLAY)[-1].bets(1)
        self._wager_nets = cache(self._settled_wager)
        self.info_set_count = len(self._info_sets)

    def _counted(self, side_bets: Collection[str]) -> tuple[SmallHandSolver, Counts]:
        solver = solver_for(self._rules, side_bets)
        assert isinstance(solver, SmallHandSolver)
        return solver, solver.counts(self._sees_a_card)

    def info_sets(self, cards: PackedCards) -> Numbers:
        """The index of each row's information set. Every row must have the cards that the player saw."""
        packed, of_row = distinct(cards[PLAYER])
        side, seen = self._solver.player, self._definition.seen_card
        hands = side.hands.find(
            unpack_all(packed, len(side.positions))[[place for _, place in side.positions]] % DECK_SIZE
        )
        if seen is None:
            return self._solver.info_sets_of(hands, None)[of_row]
        info_sets = self._solver.info_sets_of(hands[of_row], unpack_all(cards[DEALER], seen[1] + 1)[-1] % DECK_SIZE)
        return np.searchsorted(self._info_sets, info_sets).clip(max=len(self._info_sets) - 1)

    def of(self, bets: Stakes, action: Action) -> ExpectedValue:
        """The expected value for a seat that took `action`, and ended with `bets` at stake."""
        rules, paths = self._rules, self._definition.paths
        sides, opening = (
            {name: units for name, units in bets.items() if rules.bet(name).is_side_bet},
            bets.get(rules.base_bet.name, 0),
        )
        by_path = np.array([self._moments(self._nets(sides | path.bets(opening), path.action)) for path in paths])
        means = np.where(self._is_allowed, by_path[:, 0], -np.inf)
        # A margin for rounding, since of plays that do equally well the first is taken.
        best = (means >= means.max(axis=0) - 1e-9 * sum(bets.values())).argmax(axis=0)
        by_hand, variance, third = by_path[best, :, np.arange(len(best))].T
        overall = self._shares @ by_hand
        made, made_variance, _ = self._moments(self._nets(bets, action))
        gap, best_plays_on = by_hand - overall, np.array([path.action is Action.PLAY for path in paths], np.int8)[best]
        return ExpectedValue(
            overall + made - by_hand,
            self._shares @ gap**2 + made_variance,
            float(self._shares @ (third + gap * (3 * variance + gap**2))),
            (sum(bets.values()) - sum(sides.values())) / sum(self._smallest_play.values()) * (action is Action.PLAY),
            ((action is Action.PLAY) - best_plays_on) * np.int8(opening > 0),
            sum(self._side_exposure(wager, bets, action) for wager in self._side_wagers(bets)),
        )

    def _side_wagers(self, bets: Stakes) -> list[Wager]:
        return [
            wager for wager in self._definition.wagers[1:] if wager.name in bets and wager.name not in self.uncounted
        ]

    def _side_exposure(self, wager: Wager, bets: Stakes, action: Action) -> float:
        """How much of a side bet's deviation comes from the cards that the seats share, or a bound on that."""
        bet = self._rules.bet(wager.name)
        if not (bet.matcher.looks_at_other_cards or bet.matcher.needs_showdown):
            return 0
        means, variances, _ = self._moments(self._side_nets(wager, bets, action))
        of_own_cards, of_the_rest = self._shares @ (means - self._shares @ means) ** 2, self._shares @ variances
        if self._treats_both_hands_alike(bet):
            return float(np.sqrt(of_own_cards))
        return float(np.sqrt(of_the_rest) * (of_the_rest > _NEGLIGIBLE_SHARE * (of_own_cards + of_the_rest)))

    def _treats_both_hands_alike(self, bet: Bet) -> bool:
        """Whether a bet pools both hands, so that the dealer's cards move its mean as much as the player's do."""
        both, sizes = {*self._definition.hand_of(PLAYER), *self._definition.hand_of(DEALER)}, self._definition.cards
        is_pooled = all(set(test.cards) == both for line in bet.matcher.lines for test in line.tests)
        return is_pooled and sizes[PLAYER] == sizes[DEALER] and not (bet.matcher.needs_showdown or self._sees_a_card)

    def covariances(self, info_sets: Numbers, other_info_sets: Numbers) -> Reals:
        """The covariance of each pair of seats that play the smallest stake against the same dealer's cards."""
        places, table = self._covariances
        return np.asarray(table[places[info_sets], places[other_info_sets]], np.float64)

    @cached_property
    def _covariances(self) -> tuple[Numbers, Reals]:
        """Each information set's index into a table of covariances by hand strength, and that table.

        It ignores prizes, and the fact that the dealer cannot hold the seats' own cards.
        """
        solver, bets = self._solver, self._rules.bets
        own, places = np.unique(solver.strengths[self._hands], return_inverse=True)
        dealers, counts = np.unique(solver.dealer_strengths, return_counts=True)
        plain = (
            Situation(None, each, tuple(bet.matcher.match({}, each)._replace(undecided=()) for bet in bets))
            for each in SHOWDOWNS
        )
        by_showdown = np.array([self._net(each, self._smallest_play, Action.PLAY) for each in plain], np.float64)
        nets, chances = by_showdown[showdown_number(own[:, None], dealers, solver.qualifier)], counts / counts.sum()
        departures = nets - (nets @ chances)[:, None]
        return places, (departures * chances) @ departures.T

    def residuals(self, cards: PackedCards) -> Residuals:
        """How much better than usual each hand would do if played, given what the dealer holds."""
        mean, variance, third = self._moments(self._nets(self._smallest_play, Action.PLAY))[:, self.info_sets(cards)]
        of_row, situations = self._settler.situations(cards)
        nets = np.array([self._net(each, self._smallest_play, Action.PLAY) for each in situations], np.float64)
        return Residuals(nets[of_row] - mean, variance, third)

    def _net(self, situation: Situation, bets: Stakes, action: Action) -> int:
        return net_of(self._settler.settle_alone(situation, bets, action))

    def _nets(self, bets: Stakes, action: Action) -> Reals:
        """A seat's net result in each situation.

        Each wager is settled separately, since a log has far fewer bet amounts than combinations of them.
        """
        main = self._definition.wagers[0]
        stakes = tuple((spot.name, bets[spot.name]) for spot in main.spots if spot.name in bets)
        sides = (self._side_nets(wager, bets, action) for wager in self._side_wagers(bets))
        return sum(sides, self._wager_nets(main, stakes, action))

    def _side_nets(self, wager: Wager, bets: Stakes, action: Action) -> Reals:
        unit = self._rules.base_bet.name
        return self._wager_nets(wager, ((unit, int(unit in bets)), (wager.name, bets[wager.name])), action)

    def _settled_wager(self, wager: Wager, bets: tuple[tuple[str, int], ...], action: Action) -> Reals:
        places = [place for place, bet in enumerate(self._rules.bets) if bet.spot in wager.spots]
        kinds = [tuple(situation.matches[place] for place in places) for situation in self._situations]
        examples = dict(zip(kinds, self._situations, strict=True))
        nets = {
            kind: net_of(wager.own_payouts(self._settler.settle_alone(each, dict(bets), action)))
            for kind, each in examples.items()
        }
        return np.array([nets[kind] for kind in kinds], np.float64)

    def _moments(self, nets: Reals) -> Reals:
        """`[3, info_set]`: the mean, and the second and third moments about it."""
        mean, square, cube = (self._chances @ np.stack([nets, nets * nets, nets * nets * nets], axis=1)).T
        variance = np.maximum(square - mean * mean, 0)
        return np.array([mean, variance, cube - mean * (3 * variance + mean * mean)])
