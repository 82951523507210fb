from decimal import Decimal

import pytest

import housesim
from tests.support import massachusetts

BETS = {"ante": 100, "pair_plus": 10}


def settle(player, dealer=None, action="play", config="massachusetts", bets=BETS):
    return housesim.settle(config, player=player, dealer=dealer, bets=bets, action=action)


def returned(result):
    return {line.wager: line.returned for line in result.lines if line.returned}


@pytest.mark.parametrize(
    ("player", "dealer", "handed_back", "net"),
    [
        ("5s 5h Kc", "Js 8h 4c", {"ante": 200, "play": 100, "pair_plus": 20}, 110),
        ("4s 5h 6c", "Ac Qd Jh", {"ante": 200, "play": 200, "ante_bonus": 100, "pair_plus": 60}, 350),
        ("4s 5h 6c", "9c 9d 9h", {"ante_bonus": 100, "pair_plus": 60}, -50),
        ("As 2d 3c", "2h 3d 4s", {"ante_bonus": 100, "pair_plus": 60}, -50),
        ("Ah Qd Tc", "Qs Jh 8c", {"ante": 200, "play": 200}, 190),
    ],
)
def test_worked_hands(player, dealer, handed_back, net):
    result = settle(player, dealer)
    assert returned(result) == handed_back
    assert (result.staked, result.returned, result.net) == (210, sum(handed_back.values()), net)


@pytest.mark.parametrize("dealer", [None, "Js 8h 4c", "9c 9d 9h"])
@pytest.mark.parametrize(
    ("config", "handed_back", "net"), [("massachusetts", 20, -90), ("washington", 0, -110), ("pennsylvania", 0, -110)]
)
def test_a_folded_pair_is_paid_only_where_pair_plus_stays(config, handed_back, net, dealer):
    result = settle("5s 5h Kc", dealer, "fold", config)
    assert (result.staked, result.returned, result.net) == (110, handed_back, net)


@pytest.mark.parametrize("config", ["massachusetts", "washington"])
def test_an_abandoned_hand_loses_every_bet(config):
    assert settle("4s 5s 6s", action="abandon", config=config).net == -110


def test_a_folded_straight_gets_no_ante_bonus():
    assert returned(settle("4s 5h 6c", action="fold")) == {"pair_plus": 60}


def test_queen_three_two_qualifies_and_jack_high_does_not():
    assert settle("7s 4h 2c", "Qs 3h 2d", bets={"ante": 100}).net == -200
    assert settle("7s 4h 2c", "Js Th 8d", bets={"ante": 100}).net == 100


@pytest.mark.parametrize(
    ("qualifier", "net"),
    [("K", 100), ("king high", 100), ("Q-9-2", 100), ("Q-8-7", -200), ("J", -200), ("always", -200)],
)
def test_the_qualifier_is_a_setting(qualifier, net):
    config = massachusetts(rules={"dealer_qualifies": qualifier})
    assert settle("7s 4h 2c", "Qs 8h 7d", config=config, bets={"ante": 100}).net == net


@pytest.mark.parametrize(("ties", "net"), [("push", 0), ("player", 200)])
def test_ties(ties, net):
    assert settle("Ks 9h 4c", "Kd 9c 4h", config=massachusetts(rules={"ties": ties}), bets={"ante": 100}).net == net


def test_equal_hands_below_the_qualifier_win_the_ante():
    assert settle("Js 9h 4c", "Jd 9c 4h", bets={"ante": 100}).net == 100


def test_suited_ace_king_queen_is_paid_once_as_a_straight_flush():
    assert returned(settle("As Ks Qs", "2c 2d 5h")) == {"ante": 200, "play": 200, "ante_bonus": 500, "pair_plus": 360}


def test_a_mini_royal_line_pays_only_in_its_own_paytable():
    config = massachusetts(paytables={"pair_plus": {"mini_royal": 200, "straight_flush": 40}})
    royal = returned(settle("As Ks Qs", "2c 2d 5h", config=config))
    assert (royal["ante_bonus"], royal["pair_plus"]) == (500, 2010)
    assert returned(settle("Js Ks Qs", "2c 2d 5h", config=config))["pair_plus"] == 410


@pytest.mark.parametrize("config", ["massachusetts", "washington"])
@pytest.mark.parametrize(("action", "net"), [("play", 10), ("fold", 10), ("abandon", -10)])
def test_pair_plus_alone_is_settled_on_its_cards_unless_abandoned(config, action, net):
    assert settle("5s 5h Kc", action=action, config=config, bets={"pair_plus": 10}).net == net


@pytest.mark.parametrize(
    ("rounding", "bet", "winnings"),
    [
        ({}, "0.05", "0.07"),
        ({"direction": "up"}, "0.05", "0.08"),
        ({"direction": "nearest"}, "0.03", "0.05"),
        ({"to": 1}, "5", "7"),
        ({"to": "0.50"}, "5", "7.50"),
        ({"to": 5, "direction": "nearest"}, "4", "5"),
        ({"to": 5, "direction": "up"}, "4", "10"),
    ],
)
def test_three_to_two_is_rounded_by_the_rule(rounding, bet, winnings):
    config = massachusetts(rules={"rounding": rounding}, paytables={"pair_plus": {"pair": "3:2"}})
    assert settle("5s 5h Kc", config=config, bets={"pair_plus": bet}).net == Decimal(winnings)


def test_whole_odds_are_never_rounded():
    config = massachusetts(rules={"rounding": {"to": 5}})
    assert settle("5s 5h Kc", "Js 8h 4c", config=config, bets={"ante": "2.50", "pair_plus": 1}).net == Decimal("3.50")


def test_a_bet_outside_the_limits_is_settled_as_placed_with_a_warning():
    config = massachusetts(rules={"limits": {"ante": {"min": 5, "max": 100}}})
    result = settle("5s 5h Kc", "Js 8h 4c", config=config, bets={"ante": "100.01"})
    assert result.net == Decimal("100.01")
    assert result.warnings == ["ante: $100.01 is over the table's maximum of $100.00; it is settled as placed"]
    assert settle("5s 5h Kc", "Js 8h 4c", config=config, bets={"ante": 100}).warnings == []


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"player": "5s 5h"}, "is not three cards"),
        ({"player": "5s 5s Kc"}, "holds a card twice"),
        ({"player": "5s 5x Kc"}, "cannot be read as cards"),
        ({"dealer": "5s 8h 4c"}, "both hold 5s"),
        ({"dealer": None}, "needs the dealer's cards"),
        ({"action": "fould"}, "did you mean fold"),
        ({"bets": {}}, "nothing is bet"),
        ({"bets": {"anti": 5}}, "did you mean ante"),
        ({"bets": {"ante": -5}}, "is negative"),
        ({"bets": {"ante": 5, "Ante": 6}}, "given twice"),
        ({"bets": {"ante": 5, "play": 6}}, "the Play always equals the Ante"),
        ({"bets": {"ante": 5, "ante_bonus": 5}}, "not a bet"),
        ({"config": {"game": "three-card-poker", "seats": [{"bets": {"ante": 1}}]}}, "no Pair Plus paytable"),
    ],
)
def test_an_impossible_hand_is_refused(changes, message):
    with pytest.raises(housesim.InputError, match=message):
        settle(**{"player": "5s 5h Kc", "dealer": "Js 8h 4c", **changes})
