"""Seeded hands, logged by housesim and replayed by PokerKit.

A hand on which the two differ must show one of the ways in which PokerKit departs from the rules that housesim plays.
"""

import warnings
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from pokerkit import HandHistory

from housesim.core.money import USD
from housesim.games import load_config
from housesim.games.poker.kernel.state import BettingStructure
from housesim.games.poker.kernel_inputs import rake_of, rules_of
from housesim.games.poker.scripted_hand import ScriptedHand, play_action
from tests.poker.support import cents
from tests.support import simulate

pytestmark = pytest.mark.slow

GAMES = {
    "NT": ("holdem", "no-limit"),
    "FT": ("holdem", "limit"),
    "NS": ("short-deck", "no-limit"),
    "PO": ("omaha", "pot-limit"),
    "FO/8": ("omaha-8", "limit"),
    "F7S": ("stud", "limit"),
    "F7S/8": ("stud-8", "limit"),
    "FR": ("razz", "limit"),
    "F2L3D": ("triple-draw-27", "limit"),
    "N2L1D": ("single-draw-27", "no-limit"),
    "FB": ("badugi", "limit"),
}
SHORT_STACKED_AND_RANDOM = {
    "seats": [{"style": "random", "count": 5}],
    "table": {"rebuy_below": 1, "mean_stay": 20, "mean_vacancy": 10},
    "buy_in": {"min": 20, "max": 91},
}


@dataclass
class Departures:
    """Those that can make PokerKit refuse or change the betting, and those that only move chips between winners."""

    betting: set = field(default_factory=set)
    awards: set = field(default_factory=set)
    odd_chips: int = 0
    spare_checks: int = 0
    """PokerKit has a blind check although everybody else is all in. It moves no chip."""


def departures_in(history, settings):
    order = -1 if len(history.starting_stacks) == 2 else 1
    forced = cents(history.antes[::order]), cents((history.blinds_or_straddles or [])[::order])
    hand = ScriptedHand(rules_of(settings, settings.variant[0]), USD, cents(history.starting_stacks), *forced)
    state, found = hand.state, Departures()
    if any(state.bet < state.blinds):
        found.betting.add("a short blind lowers the call")
    for action in history.actions:
        code, player = action.split()[1], state.actor
        if code == "pb" and state.stack[player] < state.rules.bring_in:
            found.betting.add("a short blind lowers the call")
        if code == "cbr":
            raised_by = USD.parse(action.split()[2]) - state.full_bet
            if state.rules.structure == BettingStructure.LIMIT and raised_by < state.raise_size:
                found.betting.add("limit has no half-bet rule")
            if raised_by > state.raise_size and state.big_bet_allowed:
                found.betting.add("stud has no open-pair bet")
        play_action(hand, action, USD)
    found.spare_checks = int(state.live & state.all_in > 0 and int(state.live & ~state.all_in).bit_count() == 1)
    hand.settle(rake_of(settings))
    for pot in range(state.pot_count):
        winners = int(state.high_winners[pot]).bit_count() + int(state.low_winners[pot]).bit_count()
        found.odd_chips += winners - 1
        if pot and state.low_winners[0] and not state.low_winners[pot]:
            found.awards.add("a side pot is split for a low outside it")
    return found


def pokerkit_stacks(history, spare_checks):
    """None if PokerKit cannot play the actions as they are written."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            *_, state = history
        except (ValueError, KeyError):
            return None
    played = [
        operation for operation in state.operations if type(operation).__name__ in ("Folding", "CheckingOrCalling")
    ]
    written = [action for action in history.actions if action.split()[1] in ("f", "cc")]
    return list(state.stacks) if 0 <= len(played) - len(written) <= spare_checks else None


def verdicts(code, hands, **changes):
    variant, betting = GAMES[code]
    table = {"extends": variant, "betting": betting, "rake": "none", **changes}
    settings = load_config(table).game.settings
    simulate(table, hands, log="hands.phhs")
    found = Counter()
    with Path("hands.phhs").open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        histories = list(HandHistory.load_all(file))
    for history in histories:
        assert history.variant == code
        departures = departures_in(history, settings)
        theirs, ours = pokerkit_stacks(history, departures.spare_checks), history.finishing_stacks
        if theirs == ours:
            found["the same"] += 1
        elif theirs and max(abs(a - b) for a, b in zip(theirs, ours, strict=True)) <= departures.odd_chips:
            found["odd chips go to one seat"] += 1
        else:
            reasons = departures.betting | (departures.awards if theirs else set())
            assert reasons, f"hand {history.hand}: {history.starting_stacks} {history.actions} {theirs} {ours}"
            found[min(reasons)] += 1
    return found


@pytest.mark.parametrize("code", GAMES)
def test_hands_of_the_bundled_styles(code):
    assert verdicts(code, 100)["the same"] >= 97


@pytest.mark.parametrize("code", GAMES)
def test_random_play_with_short_stacks(code):
    assert verdicts(code, 150, **SHORT_STACKED_AND_RANDOM)["the same"] >= 120
