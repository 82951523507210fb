import json
import re
import tomllib
from decimal import Decimal

import pytest

from housesim.games.poker.variants import VARIANTS
from housesim.records.histories.phh_fields import GAMES_OF_CODES
from housesim.records.histories.phh_hands import toml_fields
from tests.histories.hands import OHH, PHH, ohh, phh
from tests.histories.support import FIVE_PERCENT, Audit, changed, line_of

DEAL = "d dh p1 ????, d dh p2 ????, d dh p3 ????"
STEAL = f"{DEAL}, p3 cbr 6, p1 f, p2 f"
CHECKED_DOWN = "d db AhKhQh, p1 cc, p2 cc, p3 cc, d db Jh, p1 cc, p2 cc, p3 cc, d db Th, p1 cc, p2 cc, p3 cc"
THREE_WAY_TIE = f"d dh p1 2c3c, d dh p2 2d3d, d dh p3 2s3s, d dh p4 ????, p3 cc, p4 f, p1 cc, p2 cc, {CHECKED_DOWN}"


def test_the_codes_read_are_those_written():
    written = {code: (name, betting) for name, each in VARIANTS.items() for betting, code in each.phh_codes.items()}
    assert written == GAMES_OF_CODES


@pytest.mark.parametrize(
    "text",
    [
        PHH.replace("'", '"'),
        PHH.replace(" = ", "="),
        PHH.replace(" = ", "   = "),
        PHH.replace(", '", ",  # said p1\n    '").replace("Jc']", "Jc',\n]"),
        "# A comment\n" + PHH.replace("\n", " # and another\n\n"),
        PHH.replace("'p1 f'", "'p1 f # slowly', '', '# a pause'").replace("200]", "2_00.0]"),
        PHH.replace("Dee", 'D = "e"') + '_note = """\nfinishing_stacks = [1, 2, 3, 4]\n"""\n',
        PHH + "[_source]\nfinishing_stacks = [1, 2, 3, 4]\n",
        PHH + "time = 20:15:00\nyear = 2026\nmonth = 3\nday = 1\n",
        " [ 'first' ]  # a hand\n" + PHH.replace("antes = [0, 0, 0, 0]", "antes = 0"),
        PHH.replace("AsAd", "AS AD").replace("????", "?? ??"),
    ],
)
def test_any_spelling_of_toml(text):
    assert Audit(text, rules=FIVE_PERCENT).passes().result.rake == {"USD": 300}


@pytest.mark.parametrize(
    "text",
    ["a = 'x = 1'\nb = [1.10, 2]", 'a = "it\'s"', "a = '\\n'", 'a = "\\u00e9"', "a = 1e2", "a = [[1], [2]]", "a.b = 1"],
)
def test_the_quick_way_reads_what_tomllib_reads(text):
    assert toml_fields(text, 1) == tomllib.loads(text, parse_float=Decimal)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("min_bet = 2", "min_bet = 2, 3", "not valid TOML"),
        ("hand = 1001", "hand = 1], [2", "not valid TOML"),
        ("min_bet = 2", "min_bet = 2\nmin_bet = 2", "given twice"),
        ("hand = 1001", "hand = 1001\nhand = 1002", "given twice"),
        ("min_bet = 2\n", "", "min_bet is missing"),
        ("'p1 f'", "'p5 f'", "'p5 f' is no action among 4 players"),
        ("'p1 f'", "7", "each must be text"),
        ("[100, 50", "[true, 50", "'True' is no amount"),
        ("[100, 50", "[-100, 50", "is not from 0 to"),
        ("[100, 50", "[1e999999, 50", "is not from 0 to"),
        ("hand = 1001", "hand = 0x" + "f" * 5000, "too long"),
        ("[100, 50", "[nan, 50", "no amount"),
        ("[99, 0, ", "[99, ", "finishing_stacks: is not a list of 4"),
    ],
)
def test_one_bad_table_does_not_stop_the_rest(old, new, words):
    hands = [PHH.replace("1001", "1"), changed(PHH, old, new), PHH.replace("1001", "3")]
    text = "".join(f"[{number}]\n{hand}\n" for number, hand in enumerate(hands, 1))
    audit = Audit(text)
    assert (audit.counts, audit.kinds, words in audit.messages) == ({"checked": 2, "rejected": 1}, ["unreadable"], True)
    assert line_of(text, "\n[2]\n") < audit.rows[0]["line"] <= line_of(text, "\n[3]\n")


