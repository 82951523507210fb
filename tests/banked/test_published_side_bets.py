"""Side bets from real layouts, written in YAML, against figures that were counted outside housesim."""

from fractions import Fraction

import pytest
import yaml

import housesim
from tests.support import massachusetts

THREE_CARD_BONUS = """
lines:
  - {hand: mini_royal, pays: 50}
  - {hand: straight_flush, pays: 40}
  - {hand: three_of_a_kind, pays: 30}
  - {hand: straight, pays: 6}
  - {hand: flush, pays: 3}
  - {hand: pair, pays: 1}
"""
PRIME = """
lines:
  - {cards: [player, dealer], same_color: true, pays: 4}
  - {same_color: true, pays: 3}
"""
SIX_CARD_BONUS = """
cards: [player, dealer]
ranking: five-card
lines:
  - {hand: royal_flush, pays: 1000}
  - {hand: straight_flush, pays: 200}
  - {hand: four_of_a_kind, pays: 50}
  - {hand: full_house, pays: 25}
  - {hand: flush, pays: 20}
  - {hand: straight, pays: 10}
  - {at_least: three_of_a_kind, pays: 5}
"""
FIVE_CARDS = "cards: [player, extra]\nextra_cards: 2\nranking: five-card\n"
LUNAR_SUPER = f"""{FIVE_CARDS}
lines:
  - {{hand: four_of_a_kind, pays: 200}}
  - {{name: Five pictures, only_ranks: J-Q-K, pays: 150}}
  - {{hand: full_house, pays: 100}}
  - {{hand: [flush, straight_flush], pays: 60}}
  - {{hand: straight, pays: 30}}
  - {{hand: three_of_a_kind, pays: 8}}
  - {{ranks: A-K-Q, pays: 5}}
  - {{same_color: true, pays: 2}}
"""


def wager(bet, **keys):
    config = massachusetts(side_bets={"mine": yaml.safe_load(bet)}, seats=[{"bets": {"ante": 5, "mine": 5}}], **keys)
    return housesim.edge(config).seats[0].wagers.mine


@pytest.mark.parametrize(
    ("bet", "edge"),
    [
        pytest.param(THREE_CARD_BONUS, Fraction(392, 5525), id="3 Card Bonus"),
        pytest.param(THREE_CARD_BONUS.replace("flush, pays: 3", "flush, pays: 4"), Fraction(118, 5525), id="flush 4"),
        pytest.param(PRIME, Fraction(405, 11186), id="Prime"),
        pytest.param(SIX_CARD_BONUS, Fraction(15306, 149695), id="6 Card Bonus"),
        pytest.param(LUNAR_SUPER, Fraction(5821, 108290), id="Lunar Poker Super"),
    ],
)
def test_house_edge(bet, edge):
    assert wager(bet).house_edge_exact == edge


def test_a_paytable_overrides_the_pays_of_the_lines():
    assert wager(THREE_CARD_BONUS, paytables={"mine": {"flush": 4}}).house_edge_exact == Fraction(118, 5525)


def test_the_ante_bonus_at_5_3_1():
    config = massachusetts(paytables={"ante_bonus": {"straight_flush": 5, "three_of_a_kind": 3, "straight": 1}})
    assert housesim.edge(config).seats[0].wagers.ante_play.house_edge_exact == Fraction(3672957, 101792600)


def test_the_fixed_prizes_of_the_millionaire_maker():
    assert housesim.edge("fixed-prizes").seats[0].wagers.super_six.house_edge_exact == Fraction(460562, 2544815)


def test_how_often_each_hand_is_beaten():
    outcomes = housesim.edge("bad-beat").seats[0].wagers.bad_beat.outcomes
    assert [row.combinations for row in outcomes[:-1]] == [1_936, 6_624, 541_008, 2_521_192, 23_747_040]


def test_the_fixed_return_of_a_progressive_on_two_extra_cards():
    prizes = {"straight_flush": "lose", "four_of_a_kind": 299, "full_house": 49, "flush": 39, "straight": 29}
    lines = [{"hand": hand, "pays": pays} for hand, pays in prizes.items()]
    assert 1 - wager(FIVE_CARDS + yaml.safe_dump({"lines": lines})).house_edge_exact == Fraction(11059, 32487)


@pytest.mark.slow
def test_seven_cards_have_their_published_counts():
    bet = "{cards: [player, extra], extra_cards: 4, ranking: five-card, lines: [{hand: full_house, pays: 30}]}"
    assert wager(bet).outcomes[0].probability_exact == Fraction(3_473_184, 133_784_560)
