"""One hand as its record tells it, whatever the format. Money is in the currency's smallest unit."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from housesim.core.money import Currency

MOST_SEATED = 10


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


class Remark(NamedTuple):
    line: int
    words: str


class WrongPost(NamedTuple):
    line: int
    player: int
    wager: str
    due: int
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
    sitting: tuple[str | None, str | None, str, date] | None = None
    """The venue, event, table and day, where hands may be numbered one after another within them."""
    time: datetime | None = None
    zone: str | None = None
    has_only_date: bool = False
    event_lines: Sequence[int] = ()
    is_numbered: bool = True
    """False where `hand` is only its place in the file."""
    names_currency: bool = True
    is_tournament: bool = False
    is_cancelled: bool = False
    is_site_record: bool = False
    """Written by a room's software: it pays no pot before the play is over, and allows a raise that none can call."""
    contradictions: Sequence[Remark] = ()
    """Where the record gives the board twice, and differently."""
    wrong_posts: Sequence[WrongPost] = ()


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
    problem: Remark
    is_unsupported: bool
    digest: int
