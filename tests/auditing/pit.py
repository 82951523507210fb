"""Logs of the six larger games, dealt by `random` and paid from the written rules. Nothing here uses the package.

Each function takes the cards, a way to choose, and the mistakes that its dealer makes. It gives the bets and what was
handed back, in whole dollars on an Ante of 10.
"""

import random
from datetime import datetime, timedelta

from tests.banked.reference import DECK, ORDERS, RANKS, best, score

ANTE = 10


def hand(cards, ranking="five-card"):
    return best(tuple(sorted(cards)), ranking)


def odds(cards, pays, ranking="five-card"):
    """What a table that is written best hand first pays, or None. A five-card table starts with the royal flush."""
    place, top, *_ = hand(cards, ranking)
    line = len(ORDERS[ranking].split()) - 1 - place
    line += ranking == "five-card" and (line, top) != (0, RANKS.index("A"))
    return pays[line] if line < len(pays) else None


def reaches(cards, ranks):
    return hand(cards) >= score(ranks, False, "five-card")


def showdown(own, dealers, ranking="five-card"):
    return (hand(own, ranking) > hand(dealers, ranking)) - (hand(own, ranking) < hand(dealers, ranking))


def caribbean_stud(own, dealers, _, pick, mistakes):
    if not (raised := pick([0, 20, 20])):
        return {"raise": 0}, 0
    pays = odds(own, (100, 50, 20, 7, 5, 4, 3, 3 if "two pair" in mistakes else 2)) or 1
    if not reaches(dealers, "AK"):
        return {"raise": raised}, 2 * ANTE + raised + raised * ("unqualified" in mistakes)
    return {"raise": raised}, {1: 2 * ANTE + raised * (pays + 1), 0: ANTE + raised, -1: 0}[showdown(own, dealers)]


def let_it_ride(own, _, board, pick, mistakes):
    bets = {"bet_1": pick([0, ANTE]), "bet_2": pick([0, ANTE])}
    pays = odds(own + board, (1000, 200, 50, 11, 8, 5, 4 if "trips" in mistakes else 3, 2)) or reaches(
        own + board, "TT"
    )
    return bets, (ANTE + sum(bets.values())) * (pays + 1) * bool(pays)


def mississippi_stud(own, _, board, pick, mistakes):
    bets = dict.fromkeys(("third_street", "fourth_street", "fifth_street"), 0)
    for street in bets:
        bets[street] = ANTE * pick([0, 1, 1, 1, 2, 3])
        if not bets[street]:
            return bets, 0
    pays = odds(own + board, (500, 100, 40, 10, 6, 4, 3, 2)) or int(reaches(own + board, "JJ"))
    is_returned = pays or (reaches(own + board, "66") and "low pair" not in mistakes)
    return bets, (ANTE + sum(bets.values())) * (pays + 1) * bool(is_returned)


def ultimate_texas_holdem(own, dealers, board, pick, mistakes):
    bets = {"blind": ANTE, "play": ANTE * pick([0, 1, 2, 3, 4])}
    if not bets["play"]:
        return bets, 0
    result, blind = showdown(own + board, dealers + board), odds(own + board, (500, 50, 10, 3, 1.5, 1))
    ante = ANTE * (1 + result) if reaches(dealers + board, "22") or "unqualified" in mistakes else ANTE
    blind = {1: 1 + (blind or "blind" in mistakes), 0: 1, -1: 0}[result]
    return bets, ante + bets["play"] * (1 + result) + int(ANTE * blind)


def casino_holdem(own, dealers, board, pick, mistakes):
    if not (call := pick([0, 20, 20])):
        return {"call": 0}, 0
    ante = ANTE * (1 + (odds(own + board, (100, 20, 10, 3, 2)) or 1))
    if not reaches(dealers + board, "22" if "any pair" in mistakes else "44"):
        return {"call": call}, ante + call
    return {"call": call}, {1: ante + 2 * call, 0: ANTE + call, -1: 0}[showdown(own + board, dealers + board)]


def four_card_poker(own, dealers, _, pick, mistakes):
    if not (play := ANTE * pick([0, 1, 2, 3])):
        return {"play": 0}, 0
    wins, bonus = showdown(own, dealers, "four-card") >= 0, odds(own, (25, 20, 2), "four-card") or 0
    return {"play": play}, 2 * (ANTE + play) * wins + ANTE * bonus * ("bonus" not in mistakes)


# How each game is paid, and the cards of the player, the dealer and the board.
GAMES = {
    "caribbean-stud": (caribbean_stud, 5, 5, 0),
    "let-it-ride": (let_it_ride, 3, 0, 2),
    "mississippi-stud": (mississippi_stud, 2, 0, 3),
    "ultimate-texas-holdem": (ultimate_texas_holdem, 2, 2, 5),
    "casino-holdem": (casino_holdem, 2, 2, 5),
    "four-card-poker": (four_card_poker, 5, 6, 0),
}


def dealt(game, hands=60, seats=3, seed=1, mistakes=(), table="T1", cheat=None):
    """The players choose at random, but for the first if it has a `cheat`, which is given every card."""
    (play, size, dealer_size, board_size), shuffler, rows = GAMES[game], random.Random(seed), []
    for number in range(hands):
        deck = shuffler.sample(DECK, len(DECK))
        dealers, board = deck[:dealer_size], deck[dealer_size : dealer_size + board_size]
        shared = {name: " ".join(cards) for name, cards in (("dealer_cards", dealers), ("board", board)) if cards}
        for seat in range(1, seats + 1):
            own = deck[-seat * size :][:size]
            pick = cheat(own, dealers, board) if cheat and seat == 1 else shuffler.choice
            bets, paid = play(own, dealers, board, pick, mistakes)
            time = (datetime(2026, 3, 14, 20) + timedelta(minutes=number)).isoformat()
            place = {"hand": number + 1, "time": time, "table": table, "seat": seat, "player": f"P{seat}"}
            rows.append({**place, "player_cards": " ".join(own), **shared, "ante": ANTE, **bets, "paid": paid})
    return rows
