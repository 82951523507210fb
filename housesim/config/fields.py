"""The building blocks of a config's schema: its kinds of value, and the base of every group of keys.

Each value is read from text, and written back as text that reads the same.
"""

import re
import unicodedata
from collections.abc import Callable
from enum import StrEnum
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, ClassVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    SerializationInfo,
    ValidationInfo,
    model_validator,
)

from housesim.config.tree import LONGEST_TEXT, NOTHING
from housesim.core.money import Currency, parse_currency
from housesim.core.numbers import parse_count, parse_rate, percent_text
from housesim.core.odds import format_odds, parse_odds
from housesim.core.words import choose, choose_member, quoted, squash

_FLAGS = {"true": True, "false": False, "yes": True, "no": False, "on": True, "off": False}


def from_text(parser: Callable[[str], Any]) -> PlainValidator:
    """A validator that reads a key's text with `parser`."""
    return PlainValidator(lambda value: parser(single(value)))


def one_of(choices: type[StrEnum]) -> BeforeValidator:
    """A validator that reads a member of `choices`, in any case or spacing."""
    return BeforeValidator(lambda value: choose_member(single(value), choices))


def whole_number(minimum: int, maximum: int) -> PlainValidator:
    """A validator that reads a whole number within these bounds."""
    return from_text(partial(parse_count, minimum=minimum, maximum=maximum))


def written_as(formatter: Callable[[Any], object]) -> PlainSerializer:
    """A serializer that writes a value into a resolved config with `formatter`."""
    return PlainSerializer(lambda value: formatter(value))


def single(value: object) -> str:
    """A key's text. Raises ValueError for a list or a group of keys."""
    if not isinstance(value, str):
        raise ValueError("takes one value, not a list or a group of keys; write it after the colon")
    return value


def parse_text(text: str) -> str:
    """Read a short line of printable text, such as a name."""
    words = " ".join(text.split())
    if len(words) > LONGEST_TEXT:
        raise ValueError(f"{quoted(words)} is too long; keep it to {LONGEST_TEXT} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in words):
        raise ValueError(f"{quoted(words)} holds a control character; delete it")
    return words


def parse_flag(text: str) -> bool:
    """Read `true` or `false`, or another common word for either."""
    return choose(text, _FLAGS)


def _parse_percent(text: str) -> Fraction:
    """Under a key that says it is a percentage, the sign may be left out."""
    return parse_rate(text if not text or text.rstrip().endswith("%") else f"{text}%")


def _parse_plain_percent(text: str) -> Fraction:
    if re.fullmatch(r"0?\.\d*[1-9]\d*", text.strip()):
        raise ValueError(f"{quoted(text)} may be a fraction or a percentage; write it with its % sign")
    return _parse_percent(text)


def parse_amount(value: object, info: ValidationInfo) -> int:
    """Read an amount of money in the config's currency, as a count of its smallest unit."""
    assert isinstance(info.context, Currency)
    return info.context.parse(single(value))


def write_amount(units: int, info: SerializationInfo) -> str:
    """Write an amount of money for a resolved config, such as `2.50`."""
    assert isinstance(info.context, Currency)
    return f"{info.context.decimal(units):f}"


OR_NONE = BeforeValidator(lambda value: None if isinstance(value, str) and value.lower() in NOTHING else value)

Text = Annotated[str, from_text(parse_text)]
Flag = Annotated[bool, from_text(parse_flag)]
Amount = Annotated[int, PlainValidator(parse_amount), PlainSerializer(write_amount)]
Odds = Annotated[Fraction, from_text(parse_odds), written_as(format_odds)]
Rate = Annotated[Fraction, from_text(parse_rate), written_as(percent_text)]
Percent = Annotated[Fraction, from_text(_parse_percent), written_as(percent_text)]
PlainPercent = Annotated[Fraction, from_text(_parse_plain_percent), written_as(percent_text)]
"""A percentage under a key whose name does not say so, where 0.5 could well mean a half."""
CurrencyCode = Annotated[Currency, from_text(parse_currency), written_as(lambda currency: currency.code)]


class Section(BaseModel):
    """A group of keys, each accepted in any case or spacing."""

    model_config = ConfigDict(frozen=True, extra="forbid", alias_generator=squash)

    advice: ClassVar[dict[str, str]] = {}
    """What to say about keys that do not exist but that people are likely to try."""

    @model_validator(mode="before")
    @classmethod
    def _empty_means_defaults(cls, value: object) -> object:
        return {} if value == "" else value
