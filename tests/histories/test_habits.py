"""What sites and converters do in their own way. Each sound hand passes, and would not with a cent moved."""

import json
import re
from decimal import Decimal

import pytest

from tests.histories.hands import OHH, PHH, STARS, ohh, phh, raked, stars
from tests.histories.support import FIVE_PERCENT, Audit, changed, line_of, replay

HOLDEM, LIMIT = "Hold'em No Limit ($1/$2 USD)", "Hold'em Limit ($2/$4 USD)"
LEVEL = "Tournament #77, $10+$1 USD Hold'em No Limit - Level II (25/50)"
BLINDS = "A: posts small blind $1; B: posts big blind $2;"
STEAL = "*** HOLE CARDS ***; C: raises $4 to $6; A: folds; B: folds; Uncalled bet ($4) returned to C;"
FLOP, RUN_OUT = "*** FLOP *** [2h 7h 9h];", "*** TURN *** [2h 7h 9h] [3s]; *** RIVER *** [2h 7h 9h 3s] [Jc];"
SHOWDOWN = f"{FLOP} {RUN_OUT} *** SHOW DOWN ***;"
DEEP = dict.fromkeys("ABC", "$200")
PHH_STEAL = "d dh p1 ????, d dh p2 ????, d dh p3 ????, p3 cbr 6, p1 f, p2 f"


def sound(game, stacks, play, winner, won, **more):
    """Audit a hand in which `winner` takes the whole pot, having seen it fail with one chip more."""
    text = stars(game, stacks, f"{play}; {winner} collected {won} from pot", f"{won} | Rake 0", **more)
    assert Audit(changed(text, f"collected {won} ", f"collected {won + 1} ")).kinds == ["overpaid"]
    assert "against the rules" not in str(replay(text).data["steps"])
    return Audit(text).passes()


def kinds_of(game, stacks, play, winner, won, **more):
    return Audit(stars(game, stacks, f"{play}; {winner} collected {won} from pot", f"{won} | Rake 0", **more)).kinds


@pytest.mark.parametrize(
    ("stacks", "play", "winner", "won"),
    [
        # The big blind is all in, and is folded.
        ({"B": 30}, "25; B: posts big blind 30 and is all-in; C: raises 70 to 100; A: folds; B: folds", "C", 85),
        # So is the small blind, before the big blind has had its turn.
        ({"A": 10}, "10 and is all-in; B: posts big blind 50; C: calls 50; A: folds; B: folds", "C", 110),
        # The small blind covers the big blind, and has nothing to call.
        ({"B": 20}, "25; B: posts big blind 20 and is all-in; C: folds; A: folds", "B", 40),
    ],
)
def test_a_site_folds_an_absent_player(stacks, play, winner, won):
    audit = sound(LEVEL, dict.fromkeys("ABC", 1500) | stacks, f"A: posts small blind {play}", winner, won)
    assert "folds an absent player" in audit.notes


def test_a_player_who_went_all_in_by_choice_cannot_be_folded():
    play = f"{BLINDS} C: raises $8 to $10 and is all-in; A: calls $9; C: folds; B: folds"
    assert kinds_of(HOLDEM, DEEP | {"C": "$10"}, play, "A", 22) == ["illegal_action"]
    assert Audit(phh([50, 2, 50], PHH_STEAL, winnings=[0, 0, 5])).kinds == ["illegal_action"]


@pytest.mark.parametrize(
    ("stacks", "blinds", "play", "winner", "won"),
    [
        ({"B": 5}, "A: posts small blind 25", "C: calls 50; A: folds", "B", 15),
        ({"A": 5}, "B: posts big blind 50", "C: folds", "A", 15),
    ],
)
def test_the_ante_takes_the_last_chip_of_a_blind(stacks, blinds, play, winner, won):
    antes = "A: posts the ante 5; B: posts the ante 5; C: posts the ante 5"
    other, side = ("C", "; C collected 50 from side pot") if winner == "B" else ("B", "")
    shows = f"{winner}: shows [As Ad]; {other}: shows [Ks Kd]{side}; {winner} collected {won} from main pot"
    text = stars(LEVEL, dict.fromkeys("ABC", 1500) | stacks, f"{antes}; {blinds}; {play}; {SHOWDOWN} {shows}", "")
    text = changed(text, "Total pot ", f"Total pot {won + 50 * bool(side)} | Rake 0")
    Audit(text).passes()


