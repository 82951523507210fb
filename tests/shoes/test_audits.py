"""Audits of baccarat and blackjack logs that the referee dealt."""

from fractions import Fraction

import pytest

import housesim
from tests.auditing.logs import audit, counts, found, without
from tests.shoes import referee

pytestmark = pytest.mark.slow


def baccarat(hands=400, commission=Fraction(1, 20), seed=1):
    rows, shoes = [], referee.shoes(8, seed)
    for hand in range(hands):
        if hand % 60 == 0:
            cards = next(shoes)
        player, banker = referee.coup(cards)
        for seat, bets in enumerate(
            ({"player_bet": 25, "tie": 5}, {"banker": 100}, {"banker": 40, "player_pair": 5}), 1
        ):
            shown = {"player_cards": " ".join(player), "banker_cards": " ".join(banker)}
            staked = dict.fromkeys(("player_bet", "banker", "tie", "player_pair"), 0) | bets
            who = {"hand": hand + 1, "shoe": hand // 60 + 1, "seat": seat, "player": f"P{seat}"}
            rows.append(who | shown | staked | {"paid": referee.baccarat_paid(player, banker, bets, commission)})
    return rows


def blackjack(hands=600, **rules):
    rows, shoes = [], referee.shoes(6, 1)
    for hand in range(hands):
        if hand % 15 == 0:
            cards = next(shoes)
        played = referee.blackjack_round(cards, rules, [referee.USUAL_CHART] * 3, insures=hand % 2)
        rows += [{"hand": hand + 1, "shoe": f"S{hand // 15}", **row} for row in played]
    return rows


def changed_lines(right, wrong):
    return [line for line, (one, other) in enumerate(zip(right, wrong, strict=True), 2) if one != other]


@pytest.mark.parametrize("left_out", [(), ("shoe",), ("seat",), ("hand", "shoe")])
@pytest.mark.parametrize("game", [baccarat, blackjack])
def test_an_honest_log_passes(game, left_out):
    rows = without(game(), *left_out)
    result = audit(rows, rules=game.__name__)
    assert (result["findings"], result["records"], result["status"]) == ([], counts(checked=len(rows)), "pass")
    assert result["statistics"]["win"]["status"] == ("as_expected" if game is baccarat else "not_checked")
    (tested,) = (each["message"] for each in result["coverage"] if each["check"] == "statistics")
    assert tested.startswith("The win and the deal" if game is baccarat else "The deal,")


def test_baccarats_expected_win_is_the_edge_on_the_bets():
    edges = 25 * 0.01235081 + 5 * 0.14359629 + 140 * 0.01057906 + 5 * 43 / 415
    assert audit(baccarat(), rules="baccarat")["statistics"]["win"]["expected"] == pytest.approx(400 * edges, rel=1e-5)


@pytest.mark.parametrize(
    ("game", "wrong", "cause"),
    [
        (baccarat, {"commission": 0}, "the commission is not taken"),
        (blackjack, {"blackjack_pays": "6/5"}, "naturals are paid 6 to 5"),
    ],
)
def test_wrong_payouts_are_found_and_their_cause_is_named(game, wrong, cause):
    result = audit(game(**wrong), rules=game.__name__)
    assert [line for _, line in found(result, "line")] == changed_lines(game(), game(**wrong))
    assert cause in result["diagnosis"][0]


def test_a_dealer_who_hits_soft_17():
    rows = blackjack(dealer_hits_soft_17=True)
    hands = [row["dealer_cards"].split() for row in rows]
    lines = [
        line for line, each in enumerate(hands, 2) if (17, True) in [referee.total(each[:n]) for n in range(len(each))]
    ]
    result = audit(rows, rules="blackjack")
    assert found(result, "line") == [("illegal_action", line) for line in lines]
    assert "the dealer hits soft 17" in result["diagnosis"][0]
    assert "stands on soft 17" in audit(blackjack(), rules="blackjack-6-to-5")["diagnosis"][0]


def hands(dealer, *played):
    return [
        {
            "hand": 1,
            "seat": 1,
            "split": split,
            "player_cards": cards,
            "dealer_cards": dealer,
            "main": 10,
            "insurance": 0,
        }
        | {"action": action, "paid": paid}
        for split, (cards, action, paid) in enumerate(played, 1)
    ]


EIGHT = ("8h Tc", "stand", 20)


@pytest.mark.parametrize(
    ("rules", "rows", "expected"),
    [
        ({}, hands("Td 6s", ("Th 9c", "stand", 20)), [("illegal_action", 2)]),
        ({}, hands("Td 7s 2c", ("Th 9c", "stand", 10)), [("illegal_action", 2)]),
        ({}, hands("Td 6s", ("Th 6c 9d", "bust", 0)), []),
        ({}, hands("Td", ("Th 6c 9d", "bust", 0)), []),
        ({}, hands("Td 7s", ("Th 6c 2d", "bust", 0)), [("conflicting_record", 2)]),
        ({}, hands("Td 7s", ("Th 6c 9d 2c", "bust", 0)), [("illegal_action", 2)]),
        ({}, hands("Td 7s", ("Ah Kc 9d", "stand", 20)), [("illegal_action", 2)]),
        ({}, hands("Td 7s", ("Ah 4c 6d 5s 2c", "stand", 20)), [("illegal_action", 2)]),
        ({}, hands("Td 7s", ("Ah 4c 7d 4s 2c", "stand", 20)), []),
        ({}, hands("Td 7s", ("Th 6c", "surrender", 5)), [("illegal_action", 2)]),
        ({"surrender": "late"}, hands("Td 7s", ("Th 6c", "surrender", 5)), []),
        ({"surrender": "late"}, hands("Td As", ("Th 6c", "surrender", 5)), [("overpaid", 2)]),
        ({"surrender": "late"}, hands("Td 7s", ("Th 4c 2d", "surrender", 5)), [("illegal_action", 2)]),
        ({}, hands("Td 7s", ("5h 3c Td", "double", 40)), []),
        ({}, hands("Td 7s", ("5h 3c Td", "double", 20)), [("underpaid", 2)]),
        ({}, hands("Td 7s", ("5h 3c 2d Td", "double", 40)), [("illegal_action", 2)]),
        ({"double_on": "9-11"}, hands("Td 7s", ("5h 3c Td", "double", 40)), [("illegal_action", 2)]),
        ({"double_after_split": False}, hands("Td 7s", EIGHT, ("8d 3c Td", "double", 40)), [("illegal_action", 3)]),
        ({}, hands("Td 7s", EIGHT, ("9d Tc", "stand", 20)), [("illegal_action", 3)]),
        ({"split_to": 2}, hands("Td 7s", EIGHT, EIGHT, EIGHT), [("illegal_action", 4)]),
        ({}, hands("Td 7s", *[("Ah 9c", "stand", 20)] * 3), [("illegal_action", 4)]),
        (
            {},
            hands("Td 7s", ("Ah Kc", "stand", 25), ("Ad 2c 5s", "stand", 20)),
            [("overpaid", 2), ("illegal_action", 3)],
        ),
        ({}, hands("Td As", ("8h 3c 9d", "double", 10), ("8d Tc", "stand", 10)), []),
        ({}, hands("Td As", ("8h 4c Td", "double", 10), ("8d Tc 9d", "bust", 10)), []),
        ({}, hands("Td As", ("8h 4c Td", "double", 0)), [("underpaid", 2)]),
        ({"hole_card": "none"}, hands("Td As", ("8h 3c 9d", "double", 0), ("8d Tc", "stand", 0)), []),
        ({}, [hands("Td 7s", EIGHT)[0] | {"insurance": 5}], [("illegal_wager", 2)]),
        ({}, [hands("Ad 6s", EIGHT)[0] | {"insurance": 6}], [("illegal_wager", 2)]),
        ({"decks": 2}, hands("8h 9s", EIGHT, ("8h Td", "stand", 20)), [("impossible_cards", 3)]),
        (
            {},
            [*hands("Td 7s", EIGHT), hands("Td 7s", EIGHT, ("8d Td", "stand", 200))[1] | {"main": 100}],
            [("illegal_wager", 3)],
        ),
        ({}, [row | {"insurance": 5} for row in hands("Ad 6s", EIGHT, EIGHT)], [("illegal_wager", 3)]),
        ({}, [hands("Td 7s", ("5h 6c 9d", "double", 40))[0] | {"double": 0}], [("conflicting_record", 2)]),
        ({}, [row | {"split": row["split"] - 1 or ""} for row in hands("Td 7s", *[("Ah Kc", "split", 20)] * 2)], []),
        ({"decks": 3}, hands("8h 9s", EIGHT, ("8h Td", "stand", 20)), []),
    ],
)
def test_each_fault_in_a_hand_of_blackjack(rules, rows, expected):
    result = audit(rows, rules={"game": "blackjack", "rules": rules})
    assert found(result, "line") == expected
    assert expected or result["status"] == "pass"


@pytest.mark.parametrize("total", [(), ("paid",)])
@pytest.mark.parametrize(("paid", "expected"), [(40, []), (20, [("underpaid", 2)])])
def test_the_main_bets_result_may_hold_the_doubles(total, paid, expected):
    rows = [row | {"main_paid": paid, "insurance_paid": 0} for row in hands("Td 7s", ("5h 3c Td", "double", paid))]
    result = audit(without(rows, *total), rules="blackjack")
    assert (found(result, "line"), result["records"]) == (expected, counts(checked=1))


def test_a_main_column_that_holds_the_double_is_named():
    rows = [row | {"main": row["main"] * (1 + (row["action"] == "double"))} for row in blackjack()]
    assert "should hold the opening bet alone" in audit(rows, rules="blackjack")["diagnosis"][0]


def test_a_void_that_cannot_be_judged_has_no_cost():
    assert audit(hands("Td 7s", ("Th 6c", "void", 10)), rules="blackjack")["voids"]["cost"] is None


def test_a_split_that_lacks_a_hand_is_not_checked():
    result = audit(hands("Td 7s", EIGHT, ("Ah Kc", "stand", 20))[1:], rules="blackjack")
    assert (result["findings"], result["records"]) == ([], counts(unchecked=1))


@pytest.mark.parametrize(
    ("player", "banker", "words"),
    [
        ("2h 3c", "Kd 7s", "the Player stood on 5, and must draw"),
        ("2h 4c Td", "Kd 7s", "the Player drew on 6, and must stand"),
        ("2h 3c Td", "Kd 8s", "the Player drew on 5 after a natural"),
        ("2h 3c 8d", "Kd 3s 4c", "the Banker drew on 3 against a third card of 8"),
        ("2h 5c", "Kd 5s", "the Banker stood on 5 against a Player who stood"),
    ],
)
def test_a_wrong_third_card(player, banker, words):
    paid = referee.baccarat_paid(player.split(), banker.split(), {"banker": 100})
    (finding,) = audit(
        [{"player_cards": player, "banker_cards": banker, "banker": 100, "paid": paid}], rules="baccarat"
    )["findings"]
    assert (finding["kind"], words in finding["message"]) == ("illegal_action", True)


def test_a_card_too_often_in_one_shoe():
    cards = {"player_cards": "4h 5c", "banker": 100, "paid": 0}
    rows = [
        {
            "hand": hand,
            "shoe": 1,
            **cards,
            "player_cards": f"4h 5{'cdhs'[hand % 4]}",
            "banker_cards": f"K{'cdhs'[hand % 4]} 3{'cdhs'[hand % 4]}",
        }
        for hand in range(1, 11)
    ]
    assert found(audit(rows, rules="baccarat"), "line") == [("impossible_cards", 10)]
    assert audit([row | {"shoe": row["hand"] // 8} for row in rows], rules="baccarat")["status"] == "pass"


def test_both_games_are_audited_together():
    result = audit(baccarat(), blackjack(), rules=["baccarat", "blackjack"])
    assert (result["status"], [each["game"] for each in result["games"]]) == ("pass", ["baccarat", "blackjack"])


def test_each_shoe_may_number_its_hands_anew():
    rows = [row | {"hand": (row["hand"] - 1) % 60 + 1} for row in baccarat() if row["hand"] != 67]
    result = audit(rows, rules="baccarat")
    assert (found(result, "hand"), result["records"]) == ([("gap", "2-7")], counts(checked=len(rows)))


def test_a_column_called_player_is_not_silently_taken_for_the_patron():
    rows = [row | {"player": row["player_bet"]} for row in baccarat(hands=20)]
    with pytest.raises(housesim.InputError, match="no column for player_bet"):
        audit(without(rows, "player_bet"), rules="baccarat")
    assert audit(without(rows, "player_bet"), rules="baccarat", columns={"player_bet": "player"})["status"] == "pass"


def test_a_numbered_hand_alone_is_half_a_split_where_other_hands_have_no_number():
    whole = [hands("Td 7s", EIGHT)[0] | {"hand": number, "split": ""} for number in (2, 3)]
    result = audit([*hands("Td 7s", ("Ah Kc", "stand", 20)), *whole], rules="blackjack")
    assert (result["findings"], result["records"]) == ([], counts(checked=2, unchecked=1))


@pytest.mark.parametrize(("first", "checked", "expected"), [(10, 0, []), (20, 2, ["overpaid", "underpaid"])])
def test_a_refund_on_the_other_hand_of_a_split_is_no_accusation(first, checked, expected):
    result = audit(hands("Td As", ("8h Tc", "stand", first), ("8d Tc", "stand", 0)), rules="blackjack")
    assert sorted(each["kind"] for each in result["findings"]) == expected
    assert result["records"] == counts(checked=checked, unchecked=2 - checked)


def test_a_long_log_with_gaps_is_not_called_too_short():
    rows = [row | {"paid": ""} if number % 10 == 0 else row for number, row in enumerate(blackjack())]
    notes = " ".join(audit(rows, rules="blackjack")["notes"])
    assert "The win was not tested" in notes
    assert "Too little data" not in notes
