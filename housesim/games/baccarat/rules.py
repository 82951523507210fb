"""Baccarat's rules: when each hand draws, who wins, and what Player, Banker and Tie pay."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Annotated, ClassVar, NamedTuple, Self

import numpy as np

from housesim.banked.bets import Bet, Line, Pay, PayKind
from housesim.banked.conditions import (
    BANKER,
    NAMED_VALUES,
    PLAYER,
    CardTest,
    Conditions,
    Deal,
    Position,
    Result,
    Showdown,
    is_within,
)
from housesim.banked.drawing import Decks, DrawingRules, Fault, Play, RankDeals, Reading
from housesim.banked.line_reader import parse_range, ranges_in_words
from housesim.banked.wagers import Spot
from housesim.cards.deck import NOT_DRAWN, RANKS, SUITS
from housesim.cards.rankings import RANKINGS
from housesim.config.fields import Odds, Rate, one_of
from housesim.config.keys import Keys
from housesim.core.numbers import percent_text
from housesim.core.odds import format_odds
from housesim.core.words import choose, listed

VALUES = NAMED_VALUES["baccarat"]
NATURAL = 8
STOOD = 10
"""In place of the points of the Player's third card, where there is none."""
POSITIONS = tuple((side, index) for side in (PLAYER, BANKER) for index in range(3))
RESULT_WORDS = {Result.WIN: "Player wins", Result.LOSE: "Banker wins", Result.TIE: "Tie"}

_RESULTS = {PLAYER: Result.WIN, BANKER: Result.LOSE, "tie": Result.TIE}
_HIGHEST_TO_DRAW = 5
_BANKER_DRAWS_AGAINST = {3: (0, 1, 2, 3, 4, 5, 6, 7, 9), 4: range(2, 8), 5: range(4, 8), 6: (6, 7), 7: ()}
_PUSH, _USUAL_COMMISSION = Pay(PayKind.PUSH), Fraction(1, 20)
_WRONG_THIRD_CARD = "a third card is drawn, or is not, against the rules"


def player_draws(player: int, banker: int) -> bool:
    """Whether the Player takes a third card, given the totals of the first two."""
    return max(player, banker) < NATURAL and player <= _HIGHEST_TO_DRAW


def banker_draws(player: int, banker: int, third: int) -> bool:
    """Whether the Banker takes a third card. `third` has the points of the Player's, or STOOD."""
    if max(player, banker) >= NATURAL:
        return False
    return banker <= _HIGHEST_TO_DRAW if third == STOOD else third in _BANKER_DRAWS_AGAINST.get(banker, (third,))


