"""Each mistake in a side bet or a game gets one clear message, on its own line."""

import pytest

import housesim
from tests.support import CHECKOUT, problems_in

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
        ("pair", "takes keys and values"),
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
    lines = "\n      - ".join(f"{{name: Line {number}, ranks: A, pays: 1}}" for number in range(2000))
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


def test_a_shape_with_no_solver_is_refused_with_the_reason(write):
    decision = "  - sees: [player]\n"
    write("mine.yaml", THREE_CARD_POKER.replace(decision, "  - sees: [player, dealer 1-2]\n"))
    (problem,) = problems_in(write("table.yaml", "game: mine.yaml\nseats: [{bets: {ante: 1}}]"))
    assert "sees more than one of the dealer's cards" in problem.message
