"""Each kind of fault is planted in a sound hand, and exactly that fault is found."""

from decimal import Decimal

import pytest

from tests.histories.hands import FORMATS, OHH, PHH, STARS, phh, raked, stars
from tests.histories.support import FIVE_PERCENT, Audit, changed, line_of

each_format = pytest.mark.parametrize("name", FORMATS)


def planted(name, **pairs):
    return changed(FORMATS[name], *pairs[name])


@each_format
@pytest.mark.parametrize("rules", [None, FIVE_PERCENT])
def test_the_sound_hand_passes(name, rules):
    audit = Audit(FORMATS[name], rules=rules).passes()
    assert audit.result.rake == {"USD": 300}
    assert audit.ledger("recorded") == audit.ledger("due")
    assert audit.ledger("recorded")["accounts"]["players"] == -audit.ledger("due")["house_win"] == Decimal("-3.00")


@each_format
def test_a_cent_too_much(name):
    text = planted(
        name, stars=("$60", "$60.01"), phh=("210]", "210.01]"), ohh=('"win_amount": 60', '"win_amount": 60.01')
    )
    text = changed(text, "finishing", "_rake = 3\nfinishing") if name == "phh" else text
    audit = Audit(text, rules=FIVE_PERCENT)
    assert audit.money == [("overpaid", "Bob", 6000, 6001)]
    assert audit.ledger("recorded")["accounts"]["table:pot"] == Decimal("-0.01")
    assert audit.ledger("due")["accounts"]["table:pot"] == 0


@each_format
@pytest.mark.parametrize("rules", [None, FIVE_PERCENT])
def test_the_side_pot_goes_to_the_loser(name, rules):
    text = planted(
        name,
        stars=("Bob collected", "Cy collected"),
        phh=("0, 58, 210]", "60, 58, 150]"),
        ohh=('"player_id": 3, "win', '"player_id": 6, "win'),
    )
    audit = Audit(text, rules=rules)
    assert audit.money == [("overpaid", "Cy", 0, 6000), ("underpaid", "Bob", 6000, 0)]
    assert "wins side pot 1" in audit.messages
    assert {(row["hand"], row["currency"], row["line"]) for row in audit.rows} == {("1001", "USD", 1)}


@each_format
def test_a_rake_over_the_cap(name):
    text = planted(
        name,
        stars=("$58", "$57", "Rake $3", "Rake $4"),
        phh=("58, 210", "57, 210"),
        ohh=('"rake": 3', '"rake": 4', "58", "57"),
    )
    Audit(text).passes()
    audit = Audit(text, rules=FIVE_PERCENT)
    assert audit.money == [("wrong_rake", "rake", 300, 400)]
    assert (audit.ledger("recorded")["house_win"], audit.ledger("due")["house_win"]) == (4, 3)
    assert audit.ledger("due")["accounts"]["players"] == -3


@each_format
def test_a_card_twice(name):
    text = planted(name, stars=("Jc", "Ks"), phh=("Jc", "Ks"), ohh=("Jc", "Ks"))
    audit = Audit(text)
    assert audit.kinds == ["impossible_cards"]
    assert "Ks has already been dealt" in audit.messages


@each_format
def test_a_card_shown_that_was_not_dealt(name):
    text = planted(
        name,
        stars=("shows [Ks Kd]", "shows [Ks Kh]"),
        phh=("p4 sm -", "p4 sm KsKh"),
        ohh=('"Shows Cards", "amount": 0, "cards": ["Ks", "Kd"]', '"Shows Cards", "cards": ["Ks", "Kh"]'),
    )
    audit = Audit(text)
    assert audit.kinds == ["impossible_cards"]
    assert "Bob shows Ks Kh, but the cards dealt were Ks Kd" in audit.messages


@each_format
def test_a_turn_that_is_skipped(name):
    text = planted(
        name,
        stars=("Cy: checks\n", ""),
        phh=("9h', 'p2 cc',", "9h',"),
        ohh=('6, "action": "Check', '3, "action": "Check'),
    )
    audit = Audit(text)
    assert audit.kinds == ["illegal_action"]
    assert "it is Cy's turn" in audit.messages


@pytest.mark.parametrize(
    ("old", "new", "kind", "words"),
    [
        ("Bob: calls $20", "Bob: calls $19", "illegal_action", "a call here is $20.00"),
        ("Bob: calls $20", "Bob: checks", "illegal_action", "a call here is $20.00"),
        ("Cy: checks", "Cy: calls $5", "illegal_action", "there is nothing to call"),
        ("Cy: checks", "Dee: checks", "illegal_action", "that player has folded"),
        ("Bob: bets $40", "Bob: bets $400", "illegal_action", "only enough for $180.00"),
        ("[2c 7d 9h] [3s]", "[2c 7d 8h] [3s]", "impossible_cards", "restated as [2c 7d 8h]"),
        ("Board [2c 7d 9h 3s Jc]", "Board [2c 7d 9h 3s Js]", "impossible_cards", "the summary gives the board"),
        ("Ann showed [As Ad]", "Ann showed [As Ah]", "impossible_cards", "the cards dealt were As Ad"),
        ("Ann: shows [As Ad]", "Ann: shows [As As]", "impossible_cards", "As has already been dealt"),
        ("Dealt to Bob [Ks Kd]", "Dealt to Bob [Ks Kd 4c]", "impossible_cards", "no card is due"),
    ],
)
def test_a_fault_is_found_at_its_own_line(old, new, kind, words):
    audit = Audit(changed(STARS, old, new))
    assert [(row["kind"], row["line"]) for row in audit.rows] == [(kind, line_of(STARS, old))]
    assert words in audit.messages
    assert audit.result.rake == {"USD": 300}


