"""What a hand can expect before the dealer's cards are shown, for the statistics of an audit."""

from functools import cache, cached_property, lru_cache

import numpy as np

from housesim.banked.referee import Luck, Numbers, Prospects, Reals
from housesim.banked.table import Bets, Wager, net_of
from housesim.games.three_card_poker.counting import showdown_counts
from housesim.games.three_card_poker.hands import DEALER_HANDS, HAND_COUNT, Category, all_hands
from housesim.games.three_card_poker.outcomes import Action, Outcome, Showdown, showdown_of
from housesim.games.three_card_poker.settings import Settings
from housesim.games.three_card_poker.settlement import ANTE, MAIN_WAGER, PAIR_PLUS, PAIR_PLUS_WAGER, PLAY, settle
from housesim.games.three_card_poker.strategy import qualifier_strength


class Chances:
    """A class gathers the hands that have the same strength and the same count of each showdown."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        classes, class_of_hand, sizes = _classes(qualifier_strength(settings))
        self.class_of_hand: Numbers = class_of_hand.astype(np.uint16)
        self._strength, self._category = classes[:, 0], classes[:, 1]
        self._showdowns = classes[:, 2:] / DEALER_HANDS
        self._shares = sizes / HAND_COUNT
        self._wager_nets = cache(self._settled_wager)

    def prospects(self, bets: Bets, decision: Action) -> Prospects:
        first_bets = {name: units for name, units in bets.items() if name != PLAY.name}
        played, folded = (self._nets(first_bets, action) for action in (Action.PLAY, Action.FOLD))
        best_plays = self._mean(played) >= self._mean(folded)
        best = np.where(best_plays[:, None], played, folded)
        by_hand = self._mean(best)
        overall = self._shares @ by_hand
        made = self._nets(bets, decision)
        has_choice = ANTE.name in bets
        return Prospects(
            overall + self._mean(made) - by_hand,
            self._shares @ (by_hand - overall) ** 2 + self._mean((made - self._mean(made)[:, None]) ** 2),
            float(self._shares @ self._mean((best - overall) ** 2 * (best - overall))),
            (bets.get(ANTE.name, 0) + bets[PLAY.name]) / 2 if decision is Action.PLAY else 0,
            ((decision is Action.PLAY) - best_plays.astype(np.int8)) * np.int8(has_choice),
        )

    def covariances(self, classes: Numbers, other_classes: Numbers) -> Reals:
        return np.asarray(self._covariances[self._strength[classes], self._strength[other_classes]], np.float64)

    def luck(self, classes: Numbers, showdowns: Numbers) -> Luck:
        nets = self._nets({ANTE.name: 1}, Action.PLAY)
        departures = nets - self._mean(nets)[:, None]
        moments = (self._mean(departures**power)[classes] for power in (2, 3))
        return Luck(departures[classes, showdowns], *moments)

    @cached_property
    def _covariances(self) -> Reals:
        """By the two hands' strengths. It leaves out that the seats' own cards cannot be the dealer's."""
        chances = np.bincount(all_hands().strength) / HAND_COUNT
        strengths = np.arange(len(chances))
        by_showdown = self._nets({ANTE.name: 1}, Action.PLAY)[0]
        nets = by_showdown[showdown_of(strengths[:, None], strengths, qualifier_strength(self._settings))]
        departures = nets - (nets @ chances)[:, None]
        return np.asarray((departures * chances) @ departures.T, np.float64)

    def _nets(self, bets: Bets, action: Action) -> Reals:
        """`[class, showdown]`. Each wager is settled apart, since a log has far fewer amounts than pairs of them."""
        main = tuple((spot.name, bets[spot.name]) for spot in MAIN_WAGER.spots if spot.name in bets)
        side = ((ANTE.name, int(ANTE.name in bets)), (PAIR_PLUS.name, bets.get(PAIR_PLUS.name, 0)))
        nets = self._wager_nets(MAIN_WAGER, main, action) + self._wager_nets(PAIR_PLUS_WAGER, side, action)
        return np.asarray(nets[self._category], np.float64)

    def _settled_wager(self, wager: Wager, bets: tuple[tuple[str, int], ...], action: Action) -> Reals:
        outcomes = [[Outcome(category, action, showdown) for showdown in Showdown] for category in Category]
        lines = [[wager.own_lines(settle(each, dict(bets), self._settings)) for each in row] for row in outcomes]
        return np.array([list(map(net_of, row)) for row in lines], np.float64)

    def _mean(self, values: Reals) -> Reals:
        return np.asarray(np.einsum("ij,ij->i", values, self._showdowns), np.float64)


@lru_cache(maxsize=8)
def _classes(qualifier: int) -> tuple[Numbers, Numbers, Numbers]:
    hands = all_hands()
    traits = np.column_stack([hands.strength, hands.category, showdown_counts(qualifier)])
    return np.unique(traits, axis=0, return_inverse=True, return_counts=True)
