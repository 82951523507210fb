"""Ranges, written `LOW..HIGH`."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from housesim.core.numbers import decimal_text, parse_number, parse_rate
from housesim.core.words import quoted


@dataclass(frozen=True)
class Range:
    """A range of rates or numbers. Both ends belong to it, and None is an open end."""

    low: Fraction | None = None
    high: Fraction | None = None

    def __contains__(self, value: Fraction | float) -> bool:
        return (self.low is None or value >= self.low) and (self.high is None or value <= self.high)

    def in_words(self, show: Callable[[Fraction], str]) -> str:
        """The range as `from 2% to 4%` or `at most 4%`, with each end written by `show`."""
        if self.low is None or self.high is None:
            return f"at most {show(self.high)}" if self.high is not None else f"at least {show(self.low or Fraction())}"
        return f"from {show(self.low)} to {show(self.high)}"


def signed_percent(rate: Fraction) -> str:
    """A rate that may be negative, as a percentage with all its digits."""
    return f"{'-' * (rate < 0)}{decimal_text(abs(rate) * 100)}%"


def parse_signed_rate(text: str) -> Fraction:
    """Read a rate that may be negative, such as a house edge of `-1%`."""
    digits = text.strip()
    return -parse_rate(digits[1:]) if digits.startswith(("-", "\u2212")) else parse_rate(digits)


def parse_rates(text: str) -> Range:
    """Read a range of rates: `2%..4%`, `2..4%` or `0.02..0.04`. No rate passes 100%, so `2..4` is percentages too."""
    ends = _ends(text, "2%..4%")
    sizes = [parse_number(end.lstrip("-\u2212").rstrip("%"), "a range such as 2%..4%", text) for end in ends if end]
    if ends[1].endswith("%") or (max(sizes) > 1 and "%" not in text):
        ends = [end if not end or end.endswith("%") else f"{end}%" for end in ends]
    return _ordered(text, *(parse_signed_rate(end) if end else None for end in ends))


def parse_numbers(text: str) -> Range:
    """Read a range of plain numbers, such as `2..3`."""
    return parse_range(text, lambda end: parse_number(end, "a range such as 2..3", text), "2..3")


def parse_range(text: str, parse_end: Callable[[str], Fraction], example: str) -> Range:
    """Read a range whose ends `parse_end` reads."""
    return _ordered(text, *(parse_end(end) if end else None for end in _ends(text, example)))


def _ends(text: str, example: str) -> list[str]:
    ends = [end.strip() for end in text.split("..")]
    if len(ends) != 2 or not any(ends) or "..." in text:
        raise ValueError(f"{quoted(text)} is not a range; write LOW..HIGH, such as {example}, or leave one end out")
    return ends


def _ordered(text: str, low: Fraction | None, high: Fraction | None) -> Range:
    if low is not None and high is not None and low > high:
        raise ValueError(f"{quoted(text)} runs backwards; write the lower end first")
    return Range(low, high)
