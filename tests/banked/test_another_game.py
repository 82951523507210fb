"""The test of the design: a game that the engine, ledger and report have never heard of, added as one folder."""

from fractions import Fraction

import pytest

import housesim
from housesim import games

RED_OR_BLACK = '''
from fractions import Fraction

import numpy as np

from housesim.banked.game import HouseGame
from housesim.banked.table import DealtHands, HouseTable
from housesim.banked.wagers import Line, Spot, Wager
from housesim.config.settings import GameSettings
from housesim.config.validation import validate
from housesim.core.dealing import deal
from housesim.core.streams import Purpose, open_streams

RED = Spot("red", "Red")


class Dealer:
    def __init__(self, seed, chunk):
        self.streams = open_streams(seed, chunk, Purpose.CARDS, 1)

    def deal(self, hands):
        cards = np.empty((6, hands), np.uint8)
        deal(self.streams, cards)
        return DealtHands(cards, np.isin(cards[:1] % 4, (0, 3)).astype(np.uint8))


class RedOrBlack(HouseTable):
    """One card is dealt, and red pays 9 to 10."""

    title, deals, outcomes, seat_bets = "Red or Black", 52, ("red", "black"), [{"red": 1000}]
    wagers = [Wager("red", "Red", (RED,))]
    joint_weights = log_rows = read_hand = given_hands = steps_towards = remarks_on = None
    hand_name = ending = staticmethod(str.title)
    strategy_name = strategy_in_words = optimal_strategy_in_words = staticmethod(lambda seat: "none")
    rules_in_words = paytable_sources = staticmethod(dict)
    open_dealer = Dealer

    def __init__(self, settings):
        self.settings = settings

    def settle(self, outcome, bets):
        bet = bets["red"]
        return [Line(RED, "wins", bet, bet, bet * 9 // 10) if outcome == "red" else Line(RED, "lost", bet)]

    def combinations(self, seat):
        return [Fraction(26), Fraction(26)]

    def sheet_row(self, wager, outcome):
        return outcome

    def played_optimally(self):
        return self


def open_game(tree):
    return HouseGame(RedOrBlack(validate(tree, GameSettings)))
'''


def test_a_new_folder_is_a_new_game(write, work_folder, monkeypatch):
    write("more/red_or_black/__init__.py", RED_OR_BLACK)
    monkeypatch.setattr(games, "__path__", [*games.__path__, str(work_folder / "more")])
    result = housesim.run({"game": "Red or Black"}, hands=100_000)
    assert result.wagers.red.house_edge_exact == Fraction(1, 20)
    assert result.wagers.red.standard_error == pytest.approx(0.95 / 100_000**0.5)
    assert (result.wagers.red.verdict, result.ledger.reconciled) == ("agrees", True)
    assert "Red: winnings paid" in result.report.read_text(encoding="utf-8")
