import random
from collections import Counter
from itertools import combinations, pairwise

import numba
import numpy as np
import pytest

from housesim.cards.compiled_rankings import NO_LOW, as_set, category_of, low_strength_of, strength_of
from housesim.cards.ranking_rules import RankingSystem
from housesim.views.poker.hand_names import strength_in_words
from tests.poker.support import cards, rules

pytestmark = pytest.mark.slow


def strength(variant, held, board="", **more):
    return strength_of(cards(held), cards(board), rules(variant, **more))


def in_words(variant, held, board=""):
    return strength_in_words(strength(variant, held, board), RankingSystem(rules(variant).ranking))


@numba.njit
def count_every_hand(size, first_card, game):
    """Categories, and the distinct strengths, over every hand of `size` cards from `first_card` up."""
    categories, strengths, last = np.zeros(9, np.int64), set(), -1
    chosen = np.arange(first_card, first_card + size)
    while True:
        held = 0
        for card in chosen:
            held |= as_set(card)
        value = strength_of(held, 0, game)
        categories[category_of(value)] += 1
        if value != last:
            strengths.add(value)
            last = value
        place = size - 1
        while place >= 0 and chosen[place] == 52 - size + place:
            place -= 1
        if place < 0:
            return categories, len(strengths)
        chosen[place] += 1
        for later in range(place + 1, size):
            chosen[later] = chosen[later - 1] + 1


@pytest.mark.parametrize(
    ("variant", "size", "first_card", "categories", "distinct"),
    [
        ("holdem", 5, 0, [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 40], 7_462),
        (
            "holdem",
            7,
            0,
            [23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184, 224_848, 41_584],
            4_824,
        ),
        ("short-deck", 5, 16, [122_400, 193_536, 36_288, 16_128, 6_120, 480, 1_728, 288, 24], 1_404),
    ],
    ids=["five cards", "seven cards", "short deck"],
)
def test_exhaustive_counts(variant, size, first_card, categories, distinct):
    counted, strengths = count_every_hand(size, first_card, rules(variant))
    assert (counted.tolist(), strengths) == (categories, distinct)


def test_a_flush_beats_a_straight_and_a_set():
    board = "Ah Qh 9c Th Jc"
    assert strength("holdem", "4h 5h", board) > strength("holdem", "Ks 7s", board) > strength("holdem", "Qs Qd", board)


def test_the_wheel_beats_kings_and_loses_to_a_six_high_straight():
    board = "3c 4d 5h Ks Qc"
    assert strength("holdem", "6s 2d", board) > strength("holdem", "As 2c", board) > strength("holdem", "Kd Kh", board)


def test_omaha_plays_exactly_two_cards_from_the_hand():
    hands = [in_words("omaha", held, "Ac Kc 8s 3h 2d") for held in ("Ks Kd Kh Th", "9s Ts Js Qd", "4c 5c 6c 7c")]
    assert hands == ["Three of a kind: K-K-K-A-8", "High card: A-K-Q-J-8", "Straight: 5 high"]


def test_in_deuce_to_seven_the_wheel_is_only_ace_high():
    pair, wheel, king = (strength("triple-draw-27", held) for held in ("2c2d7h8s9c", "Ac2d3h4s5c", "KcQdJh9s8c"))
    assert pair < wheel < king < strength("triple-draw-27", "7c5d4h3s2c")


def test_straights_and_flushes_count_only_in_deuce_to_seven():
    assert (
        strength("triple-draw-27", "7c5c4c3c2c")
        < strength("triple-draw-27", "6c5d4h3s2c")
        < strength("triple-draw-27", "AcAdKhQsJc")
    )
    assert (
        strength("triple-draw-a5", "5c4c3c2cAc")
        == strength("triple-draw-a5", "5c4d3c2cAc")
        > strength("triple-draw-a5", "6c4d3c2cAc")
    )


def test_in_razz_a_king_low_beats_a_pair():
    assert strength("razz", "Kc Qc Jd 9h 8s Kd Qd") > strength("razz", "Ac Ad 2c 2d 3c 3d 4h")


