"""Cuts a stream of text into the pieces that each hold one hand."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from housesim.records.text import TextBlock, UnreadableError

LONGEST_HAND_CHARACTERS = 250_000
"""Low enough that no sum of a hand's amounts can overflow 64 bits."""

_COLOR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")

FindStarts = Callable[[str], Iterable[int]]


class HandText(NamedTuple):
    """The text of one hand, and the line of the file on which it starts."""

    line: int
    text: str


def plain_text(text: str) -> str:
    """`text` without the no-break spaces and color codes left by copying from a web page or a terminal."""
    text = text.replace("\xa0", " ")
    return _COLOR_CODE.sub("", text) if "\x1b" in text else text


def split_hands(blocks: Iterable[TextBlock], starts_in: FindStarts) -> Iterator[HandText]:
    """Split blocks of text into hands at the offsets that `starts_in` finds.

    Any text before the first hand is yielded too. A hand over LONGEST_HAND_CHARACTERS may be cut off past the limit.
    """
    line, rest, is_skipping = 1, "", False
    try:
        for block in blocks:
            text, last = rest + plain_text(block.content.decode(errors="replace")), 0
            for start in starts_in(text):
                if start > last and not is_skipping:
                    yield HandText(line, text[last:start])
                line += text.count("\n", last, start)
                last, is_skipping = start, False
            rest = text[last:]
            if is_skipping or len(rest) > LONGEST_HAND_CHARACTERS:
                if not is_skipping:
                    yield HandText(line, rest)
                line, rest, is_skipping = line + rest.count("\n"), "", True
    except UnreadableError:
        if rest:
            yield HandText(line, rest)
        raise
    if rest:
        yield HandText(line, rest)
