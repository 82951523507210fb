"""The fields of a Poker Hand History that seldom change from one hand to the next."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from housesim.core.money import Currency
from housesim.core.words import quoted
from housesim.records.histories.hand import MOST_SEATED, BadHandError, Game, UnsupportedHandError
from housesim.records.histories.phh_money import amount_in, forced_bets
from housesim.records.histories.values import CHIPS, currency_named

GAMES_OF_CODES = {
    "NT": ("holdem", "no-limit"),
    "NS": ("short-deck", "no-limit"),
    "PO": ("omaha", "pot-limit"),
    "N2L1D": ("single-draw-27", "no-limit"),
    "FT": ("holdem", "limit"),
    "FO/8": ("omaha-8", "limit"),
    "F2L3D": ("triple-draw-27", "limit"),
    "FB": ("badugi", "limit"),
    "F7S": ("stud", "limit"),
    "F7S/8": ("stud-8", "limit"),
    "FR": ("razz", "limit"),
}
_HOUSE_RULES = {"_most_bets": 1000, "_open_pair_doubles": 1, "_straight_beats_three_of_a_kind": 1}


class Setup:
    def __init__(self, fields: dict[str, Any], players: int) -> None:
        named = text_in(fields, "currency") or text_in(fields, "currency_symbol")
        self.currency, self.names_currency = currency_named(named) if named else CHIPS, bool(named)
        self.game = _game(fields, self.currency)
        if players > MOST_SEATED:
            raise UnsupportedHandError(f"it has {players} players, and at most {MOST_SEATED} can be replayed")
        self.seats = _seats(fields, players)
        self.antes, self.blinds, self.last_blind = forced_bets(fields, self.currency, players)
        self.dead_posts = [0] * players
        self.trims_antes = fields.get("ante_trimming_status", False)
        if type(self.trims_antes) is not bool:
            raise BadHandError("ante_trimming_status: is not true or false")
        self.has_lone_ante = self.antes.count(max(self.antes)) == 1
        self.table, self.day = text_in(fields, "table"), _day(fields)
        self.zone = text_in(fields, "time_zone") or text_in(fields, "time_zone_abbreviation")
        place = text_in(fields, "venue"), text_in(fields, "event")
        self.sitting = (*place, self.table, self.day) if self.table and self.day else None


def text_in(fields: dict[str, Any], key: str) -> str | None:
    value = fields.get(key)
    if value is not None and type(value) not in (str, int):
        raise BadHandError(f"{key}: is neither text nor a whole number")
    return None if value is None else str(value)


def _game(fields: dict[str, Any], currency: Currency) -> Game:
    code = text_in(fields, "variant")
    if "_variant" in fields:
        variant, betting = str(text_in(fields, "_variant")), text_in(fields, "_betting")
        if betting is None:
            raise BadHandError("_betting is missing; write limit, pot-limit or no-limit")
    elif code is None:
        raise BadHandError("variant is missing")
    elif code not in GAMES_OF_CODES:
        raise UnsupportedHandError(f"the variant {quoted(code)} is not known")
    else:
        variant, betting = GAMES_OF_CODES[code]
    if betting == "limit":
        small_bet, big_bet = amount_in(fields, "small_bet", currency), amount_in(fields, "big_bet", currency)
    else:
        small_bet = big_bet = amount_in(fields, "min_bet", currency)
    bring_in = amount_in(fields, "bring_in", currency) if variant.startswith(("stud", "razz")) else 0
    if not bring_in and "blinds_or_straddles" not in fields:
        raise BadHandError("blinds_or_straddles is missing")
    house_rules = () if fields.keys().isdisjoint(_HOUSE_RULES) else tuple(_house_rules(fields))
    return Game(variant, betting, small_bet, big_bet, bring_in, house_rules)


def _house_rules(fields: dict[str, Any]) -> Iterator[tuple[str, int]]:
    for key, most in _HOUSE_RULES.items():
        if key in fields:
            if not (isinstance(fields[key], int) and 0 <= fields[key] <= most):
                raise BadHandError(f"{key}: is not {'true or false' if most == 1 else f'a number up to {most:,}'}")
            yield key[1:], fields[key]


def _seats(fields: dict[str, Any], players: int) -> list[int]:
    seats = fields.get("seats", list(range(1, players + 1)))
    if type(seats) is not list or len(seats) != players or not all(type(s) is int and 0 <= s < 1000 for s in seats):
        raise BadHandError(f"seats: is not a list of {players} seat numbers")
    return seats


def _day(fields: dict[str, Any]) -> date | None:
    try:
        return date(fields["year"], fields["month"], fields["day"])
    except KeyError:
        return None
    except (TypeError, ValueError, OverflowError):
        raise BadHandError("year, month and day make no date") from None
