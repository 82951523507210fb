"""A house game as data: its cards, its decisions, and its bets."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from housesim.banked.bets import ENVY, Bet, Pay
from housesim.banked.conditions import (
    DEALER,
    EXTRA,
    PLAYER,
    Conditions,
    Deal,
    DrawnHand,
    Position,
    Ties,
    hand_positions,
)
from housesim.banked.drawing import DrawingRules
from housesim.banked.wagers import Stakes, Wager
from housesim.cards.deck import DECK_SIZE
from housesim.cards.rankings import Hand, Ranking
from housesim.config.nodes import Node


class Action(StrEnum):
    """What a player does with a hand. To abandon it is to give it up unshown, which loses every bet."""

    PLAY = "play"
    FOLD = "fold"
    ABANDON = "abandon"


@dataclass(frozen=True)
class Choice:
    """One thing that a player may do at a decision: fold, check, or set a bet to `times` the opening bet."""

    folds: bool = False
    bet: str | None = None
    times: int = 0
    """Zero, with a `bet`, withdraws that bet."""
    is_last: bool = False
    """Whether a player who takes this choice has no further decision."""
    when: Conditions | None = None
    """What the cards must show for the choice to be allowed."""
    when_in_words: str = ""


@dataclass(frozen=True)
class Decision:
    """A point in the hand at which the player, having seen some cards, takes one of the choices."""

    sees: tuple[Position, ...]
    choices: tuple[Choice, ...]

    @property
    def conditions(self) -> tuple[Conditions, ...]:
        """For each choice, what the cards must show for it to be allowed."""
        return tuple(choice.when or Conditions() for choice in self.choices)


@dataclass(frozen=True)
class DecisionPath:
    """One way through a game's decisions, or through the first few of them."""

    opening_bets: tuple[str, ...]
    choices: tuple[Choice, ...] = ()

    @cached_property
    def stakes(self) -> tuple[tuple[str, int], ...]:
        """What is at stake on each bet at the end of the path, in opening bets. A bet that was withdrawn has zero."""
        stakes = dict.fromkeys(self.opening_bets, 1)
        for choice in self.choices:
            if choice.bet:
                stakes[choice.bet] = stakes.get(choice.bet, 0) + choice.times if choice.times else 0
        return tuple(stakes.items())

    def then(self, choice: Choice) -> "DecisionPath":
        """The path with one more choice."""
        return DecisionPath(self.opening_bets, (*self.choices, choice))

    def after(self, decisions: int) -> "DecisionPath":
        """The path as it stood after so many decisions."""
        return DecisionPath(self.opening_bets, self.choices[:decisions])

    @cached_property
    def action(self) -> Action:
        """Whether the path ends in a fold or goes to the showdown."""
        return Action.FOLD if any(choice.folds for choice in self.choices) else Action.PLAY

    @property
    def total(self) -> int:
        """All that is at stake at the end of the path, in opening bets."""
        return sum(times for _, times in self.stakes)

    @cached_property
    def conditions(self) -> Conditions:
        """What the cards must be for the choices of this path to be allowed."""
        return Conditions(tuple(test for choice in self.choices if choice.when for test in choice.when.tests))

    def bets(self, opening_bet: int) -> dict[str, int]:
        """The amount on each of the game's own bets, for an opening bet of this amount."""
        return {name: times * opening_bet for name, times in self.stakes if times * opening_bet}


@dataclass(frozen=True)
class Example:
    """A worked hand, with the player's net result as written down from the rules."""

    deal: Deal
    bets: Stakes
    action: Action
    paytables: Mapping[str, Mapping[str, Pay]]
    meter: int | None
    net: int
    node: Node
    """Where it is written, for messages."""
    hands: tuple[DrawnHand, ...] = ()
    """In a shoe game, the player's hands."""


