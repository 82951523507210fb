"""The Nevada form: its figures worked by hand, and its meter, envy and fund against the slow reference."""

from collections import Counter
from decimal import Decimal
from fractions import Fraction

import polars as pl
import pytest

import housesim
from housesim.banked import meters
from tests.support import massachusetts, problems_in, seat, simulate, with_progressive
from tests.three_card_poker import reference

# Over all 22,100 hands: three other suited A-K-Q, 44 straight flushes, 52 threes of a kind and 720 straights.
FIXED_PRIZES = 3 * 500 + 44 * 70 + 52 * 60 + 720 * 6
ENVY_OF_ONE_SEAT = 100 + 3 * 25


@pytest.mark.parametrize("seats", [1, 4])
def test_edges_and_the_break_even_meter(seats):
    result = housesim.edge(with_progressive(seat(progressive=1, count=seats), progressive={"meter": 8000}))
    prizes = FIXED_PRIZES + (seats - 1) * ENVY_OF_ONE_SEAT
    long_run = 1 - Fraction(prizes + 1000, 22100) - Fraction(17, 100)
    assert result.seats[0].wagers.progressive.house_edge_exact == long_run
    assert result.table.house_win_exact == seats * long_run
    figures = result.progressive.seats[0]
    assert figures.house_edge_at_seed_exact == 1 - Fraction(prizes + 1000, 22100)
    assert figures.house_edge_at_meter_exact == 1 - Fraction(prizes + 8000, 22100)
    assert figures.break_even_meter == 22100 - prizes
    assert (result.progressive.mean_meter_exact, result.progressive.deals_per_jackpot) == (4757, 22100 / seats)


def test_a_seat_that_forfeits_jackpots_leaves_them_to_the_others():
    seats = (seat(ante=5, progressive=1), seat("optimal", "50%", ante=5, progressive=1))
    result = housesim.edge(with_progressive(*seats, on_fold={"progressive": "forfeited"}))
    assert result.progressive.mean_meter_exact == 1000 + Fraction(34, 100) * 22100 / Fraction(3, 2)
    assert sum(each.house_win_exact for each in result.seats) == result.table.house_win_exact
    assert result.progressive.seats[1].break_even_meter == 2 * (22100 - ENVY_OF_ONE_SEAT) - FIXED_PRIZES


def test_the_meter_the_envy_and_the_fund_agree_with_the_reference():
    config = with_progressive(seat(progressive=1, count=6), seat(pair_plus=1))
    result = housesim.run(config, hands=40_000, seed=2, log="hands.csv", out="run")
    log = pl.read_csv("hands.csv", infer_schema=False).filter(pl.col("seat") != "7")
    cards, paid, meters = (log[name].to_list() for name in ("player_cards", "paid", "meter"))
    meter, jackpots, nets = Decimal(1000), [], Counter()
    for first in range(0, len(cards), 6):
        meter += 6 * Decimal("0.17")
        hands = [tuple(sorted(each.split())) for each in cards[first : first + 6]]
        due = reference.progressive_back(hands, meter, [True] * 6)
        assert (list(map(Decimal, paid[first : first + 6])), Decimal(meters[first])) == (due, meter)
        nets.update({f"player:seat_{number}": back - 1 for number, back in enumerate(due, 1)})
        if ("As", "Ks", "Qs") in hands:
            jackpots.append((first // 6 + 1, due))
            meter = Decimal(1000)
    accounts = result.ledger.accounts
    assert {name: accounts[name] for name in nets} == nets
    assert (accounts["jackpot:fund"], result.ledger.reconciled) == (meter - 1000, True)
    assert result.ledger.house_win == -nets.total() - accounts["player:seat_7"] - (meter - 1000)
    hand, due = jackpots[1]
    assert [each.returned for each in housesim.replay("run", hand=hand).seats[:6]] == due


def test_a_long_run_earns_the_long_run_edge():
    result = simulate(with_progressive(seat(progressive=1, count=3)), 5_000_000)
    assert (result.wagers.progressive.verdict, result.ledger.reconciled) == ("agrees", True)
    assert result.wagers.progressive.house_edge == pytest.approx(float(result.ledger.house_win) / 15e6, rel=1e-12)


def test_a_meter_that_takes_one_cent_too_much_fails_the_reconciliation(monkeypatch):
    pay = meters._RunningMeter.pay
    monkeypatch.setattr(meters._RunningMeter, "pay", lambda meter, share: pay(meter, share) + 1)
    checks = simulate(with_progressive(seat(progressive=1)), 100_000).ledger.checks
    assert [check.check for check in checks if not check.agrees] == ["Jackpot fund"]


@pytest.mark.parametrize(
    ("player", "action", "returned"),
    [
        ("As Ks Qs", "play", "8250.17"),
        ("Ah Kh Qh", "play", "500"),
        ("4s 5h 6c", "fold", "6"),
        ("As Ks Qs", "abandon", "0"),
        ("As Ks 2s", "play", "0"),
    ],
)
def test_worked_hands(player, action, returned):
    config = with_progressive(progressive={"meter": "8,250.17"}, payout_cap=1)
    assert housesim.settle(config, player=player, bets={"progressive": 1}, action=action).returned == Decimal(returned)


def test_a_jackpot_with_no_meter_given_is_paid_at_the_seed_with_a_warning():
    result = housesim.settle(with_progressive(), player="As Ks Qs", bets={"progressive": 1})
    assert (result.returned, "taken at its seed" in str(result.warnings)) == (1000, True)


def test_a_table_with_a_progressive_compares_with_one_without():
    pair = ("massachusetts", with_progressive(seat(ante=100, pair_plus=10, progressive=1)))
    edge = Fraction(83, 100) - Fraction(FIXED_PRIZES + 1000, 22100)
    for configs, sign in ((pair, 1), (pair[::-1], -1)):
        (difference,) = housesim.compare(*configs, hands=1000, report=False).differences
        assert difference.effects_exact == {"fold_rule": 0, "paytables": 0, "other_rules": 0, "seats": sign * edge}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (massachusetts(paytables={"progressive": "progressive-500-70-60-6"}), "needs its bet, seed and contribution"),
        (with_progressive(seat(progressive=5)), "$5.00 is not the fixed bet of $1.00"),
        (with_progressive(progressive={"meter": 999}), "is under the seed of $1,000.00"),
    ],
)
def test_mistakes_in_a_config(config, message):
    assert [message in problem.message for problem in problems_in(config)] == [True]
