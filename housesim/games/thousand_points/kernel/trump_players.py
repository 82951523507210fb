"""How simulated players of the trump game bid, declare, double and play their cards.

A player is given their own cards and the public state, and nothing else.
"""

from housesim.core.bits import count, highest, lowest
from housesim.core.jit import inline_jit, lean_jit
from housesim.core.streams import any_of, below
from housesim.games.thousand_points.constants import PLAYERS, Sides
from housesim.games.thousand_points.kernel.match import EVERYONE, Match, partner_of, seat_after
from housesim.games.thousand_points.kernel.trump_state import (
    ACE,
    DECK,
    KING,
    KITTY,
    NO_CARD,
    POINT_CARDS,
    TrumpPublicState,
    TrumpRules,
    above,
    beats,
    legal_cards,
    points_in,
    rank_of,
    suit_of,
    whole_suit,
)

# What a card adds to the share of the points that its holder's side takes, from the ace down. Fitted to simulated play.
_TRUMP_HONORS = (0.03, 0.045, 0.015, 0.01, 0.045)
_SIDE_HONORS = (0.035, 0.035, 0.015, 0.01, -0.02)
_EACH_TRUMP = 0.04
# These three are indexed by Sides.
_BASE_SHARE = (0.38, 0.12, 0.39)
_DOUBLES_FROM = (0.29, 0.27, 0.28)
# A bid for less than this share is easy to make, and takes a stronger hand to double.
_EASY_UNDER = (0.5, 0.375, 0.5)
_BOLDNESS_SHARE = 0.06
_TO_OUTBID_A_PARTNER = 0.1
_TO_REDOUBLE = 0.24

# The chance that one of the three others has none of so many unseen cards.
_HAS_NONE_OF = tuple((2 / 3) ** cards for cards in range(14))
# What each consideration is worth in the play of a card, in card points.
_FROM_EACH_LATER_CARD = 1.5
_THE_LEAD = 1.0
_A_TRUMP = 4.0
_A_WINNER = 3.0
_A_RANK = 0.15
_DRAWING_TRUMPS = 4.0


@lean_jit
def _strength(hand: int, trumps: int) -> float:
    strength = _EACH_TRUMP * count(hand & whole_suit(trumps))
    for step in range(len(_TRUMP_HONORS)):
        held = hand >> 4 * (ACE - step) & 0b1111
        is_trump = held >> trumps & 1
        strength += _TRUMP_HONORS[step] * is_trump + _SIDE_HONORS[step] * (count(held) - is_trump)
    return strength


@lean_jit
def _best_suit(hand: int) -> int:
    best = 0
    for suit in range(1, 4):
        if _strength(hand, suit) > _strength(hand, best):
            best = suit
    return best


@inline_jit
def _share_hoped_for(match: Match, public: TrumpPublicState, seat: int, hand: int, trumps: int) -> float:
    return _BASE_SHARE[public.sides] + _strength(hand, trumps) + _BOLDNESS_SHARE * match.styles[seat].boldness


@lean_jit
def choose_bid(match: Match, rules: TrumpRules, public: TrumpPublicState, seat: int, hand: int, minimum: int) -> int:
    """Choose a seat's bid, which is at least `minimum`, or 0 to pass."""
    if match.styles[seat].is_random:
        bid = 0
        while bid < rules.max_bid and below(match.choices, 2):
            bid = bid + rules.bid_step if bid else minimum
        return bid
    share = _share_hoped_for(match, public, seat, hand, _best_suit(hand))
    if public.sides == Sides.FIXED and public.declarer == partner_of(seat):
        share -= _TO_OUTBID_A_PARTNER
    return minimum if share * points_in(DECK, public.king) >= minimum else 0


@lean_jit
def choose_trumps(match: Match, seat: int, hand: int) -> int:
    """Choose the declarer's trump suit."""
    return below(match.choices, 4) if match.styles[seat].is_random else _best_suit(hand)


@lean_jit
def choose_friend(match: Match, public: TrumpPublicState, seat: int, hand: int) -> int:
    """Choose the card whose holder is the declarer's partner.

    It is the ace or king of trumps or, with both in hand, the highest card that is not in hand.
    """
    if match.styles[seat].is_random:
        return any_of(match.choices, DECK)
    missing_trumps = whole_suit(public.trumps) & ~hand
    return highest(missing_trumps if rank_of(highest(missing_trumps)) >= KING else DECK & ~hand)


@lean_jit
def choose_discards(match: Match, public: TrumpPublicState, seat: int, hand: int) -> int:
    """Choose the set of four cards that the declarer puts down after taking the kitty. None may be a point card."""
    put_down = 0
    for _ in range(KITTY):
        allowed = hand & ~POINT_CARDS
        card = (
            any_of(match.choices, allowed)
            if match.styles[seat].is_random
            else _best_discard(hand, allowed, public.trumps)
        )
        put_down |= 1 << card
        hand ^= 1 << card
    return put_down


@lean_jit
def _best_discard(hand: int, allowed: int, trumps: int) -> int:
    """A losing card from the shortest side suit, since a void lets trumps take that suit's points."""
    choice, lowest_value = 0, 1_000
    while allowed:
        card = lowest(allowed)
        allowed &= allowed - 1
        suit = hand & whole_suit(suit_of(card))
        value = rank_of(card) + 8 * count(suit) + 12 * count(suit & POINT_CARDS)
        value += 200 * (suit_of(card) == trumps) + 100 * (above(card) & ~hand == 0)
        if value < lowest_value:
            choice, lowest_value = card, value
    return choice


