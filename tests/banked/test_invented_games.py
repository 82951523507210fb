"""Games that housesim has never heard of, solved on a small deck and held against brute force."""

import copy
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from housesim.banked.dealer import SimulatedTable
from housesim.banked.exact import SeatMath
from housesim.banked.wagers import net_of
from housesim.views.house.choices import choice_key
from tests.banked.brute_force import BruteForce
from tests.banked.reference import DECK
from tests.support import table_of

pytestmark = pytest.mark.slow

EVEN_MONEY = [{"result": "win", "pays": 1}, {"result": "tie", "pays": "push"}]
FOUR_CARD_HANDS = [
    {"hand": "four_of_a_kind", "pays": 20},
    {"hand": "straight_flush", "pays": 9},
    {"hand": "three_of_a_kind", "pays": 2},
    {"hand": "two_pair", "pays": 0.5},
    {"at_least": "5-5", "pays": "push"},
]
# A withdrawal and then a raise, with the last card of the board seen before the first.
PEEK = {
    "cards": {"player": 2, "board": 2},
    "ranking": "four-card",
    "opening_bets": ["ante", "ride"],
    "decisions": [
        {"sees": ["player"], "choices": ["check", {"withdraw": "ride"}, "fold"]},
        {
            "sees": ["player", "board 2"],
            "choices": [
                "fold",
                {"bet": "raise", "times": 1},
                {"bet": "raise", "times": [2, 4], "when": {"hand": "pair"}},
            ],
        },
    ],
    "bets": {name: {"lines": FOUR_CARD_HANDS} for name in ("ante", "ride", "raise")},
    "bonuses": {"red": {"on": "raise", "lines": [{"cards": "player", "suit": "hearts", "pays": 1}]}},
    "side_bets": {"flop": {"cards": "board", "lines": [{"same_rank": True, "pays": 5}]}},
}
ONE_BY_ONE = {
    "cards": {"player": 1, "board": 3},
    "ranking": "four-card",
    "opening_bets": ["ante"],
    "decisions": [
        {
            "sees": sees,
            "choices": ["fold", {"bet": "raise", "times": [1, 2]}, {"bet": "raise", "times": 3, "last": True}],
        }
        for sees in (["player"], ["player", "board 1"], ["player", "board 1-2"])
    ],
    "bets": {name: {"lines": FOUR_CARD_HANDS} for name in ("ante", "raise")},
}
NO_CHOICE = {
    "cards": {"player": 4},
    "ranking": "four-card",
    "opening_bets": ["ante"],
    "bets": {"ante": {"lines": FOUR_CARD_HANDS}},
}
# The dealer's card decides how much may be raised, and a bad beat pays on the loser's hand.
THREE_AGAINST_FOUR = {
    "cards": {"player": 3, "dealer": 4},
    "ranking": "three-card",
    "dealer_qualifies": "4-4",
    "opening_bets": ["ante", "blind"],
    "decisions": [
        {
            "sees": ["player", "dealer 1"],
            "choices": [
                "fold",
                {"bet": "play", "times": 1},
                {"bet": "play", "times": 3, "when": {"cards": "dealer 1", "only_ranks": "2-3"}},
            ],
        }
    ],
    "bets": {
        "ante": {"lines": [{"dealer_qualifies": False, "pays": 1}, *EVEN_MONEY]},
        "blind": {
            "lines": [
                {"result": "lose", "pays": "lose"},
                {"at_least": "three_of_a_kind", "pays": 2.5},
                {"pays": "push"},
            ]
        },
        "play": {"lines": [{"dealer_qualifies": False, "pays": "push"}, *EVEN_MONEY]},
    },
    "side_bets": {
        "beat": {
            "cards": "loser",
            "lines": [{"at_least": "three_of_a_kind", "pays": 9}, {"hand": "straight", "pays": 1}],
        },
        "match": {"cards": ["player", "dealer 1"], "lines": [{"ranks": "5-5", "same_color": True, "pays": 4}]},
    },
}
FIVE_AGAINST_SIX = {
    "cards": {"player": 5, "dealer": 6},
    "ranking": "five-card",
    "dealer_qualifies": "2-2-2-3-3",
    "opening_bets": ["ante"],
    "decisions": [{"sees": ["player", "dealer 1"], "choices": ["fold", "check", {"bet": "play", "times": 2}]}],
    "bets": {
        "ante": {"lines": [{"dealer_qualifies": False, "pays": 3}, *EVEN_MONEY]},
        "play": {"lines": [{"result": "lose", "cards": "dealer", "ranks": "4-4-4", "pays": "push"}, *EVEN_MONEY]},
    },
}
FOUR_AGAINST_TWO = {
    "cards": {"player": 4, "dealer": 2},
    "ranking": "four-card",
    "opening_bets": ["ante"],
    "decisions": [{"sees": ["player"], "choices": ["fold", {"bet": "play", "times": 5}]}],
    "bets": {
        "ante": {"lines": [{"at_least": "two_pair", "result": "win", "pays": 1}]},
        "play": {
            "lines": [
                {"cards": "dealer", "suited": True, "pays": "lose"},
                {"at_least": "4-4", "result": "win", "pays": 1},
            ]
        },
    },
}
# A bet on every street, with raises that depend on the hand, and a side bet on the flop that a fold forfeits.
EVERY_STREET = {
    "cards": {"player": 2, "dealer": 2, "board": 5},
    "ranking": "five-card",
    "dealer_qualifies": "3-3-3-2-2",
    "opening_bets": ["ante"],
    "decisions": [
        {
            "sees": ["player"],
            "choices": ["check", {"bet": "early", "times": 2, "last": True, "when": {"hand": "pair"}}],
        },
        {"sees": ["player", "board 1-3"], "choices": ["fold", "check", {"bet": "early", "times": 1}]},
        {
            "sees": ["player", "board"],
            "choices": [
                "fold",
                {"bet": "late", "times": 1},
                {"bet": "late", "times": 3, "when": {"hand": "four_of_a_kind"}},
            ],
        },
    ],
    "bets": {
        "ante": {"lines": [{"dealer_qualifies": False, "pays": "push"}, *EVEN_MONEY]},
        "early": {"lines": EVEN_MONEY},
        "late": {"lines": [{"result": "win", "cards": "player", "suited": True, "pays": 1.5}, *EVEN_MONEY]},
    },
    "side_bets": {"flop": {"cards": ["player", "board 1-3"], "lines": [{"at_least": "full_house", "pays": 3}]}},
}
ONLY_THE_FLOP = {
    "cards": {"player": 2, "dealer": 2, "board": 5},
    "ranking": "four-card",
    "opening_bets": ["ante"],
    "decisions": [{"sees": ["player", "board 1-3"], "choices": ["fold", {"bet": "call", "times": 2}]}],
    "bets": {
        "ante": {"lines": [{"cards": "dealer", "hand": "pair", "result": "lose", "pays": "push"}, *EVEN_MONEY]},
        "call": {"lines": EVEN_MONEY},
    },
    "bonuses": {"spades": {"on": "ante", "lines": [{"cards": "board 1-3", "suit": "spades", "pays": 10}]}},
    "side_bets": {"beat": {"cards": ["loser", "board"], "lines": [{"hand": "four_of_a_kind", "pays": 20}]}},
}
HOLDEM_PILES = [("player", 2), ("board", 3), ("board", 2), ("dealer", 2)]
# The game, its piles, the size of the deck, the side bets, and those of them that a fold forfeits.
GAMES = {
    "a board card seen out of turn": (PEEK, [("player", 2), ("board", 1), ("board", 1)], 20, {"flop": 4}, ["flop"]),
    "one card at a time": (ONE_BY_ONE, [("player", 1), *[("board", 1)] * 3], 16, {}, []),
    "no decision": (NO_CHOICE, [("player", 4)], 24, {}, []),
    "three against four": (
        THREE_AGAINST_FOUR,
        [("player", 3), ("dealer", 1), ("dealer", 3)],
        12,
        {"beat": 2, "match": 3},
        ["match"],
    ),
    "five against six": (FIVE_AGAINST_SIX, [("player", 5), ("dealer", 1), ("dealer", 5)], 12, {}, []),
    "four against two": (FOUR_AGAINST_TWO, [("player", 4), ("dealer", 2)], 16, {}, []),
    "every street": (EVERY_STREET, HOLDEM_PILES, 12, {"flop": 6}, ["flop"]),
    "only the flop": (ONLY_THE_FLOP, HOLDEM_PILES, 12, {"beat": 2}, []),
}


