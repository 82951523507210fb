"""Cuts a stream of text into the pieces that each hold one hand."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from housesim.core.money import Currency
from housesim.records.text import TextBlock, UnreadableError

LONGEST_HAND_CHARACTERS = 250_000
"""Low enough that no sum of a hand's amounts can overflow 64 bits."""

_COLOR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")

FindStarts = Callable[[str], Iterable[int]]


class HandText(NamedTuple):
    """The text of one hand, and the line of the file on which it starts."""

    line: int
    text: str
    house_currency: Currency | None = None
    """The currency of the house's rules, which settles what a sign such as `$` or `¥` means."""
    context: Any = None
    """What the reader has already learned of the hand from the rest of its file."""


def plain_text(text: str) -> str:
    """`text` without the no-break spaces and color codes left by copying from a web page or a terminal."""
    text = text.replace("\xa0", " ")
    return _COLOR_CODE.sub("", text) if "\x1b" in text else text


def split_hands(
    blocks: Iterable[TextBlock], starts_in: FindStarts, house_currency: Currency | None
) -> Iterator[HandText]:
    """Split blocks of text into hands at the offsets that `starts_in` finds.

    Any text before the first hand is yielded too. A hand over LONGEST_HAND_CHARACTERS may be cut off past the limit.
    """
    line, rest, is_skipping = 1, "", False
    try:
        for block in blocks:
            text, last = rest + plain_text(block.content.decode(errors="replace")), 0
            for start in starts_in(text):
                if start > last and not is_skipping:
                    yield HandText(line, text[last:start], house_currency)
                line += text.count("\n", last, start)
                last, is_skipping = start, False
            rest = text[last:]
            if is_skipping or len(rest) > LONGEST_HAND_CHARACTERS:
                if not is_skipping:
                    yield HandText(line, rest, house_currency)
                line, rest, is_skipping = line + rest.count("\n"), "", True
    except UnreadableError:
        if rest:
            yield HandText(line, rest, house_currency)
        raise
    if rest:
        yield HandText(line, rest, house_currency)