def test_a_short_big_blind_may_set_the_price_at_a_site_that_is_not_known():
    play = f"""A: posts small blind 25; B: posts big blind 30 and is all-in; C: calls 30; A: calls 5; {FLOP} A: checks
        C: bets 50; A: folds; {RUN_OUT} B: shows [Ks Kd]; C: shows [As Ad]"""
    stacks = {"A": 1500, "B": 30, "C": 1500}
    assert "more than one way" in sound_elsewhere(LEVEL, stacks, play, "C", 90).notes
    assert kinds_of(LEVEL, stacks, play, "C", 90) == ["illegal_action"]


def sound_elsewhere(game, stacks, play, winner, won):
    assert kinds_of(game, stacks, play, winner, won + 1, site="Club")
    text = stars(game, stacks, f"{play}; {winner} collected {won} from pot", f"{won} | Rake 0", site="Club")
    return Audit(text).passes()


@pytest.mark.parametrize(
    ("short", "total", "is_legal"), [(3, 4, True), (3, 5, True), (2.5, 4.5, True), (3, 6, False), (3, 3.5, False)]
)
def test_limit_betting_after_a_short_all_in(short, total, is_legal):
    play = f"""{BLINDS} C: calls $2; A: calls $1; B: checks; {FLOP} A: bets $2; B: raises to ${short} and is all-in
        C: raises to ${total}; A: folds; {RUN_OUT} B: shows [Ks Kd]; C: shows [As Ad]"""
    kinds = kinds_of(LIMIT, DEEP | {"B": f"${short + 2}"}, play, "C", 8 + 2 * short)
    assert kinds == ([] if is_legal else ["illegal_action"])


def test_two_players_may_raise_past_the_cap_unless_the_rules_say_otherwise():
    raises = "A: raises to $4; B: raises to $6; A: raises to $8; B: raises to $10; A: folds; B collected $16 from pot"
    text = stars(LIMIT, {"B": "$50", "A": "$50"}, BLINDS + raises, "$16 | Rake $0")
    assert "past the cap" in Audit(text).passes().notes
    assert Audit(text, rules={"game": "poker", "rules": {"most_bets": 4}}).kinds == ["illegal_action"]


@pytest.mark.parametrize(("total", "kinds"), [(7, []), (8, ["illegal_action"])])
def test_a_pot_sized_raise_counts_a_missing_small_blind(total, kinds):
    play = f"B: posts big blind $2; C: raises to ${total}; B: folds"
    assert kinds_of("Omaha Pot Limit ($1/$2 USD)", dict.fromkeys("BC", "$50"), play, "C", 4) == kinds


@pytest.mark.parametrize(("total", "kinds"), [(6, []), (5, ["illegal_action"])])
def test_a_raise_over_a_straddle(total, kinds):
    play = f"{BLINDS} C: posts straddle $4; A: raises to ${total}; B: folds; C: folds"
    assert kinds_of(HOLDEM, DEEP, play, "A", 10) == kinds


@pytest.mark.parametrize(
    ("straddles", "play", "won"),
    [
        ("B: straddle $4", "C: raises $8 to $12; A: folds; B: folds; Uncalled bet ($8) returned to C", 9),
        (
            "C: straddle $4; C: straddle $8",
            "A: calls $7; B: folds; C: raises $8 to $16; A: folds; Uncalled bet ($8) returned to C",
            18,
        ),
    ],
)
def test_a_straddle_at_ggpoker_is_a_total(straddles, play, won):
    assert not sound(HOLDEM, DEEP, f"{BLINDS} {straddles}; {play}", "C", won, site="Poker").notes


def test_a_cash_drop_is_the_houses_money_and_counts_in_a_pot_sized_raise():
    play = f"Cash Drop to Pot : total $20; {BLINDS} C: raises $25 to $27; A: folds; B: folds"
    audit = sound("PLO ($1/$2)", DEEP, play, "C", 25, site="Poker")
    ledger = audit.ledger("recorded")
    assert (ledger["promotions"], ledger["house_win"], ledger["accounts"]["table:pot"]) == (-20, -20, 0)


def test_a_board_restated_in_another_order():
    Audit(changed(STARS, "[2c 7d 9h] [3s]", "[9h 2c 7d] [3s]", "Board [2c 7d 9h", "Board [9h 7d 2c")).passes()
    Audit(changed(STARS, "[2c 7d 9h] [3s]", "[2c 7d 9h 3s]")).passes()
    assert Audit(changed(STARS, "[2c 7d 9h] [3s]", "[2c 7d 8h 3s]")).kinds == ["impossible_cards"]


