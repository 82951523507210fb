"""Plays an action, as a Poker Hand History writes it, on the state machine."""

import re

from housesim.cards.deck import parse_cards
from housesim.core.money import Currency
from housesim.core.words import quoted
from housesim.games.poker.kernel.state import UNKNOWN_CARD, Move
from housesim.games.poker.machine import GivenHand

_BETS = {"f": Move.FOLD, "cc": Move.CALL, "pb": Move.BRING_IN}


def play_action(hand: GivenHand, action: str, currency: Currency) -> None:
    """Raises IllegalMoveError for an action that breaks the rules, and ValueError for one that cannot be read."""
    match action.partition("#")[0].split():
        case ["d", "dh", player, cards]:
            hand.deal(_player(player), _cards(cards))
        case ["d", "db", cards]:
            hand.deal_board(_cards(cards))
        case [player, "cbr", total]:
            hand.act(_player(player), Move.RAISE, currency.parse(total))
        case [player, code] if code in _BETS:
            hand.act(_player(player), _BETS[code])
        case [player, "sd", *cards]:
            hand.discard(_player(player), _cards("".join(cards)))
        case [player, "sm"]:
            hand.muck(_player(player))
        case [player, "sm", cards]:
            hand.show(_player(player), [] if cards == "-" else _cards(cards))
        case []:
            pass
        case _:
            raise ValueError(f"{quoted(action)} is no action")


def _player(name: str) -> int:
    if not re.fullmatch(r"p[0-9]{1,2}", name):
        raise ValueError(f"{quoted(name)} is no player")
    return int(name[1:]) - 1


def _cards(text: str) -> list[int]:
    parts = re.split(r"(\?\?)", text)
    return [card for part in parts for card in ([UNKNOWN_CARD] if part == "??" else parse_cards(part))]
