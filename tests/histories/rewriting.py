"""Writes a simulated hand again as a site would show it to the first player, with arithmetic of its own."""

import re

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


class AsOtherSite(AsStars):
    """The same hand for a site that writes the chips that each move adds, and no uncalled bet."""

    def __init__(self, hand, game):
        super().__init__(hand, game)
        self.moves, self.put_in = [], [0] * len(self.names)
        self.text()
        *_, second, most = sorted(self.put_in)
        self.uncalled = [(most - second) * (chips == most) for chips in self.put_in]
        self.button = 0 if self.is_stud else len(self.names)
        blinds = sorted(filter(None, hand.get("blinds_or_straddles", [])))
        self.stakes = (hand["small_bet"], hand["big_bet"]) if "big_bet" in hand else blinds
        self.blinds = blinds

    def pay(self, player, wanted):
        chips = min(wanted, self.stacks[player])
        self.put_in[player] += chips
        self.moves.append((len(self.lines), player, chips, self.bets[player] + chips, chips == self.stacks[player]))
        return super().pay(player, wanted)

    def steps(self):
        """Each line of the play as its player or None, its words, the chips added, the bet's total and if all in."""
        paid = {index: rest for index, _, *rest in self.moves}
        for index, line in enumerate(self.lines):
            name, colon, words = line.partition(": ")
            if " collected " not in line:
                yield (name, words, *paid.get(index, (0, 0, False))) if colon else (None, line, 0, 0, False)

    def wins(self, with_uncalled):
        won = [won + back * with_uncalled for won, back in zip(self.hand["winnings"], self.uncalled, strict=True)]
        return dict(zip(self.names, won, strict=True))

    def seats(self):
        return enumerate(zip(self.names, self.hand["starting_stacks"], strict=True), 1)

    def party(self, is_888=False):
        small, big = self.blinds if is_888 else self.stakes
        game = (
            f"Blinds {self.game} - *** 01 03 2026 20:00:00"
            if is_888
            else f"USD {self.game} - Sunday, March 01, 20:00:00 EST 2026"
        )
        lines = [f"***** Hand History for Game {self.hand['hand']} *****", f"${small}/${big} {game}"]
        lines += ["Table Lyra (Real Money)", f"Seat {self.button} is the button"]
        lines += [f"Seat {seat}: {name} ( ${stack:,} )" for seat, (name, stack) in self.seats()]
        for name, words, chips, _, is_all_in in self.steps():
            verb = re.sub(r"( for)? \$.*| the", "", words).replace("brings in", "bring-ins")
            if words.startswith("Dealt to"):
                lines += [re.sub(r"\[.*\] ", "", words)] * words.startswith(f"Dealt to {self.names[0]} ")
            elif name is None:
                cards = re.findall(r"\[(.*?)\]", words)
                lines.append("** Dealing cards **" + (f" [ {cards[-1].replace(' ', ', ')} ]" if cards else ""))
            else:
                verb = "is all-In " if is_all_in and not is_888 and verb in ("bets", "raises", "calls") else verb
                lines.append(f"{name} {verb} [${chips:,}]" if chips else f"{name} {words}")
        paid = "{} collected [ ${:,} ]" if is_888 else "{} wins ${:,} USD"
        return "\n".join(lines + [paid.format(*each) for each in self.wins(not is_888).items() if each[1]]) + "\n"

    def winamax(self):
        number, (small, big), wins = self.hand["hand"], self.stakes, self.wins(True)
        lines = [
            f"Winamax Poker - CashGame - HandId: #1-{number}-1 - {self.game} (${small}/${big}) - 2026/03/01 20:00 UTC"
        ]
        lines.append("Table: 'Lyra' 6-max (real money)" + f" Seat #{self.button} is the button" * (not self.is_stud))
        lines += [f"Seat {seat}: {name} (${stack})" for seat, (name, stack) in self.seats()] + ["*** ANTE/BLINDS ***"]
        lines += [f"{name} {words}" if name else words for name, words, *_ in self.steps()]
        lines += [f"{name} collected ${won} from pot" for name, won in wins.items() if won] + ["*** SUMMARY ***"]
        lines.append(
            f"Total pot ${sum(wins.values())} | " + (f"Rake ${rake}" if (rake := self.hand["_rake"]) else "No rake")
        )
        return re.sub(r"\$(\d+)", r"\1€", "\n".join(lines)) + "\n"

    def ipoker(self, version):
        types = {"folds": 0, "posts small": 1, "posts big": 2, "calls": 3, "checks": 4, "bets": 5, "posts the": 15}
        types |= {"brings": 16, "raises": 23}
        shown = {name: words[7:-1].split() for name, words, *_ in self.steps() if words.startswith("shows")}
        players = "".join(
            f'<player seat="{seat}" name="{name}" chips="${stack}" dealer="{int(seat == self.button)}" '
            f'win="${self.wins(version < 20)[name]}" bet="${self.put_in[seat - 1]}"/>'
            for seat, (name, stack) in self.seats()
        )
        rounds, street = [[]], 0
        for number, (name, words, chips, total, is_all_in) in enumerate(self.steps()):
            if words.startswith("***"):
                cards, street = re.findall(r"\[(.*?)\]", words), street + 1
                place = (slice(0, 3) if street == 1 else slice(street + 1, street + 2)) if self.is_stud else slice(None)
                dealt = {"": cards[-1].split()} if cards else {who: held[place] for who, held in shown.items()}
                rounds.append(
                    [f'<cards type="Cards" player="{who}">{_suits_first(each)}</cards>' for who, each in dealt.items()]
                )
            elif kind := [kind for verb, kind in types.items() if name and words.startswith(verb)]:
                kind = 7 if is_all_in and kind[0] in (3, 5, 23) else kind[0]
                action = (
                    f'<action no="{number}" player="{name}" type="{kind}" sum="${total if kind == 23 else chips}"/>'
                )
                rounds[-1].insert(0, action)
        small, big = self.stakes
        session = f"<client_version>{version}.1</client_version><gametype>{self.game} ${small}/${big}</gametype>"
        play = "".join(f'<round no="{no}">{"".join(each)}</round>\n' for no, each in enumerate(rounds))
        game = f'<game gamecode="{self.hand["hand"]}"><general><players>{players}</players></general>\n{play}</game>'
        return f'<session sessioncode="1"><general>{session}</general>\n{game}</session>\n'


def _suits_first(cards):
    return " ".join(card[1].upper() + card[0].replace("T", "10") for card in cards)
