"""Every play is legal, every card is played once and every point is accounted for, under any settings."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from housesim.games.thousand_points.constants import HubeiResult, Play, TrumpResult
from tests.thousand_points.referee import DECK, check_matches
from tests.thousand_points.support import RANDOM, deals_of, hubei, play, settings_of, trump

pytestmark = pytest.mark.slow


def choices(**options):
    return st.fixed_dictionaries({key: st.sampled_from(values) for key, values in options.items()})


FLAG = (True, False)
SEATS = st.just(RANDOM) | st.lists(st.sampled_from(["random", "steady", "careful", "bold"]), min_size=4, max_size=4)
COMMON = choices(king=(5, 10), match_points=(300, 1000), tied_leaders=("share", "each-paid"))
TRUMP = choices(
    partners=("fixed", "one-against-three", "call-a-friend"),
    bids=({}, {"min": 5}, {"min": 20, "max": 60, "step": 10}, {"min": 30, "max": 30}),
    doubling=("none", "double", "redouble"),
    opener_if_in_kitty=("first-player", "lowest-diamond"),
    first_player_moves=FLAG,
    pass_is_final=FLAG,
    all_pass=("deal-again", "opener-bids"),
)
HUBEI = choices(
    first_and_second=(60, 40),
    first_and_third=(30, 0),
    big_sweep=(60, 25),
    small_sweep_under=(30, 60),
    losses=("struck-off", "paid-over"),
    first_lead=("first-out", "random", "in-turn"),
    jokers=("red-over-black", "equal"),
    five_ten_king_beats_sets=FLAG,
    bomb_beats_five_ten_king=FLAG,
    pass_is_final=FLAG,
    lead_after_going_out=("next-player", "partner"),
    deal_ends=("one-player-left", "one-side-out"),
    points_left_in_hand=("other-side", "own-side", "first-out"),
)


def conforming_deals(config, matches, seed=1):
    deals = deals_of(config, matches, seed)
    check_matches(deals, settings_of(config).resolved())
    assert play(config, matches, seed=seed).ledger.reconciled
    return deals


@given(TRUMP, COMMON, SEATS, st.integers(0, 1000))
def test_the_trump_game_keeps_its_rules(own, rules, seats, seed):
    assert conforming_deals(trump(own, rules=rules, seats=seats), 4, seed)[-1].match == 4


@given(HUBEI, COMMON, SEATS, st.integers(0, 1000))
def test_the_hubei_form_keeps_its_rules(own, rules, seats, seed):
    assert conforming_deals(hubei(own, rules=rules, seats=seats), 1, seed)[-1].ends_match


def test_random_play_of_the_trump_game_reaches_every_case():
    deals = conforming_deals(trump(seats=RANDOM), 250)
    contracts = [(deal, deal.form.contract) for deal in deals if deal.form.contract]
    assert len(contracts) < len(deals)
    assert {contract.result for _, contract in contracts} == set(TrumpResult)
    assert {contract.bid for _, contract in contracts} == set(range(40, 85, 5))
    assert {contract.multiplier for _, contract in contracts} == {1, 2, 4}
    alone = [(deal, contract) for deal, contract in contracts if not contract.partner]
    assert {contract.called in deal.form.kitty for deal, contract in alone} == {True, False}


def test_random_play_of_the_hubei_form_reaches_every_case():
    deals = conforming_deals(hubei(seats=RANDOM), 30)
    moves = [move for deal in deals for trick in deal.tricks for move in trick.moves]
    assert {move.kind for move in moves} == set(Play)
    assert {len(move.cards) for move in moves} >= set(range(7))
    suits = {len({card[1] for card in move.cards}) for move in moves if move.kind is Play.FIVE_TEN_KING}
    assert suits == {1, 2, 3}
    assert {each for deal in deals for each in (deal.form.result, *deal.form.sweeps)} == {*HubeiResult, None}


@pytest.mark.parametrize("config", [trump(), hubei()])
def test_the_referee_refuses_a_deal_whose_cards_come_from_the_wrong_hands(config):
    first, *rest = deals_of(config, 1, seed=2)
    swapped = replace(first, hands=first.hands[::-1])
    with pytest.raises((AssertionError, KeyError)):
        check_matches([swapped, *rest], settings_of(config).resolved())


def test_each_card_reaches_each_hand_and_the_kitty_as_often_as_it_should():
    deals = deals_of(trump(), 200)
    counts = Counter(
        (place, card) for deal in deals for place, cards in enumerate([*deal.hands, deal.form.kitty]) for card in cards
    )
    expected = [len(deals) * size / 52 for size in (12, 12, 12, 12, 4) for _ in DECK]
    # The margins are fixed, which leaves 4 x 51 degrees of freedom.
    test = chisquare([counts[place, card] for place in range(5) for card in DECK], expected, ddof=55)
    assert 0.001 < test.pvalue < 0.999


def test_other_rules_and_players_get_the_same_cards():
    one, other = (
        {(deal.match, deal.number): deal.hands for deal in deals_of(config, 5)}
        for config in (trump(), trump({"partners": "fixed"}, seats=RANDOM))
    )
    assert len(shared := one.keys() & other.keys()) > 15
    assert all(one[key] == other[key] for key in shared)