@pytest.mark.parametrize(
    ("text", "expected", "actual"),
    [
        (changed(STARS, "Total pot $121", "Total pot $122"), 12100, 12200),
        (changed(STARS, "won ($58)", "won ($57)"), 5800, 5700),
        (changed(STARS, "Main pot $58. Side pot $60", "Main pot $57. Side pot $61"), 6000, 6100),
        (changed(STARS, "Side pot $60", "Side pot $50"), 11800, 10800),
        (changed(OHH, '"amount": 60,', '"amount": 65,'), 12100, 12600),
        (PHH + "winnings = [0, 0, 58, 65]\n", 6000, 6500),
    ],
)
def test_a_record_that_disagrees_with_itself(text, expected, actual):
    assert [(kind, *rest) for kind, _, *rest in Audit(text).money] == [("conflicting_record", expected, actual)]


def test_an_uncalled_bet_that_is_returned_short():
    assert Audit(changed(STARS, "Uncalled bet ($10)", "Uncalled bet ($9)")).money == [("underpaid", "Bob", 6000, 5900)]


def test_a_pot_paid_before_the_play_is_over():
    text = changed(raked(1, 20, 100), "B: folds\n", "")
    assert Audit(text).kinds == ["illegal_action"]


def test_a_wrong_blind_is_a_finding_and_is_settled_as_posted():
    text = changed(STARS, "small blind $1", "small blind $2", "$58", "$59", "$121", "$122")
    assert Audit(text).money == [("illegal_wager", "Dee", 100, 200)]


def test_an_ante_that_is_not_the_tables():
    play = """A: posts the ante 5; B: posts the ante 5; C: posts the ante 4; A: posts small blind 10
        B: posts big blind 20; *** HOLE CARDS ***; C: folds; A: folds; B collected 34 from pot"""
    text = stars("Hold'em No Limit (10/20)", dict.fromkeys("ABC", 500), play, "34 | Rake 0")
    assert Audit(text).money == [("illegal_wager", "C", 500, 400)]


@pytest.mark.parametrize(
    ("variant", "raises", "words"),
    [
        ("NT", [3], "at least 4.00"),
        ("PO", [7], "at most 6.00"),
        ("FT", [5], "is to 4.00"),
        ("FT", [4, 6, 8, 10], "capped at 4 bets"),
    ],
)
def test_a_raise_of_the_wrong_size_stands_and_the_pot_is_still_checked(variant, raises, words):
    hole = "????????" if variant == "PO" else "????"
    bets = "".join(f"p{2 - turn % 2} cbr {total}, " for turn, total in enumerate(raises))
    loser, lost = (1, 2) if len(raises) == 1 else (2, raises[-2])
    stacks = [100 - lost, 100 + lost] if loser == 1 else [100 + lost, 100 - lost]
    hand = {"stacks": [100, 100], "actions": f"d dh p1 {hole}, d dh p2 {hole}, {bets}p{loser} f", "variant": variant}
    audit = Audit(phh(**hand, finishing_stacks=stacks))
    assert (audit.kinds, words in audit.messages) == (["illegal_action"], True)
    assert Audit(phh(**hand, finishing_stacks=[stack + 1 for stack in stacks])).kinds[1:] == ["overpaid"] * 2


def test_the_rules_may_allow_more_bets():
    actions = "d dh p1 ????, d dh p2 ????, p2 cbr 4, p1 cbr 6, p2 cbr 8, p1 cbr 10, p2 f"
    text = phh([100, 100], actions, "FT", finishing_stacks=[108, 92])
    Audit(text, rules={"game": "poker", "rules": {"most_bets": 5}}).passes()
    Audit(text + "_most_bets = 5\n").passes()


def test_only_the_rake_is_wrong_when_the_players_got_what_the_schedule_gives():
    assert Audit(changed(STARS, "Rake $3", "Rake $2"), rules=FIVE_PERCENT).money == [("wrong_rake", "rake", 300, 200)]


def test_chips_that_vanish_from_a_losers_stack_are_not_rake():
    audit = Audit(changed(PHH, "[99, 0,", "[94, 0,"))
    assert (audit.money, audit.result.rake) == ([("underpaid", "Dee", 0, -500)], {"USD": 300})


def test_a_low_that_is_not_paid():
    actions = """d dh p1 Ac2dJhJs, d dh p2 KhKdQsQc, p2 cc, p1 cc, d db 3c5d8h, p1 cc, p2 cc, d db Ks, p1 cc, p2 cc,
        d db 9c, p1 cc, p2 cc, p1 sm -, p2 sm -"""
    Audit(phh([100, 100], actions, "FO/8", winnings=[2, 2])).passes()
    audit = Audit(phh([100, 100], actions, "FO/8", winnings=[0, 4]))
    assert audit.money == [("overpaid", "p2", 200, 400), ("underpaid", "p1", 200, 0)]
    assert "wins the low half of the pot" in audit.messages
