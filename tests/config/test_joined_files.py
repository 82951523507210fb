"""Extending a config, and naming a paytable."""

import pytest

import housesim
from tests.support import massachusetts, problems_in, table_of

PAYTABLE = "Straight Flush: 50\nThree of a kind: 30\nStraight: 6\nFlush: 3\nPair: 1\n"


def test_a_config_inherits_all_that_it_does_not_set(write):
    write("base/house.yaml", "extends: washington\nrules: {ties: player}\nseats: [{bets: {ante: 5}, count: 2}]")
    table = table_of(write("pit.yaml", "extends: base/house.yaml\nRules: {Dealer Qualifies: J}"))
    rules = table.settings.resolved()["rules"]
    on_fold = {"pair_plus": "forfeited", "six_card_bonus": "stays", "prime": "stays", "progressive": "stays"}
    assert (rules["dealer_qualifies"], rules["ties"], rules["on_fold"]) == ("J", "player", on_fold)
    assert table.seat_bets == [{"ante": 500}] * 2


def test_the_name_is_not_inherited(write):
    assert housesim.edge(write("pit.yaml", "extends: massachusetts")).name == "pit"


def test_a_paytable_is_replaced_whole_with_a_warning_of_missing_lines(write):
    result = housesim.edge(write("pit.yaml", "extends: massachusetts\npaytables:\n  pair_plus: {flush: 4}"))
    assert [row.outcome for row in result.seats[0].wagers.pair_plus.outcomes] == ["Flush", "No winning hand"]
    assert result.warnings[0].startswith("pit.yaml:3: pair_plus: the paytable has no line for straight_flush, ")


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("pit/configs/mine.yaml", "mine.yaml"),
        ("pit/configs/paytables/mine.yml", "mine"),
        ("pit/paytables/mine.yaml", "mine"),
        ("pit/configs/a/mine.yaml", "a\\mine.yaml"),
    ],
)
def test_a_paytable_is_found_from_the_file_that_names_it(write, path, name):
    write(path, PAYTABLE)
    write("pit/configs/base.yaml", f"extends: massachusetts\npaytables:\n  pair_plus: {name}")
    assert (
        table_of(write("top.yaml", "extends: pit/configs/base")).settings.paytables.pair_plus.straight_flush.value == 50
    )


def test_a_users_file_may_extend_the_bundled_one_of_its_name(write):
    assert table_of(write("washington.yaml", "extends: washington")).seat_bets == [{"ante": 10000, "pair_plus": 1000}]


def test_a_bare_name_is_the_bundled_config_and_a_local_copy_is_pointed_out(write):
    write("washington.yaml", "extends: massachusetts")
    result = housesim.edge("washington")
    assert "Washington (illustrative" in result.name
    assert result.warnings == ["using the bundled washington; to use your own copy, name it as washington.yaml"]


def test_a_mistake_is_reported_in_the_file_that_holds_it(write):
    write("mine.yaml", PAYTABLE.replace("Flush: 3", "Flush: -3"))
    write("base.yaml", "extends: massachusetts\n\nrules: {ties: dealer}")
    problems = problems_in(write("top.yaml", "extends: base\npaytables: {pair_plus: mine}"))
    assert [(problem.file, problem.line) for problem in problems] == [("base.yaml", 3), ("mine.yaml", 4)]


@pytest.mark.parametrize("name", ["loop", "loop.yaml", "./loop.yaml", "other"])
def test_a_file_that_extends_itself(write, name):
    write("other.yaml", "extends: loop")
    (problem,) = problems_in(write("loop.yaml", f"extends: {name}"))
    assert (problem.line, "extends itself" in problem.message) == (1, True)


def test_a_chain_that_is_too_long(write):
    for number in range(12):
        write(f"{number}.yaml", f"extends: {number + 1}")
    (problem,) = problems_in("0.yaml")
    assert "over 10 files long" in problem.message


def test_a_paytable_for_another_wager():
    (problem,) = problems_in(massachusetts(paytables={"pair_plus": "ante-bonus-5-4-1"}))
    assert "this paytable is for 'ante_bonus'" in problem.message


def test_a_paytable_left_blank_is_inherited(write):
    table = table_of(write("pit.yaml", "extends: massachusetts\npaytables:\n  ante_bonus:\n"))
    assert table.settings.paytables.ante_bonus.straight_flush.value == 5


@pytest.mark.parametrize("slip", ["extends: massachusets", "game: 3cp\nseats: [{bets: {ante: 1}}]"])
def test_a_slip_that_hides_the_game_hides_no_other_mistake(write, slip):
    problems = problems_in(write("pit.yaml", f"rules: {{ties: x}}\nsimulation: {{hands: -1}}\n{slip}"))
    assert [problem.line for problem in problems] == [1, 2, 3]
