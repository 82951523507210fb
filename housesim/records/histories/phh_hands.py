"""Reads Poker Hand History: TOML, with one hand to a file or a table for each."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time
from decimal import Decimal, InvalidOperation
from functools import cache, partial
from itertools import islice, product
from typing import Any

from housesim.core.hand_events import Event, event_of
from housesim.core.money import CURRENCIES, Currency
from housesim.core.words import quoted
from housesim.records.histories.hand import BadHandError, HandRecord, Results, Seating, sized_variant
from housesim.records.histories.phh_fields import TableSetup, results_of, starting_stacks, text_in
from housesim.records.histories.splitting import LONGEST_HAND_CHARACTERS, HandText
from housesim.records.histories.values import PACKED_CARDS, Memo, amounts_in

# A table whose name starts with an underscore is a field of the hand before it.
_KEY = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')"""
_OWN_HEADING = re.compile(
    rf"""[ \t]*+\[\[?+[ \t]*+(?!["']?_)({_KEY}(?:[ \t]*+\.[ \t]*+{_KEY})*+|[\w -]*+)[ \t]*+\]{{0,2}}[ \t]*+(?:#.*)?\n"""
)
_OPENING_BRACKET = re.compile(r"\n[ \t]*\[")
_LONG_STRING = re.compile(r"=[ \t]*(\"{3}|'{3}).*?\1", re.DOTALL)
_NEEDED = frozenset(("variant", "starting_stacks", "actions"))
_HAND_FIELD = re.compile(r"""^[ \t]*hand[ \t]*=[ \t]*["']?([\w-]{1,60})""", re.MULTILINE)
_OWN_KEYS = frozenset(("actions", "hand", "starting_stacks", "finishing_stacks", "winnings", "time", "players")) | {
    "_rake",
    "_jackpot_drop",
    "_jackpot_paid",
    "_fees",
}
_OWN_LINE = re.compile(rf"\n({'|'.join(sorted(_OWN_KEYS))}) = (.*)")
LONGEST_SETUP = 2000
_MAX_NEWCOMERS = 3
NO_EVENT = -1
BARE_ACTIONS = {"f": Event.FOLD, "cc": Event.CALL, "pb": Event.BRING_IN, "sm": Event.MUCK, "sd": Event.DISCARD}
_JSON = json.JSONDecoder(parse_float=Decimal, parse_constant=int)
_TIME = re.compile(r"\d\d:\d\d:\d\d")
_PLAIN_LINE = re.compile(r"^([A-Za-z0-9_-]+) = (.*)", re.MULTILINE)
_ENDLESS_NUMBER = re.compile(r"\b0[xob]\w{1000}")
_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")


def starts_in(text: str) -> Iterator[int]:
    """The offsets of the TOML table headings, such as `[12]`, that each start a hand."""
    if _OWN_HEADING.match(text):
        yield 0
    has_long_strings = any(quote in text and 3 * quote in text for quote in "\"'")
    strings = [match.span() for match in _LONG_STRING.finditer(text)][::-1] if has_long_strings else []
    for bracket in _OPENING_BRACKET.finditer(text):
        start = bracket.start() + 1
        while strings and strings[-1][1] <= start:
            strings.pop()
        is_in_list = (
            text[start - 2] in ",[" and text[start] != "[" and "#" not in text[text.rfind("\n", 0, start - 1) : start]
        )
        is_in_value = is_in_list or (strings and strings[-1][0] < start)
        if not is_in_value and _OWN_HEADING.match(text, start):
            yield start


def with_context(pieces: Iterable[HandText]) -> Iterator[HandText]:
    """The pieces of a file, with one for each hand that is written as an inline table or with dotted keys."""
    for piece in pieces:
        if "\nstarting_stacks = " in piece.text or len(piece.text) > LONGEST_HAND_CHARACTERS:
            yield piece
            continue
        hands: list[tuple[str | None, dict[str, Any]]] = []
        with suppress(BadHandError):
            hands = [*_hands_in(None, toml_fields(piece.text, piece.line))]
        yield from [piece._replace(context=hand) for hand in hands] or [piece]


def _hands_in(name: str | None, value: object) -> Iterator[tuple[str | None, dict[str, Any]]]:
    if isinstance(value, dict) and _NEEDED.intersection(value):
        yield name, value
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from () if str(key).startswith("_") else _hands_in(str(key), inner)


def hand_id(text: str) -> str | None:
    """The `hand` field in a hand's text, or else the name of its TOML table, found without parsing. None if neither."""
    match = _HAND_FIELD.search(text) or _OWN_HEADING.match(text)
    return match[1].strip("\"' ") if match else None


