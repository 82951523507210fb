"""Reads Open Hand History (OHH), a JSON format with one object for each hand."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from typing import Any

from housesim.core.hand_events import Event
from housesim.core.money import Currency
from housesim.core.words import quoted, squash
from housesim.records.histories.builder import HandBuilder
from housesim.records.histories.hand import BadHandError, HandRecord, UnsupportedHandError
from housesim.records.histories.headings import Heading, Table
from housesim.records.histories.posting import ForcedBet, Stakes
from housesim.records.histories.sites import OPEN_HAND_HISTORY
from housesim.records.histories.splitting import HandText
from housesim.records.histories.values import CHIPS, Memo, amounts_in, currency_named, read_cards, units_of

Fields = dict[str, Any]

_POSTS = {
    "postante": ForcedBet.ANTE,
    "postsb": ForcedBet.SMALL_BLIND,
    "postbb": ForcedBet.BIG_BLIND,
    "straddle": ForcedBet.STRADDLE,
    "postdead": ForcedBet.DEAD,
    "postextrablind": ForcedBet.EXTRA_BLIND,
}
_BETS = {"call": Event.CALL_FOR, "bet": Event.RAISE_BY, "raise": Event.RAISE_BY}
_PLAIN = {"fold": Event.FOLD, "check": Event.CALL_FOR}
_IGNORED = ("addedchips", "sitsdown", "standsup")
_STREETS = ("flop", "turn", "river")
_WHOLE = re.compile(r"([0-9]{1,18})(?:\.0+)?")
_SQUASHED = Memo(squash)
_JSON = json.JSONDecoder(parse_float=Decimal)
_SCALAR_FIELD = r'"[^"\n]{0,100}"\s*:\s*(?:"[^"\n]{0,1000}"|[\w.+-]{1,40})\s*,\s*'
_START = re.compile(rf'\{{\s*(?:{_SCALAR_FIELD}){{0,20}}"ohh"\s*:')
_START_OF_LINE = re.compile(r'\}\n\n+\{|\n\{(?=.{0,2000}?"ohh"\s*:)')
_WRAPPER = re.compile(r'\s*\{\s*"\w+"\s*:\s*\[\s*')
_NUMBER = re.compile(r'"game_number"\s*:\s*"?([\w-]{1,60})')
_BETWEEN_HANDS = " \t\n,[]"
_VARIANTS = {"holdem": "holdem", "omaha": "omaha", "omahahilo": "omaha-8", "shortdeck": "short-deck"}
_BETTINGS = {"nl": "no-limit", "pl": "pot-limit", "fl": "limit"}
_BETTINGS |= {squash(name): name for name in _BETTINGS.values()}


def objects_in(fields: Fields, key: str) -> list[Fields]:
    """The list of JSON objects under `key`. Raises BadHandError if it is missing or is anything else."""
    found = fields.get(key)
    if type(found) is not list or not all(type(each) is dict for each in found):
        raise BadHandError(f"{key} is missing, or is not a list of objects")
    return found


def whole_number(value: object) -> int | None:
    """A JSON value as an integer, accepting 3.0 and "3" too, or None if it is not one."""
    if type(value) is int:
        return value
    match = _WHOLE.fullmatch(str(value)) if type(value) in (str, Decimal) else None
    return int(match[1]) if match else None


def text_of(fields: Fields, key: str) -> str | None:
    """The string or whole number under `key` as text, or None if it is missing."""
    value = fields.get(key)
    if type(value) is Decimal and whole_number(value) is not None:
        value = int(value)
    if value is not None and type(value) not in (str, int):
        raise BadHandError(f"{key}: is neither text nor a whole number")
    # JSON can hold a lone surrogate, which could not be encoded in a report.
    return None if value is None else str(value).encode(errors="replace").decode()


def amount_of(fields: Fields, key: str, currency: Currency) -> int:
    """The amount under `key` in the currency's smallest unit, or zero if it is missing."""
    value = fields.get(key)
    if value is None:
        return 0
    return amounts_in(currency)[value] if type(value) is str else units_of(value, currency, key)


