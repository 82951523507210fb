"""Poker Hand History files: TOML, with one numbered table for each hand."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path

from housesim.records import LOG_VERSION

HEADER = f"# housesim log version {LOG_VERSION}\n"

_MAX_REMEMBERED = 1 << 16

Fields = Mapping[str, str]
"""A hand's fields by key. Each value is already formatted as TOML."""


def format_list(values: Iterable[str]) -> str:
    """A TOML list of values that are already formatted."""
    return f"[{', '.join(values)}]"


def format_hand(number: int, fields: Fields) -> str:
    """One hand as a TOML table headed by its number, with one field to a line."""
    return f"\n[{number}]\n" + "\n".join(map(" = ".join, fields.items())) + "\n"


def read_numbers(path: Path, scales: Mapping[str, int]) -> Iterator[dict[str, list[int]]]:
    """The numbers under some keys, each times its key's scale, in each hand of a file that housesim wrote."""
    readers = {key: _scaled_by(scale) for key, scale in scales.items()}
    hand: dict[str, list[int]] = {}
    with path.open(encoding="utf-8") as file:
        for line in file:
            key, _, value = line.partition(" = ")
            if key in readers:
                hand[key] = list(map(readers[key], value.strip("[]\n").split(", ")))
            elif line[0] == "[" and hand:
                yield hand
                hand = {}
    if hand:
        yield hand


@cache
def _scaled_by(scale: int) -> Callable[[str], int]:
    return lru_cache(_MAX_REMEMBERED)(lambda number: int(Decimal(number) * scale))
