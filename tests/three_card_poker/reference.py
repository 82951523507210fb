"""Three Card Poker written the slow and obvious way. It shares no code with the package."""

from fractions import Fraction
from functools import cache
from itertools import combinations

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


FIVE_CARD_HANDS = [
    *(None, "three_of_a_kind", "straight", "flush", "full_house", "four_of_a_kind", "straight_flush", "royal_flush")
]
FIVE_CARD_RUNS = [set("A23456789TJQKA"[low : low + 5]) for low in range(10)]


@cache
def five_card_hand(ranks, is_flush):
    shape = sorted(map(ranks.count, set(ranks)))
    if set(ranks) in FIVE_CARD_RUNS:
        return "straight" if not is_flush else "royal_flush" if set(ranks) == set("TJQKA") else "straight_flush"
    by_shape = {(1, 4): "four_of_a_kind", (2, 3): "full_house", (1, 1, 3): "three_of_a_kind"}
    return "flush" if is_flush else by_shape.get(tuple(shape))


def best_of_six(cards):
    fives = map("".join, combinations(sorted(cards), 5))
    return max((five_card_hand(five[::2], len(set(five[1::2])) == 1) for five in fives), key=FIVE_CARD_HANDS.index)


def prime_line(player, dealer):
    def is_one_color(cards):
        return len({card[1] in "dh" for card in cards}) == 1

    return "six_same_color" if is_one_color(player + dealer) else "three_same_color" if is_one_color(player) else None


SIX_CARD_BONUS = dict(zip(FIVE_CARD_HANDS[1:], (5, 10, 20, 25, 50, 200, 1000), strict=True))
PRIME = {"three_same_color": 3, "six_same_color": 4}


def side_bets_back(player, dealer, played, six_card_bonus, prime, forfeits=()):
    """What is handed back on each of the two, with the stake."""
    odds = {
        "six_card_bonus": six_card_bonus and SIX_CARD_BONUS.get(best_of_six(player + dealer)),
        "prime": PRIME.get(prime_line(player, dealer)),
    }
    return {
        name: bet * (odds[name] + 1) if odds[name] and (played or name not in forfeits) else 0
        for name, bet in (("six_card_bonus", six_card_bonus), ("prime", prime))
    }


PROGRESSIVE = {"mini_royal": 500, "straight_flush": 70, "three_of_a_kind": 60, "straight": 6}


def progressive_back(hands, meter, is_live):
    """In dollars, for seats that each bet one, with the envy prizes."""
    is_jackpot = [set(hand) == {"As", "Ks", "Qs"} for hand in hands]
    own = [
        meter if jackpot else odds_for(hand, PROGRESSIVE) or 0 for hand, jackpot in zip(hands, is_jackpot, strict=True)
    ]
    own = [prize * live for prize, live in zip(own, is_live, strict=True)]
    envy = [(100 if jackpot else 25) * (prize >= 500) for prize, jackpot in zip(own, is_jackpot, strict=True)]
    return [prize + sum(envy) - caused for prize, caused in zip(own, envy, strict=True)]


def under_cap(winnings, cap):
    """Each seat's share, by largest remainder."""
    if sum(winnings) <= cap:
        return winnings
    exact = [Fraction(each * cap, sum(winnings)) for each in winnings]
    shares = list(map(int, exact))
    for seat in sorted(range(len(exact)), key=lambda seat: -(exact[seat] % 1))[: cap - sum(shares)]:
        shares[seat] += 1
    return shares


def won_in_hand(player, dealer, played, ante, pair_plus, ante_bonus_pays, pair_plus_pays):
    """The winnings alone, without the stakes that come back."""
    won = pair_plus * (odds_for(player, pair_plus_pays) or 0)
    if played:
        won += ante * (odds_for(player, ante_bonus_pays) or 0)
        won += ante if score(dealer) < QUEEN_HIGH else 2 * ante * (score(player) > score(dealer))
    return won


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
