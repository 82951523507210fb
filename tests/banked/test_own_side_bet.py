"""What a side bet of the user's own gets besides its figures: a diagnosis, a report that verifies, and no wait."""

from fractions import Fraction

import polars as pl
import pytest
import yaml

import housesim
from housesim.core.work import on_compiling
from tests.support import CHECKOUT, massachusetts, seat

SUITED_FACES = {"name": "Suited faces", "ranks": "J-Q-K", "suited": True, "pays": 200}
THREE_FACES = {"name": "Three faces", "only_ranks": "J-Q-K", "pays": 40}
ONE_COLOR = {"name": "One color", "same_color": True, "pays": 1}


def lucky_faces(*lines, fold="stays", **bet):
    return massachusetts(
        side_bets={"lucky_faces": {"lines": list(lines or (SUITED_FACES, THREE_FACES, ONE_COLOR)), **bet}},
        rules={"on_fold": {"lucky_faces": fold}},
        # Named, since the optimal strategy would never fold a winner that it must forfeit.
        seats=[seat("mimic-dealer", ante=10, lucky_faces=5)],
    )


def audit_of_a_table_that_deals(config):
    log = housesim.run(config, hands=3_000, log="hands.csv", report=False).log
    return pl.read_csv(log), housesim.audit(log, rules=lucky_faces(), report=False)


def test_a_line_paid_at_other_odds_is_named():
    rows, audit = audit_of_a_table_that_deals(lucky_faces(SUITED_FACES, THREE_FACES | {"pays": 30}, ONE_COLOR))
    hands = [cards.split() for cards in rows["player_cards"]]
    faces = [hand for hand in hands if all(card[0] in "JQK" for card in hand)]
    short = [hand for hand in faces if len({card[1] for card in hand}) > 1]
    assert [each.kind for each in audit.findings] == ["underpaid"] * len(short)
    (diagnosis,) = audit.diagnosis
    assert "three faces" in diagnosis.lower()
    assert "30 to 1 on the Lucky Faces" in diagnosis
    assert f"${50 * len(short):,}.00 underpaid" in diagnosis


def test_the_other_fold_rule_is_named():
    _, audit = audit_of_a_table_that_deals(lucky_faces(fold="forfeited"))
    assert "folded Lucky Faces winners: the table applies the forfeit rule" in audit.diagnosis[0]


def test_a_report_with_warnings_about_lines_verifies():
    covered, unpaid = {"name": "Jacks", "ranks": "J-J-J", "pays": 5}, {"name": "Café 7", "ranks": "7-7-7"}
    config = lucky_faces(THREE_FACES, covered, unpaid) | {"paytables": {"lucky_faces": {"three_faces": 30, "jacks": 5}}}
    result = housesim.run(config, hands=1_000, out="run")
    assert [each for each in result.warnings if "jacks can never pay" in each]
    assert [each for each in result.warnings if "no line for café_7" in each]
    assert housesim.verify("run").status == "pass"


@pytest.mark.parametrize(
    ("line", "bet"),
    [
        ({"only_ranks": "2-3-5-7", "pays": 9}, {}),
        ({"at_least": "straight", "pays": 6}, {"cards": ["player", "dealer"], "ranking": "five-card"}),
    ],
)
def test_a_changed_line_compiles_nothing(line, bet):
    housesim.run(lucky_faces(**bet), hands=1_000, report=False)
    compiled = []
    with on_compiling(lambda: compiled.append(True)):
        result = housesim.run(lucky_faces({"name": "New", **line}, ONE_COLOR, **bet), hands=1_000, report=False)
    assert (result.ok, compiled) == (True, [])


@pytest.mark.slow
def test_a_bet_stays_exact_beside_another():
    line = {"cards": "dealer 1", "suit": "hearts", "and": {"cards": "loser", "hand": "pair"}, "pays": 100}
    config = massachusetts(side_bets={"up": {"lines": [line]}}, paytables={"prime": "prime-4-3"})
    edge = housesim.edge(config | {"seats": [seat(ante=10, prime=5, up=5)]}).seats[0].wagers.up.house_edge_exact
    # The bad beat's pair loses in 23,747,040 deals. In a quarter of them, the dealer's first card is a heart.
    assert edge == 1 - Fraction(101 * 23_747_040, 4 * 407_170_400)


def test_check_shows_fixed_prizes_and_design_says_that_it_cannot_vary_them():
    config = lucky_faces(SUITED_FACES | {"pays": "$100"}, THREE_FACES | {"pays": "$20.50"})
    found = {each.id: each.actual for each in housesim.check(config, report=False).checks}
    assert found["paytables.lucky_faces"] == "suited faces $100.00, three faces $20.50"
    with pytest.raises(housesim.InputError, match="pays only fixed prizes"):
        housesim.design(config, wager="lucky_faces", edge="2%..9%")


@pytest.mark.parametrize("place", ["massachusetts", "pennsylvania", "washington", "france"])
def test_a_rule_on_a_bet_that_an_edited_game_lacks_is_not_checked(place):
    game = yaml.safe_load((CHECKOUT / "configs/games/three-card-poker.yaml").read_text(encoding="utf-8"))
    game = {key: value for key, value in game.items() if key not in ("side_bets", "bonuses", "examples")}
    result = housesim.check({"game": game, "seats": [{"bets": {"ante": 10}}]}, jurisdiction=place, report=False)
    lacking = [each.status for each in result.checks if "this table's game has no" in each.actual]
    assert (result.status != "pass", set(lacking)) == (True, {"not_checked"})
    assert not [each for each in result.checks if each.status == "fail" and "pair_plus" in each.remedy]
