"""The keys of a Three Card Poker config."""

from enum import StrEnum
from fractions import Fraction
from typing import Annotated, Any, ClassVar

from pydantic import model_serializer, model_validator

from housesim.config.fields import OR_NONE, Amount, Flag, Rate, from_text, one_of, whole_number, written_as
from housesim.config.section import Section
from housesim.config.settings import GameSettings
from housesim.core.cards import RANK_NAMES, RANKS, format_ranks, parse_ranks
from housesim.core.money import Rounding
from housesim.core.words import choose_member, quoted, squash
from housesim.games.three_card_poker.hands import HAND_SIZE, Ranking, all_hands, ranking_of
from housesim.games.three_card_poker.paytables import Paytables

GAME = "three-card-poker"
MOST_SEATS = 7


class Ties(StrEnum):
    PUSH = "push"
    PLAYER = "player"


class FoldRule(StrEnum):
    STAYS = "stays"
    FORFEITED = "forfeited"


class NamedStrategy(StrEnum):
    OPTIMAL = "optimal"
    MIMIC_DEALER = "mimic-dealer"
    ALWAYS_PLAY = "always-play"
    HOLE_CARD = "hole-card"


def _parse_unsuited_hand(text: str) -> Ranking:
    ranks = parse_ranks(text)
    if len(ranks) != HAND_SIZE:
        raise ValueError(f"{quoted(text)} is not three ranks; write the weakest hand, as in Q-6-4 or 8-8-2")
    return ranking_of(ranks, suited=False)


def parse_qualifier(text: str) -> Ranking:
    """The weakest hand that qualifies, from a high card (`Q`, `queen high`), three ranks or `always`."""
    word = squash(text).removesuffix("orbetter").removesuffix("high")
    rankings = all_hands().rankings
    if word == "always":
        return rankings[0]
    try:
        ranks = (RANK_NAMES.index(word),) if word in RANK_NAMES else parse_ranks(word)
        if len(ranks) == 1:
            return next(ranking for ranking in rankings if ranking[1][0] >= ranks[0])
        return _parse_unsuited_hand(word)
    except ValueError:
        raise ValueError(f"{quoted(text)} is no qualifier; write a high card (Q), a hand (Q-6-4) or always") from None


def qualifying_high_card(qualifier: Ranking) -> int | None:
    """The rank that names `qualifier`, if it is the weakest hand with that high card."""
    high = qualifier[1][0]
    return high if qualifier == parse_qualifier(RANKS[high]) else None


def _write_qualifier(qualifier: Ranking) -> str:
    high = qualifying_high_card(qualifier)
    return format_ranks(qualifier[1]) if high is None else RANKS[high]


def _parse_strategy_name(text: str) -> NamedStrategy:
    try:
        _parse_unsuited_hand(text)
    except ValueError:
        return choose_member(text, NamedStrategy)
    raise ValueError(f"{quoted(text)} is a hand, not a strategy; write {{play_from: {text.strip()}}}")


UnsuitedHand = Annotated[Ranking, from_text(_parse_unsuited_hand)]
Qualifier = Annotated[Ranking, from_text(parse_qualifier), written_as(_write_qualifier)]


class OnFold(Section):
    pair_plus: Annotated[FoldRule, one_of(FoldRule)] = FoldRule.STAYS
    six_card_bonus: Annotated[FoldRule, one_of(FoldRule)] = FoldRule.STAYS
    prime: Annotated[FoldRule, one_of(FoldRule)] = FoldRule.STAYS
    progressive: Annotated[FoldRule, one_of(FoldRule)] = FoldRule.STAYS

    def of(self, wager: str) -> FoldRule:
        rule: FoldRule = getattr(self, wager)
        return rule


class Limit(Section):
    min: Annotated[Amount | None, OR_NONE] = None
    max: Annotated[Amount | None, OR_NONE] = None


class Limits(Section):
    ante: Limit = Limit()
    pair_plus: Limit = Limit()
    six_card_bonus: Limit = Limit()
    prime: Limit = Limit()

    advice: ClassVar = {
        "play": "the Play equals the Ante, so set the limits of ante",
        "progressive": "it is a fixed bet, so set rules.progressive.bet",
    }


class PayoutRounding(Section):
    direction: Annotated[Rounding, one_of(Rounding)] = Rounding.DOWN
    to: Amount = 1


class Envy(Section):
    jackpot: Amount = 0
    mini_royal: Amount = 0


class ProgressiveRules(Section):
    bet: Amount = 0
    seed: Amount = 0
    contribution: Rate | None = None
    meter: Annotated[Amount | None, OR_NONE] = None
    envy: Envy = Envy()

    @property
    def added_per_bet(self) -> int:
        return int(self.bet * (self.contribution or 0))


class Rules(Section):
    dealer_qualifies: Qualifier = parse_qualifier("Q")
    ties: Annotated[Ties, one_of(Ties)] = Ties.PUSH
    on_fold: OnFold = OnFold()
    pair_plus_alone: Flag = True
    limits: Limits = Limits()
    rounding: PayoutRounding = PayoutRounding()
    payout_cap: Annotated[Amount | None, OR_NONE] = None
    progressive: Annotated[ProgressiveRules | None, OR_NONE] = None


class Strategy(Section):
    """Written as a name, or as `{play_from: Q-6-4}`."""

    name: Annotated[NamedStrategy | None, from_text(_parse_strategy_name)] = None
    play_from: UnsuitedHand | None = None

    advice: ClassVar = {"threshold": "write play_from"}

    @model_validator(mode="before")
    @classmethod
    def _text_is_a_name(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) and value else value

    @model_validator(mode="after")
    def _is_one_strategy(self) -> "Strategy":
        if self.name and self.play_from:
            raise ValueError("has both a name and play_from; keep one")
        return self

    @model_serializer
    def _as_written(self) -> Any:
        return {"play_from": format_ranks(self.play_from[1])} if self.play_from else self.name or NamedStrategy.OPTIMAL


class SeatBets(Section):
    ante: Amount = 0
    pair_plus: Amount = 0
    six_card_bonus: Amount = 0
    prime: Amount = 0
    progressive: Amount = 0

    advice: ClassVar = {
        "play": "the Play always equals the Ante and is placed by the strategy, so remove it",
        "antebonus": "the Ante Bonus is a prize on the Ante, not a bet, so remove it",
    }

    @property
    def placed(self) -> dict[str, int]:
        return {name: units for name, units in self if units}


class Seat(Section):
    bets: SeatBets = SeatBets()
    strategy: Strategy = Strategy()
    mistaken_folds: Rate = Fraction(0)
    count: Annotated[int, whole_number(1, 1000)] = 1


class Settings(GameSettings):
    rules: Rules = Rules()
    paytables: Paytables = Paytables()
    seats: tuple[Seat, ...] = ()
