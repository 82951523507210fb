"""Reads many amounts quickly. Those that are written alike, such as `$1,250.00` and `$3,170.00`, are read alike."""

import re
from collections.abc import Callable

_TO_ONES = str.maketrans("23456789", "1" * 8)
_NOT_DIGITS = re.compile(r"\D+")
_EXPONENT = re.compile(r"[\d.,][eE][-+]?\d")


def shape_of(text: str) -> str:
    """A text with 1 for every digit but 0. Which marks it may have, and whether it ends in zeros, stay as they were."""
    return text.translate(_TO_ONES)


class ShapeReader:
    """Gives what `read` would, by reading each shape once to learn what its last digit is worth.

    `read` gives an amount in the smallest unit, or raises ValueError, as it must for one beyond `largest`.
    """

    def __init__(self, read: Callable[[str], int], largest: int) -> None:
        self._read, self._largest = read, largest
        self._worth: dict[str, int] = {}

    def units(self, text: str) -> int:
        """One amount in the smallest unit. Raises ValueError with the reason."""
        if (shape := shape_of(text)) not in self._worth:
            self._worth[shape] = self._worth_of_last_digit(shape)
        if (worth := self._worth[shape]) and abs(units := _digits(text) * worth) <= self._largest:
            return units
        return self._read(text)

    def _worth_of_last_digit(self, shape: str) -> int:
        """Zero unless it is a whole number of units."""
        try:
            worth, left = divmod(self._read(shape), _digits(shape))
        except (ValueError, ZeroDivisionError):
            return 0
        return 0 if left or _EXPONENT.search(shape) else worth


def _digits(text: str) -> int:
    return int(_NOT_DIGITS.sub("", text))
