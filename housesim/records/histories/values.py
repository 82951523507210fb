"""Parses amounts, cards and currencies in hand histories. The same few recur, so the results are cached."""

import re
from collections.abc import Callable, Hashable
from decimal import Decimal
from functools import cache
from typing import TypeVar

from housesim.cards.deck import CARD_NAMES, parse_cards
from housesim.core.hand_events import MAX_CARDS_IN_EVENT, packed
from housesim.core.money import CURRENCIES, Currency
from housesim.core.words import quoted
from housesim.records.histories.hand import BadHandError, UnsupportedHandError

LARGEST_UNITS = 10**14
CHIPS = CURRENCIES["chips"]
UNKNOWN = -1
CODES_OF_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "¥": "CNY", "₱": "PHP", "₩": "KRW", "₫": "VND"}

_MAX_REMEMBERED = 1 << 16
_FLOAT_NOISE = Decimal("1E-4")
_CARDS = {name: card for card, name in enumerate(CARD_NAMES)} | {"??": UNKNOWN}
_UNKNOWN_CARD = re.compile(r"\?[?cdhs]|[2-9TJQKA]\?|[Xx][Xx]|\*\*")
_NUMBER = re.compile(r"(\d{1,3}(,\d{3}){1,6}|\d{1,20})(\.\d{1,20})?", re.ASCII)
_NOT_MONEY = ("chips", "play", "playmoney", "play money", "t$", "tc")

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """A dict that caches a function's results by argument, and is cleared when it is full."""

    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _MAX_REMEMBERED:
            self.clear()
        value = self[key] = self._function(key)
        return value


def units_of(number: object, currency: Currency, name: str) -> int:
    """Convert an int or Decimal to the currency's smallest unit, ignoring floating-point noise in its last digits.

    Raises BadHandError, naming the field `name`, for anything that is not a valid amount.
    """
    scale: int = 10**currency.places
    if type(number) is int and 0 <= number <= LARGEST_UNITS // scale:
        return number * scale
    if isinstance(number, bool) or not isinstance(number, int | Decimal) or not Decimal(number).is_finite():
        raise BadHandError(f"{name}: {quoted(str(number))} is no amount")
    exact = Decimal(number)
    if not 0 <= exact <= LARGEST_UNITS // scale:
        raise BadHandError(f"{name}: {quoted(str(exact))} is not from 0 to {LARGEST_UNITS // scale:,}")
    units = round(exact * scale)
    if abs(exact * scale - units) > _FLOAT_NOISE:
        raise BadHandError(f"{name}: {quoted(str(number))} is finer than {currency.decimal(1)}")
    return units


@cache
def amounts_in(currency: Currency) -> Memo[str, int]:
    """A cached lookup from text such as `$1,250.50` or `1250.5` to an amount in the currency's smallest unit."""

    def amount(text: str) -> int:
        digits = text.removeprefix(currency.sign).removesuffix(currency.sign)
        if not _NUMBER.fullmatch(digits):
            raise BadHandError(f"{quoted(text)} is no amount in {currency.code}")
        return units_of(Decimal(digits.replace(",", "")), currency, "an amount")

    return Memo(amount)


@cache
def currency_named(code: str) -> Currency:
    """The currency for a code or symbol, or chips for play money. Raises UnsupportedHandError if it is unknown."""
    if code.strip().lower() in _NOT_MONEY:
        return CHIPS
    if currency := CURRENCIES.get(CODES_OF_SIGNS.get(code, code.strip().upper())):
        return currency
    raise UnsupportedHandError(f"the currency {quoted(code)} is not known")


def read_cards(text: str) -> list[int]:
    """Parse text such as `Ah Td` or `Ah??` into card numbers, with UNKNOWN for a hidden card. Raises BadHandError."""
    letters = text.replace(" ", "")
    try:
        cards = [_CARDS[letters[start : start + 2]] for start in range(0, len(letters), 2)]
    except KeyError:
        try:
            first, *others = (parse_cards(part) for part in _UNKNOWN_CARD.split(text))
        except ValueError:
            raise BadHandError(f"{quoted(text)} cannot be read as cards") from None
        cards = [*first, *(card for part in others for card in (UNKNOWN, *part))]
    if len(cards) > MAX_CARDS_IN_EVENT:
        raise BadHandError(f"{quoted(text)} is more cards than any game deals at once")
    return cards


PACKED_CARDS = Memo[str, int](lambda text: packed(read_cards(text)))
