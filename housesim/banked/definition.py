"""A house game as data: its cards, its decisions, and its bets.

A bet is an ordered list of lines. The first line that holds and has a pay is paid. If there is none, the bet loses.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from housesim.banked.conditions import (
    DEALER,
    EXTRA,
    PLAYER,
    SHOWDOWNS,
    Conditions,
    Deal,
    DrawnHand,
    Position,
    Result,
    Showdown,
    Ties,
    hand_positions,
)
from housesim.banked.drawing import DrawingRules
from housesim.banked.wagers import Spot, Stakes, Wager
from housesim.cards.deck import DECK_SIZE
from housesim.cards.rankings import Hand, Ranking
from housesim.config.nodes import Node

ENVY = Spot("envy", "Envy prize", takes_stake=False, is_capped=False)
ANY_OTHER_HAND = "Any other hand"


class PayKind(Enum):
    """The ways in which a line can pay."""

    ODDS = auto()
    PUSH = auto()
    LOSE = auto()
    LOSE_HALF = auto()
    PRIZE = auto()
    METER = auto()


class Pay(NamedTuple):
    """What a line pays. `value` is the odds, the prize in the smallest unit of money, or the share of the meter."""

    kind: PayKind
    value: Fraction = Fraction(0)


@dataclass(frozen=True)
class Line:
    """One line of a bet. A line that has no `pays`, even from the paytable, is skipped."""

    key: str
    label: str
    conditions: Conditions
    pays: Pay | None = None
    earns_envy: bool = False
    is_optional: bool = False
    """Whether a paytable may leave it out without a warning."""
    conditions_in_words: str = ""
    node: Node | None = field(default=None, compare=False, repr=False)
    """Where it is written, for messages."""

    @property
    def label_in_sentence(self) -> str:
        """The label as part of a sentence."""
        return self.label[0].lower() + self.label[1:] if self.label[1:2].islower() else self.label

    @property
    def is_named(self) -> bool:
        """Whether its label is a name of its own, and not its conditions in words."""
        return self.label.lower() != (self.conditions_in_words or ANY_OTHER_HAND).lower()

    @property
    def meter_share(self) -> Fraction:
        """The share of the progressive's meter that the line pays, or zero."""
        return self.pays.value if self.pays and self.pays.kind is PayKind.METER else Fraction(0)


class LineMatch(NamedTuple):
    """Which of a bet's lines hold for one deal, as indexes into its `lines`. None means that no line does."""

    first: int | None
    """The first line that holds, even if it is skipped for having no pay."""
    paid: int | None
    """The first line that holds and has a pay."""
    undecided: tuple[int, ...] = ()
    """Earlier lines that cards which are not known might make hold."""


@dataclass(frozen=True)
class LineMatcher:
    """The conditions of a bet's lines, without the amounts, so that one count of the deals serves any odds."""

    name: str
    lines: tuple[Conditions, ...]
    is_paying: tuple[bool, ...]
    is_side_bet: bool

    @cached_property
    def positions(self) -> frozenset[Position]:
        """The cards that the lines look at, apart from those that decide the showdown."""
        return frozenset(position for line in self.lines for position in line.positions)

    @property
    def groups(self) -> set[str]:
        """The groups of cards that the lines look at, such as `player` and `extra`."""
        return {group for group, _ in self.positions}

    @property
    def looks_at_other_cards(self) -> bool:
        """Whether some line looks at cards that are not the player's."""
        return not self.groups <= {PLAYER}

    @property
    def needs_showdown(self) -> bool:
        """Whether some line asks who won, or whether the dealer qualified."""
        return any(line.needs_showdown for line in self.lines)

    def match(self, deal: Deal, showdown: Showdown | None) -> LineMatch:
        """Find the first line that holds for a deal, and the first that holds and has a pay."""
        first, undecided = None, []
        for index, line in enumerate(self.lines):
            holds = line.hold(deal, showdown)
            if holds is None:
                undecided.append(index)
            elif holds:
                first = index if first is None else first
                if self.is_paying[index]:
                    return LineMatch(first, index, tuple(undecided))
        return LineMatch(first, None, tuple(undecided))


