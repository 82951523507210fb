"""One poker hand as read from a hand history of any format. Money is in the currency's smallest unit."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

from housesim.core.errors import Problem
from housesim.core.hand_events import CARD_BITS, FIELD_MASK, PLAYER_SHIFT, VALUE_SHIFT, Event, event_of, packed
from housesim.core.money import Currency
from housesim.records.histories.sites import BY_THE_BOOK, Site

MAX_SEATED = 10
MAX_RUNS = 4
_WITH_OWN_CARDS = (Event.DEAL.value, Event.SHOW.value)


class Game(NamedTuple):
    """The game and stakes of a hand.

    `variant` and `betting` are named as in a config. In no-limit and pot-limit, both bets are the minimum bet.
    """

    variant: str
    betting: str
    small_bet: int
    big_bet: int
    bring_in: int = 0
    house_rules: tuple[tuple[str, int], ...] = ()


class Seating(NamedTuple):
    """The players dealt in, starting at the button's left, with their stacks and forced bets.

    A blind is the full amount due, even from a player who is all in for less.
    """

    names: Sequence[str]
    seats: Sequence[int | None]
    stacks: list[int]
    antes: list[int]
    blinds: list[int]
    dead_posts: list[int]
    last_blind: int
    """The player to whose left the first betting round starts."""
    antes_are_dead: bool
    """Whether antes are dead money. Otherwise a player who antes short can win only as much of each other ante."""
    promotion: int = 0
    """What the house adds to the pot."""


class ReadingNote(StrEnum):
    """How a hand was read, where that is not just what it says. Each value completes "In N hands, ..."."""

    STAKES_AS_POSTED = "the heading gives other blinds than were posted, and the posted ones are taken as the stakes"
    GAME_AS_DEALT = "the cards dealt show another game than the heading names, and that game is checked"
    OTHER_READING = "a post or the button can be read in more than one way, and is read as the play shows it"


@dataclass(slots=True)
class PostedBet:
    """One ante or blind as posted, with the `usual` amount: the table's blind, or what most players ante."""

    line: int
    player: int
    wager: str
    usual: int
    posted: int


@dataclass(slots=True)
class Results:
    """The recorded payouts, rake and drop of a hand. None means unknown, and each `list` has one entry per player."""

    collected: list[int] | None = None
    uncalled: list[int] | None = None
    finishing_stacks: list[int] | None = None
    summary: list[int] | None = None
    """What each player won according to the summary, a pot that went to the house after a cash-out included."""
    put_in: Sequence[int | None] = ()
    """What each player bet in all, where the record restates it. `net` is the restated gain or loss."""
    net: Sequence[int | None] = ()
    all_in: int = 0
    """A bit mask of the players who are said to be all in."""
    unknown_stacks: int = 0
    """A bit mask of the players whose `finishing_stacks` say nothing."""
    contradictions: Sequence[Problem] = ()
    """Where the record gives some other amount twice, and differently."""
    may_be_cut_short: bool = False
    rake: int | None = None
    jackpot_drop: int = 0
    total_pot: int | None = None
    net_pots: Sequence[int] = ()
    """Each pot after its rake and drop, the main pot first."""
    fees: list[int] | None = None
    jackpot_paid: int = 0
    cash_outs: int = 0
    """All-in cash-outs that the house paid outside the pot, less what players paid the house for that insurance."""
    cash_out_fees: int = 0
    """What the house kept back from `cash_outs` as its fee."""
    bonuses: int = 0
    """What the house paid to players on top of the pots."""
    cashed_out: int = 0
    """A bit mask of the players who cashed out, and whose share of the pot therefore goes to the house."""


