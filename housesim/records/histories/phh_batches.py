"""Reads many Poker Hand History hands at a time, and gives the records that reading each alone would give."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import time

import numpy as np

from housesim.records.histories.hand import BadHandError, HandRecord, Results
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
    texts = [
        b"" if each.context or len(each.text) > LONGEST_HAND_CHARACTERS else each.text.encode() for each in sources
    ]
    text = np.frombuffer(_SEPARATOR.join([b"", *texts, b""]), np.int8)
    starts, counts = np.zeros((len(texts), len(Field)), np.int64), np.zeros(len(texts), np.int64)
    copied = np.empty(len(text) + len(texts), np.int8)
    parts = copied[: find_fields(text, starts, counts, copied)].tobytes().split(_SEPARATOR)
    all_players, house_currency = counts.tolist(), sources[0].house_currency
    setups = [
        setup_of(shared.decode(), players, house_currency)
        for shared, players in zip(parts[:-1:2], all_players, strict=True)
    ]
    places = np.array([setup.currency.places if setup else MISSING for setup in setups])
    counts[places == MISSING] = 0
    # No action is shorter than eight characters.
    parsed = np.empty(len(text) // 8 + len(texts) * (2 + LEADING_NUMBERS) + 3 * counts.sum(), np.int64)
    numbers, end = parsed[: parse_values(text, starts, counts, places, parsed)].tolist(), 0
    for source, setup, players, written in zip(sources, setups, all_players, parts[1::2], strict=True):
        start = end + 1 + LEADING_NUMBERS
        end += 1 + numbers[end]
        names = setup and end > start and len(written) <= LONGEST_SETUP and _NAMES[written, players]
        if not (setup and names) or 0 in (stacks := numbers[start : start + players]):
            yield None
            continue
        place, number, seconds, rake, drop = numbers[start - LEADING_NUMBERS : start]
        finishing, won = numbers[start + players : (start := start + 2 * players)], numbers[start : start + players]
        results = Results(won if any(won) else None, None, finishing if any(finishing) else None)
        results.rake, results.jackpot_drop = None if rake == MISSING else rake, drop
        events, hand = numbers[start + players : end], None if number == MISSING else str(number)
        yield record_of(source.line, str(place), hand, setup, names, stacks, events, results, _CLOCKS[seconds])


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
