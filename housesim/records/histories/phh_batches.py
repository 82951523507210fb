"""Reads many Poker Hand History hands at a time, and gives the records that reading each alone would give."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import time

import numpy as np

from housesim.records.histories.hand import BadHandError, HandRecord, Results
from housesim.records.histories.phh_fields import TableSetup
from housesim.records.histories.phh_hands import LONGEST_SETUP, names_in, plain_values, record_of, setup_of
from housesim.records.histories.phh_scanning import (
    LEADING_NUMBERS,
    MISSING,
    SEPARATOR,
    Field,
    find_fields,
    parse_values,
)
from housesim.records.histories.splitting import LONGEST_HAND_CHARACTERS, HandText
from housesim.records.histories.values import Memo

_SEPARATOR = SEPARATOR.to_bytes(signed=True)


def read_usual_hands(sources: Sequence[HandText]) -> Iterator[HandRecord | None]:
    """The record of each of a file's hands, or None for one that must be read alone."""
    setups, written_names, numbers = _scan(sources)
    end = 0
    for source, setup, written in zip(sources, setups, written_names, strict=True):
        count = numbers[end]
        start, end = end + 1, end + 1 + count
        if not (setup and count and len(written) <= LONGEST_SETUP):
            yield None
            continue
        players, lists = len(setup.seats), start + LEADING_NUMBERS
        place, number, seconds, rake, drop = numbers[start:lists]
        names, stacks = _NAMES[written, players], numbers[lists : lists + players]
        if names is None or 0 in stacks:
            yield None
            continue
        finishing, won = (
            numbers[lists + players : lists + 2 * players],
            numbers[lists + 2 * players : lists + 3 * players],
        )
        results = Results(won if any(won) else None, None, finishing if any(finishing) else None)
        results.rake, results.jackpot_drop = None if rake == MISSING else rake, drop
        events, hand = numbers[lists + 3 * players : end], None if number == MISSING else str(number)
        yield record_of(source.line, str(place), hand, setup, names, stacks, events, results, _CLOCKS[seconds])


def _scan(sources: Sequence[HandText]) -> tuple[list[TableSetup | None], list[bytes], list[int]]:
    """Each hand's setup, each hand's players as written, and the numbers that `parse_values` gives."""
    texts = [
        b"" if each.context or len(each.text) > LONGEST_HAND_CHARACTERS else each.text.encode() for each in sources
    ]
    text = np.frombuffer(_SEPARATOR.join([b"", *texts, b""]), np.int8)
    starts, players = np.zeros((len(texts), len(Field)), np.int64), np.zeros(len(texts), np.int64)
    # No byte is copied twice, but each hand gets two separators where the text has one.
    copied = np.empty(len(text) + len(texts), np.int8)
    parts = copied[: find_fields(text, starts, players, copied)].tobytes().split(_SEPARATOR)
    setups = [
        setup_of(shared.decode(), count, sources[0].house_currency)
        for shared, count in zip(parts[:-1:2], players.tolist(), strict=True)
    ]
    places = np.array([setup.currency.places if setup else MISSING for setup in setups])
    players[places == MISSING] = 0
    # An action takes eight characters or more. A hand also needs room for its count, and for an action that fails.
    numbers = np.empty(len(text) // 8 + len(texts) * (LEADING_NUMBERS + 2) + 3 * players.sum(), np.int64)
    return setups, parts[1::2], numbers[: parse_values(text, starts, players, places, numbers)].tolist()


def _names(key: tuple[bytes, int]) -> list[str] | None:
    """The players' names, from what follows their key. None if the hand must be read alone."""
    written, players = key
    fields = plain_values(["players"], [written.decode().removeprefix("= ")]) if written else {}
    with suppress(BadHandError):
        return names_in(fields, players) if fields or not written else None
    return None


_NAMES = Memo(_names)
_CLOCKS = Memo[int, time | None](
    lambda seconds: None if seconds == MISSING else time(seconds // 3600, seconds // 60 % 60, seconds % 60)
)
