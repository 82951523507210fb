"""A whole month of a pit and a poker room, from its exports to its revenue return."""

from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

import housesim
from tests.auditing.month import Month
from tests.support import CHECKOUT

pytestmark = pytest.mark.slow

EXAMPLE = CHECKOUT / "examples/month-end"


def rules(folder):
    return [folder / "three-card.yaml", "caribbean-stud", folder / "poker.yaml"]


def closed(folder, **options):
    given = {"month": "2026-03", "rules": rules(folder), "license_category": 1, "report": False}
    return housesim.revenue(folder / "records", **given, **options).to_dict()


def faults(result):
    """A statistical finding's money is an estimate, so it is not compared with what was planted."""
    return Counter(
        (each["kind"], each["table"], Decimal(each["actual"]) - Decimal(each["expected"]) if is_exact else None)
        for each in result["findings"]
        for is_exact in [each["kind"] != "statistical" and each["expected"] is not None]
    )


def assert_revenue_is_right(result, month):
    by_game = dict(month.revenue)
    by_game["Blackjack"] -= month.coupons
    assert {game["name"]: Decimal(game["revenue"]) for game in result["by_game"]} == by_game
    total = sum(by_game.values())
    assert (Decimal(result["gross_revenue"]), Decimal(result["tax"]["amount"])) == (total, Decimal(total) / 4)


def test_every_planted_fault_is_found_and_nothing_else():
    month = Month(hands=12, seed=5)
    records = month.write("march")
    audit = housesim.audit(records, rules=rules(Path("march")), report=False).to_dict()
    assert (faults(audit), audit["unchecked"]) == (Counter(month.planted), [])
    result = closed(Path("march"))
    assert (result["status"], result["findings"]) == ("fail", audit["findings"])
    assert_revenue_is_right(result, month)


def test_a_month_without_faults_passes():
    month = Month(hands=4, seed=6, has_faults=False)
    month.write("march")
    result = closed(Path("march"))
    assert (result["status"], result["findings"]) == ("pass", [])
    assert_revenue_is_right(result, month)


def test_the_examples_register_explains_its_findings():
    month, result = Month(), closed(EXAMPLE, exceptions=EXAMPLE / "explained.csv")
    assert (result["status"], faults(result)) == ("pass", Counter(month.planted))
    assert_revenue_is_right(result, month)
