"""Writes a simulated hand again as a site would show it to the first player, with arithmetic of its own."""

from tests.histories.hands import stars

GAMES = {
    "holdem": "Hold'em No Limit",
    "omaha": "Omaha Pot Limit",
    "omaha-8": "Omaha Hi/Lo Limit",
    "short-deck": "6+ Hold'em No Limit",
    "stud": "7 Card Stud Limit",
    "stud-8": "7 Card Stud Hi/Lo Limit",
    "razz": "Razz Limit",
    "draw": "5 Card Draw Limit",
    "triple-draw-27": "Triple Draw 2-7 Lowball Limit",
    "triple-draw-a5": "Triple Draw A-5 Lowball Limit",
    "single-draw-27": "Single Draw 2-7 Lowball No Limit",
    "badugi": "Badugi Limit",
}


def _cards(text):
    return [text[start : start + 2] for start in range(0, len(text), 2)]


def _shown(*groups):
    return " ".join(f"[{' '.join(cards)}]" for cards in groups if cards)


class AsStars:
    def __init__(self, hand, game):
        self.hand, self.game, self.names = hand, game, hand["players"]
        self.stacks, self.bets = list(hand["starting_stacks"]), [0] * len(self.names)
        self.lines, self.board, self.seen = [], [], [[] for _ in self.names]
        self.price, self.street, self.served, self.last = 0, 0, set(), "dh"
        self.is_stud = "bring_in" in hand

    def text(self):
        hand = self.hand
        stakes = f"${hand['small_bet']}/${hand['big_bet']}" if "big_bet" in hand else self.blinds_in_words()
        self.post()
        self.lines.append("*** 3rd STREET ***" if self.is_stud else "*** HOLE CARDS ***")
        for action in hand["actions"]:
            self.take(*action.split())
        self.lines += [
            f"{name} collected ${won} from pot" for name, won in zip(self.names, hand["winnings"], strict=True) if won
        ]
        totals = f"${sum(hand['winnings']) + hand['_rake']} | Rake ${hand['_rake']}"
        stacks = {name: f"${stack}" for name, stack in zip(self.names, hand["starting_stacks"], strict=True)}
        return stars(f"{self.game} ({stakes} USD)", stacks, "\n".join(self.lines), totals, hand["hand"])

    def blinds_in_words(self):
        blinds = sorted(filter(None, self.hand["blinds_or_straddles"]))
        return f"Button Blind ${blinds[0]}" if len(blinds) == 1 else f"${blinds[0]}/${blinds[1]}"

    def pay(self, player, wanted):
        chips = min(wanted, self.stacks[player])
        self.stacks[player] -= chips
        self.bets[player] += chips
        return f"${chips}"

    def post(self):
        for player, ante in enumerate(self.hand["antes"]):
            self.lines += [f"{self.names[player]}: posts the ante {self.pay(player, ante)}"] if ante else []
        self.bets = [0] * len(self.names)
        blinds = self.hand.get("blinds_or_straddles", [])[:: -1 if len(self.names) == 2 else 1]
        posted = sorted((blind, player) for player, blind in enumerate(blinds) if blind)
        for (blind, player), kind in zip(posted, ["button"] if len(posted) == 1 else ["small", "big"], strict=False):
            self.lines.append(f"{self.names[player]}: posts {kind} blind {self.pay(player, blind)}")
            self.price = blind

    def open_street(self, heading):
        self.lines.append(heading)
        self.price, self.bets, self.served, self.street = 0, [0] * len(self.names), set(), self.street + 1

    def take(self, who, verb, *rest):
        if verb == "db":
            self.open_street(f"*** BOARD *** {_shown(self.board, _cards(rest[0]))}")
            self.board += _cards(rest[0])
        elif verb == "dh":
            self.deal(int(rest[0][1:]) - 1, _cards(rest[1]))
        elif verb == "sd":
            self.draw(int(who[1:]) - 1, _cards("".join(rest)))
        else:
            player = int(who[1:]) - 1
            self.lines.append(f"{self.names[player]}: {self.move(player, verb, *rest)}")
        self.last = verb

    def deal(self, player, cards):
        if self.is_stud and (self.last != "dh" or player in self.served):
            self.open_street("*** NEXT STREET ***")
        self.served.add(player)
        visible = cards if player == 0 else cards[-1:] if self.is_stud and self.street < 4 else []
        self.lines += [f"Dealt to {self.names[player]} {_shown(self.seen[player], visible)}"] if visible else []
        self.seen[player] += visible

    def draw(self, player, cards):
        if self.last != "sd" or player in self.served:
            self.open_street("*** DRAW ***")
        self.served.add(player)
        self.seen[player] = [card for card in self.seen[player] if card not in cards]
        words = f"discards {len(cards)} cards {_shown(cards) * (player == 0)}" if cards else "stands pat"
        self.lines.append(f"{self.names[player]}: {words}")

    def move(self, player, verb, value=""):
        owed = self.price - self.bets[player]
        if verb == "cbr":
            words = f"raises ${int(value) - self.price} to" if self.price else "bets"
            self.price = int(value)
            self.pay(player, self.price - self.bets[player])
            return f"{words} ${value}"
        if verb == "pb":
            self.price = self.hand["bring_in"]
            return f"brings in for {self.pay(player, self.price)}"
        if verb == "cc":
            return f"calls {self.pay(player, owed)}" if owed else "checks"
        return "folds" if verb == "f" else f"shows {_shown(_cards(value))}"