@pytest.mark.parametrize("level", ["(15/30)", "(50/100)", "(50/100(10))"])
def test_a_tournaments_heading_may_lag_or_lead_its_blinds(level):
    play = "A: posts small blind 25; B: posts big blind 50; C: raises 50 to 100; A: folds; B: folds"
    audit = sound(LEVEL.replace("(25/50)", level), dict.fromkeys("ABC", 1500), play, "C", 125, site="Poker")
    assert "other blinds than were posted" in audit.notes


def test_a_cash_games_blinds_must_be_those_of_its_heading():
    assert kinds_of("Hold'em No Limit ($0.50/$1 USD)", DEEP, BLINDS + STEAL, "C", 5) == ["illegal_wager"] * 2


def test_short_deck_with_one_stake():
    antes = "A: posts the ante $1; B: posts the ante $1; C: posts the ante $1; C: posts button blind $1"
    sound("ShortDeck No Limit ($1)", DEEP, f"{antes}; A: folds; B: folds", "C", 3, site="Poker")


def test_a_bomb_pot_with_two_boards():
    play = """A: posts the ante $5; B: posts the ante $5; C: posts the ante $5; *** FIRST FLOP *** [2h 7h 9h]
        *** SECOND FLOP *** [2c 7c 9c]; A: bets $4; B: folds; C: folds"""
    sound(HOLDEM, DEEP, play, "A", 15, site="Poker")


def test_all_in_insurance_is_paid_outside_the_pot():
    lines = "Cy: get an all-in insurance (premium ($2) for ($9/$0))\nCy: get compensation of all-in insurance ($9)\n"
    assert Audit(changed(STARS, "*** SHOW", f"{lines}*** SHOW")).passes().ledger("recorded")["cash_outs"] == -9


@pytest.mark.parametrize(("heading", "more"), [("Hold'em No", " 4c 5c"), ("Omaha No", " 4c 5c 6c")])
def test_the_cards_say_more_than_the_heading(heading, more):
    play = f"{BLINDS} *** HOLE CARDS ***; Dealt to A [Ah Kd{more}]; {STEAL} C collected $5 from pot"
    text = stars(f"{heading} Limit ($1/$2 USD)", DEEP, play, "$5 | Rake $0")
    Audit(text).passes()
    assert replay(text).data["variant"] == ("omaha" if heading.startswith("H") else "5-card-omaha")


def test_a_banner_before_each_hand():
    Audit("".join(f"Hand #{number}: \n\n{raked(1000 + number, 20, 100)}\n\n" for number in (1, 2))).passes(2)


def test_forced_bets_after_the_hole_cards():
    antes = "".join(f"{name}: posts an ante of 5; " for name in "ABC")
    play = f"*** HOLE CARDS ***; {antes} A: posts small blind 25; B: posts big blind 50; C: raises to 100; A: folds"
    sound(LEVEL, dict.fromkeys("ABC", 1500), f"{play}; B: folds", "C", 140)


def test_a_post_with_no_sign():
    play = "A: posts small blind 1; B: posts big blind 2; C: post dead 2; C: checks; A: folds; B: folds"
    sound(HOLDEM, dict.fromkeys("ABC", 200), play, "C", 5, site="BetOnline Poker")


@pytest.mark.parametrize("line", ["Dee: tips 1", "Dee adds 50 to the pot", "The house adds 5"])
def test_a_line_with_a_number_is_never_dropped(line):
    audit = Audit(text := changed(STARS, "Dee: folds", f"{line}\nDee: folds"))
    assert [(row["kind"], row["line"]) for row in audit.rows] == [("unchecked", line_of(text, line))]


def test_a_line_that_is_not_understood_withholds_an_accusation():
    audit = Audit(text := changed(STARS, "Dee: folds", "Dee: gives up"))
    assert [(row["kind"], row["line"]) for row in audit.rows] == [("unchecked", line_of(text, "gives up"))]
    assert "it is Dee's turn" in audit.messages
    Audit(changed(STARS, "Dee: folds", "Dee: sighs\nDee: folds")).passes()


def test_a_win_that_only_the_summary_gives():
    for lines in (
        ["Ann collected $58 from main pot\n"],
        ["Ann collected $58 from main pot\n", "Bob collected $60 from side pot\n"],
    ):
        text = changed(STARS, *(part for line in lines for part in (line, "")))
        Audit(text).passes()
        assert Audit(changed(text, "won ($58)", "won ($57)")).money == [("underpaid", "Ann", 5800, 5700)]


