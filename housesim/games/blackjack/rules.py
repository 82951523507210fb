"""Blackjack's rules: what a player may do, how the dealer draws, and what the game's own bets pay."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from housesim.banked.bets import Bet, Line, Pay, PayKind
from housesim.banked.conditions import DEALER, PLAYER, CardTest, Conditions, Deal, Result, Showdown
from housesim.banked.drawing import Decks, DrawingRules, Fault, OfferedInPlay, Play, RankDeals, Reading
from housesim.banked.wagers import Spot, Stakes
from housesim.cards.deck import DECK_SIZE, RANKS
from housesim.cards.rankings import RANKINGS
from housesim.config.fields import Flag, Odds, from_text, one_of, whole_number, written_as
from housesim.config.tree import ConfigTree
from housesim.core.money import Currency
from housesim.core.odds import format_odds
from housesim.core.words import choose, counted, snake_case
from housesim.games.blackjack.hands import (
    ACE,
    BEST,
    BUST,
    DEALER_STANDS,
    EVEN_MONEY,
    NATURAL,
    POINTS,
    SURRENDERED,
    TEN,
    VALUE_OF_CARD,
    Ending,
    Total,
    ending_of,
    values_of,
)
from housesim.games.blackjack.playing import SEAT_KEYS, Insurance, Playing, include_charts

MAIN, DOUBLE, INSURANCE = "main", "double", "insurance"
MAX_HANDS, MAX_BOXES = 4, 7
POSITIONS = tuple((side, index) for side in (PLAYER, DEALER) for index in range(2))

_MAX_CARDS = 10
_CARDS_FOR_A_HAND = 4
_THREE_TO_TWO, _INSURANCE_ODDS = Fraction(3, 2), Fraction(2)
_RESULTS = dict.fromkeys(Ending, Result.LOSE) | {
    **dict.fromkeys((Ending.BLACKJACK, Ending.EVEN_MONEY, Ending.WIN), Result.WIN),
    **dict.fromkeys((Ending.PUSH, Ending.BOTH_BLACKJACK, Ending.RETURNED), Result.TIE),
}


class HandAction(StrEnum):
    """How a player finished with a hand."""

    STAND = "stand"
    DOUBLE = "double"
    BUST = "bust"
    SURRENDER = "surrender"
    EVEN_MONEY = "even-money"


class DoubleOn(StrEnum):
    """The first two cards on which a player may double: any, or some hard totals."""

    ANY = "any"
    EIGHT_TO_ELEVEN = "8-11"
    NINE_TO_ELEVEN = "9-11"
    TEN_OR_ELEVEN = "10-11"
    NONE = "none"

    def allows(self, total: Total) -> bool:
        if self in (DoubleOn.ANY, DoubleOn.NONE):
            return self is DoubleOn.ANY and total.points < BEST
        low, high = map(int, self.split("-"))
        return not total.is_soft and low <= total.points <= high


class Surrender(StrEnum):
    """Whether a player may give up half the bet. A late surrender does not stand against a blackjack."""

    NONE = "none"
    LATE = "late"


class HoleCard(StrEnum):
    """Whether a dealer's blackjack takes only the opening bet, as it does where the dealer peeks."""

    PEEK = "peek"
    NONE = "none"


def showdown_of(ending: Ending) -> Showdown:
    """An ending, as the lines of a bet take it."""
    return Showdown(True, _RESULTS[ending], ending)


_EVEN_MONEY_RULES = {"usual": None, "true": True, "false": False, "yes": True, "no": False}


