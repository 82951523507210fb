"""The keys of a house game's config. Each bet of its definition has a paytable, limits and a fold rule."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import StrEnum
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    PlainSerializer,
    PlainValidator,
    SerializationInfo,
    ValidationInfo,
    create_model,
    model_serializer,
    model_validator,
)

from housesim.banked.bets import Bet, Limit, Line, Pay, PayKind
from housesim.banked.conditions import BOARD, PLAYER, Ties
from housesim.banked.definition import Definition
from housesim.banked.definition_reader import parse_qualifier
from housesim.banked.line_reader import parse_pay
from housesim.banked.rules import Meter, MeterRules, NamedStrategy, Rules, Seat
from housesim.cards.deck import cards_in_words, format_ranks, parse_ranks
from housesim.cards.rankings import Category, Hand, Ranking
from housesim.config.fields import (
    OR_NONE,
    Amount,
    Flag,
    Rate,
    Section,
    Text,
    from_text,
    one_of,
    single,
    whole_number,
    written_as,
)
from housesim.config.settings import GameSettings
from housesim.core.money import Currency, Rounding
from housesim.core.numbers import percent_text
from housesim.core.odds import format_odds
from housesim.core.words import choose, quoted, squash

Fields = Mapping[str, tuple[Any, Any]]
"""The type and the default of each key."""

_NAMED_WHOLE = 3
_MAX_LINKED_TABLES = 1000


class FoldRule(StrEnum):
    """What becomes of a side bet when the player folds."""

    STAYS = "stays"
    FORFEITED = "forfeited"


class _Limit(Section):
    min: Annotated[Amount | None, OR_NONE] = None
    max: Annotated[Amount | None, OR_NONE] = None


class _Rounding(Section):
    direction: Annotated[Rounding, one_of(Rounding)] = Rounding.DOWN
    to: Amount = 1


class _Meter(Section):
    seed: Annotated[Amount | None, OR_NONE] = None
    contribution: Rate | None = None
    reserve: Rate | None = None
    meter: Annotated[Amount | None, OR_NONE] = None


class Identification(Section):
    """The keys under `identification`, which head a PAR sheet and name who signs it."""

    lab: Text | None = None
    client: Text | None = None
    submission: Text | None = None
    revision: Text | None = None
    prepared_by: Text | None = None
    reviewed_by: Text | None = None


class _Strategy(Section):
    """Written as a name, or as `{play_from: Q-6-4}`."""

    advice: ClassVar = {"threshold": "write play_from"}

    @model_validator(mode="before")
    @classmethod
    def _text_is_a_name(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) and value else value

    @model_validator(mode="after")
    def _is_one_strategy(self) -> "_Strategy":
        if all(value for _, value in self):
            raise ValueError("has both a name and play_from; keep one")
        return self

    @property
    def rule(self) -> NamedStrategy | Hand:
        return next((value for _, value in self if value), NamedStrategy.OPTIMAL)

    @model_serializer
    def _as_written(self) -> Any:
        return {"play_from": hand_as_written(self.rule)} if isinstance(self.rule, Hand) else self.rule


class HouseSettings(GameSettings):
    """The config of a house game. `settings_model` adds `rules`, `paytables` and `seats` for one game."""

    identification: Identification | None = None
    side_bets: Any = None
    """This and the next are kept as they were written."""
    examples: Any = None
    _definition: Definition

    def of_game(self, definition: Definition, written: Mapping[str, Any]) -> Self:
        """With the definition that the config names, and its own `side_bets` and `examples`."""
        settings = self.model_copy(update=written)
        settings._definition = definition
        return settings

    @property
    def definition(self) -> Definition:
        """Without the config's side bets."""
        return self._definition

    def resolved(self) -> dict[str, Any]:
        """With a user's own definition in place of its path, so that the config stands alone."""
        return super().resolved() | ({"game": self._definition.as_yaml} if self._definition.is_custom else {})


def hand_as_written(hand: Hand) -> str:
    """A bound on hands, as a config gives it."""
    return format_ranks(hand.ranks) or hand.category.value


def format_pay(pay: Pay, currency: Currency) -> str:
    """What a line pays, in a form that reads back the same."""
    if pay.kind is PayKind.ODDS:
        return format_odds(pay.value)
    if pay.kind is PayKind.METER:
        return f"{percent_text(pay.value)} of {pay.meter} meter" if pay.meter else f"{percent_text(pay.value)} of meter"
    return currency.format(int(pay.value)) if pay.kind is PayKind.PRIZE else pay.kind.name.lower()


