"""The keys under `tournament:`."""

import math
from fractions import Fraction
from functools import partial
from typing import Annotated, ClassVar, NamedTuple

from pydantic import PlainSerializer, PlainValidator, SerializationInfo, ValidationInfo, model_validator

from housesim.config.fields import (
    OR_NONE,
    Amount,
    Flag,
    Percent,
    PlainPercent,
    Section,
    from_text,
    parse_amount,
    whole_number,
    write_amount,
    written_as,
)
from housesim.core.money import Currency
from housesim.core.numbers import parse_count, parse_rate, percent_text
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


def _parse_entrants(text: str) -> Fraction | int:
    return parse_rate(text) if text.rstrip().endswith("%") else parse_count(text, 1, MAX_ENTRANTS)


def _write_entrants(entrants: Fraction | int) -> str | int:
    return percent_text(entrants) if isinstance(entrants, Fraction) else entrants


def _part_of(whole: int, part: Fraction | int) -> int:
    """A number that was written as itself, or as a percentage of `whole`, which is rounded down."""
    return math.floor(part * whole) if isinstance(part, Fraction) else part


Fee = Annotated[Fraction | int, PlainValidator(_parse_fee), PlainSerializer(_write_fee)]
LevelNumber = Annotated[int, whole_number(1, 1000)]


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

    until_level: LevelNumber | None = None
    most: Annotated[int, whole_number(1, 100)] = 1
    chance: Percent = Fraction(1)


class LateRegistration(Section):
    """The keys under `late_registration:`: its last level, and how many of the entrants use it."""

    until_level: LevelNumber | None = None
    entrants: Annotated[Fraction | int, from_text(_parse_entrants), written_as(_write_entrants)] | None = None

    advice: ClassVar = {"chance": "say how many come late, as in 'entrants: 25%'"}


class AddOn(Section):
    """The keys under `add_on:`: when more chips are sold, for how much, and who buys them. `cost` includes `fee`."""

    after_level: LevelNumber | None = None
    cost: Amount | None = None
    fee: Fee = 0
    chips: Annotated[int, whole_number(1, 10**9)] | None = None
    chance: PlainPercent = Fraction(1)
    max_stack: Annotated[Annotated[int, whole_number(1, 10**12)] | None, OR_NONE] = None

    advice: ClassVar = {
        "price": "what a player pays, fee included, is the cost",
        "untillevel": "an add-on is sold once; write after_level",
    }

    @property
    def fee_each(self) -> int:
        """The house's fee from one add-on."""
        return _part_of(self.cost or 0, self.fee)


class Bounty(Section):
    """The keys under `bounty:`: the part of each entry that goes on the player's head, and how a knockout pays it."""

    amount: Amount | None = None
    cash_share: PlainPercent = Fraction(1)
    """The part that a knockout pays at once. The rest goes on the winner's head, which makes it progressive."""
    high_hand_only: Flag = False
    counts_toward_guarantee: Flag = False

    advice: ClassVar = {"progressive": "write the part that a knockout pays at once, as in 'cash_share: 50%'"}

    @model_validator(mode="before")
    @classmethod
    def _read_short_form(cls, value: object) -> object:
        return {"amount": value} if isinstance(value, str) and value else value


class Payment(NamedTuple):
    """Where the money for one entry or one add-on goes."""

    prize_pool: int
    bounty: int
    staff_fee: int
    fee: int


class EventMoney(NamedTuple):
    """The amounts of one event that are not in proportion to its entries and add-ons."""

    withheld: int
    """The staff's percentage of the pool."""
    overlay: int
    prize_pool: int
    take: int
    """The house's fees less the overlay."""


class TournamentSettings(Section):
    """The keys under `tournament:`. Money is in the currency's smallest unit, and stacks and blinds are in chips."""

    entrants: Annotated[int, whole_number(2, MAX_ENTRANTS)] | None = None
    entry: Amount | None = None
    fee: Fee = 0
    staff_fee: Annotated[Fee | None, OR_NONE] = None
    bounty: Annotated[Bounty | None, OR_NONE] = None
    guarantee: Annotated[Amount | None, OR_NONE] = None
    prizes: tuple[Prize, ...] = ()
    round_prizes_to: Amount = 1
    re_entry: Annotated[ReEntry | None, OR_NONE] = None
    late_registration: Annotated[LateRegistration | None, OR_NONE] = None
    add_on: Annotated[AddOn | None, OR_NONE] = None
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
        "knockout": "the prize for a knockout is the bounty",
        "rebuy": "a player who busts and buys in again makes a re_entry",
    }

    @property
    def field_size(self) -> int:
        """The number of entrants, with those who register late and without re-entries."""
        return self.entrants or 0

    @property
    def usual_events(self) -> int:
        """The default length of a run, in events: about 100,000 entries in all."""
        return min(10_000, max(10, _USUAL_ENTRIES_IN_A_RUN // max(1, self.field_size)))

    @property
    def fee_per_entry(self) -> int:
        """The house's fee from one entry. A percentage is rounded down to the currency's smallest unit."""
        return _part_of(self.entry or 0, self.fee)

    @property
    def late_entrants(self) -> int:
        """How many of the entrants register late."""
        return _part_of(self.field_size, self.late_registration.entrants or 0) if self.late_registration else 0

    @property
    def staff_share(self) -> Fraction:
        """The staff's share of the pool. It is zero if their fee is an amount from each entry."""
        return self.staff_fee if isinstance(self.staff_fee, Fraction) else Fraction(0)

    @property
    def entry_payment(self) -> Payment:
        """Where one entry goes, whether it is on time, late or a re-entry."""
        bounty = self.bounty.amount or 0 if self.bounty else 0
        staff_fee = self.staff_fee if isinstance(self.staff_fee, int) else 0
        fee = self.fee_per_entry
        return Payment((self.entry or 0) - bounty - staff_fee - fee, bounty, staff_fee, fee)

    @property
    def add_on_payment(self) -> Payment:
        """Where the cost of one add-on goes."""
        add_on = self.add_on or AddOn()
        return Payment((add_on.cost or 0) - add_on.fee_each, 0, 0, add_on.fee_each)

    @property
    def add_on_chips(self) -> int:
        """The chips in one add-on, or zero if none is sold."""
        return self.add_on.chips or 0 if self.add_on else 0

    @property
    def shares(self) -> list[Fraction]:
        """Each paid place's share of the prize pool, from first place down."""
        return [prize.share for prize in self.prizes for _ in range(prize.count)]

    @property
    def chip(self) -> int:
        """The smallest chip in play. By default it is the largest that makes every amount."""
        amounts = (chips for level in self.levels for chips in level.amounts.values())
        return self.smallest_chip or math.gcd(self.starting_chips or 0, self.add_on_chips, *amounts) or 1

    def money(self, entries: int, add_ons: int = 0) -> EventMoney:
        """The money of an event with so many entries and add-ons. The guarantee is of what the staff's share leaves."""
        entry, add_on = self.entry_payment, self.add_on_payment
        collected = entries * entry.prize_pool + add_ons * add_on.prize_pool
        withheld = _part_of(collected, self.staff_share)
        bounties = entries * entry.bounty if self.bounty and self.bounty.counts_toward_guarantee else 0
        overlay = max(0, (self.guarantee or 0) - (collected - withheld) - bounties)
        fees = entries * entry.fee + add_ons * add_on.fee
        return EventMoney(withheld, overlay, collected - withheld + overlay, fees - overlay)