def swapped_board(game):
    """The brute force turns up a group's cards in order, so its board is numbered as it is seen."""
    game = copy.deepcopy(game)
    if game["decisions"][-1:] == PEEK["decisions"][-1:]:
        game["decisions"][-1]["sees"] = ["player", "board 1"]
    return game


def solved(name, strategy="optimal"):
    game, piles, size, side_bets, forfeited = GAMES[name]
    bets = {"ante": 10, **side_bets}
    config = {"game": {"defines": "invented", **game}, "seats": [{"bets": bets, "strategy": strategy}]}
    table = table_of(config | ({"rules": {"on_fold": dict.fromkeys(forfeited, "forfeited")}} if forfeited else {}))
    table = table.with_rules(replace(table.rules, definition=replace(table.definition, deck_size=size)))
    slow = BruteForce(swapped_board({"decisions": [], **game}), piles, size, bets, forfeited, strategy == "optimal")
    return table, slow, slow.solve()


def chances(counts):
    return {key: Fraction(count, sum(counts.values())) for key, count in counts.items() if count}


def choices_in(path):
    return tuple((choice_key(choice), choice.times) for choice in path.choices)


def as_counted(table):
    counts, figures = Counter(), SeatMath(table, 0)
    for outcome, net, count in zip(table.outcomes, figures.nets, figures.counts, strict=True):
        counts[net, choices_in(outcome.path)] += count
    return counts


