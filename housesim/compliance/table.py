"""The table that a rule pack is checked against, seen through its resolved config and its exact math."""

import copy
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from housesim.banked.bets import Bet, Pay, PayKind
from housesim.banked.cap import winnings_under_cap
from housesim.banked.exact import SeatMath, WagerMath
from housesim.banked.game import HouseGame
from housesim.banked.rules import Seat
from housesim.banked.settings import pay_in_words
from housesim.banked.table import HouseTable
from housesim.banked.wagers import LOST, Spot, Stakes, Wager
from housesim.compliance.worst_case import WorstCases
from housesim.core.errors import InputError
from housesim.core.odds import format_odds
from housesim.game_interface import Game, NonBankedGame
from housesim.games import load_config

Lines = Mapping[str, Fraction]
"""A paytable's odds by the key of each line."""

_AS_ODDS = (PayKind.ODDS, PayKind.PUSH)
_DESCRIPTIVE_KEYS = ("wager", "source")
# Large enough that rounding a payout to a chip does not move an edge.
_DEFAULT_BET = 100
CAP_KEY = "rules.payout_cap"
OWN_BETS_KEY = "game.bets"
PROGRESSIVE_KEY = "rules.progressive"


class NotInGameError(LookupError):
    """A rule names a bet or a setting that this table's game lacks, as an edited copy of a bundled game may."""


