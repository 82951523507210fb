from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from housesim.cards.deck import parse_cards
from housesim.cards.rankings import RANKINGS, Category
from housesim.cards.sets import all_combinations
from housesim.cards.strengths import strengths
from tests.three_card_poker import reference

RANKING = RANKINGS["three-card"]


def strength(cards):
    return RANKING.best(parse_cards(cards))


def test_categories_have_their_published_counts():
    assert Counter(RANKING.hands[each].category for each in strengths(RANKING, all_combinations(3))) == {
        Category.MINI_ROYAL: 4,
        Category.STRAIGHT_FLUSH: 44,
        Category.THREE_OF_A_KIND: 52,
        Category.STRAIGHT: 720,
        Category.FLUSH: 1_096,
        Category.PAIR: 3_744,
        Category.HIGH_CARD: 16_440,
    }


def test_all_hands_rank_as_the_reference_ranks_them():
    scores = {hand: reference.score(hand) for hand in combinations(reference.DECK, 3)}
    places = {score: place for place, score in enumerate(sorted(set(scores.values())))}
    assert len(places) == 741
    cards, expected = [parse_cards("".join(hand)) for hand in scores], [places[score] for score in scores.values()]
    plain = [RANKING.strength(RANKING.best(hand)) for hand in cards]
    assert strengths(RANKING, np.array(cards).T).tolist() == plain
    assert np.unique(plain, return_inverse=True)[1].tolist() == expected


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        pytest.param("As 2s 3s", "Ac Ad Ah", id="a straight flush beats three of a kind"),
        pytest.param("2c 2d 2h", "As Kd Qh", id="three of a kind beats a straight"),
        pytest.param("As 2d 3h", "Ac Kc Jc", id="a straight beats a flush"),
        pytest.param("2s 3d 4h", "As 2d 3h", id="A-2-3 is the lowest straight"),
        pytest.param("As Kd Qh", "Ks Qd Jh", id="A-K-Q is the highest straight"),
        pytest.param("As Kd 3h", "Ks Ad 2h", id="K-A-2 is only ace high"),
        pytest.param("3s 3d 2h", "2s 2d Ah", id="the pair counts before the odd card"),
    ],
)
def test_ranking(better, worse):
    assert strength(better) > strength(worse)


def test_suits_never_break_a_tie():
    assert strength("As Ks 9s") == strength("Ac Kc 9c")