class BlackjackRules(DrawingRules):
    """The keys under `rules` that only blackjack has."""

    max_seats: ClassVar = MAX_BOXES
    keys_of_pays: ClassVar = ("blackjack_pays",)
    keys_of_setup: ClassVar = (*DrawingRules.keys_of_setup, "boxes")
    cards: ClassVar = {PLAYER: 2, DEALER: 2}
    sizes: ClassVar = {PLAYER: tuple(range(2, _MAX_CARDS + 1)), DEALER: tuple(range(1, _MAX_CARDS + 1))}
    shared_groups: ClassVar = (DEALER,)
    cards_before_play: ClassVar = {PLAYER: 1, DEALER: 1}
    actions: ClassVar = {
        HandAction.STAND: "s stood stay blackjack bj natural",
        HandAction.DOUBLE: "d doubled doubledown dd",
        HandAction.BUST: "busted break",
        HandAction.SURRENDER: "surrendered",
        HandAction.EVEN_MONEY: "",
    }
    bets_in_play: ClassVar = (DOUBLE, INSURANCE)
    bets_of_each_hand: ClassVar = (MAIN, DOUBLE)

    decks: Decks = 6
    dealer_hits_soft_17: Flag = False
    blackjack_pays: Odds = _THREE_TO_TWO
    double_on: Annotated[DoubleOn, one_of(DoubleOn)] = DoubleOn.ANY
    double_after_split: Flag = True
    split_to: Annotated[int, whole_number(1, MAX_HANDS)] = MAX_HANDS
    resplit_aces: Flag = False
    hit_split_aces: Flag = False
    surrender: Annotated[Surrender, one_of(Surrender)] = Surrender.NONE
    hole_card: Annotated[HoleCard, one_of(HoleCard)] = HoleCard.PEEK
    even_money: Annotated[
        bool | None,
        from_text(lambda text: choose(text, _EVEN_MONEY_RULES)),
        written_as(lambda given: "usual" if given is None else given),
    ] = None
    boxes: Annotated[int, whole_number(1, MAX_BOXES)] = MAX_BOXES

    @property
    def offers_even_money(self) -> bool:
        """Unless the config says, it is offered where a blackjack pays 3 to 2 or more."""
        return self.blackjack_pays >= _THREE_TO_TWO if self.even_money is None else self.even_money

    @property
    def insurance_edge(self) -> Fraction:
        """The house edge of insurance, with nothing out of the shoe but the dealer's ace."""
        return 1 - self._chance_of_ten_under_ace * (1 + _INSURANCE_ODDS)

    @property
    def _chance_of_ten_under_ace(self) -> Fraction:
        return Fraction(int((VALUE_OF_CARD == TEN).sum()) * self.decks, DECK_SIZE * self.decks - 1)

    def offered_in_play(self) -> Mapping[str, OfferedInPlay]:
        aces = Fraction(int((VALUE_OF_CARD == ACE).sum()), DECK_SIZE)
        return {INSURANCE: OfferedInPlay(_INSURANCE_ODDS, self.insurance_edge, aces * self._chance_of_ten_under_ace)}

    @property
    def peeks(self) -> bool:
        return self.hole_card is HoleCard.PEEK

    def may_double(self, total: Total, split_value: int | None) -> bool:
        """Whether two cards may be doubled. `split_value` is that of the pair that they were split from, if any."""
        is_open = split_value is None or (self.double_after_split and self.may_draw(split_value))
        return is_open and self.double_on.allows(total)

    def may_draw(self, split_value: int | None) -> bool:
        """Whether a hand may take more than its two cards."""
        return split_value != ACE or self.hit_split_aces

    def most_hands(self, value: int) -> int:
        """How many hands a pair of this value may be split into."""
        return self.split_to if value != ACE or self.resplit_aces else min(self.split_to, 2)

    def own_bets(self) -> tuple[Bet, ...]:
        even, push, lose = Pay(PayKind.ODDS, Fraction(1)), Pay(PayKind.PUSH), Pay(PayKind.LOSE)
        by_result = {Result.WIN: even, Result.TIE: push, Result.LOSE: lose}
        pays = {ending: by_result[_RESULTS[ending]] for ending in Ending}
        main = pays | {
            Ending.BLACKJACK: Pay(PayKind.ODDS, self.blackjack_pays),
            Ending.SURRENDER: Pay(PayKind.LOSE_HALF),
        }
        double = pays | {Ending.DEALER_BLACKJACK: push if self.peeks else lose}
        natural = Conditions((CardTest(POSITIONS[2:], RANKINGS["three-card"], POINTS, total=((BEST, BEST),)),))
        insured = Line("blackjack", Ending.DEALER_BLACKJACK, natural, Pay(PayKind.ODDS, _INSURANCE_ODDS))
        return (
            Bet(Spot(MAIN, "Main bet"), _lines(main), headings=("bet", "wager", "stake", "opening bet")),
            Bet(Spot(DOUBLE, "Double"), _lines(double), headings=("double down",)),
            Bet(Spot(INSURANCE, "Insurance"), (insured,), losing_label="Dealer has no blackjack", headings=("ins",)),
        )

    def lines_out_of_play(self) -> Collection[str]:
        in_play = {
            Ending.EVEN_MONEY: self.offers_even_money,
            Ending.SURRENDER: self.surrender is Surrender.LATE,
            Ending.RETURNED: False,  # It is only for a log whose dealer looks late.
        }
        return [ending for ending, is_in_play in in_play.items() if not is_in_play]

    def read(self, deal: Deal, play: Play, /) -> Reading:
        own, dealers = values_of(deal.get(PLAYER, ())), values_of(deal.get(DEALER, ()))
        if not own:
            return Reading(None)
        score = {HandAction.SURRENDER: SURRENDERED, HandAction.EVEN_MONEY: EVEN_MONEY}.get(
            HandAction(play.action or HandAction.STAND), _score(own, bool(play.first_cards))
        )
        faults = (
            *self._wrong_play(own, play),
            *self._wrong_offers(own, dealers[:1], play),
            *self._wrong_split(values_of(play.first_cards), play.split),
            *self._wrong_draw(dealers, is_live=score <= BEST),
        )
        if (dealer := self._dealers_score(dealers, score)) is None:
            return Reading(None, faults)
        # A dealer who looks only after the hands are played takes no more than one who peeks, even from a bust.
        is_too_late = self.peeks and dealer == NATURAL and score == BUST
        ending = Ending.DEALER_BLACKJACK if is_too_late else ending_of(score, dealer)
        is_returned = ending is Ending.DEALER_BLACKJACK and self.peeks and play.split
        return Reading(showdown_of(Ending.RETURNED if is_returned else ending), faults)

    def _dealers_score(self, dealers: Sequence[int], player: int) -> int | None:
        """Or any score, where the second card is not recorded and could not matter. None if it could."""
        if len(dealers) > 1:
            return NATURAL if Total.of(dealers[:2]).points == BEST else _score(dealers, is_split=True)
        has_none = bool(dealers) and dealers[0] not in (ACE, TEN)
        is_over = player in (BUST, EVEN_MONEY) or (player == SURRENDERED and self.peeks)
        return DEALER_STANDS if is_over or (player > BUST and has_none) else None

    def _wrong_play(self, own: Sequence[int], play: Play) -> Iterator[Fault]:
        action, total, start = play.action, Total.of(own), Total.of(own[:2])
        split_value = own[0] if play.first_cards else None
        if action in (HandAction.STAND, HandAction.BUST) and (action == HandAction.BUST) != (total.points > BEST):
            yield Fault(
                "action", f"the action is {action}, yet the cards come to {total.points}", is_contradiction=True
            )
        if (before := _highest_drawn_to(own)) > BEST:
            yield Fault("hit", f"the player drew to a hand that had bust with {before}")
        elif before == BEST and action != HandAction.DOUBLE:
            yield Fault("hit", f"the player drew to {BEST}", f"players draw to {BEST}")
        if action == HandAction.DOUBLE and not self.may_double(start, split_value):
            where = "after this split" if self.may_double(start, None) else f"on {start}"
            yield Fault("double", f"the rules allow no double {where}", "doubles are taken that the rules do not allow")
        elif action == HandAction.DOUBLE and len(own) != 3:
            yield Fault(
                "double_card", f"a doubled hand gets one card, and this one has {'more' if own[3:] else 'none'}"
            )
        elif own[2:] and not self.may_draw(split_value):
            yield Fault("split_ace", "a split ace gets one card, and this one has more", "split aces are hit")

    def _wrong_offers(self, own: Sequence[int], up_card: Sequence[int], play: Play) -> Iterator[Fault]:
        """A surrender, even money or insurance that the table should not have taken."""
        action = play.action
        if action == HandAction.SURRENDER and (self.surrender is Surrender.NONE or own[2:] or play.first_cards):
            when = "" if self.surrender is Surrender.NONE else " after a draw or a split"
            yield Fault(
                "surrender", f"the rules allow no surrender{when}", "surrenders are taken that the rules do not allow"
            )
        if action == HandAction.EVEN_MONEY:
            if _score(own, bool(play.first_cards)) != NATURAL or up_card not in ([], [ACE]):
                yield Fault("even_money", "even money is only for a blackjack against an ace")
            elif not self.offers_even_money:
                yield Fault("even_money", "the rules allow no even money", "even money is paid")
            yield Fault("insured_even_money", "a hand that takes even money cannot be insured too", bet=INSURANCE)
        if up_card not in ([], [ACE]):
            yield Fault("insurance", "insurance is offered only against an ace", bet=INSURANCE)

    def _wrong_split(self, firsts: Sequence[int], split: int) -> Iterator[Fault]:
        if split and firsts[split] != firsts[0]:
            yield Fault("split", "this hand was split from a card of another value", "cards of unlike value are split")
        elif split and split >= (most := self.most_hands(firsts[0])):
            pair = "these aces" if most < self.split_to else "a pair"
            yield Fault(
                "resplit", f"{pair} may make {counted(most, 'hand')} at most", "pairs are split more often than allowed"
            )

    def _wrong_draw(self, dealers: Sequence[int], is_live: bool) -> Iterator[Fault]:
        total, stop = self._dealers_stop(dealers)
        is_soft_17 = total == (DEALER_STANDS, True)
        if stop < len(dealers):
            habit = "the dealer hits soft 17" if is_soft_17 else "the dealer draws to a hand that must stand"
            yield Fault("dealer_draw", f"the dealer drew to {total}, and must stand", habit)
        elif is_live and len(dealers) > 1 and total.dealer_draws(self.dealer_hits_soft_17):
            habit = "the dealer stands on soft 17" if is_soft_17 else "the dealer's hand is not played out"
            yield Fault("dealer_draw", f"the dealer stood on {total}, and must draw", habit)

    def _dealers_stop(self, dealers: Sequence[int]) -> tuple[Total, int]:
        """The first total at which the dealer must stand, or else the last; and how many cards make it."""
        totals = ((Total.of(dealers[:size]), size) for size in range(len(dealers) + 1))
        return next(
            each for each in totals if each[1] == len(dealers) or not each[0].dealer_draws(self.dealer_hits_soft_17)
        )

    def trait(self, group: str, cards: Sequence[int], /) -> Hashable:
        values = values_of(cards)
        start, size = Total.of(values[:2]), min(len(values), 4)
        if group == PLAYER:
            return size, values[:1] == [ACE], start, Total.of(values).points, max(_highest_drawn_to(values), BEST - 1)
        total, stop = self._dealers_stop(values)
        shown = [value in values[:1] for value in (ACE, TEN)]
        return min(size, 2), *shown, start.points == BEST, total, stop < len(values), _score(values, is_split=True)

    def hand_in_words(self, cards: Sequence[int], is_split: bool = False, /) -> str:
        total, score = Total.of(values := values_of(cards)), _score(values, is_split)
        return (
            "blackjack" if score == NATURAL else f"{'soft ' * total.is_soft}{total.points}{', bust' * (score == BUST)}"
        )

    def cards_for_lines(self, deal: Deal, play: Play, /) -> Deal:
        return {side: cards[:2] for side, cards in deal.items()} | (
            {PLAYER: play.first_cards[:2]} if play.first_cards else {}
        )

    def stakes(self, bets: Stakes, action: str, /) -> tuple[Stakes, str]:
        if bets.get(DOUBLE) and action in (HandAction.SURRENDER, HandAction.EVEN_MONEY):
            raise ValueError(f"the action is {action}, yet a double is recorded")
        if bets.get(DOUBLE) or action == HandAction.DOUBLE:
            return {**bets, DOUBLE: bets.get(DOUBLE) or bets.get(MAIN, 0)}, HandAction.DOUBLE
        return bets, action

    def broken_stakes(self, bets: Stakes, currency: Currency, /) -> Iterator[tuple[str, str, int]]:
        opening, money = bets.get(MAIN, 0), currency.format
        for name, most, share in ((DOUBLE, opening, ""), (INSURANCE, -(-opening // 2), "half of ")):
            if bets.get(name, 0) > most:
                yield name, f"{money(bets[name])} is more than {share}the Main bet of {money(opening)}", most

    def rank_deals(self) -> RankDeals:
        return _rank_deals()

    def cards_for_a_round(self, seats: int, /) -> int:
        return _CARDS_FOR_A_HAND * (max(seats, 1) + 1)

    def conflicts(self, seats: int) -> Iterator[tuple[str, str]]:
        yield from super().conflicts(seats)
        if self.boxes < seats <= MAX_BOXES:
            yield "boxes", f"is fewer than the {seats} seats; raise it, or remove a seat"

    def likely_mistakes(self) -> Iterator[tuple[str, str, Self]]:
        for odds in (Fraction(6, 5), _THREE_TO_TWO, Fraction(1), Fraction(7, 5), Fraction(2)):
            yield "blackjacks", f"naturals are paid {format_odds(odds)}", self.changed(blackjack_pays=odds)
        taken = "doubles and splits are taken too" if self.peeks else "only the opening bet is taken"
        other = self.changed(hole_card=HoleCard.NONE if self.peeks else HoleCard.PEEK)
        yield "hands against a dealer's blackjack", taken, other

    def seat_keys(self) -> Mapping[str, tuple[Any, Any]]:
        return SEAT_KEYS

    def include_files(self, tree: ConfigTree, /) -> None:
        include_charts(tree)

    def strategy_of(self, seat: Any, /) -> Playing:
        if seat.insurance is Insurance.EVEN_MONEY and not self.offers_even_money:
            raise ValueError("insurance: this table offers no even money; set rules.even_money to true, or write never")
        return Playing(seat.strategy, seat.insurance)

    def play_in_words(self) -> dict[str, str]:
        return {
            "Cards": "Two to each seat and two to the dealer, whose first is face up. A picture counts 10, and an ace "
            "1 or 11. A blackjack is 21 in the first two cards of a hand that is not split",
            "Play": "The player hits, stands, doubles or splits, and loses on going over 21. The dealer then draws to "
            "17. The higher total wins, and equal totals push",
            "Insurance": f"Offered against an ace, for up to half the bet, at {format_odds(_INSURANCE_ODDS)}",
        }

    def in_words(self) -> dict[str, tuple[str, str]]:
        allowed = {True: "Allowed", False: "Not allowed"}
        doubles = {DoubleOn.ANY: "Any two cards", DoubleOn.NONE: "Not allowed"}.get(self.double_on)
        hole = "The dealer peeks, so a blackjack takes only the opening bet"
        return super().in_words() | {
            "dealer_hits_soft_17": ("Soft 17", f"The dealer {'hits' if self.dealer_hits_soft_17 else 'stands'}"),
            "blackjack_pays": ("Blackjack pays", format_odds(self.blackjack_pays)),
            "double_on": ("Double on", doubles or f"Hard {self.double_on.replace('-', ' to ')}"),
            "double_after_split": ("Double after a split", allowed[self.double_after_split]),
            "split_to": ("Splits", f"Up to {self.split_to} hands" if self.split_to > 1 else "Not allowed"),
            "resplit_aces": ("Resplitting aces", allowed[self.resplit_aces]),
            "hit_split_aces": ("Hitting split aces", allowed[self.hit_split_aces]),
            "surrender": ("Surrender", "Late" if self.surrender is Surrender.LATE else "Not allowed"),
            "hole_card": ("Hole card", hole if self.peeks else "None, so a blackjack takes doubles and splits too"),
            "even_money": ("Even money", allowed[self.offers_even_money]),
            "boxes": ("Boxes", str(self.boxes)),
        }


def _highest_drawn_to(values: Sequence[int]) -> int:
    return max((Total.of(values[:size]).points for size in range(len(values))), default=0)


def _score(values: Sequence[int], is_split: bool) -> int:
    points = Total.of(values).points
    return NATURAL if points == BEST and len(values) == 2 and not is_split else min(points, BUST)


def _lines(pays: Mapping[Ending, Pay]) -> tuple[Line, ...]:
    return tuple(
        Line(snake_case(ending.name), ending.value, Conditions(showdowns=frozenset([showdown_of(ending)])), pay)
        for ending, pay in pays.items()
    )


@cache
def _rank_deals() -> RankDeals:
    return RankDeals(np.indices((len(RANKS),) * len(POSITIONS), np.uint8).reshape(len(POSITIONS), -1), POSITIONS)