class TableUnderReview:
    """A configured table of any game, with the questions that rules ask of it and the means to try changes."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.currency = game.settings.currency
        self.config = game.settings.resolved()
        self._scenarios: dict[object, TableUnderReview] = {}
        self.worst_cases = cache(lambda wager: WorstCases(self.house_table, wager))

    @property
    def game_name(self) -> str:
        """The key of the table's game, as a rule's `game` gives it."""
        return self.game.settings.game

    @property
    def bare_config(self) -> dict[str, Any]:
        """The config of the same game with the same side bets, and with every other key at its default."""
        config = {key: self.config[key] for key in ("game", "side_bets", "currency") if key in self.config}
        bet = self.house_table.rules.progressive if self.is_banked else None
        # A user's own progressive is offered by its own lines, so it needs its meters.
        return config | ({"rules": {"progressive": self.value(PROGRESSIVE_KEY)}} if bet and bet.is_custom else {})

    @property
    def is_banked(self) -> bool:
        """Whether it is a house game, and not one that the house only rakes."""
        return isinstance(self.game, HouseGame)

    @property
    def house_table(self) -> HouseTable:
        """The rules, seats and settlement of a house game's table."""
        assert isinstance(self.game, HouseGame)
        return self.game.table

    @property
    def charges(self) -> Mapping[str, str]:
        """What the house charges, in words, by config key. It is empty for a house game."""
        return self.game.charges_in_words() if isinstance(self.game, NonBankedGame) else {}

    def value(self, dotted_key: str) -> Any:
        """The resolved config's value at a key such as `rules.ties`; None if it is not set."""
        here: Any = self.config
        for step in dotted_key.split("."):
            here = here.get(step) if isinstance(here, dict) else None
        return here

    def amount(self, dotted_key: str) -> int | None:
        """The amount of money at a dotted key, in the smallest unit; None if it is not set."""
        written = self.value(dotted_key)
        return None if written is None else self.currency.parse(written)

    @cached_property
    def paytable_bets(self) -> dict[str, Bet]:
        """Each bet that a config may give a paytable, by the paytable's key."""
        bets = self.house_table.rules.bets if self.is_banked else ()
        return {bet.paytable: self.house_table.rules.sharing_paytable(bet)[0] for bet in bets if bet.paytable}

    @cached_property
    def paytable_spots(self) -> dict[str, Spot]:
        """The betting spot of each paytable, by the paytable's key."""
        return {name: bet.spot for name, bet in self.paytable_bets.items()}

    @cached_property
    def paytables(self) -> dict[str, Lines]:
        """The lines that pay odds, for each bet that is offered. A push is odds of zero."""
        return {
            name: {line.key: line.pays.value for line in bet.paytable_lines if line.pays and line.pays.kind in _AS_ODDS}
            for name, bet in self.paytable_bets.items()
            if bet.is_offered
        }

    def losing_lines(self, paytable: str) -> Lines:
        """The lines that take a bet which a wider line would pay or return, each at odds of minus one."""
        lines = (each for each in self.paytable_bets[paytable].paytable_lines if each.pays == Pay(PayKind.LOSE))
        paid = self.paytables.get(paytable, {})
        return {each.key: LOST for each in lines if self.odds_for(paytable, each.key, paid) is not None}

    def prize_lines(self, paytable: str) -> list[str]:
        """The keys of a paytable's lines that pay an amount, which no odds can be compared with."""
        lines = self.paytable_bets[paytable].paytable_lines
        return [line.key for line in lines if line.pays and line.pays.kind in (PayKind.PRIZE, PayKind.METER)]

    def paytable_in_words(self, paytable: str) -> str:
        """All that a paytable pays, with any fixed prizes, as `straight flush $100.00, flush 3 to 1`."""
        bet = self.paytable_bets[paytable]
        lines = (line for line in bet.paytable_lines if line.pays and bet.is_offered)
        pays = (f"{line.key.replace('_', ' ')} {pay_in_words(bet, line, self.currency)}" for line in lines)
        return ", ".join(pays) or "no paytable"

    def odds_for(self, paytable: str, key: str, lines: Lines) -> Fraction | None:
        """What `lines` pay for the hands of one line. Without odds of its own, it is paid as a wider one."""
        bet = self.paytable_bets[paytable]
        line = next(each for each in bet.lines if each.key == key)
        fixed = (each for each in bet.lines if each.pays and each not in bet.paytable_lines)
        odds = {each.key: each.pays.value for each in fixed if each.pays and each.pays.kind in _AS_ODDS} | dict(lines)
        return next((odds[each.key] for each in (line, *bet.wider_lines(line)) if each.key in odds), None)

    def pushing_lines(self, paytable: str) -> list[str]:
        """The keys of a paytable's lines that return the bet."""
        lines = self.paytable_bets[paytable].paytable_lines
        return [line.key for line in lines if line.pays and line.pays.kind is PayKind.PUSH]

    @property
    def has_fractional_odds(self) -> bool:
        """Whether some line pays odds such as 3 to 2, so that a payout may have to be rounded."""
        bets = (bet for bet in self.house_table.rules.bets if bet.is_offered)
        pays = (line.pays for bet in bets for line in bet.lines if line.pays)
        return any(each.kind is PayKind.ODDS and each.value.denominator > 1 for each in pays)

    def top_win_at_the_minimum(self) -> tuple[int, list[str]]:
        """The most that one wager under the cap can win at its minimum bet; and the bets that have no minimum."""
        table, top, unlimited = self.house_table, 0, []
        for wager in (each for each in self.offered_wagers if each.spots[0].is_capped):
            name = wager.spots[0].name
            if (minimum := self.amount(f"rules.limits.{name}.min")) is None:
                unlimited.append(name)
                continue
            (settled,) = type(table)(table.settings, table.rules.without_cap, [Seat(((name, minimum),))]).settlements
            top = max(top, *map(winnings_under_cap, settled))
        return top, unlimited

    @cached_property
    def offered_wagers(self) -> list[Wager]:
        """The main wager, and each side bet that has a paytable, whether or not a seat bets it."""
        if not self.is_banked:
            return []
        main, *sides = self.house_table.wagers
        return [main, *(wager for wager in sides if self.house_table.rules.bet(wager.name).is_offered)]

    def wager_of(self, name: str) -> Wager:
        """The wager that is called `name`, or has a spot or a paytable that is. Raises NotInGameError."""
        wagers, spot = self.house_table.definition.wagers, self.paytable_spots.get(name)
        for wager in wagers:
            if name in (wager.name, *(each.name for each in wager.spots)) or spot in wager.spots:
                return wager
        raise NotInGameError(name)

    def offers(self, name: str) -> bool:
        """Whether the table offers the wager that has this name, spot or paytable."""
        return self.wager_of(name) in self.offered_wagers

    def offers_paytable(self, name: str) -> bool:
        """Whether the table offers the wager that the paytable of this name is for. Raises NotInGameError."""
        if name not in self.paytable_spots:
            raise NotInGameError(f"paytable for {name}")
        return self.offers(name)

    def changed(self, values: Mapping[str, Any]) -> "TableUnderReview":
        """The same table with other values, by dotted key."""
        config = copy.deepcopy(self.config)
        for dotted_key, value in values.items():
            *groups, key = dotted_key.split(".")
            here = config
            for group in groups:
                here = here.setdefault(group, {})
            here[key] = value
        return TableUnderReview(load_config(config, rules_only=not config.get("seats")).game)

    def with_paytable(self, paytable: str, lines: Lines) -> "TableUnderReview":
        """The same table with other odds on one paytable."""
        return self.changed(self.keys_for(paytable, lines))

    def keys_for(self, paytable: str, lines: Lines, without: Iterable[str] = ()) -> dict[str, Any]:
        """The config keys that give a paytable these odds. Its other keys are kept, but for its source."""
        key, dropped = f"paytables.{paytable}", (*_DESCRIPTIVE_KEYS, *self.paytables.get(paytable, ()), *without)
        kept = {name: value for name, value in (self.value(key) or {}).items() if name not in dropped}
        pushes = self.pushing_lines(paytable)
        pays = {line: "push" if line in pushes and not odds else format_odds(odds) for line, odds in lines.items()}
        return {key: kept | pays | {line: "lose" for line, odds in lines.items() if odds == LOST}}

    def scenarios(self, wager: Wager) -> "list[TableUnderReview]":
        """Copies of this table, played optimally, on which to measure the edge of `wager`.

        There is one for each mix of bets in which the wager is placed and that can move its edge.
        """
        placed = [bets for bets in self.house_table.seat_bets if wager.first_bet(bets)]
        has_cap = self._is_under_the_cap(wager) and not self.leaves_out_the_cap(wager)
        # A prize that one seat's hand wins for the others makes the edge depend on how many make the bet.
        costs = (cost for seat in self.house_table.seats for cost in self.house_table.house_costs(seat))
        count = len(placed) if any(each.spot in wager.spots and each.to_seat is not None for each in costs) else 1
        mixes = (
            bets if has_cap else self._bets_affecting(wager, bets) for bets in placed or [self._default_bets(wager)]
        )
        return list(dict.fromkeys(self._seating(bets, count, has_cap) for bets in mixes))

    def possible_scenarios(self, wager: Wager) -> "list[TableUnderReview]":
        """The `scenarios` of a wager, or none if the limits shut it, as with a maximum of 0."""
        try:
            return self.scenarios(wager)
        except InputError:
            return []

    def leaves_out_the_cap(self, wager: Wager) -> bool:
        """Whether the wager's figures ignore a payout cap that applies to it.

        A cap's effect is exact only on the known bets of a seat that does not share it.
        """
        return self._is_under_the_cap(wager) and (
            self.house_table.is_cap_simulated or wager not in self.house_table.placed_wagers
        )

    def math_of(self, wager: Wager) -> WagerMath:
        """The exact figures of a wager at the first seat."""
        return self._first_seat.wagers[wager.name]

    def seated_as(self, table: HouseTable) -> "TableUnderReview":
        """These rules, with the like seats of another table, and with no cap if that has none."""
        return self._seating(table.seat_bets[0], len(table.seats), table.payout_cap is not None)

    @cached_property
    def _first_seat(self) -> SeatMath:
        return SeatMath(self.house_table, 0)

    def _is_under_the_cap(self, wager: Wager) -> bool:
        return self.house_table.payout_cap is not None and wager.spots[0].is_capped

    def _bets_affecting(self, wager: Wager, bets: Stakes) -> Stakes:
        """The bets that can move a wager's edge with no cap: those that a fold loses along with it."""
        main, own = self.house_table.wagers[0].spots[0].name, wager.spots[0].name
        at_stake = [name for name in bets if name == main or self.house_table.rules.bet(name).is_forfeited]
        return {name: bet for name, bet in bets.items() if name in (main, own) or {name, own} <= set(at_stake)}

    def _seating(self, bets: Stakes, count: int, has_cap: bool) -> "TableUnderReview":
        if (key := (*bets.items(), count, has_cap)) not in self._scenarios:
            seats = [{"bets": {name: self.currency.decimal(bet) for name, bet in bets.items()}, "count": count}]
            no_cap = {} if has_cap or self.house_table.payout_cap is None else {CAP_KEY: "none"}
            self._scenarios[key] = self.changed({"seats": seats, **no_cap})
        return self._scenarios[key]

    def _default_bets(self, wager: Wager) -> Stakes:
        bets = {}
        for spot in (self.house_table.wagers[0].spots[0], wager.spots[0]):
            minimum, maximum = (self.amount(f"rules.limits.{spot.name}.{end}") for end in ("min", "max"))
            bet = max(_DEFAULT_BET * 10**self.currency.places, minimum or 0)
            bets[spot.name] = (spot.keeps_stake and self.amount("rules.progressive.bet")) or min(bet, maximum or bet)
        return bets