def test_a_colon_after_the_total_pot():
    text = stars(HOLDEM, DEEP, f"{BLINDS} {STEAL} C collected $8 from pot", "$8 | Rake $0")
    assert Audit(changed(text, "Total pot", "Total pot:")).money == [("overpaid", "C", 500, 800)]


def test_a_hand_with_no_summary_passes_only_if_all_was_paid():
    text = stars(HOLDEM, DEEP, f"{BLINDS} {STEAL} C collected $5 from pot", "").partition("*** SUMMARY")[0]
    Audit(text).passes()
    assert Audit(changed(text, "$5 from", "$4.90 from")).kinds == ["unchecked"]


def test_a_button_that_the_blinds_contradict():
    play = (
        f"{BLINDS} C: calls $2; A: calls $1; B: checks; {FLOP} A: bets $2; B: folds; C: folds; A collected $6 from pot"
    )
    text = stars(HOLDEM, DEEP, play, "$6 | Rake $0")
    assert "more than one way" in Audit(changed(text, "Seat #3", "Seat #1")).passes().notes


def test_an_all_in_with_chips_to_spare():
    text = stars(
        HOLDEM, DEEP, f"{BLINDS} C: raises $4 to $6 and is all-in; A: folds; B: folds; C collected $5 from pot", "$5"
    )
    assert Audit(text).money == [("conflicting_record", "C", 600, 20000)]


def test_another_sites_hand_among_those_of_pokerstars():
    other = "Ignition Hand #23: HOLDEM No Limit (1/2)\nSeat 1: Dealer (200 in chips)\nDealer : Small Blind 10\n"
    audit = Audit(STARS + other)
    assert (audit.counts, "from Ignition" in audit.messages) == ({"checked": 1, "unchecked": 1}, True)


def ohh_with(change):
    hand = json.loads(OHH)["ohh"]
    change(hand)
    return ohh(**hand)


def test_a_loser_who_does_not_show():
    assert "showed no cards" in Audit(ohh_with(lambda hand: hand["rounds"][4]["actions"].pop(0))).passes().notes
    assert "cannot be told" in Audit(ohh_with(lambda hand: hand["rounds"][4]["actions"].pop(2))).messages


def test_a_call_written_as_a_raise():
    Audit(changed(OHH, '"Call"', '"Raise"')).passes()
    assert Audit(changed(OHH, '"Call", "amount": 18', '"Raise", "amount": 17')).kinds == ["illegal_action"]


def test_actions_are_in_the_order_of_their_numbers():
    def reverse(hand):
        numbered = [action | {"action_number": at} for at, action in enumerate(hand["rounds"][1]["actions"])]
        hand["rounds"][1]["actions"] = numbered[::-1]

    Audit(ohh_with(reverse)).passes()


@pytest.mark.parametrize("before", ['"id": "a1", ', '"source": {"rows": [1]}, '])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_key_before_ohh(before, indent):
    hands = [json.loads("{" + before + ohh(game_number=number)[1:]) for number in (1, 2)]
    Audit(("\n\n" if indent else "\n").join(json.dumps(hand, indent=indent) for hand in hands)).passes(2)


def test_hands_in_a_list_under_a_key():
    Audit(f'{{"hands": [{ohh(game_number=1)}, {ohh(game_number=2)}]}}').passes(2)


def test_two_sites_with_one_first_word():
    Audit(ohh(site_name="Poker Now") + changed(ohh(site_name="Poker Mavens"), "3s", "4s")).passes(2)
    other = changed(STARS, "3s", "4s")
    Audit(STARS.replace("PokerStars", "Poker Now") + other.replace("PokerStars", "Poker Mavens")).passes(2)


def test_play_money():
    assert Audit(ohh(currency="XPM")).passes().result.rake == {"chips": 300}


def test_a_cash_out_its_fee_and_a_bonus_reach_the_ledger():
    """The house keeps Ann's 58, pays her 40 less a fee of 0.40, and gives Bob 500."""
    text = changed(OHH, '"win_amount": 58', '"win_amount": 58, "cashout_amount": 40, "cashout_fee": 0.4')
    text = changed(text, '"win_amount": 60', '"win_amount": 60, "bonus_amount": 500')
    ledger = Audit(text).passes().ledger("recorded")
    figures = [ledger[key] for key in ("cash_out_fees", "cash_outs", "promotions", "house_win")]
    assert figures == list(map(Decimal, ("0.4", "18.4", "-500", "-478.6")))
    assert Audit(changed(text, ": 58,", ": 5,")).money == [("conflicting_record", "Ann", 5800, 500)]