def total(cards: Sequence[int]) -> int:
    """The points of a hand."""
    return int(VALUES.total(sum(VALUES.points[card // len(SUITS)] for card in cards), False))


class BankerRule(StrEnum):
    """How the house gets its edge on the Banker bet."""

    COMMISSION = "commission"
    EZ = "ez"
    HALF_ON_SIX = "half-on-six"


class Ending(NamedTuple):
    """What a line may ask of a finished round, besides who won."""

    margin: int
    naturals: frozenset[str]


_SHOWDOWNS = frozenset(
    Showdown(True, result, Ending(margin, frozenset(naturals)))
    for result, margin, naturals in product(Result, range(10), ((), (PLAYER,), (BANKER,), (PLAYER, BANKER)))
    if (result is Result.TIE) == (margin == 0)
)


def _final(cards: Sequence[int]) -> tuple[int, bool]:
    """A hand's total, and whether it is a natural."""
    return total(cards), len(cards) == 2 and total(cards) >= NATURAL


class BaccaratRules(DrawingRules):
    """The keys under `rules` that only baccarat has."""

    max_seats: ClassVar = 14
    keys_of_pays: ClassVar = ("banker", "tie_pays")
    cards: ClassVar = {PLAYER: 3, BANKER: 3}
    sizes: ClassVar = {PLAYER: (2, 3), BANKER: (2, 3)}
    shared_groups: ClassVar = (PLAYER, BANKER)
    cards_before_play: ClassVar = {PLAYER: 2, BANKER: 2}
    showdowns: ClassVar = _SHOWDOWNS

    decks: Decks = 8
    banker: Annotated[BankerRule, one_of(BankerRule)] = BankerRule.COMMISSION
    commission: Rate = _USUAL_COMMISSION
    tie_pays: Odds = Fraction(8)

    def own_bets(self) -> tuple[Bet, ...]:
        tie = _line("tie", "Tie", Result.TIE, _PUSH)
        odds = 1 - self.commission if self.banker is BankerRule.COMMISSION else Fraction(1)
        banker = (*self._bankers_exceptions(), _line("win", "Banker wins", Result.LOSE, _odds(odds)), tie)
        wins_a_tie = _line("tie", "Tie", Result.TIE, _odds(self.tie_pays))
        player = (_line("win", "Player wins", Result.WIN, _odds(Fraction(1))), tie)
        return (
            Bet(Spot(PLAYER, "Player"), player, losing_label="Banker wins", headings=("punto",)),
            Bet(Spot(BANKER, "Banker"), banker, is_side_bet=True, losing_label="Player wins", headings=("banco",)),
            Bet(Spot("tie", "Tie"), (wins_a_tie,), is_side_bet=True, losing_label="No tie", headings=("egalite",)),
        )

    def _bankers_exceptions(self) -> Iterator[Line]:
        hand = partial(CardTest, POSITIONS[3:], RANKINGS["three-card"], VALUES)
        if self.banker is BankerRule.EZ:
            seven = hand(total=((7, 7),), count=((3, 3),))
            yield _line("three_card_7", "Banker wins with a three-card 7", Result.LOSE, _PUSH, seven)
        if self.banker is BankerRule.HALF_ON_SIX:
            yield _line("six", "Banker wins with a 6", Result.LOSE, _odds(Fraction(1, 2)), hand(total=((6, 6),)))

    def read(self, deal: Deal, _play: Play, /) -> Reading:
        if not (deal.get(PLAYER) and deal.get(BANKER)):
            return Reading(None)
        (player, is_natural), (banker, is_bankers_natural) = _final(deal[PLAYER]), _final(deal[BANKER])
        naturals = frozenset([*[PLAYER] * is_natural, *[BANKER] * is_bankers_natural])
        result = Result.TIE if player == banker else Result.WIN if player > banker else Result.LOSE
        return Reading(Showdown(True, result, Ending(abs(player - banker), naturals)), tuple(_wrong_draws(deal)))

    def trait(self, _group: str, cards: Sequence[int], /) -> Hashable:
        return len(cards), total(cards[:2]), total(cards[2:])

    def hand_in_words(self, cards: Sequence[int], _is_split: bool = False, /) -> str:
        points, is_natural = _final(cards)
        return f"{'natural ' * is_natural}{points}"

    def cards_for_lines(self, deal: Deal, _play: Play, /) -> Deal:
        return {side: (*cards, NOT_DRAWN)[:3] for side, cards in deal.items() if cards}

    def ending_traits(self) -> Mapping[tuple[Position, ...], Callable[[Sequence[int]], Hashable]]:
        return {POSITIONS[:3]: _final, POSITIONS[3:]: _final}

    def read_showdowns(self, keys: Keys, groups: Collection[str], /) -> tuple[frozenset[Showdown], str]:
        results = keys.read_each("result", partial(choose, choices=_RESULTS))
        margins, is_natural = tuple(keys.read_each("margin", parse_range)), keys.flag("natural")
        sides = set(groups or self.cards)

        def holds(showdown: Showdown) -> bool:
            assert isinstance(showdown.detail, Ending)
            margin, naturals = showdown.detail
            is_by_margin = not margins or is_within(margin, margins)
            return (
                showdown.result in (results or Result) and is_by_margin and is_natural in (None, bool(naturals & sides))
            )

        words = [listed((RESULT_WORDS[each].lower() for each in results), "or")]
        words += [
            f"by {ranges_in_words(margins)}" * bool(margins),
            {None: "", True: "natural", False: "no natural"}[is_natural],
        ]
        return frozenset(filter(holds, _SHOWDOWNS)), ", ".join(filter(None, words))

    def rank_deals(self) -> RankDeals:
        return _rank_deals()

    def cards_for_a_round(self, _seats: int, /) -> int:
        return len(POSITIONS)

    def conflicts(self, seats: int) -> Iterator[tuple[str, str]]:
        yield from super().conflicts(seats)
        # A config that extends the usual game inherits the usual commission.
        if self.banker is not BankerRule.COMMISSION and self.commission not in (0, _USUAL_COMMISSION):
            yield "commission", f"is not taken under banker: {self.banker}; write 0%, or banker: commission"

    def likely_mistakes(self) -> Iterator[tuple[str, str, Self]]:
        wins, rule = "winning Banker bets", BankerRule
        unpaid = {
            rule.COMMISSION: "the commission is not taken",
            rule.EZ: "a three-card 7 is paid, where it should push",
            rule.HALF_ON_SIX: "a 6 is paid in full, where it should be paid half",
        }
        yield wins, unpaid[self.banker], self.changed(banker=rule.COMMISSION, commission=Fraction(0))
        for share in (Fraction(percent, 100) for percent in (5, 4, 3, 10)):
            taken = f"a commission of {percent_text(share)} is taken"
            yield wins, taken, self.changed(banker=rule.COMMISSION, commission=share)
        yield wins, "the table pays as EZ baccarat does", self.changed(banker=rule.EZ)
        yield wins, "the table takes no commission, and pays half on a 6", self.changed(banker=rule.HALF_ON_SIX)
        for odds in map(Fraction, (7, 8, 9)):
            yield "winning Tie bets", f"the Tie is paid {format_odds(odds)}", self.changed(tie_pays=odds)

    def play_in_words(self) -> dict[str, str]:
        against = "; ".join(
            f"on {points} against {listed(x, 'or')}" for points, x in _BANKER_DRAWS_AGAINST.items() if x
        )
        return {
            "Cards": "Two each to the Player and the Banker. An ace counts 1, and a ten or a picture 0. "
            f"A hand's total is its last digit, and the higher wins. If either has {NATURAL} or 9, neither draws",
            "The Player draws": f"On 0 to {_HIGHEST_TO_DRAW}",
            "The Banker draws": f"On 0 to {_HIGHEST_TO_DRAW} if the Player stood. "
            f"Otherwise by the Player's third card: always on 0 to 2; {against}",
        }

    def in_words(self) -> dict[str, tuple[str, str]]:
        banker = {
            BankerRule.COMMISSION: "1 to 1, less the commission",
            BankerRule.EZ: "1 to 1, but a win with a three-card 7 pushes",
            BankerRule.HALF_ON_SIX: "1 to 1, but a win with a 6 pays 1 to 2",
        }
        has_commission = self.banker is BankerRule.COMMISSION
        return super().in_words() | {
            "banker": ("Banker pays", banker[self.banker]),
            "commission": ("Commission", percent_text(self.commission) if has_commission else "None"),
            "tie_pays": ("Tie pays", f"{format_odds(self.tie_pays)}, and Player and Banker push"),
        }


def _odds(odds: Fraction) -> Pay:
    return Pay(PayKind.ODDS, odds)


def _line(key: str, label: str, result: Result, pays: Pay, *tests: CardTest) -> Line:
    return Line(key, label, Conditions(tests, frozenset(each for each in _SHOWDOWNS if each.result is result)), pays)


def _wrong_draws(deal: Deal) -> Iterator[Fault]:
    player, banker = total(deal[PLAYER][:2]), total(deal[BANKER][:2])
    third = total(deal[PLAYER][2:]) if deal[PLAYER][2:] else STOOD
    against = f"against {'a Player who stood' if third == STOOD else f'a third card of {third}'}"
    for side, points, is_due, circumstance in (
        (PLAYER, player, player_draws(player, banker), ""),
        (BANKER, banker, banker_draws(player, banker, third), f" {against}"),
    ):
        if is_due != bool(deal[side][2:]):
            where = " after a natural" if max(player, banker) >= NATURAL else circumstance
            wrong = f"{'stood' if is_due else 'drew'} on {points}{where}, and must {'draw' if is_due else 'stand'}"
            yield Fault(f"{side}_third_card", f"wrong third card: the {side.capitalize()} {wrong}", _WRONG_THIRD_CARD)


@cache
def draw_tables() -> tuple[np.ndarray, np.ndarray]:
    """The two rules as arrays: `[player, banker]` for the Player, and `[player, banker, third]` for the Banker."""
    return np.fromfunction(np.vectorize(player_draws), (10, 10), dtype=int), np.fromfunction(
        np.vectorize(banker_draws), (10, 10, STOOD + 1), dtype=int
    )


@cache
def _rank_deals() -> RankDeals:
    points, (player_table, banker_table) = np.array([*VALUES.points, STOOD]), draw_tables()
    firsts = np.indices((len(RANKS),) * 4, np.uint8).reshape(4, -1)
    player, banker = (points[pair].sum(axis=0) % 10 for pair in (firsts[:2], firsts[2:]))
    is_drawn = np.arange(len(RANKS) + 1) < len(RANKS)
    # Each start is taken with every third card if the hand draws, and otherwise with none.
    start, third = np.nonzero(player_table[player, banker][:, None] == is_drawn)
    row, last = np.nonzero(banker_table[player[start], banker[start], points[third]][:, None] == is_drawn)
    first_ranks = firsts[:, start[row]]
    return RankDeals(np.array([*first_ranks[:2], third[row], *first_ranks[2:], last], np.uint8), POSITIONS)
