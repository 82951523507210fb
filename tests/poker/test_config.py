import pytest

import housesim
from housesim.games import load_config
from tests.poker.support import BUNDLED
from tests.support import problems_in, simulate


@pytest.mark.parametrize(
    ("base", "text", "words"),
    [
        ("draw", "seats: [{style: tight, count: 7}]", "the deck serves at most 6 in Five-card draw"),
        ("horse", "seats: [{count: 9}]", "at most 8 in Razz"),
        ("omaha-8", "variant: badugi\nseats: [{count: 9}]", "at most 8 in Badugi"),
        ("holdem", "seats: [{count: 1}]", "at least two seats"),
        ("holdem", "seats: [{style: tihgt, count: 2}]", "did you mean tight?"),
        ("holdem", "seats: [{count: 2, buy_in: 500}]", "outside the limits"),
        ("holdem", "variant: texas", "is not a choice here"),
        ("holdem", "variant: stud", "is not played no-limit"),
        ("omaha-8", "variant: razz", "needs bring_in"),
        ("stud", "stakes: {bring_in: 15}", "bring_in: $15.00 is above the small bet"),
        ("holdem", "stakes: {small_blind: 5}", "is above the big blind"),
        ("holdem", "stakes: {straddle: 3}", "under twice the big blind"),
        ("holdem", "stakes: {small_blind: 0.50}", "$0.50 cannot be made from chips of $1.00"),
        ("holdem", "rake: {cap: 2.50}", "cannot be made from chips"),
        ("holdem", "chip: 0", "cannot be zero"),
        ("holdem", "buy_in: {min: 1}", "$1.00 is below the $2.00"),
        ("holdem", "rake: {method: time, fee: 500, minutes: 30}", "blinds, antes and fees"),
        ("holdem", "buy_in: {min: 500}", "min is above max"),
        ("holdem", "buy_in: {max: 20,000,000}", "over the limit"),
        ("holdem", "table: {rebuy_below: 300}", "above what a player buys in for"),
        ("holdem", "rake: {percent: 101}", "over 100%"),
        ("holdem", "rake: {percent: -1}", "is negative"),
        ("holdem", "rake: {cap: {1: 5}}", "from 2 to 10"),
        ("holdem", "rake: {fee: 1}", "no part of the percentage method"),
        ("holdem", "rake: {method: time, fee: 5}", "needs minutes"),
        ("holdem", "rake: {method: incremental, steps: [{pot: 2, take: 3}]}", "over 100% of the pot"),
        ("holdem", "rake: {method: incremental, steps: [{pot: 20, take: 1}, {pot: 10, take: 1}]}", "above the last"),
        ("holdem", "jackpot: {drop: 1, shares: {loser: 60}}", "more than 100%"),
        ("holdem", "jackpot: {drop: 1, bad_beat: aces}", "is no hand"),
        ("razz", "jackpot: {drop: 1}", "won high"),
        ("holdem", "styles: {tight: {play: 5%}}", "did you mean plays?"),
    ],
)
def test_one_slip_is_one_message_on_its_line(write, base, text, words):
    (problem,) = problems_in(write("table.yaml", f"extends: {base}\n{text}\n"))
    assert (problem.file, problem.line) == ("table.yaml", text.count("\n") + 2)
    assert words in problem.message


def test_all_mistakes_are_reported_in_one_pass(write):
    config = """
        game: poker
        variant: stud
        stakes: {ante: 1, bring_in: 15, small_bet: 10}
        rake: {percent: 200}
        seats: [{count: 9}]
    """
    assert [problem.line for problem in problems_in(write("table.yaml", config))] == [3, 4, 5]


def test_the_least_config_takes_no_rake():
    least = {
        "game": "poker",
        "variant": "Hold'em",
        "stakes": {"small_blind": "$0.05", "big_blind": "$0.10"},
        "seats": [{"count": 2}],
    }
    result = simulate(least, 2000)
    assert (result.rake.total, result.ledger.reconciled, result.warnings) == (0, True, [])


def test_a_mixed_game_is_a_list_of_variants():
    result = simulate(
        {"extends": "badugi", "variant": ["badugi", "Triple Draw 2-7"], "rules": {"hands_per_variant": 10}}, 30
    )
    assert dict(result.tables["variants"][["variant", "hands"]].values) == {"badugi": 20, "triple-draw-27": 10}


def test_a_stake_that_the_game_does_not_use_is_pointed_out():
    assert "bring_in: is not used" in simulate({"extends": "holdem", "stakes": {"bring_in": 1}}, 10).warnings[0]


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_config_is_clean_and_resolves_to_itself(name):
    loaded = load_config(name)
    assert loaded.warnings == ()
    assert load_config(loaded.game.settings.resolved()).game == loaded.game


def test_edge_explains_that_poker_has_none():
    with pytest.raises(housesim.InputError, match=r"no house edge.*'housesim run'"):
        housesim.edge("holdem")
