"""Logs whose seats are tied together, by a cap or by a progressive."""

import pytest

import housesim
from tests.auditing.logs import ANTE_BONUS, PAIR_PLUS, audit, cards_of, counts, dealt, found, one_row, without
from tests.support import massachusetts, seat, with_progressive
from tests.three_card_poker.reference import under_cap, won_in_hand

pytestmark = pytest.mark.slow

CAPPED = massachusetts(rules={"payout_cap": 250})


def with_cap(rows):
    for deal in (rows[first : first + 3] for first in range(0, len(rows), 3)):
        won = [
            100
            * won_in_hand(
                cards_of(row),
                cards_of(row, "dealer"),
                row["action"] == "play",
                row["ante"],
                row["pair_plus"],
                ANTE_BONUS,
                PAIR_PLUS,
            )
            for row in deal
        ]
        for row, full, share in zip(deal, won, under_cap(won, 25_000), strict=True):
            row["paid"] = f"{(100 * row['paid'] - full + share) / 100:.2f}"
    return rows


def test_a_capped_log_passes_in_any_order_and_only_under_the_cap():
    rows = with_cap(dealt(400))
    for each in (rows, rows[::-1]):
        result = audit(each, rules=CAPPED)
        assert (result["status"], result["records"]) == ("pass", counts(1200))
    assert {kind for (kind,) in found(audit(rows))} == {"underpaid"}


def test_a_cap_that_is_ignored_is_diagnosed():
    assert "the cap is not applied" in audit(dealt(100), rules=CAPPED)["diagnosis"][0]


def test_the_cap_does_not_move_the_test_of_the_win():
    free, cut = (
        audit(rows, rules=rules)["statistics"]["win"]
        for rows, rules in ((dealt(400), "massachusetts"), (with_cap(dealt(400)), CAPPED))
    )
    assert float(cut["house_win"]) > float(free["house_win"])
    assert cut["score"] == pytest.approx(free["score"])


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ({}, counts(3)),
        ({"ante": "ten"}, counts(1, 1, rejected=1)),
        ({"player_cards": ""}, counts(1, 2)),
        ({"hand": ""}, counts(2, 1)),
    ],
)
def test_a_winner_under_a_cap_is_unchecked_if_another_seat_is_not_known(other, expected):
    loser = one_row("2s 7h Jc", play=0, action="fold", paid=0, seat=3)
    rows = [one_row(), one_row("Ks Kh 2c", paid=20, seat=2) | other, loser]
    result = audit(rows, rules=CAPPED)
    assert result["records"] == expected
    assert not {kind for (kind,) in found(result)} & {"overpaid", "underpaid"}


def jackpot_deal(meter="8,250.17"):
    def row(number, cards, paid, bet=1):
        return one_row(cards, ante=0, play=0, pair_plus=0, paid=paid, seat=number, progressive=bet, meter=meter)

    bystander = row(4, "2h 7d Jd", 0, bet=0) | {"pair_plus": 5}
    return [row(1, "As Ks Qs", "8275.17"), row(2, "Ah Kh Qh", 600), row(3, "2s 7h Jc", 125), bystander]


def test_a_jackpot_with_its_envy_prizes():
    result = audit(jackpot_deal(), rules=with_progressive())
    assert (result["status"], result["ledger"]["wagers"]["envy"]["due"]) == ("pass", "250.00")
    short = audit(jackpot_deal("8,250.18"), rules=with_progressive())
    assert found(short, "seat", "wager", "expected") == [("underpaid", 1, "progressive", "8275.18")]


@pytest.mark.parametrize("rows", [without(jackpot_deal(), "meter"), jackpot_deal(""), jackpot_deal("999")])
def test_a_jackpot_with_no_sound_meter_is_unchecked(rows):
    result = audit(rows, rules=with_progressive())
    assert (result["status"], result["records"]) == ("incomplete", counts(3, 1))


def test_envy_cannot_be_checked_without_hand_ids():
    assert audit(without(jackpot_deal(), "hand"), rules=with_progressive())["records"] == counts(1, 3)


def test_unpaid_envy_is_diagnosed():
    rows = [row | {"paid": paid} for row, paid in zip(jackpot_deal(), ("8250.17", 500, 0, 0), strict=True)]
    assert "the envy prize is not paid" in audit(rows, rules=with_progressive())["diagnosis"][0]


def test_a_bet_that_is_not_the_fixed_one():
    row = one_row(progressive=5, paid=190)
    assert found(audit([row], rules=with_progressive()), "wager", "expected") == [
        ("illegal_wager", "progressive", "1.00")
    ]


def test_a_simulated_log_with_everything_passes_and_earns_what_the_run_did():
    bets = {"ante": 25, "pair_plus": 5, "six_card_bonus": 5, "prime": 5, "progressive": 1}
    rules = {"payout_cap": 500, "on_fold": {"prime": "forfeited", "progressive": "forfeited"}}
    config = {"extends": "side-bets", "rules": rules, "seats": [seat("optimal", "5%", count=5, **bets)]}
    run = housesim.run(config, hands=15_000, log="hands.csv", report=False)
    result = housesim.audit("hands.csv", rules=config, report=False)
    assert run.ledger.accounts["house:fund:jackpots"] > 0
    assert (result.status, result.records.checked) == ("pass", 75_000)
    assert result.ledger.house_win == run.ledger.house_win + run.ledger.accounts["jackpot:fund"]
