"""Known figures. Eliot Jacobson publishes 3.3730% and 1.6393 for the Ante and Play (apheat.net, 12 June 2015)."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import housesim
from housesim.cards.deck import parse_cards
from tests.support import massachusetts, seat, table_of
from tests.three_card_poker import reference

FORFEITED = {"on_fold": {"pair_plus": "forfeited"}}


def six_places(figure):
    return pytest.approx(figure, abs=5e-7, rel=0)


def test_optimal_ante_and_play():
    figures = housesim.edge("massachusetts").seats[0]
    assert figures.wagers.ante_play.house_edge_exact == Fraction(686689, 20358520)
    assert figures.wagers.ante_play.element_of_risk * 100 == six_places(2.014672)
    assert figures.play_rate == 149 / 221
    assert figures.optimal_strategy.startswith("Play Q-6-4 or better; fold the rest.")


def test_how_the_deals_end():
    result = housesim.edge("massachusetts")
    assert result.deals == 407_170_400
    assert dict(result.tables["endings"][["ending", "combinations"]].values) == {
        "Folded": 132_652_800,
        "Dealer does not qualify": 85_493_652,
        "Beats the dealer": 97_354_684,
        "Ties the dealer": 267_648,
        "Loses to the dealer": 91_401_616,
    }


@pytest.mark.parametrize(
    ("changes", "percent", "deviation"),
    [
        ({}, 3.372981, 1.639253),
        ({"paytables": {"ante_bonus": "ante-bonus-4-3-1"}}, 3.825470, 1.623428),
        ({"paytables": {"ante_bonus": "none"}}, 8.658049, 1.543564),
        ({"seats": [seat("mimic-dealer", ante=1)]}, 3.449121, 1.652833),
        ({"seats": [seat("always-play", ante=1)]}, 7.653794, 1.837765),
        ({"seats": [seat({"play_from": "Q-6-4"}, ante=1)]}, 3.372981, 1.639253),
        ({"rules": {"ties": "player"}}, 3.241484, 1.640821),
    ],
)
def test_ante_and_play(changes, percent, deviation):
    wager = housesim.edge(massachusetts(**changes)).seats[0].wagers.ante_play
    assert wager.house_edge * 100 == six_places(percent)
    assert wager.standard_deviation == six_places(deviation)


def test_six_seats_share_the_dealers_hand():
    table = housesim.edge(massachusetts(seats=[seat(ante=1, count=6)])).table
    assert table.house_win_exact == 6 * Fraction(686689, 20358520)
    assert table.standard_deviation == six_places(5.629190)
    assert table.standard_deviation_if_independent == six_places(4.015333)


@pytest.mark.parametrize(
    ("paytable", "percent"),
    [
        ("35-25-5-3-1", 12.796380),
        ("40-30-6-4-1", 2.316742),
        ("40-30-6-3-1", 7.276018),
        ("40-30-5-4-1", 5.574661),
        ("40-25-6-4-1", 3.493213),
        ("35-25-6-4-1", 4.579186),
    ],
)
def test_pair_plus(paytable, percent):
    wager = housesim.edge(massachusetts(paytables={"pair_plus": f"pair-plus-{paytable}"})).seats[0].wagers.pair_plus
    assert wager.house_edge * 100 == six_places(percent)
    assert [row.payout for row in wager.outcomes] == [*map(int, paytable.split("-")), -1]


@pytest.mark.parametrize(
    ("config", "percent"), [("massachusetts", 12.796380), ("washington", 7.276018), ("pennsylvania", 4.579186)]
)
def test_bundled_configs(config, percent):
    wagers = housesim.edge(config).seats[0].wagers
    assert wagers.pair_plus.house_edge * 100 == six_places(percent)
    assert wagers.ante_play.house_edge_exact == Fraction(686689, 20358520)


def test_pair_plus_alone():
    figures = housesim.edge(massachusetts(rules=FORFEITED, seats=[seat("optimal", "50%", pair_plus=5)])).seats[0]
    assert list(figures.wagers) == ["pair_plus"]
    assert figures.play_rate == 0
    assert figures.wagers.pair_plus.house_edge_exact == Fraction(707, 5525)
    assert figures.wagers.pair_plus.standard_deviation == six_places(2.507781)
    assert figures.wagers.pair_plus.hit_frequency == (48 + 52 + 720 + 1096 + 3744) / 22100


def test_the_most_generous_pair_plus_as_a_fraction():
    config = massachusetts(paytables={"pair_plus": "pair-plus-40-30-6-4-1"})
    assert housesim.edge(config).seats[0].wagers.pair_plus.house_edge_exact == Fraction(128, 5525)


@pytest.mark.parametrize(
    ("strategy", "rules", "numerator"),
    [
        ("optimal", {}, 23680109),
        ("optimal", FORFEITED, 23680109),
        ({"play_from": "8-8-2"}, {}, 276715319),
        ({"play_from": "8-8-2"}, FORFEITED, 284674487),
    ],
)
def test_where_the_fold_rule_matters(strategy, rules, numerator):
    result = housesim.edge(massachusetts(rules=rules, seats=[seat(strategy, ante=100, pair_plus=10)]))
    assert result.seats[0].house_win_exact == result.table.house_win_exact == Fraction(numerator, 5089630)


def test_mistaken_folds_mix_optimal_play_with_folding_everything():
    config = massachusetts(rules=FORFEITED, seats=[seat("optimal", "3%", ante=100, pair_plus=10)])
    expected = Fraction(97, 100) * Fraction(23680109, 5089630) + Fraction(3, 100) * 110
    assert housesim.edge(config).table.house_win_exact == expected


def test_rounding_is_in_the_exact_edge():
    # A pair wins 7 on a bet of 5, not 7.50; every other hand loses the 5.
    config = massachusetts(
        rules={"rounding": {"to": 1}}, paytables={"pair_plus": {"pair": "3:2"}}, seats=[seat(pair_plus=5)]
    )
    assert housesim.edge(config).table.house_win_exact == Fraction(5 * (22100 - 3744) - 7 * 3744, 22100)


def test_two_pair_plus_seats_covary_through_the_deck():
    # Only three of a kind pays, 1 to 1. Given one, the other seat can hold any of the 48 in the other twelve ranks.
    config = massachusetts(
        paytables={"pair_plus": {"three_of_a_kind": 1}}, seats=[seat(pair_plus=1), seat(pair_plus=3)]
    )
    one, both = Fraction(52, 22100), Fraction(52, 22100) * Fraction(48, 18424)
    variance = (2**2 + 6**2) * one * (1 - one) + 2 * 2 * 6 * (both - one**2)
    assert housesim.edge(config).table.standard_deviation == pytest.approx(math.sqrt(variance), rel=1e-12)


def brute_force(hand, qualifier):
    own, counts = reference.score(hand), Counter()
    for dealer in combinations([card for card in reference.DECK if card not in hand], 3):
        theirs = reference.score(dealer)
        counts[
            "unqualified" if theirs < qualifier else "win" if own > theirs else "tie" if own == theirs else "lose"
        ] += 1
    return [counts[ending] for ending in ("unqualified", "win", "tie", "lose")]


@pytest.mark.parametrize(
    "hand", ["Qs 6h 4c", "Qs 6s 3h", "5s 3h 2c", "As Ks Qs", "As 2d 3h", "7c 7d 7h", "9h 9c Kd", "Jh 8h 2h"]
)
@pytest.mark.parametrize("qualifier", ["Qs 3h 2d", "5s 3h 2d", "8s 8h 2d"])
def test_showdowns_are_counted_as_by_dealing_every_dealers_hand(hand, qualifier):
    ranks = "-".join(card[0] for card in qualifier.split())
    table = table_of(massachusetts(rules={"dealer_qualifies": ranks}, seats=[seat(ante=1)]))
    solver, counts, endings = table.solver, table.solver.counts(sees_a_card=False), Counter()
    (info_set,) = solver.info_sets_of(solver.player.hands.find(np.array(parse_cards(hand))[:, None]), None)
    for place in np.flatnonzero(counts.info_sets == info_set):
        qualifies, result, _ = solver.situation(table.rules, counts.keys[counts.situations[place]]).showdown
        endings[result if qualifies else "unqualified"] += counts.deals[place]
    expected = brute_force(tuple(hand.split()), reference.score(tuple(qualifier.split())))
    assert [endings[each] for each in ("unqualified", "win", "tie", "lose")] == expected


def playing_beats_folding(hand, qualifier):
    unqualified, win, _, lose = brute_force(tuple(hand.split()), reference.score(tuple(qualifier.split())))
    return unqualified + 2 * win - 2 * lose >= -18424


def test_optimal_play_follows_the_qualifier():
    words = housesim.edge(massachusetts(rules={"dealer_qualifies": "always"})).seats[0].optimal_strategy
    assert words.startswith("Play J-8-5 or better;")
    assert playing_beats_folding("Js 8h 5c", "5s 3h 2d")
    assert not playing_beats_folding("Js 8h 4c", "5s 3h 2d")


def test_against_a_king_qualifier_every_hand_is_played():
    assert housesim.edge(massachusetts(rules={"dealer_qualifies": "K"})).seats[0].optimal_strategy == "Play every hand."
    assert playing_beats_folding("5s 3h 2c", "Ks 3h 2d")
