"""partypoker, 888, Winamax and iPoker. Every pot here is worked out on paper."""

import re
from datetime import datetime

import pytest

from housesim.records.histories.hand import UnsupportedHandError
from housesim.records.histories.headings import game_in, time_in
from housesim.records.text import UnreadableError
from tests.histories.other_sites import EIGHTS, IPOKER, NEW_IPOKER, NEW_PARTY, PARTY, SITES, WINAMAX
from tests.histories.support import FIVE_PERCENT, Audit, changed, line_of, replay, saved

each_site = pytest.mark.parametrize("name", SITES)
NO_RAKE = {"game": "poker"}


def party(heading, stacks, play, button=None, table="Table Lyra (Real Money)", brand=""):
    """`stacks` is by name, from the button's left. Semicolons divide the lines of `play`."""
    lines = [f"***** {brand}Hand History for Game 5 *****", f"{heading} - Sunday, March 01, 20:00:00 EST 2026", table]
    lines.append(f"Seat {len(stacks) if button is None else button} is the button")
    lines += [f"Seat {seat}: {name} ( {stack} )" for seat, (name, stack) in enumerate(stacks.items(), 1)]
    return "\n".join(lines + [line.strip() for line in re.split("[;\n]", play)]) + "\n"


@each_site
@pytest.mark.parametrize("rules", [None, FIVE_PERCENT])
def test_the_sound_hand_passes(name, rules):
    audit = Audit(SITES[name], rules=rules).passes()
    assert (audit.ledger("recorded")["house_win"], audit.ledger("recorded")["accounts"]["table:pot"]) == (3, 0)
    shown = replay(SITES[name], rules).data
    assert (shown["table"], shown["time"], shown["pot"]) == ("Lyra", "2026-03-01T20:00:00", 121)


def test_each_format_is_named():
    formats = [str(saved(text).format) for text in (PARTY, NEW_PARTY, EIGHTS, WINAMAX, IPOKER)]
    assert formats == ["partypoker text", "partypoker text", "888 text", "Winamax text", "iPoker XML"]


# The stacks of players who are not all in, and the size of a bet that is never matched, show in no other figure.
_SHOWN_NOWHERE_ELSE = {
    "party": ["Eve ( $0", "Bob ( $200", "Dee ( $100"],
    "888": ["Bob ( $200", "Dee ( $100", "bets [$40"],
    "winamax": ["Bob ($200", "Dee ($100", "raises $18"],
    "new party": ["Pot with $ 58", "raises 20"],
    "ipoker": ['"Bob" chips="$200', '"Dee" chips="$100'],
}


@each_site
@pytest.mark.parametrize("cent", [".01", "less"])
def test_a_cent_moved_in_any_amount_is_caught(name, cent):
    text, unseen = SITES[name], _SHOWN_NOWHERE_ELSE[name.removeprefix("new ") if "ipoker" in name else name]
    amounts = [*re.finditer(r"(?:\$ ?|s \(|blind \(|raises | to )(\d+)", text)]
    assert len(amounts) >= 15
    for amount in amounts:
        before, dollars = text[: amount.start(1)], int(amount[1])
        new = f"{dollars}.01" if cent == ".01" or not dollars else f"{dollars - 1}.99"
        audit = Audit(before + new + text[amount.end() :], rules=FIVE_PERCENT)
        assert bool(audit.rows) != text[: amount.end()].endswith(tuple(unseen)), text[: amount.end()][-40:]


@each_site
def test_the_main_pot_goes_to_the_wrong_hand(name):
    text = SITES[name].replace("As", "4s").replace("Ad", "5d").replace("SA DA", "S4 D5")
    assert Audit(text, rules=FIVE_PERCENT).money == [("overpaid", "Ann", 0, 5800), ("underpaid", "Bob", 11800, 6000)]


@each_site
@pytest.mark.parametrize("player", ["Ann Lee", "7 Up", "Bob folds", "x(1)", "Dée&Co", "=SUM(A1)", "Seat", "Bob2"])
def test_odd_names(name, player):
    text = SITES[name].replace("Ann", player)
    Audit(text).passes()
    assert Audit(text.replace("$58", "$59"), rules=NO_RAKE).rows