def pay_in_words(bet: Bet, line: Line, currency: Currency) -> str:
    """What a line pays, as the felt would say it."""
    assert line.pays is not None
    is_odds = line.pays.kind is PayKind.ODDS
    return (
        bet.spot.odds_in_words(line.pays.value)
        if is_odds
        else format_pay(line.pays, currency).replace("lose_", "lose ")
    )


def leading_ranks(qualifier: Hand, ranking: Ranking) -> tuple[int, ...]:
    """The ranks that name a qualifier: as few as have it for their weakest hand, such as Q or A-K.

    A hand of three cards is named whole, unless its high card is enough.
    """
    size = len(qualifier.ranks)
    shorter = (qualifier.ranks[:count] for count in range(1, size if size > _NAMED_WHOLE else 2))
    fitting = (
        each for each in shorter if min(each) >= 0 and qualifier == ranking.weakest_from(ranking.rank(each), size)
    )
    return next(fitting, qualifier.ranks)


def settings_model(definition: Definition, currency: Currency) -> type[HouseSettings]:
    """The keys that a config of this game may have."""
    standard = Rules.as_defined(definition, currency)
    placed, others = [standard.base_bet, *standard.side_bets], [*standard.main_bets, *standard.bonuses]
    others.remove(standard.base_bet)
    paytables = {
        str(bet.paytable): (Annotated[_paytable(bet) | None, OR_NONE], None) for bet in definition.bets if bet.paytable
    }
    bets = _section(
        {bet.name: (Amount, 0) for bet in placed}, {bet.name: standard.why_not_placed(bet) for bet in others}
    )
    strategy = {
        "name": (
            Annotated[NamedStrategy | None, from_text(partial(_parse_strategy_name, definition=definition))],
            None,
        ),
        "play_from": (Annotated[Hand | None, from_text(partial(_parse_weakest_played, definition=definition))], None),
    }
    playing = {
        "strategy": _with_default(_section(strategy, base=_Strategy)),
        "mistaken_folds": (Rate, Fraction(0)),
        "card_seen": (Rate | None, None),
    }
    seat = _section(
        {
            "bets": _with_default(bets),
            **(definition.drawing.seat_keys() if definition.drawing else playing),
            "count": (Annotated[int, whole_number(1, 1000)], 1),
        }
    )
    fields = {
        "rules": _with_default(_rules(standard)),
        "paytables": _with_default(_section(paytables)),
        "seats": (tuple[seat, ...], ()),  # type: ignore[valid-type]
    }
    model: type[HouseSettings] = _section(fields, base=HouseSettings)
    return model


def _section(fields: Fields, advice: Mapping[str, str] | None = None, base: type[Section] = Section) -> Any:
    model = create_model("Keys", __base__=base, **fields)  # type: ignore[call-overload]
    model.advice = {**base.advice, **{squash(key): words for key, words in (advice or {}).items()}}
    return model


def _with_default(section: type[Section]) -> tuple[Any, Any]:
    return section, section()


