from itertools import islice

import numpy as np
from scipy.stats import chisquare

from housesim.cards.dealing import deal, deal_side_by_side
from housesim.core.stream_lanes import LANES, open_lanes
from housesim.core.streams import Purpose, open_streams
from tests.three_card_poker import reference


def dealt(seed, streams, *sizes):
    states = open_streams(seed, 0, Purpose.CARDS, streams)
    blocks = [np.empty((6 * streams, size), np.uint8) for size in sizes]
    for block in blocks:
        deal(states, block)
    return np.hstack(blocks)


def test_cards_are_those_that_numpys_generator_picks_from_a_list():
    hands, states = 150_000, open_streams(11, 0, Purpose.CARDS, 1)
    counter = states[0, 3]
    cards = np.empty((6, hands), np.uint8)
    deal(states, cards)
    assert states[0, 3] - counter > hands, "the sample should pass over an unfair word"
    assert np.array(reference.DECK)[cards.T].tolist() == list(islice(reference.deals(11, 0, 1), hands))


def test_the_cards_do_not_depend_on_how_the_hands_are_split():
    assert np.array_equal(dealt(1, 4, 100_000), dealt(1, 4, 1, 7, 33_333, 66_659))


def test_each_lane_has_the_cards_that_its_streams_deal_alone():
    sizes, chunks = (1, 45, 19_954), range(5, 5 + LANES)
    lanes = open_lanes(3, chunks, Purpose.CARDS, 2)
    counters = lanes[:, 3].copy()
    blocks = [np.empty((12, size * LANES), np.uint8) for size in sizes]
    for block in blocks:
        deal_side_by_side(lanes, block)
    assert (lanes[:, 3] - counters > sum(sizes)).any(axis=1).all(), "each stream should pass over an unfair word"
    together = np.hstack(blocks)
    for lane, chunk in enumerate(chunks):
        states, alone = open_streams(3, chunk, Purpose.CARDS, 2), np.empty((12, sum(sizes)), np.uint8)
        deal(states, alone)
        assert np.array_equal(together[:, lane::LANES], alone)
        assert np.array_equal(lanes[..., lane], states)


def test_no_card_is_dealt_twice():
    cards = np.sort(dealt(2, 4, 200_000), axis=0)
    assert (cards[1:] > cards[:-1]).all()
    assert cards.max() == 51


def test_every_pair_of_positions_is_uniform():
    cards = dealt(3, 4, 400_000).astype(int)
    different = ~np.eye(52, dtype=bool).ravel()
    chances = [
        chisquare(np.bincount(cards[first] * 52 + cards[second], minlength=52 * 52)[different]).pvalue
        for first in range(24)
        for second in range(first)
    ]
    assert min(chances) > 0.001 / len(chances)
