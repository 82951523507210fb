"""The keys of a poker config, and the defaults that follow from them."""

from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, PlainValidator

from housesim.config.fields import OR_NONE, Amount, Flag, Section, Text, one_of, whole_number, written_as
from housesim.config.settings import GameSettings
from housesim.core.words import choose
from housesim.games.poker.kernel.state import MOST_VARIANTS
from housesim.games.poker.rake_settings import JackpotSettings, RakeSettings
from housesim.games.poker.styles import StyleSettings
from housesim.games.poker.tournament.settings import CHIPS, LevelSettings, TournamentSettings
from housesim.games.poker.variants import GAMES, HORSE, Betting, Variant

GAME = "poker"
LARGEST_AMOUNT_IN_UNITS = 10**9

CASH_KEYS = ("stakes", "chip", "buy_in", "table", "rake", "jackpot")
"""Those that a tournament has no use for."""

_USUAL_BUY_IN, _LEAST_BUY_IN = 100, 20


def _parse_variants(value: Any) -> tuple[Variant, ...]:
    names = value if isinstance(value, list) else [value]
    if not names or not all(isinstance(name, str) for name in names):
        raise ValueError("takes a name or a list of names; write holdem, or [holdem, razz]")
    variants = tuple(variant for name in names for variant in choose(name, GAMES))
    if len(variants) > MOST_VARIANTS:
        raise ValueError(f"a mixed game has at most {MOST_VARIANTS} variants; remove some")
    return variants


def _write_variants(variants: tuple[Variant, ...]) -> Any:
    return next((name for name, game in GAMES.items() if game == variants), [variant.name for variant in variants])


class Stakes(Section):
    small_blind: Amount = 0
    big_blind: Amount = 0
    straddle: Amount = 0
    button_blind: Amount = 0
    ante: Amount = 0
    bring_in: Amount = 0
    small_bet: Amount = 0
    big_bet: Amount = 0


class BuyIn(Section):
    min: Amount | None = None
    max: Annotated[Amount | None, OR_NONE] = None


class HouseRules(Section):
    most_bets: Annotated[int, whole_number(1, 1000)] = 4
    open_pair_doubles: Flag = True
    straight_beats_three_of_a_kind: Flag = True
    hands_per_variant: Annotated[int, whole_number(1, 10_000)] = 8


class TableLife(Section):
    hands_per_hour: Annotated[int, whole_number(1, 10_000)] = 30
    mean_stay: Annotated[int, whole_number(1, 10**7)] = 200
    mean_vacancy: Annotated[int, whole_number(0, 10**7)] = 0
    rebuy_below: Amount | None = None
    sitting_hands: Annotated[int, whole_number(1_000, 10**7)] = 100_000


class Seat(Section):
    style: Text = "tight"
    count: Annotated[int, whole_number(1, 1000)] = 1
    buy_in: Amount | None = None

    advice: ClassVar = {"strategy": "a poker seat has a style", "bets": "a poker seat has a style and no bets"}


class Settings(GameSettings):
    variant: Annotated[tuple[Variant, ...], PlainValidator(_parse_variants), written_as(_write_variants)] = ()
    betting: Annotated[Betting, one_of(Betting)] | None = None
    stakes: Stakes = Stakes()
    chip: Amount = 1
    buy_in: BuyIn = BuyIn()
    rules: HouseRules = HouseRules()
    table: TableLife = TableLife()
    rake: Annotated[RakeSettings | None, OR_NONE] = None
    jackpot: Annotated[JackpotSettings | None, OR_NONE] = None
    styles: Annotated[dict[str, StyleSettings], BeforeValidator(lambda value: value or {})] = Field(
        default_factory=dict
    )
    seats: tuple[Seat, ...] = ()
    tournament: Annotated[TournamentSettings | None, OR_NONE] = None

    def resolved(self) -> dict[str, Any]:
        """House rules alone leave unsaid what the records will say, so that they mean the same when read back."""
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
        """One of a tournament's tables, as a table with those stakes whose currency is chips."""
        assert self.tournament is not None
        stakes = Stakes().model_copy(update={key: chips for key, chips in level if key in Stakes.model_fields})
        return self.model_copy(update={"stakes": stakes, "chip": self.tournament.chip, "currency": CHIPS})

    @property
    def title(self) -> str:
        return "H.O.R.S.E." if self.variant == HORSE else ", ".join(variant.title for variant in self.variant)

    @property
    def each_seat(self) -> list[Seat]:
        return [seat for seat in self.seats for _ in range(seat.count)]

    def betting_of(self, variant: Variant) -> Betting:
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
        """The unit that results are stated in. A stud game has no blind, so it is the small bet."""
        has_blinds = not all(variant.is_stud for variant in self.variant)
        return self.stakes.big_blind or self.stakes.button_blind if has_blinds else self.stakes.small_bet

    @property
    def least_buy_in(self) -> int:
        usual, most = _LEAST_BUY_IN * self.big_blind, self.buy_in.max
        return min(usual, usual if most is None else most) if self.buy_in.min is None else self.buy_in.min

    def buy_in_of(self, seat: Seat) -> int:
        return seat.buy_in or self.buy_in.max or max(self.least_buy_in, _USUAL_BUY_IN * self.big_blind)

    def rebuy_level_of(self, seat: Seat) -> int:
        level = self.table.rebuy_below
        return max(1, min(self.least_buy_in, self.buy_in_of(seat) // 2) if level is None else level)