@each_site
@pytest.mark.parametrize(
    ("currency", "write"),
    [
        ("USD", lambda number: f"${number:,}"),
        ("EUR", lambda number: f"{number:,}€".replace(",", ".")),
        ("EUR", lambda number: f"€{number:,}".replace(",", ".") + ",00"),
        ("GBP", lambda number: f"£{number}.0"),
    ],
)
def test_currencies_and_number_formats(name, currency, write):
    text = re.sub(r"\$ ?(\d+)(?: USD)?", lambda amount: write(1000 * int(amount[1])), SITES[name])
    text = re.sub(r"(?<=\()\d+(?=\))|(?<= to )\d+$|^1(?=/)|(?<=/)2(?= T)", r"\g<0>000", text, flags=re.MULTILINE)
    assert Audit(text).passes().result.rake == {currency: 300_000}


def test_888_with_spaces_in_its_numbers():
    text = re.sub(r"\$(\d+)", lambda amount: f"{1000 * int(amount[1]):,},00 $".replace(",", "\xa0", 1), EIGHTS)
    assert Audit(text).passes().result.rake == {"USD": 300_000}
    Audit(text.replace("\xa0", "Â\xa0")).passes()


@each_site
@pytest.mark.parametrize("between", ["", "\n\n", "\ufeff"])
def test_a_bad_hand_does_not_stop_the_rest(name, between):
    hands = [SITES[name].replace("1001", number) for number in "123"]
    hands[1] = changed(hands[1].replace("C2", "2c"), "2c", "2x")
    audit = Audit(between.join(hands))
    assert (audit.counts, audit.rows[0]["line"]) == ({"checked": 2, "rejected": 1}, line_of(between.join(hands), "2x"))


@each_site
def test_a_hand_that_is_cut_short_never_passes(name):
    lines = SITES[name].splitlines(keepends=True)
    last = max(number for number, line in enumerate(lines) if re.search("wins|collected|</game>", line))
    for end in range(line_of(SITES[name], "Bob"), last + ("winamax" not in name and name != "new party")):
        assert Audit("".join(lines[:end]), rules=FIVE_PERCENT).rows, lines[end]


@pytest.mark.parametrize("line", ["Dee: Bob wins $500 USD", "Watcher: 1 more", "Bob will be using his time bank."])
def test_chat_and_notices_at_partypoker(line):
    Audit(changed(PARTY, "Cy checks", f"{line}\nCy checks")).passes()


def test_a_line_that_is_not_known_is_named():
    audit = Audit(text := changed(PARTY, "Cy checks", "Cy tips the dealer 2\nCy checks"))
    assert [(row["kind"], row["line"]) for row in audit.rows] == [("unchecked", line_of(text, "tips"))]


def test_a_buy_in_stands_in_place_of_the_stakes():
    Audit(text := changed(PARTY, "$1/$2 USD", "$200 USD"), rules=FIVE_PERCENT).passes()
    assert Audit(changed(text, "Bob bets [$40", "Bob bets [$1")).kinds[0] == "illegal_action"


def test_a_partypoker_tournament_whose_level_goes_up():
    heading = "NL Texas Hold'em $10 USD Buy-in Trny:77 Level:3  Blinds-Antes(500/1 000 -100)"
    play = """Trny:77 Level:4; Blinds-Antes(600/1 200 -150); A posts ante [150]; B posts ante [150]; C posts ante [150]
        A posts small blind [600].; B posts big blind [1,200].; ** Dealing down cards **; C raises [3,000]; A folds
        B folds; C does not show cards.; C wins 5,250 chips; Player D finished in 4 place and received $5 USD"""
    text = party(heading, dict.fromkeys("ABC", "20,000"), play)
    assert Audit(text).passes().result.rake == {"chips": 0}
    assert Audit(changed(text, "5,250", "5,249")).money == [("underpaid", "C", 345_000, 344_900)]


def test_an_888_tournament_puts_signs_on_its_chips():
    play = "A posts small blind [$10]; B posts big blind [$20]; C raises [$60]; A folds; B folds; C collected [ $50 ]"
    table = "Tournament #77 $1 + $0.10 - Table #1 9 Max (Real Money)"
    text = party("$10/$20 Blinds No Limit Holdem", dict.fromkeys("ABC", "$1,500"), play, table=table, brand="888.es ")
    assert Audit(text, rules=FIVE_PERCENT).passes().result.rake == {"chips": 0}
    assert Audit(changed(text, "$50", "$49")).kinds == ["underpaid"]


