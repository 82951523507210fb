import pytest

from housesim.games.poker.kernel.state import Move, Phase
from tests.poker.support import Hand, blinds, config, money

HOLES = "2c2d 3c3d 4c4d 5c5d 6c6d 7c7d"


def holdem(stacks, betting="no-limit", stakes=None, **forced):
    return Hand(config(betting=betting, stakes=stakes), stacks, " ".join(HOLES.split()[: len(stacks)]), **forced)


def stud(holes, variant="stud", stacks=None, **more):
    return Hand(config(variant, **more), stacks or [500] * len(holes.split()), holes)


def test_the_first_round_starts_left_of_the_big_blind_who_has_the_option():
    hand = holdem([100] * 3)
    assert hand.refusal("p1 cc") == "it is player 3's turn"
    assert hand.play("p3 cc, p1 cc").actor == 2
    assert hand.play("p2 cbr 4, p3 cc, p1 cc, d db AsKsQs").actor == 1


def test_heads_up_the_button_acts_first_only_in_the_first_round():
    hand = holdem([100, 100])
    assert (hand.actor, hand.nets) == (2, [-2, -1])
    assert hand.play("p2 cc, p1 cc, d db AsKsQs").actor == 1


def test_a_straddle_acts_last_and_sets_the_least_raise():
    hand = holdem([100] * 4, blinds=[100, 200, 400])
    assert (hand.actor, hand.raise_range[0]) == (4, 8)
    assert hand.play("p4 cc, p1 cc, p2 cc").actor == 3


def test_a_short_big_blind_does_not_lower_the_price():
    assert holdem([100, 4, 100], stakes=blinds(5, 10)).play("p3 cc, p1 cc").nets == [-10, -4, -10]


def test_check_raising_is_allowed():
    hand = holdem([100, 100]).play("p2 cc, p1 cc, d db AsKsQs, p1 cc, p2 cbr 4, p1 cbr 12")
    assert hand.nets == [-14, -6]


def test_a_limit_hand_at_two_four_costs_at_most_48():
    hand = holdem([100, 100], "limit").play("p2 cbr 4, p1 cbr 6, p2 cbr 8")
    assert hand.refusal("p1 cbr 10") == "the round is capped at 4 bets"
    hand.play("p1 cc")
    for board, bet in (("AsKsQs", 2), ("9h", 4), ("8h", 4)):
        hand.play(f"d db {board}")
        assert hand.refusal(f"p1 cbr {bet + 1}") == f"a bet or raise here is to ${bet}.00"
        hand.play(f"p1 cbr {bet}, p2 cbr {2 * bet}, p1 cbr {3 * bet}, p2 cbr {4 * bet}, p1 cc")
    assert (hand.nets, hand.state.phase) == ([-48, -48], Phase.READY_TO_SETTLE)


def limit_flop(short_stack):
    return holdem([200, short_stack, 200], "limit", blinds(5, 10)).play("p3 cc, p1 cc, p2 cc, d db AsKsQs, p1 cbr 10")


def test_in_limit_an_all_in_of_half_a_bet_counts_as_a_bet():
    assert limit_flop(25).play("p2 cbr 15, p3 cc").play("p1 cbr 25").actor == 3


def test_in_limit_an_all_in_under_half_a_bet_does_not_reopen_but_may_be_completed():
    assert "does not reopen" in limit_flop(24).play("p2 cbr 14, p3 cc").refusal("p1 cbr 20")
    assert limit_flop(24).play("p2 cbr 14, p3 cbr 20").raise_range == (30, 30)


def test_a_no_limit_raise_is_at_least_the_last_full_raise():
    hand = holdem([500] * 3, stakes=blinds(10, 20)).play("p3 cbr 40")
    assert hand.raise_range == (60, 500)
    assert hand.refusal("p1 cbr 59") == "a bet or raise here is to at least $60.00"
    assert hand.refusal("p1 cbr 501") == "the player has only enough for $500.00"


def test_a_short_all_in_does_not_reopen_the_betting_to_those_who_have_acted():
    hand = holdem([5000, 5000, 5000, 5000, 520], stakes=blinds(50, 100)).play("p3 cbr 400, p4 cc, p5 cbr 520, p1 f")
    assert hand.raise_range[0] == 820
    assert "does not reopen" in hand.play("p2 cc").refusal("p3 cbr 820")
    assert "does not reopen" in hand.play("p3 cc").refusal("p4 cbr 5000")


def test_short_all_ins_that_add_up_to_a_full_raise_reopen_the_betting():
    hand = holdem([5000, 5000, 5000, 550, 700], stakes=blinds(50, 100))
    assert hand.play("p3 cbr 400, p4 cbr 550, p5 cbr 700, p1 f, p2 cc, p3 cbr 1000").actor == 2


def test_a_short_all_in_that_opens_a_round_does_not_reopen_it_to_a_player_who_checked():
    hand = holdem([200, 13, 200], stakes=blinds(5, 10)).play("p3 cc, p1 cc, p2 cc, d db AsKsQs, p1 cc, p2 cbr 3, p3 cc")
    assert "does not reopen" in hand.refusal("p1 cbr 13")