def test_heads_up_the_forced_bets_apply_in_reverse():
    """The big blind posts an ante of 5 as well, and wins the button's small blind."""
    Audit(phh([50, 50], "d dh p1 ????, d dh p2 ????, p2 f", antes=[0, 5], finishing_stacks=[51, 49])).passes()


@pytest.mark.parametrize(("is_trimmed", "winnings"), [(True, [0, 8, 3]), (False, [0, 2, 9])])
def test_a_player_short_of_the_ante(is_trimmed, winnings):
    actions = "d dh p1 ????, d dh p2 KsKd, d dh p3 AsAd, p1 f, d db 2c7d9h, d db 3s, d db Jc"
    Audit(phh([50, 50, 1], actions, antes=[4, 4, 4], ante_trimming_status=is_trimmed, winnings=winnings)).passes()


def test_a_newcomers_post_does_not_move_the_first_turn():
    actions = f"{DEAL}, d dh p4 ????, p3 f, p4 cbr 6, p1 f, p2 f"
    Audit(phh([50] * 4, actions, blinds_or_straddles=[1, 2, 0, -2], finishing_stacks=[49, 48, 50, 53])).passes()


@pytest.mark.parametrize("won", [5, 9])
@pytest.mark.parametrize("rules", [None, FIVE_PERCENT])
def test_winnings_may_count_an_uncalled_bet(won, rules):
    assert Audit(phh([50] * 3, STEAL, winnings=[0, 0, won]), rules=rules).passes().result.rake == {"chips": 0}


def test_other_hands_show_whether_winnings_count_an_uncalled_bet():
    def history(*winnings):
        return "".join(
            f"[{at}]\n" + phh([50] * 3, STEAL, hand=at, winnings=[0, 0, won]) for at, won in enumerate(winnings)
        )

    assert Audit(history(9, 8)).passes(2).result.rake == {"chips": 100}
    assert Audit(history(5, 8)).money == [("overpaid", "p3", 500, 800)]


def test_a_player_may_muck_once_the_betting_is_over():
    Audit(changed(PHH, "p2 sm QsQd", "p2 sm")).passes()
    assert Audit(changed(PHH, "'p4 cbr 40'", "'p2 sm', 'p4 cbr 40'")).kinds == ["illegal_action"]


def test_stacks_may_be_unknown():
    Audit(phh([50] * 3, STEAL, winnings=[0, 0, 5]).replace("[50, 50, 50]", "[inf, inf, inf]")).passes()


def test_exact_thirds_of_a_pot():
    third = 49 + 1 / 3 + 1
    text = phh([50] * 4, THREE_WAY_TIE, antes=[0, 0, 0, 1], finishing_stacks=[third, third, third, 49])
    assert Audit(text).passes().result.rake == {"chips": 0}


@pytest.mark.parametrize("winnings", [[2, 3, 3, 0], [4, 2, 2, 0]])
def test_odd_chips_are_a_note_without_rules_and_a_finding_with_them(winnings):
    text = phh([50] * 4, THREE_WAY_TIE, antes=[0, 0, 0, 2], winnings=winnings)
    assert "odd chips" in Audit(text).passes().notes
    rules = {"game": "poker", "chip": 1}
    assert sorted(Audit(text, rules=rules).kinds) == ["overpaid", "underpaid"]
    Audit(changed(text, f"winnings = {winnings}", "winnings = [3, 3, 2, 0]"), rules=rules).passes()


@pytest.mark.parametrize(("ante", "winnings"), [(2, [4, 3, 1, 0]), (3, [4, 3, 2, 0]), (2, [3, 2, 2, 1])])
def test_more_than_odd_chips_is_a_finding(ante, winnings):
    kinds = Audit(phh([50] * 4, THREE_WAY_TIE, antes=[0, 0, 0, ante], winnings=winnings)).kinds
    assert set(kinds) == {"overpaid", "underpaid"}