def test_money_added_to_an_ohh_pot():
    def splash(hand):
        hand["rounds"][0]["actions"].insert(0, {"action": "Added To Pot", "amount": 7})
        hand["pots"][0] |= {"amount": 68, "player_wins": [{"player_id": 1, "win_amount": 65}]}

    assert Audit(ohh_with(splash)).passes().ledger("recorded")["house_win"] == 3 - 7


@pytest.mark.parametrize(("stated", "kinds"), [(5, []), (1, ["illegal_wager"] * 2)])
def test_antes_are_those_of_ante_amount(stated, kinds):
    actions = [(who, "Post Ante", 5) for who in (4, 6)] + [(4, "Post SB", 1), (6, "Post BB", 2), (4, "Fold", 0)]
    rounds = [{"actions": [dict(zip(("player_id", "action", "amount"), each, strict=True)) for each in actions]}]
    pots = [{"amount": 12, "rake": 0, "player_wins": [{"player_id": 6, "win_amount": 12}]}]
    assert Audit(ohh(rounds=rounds, pots=pots, ante_amount=stated)).kinds == kinds


@pytest.mark.parametrize(("post", "lost"), [(1, 3), (3, 3), (2, 4)])
def test_a_negative_blind_that_the_stacks_show_to_be_dead(post, lost):
    actions = "d dh p1 ????, d dh p2 ????, d dh p3 ????, p3 cc, p1 f, p2 cc, d db Ad7c2h, p2 cbr 4, p3 f"
    hand = {"stacks": [200] * 3, "actions": actions, "blinds_or_straddles": [1, 2, -post]}
    Audit(phh(**hand, finishing_stacks=[199, 201 + lost, 200 - lost])).passes()
    assert Audit(phh(**hand, finishing_stacks=[199, 208, 193])).rows


@pytest.mark.parametrize("rules", [None, FIVE_PERCENT])
def test_zeros_for_all_mean_unknown(rules):
    for field in ("winnings", "finishing_stacks"):
        audit = Audit(phh([50] * 3, PHH_STEAL, **{field: [0, 0, 0]}), rules=rules)
        assert (audit.kinds, audit.result.rake) == (["unchecked"], {"chips": 0})


@pytest.mark.parametrize(("rules", "due"), [(None, 6100), (FIVE_PERCENT, 5800)])
def test_winners_who_are_paid_nothing(rules, due):
    audit = Audit(changed(PHH, "58, 210", "0, 150"), rules=rules)
    assert audit.money == [("underpaid", "Ann", due, 0), ("underpaid", "Bob", 6000, 0)]


def test_one_unknown_stack_hides_only_its_own_payment():
    text = changed(PHH, "[100, 50", "[inf, 50", "[99, 0", "[inf, 0")
    Audit(text).passes()
    assert Audit(changed(text, "0, 58, 210", "58, 0, 210")).kinds == ["overpaid", "underpaid"]
    assert Audit(changed(PHH, "20, 200]", "20, inf]", "210]", "inf]")).kinds == ["unchecked"]


@pytest.mark.parametrize(
    ("zone", "kinds"),
    [
        ("", []),
        ("time_zone_abbreviation = 'CEST'", []),
        ("time_zone = 'UTC-1'", []),
        ("time_zone_abbreviation = 'EDT'", ["wrong_rake"]),
        ("time_zone_abbreviation = 'PDT'", ["wrong_rake"]),
        ("time_zone = 'America/Chicago'", ["wrong_rake"]),
        ("time_zone = '-03:30'", ["wrong_rake"]),
        ("time_zone_abbreviation = 'IST'", ["unchecked"]),
    ],
)
def test_time_zones(zone, kinds):
    """The rake goes up at 18:00 in New York, which is 22:00 in UTC."""
    changes = [{"from": "2026-07-01 18:00", "rake": {"cap": 4}}]
    rules = FIVE_PERCENT | {"audit": {"time_zone": "America/New_York"}, "changes": changes}
    assert Audit(f"{PHH}year = 2026\nmonth = 7\nday = 1\ntime = 20:00:00\n{zone}\n", rules=rules).kinds == kinds


def _keyed(prefix, number, separator="\n"):
    return separator.join(prefix + line for line in PHH.replace("1001", str(number)).splitlines())