class Limit(NamedTuple):
    """The minimum and the maximum of a bet. None is no limit."""

    min: int | None = None
    max: int | None = None


NO_LIMIT = Limit()


@dataclass(frozen=True)
class Bet:
    """One of the game's own bets, a bonus, or a side bet. The fields from `is_offered` on are set by each table."""

    spot: Spot
    lines: tuple[Line, ...]
    is_side_bet: bool = False
    paytable: str | None = None
    """Its key under a config's `paytables`."""
    figured_on: str | None = None
    """For a bonus: the bet whose stake its odds apply to."""
    extra_cards: int = 0
    losing_label: str = "No winning hand"
    is_always_listed: bool = False
    """Whether reports list this side bet even at a table that does not offer it."""
    is_optional: bool = False
    """Whether a table offers this side bet only if its config gives it a paytable or a seat bets it."""
    may_be_alone: bool | None = None
    """Whether a side bet may be placed without the game's own. None if it may, and the config has no say."""
    headings: tuple[str, ...] = ()
    """Other names that a log's columns may give it."""
    cards_in_words: str = ""
    is_custom: bool = False
    """Whether a user wrote it, so that reports spell out its cards and conditions."""
    replaces_a_bet: bool = False
    """Whether a config wrote it in place of one that comes with the game."""
    is_offered: bool = True
    is_forfeited: bool = False
    """Whether a side bet is lost on a fold."""
    tie_counts_as: Result = Result.TIE
    limit: Limit = NO_LIMIT
    source: str | None = None
    """Where its paytable says that it comes from."""

    @property
    def name(self) -> str:
        """The bet's key in configs, JSON and logs."""
        return self.spot.name

    @property
    def label(self) -> str:
        """What reports call the bet."""
        return self.spot.label

    @property
    def is_progressive(self) -> bool:
        """Whether some line pays a share of a meter. The house then keeps the stake, win or lose."""
        return self.spot.keeps_stake

    @cached_property
    def paytable_lines(self) -> tuple[Line, ...]:
        """The lines whose pays a paytable may set. The game's own bets keep those that the definition gives."""
        is_fixed = not self.is_side_bet and not self.figured_on
        return tuple(
            line
            for line in self.lines
            if self.paytable and not line.meter_share and not (is_fixed and line.pays and not line.conditions.tests)
        )

    def line_at(self, index: int | None) -> Line | None:
        """The line at an index that a LineMatch gives, if it gives one."""
        return None if index is None else self.lines[index]

    def wider_lines(self, line: Line) -> list[Line]:
        """The later lines that hold whenever this one does. If it is skipped, the first of them that pays is paid."""
        return [each for each in self.lines[self.lines.index(line) + 1 :] if each.conditions.cover(line.conditions)]

    @cached_property
    def matcher(self) -> LineMatcher:
        """The conditions of the lines, with the table's rule on ties applied."""
        return LineMatcher(
            self.name,
            tuple(self._with_tie_rule(line.conditions) for line in self.lines),
            tuple(line.pays is not None for line in self.lines),
            self.is_side_bet,
        )

    @property
    def lines_in_force(self) -> list[tuple[int, Line]]:
        """The lines that have a pay, with their indexes, but for any that only a tie could meet where ties are wins."""
        pairs = enumerate(zip(self.lines, self.matcher.lines, strict=True))
        return [
            (index, line)
            for index, (line, ruled) in pairs
            if line.pays and (ruled.showdowns or not line.conditions.showdowns)
        ]

    def with_pays(self, pays: Mapping[str, Pay | None]) -> "Bet":
        """This bet with other pays for some lines, by their keys."""
        return replace(self, lines=tuple(replace(line, pays=pays.get(line.key, line.pays)) for line in self.lines))

    def _with_tie_rule(self, conditions: Conditions) -> Conditions:
        if self.tie_counts_as is Result.TIE:
            return conditions
        showdowns = (
            each
            for each in SHOWDOWNS
            if (each._replace(result=self.tie_counts_as) if each.result is Result.TIE else each) in conditions.showdowns
        )
        return replace(conditions, showdowns=frozenset(showdowns))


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
