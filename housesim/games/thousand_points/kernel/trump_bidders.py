"""What a player decides before the first lead: the bid, trumps, the friend, the kitty and the doubles."""

from housesim.core.bits import count, highest, lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import any_of, below
from housesim.games.thousand_points.kernel.match import partner_of
from housesim.games.thousand_points.kernel.state import Match
from housesim.games.thousand_points.kernel.trump_cards import (
    ACE,
    DECK,
    KING,
    POINT_CARDS,
    above,
    points_in,
    rank_of,
    suit_of,
    whole_suit,
)
from housesim.games.thousand_points.kernel.trump_state import KITTY, Shown, TrumpRules
from housesim.games.thousand_points.terms import Sides

# What a card adds to the share of the points that its holder's side takes, from the ace down. Fitted to simulated play.
_TRUMP_HONOURS = (0.03, 0.045, 0.015, 0.01, 0.045)
_SIDE_HONOURS = (0.035, 0.035, 0.015, 0.01, -0.02)
_EACH_TRUMP = 0.04
# By the kind of sides.
_BASE_SHARE = (0.38, 0.12, 0.39)
_DOUBLES_FROM = (0.29, 0.27, 0.28)
# A bid for less than this share is easy to make, and takes a stronger hand to double.
_EASY_UNDER = (0.5, 0.375, 0.5)
_DARING_SHARE = 0.06
_TO_OUTBID_A_PARTNER = 0.1
_TO_REDOUBLE = 0.24


@lean_jit
def _strength(hand: int, trumps: int) -> float:
    strength = _EACH_TRUMP * count(hand & whole_suit(trumps))
    for step in range(len(_TRUMP_HONOURS)):
        held = hand >> 4 * (ACE - step) & 0b1111
        is_trump = held >> trumps & 1
        strength += _TRUMP_HONOURS[step] * is_trump + _SIDE_HONOURS[step] * (count(held) - is_trump)
    return strength


@lean_jit
def _best_suit(hand: int) -> int:
    best = 0
    for suit in range(1, 4):
        if _strength(hand, suit) > _strength(hand, best):
            best = suit
    return best


@inline_jit
def _share_hoped_for(match: Match, shown: Shown, seat: int, hand: int, trumps: int) -> float:
    return _BASE_SHARE[shown.sides] + _strength(hand, trumps) + _DARING_SHARE * match.styles[seat].daring


@lean_jit
def choose_bid(match: Match, rules: TrumpRules, shown: Shown, seat: int, hand: int, least: int) -> int:
    """0 to pass."""
    if match.styles[seat].is_random:
        bid = 0
        while bid < rules.most_bid and below(match.choices, 2):
            bid = bid + rules.bid_step if bid else least
        return bid
    share = _share_hoped_for(match, shown, seat, hand, _best_suit(hand))
    if shown.sides == Sides.FIXED and shown.declarer == partner_of(seat):
        share -= _TO_OUTBID_A_PARTNER
    return least if share * points_in(DECK, shown.king) >= least else 0


@lean_jit
def choose_trumps(match: Match, seat: int, hand: int) -> int:
    return below(match.choices, 4) if match.styles[seat].is_random else _best_suit(hand)


@lean_jit
def choose_friend(match: Match, shown: Shown, seat: int, hand: int) -> int:
    """The ace or king of trumps; with both in hand, the highest card that is not."""
    if match.styles[seat].is_random:
        return any_of(match.choices, DECK)
    missing_trumps = whole_suit(shown.trumps) & ~hand
    return highest(missing_trumps if rank_of(highest(missing_trumps)) >= KING else DECK & ~hand)


@lean_jit
def choose_put_down(match: Match, shown: Shown, seat: int, hand: int) -> int:
    put_down = 0
    for _ in range(KITTY):
        allowed = hand & ~POINT_CARDS
        card = (
            any_of(match.choices, allowed)
            if match.styles[seat].is_random
            else _least_missed(hand, allowed, shown.trumps)
        )
        put_down |= 1 << card
        hand ^= 1 << card
    return put_down


@lean_jit
def _least_missed(hand: int, allowed: int, trumps: int) -> int:
    """A loser from the shortest side suit, since a void lets trumps take that suit's points."""
    choice, least_worth = 0, 1_000
    while allowed:
        card = lowest(allowed)
        allowed &= allowed - 1
        suit = hand & whole_suit(suit_of(card))
        worth = rank_of(card) + 8 * count(suit) + 12 * count(suit & POINT_CARDS)
        worth += 200 * (suit_of(card) == trumps) + 100 * (above(card) & ~hand == 0)
        if worth < least_worth:
            choice, least_worth = card, worth
    return choice


@lean_jit
def doubles(match: Match, shown: Shown, seat: int, hand: int) -> bool:
    if match.styles[seat].is_random:
        return below(match.choices, 4) == 0
    ease = max(0.0, _EASY_UNDER[shown.sides] - shown.bid / points_in(DECK, shown.king))
    strength = _strength(hand, shown.trumps) + _DARING_SHARE * match.styles[seat].daring
    return strength >= _DOUBLES_FROM[shown.sides] + 2 * ease


@lean_jit
def redoubles(match: Match, shown: Shown, seat: int, hand: int) -> bool:
    if match.styles[seat].is_random:
        return below(match.choices, 2) == 0
    share = _share_hoped_for(match, shown, seat, hand, shown.trumps) - _TO_REDOUBLE
    return share * points_in(DECK, shown.king) >= shown.bid
