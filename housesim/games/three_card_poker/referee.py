"""Three Card Poker for an audit."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from housesim.banked.cap import claim_of
from housesim.banked.changes import ALONE, Surroundings
from housesim.banked.referee import CannotSettleError, Claim, Luck, Misfit, Mistake, Numbers, Prospects, Reals, Referee
from housesim.banked.wagers import Bets, Line
from housesim.core.cards import format_cards
from housesim.core.packed_cards import unpack
from housesim.games.three_card_poker.hands import HAND_COUNT, Category, all_hands
from housesim.games.three_card_poker.mistakes import inferred_lines, other_rules
from housesim.games.three_card_poker.outcomes import Action, Scheme
from housesim.games.three_card_poker.prospects import Chances
from housesim.games.three_card_poker.settlement import (
    ANTE,
    JACKPOT,
    PLAY,
    PROGRESSIVE,
    SIDE_WAGERS,
    broken_betting_rules,
    envied_hand,
    scheme_for,
)
from housesim.games.three_card_poker.situations import (
    NO_CATEGORY,
    NO_SHOWDOWN,
    Situation,
    categories,
    hand_numbers,
    situation_count,
    situations_of,
    strengths,
)
from housesim.games.three_card_poker.strategy import qualifier_strength
from housesim.games.three_card_poker.wording import hand_name

if TYPE_CHECKING:
    from housesim.games.three_card_poker.table import ThreeCardTable


class ThreeCardReferee(Referee):
    table: "ThreeCardTable"

    def __init__(self, table: "ThreeCardTable") -> None:
        self.table = table
        self._scheme = scheme_for([wager.name for wager in table.wagers])
        self.situation_count = situation_count(self._scheme)
        self.joins_seats = table.payout_cap is not None or self._scheme.spade_royal
        self._uncapped = table.without_cap()
        counts = np.bincount(all_hands().category)
        self.category_chances = {category.label: counts[category] / HAND_COUNT for category in Category}

    @cached_property
    def _chances(self) -> Chances:
        return Chances(self._uncapped.settings, self._scheme)

    @cached_property
    def _classes(self) -> Numbers:
        return self._chances.class_of_hand[hand_numbers()]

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
        return situations_of(own, dealers, qualifier_strength(self.table.settings), self._scheme)

    def settle(self, situation: int, bets: Bets, decision: str, surroundings: Surroundings) -> Sequence[Line]:
        lines = self._settle_at(self.table, situation, bets, decision, surroundings)
        progressive = self.table.settings.rules.progressive
        if progressive and self._envied(situation, bets, decision) == JACKPOT:
            if surroundings.meter is None:
                raise CannotSettleError("this hand wins the meter, whose reading is not recorded; add a meter column")
            if surroundings.meter < progressive.seed:
                raise CannotSettleError("this hand wins the meter, whose recorded reading is under its seed")
        return lines

    def claim(self, situation: int, bets: Bets, decision: str) -> Claim:
        winnings, envied = None, self._envied(situation, bets, decision)
        with suppress(CannotSettleError):
            winnings = claim_of(self._settle_at(self._uncapped, situation, bets, decision))
        progressive = self.table.settings.rules.progressive if self._scheme.spade_royal else None
        can_envy = bool(progressive and PROGRESSIVE.name in bets and any(prize for _, prize in progressive.envy))
        return Claim(winnings, envied, can_envy, envied == JACKPOT)

    def due_alone(self, situation: int, bets: Bets, decision: str) -> int:
        return sum(line.paid for line in self._settle_at(self._uncapped, situation, bets, decision))

    def _envied(self, situation: int, bets: Bets, decision: str) -> str | None:
        if PROGRESSIVE.name not in bets:
            return ""
        outcomes = Situation.numbered(situation).outcomes(Action(decision), Scheme())
        hands = {envied_hand(outcome, bets, self.table.settings) for outcome in outcomes}
        return hands.pop() if len(hands) == 1 else None

    @staticmethod
    def _settle_at(
        table: "ThreeCardTable", situation: int, bets: Bets, decision: str, surroundings: Surroundings = ALONE
    ) -> Sequence[Line]:
        for wager in SIDE_WAGERS:
            if wager.name in bets and table.settings.paytables.of(wager.name) is None:
                raise CannotSettleError(f"the rules have no {wager.label} paytable")
        known = Situation.numbered(situation)
        possible = [
            table.settle(each, bets) for each in known.outcomes(Action(decision), scheme_for(bets), surroundings)
        ]
        if any([line.paid for line in lines] != [line.paid for line in possible[0]] for lines in possible[1:]):
            whose = "player's" if known.category is None else "dealer's"
            raise CannotSettleError(f"the {whose} cards are not recorded, and what was due depends on them")
        return possible[0]

    def cards_in_words(self, packed: int) -> str:
        if not (cards := unpack(packed)):
            return "not recorded"
        category = int(categories()[packed])
        name = "impossible" if category == NO_CATEGORY else hand_name(Category(category), self.table.settings)
        return f"{format_cards(cards)} ({name.lower()})"

    def mistakes(self, misfits: Sequence[Misfit]) -> Iterator[Mistake]:
        yield from other_rules(self.table)
        yield from inferred_lines(misfits, self.table.settings)

    def hand_classes(self, own: Numbers) -> Numbers:
        return np.asarray(self._classes[own])

    def prospects(self, bets: Bets, decision: str) -> Prospects:
        return self._chances.prospects(bets, Action(decision))

    def covariances(self, classes: Numbers, other_classes: Numbers) -> Reals:
        return self._chances.covariances(classes, other_classes)

    def luck_in_dealers_cards(self, own: Numbers, dealers: Numbers) -> Luck:
        return self._chances.luck(self.hand_classes(own), self.situations(own, dealers) % (NO_SHOWDOWN + 1))

    def categories(self, cards: Numbers) -> Numbers:
        return categories()[cards]

    def percentiles(self, cards: Numbers) -> Reals:
        counts = np.bincount(all_hands().strength)
        return np.asarray(((counts.cumsum() - counts / 2) / HAND_COUNT)[strengths()][cards], np.float64)
