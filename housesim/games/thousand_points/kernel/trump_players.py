"""Which card a player plays. They are given their own cards and what all have seen, and nothing else."""

from housesim.core.bits import count, lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.games.thousand_points.kernel.match import seat_after
from housesim.games.thousand_points.kernel.state import EVERYONE
from housesim.games.thousand_points.kernel.trump_cards import (
    DECK,
    above,
    beats,
    points_in,
    rank_of,
    simulator,
    suit_of,
    whole_suit,
)
from housesim.games.thousand_points.kernel.trump_state import NO_CARD, Shown
from housesim.games.thousand_points.terms import PLAYERS

# The chance that one of the three others has none of so many unseen cards.
_HAS_NONE_OF = tuple((2 / 3) ** cards for cards in range(14))
# In points.
_FROM_EACH_LATER_CARD = 1.5
_THE_LEAD = 1.0
_A_TRUMP = 4.0
_A_WINNER = 3.0
_A_RANK = 0.15
_DRAWING_TRUMPS = 4.0


@lean_jit
def kinship(shown: Shown, seat: int, held: int, other: int) -> float:
    """The chance that `other` is on the side of `seat`, who has `held` in hand or put down."""
    partners, defenders = shown.known_partners, shown.known_defenders
    unknown = EVERYONE & ~partners & ~defenders
    if unknown and held >> shown.called & 1:
        partners |= 1 << seat
        defenders, unknown = EVERYONE & ~partners, 0
    elif unknown >> seat & 1:
        defenders, unknown = defenders | 1 << seat, unknown ^ 1 << seat
    with_declarer = 1 / count(unknown) if unknown >> other & 1 else float(partners >> other & 1)
    return with_declarer if partners >> seat & 1 else 1 - with_declarer


@lean_jit
def choose_card(shown: Shown, seat: int, hand: int, put_down: int) -> int:
    """The card that gains most in this trick, less what it would be worth if kept. Only a declarer has `put_down`."""
    allowed, unseen = simulator(shown, hand), DECK & ~(shown.played | hand | put_down)
    if count(allowed) == 1:
        return lowest(allowed)
    held = hand | put_down
    kin = (
        1.0,
        kinship(shown, seat, held, seat_after(seat, 1)),
        kinship(shown, seat, held, seat_after(seat, 2)),
        kinship(shown, seat, held, seat_after(seat, 3)),
    )
    draws_trumps = not shown.in_trick and _should_draw_trumps(shown, seat, hand, unseen)
    choice, most_gain = NO_CARD, 0.0
    while allowed:
        card = lowest(allowed)
        allowed &= allowed - 1
        later = PLAYERS - 1 - shown.in_trick
        at_stake = shown.at_stake + points_in(1 << card, shown.king) + _FROM_EACH_LATER_CARD * later + _THE_LEAD
        gain = at_stake * (2 * _chance_of_the_trick(shown, seat, card, unseen, kin) - 1)
        gain += _DRAWING_TRUMPS * (draws_trumps and suit_of(card) == shown.trumps) - _worth_kept(shown, card, unseen)
        if choice == NO_CARD or gain > most_gain:
            choice, most_gain = card, gain
    return choice


@inline_jit
def _should_draw_trumps(shown: Shown, seat: int, hand: int, unseen: int) -> bool:
    trumps = whole_suit(shown.trumps)
    return bool(shown.known_partners >> seat & 1) and 0 < count(unseen & trumps) <= 2 * count(hand & trumps)


@inline_jit
def _worth_kept(shown: Shown, card: int, unseen: int) -> float:
    is_trump, stays_best = suit_of(card) == shown.trumps, _HAS_NONE_OF[count(above(card) & unseen)] ** 2
    # A point card that is kept may be lost as well as won.
    prospect = points_in(1 << card, shown.king) * (0.6 * stays_best + 0.3 * is_trump - 0.3)
    return _A_RANK * rank_of(card) + _A_TRUMP * is_trump + _A_WINNER * stays_best + prospect


@inline_jit
def _chance_of_the_trick(shown: Shown, seat: int, card: int, unseen: int, kin: tuple[float, ...]) -> float:
    """That the side of `seat` takes it. `kin` is its kinship with each seat in turn from itself."""
    led = shown.led if shown.in_trick else suit_of(card)
    takes_over = not shown.in_trick or beats(card, shown.best, shown.trumps)
    best = card if takes_over else shown.best
    ours = 1.0 if takes_over else kin[(shown.winner - seat) % PLAYERS]
    for step in range(1, PLAYERS - shown.in_trick):
        beaten = _chance_to_beat(best, led, shown.trumps, unseen & ~shown.voids[seat_after(seat, step)])
        ours += beaten * (kin[step] - ours)
    return ours


@inline_jit
def _chance_to_beat(best: int, led: int, trumps: int, possible: int) -> float:
    """For a player who may hold any of `possible`."""
    is_void = _HAS_NONE_OF[count(possible & whole_suit(led))]
    has_higher = 1 - _HAS_NONE_OF[count(possible & above(best))]
    if suit_of(best) != led:
        return is_void * has_higher
    has_trump = 0.0 if led == trumps else 1 - _HAS_NONE_OF[count(possible & whole_suit(trumps))]
    return has_higher + is_void * has_trump
