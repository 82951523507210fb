"""Logs with a Six Card Bonus and a Prime, paid by the slow reference."""

import statistics

import pytest

from tests.auditing.logs import audit, cards_of, counts, dealt, found, one_row, without
from tests.support import with_side_bets
from tests.three_card_poker.reference import best_of_six, side_bets_back

RULES = with_side_bets()


def with_sides(rows, forfeits=(), six_card_bonus=5, prime=2):
    for row in rows:
        cards = cards_of(row), cards_of(row, "dealer")
        back = side_bets_back(*cards, row["action"] == "play", six_card_bonus, prime, forfeits)
        row |= {"6 Card Bonus": six_card_bonus, "prime": prime, "prime_paid": back["prime"]}
        row["paid"] += sum(back.values())
    return rows


def test_a_right_log_passes_and_one_wrong_dollar_is_traced():
    rows = with_sides(dealt(300))
    result = audit(rows, rules=RULES)
    assert (result["status"], result["records"]) == ("pass", counts(900))
    assert result["ledger"]["wagers"]["six_card_bonus"]["staked"] == "4500.00"
    rows[40]["paid"] += 1
    rows[40]["prime_paid"] += 1
    assert found(audit(rows, rules=RULES), "line", "wager") == [("overpaid", 42, "prime")]


def test_a_forfeited_prime_is_diagnosed():
    (diagnosis,) = audit(with_sides(dealt(100), forfeits=["prime"]), rules=RULES)["diagnosis"]
    assert "are folded Prime winners: the table applies the forfeit rule" in diagnosis


def test_a_short_paid_line_is_diagnosed():
    rows = with_sides(dealt(300))
    for row in rows:
        row["paid"] -= 10 * (best_of_six(cards_of(row) + cards_of(row, "dealer")) == "straight")
    (diagnosis,) = audit(rows, rules=RULES)["diagnosis"]
    assert "straights were paid 8 to 1 on the Six Card Bonus" in diagnosis


@pytest.mark.parametrize(
    ("player", "bet", "rules", "checked"),
    [
        ("2c 5h 9s", "prime", RULES, 1),
        ("2c 5s 9s", "prime", RULES, 0),
        ("2c 5s 9s", "prime", with_side_bets(forfeits=["prime"]), 1),
        ("2c 5h 9s", "six_card_bonus", RULES, 0),
        ("2c 5h 9s", "prime", "massachusetts", 0),
    ],
)
def test_a_fold_without_the_dealers_cards_or_a_paytable(player, bet, rules, checked):
    row = one_row(player, "", play=0, action="fold", paid=0, **{bet: 5})
    assert audit([row], rules=rules)["records"] == counts(checked, 1 - checked)


def test_a_side_bet_that_the_rules_add_later():
    rules = {"extends": "massachusetts", "changes": [{"from": "2026-03-02", "paytables": {"prime": "prime-4-3"}}]}
    later = one_row("4s 5s 6c", hand=2, time="2026-03-05T20:00:00", prime=5, paid=180)
    result = audit([one_row(prime=0), later], rules=rules)
    assert (result["status"], result["ledger"]["wagers"]["prime"]["due"]) == ("pass", "20.00")


def test_the_expected_win_and_its_deviation_allow_for_the_shared_cards():
    rows = dealt(2_000, seats=7)
    for row in rows:
        row |= {"ante": 0, "play": 0, "pair_plus": 0, "action": "play", "paid": 0}
    with_sides(rows, prime=0)
    # Every winner is paid alike, so that a sample of this size shows the deviation.
    for row in rows:
        row["paid"] = 50 * (row["paid"] > 0)
    flat = dict.fromkeys(("straight_flush", "four_of_a_kind", "full_house", "flush", "straight", "three_of_a_kind"), 9)
    rules = {"extends": "massachusetts", "paytables": {"six_card_bonus": flat}}
    win = audit(without(rows, "prime", "prime_paid"), rules=rules)["statistics"]["win"]
    by_deal = [sum(row["paid"] for row in rows[start : start + 7]) for start in range(0, len(rows), 7)]
    assert float(win["expected"]) == pytest.approx(14_000 * (5 - 50 * 1_482_064 / 20_358_520), abs=0.01)
    assert float(win["band"]) / 1.96 == pytest.approx(statistics.stdev(by_deal) * 2_000**0.5, rel=0.08)
