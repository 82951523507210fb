"""Money is an integer count of a currency's smallest unit."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction

import iso4217

from housesim.core.numbers import parse_number, refuse_point_for_thousands
from housesim.core.words import choose, closest, quoted

LARGEST_AMOUNT = 1_000_000_000

_SIGNS = "$€£¥₩₱₹₫"


@dataclass(frozen=True)
class Currency:
    """A currency, with its decimal places and its sign. It reads and writes amounts."""

    code: str
    places: int = 2
    sign: str = ""

    def parse(self, text: str) -> int:
        """Read `5`, `$5`, `1,000` or `2.50 USD` as a count of the smallest unit."""
        marks = re.escape(self.code) + (f"|{re.escape(self.sign)}" if self.sign else "")
        digits = re.sub(f"^([-+(]?)(?:{marks})|(?:{marks})$", r"\1", text.strip(), flags=re.IGNORECASE).strip()
        if any(sign in digits for sign in _SIGNS if sign != self.sign):
            raise ValueError(f"{quoted(text)} is not in {self.code}; drop the sign, or set currency to match it")
        amount = parse_number(digits, "an amount such as 5, 2.50 or 1,000", text)
        refuse_point_for_thousands(digits)
        if amount > LARGEST_AMOUNT:
            raise ValueError(f"{quoted(text)} is over the limit; write an amount of at most {LARGEST_AMOUNT:,}")
        units = amount * 10**self.places
        if units.denominator != 1:
            raise ValueError(f"{quoted(text)} is finer than {self.code} goes; write a multiple of {self.decimal(1)}")
        return int(units)

    def is_marked(self, text: str) -> bool:
        """Whether `text` has a currency's sign, or this one's code, and so is an amount and no plain number."""
        return any(sign in text for sign in _SIGNS) or self.code.casefold() in text.casefold()

    def decimal(self, units: int) -> Decimal:
        """A count of the smallest unit as an exact Decimal in whole currency."""
        # Built from text, because Decimal arithmetic rounds at 28 digits.
        return Decimal(f"{units}E-{self.places}")

    def exact(self, units: Fraction | int) -> Fraction:
        """A mean or other fractional number of units, in whole currency."""
        return Fraction(units, 10**self.places)

    def approximate(self, units: Fraction | float) -> float:
        """A statistic in whole currency. Never for an amount that is paid."""
        return float(units / 10**self.places)

    def format(self, units: int) -> str:
        """An amount for a reader, such as `$1,250.00`."""
        return self.label(f"{self.decimal(units):,f}")

    def format_mean(self, units: Fraction | float) -> str:
        """A mean amount for a reader, with two more places than an amount that can be paid."""
        return self.label(f"{self.approximate(units):z,.{self.places + 2}f}")

    def label(self, number: str) -> str:
        """A written number with the currency's sign or code."""
        if not self.sign:
            return f"{number} {self.code}"
        return f"-{self.sign}{number[1:]}" if number.startswith("-") else self.sign + number


COMMON_CURRENCIES = {
    currency.code: currency
    for currency in (
        *(Currency(code, sign="$") for code in ("USD", "AUD", "CAD", "HKD", "MXN", "NZD", "SGD")),
        *(Currency(code) for code in ("BRL", "CHF", "CZK", "DKK", "MOP", "MYR", "NOK", "PLN", "SEK", "ZAR")),
        Currency("CNY", sign="¥"),
        Currency("EUR", sign="€"),
        Currency("GBP", sign="£"),
        Currency("INR", sign="₹"),
        Currency("PHP", sign="₱"),
        Currency("JPY", 0, "¥"),
        Currency("KRW", 0, "₩"),
        Currency("VND", 0, "₫"),
        Currency("chips"),
    )
}
"""The currencies whose codes are no English words, and so can be looked for in any case."""
CURRENCIES = COMMON_CURRENCIES | {
    each.code: Currency(each.code, each.exponent)
    for each in iso4217.Currency
    if each.exponent is not None and each.code not in COMMON_CURRENCIES
}
USD = CURRENCIES["USD"]


def parse_currency(text: str) -> Currency:
    """Read a currency's ISO 4217 code, in any case."""
    if currency := CURRENCIES.get(text.strip().upper()):
        return currency
    if closest(text, COMMON_CURRENCIES):
        return choose(text, COMMON_CURRENCIES)
    raise ValueError(f"{quoted(text)} is not a currency; use an ISO 4217 code, such as USD or EUR, or chips")


class Rounding(StrEnum):
    """The direction in which a payout is rounded to the chip."""

    DOWN = "down"
    UP = "up"
    NEAREST = "nearest"

    def apply(self, units: Fraction, step: int) -> int:
        """Round to a multiple of `step`. Under NEAREST a half goes up."""
        return self.divide(units.numerator, units.denominator, step)

    def divide(self, units: int, divisor: int, step: int) -> int:
        """`units / divisor`, rounded to a multiple of `step` in integers alone."""
        size = divisor * step
        added = {Rounding.DOWN: 0, Rounding.UP: size - 1, Rounding.NEAREST: size // 2}[self]
        return (units + added) // size * step
