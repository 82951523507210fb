"""Each mistake in a side bet or a game gets one clear message, on its own line."""

from fractions import Fraction

import pytest

import housesim
from tests.support import CHECKOUT, massachusetts, problems_in

BET = """\
extends: massachusetts
side_bets:
  mine:
    {setting}
    lines:
      - {{hand: flush, pays: 4}}
      - {line}
seats: [{{bets: {{ante: 10, mine: 5}}}}]
"""
SOUND_LINE = "{hand: pair, pays: 1}"
THREE_CARD_POKER = (CHECKOUT / "configs/games/three-card-poker.yaml").read_text(encoding="utf-8")


def bet_file(write, line=SOUND_LINE, setting="name: Mine"):
    return write("table.yaml", BET.format(line=line, setting=setting))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{cards: board, hand: pair, pays: 1}", "this game has no cards called 'board'"),
        ("{cards: extra, hand: pair, pays: 1}", "add 'extra_cards: 2' to the bet"),
        ("{cards: dealer 4, suit: spades, pays: 1}", "numbered from 1 to 3"),
        ("{hand: full_house, pays: 1}", "'full_house' is no three-card hand"),
        ("{hand: flush, result: win, pays: 9}", "the key flush is already that of line 6"),
        ("{name: Flush, ranks: A, pays: 9}", "the key flush is already that of line 6"),
        ("{ranks: A-K-Q-J, pays: 9}", "more cards than the line looks at"),
        ("{cards: [player, dealer], ranks: 7-7-7-7-7, pays: 9}", "more of a rank than the deck has"),
        ("{total: 21, pays: 9}", "needs points"),
        ("{count: 6..3, pays: 9}", "runs backwards"),
        ("{suite: spades, pays: 9}", "did you mean suit"),
        ("{result: wins, pays: 9}", "did you mean win"),
        ("{hand: pair, pays: plenty}", "pays: 'plenty'"),
        ("{hand: pair, pays: €5}", "pays: '€5'"),
        ("{and: {and: {and: {and: {hand: pair}}}}, pays: 1}", "nested more than 3 deep"),
        ("{and: [" + ", ".join(["{suited: true}"] * 9) + "], pays: 1}", "more than 8 sets of cards"),
        ("{hand: pair, same_color: , pays: 3}", "same_color: has no value"),
        ("{hand: , pays: 3}", "hand: has no value"),
        ("{hand: [], pays: 3}", "hand: has no value"),
        ("{hand: pair, and: {}, pays: 3}", "and: has no value"),
        ("{hand: pair, and: {cards: dealer}, pays: 3}", "asks nothing of the cards"),
        ("{cards: dealer, pays: 3}", "asks nothing of the cards"),
        ("{hand: pair, values: blackjack, pays: 3}", "belongs to the bet"),
        ("{hand: pair, pays: 10% of meter}", "progressive: needs its bet, seed and contribution"),
        ("pair", "each item is a group of keys"),
    ],
)
def test_a_mistake_in_a_line(write, line, message):
    (problem,) = problems_in(bet_file(write, line))
    assert (problem.file, problem.line) == ("table.yaml", 7)
    assert message in problem.message


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("cards: [player, flop]", "no cards called 'flop'"),
        ("ranking: six-card", "five-card"),
        ("extra_cards: 2", "no line looks at them"),
        ("cards:", "cards: has no value"),
        ("extra_cards: 60", "52"),
        ("values: {A: 1}", "has no points for J, Q and K"),
        ("paytable: pair_plus", "another bet has the paytable pair_plus"),
    ],
)
def test_a_mistake_in_a_bet(write, setting, message):
    (problem,) = problems_in(bet_file(write, setting=setting))
    assert problem.line in (3, 4)
    assert message in problem.message


def test_more_extra_cards_than_the_deck_has(write):
    (problem,) = problems_in(bet_file(write, "{cards: extra 1, suit: spades, pays: 1}", "extra_cards: 40"))
    assert (problem.line, "deck" in problem.message) == (4, True)


def test_too_many_lines_are_refused(write):
    lines = "\n      - ".join(f"{{name: Line {number}, ranks: A, pays: 1}}" for number in range(200))
    (problem,) = problems_in(bet_file(write, lines))
    assert (problem.line, "at most 60" in problem.message) == (66, True)


