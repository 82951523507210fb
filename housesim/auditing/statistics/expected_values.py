"""What a hand can expect before the dealer's cards are shown, for an audit of a game of small hands."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from housesim.auditing.arrays import Numbers, Reals, distinct
from housesim.auditing.logs.settler import PackedCards, RowSettler
from housesim.auditing.statistics.best_play import BestPlay, InfoSets
from housesim.auditing.statistics.wager_nets import AlikePlays, WagerNets
from housesim.banked.bets import Bet
from housesim.banked.conditions import DEALER, PLAYER, SHOWDOWNS, showdown_number
from housesim.banked.definition import Action
from housesim.banked.settlement import Situation
from housesim.banked.solvers.choosing import solver_for
from housesim.banked.solvers.small_hands import Counts, SmallHandSolver
from housesim.banked.wagers import Stakes, Wager, net_of
from housesim.cards.deck import DECK_SIZE
from housesim.cards.packed import pack, unpack_all
from housesim.core.errors import InputError
from housesim.records.sheets.coded import take

# A side bet of whose variance the shared cards can explain less than this is taken as independent between seats.
_NEGLIGIBLE_SHARE = 0.02
_CELLS_AT_ONCE = 1 << 19

_ByHand = tuple[Reals, Reals, Numbers]


@dataclass(frozen=True)
class ExpectedValue:
    """The expected results of some plays with the same action, in minor units of money. Arrays have one for each."""

    best: BestPlay
    nets: Reals
    """`[play, situation]`: the result of the play as it was made."""
    is_played: bool
    has_opening_bet: bool
    exposure: Reals
    """The stake on the showdown, as a multiple of the smallest stake that plays a hand. Zero after a fold."""
    side_exposure: Reals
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
        main, *sides = self._definition.wagers
        self._side_wagers = [wager for wager in sides if wager.name in offered - self.uncounted]
        self._wagers = WagerNets(settler, self._situations, [main, *self._side_wagers])
        self._outcome_chances = self._chances @ self._wagers.is_in.T
        self.plays_at_once = _CELLS_AT_ONCE // max(self._wagers.is_in.shape) + 1
        self.info_set_count = len(self._info_sets)
        # These games deal a player three cards at most, so this stays small.
        self._hand_by_packed = np.full(pack([DECK_SIZE] * self._definition.groups[PLAYER]), -1, np.intp)

    def _counted(self, side_bets: Collection[str]) -> tuple[SmallHandSolver, Counts]:
        solver = solver_for(self._rules, side_bets)
        assert isinstance(solver, SmallHandSolver)
        return solver, solver.counts(self._sees_a_card)

    def info_sets(self, cards: PackedCards) -> Numbers:
        """The index of each row's information set. Every row must have the cards that the player saw."""
        hands, seen = self._hands_of(cards[PLAYER]), self._definition.seen_card
        if seen is None:
            return self._solver.info_sets_of(hands, None)
        info_sets = self._solver.info_sets_of(hands, unpack_all(cards[DEALER], seen[1] + 1)[-1] % DECK_SIZE)
        return np.searchsorted(self._info_sets, info_sets).clip(max=len(self._info_sets) - 1)

    def _hands_of(self, packed: Numbers) -> Numbers:
        """The solver's index of each of the player's hands. A hand is looked for only the first time that it is met."""
        hands, side = take(self._hand_by_packed, packed), self._solver.player
        if len(new := np.flatnonzero(hands < 0)):
            cards = unpack_all(packed[new], len(side.positions))[[place for _, place in side.positions]]
            hands[new] = self._hand_by_packed[packed[new]] = side.hands.find(cards % DECK_SIZE)
        return hands

    def of(self, plays: AlikePlays) -> ExpectedValue:
        """The expected values for seats that made these plays."""
        rules, bets, size = self._rules, plays.bets, len(plays.codes)
        sides = {name: units for name, units in bets.items() if rules.bet(name).is_side_bet}
        opening = bets.get(rules.base_bet.name)
        by_path = [
            self._wagers.nets(sides | ({} if opening is None else _times(path.bets(1), opening)), path.action, size)
            for path in self._definition.paths
        ]
        staked, is_played = sum(bets.values(), np.zeros(size)), plays.decision == Action.PLAY
        best = BestPlay(
            InfoSets(self._chances, self._outcome_chances, self._shares, self._is_allowed),
            self._wagers.is_in,
            np.array(by_path),
            np.ones(size) if opening is None else opening,
            staked,
        )
        made = self._wagers.nets(bets, plays.decision, size)
        exposure = (staked - sum(sides.values())) / sum(self._smallest_play.values()) * is_played
        side = sum((self._side_exposure(each, made) for each in self._side_wagers if each.name in bets), np.zeros(size))
        return ExpectedValue(best, made @ self._wagers.is_in, is_played, opening is not None, exposure, side)

    def by_hand(self, value: ExpectedValue, rows: int) -> Callable[[Numbers, Numbers], _ByHand]:
        """A function from some hands' indexes among `value`'s plays, and their information sets, to their figures.

        In a log with more `rows` than there are pairs of the two, each pair is worked out once for all its blocks.
        """
        pairs = len(value.nets) * self.info_set_count
        of_all = self._by_cell(value, np.arange(pairs)) if pairs <= min(rows, _CELLS_AT_ONCE) else None

        def figures(plays: Numbers, info_sets: Numbers) -> _ByHand:
            cell = plays.astype(np.int64) * self.info_set_count + info_sets
            if of_all:
                expected, variance, misplay = of_all
            else:
                cells, cell = distinct(cell)
                expected, variance, misplay = self._by_cell(value, cells)
            return take(expected, cell), take(variance, cell), take(misplay, cell)

        return figures

    def _by_cell(self, value: ExpectedValue, cells: Numbers) -> _ByHand:
        """The expected result, its variance and the misplay for each `play * info_set_count + info_set`.

        A hand expects the result of best play before the deal, less what its action gives up with its cards. So the
        real result departs from that by luck alone, whatever the player's strategy. The misplay is 1 where best play
        would have folded, -1 where it would have played on, and otherwise 0.
        """
        expected, variance, misplay = np.zeros(len(cells)), np.zeros(len(cells)), np.zeros(len(cells), np.int8)
        plays_on = np.array([path.action is Action.PLAY for path in self._definition.paths], np.int8)
        at_once = _CELLS_AT_ONCE // max(int(np.diff(self._chances.indptr).max()), len(self._wagers.is_in)) + 1
        for block in (slice(start, start + at_once) for start in range(0, len(cells), at_once)):
            play, info_set = np.divmod(cells[block], self.info_set_count)
            chances = self._chances[info_set]
            nets = value.nets[np.repeat(play, np.diff(chances.indptr)), chances.indices]
            made, square = (np.add.reduceat(chances.data * each, chances.indptr[:-1]) for each in (nets, nets * nets))
            path, at_best = value.best.with_hands(play, info_set)
            expected[block] = value.best.mean[play] + made - at_best
            variance[block] = value.best.variance_of_hands[play] + np.maximum(square - made * made, 0)
            misplay[block] = (value.is_played - plays_on[path]) * value.has_opening_bet
        return expected, variance, misplay

    def _side_exposure(self, wager: Wager, nets: Reals) -> Reals:
        """How much of a side bet's deviation comes from the cards that the seats share, or a bound on that."""
        bet, own = self._rules.bet(wager.name), self._wagers.of_wager(wager)
        if not (bet.matcher.looks_at_other_cards or bet.matcher.needs_showdown):
            return np.zeros(len(nets))
        chances = self._outcome_chances[:, own]
        overall = self._shares @ chances
        luck = nets[:, own] - (nets[:, own] @ overall)[:, None]
        of_own_cards = np.maximum((luck @ ((chances.T * self._shares) @ chances) * luck).sum(axis=1), 0)
        if self._treats_both_hands_alike(bet):
            return np.asarray(np.sqrt(of_own_cards))
        of_the_rest = np.maximum(luck**2 @ overall - of_own_cards, 0)
        return np.asarray(np.sqrt(of_the_rest) * (of_the_rest > _NEGLIGIBLE_SHARE * (of_own_cards + of_the_rest)))

    def _treats_both_hands_alike(self, bet: Bet) -> bool:
        """Whether a bet pools both hands, so that the dealer's cards move its mean as much as the player's do."""
        both, sizes = {*self._definition.hand_of(PLAYER), *self._definition.hand_of(DEALER)}, self._definition.cards
        is_pooled = all(set(test.cards) == both for line in bet.matcher.lines for test in line.tests)
        return is_pooled and sizes[PLAYER] == sizes[DEALER] and not (bet.matcher.needs_showdown or self._sees_a_card)

    def covariances(self, info_sets: Numbers, other_info_sets: Numbers) -> Reals:
        """The covariance of each pair of seats that play the smallest stake against the same dealer's cards."""
        places, table = self._covariances
        return np.asarray(table.take(places.take(info_sets) * len(table) + places.take(other_info_sets)), np.float64)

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
        smallest = self._wagers.nets(_times(self._smallest_play, np.ones(1, np.int64)), Action.PLAY, 1)[0]
        mean, variance, third = self._moments(smallest @ self._wagers.is_in)[:, self.info_sets(cards)]
        of_row, situations = self._settler.situations(cards)
        nets = np.array([self._net(each, self._smallest_play, Action.PLAY) for each in situations], np.float64)
        return Residuals(nets[of_row] - mean, variance, third)

    def _net(self, situation: Situation, bets: Stakes, action: Action) -> int:
        return net_of(self._settler.settle_alone(situation, bets, action))

    def _moments(self, nets: Reals) -> Reals:
        """`[3, info_set]`: the mean, and the second and third moments about it."""
        mean, square, cube = (self._chances @ np.stack([nets, nets * nets, nets * nets * nets], axis=1)).T
        variance = np.maximum(square - mean * mean, 0)
        return np.array([mean, variance, cube - mean * (3 * variance + mean * mean)])


def _times(multiples: Stakes, opening: Numbers) -> dict[str, Numbers]:
    return {name: times * opening for name, times in multiples.items()}
