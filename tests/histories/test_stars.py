"""PokerStars text, as sites really write it. Every pot here is worked out on paper."""

from datetime import datetime
from decimal import Decimal

import pytest

from tests.histories.hands import STARS, raked, stars
from tests.histories.support import FIVE_PERCENT, Audit, changed, line_of

HOLDEM = "Hold'em No Limit ($1/$2 USD)"
BLINDS = "A: posts small blind $1; B: posts big blind $2;"
HEADS_UP = {"B": "$50", "A": "$50"}
ALL_IN = f"{BLINDS} *** HOLE CARDS ***; A: raises $48 to $50 and is all-in; B: calls $48 and is all-in;"
BOARD = "*** FLOP *** [2h 7h 9h]; *** TURN *** [2h 7h 9h] [3s]; *** RIVER *** [2h 7h 9h 3s] [Jc]; *** SHOW DOWN ***;"


def table(names, stack="$100"):
    return dict.fromkeys(names, stack)


def pays_only(text, old, new):
    """The hand passes, and would not with another payment."""
    audit = Audit(text).passes()
    assert set(Audit(changed(text, old, new)).kinds) & {"overpaid", "underpaid"}
    return audit


@pytest.mark.parametrize(
    "name",
    ["a: b", "Bob: folds", "[Ah Kd]", "x (1 in chips)", "Seat 1", "Hand #7", "Dealt to", "=SUM(A1)", "身轻", "An"],
)
def test_odd_names(name):
    text = STARS.replace("Bob", name)
    Audit(text).passes()
    assert Audit(changed(text, "$60 from", "$61 from")).money == [("overpaid", name, 6000, 6100)]


@pytest.mark.parametrize(
    "line",
    [
        'Cy said, "Bob: folds"',
        'Eve [observer] said, "Bob collected $500 from pot"',
        'Cy said, "PokerStars Hand #9: Hold\'em No Limit ($1/$2 USD)"',
        'Cy said, "*** SUMMARY ***"',
        'Cy said, "{"ohh": 1}"',
        "$5bill joins the table at seat #2",
        "Cy has timed out while disconnected",
        "Eve: is sitting out",
    ],
)
def test_chat_and_notices_anywhere(line):
    heading, rest = STARS.split("\n", 1)
    Audit(f"{heading}\n" + rest.replace("\n", f"\n{line}\n")).passes()


