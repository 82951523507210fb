"""Cuts a stream of text into the pieces that each hold one hand."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from housesim.records.text import TextBlock, UnreadableError

LONGEST_HAND_CHARACTERS = 2 << 20

FindStarts = Callable[[str], Iterable[int]]


class Piece(NamedTuple):
    line: int
    text: str


def pieces_of(blocks: Iterable[TextBlock], starts_in: FindStarts) -> Iterator[Piece]:
    """What comes before the first hand is a piece too. One that is over the limit is cut off just past it."""
    line, rest, is_skipping = 1, "", False
    try:
        for block in blocks:
            text, last = rest + block.content.decode(errors="replace"), 0
            for start in starts_in(text):
                if start > last and not is_skipping:
                    yield Piece(line, text[last:start])
                line += text.count("\n", last, start)
                last, is_skipping = start, False
            rest = text[last:]
            if is_skipping or len(rest) > LONGEST_HAND_CHARACTERS:
                if not is_skipping:
                    yield Piece(line, rest)
                line, rest, is_skipping = line + rest.count("\n"), "", True
    except UnreadableError:
        if rest:
            yield Piece(line, rest)
        raise
    if rest:
        yield Piece(line, rest)
