"""The paytables of a Three Card Poker config."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, ClassVar

from housesim.config.fields import OR_NONE, Odds, Text
from housesim.config.section import Section
from housesim.games.three_card_poker.hands import Category
from housesim.games.three_card_poker.outcomes import Outcome
from housesim.games.three_card_poker.six_cards import Colors, SixCardHand

Hand = Category | SixCardHand | Colors


class AnyPaytable(Section):
    """A subclass has a key for each of `hands`, named after it."""

    wager: Text | None = None
    source: Text | None = None

    hands: ClassVar[Mapping[Hand, str]]
    """Strongest first, with their keys. The strongest is a case of the next, and is paid as that if it has no line."""

    @property
    def lines(self) -> dict[Hand, Fraction]:
        """The odds of each line that is written, strongest hand first."""
        written = vars(self)
        return {hand: written[key] for hand, key in self.hands.items() if written[key] is not None}

    def line_for(self, hand: Hand | None) -> Hand | None:
        """The line that pays a hand."""
        lines, (strongest, next_strongest, *_) = self.lines, self.hands
        if hand is strongest and hand not in lines:
            hand = next_strongest
        return hand if hand in lines else None

    @staticmethod
    def hand_in(outcome: Outcome) -> Hand | None:
        return outcome.category


def _keys(weakest_first: list[Hand]) -> dict[Hand, str]:
    return {hand: hand.name.lower() for hand in reversed(weakest_first[1:])}


class Paytable(AnyPaytable):
    """For the seat's own three cards."""

    mini_royal: Odds | None = None
    straight_flush: Odds | None = None
    three_of_a_kind: Odds | None = None
    straight: Odds | None = None
    flush: Odds | None = None
    pair: Odds | None = None

    hands: ClassVar = _keys(list(Category))
    advice: ClassVar = {
        "royalflush": "suited A-K-Q is called mini_royal",
        **dict.fromkeys(
            ("jackpot", "meter", "seed", "envy"), "the meter and the envy prizes go under rules.progressive"
        ),
        "trips": "write three_of_a_kind",
        "highcard": "a high card never pays, so remove the line",
    }


class SixCardPaytable(AnyPaytable):
    royal_flush: Odds | None = None
    straight_flush: Odds | None = None
    four_of_a_kind: Odds | None = None
    full_house: Odds | None = None
    flush: Odds | None = None
    straight: Odds | None = None
    three_of_a_kind: Odds | None = None

    hands: ClassVar = _keys(list(SixCardHand))
    advice: ClassVar = {
        "trips": "write three_of_a_kind",
        "quads": "write four_of_a_kind",
        **dict.fromkeys(("twopair", "pair"), "the weakest hand that can pay is three_of_a_kind, so remove the line"),
    }

    @staticmethod
    def hand_in(outcome: Outcome) -> Hand | None:
        return outcome.six_cards


class PrimePaytable(AnyPaytable):
    six_same_color: Odds | None = None
    three_same_color: Odds | None = None

    hands: ClassVar = _keys(list(Colors))

    @staticmethod
    def hand_in(outcome: Outcome) -> Hand | None:
        return outcome.colors


class Paytables(Section):
    ante_bonus: Annotated[Paytable | None, OR_NONE] = None
    pair_plus: Annotated[Paytable | None, OR_NONE] = None
    six_card_bonus: Annotated[SixCardPaytable | None, OR_NONE] = None
    prime: Annotated[PrimePaytable | None, OR_NONE] = None
    progressive: Annotated[Paytable | None, OR_NONE] = None

    def of(self, name: str) -> AnyPaytable | None:
        paytable: AnyPaytable | None = getattr(self, name, None)
        return paytable

    def or_empty(self, name: str) -> AnyPaytable:
        return self.of(name) or {"six_card_bonus": SixCardPaytable, "prime": PrimePaytable}.get(name, Paytable)()
