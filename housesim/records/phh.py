"""Poker Hand History files: TOML, with one numbered table for each hand."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path

from housesim.records import LOG_VERSION

HEADER = f"# housesim log version {LOG_VERSION}\n"

_NUMBER = re.compile(r"[\d.]+")


Fields = Mapping[str, str | Sequence[str]]
"""A hand's fields by key. Each value is already formatted as TOML, or is a list of such values."""


def format_hand(number: int, fields: Fields) -> str:
    """One hand as a TOML table headed by its number, with one field to a line."""
    lines = (
        f"{key} = {value if isinstance(value, str) else '[' + ', '.join(value) + ']'}\n"
        for key, value in fields.items()
    )
    return f"\n[{number}]\n{''.join(lines)}"


def read_numbers(path: Path, keys: Sequence[str]) -> Iterator[dict[str, list[Decimal]]]:
    """The numbers under `keys` in each hand of a file that housesim wrote, with one field to a line."""
    hand: dict[str, list[Decimal]] = {}
    with path.open(encoding="utf-8") as file:
        for line in file:
            key, _, value = line.partition(" = ")
            if key in keys:
                hand[key] = list(map(Decimal, _NUMBER.findall(value)))
            elif line.startswith("[") and hand:
                yield hand
                hand = {}
    if hand:
        yield hand