def player_id(fields: Fields, key: str) -> object:
    """The player id under `key`: an integer if it reads as one, otherwise its text."""
    identifier = fields.get(key)
    if (number := whole_number(identifier)) is not None:
        return number
    if type(identifier) is not str:
        raise BadHandError(f"a player's {key} is missing")
    return identifier


def _cards(fields: Fields) -> list[int]:
    cards = fields.get("cards")
    try:
        return read_cards(cards if type(cards) is str else " ".join(cards)) if cards else []
    except TypeError:
        raise BadHandError('cards: is not a list such as ["Ah", "Td"]') from None


class _HandReader:
    """Reads the players, rounds and pots of one OHH hand into a HandBuilder."""

    def __init__(self, hand: HandBuilder) -> None:
        self._hand, self._currency, self._seats = hand, hand.heading.table.currency, dict[object, int]()

    def read_players(self, players: list[Fields]) -> None:
        for player in players:
            identifier, seat = player_id(player, "id"), whole_number(player.get("seat"))
            if seat is None or not 0 <= seat < 1000 or identifier in self._seats:
                raise BadHandError("each of the players needs a seat, and an id of its own")
            self._seats[identifier] = seat
            name = text_of(player, "name") or str(identifier)
            self._hand.seat(seat, name, amount_of(player, "starting_stack", self._currency))

    def read_round(self, fields: Fields) -> None:
        street = _SQUASHED[text_of(fields, "street") or ""]
        if street in _STREETS and (cards := _cards(fields)):
            self._hand.deal_board(street, cards)
        actions = objects_in(fields, "actions") if fields.get("actions") else []
        numbers = [whole_number(action.get("action_number")) for action in actions]
        if None not in numbers and len(set(numbers)) == len(numbers):
            actions = sorted(actions, key=lambda action: whole_number(action["action_number"]) or 0)
        for action in actions:
            self._take(action)

    def _seat_of(self, fields: Fields) -> int:
        identifier = player_id(fields, "player_id")
        if identifier not in self._seats:
            raise BadHandError(f"player_id {quoted(str(identifier))} is not among the players")
        return self._seats[identifier]

    def _take(self, action: Fields) -> None:
        hand, name = self._hand, action.get("action")
        if type(name) is not str:
            raise BadHandError("an action has no name")
        verb = _SQUASHED[name]
        if verb in _PLAIN:
            hand.act(self._seat_of(action), _PLAIN[verb])
        elif verb in _BETS or verb in _POSTS:
            seat, chips = self._seat_of(action), amount_of(action, "amount", self._currency)
            hand.all_in.update([seat] if action.get("is_allin") is True else ())
            if verb in _BETS:
                hand.act(seat, _BETS[verb], chips)
            else:
                hand.post(seat, _POSTS[verb], chips)
        elif verb in ("dealtcards", "dealtcard"):
            hand.deal(self._seat_of(action), _cards(action))
        elif verb in ("showscards", "muckscards"):
            hand.show(self._seat_of(action), _cards(action), Event.MUCK if verb == "muckscards" else None)
        elif verb == "addedtopot":
            hand.promotion += amount_of(action, "amount", self._currency)
        elif verb not in _IGNORED:
            raise UnsupportedHandError(f"the action {quoted(name)} cannot be replayed")

    def read_pots(self, pots: list[Fields]) -> None:
        hand, results, currency = self._hand, self._hand.results, self._currency
        pots.sort(key=lambda pot: whole_number(pot.get("number")) or 0)
        hand.is_paid, results.rake, results.total_pot, results.net_pots = True, 0, 0, []
        for pot in pots:
            wins = objects_in(pot, "player_wins")
            amount, rake, drop = (amount_of(pot, key, currency) for key in ("amount", "rake", "jackpot"))
            if pot.get("rake") is None:
                rake = sum(amount_of(win, "contributed_rake", currency) for win in wins)
            results.rake += rake
            results.jackpot_drop += drop
            results.total_pot += amount
            results.net_pots = [*results.net_pots, amount - rake - drop]
            for win in wins:
                self._read_win(win)
        for seat in hand.cashed_out:
            # What a player would have won without cashing out is still given, and the house keeps it.
            hand.amounts["summary"][seat] = hand.amounts["collected"].pop(seat, 0)

    def _read_win(self, win: Fields) -> None:
        keys = ("win_amount", "cashout_amount", "cashout_fee", "bonus_amount")
        won, cash_out, fee, bonus = amounts = [amount_of(win, key, self._currency) for key in keys]
        if any(amounts):
            self._hand.pay(self._seat_of(win), won)
            self._hand.results.bonuses += bonus
        if cash_out or fee:
            self._hand.cash_out(self._seat_of(win), cash_out, fee)


