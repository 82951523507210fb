"""What a shoe game says in code and not in its definition: its own bets, and how a hand is drawn and won."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from math import floor
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple, Self

from housesim.banked.bets import Bet
from housesim.banked.conditions import SHOWDOWNS, Deal, Position, Showdown
from housesim.banked.wagers import Stakes
from housesim.cards.deck import DECK_SIZE, MAX_DECKS
from housesim.config.fields import Section, from_text, whole_number, written_as
from housesim.config.keys import Keys
from housesim.config.tree import ConfigTree
from housesim.core.money import Currency
from housesim.core.numbers import parse_rate, percent_text
from housesim.core.words import counted, quoted, squash

if TYPE_CHECKING:
    from housesim.cards.sets import Numbers

FRESH = "fresh"

_MAX_BURNED = 20


def _parse_penetration(text: str) -> Fraction | None:
    if squash(text) == FRESH:
        return None
    try:
        share = parse_rate(text)
    except ValueError:
        share = Fraction(0)
    if not share:
        raise ValueError(f"{quoted(text)} is no share of a shoe; write one such as 75%, or {FRESH}")
    return share


Decks = Annotated[int, whole_number(1, MAX_DECKS)]
Penetration = Annotated[
    Fraction | None, from_text(_parse_penetration), written_as(lambda share: percent_text(share) if share else FRESH)
]


class Play(NamedTuple):
    """How one hand was played, besides its cards."""

    action: str = ""
    """One of the game's `actions`, or empty if the cards are left to tell."""
    split: int = 0
    """Its place among the hands that its seat split, from 0."""
    first_cards: tuple[int, ...] = ()
    """The first card of each of those hands. Empty if the seat did not split."""


class Fault(NamedTuple):
    """Something in a hand that the rules do not allow."""

    check: str
    """The rule's name. It goes into the id of a finding, so it must never change."""
    message: str
    cause: str = ""
    """The habit that it may be a case of, such as that the dealer hits soft 17."""
    bet: str | None = None
    """If given, it is a fault only where this bet was made."""
    is_contradiction: bool = False
    """Whether it is the record that cannot be right."""


class Reading(NamedTuple):
    """How a hand ended, and what was wrong with its play. With no `showdown`, the cards do not say who won."""

    showdown: Showdown | None
    faults: tuple[Fault, ...] = ()


class OfferedInPlay(NamedTuple):
    """A bet that a player may make after the deal, and that has a house edge of its own."""

    odds: Fraction
    house_edge: Fraction
    chance_of_winning: Fraction
    """The share of all hands in which it is offered and wins."""


class RankDeals(NamedTuple):
    """Every way in which the cards that lines look at can fall, by rank alone."""

    ranks: "Numbers"
    """`[position, deal]`, with `len(RANKS)` for a card that is not drawn."""
    positions: tuple[Position, ...]


