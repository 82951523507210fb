"""The rounds of a hand in Open Hand History, as forced bets and events."""

import re
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from housesim.core.hand_events import Event, event_of, packed
from housesim.core.money import Currency
from housesim.core.words import quoted, squash
from housesim.records.histories.boards import Boards
from housesim.records.histories.hand import BadHandError, UnsupportedHandError
from housesim.records.histories.posting import Forced, Post, Seated
from housesim.records.histories.values import Memo, amounts_in, cards_written, units_of

Fields = dict[str, Any]

_POSTS = {
    "postante": Forced.ANTE,
    "postsb": Forced.SMALL_BLIND,
    "postbb": Forced.BIG_BLIND,
    "straddle": Forced.STRADDLE,
    "postdead": Forced.DEAD,
    "postextrablind": Forced.EXTRA_BLIND,
}
_BETS = {"call": Event.CALL_FOR, "bet": Event.RAISE_BY, "raise": Event.RAISE_BY}
_WITH_CARDS = {"dealtcards": Event.DEAL, "dealtcard": Event.DEAL, "showscards": Event.SHOW, "muckscards": Event.MUCK}
_PLAIN = {"fold": Event.FOLD, "check": Event.CALL_FOR}
_ASIDES = ("addedchips", "sitsdown", "standsup")
_CARDS_BY_THEN = {"flop": 3, "turn": 4, "river": 5}
_DEALER = None
_WHOLE = re.compile(r"([0-9]{1,18})(?:\.0+)?")
_SQUASHED = Memo(squash)


def objects_in(fields: Fields, key: str) -> list[Fields]:
    found = fields.get(key)
    if type(found) is not list or not all(type(each) is dict for each in found):
        raise BadHandError(f"{key} is missing, or is not a list of objects")
    return found


def whole_number(value: object) -> int | None:
    """Exports also write one as 3.0 or "3"."""
    if type(value) is int:
        return value
    match = _WHOLE.fullmatch(str(value)) if type(value) in (str, Decimal) else None
    return int(match[1]) if match else None


def text_of(fields: Fields, key: str) -> str | None:
    value = fields.get(key)
    if type(value) is Decimal and whole_number(value) is not None:
        value = int(value)
    if value is not None and type(value) not in (str, int):
        raise BadHandError(f"{key}: is neither text nor a whole number")
    # JSON can spell half of a character, which no report could write.
    return None if value is None else str(value).encode(errors="replace").decode()


def amount_of(fields: Fields, key: str, currency: Currency) -> int:
    """Zero if it is left out."""
    value = fields.get(key)
    if value is None:
        return 0
    return amounts_in(currency)[value] if type(value) is str else units_of(value, currency, key)


def player_id(fields: Fields, key: str) -> object:
    identifier = fields.get(key)
    if (number := whole_number(identifier)) is not None:
        return number
    if type(identifier) is not str:
        raise BadHandError(f"a player's {key} is missing")
    return identifier


def _cards(fields: Fields) -> list[int]:
    cards = fields.get("cards")
    try:
        return cards_written(cards if type(cards) is str else " ".join(cards)) if cards else []
    except TypeError:
        raise BadHandError('cards: is not a list such as ["Ah", "Td"]') from None


class Rounds:
    """Players are known by their ids until they have been seated."""

    def __init__(self, rounds: list[Fields], currency: Currency, line: int) -> None:
        self._currency, self._line, self._boards = currency, line, Boards()
        self._posts: list[tuple[object, Forced, int]] = []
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
        elif verb not in _ASIDES:
            raise UnsupportedHandError(f"the action {quoted(name)} cannot be replayed")

    def posts(self, players: Mapping[object, Seated]) -> list[Post]:
        return [Post(self._line, players[who].seat, kind, chips) for who, kind, chips in self._posts]

    def events(self, numbers: Mapping[object, int]) -> list[int]:
        steps = [*self._deals, (_DEALER, Event.DEAL_UNSEEN, 0), *self._moves]
        return [event_of(kind, numbers.get(who, 0), value) for who, kind, value in steps] + self._boards.other_events()