def starts_in(text: str) -> Iterator[int]:
    """The offsets where hands start: each hand's opening brace, and that of any object after a blank line."""
    starts = {match.start() for match in _START.finditer(text)}
    starts.update(match.end() - 1 for match in _START_OF_LINE.finditer(text))
    return iter(sorted(starts))


def hand_id(text: str) -> str | None:
    """The `game_number` in a hand's text, found without parsing the JSON, or None."""
    number = _NUMBER.search(text)
    return number[1] if number else None


def read_hand(source: HandText) -> HandRecord | None:
    """Parse one OHH hand, or return None for text that only separates hands. Raises BadHandError."""
    if not source.text.strip(_BETWEEN_HANDS) or _WRAPPER.fullmatch(source.text):
        return None
    fields = _fields(source)
    is_tournament = fields.get("tournament") is True
    code = text_of(fields, "currency")
    currency = currency_named(code, source.house_currency) if code and not is_tournament else CHIPS
    limit = fields.get("bet_limit")
    if not isinstance(limit, dict):
        raise BadHandError("bet_limit is missing")
    variant, betting = _named(fields, "game_type", _VARIANTS), _named(limit, "bet_type", _BETTINGS)
    small, big, ante = (amount_of(fields, f"{name}_amount", currency) for name in ("small_blind", "big_blind", "ante"))
    stakes = Stakes(small, big, ante, amount_of(limit, "bet_cap", currency))
    if not stakes.big:
        raise BadHandError("big_blind_amount is missing, or zero")
    number, time = text_of(fields, "game_number"), _time(text_of(fields, "start_date_utc"))
    table = Table(variant, betting, stakes, currency, is_tournament)
    hand = HandBuilder(Heading(OPEN_HAND_HISTORY, number, table, time, "UTC"), source.line)
    hand.table_name, hand.button = text_of(fields, "table_name"), whole_number(fields.get("dealer_seat"))
    if hand.button is None:
        raise BadHandError("dealer_seat is missing, or no number")
    reader = _HandReader(hand)
    reader.read_players(objects_in(fields, "players"))
    for each in objects_in(fields, "rounds"):
        reader.read_round(each)
    if fields.get("pots"):
        reader.read_pots(objects_in(fields, "pots"))
    site = _SQUASHED[text_of(fields, "site_name") or ""]
    record = hand.record((site, hand.table_name, number) if number else None)
    record.names_currency = bool(code)
    return record


def _fields(source: HandText) -> Fields:
    try:
        whole, end = _JSON.raw_decode(source.text, len(source.text) - len(source.text.lstrip()))
    except json.JSONDecodeError as error:
        line = source.line + min(error.lineno - 1, source.text.rstrip().count("\n"))
        raise BadHandError(f"this is not valid JSON: {error.msg.lower().removesuffix(' at')}", line) from None
    except (ValueError, RecursionError, InvalidOperation):
        raise BadHandError("a value is too long, or too deeply nested") from None
    if rest := re.sub(r"\]\s*\}\s*$", "", source.text[end:]).strip(_BETWEEN_HANDS):
        raise BadHandError(f"{quoted(rest)} follows the hand", source.line + source.text.count("\n", 0, end))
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


def _time(text: str | None) -> datetime | None:
    try:
        time = datetime.fromisoformat(text) if text else None
        return time.astimezone(UTC).replace(tzinfo=None) if time and time.tzinfo else time
    except (ValueError, OverflowError):
        raise BadHandError(f"start_date_utc: {quoted(text or '')} is no date") from None
