"""Three Card Poker for an audit."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np

from housesim.banked.referee import CannotSettleError, Luck, Misfit, Mistake, Numbers, Prospects, Reals, Referee
from housesim.banked.table import Bets, Line
from housesim.core.cards import format_cards
from housesim.core.packed_cards import card_masks, unpack, unpacked
from housesim.games.three_card_poker.hands import HAND_COUNT, HAND_SIZE, Category, all_hands, number_of_sorted
from housesim.games.three_card_poker.mistakes import inferred_lines, other_rules
from housesim.games.three_card_poker.outcomes import Action, Outcome, Showdown, showdown_of
from housesim.games.three_card_poker.prospects import Chances
from housesim.games.three_card_poker.settlement import ANTE, PAIR_PLUS, PLAY, broken_betting_rules
from housesim.games.three_card_poker.strategy import qualifier_strength
from housesim.games.three_card_poker.wording import hand_name

if TYPE_CHECKING:
    from housesim.games.three_card_poker.table import ThreeCardTable

_NO_CATEGORY, _NO_SHOWDOWN = len(Category), len(Showdown)
_NO_STRENGTH = -1


class ThreeCardReferee(Referee):
    table: "ThreeCardTable"
    situation_count = (_NO_CATEGORY + 1) * (_NO_SHOWDOWN + 1)

    def __init__(self, table: "ThreeCardTable") -> None:
        self.table = table
        counts = np.bincount(all_hands().category)
        self.category_chances = {category.label: counts[category] / HAND_COUNT for category in Category}

    @cached_property
    def _chances(self) -> Chances:
        return Chances(self.table.settings)

    @cached_property
    def _classes(self) -> Numbers:
        return self._chances.class_of_hand[_hand_numbers()]

    def as_placed(self, bets: Bets, action: str | None) -> tuple[Bets, str]:
        ante, play = bets.get(ANTE.name, 0), bets.get(PLAY.name)
        decision = Action(action or (Action.FOLD if ante and not play else Action.PLAY))
        if play and decision is not Action.PLAY:
            raise ValueError(f"the action is {decision}, yet a Play of {self.table.currency.format(play)} is recorded")
        if play is None:
            play = ante if decision is Action.PLAY else 0
        placed = {name: units for name, units in bets.items() if units}
        # With no Ante there is nothing to fold.
        return {**placed, PLAY.name: play}, Action.PLAY if decision is Action.FOLD and not ante else decision

    def broken_rules(self, bets: Bets, decision: str) -> Iterator[tuple[str, str, int | None]]:
        money = self.table.currency.format
        ante, play = bets.get(ANTE.name, 0), bets[PLAY.name]
        if decision == Action.PLAY and play != ante:
            yield PLAY.name, f"{money(play)} is not the same as the Ante of {money(ante)}", ante
        yield from broken_betting_rules(bets, self.table.settings)

    def situations(self, own: Numbers, dealers: Numbers) -> Numbers:
        strength, against = _strengths()[own], _strengths()[dealers]
        # Small integers throughout, since a log may have tens of millions of rows.
        showdown = showdown_of(strength, against, qualifier_strength(self.table.settings)).astype(np.uint8)
        showdown[(strength == _NO_STRENGTH) | (against == _NO_STRENGTH)] = _NO_SHOWDOWN
        return np.asarray(self.categories(own) * np.uint8(_NO_SHOWDOWN + 1) + showdown)

    def settle(self, situation: int, bets: Bets, decision: str) -> Sequence[Line]:
        if PAIR_PLUS.name in bets and self.table.settings.paytables.pair_plus is None:
            raise CannotSettleError("the rules have no Pair Plus paytable")
        category, showdown = divmod(situation, _NO_SHOWDOWN + 1)
        possible = [
            self.table.settle(Outcome(each, Action(decision), ending), bets)
            for each in (Category if category == _NO_CATEGORY else [Category(category)])
            for ending in (Showdown if showdown == _NO_SHOWDOWN else [Showdown(showdown)])
        ]
        if any([line.paid for line in lines] != [line.paid for line in possible[0]] for lines in possible[1:]):
            whose = "player's" if category == _NO_CATEGORY else "dealer's"
            raise CannotSettleError(f"the {whose} cards are not recorded, and what was due depends on them")
        return possible[0]

    def cards_in_words(self, packed: int) -> str:
        if not (cards := unpack(packed)):
            return "not recorded"
        category = int(_categories()[packed])
        name = "impossible" if category == _NO_CATEGORY else hand_name(Category(category), self.table.settings)
        return f"{format_cards(cards)} ({name.lower()})"

    def mistakes(self, misfits: Sequence[Misfit]) -> Iterator[Mistake]:
        yield from other_rules()
        categories = [misfit.situation // (_NO_SHOWDOWN + 1) for misfit in misfits]
        known = [
            (Category(each), misfit) for each, misfit in zip(categories, misfits, strict=True) if each != _NO_CATEGORY
        ]
        yield from inferred_lines(known, self.table.settings)

    def hand_classes(self, own: Numbers) -> Numbers:
        return np.asarray(self._classes[own])

    def prospects(self, bets: Bets, decision: str) -> Prospects:
        return self._chances.prospects(bets, Action(decision))

    def covariances(self, classes: Numbers, other_classes: Numbers) -> Reals:
        return self._chances.covariances(classes, other_classes)

    def luck_in_dealers_cards(self, own: Numbers, dealers: Numbers) -> Luck:
        return self._chances.luck(self.hand_classes(own), self.situations(own, dealers) % (_NO_SHOWDOWN + 1))

    def categories(self, cards: Numbers) -> Numbers:
        return _categories()[cards]

    def percentiles(self, cards: Numbers) -> Reals:
        counts = np.bincount(all_hands().strength)
        return np.asarray(((counts.cumsum() - counts / 2) / HAND_COUNT)[_strengths()][cards], np.float64)


@cache
def _is_a_hand() -> Numbers:
    return np.asarray(np.bitwise_count(card_masks()) == HAND_SIZE)


@cache
def _hand_numbers() -> Numbers:
    """By packed cards; 0 for those that are no hand."""
    return np.where(_is_a_hand(), number_of_sorted(*np.sort(unpacked().astype(np.intp), axis=1).T), 0)


@cache
def _strengths() -> Numbers:
    return np.where(_is_a_hand(), all_hands().strength.astype(np.int16)[_hand_numbers()], _NO_STRENGTH)


@cache
def _categories() -> Numbers:
    return np.where(_is_a_hand(), all_hands().category[_hand_numbers()], _NO_CATEGORY)