@dataclass(slots=True)
class HandRecord:
    """One hand from a hand history: its place in the file, game, players, actions and recorded results."""

    line: int
    hand: str | None
    table: str | None
    currency: Currency
    game: Game
    seating: Seating
    events: list[int]
    """The deals and actions in order, each packed into an integer by `core.hand_events.event_of`."""
    results: Results
    identity: Hashable = None
    """A key that no other hand should share, for finding duplicates. None if the record has no such key."""
    numbering_scope: tuple[str | None, str | None, str, date] | None = None
    """The venue, event, table and day within which hand numbers may be consecutive."""
    time: datetime | None = None
    zone: str | None = None
    has_only_date: bool = False
    event_lines: Sequence[int] = ()
    is_numbered: bool = True
    """False where `hand` is only its place in the file."""
    names_currency: bool = True
    is_tournament: bool = False
    is_canceled: bool = False
    site: Site = BY_THE_BOOK
    board_conflicts: Sequence[Problem] = ()
    """Where the record gives the board twice, and differently."""
    posted_bets: Sequence[PostedBet] = ()
    notes: Sequence[ReadingNote] = ()
    doubt: Problem | None = None
    """Something in the record that is not understood, and that could explain what would otherwise be a finding."""
    other_readings: Callable[[], Iterable["HandRecord"]] | None = None
    """Gives the hand as it would be under other habits, where the record leaves those open."""
    file: str = ""
    """The file as the user named it."""

    def adopt(self, reading: "HandRecord") -> None:
        """Take the seating and the play of one of this hand's other readings."""
        self.seating, self.events, self.results = reading.seating, reading.events, reading.results
        self.posted_bets = reading.posted_bets


class BadHandError(ValueError):
    """A hand cannot be read."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


class UnsupportedHandError(BadHandError):
    """A hand can be read, but is played in a way that cannot be replayed."""


@dataclass(frozen=True)
class UnreadHand:
    """A hand that could not be read or is not supported, with the reason and a hash (`digest`) of its text."""

    line: int
    hand: str | None
    problem: Problem
    is_unsupported: bool
    digest: int


class Boards:
    """The community cards of a hand, which has several boards if it is run more than once."""

    def __init__(self) -> None:
        self.first: list[int] = []
        self.others: dict[int, list[int]] = {}
        """For each later run, numbered from 1, the cards that it does not share with the first board."""

    def add(self, run: int, cards: list[int]) -> None:
        """Add cards to the board of a run (0 is the first). Raises UnsupportedHandError beyond MAX_RUNS runs."""
        if run >= MAX_RUNS:
            raise UnsupportedHandError(f"it is run more than {MAX_RUNS} times")
        (self.others.setdefault(run, []) if run else self.first).extend(cards)

    def whole(self, run: int) -> list[int]:
        """The complete board of a run, including the cards that it shares with the first."""
        own = self.others.get(run, [])
        return self.first[: max(0, len(self.first) - len(own))] + own

    def other_events(self) -> list[int]:
        """An OTHER_BOARD event for each run after the first."""
        # The replay rejects a board of more than five cards, so six are enough to show that there are too many.
        return [event_of(Event.OTHER_BOARD, 0, packed(cards[:6])) for _, cards in sorted(self.others.items())]


def sized_variant(variant: str, events: Sequence[int], fewest_hands: int) -> str:
    """`variant`, changed to a larger Omaha if at least `fewest_hands` are seen and all have that many cards."""
    if not variant.startswith(("omaha", "holdem")):
        return variant
    stated, sizes = 2 if variant == "holdem" else 4, {}
    for event in events:
        if event & FIELD_MASK in _WITH_OWN_CARDS:
            size = -(-(event >> VALUE_SHIFT).bit_length() // CARD_BITS)
            if size == stated:
                return variant
            if size > stated:
                sizes[event >> PLAYER_SHIFT & FIELD_MASK] = size
    found, omaha = set(sizes.values()), variant.replace("holdem", "omaha")
    if len(sizes) < fewest_hands or found not in ({4}, {5}, {6}):
        return variant
    return omaha if found == {4} else f"{found.pop()}-card-{omaha}"
