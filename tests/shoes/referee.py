"""Baccarat and blackjack played slowly from a stream of cards, with none of housesim's rules."""

import random
from fractions import Fraction

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]


def shoes(decks, seed):
    """Shuffled shoes, each as an iterator of cards."""
    generator = random.Random(seed)
    while True:
        yield iter(generator.sample(DECK * decks, 52 * decks))


def pips(card):
    return 1 if card[0] == "A" else 10 if card[0] in "TJQK" else int(card[0])


def points(cards):
    return sum(map(pips, cards)) % 10


def coup(cards):
    """The Player's and the Banker's finished hands."""
    first = [next(cards) for _ in range(4)]
    player, banker = first[::2], first[1::2]
    if points(player) < 8 and points(banker) < 8:
        if points(player) < 6:
            player.append(next(cards))
            third = pips(player[2]) % 10
            draws = points(banker) <= (2 if third == 8 else 3 if third in (0, 1, 9) else 3 + third // 2)
        else:
            draws = points(banker) < 6
        banker += [next(cards)] if draws else []
    return player, banker


def baccarat_paid(player, banker, bets, commission=Fraction(1, 20)):
    lead = points(player) - points(banker)
    returns = {
        "player_bet": 2 if lead > 0 else lead == 0,
        "banker": 2 - commission if lead < 0 else lead == 0,
        "tie": 9 * (lead == 0),
        "player_pair": 12 * (player[0][0] == player[1][0]),
    }
    return float(sum(returns[name] * amount for name, amount in bets.items()))


def total(cards):
    """The best total, and whether it is soft."""
    hard = sum(map(pips, cards))
    is_soft = hard <= 11 and any(card[0] == "A" for card in cards)
    return hard + 10 * is_soft, is_soft


def may_double(cards, rules, is_split):
    best, is_soft = total(cards)
    totals = {"any": range(21), "9-11": (9, 10, 11), "10-11": (10, 11)}[rules.get("double_on", "any")]
    allowed = best in totals and (not is_soft or len(totals) > 3)
    return len(cards) == 2 and allowed and (not is_split or rules.get("double_after_split", True))


def play_seat(first, up_card, cards, rules, chart):
    """The seat's hands, each with its action. `chart[row]` has a move for each up card from 2 to ace."""
    column = (pips(up_card) - 2) % 10
    hands, actions = [list(first)], []
    for hand in hands:
        action = None
        while action is None:
            hand += [next(cards)] if len(hand) == 1 else []
            (best, is_soft), is_split, is_ace = total(hand), len(hands) > 1, hand[0][0] == "A"
            move = chart.get(f"{'soft' if is_soft else 'hard'} {best}", ["S"] * 10)[column]
            is_open = not (is_split and is_ace) or rules.get("hit_split_aces")
            if len(hand) == 2 and pips(hand[0]) == pips(hand[1]):
                most = (
                    rules.get("split_to", 4)
                    if not is_ace or rules.get("resplit_aces")
                    else min(rules.get("split_to", 4), 2)
                )
                if chart[f"pair {'A23456789T'[pips(hand[0]) - 1]}"][column] == "P" and len(hands) < most:
                    hands.append([hand.pop()])
                    continue
            if best >= 21 or not is_open:
                action = "bust" if best > 21 else "stand"
            elif move[0] == "R" and rules.get("surrender") == "late" and len(hand) == 2 and not is_split:
                action = "surrender"
            elif move[0] == "D" and may_double(hand, rules, is_split):
                action, _ = "double", hand.append(next(cards))
            elif move[-1] in "Ss":
                action = "stand"
            else:
                hand.append(next(cards))
        actions.append(action)
    return list(zip(hands, actions, strict=True))


def blackjack_round(cards, rules, charts, bet=10, insures=False):
    """A row for each finished hand."""
    first = [next(cards) for _ in range(2 * len(charts) + 2)]
    *own, dealer = (first[seat :: len(charts) + 1] for seat in range(len(charts) + 1))
    has_natural = total(dealer)[0] == 21
    is_over = has_natural and rules.get("hole_card", "peek") == "peek"
    seats = [
        [(two, "stand")] if is_over else play_seat(two, dealer[0], cards, rules, chart)
        for two, chart in zip(own, charts, strict=True)
    ]
    naturals = [len(hands) == 1 and len(hands[0][0]) == 2 and total(hands[0][0])[0] == 21 for hands in seats]
    live = (hand for hands, natural in zip(seats, naturals, strict=True) for hand in hands if not natural)
    if any(total(hand)[0] <= 21 and action != "surrender" for hand, action in live):
        while total(dealer)[0] < 17 or (total(dealer) == (17, True) and rules.get("dealer_hits_soft_17")):
            dealer.append(next(cards))
    rows = []
    for seat, (hands, is_natural) in enumerate(zip(seats, naturals, strict=True), 1):
        for split, (hand, action) in enumerate(hands, 1):
            mine, theirs = total(hand)[0], total(dealer)[0]
            if has_natural or is_natural:
                returns = is_natural if has_natural else 1 + Fraction(rules.get("blackjack_pays", "3/2"))
            elif action == "surrender":
                returns = Fraction(1, 2)
            else:
                returns = 0 if mine > 21 else 2 if theirs > 21 or mine > theirs else mine == theirs
            insurance = bet // 2 * (insures and split == 1 and dealer[0][0] == "A")
            paid = float(returns * bet * (1 + (action == "double")) + 3 * insurance * has_natural)
            shown = {"player_cards": " ".join(hand), "dealer_cards": " ".join(dealer)}
            rows.append(
                {
                    "seat": seat,
                    "split": split,
                    **shown,
                    "main": bet,
                    "insurance": insurance,
                    "action": action,
                    "paid": paid,
                }
            )
    return rows


def random_chart(generator):
    rows = [*(f"hard {each}" for each in range(4, 21)), *(f"soft {each}" for each in range(12, 21))]
    chart = {row: generator.choices(["H", "S", "D", "Ds", "R", "Rs"], [6, 6, 1, 1, 1, 1], k=10) for row in rows}
    return chart | {f"pair {name}": generator.choices("PN", [3, 1], k=10) for name in "23456789TA"}


USUAL_CHART = {
    **{
        f"hard {each}": ["H" if each < 10 else "D" if each < 12 else "S"] * 5 + ["H" if each < 17 else "S"] * 5
        for each in range(4, 21)
    },
    **{f"soft {each}": ["H" if each < 18 else "S"] * 10 for each in range(12, 21)},
    **{f"pair {name}": ["P" if name in "A8923" else "N"] * 10 for name in "23456789TA"},
}