@lean_jit
def chooses_to_double(match: Match, public: TrumpPublicState, seat: int, hand: int) -> bool:
    """Whether a defender doubles the contract."""
    if match.styles[seat].is_random:
        return below(match.choices, 4) == 0
    ease = max(0.0, _EASY_UNDER[public.sides] - public.bid / points_in(DECK, public.king))
    strength = _strength(hand, public.trumps) + _BOLDNESS_SHARE * match.styles[seat].boldness
    return strength >= _DOUBLES_FROM[public.sides] + 2 * ease


@lean_jit
def chooses_to_redouble(match: Match, public: TrumpPublicState, seat: int, hand: int) -> bool:
    """Whether the declarer redoubles a doubled contract."""
    if match.styles[seat].is_random:
        return below(match.choices, 2) == 0
    share = _share_hoped_for(match, public, seat, hand, public.trumps) - _TO_REDOUBLE
    return share * points_in(DECK, public.king) >= public.bid


@lean_jit
def partner_chance(public: TrumpPublicState, seat: int, held: int, other: int) -> float:
    """The chance that `other` is on the side of `seat`, who has the cards `held` in hand or put down."""
    partners, defenders = public.known_partners, public.known_defenders
    unknown = EVERYONE & ~partners & ~defenders
    if unknown and held >> public.called & 1:
        partners |= 1 << seat
        defenders, unknown = EVERYONE & ~partners, 0
    elif unknown >> seat & 1:
        defenders, unknown = defenders | 1 << seat, unknown ^ 1 << seat
    with_declarer = 1 / count(unknown) if unknown >> other & 1 else float(partners >> other & 1)
    return with_declarer if partners >> seat & 1 else 1 - with_declarer


@lean_jit
def choose_card(public: TrumpPublicState, seat: int, hand: int, put_down: int) -> int:
    """Choose the card that gains most in this trick, less its value if kept. Only a declarer has `put_down`."""
    allowed, unseen = legal_cards(public, hand), DECK & ~(public.played | hand | put_down)
    if count(allowed) == 1:
        return lowest(allowed)
    held = hand | put_down
    partner_chances = (
        1.0,
        partner_chance(public, seat, held, seat_after(seat, 1)),
        partner_chance(public, seat, held, seat_after(seat, 2)),
        partner_chance(public, seat, held, seat_after(seat, 3)),
    )
    draws_trumps = not public.in_trick and _should_draw_trumps(public, seat, hand, unseen)
    choice, best_gain = NO_CARD, 0.0
    while allowed:
        card = lowest(allowed)
        allowed &= allowed - 1
        later = PLAYERS - 1 - public.in_trick
        at_stake = public.at_stake + points_in(1 << card, public.king) + _FROM_EACH_LATER_CARD * later + _THE_LEAD
        gain = at_stake * (2 * _chance_of_the_trick(public, seat, card, unseen, partner_chances) - 1)
        gain += _DRAWING_TRUMPS * (draws_trumps and suit_of(card) == public.trumps) - _value_if_kept(
            public, card, unseen
        )
        if choice == NO_CARD or gain > best_gain:
            choice, best_gain = card, gain
    return choice


@inline_jit
def _should_draw_trumps(public: TrumpPublicState, seat: int, hand: int, unseen: int) -> bool:
    trumps = whole_suit(public.trumps)
    return bool(public.known_partners >> seat & 1) and 0 < count(unseen & trumps) <= 2 * count(hand & trumps)


@inline_jit
def _value_if_kept(public: TrumpPublicState, card: int, unseen: int) -> float:
    is_trump, stays_best = suit_of(card) == public.trumps, _HAS_NONE_OF[count(above(card) & unseen)] ** 2
    # A point card that is kept may be lost as well as won.
    prospect = points_in(1 << card, public.king) * (0.6 * stays_best + 0.3 * is_trump - 0.3)
    return _A_RANK * rank_of(card) + _A_TRUMP * is_trump + _A_WINNER * stays_best + prospect


@inline_jit
def _chance_of_the_trick(
    public: TrumpPublicState, seat: int, card: int, unseen: int, partner_chances: tuple[float, ...]
) -> float:
    """The chance that the side of `seat` takes the trick if it plays `card`.

    `partner_chances` has the `partner_chance` of each seat, in turn from `seat` itself.
    """
    led = public.led if public.in_trick else suit_of(card)
    takes_over = not public.in_trick or beats(card, public.best, public.trumps)
    best = card if takes_over else public.best
    ours = 1.0 if takes_over else partner_chances[(public.winner - seat) % PLAYERS]
    for step in range(1, PLAYERS - public.in_trick):
        beaten = _chance_to_beat(best, led, public.trumps, unseen & ~public.voids[seat_after(seat, step)])
        ours += beaten * (partner_chances[step] - ours)
    return ours


@inline_jit
def _chance_to_beat(best: int, led: int, trumps: int, possible: int) -> float:
    """The chance that a player who may hold any of the `possible` cards can beat the `best` card."""
    is_void = _HAS_NONE_OF[count(possible & whole_suit(led))]
    has_higher = 1 - _HAS_NONE_OF[count(possible & above(best))]
    if suit_of(best) != led:
        return is_void * has_higher
    has_trump = 0.0 if led == trumps else 1 - _HAS_NONE_OF[count(possible & whole_suit(trumps))]
    return has_higher + is_void * has_trump
