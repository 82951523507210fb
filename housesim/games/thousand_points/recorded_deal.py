"""A deal that the kernel played, in plain Python values. Seats, matches and deals are numbered from 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from housesim.cards.deck import CARD_NAMES, SUIT_NAMES, SUITS
from housesim.games.thousand_points.constants import PLAYERS, HubeiResult, Play, TrumpResult
from housesim.games.thousand_points.kernel.hubei_deal import NO_SWEEP
from housesim.games.thousand_points.kernel.hubei_state import BLACK_JOKER, KIND_SHIFT, ORDER, RED_JOKER
from housesim.games.thousand_points.kernel.match import NOBODY
from housesim.games.thousand_points.kernel.trump_state import NO_CARD
from housesim.games.thousand_points.settings import Settings

Hand = Sequence[str]

_HUBEI_NAMES = dict(enumerate(rank + suit for rank in ORDER for suit in SUITS))
_HUBEI_NAMES |= {4 * BLACK_JOKER: "BJ", 4 * BLACK_JOKER + 1: "RJ", 4 * RED_JOKER: "RJ"}


@dataclass(frozen=True)
class Move:
    """One seat's play to a trick."""

    seat: int
    cards: Hand
    """The cards played, or none for a pass."""
    kind: Play = Play.SINGLE


@dataclass(frozen=True)
class Trick:
    """One trick: its plays in order, the seat that took it, and its card points."""

    moves: Sequence[Move]
    winner: int
    points: int


@dataclass(frozen=True)
class Contract:
    """The winning bid of a trump deal, with what the declarer chose and how it turned out."""

    declarer: int
    bid: int
    trumps: str
    called: str | None
    """The card whose holder is the declarer's partner, if a friend was called."""
    partner: int | None
    put_down: Hand
    doubler: int | None
    multiplier: int
    points: int
    """The card points that the declarer's side took."""
    result: TrumpResult


@dataclass(frozen=True)
class Auction:
    """The bidding of a trump deal, with its kitty and its contract."""

    kitty: Hand
    calls: Sequence[tuple[int, int]]
    """Each call in order, as a seat and its bid. A bid of 0 is a pass."""
    contract: Contract | None
    """The contract, or None if all four passed."""


@dataclass(frozen=True)
class HubeiFinish:
    """How a Hubei deal ended. Where a field has a value for each side, the side of seats 1 and 3 is first."""

    order: Sequence[int]
    left_in_hand: Sequence[Hand]
    result: HubeiResult
    points_left: Sequence[int]
    points: Sequence[int]
    sweeps: Sequence[HubeiResult | None]


@dataclass(frozen=True)
class Deal:
    """One whole deal of either form: its hands, its tricks and its line on the score sheet."""

    match: int
    number: int
    first: int
    """The seat that opened the bidding, or had the first lead."""
    hands: Sequence[Hand]
    tricks: Sequence[Trick]
    form: Auction | HubeiFinish
    taken: Sequence[int]
    scores: Sequence[int]
    totals: Sequence[int]
    ends_match: bool


def recorded_deal(settings: Settings, record: Any, earlier_matches: int) -> Deal:
    """Convert the kernel's record of a deal to a Deal. `earlier_matches` counts those before the kernel's first."""
    match, number, first, taken, scores, totals, ends_match = record["line"].tolist()
    hands, tricks, form = (_hubei_deal if settings.is_hubei else _trump_deal)(record)
    sheet = taken.tolist(), scores.tolist(), totals.tolist()
    return Deal(earlier_matches + match + 1, number + 1, first + 1, hands, tricks, form, *sheet, bool(ends_match))


def _places(bits: int) -> list[int]:
    places = []
    while bits:
        places.append(bits.bit_length() - 1)
        bits ^= 1 << places[-1]
    return places


def _by_suit(cards: int) -> Hand:
    return [CARD_NAMES[card] for card in sorted(_places(int(cards)), key=lambda card: -(card % len(SUITS)))]


def _by_rank(one: int, two: int) -> Hand:
    return [_HUBEI_NAMES[card] for card in sorted(_places(one) + _places(two))]


def _trump_deal(record: Any) -> tuple[list[Hand], list[Trick], Auction]:
    hands, calls = list(map(_by_suit, record.dealt)), slice(record.calls)
    bidding = list(zip((record.callers[calls] + 1).tolist(), record.bids[calls].tolist(), strict=True))
    if record.public.declarer == NOBODY:
        return hands, [], Auction(_by_suit(record.kitty), bidding, None)
    winners, tricks = record.winners.tolist(), []
    leaders = [int(record.public.declarer), *winners]
    for leader, cards, winner, points in zip(leaders, record.cards, winners, record.trick_points, strict=False):
        moves = [Move((leader + step) % PLAYERS + 1, [CARD_NAMES[card]]) for step, card in enumerate(cards)]
        tricks.append(Trick(moves, winner + 1, int(points)))
    return hands, tricks, Auction(_by_suit(record.kitty), bidding, _contract(record))


def _contract(record: Any) -> Contract:
    public = record.public
    return Contract(
        declarer=int(public.declarer) + 1,
        bid=int(public.bid),
        trumps=SUIT_NAMES[public.trumps],
        called=None if public.called == NO_CARD else CARD_NAMES[public.called],
        partner=int(record.side ^ 1 << public.declarer).bit_length() or None,
        put_down=_by_suit(record.put_down),
        doubler=int(public.doubler) + 1 or None,
        multiplier=2 ** int(public.doubling),
        points=int(record.points),
        result=TrumpResult(record.result),
    )


def _hubei_deal(record: Any) -> tuple[list[Hand], list[Trick], HubeiFinish]:
    tricks = []
    for trick, turns in groupby(record.turns[: record.turn_count].tolist(), key=lambda turn: turn[0]):
        moves = [Move(seat + 1, _by_rank(*cards), Play(play >> KIND_SHIFT)) for _, seat, play, cards in turns]
        tricks.append(Trick(moves, int(record.winners[trick]) + 1, int(record.trick_points[trick])))
    finish = HubeiFinish(
        order=(record.order[: record.gone_out] + 1).tolist(),
        left_in_hand=[_by_rank(*cards) for cards in record.hands.tolist()],
        result=HubeiResult(record.result),
        points_left=record.points_left.tolist(),
        points=record.points.tolist(),
        sweeps=[None if sweep == NO_SWEEP else HubeiResult(sweep) for sweep in record.sweeps.tolist()],
    )
    return [_by_rank(*cards) for cards in record.dealt.tolist()], tricks, finish
