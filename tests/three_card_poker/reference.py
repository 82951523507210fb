"""Three Card Poker written the slow and obvious way. It shares no code with the package."""

from fractions import Fraction
from functools import cache

import numpy as np

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
CATEGORIES = ["high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush"]
RUNS = ["A23", "234", "345", "456", "567", "678", "789", "89T", "9TJ", "TJQ", "JQK", "QKA"]


@cache
def score(cards):
    ranks = [card[0] for card in cards]
    values = sorted(("23456789TJQKA".index(rank) + 2 for rank in ranks), reverse=True)
    flush = len({card[1] for card in cards}) == 1
    for height, run in enumerate(RUNS):
        if set(ranks) == set(run):
            return CATEGORIES.index("straight_flush" if flush else "straight"), height
    if len(set(ranks)) == 1:
        return CATEGORIES.index("three_of_a_kind"), values[0]
    if len(set(ranks)) == 2:
        return CATEGORIES.index("pair"), *sorted(values, key=values.count, reverse=True)
    return CATEGORIES.index("flush" if flush else "high_card"), *values


QUEEN_HIGH = score(("Qs", "3h", "2d"))


def odds_for(cards, paytable):
    if "mini_royal" in paytable and score(cards) == score(("As", "Ks", "Qs")):
        return paytable["mini_royal"]
    return paytable.get(CATEGORIES[score(cards)[0]])


def handed_back(player, dealer, played, ante, pair_plus, ante_bonus_pays, pair_plus_pays, forfeits, step=1):
    """All that the seat is handed, in cents, where the dealer needs a queen and ties push."""
    cents = 0
    if played:
        if score(dealer) < QUEEN_HIGH:
            cents += 3 * ante
        elif score(player) > score(dealer):
            cents += 4 * ante
        elif score(player) == score(dealer):
            cents += 2 * ante
        cents += ante * (odds_for(player, ante_bonus_pays) or 0)
    odds = odds_for(player, pair_plus_pays)
    if odds is not None and (played or not forfeits):
        cents += pair_plus + (pair_plus * odds // step * step if isinstance(odds, Fraction) else pair_plus * odds)
    return cents


def words(seed, chunk, purpose, number):
    generator = np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(chunk, purpose, number)))
    while True:
        yield from generator.random_raw(1024).tolist()


def deals(seed, chunk, streams):
    """The top cards of each shuffled deck, six from each stream, taken out of a list one by one."""
    sources = [words(seed, chunk, 0, number) for number in range(streams)]
    while True:
        deck, dealt = list(DECK), []
        for source in sources:
            left = len(deck)
            ways = [left * (left - 1) * (left - 2), (left - 3) * (left - 4) * (left - 5)]
            for word in source:
                products = [word % 2**32 * ways[0], word // 2**32 * ways[1]]
                if all(product % 2**32 >= 2**32 % each for product, each in zip(products, ways, strict=True)):
                    break
            for product in products:
                first, rest = divmod(product // 2**32, (len(deck) - 1) * (len(deck) - 2))
                picks = (first, *divmod(rest, len(deck) - 2))
                dealt += [deck.pop(pick) for pick in picks]
        yield dealt