class DrawingRules(Section, ABC):
    """The keys under `rules` that say how a shoe game is dealt and played. Each game's subclass adds its own."""

    max_seats: ClassVar[int]
    keys_of_pays: ClassVar[tuple[str, ...]]
    """The keys that say what the game's own bets pay."""
    keys_of_setup: ClassVar[tuple[str, ...]] = ("penetration", "burn_cards")
    """The keys that say how the table and its shoe are set up, and change no hand's settlement."""
    cards: ClassVar[Mapping[str, int]]
    """How many of each group's first cards a line may look at."""
    sizes: ClassVar[Mapping[str, tuple[int, ...]]]
    """How many cards a record may give for each group."""
    shared_groups: ClassVar[tuple[str, ...]]
    """The groups that are the same for every seat."""
    cards_before_play: ClassVar[Mapping[str, int]]
    """How many of each group's first cards are as random as the shoe, whatever anybody does."""
    actions: ClassVar[Mapping[str, str]] = {}
    """What a player may do with a hand, with a log's other words for each. Empty if there is no decision."""
    bets_in_play: ClassVar[tuple[str, ...]] = ()
    """The game's own bets that are made after the deal."""
    bets_of_each_hand: ClassVar[tuple[str, ...]] = ()
    """In a game that splits, the bets that every split hand has for itself."""
    showdowns: ClassVar[frozenset[Showdown]] = frozenset(SHOWDOWNS)
    """Every ending that a side bet's conditions can tell apart."""

    decks: Decks = 1
    penetration: Penetration = None
    burn_cards: Annotated[int, whole_number(0, _MAX_BURNED)] = 1

    @abstractmethod
    def own_bets(self) -> tuple[Bet, ...]:
        """The Bets whose pays follow from these rules. The first is the unit of the main wager's house edge."""

    @abstractmethod
    def read(self, deal: Deal, play: Play, /) -> Reading:
        """Judge one hand by its cards."""

    @abstractmethod
    def trait(self, group: str, cards: Sequence[int], /) -> Hashable:
        """All that `read` takes from one group's cards, so that an audit reads alike hands once."""

    @abstractmethod
    def hand_in_words(self, cards: Sequence[int], is_split: bool = False, /) -> str:
        """What a hand is called, such as `soft 17`."""

    @abstractmethod
    def rank_deals(self) -> RankDeals:
        """The deals that a side bet is counted over."""

    @abstractmethod
    def cards_for_a_round(self, seats: int, /) -> int:
        """How many cards must lie behind the cut card."""

    @abstractmethod
    def likely_mistakes(self) -> Iterator[tuple[str, str, Self]]:
        """Other rules by which a table may be paying: each with the hands affected, and the error in words."""

    @abstractmethod
    def play_in_words(self) -> dict[str, str]:
        """The rules that no key changes, each under a label."""

    def cards_for_lines(self, deal: Deal, _play: Play, /) -> Deal:
        """The cards that lines look at."""
        return deal

    def ending_traits(self) -> Mapping[tuple[Position, ...], Callable[[Sequence[int]], Hashable]]:
        """Where lines ask how a deal ended: sets of cards, with all that the ending takes from each."""
        return {}

    def read_showdowns(self, _keys: Keys, _groups: Collection[str], /) -> tuple[frozenset[Showdown], str]:
        """The endings that a line's keys ask for, and the same in words. `groups` are those that its cards name."""
        return self.showdowns, ""

    def stakes(self, bets: Stakes, action: str, /) -> tuple[Stakes, str]:
        """A hand's bets and action, each completed from the other. Raises ValueError if they contradict."""
        return bets, action

    def broken_stakes(self, _bets: Stakes, _currency: Currency, /) -> Iterator[tuple[str, str, int]]:
        """Each of the `bets_in_play` that is of a size not allowed: its name, why, and the nearest that is."""
        return iter(())

    def offered_in_play(self) -> Mapping[str, OfferedInPlay]:
        """Those of the `bets_in_play` that are wagers of their own, by name."""
        return {}

    def lines_out_of_play(self) -> Collection[str]:
        """The labels of the lines of the game's own bets that no hand can meet under these rules."""
        return ()

    def seat_keys(self) -> Mapping[str, tuple[Any, Any]]:
        """The type and the default of each key that a seat has besides its bets."""
        return {}

    def include_files(self, _tree: ConfigTree, /) -> None:
        """Put the content of each file that a seat names in its place in the config."""

    def strategy_of(self, _seat: Any, /) -> Hashable:
        """How a seat with these keys plays. Raises ValueError if the rules do not let it."""
        return None

    def in_words(self) -> dict[str, tuple[str, str]]:
        """Each rule by its key, with a label and in words."""
        shuffle = "Before every round"
        if self.penetration:
            burned = counted(self.burn_cards, "card") if self.burn_cards else "no card"
            shuffle = f"At a cut card after {percent_text(self.penetration)} of the shoe, with {burned} burned"
        return {"decks": ("Decks", str(self.decks)), "penetration": ("Shuffle", shuffle)}

    def conflicts(self, seats: int) -> Iterator[tuple[str, str]]:
        """The mistakes that no single key shows, each with the key to report it at."""
        behind, needed = self.decks * DECK_SIZE - self.cut, self.cards_for_a_round(seats)
        if self.penetration and behind < needed:
            most = percent_text(Fraction(100 * (self.decks * DECK_SIZE - needed) // (self.decks * DECK_SIZE), 100))
            yield "penetration", f"leaves {counted(behind, 'card')}, and a round needs {needed}; write {most} or less"
        elif self.penetration and self.cut <= self.burn_cards:
            yield "penetration", f"puts the cut card before the first round; write more, or {FRESH}"

    @property
    def added_to_a_hand(self) -> list[str]:
        """The bets that add to a hand's opening bet during play, as a double does."""
        return [name for name in self.bets_in_play if name in self.bets_of_each_hand]

    @property
    def cut(self) -> int:
        """How many cards lie before the cut card. Zero if every round has a fresh shoe."""
        return floor((self.penetration or 0) * self.decks * DECK_SIZE)

    def changed(self, **values: object) -> Self:
        """The same rules with other values."""
        return self.model_copy(update=values)