def test_the_rake_may_come_from_each_pot():
    """Of 3.00, the side pot's 60 of 121 bears 1.48."""
    text = changed(PHH, "58, 210", "59.48, 208.52")
    assert "spread over the pots" in Audit(text).passes().notes
    assert Audit(text, rules=FIVE_PERCENT).money == [("overpaid", "Ann", 5800, 5948), ("underpaid", "Bob", 6000, 5852)]
    Audit(text, rules={"game": "poker", "rake": FIVE_PERCENT["rake"] | {"taken_from": "each-pot"}}).passes()
    assert set(Audit(changed(PHH, "58, 210", "62, 206")).kinds) == {"overpaid", "underpaid"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (phh([50] * 3, f"{DEAL}, p3 cbr 6"), "stops part-way"),
        (phh([50] * 3, STEAL), "does not say what was paid"),
        (phh([50] * 3, STEAL, winnings=[0, 0, 0]), "does not say what was paid"),
        (phh([50] * 3, STEAL, winnings=[0, 0, 2]), "too much to be taken for rake"),
        (phh([50] * 3, STEAL, "XX"), "'XX' is not known"),
        (phh([50] * 3, STEAL, _variant="pineapple", _betting="limit"), "is not known"),
        (phh([50] * 11, STEAL), "11 players"),
        (changed(PHH, "AsAd", "????"), "cannot be told"),
        (ohh(game_type="Stud"), "cannot be replayed"),
        (ohh(pots=[]), "does not say what was paid"),
        (changed(OHH, '"Fold"', '"Add to Pot"'), "cannot be replayed"),
    ],
)
def test_what_cannot_be_checked_is_no_pass(text, words):
    audit = Audit(text)
    assert (audit.kinds, audit.counts, words in audit.messages) == (["unchecked"], {"unchecked": 1}, True)


def test_the_total_is_checked_though_the_winner_is_unknown():
    text = changed(PHH, "AsAd", "????", "58, 210", "68, 210")
    assert Audit(text).kinds == ["overpaid", "unchecked"]


def test_a_lone_shortfall_in_an_unraked_file_does_not_pass_for_rake():
    hands = [
        changed(PHH, "1001", str(number), "58, 210", "58, 210" if number == 7 else "61, 210") for number in range(12)
    ]
    audit = Audit("".join(f"[{number}]\n{hand}" for number, hand in enumerate(hands)))
    assert (audit.counts, audit.rows[0]["hand"]) == ({"checked": 11, "unchecked": 1}, "7")


@pytest.mark.parametrize(
    "join",
    [
        "\n".join,
        "".join,
        lambda hands: "[" + ",".join(hands) + "]",
        lambda hands: "\n\n".join(json.dumps(json.loads(hand), indent=2) for hand in hands),
    ],
)
def test_however_json_hands_are_divided(join):
    Audit(join([ohh(game_number=number) for number in range(3)])).passes(3)


@pytest.mark.parametrize("bad", [OHH[:300] + "\n", '{"other": 1}\n', ohh(players=3), ohh(rounds=[{"actions": [{}]}])])
def test_one_bad_object_does_not_stop_the_rest(bad):
    audit = Audit("\n".join([ohh(game_number=1), bad, ohh(game_number=3)]))
    assert (audit.counts, audit.rows[0]["line"]) == ({"checked": 2, "rejected": 1}, 3)


@pytest.mark.parametrize("spelling", [r": \1.0", r': "\1"'])
def test_json_numbers_in_other_spellings(spelling):
    Audit(re.sub(r": (\d+)(?=[,}])", spelling, OHH), rules=FIVE_PERCENT).passes()


def test_a_raise_is_by_the_chips_that_it_adds():
    hand = json.loads(OHH)["ohh"]
    hand["rounds"][0]["actions"][3:] = [
        {"player_id": who, "action": action, "amount": amount}
        for who, action, amount in ((1, "Fold", 0), (3, "Fold", 0), (4, "Raise", 0.1 + 2.7 + 0.2), (6, "Fold", 0))
    ]
    pots = [{"amount": 4, "player_wins": [{"player_id": 4, "win_amount": 4}]}]
    Audit(ohh(rounds=hand["rounds"][:1], pots=pots)).passes()


def test_a_jackpot_and_a_second_board():
    """Cy's queens make a set on the second river, and take half of each pot."""
    hand = json.loads(OHH)["ohh"]
    hand["rounds"].insert(4, {"street": "River", "cards": ["Qh"], "actions": []})
    wins = [[{"player_id": who, "win_amount": amount} for who in pair] for pair, amount in (((1, 6), 28), ((3, 6), 30))]
    pots = [{"amount": 61, "rake": 3, "jackpot": 2, "player_wins": wins[0]}, {"amount": 60, "player_wins": wins[1]}]
    ledger = Audit(ohh(rounds=hand["rounds"], pots=pots)).passes().ledger("recorded")
    assert (ledger["rake"], ledger["jackpot_fund"]) == (3, 2)
