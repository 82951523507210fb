"""Reads Open Hand History (OHH), a JSON format with one object for each hand."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from typing import Any

from housesim.core.hand_events import Event, event_of, packed
from housesim.core.money import Currency
from housesim.core.words import quoted, squash
from housesim.records.histories.hand import (
    BadHandError,
    Boards,
    Game,
    HandRecord,
    Results,
    UnsupportedHandError,
    sized_variant,
)
from housesim.records.histories.posting import ForcedBet, Post, SeatedPlayer, Stakes, seat_players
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
_WITH_CARDS = {"dealtcards": Event.DEAL, "dealtcard": Event.DEAL, "showscards": Event.SHOW, "muckscards": Event.MUCK}
_PLAIN = {"fold": Event.FOLD, "check": Event.CALL_FOR}
_IGNORED = ("addedchips", "sitsdown", "standsup")
_CARDS_BY_THEN = {"flop": 3, "turn": 4, "river": 5}
_DEALER = None
_WHOLE = re.compile(r"([0-9]{1,18})(?:\.0+)?")
_SQUASHED = Memo(squash)
_JSON = json.JSONDecoder(parse_float=Decimal)
_START = re.compile(r'\{\s*"ohh"\s*:')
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


class RoundsReader:
    """Collects the forced bets, deals and actions from a hand's `rounds`, identifying players by their OHH ids."""

    def __init__(self, rounds: list[Fields], currency: Currency, line: int) -> None:
        self._currency, self._line, self._boards = currency, line, Boards()
        self._posts: list[tuple[object, ForcedBet, int]] = []
        self._deals: list[tuple[object, Event, int]] = []
        self._moves: list[tuple[object, Event, int]] = []
        runs: Counter[str] = Counter()
        for each in rounds:
            street = _SQUASHED[text_of(each, "street") or ""]
            if street in _CARDS_BY_THEN and (cards := _cards(each)):
                self._deal_board(cards, street, runs[street])
                runs[street] += 1
            for action in objects_in(each, "actions") if each.get("actions") else ():
                self._take(action)
        self.taking_part = {who for who, _, _ in (*self._posts, *self._deals, *self._moves)} - {_DEALER}

    def _deal_board(self, cards: list[int], street: str, run: int) -> None:
        if street != "flop" and len(cards) == _CARDS_BY_THEN[street]:
            cards = cards[-1:]
        self._boards.add(run, cards)
        if not run:
            self._moves.append((_DEALER, Event.BOARD, packed(cards)))

    def _take(self, action: Fields) -> None:
        name = action.get("action")
        if type(name) is not str:
            raise BadHandError("an action has no name")
        verb = _SQUASHED[name]
        if verb in _PLAIN:
            self._moves.append((player_id(action, "player_id"), _PLAIN[verb], 0))
        elif verb in _BETS:
            self._moves.append(
                (player_id(action, "player_id"), _BETS[verb], amount_of(action, "amount", self._currency))
            )
        elif verb in _POSTS:
            self._posts.append(
                (player_id(action, "player_id"), _POSTS[verb], amount_of(action, "amount", self._currency))
            )
        elif verb in _WITH_CARDS:
            who, kind, cards = player_id(action, "player_id"), _WITH_CARDS[verb], packed(_cards(action))
            if kind is Event.DEAL:
                self._deals.append((who, kind, cards))
            else:
                self._moves += [(who, Event.MUCK, 0)] * (kind is Event.MUCK) + [(who, Event.SHOW, cards)] * bool(cards)
        elif verb not in _IGNORED:
            raise UnsupportedHandError(f"the action {quoted(name)} cannot be replayed")

    def posts(self, players: Mapping[object, SeatedPlayer]) -> list[Post]:
        """The antes and blinds in the order posted. `players` maps each OHH id to its seated player."""
        return [Post(self._line, players[who].seat, kind, chips) for who, kind, chips in self._posts]

    def events(self, numbers: Mapping[object, int]) -> list[int]:
        """The hand's packed events, hole cards first. `numbers` maps each OHH id to the player's index in the hand."""
        steps = [*self._deals, (_DEALER, Event.DEAL_UNSEEN, 0), *self._moves]
        return [event_of(kind, numbers.get(who, 0), value) for who, kind, value in steps] + self._boards.other_events()


def starts_in(text: str) -> Iterator[int]:
    """The offsets where hands start: each hand's opening brace, and that of any other object after a blank line."""
    starts = {match.start() for match in _START.finditer(text)}
    starts.update(match.end() - 1 for match in re.finditer(r"\}\n\n+\{", text))
    return iter(sorted(starts))


def hand_id(text: str) -> str | None:
    """The `game_number` in a hand's text, found without parsing the JSON, or None."""
    number = _NUMBER.search(text)
    return number[1] if number else None


def read_hand(source: HandText) -> HandRecord | None:
    """Parse one OHH hand, or return None for text that only separates hands. Raises BadHandError."""
    if not source.text.strip(_BETWEEN_HANDS):
        return None
    hand = _fields(source)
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
    rounds = RoundsReader(objects_in(hand, "rounds"), currency, source.line)
    players = _dealt_in(hand, currency, rounds)
    stakes = Stakes(*blinds, amount_of(limit, "bet_cap", currency))
    seating, posted_bets = seat_players(list(players.values()), button, rounds.posts(players), stakes)
    numbers = {identifier: seating.seats.index(each.seat) for identifier, each in players.items()}
    events, number = rounds.events(numbers), text_of(hand, "game_number")
    site, table = (text_of(hand, "site_name") or "").lower().partition(" ")[0], text_of(hand, "table_name")
    return HandRecord(
        source.line,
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
        posted_bets=posted_bets,
    )


def _fields(source: HandText) -> Fields:
    try:
        whole, end = _JSON.raw_decode(source.text, len(source.text) - len(source.text.lstrip()))
    except json.JSONDecodeError as error:
        line = source.line + min(error.lineno - 1, source.text.rstrip().count("\n"))
        raise BadHandError(f"this is not valid JSON: {error.msg.lower().removesuffix(' at')}", line) from None
    except (ValueError, RecursionError, InvalidOperation):
        raise BadHandError("a value is too long, or too deeply nested") from None
    if rest := source.text[end:].strip(_BETWEEN_HANDS):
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


def _dealt_in(hand: Fields, currency: Currency, rounds: RoundsReader) -> dict[object, SeatedPlayer]:
    """The players dealt in, by OHH id.

    Some sites list a player who sits out without saying so. In a finished hand, that is one who never acts.
    """
    players: dict[object, SeatedPlayer] = {}
    is_finished = bool(hand.get("pots"))
    for player in objects_in(hand, "players"):
        identifier, seat = player_id(player, "id"), whole_number(player.get("seat"))
        if seat is None or not 0 <= seat < 1000 or identifier in players:
            raise BadHandError("each of the players needs a seat, and an id of its own")
        if identifier in rounds.taking_part or not (is_finished or player.get("is_sitting_out")):
            name = text_of(player, "name") or str(identifier)
            players[identifier] = SeatedPlayer(seat, name, amount_of(player, "starting_stack", currency))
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
