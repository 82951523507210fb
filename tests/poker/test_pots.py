from decimal import Decimal

import pytest

from housesim.games.poker.kernel.pots import share_of
from tests.poker.support import Hand, blinds, config

DRY_BOARD = "2c7d9hJs3d"
TEN_PERCENT = {"percent": 10, "cap": 5}


def unblinded(stacks, holes, variant="holdem", **more):
    return Hand(config(variant, **more), stacks, holes, blinds=[])


def test_a_board_that_plays_splits_three_ways():
    assert (
        unblinded([30] * 3, "Ks7s JsTd 4h5h").play("p1 cbr 30").check_down("AhAsAcThTc").settle().winnings == [30] * 3
    )


def test_with_no_low_the_high_takes_all():
    hand = unblinded([30] * 3, "4d5s6s7h 8d8sKsQc Ad2s9s9c", "omaha-8", betting="no-limit").play("p1 cbr 30")
    assert hand.check_down("8cKcJs9h7d").settle().winnings == [90, 0, 0]


def test_high_and_low_split_the_pot():
    hand = unblinded([30] * 3, "6d7sJsQh 8d8sKsQc Ad2s9s9c", "omaha-8", betting="no-limit").play("p1 cbr 30")
    assert hand.check_down("3c3d4c5h8h").settle().winnings == [0, 45, 45]


def test_a_quartered_pot_gives_odd_chips_to_the_high_and_then_to_the_first_from_the_button():
    hand = Hand(config("omaha-8", betting="no-limit"), [200, 200, 50], "Ah2sJcTc Ac2dKhQs 7c7d7h9s", blinds=[0, 0, 300])
    hand.play("p1 cbr 200, p2 cc, p3 f").check_down("3c5d8hKsKd").settle()
    assert (hand.pots, hand.winnings) == ([403], [101, 302, 0])


def test_a_side_pots_low_goes_only_to_those_in_it():
    hand = unblinded([10, 50, 50], "Ac2dJcTc KhQsQdJd 9c9dTdJh", "omaha-8", betting="no-limit")
    assert hand.play("p1 cbr 10, p2 cbr 50").check_down("3c5d8hKsKd").settle().winnings == [15, 95, 0]


def test_a_call_for_less_makes_a_side_pot():
    assert unblinded([300, 150, 500], "AsAh KsKh QsQh").play("p1 cbr 200").check_down(DRY_BOARD).settle().pots == [
        450,
        100,
    ]


def test_pots_end_only_at_the_all_ins_of_players_still_in():
    hand = unblinded([500, 500, 400, 300, 200, 900], "4s4h 5s5h 8s8h QsQh KsKh AsAh")
    hand.play("p1 cbr 400, p2 cc, p3 cc, p4 cc, p5 cc, p6 cc, d db 2c7d9h, p1 cbr 100, p2 cc, p6 f")
    assert hand.check_down("Js3d").settle().winnings == [0, 200, 400, 500, 1200, 0]


def test_an_all_in_player_wins_only_the_main_pot():
    hand = unblinded([60, 500, 500], "AsAh KsKh QsQh").play("p1 cbr 60, p2 cbr 200")
    assert hand.check_down(DRY_BOARD).settle().winnings == [180, 280, 0]


def test_folded_players_make_no_side_pots():
    hand = Hand(config(stakes=blinds(100, 200)), [5000, 5000, 1000, 1000, 1000], "2h2s 3h3s AsKh AhKd AdKc")
    hand.play("p3 cbr 1000, p4 cc, p5 cc, p1 f, p2 f").check_down("4c7d9hJs3d").settle()
    assert (hand.pots, hand.winnings) == ([3300], [0, 0, 1100, 1100, 1100])


def test_odd_chips_go_clockwise_from_the_button_in_whole_chips():
    hand = Hand(config(stakes=blinds(5, 10), chip=5), [100] * 3, "4h5h AsKh AhKd")
    assert hand.play("p3 cbr 20, p1 f, p2 cc").check_down(DRY_BOARD).settle().winnings == [0, 25, 20]
    hand = Hand(config(stakes=blinds(5, 10), chip=5), [100, 15, 15], "4h5h AsKh AhKd")
    assert hand.play("p3 cbr 15, p1 f, p2 cc").check_down(DRY_BOARD).settle().winnings == [0, 20, 15]


def test_odd_chips_go_one_to_a_player():
    hand = Hand(config(stakes=blinds(2, 4)), [100] * 4, "4h5h AsKh AhKd AdKc")
    assert hand.play("p3 cc, p4 cc, p1 f").check_down(DRY_BOARD).settle().winnings == [0, 5, 5, 4]