def read_hand(source: HandText) -> HandRecord | None:
    """Parse one PHH hand, or return None for a table that is no hand, or for no fields at all. Raises BadHandError."""
    heading = _OWN_HEADING.match(source.text)
    text, place = (source.text[heading.end() - 1 :], heading[1].strip("\"' ")) if heading else (source.text, None)
    if not source.context and (quick := _read_quickly(text, source.house_currency)):
        return _record(source.line, place, *quick)
    place, fields = source.context or (place, toml_fields(text, source.line))
    if not (place or "").isdigit() and _NEEDED.isdisjoint(fields) and "finishing_stacks" not in fields:
        return None
    stacks = fields.get("starting_stacks")
    if type(stacks) is not list or len(stacks) < 2:
        raise BadHandError(f"starting_stacks{' is missing' if stacks is None else ': is not a list of two or more'}")
    return _record(source.line, place, TableSetup(fields, len(stacks), source.house_currency), fields)


def _read_quickly(text: str, house_currency: Currency | None) -> tuple[TableSetup, dict[str, Any]] | None:
    """Parse only the lines that vary by hand, and take the setup from a cache. None if a full parse is needed."""
    parts = _OWN_LINE.split(text)
    shared, fields = "".join(parts[::3]), plain_values(parts[1::3], parts[2::3])
    stacks = fields.get("starting_stacks")
    setup = setup_of(shared, len(stacks), house_currency) if type(stacks) is list else None
    return (setup, fields) if setup else None


def setup_of(shared: str, players: int, house_currency: Currency | None) -> TableSetup | None:
    """The setup that the lines which many hands share give, from a cache. None if a full parse is needed."""
    if players < 2 or len(shared) > LONGEST_SETUP:
        return None
    return _SETUPS[shared, players, house_currency.code if house_currency else None]


def _setup_alone(key: tuple[str, int, str | None]) -> TableSetup | None:
    """Parse a hand's setup lines alone. None if they are invalid, or a table or long string could hold the others."""
    text, players, code = key
    with suppress(BadHandError):
        fields = toml_fields(text, 1)
        is_flat = not (_OPENING_BRACKET.search(f"\n{text}") or '"""' in text or "'''" in text)
        if is_flat and _OWN_KEYS.isdisjoint(fields):
            return TableSetup(fields, players, CURRENCIES[code] if code else None)
    return None


_SETUPS = Memo(_setup_alone)


def _record(line: int, place: str | None, setup: TableSetup, fields: dict[str, Any]) -> HandRecord:
    stacks = starting_stacks(fields["starting_stacks"], setup.currency)
    events, number = _events(fields, len(stacks), setup.currency), text_in(fields, "hand")
    names, results = names_in(fields, len(stacks)), results_of(fields, setup.currency, stacks)
    return record_of(line, place, number, setup, names, stacks, events, results, _clock(fields) if setup.day else None)


def record_of(
    line: int,
    place: str | None,
    number: str | None,
    setup: TableSetup,
    names: list[str],
    stacks: list[int],
    events: list[int],
    results: Results,
    clock: time | None,
) -> HandRecord:
    """A hand from its parsed fields. `place` is the name of its TOML table, which stands in for a missing `number`."""
    game, antes = setup.game, setup.antes
    if setup.has_lone_ante and setup.trims_antes:
        matched = sorted(map(min, antes, stacks))[-2]
        antes = [min(ante, matched) for ante in antes]
    if game.variant.startswith("omaha"):
        game = game._replace(variant=sized_variant(game.variant, events, 2))
    seating = Seating(
        names, setup.seats, stacks, antes, setup.blinds, setup.dead_posts, setup.last_blind, not setup.trims_antes
    )
    record = HandRecord(line, number or place, setup.table, setup.currency, game, seating, events, results)
    record.is_numbered, record.names_currency = bool(number), setup.names_currency
    if setup.newcomers:
        record.other_readings = partial(_with_dead_posts, record, setup.newcomers)
    if setup.day:
        record.time = datetime.combine(setup.day, clock or time(), None)
        record.zone, record.has_only_date = setup.zone, clock is None
        if number and setup.numbering_scope:
            record.numbering_scope, record.identity = setup.numbering_scope, (setup.numbering_scope, number)
    return record


