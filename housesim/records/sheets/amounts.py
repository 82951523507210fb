"""Money as exports write it: `$1,250.00`, `1.250,00`, `(25.00)`, `25.00-`, or a dash for zero."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from housesim.core.money import COMMON_CURRENCIES, CURRENCIES, USD, Currency
from housesim.core.numbers import grouped_number
from housesim.core.words import quoted
from housesim.records.sheets.digit_shapes import ShapeReader, shape_of
from housesim.records.sheets.options import DecimalMark

LARGEST_RECORDED = 10**13
PLUS = " \uff0b "
"""Joins the cells that add up to one amount. They stay text until the sheet has shown its decimal mark."""

BLANKS = ("", "null", "none", "nan", "n/a", "na", "\\n")
"""The ways in which an export says that it has no amount, in lowercase."""

_FULL_WIDTH = {0xFEE0 + code: code for code in range(0x21, 0x7F)}
_PLAIN = str.maketrans("\u2212\u2013\u2014\u2019", "---'") | _FULL_WIDTH
_UNITS = re.compile(rf"(?i:[A-Z]{{0,2}}\$|[€£¥₩₱₹₫]|{'|'.join(COMMON_CURRENCIES)})|{'|'.join(CURRENCIES)}")
_SIGNED = re.compile(r"\+?(?P<plain>[^-()]+)|-(?P<led>[^-()]+)|(?P<trailed>[^-()]+)-|\((?P<bracketed>[^-()]+)\)")
_STORED_NUMBER = re.compile(r"-?\d{1,20}(\.\d{1,40})?([eE][-+]?\d{1,2})?", re.ASCII)
_IN_EXPONENT_FORM = re.compile(r"-?\d(?:[.,](?P<decimals>\d{1,20}))?[eE](?P<exponent>[-+]?\d\d?)", re.ASCII)
_WHOLE_NUMBER = re.compile(r"(\d{1,9}|\d{1,3}([,. ']\d{3}){1,2})(\.0)?", re.ASCII)
# A sum that a spreadsheet computed in floats may be off in its last digits.
_FLOAT_NOISE = Fraction(1, 100_000)


class _Written(NamedTuple):
    unit: str
    values: dict[DecimalMark, Fraction]
    """The value under each decimal mark with which the text can be read."""


class AmountReader:
    """Parses the amounts of one sheet, inferring its decimal mark and currency from `texts` unless they are given.

    `is_typed` says that the file stores numbers as numbers, as a workbook or a Parquet file does.
    """

    def __init__(
        self, texts: Iterable[str], mark: DecimalMark | None, currency: Currency | None, is_typed: bool
    ) -> None:
        style = AmountStyle(mark, mark, USD, is_typed)
        cells = {shape_of(cell) for text in set(texts) for cell in text.split(PLUS)}
        written = [each for text in cells if not style.is_stored(text) and (each := _written(text))]
        clues = {next(iter(each.values)) for each in written if len(each.values) == 1}
        clues = clues or {DecimalMark.POINT for each in written if each.unit in ("$", "£")}
        units = sorted({each.unit for each in written} - {""})
        self.currency = currency or (_currency_of(units[0]) if units else USD)
        self.style = style._replace(mark=mark or (clues.pop() if len(clues) == 1 else None), currency=self.currency)
        self._read: dict[str, int | None] = {}
        self._by_shape = _shape_reader(self.style)

    def units(self, text: str) -> int | None:
        """Parse an amount into the currency's smallest unit, or None for a blank. Raises ValueError with the reason."""
        if text not in self._read:
            self._read[text] = self._sum_of(text) if PLUS in text else self._cell(text)
        return self._read[text]

    def _cell(self, text: str) -> int | None:
        return None if (text := text.strip()).lower() in BLANKS else self._by_shape.units(text)

    def _sum_of(self, text: str) -> int | None:
        amounts = [units for units in map(self._cell, text.split(PLUS)) if units is not None]
        if abs(sum(amounts)) > LARGEST_RECORDED * 10**self.currency.places:
            raise ValueError(f"{quoted(text)} is over the limit of {LARGEST_RECORDED:,}")
        return sum(amounts) if amounts else None

    def mean(self, text: str) -> Fraction | None:
        """Parse an average, which may be finer than the smallest unit, into such units. None for a blank."""
        if (text := text.strip()).lower() in BLANKS:
            return None
        if len(values := set(self.style.readings(text))) > 1:
            raise ValueError(f"{quoted(text)} can be read in two ways; add --decimal-mark point, or comma")
        return Fraction(values.pop() * 10**self.currency.places)


