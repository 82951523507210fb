"""How each kind of player plays, as a few parameters that a config can change."""

from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction
from functools import partial
from typing import Annotated

from housesim.config.fields import Rate, Section, from_text, one_of, written_as
from housesim.core.numbers import parse_rate, percent_text
from housesim.core.words import squash


class BuiltInStyle(StrEnum):
    TIGHT = "tight"
    LOOSE = "loose"
    PASSIVE = "passive"
    AGGRESSIVE = "aggressive"
    RANDOM = "random"


class StyleSettings(Section):
    based_on: Annotated[BuiltInStyle, one_of(BuiltInStyle)] | None = None
    plays: Rate | None = None
    raises: Rate | None = None
    aggression: Rate | None = None
    bluffs: Rate | None = None
    stickiness: Rate | None = None
    bet_size: Annotated[Fraction, from_text(partial(parse_rate, maximum=10)), written_as(percent_text)] | None = None


PARAMETERS = ("plays", "raises", "aggression", "bluffs", "stickiness", "bet_size")

_PERCENTAGES = {
    BuiltInStyle.TIGHT: (35, 23, 70, 16, 2, 60),
    BuiltInStyle.LOOSE: (44, 13, 55, 12, 10, 60),
    BuiltInStyle.PASSIVE: (34, 5, 25, 3, 12, 50),
    BuiltInStyle.AGGRESSIVE: (38, 30, 90, 30, 4, 80),
}


def style_parameters(name: str, overrides: Mapping[str, StyleSettings]) -> dict[str, Fraction] | None:
    """The parameters of a built-in or user-made style; None for one that plays at random."""
    own = overrides.get(squash(name), StyleSettings())
    base = own.based_on or (BuiltInStyle(squash(name)) if squash(name) in list(BuiltInStyle) else BuiltInStyle.TIGHT)
    if base is BuiltInStyle.RANDOM:
        return None
    defaults = {key: Fraction(percent, 100) for key, percent in zip(PARAMETERS, _PERCENTAGES[base], strict=True)}
    return defaults | {key: value for key, value in own if key in PARAMETERS and value is not None}
