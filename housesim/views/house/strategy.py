"""A seat's strategy in words."""

from collections.abc import Iterator
from itertools import groupby
from math import comb

import numpy as np

from housesim.banked.conditions import PLAYER
from housesim.banked.definition import Action
from housesim.banked.rules import NamedStrategy
from housesim.banked.solvers.small_hands import SmallHandSolver
from housesim.banked.strategy import Strategy
from housesim.banked.table import HouseTable
from housesim.cards.deck import DECK_SIZE, RANK_NAMES, RED_SUITS, SUITS
from housesim.cards.sets import Numbers
from housesim.core.numbers import percent_text
from housesim.core.words import listed
from housesim.games.blackjack.table import BlackjackTable
from housesim.views.house.blackjack import playing_in_words
from housesim.views.house.choices import choice_in_full
from housesim.views.house.strategy_card import strategy_cards

_MAX_EXCEPTIONS_NAMED = 12


def strategy_in_words(table: HouseTable, seat: int, rule: NamedStrategy | None = None) -> str:
    """What a seat's strategy does at this table, or what another would."""
    if isinstance(table, BlackjackTable) and table.decides(seat):
        return playing_in_words(table.played_optimally() if rule else table, seat)
    if not table.decides(seat):
        lack = f"With no {table.rules.base_bet.label} there" if len(table.definition.paths) > 1 else "There"
        return f"{lack} is no decision to make."
    strategy = table.strategy(seat, rule)
    words = _choices_in_words(table, strategy)
    if strategy.when_unseen:
        otherwise = _choices_in_words(table, strategy.when_unseen)
        share = percent_text(strategy.card_seen)
        words = f"A dealer's card is seen in {share} of deals. {words} In the other deals: {otherwise}"
    if strategy.mistaken_folds:
        words += f" Of the hands to be played, {percent_text(strategy.mistaken_folds)} are folded by mistake."
    return words


def _choices_in_words(table: HouseTable, strategy: Strategy) -> str:
    if isinstance(table.solver, SmallHandSolver):
        return " ".join(_SmallHandWords(table, table.solver, strategy).sentences())
    return " ".join(card.in_words() for card in strategy_cards(table, strategy))


def hand_count(table: HouseTable) -> int:
    """How many different hands a player can be dealt."""
    return comb(DECK_SIZE, table.definition.cards[PLAYER])


class _SmallHandWords:
    """A strategy for hands of up to three cards, which is short enough to give whole."""

    def __init__(self, table: HouseTable, solver: SmallHandSolver, strategy: Strategy) -> None:
        self._table, self._solver, self._sees_a_card = table, solver, strategy.sees_a_card
        self._choices, self._cards = solver.paths_by_hand(strategy), solver.player.hands.cards

    def sentences(self) -> Iterator[str]:
        paths, rules = self._table.definition.paths, self._table.rules
        if [path.action for path in paths] == [Action.PLAY, Action.FOLD]:
            is_played = self._choices == 0
            yield self._by_card_seen(is_played) if self._sees_a_card else self._play_or_fold(is_played[:, 0])
            return
        is_possible = self._is_possible if self._sees_a_card else np.ones_like(self._choices, np.bool_)
        strengths = np.broadcast_to(self._solver.strengths[:, None], is_possible.shape)[is_possible]
        choices, hands = self._choices[is_possible], self._table.definition.ranking.hands
        for place in np.unique(choices).tolist():
            held = strengths[choices == place]
            is_range = (choices[(held.min() <= strengths) & (strengths <= held.max())] == place).all()
            some = "every hand" if is_range else "some hands"
            span = f"{some} from {hands[held.min()]} to {hands[held.max()]}"
            yield f"{choice_in_full(paths[place].choices[0], rules)}: {span}, {len(held) / len(choices):.2%} of all."

    def _play_or_fold(self, paths: Numbers) -> str:
        if paths.all():
            return "Play every hand."
        strengths, is_red = self._solver.strengths, np.isin(self._cards % len(SUITS), RED_SUITS)
        is_one_color, words = is_red.all(axis=0) | ~is_red.any(axis=0), self._threshold(strengths, paths)
        # A bet on colors that a fold would forfeit makes hands of one color worth playing.
        if (
            paths[is_one_color].all()
            and (others := self._threshold(strengths[~is_one_color], paths[~is_one_color])) != words
        ):
            words = f"every hand of one color, and otherwise {others}"
        hands = hand_count(self._table)
        return f"Play {words}; fold the rest. That plays {paths.mean() * hands:,.0f} of the {hands:,} hands."

    @property
    def _is_possible(self) -> Numbers:
        """`[hand, card]`: whether the dealer can hold that card."""
        return np.asarray((self._cards[:, :, None] != np.arange(DECK_SIZE)).all(axis=0))

    def _by_card_seen(self, paths: Numbers) -> str:
        is_possible, rules = self._is_possible, []
        for cards in np.arange(DECK_SIZE).reshape(-1, len(SUITS)):
            hand, card = np.nonzero(is_possible[:, cards])
            rules.append(
                self._threshold(self._solver.strengths[hand], paths[hand, cards[card]], "pairings with that card")
            )
        parts = []
        for rule, alike in groupby(zip(RANK_NAMES, rules, strict=True), lambda each: each[1]):
            low, *higher = (name for name, _ in alike)
            parts.append(f"{low}{f' to {higher[-1]}' if higher else ''}, play {rule}")
        share = paths[is_possible].mean()
        return f"By the dealer's card that is seen: {'; '.join(parts)}. That plays {share:.2%} of hands."

    def _threshold(self, strengths: Numbers, paths: Numbers, unit: str = "suitings") -> str:
        """A threshold and, since removing cards from the deck can blur one, any weaker hands that are also played."""
        if paths.all() or not paths.any():
            return "every hand" if paths.all() else "no hand"
        hands = self._table.definition.ranking.hands
        dealt, played = (np.bincount(each, minlength=len(hands)) for each in (strengths, strengths[paths]))
        stop = int(np.flatnonzero(played < dealt).max()) + 1
        always = [f"{hands[stop + each]} or better" for each in np.flatnonzero(dealt[stop:])[:1]]
        weaker = [
            str(hands[each])
            + ("" if played[each] == dealt[each] else f" (in {played[each]} of its {dealt[each]} {unit})")
            for each in np.flatnonzero(played[:stop])[::-1]
        ]
        if len(weaker) > _MAX_EXCEPTIONS_NAMED:
            share = played[:stop].sum() / dealt[:stop].sum()
            return ", and ".join(
                [*always, f"the {share:.1%} of {'weaker' if always else 'all'} hands that these bets make worth it"]
            )
        return ", and also ".join([*always, *([listed(weaker)] if weaker else [])])