@pytest.mark.parametrize(
    "line", ["{name: Late, hand: flush, ranks: A, pays: 9}", "{ranks: A-9-4, suited: true, pays: 9}"]
)
def test_a_line_that_earlier_ones_cover_gets_a_warning(write, line):
    (warning,) = housesim.edge(bet_file(write, line)).warnings
    assert warning.startswith("table.yaml:7: ")
    assert "can never pay" in warning


@pytest.mark.parametrize(
    ("sound", "faulty", "message"),
    [
        ("version: 1", "version: 2", "upgrade"),
        ("seats: 7", "seats: 70", "seats"),
        ("opening_bets: [ante]", "opening_bets: [anti]", "did you mean ante"),
        ("dealer_qualifies: Q\n", "dealer_qualifies: royal\n", "is no qualifier"),
        ("{bet: play, times: 1}", "{bet: play, times: 0}", "out of range"),
        ("{bet: play, times: 1}", "{bet: play, when: {cards: dealer, hand: pair}}", "has not seen"),
        ("{bet: play, times: 1}", "{bet: play, when: {hand: }}", "hand: has no value"),
        ("{bet: play, times: 1}", "{bet: play, when: {cards: player}}", "asks nothing of the cards"),
        ("{bet: play, times: 1}", "{bet: play, times: }", "times: has no value"),
        ("dealer_qualifies: Q\n", "dealer_qualifies:\n", "dealer_qualifies: has no value"),
        ("on: ante", "on: blind", "on: 'blind'"),
        ("{player: Kh 9c 4d, dealer: Js Td 8c,", "{player: Kh 9c 4d, dealer: Kh Td 8c,", "deals Kh twice"),
    ],
)
def test_a_mistake_in_a_game(write, sound, faulty, message):
    write("mine.yaml", THREE_CARD_POKER.replace(sound, faulty))
    (problem,) = problems_in(write("table.yaml", "game: mine.yaml\nseats: [{bets: {ante: 1}}]"))
    assert (problem.file, problem.line) == (
        "mine.yaml",
        THREE_CARD_POKER[: THREE_CARD_POKER.index(sound)].count("\n") + 1,
    )
    assert message in problem.message


def test_a_line_with_no_pays_anywhere_gets_a_warning(write):
    (warning,) = housesim.edge(bet_file(write, "{hand: pair}")).warnings
    assert warning.startswith("table.yaml:7: mine: the line pair has no pays")
    assert not housesim.edge(bet_file(write, "{hand: pair, optional: true}")).warnings


def test_a_bet_that_replaces_one_of_the_games_is_told_of_the_paytable_that_it_inherits():
    config = massachusetts(side_bets={"pair_plus": {"lines": [{"hand": "flush", "pays": 9}]}})
    with pytest.raises(housesim.InputError, match="straight_flush"):
        housesim.edge(config)
    hands = ("straight_flush", "three_of_a_kind", "straight", "flush", "pair")
    config["side_bets"]["pair_plus"]["lines"] = [{"hand": hand, "pays": 2} for hand in hands]
    (warning,) = housesim.edge(config).warnings
    assert "set 'paytables: {pair_plus: none}'" in warning
    own = housesim.edge(config | {"paytables": {"pair_plus": "none"}})
    # 5,660 of the 22,100 hands are a pair or better.
    assert (own.warnings, own.seats[0].wagers.pair_plus.house_edge_exact) == ([], 1 - Fraction(3 * 5_660, 22_100))


def test_an_example_with_stakes_that_no_choice_gives_fails():
    example = {"player": "As Ah 2c", "dealer": "Kd 4c 3s", "bets": {"ante": 10, "play": 30}, "net": 40}
    result = housesim.run(massachusetts(examples=[example]), hands=100, report=False)
    assert not result.ok
    assert "$30.00 is not the same as the Ante of $10.00" in str(result)


def test_a_shape_with_no_solver_is_refused_with_the_reason(write):
    decision = "  - sees: [player]\n"
    write("mine.yaml", THREE_CARD_POKER.replace(decision, "  - sees: [player, dealer 1-2]\n"))
    (problem,) = problems_in(write("table.yaml", "game: mine.yaml\nseats: [{bets: {ante: 1}}]"))
    assert "sees more than one of the dealer's cards" in problem.message
