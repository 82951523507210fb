import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import housesim
from tests.support import CHECKOUT, problems_in, table_of


def test_all_mistakes_are_reported_in_one_pass(write):
    config = """
        game: three-card-poker
        curency: USD
        rules:
          ties: pushh
          ties: player
          limits: {ante: {max: 50}}
        paytables:
          ante_bonus: {strait: 1, flush: .inf}
        seats:
          - bets: {ante: -5, pair_plus: 10}
            count: 5
          - bets: {ante: 100}
            count: 3
            strategy: optimum
        simulation: {hands: lots}
    """
    expected = [
        (2, "did you mean currency?"),
        (4, "did you mean push?"),
        (5, "'ties' is already given on line 4"),
        (8, "not a finite number"),
        (8, "did you mean straight?"),
        (10, "'-5' is negative"),
        (10, "has no paytable"),
        (12, "over the table's maximum of $50.00"),
        (13, "there are 8, and a table has at most 7"),
        (14, "did you mean optimal?"),
        (15, "'lots' cannot be read as a number"),
    ]
    problems = problems_in(write("table.yaml", config))
    assert [(problem.file, problem.line) for problem in problems] == [("table.yaml", line) for line, _ in expected]
    for problem, (_, words) in zip(problems, expected, strict=True):
        assert words in problem.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("version: 2", "upgrade housesim"),
        ("game: three-card-pokr", "did you mean three-card-poker?"),
        (
            "game: roulette",
            "use baccarat, blackjack, caribbean-stud, casino-holdem, four-card-poker, let-it-ride, mississippi-stud, "
            "poker, thousand-points, three-card-poker or ultimate-texas-holdem",
        ),
        ("game: [a]", "the game is not named"),
        ("currency: USDD", "did you mean USD?"),
        ("ties: player", "it belongs under rules"),
        ("rules: strict", "takes keys and values"),
        ("rules: {ties: [push]}", "takes one value"),
        ("rules: {Ties: push, ties: push}", "already given"),
        ("rules: {dealer_qualifies: Z}", "is no qualifier"),
        ("rules: {on_fold: forfeited}", "write 'key: value' with pair_plus"),
        ("rules: {limits: {ante: {max: 50}}}", "over the table's maximum"),
        ("paytables: {pair_plus: {mini_royal: , pair: 1}}", "has no value"),
        ("rules: {rounding: {to: 0}}", "cannot be zero"),
        ("rules: {limits: {ante: {min: 500, max: 5}}}", "min is above max"),
        ("paytables: {pair_plus: pair-plus-40-30-6-3-2}", "did you mean pair-plus-40-30-6-3-1?"),
        ("paytables: {pair_plus: {}}", "has no lines"),
        ("paytables: {pair_plus: [40, 30]}", "takes keys and values"),
        ("paytables: {pair_plus: {royal_flush: 100, pair: 1}}", "called mini_royal"),
        ("seats: []", "has no seat"),
        ("seats: {bets: {ante: 5}}", "takes a list"),
        ("seats: [5]", "takes keys and values"),
        ("seats: [{count: 2}]", "bets nothing"),
        ("seats: [{ante: 5}]", "it belongs under seats.bets"),
        ("seats: [{bets: {anti: 5}}]", "did you mean ante?"),
        ("seats: [{bets: {ante:5}}]", "put a space after the colon"),
        ("seats: [{bets: {ante: }}]", "has no value"),
        ("seats: [{bets: {ante: 2,50}}]", "'2,50' is unclear"),
        ("seats: [{bets: {ante: 5, play: 5}}]", "always equals the Ante"),
        ("seats: [{bets: {ante: 5}, count: 8}]", "a table has at most 7"),
        ("seats: [{bets: {ante: 5}, count: 1e15}]", "from 1 to 1,000"),
        ("seats: [{bets: {ante: 5}, strategy: Q-6-4}]", "write {play_from: Q-6-4}"),
        ("seats: [{bets: {ante: 5}, strategy: {play_from: Q-6}}]", "is not three ranks"),
        ("seats: [{bets: {ante: 5}, mistaken_folds: 5}]", "with a percent sign"),
        ('name: "bell \\a"', "control character"),
        ('name: "\\ud800"', "control character"),
        ('name: "\\UFFFFFFFF"', "no character"),
        ("name: \x07", "control character U+0007"),
        ("name: " + "x" * 201, "too long"),
        ("name: !!python/object/apply:os.getcwd []", "has no meaning here"),
        ("name: *nowhere", "define &nowhere first"),
        ("seats: &own [*own]", "define &own first"),
        ("name: Pit 3: Table 7", "in quotes"),
        ("seats: [{bets: {ante: 5}\nname: x", "is closed"),
        ("\tname: x", "use spaces"),
        ("--- {name: x}", "a second document"),
        ("[a]: b", "plain name"),
        ("seats: " + "[" * 5_000, "nested more than 20 deep"),
        ("seats: [" + "1, " * 11_000 + "]", "more than 10,000 values"),
    ],
    ids=lambda value: ascii(value[:40]),
)
def test_one_slip_is_one_message_on_its_line(write, text, words):
    (problem,) = problems_in(write("table.yaml", f"extends: massachusetts\n{text}\n".encode()))
    assert (problem.file, problem.line) == ("table.yaml", 2)
    assert words in problem.message


