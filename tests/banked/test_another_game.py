"""A game that housesim has never heard of, written in YAML, with its figures worked by hand."""

from fractions import Fraction

import pytest

import housesim

HIGH_CARD = """
    version: 1
    defines: high-card
    cards: {player: 1, dealer: 1}
    ranking: three-card
    opening_bets: [stake]
    bets:
      stake:
        lines: [{result: win, pays: 1}]
    examples:
      - {player: Ks, dealer: Qd, bets: {stake: 10}, net: 10}
      - {player: Ks, dealer: Kd, bets: {stake: 10}, net: -10}
"""


def test_a_new_file_is_a_new_game(write):
    write("high-card.yaml", HIGH_CARD)
    result = housesim.run({"game": "high-card.yaml", "seats": [{"bets": {"stake": 10}}]}, hands=100_000)
    # The house takes the ties, and 3 of the other 51 cards tie.
    assert result.wagers.main.house_edge_exact == Fraction(1, 17)
    assert result.wagers.main.standard_error == pytest.approx((288 / 289 / 100_000) ** 0.5)
    assert (result.wagers.main.verdict, result.ledger.reconciled) == ("agrees", True)
    assert "Stake: winnings paid" in result.report.read_text(encoding="utf-8")