@pytest.mark.parametrize(("won", "kinds"), [("$2", []), ("$3", []), ("$2.99", ["overpaid"]), ("$1.99", ["unchecked"])])
def test_888_has_written_a_walk_both_ways(won, kinds):
    play = f"A posts small blind [$1]; B posts big blind [$2]; C folds; A folds; B collected [ {won} ]"
    assert Audit(party("$1/$2 Blinds Fix Limit Holdem", dict.fromkeys("ABC", "$50"), play)).kinds == kinds


def test_888_when_nobody_posts_the_big_blind():
    play = "A posts small blind [$1]; B folds; C folds; ** Summary **; A collected [ $1 ]"
    Audit(party("$1/$2 Blinds Pot Limit Omaha", dict.fromkeys("ABC", "$50"), play)).passes()


@pytest.mark.parametrize(
    ("post", "move", "won"),
    [
        ("posts big blind + dead [$3].", "checks", 6),
        ("posts dead blind [$1 + $2]", "checks", 6),
        ("posts small blind [$1].", "calls [$1]", 5),
        ("posts small blind $1 out of position; C posts big blind $2 out of position", "checks", 6),
        ("posts small blind $3 out of position; C posts big blind $0 out of position", "checks", 6),
    ],
)
def test_a_player_who_missed_the_blinds(post, move, won):
    play = f"A posts small blind [$1].; B posts big blind [$2].; C {post}; C {move}; A folds; B folds; C wins ${won}"
    audit = Audit(party("$1/$2 USD NL Texas Hold'em", dict.fromkeys("ABC", "$50"), play), rules=NO_RAKE).passes()
    assert "more than one way" not in audit.notes


def test_a_player_whom_partypoker_has_not_yet_seated():
    audit = Audit(changed(PARTY, "Seat 6: Cy ( $50 USD )\n", ""))
    assert (audit.counts, "has no seat" in audit.messages) == ({"unchecked": 1}, True)
    Audit(changed(PARTY, "Bob ( $200", "Bob ( $0")).passes()


def test_short_deck_at_partypoker():
    play = """A posts ante [$1 USD]; B posts ante [$1 USD]; B posts button blind  [$1 USD]; ** Dealing down cards **
        A raises [$2 USD]; B folds; A wins $5 USD"""
    Audit(party("$1/$2 USD NL Short Deck", dict.fromkeys("AB", "$50"), play), rules=NO_RAKE).passes()


def test_a_cash_out_at_partypoker():
    """Cy sells a hand that goes on to lose, for 12."""
    text = changed(NEW_PARTY, "** Dealing Turn", "Cy opted for cash-out\nCy Cashout Amount is 12\n** Dealing Turn")
    text = changed(text, "Cy balance $0, lost $50", "Cy Cashed out  balance $12, bet $50, collected $12, lost $38")
    assert Audit(text).passes().ledger("recorded")["house_win"] == 3 - 12
    assert Audit(changed(text, "balance $12", "balance $13")).kinds == ["overpaid"]


def test_a_winamax_tournament_with_bounties_and_an_ante():
    heading = 'Tournament "Omaha Night" buyIn: 4€ + 1€ level: 2 - HandId: #7-1001-9 - Holdem no limit (1/1/2)'
    text = re.sub(r"CashGame.*\)(?= -)", heading, WINAMAX, count=1).replace("$", "")
    antes = "".join(f"{name} posts ante 1\n" for name in ("Ann", "Bob", "Dee", "Cy"))
    text = changed(text, "(20)", "(21, 2€ bounty)", "(50)", "(51, 2.50€ bounty)", "Dee posts", f"{antes}Dee posts")
    text = changed(text, "58", "65", "128 | Rake 3", "135 | No rake")
    Audit(text, rules=FIVE_PERCENT).passes()
    assert Audit(changed(text, "(1/1/2)", "(2/1/2)")).kinds == ["illegal_wager"] * 4


def test_an_ipoker_tournament_has_its_stakes_in_its_blinds():
    text = changed(IPOKER, " $1/$2</gametype>", "</gametype><tournamentname>Sit & Go</tournamentname>", "$", "")
    assert Audit(changed(text, '"58"', '"61"'), rules=FIVE_PERCENT).passes().result.rake == {"chips": 0}
    assert Audit(text).money == [("underpaid", "Ann", 6100, 5800)]