def test_pair_plus_alone_where_it_needs_an_ante(write):
    config = "extends: washington\nrules: {pair_plus_alone: false}\nseats: [{bets: {pair_plus: 5}}]"
    (problem,) = problems_in(write("table.yaml", config))
    assert str(problem).startswith("table.yaml:3: pair_plus: needs an Ante")


def test_aliases_that_multiply_are_refused(write):
    lines = ["a0: &a0 [x, x, x, x, x, x, x, x, x]"]
    lines += [f"a{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 9)}]" for level in range(1, 15)]
    (problem,) = problems_in(write("bomb.yaml", "\n".join(lines)))
    assert (problem.line, "more than 10,000 values" in problem.message) == (5, True)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b"# only a comment", "is empty"),
        (b"- a list", "holds no 'key: value'"),
        (b"PK\x03\x04\x00\x00", "not a text file"),
        (b"#" * 300_000, "larger than the limit"),
    ],
    ids=["empty", "comment", "list", "workbook", "oversized"],
)
def test_a_file_that_is_no_config(write, content, words):
    (problem,) = problems_in(write("table.yaml", content))
    assert (problem.file, problem.line, words in problem.message) == ("table.yaml", 1, True)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("massachusets", "did you mean massachusetts?"),
        (".", "is a folder"),
        ("x" * 5000, "neither a file"),
        ("a\0b", "neither a file"),
    ],
    ids=["misspelt", "folder", "long", "nul"],
)
def test_a_config_that_is_not_there(name, words):
    (problem,) = problems_in(name)
    assert words in problem.message


BUNDLED = "".join(
    line for line in (CHECKOUT / "configs/massachusetts.yaml").read_text().splitlines(True) if "# " not in line[:5]
)
edits = st.tuples(st.integers(0, len(BUNDLED)), st.integers(0, 12), st.text("{}[]:,-&*!|>'\"#\n\t 0%$a.", max_size=4))


@settings(max_examples=400)
@given(st.lists(edits, min_size=1, max_size=4))
def test_a_damaged_config_is_read_or_refused_with_a_line(write, changes):
    text = BUNDLED
    for start, length, inserted in changes:
        text = text[:start] + inserted + text[start + length :]
    try:
        problems = [] if table_of(write("table.yaml", text.encode())).seat_bets else None
    except housesim.InputError as error:
        problems = error.problems
    assert all(problem.file == "table.yaml" and 1 <= problem.line <= text.count("\n") + 1 for problem in problems)