def test_in_stud_the_odd_chip_goes_by_suit_among_the_five_that_play():
    # Both make a nine-high straight. The first holds the ace of spades, but it does not play.
    hand = Hand(config("stud"), [6, 6, 100], "As9c2c 9s8d3c KdKhKs").play("p1 pb, p2 cc, p3 f")
    hand.play("d dh p1 8c, d dh p2 7h, d dh p1 7d, d dh p2 6c, d dh p1 6h, d dh p2 5d, d dh p1 5s, d dh p2 Jc")
    assert hand.settle().winnings == [6, 7, 0]


def test_a_player_short_of_the_ante_wins_only_what_he_matched_unless_antes_are_dead():
    for are_dead, winnings in ((False, [6, 10, 0]), (True, [12, 4, 0])):
        hand = Hand(config(), [2, 100, 100], "AsAh KsKh QsQh", antes=[500] * 3, antes_are_dead=are_dead)
        assert hand.check_down(DRY_BOARD).settle().winnings == winnings


def test_an_uncalled_bet_is_returned_and_never_raked():
    table = config(stakes=blinds("0.50", 1), chip="0.01", rake={"percent": 5})
    hand = (
        Hand(table, [20, "5.50"], "AsAh KsKh").play("p2 cc, p1 cc, d db 2c7d9h, p1 cbr 6").check_down("Js3d").settle()
    )
    assert (hand.state.uncalled[0], hand.pots, hand.state.rake, hand.nets[0]) == (150, [11], 55, Decimal("4.95"))


def test_the_rake_is_rounded_down():
    table = config(stakes=blinds("0.10", "0.35"), chip="0.01", rake={"percent": 5})
    hand = Hand(table, [20, 20], "AsAh KsKh").play("p2 cc, p1 cc, d db 2c7d9h, p1 cbr 0.50, p2 f").settle()
    assert (hand.pots, hand.state.rake) == ([Decimal("0.70")], 3)


def three_all_in(holes="AsAh KsKh QsQh", **more):
    return unblinded([100, 200, 300], holes, **more).play("p1 cbr 100, p2 cbr 200").check_down(DRY_BOARD).settle()


@pytest.mark.parametrize("holes", ["AsAh KsKh QsQh", "QsQh AsAh KsKh", "QsQh KsKh AsAh"])
def test_the_cap_is_per_hand_not_per_pot(holes):
    hand = three_all_in(holes, rake=TEN_PERCENT)
    assert (hand.state.rake, sum(hand.nets)) == (500, -5)


@pytest.mark.parametrize(("source", "winnings"), [("main-pot", [295, 200, 0]), ("each-pot", [297, 198, 0])])
def test_the_rake_comes_from_the_main_pot_or_from_each(source, winnings):
    assert three_all_in(rake={**TEN_PERCENT, "taken_from": source}).winnings == winnings


@pytest.mark.parametrize(("caps", "rake"), [({2: 1, 3: 2, 4: 3}, 200), ({2: 1, 4: 3}, 100), ({"5+": 4}, 400)])
def test_the_cap_follows_the_number_of_players_dealt_in(caps, rake):
    assert three_all_in(rake={"percent": 10, "cap": caps}).state.rake == rake


@pytest.mark.parametrize(("levels", "rake"), [((10, 499, 500), 600), ((10, 499, 501), 300)])
def test_an_incremental_rake_takes_each_step_that_the_pot_reaches(levels, rake):
    steps = [{"pot": pot, "take": take} for pot, take in zip(levels, (1, 2, 3), strict=True)]
    assert three_all_in(rake={"method": "incremental", "steps": steps}).state.rake == rake


@pytest.mark.parametrize(("spared", "rake"), [(True, 0), (False, 200)])
@pytest.mark.parametrize(
    ("variant", "holes", "actions"),
    [
        ("holdem", "AsAh KsKh", "p2 cbr 10, p1 cbr 30, p2 f"),
        ("stud", "AsAh2c KsKh9c", "p1 cbr 10, p2 cbr 20, p1 f"),
        ("single-draw-27", "AsAh2c3c4c KsKh9c8c7c", "p2 cbr 10, p1 cbr 30, p2 f"),
    ],
)
def test_no_flop_no_drop_spares_a_hand_that_ends_in_the_first_round(variant, holes, actions, spared, rake):
    table = config(variant, rake={**TEN_PERCENT, "no_flop_no_drop": spared})
    assert Hand(table, [100, 100], holes).play(actions).settle().state.rake == rake


@pytest.mark.parametrize(("least_pot", "drop"), [(500, 200), (501, 0)])
def test_the_jackpot_drop_comes_after_the_rake_and_outside_its_cap(least_pot, drop):
    hand = three_all_in(rake=TEN_PERCENT, jackpot={"drop": 2, "min_pot": least_pot})
    assert (hand.state.rake, hand.state.jackpot_drop, hand.state.pot) == (500, drop, 500 + drop)


def test_a_share_of_a_huge_pot_does_not_wrap():
    amount, part, whole = 10**12 + 7, 10**12 - 11, 10**12 + 13
    assert share_of(amount, part, whole) == amount * part // whole
