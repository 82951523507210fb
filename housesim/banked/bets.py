"""A bet as data: an ordered list of lines.

The first line that holds and has a pay is paid. If there is none, the bet loses.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from housesim.banked.conditions import (
    PLAYER,
    SHOWDOWNS,
    Conditions,
    Deal,
    Position,
    Result,
    Showdown,
)
from housesim.banked.wagers import Spot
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
    meter: str = ""
    """The name of the meter, where a progressive has several."""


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

    @property
    def settable_lines(self) -> tuple[Line, ...]:
        """The `paytable_lines`, and those that pay a share of a meter, which a paytable may give another pay."""
        return self.lines if self.is_progressive else self.paytable_lines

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