@pytest.mark.parametrize("name", GAMES)
def test_each_result_of_each_way_to_play_is_as_likely_as_by_brute_force_and_dealt_hands_are_played_alike(name):
    table, slow, ended = solved(name)
    assert table.is_joint_exact(0)
    assert chances(as_counted(table)) == chances(ended)
    assert len({made for _, made in ended}) > 1 or name == "no decision"

    decks = np.random.default_rng(5).permuted(np.tile(np.arange(len(slow.deck), dtype=np.uint8), (3000, 1)), axis=1)
    (outcomes,) = SimulatedTable(table).play(np.ascontiguousarray(decks.T))
    for deck, outcome in zip(decks, outcomes, strict=True):
        rows = sorted(table.card_rows(0).items(), reverse=name == "a board card seen out of turn")
        left = {group: [DECK[deck[row]] for (each, _), row in rows if each == group] for group, _ in slow.piles}
        dealt = tuple(
            tuple(sorted((left[group].pop(0) for _ in range(size)), key=DECK.index)) for group, size in slow.piles
        )
        made = choices_in(table.outcomes[outcome].path)
        for number, choice in enumerate(made):
            assert choice in [slow.chosen.get((dealt[:seen], made[:number])) for seen in range(1, len(dealt) + 1)]
        stakes, folds = table.outcomes[outcome].path.stakes, ("fold", 0) in made
        assert net_of(table.settlements[0][outcome]) == slow.net(slow.pays(slow.deal_of(dealt)), stakes, folds)


@pytest.mark.parametrize("name", ["one card at a time", "five against six"])
def test_of_equal_choices_a_seat_may_take_the_one_that_risks_less(name):
    table, _, ended = solved(name, "optimal-bet-less")
    assert chances(as_counted(table)) == chances(ended) != chances(as_counted(table.played_optimally()))
