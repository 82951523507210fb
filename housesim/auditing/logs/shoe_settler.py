"""Applies one version of a shoe game's rules to the rows of a log."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, partial

import numpy as np

from housesim.auditing.arrays import Numbers, distinct
from housesim.auditing.logs.settler import ACTION, FIRST_CARDS, SPLIT, PackedCards, RowSettler, example_rows, pair_codes
from housesim.banked.conditions import PLAYER, Deal
from housesim.banked.definition import Action
from housesim.banked.drawing import DrawingRules, Play
from housesim.banked.rules import Rules
from housesim.banked.settlement import Situation, situation_of
from housesim.banked.shoes.line_keys import LineKeys
from housesim.banked.wagers import Stakes
from housesim.cards.deck import DECK_SIZE, NOT_DRAWN, SUITS
from housesim.cards.packed import MAX_CARDS, NO_CARDS, card_counts, pack, unpack, unpack_all
from housesim.records.table_logs.log import LogAction


def settler_for(rules: Rules) -> RowSettler:
    """The settler of the kind that these rules need."""
    return ShoeRowSettler(rules) if rules.drawing else RowSettler(rules)


class ShoeRowSettler(RowSettler):
    """Works out what each row of a shoe game's log was due. The action is part of a row's situation here."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        assert rules.drawing is not None
        self._drawing: DrawingRules = rules.drawing

    def as_placed(self, bets: Stakes, action: str | None) -> tuple[Stakes, str]:
        if action in (LogAction.FOLD, LogAction.ABANDON):
            raise ValueError(f"the action is {action}, which this game does not have")
        stakes, taken = self._drawing.stakes(bets, str(action) if action in self._drawing.actions else "")
        return {name: units for name, units in stakes.items() if units}, str(taken or Action.PLAY)

    def action_of(self, _decision: str, /) -> Action:
        return Action.PLAY

    @cached_property
    def _keys(self) -> LineKeys:
        return LineKeys([bet.matcher for bet in self.rules.bets if bet.is_offered], {})

    def situations(self, cards: PackedCards) -> tuple[Numbers, list[Situation]]:
        """Rows are first sorted by all that the drawing rules read, and then by that reading and the bets' lines."""
        if not len(cards[PLAYER]):
            return np.zeros(0, np.uint8), []
        groups, drawing = self.definition.groups, self._drawing
        sorts = pair_codes(cards[ACTION], cards[SPLIT])
        sorts = pair_codes(sorts, _by_ranks(cards[FIRST_CARDS], tuple))
        for group in groups:
            sorts = pair_codes(sorts, _by_ranks(cards[group], partial(self._trait, group)))
        readings = _numbered([drawing.read(*self._hand(cards, row)) for row in example_rows(sorts)])[sorts]
        looked_at = {**cards, PLAYER: np.where(cards[FIRST_CARDS] == NO_CARDS, cards[PLAYER], cards[FIRST_CARDS])}
        by_position = {
            (group, index): np.minimum(each, NOT_DRAWN)
            for group, size in groups.items()
            for index, each in enumerate(unpack_all(looked_at[group], size))
        }
        sorts = pair_codes(readings, distinct(self._keys.of(by_position))[1])
        for group in groups:
            sorts = pair_codes(sorts, np.minimum(card_counts(cards[group]), 2))
        hands = (self._hand(cards, row) for row in example_rows(sorts))
        situations = [situation_of(self.rules, deal, None, play) for deal, play in hands]
        return _numbered(situations)[sorts], list(dict.fromkeys(situations))

    def _trait(self, group: str, cards: tuple[int, ...]) -> Hashable:
        return self._drawing.trait(group, cards) if cards else None

    def _hand(self, cards: PackedCards, row: int) -> tuple[Deal, Play]:
        deal = {group: unpack(int(cards[group][row])) for group in self.definition.groups}
        action = ("", *self._drawing.actions)[cards[ACTION][row]]
        return deal, Play(action, int(cards[SPLIT][row]), unpack(int(cards[FIRST_CARDS][row])))


def _numbered(values: Sequence[Hashable]) -> Numbers:
    """Each value's index among the different ones, in the order in which they first come."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(each, len(numbers)) for each in values], np.uint32)


def _by_ranks(packed: Numbers, trait: Callable[[tuple[int, ...]], Hashable]) -> Numbers:
    """A number for each row, the same for all whose cards have the same `trait`. It may not depend on their suits."""
    cards = unpack_all(packed, max(min(int(card_counts(packed).max()), MAX_CARDS), 1)).astype(np.int64)
    hands, of_row = distinct(pack(np.where(cards < DECK_SIZE, cards - cards % len(SUITS), -1)))
    return np.asarray(_numbered([trait(unpack(hand)) for hand in hands.tolist()])[of_row])
