"""Reads Poker Hand History: TOML, with one hand to a file or a table for each."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any

from housesim.core.money import Currency
from housesim.records.histories.hand import BadHandError, HandRecord, Seating
from housesim.records.histories.omaha import sized_variant
from housesim.records.histories.phh_actions import NO_EVENT, actions_among
from housesim.records.histories.phh_money import results_of, starting_stacks
from housesim.records.histories.phh_setup import Setup, text_in
from housesim.records.histories.pieces import Piece
from housesim.records.histories.toml_fields import plain_values, toml_fields
from housesim.records.histories.values import Memo

# A table whose name has a dot or starts with an underscore is a field of the hand before it.
_HEADING = r"""[ \t]*+\[[ \t]*+["']?+(?![_\[])([^\n.,\]"']*+)["' \t]*+\]?[ \t]*+(?:#.*)?\n"""
_OWN_HEADING = re.compile(_HEADING)
_OPENING_BRACKET = re.compile(r"\n[ \t]*\[")
_HAND_FIELD = re.compile(r"""^[ \t]*hand[ \t]*=[ \t]*["']?([\w-]{1,60})""", re.MULTILINE)
_OWN_KEYS = frozenset(("actions", "hand", "starting_stacks", "finishing_stacks", "winnings", "time", "players")) | {
    "_rake",
    "_jackpot_drop",
    "_jackpot_paid",
    "_fees",
}
_OWN_LINE = re.compile(rf"\n({'|'.join(sorted(_OWN_KEYS))}) = (.*)")
_LONGEST_SETUP = 2000


def starts_in(text: str) -> Iterator[int]:
    if _OWN_HEADING.match(text):
        yield 0
    for bracket in _OPENING_BRACKET.finditer(text):
        if _OWN_HEADING.match(text, start := bracket.start() + 1):
            yield start


def hand_id(text: str) -> str | None:
    match = _HAND_FIELD.search(text) or _OWN_HEADING.match(text)
    return match[1].strip() if match else None


def read_hand(piece: Piece) -> HandRecord | None:
    heading = _OWN_HEADING.match(piece.text)
    text, place = (piece.text[heading.end() - 1 :], heading[1].strip()) if heading else (piece.text, None)
    if quick := _read_quickly(text):
        return _record(piece.line, place, *quick)
    fields = toml_fields(text, piece.line)
    if not fields and not heading:
        return None
    stacks = fields.get("starting_stacks")
    if type(stacks) is not list or len(stacks) < 2:
        raise BadHandError(f"starting_stacks{' is missing' if stacks is None else ': is not a list of two or more'}")
    return _record(piece.line, place, Setup(fields, len(stacks)), fields)


def _read_quickly(text: str) -> tuple[Setup, dict[str, Any]] | None:
    """Parse only the lines that are this hand's own. The rest have most often been seen before."""
    parts = _OWN_LINE.split(text)
    shared, fields = "".join(parts[::3]), plain_values(parts[1::3], parts[2::3])
    stacks = fields.get("starting_stacks")
    if type(stacks) is not list or len(stacks) < 2 or len(shared) > _LONGEST_SETUP:
        return None
    setup = _SETUPS[shared, len(stacks)]
    return (setup, fields) if setup else None


def _setup_alone(key: tuple[str, int]) -> Setup | None:
    """None if these lines cannot be read apart from the others: a table or a long string could have held those."""
    text, players = key
    with suppress(BadHandError):
        fields = toml_fields(text, 1)
        is_flat = not any(type(value) is dict for value in fields.values()) and '"""' not in text and "'''" not in text
        if is_flat and _OWN_KEYS.isdisjoint(fields):
            return Setup(fields, players)
    return None


_SETUPS = Memo(_setup_alone)


def _record(line: int, place: str | None, setup: Setup, fields: dict[str, Any]) -> HandRecord:
    currency, game, antes = setup.currency, setup.game, setup.antes
    stacks = starting_stacks(fields["starting_stacks"], currency)
    if setup.has_lone_ante and setup.trims_antes:
        matched = sorted(map(min, antes, stacks))[-2]
        antes = [min(ante, matched) for ante in antes]
    events, number = _events(fields, len(stacks), currency), text_in(fields, "hand")
    if game.variant.startswith("omaha"):
        game = game._replace(variant=sized_variant(game.variant, events, 2))
    names = _names(fields, len(stacks))
    seating = Seating(
        names, setup.seats, stacks, antes, setup.blinds, setup.dead_posts, setup.last_blind, not setup.trims_antes
    )
    results = results_of(fields, currency, stacks)
    record = HandRecord(line, number or place, setup.table, currency, game, seating, events, results)
    record.is_numbered, record.names_currency = bool(number), setup.names_currency
    if setup.day:
        record.time, record.zone, record.has_only_date = _time(setup.day, fields), setup.zone, "time" not in fields
        if number and setup.sitting:
            record.sitting, record.identity = setup.sitting, (setup.sitting, number)
    return record


def _names(fields: dict[str, Any], players: int) -> list[str]:
    if "players" not in fields:
        return [f"p{player + 1}" for player in range(players)]
    names = fields["players"]
    if type(names) is not list or len(names) != players:
        raise BadHandError(f"players: is not a list of {players} names")
    return list(map(str, names))


def _events(fields: dict[str, Any], players: int, currency: Currency) -> list[int]:
    actions = fields.get("actions")
    if type(actions) is not list:
        raise BadHandError("actions is missing" if actions is None else "actions: is not a list")
    try:
        events = list(map(actions_among(players, currency.code).__getitem__, actions))
    except TypeError:
        raise BadHandError("actions: each must be text in quotes") from None
    return [event for event in events if event != NO_EVENT] if NO_EVENT in events else events


def _time(day: date, fields: dict[str, Any]) -> datetime:
    clock = fields.get("time", time())
    try:
        return datetime.combine(day, time.fromisoformat(clock) if isinstance(clock, str) else clock, None)
    except (TypeError, ValueError):
        raise BadHandError("time: is no time of day, such as 20:15:00") from None