def _rules(standard: Rules) -> type[Section]:
    ranking, sides, unit = standard.definition.ranking, standard.side_bets, standard.base_bet

    def write_qualifier(qualifier: Hand) -> str:
        # Stored reports of three cards name the weakest hand instead.
        if (size := len(qualifier.ranks)) != _NAMED_WHOLE and qualifier == parse_qualifier("always", ranking, size):
            return "always"
        return qualifier.category.value if qualifier.is_suited else format_ranks(leading_ranks(qualifier, ranking))

    parse = partial(parse_qualifier, ranking=ranking, cards=len(standard.qualifier.ranks))
    qualifier = Annotated[Hand, from_text(parse), written_as(write_qualifier)]
    fold_rule = (Annotated[FoldRule, one_of(FoldRule)], FoldRule.STAYS)
    limited = [bet for bet in (unit, *sides) if not bet.is_progressive]
    advice = {
        bet.name: f"{standard.stake_in_words(bet)}, so set the limits of {unit.name}" for bet in standard.main_bets
    }
    advice |= {bet.name: "it is a fixed bet, so set rules.progressive.bet" for bet in sides if bet.is_progressive}
    meter = {
        "bet": (Amount, 0),
        **{key: (field.rebuild_annotation(), None) for key, field in _Meter.model_fields.items()},
        "meters": (dict[str, _Meter] | None, None),
        "tables": (Annotated[int, whole_number(1, _MAX_LINKED_TABLES)] | None, None),
        "envy": _with_default(
            _section({line.key: (Amount, 0) for bet in sides for line in bet.lines if line.earns_envy})
        ),
    }
    showdown = {
        "dealer_qualifies": (qualifier, standard.qualifier),
        "ties": (Annotated[Ties, one_of(Ties)], standard.definition.ties),
    }
    fields = {
        **(showdown if standard.definition.has_dealer else {}),
        **({} if standard.drawing else {"on_fold": _with_default(_section({bet.name: fold_rule for bet in sides}))}),
        **{f"{bet.name}_alone": (Flag, bet.may_be_alone) for bet in sides if bet.may_be_alone is not None},
        "limits": _with_default(_section({bet.name: (_Limit, _Limit()) for bet in limited}, advice)),
        "rounding": (_Rounding, _Rounding()),
        "payout_cap": (Annotated[Amount | None, OR_NONE], None),
    }
    if any(bet.is_progressive for bet in sides):
        fields["progressive"] = (Annotated[_section(meter) | None, OR_NONE], None)
    lacking = dict.fromkeys(() if standard.drawing else showdown, "this game has no dealer's hand, so remove it")
    lacking["progressive"] = "no bet of this game pays a meter; write one under side_bets, or remove it"
    section: type[Section] = _section(fields, lacking, type(standard.drawing) if standard.drawing else Section)
    return section


def _paytable(bet: Bet) -> Any:
    def parse(value: object, info: ValidationInfo) -> Pay:
        assert isinstance(info.context, Currency)
        pay = parse_pay(single(value), info.context)
        if pay.kind is PayKind.METER and not bet.is_progressive:
            raise ValueError(f"the {bet.label} has no meter; a share of one goes under 'pays' in the bet's own lines")
        return pay

    def write(pay: Pay, info: SerializationInfo) -> str:
        assert isinstance(info.context, Currency)
        return format_pay(pay, info.context)

    keys, pay = [line.key for line in bet.settable_lines], Annotated[Pay, PlainValidator(parse), PlainSerializer(write)]
    fields = {"wager": (Text | None, None), "source": (Text | None, None), **dict.fromkeys(keys, (pay | None, None))}
    return _section(fields, _paytable_advice(keys, bet.is_progressive))


def _paytable_advice(keys: Iterable[str], is_progressive: bool) -> dict[str, str]:
    """What to say about the lines that people are likely to try and that this paytable lacks."""
    hands = [key for key in keys if key in tuple(Category)]
    advice = dict.fromkeys(
        ("jackpot", "meter", "seed", "envy") * is_progressive,
        "the meter and the envy prizes go under rules.progressive",
    )
    if Category.MINI_ROYAL in hands:
        advice["royal_flush"] = "suited A-K-Q is called mini_royal"
    if hands and Category.HIGH_CARD not in hands:
        weakest = f"the weakest hand that can pay is {hands[-1]}, so remove the line"
        advice |= {
            each: weakest for each in (Category.TWO_PAIR, Category.PAIR) if not {each, Category.PAIR} & set(hands)
        }
        advice[Category.HIGH_CARD] = "a high card never pays, so remove the line"
    nicknames = {"trips": Category.THREE_OF_A_KIND, "quads": Category.FOUR_OF_A_KIND}
    return advice | {nickname: f"write {hand}" for nickname, hand in nicknames.items() if hand in hands}


def _parse_weakest_played(text: str, definition: Definition) -> Hand:
    ranking, size = definition.ranking, min(definition.ranking.size, len(definition.hand_of(PLAYER)))
    if size > _NAMED_WHOLE or squash(text) in map(squash, ranking.categories):
        return ranking.parse_bound(text)
    if len(ranks := parse_ranks(text)) != size:
        wanted = cards_in_words(size).replace("card", "rank")
        example = "-".join("Q64"[:size])
        raise ValueError(f"{quoted(text)} is not {wanted}; write the weakest hand, as in {example}, or its category")
    return ranking.parse_bound(format_ranks(ranks))


def _parse_strategy_name(text: str, definition: Definition) -> NamedStrategy:
    try:
        _parse_weakest_played(text, definition)
    except ValueError:
        # One that does not fit the game is read, so that the reason can be given, but is never suggested.
        named = (
            each for each in NamedStrategy if squash(each) == squash(text) or not why_not_playable(each, definition)
        )
        return choose(text, {each.value: each for each in named})
    raise ValueError(f"{quoted(text)} is a hand, not a strategy; write {{play_from: {text.strip()}}}")


