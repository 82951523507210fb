"""The definition language, read the slow and obvious way from a bet's own keys. It shares no code with the package."""

from fractions import Fraction
from functools import cache
from itertools import combinations

RANKS = "23456789TJQKA"
DECK = [rank + suit for rank in RANKS for suit in "cdhs"]
SUITS = {"clubs": "c", "diamonds": "d", "hearts": "h", "spades": "s"}
ORDERS = {
    "three-card": "high_card pair flush straight three_of_a_kind straight_flush",
    "four-card": "high_card pair two_pair straight flush three_of_a_kind straight_flush four_of_a_kind",
    "five-card": "high_card pair two_pair three_of_a_kind straight flush full_house four_of_a_kind straight_flush",
}
SIZES = {"three-card": 3, "four-card": 4, "five-card": 5}
ROYALS = {"three-card": "mini_royal", "five-card": "royal_flush"}
SHAPES = {(4,): "four_of_a_kind", (2, 3): "full_house", (3,): "three_of_a_kind", (2, 2): "two_pair", (2,): "pair"}
FACES = {"T": 10, "J": 10, "Q": 10, "K": 10, "A": 1}


@cache
def score(ranks, is_flush, ranking):
    """The place of the category, and then the ranks that break a tie."""
    values = sorted((RANKS.index(rank) for rank in ranks), reverse=True)
    values.sort(key=values.copy().count, reverse=True)
    name = SHAPES.get(tuple(sorted(ranks.count(rank) for rank in set(ranks) if ranks.count(rank) > 1)), "high_card")
    if len(set(ranks)) == SIZES[ranking]:
        name = "flush" if is_flush else name
        for low in range(15 - len(ranks)):
            if set(ranks) == set(("A" + RANKS)[low : low + len(ranks)]):
                name, values = "straight_flush" if is_flush else "straight", [low + len(ranks) - 2]
    return ORDERS[ranking].split().index(name), *values


@cache
def best(cards, ranking):
    hands = combinations(cards, min(len(cards), SIZES[ranking]))
    return max(
        score("".join(card[0] for card in hand), len({card[1] for card in hand}) == 1, ranking) for hand in hands
    )


def as_list(value):
    return value if isinstance(value, list) else [value]


def cards_named(names, deal, result):
    """None if they are the winner's or the loser's, and the hands tie."""
    cards = []
    for name in as_list(names):
        group, _, part = name.partition(" ")
        if group in ("winner", "loser"):
            if result == "tie":
                return None
            group = "player" if (group == "winner") == (result == "win") else "dealer"
        first, _, last = part.partition("-")
        cards += deal[group][int(first) - 1 : int(last or first)] if part else deal[group]
    return tuple(sorted(set(cards)))


def points(cards, values):
    table = values if isinstance(values, dict) else FACES
    total = sum(table.get(card[0]) if card[0] in table else RANKS.index(card[0]) + 2 for card in cards)
    if values == "blackjack" and total <= 11 and any(card[0] == "A" for card in cards):
        return total + 10
    return total % 10 if values == "baccarat" else total


def is_within(number, span):
    low, _, high = str(span).partition("..")
    return int(low) <= number <= int(high or low)


def holds(line, outer, deal, result, qualifies):
    line = {key: outer[key] for key in ("cards", "ranking", "values") if key in outer} | line
    if (cards := cards_named(line["cards"], deal, result)) is None:
        return False
    ranking, order = line["ranking"], ORDERS[line["ranking"]].split()
    hand = best(cards, ranking)
    names = {order[hand[0]]}
    if order[hand[0]] == "straight_flush" and hand[1] == RANKS.index("A"):
        names.add(ROYALS.get(ranking))
    wanted = sorted(line["ranks"].split("-")) if "ranks" in line else None
    chosen = [cards]
    if wanted:
        chosen = [each for each in combinations(cards, len(wanted)) if sorted(card[0] for card in each) == wanted]

    def are_alike(trait):
        return any(len(set(map(trait, each))) == 1 for each in chosen)

    def at_least(bound):
        return (
            hand[0] >= order.index(bound) if bound in order else hand >= score(bound.replace("-", ""), False, ranking)
        )

    tests = {
        "hand": lambda value: bool(names & set(as_list(value))),
        "at_least": at_least,
        "ranks": lambda _: bool(chosen),
        "only_ranks": lambda value: all(card[0] in value for card in cards),
        "suit": lambda value: any(all(card[1] == SUITS[value] for card in each) for each in chosen),
        "suited": lambda value: value == are_alike(lambda card: card[1]),
        "same_color": lambda value: value == are_alike(lambda card: card[1] in "dh"),
        "same_rank": lambda value: value == are_alike(lambda card: card[0]),
        "total": lambda value: is_within(points(cards, line["values"]), value),
        "count": lambda value: is_within(len(cards), value),
        "result": lambda value: result in as_list(value),
        "dealer_qualifies": lambda value: value == qualifies,
        "and": lambda value: all(holds(each, line, deal, result, qualifies) for each in as_list(value)),
    }
    return all(test(line[key]) for key, test in tests.items() if key in line)


def net(bet, deal, stake, qualifier="Q"):
    """The player's result on one bet, in a game with the three-card ranking."""
    player, dealer = (best(tuple(deal[side]), "three-card") for side in ("player", "dealer"))
    result = "win" if player > dealer else "tie" if player == dealer else "lose"
    qualifies = dealer >= score(qualifier, False, "three-card")
    for line in bet["lines"]:
        if "pays" in line and holds(line, {"cards": "player", "ranking": "three-card", **bet}, deal, result, qualifies):
            pays = str(line["pays"])
            if pays in ("push", "lose"):
                return 0 if pays == "push" else -stake
            return Fraction(pays[1:]) if pays.startswith("$") else stake * Fraction(pays)
    return -stake