def test_three_of_a_kind_beats_a_straight_at_ipoker():
    """On 7 8 A J K, Ann has three aces, and Cy's 9 10 makes a straight."""
    cards = ("C2 D7 H9", "C7 D8 HA", "S3", "HJ", "CJ", "CK", "SK DK", "S6 D6", "SQ DQ", "S9 D10")
    text = changed(NEW_IPOKER, "Holdem NL", "Six Plus Hold'em NL", *cards, 'win="$60"', 'win="$10"')
    text = changed(text, 'win="$10"', 'win="$0"', 'win="$0" bet="$50"', 'win="$60" bet="$50"')
    Audit(text).passes()
    assert Audit(text, rules=FIVE_PERCENT | {"rules": {"straight_beats_three_of_a_kind": True}}).rows


@pytest.mark.parametrize(
    "doctype",
    ['[<!ENTITY who "Ann">]', '[<!ENTITY who SYSTEM "secret.txt">]', '[<!ENTITY a "An"><!ENTITY who "&a;&a;&a;">]'],
)
def test_no_entity_is_expanded(doctype):
    audit = Audit(changed(IPOKER, "<session", f"<!DOCTYPE session {doctype}>\n<session", '"Ann"', '"&who;"'))
    assert (audit.counts, audit.rows[0]["line"]) == ({"rejected": 2}, 2)
    assert "DOCTYPE is not read" in audit.messages
    assert "undefined entity" in audit.messages


def test_an_ipoker_hand_whose_opening_tag_is_lost_is_not_lost_itself():
    second = changed(IPOKER[IPOKER.index("<game ") :], "<game ", "<gaem ")
    assert "checked" not in Audit(IPOKER.replace("</session>", second)).counts
    assert Audit(changed(IPOKER, "<game ", "<gaem ")).counts == {"rejected": 1}


@pytest.mark.parametrize(
    ("words", "game"),
    [
        ("Mixed NLH/PLO (Hold'em No Limit, $1/$2 USD)", "holdem no-limit"),
        ("Mixed PLH/PLO (Omaha Pot Limit, $1/$2 USD)", "omaha pot-limit"),
        ("Tournament #5, PLO Masters $10 Hold'em No Limit - Level5(10/20)", "holdem no-limit"),
        ("Tournament #5, No Limit Night HORSE (Razz Limit) - Level I (10/20)", "razz limit"),
        ("No Limit Texas Hold'em (5/10)", "holdem no-limit"),
        ("Pot Limit Omaha Hi (5/10)", "omaha pot-limit"),
        ("Omaha 5/10 PL", "omaha pot-limit"),
        ("PLO-5 ($2/$5)", "5-card-omaha pot-limit"),
        ("PLO6 ($2/$5)", "6-card-omaha pot-limit"),
        ("PLO8 ($2/$5)", "omaha-8 pot-limit"),
        ("Omaha5 pot limit (2€/4€)", "5-card-omaha pot-limit"),
        ("Omaha8 fixed limit (2€/4€)", "omaha-8 limit"),
        ("Five Card Omaha Hi-Lo PL €1/€2", "5-card-omaha-8 pot-limit"),
        ("$1/$2 Blinds Fix Limit OmahaHL", "omaha-8 limit"),
        ("$10/$20 USD FL 7 Card Stud Hi-Lo", "stud-8 limit"),
        ("7-Card Stud fixed limit (5€/25€/50€)", "stud limit"),
        ("2-7 Triple Draw fixed limit (1€/2€)", "triple-draw-27 limit"),
        ("0.05/0.10 Omaha Hi/Lo Game Table (PL)", "omaha-8 pot-limit"),
        ("6+ Hold'em No Limit (Button Blind $1)", "short-deck no-limit"),
        ("Holdem L $5/$10", "holdem limit"),
        ("Holdem SL €1/€2", "holdem no-limit"),
    ],
)
def test_games_as_sites_word_them(words, game):
    assert " ".join(game_in(words)) == game


