"""Reads Open Hand History: one JSON object for each hand."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation

from housesim.core.money import Currency
from housesim.core.words import quoted, squash
from housesim.records.histories.hand import BadHandError, Game, HandRecord, Results, UnsupportedHandError
from housesim.records.histories.ohh_rounds import (
    Fields,
    Rounds,
    amount_of,
    objects_in,
    player_id,
    text_of,
    whole_number,
)
from housesim.records.histories.omaha import sized_variant
from housesim.records.histories.pieces import Piece
from housesim.records.histories.posting import Seated, Stakes, seat_players
from housesim.records.histories.values import CHIPS, Memo, currency_named

_JSON = json.JSONDecoder(parse_float=Decimal)
_START = re.compile(r'\{\s*"ohh"\s*:')
_NUMBER = re.compile(r'"game_number"\s*:\s*"?([\w-]{1,60})')
_BETWEEN_HANDS = " \t\n,[]"
_VARIANTS = {"holdem": "holdem", "omaha": "omaha", "omahahilo": "omaha-8", "shortdeck": "short-deck"}
_BETTINGS = {"nl": "no-limit", "pl": "pot-limit", "fl": "limit"}
_BETTINGS |= {squash(name): name for name in _BETTINGS.values()}
_SQUASHED = Memo(squash)


def starts_in(text: str) -> Iterator[int]:
    """Each hand's opening brace, and that of any other object that follows a blank line."""
    starts = {match.start() for match in _START.finditer(text)}
    starts.update(match.end() - 1 for match in re.finditer(r"\}\n\n+\{", text))
    return iter(sorted(starts))


def hand_id(text: str) -> str | None:
    number = _NUMBER.search(text)
    return number[1] if number else None


def read_hand(piece: Piece) -> HandRecord | None:
    if not piece.text.strip(_BETWEEN_HANDS):
        return None
    hand = _fields(piece)
    is_tournament = hand.get("tournament") is True
    code = text_of(hand, "currency")
    currency = currency_named(code) if code and not is_tournament else CHIPS
    limit = hand.get("bet_limit")
    if not isinstance(limit, dict):
        raise BadHandError("bet_limit is missing")
    variant, betting = _named(hand, "game_type", _VARIANTS), _named(limit, "bet_type", _BETTINGS)
    blinds = amount_of(hand, "small_blind_amount", currency), amount_of(hand, "big_blind_amount", currency)
    if not blinds[1]:
        raise BadHandError("big_blind_amount is missing, or zero")
    button = whole_number(hand.get("dealer_seat"))
    if button is None:
        raise BadHandError("dealer_seat is missing, or no number")
    rounds = Rounds(objects_in(hand, "rounds"), currency, piece.line)
    players = _dealt_in(hand, currency, rounds)
    stakes = Stakes(*blinds, amount_of(limit, "bet_cap", currency))
    seating, wrong_posts = seat_players(list(players.values()), button, rounds.posts(players), stakes)
    numbers = {identifier: seating.seats.index(each.seat) for identifier, each in players.items()}
    events, number = rounds.events(numbers), text_of(hand, "game_number")
    site, table = (text_of(hand, "site_name") or "").lower().partition(" ")[0], text_of(hand, "table_name")
    return HandRecord(
        piece.line,
        number,
        table,
        currency,
        Game(sized_variant(variant, events, 1), betting, blinds[1], blinds[1] * (2 if betting == "limit" else 1)),
        seating,
        events,
        _results(hand, currency, numbers),
        identity=(site, table, number) if number else None,
        time=_time(text_of(hand, "start_date_utc")),
        zone="UTC",
        names_currency=bool(code),
        is_tournament=is_tournament,
        is_site_record=True,
        wrong_posts=wrong_posts,
    )


def _fields(piece: Piece) -> Fields:
    try:
        whole, end = _JSON.raw_decode(piece.text, len(piece.text) - len(piece.text.lstrip()))
    except json.JSONDecodeError as error:
        line = piece.line + min(error.lineno - 1, piece.text.rstrip().count("\n"))
        raise BadHandError(f"this is not valid JSON: {error.msg.lower().removesuffix(' at')}", line) from None
    except (ValueError, RecursionError, InvalidOperation):
        raise BadHandError("a value is too long, or too deeply nested") from None
    if rest := piece.text[end:].strip(_BETWEEN_HANDS):
        raise BadHandError(f"{quoted(rest)} follows the hand", piece.line + piece.text.count("\n", 0, end))
    hand = whole.get("ohh") if isinstance(whole, dict) else None
    if not isinstance(hand, dict):
        raise BadHandError('this is no object under the key "ohh"')
    return hand


def _named(fields: Fields, key: str, choices: dict[str, str]) -> str:
    name = text_of(fields, key)
    if name is None:
        raise BadHandError(f"{key} is missing")
    if _SQUASHED[name] not in choices:
        raise UnsupportedHandError(f"{key}: {quoted(name)} cannot be replayed from this format")
    return choices[_SQUASHED[name]]


def _dealt_in(hand: Fields, currency: Currency, rounds: Rounds) -> dict[object, Seated]:
    """Some sites list a player who sits out without saying so. In a finished hand, that is one who never acts."""
    players: dict[object, Seated] = {}
    is_finished = bool(hand.get("pots"))
    for player in objects_in(hand, "players"):
        identifier, seat = player_id(player, "id"), whole_number(player.get("seat"))
        if seat is None or not 0 <= seat < 1000 or identifier in players:
            raise BadHandError("each of the players needs a seat, and an id of its own")
        if identifier in rounds.taking_part or not (is_finished or player.get("is_sitting_out")):
            name = text_of(player, "name") or str(identifier)
            players[identifier] = Seated(seat, name, amount_of(player, "starting_stack", currency))
    if strangers := rounds.taking_part - players.keys():
        raise BadHandError(f"player_id {quoted(min(map(str, strangers)))} is not among the players")
    return players


def _results(hand: Fields, currency: Currency, numbers: dict[object, int]) -> Results:
    pots = objects_in(hand, "pots") if hand.get("pots") else []
    if not pots:
        return Results()
    pots.sort(key=lambda pot: whole_number(pot.get("number")) or 0)
    collected = [0] * len(numbers)
    amounts, rakes, drops = ([amount_of(pot, key, currency) for pot in pots] for key in ("amount", "rake", "jackpot"))
    net_pots = [amount - rake - drop for amount, rake, drop in zip(amounts, rakes, drops, strict=True)]
    results = Results(collected, rake=sum(rakes), jackpot_drop=sum(drops), total_pot=sum(amounts), net_pots=net_pots)
    for win in (win for pot in pots for win in objects_in(pot, "player_wins")):
        identifier, won = player_id(win, "player_id"), amount_of(win, "win_amount", currency)
        if identifier not in numbers:
            if won:
                raise BadHandError(f"player_id {quoted(str(identifier))} wins a pot, and is not dealt in")
        elif cash_out := amount_of(win, "cashout_amount", currency):
            results.cash_outs += cash_out
            results.cashed_out |= 1 << numbers[identifier]
        else:
            collected[numbers[identifier]] += won
    return results


def _time(text: str | None) -> datetime | None:
    try:
        time = datetime.fromisoformat(text) if text else None
        return time.astimezone(UTC).replace(tzinfo=None) if time and time.tzinfo else time
    except (ValueError, OverflowError):
        raise BadHandError(f"start_date_utc: {quoted(text or '')} is no date") from None
