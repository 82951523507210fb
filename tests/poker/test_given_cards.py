"""The machine takes recorded hands: given cards, some of them unknown."""

import pytest

from housesim.games.poker.kernel.state import Phase
from housesim.games.poker.scripted_hand import IllegalMoveError, cards_of, names_of
from tests.poker.support import Hand, config


def showdown(holes):
    return Hand(config(), [10, 10], holes).play("p2 cbr 10").check_down("2c7d9hJs3d")


def test_unknown_cards_do_not_matter_to_a_hand_that_ends_in_a_fold():
    assert Hand(config(), [10, 10], "???? ????").play("p2 f").settle().nets == [1, -1]


def test_unknown_cards_may_be_shown():
    assert showdown("???? Ks??").play("p1 sm AsAh, p2 sm KhKs, p1 sm AsAh").settle().nets == [10, -10]


def test_a_showdown_with_unknown_cards_is_not_guessed():
    with pytest.raises(IllegalMoveError, match="not known"):
        showdown("AsAh ????").settle()


def test_a_mucked_hand_loses_however_strong():
    assert showdown("AsAh ????").play("p1 sm").settle().nets == [-10, 10]


def test_a_shown_card_must_be_one_that_could_have_been_dealt():
    assert showdown("AsAh KsKh").refusal("p1 sm Ad") == "the player was not dealt that card"
    assert showdown("AsAh ????").refusal("p2 sm Js") == "that card has already been dealt"


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("d dh p2 As", "that card has already been dealt"),
        ("d dh p2 2c", "that card is not in this game's deck"),
        ("d dh p1 Kd", "no card is due there"),
        ("d db Kd", "no card is due there"),
        ("d dh p3 Kd", "that player is not in the hand"),
        ("p2 cc", "cards are still to be dealt"),
    ],
)
def test_an_illegal_deal_is_explained(action, reason):
    assert Hand(config("short-deck"), [10, 10], "AsAh").refusal(action) == reason


def test_with_an_unknown_up_card_anybody_may_bring_in():
    assert Hand(config("stud"), [50] * 3, "????2c ?????? ????9d").play("p2 pb").actor == 3


def drawing(holes):
    return Hand(config("triple-draw-27"), [50, 50], holes).play("p2 cc, p1 cc")


def test_a_draw_replaces_known_and_unknown_cards():
    hand = drawing("2c3c4dKsKh ??????????").play("p1 sd KsKh, p2 sd ??Qd, d dh p1 5h7s, d dh p2 ??8c")
    assert names_of(cards_of(hand.state, 0)) == ("2c", "3c", "4d", "5h", "7s")
    assert names_of(cards_of(hand.state, 1)) == ("??", "??", "??", "??", "8c")
    assert hand.state.phase == Phase.BETTING


def test_a_discard_must_be_held_and_cannot_come_straight_back():
    assert drawing("2c3c4dKsKh ??????????").refusal("p1 sd Kd") == "the player was not dealt that card"
    hand = drawing("2c3c4dKsKh ??????????").play("p1 sd Ks, p2 sd")
    assert hand.refusal("d dh p1 Ks") == "that card has already been dealt"


@pytest.mark.parametrize(("folds", "own_cards", "common_cards"), [(0, 6, 1), (1, 6, 1), (4, 7, 0)])
def test_stud_deals_a_common_card_when_the_deck_cannot_serve_everybody(folds, own_cards, common_cards):
    hand = Hand(config("stud"), [50] * 8, " ".join(["??????"] * 8)).play("p1 pb")
    while hand.state.phase != Phase.READY_TO_SETTLE:
        waiting = [player + 1 for player in range(8) if hand.state.awaiting_cards >> player & 1]
        if hand.state.phase == Phase.BETTING:
            hand.play(f"p{hand.actor} {'f' if hand.state.street == 3 and hand.actor <= folds else 'cc'}")
        else:
            hand.play(f"d dh p{waiting[0]} ??" if waiting else "d db ??")
    assert (hand.state.card_count[7], hand.state.board_count) == (own_cards, common_cards)


def test_a_deal_with_one_bad_card_deals_none():
    hand = Hand(config(), [10, 10], "AsAh KsKh").play("p2 cc, p1 cc")
    assert hand.refusal("d db 2c3cAs") == "that card has already been dealt"
    assert hand.play("d db 2c3c4c").state.board_count == 3


def test_an_unknown_card_cannot_turn_out_to_be_one_that_was_folded():
    hand = Hand(config("draw"), [50] * 3, "?????????? AhKhQhJhTh 2c3c4c5c7d").play("p3 f, p1 cc, p2 cc")
    assert hand.refusal("p1 sd 2c") == "that card has already been dealt"