@pytest.mark.parametrize(
    "words",
    [
        "5 Card Stud L $1/$2",
        "$2 USD NL Double Hold'em",
        "Tournament #5, Omaha Night Courchevel Pot Limit",
        "2-7 Razz Limit ($1/$2)",
        "Omaha (NL postflop) ($1/$2)",
        "Hold'em Pot Limit Pre-Flop, No Limit Post-Flop ($1/$2)",
        "Hold'em ($1/$2)",
    ],
)
def test_a_game_that_is_not_known_is_not_taken_for_another(words):
    with pytest.raises(UnsupportedHandError):
        game_in(words)


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-13T20:05:00",
        "13.03.2026 20:05:00",
        "13-Mar-2026 20:05",
        "03/13/2026 8:05 PM",
        "Fri Mar 13 20:05:00 2026",
    ],
)
def test_times_as_sites_write_them(written):
    assert time_in(written)[1] == datetime(2026, 3, 13, 20, 5)


@pytest.mark.parametrize(
    ("text", "site"),
    [
        ("Ignition Hand #23: HOLDEM No Limit - 2026-03-01 20:00:00\nSeat 1: Dealer (200 in chips)\n", "Ignition"),
        ("Full Tilt Poker Game #5: Table Lyra - $1/$2 - No Limit Hold'em\n*** SUMMARY ***\n", "Full Tilt"),
        ("Hand #5 - Holdem(No Limit) - $1/$2 - 2026/03/01 20:00:00 UTC\nSeat 1: A ($5)\n", "Winning Poker Network"),
        ("***** Betfair Poker Hand History for Game 5 *****\n", "Betfair"),
        ('entry,at,order\n"-- starting hand #1 --",2026-03-01T20:00:00Z,1\n', "Poker Now"),
        ('<description type="Holdem" stakes="No Limit ($1/$2)"/>\n<game id="1-1">\n', "Merge"),
    ],
)
def test_a_site_that_is_not_read_is_named(text, site):
    with pytest.raises(UnreadableError, match=f"is a hand history from .*{site}.*, whose format is not read"):
        saved(text)


def test_888_pays_the_unmatched_part_of_a_blind_on_a_line_of_its_own():
    play = """A posts small blind [$1]; B posts big blind [$2]; C folds; A calls [$0.50]
        ** Dealing flop ** [ 2c, 7d, 9h ]; ** Dealing turn ** [ 3s ]; ** Dealing river ** [ Jc ]; ** Summary **
        A shows [ Ks, Kd ]; B shows [ As, Ad ]; B collected [ $3 ]; B collected [ $0.50 ]"""
    text = party("$1/$2 Blinds No Limit Holdem", {"A": "$1.50", "B": "$50", "C": "$50"}, play)
    Audit(text).passes()
    assert Audit(changed(text, "[ $0.50 ]", "[ $0.51 ]")).kinds == ["overpaid"]


@pytest.mark.parametrize(
    "text",
    [
        changed(WINAMAX, "Seat 6: Cy ($50)", "Seat 6: Cy ($50)\nSeat 7: Eve ($9)") + "Seat 7: Eve folded\n",
        changed(PARTY, "Dee folds", "Dee folds\nSome Guy: nh 2 you"),
        changed(IPOKER, "$1/$2", "1,00 $ / 2,00 $"),
        changed(IPOKER, "<mode>", "<tournamentname></tournamentname><mode>"),
    ],
)
def test_these_change_nothing(text):
    assert Audit(text).passes().ledger("recorded")["house_win"] == 3


@pytest.mark.parametrize(
    "text",
    [
        changed(WINAMAX, "Dee posts", "Dee raises $1 to $3\nDee posts"),
        changed(PARTY, "Dee folds", "bountyhunter folds"),
        changed(PARTY, "Dee folds", "Dee folds\nBob pays $5 for 1800 seconds"),
        changed(PARTY, "Dee folds", "Dee folds\nBob wins a $50 bonus from the pot"),
        PARTY[: PARTY.index("Ann wins")],
        changed(PARTY, "Ann shows [ As, Ad ]a pair of Aces.\n", "", "Ann wins", "Bob wins"),
        changed(IPOKER, "$1/$2", "$1 to $2"),
    ],
)
def test_a_hand_that_is_not_understood_is_neither_accused_nor_passed(text):
    assert Audit(text).counts == {"unchecked": 1}


def test_a_blind_taken_twice_is_a_finding():
    twice = changed(EIGHTS, "Dee posts small blind [$1]", "Dee posts small blind [$1]\nDee posts small blind [$1]")
    assert ("illegal_wager", "Dee", 100, 200) in Audit(twice).money
