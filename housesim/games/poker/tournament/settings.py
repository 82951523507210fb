"""The keys under `tournament:`."""

import math
from fractions import Fraction
from functools import partial
from typing import Annotated, ClassVar

from pydantic import PlainSerializer, PlainValidator, SerializationInfo, ValidationInfo, model_validator

from housesim.config.fields import (
    OR_NONE,
    Amount,
    Percent,
    Section,
    from_text,
    parse_amount,
    whole_number,
    write_amount,
    written_as,
)
from housesim.core.money import Currency
from housesim.core.numbers import parse_rate, percent_text
from housesim.core.words import quoted
from housesim.games.poker.kernel.state import MAX_PLAYERS

CHIPS = Currency("chips", places=0)
MAX_ENTRANTS = 100_000
LEVEL_AMOUNTS = (
    "small_blind",
    "big_blind",
    "button_blind",
    "ante",
    "big_blind_ante",
    "bring_in",
    "small_bet",
    "big_bet",
)

_MINUTES_IN_A_DAY = 24 * 60
_USUAL_ENTRIES_IN_A_RUN = 100_000

Chips = Annotated[int, whole_number(0, 10**9)]
Minutes = Annotated[int, whole_number(1, _MINUTES_IN_A_DAY)]


def _parse_fee(value: object, info: ValidationInfo) -> Fraction | int:
    return parse_rate(value) if isinstance(value, str) and value.rstrip().endswith("%") else parse_amount(value, info)


def _write_fee(fee: Fraction | int, info: SerializationInfo) -> str:
    return percent_text(fee) if isinstance(fee, Fraction) else write_amount(fee, info)


class LevelSettings(Section):
    """One entry under `levels:`: a level's blinds, antes and bets in chips, and its length."""

    small_blind: Chips = 0
    big_blind: Chips = 0
    button_blind: Chips = 0
    ante: Chips = 0
    big_blind_ante: Chips = 0
    bring_in: Chips = 0
    small_bet: Chips = 0
    big_bet: Chips = 0
    minutes: Minutes | None = None
    break_minutes: Annotated[int, whole_number(0, _MINUTES_IN_A_DAY)] | None = None
    """The length of the break after the level."""

    advice: ClassVar = {"straddle": "a tournament has no straddle", "level": "levels are numbered by their order"}

    @model_validator(mode="before")
    @classmethod
    def _read_short_form(cls, value: object) -> object:
        if not isinstance(value, str) or not value:
            return value
        if not 2 <= len(parts := value.split("/")) <= 3:
            raise ValueError(f"{quoted(value)} is no level; write 100/200, or 100/200/25 with an ante")
        return dict(zip(("smallblind", "bigblind", "ante"), parts, strict=False))

    @property
    def amounts(self) -> dict[str, int]:
        """The level's blinds, antes and bets that are not zero, by key."""
        return {name: chips for name in LEVEL_AMOUNTS if (chips := getattr(self, name))}


class Prize(Section):
    """One entry under `prizes:`: a share of the prize pool, for one place or several."""

    share: Percent = Fraction(0)
    count: Annotated[int, whole_number(1, MAX_ENTRANTS)] = 1
    """How many places each get that share."""

    @model_validator(mode="before")
    @classmethod
    def _read_short_form(cls, value: object) -> object:
        return {"share": value} if isinstance(value, str) and value else value


class Breaks(Section):
    """The keys under `breaks:`: a break of so many `minutes` after `every` so many levels."""

    every: Annotated[int, whole_number(1, 1000)] = 2
    minutes: Minutes = 15


class ReEntry(Section):
    """The keys under `re_entry:`: until when and how often a busted player may re-enter, and the chance they do."""

    until_level: Annotated[int, whole_number(1, 1000)] | None = None
    most: Annotated[int, whole_number(1, 100)] = 1
    chance: Percent = Fraction(1)


class TournamentSettings(Section):
    """The keys under `tournament:`. Money is in the currency's smallest unit, and stacks and blinds are in chips."""

    entrants: Annotated[int, whole_number(2, MAX_ENTRANTS)] | None = None
    entry: Amount | None = None
    fee: Annotated[Fraction | int, PlainValidator(_parse_fee), PlainSerializer(_write_fee)] = 0
    guarantee: Annotated[Amount | None, OR_NONE] = None
    prizes: tuple[Prize, ...] = ()
    round_prizes_to: Amount = 1
    re_entry: Annotated[ReEntry | None, OR_NONE] = None
    starting_chips: Annotated[int, whole_number(1, 10**9)] | None = None
    smallest_chip: Annotated[int, whole_number(1, 10**9)] | None = None
    table_size: Annotated[int, whole_number(2, MAX_PLAYERS)] | None = None
    hands_per_hour: Annotated[int, whole_number(1, 10_000)] = 30
    level_minutes: Minutes | None = None
    breaks: Annotated[Breaks | None, OR_NONE] = None
    levels: tuple[LevelSettings, ...] = ()
    growth: Annotated[Fraction, from_text(partial(parse_rate, maximum=10)), written_as(percent_text)] = Fraction(1, 4)
    short_stack: Annotated[int, whole_number(0, 100)] = 12

    advice: ClassVar = {
        "buyin": "what a player pays, fee included, is the entry",
        "rake": "what the house keeps of an entry is the fee",
        "payouts": "the ladder is called prizes",
        "blinds": "they are listed under levels",
    }

    @property
    def field_size(self) -> int:
        """The number of entrants, without re-entries."""
        return self.entrants or 0

    @property
    def usual_events(self) -> int:
        """The default length of a run, in events: about 100,000 entries in all."""
        return min(10_000, max(10, _USUAL_ENTRIES_IN_A_RUN // max(1, self.field_size)))

    @property
    def fee_per_entry(self) -> int:
        """The house's fee from one entry. A percentage is rounded down to the currency's smallest unit."""
        return math.floor(self.fee * (self.entry or 0)) if isinstance(self.fee, Fraction) else self.fee

    @property
    def shares(self) -> list[Fraction]:
        """Each paid place's share of the prize pool, from first place down."""
        return [prize.share for prize in self.prizes for _ in range(prize.count)]

    @property
    def chip(self) -> int:
        """The smallest chip in play. By default it is the largest that makes every amount."""
        amounts = (chips for level in self.levels for chips in level.amounts.values())
        return self.smallest_chip or math.gcd(self.starting_chips or 0, *amounts) or 1

    def overlay(self, entries: int) -> int:
        """What the house must add to meet the guarantee, with so many entries."""
        return max(0, (self.guarantee or 0) - self._paid_in(entries))

    def prize_pool(self, entries: int) -> int:
        """The prize pool with so many entries: the entries less their fees, plus any overlay."""
        return self._paid_in(entries) + self.overlay(entries)

    def _paid_in(self, entries: int) -> int:
        return entries * ((self.entry or 0) - self.fee_per_entry)
