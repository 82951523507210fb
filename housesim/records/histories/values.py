"""Parses amounts, cards and currencies in hand histories. The same few recur, so the results are cached."""

import re
from collections.abc import Callable, Hashable
from decimal import Decimal
from functools import cache
from typing import TypeVar
from unicodedata import normalize

from housesim.cards.deck import CARD_NAMES, parse_cards
from housesim.core.hand_events import MAX_CARDS_IN_EVENT, packed
from housesim.core.money import CURRENCIES, Currency
from housesim.core.numbers import grouped_number
from housesim.core.words import quoted
from housesim.records.histories.hand import BadHandError, UnsupportedHandError

LARGEST_UNITS = 10**14
CHIPS = CURRENCIES["chips"]
UNKNOWN = -1
CODES_OF_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "¥": "CNY", "₱": "PHP", "₩": "KRW", "₫": "VND"}
CODES_OF_SIGNS |= {"₽": "RUB", "₺": "TRY", "₴": "UAH", "₪": "ILS", "฿": "THB", "₦": "NGN", "zł": "PLN", "R$": "BRL"}
CODES_OF_SIGNS |= {"US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "HK$": "HKD", "Rs": "INR", "Rs.": "INR"}

_MAX_REMEMBERED = 1 << 16
_FLOAT_NOISE = Decimal("1E-4")
CARDS_BY_NAME = {name: card for card, name in enumerate(CARD_NAMES)} | {"??": UNKNOWN}
_UNKNOWN_CARD = re.compile(r"\?[?cdhs]|[2-9TJQKA]\?|[Xx][Xx]?|\*\*")
_AMOUNT = re.compile(r"([^\d\s,.-]{0,3}|Rs\.) ?(\d(?:[\d,.' ]{0,40}\d)?)([KM]?) ?((?i:chips?)|[^\d\s]{0,3})")
_MULTIPLIERS = {"": 1, "K": 1000, "M": 1_000_000}
_NOT_MONEY = ("chips", "chip", "play", "playmoney", "play money", "t$", "tc", "xpm", "fun")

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
def amounts_in(currency: Currency, point_may_group: bool = False) -> Memo[str, int]:
    """A cached lookup from text such as `$1,250.50` or `1 250,50 €` to an amount in the currency's smallest unit.

    With `point_may_group`, `1.250` is over a thousand, unless the currency has three decimal places.
    """

    def amount(text: str) -> int:
        # 888 writes the no-break space between thousands as two characters.
        parts = _AMOUNT.fullmatch(text.replace("Â ", " "))
        if parts and all(_marks(unit, currency) for unit in (parts[1], parts[4])):
            is_grouped = point_may_group and currency.places < 3 and parts[2][-4:-3] == "." and not parts[3]
            for mark in ",." if is_grouped else ".,":
                if (number := grouped_number(parts[2], mark)) is not None:
                    exact = Decimal(number.numerator * _MULTIPLIERS[parts[3]]) / number.denominator
                    return units_of(exact, currency, "an amount")
        raise BadHandError(f"{quoted(text)} is no amount in {currency.code}")

    return Memo(amount)


def _marks(unit: str, currency: Currency) -> bool:
    """Whether a sign or a code may stand beside an amount of this currency. Some sites put signs on chips."""
    if currency is CHIPS:
        return not unit or unit in CODES_OF_SIGNS or unit.lower() in _NOT_MONEY
    return unit in ("", currency.sign) or CODES_OF_SIGNS.get(unit, unit) == currency.code


@cache
def currency_named(name: str, house: Currency | None = None) -> Currency:
    """The currency for a code or a sign, or chips for play money. Raises UnsupportedHandError if it is unknown.

    A sign that several currencies share, such as `$` or `¥`, means the `house` currency if that is one of them.
    """
    name = normalize("NFKC", name.strip())
    if name.lower() in _NOT_MONEY:
        return CHIPS
    if house and name and name == house.sign:
        return house
    if currency := CURRENCIES.get(CODES_OF_SIGNS.get(name, name.upper())):
        return currency
    raise UnsupportedHandError(f"the currency {quoted(name)} is not known")


def currency_beside(amount: str, house: Currency | None) -> Currency | None:
    """The currency that the code or the sign beside an amount names, or None if there is neither."""
    parts = _AMOUNT.fullmatch(amount.replace("Â ", " "))
    unit = parts and max(parts[4], parts[1], key=len)
    return currency_named(unit, house) if unit else None


def read_cards(text: str) -> list[int]:
    """Parse text such as `Ah Td` or `Ah??` into card numbers, with UNKNOWN for a hidden card. Raises BadHandError."""
    letters = text.replace(" ", "").replace(",", "")
    try:
        cards = [CARDS_BY_NAME[letters[start : start + 2]] for start in range(0, len(letters), 2)]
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
