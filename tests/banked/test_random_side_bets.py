"""Seeded random side bets against the slow reference: every deal of a small game, and the dealt hands of a full one."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations

import polars as pl
import pytest

import housesim
from tests.banked import reference
from tests.support import massachusetts

SMALL_GAME = {
    "defines": "small",
    "ranking": "three-card",
    "dealer_qualifies": "Q",
    "opening_bets": ["ante"],
    "bets": {"ante": {"lines": [{"result": "win", "pays": 1}]}},
}


def random_conditions(chance, groups, ranking, depth=0):
    """`groups` has the number of cards for each way to name some."""
    cards = chance.choice(list(groups))
    size, ranking = groups[cards], chance.choice([ranking, ranking, *reference.ORDERS])
    hands = reference.ORDERS[ranking].split()
    common = hands[: max(size, 2)]
    low = chance.randint(size, 8 * size)
    choices = {
        "hand": chance.choice(
            [chance.choice(common), chance.sample([*hands, reference.ROYALS.get(ranking, "pair")], 3)]
        ),
        "at_least": chance.choice([chance.choice(common), "Q", "J-J", "K-9"]),
        "ranks": "-".join(chance.choices("AKQ7", k=chance.randint(1, min(size, 3)))),
        "only_ranks": "-".join(chance.sample(reference.RANKS, 9)),
        "suit": chance.choice(["spades", "hearts"]),
        "suited": chance.random() < 0.7,
        "same_color": chance.random() < 0.7,
        "same_rank": chance.random() < 0.5,
        "total": chance.choice([f"{low}..{low + 6}", "0..4", low]),
        "count": chance.choice([size, "1..3"]),
    }
    line = {"cards": cards.split(","), "ranking": ranking}
    line |= {key: choices[key] for key in chance.sample(sorted(choices), chance.randint(1, 2))}
    if "loser" in groups and chance.random() < 0.3:
        line |= chance.choice([{"result": chance.sample(["win", "tie", "lose"], 2)}, {"dealer_qualifies": False}])
    if depth < 2 and chance.random() < 0.3:
        line["and"] = random_conditions(chance, groups, ranking, depth + 1)
    return line


def random_bet(seed, groups, extra_cards=0):
    chance = random.Random(seed)
    ranking = chance.choice(list(reference.ORDERS))
    lines = [{"name": f"Line {number}", **random_conditions(chance, groups, ranking)} for number in range(4)]
    for line in lines:
        pays = chance.choice([1, 2, 3, 7, 25, "1.5", "push", "lose", "$12.34", None])
        line |= {} if pays is None else {"pays": pays}
    if extra_cards:
        lines.insert(2, {"name": "Extra", "cards": ["player", "extra"], "at_least": "pair", "pays": 4})
    values = chance.choice(["blackjack", "baccarat", {"A": 11, "J": 2, "Q": 3, "K": 4}])
    return {"values": values, "extra_cards": extra_cards, "lines": [*lines, {"hand": "pair", "pays": 1}]}


def exact_nets(config):
    return {each.net: each.probability_exact for each in housesim.edge(config).seats[0].distribution}


def counted_nets(bet, deals):
    nets = Counter(reference.net(bet, deal, 2) for deal in deals)
    return {net: Fraction(count, nets.total()) for net, count in nets.items()}


@pytest.mark.parametrize("seed", range(6))
def test_a_bet_on_the_players_cards_over_every_hand(seed):
    bet = random_bet(seed, {"player": 3})
    deals = ({"player": hand, "dealer": ("2c",)} for hand in combinations(reference.DECK, 3))
    assert exact_nets(massachusetts(side_bets={"x": bet}, seats=[{"bets": {"x": 2}}])) == counted_nets(bet, deals)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "hands_apart"), [(11, False), (12, False), (15, False), (16, True), (17, True)])
def test_a_bet_on_both_hands_over_every_deal(seed, hands_apart):
    """A bet that tests each hand only by itself is counted in another way."""
    groups = {"player": 2, "dealer": 1, "player,dealer": 3, "player 1,dealer": 2, "winner": 1, "loser": 1}
    if hands_apart:
        groups = {"player": 2, "dealer": 1, "player 2": 1, "winner": 1, "loser": 1}
    bet, game = random_bet(seed, groups), SMALL_GAME | {"cards": {"player": 2, "dealer": 1}}
    deals = ({"player": cards[:2], "dealer": cards[2:]} for cards in permutations(reference.DECK, 3))
    assert exact_nets({"game": game, "side_bets": {"x": bet}, "seats": [{"bets": {"x": 2}}]}) == counted_nets(
        bet, deals
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", [20, 21])
def test_a_bet_on_extra_cards_over_every_deal(seed):
    bet = random_bet(seed, {"player": 1, "extra": 2, "player,extra": 3, "player,extra 2": 2}, extra_cards=2)
    game = SMALL_GAME | {"cards": {"player": 1, "dealer": 1}}
    deals = ({"player": cards[:1], "dealer": ("2c",), "extra": cards[1:]} for cards in permutations(reference.DECK, 3))
    assert exact_nets({"game": game, "side_bets": {"x": bet}, "seats": [{"bets": {"x": 2}}]}) == counted_nets(
        bet, deals
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(32, 36))
def test_the_hands_of_a_run_and_of_its_audit(seed):
    groups = {"player": 3, "dealer": 3, "player,dealer": 6, "dealer 1-2": 2, "winner": 3, "loser": 3}
    if extra_cards := seed % 2 * 2:
        groups = {"player": 3, "extra": 2, "player,extra": 5, "dealer 1,extra": 3}
    bet = random_bet(seed, groups, extra_cards)
    config = massachusetts(side_bets={"x": bet}, seats=[{"bets": {"x": 2}, "count": 2}])
    run = housesim.run(config, hands=1500, seed=seed, log="hands.parquet", report=False)
    for row in pl.read_parquet("hands.parquet").to_dicts():
        deal = {group: tuple(row.get(f"{group}_cards", "").split()) for group in ("player", "dealer", "extra")}
        assert row["paid"] == 2 + reference.net(bet, deal, 2), row
    assert (run.ok, abs(run.wagers.x.z_score or 0) < 4) == (True, True)
    audit = housesim.audit("hands.parquet", rules=config, report=False)
    assert (audit.findings, audit.records.checked) == ([], 3000)
