"""Hands whose bets differ are settled together, and each gets what it would get alone."""

import math
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from housesim.api.auditing import AuditJob
from housesim.auditing import batches
from housesim.auditing.logs.settler import RowSettler
from tests.auditing import pit
from tests.auditing.logs import PAIR_PLUS, audit, counts, dealt, found
from tests.shoes import referee
from tests.shoes.test_audits import baccarat, blackjack
from tests.support import massachusetts, with_progressive

HANDS = 400
LARGEST_BET = 10**9


@pytest.fixture(autouse=True)
def _without_the_odds(monkeypatch):
    monkeypatch.setattr(AuditJob, "_with_odds", lambda _, result: result)


def cents(units):
    return Decimal(units).scaleb(-2)


def resized(rows, largest, *wagers):
    """The bets of each of `wagers` keep their proportions, with the first up to `largest` dollars. Nothing is paid."""
    sizes = random.Random(7)
    for row in rows:
        for bets in map(str.split, wagers):
            size, first = sizes.randint(1, 100 * largest), row.get(bets[0]) or 1
            row |= {name: cents(size * Fraction(row[name]) // first) for name in bets if name in row}
        yield row | {"paid": 0}


def three_card(largest):
    return lambda: resized(dealt(HANDS), largest, "ante play", "pair_plus")


def with_jackpots():
    return (row | {"progressive": 1, "meter": 5_000} for row in three_card(300)())


def paying(flush, **rules):
    return massachusetts(paytables={"pair_plus": PAIR_PLUS | {"flush": flush, "pair": "7:6"}}, rules=rules)


TABLES = {
    "down": (paying("7:2"), three_card(300)),
    "up to a chip": (paying("10:3", rounding={"direction": "up", "to": "0.25"}), three_card(300)),
    "nearest": (paying("7:2", rounding={"direction": "nearest", "to": "0.05"}), three_card(300)),
    "cap": (paying("7:2", payout_cap=400), three_card(300)),
    "limits": (paying(3, limits={"ante": {"min": 10, "max": 290}}), three_card(300)),
    "progressive": (with_progressive(payout_cap=900), with_jackpots),
    "largest bets": (paying(3), three_card(LARGEST_BET)),
    "largest bets under a cap": (paying("7:2", payout_cap=LARGEST_BET), three_card(LARGEST_BET)),
    "commission": (
        {"extends": "baccarat", "rules": {"rounding": {"to": "0.25"}}},
        lambda: resized(baccarat(HANDS), 300, "banker", "player_bet", "tie", "player_pair"),
    ),
    "blackjack": ("blackjack", lambda: resized(blackjack(2 * HANDS), 300, "main insurance")),
    "blind": (
        "ultimate-texas-holdem",
        lambda: resized(pit.dealt("ultimate-texas-holdem", HANDS), 300, "ante blind play"),
    ),
}


def audited(rows, rules, monkeypatch, fewest=batches.FEWEST_IN_A_BATCH):
    """The audit, and how many times it settled a hand or a batch."""
    calls, settle = [], RowSettler.settle
    with monkeypatch.context() as patch:
        patch.setattr(batches, "FEWEST_IN_A_BATCH", fewest)
        patch.setattr(RowSettler, "settle", lambda *given: calls.append(1) or settle(*given))
        return audit(rows, rules=rules), len(calls)


@pytest.mark.slow
@pytest.mark.parametrize("table", TABLES)
def test_together_is_as_one_at_a_time(table, monkeypatch):
    rules, rows = TABLES[table][0], list(TABLES[table][1]())
    for each in audited(rows, rules, monkeypatch, math.inf)[0]["findings"]:
        if each["kind"] == "underpaid":
            rows[each["line"] - 2]["paid"] = Decimal(each["expected"])
    rows[5]["paid"] += cents(1)
    (alone, singly), (together, calls) = (
        audited(rows, rules, monkeypatch, math.inf),
        audited(rows, rules, monkeypatch),
    )
    assert calls < singly * 0.7
    assert [each for each in found(together, "line") if each[0].endswith("paid")] == [("overpaid", 7)]
    for key in ("findings", "records", "ledger", "totals", "diagnosis"):
        assert together[key] == alone[key]
    assert together["statistics"]["win"] == pytest.approx(alone["statistics"]["win"])


@pytest.mark.slow
@pytest.mark.parametrize("largest", [300, LARGEST_BET])
def test_a_commission_is_rounded_on_each_bet(largest):
    rows = list(resized([row for row in baccarat(HANDS) if row["seat"] == 2], largest, "banker"))
    for row in rows:
        player, banker = (referee.points(row[f"{side}_cards"].split()) for side in ("player", "banker"))
        bet = int(row["banker"] * 100)
        row["paid"] = cents(bet + bet * 95 // 100 if banker > player else bet * (banker == player))
    result = audit(rows, rules="baccarat")
    assert (result["findings"], result["records"]) == ([], counts(HANDS))
    assert Decimal(result["ledger"]["house_win"]) == sum(row["banker"] - row["paid"] for row in rows)


@pytest.mark.parametrize("largest", [10**3, 10**9, 2**62])
def test_a_batch_gives_what_python_gives_where_64_bits_would_overflow(largest):
    def rule(bet):
        won = bet * 999_999_999_989 // 1_000_003 if bet > largest // 3 else -bet
        return max(won - 7, 5 - bet) + abs(bet) + bet

    draws = random.Random(3)
    bets = np.array([draws.randint(-largest, largest) for _ in range(200)])
    results = np.zeros(len(bets), object)
    for part, amount in batches.in_batches(np.arange(len(bets)), lambda part: rule(batches.as_amount(bets[part]))):
        results[part] = batches.values_of(amount)
    assert results.tolist() == [rule(bet) for bet in bets.tolist()]


def test_a_total_may_be_beyond_64_bits():
    assert batches.total_of(batches.as_amount(np.array([2**62, 2**61])), np.array([4, 2])) == 2**64 + 2**62