def why_not_playable(strategy: NamedStrategy | Hand, definition: Definition) -> str | None:
    """Why a game cannot be played by a strategy, if it cannot."""
    if strategy in (NamedStrategy.HOLE_CARD, NamedStrategy.MIMIC_DEALER) and not definition.has_dealer:
        return "this game has no dealer's hand"
    if strategy is NamedStrategy.HOLE_CARD and definition.seen_card:
        return "every seat sees a dealer's card here"
    if strategy is NamedStrategy.HOLE_CARD and BOARD in definition.cards:
        return "housesim has no solver for a dealer's card that is seen in a game with a board"
    if strategy is NamedStrategy.IGNORE_UP_CARD and not definition.seen_card:
        return "no card of the dealer's is face up here"
    tested = (each.positions for decision in definition.decisions for each in decision.conditions)
    if strategy is NamedStrategy.IGNORE_UP_CARD and any(definition.seen_card in each for each in tested):
        return "the dealer's card decides which choices are allowed here"
    return None


def rules_of(settings: Any, definition: Definition) -> Rules:
    """The rules that a config of `settings_model` sets."""
    written, meter = settings.rules, dict(settings.rules).get("progressive")
    rules = Rules(
        definition,
        settings.currency,
        tuple(_bet_at_table(bet, settings) for bet in definition.bets),
        dict(written).get("dealer_qualifies", definition.qualifier),
        written.rounding.direction,
        written.rounding.to,
        written.payout_cap,
        meter and MeterRules(meter.bet, _meters(meter), dict(meter.envy), meter.tables or 1),
    )
    if drawing := definition.drawing:
        own = {key: getattr(written, key) for key in type(drawing).model_fields}
        return replace(rules, drawing=drawing).with_drawing(drawing.changed(**own))
    return rules.with_ties(dict(written).get("ties", definition.ties).result)


def meters_as_written(progressive: Any) -> dict[str, Any]:
    """The keys of each meter by its name. Those directly under `progressive` are of a meter with no name."""
    has_own = not progressive.meters or any(getattr(progressive, key) is not None for key in _Meter.model_fields)
    return ({"": progressive} if has_own else {}) | dict(progressive.meters or {})


def _meters(progressive: Any) -> tuple[Meter, ...]:
    return tuple(
        Meter(name, each.seed or 0, each.contribution or Fraction(), each.reserve or Fraction(), each.meter)
        for name, each in meters_as_written(progressive).items()
    )


def _bet_at_table(bet: Bet, settings: Any) -> Bet:
    rules, paytable = settings.rules, dict(settings.paytables).get(bet.paytable)
    has_own_pays = all(line.pays for line in bet.lines) or any(line.pays for line in bet.paytable_lines)
    is_wanted = not bet.is_optional or any(getattr(seat.bets, bet.name) for seat in settings.seats)
    limit = dict(rules.limits).get(bet.name)
    return replace(
        bet.with_pays({line.key: pay for line in bet.settable_lines if (pay := dict(paytable or ()).get(line.key))}),
        is_offered=paytable is not None or (has_own_pays and is_wanted) or not (bet.is_side_bet or bet.figured_on),
        is_forfeited=dict(dict(rules).get("on_fold", ())).get(bet.name) is FoldRule.FORFEITED,
        may_be_alone=dict(rules).get(f"{bet.name}_alone"),
        limit=Limit(limit.min, limit.max) if limit else Limit(),
        source=paytable and paytable.source,
    )


def seat_of(entry: Any, rules: Rules) -> Seat:
    """The seat that one entry of a config's `seats` describes. Raises ValueError if it cannot play as it says."""
    placed = tuple((name, units) for name, units in entry.bets if units)
    if rules.drawing:
        return Seat(placed, playing=rules.drawing.strategy_of(entry))
    if entry.card_seen is not None and entry.strategy.rule is not NamedStrategy.HOLE_CARD:
        raise ValueError(
            "card_seen: is for a seat that sees a dealer's card; write 'strategy: hole-card', or remove it"
        )
    seen = Fraction(1) if entry.card_seen is None else entry.card_seen
    return Seat(placed, entry.strategy.rule, entry.mistaken_folds, card_seen=seen)
