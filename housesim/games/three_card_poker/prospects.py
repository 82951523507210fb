"""What a hand can expect before the dealer's cards are shown, for the statistics of an audit."""

from dataclasses import replace
from functools import cache, cached_property, lru_cache

import numpy as np

from housesim.banked.referee import Luck, Numbers, Prospects, Reals
from housesim.banked.wagers import Bets, Wager, net_of
from housesim.games.three_card_poker.census import census_of
from housesim.games.three_card_poker.hands import DEALER_HANDS, HAND_COUNT, all_hands
from housesim.games.three_card_poker.outcomes import FOLDED, Action, Scheme, Showdown, showdown_of
from housesim.games.three_card_poker.settings import Settings
from housesim.games.three_card_poker.settlement import ANTE, MAIN_WAGER, PLAY, SIDE_WAGERS, SIX_CARD_WAGER, settle
from housesim.games.three_card_poker.strategy import qualifier_strength


class Chances:
    """A class gathers the hands that have the same strength and the same count of each cell of the census."""

    def __init__(self, settings: Settings, scheme: Scheme) -> None:
        self._settings, self._scheme = settings, scheme
        classes, class_of_hand, sizes = _classes(qualifier_strength(settings), scheme)
        self.class_of_hand: Numbers = class_of_hand.astype(np.uint16)
        self._run, self._strength = classes[:, 0], classes[:, 1]
        # Classes are sorted by run.
        self._cells_by_run = np.split(classes[:, 2:] / DEALER_HANDS, np.flatnonzero(np.diff(self._run)) + 1)
        self._shares = sizes / HAND_COUNT
        self._wager_nets = cache(self._settled_wager)

    def prospects(self, bets: Bets, decision: Action) -> Prospects:
        first_bets = {name: units for name, units in bets.items() if name != PLAY.name}
        played, folded = (self._moments(self._nets(first_bets, action)) for action in (Action.PLAY, Action.FOLD))
        # A margin for rounding, since a hand that does as well either way is played.
        best_plays = played[0] >= folded[0] - 1e-9 * sum(bets.values())
        by_hand, variance, third = np.where(best_plays, played, folded)
        overall = self._shares @ by_hand
        made, made_variance, _ = self._moments(self._nets(bets, decision))
        gap = by_hand - overall
        return Prospects(
            overall + made - by_hand,
            self._shares @ gap**2 + made_variance,
            float(self._shares @ (third + gap * (3 * variance + gap**2))),
            (bets.get(ANTE.name, 0) + bets[PLAY.name]) / 2 if decision is Action.PLAY else 0,
            ((decision is Action.PLAY) - best_plays.astype(np.int8)) * np.int8(ANTE.name in bets),
            self._side_exposure(bets, decision),
        )

    def _side_exposure(self, bets: Bets, decision: Action) -> float:
        """The dealer's cards do for a Six Card Bonus just what the seat's own do, so its mean varies as much."""
        if SIX_CARD_WAGER.name not in bets:
            return 0
        means = self._moments(self._side_nets(SIX_CARD_WAGER, bets, decision))[0]
        return float(np.sqrt(self._shares @ (means - self._shares @ means) ** 2))

    def covariances(self, classes: Numbers, other_classes: Numbers) -> Reals:
        return np.asarray(self._covariances[self._strength[classes], self._strength[other_classes]], np.float64)

    def luck(self, classes: Numbers, showdowns: Numbers) -> Luck:
        nets = self._nets({ANTE.name: 1}, Action.PLAY)
        mean, variance, third = self._moments(nets)[:, classes]
        return Luck(nets[self._run[classes], showdowns] - mean, variance, third)

    @cached_property
    def _covariances(self) -> Reals:
        """By the two hands' strengths. It leaves out that the seats' own cards cannot be the dealer's."""
        chances = np.bincount(all_hands().strength) / HAND_COUNT
        strengths = np.arange(len(chances))
        by_showdown = self._nets({ANTE.name: 1}, Action.PLAY)[-1, : len(Showdown)]
        nets = by_showdown[showdown_of(strengths[:, None], strengths, qualifier_strength(self._settings))]
        departures = nets - (nets @ chances)[:, None]
        return np.asarray((departures * chances) @ departures.T, np.float64)

    def _nets(self, bets: Bets, action: Action) -> Reals:
        """`[run, cell]`. Each wager is settled apart, since a log has far fewer amounts than sets of them."""
        main = tuple((spot.name, bets[spot.name]) for spot in MAIN_WAGER.spots if spot.name in bets)
        sides = (self._side_nets(wager, bets, action) for wager in SIDE_WAGERS if wager.name in bets)
        return sum(sides, self._wager_nets(MAIN_WAGER, main, action))

    def _side_nets(self, wager: Wager, bets: Bets, action: Action) -> Reals:
        return self._wager_nets(wager, ((ANTE.name, int(ANTE.name in bets)), (wager.name, bets[wager.name])), action)

    def _settled_wager(self, wager: Wager, bets: tuple[tuple[str, int], ...], action: Action) -> Reals:
        met = self._scheme.by_run(np.array(self._scheme.outcomes, object))[..., :FOLDED].ravel()
        lines = (wager.own_lines(settle(replace(each, action=action), dict(bets), self._settings)) for each in met)
        return np.array(list(map(net_of, lines)), np.float64).reshape(self._scheme.runs, -1)

    def _moments(self, nets: Reals) -> Reals:
        """`[3, class]`: the mean, and the second and third moments about it."""
        powers = np.stack([nets, nets * nets, nets * nets * nets], axis=2)
        mean, square, cube = np.concatenate(list(map(np.matmul, self._cells_by_run, powers))).T
        variance = np.maximum(square - mean * mean, 0)
        return np.array([mean, variance, cube - mean * (3 * variance + mean * mean)])


@lru_cache(maxsize=8)
def _classes(qualifier: int, scheme: Scheme) -> tuple[Numbers, Numbers, Numbers]:
    census = census_of(qualifier, scheme)
    examples = census.classes.examples
    traits = np.column_stack([scheme.run_of_hand[examples], all_hands().strength[examples], census.counts[:, 0]])
    classes, of_example = np.unique(traits, axis=0, return_inverse=True)
    of_hand = of_example[census.classes.of_hand]
    return classes, of_hand, np.bincount(of_hand)