class AmountStyle(NamedTuple):
    """How a sheet writes its amounts. Sheets of one style give the same value for the same text."""

    mark: DecimalMark | None
    given_mark: DecimalMark | None
    currency: Currency
    is_typed: bool

    def is_stored(self, text: str) -> bool:
        """Whether a text is a number as the file stored it, and so has a decimal point."""
        # A stored 1.25 is never written 1.250, which must be text.
        return self.is_typed and bool(_STORED_NUMBER.fullmatch(text)) and not re.fullmatch(r"-?\d+\.\d\d0", text)

    def units(self, text: str) -> int:
        """One cell's amount in the currency's smallest unit. Raises ValueError with the reason."""
        currency = self.currency
        values = self.readings(text)
        scaled = {value * 10**currency.places for value in values}
        whole: set[int] = {round(units) for units in scaled if abs(units - round(units)) < _FLOAT_NOISE}
        if not whole:
            raise ValueError(f"{quoted(text)} is finer than {currency.code} goes")
        if len(whole) > 1:
            small, large = map(currency.format, sorted(whole, key=abs))
            raise ValueError(f"{quoted(text)} may be {large} or {small}; add --decimal-mark point, or comma")
        if abs(units := whole.pop()) > LARGEST_RECORDED * 10**currency.places:
            raise ValueError(f"{quoted(text)} is over the limit of {LARGEST_RECORDED:,}")
        return units

    def readings(self, text: str) -> list[Fraction]:
        """The value of a text under each decimal mark that it may have. Raises ValueError if there is none."""
        if self.is_stored(text):
            return [Fraction(text)]
        if power := _IN_EXPONENT_FORM.fullmatch(text):
            if 0 < len(power["decimals"] or "") < int(power["exponent"]):
                raise ValueError(f"{quoted(text)} may have been rounded; export the column with all its digits")
            return [Fraction(text.replace(",", "."))]
        written = _written(text)
        if written is None:
            advice = "; Excel's column was too narrow, so export it again" if set(text) == {"#"} else ""
            raise ValueError(f"{quoted(text)} cannot be read as an amount{advice}")
        if written.unit and not _is_in(written.unit, self.currency):
            raise ValueError(f"{quoted(text)} is not in {self.currency.code}; set currency in the rules to match it")
        if self.mark in written.values:
            return [written.values[self.mark]]
        if self.given_mark:
            raise ValueError(f"{quoted(text)} does not have a decimal {self.given_mark}, as --decimal-mark says")
        return list(written.values.values())


def whole_number(text: str) -> int | None:
    """Parse a count, such as a number of hands, or give None for a blank. Raises ValueError for anything else."""
    if text.lower() in BLANKS:
        return None
    if not (match := _WHOLE_NUMBER.fullmatch(text)):
        raise ValueError(f"{quoted(text)} is no whole number")
    return int(re.sub(r"\D", "", match[1]))


@lru_cache(maxsize=256)
def _currency_of(unit: str) -> Currency:
    return next((each for each in CURRENCIES.values() if _is_in(unit, each)), USD)


@lru_cache(maxsize=64)
def _shape_reader(style: AmountStyle) -> ShapeReader:
    return ShapeReader(style.units, LARGEST_RECORDED * 10**style.currency.places)


def _is_in(unit: str, currency: Currency) -> bool:
    if len(unit) > 1 and unit.endswith("$"):
        return currency.sign == "$" and currency.code.startswith(unit[:-1].upper())
    return unit.casefold() in (currency.code.casefold(), currency.sign)


@lru_cache(maxsize=1 << 14)
def _written(text: str) -> _Written | None:
    plain = " ".join(text.translate(_PLAIN).split()).lstrip("'")
    unit = found[0] if (found := _UNITS.search(plain)) else ""
    before, _, after = plain.partition(unit) if unit else ("", "", plain)
    if any(map(str.isdigit, before)) and any(map(str.isdigit, after)):
        return None
    plain = (before + after).strip()
    if plain in ("-", "--"):
        return _Written(unit, dict.fromkeys(DecimalMark, Fraction(0)))
    signed = _SIGNED.fullmatch(re.sub(r"(?<=\d)[.,]--?$", "", plain))
    if not signed or not any(map(str.isdigit, plain)):
        return None
    digits, sign = signed[str(signed.lastgroup)].strip(), 1 if signed["plain"] else -1
    readings = {DecimalMark.POINT: grouped_number(digits, "."), DecimalMark.COMMA: grouped_number(digits, ",")}
    values = {mark: sign * value for mark, value in readings.items() if value is not None}
    return _Written(unit, values) if values else None
