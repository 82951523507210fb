"""A slow reference that follows tournaments through their `.phhs` log. PokerKit ranks the hands."""

import math
import tomllib
from collections import Counter
from decimal import Decimal
from itertools import groupby
from pathlib import Path

from pokerkit import OmahaEightOrBetterLowHand, OmahaHoldemHand, StandardHighHand


def events_in(path):
    """Each event, as a list of its rounds, each a list of its hands."""
    hands = tomllib.loads(Path(path).read_text(), parse_float=Decimal).values()
    return [
        [list(alike) for _, alike in groupby(event, lambda hand: hand["_round"])]
        for _, event in groupby(hands, lambda hand: hand["event"])
    ]


def listed(hand, key):
    return hand.get(key, [0] * len(hand["players"]))


def cents(hand, key):
    return [int(100 * amount) for amount in listed(hand, key)]


def winners_of_last_chips(hand, busted):
    """The best high hands and the best low hands among those who matched all of a player's bet."""
    players, actions = range(len(hand["players"])), [action.split() for action in hand["actions"]]
    antes = hand["antes"][:: -1 if len(players) == 2 else 1]
    dead = [0 if hand["ante_trimming_status"] else ante for ante in antes]
    bets = [hand["starting_stacks"][p] - hand["finishing_stacks"][p] + hand["winnings"][p] - dead[p] for p in players]
    holes = {int(each[2][1:]) - 1: each[3] for each in actions if each[:2] == ["d", "dh"]}
    board = "".join(each[2] for each in actions if each[:2] == ["d", "db"])
    rivals = [p for p in players if [f"p{p + 1}", "f"] not in actions and bets[p] >= bets[busted]]

    def best(ranking):
        made = {p: shown for p in rivals if (shown := ranking.from_game_or_none(holes[p], board))}
        return [p for p in made if made[p] == max(made.values()) and hand["finishing_stacks"][p]]

    if len(holes[0]) == 4:
        return best(StandardHighHand), []
    return best(OmahaHoldemHand), best(OmahaEightOrBetterLowHand)


class Referee:
    """Follows one event. `keys` is its config's `tournament`, with money in cents and shares in whole percents."""

    def __init__(self, keys):
        self.keys, self.stacks, self.heads, self.seen = keys, {}, {}, Counter()
        self.entries, self.added_on, self.finishes, self.cash = Counter(), set(), [], Counter()
        self.tables = 0

    def watch(self, hands):
        for hand in hands:
            self.admit(hand)
        sizes, size = [len(hand["players"]) for hand in hands], self.keys["table_size"]
        if size > 2:
            assert (sum(sizes), len(sizes)) == (len(self.stacks), math.ceil(len(self.stacks) / size))
            assert max(sizes) - min(sizes) <= 1
        self.seen["tables opened"] += hands[0]["_round"] > 1 and len(hands) > self.tables
        self.tables, out = len(hands), []
        for hand in hands:
            assert hand["starting_stacks"] == [self.stacks[name] for name in hand["players"]]
            self.pay_bounties(hand)
            for player, name in enumerate(hand["players"]):
                self.stacks[name] = hand["finishing_stacks"][player]
                if listed(hand, "_re_entries")[player]:
                    self.enter(name)
                elif place := listed(hand, "_places")[player]:
                    rank = math.inf if self.stacks.pop(name) else hand["starting_stacks"][player]
                    out.append((rank, place, cents(hand, "_prizes")[player]))
        for _, alike in groupby(sorted(out), lambda finish: finish[0]):
            _, places, prizes = zip(*alike, strict=True)
            placed = sum(len(each) for _, each in self.finishes)
            assert set(places) == {self.keys["entrants"] - placed - len(places) + 1}
            self.finishes.append((places[0], prizes))

    def enter(self, name):
        self.entries[name] += 1
        self.stacks[name], self.heads[name] = self.keys["starting_chips"], self.keys["bounty"]

    def admit(self, hand):
        keys = self.keys
        for name, is_late, adds_on in zip(
            hand["players"], listed(hand, "_late_entries"), listed(hand, "_add_ons"), strict=True
        ):
            if name not in self.entries:
                # At tables for two, a player who has entered may have to wait for an opponent.
                if keys["table_size"] > 2:
                    assert (is_late, hand["level"] <= keys["until_level"]) == (hand["_round"] > 1, True)
                self.seen["late"] += is_late
                self.enter(name)
            if adds_on:
                assert name not in self.added_on
                assert hand["level"] > keys["after_level"]
                assert self.stacks[name] <= keys["max_stack"]
                self.added_on.add(name)
                self.stacks[name] += keys["add_on_chips"]

    def pay_bounties(self, hand):
        names, due = hand["players"], Counter()
        assert cents(hand, "_bounties") == [self.heads[name] for name in names]
        for busted in (player for player, stack in enumerate(hand["finishing_stacks"]) if not stack):
            bounty, (highs, lows) = self.heads.pop(names[busted]), winners_of_last_chips(hand, busted)
            low_half = bounty // 2 if lows and not self.keys["high_hand_only"] else 0
            self.seen["split"] += len(highs) > 1
            self.seen["high and low"] += bool(lows) and lows != highs
            self.seen["side pot"] += sum(map(bool, hand["winnings"])) > len({*highs, *lows})
            for winners, amount in ((highs, bounty - low_half), (lows, low_half)):
                for turn, winner in enumerate(winners):
                    share = amount // len(winners) + (turn < amount % len(winners))
                    cash = share * self.keys["cash_share"] // 100
                    due[winner] += cash
                    self.heads[names[winner]] += share - cash
        if 1 in (places := listed(hand, "_places")):
            self.seen["own bounty"] = self.heads.pop(names[places.index(1)])
            due[places.index(1)] += self.seen["own bounty"]
        assert cents(hand, "_bounties_won") == [due[player] for player in range(len(names))]
        self.cash.update({names[player]: amount for player, amount in due.items()})

    def balances(self):
        """Check the prizes, and give what the event adds to each account of the ledger."""
        keys, entries, add_ons, late = self.keys, self.entries.total(), len(self.added_on), self.seen["late"]
        assert (self.stacks, self.heads, len(self.entries), late) == ({}, {}, keys["entrants"], keys["late"])
        collected = entries * (keys["entry"] - keys["fee"] - keys["bounty"])
        collected += add_ons * (keys["add_on_cost"] - keys["add_on_fee"])
        staff = collected * keys["staff_share"] // 100
        pool = max(keys["guarantee"], collected - staff)
        ladder = [pool * share // 100 for share in keys["prizes"]]
        ladder[0] += pool - sum(ladder)
        for place, prizes in self.finishes:
            assert sum(prizes) == sum(ladder[place - 1 : place - 1 + len(prizes)])
        return {
            "players:entries": -(keys["entrants"] - late) * keys["entry"],
            "players:late_entries": -late * keys["entry"],
            "players:re_entries": -(entries - keys["entrants"]) * keys["entry"],
            "players:add_ons": -add_ons * keys["add_on_cost"],
            "house:overlay": collected - staff - pool,
            "cashier:prize_pool": 0,
            "cashier:bounty_pool": 0,
            "house:fees": entries * keys["fee"],
            "house:add_on_fees": add_ons * keys["add_on_fee"],
            "staff:fees": staff,
            "players:prizes": pool,
            "players:bounties": self.cash.total(),
        }