def test_the_ten_best_razz_hands():
    game, names = rules("razz"), "A23456789TJQK"
    hands = ("".join(ranks)[::-1] for ranks in combinations(names, 5))
    best = sorted(hands, key=lambda hand: -strength_of(cards("c".join(hand) + "c"), 0, game))[:10]
    assert best == ["5432A", "6432A", "6532A", "6542A", "6543A", "65432", "7432A", "7532A", "7542A", "7543A"]


def test_a_badugi_is_the_most_cards_and_then_the_lowest():
    order = ["Ac2d3h4s", "Ac2d3h5s", "TcJdQhKs", "Ac2d3h3s", "Ac2d4h4c", "Ac2c3d4d", "AcAdAhAs", "2c3c4c5c"]
    assert all(strength("badugi", better) > strength("badugi", worse) for better, worse in pairwise(order))
    assert in_words("badugi", "Ac2c3d4d") == "Two cards: 3-A"


def test_in_short_deck_a_flush_beats_a_full_house_and_the_ace_starts_a_straight():
    order = ["AcAdAhAs6c", "6c7c8c9cJc", "AcAdAhKsKc", "6c7d8h9sTc", "Ac6d7h8s9c", "AcAdAhKsQc"]
    assert all(strength("short-deck", better) > strength("short-deck", worse) for better, worse in pairwise(order))


def test_short_deck_may_rank_three_of_a_kind_over_a_straight():
    house = {"rules": {"straight_beats_three_of_a_kind": False}}
    trips, straight, two_pair = (
        strength("short-deck", held, **house) for held in ("6c6d6h7s8c", "AcKdQhJsTc", "AcAdKhKsQc")
    )
    assert trips > straight > two_pair
    assert strength("short-deck", "6c6d6h7s8c9dTh", **house) > straight


def slow_low(five):
    values = sorted(("A23456789TJQK".index(card[0]) for card in five), reverse=True)
    return sorted(Counter(values).values(), reverse=True), sorted(values, key=values.count, reverse=True)


@pytest.mark.parametrize("ranks", ["A23456789TJQK", "A2358", "A2K"])
def test_lows_are_the_best_of_all_choices_of_five(ranks):
    generator, deck = random.Random(1), [rank + suit for rank in ranks for suit in "cdhs"]
    razz, stud_8, omaha_8 = rules("razz"), rules("stud-8"), rules("omaha-8")
    found = {"razz": set(), "stud-8": set(), "omaha-8": set()}

    def qualified(low):
        return ([1] * 5, tuple(low[1])) if low[0] == [1] * 5 and low[1][0] <= 7 else ([9], ())

    for _ in range(400):
        dealt = generator.sample(deck, 9)
        seven, low = cards("".join(dealt[:7])), min(map(slow_low, combinations(dealt[:7], 5)))
        omaha = min(slow_low(two + three) for two in combinations(dealt[:4], 2) for three in combinations(dealt[4:], 3))
        omaha_strength = low_strength_of(cards("".join(dealt[:4])), cards("".join(dealt[4:])), omaha_8)
        for name, slow, fast in (
            ("razz", low, strength_of(seven, 0, razz)),
            ("stud-8", qualified(low), low_strength_of(seven, 0, stud_8)),
            ("omaha-8", qualified(omaha), omaha_strength),
        ):
            assert (fast == NO_LOW) == (slow[0] == [9])
            found[name].add((tuple(map(tuple, slow)), fast))
    for pairs in found.values():
        assert all(better[0] < worse[0] and better[1] > worse[1] for better, worse in pairwise(sorted(pairs)))


@pytest.mark.parametrize(
    ("ranks", "suits"),
    [("23456789TJQKA", "cdhs"), ("A23456", "cd"), ("9TJQKA", "cdh"), ("29K", "cdhs"), ("257JA", "cdhs")],
)
def test_an_omaha_hand_is_the_best_of_every_two_with_every_three(ranks, suits):
    generator, deck = random.Random(1), [cards(rank + suit) for rank in ranks for suit in suits]
    omaha, holdem = rules("omaha"), rules("holdem")
    for _ in range(600):
        dealt = generator.sample(deck, 11)
        held, board = dealt[: generator.randint(4, 6)], dealt[6 : 6 + generator.randint(3, 5)]
        fives = (sum(two + three) for two in combinations(held, 2) for three in combinations(board, 3))
        assert strength_of(sum(held), sum(board), omaha) == max(strength_of(five, 0, holdem) for five in fives)
