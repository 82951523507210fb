"""Poker hands written as hand-history actions, in whole currency."""

from decimal import Decimal

import pytest

from housesim.cards.deck import parse_cards
from housesim.core.money import USD
from housesim.games import load_config
from housesim.games.poker.kernel import betting
from housesim.games.poker.kernel_inputs import rake_of, rules_of
from housesim.games.poker.scripted_hand import IllegalMoveError, ScriptedHand, card_set, play_action
from tests.support import CHECKOUT

_SETTINGS = {path.stem: load_config(path).game.settings for path in (CHECKOUT / "configs").glob("*.yaml")}
BUNDLED = sorted(name for name, each in _SETTINGS.items() if each.game == "poker" and not each.tournament)
STUD_STAKES = {"ante": 1, "bring_in": 5, "small_bet": 10, "big_bet": 20}


def config(variant="holdem", stakes=None, **more):
    stakes = stakes or (STUD_STAKES if variant in ("stud", "stud-8", "razz") else {"small_blind": 1, "big_blind": 2})
    return {"game": "poker", "variant": variant, "stakes": stakes, "chip": 1, "seats": [{"count": 2}], **more}


def blinds(small, big):
    return {"small_blind": small, "big_blind": big}


def cards(text):
    return card_set(parse_cards(text))


def rules(variant, **more):
    settings = load_config(config(variant, **more)).game.settings
    return rules_of(settings, settings.variant[0])


def cents(amounts):
    return [USD.parse(str(amount)) for amount in amounts]


def money(units):
    return Decimal(int(units)) / 100


class Hand:
    """`holes` is each player's first cards, from the button's left."""

    def __init__(self, table, stacks, holes, **forced):
        self.settings = load_config(table).game.settings
        variant, self.starts = self.settings.variant[0], cents(stacks)
        stakes = self.settings.stakes_of(variant)
        posted = [stakes.small_blind, stakes.big_blind][:: -1 if len(stacks) == 2 else 1]
        forced = {"antes": [stakes.ante] * len(stacks), "blinds": posted, **forced}
        self.given = ScriptedHand(rules_of(self.settings, variant), USD, self.starts, **forced)
        self.state = self.given.state
        self.play(", ".join(f"d dh p{player} {hole}" for player, hole in enumerate(holes.split(), 1)))

    def play(self, actions):
        for action in actions.split(","):
            play_action(self.given, action, USD)
        return self

    def refusal(self, action):
        before = self.state.tobytes()
        with pytest.raises(IllegalMoveError) as refused:
            self.play(action)
        assert self.state.tobytes() == before, "an illegal move changes nothing"
        return str(refused.value)

    def check_down(self, board):
        """Deal the board, with everybody checking or calling."""
        left = [board[start : start + 2] for start in range(0, len(board), 2)]
        while self.state.phase < 3:
            self.play(f"p{self.actor} cc" if self.state.phase == 1 else f"d db {left.pop(0)}")
        return self

    def settle(self):
        self.given.settle(rake_of(self.settings))
        return self

    @property
    def actor(self):
        return self.state.actor + 1

    @property
    def raise_range(self):
        return money(betting.min_raise(self.state)), money(betting.max_raise(self.state))

    @property
    def pots(self):
        return list(map(money, self.state.pot_amounts[: self.state.pot_count]))

    @property
    def winnings(self):
        return list(map(money, self.state.awards[: self.state.pot_count, : self.state.players].sum(axis=0)))

    @property
    def nets(self):
        return [money(after - before) for before, after in zip(self.starts, self.given.stacks, strict=True)]
