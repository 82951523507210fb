"""Numbers as people write them, read exactly."""

import re
from fractions import Fraction

from housesim.core.words import quoted

RATE_PARTS = 1_000_000
"""A rate is a whole number of these parts."""

_LONGEST_NUMBER = 40
_NUMBER = re.compile(
    r"\+?(?P<whole>[1-9]\d{0,2}(?P<mark>[, '])\d{3}(?:(?P=mark)\d{3})*|\d+(?:_\d+)*|(?=\.\d))"
    r"(?:\.(?P<decimals>\d*))?(?:e(?P<exponent>[+-]?\d{1,2}))?",
    re.ASCII | re.IGNORECASE,
)
_GROUPED = {
    decimal: re.compile(
        rf"(?P<whole>\d{{0,20}}|[1-9]\d{{0,2}}(?P<gap>[{gap} '])(\d\d(?P=gap)){{0,5}}\d{{3}}((?P=gap)\d{{3}}){{0,5}})"
        rf"([{decimal}](?P<decimals>\d{{0,30}}))?",
        re.ASCII,
    )
    for decimal, gap in (".,", ",.")
}
_NEGATIVE = re.compile(r"[-\u2212\u2013]\s*[\d.].*|\(.*\d.*\)|[\d.,]+-")
_NOT_FINITE = re.compile(r"[+-]?\.?(inf|infinity|nan)|\u221e", re.IGNORECASE)
_MULTIPLIERS = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_MULTIPLIERS |= {word[0]: _MULTIPLIERS[word] for word in ("million", "billion", "trillion")} | {"k": 10**3}


def parse_number(text: str, example: str, written: str | None = None) -> Fraction:
    """Read `1000`, `1,000.50`, `1_000` or `1e3`. Messages quote `written`, when `text` is only part of it."""
    shown = quoted(text if written is None else written)
    plain = " ".join(text.split())
    if match := len(plain) <= _LONGEST_NUMBER and _NUMBER.fullmatch(plain):
        decimals = match["decimals"] or ""
        digits = re.sub(r"\D", "", match["whole"]) + decimals
        return int(digits) * Fraction(10) ** (int(match["exponent"] or 0) - len(decimals))
    if not plain and not written:
        raise ValueError(f"has no value; write {example}")
    if _NOT_FINITE.fullmatch(plain):
        raise ValueError(f"{shown} is not a finite number; write {example}")
    if _NEGATIVE.fullmatch(plain[:_LONGEST_NUMBER]):
        raise ValueError(f"{shown} is negative; write {example}")
    if "," in plain and re.fullmatch(r"[\d.,]+", plain):
        raise ValueError(f"{shown} is unclear; write decimals with a point (2.50) and thousands in threes (2,500)")
    raise ValueError(f"{shown} cannot be read as a number; write {example}")


def grouped_number(digits: str, decimal_mark: str) -> Fraction | None:
    """Read `1,250.50`, `1 250,50` or `1,00,000` under one decimal mark. None if it is no number under that mark."""
    if not (number := _GROUPED[decimal_mark].fullmatch(digits)):
        return None
    decimals = number["decimals"] or ""
    return Fraction(int(re.sub(r"\D", "", number["whole"]) + decimals or "0"), 10 ** len(decimals))


def parse_count(text: str, minimum: int, maximum: int) -> int:
    """Read a whole number, which may be written `1e9`, `10M` or `2.5 million`."""
    digits, multiplier = text.strip(), 1
    for suffix, size in _MULTIPLIERS.items():
        if digits.lower().endswith(suffix):
            digits, multiplier = digits[: -len(suffix)], size
            break
    allowed = f"a whole number from {minimum:,} to {maximum:,}"
    count = parse_number(digits, allowed, text) * multiplier
    if count.denominator != 1 or not minimum <= count <= maximum:
        raise ValueError(f"{quoted(text)} is not {allowed}; write one that is")
    if multiplier == 1:
        refuse_point_for_thousands(text)
    return int(count)


def parse_rate(text: str, maximum: int = 1) -> Fraction:
    """Read a share from 0 to `maximum`, written `2%` or `0.02`."""
    digits = text.strip()
    if digits.endswith("%"):
        rate = parse_number(digits[:-1], "a rate such as 2%", text) / 100
    elif (rate := parse_number(digits, "a rate such as 2%")) >= 1:
        raise ValueError(f"{quoted(text)} is unclear as a rate; write it with a percent sign, such as 2%")
    if rate > maximum:
        raise ValueError(f"{quoted(text)} is over {maximum:.0%}; write a rate such as 2%")
    if (rate * RATE_PARTS).denominator != 1:
        raise ValueError(f"{quoted(text)} is finer than 0.0001%; write a rate such as 2%")
    return rate


def refuse_point_for_thousands(text: str) -> None:
    """Raise ValueError for a number such as `1.000`, which is one in Boston and a thousand in Berlin."""
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text.strip()):
        raise ValueError(f"{quoted(text)} is unclear; write thousands with a comma (1,000) or with no mark (1000)")


def decimal_text(number: Fraction) -> str:
    """All the digits of a number that was read from decimals."""
    places = 0
    while (number * 10**places).denominator != 1:
        places += 1
    whole, decimals = divmod(int(number * 10**places), 10**places)
    return f"{whole}.{decimals:0{places}d}" if places else str(whole)


def percent_text(rate: Fraction) -> str:
    """A rate that was read from decimals, as a percentage with all its digits."""
    return f"{decimal_text(rate * 100)}%"


def rounded_percent(rate: float | Fraction, places: int = 4, is_rough: bool = False) -> str:
    """A rate as a percentage with a fixed number of decimal places, by the rule of `chance_text`."""
    return chance_text(float(rate), 10.0 ** -(places + 2), f"z,.{places}%", is_rough)


def chance_text(chance: float, step: float, style: str, is_rough: bool = False) -> str:
    """A probability in the format `style`, whose smallest step is `step`.

    What is only rare never shows as zero, and what is only likely never shows as one.
    """
    text = format(chance, style)
    if text == format(0, style) and (chance > 0 or is_rough):
        return f"<{step:{style}}"
    if text == format(1, style) and (chance < 1 or is_rough):
        return f">{1 - step:{style}}"
    return text