def test_the_pot_limit_is_a_call_plus_the_pot_after_it():
    hand = holdem([500] * 4, "pot-limit", blinds(2, 4)).play("p3 cc")
    assert hand.refusal("p4 cbr 19") == "a bet or raise here is to at most $18.00"
    assert hand.play("p4 cbr 18, p1 f, p2 cc").raise_range[1] == 74


def test_pot_limit_raises_have_no_cap():
    hand = holdem([10**6] * 3, "pot-limit", blinds(25, 50))
    assert hand.raise_range[1] == 175
    assert hand.play("p3 cbr 175").raise_range[1] == 575
    assert holdem([10**6] * 4, "pot-limit", blinds(25, 50)).play("p3 cbr 175").raise_range[1] == 600
    assert hand.play("p1 cbr 300, p2 cbr 425, p3 cbr 550, p1 cbr 675, p2 cbr 800").actor == 3


def test_nobody_may_raise_a_player_who_is_all_in():
    assert holdem([100, 30]).play("p2 cbr 30").refusal("p1 cbr 60") == "no other player has chips to call a raise"


def test_a_raise_may_stop_at_what_the_opponent_has_left():
    assert holdem([100, 13], "limit", blinds(5, 10)).play("p2 cc, p1 cbr 13, p2 cc").nets == [-13, -13]


def test_the_lowest_card_by_suit_brings_in():
    assert stud("KsKh2d QsQh2c JsJhAs").actor == 2


def test_in_razz_the_highest_card_by_suit_brings_in_and_aces_are_low():
    assert stud("2s2hKh 3s3hKs 4s4hAd", "razz").actor == 2


def test_the_bring_in_may_complete_but_not_fold():
    hand = stud("KsKh2d QsQh9c JsJhAs")
    assert hand.refusal("p1 f") == hand.refusal("p1 cc") == "the player must bring in or complete"
    assert hand.raise_range == (10, 10)


def test_a_bring_in_that_is_only_called_has_no_option():
    assert stud("KsKh2d QsQh9c JsJhAs").play("p1 pb, p2 cc, p3 cc").state.phase == Phase.DEALING


def test_the_completion_is_the_first_of_four_bets():
    hand = stud("KsKh2d QsQh9c JsJhAs").play("p1 pb, p2 cc, p3 cbr 10, p1 cbr 20, p2 cbr 30, p3 cbr 40")
    assert "capped" in hand.refusal("p1 cbr 50")


def test_the_bring_in_passes_over_a_player_who_is_all_in_for_the_ante():
    assert stud("KsKh2d QsQh9c JsJhAs", stacks=[1, 100, 100]).actor == 2


def fourth_street(variant, **more):
    hand = stud("KsKh2d QsQh9c JsJhAs", variant, **more)
    return (
        hand.play(f"p{hand.actor} pb")
        .play(f"p{hand.actor} cc")
        .play(f"p{hand.actor} cc, d dh p1 3c, d dh p2 9d, d dh p3 Kd")
    )


@pytest.mark.parametrize(("variant", "opener"), [("stud", 2), ("stud-8", 2), ("razz", 1)])
def test_the_best_hand_showing_opens_the_later_streets(variant, opener):
    assert fourth_street(variant).actor == opener


def test_an_open_pair_on_fourth_street_allows_either_bet_in_stud_high_alone():
    assert fourth_street("stud").refusal("p2 cbr 15") == "a bet or raise here is to $10.00 or $20.00"
    assert fourth_street("stud").play("p2 cbr 10").raise_range == (20, 30)
    assert fourth_street("stud").play("p2 cbr 20").raise_range == (40, 40)
    assert fourth_street("stud-8").raise_range == (10, 10)
    assert fourth_street("stud", rules={"open_pair_doubles": False}).raise_range == (10, 10)


def test_stud_bets_ten_for_two_rounds_and_twenty_for_three():
    assert list(map(money, stud("KsKh2d QsQh9c").state.rules.bet_size)) == [10, 10, 20, 20, 20]


def test_when_the_low_card_is_all_in_for_the_ante_the_others_bring_in_or_fold():
    hand = stud("KsKh2d QsQh9c JsJhAs TsThKd", stacks=[1, 100, 100, 100]).play("p2 f")
    assert hand.refusal("p3 cc") == "the player must bring in or complete"
    assert hand.play("p3 pb, p4 cc").nets == [-1, -1, -6, -6]


def test_a_completion_reopens_the_betting_however_large_the_bring_in():
    hand = stud("KsKh2d QsQh9c", stakes={"bring_in": 8, "small_bet": 10})
    assert hand.play("p1 pb, p2 cbr 10, p1 cbr 20").actor == 2


def test_in_limit_a_player_who_faces_under_half_a_bet_may_not_raise_again():
    hand = holdem([200, 24, 200, 25], "limit", blinds(5, 10)).play("p3 cc, p4 cc, p1 cc, p2 cc, d db AsKsQs")
    assert "does not reopen" in hand.play("p1 cbr 10, p2 cbr 14, p3 cc, p4 cbr 15, p1 cc").refusal("p3 cbr 25")


def test_heads_up_with_equal_blinds_the_button_still_acts_first():
    assert holdem([100, 100], stakes=blinds(2, 2)).actor == 2


def test_a_move_that_is_no_bet_is_refused():
    with pytest.raises(ValueError, match="not a fold, a call"):
        holdem([100] * 3).given.act(2, Move.SHOW, -500)