@dataclass(frozen=True, eq=False)
class Definition:
    """A game, with the side bets that come with it and any that a config adds."""

    key: str
    name: str
    max_seats: int
    cards: Mapping[str, int]
    """How many cards each group has: the player, the dealer and the board."""
    ranking: Ranking
    qualifier: Hand
    opening_bets: tuple[str, ...]
    decisions: tuple[Decision, ...]
    bets: tuple[Bet, ...]
    """The game's own bets, then its bonuses, then the side bets."""
    main_wager_name: str
    examples: tuple[Example, ...]
    as_yaml: Mapping[str, Any]
    """The definition as its YAML gave it, to store in a report."""
    is_custom: bool = False
    """Whether it is a user's own, and not one that is bundled."""
    ties: Ties = Ties.PUSH
    """The rule on ties, unless a config sets another."""
    deck_size: int = DECK_SIZE
    """A solver for larger games can be given only the lowest ranks, so that brute force can check it."""
    drawing: DrawingRules | None = None
    """For a shoe game, its drawing rules before a config changes them."""

    @property
    def has_dealer(self) -> bool:
        """Whether the dealer has a hand, which the player's must beat by the game's ranking."""
        return DEALER in self.cards and not self.drawing

    @property
    def base_bet(self) -> str:
        """The first opening bet, which a seat names and the house edge is measured in."""
        return self.opening_bets[0]

    def hand_of(self, side: str) -> tuple[Position, ...]:
        """The cards from which the player or the dealer makes a hand. A dealer who is dealt none has no hand."""
        return hand_positions(self.cards, side)

    @cached_property
    def groups(self) -> dict[str, int]:
        """How many cards each group has, counting as `extra` the most extra cards that any bet takes."""
        extra = max(bet.extra_cards for bet in self.bets)
        return {**self.cards, **({EXTRA: extra} if extra else {})}

    @property
    def ordered_groups(self) -> set[str]:
        """The groups of which a bet or a decision takes only some cards, so that the order of dealing matters."""
        if self.drawing:
            return set(self.cards)
        lines = [
            *(line.conditions for bet in self.bets for line in bet.lines),
            *(path.conditions for path in self.paths),
        ]
        sets = [*(test.cards for line in lines for test in line.tests), *(each.sees for each in self.decisions)]
        taken = (Counter(group for group, _ in cards) for cards in sets)
        return {group for counts in taken for group, count in counts.items() if count < self.groups[group]}

    def sizes_recorded(self, group: str) -> tuple[int, ...]:
        """How many of a group's cards a record may give: all of them, or those seen at a decision that ended the hand.

        A bet may need only the first few of the extra cards.
        """
        if self.drawing:
            return self.drawing.sizes[group]
        size = self.groups[group]
        seen = ([index for name, index in each.sees if name == group] for each in self.decisions)
        firsts = (len(each) for each in seen if each and each[-1] < len(each) and group != PLAYER)
        return tuple(range(1, size + 1)) if group == EXTRA else tuple(sorted({*firsts, size}))

    @property
    def seen_card(self) -> Position | None:
        """The dealer's card that every player sees before deciding, if there is one."""
        return next((card for each in self.decisions for card in each.sees if card[0] == DEALER), None)

    @property
    def bets_set_by_decisions(self) -> list[str]:
        """The game's own bets that a decision places or withdraws."""
        return list(dict.fromkeys(choice.bet for each in self.decisions for choice in each.choices if choice.bet))

    @cached_property
    def paths(self) -> tuple[DecisionPath, ...]:
        """Every path through the decisions. Those that leave the most money on the table come first, and folds last."""
        paths = self._paths_from(DecisionPath(self.opening_bets))
        return tuple(sorted(paths, key=lambda path: (path.action is Action.FOLD, -path.total)))

    @cached_property
    def wagers(self) -> tuple[Wager, ...]:
        """The game's own bets and bonuses as one wager, and then each side bet as one."""
        own = sorted(
            (bet.spot for bet in self.bets if not bet.is_side_bet), key=lambda spot: spot.name != self.base_bet
        )
        *first, last = (spot.label for spot in own if spot.takes_stake)
        label = " and ".join([*first, last]) if len(first) < 2 else "Main game"
        sides = (
            Wager(bet.name, bet.label, (bet.spot, ENVY) if bet.is_progressive else (bet.spot,))
            for bet in self.bets
            if bet.is_side_bet
        )
        return (Wager(self.main_wager_name, label, tuple(own)), *sides)

    def _paths_from(self, path: DecisionPath) -> Iterator[DecisionPath]:
        is_over = any(choice.folds or choice.is_last for choice in path.choices)
        if is_over or len(path.choices) == len(self.decisions):
            yield path
            return
        for choice in self.decisions[len(path.choices)].choices:
            yield from self._paths_from(path.then(choice))
