"""How simulated players of the Hubei form choose a play, from their own cards and the public state alone."""

from housesim.core.jit import inline_jit, lean_jit
from housesim.games.thousand_points.constants import Play
from housesim.games.thousand_points.kernel.hubei_state import (
    FIVE,
    KING,
    LARGEST_BOMB,
    PASS,
    RANK_COUNT,
    TEN,
    Cards,
    HubeiPublicState,
    Options,
    held,
    kind_of,
    points_of,
    rank_of,
    size_of,
)
from housesim.games.thousand_points.kernel.match import partner_of, seat_after

# What each consideration is worth to a player, in card points.
_A_PLAY_FEWER = 6.0
_THE_LEAD = 4.0
_STOPPING_AN_OPPONENT = 25.0
_A_RANK = 0.7
_A_BOMB = 22.0
_BOLDNESS = 6.0
_GOING_OUT = 1_000.0

_NEARLY_OUT = 3
# The chance that an opponent beats a set with one of a given higher rank, for each set that is still unseen.
_BEATEN_BY_A_SET = 0.2
_BEATEN_BY_A_BOMB = 0.2


@lean_jit
def choose_play(public: HubeiPublicState, seat: int, hand: Cards, options: Options, boldness: float) -> int:
    """Choose the play among `options` with the best estimated gain, or PASS if passing gains more."""
    choice, best_gain = PASS, -_GOING_OUT
    if public.last != PASS:
        partner = partner_of(seat)
        ours = _chance_to_stand(public, seat, hand, public.last) if public.winner == partner else 0.0
        best_gain = _value_of_trick(public, seat, 0, ours)
    for option in range(options.number):
        play = options.plays[option]
        gain = _value_of_trick(public, seat, points_of(play, public.king), _chance_to_stand(public, seat, hand, play))
        gain += _value_of_shedding(public, seat, hand, play, boldness)
        if gain > best_gain:
            choice, best_gain = play, gain
    return choice


@inline_jit
def _value_of_trick(public: HubeiPublicState, seat: int, added: int, stands: float) -> float:
    """The trick's estimated value to a seat's side.

    `stands` is the chance that no opponent beats the side's play. If one does, the partner may yet win it back.
    """
    ours = stands + 0.3 * (1 - stands) * (public.cards_left[partner_of(seat)] > 0)
    is_urgent = 0 < public.cards_left[seat_after(seat, 1)] <= _NEARLY_OUT
    is_urgent |= 0 < public.cards_left[seat_after(seat, 3)] <= _NEARLY_OUT
    return (public.at_stake + added) * (2 * ours - 1) + ours * (_THE_LEAD + _STOPPING_AN_OPPONENT * is_urgent)


@inline_jit
def _chance_to_stand(public: HubeiPublicState, seat: int, hand: Cards, play: int) -> float:
    size, opponents = size_of(play), 0
    for step in (1, 3):
        opponents += public.cards_left[seat_after(seat, step)] >= size
    if not opponents:
        return 1.0
    if kind_of(play) == Play.BOMB:
        return 1 - 0.45 * (LARGEST_BOMB - size - rank_of(play) / RANK_COUNT) / 4
    if kind_of(play) == Play.FIVE_TEN_KING:
        return 0.4 + 0.1 * rank_of(play)
    stands = 1 - _BEATEN_BY_A_BOMB
    for rank in range(rank_of(play) + 1, RANK_COUNT):
        unseen = public.unplayed[rank] - held(hand, rank)
        stands *= max(0.2, 1 - _BEATEN_BY_A_SET * opponents * max(0, unseen - size + 1) / size**2)
    return stands


@inline_jit
def _value_of_shedding(public: HubeiPublicState, seat: int, hand: Cards, play: int, boldness: float) -> float:
    """What the hand gains by being shorter, less what it loses in strength."""
    if size_of(play) == public.cards_left[seat]:
        return _GOING_OUT
    # Strength that is still in hand at the end is wasted.
    bomb = (_A_BOMB - _BOLDNESS * boldness) * min(1.0, 0.3 + public.cards_left[seat] / 20)
    if kind_of(play) == Play.FIVE_TEN_KING:
        value = -0.7 * bomb
        for rank in (FIVE, TEN, KING):
            value += _A_PLAY_FEWER * (held(hand, rank) == 1) - bomb * (held(hand, rank) == 4)
        return value
    rank, size = rank_of(play), size_of(play)
    had = held(hand, rank)
    value = _A_PLAY_FEWER * (had == size) - _A_RANK * rank
    if had > Play.TRIPLE:
        value -= bomb * (1 + 0.2 * (had - 4) if had - size <= Play.TRIPLE else 0.2 * size)
    return value + _A_PLAY_FEWER * _feeds_partner(public, seat, play)


@inline_jit
def _feeds_partner(public: HubeiPublicState, seat: int, play: int) -> bool:
    """Whether a play leads as many cards as the partner has left, which may let them go out."""
    return public.last == PASS and size_of(play) == public.cards_left[partner_of(seat)] <= Play.TRIPLE