@pytest.mark.parametrize("between", ["", "\n", "\n\n\n\n", "\n*********** # 2 **************\n", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_however_hands_are_divided(between, encoding):
    text = between.join(STARS.replace("1001", number).rstrip() for number in "123")
    Audit(text.replace("\n", " \r\n").encode(encoding)).passes(3)


@pytest.mark.parametrize(
    "heading",
    [
        "PokerStars Zoom Hand #1001:  Hold'em No Limit ($1/$2) - 2026/03/01 20:00:00 CET [2026/03/01 14:00:00 ET]",
        "Poker Hand #HD1001: Hold'em No Limit ($1.0/$2.0) - 2026/03/01 20:00:00",
        "PokerStars Home Game Hand #1001: {Club} Hold'em No Limit ($1/$2 USD) - 2026/03/01 - 20:00:00 (ET)",
        "Some Site Game #1001: 8-Game (Hold'em No Limit, $1/$2 USD) - 2026/03/01 20:00 UTC",
    ],
)
def test_first_lines(heading):
    text = heading + changed(STARS[STARS.index("\n") :], "$60 from", "$59 from")
    (row,) = Audit(text).rows
    assert (row["time"], row["table"], row["seat"], row["currency"]) == (datetime(2026, 3, 1, 20), "Lyra", 3, "USD")


def test_text_copied_from_a_web_page_or_a_terminal():
    Audit(STARS.replace(" ", "\xa0")).passes()
    Audit(STARS.replace("Bob", "\x1b[1;32mBob\x1b[0m")).passes()


def test_a_summary_that_is_cut_short_contradicts_nothing():
    Audit(STARS[: STARS.index("Seat 3: Bob (button)")]).passes()


def test_a_very_long_line_is_refused_by_its_line():
    audit = Audit(changed(STARS, "small blind $1", "small blind $" + "1" * 200_000 + " x"))
    assert [(row["kind"], row["line"]) for row in audit.rows] == [("unreadable", 7)]


def test_currencies_are_kept_apart():
    euros = changed(STARS, "$", "€", "USD", "EUR", "1001", "1002").encode("cp1252")
    audit = Audit(STARS, euros, rules=FIVE_PERCENT)
    assert audit.result.rake == {"USD": 300, "EUR": 300}
    assert audit.counts == {"checked": 1, "unchecked": 1}
    assert "played in EUR" in audit.messages


def test_dead_blinds_and_a_newcomers_post():
    play = f"""{BLINDS} C: posts small & big blinds $3; D: posts big blind $2; E: posts small blind $1
        *** HOLE CARDS ***; C: checks; D: raises $4 to $6; E: calls $6; A: folds; B: folds; C: folds
        *** FLOP *** [2c 7d 9h]; D: bets $5; E: folds; Uncalled bet ($5) returned to D; D collected $19 from pot"""
    pays_only(stars(HOLDEM, table("ABCDE"), play, "$19 | Rake $0"), "collected $19", "collected $18")


@pytest.mark.parametrize("post", ["posts straddle $4", "posts big blind $4", "straddle $4"])
def test_a_straddle_acts_last(post):
    play = f"{BLINDS} C: {post}; *** HOLE CARDS ***; D: folds; A: folds; B: folds; C collected $5 from pot"
    Audit(stars(HOLDEM, table("ABCD"), play, "$5 | Rake $0")).passes()


@pytest.mark.parametrize("notice", ["Cleo: sits out;", "Cleo will be allowed to play after the button;", ""])
def test_a_seated_player_who_is_not_dealt_in(notice):
    play = f"{BLINDS} {notice} *** HOLE CARDS ***; D: folds; A: folds; B collected $2 from pot"
    Audit(stars(HOLDEM, table(["A", "B", "Cleo", "D"]), play, "$2 | Rake $0")).passes()


def test_a_tournament_with_antes_a_short_blind_and_a_bounty():
    game = "Tournament #77, $5+$5+$1 USD Hold'em No Limit - Level IV (500/1,000)"
    play = f"""A: posts the ante 100; B: posts the ante 100; C: posts the ante 100; D: posts the ante 60 and is all-in
        A: posts small blind 500; B: posts big blind 700 and is all-in; *** HOLE CARDS ***; C: folds; A: calls 200
        {BOARD} A: shows [Qs Qd]; B: shows [Ks Kd]; B collected 1,520 from side pot; D: shows [As Ad]
        D collected 240 from main pot; B wins the $5 bounty for eliminating Z
        Z finished the tournament in 4th place and received $12.50."""
    text = stars(game, {"A": "9,000", "B": 800, "C": 4000, "D": 60}, play, "1760 Main pot 240. Side pot 1520. | Rake 0")
    text = changed(text, "4000 in chips)", "4000 in chips, $5 bounty) is sitting out")
    pays_only(text, "collected 240", "collected 400")
    assert Audit(text, rules=FIVE_PERCENT).passes().result.rake == {"chips": 0}


def test_a_cap_stands_for_the_stack():
    play = f"""{BLINDS} *** HOLE CARDS ***; A: raises $38 to $40 and has reached the $40 cap
        B: calls $38 and has reached the $40 cap; {BOARD} B: shows [Ks Kd]; A: mucks hand; B collected $80 from pot"""
    text = stars("Hold'em No Limit ($1/$2 - $40 Cap -  USD)", HEADS_UP, play, "$80 | Rake $0")
    Audit(text).passes()
    assert Audit(changed(text, "$38 to $40", "$39 to $41")).kinds == ["illegal_action"]


def test_a_board_run_twice():
    play = f"""{ALL_IN} *** FLOP *** [2h 7h 9h]; *** FIRST TURN *** [2h 7h 9h] [3s]
        *** FIRST RIVER *** [2h 7h 9h 3s] [Jc]; *** SECOND TURN *** [2h 7h 9h] [Kc]
        *** SECOND RIVER *** [2h 7h 9h Kc] [4d]; *** FIRST SHOW DOWN ***; B: shows [Ks Kd]; A: shows [As Ad]
        A collected $48.51 from pot; *** SECOND SHOW DOWN ***; B collected $48.50 from pot"""
    text = stars(HOLDEM, HEADS_UP, play, "$100 | Rake $2.99")
    text += "Hand was run twice\nFIRST Board [2h 7h 9h 3s Jc]\nSECOND Board [2h 7h 9h Kc 4d]\n"
    assert "odd chips" not in pays_only(text, "B collected", "A collected").notes
    assert Audit(text.replace("4d", "3s")).kinds == ["impossible_cards"]


def test_a_cash_out_is_paid_outside_the_pot():
    play = f"{ALL_IN} {BOARD} B: shows [Ks Kd]; A: shows [As Ad]; A cashed out the hand for $78 | Cash Out Fee $0.79"
    ledger = Audit(stars(HOLDEM, HEADS_UP, play, "$100 | Rake $3")).passes().ledger("recorded")
    assert (ledger["cash_outs"], ledger["house_win"], ledger["accounts"]["table:pot"]) == (19, 22, 0)
    twice = stars(HOLDEM, HEADS_UP, f"{play}; A collected $97 from pot", "$100 | Rake $3")
    assert Audit(twice).money == [("overpaid", "A", 0, 9700)]


@pytest.mark.parametrize(("size", "more_a", "more_b"), [(4, "", ""), (5, " Qs", " Kc"), (6, " Qs 6c", " Kc Kh")])
def test_omaha_plays_exactly_two_of_any_number(size, more_a, more_b):
    """A's one heart makes no flush, so B's kings win the high. A has the only low."""
    bets = "A: raises $4 to $6 and is all-in; B: calls $4 and is all-in"
    shows = f"A: shows [Ah 4c Td Jd{more_a}]; B: shows [Ks Kd Qd 9c{more_b}]"
    title, stacks = "Omaha" if size == 4 else f"{size} Card Omaha", table("BA", "$6")
    play = f"{BLINDS} *** HOLE CARDS ***; {bets}; {BOARD} {shows};"
    high = stars(f"{title} Pot Limit ($1/$2 USD)", stacks, f"{play} B collected $12 from pot", "$12 | Rake $0")
    pays_only(high, "B collected", "A collected")
    halves = f"{play} B collected $6 from pot; A collected $6 from pot"
    pays_only(stars(f"{title} Hi/Lo Pot Limit ($1/$2 USD)", stacks, halves, "$12 | Rake $0"), "A coll", "B coll")


def test_the_fifth_card_of_a_larger_omaha_plays():
    play = f"{ALL_IN} {BOARD} A: shows [Ah 4c Td Qd 5h]; B: shows [Ks Kd Qc 9c 9d]; A collected $100 from pot"
    pays_only(stars("5 Card Omaha No Limit ($1/$2 USD)", HEADS_UP, play, "$100 | Rake $0"), "A coll", "B coll")


STUD = """A: posts the ante $1; B: posts the ante $1; C: posts the ante $1; *** 3rd STREET ***; Dealt to A [Ah Ad 9c]
    Dealt to B [2c]; Dealt to C [2d]; B: brings in for $2; C: folds; A: raises $2 to $4; B: calls $2
    *** 4th STREET ***; Dealt to A [Ah Ad 9c] [4s]; Dealt to B [2c] [2h]; Pair on board - a double bet is allowed
    B: bets $8; A: calls $8 and is all-in; *** 5th STREET ***; Dealt to A [Ah Ad 9c 4s] [5s]; Dealt to B [2c 2h] [Jd]
    *** 6th STREET ***; Dealt to A [Ah Ad 9c 4s 5s] [Td]; Dealt to B [2c 2h Jd] [7c]
    *** RIVER ***; Dealt to A [Ah Ad 9c 4s 5s Td] [Kc]; *** SHOW DOWN ***; B: shows [Qs 3d 2c 2h Jd 7c 8h]
    A: shows [Ah Ad 9c 4s 5s Td Kc]; A collected $27 from pot"""


def test_stud():
    text = stars("7 Card Stud Limit ($4/$8 USD)", {"A": "$13", "B": "$99", "C": "$99"}, STUD, "$27 | Rake $0")
    pays_only(text, "A collected", "B collected")
    assert "it is B's turn" in Audit(changed(text, "B: brings", "C: brings")).messages
    assert Audit(changed(text, "[Qs 3d 2c", "[Qs 3d 2s")).kinds == ["impossible_cards"]
    assert Audit(changed(text, "B [2c 2h] [Jd]", "B [2c 2s] [Jd]")).kinds == ["impossible_cards"]
    assert "it is A's turn" in Audit(changed(text, "7 Card Stud", "Razz")).messages


@pytest.mark.parametrize(("game", "winner"), [("5 Card Draw", "A"), ("Single Draw 2-7 Lowball", "B")])
def test_a_draw_with_no_heading_of_its_own(game, winner):
    play = f"""{BLINDS} *** DEALING HANDS ***; Dealt to B [7c 5d 4h Kc Qd]; A: calls $1; B: checks
        B: discards 2 cards [Kc Qd]; Dealt to B [7c 5d 4h] [3s 2s]; A: discards 1 card; B: checks; A: checks
        *** SHOW DOWN ***; B: shows [7c 5d 4h 3s 2s]; A: shows [9c 9d Jh Th 8s]; {winner} collected $4 from pot"""
    text = stars(f"{game} No Limit ($1/$2 USD)", HEADS_UP, play, "$4 | Rake $0")
    pays_only(text, f"{winner} collected", f"{'AB'.strip(winner)} collected")
    assert Audit(changed(text, "Th 8s", "Th Kc")).kinds == ["impossible_cards"]


def test_a_site_allows_a_raise_that_nobody_can_call():
    play = f"""{BLINDS} *** HOLE CARDS ***; C: raises $18 to $20 and is all-in; A: raises $18 to $38; B: folds
        Uncalled bet ($18) returned to A; {BOARD} A: shows [As Ad]; C: shows [Ks Kd]; A collected $42 from pot"""
    Audit(stars(HOLDEM, {"A": "$99", "B": "$15", "C": "$20"}, play, "$42 | Rake $0")).passes()


@pytest.mark.parametrize("stakes", ["$2/$4", "$1/$2"])
def test_limit_stakes_as_bets_or_as_blinds(stakes):
    play = f"{BLINDS} *** HOLE CARDS ***; A: raises $2 to $4; B: folds; A collected $4 from pot"
    Audit(stars(f"Hold'em Limit ({stakes} USD)", HEADS_UP, play, "$4 | Rake $0")).passes()


def test_a_jackpot_drop_is_not_the_houses():
    text = changed(STARS, "$58", "$57", "Rake $3", "Rake $3 | Jackpot $1 | Bingo $0")
    ledger = Audit(text, rules=FIVE_PERCENT | {"jackpot": {"drop": 1}}).passes().ledger("recorded")
    assert (ledger["house_win"], ledger["jackpot_fund"]) == (Decimal(3), Decimal(1))
    assert Audit(text, rules=FIVE_PERCENT).money == [("wrong_rake", "jackpot_drop", 0, 100)]


def test_a_canceled_hand_pays_back_no_more_than_was_posted():
    text = stars(HOLDEM, {"A": "$50"}, "A: posts small blind $1; Z: is sitting out; Hand cancelled", "")
    text = text.replace("Total pot ", "Seat 1: A (button) collected ($0)")
    Audit(text).passes()
    assert Audit(changed(text, "($0)", "($5)")).money == [("overpaid", "A", 100, 500)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (STARS[: STARS.index("Bob: bets")], "stops part-way"),
        (STARS[: STARS.index("Ann collected")], "does not say what was paid"),
        (changed(STARS, "Hold'em", "Courchevel"), "is not known"),
        (changed(STARS, "Dee: folds", "Dee: folds\nSplash added : total $5"), "moves money"),
        (
            changed(STARS, "Cy: shows [Qs Qd] (a pair of Queens)\n", "", "showed [Qs Qd] and lost", "lost"),
            "cannot be told",
        ),
    ],
)
def test_what_cannot_be_checked_is_no_pass(text, words):
    audit = Audit(text)
    assert (audit.kinds, audit.counts, words in audit.messages) == (["unchecked"], {"unchecked": 1}, True)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Bob: calls $20", "Bob: calls $2O", "'$2O' is no amount in USD"),
        ("Bob: calls $20", "Bob: calls €20", "no amount in USD"),
        ("Bob: calls $20", "Bob: calls $20.001", "finer than 0.01"),
        ("Bob: calls $20", "Rob: calls $20", "has no seat"),
        ("[2c 7d 9h]\n", "[2c 7d 9x]\n", "cannot be read as cards"),
        ("Seat 4: Dee (", "Seat 4: Bob (", "two seats"),
        ("| Rake $3", "| Rake", "cannot be read as the pot and the rake"),
        ("2026/03/01", "2026/13/01", "is no date"),
    ],
)
def test_one_bad_hand_does_not_stop_the_rest(old, new, words):
    first = raked(1, 20, 100)
    audit = Audit(first + changed(STARS, old, new) + raked(2, 20, 100))
    assert audit.counts == {"checked": 2, "rejected": 1}
    assert [(row["kind"], row["hand"], row["line"]) for row in audit.rows] == [
        ("unreadable", "1001", first.count("\n") + line_of(STARS, old))
    ]
    assert words in audit.messages


def test_a_hand_that_has_lost_its_first_line_is_not_lost_itself():
    audit = Audit(raked(1, 20, 100) + STARS.partition("\n")[2] + raked(2, 20, 100))
    assert (audit.counts, "no first line" in audit.messages) == ({"checked": 2, "rejected": 1}, True)


def test_a_mucked_winner_is_noted():
    play = f"{ALL_IN} {BOARD} B: shows [Ks Kd]; A: mucks hand; B collected $100 from pot"
    text = stars(HOLDEM, HEADS_UP, play, "$100 | Rake $0")
    assert "mucked cards" in Audit(text + "Seat 2: A mucked [As Ad]\n").passes().notes
    assert "mucked cards" not in Audit(text + "Seat 2: A mucked [Qs Qd]\n").passes().notes
