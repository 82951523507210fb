"""One hand as its record tells it, whatever the format. Money is in the currency's smallest unit."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from housesim.core.errors import Problem
from housesim.core.hand_events import CARD_BITS, FIELD_MASK, PLAYER_SHIFT, VALUE_SHIFT, Event, event_of, packed
from housesim.core.money import Currency

MAX_SEATED = 10
MAX_RUNS = 4
_WITH_OWN_CARDS = (Event.DEAL.value, Event.SHOW.value)


class Game(NamedTuple):
    """`variant` and `betting` are named as in a config. Without limit betting, both bets are the least bet."""

    variant: str
    betting: str
    small_bet: int
    big_bet: int
    bring_in: int = 0
    house_rules: tuple[tuple[str, int], ...] = ()


class Seating(NamedTuple):
    """The players dealt in, from the button's left. A blind is as it is due, even from a player who is short."""

    names: Sequence[str]
    seats: Sequence[int | None]
    stacks: list[int]
    antes: list[int]
    blinds: list[int]
    dead_posts: list[int]
    last_blind: int
    antes_are_dead: bool


@dataclass(slots=True)
class PostedBet:
    """One ante or blind as it was posted, beside the `usual` amount: the table's blind, or what most players ante."""

    line: int
    player: int
    wager: str
    usual: int
    posted: int


@dataclass(slots=True)
class Results:
    """How the record says that the hand was paid. None is unknown, and a list has an entry for each player."""

    collected: list[int] | None = None
    uncalled: list[int] | None = None
    finishing_stacks: list[int] | None = None
    summary: list[int] | None = None
    """What was collected, as the record repeats it."""
    rake: int | None = None
    jackpot_drop: int = 0
    total_pot: int | None = None
    net_pots: Sequence[int] = ()
    """Each pot after its rake and drop, the main pot first."""
    fees: list[int] | None = None
    jackpot_paid: int = 0
    cash_outs: int = 0
    """Paid by the house outside the pot, less what players paid it for the cover."""
    cashed_out: int = 0
    """The players whose share of the pot the house keeps instead, as a bit for each."""


@dataclass(slots=True)
class HandRecord:
    line: int
    hand: str | None
    table: str | None
    currency: Currency
    game: Game
    seating: Seating
    events: list[int]
    """As `core.hand_events` packs them."""
    results: Results
    identity: Hashable = None
    """What no other hand may share, if the record has such a thing."""
    numbering_scope: tuple[str | None, str | None, str, date] | None = None
    """The venue, event, table and day, where hands may be numbered one after another within them."""
    time: datetime | None = None
    zone: str | None = None
    has_only_date: bool = False
    event_lines: Sequence[int] = ()
    is_numbered: bool = True
    """False where `hand` is only its place in the file."""
    names_currency: bool = True
    is_tournament: bool = False
    is_canceled: bool = False
    is_site_record: bool = False
    """Written by a room's software: it pays no pot before the play is over, and allows a raise that none can call."""
    board_conflicts: Sequence[Problem] = ()
    """Where the record gives the board twice, and differently."""
    posted_bets: Sequence[PostedBet] = ()
    file: str = ""
    """The file as the user named it."""


class BadHandError(ValueError):
    """A hand cannot be read."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


class UnsupportedHandError(BadHandError):
    """A hand can be read, but is played in a way that cannot be replayed."""


@dataclass(frozen=True)
class UnreadHand:
    line: int
    hand: str | None
    problem: Problem
    is_unsupported: bool
    digest: int


class Boards:
    """The first is dealt as it comes. The others are kept until it is complete."""

    def __init__(self) -> None:
        self.first: list[int] = []
        self.others: dict[int, list[int]] = {}
        """By the number of the run, from 1: the cards that it does not share with the first."""

    def add(self, run: int, cards: list[int]) -> None:
        if run >= MAX_RUNS:
            raise UnsupportedHandError(f"it is run more than {MAX_RUNS} times")
        (self.others.setdefault(run, []) if run else self.first).extend(cards)

    def whole(self, run: int) -> list[int]:
        own = self.others.get(run, [])
        return self.first[: max(0, len(self.first) - len(own))] + own

    def other_events(self) -> list[int]:
        # More cards than a board holds are refused by the replay, so six say as much as any number.
        return [event_of(Event.OTHER_BOARD, 0, packed(cards[:6])) for _, cards in sorted(self.others.items())]


def sized_variant(variant: str, events: Sequence[int], fewest_hands: int) -> str:
    """The larger Omaha, where at least `fewest_hands` are seen and each has five cards, or each six."""
    if not variant.startswith("omaha"):
        return variant
    sizes: dict[int, int] = {}
    for event in events:
        if event & FIELD_MASK in _WITH_OWN_CARDS:
            size = -(-(event >> VALUE_SHIFT).bit_length() // CARD_BITS)
            if size == 4:
                return variant
            if size > 4:
                sizes[event >> PLAYER_SHIFT & FIELD_MASK] = size
    found = set(sizes.values())
    return f"{found.pop()}-card-{variant}" if len(sizes) >= fewest_hands and found in ({5}, {6}) else variant
