"""The actions of a Poker Hand History, as events."""

from functools import cache

from housesim.core.hand_events import Event, event_of
from housesim.core.money import CURRENCIES
from housesim.core.words import quoted
from housesim.records.histories.hand import BadHandError
from housesim.records.histories.values import PACKED_CARDS, Memo, amounts_in

NO_EVENT = -1

_PLAIN = {"f": Event.FOLD, "cc": Event.CALL, "pb": Event.BRING_IN, "sm": Event.MUCK, "sd": Event.DISCARD}


@cache
def actions_among(players: int, currency_code: str) -> Memo[str, int]:
    """Gives NO_EVENT for a comment."""
    numbers, amounts = {f"p{player + 1}": player for player in range(players)}, amounts_in(CURRENCIES[currency_code])

    def event(action: str) -> int:
        match str.partition(action, "#")[0].split():
            case ["d", "dh", player, first, *more] if player in numbers:
                return event_of(Event.DEAL, numbers[player], PACKED_CARDS[first + "".join(more)])
            case ["d", "db", first, *more]:
                return event_of(Event.BOARD, 0, PACKED_CARDS[first + "".join(more)])
            case [player, "cbr", total] if player in numbers:
                return event_of(Event.RAISE_TO, numbers[player], amounts[total.replace("_", "")])
            case [player, code] if player in numbers and code in _PLAIN:
                return event_of(_PLAIN[code], numbers[player])
            case [player, "sm", "-"] if player in numbers:
                return event_of(Event.SHOW, numbers[player])
            case [player, "sm" | "sd" as code, *cards] if player in numbers:
                kind = Event.SHOW if code == "sm" else Event.DISCARD
                return event_of(kind, numbers[player], PACKED_CARDS["".join(cards)])
            case []:
                return NO_EVENT
        raise BadHandError(f"{quoted(action)} is no action among {players} players")

    return Memo(event)