@pytest.mark.parametrize(
    ("text", "hands"),
    [
        ("".join('"{}" = {}\n'.format(*line.split(" = ")) for line in PHH.splitlines()), 1),
        (f'["2026.07.01-1"]\n{_keyed("", 1)}\n["2026.07.01-2"]\n{_keyed("", 2)}\n', 2),
        (f"[july.1]\n{_keyed('', 1)}\n[july.1.notes]\nx = 1\n[july.2]\n{_keyed('', 2)}\n", 2),
        (f"[[hands]]\n{_keyed('', 1)}\n[[hands]]\n{_keyed('', 2)}\n", 2),
        (f"{_keyed('a.', 1)}\n{_keyed('b.', 2)}\n", 2),
        (f"1 = {{{_keyed('', 1, ', ')}}}\n2 = {{{_keyed('', 2, ', ')}}}\n", 2),
        (f"{PHH}[meta]\nx = 1\n", 1),
        (f"title = 'July'\n[1]\n{PHH}", 1),
        (f'[1]\nnote = """\n[2]\n"""\nrows = [\n  [1]\n]\n{PHH}', 1),
    ],
)
def test_all_legal_toml_is_read(text, hands):
    Audit(text).passes(hands)
    assert Audit(text.replace("58, 210", "0, 268")).kinds.count("overpaid") == hands


@pytest.mark.parametrize(("code", "rake"), [("RUB", 300), ("ISK", 3), ("KWD", 3000), ("rsd", 300)])
def test_every_currency_has_its_own_minor_unit(code, rake):
    rules = FIVE_PERCENT | {"currency": code}
    assert Audit(changed(PHH, "USD", code), rules=rules).passes().result.rake == {code.upper(): rake}


@pytest.mark.parametrize(("sign", "code", "rake"), [("¥", "JPY", 3), ("¥", "CNY", 300), ("$", "CAD", 300)])
def test_a_shared_sign_follows_the_rules(sign, code, rake):
    for text in (
        changed(PHH, "currency = 'USD'", f"currency_symbol = '{sign}'"),
        changed(STARS, " USD", "", "$", sign),
    ):
        assert Audit(text, rules=FIVE_PERCENT | {"currency": code}).passes().result.rake == {code: rake}


ANTES = "A: posts the ante 5; B: posts the ante 5; C: posts the ante 5; A: posts small blind 25; B: posts big blind 50"


def ggpoker_level(name, antes, won):
    game = f"Tournament #3, {name} Hold'em No Limit - Level1(25/50(5))"
    play = f"{antes}; C: folds; A: folds; Uncalled bet (25) returned to B; B collected {won} from pot"
    return changed(stars(game, dict.fromkeys("ABC", 1500), play, f"{won} | Rake 0"), "PokerStars Hand", "Poker Hand")


@pytest.mark.parametrize("name", ["40 Cap", "Sunday Super", "Deep Water", "Irish"])
def test_a_tournaments_name_is_none_of_its_rules(name):
    Audit(ggpoker_level(name, ANTES, 65)).passes()


@pytest.mark.parametrize(
    ("antes", "won", "wrong"),
    [
        (ANTES.replace("ante 5", "ante 6"), 68, 3),
        (ANTES.replace("C: posts the ante 5; ", ""), 60, 1),
        (f"C: posts the ante 5; {ANTES}", 70, 1),
    ],
)
def test_each_ante_is_checked_against_the_level(antes, won, wrong):
    assert Audit(ggpoker_level("Daily", antes, won)).kinds == ["illegal_wager"] * wrong


def test_a_missing_line_for_an_uncalled_bet_is_never_passed_in_silence():
    whole = stars(HOLDEM, DEEP, f"{BLINDS} {STEAL} C collected $5 from pot", "$5 | Rake $0")
    without = re.sub(r"Hand #\d+", "Hand #99", changed(whole, "Uncalled bet ($4) returned to C\n", ""))
    assert "no line returns an uncalled bet" in Audit(without).passes().notes
    assert Audit(f"{whole}\n\n{without}").counts == {"checked": 1, "unchecked": 1}


def test_a_cash_out_risk_must_agree_with_the_summary():
    play = f"{BLINDS} {STEAL} C: Pays Cashout Risk ($1); C collected $5 from pot"
    text = stars(HOLDEM, DEEP, play, "$5 | Rake $0").rstrip() + "\nSeat 3: C won ($5), Cashout Risk ($1)\n"
    Audit(text).passes()
    assert Audit(changed(text, ", Cashout Risk ($1)", ", Cashout Risk ($2)")).kinds == ["conflicting_record"]
