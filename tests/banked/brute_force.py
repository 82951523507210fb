"""Plays a game's definition the slow and obvious way, over every deal of a small deck. It shares no code with housesim.

A game is given with its `piles`: the cards in the order in which they are turned up, each pile as a group and a size.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

from tests.banked import reference
from tests.banked.reference import as_list


def choices_of(decision):
    """Each choice as what it does, its bet, its size, whether it is the last, and its conditions."""
    for choice in decision["choices"]:
        if isinstance(choice, str):
            yield choice, None, 0, choice == "fold", None
        elif "withdraw" in choice:
            yield "withdraw", choice["withdraw"], 0, choice.get("last", False), choice.get("when")
        else:
            for times in as_list(choice["times"]):
                yield "bet", choice["bet"], times, choice.get("last", False), choice.get("when")


class BruteForce:
    def __init__(self, game, piles, deck_size, bets, forfeited=(), prefers_more=True):
        self.game, self.piles, self.deck = game, piles, reference.DECK[:deck_size]
        self.unit, self.bets, self.forfeited = bets[game["opening_bets"][0]], bets, forfeited
        self.prefers_more, self.chosen = prefers_more, {}
        self.lines = {
            name: bet for kind in ("bets", "bonuses", "side_bets") for name, bet in game.get(kind, {}).items()
        }
        self.own = ["player", *["board"] * ("board" in game["cards"])]
        places = {group: [f"{group}{index}" for index in range(size)] for group, size in game["cards"].items()}
        self.seen = [len(reference.cards_named(each["sees"], places, None)) for each in game["decisions"]]
        words = {name: str(bet).replace("dealer_qualifies", "") for name, bet in self.lines.items()}
        self.on_dealer = {name for name in words if "'dealer" in words[name] or "loser" in words[name]}
        self.on_flop = {name for name in words if "board 1-3" in words[name]}
        self.endings, self.net, self.paid = cache(self._endings), cache(self._net), cache(self._paid)

    def deal_of(self, dealt):
        deal = {}
        for (group, _), cards in zip(self.piles, dealt, strict=False):
            deal[group] = (*deal.get(group, ()), *cards)
        return deal

    def with_next_pile(self, dealt):
        left = [card for card in self.deck if not any(card in pile for pile in dealt)]
        return [(*dealt, cards) for cards in combinations(left, self.piles[len(dealt)][1])]

    def _endings(self, dealt):
        """How many ways to deal the rest give each list of what the bets pay."""
        if len(dealt) == len(self.piles):
            return Counter([self.pays(self.deal_of(dealt))])
        deal, endings = self.deal_of(dealt), Counter()
        if len(board := deal.get("board", ())) == 5 and board != tuple(sorted(board, key=self.deck.index)):
            # To save time. Only a bet on the flop can tell this board from the same cards in order.
            board = tuple(sorted(board, key=self.deck.index))
            own = [
                self.paid(name, tuple(deal.items()), None, None) if name in self.on_flop else None
                for name in self.lines
            ]
            for pays, count in self.endings((dealt[0], board[:3], board[3:])).items():
                endings[tuple(mine or pay for mine, pay in zip(own, pays, strict=True))] += count
            return endings
        for more in self.with_next_pile(dealt):
            endings.update(self.endings(more) if len(more) < len(self.piles) else [self.pays(self.deal_of(more))])
        return endings

    def pays(self, deal):
        result = qualifies = None
        if "dealer" in deal:
            ranking, board = self.game["ranking"], deal.get("board", ())
            own, dealers = (reference.best(tuple(sorted(deal[side] + board)), ranking) for side in ("player", "dealer"))
            result = "win" if own > dealers else "tie" if own == dealers else "lose"
            qualifies = dealers >= reference.score(
                self.game.get("dealer_qualifies", "2").replace("-", ""), False, ranking
            )
        # Each bet is given only the cards that it may look at, so that it is worked out once for them.
        whole, own = tuple(deal.items()), tuple(each for each in deal.items() if each[0] != "dealer")
        return tuple(
            self.paid(name, whole if name in self.on_dealer else own, result, qualifies) for name in self.lines
        )

    def _paid(self, name, cards, result, qualifies):
        outer = {"cards": self.own, "ranking": self.game["ranking"], **self.lines[name]}
        holding = (each for each in outer["lines"] if reference.holds(each, outer, dict(cards), result, qualifies))
        return next((str(each["pays"]) for each in holding), "lose")

    def _net(self, pays, stakes, folds):
        net = Fraction()
        for (name, bet), pay in zip(self.lines.items(), pays, strict=True):
            odds = {"lose": -1, "push": 0}.get(pay) if pay in ("lose", "push") else Fraction(pay)
            if "on" in bet:
                net += 0 if folds else max(odds, 0) * dict(stakes).get(bet["on"], 0) * self.unit
            elif name in self.game["bets"]:
                net += (-1 if folds else odds) * dict(stakes).get(name, 0) * self.unit
            else:
                net += (-1 if folds and name in self.forfeited else odds) * self.bets.get(name, 0)
        assert (100 * net).denominator == 1
        return int(100 * net)

    def solve(self):
        """How many deals end in each net result, in cents, with each list of choices, under optimal play."""
        return self.play((), (), tuple((name, 1) for name in self.game["opening_bets"]))

    def play(self, dealt, made, stakes, is_over=False):
        decisions = self.game["decisions"]
        ended = Counter()
        if is_over or len(made) == len(decisions):
            folds = any(kind == "fold" for kind, _ in made)
            for pays, count in self.endings(dealt).items():
                ended[self.net(pays, stakes, folds), made] += count
        elif sum(map(len, dealt)) < self.seen[len(made)]:
            for more in self.with_next_pile(dealt):
                ended.update(self.play(more, made, stakes))
        else:
            options = self.options(dealt, made, stakes)
            _, self.chosen[dealt, made], ended = max(options, key=lambda option: option[0])
        return ended

    def options(self, dealt, made, stakes):
        decision, deal = self.game["decisions"][len(made)], self.deal_of(dealt)
        outer = {"cards": [each for each in decision["sees"] if "dealer" not in each], "ranking": self.game["ranking"]}
        for kind, bet, times, is_last, when in choices_of(decision):
            if when is None or reference.holds(when, outer, deal, None, None):
                after = dict(stakes) | ({bet: dict(stakes).get(bet, 0) + times if times else 0} if bet else {})
                ended = self.play(dealt, (*made, (kind, times)), tuple(after.items()), is_last)
                value, money = sum(net * count for (net, _), count in ended.items()), sum(after.values())
                ties = (kind != "fold", money) if self.prefers_more else (-money, kind != "fold")
                yield (value, ties), (kind, times), ended
