"""The keys of a poker config, and the defaults that follow from them: rake, jackpot, player styles and the table."""

from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, SerializationInfo, ValidationInfo

from housesim.cards.deck import format_ranks, parse_ranks
from housesim.config.fields import (
    OR_NONE,
    Amount,
    Flag,
    Percent,
    Rate,
    Section,
    Text,
    from_text,
    one_of,
    parse_amount,
    whole_number,
    write_amount,
    written_as,
)
from housesim.config.settings import GameSettings
from housesim.core.numbers import parse_count, parse_rate, percent_text
from housesim.core.words import choose, quoted, squash
from housesim.games.poker.kernel.state import MAX_PLAYERS, MAX_VARIANTS
from housesim.games.poker.tournament.settings import CHIPS, LevelSettings, TournamentSettings
from housesim.games.poker.variants import GAMES, HORSE, Betting, Variant

_WEAKEST_OF_CATEGORY = {"fullhouse": "22233", "fourofakind": "22223", "quads": "22223"}

GAME = "poker"
LARGEST_AMOUNT_IN_UNITS = 10**9

CASH_KEYS = ("stakes", "chip", "buy_in", "table", "rake", "jackpot")
"""The config keys that only a cash table uses, and a tournament does not."""

# In big blinds.
_USUAL_BUY_IN, _MIN_BUY_IN = 100, 20


class RakeMethod(StrEnum):
    """How the house charges: a percentage of the pot, steps by pot size, a fee per hand, or a time charge."""

    PERCENTAGE = "percentage"
    INCREMENTAL = "incremental"
    PER_HAND = "per-hand"
    TIME = "time"


class RakeRounding(StrEnum):
    """How a percentage rake is rounded."""

    DOWN = "down"
    HALF_UP = "half-up"
    HALF_EVEN = "half-even"


class TakenFrom(StrEnum):
    """Which pots the rake comes from: the main pot first, or each pot in proportion."""

    MAIN_POT = "main-pot"
    EACH_POT = "each-pot"


