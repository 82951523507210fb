"""Reads Poker Hand History: TOML, with one hand to a file or a table for each."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time
from typing import Any

from housesim.core.money import Currency
from housesim.core.words import quoted
from housesim.records.histories.hand import (
    MOST_SEATED,
    BadHandError,
    Game,
    HandRecord,
    Seating,
    UnsupportedHandError,
)
from housesim.records.histories.omaha import sized_variant
from housesim.records.histories.phh_actions import NO_EVENT, actions_among
from housesim.records.histories.phh_money import amount_in, forced_bets, results_of, starting_stacks
from housesim.records.histories.pieces import Piece
from housesim.records.histories.toml_fields import toml_fields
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
# A table whose name has a dot or starts with an underscore is a field of the hand before it.
_HEADING = r"""[ \t]*\[[ \t]*["']?(?![_\[])([^\n.,\]"']*)["' \t]*\]?[ \t]*(?:#.*)?\n"""
_OWN_HEADING, _LATER_HEADING = re.compile(_HEADING), re.compile(rf"\n(?={_HEADING})")
_HAND_FIELD = re.compile(r"""^[ \t]*hand[ \t]*=[ \t]*["']?([\w-]{1,60})""", re.MULTILINE)
_DEFAULT_NAMES = [[f"p{player + 1}" for player in range(players)] for players in range(MOST_SEATED + 1)]


def starts_in(text: str) -> Iterator[int]:
    if _OWN_HEADING.match(text):
        yield 0
    yield from (match.end() for match in _LATER_HEADING.finditer(text))


def hand_id(text: str) -> str | None:
    match = _HAND_FIELD.search(text) or _OWN_HEADING.match(text)
    return match[1].strip() if match else None


def read_hand(piece: Piece) -> HandRecord | None:
    heading = _OWN_HEADING.match(piece.text)
    fields = (
        toml_fields(piece.text[heading.end() :], piece.line + 1) if heading else toml_fields(piece.text, piece.line)
    )
    if not fields and not heading:
        return None
    named = _text(fields, "currency") or _text(fields, "currency_symbol")
    currency = currency_named(named) if named else CHIPS
    seating = _seating(fields, currency)
    events = _events(fields, len(seating.stacks), currency)
    number = _text(fields, "hand")
    record = HandRecord(
        piece.line,
        number or (heading[1].strip() if heading else None),
        _text(fields, "table"),
        currency,
        _game(fields, currency, events),
        seating,
        events,
        results_of(fields, currency, seating.stacks),
        is_numbered=bool(number),
        names_currency=bool(named),
    )
    if "year" in fields and "month" in fields and "day" in fields:
        _date(record, fields)
        if number and record.table and record.time:
            record.sitting = _text(fields, "venue"), _text(fields, "event"), record.table, record.time.date()
            record.identity = record.sitting, number
    return record


def _text(fields: dict[str, Any], key: str) -> str | None:
    value = fields.get(key)
    if value is not None and type(value) not in (str, int):
        raise BadHandError(f"{key}: is neither text nor a whole number")
    return None if value is None else str(value)


def _game(fields: dict[str, Any], currency: Currency, events: list[int]) -> Game:
    code = _text(fields, "variant")
    if "_variant" in fields:
        variant, betting = str(_text(fields, "_variant")), _text(fields, "_betting")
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
    return Game(sized_variant(variant, events, 2), betting, small_bet, big_bet, bring_in, house_rules)


def _house_rules(fields: dict[str, Any]) -> Iterator[tuple[str, int]]:
    for key, most in _HOUSE_RULES.items():
        if key in fields:
            if not (isinstance(fields[key], int) and 0 <= fields[key] <= most):
                raise BadHandError(f"{key}: is not {'true or false' if most == 1 else f'a number up to {most:,}'}")
            yield key[1:], fields[key]


def _seating(fields: dict[str, Any], currency: Currency) -> Seating:
    stacks = starting_stacks(fields, currency)
    players = len(stacks)
    if players > MOST_SEATED:
        raise UnsupportedHandError(f"it has {players} players, and at most {MOST_SEATED} can be replayed")
    if players < 2 or 0 in stacks:
        raise BadHandError("starting_stacks: a hand needs at least two players, each with chips")
    names, seats = fields.get("players", _DEFAULT_NAMES[players]), fields.get("seats")
    if type(names) is not list or len(names) != players:
        raise BadHandError(f"players: is not a list of {players} names")
    if seats is None:
        seats = range(1, players + 1)
    elif type(seats) is not list or len(seats) != players or not all(type(s) is int and 0 <= s < 1000 for s in seats):
        raise BadHandError(f"seats: is not a list of {players} seat numbers")
    is_trimmed = fields.get("ante_trimming_status", False)
    if type(is_trimmed) is not bool:
        raise BadHandError("ante_trimming_status: is not true or false")
    antes, blinds, last_blind = forced_bets(fields, currency, stacks, is_trimmed)
    return Seating(list(map(str, names)), seats, stacks, antes, blinds, [0] * players, last_blind, not is_trimmed)


def _events(fields: dict[str, Any], players: int, currency: Currency) -> list[int]:
    actions = fields.get("actions")
    if type(actions) is not list:
        raise BadHandError("actions is missing" if actions is None else "actions: is not a list")
    try:
        events = list(map(actions_among(players, currency).__getitem__, actions))
    except TypeError:
        raise BadHandError("actions: each must be text in quotes") from None
    return [event for event in events if event != NO_EVENT] if NO_EVENT in events else events


def _date(record: HandRecord, fields: dict[str, Any]) -> None:
    clock = fields.get("time", time())
    try:
        day = date(fields["year"], fields["month"], fields["day"])
        record.time = datetime.combine(day, time.fromisoformat(clock) if isinstance(clock, str) else clock, None)
    except (TypeError, ValueError, OverflowError):
        raise BadHandError("year, month, day and time make no date") from None
    record.has_only_date = "time" not in fields
    record.zone = _text(fields, "time_zone") or _text(fields, "time_zone_abbreviation")