def _with_dead_posts(record: HandRecord, newcomers: list[int]) -> Iterator[HandRecord]:
    """The hand with its newcomers' posts wholly or partly dead, since a negative blind is used for those too."""
    posted = record.seating.blinds
    big_blind = max(blind for player, blind in enumerate([*posted, 0]) if player not in newcomers)
    choices = [
        dict.fromkeys((blind, min(blind, big_blind), 0) if player in newcomers[:_MAX_NEWCOMERS] else (blind,))
        for player, blind in enumerate(posted)
    ]
    for live in islice(product(*choices), 1, None):
        dead = [
            min(blind - kept, stack) for blind, kept, stack in zip(posted, live, record.seating.stacks, strict=True)
        ]
        yield replace(record, seating=record.seating._replace(blinds=list(live), dead_posts=dead))


def names_in(fields: dict[str, Any], players: int) -> list[str]:
    """The players' names, or p1, p2 and so on if the fields give none. Raises BadHandError."""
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
        events = list(map(action_lookup(players, currency.code).__getitem__, actions))
    except TypeError:
        raise BadHandError("actions: each must be text in quotes") from None
    return [event for event in events if event != NO_EVENT] if NO_EVENT in events else events


def _clock(fields: dict[str, Any]) -> time | None:
    clock = fields.get("time")
    with suppress(ValueError):
        clock = time.fromisoformat(clock) if isinstance(clock, str) else clock
    if clock is not None and not isinstance(clock, time):
        raise BadHandError("time: is no time of day, such as 20:15:00")
    return clock


@cache
def action_lookup(players: int, currency_code: str) -> Memo[str, int]:
    """A cached lookup from a PHH action, such as `p1 cbr 20`, to its packed event. A comment gives NO_EVENT."""
    numbers, amounts = {f"p{player + 1}": player for player in range(players)}, amounts_in(CURRENCIES[currency_code])

    def event(action: str) -> int:
        match str.partition(action, "#")[0].split():
            case ["d", "dh", player, first, *more] if player in numbers:
                return event_of(Event.DEAL, numbers[player], PACKED_CARDS[first + "".join(more)])
            case ["d", "db", first, *more]:
                return event_of(Event.BOARD, 0, PACKED_CARDS[first + "".join(more)])
            case [player, "cbr", total] if player in numbers:
                return event_of(Event.RAISE_TO, numbers[player], amounts[total.replace("_", "")])
            case [player, code] if player in numbers and code in BARE_ACTIONS:
                return event_of(BARE_ACTIONS[code], numbers[player])
            case [player, "sm", "-"] if player in numbers:
                return event_of(Event.SHOW, numbers[player])
            case [player, "sm" | "sd" as code, *cards] if player in numbers:
                kind = Event.SHOW if code == "sm" else Event.DISCARD
                return event_of(kind, numbers[player], PACKED_CARDS["".join(cards)])
            case []:
                return NO_EVENT
        raise BadHandError(f"{quoted(action)} is no action among {players} players")

    return Memo(event)


def toml_fields(text: str, first_line: int) -> dict[str, Any]:
    """Parse a hand's TOML. Floats become Decimals, and a time of day may come back as text. Raises BadHandError."""
    lines = _PLAIN_LINE.findall(text)
    if len(lines) == text.strip().count("\n") + 1 and (fields := plain_values(*map(list, zip(*lines, strict=True)))):
        return fields
    if _ENDLESS_NUMBER.search(text):
        raise BadHandError("a number is too long")
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        place = _PLACE.search(str(error))
        line = first_line + int(place[1]) - 1 if place and place[1] else None
        reason = _PLACE.sub("", str(error)).replace("Cannot overwrite a value", "a field is given twice")
        raise BadHandError(f"this is not valid TOML: {reason[:1].lower()}{reason[1:100]}", line) from None
    except (ValueError, RecursionError, InvalidOperation):
        raise BadHandError("a value is too long, or too deeply nested") from None


def plain_values(keys: list[str], values: list[str]) -> dict[str, Any]:
    """Parse TOML values with the faster JSON parser. Empty if a key repeats or a value could differ in JSON."""
    if "time" in keys and _TIME.fullmatch(values[at := keys.index("time")]):
        values[at] = f'"{values[at]}"' if '"' in "".join(values) else f"'{values[at]}'"
    # Each in brackets of its own, so that no value can run into the next.
    text = "[[" + "],\n[".join(values) + "]]"
    if "\\" in text or "\x7f" in text or "{" in text or "null" in text or ("'" in text and '"' in text):
        return {}
    try:
        wrapped, end = _JSON.raw_decode(text.replace("'", '"'))
        fields = {key: value for key, (value,) in zip(keys, wrapped, strict=True)}
    except (ValueError, TypeError, RecursionError, InvalidOperation):
        return {}
    return fields if end == len(text) and len(fields) == len(keys) else {}