def _parse_caps(value: object, info: ValidationInfo) -> dict[int, int]:
    """Read `cap`: one amount, or an amount from each number of players up."""
    if not isinstance(value, dict):
        return {2: parse_amount(value, info)}
    if not value:
        raise ValueError("is empty; write an amount, or one from each number of players, as in {2: 1, 5: 4}")
    try:
        players = [parse_count(key.removesuffix("plus"), 2, MAX_PLAYERS) for key in value]
    except ValueError:
        raise ValueError(
            f"each key is the fewest players for its cap, from 2 to {MAX_PLAYERS}; write {{2: 1, 5: 4}}"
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
    """One step of an incremental rake: `take` more is raked once the pot reaches `pot`."""

    pot: Amount = 0
    take: Amount = 0


class RakeSettings(Section):
    """The keys under `rake:`. Which of them apply depends on the `method`."""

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
        """The maximum rake when so many players are dealt in, or None if there is no cap."""
        if self.cap is None:
            return None
        return self.cap[max((fewest for fewest in self.cap if fewest <= players), default=min(self.cap))]


class JackpotShares(Section):
    """The shares of the jackpot fund that a bad beat pays to its loser, its winner, the other players and the house."""

    loser: Percent = Fraction(1, 2)
    winner: Percent = Fraction(1, 4)
    table: Percent = Fraction(1, 4)
    house: Percent = Fraction(0)


class JackpotSettings(Section):
    """The keys under `jackpot:`, for a bad beat jackpot. `bad_beat` is the ranks of the weakest qualifying hand."""

    drop: Amount = 0
    min_pot: Amount = 0
    bad_beat: Annotated[tuple[int, ...], from_text(_parse_bad_beat), written_as(format_ranks)] = _parse_bad_beat(
        "quads"
    )
    both_cards_play: Flag = False
    shares: JackpotShares = JackpotShares()


class BuiltInStyle(StrEnum):
    """The styles of simulated player that need no definition in a config."""

    TIGHT = "tight"
    LOOSE = "loose"
    PASSIVE = "passive"
    AGGRESSIVE = "aggressive"
    RANDOM = "random"


class StyleSettings(Section):
    """One entry under `styles:`. A parameter that is left out comes from the style that it is `based_on`."""

    based_on: Annotated[BuiltInStyle, one_of(BuiltInStyle)] | None = None
    plays: Rate | None = None
    raises: Rate | None = None
    aggression: Rate | None = None
    bluffs: Rate | None = None
    stickiness: Rate | None = None
    bet_size: Annotated[Fraction, from_text(partial(parse_rate, maximum=10)), written_as(percent_text)] | None = None


_STYLE_PARAMETERS = ("plays", "raises", "aggression", "bluffs", "stickiness", "bet_size")
_STYLE_PERCENTS = {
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
    defaults = {
        key: Fraction(percent, 100) for key, percent in zip(_STYLE_PARAMETERS, _STYLE_PERCENTS[base], strict=True)
    }
    return defaults | {key: value for key, value in own if key in _STYLE_PARAMETERS and value is not None}


def _parse_variants(value: Any) -> tuple[Variant, ...]:
    names = value if isinstance(value, list) else [value]
    if not names or not all(isinstance(name, str) for name in names):
        raise ValueError("takes a name or a list of names; write holdem, or [holdem, razz]")
    variants = tuple(variant for name in names for variant in choose(name, GAMES))
    if len(variants) > MAX_VARIANTS:
        raise ValueError(f"a mixed game has at most {MAX_VARIANTS} variants; remove some")
    return variants


def _write_variants(variants: tuple[Variant, ...]) -> Any:
    return next((name for name, game in GAMES.items() if game == variants), [variant.name for variant in variants])


class Stakes(Section):
    """The keys under `stakes:`: the forced bets, and the bet sizes of a limit game. Zero means not used."""

    small_blind: Amount = 0
    big_blind: Amount = 0
    straddle: Amount = 0
    button_blind: Amount = 0
    ante: Amount = 0
    bring_in: Amount = 0
    small_bet: Amount = 0
    big_bet: Amount = 0


class BuyIn(Section):
    """The keys under `buy_in:`: the table's minimum and maximum buy-in."""

    min: Amount | None = None
    max: Annotated[Amount | None, OR_NONE] = None


class HouseRules(Section):
    """The keys under `rules:`: the points of play on which poker rooms differ."""

    most_bets: Annotated[int, whole_number(1, 1000)] = 4
    open_pair_doubles: Flag = True
    straight_beats_three_of_a_kind: Flag = True
    hands_per_variant: Annotated[int, whole_number(1, 10_000)] = 8


class TableSettings(Section):
    """The keys under `table:`: the pace of play, and how players come and go. Stays and vacancies are in hands."""

    hands_per_hour: Annotated[int, whole_number(1, 10_000)] = 30
    mean_stay: Annotated[int, whole_number(1, 10**7)] = 200
    mean_vacancy: Annotated[int, whole_number(0, 10**7)] = 0
    rebuy_below: Amount | None = None
    sitting_hands: Annotated[int, whole_number(1_000, 10**7)] = 100_000
    """The hands in one chunk of a run. Each chunk starts at a fresh table."""


class Seat(Section):
    """One entry under `seats:`, which stands for `count` players of one style."""

    style: Text = "tight"
    count: Annotated[int, whole_number(1, 1000)] = 1
    buy_in: Amount | None = None

    advice: ClassVar = {"strategy": "a poker seat has a style", "bets": "a poker seat has a style and no bets"}


class Settings(GameSettings):
    """A whole poker config. It is a tournament if it has `tournament`, and otherwise a cash table."""

    variant: Annotated[tuple[Variant, ...], PlainValidator(_parse_variants), written_as(_write_variants)] = ()
    betting: Annotated[Betting, one_of(Betting)] | None = None
    stakes: Stakes = Stakes()
    chip: Amount = 1
    buy_in: BuyIn = BuyIn()
    rules: HouseRules = HouseRules()
    table: TableSettings = TableSettings()
    rake: Annotated[RakeSettings | None, OR_NONE] = None
    jackpot: Annotated[JackpotSettings | None, OR_NONE] = None
    styles: Annotated[dict[str, StyleSettings], BeforeValidator(lambda value: value or {})] = Field(
        default_factory=dict
    )
    seats: tuple[Seat, ...] = ()
    tournament: Annotated[TournamentSettings | None, OR_NONE] = None

    def resolved(self) -> dict[str, Any]:
        """The config with its defaults filled in.

        A config of house rules alone leaves out what an audit takes from the records, so that it means the same when it
        is read back.
        """
        config = super().resolved()
        if not self.variant:
            del config["variant"]
        if not self.seats:
            config["rules"] = {key: rule for key, rule in config["rules"].items() if key in self.rules.model_fields_set}
            if self.rake and "taken_from" not in self.rake.model_fields_set:
                config["rake"].pop("taken_from", None)
        return {key: value for key, value in config.items() if not (self.tournament and key in CASH_KEYS)}

    @property
    def usual_events(self) -> int | None:
        return self.tournament.usual_events if self.tournament else None

    def at_level(self, level: LevelSettings) -> Self:
        """The settings of a tournament's table at one level: that level's stakes, with chips as the currency."""
        assert self.tournament is not None
        stakes = Stakes().model_copy(update={key: chips for key, chips in level if key in Stakes.model_fields})
        return self.model_copy(update={"stakes": stakes, "chip": self.tournament.chip, "currency": CHIPS})

    @property
    def title(self) -> str:
        """The name of the variant or the mixed game, for a reader."""
        return "H.O.R.S.E." if self.variant == HORSE else ", ".join(variant.title for variant in self.variant)

    @property
    def each_seat(self) -> list[Seat]:
        """The entries of `seats`, repeated so that there is one for each seat."""
        return [seat for seat in self.seats for _ in range(seat.count)]

    def betting_of(self, variant: Variant) -> Betting:
        """The betting structure of one variant: the config's, or else the usual one."""
        return self.betting or (Betting.LIMIT if self.variant == HORSE else variant.bettings[0])

    def stakes_of(self, variant: Variant) -> Stakes:
        """The stakes that apply to one variant. Where a mix has stud games, the ante is theirs alone."""
        stakes = self.stakes
        small_bet = stakes.small_bet or stakes.big_blind or stakes.button_blind
        own = {"small_bet": small_bet, "big_bet": stakes.big_bet or 2 * small_bet}
        if self.betting_of(variant) is not Betting.LIMIT:
            own = {"small_bet": 0, "big_bet": 0}
        if variant.is_stud:
            own |= dict.fromkeys(("small_blind", "big_blind", "straddle", "button_blind"), 0)
        else:
            own |= {"bring_in": 0, "ante": 0 if any(each.is_stud for each in self.variant) else stakes.ante}
        return stakes.model_copy(update=own)

    @property
    def big_blind(self) -> int:
        """The big blind, which results are stated in. A stud game has no blind, so there it is the small bet."""
        has_blinds = not all(variant.is_stud for variant in self.variant)
        return self.stakes.big_blind or self.stakes.button_blind if has_blinds else self.stakes.small_bet

    @property
    def min_buy_in(self) -> int:
        """The minimum buy-in. By default it is 20 big blinds, or the maximum if that is less."""
        usual, maximum = _MIN_BUY_IN * self.big_blind, self.buy_in.max
        return min(usual, usual if maximum is None else maximum) if self.buy_in.min is None else self.buy_in.min

    def buy_in_of(self, seat: Seat) -> int:
        """What a seat buys in for: its own amount, or the maximum, or else 100 big blinds but at least the minimum."""
        return seat.buy_in or self.buy_in.max or max(self.min_buy_in, _USUAL_BUY_IN * self.big_blind)

    def rebuy_level_of(self, seat: Seat) -> int:
        """The stack below which a seat rebuys. By default it is the minimum buy-in, or half its own if less."""
        level = self.table.rebuy_below
        return max(1, min(self.min_buy_in, self.buy_in_of(seat) // 2) if level is None else level)
