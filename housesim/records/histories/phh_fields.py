"""Reads and validates the fields of a Poker Hand History (PHH) hand: game, stakes, stacks and results."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any

from housesim.core.money import CURRENCIES, Currency
from housesim.core.words import quoted
from housesim.records.histories.hand import MAX_SEATED, BadHandError, Game, Results, UnsupportedHandError
from housesim.records.histories.values import CHIPS, LARGEST_UNITS, Memo, currency_named, units_of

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
_UNKNOWN_STACK = Decimal("Infinity")
_NUMBERS = {int, Decimal}
_UNITS = {
    code: Memo[object, int](partial(units_of, currency=currency, name="")) for code, currency in CURRENCIES.items()
}


class TableSetup:
    """The PHH fields that seldom change from hand to hand: currency, game, seats, forced bets, table and date."""

    def __init__(self, fields: dict[str, Any], players: int, house_currency: Currency | None) -> None:
        named = text_in(fields, "currency") or text_in(fields, "currency_symbol")
        self.currency, self.names_currency = currency_named(named, house_currency) if named else CHIPS, bool(named)
        self.game = _game(fields, self.currency)
        if players > MAX_SEATED:
            raise UnsupportedHandError(f"it has {players} players, and at most {MAX_SEATED} can be replayed")
        self.seats = _seats(fields, players)
        self.antes, self.blinds, self.last_blind, self.newcomers = forced_bets(fields, self.currency, players)
        self.dead_posts = [0] * players
        self.trims_antes = fields.get("ante_trimming_status", False)
        if type(self.trims_antes) is not bool:
            raise BadHandError("ante_trimming_status: is not true or false")
        self.has_lone_ante = self.antes.count(max(self.antes)) == 1
        self.table, self.day = text_in(fields, "table"), _day(fields)
        self.zone = text_in(fields, "time_zone") or text_in(fields, "time_zone_abbreviation") or "UTC"
        place = text_in(fields, "venue"), text_in(fields, "event")
        self.numbering_scope = (*place, self.table, self.day) if self.table and self.day else None


def text_in(fields: dict[str, Any], key: str) -> str | None:
    """The string or integer under `key` as text, or None if it is missing."""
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


def amount_in(fields: dict[str, Any], key: str, currency: Currency) -> int:
    """The amount under `key` in the currency's smallest unit. Raises BadHandError if it is missing or zero."""
    if key not in fields:
        raise BadHandError(f"{key} is missing")
    if units := units_of(fields[key], currency, key):
        return units
    raise BadHandError(f"{key}: cannot be zero")


def starting_stacks(stacks: list[Any], currency: Currency) -> list[int]:
    """The starting stacks in the currency's smallest unit. An unknown stack (`inf`) becomes LARGEST_UNITS."""
    try:
        units = _amounts(stacks, currency, "starting_stacks")
    except BadHandError:
        units = [
            LARGEST_UNITS if each == _UNKNOWN_STACK else units_of(each, currency, "starting_stacks") for each in stacks
        ]
    if 0 in units:
        raise BadHandError("starting_stacks: a player has no chips")
    return units


def forced_bets(
    fields: dict[str, Any], currency: Currency, players: int
) -> tuple[list[int], list[int], int, list[int]]:
    """The antes, the blinds, the player to whose left the betting starts, and the newcomers who post."""
    antes, written = fields.get("antes"), fields.get("blinds_or_straddles", [])
    if antes is None:
        raise BadHandError("antes is missing")
    antes = _padded(antes if type(antes) is list else [antes] * players, players, "antes")
    written = _padded(written, players, "blinds_or_straddles")
    antes = _amounts(antes, currency, "antes")
    try:
        blinds = in_turn = _amounts(written, currency, "blinds_or_straddles")
    except BadHandError:
        # A negative blind is a newcomer's post: it is live, but does not change who acts first.
        is_post = [type(each) in (int, Decimal) and Decimal(each).is_signed() for each in written]
        sizes = [Decimal(each).copy_abs() if post else each for each, post in zip(written, is_post, strict=True)]
        blinds = _amounts(sizes, currency, "blinds_or_straddles")
        in_turn = [0 if post else blind for blind, post in zip(blinds, is_post, strict=True)]
    last_blind = players - 1 - in_turn[::-1].index(max(in_turn))
    if players == 2:
        antes, blinds, in_turn = antes[::-1], blinds[::-1], in_turn[::-1]
        last_blind = 1 - last_blind if any(in_turn) else 1
    return antes, blinds, last_blind, [player for player in range(players) if blinds[player] != in_turn[player]]


def results_of(fields: dict[str, Any], currency: Currency, stacks: list[int]) -> Results:
    """The winnings, finishing stacks, rake, fees and jackpot amounts that a hand's fields record."""
    results, players = Results(), len(stacks)
    # Some converters write zeros for what they do not know.
    if "winnings" in fields and any(collected := _shares(fields["winnings"], "winnings", currency, players)):
        results.collected = collected
    if "finishing_stacks" in fields:
        finishing = fields["finishing_stacks"]
        if LARGEST_UNITS in stacks and type(finishing) is list and len(finishing) == players:
            results.unknown_stacks = sum(1 << player for player, stack in enumerate(stacks) if stack == LARGEST_UNITS)
            finishing = [0 if stack == LARGEST_UNITS else each for stack, each in zip(stacks, finishing, strict=True)]
        finishing = _shares(finishing, "finishing_stacks", currency, players)
        results.finishing_stacks = finishing if any(finishing) else None
    if "_rake" in fields:
        results.rake = units_of(fields["_rake"], currency, "_rake")
    if "_jackpot_drop" in fields:
        results.jackpot_drop = units_of(fields["_jackpot_drop"], currency, "_jackpot_drop")
    if "_fees" in fields:
        results.fees = _shares(fields["_fees"], "_fees", currency, players)
    if "_jackpot_paid" in fields:
        results.jackpot_paid = sum(_shares(fields["_jackpot_paid"], "_jackpot_paid", currency, players))
    return results


def _padded(numbers: object, players: int, key: str) -> list[Any]:
    if type(numbers) is not list or len(numbers) > players:
        raise BadHandError(f"{key}: is not a list of {players} amounts")
    return numbers + [0] * (players - len(numbers))


def _amounts(numbers: list[Any], currency: Currency, key: str) -> list[int]:
    # A bool equals 0 or 1, so the cache would mistake it for that number.
    if _NUMBERS.issuperset(map(type, numbers)):
        try:
            return list(map(_UNITS[currency.code].__getitem__, numbers))
        except BadHandError:
            pass
    return [units_of(number, currency, key) for number in numbers]


def _shares(numbers: Any, key: str, currency: Currency, players: int) -> list[int]:
    """One amount per player. Fractions of a unit, as in a three-way split, are rounded so as to keep the total."""
    if type(numbers) is not list or len(numbers) != players:
        raise BadHandError(f"{key}: is not a list of {players} amounts")
    try:
        return _amounts(numbers, currency, key)
    except BadHandError:
        scale = 10**currency.places
        if not all(type(each) in (int, Decimal) and Decimal(each).is_finite() for each in numbers):
            raise
        if not all(0 <= each <= LARGEST_UNITS // scale for each in numbers):
            raise
        total = units_of(sum(numbers), currency, f"the sum of {key}")
    shares = [int(each * scale) for each in numbers]
    by_remainder = sorted(range(players), key=lambda player: shares[player] - numbers[player] * scale)
    for player in by_remainder[: total - sum(shares)]:
        shares[player] += 1
    return shares
