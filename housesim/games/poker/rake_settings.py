"""The keys that say what the house takes: the rake, and the jackpot drop."""

from enum import StrEnum
from fractions import Fraction
from typing import Annotated, Any, ClassVar

from pydantic import PlainSerializer, PlainValidator, SerializationInfo, ValidationInfo

from housesim.cards.deck import format_ranks, parse_ranks
from housesim.config.fields import (
    OR_NONE,
    Amount,
    Flag,
    Percent,
    Section,
    from_text,
    one_of,
    parse_amount,
    whole_number,
    write_amount,
    written_as,
)
from housesim.core.numbers import parse_count
from housesim.core.words import quoted, squash
from housesim.games.poker.kernel.state import MOST_PLAYERS

_WEAKEST_OF_CATEGORY = {"fullhouse": "22233", "fourofakind": "22223", "quads": "22223"}


class RakeMethod(StrEnum):
    PERCENTAGE = "percentage"
    INCREMENTAL = "incremental"
    PER_HAND = "per-hand"
    TIME = "time"


class RakeRounding(StrEnum):
    DOWN = "down"
    HALF_UP = "half-up"
    HALF_EVEN = "half-even"


class TakenFrom(StrEnum):
    MAIN_POT = "main-pot"
    EACH_POT = "each-pot"


def _parse_caps(value: object, info: ValidationInfo) -> dict[int, int]:
    """One amount, or an amount from each number of players up."""
    if not isinstance(value, dict):
        return {2: parse_amount(value, info)}
    if not value:
        raise ValueError("is empty; write an amount, or one from each number of players, as in {2: 1, 5: 4}")
    try:
        players = [parse_count(key.removesuffix("plus"), 2, MOST_PLAYERS) for key in value]
    except ValueError:
        raise ValueError(
            f"each key is the fewest players for its cap, from 2 to {MOST_PLAYERS}; write {{2: 1, 5: 4}}"
        ) from None
    return dict(sorted(zip(players, (parse_amount(amount, info) for amount in value.values()), strict=True)))


def _write_caps(caps: dict[int, int], info: SerializationInfo) -> Any:
    written = {str(players): write_amount(units, info) for players, units in caps.items()}
    return written["2"] if list(caps) == [2] else written


def _parse_bad_beat(text: str) -> tuple[int, ...]:
    try:
        ranks = parse_ranks(_WEAKEST_OF_CATEGORY.get(squash(text), text))
    except ValueError:
        ranks = ()
    if len(ranks) != 5 or len(set(ranks)) == 1:
        raise ValueError(f"{quoted(text)} is no hand; write five ranks (A-A-A-J-J), full house or four of a kind")
    return ranks


Caps = Annotated[dict[int, int], PlainValidator(_parse_caps), PlainSerializer(_write_caps)]


class RakeStep(Section):
    pot: Amount = 0
    take: Amount = 0


class RakeSettings(Section):
    method: Annotated[RakeMethod, one_of(RakeMethod)] = RakeMethod.PERCENTAGE
    percent: Percent | None = None
    round_down_to: Amount | None = None
    rounding: Annotated[RakeRounding, one_of(RakeRounding)] | None = None
    steps: tuple[RakeStep, ...] | None = None
    cap: Annotated[Caps | None, OR_NONE] = None
    fee: Amount | None = None
    minutes: Annotated[int, whole_number(1, 1440)] | None = None
    no_flop_no_drop: Flag = False
    taken_from: Annotated[TakenFrom, one_of(TakenFrom)] = TakenFrom.MAIN_POT

    advice: ClassVar = {"caps": "write cap, with an amount from each number of players, as in {2: 1, 5: 4}"}

    def cap_for(self, players: int) -> int | None:
        if self.cap is None:
            return None
        return self.cap[max((fewest for fewest in self.cap if fewest <= players), default=min(self.cap))]


class JackpotShares(Section):
    loser: Percent = Fraction(1, 2)
    winner: Percent = Fraction(1, 4)
    table: Percent = Fraction(1, 4)
    house: Percent = Fraction(0)


class JackpotSettings(Section):
    drop: Amount = 0
    min_pot: Amount = 0
    bad_beat: Annotated[tuple[int, ...], from_text(_parse_bad_beat), written_as(format_ranks)] = _parse_bad_beat(
        "quads"
    )
    both_cards_play: Flag = False
    shares: JackpotShares = JackpotShares()
