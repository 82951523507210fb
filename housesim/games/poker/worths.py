"""Works out what each holding is worth in a variant, from a fixed sample of deals."""

import numpy as np

from housesim.core.streams import Purpose, open_generator
from housesim.core.structs import new
from housesim.games.poker.kernel import worth
from housesim.games.poker.kernel.dealer import Deck
from housesim.games.poker.kernel.holdings import DETAILS, KINDS
from housesim.games.poker.kernel.players import Worth
from housesim.games.poker.kernel.state import MOST_STREETS, Hand, Ranking, Rules

_DEALS = 60_000
# A holding seen only a few times leans on its kind, as if by this many deals.
_PRIOR_DEALS = 8
# A kind too rare to have been dealt is a monster where high hands win, and hopeless where low ones do.
_PRIOR_DEALS_OF_A_KIND = 0.1

_known: dict[bytes, Worth] = {}


def worth_in(rules: Rules) -> Worth:
    """It is the same for every run and every seed: it is part of how the players play."""
    hand = new(Hand, rules=rules, players=worth.PLAYERS, stack=[1] * worth.PLAYERS)
    hand.rules.bring_in = hand.rules.structure = hand.rules.most_bets = hand.rules.chip = 0
    hand.rules.bet_size[:] = [1] * MOST_STREETS
    key = repr(hand.rules).encode()
    if key not in _known:
        _known[key] = _measure(hand)
    return _known[key]


def _measure(hand: Hand) -> Worth:
    sums = np.zeros((MOST_STREETS, KINDS * DETAILS, 3))
    deck = new(Deck, generator=open_generator(0, 0, Purpose.CHOICES))
    worth.sample_holdings(hand, deck, _DEALS, np.zeros((MOST_STREETS, worth.PLAYERS), np.int64), sums)
    by_kind = sums.reshape(MOST_STREETS, DETAILS, KINDS, 3)
    kinds = by_kind.sum(axis=1, keepdims=True)
    wins_high = hand.rules.ranking not in (Ranking.ACE_TO_FIVE, Ranking.DEUCE_TO_SEVEN, Ranking.BADUGI)
    prior = (kinds + _PRIOR_DEALS_OF_A_KIND * wins_high) / (kinds[..., :1] + _PRIOR_DEALS_OF_A_KIND)
    means = ((by_kind + _PRIOR_DEALS * prior) / (by_kind[..., :1] + _PRIOR_DEALS)).reshape(sums.shape)

    best_first = np.argsort(-means[0, :, worth.OUTRIGHT_SHARE], kind="stable")
    seen = sums[0, :, worth.TIMES_SEEN]
    better = np.empty_like(seen)
    better[best_first] = np.cumsum(seen[best_first]) - seen[best_first]
    total = seen.sum()
    return new(
        Worth, starting_place=better / total, starting_span=seen / total, equity=means[..., worth.HEADS_UP_SHARE]
    )
